//! Says why there is no window, and what would help. The window libraries' own errors are written for programmers.

const LINUX_LIBRARIES: &str = include_str!("../../packaging/linux/window-libraries.txt");

pub(super) fn not_opened(cause: &str) -> String {
    let has_screen = ["DISPLAY", "WAYLAND_DISPLAY"].into_iter().any(|name| std::env::var_os(name).is_some());
    let needs = match (cfg!(target_os = "linux"), has_screen) {
        (true, false) => {
            return "there is no screen to open the window on. `voicemap --help` lists what needs none".into();
        }
        (true, true) => format!("OpenGL 2 and these libraries, by their Debian names: {}", LINUX_LIBRARIES.trim()),
        (false, _) => "OpenGL 2, which comes with the graphics driver. A remote desktop may lack it".to_owned(),
    };
    let detail = cause.split(['{', '\n']).next().unwrap_or_default().rsplit(".rs:").next().unwrap_or_default();
    format!(
        "the window could not be opened. It needs {needs}.\n({})",
        detail.trim_start_matches(char::is_numeric).trim_matches([':', ' '])
    )
}
