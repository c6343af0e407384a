//! Python's tools, at pinned versions, in an environment of their own in the target folder.

use std::process::Command;

use anyhow::Result;

use crate::{root, run, target_folder};

/// The Python of that environment.
pub fn with_tools() -> Result<Command> {
    let environment = target_folder().join("python");
    let (system_python, own_python) =
        if cfg!(windows) { ("python", "Scripts/python.exe") } else { ("python3", "bin/python") };
    let python = || {
        let mut command = Command::new(environment.join(own_python));
        command.current_dir(root());
        command
    };
    let requirements = root().join("xtask/requirements.txt");
    let (wanted, installed) = (std::fs::read(&requirements)?, environment.join("requirements.txt"));
    if std::fs::read(&installed).ok().as_ref() != Some(&wanted) {
        eprintln!("Installing Python's tools into {}", environment.display());
        run(Command::new(system_python).args(["-m", "venv", "--clear"]).arg(&environment))?;
        run(python().args(["-m", "pip", "install", "--quiet", "--requirement"]).arg(&requirements))?;
        std::fs::write(installed, wanted)?;
    }
    Ok(python())
}

pub fn lint() -> Result<()> {
    run(with_tools()?.args(["-m", "ruff", "check"]))?;
    run(with_tools()?.args(["-m", "ruff", "format", "--check"]))?;
    // One folder at a time, since scripts in different folders may share a name.
    for folder in ["benches/peers", "plugin/tests", "tools"] {
        run(with_tools()?.args(["-m", "mypy", folder]))?;
    }
    Ok(())
}
