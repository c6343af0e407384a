//! Runs a test again in a process of its own, for one that needs its own environment or counts what a process holds.

use std::process::Command;

const INNER: &str = "VOICEMAP_TEST_IS_ALONE";

pub fn is_alone() -> bool {
    std::env::var_os(INNER).is_some()
}

/// The running test, started through `launcher`: a program and its first arguments.
pub fn again(launcher: &[&str]) -> Command {
    let mut command = Command::new("env");
    command.args(launcher).arg(std::env::current_exe().unwrap()).env(INNER, "1");
    command.args(["--exact", std::thread::current().name().unwrap(), "--nocapture", "--include-ignored"]);
    command
}

/// Returns what it wrote to standard error. What it printed is passed on.
#[track_caller]
pub fn passes(test: &mut Command) -> String {
    let output = test.output().unwrap();
    let [printed, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    println!("{printed}");
    assert!(printed.contains("ok. 1 passed") && output.status.success(), "{}\n{errors}", output.status);
    errors
}
