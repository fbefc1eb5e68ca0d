//! Makes the pipelines of the `.spv` files in a folder, each on a device with exactly its requirements.

use std::collections::BTreeMap;
use tests::{ExactDevices, Result, Shader, Verdict};

fn main() -> Result<()> {
    let folder = std::env::args().nth(1).ok_or("usage: exact_device FOLDER")?;
    let (mut devices, mut counts, mut refused) = (ExactDevices::new()?, BTreeMap::new(), 0);
    for file in std::fs::read_dir(folder)? {
        let path = file?.path();
        let words = compiler_core::spirv_words(&std::fs::read(&path)?)?;
        let outcome = match compiler_core::reflect(&words) {
            Err(_) => "not reflected".to_owned(),
            Ok(interface) => match devices.check(&Shader { words, interface, wgsl: None })? {
                Verdict::Made => "made".to_owned(),
                Verdict::Excused(cause) => format!("stopped by {cause}"),
                Verdict::Unsupported(missing) => format!("lavapipe lacks {}", missing.join(", ")),
                Verdict::Refused(message) => {
                    eprintln!("{}: {message}", path.display());
                    refused += 1;
                    "refused".to_owned()
                }
            },
        };
        *counts.entry(outcome).or_insert(0) += 1;
    }
    counts.iter().for_each(|(outcome, count)| println!("{count:5} {outcome}"));
    if refused > 0 || !counts.contains_key("made") {
        return Err(format!("{refused} modules were refused").into());
    }
    Ok(())
}
