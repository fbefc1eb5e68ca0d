//! Runs the compute cases of a folder on the CPU. What the sanitizer finds is printed, and fails no case.

use std::path::Path;
use tests::Result;

const USAGE: &str = "usage: cpu_cases FOLDER [LEAST_PASSES]";

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let (folder, least) =
        (arguments.next().ok_or(USAGE)?, arguments.next().map_or(Ok(1), |it| it.parse())?);
    let index =
        std::fs::read(Path::new(&folder).join("index.json")).unwrap_or_else(|_| b"{}".into());
    let index: serde_json::Value = serde_json::from_slice(&index)?;
    let [mut passed, mut failed, mut others, mut reports] = [0; 4];
    for file in walkdir::WalkDir::new(&folder).sort_by_file_name() {
        let path = file?.into_path();
        let name = path.strip_prefix(&folder)?.to_string_lossy();
        if !name.ends_with(".test") && index[&*name].is_null() {
            continue;
        }
        let flags: Vec<_> = index[&*name]["flags"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|it| it.as_str())
            .collect();
        match tests::offload::run_on_cpu(&String::from_utf8_lossy(&std::fs::read(&path)?), &flags) {
            Ok(None) => others += 1,
            Ok(Some(faults)) => {
                faults.iter().for_each(|fault| println!("report in {name}:\n{fault}"));
                (passed, reports) = (passed + 1, reports + faults.len());
            }
            Err(cause) => {
                println!("FAILED {name}: {}", cause.0);
                failed += 1;
            }
        }
    }
    println!(
        "{passed} passed, {failed} failed, {others} have rays or other stages; {reports} reports"
    );
    if failed > 0 || passed < least {
        Err(format!("at least {least} must pass, and none may fail").into())
    } else {
        Ok(())
    }
}
