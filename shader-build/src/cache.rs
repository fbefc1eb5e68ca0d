//! Outcomes of earlier builds, one file for each unit.
//!
//! Invariant: an entry is trusted only if its checksum holds, this very executable wrote it, and
//! every source that it observed is unchanged. Anything else is compiled again.

use crate::output;
use compiler_core::stored::Stored;
use include_hlsl_driver::error::Result;
use include_hlsl_driver::sources::{Sources, hash};
use include_hlsl_driver::unit::{Outcome, Unit};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub(crate) struct Cache {
    folder: PathBuf,
    /// Stands for the compiler's code, which a version number does not for a git or path dependency.
    compiler: String,
}

impl Cache {
    pub(crate) fn new(folder: &Path) -> Result<Self> {
        output::create_folder(folder)?;
        let file = std::env::current_exe().and_then(std::fs::metadata);
        let identity = file.and_then(|file| Ok((file.len(), file.modified()?)));
        let compiler = format!("{:?}", identity.unwrap_or_else(|_| (0, SystemTime::now())));
        Ok(Self { folder: folder.into(), compiler })
    }

    pub(crate) fn file_name(&self, unit: &Unit) -> String {
        let key = [self.compiler.to_bytes(), unit.path.to_bytes(), unit.options.to_bytes()];
        format!("{:016x}", hash(&key.concat()))
    }

    /// The unit's outcome, and whether it had to be compiled.
    pub(crate) fn outcome(&self, unit: &Unit, sources: &Sources) -> (Outcome, bool) {
        let path = self.folder.join(self.file_name(unit));
        if let Some(known) = read(&path).filter(|known| sources.agree_with(&known.observations)) {
            return (known, false);
        }
        let outcome = unit.compile(sources);
        let mut bytes = outcome.to_bytes();
        bytes.extend(hash(&bytes).to_le_bytes());
        // Without the entry the next build is slower, but right.
        let _ = output::write(&path, &bytes);
        (outcome, true)
    }

    /// Forgets all units but these.
    pub(crate) fn retain(&self, file_names: &BTreeSet<String>) {
        output::sweep(&self.folder, file_names);
    }
}

fn read(path: &Path) -> Option<Outcome> {
    let bytes = std::fs::read(path).ok()?;
    let (body, checksum) = bytes.split_last_chunk()?;
    (hash(body).to_le_bytes() == *checksum).then(|| Outcome::from_bytes(body))?
}
