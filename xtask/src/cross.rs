//! Checks the code for Windows and macOS, on any system.

use anyhow::{Context, Result};

use crate::{cargo, run};

const TARGETS: [&str; 2] = ["x86_64-pc-windows-msvc", "aarch64-apple-darwin"];

pub fn cross_check() -> Result<()> {
    let mut check = cargo();
    check.args(["check", "--package", "voicemap", "--package", "voicemap-plugin"]);
    // Compiling the C in SQLite and ring needs each system's own headers, and checking Rust needs neither.
    check.env("LIBSQLITE3_SYS_USE_PKG_CONFIG", "1");
    for target in TARGETS {
        let skip_ring = format!("target.{target}.ring_core_0_17_14_.rustc-link-lib=[]");
        check.args(["--target", target, "--config", &skip_ring]);
    }
    run(&mut check).with_context(|| format!("if a target is missing, run `rustup target add {}`", TARGETS.join(" ")))
}
