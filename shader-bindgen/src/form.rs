//! The forms that the modules take: tokens for a macro, and text for a file.
//!
//! Invariant: the text is what printing the tokens would give, whenever its parts were printed.

use crate::print::{indent, print};
use crate::tree::Module;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use std::mem::take;

pub(crate) trait Form {
    /// Puts by what has been written so far in a module, which is `depth` below the root.
    fn settle(module: &mut Module, depth: usize);

    /// What is in a module.
    fn body(module: Module, depth: usize) -> Self;
}

impl Form for TokenStream {
    fn settle(_: &mut Module, _: usize) {}

    fn body(module: Module, depth: usize) -> Self {
        let mut code = module.code;
        for (name, mut child) in module.children {
            code.extend(child.take_head(&name, depth));
            // `quote!` would copy every token of the body.
            let body = Group::new(Delimiter::Brace, Self::body(child, depth + 1));
            code.extend([TokenTree::from(body)]);
        }
        code
    }
}

/// Tokens take ten times the memory of their text, so each program is printed before the next is written.
impl Form for String {
    fn settle(module: &mut Module, depth: usize) {
        append(&mut module.printed, take(&mut module.code), depth);
        module.children.values_mut().for_each(|child| Self::settle(child, depth + 1));
    }

    fn body(module: Module, depth: usize) -> Self {
        let mut text = module.printed;
        append(&mut text, module.code, depth);
        for (name, mut child) in module.children {
            append(&mut text, child.take_head(&name, depth), depth);
            text.pop();
            match &*Self::body(child, depth + 1) {
                "" => text += " {}\n",
                body => text.extend([" {\n", body, &indent(depth), "}\n"]),
            }
        }
        text
    }
}

/// Adds items, after an empty line if they start with a comment or another attribute.
fn append(text: &mut String, items: TokenStream, depth: usize) {
    if items.is_empty() {
        return;
    }
    let more = print(items, depth);
    if !text.is_empty() && more.trim_start().starts_with(['/', '#']) {
        text.push('\n');
    }
    *text += &more;
}

#[cfg(test)]
mod tests {
    use super::*;
    use quote::quote;

    /// Writes to a module again after it has been settled.
    fn tree<F: Form>() -> F {
        let long = "a".repeat(38);
        let steps = [
            ("a/b", quote!(#[doc = " One."] const A: [&str; 2] = [#long, #long];)),
            ("a", quote!(fn f() { g(#long, #long); })),
            ("a/b", quote! { use c::D; }),
            ("a/b", quote! { #[inline] fn h() {} }),
            ("a/empty", quote! {}),
            ("z", quote! { struct S; }),
        ];
        let mut root = Module::default();
        for (path, items) in steps {
            root.at(&Vec::from_iter(path.split('/').map(String::from))).code.extend(items);
            F::settle(&mut root, 0);
        }
        F::body(root, 0)
    }

    #[test]
    fn text_that_is_printed_in_parts_is_that_of_the_whole() {
        assert_eq!(tree::<String>(), print(tree(), 0));
    }
}
