//! Runs the cases under `shaders/`, taking the arguments that Rust's own harness is usually given.
//!
//! Invariant: each case has a process of its own, so a crash or a hang fails only that case.

use std::io::Read;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::sync::{Mutex, mpsc};
use std::time::Duration;
use std::{env, fs, thread};
use tests::{Case, Result};

/// Tells a child process which file and case to run.
const CHILD: &str = "--child";
const PATIENCE: Duration = Duration::from_secs(300);

fn main() -> Result<ExitCode> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match &arguments[..] {
        [flag, path, name] if flag == CHILD => {
            let cases = cases_of(Path::new(path))?;
            cases.iter().filter(|case| case.name == *name).try_for_each(Case::run)?;
            Ok(ExitCode::SUCCESS)
        }
        _ => run_all(&arguments),
    }
}

fn cases_of(path: &Path) -> Result<Vec<Case>> {
    Ok(tests::cases(path, &String::from_utf8_lossy(&fs::read(path)?)))
}

/// `area/file` or `area/file::case`.
fn title(case: &Case) -> String {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders");
    let file = case.path.strip_prefix(root).unwrap_or(&case.path).with_extension("");
    let file = file.to_string_lossy().replace('\\', "/");
    if case.name.is_empty() { file } else { format!("{file}::{}", case.name) }
}

fn is_selected(title: &str, arguments: &[String]) -> bool {
    let has = |flag| arguments.iter().any(|argument| argument == flag);
    let matches = |word: &str| if has("--exact") { title == word } else { title.contains(word) };
    let (mut words, mut wanted) = (arguments.iter(), None);
    while let Some(word) = words.next() {
        match &**word {
            "--ignored" => return false,
            "--skip" if words.next().is_some_and(|word| matches(word)) => return false,
            "--format" | "--test-threads" | "--color" => _ = words.next(),
            _ if word.starts_with('-') => {}
            _ => *wanted.get_or_insert(false) |= matches(word),
        }
    }
    wanted.unwrap_or(true)
}

fn run_all(arguments: &[String]) -> Result<ExitCode> {
    let mut cases = Vec::new();
    for path in tests::shader_files()? {
        cases.extend(cases_of(&path)?);
    }
    cases.retain(|case| is_selected(&title(case), arguments));
    if arguments.iter().any(|argument| argument == "--list") {
        cases.iter().for_each(|case| println!("{}: test", title(case)));
        return Ok(ExitCode::SUCCESS);
    }
    println!("\nrunning {} tests", cases.len());
    let (queue, failures) = (Mutex::new(cases.iter()), Mutex::new(Vec::new()));
    let work = || {
        while let Some(case) = { queue.lock().unwrap().next() } {
            if let Err(cause) = run_in_child(case) {
                println!("test {} ... FAILED\n{}", title(case), cause.0);
                failures.lock().unwrap().push(title(case));
            }
        }
    };
    let threads = thread::available_parallelism()?.get();
    thread::scope(|scope| (0..threads).for_each(|_| _ = scope.spawn(work)));
    let mut failures = failures.into_inner()?;
    failures.sort();
    failures.iter().for_each(|title| println!("failed: {title}"));
    let (verdict, status) = match failures.is_empty() {
        true => ("ok", ExitCode::SUCCESS),
        false => ("FAILED", ExitCode::FAILURE),
    };
    let (passed, failed) = (cases.len() - failures.len(), failures.len());
    println!("\ntest result: {verdict}. {passed} passed; {failed} failed; 0 ignored\n");
    Ok(status)
}

fn run_in_child(case: &Case) -> Result<()> {
    let mut command = Command::new(env::current_exe()?);
    let mut child =
        command.arg(CHILD).arg(&case.path).arg(&case.name).stderr(Stdio::piped()).spawn()?;
    let mut pipe = child.stderr.take().ok_or("no pipe to the case")?;
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        sender.send(pipe.read_to_end(&mut bytes).map(|_| bytes))
    });
    let Ok(printed) = receiver.recv_timeout(PATIENCE) else {
        child.kill()?;
        child.wait()?;
        return Err(format!("it did not end within {PATIENCE:?}").into());
    };
    let (status, printed) = (child.wait()?, printed?);
    match status.code() {
        Some(0) => Ok(()),
        Some(_) => Err(String::from_utf8_lossy(&printed).into()),
        None => Err(format!("{}{status}", String::from_utf8_lossy(&printed)).into()),
    }
}
