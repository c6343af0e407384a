//! Frees the keyboard layout that baseview 0.4.2 reads for each X11 window and forgets, at 80 kB an opening.
//!
//! baseview looks up libxkbcommon's functions by name, and `build.rs` routes this library's lookups through here. The
//! host's own are not touched. A baseview that freed the layout itself would free it twice, so its version is pinned.

#![expect(unsafe_code, reason = "the layout is only ever held by C")]

use std::ffi::{CStr, c_char, c_void};
use std::mem::transmute;
use std::sync::OnceLock;

type Pointer = *mut c_void;
type NewState = unsafe extern "C" fn(Pointer, Pointer, i32) -> Pointer;
type ReleaseKeymap = unsafe extern "C" fn(Pointer);

static ORIGINALS: OnceLock<(NewState, ReleaseKeymap)> = OnceLock::new();

unsafe extern "C" {
    fn __real_dlsym(library: Pointer, name: *const c_char) -> Pointer;
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __wrap_dlsym(library: Pointer, name: *const c_char) -> Pointer {
    // SAFETY: the arguments are dlsym's own, and both functions have these types in libxkbcommon's headers.
    unsafe {
        let found = __real_dlsym(library, name);
        if found.is_null() || CStr::from_ptr(name) != c"xkb_x11_state_new_from_device" {
            return found;
        }
        let release = __real_dlsym(library, c"xkb_keymap_unref".as_ptr());
        let Some(release) = transmute::<Pointer, Option<ReleaseKeymap>>(release) else { return found };
        ORIGINALS.get_or_init(|| (transmute::<Pointer, NewState>(found), release));
        new_state_that_owns_its_keymap as Pointer
    }
}

unsafe extern "C" fn new_state_that_owns_its_keymap(keymap: Pointer, connection: Pointer, device: i32) -> Pointer {
    let Some(&(new_state, release)) = ORIGINALS.get() else { return std::ptr::null_mut() };
    // SAFETY: the state takes a reference of its own, and baseview never uses the one that is released.
    unsafe {
        let state = new_state(keymap, connection, device);
        release(keymap);
        state
    }
}
