//! The manual's table of options is the code's. `BLESS=1` writes it.

use compiler_core::settings::{Row, Table};
use include_hlsl_bindgen::Options;

const HEAD: &str = "| Option | Default | Meaning |\n|---|---|---|\n";

fn line(names: &[Row]) -> String {
    let examples: Vec<_> = names.iter().map(|row| format!("`{}`", row.example)).collect();
    let Row { default, doc, choices, .. } = &names[0];
    let is_plain = choices.is_empty() || choices == "`true`, `false`";
    let choices = if is_plain { String::new() } else { format!(" One of {choices}.") };
    format!("| {} | {default} | {doc}{choices} |\n", examples.join(", "))
}

#[test]
fn the_manual_has_every_option() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../include-hlsl/options.md");
    let manual = std::fs::read_to_string(path).unwrap().replace('\r', "");
    let rows = Options::default().rows();
    let table: String = rows.chunk_by(|a, b| a.doc == b.doc).map(line).collect();
    let wanted = format!("{}{HEAD}{table}", &manual[..manual.rfind(HEAD).unwrap()]);
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(path, wanted).unwrap();
    } else {
        assert_eq!(manual, wanted);
    }
}
