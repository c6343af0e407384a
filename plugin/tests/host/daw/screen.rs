//! The host's windows, on the X server that `DISPLAY` names.

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConfigureWindowAux, ConnectionExt, ImageFormat, StackMode, WindowClass};
use x11rb::rust_connection::RustConnection;

pub struct Screen {
    pub x11: RustConnection,
    root: u32,
}

impl Screen {
    pub fn connect() -> Self {
        let (x11, number) = x11rb::connect(None).unwrap();
        Self { root: x11.setup().roots[number].root, x11 }
    }

    /// In the screen's corner.
    pub fn new_window(&self) -> u32 {
        let (window, class) = (self.x11.generate_id().unwrap(), WindowClass::INPUT_OUTPUT);
        self.x11.create_window(0, window, self.root, 0, 0, 1_300, 800, 0, class, 0, &Default::default()).unwrap();
        self.x11.map_window(window).unwrap().check().unwrap();
        window
    }

    pub fn raise(&self, window: u32) {
        let on_top = ConfigureWindowAux::new().stack_mode(StackMode::ABOVE);
        self.x11.configure_window(window, &on_top).unwrap().check().unwrap();
    }

    pub fn destroy(&self, window: u32) {
        self.x11.destroy_window(window).unwrap().check().unwrap();
    }

    pub fn has_children(&self, window: u32) -> bool {
        !self.x11.query_tree(window).unwrap().reply().unwrap().children.is_empty()
    }

    /// Whether the screen has the many shades of lettering where an editor's toolbar would be.
    pub fn shows_toolbar(&self) -> bool {
        let strip = self.x11.get_image(ImageFormat::Z_PIXMAP, self.root, 0, 24, 400, 1, !0).unwrap().reply().unwrap();
        strip.data.chunks(4).collect::<std::collections::HashSet<_>>().len() > 10
    }
}
