//! The way through the generator.

use crate::text::doc_comment;
use crate::tree::Module;
use crate::{Bindings, Error};

pub(crate) fn generate(bindings: &Bindings) -> Result<String, Vec<Error>> {
    let mut root = Module::default();
    for program in &bindings.programs {
        let module = root.at(&program.path);
        module.doc = doc_comment(&program.doc);
        module.visibility = Some(program.visibility.clone());
        module.code.push_str(&program.items);
    }
    Ok(root.render())
}
