//! Notices when the editor's window goes out of sight. Ardour "closes" an editor by hiding the window around it, and
//! does not tell the plugin.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use nice_plug_egui::Frame;
use raw_window_handle::{HasWindowHandle, RawWindowHandle};
use voicemap::live::{Stop, Task, lock};
use x11rb::protocol::xproto::{ConnectionExt, MapState};

use crate::screen::Backstage;

const POLL: Duration = Duration::from_millis(100);

/// Keeps the session listening for just as long as the window can be seen.
pub fn listen_while_visible(frame: &Frame, backstage: Arc<Mutex<Backstage>>) -> Option<Task<()>> {
    let window = match frame.baseview_window().window_handle().ok()?.as_raw() {
        RawWindowHandle::Xcb(handle) => handle.window.get(),
        RawWindowHandle::Xlib(handle) => handle.window.try_into().ok()?,
        _ => return None,
    };
    let watch = move |stop: &Stop| -> Result<(), Box<dyn std::error::Error>> {
        let (connection, _) = x11rb::connect(None)?;
        let mut was_visible = true;
        while !stop.requested() {
            let visible = connection.get_window_attributes(window)?.reply()?.map_state == MapState::VIEWABLE;
            if std::mem::replace(&mut was_visible, visible) != visible {
                lock(&backstage).session.set_listening(visible);
            }
            stop.rest(POLL);
        }
        Ok(())
    };
    Some(Task::start("voicemap-window", Arc::new(|| ()), move |stop| watch(stop).map_err(|error| error.to_string())))
}
