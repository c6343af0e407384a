//! Keeps the plugin's code in memory after a Linux host has unloaded it.
//!
//! Rust's standard library leaves a destructor on each host thread that has called into the plugin. Were the code gone
//! when such a thread ends, the host would crash.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete");
    }
}
