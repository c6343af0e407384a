//! For each opening of the editor, nice-plug puts a handler into a Linux host's run loop, and means to take it out when
//! it is dropped. It never is, since it holds a reference to itself and the host holds another. Two sockets would
//! leak each time, until the DAW could open no more files. So nice-plug gets a frame that breaks both holds.

use std::cell::Cell;
use std::ptr::null_mut;

use nice_plug::wrapper::vst3::vst3::Steinberg::Linux::*;
use nice_plug::wrapper::vst3::vst3::Steinberg::Vst::{IEditController, IEditControllerVtbl};
use nice_plug::wrapper::vst3::vst3::Steinberg::*;
use nice_plug::wrapper::vst3::vst3::{Class, ComPtr, ComRef, ComWrapper};

use super::Tables;

static CONTROLLER: Tables<IEditControllerVtbl> = Tables::new();
static VIEW: Tables<IPlugViewVtbl> = Tables::new();

/// # Safety
///
/// The controller is nice-plug's, and no one else has seen it yet.
pub unsafe fn mend(controller: ComRef<IEditController>) {
    // SAFETY: the caller's.
    unsafe { CONTROLLER.swap(&mut (*controller.as_ptr()).vtbl, |table| table.createView = create_view) }
}

unsafe extern "system" fn create_view(this: *mut IEditController, name: FIDString) -> *mut IPlugView {
    // SAFETY: these are the host's arguments, and it has not seen the view yet.
    unsafe {
        let view = (CONTROLLER.original().createView)(this, name);
        if !view.is_null() {
            VIEW.swap(&mut (*view).vtbl, |table| table.setFrame = set_frame);
        }
        view
    }
}

unsafe extern "system" fn set_frame(this: *mut IPlugView, frame: *mut IPlugFrame) -> tresult {
    // SAFETY: the host gives a frame or null, and nice-plug takes a reference of its own to what it is given.
    unsafe {
        let stand_in = ComRef::from_raw(frame).and_then(|frame| {
            let relay = ComWrapper::new(Relay(Cell::new(null_mut())));
            ComWrapper::new(Frame { run_loop: frame.cast()?, frame: frame.to_com_ptr(), relay }).to_com_ptr()
        });
        (VIEW.original().setFrame)(this, stand_in.as_ref().map_or(frame, ComPtr::as_ptr))
    }
}

/// What the host holds in the handler's place. It does not keep the handler alive. Only the host's main thread uses it.
struct Relay(Cell<*mut IEventHandler>);

impl Class for Relay {
    type Interfaces = (IEventHandler,);
}

impl IEventHandlerTrait for Relay {
    unsafe fn onFDIsSet(&self, socket: FileDescriptor) {
        // SAFETY: the handler unregisters as it is dropped, which clears the pointer. It is held during the call.
        if let Some(handler) = unsafe { ComRef::from_raw(self.0.get()) } {
            unsafe { handler.to_com_ptr().onFDIsSet(socket) };
        }
    }
}

struct Frame {
    frame: ComPtr<IPlugFrame>,
    run_loop: ComPtr<IRunLoop>,
    relay: ComWrapper<Relay>,
}

impl Frame {
    fn relay(&self) -> *mut IEventHandler {
        self.relay.as_com_ref().map_or(null_mut(), |relay| relay.as_ptr())
    }
}

impl Class for Frame {
    type Interfaces = (IPlugFrame, IRunLoop);
}

impl IPlugFrameTrait for Frame {
    unsafe fn resizeView(&self, view: *mut IPlugView, size: *mut ViewRect) -> tresult {
        unsafe { self.frame.resizeView(view, size) }
    }
}

impl IRunLoopTrait for Frame {
    unsafe fn registerEventHandler(&self, handler: *mut IEventHandler, socket: FileDescriptor) -> tresult {
        self.relay.0.set(handler);
        // SAFETY: this gives up the reference that the handler holds to itself and never releases. The view holds
        // another. Cargo.toml pins the version of nice-plug for which that is so.
        unsafe {
            drop(ComPtr::from_raw(handler));
            self.run_loop.registerEventHandler(self.relay(), socket);
        }
        // nice-plug would abort on a refusal.
        kResultOk
    }

    unsafe fn unregisterEventHandler(&self, _: *mut IEventHandler) -> tresult {
        self.relay.0.set(null_mut());
        unsafe { self.run_loop.unregisterEventHandler(self.relay()) }
    }

    unsafe fn registerTimer(&self, handler: *mut ITimerHandler, milliseconds: TimerInterval) -> tresult {
        unsafe { self.run_loop.registerTimer(handler, milliseconds) }
    }

    unsafe fn unregisterTimer(&self, handler: *mut ITimerHandler) -> tresult {
        unsafe { self.run_loop.unregisterTimer(handler) }
    }
}
