//! A real editor, set up with the lines of the manual.

use crate::client::{KERNEL, SERVER};
use std::path::Path;
use std::process::Command;

#[test]
fn neovim_shows_an_error_completes_and_renames() {
    let (folder, home) = (
        tempfile::TempDir::with_prefix("my game ").unwrap(),
        Path::new(env!("CARGO_MANIFEST_DIR")),
    );
    let manual = std::fs::read_to_string(home.join("../docs/editors.md")).unwrap();
    let shader = |field: &str, value: &str| {
        format!("#include \"h.hlsli\"\r\n{KERNEL} {{ /* 🙂 */ cells[0].{field} = {value}; }}\r\n")
    };
    for (name, text) in [
        ("init.lua", manual.split("```lua").nth(1).unwrap().split("```").next().unwrap()),
        ("Cargo.toml", ""),
        ("lib.rs", "include_hlsl!(\"a.hlsl\", defines = { SIZE = 4 });"),
        ("h.hlsli", "struct Cell { uint count; }; RWStructuredBuffer<Cell> cells;"),
        ("a.hlsl", &shader("count", "SIZE + oops")),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let path = std::env::var_os("PATH").unwrap();
    let folders = Path::new(SERVER)
        .parent()
        .map(Path::to_owned)
        .into_iter()
        .chain(std::env::split_paths(&path));
    let output = Command::new("nvim")
        .args(["--headless", "--clean", "-n", "-u", "init.lua", "-l"])
        .arg(home.join("tests/protocol/neovim.lua"))
        .envs([
            ("PATH", std::env::join_paths(folders).unwrap()),
            ("XDG_STATE_HOME", folder.path().into()),
        ])
        .current_dir(&folder)
        .output()
        .expect("`scripts/test` installs Neovim");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(
        std::fs::read_to_string(folder.path().join("a.hlsl")).unwrap(),
        shader("total", "SIZE + 1")
    );
}
