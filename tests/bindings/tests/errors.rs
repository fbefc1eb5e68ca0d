//! Snapshots of the macros' errors.
//!
//! A file in `errors/` is a crate's `lib.rs`, then its other files, each after a line `--- NAME`,
//! and last `--- errors` with all that rustc says. Set `BLESS=1` to rewrite that part.

use binding_tests::Project;
use std::fs;

#[test]
fn errors_are_as_recorded() {
    let mut changed = Vec::new();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/errors")).unwrap() {
        let path = entry.unwrap().path();
        let text = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        let (files, expected) = text.split_once("--- errors\n").unwrap();
        let project = Project::new(env!("CARGO_TARGET_TMPDIR"), "errors");
        for file in format!("lib.rs\n{files}").split("--- ") {
            let (name, contents) = file.split_once('\n').unwrap();
            project.write(&format!("src/{name}"), contents);
        }

        let (succeeded, errors) = project.check();
        assert!(!succeeded, "{} compiles", path.display());
        if std::env::var_os("BLESS").is_some() {
            fs::write(&path, format!("{files}--- errors\n{errors}")).unwrap();
        } else if errors != expected {
            changed.push(format!("{} now gives\n{errors}", path.display()));
        }
    }
    assert!(changed.is_empty(), "{}", changed.join("\n"));
}
