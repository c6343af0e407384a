//! A VST3 host for one stereo effect and its editor.

#![expect(unsafe_code, reason = "VST3 is a C++ interface; each call here is made as its documentation says")]

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::io::{Cursor, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::ptr::null_mut;

use nice_plug::wrapper::vst3::vst3::Steinberg::Linux::*;
use nice_plug::wrapper::vst3::vst3::Steinberg::Vst::*;
use nice_plug::wrapper::vst3::vst3::Steinberg::*;
use nice_plug::wrapper::vst3::vst3::{Class, ComPtr, ComRef, ComWrapper, Interface};

use super::{Hosted, LARGEST_BLOCK};

/// The library, from its entry to its exit.
struct Module(libloading::Library);

impl Drop for Module {
    fn drop(&mut self) {
        assert!(unsafe { self.0.get::<extern "C" fn() -> bool>(b"ModuleExit") }.unwrap()());
    }
}

pub struct Vst3 {
    view: Option<ComPtr<IPlugView>>,
    frame: ComWrapper<Frame>,
    pub component: ComPtr<IComponent>,
    processor: ComPtr<IAudioProcessor>,
    mode: Option<i32>,
    _module: Module,
}

impl Vst3 {
    pub fn load(library: &Path) -> Self {
        unsafe {
            let library = libloading::Library::new(library).unwrap();
            assert!(library.get::<extern "C" fn(*mut ()) -> bool>(b"ModuleEntry").unwrap()(null_mut()));
            let factory = library.get::<extern "C" fn() -> *mut IPluginFactory>(b"GetPluginFactory").unwrap();
            let (factory, mut class, mut made) = (ComPtr::from_raw(factory()).unwrap(), std::mem::zeroed(), null_mut());
            assert_eq!(factory.getClassInfo(0, &mut class), kResultOk);
            let interface = IComponent::IID.as_ptr().cast();
            assert_eq!(factory.createInstance(class.cid.as_ptr(), interface, &mut made), kResultOk);
            let component: ComPtr<IComponent> = ComPtr::from_raw(made.cast()).unwrap();
            assert_eq!(component.initialize(null_mut()), kResultOk);
            let (processor, frame) = (component.cast().unwrap(), ComWrapper::new(Frame::default()));
            Self { view: None, frame, component, processor, mode: None, _module: Module(library) }
        }
    }

    /// The size that the editor last asked the host for.
    pub fn asked_size(&self) -> Option<[i32; 2]> {
        self.frame.asked_size.get()
    }

    fn new_view(&self) -> ComPtr<IPlugView> {
        let controller: ComPtr<IEditController> = self.component.cast().unwrap();
        unsafe { ComPtr::from_raw(controller.createView(c"editor".as_ptr())) }.unwrap()
    }

    fn deactivate(&mut self) {
        if self.mode.take().is_some() {
            unsafe { (self.processor.setProcessing(0), self.component.setActive(0)) };
        }
    }
}

impl Drop for Vst3 {
    fn drop(&mut self) {
        self.deactivate();
        unsafe { self.component.terminate() };
    }
}

/// It may be called on any thread.
pub fn load_project(component: &ComPtr<IComponent>, state: &[u8]) -> bool {
    let stream = ComWrapper::new(Stream(Cursor::new(state.to_vec()).into()));
    unsafe { component.setState(stream.as_com_ref().unwrap().as_ptr()) == kResultOk }
}

impl Hosted for Vst3 {
    fn activate(&mut self, rate_hz: u32, offline: bool) {
        self.deactivate();
        let mut setup = ProcessSetup {
            processMode: *self
                .mode
                .insert(if offline { ProcessModes_::kOffline } else { ProcessModes_::kRealtime } as i32),
            symbolicSampleSize: 0,
            maxSamplesPerBlock: LARGEST_BLOCK as i32,
            sampleRate: rate_hz.into(),
        };
        unsafe {
            assert_eq!([self.processor.setupProcessing(&mut setup), self.component.setActive(1)], [kResultOk; 2]);
            self.processor.setProcessing(1);
        }
    }

    fn process(&mut self, input: &mut [Vec<f32>], output: &mut [Vec<f32>]) {
        let frames = input[0].len() as i32;
        let mut pointers = [input, output].map(|bus| [bus[0].as_mut_ptr(), bus[1].as_mut_ptr()]);
        let [mut inputs, mut outputs] = pointers.each_mut().map(|channels| AudioBusBuffers {
            numChannels: 2,
            silenceFlags: 0,
            __field0: AudioBusBuffers__type0 { channelBuffers32: channels.as_mut_ptr() },
        });
        unsafe {
            let mut data = ProcessData {
                processMode: self.mode.unwrap(),
                numSamples: frames,
                numInputs: 1,
                numOutputs: 1,
                inputs: &mut inputs,
                outputs: &mut outputs,
                ..std::mem::zeroed()
            };
            assert_eq!(self.processor.process(&mut data), kResultOk);
        }
    }

    fn save_project(&mut self) -> String {
        let stream = ComWrapper::new(Stream(RefCell::default()));
        assert_eq!(unsafe { self.component.getState(stream.as_com_ref().unwrap().as_ptr()) }, kResultOk);
        String::from_utf8(stream.0.take().into_inner()).unwrap()
    }

    fn load_project(&mut self, state: &[u8]) -> bool {
        load_project(&self.component, state)
    }

    fn editor_size(&mut self) -> [u32; 2] {
        let mut size = ViewRect { left: 0, top: 0, right: 0, bottom: 0 };
        assert_eq!(unsafe { self.new_view().getSize(&mut size) }, kResultOk);
        [size.right as u32, size.bottom as u32]
    }

    fn open_editor(&mut self, parent: u32) -> bool {
        let [right, bottom] = voicemap::live::SMALLEST_WINDOW.map(|points| points as i32);
        unsafe {
            let view = self.view.insert(self.new_view());
            assert_eq!(view.setFrame(self.frame.as_com_ref().unwrap().as_ptr()), kResultOk);
            let opened = view.attached(parent as usize as *mut _, c"X11EmbedWindowID".as_ptr()) == kResultOk;
            view.onSize(&mut ViewRect { left: 0, top: 0, right, bottom });
            opened
        }
    }

    fn close_editor(&mut self) {
        let view = self.view.take().unwrap();
        unsafe { (view.removed(), view.setFrame(null_mut())) };
        assert!(self.frame.handlers.borrow().is_empty(), "the plugin is still in the host's run loop");
    }

    fn idle(&mut self) {
        for (handler, socket) in self.frame.handlers.borrow().clone() {
            unsafe { handler.onFDIsSet(socket) };
        }
    }
}

/// What is around the editor, with the run loop that Linux hosts offer.
#[derive(Default)]
struct Frame {
    handlers: RefCell<Vec<(ComPtr<IEventHandler>, FileDescriptor)>>,
    asked_size: Cell<Option<[i32; 2]>>,
}

impl Class for Frame {
    type Interfaces = (IPlugFrame, IRunLoop);
}

impl IPlugFrameTrait for Frame {
    unsafe fn resizeView(&self, view: *mut IPlugView, size: *mut ViewRect) -> tresult {
        unsafe {
            self.asked_size.set(Some([(*size).right, (*size).bottom]));
            ComRef::from_raw(view).unwrap().onSize(size)
        }
    }
}

impl IRunLoopTrait for Frame {
    unsafe fn registerEventHandler(&self, handler: *mut IEventHandler, socket: FileDescriptor) -> tresult {
        self.handlers.borrow_mut().push((unsafe { ComRef::from_raw(handler) }.unwrap().to_com_ptr(), socket));
        kResultOk
    }

    unsafe fn unregisterEventHandler(&self, handler: *mut IEventHandler) -> tresult {
        self.handlers.borrow_mut().retain(|(own, _)| own.as_ptr() != handler);
        kResultOk
    }

    unsafe fn registerTimer(&self, _: *mut ITimerHandler, _: TimerInterval) -> tresult {
        kNotImplemented
    }

    unsafe fn unregisterTimer(&self, _: *mut ITimerHandler) -> tresult {
        kNotImplemented
    }
}

struct Stream(RefCell<Cursor<Vec<u8>>>);

impl Class for Stream {
    type Interfaces = (IBStream,);
}

unsafe fn answer<T>(place: *mut T, value: T) -> tresult {
    unsafe { place.as_mut() }.into_iter().zip([value]).for_each(|(place, value)| *place = value);
    kResultOk
}

impl IBStreamTrait for Stream {
    unsafe fn read(&self, buffer: *mut c_void, bytes: int32, done: *mut int32) -> tresult {
        let mut part = vec![0; bytes as usize];
        let count = self.0.borrow_mut().read(&mut part).unwrap();
        unsafe {
            buffer.copy_from(part.as_ptr().cast(), count);
            answer(done, count as int32)
        }
    }

    unsafe fn write(&self, buffer: *mut c_void, bytes: int32, done: *mut int32) -> tresult {
        self.0.borrow_mut().write_all(unsafe { std::slice::from_raw_parts(buffer.cast(), bytes as usize) }).unwrap();
        unsafe { answer(done, bytes) }
    }

    unsafe fn seek(&self, offset: int64, from: int32, reached: *mut int64) -> tresult {
        let to = [SeekFrom::Start(offset as u64), SeekFrom::Current(offset), SeekFrom::End(offset)][from as usize];
        unsafe { answer(reached, self.0.borrow_mut().seek(to).unwrap() as int64) }
    }

    unsafe fn tell(&self, position: *mut int64) -> tresult {
        unsafe { answer(position, self.0.borrow().position() as int64) }
    }
}
