//! How the plugin is linked on Linux.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        // Rust's standard library leaves a destructor on each host thread that has called into the plugin. Were the
        // code unloaded when such a thread ends, the host would crash.
        println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete");
        // For `src/keymap.rs`.
        println!("cargo::rustc-link-arg-cdylib=-Wl,--wrap=dlsym");
    }
}
