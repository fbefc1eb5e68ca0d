//! `Spec`, the specialization constants of a program.
//!
//! Invariant: its fields have plain types; `to_bytes` and `ENTRIES` give Vulkan's form.

use super::PRIVATE;
use crate::error::Result;
use crate::number::Number;
use crate::text::{doc_or, emit};
use crate::tree::Scope;
use compiler_core::interface::SpecConstant;

pub(super) fn write(constants: &[(String, &SpecConstant)]) -> Result<String> {
    let (mut fields, mut defaults) = (String::new(), String::new());
    let (mut entries, mut copies) = (String::new(), String::new());
    let (mut scope, mut end) = (Scope::default(), 0_u32);
    for (field, SpecConstant { name, id, scalar, default, doc, .. }) in constants {
        scope.claim(field, format!("the specialization constant `{name}`"))?;
        let number = Number::of(*scalar);
        let (size, offset) = (number.size(), end.next_multiple_of(number.size()));
        end = offset + size;
        let doc = doc_or(doc, &format!("The shader's `{name}`."));
        emit!(fields, "{doc}pub {field}: {},", number.plain());
        emit!(defaults, "{field}: {},", number.literal(*default));
        emit!(entries, "::include_hlsl::SpecEntry::new({id}, {offset}, {size}),");
        let stored = number.store(&format!("self.{field}"));
        emit!(copies, "{PRIVATE}::put(&mut bytes, {offset}, {stored});");
    }
    Ok(format!(
        "
        /// The specialization constants. `Default` gives the shader's values.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct Spec {{
            {fields}}}

        impl ::core::default::Default for Spec {{
            #[inline]
            fn default() -> Self {{
                Self {{
                    {defaults}}}
            }}
        }}

        impl Spec {{
            /// Where each constant is in [`Self::to_bytes`].
            pub const ENTRIES: &'static [::include_hlsl::SpecEntry] = &[
                {entries}];

            /// The values as the data of a `VkSpecializationInfo`.
            #[inline]
            #[must_use]
            pub fn to_bytes(self) -> [u8; {end}] {{
                let mut bytes = [0; {end}];
                {copies}bytes
            }}
        }}
        "
    ))
}
