//! As much of a VST3 host as it takes to run one stereo effect and show its editor.

#![expect(unsafe_code, reason = "VST3 is a C++ interface; each call here is made as its documentation says")]

use std::path::Path;
use std::ptr::null_mut;

use nice_plug::wrapper::vst3::vst3::Steinberg::Vst::*;
use nice_plug::wrapper::vst3::vst3::Steinberg::*;
use nice_plug::wrapper::vst3::vst3::{ComPtr, Interface};

use crate::recording::{BLOCK_FRAMES, Hosted, RATE_HZ};

pub struct Vst3 {
    component: ComPtr<IComponent>,
    processor: ComPtr<IAudioProcessor>,
    mode: Option<i32>,
    view: Option<ComPtr<IPlugView>>,
}

impl Vst3 {
    /// The library stays loaded.
    pub fn load(library: &Path) -> Self {
        unsafe {
            let library = Box::leak(Box::new(libloading::Library::new(library).unwrap()));
            assert!(library.get::<extern "C" fn(*mut ()) -> bool>(b"ModuleEntry").unwrap()(null_mut()));
            let factory = library.get::<extern "C" fn() -> *mut IPluginFactory>(b"GetPluginFactory").unwrap();
            let (factory, mut class, mut made) = (ComPtr::from_raw(factory()).unwrap(), std::mem::zeroed(), null_mut());
            assert_eq!(factory.getClassInfo(0, &mut class), kResultOk);
            assert_eq!(
                factory.createInstance(class.cid.as_ptr(), IComponent::IID.as_ptr().cast(), &mut made),
                kResultOk
            );
            let component: ComPtr<IComponent> = ComPtr::from_raw(made.cast()).unwrap();
            assert_eq!(component.initialize(null_mut()), kResultOk);
            Self { processor: component.cast().unwrap(), component, mode: None, view: None }
        }
    }
}

impl Hosted for Vst3 {
    fn activate(&mut self, offline: bool) {
        let mode = if offline { ProcessModes_::kOffline } else { ProcessModes_::kRealtime } as i32;
        let mut setup = ProcessSetup {
            processMode: mode,
            symbolicSampleSize: 0,
            maxSamplesPerBlock: BLOCK_FRAMES as i32,
            sampleRate: RATE_HZ.into(),
        };
        unsafe {
            if self.mode.replace(mode).is_some() {
                self.processor.setProcessing(0);
                self.component.setActive(0);
            }
            assert_eq!([self.processor.setupProcessing(&mut setup), self.component.setActive(1)], [kResultOk; 2]);
            self.processor.setProcessing(1);
        }
    }

    fn process(&mut self, mut input: Vec<Vec<f32>>) -> Vec<Vec<f32>> {
        let mut output = vec![vec![0.5; BLOCK_FRAMES]; 2];
        let mut pointers = [&mut input, &mut output].map(|bus| [bus[0].as_mut_ptr(), bus[1].as_mut_ptr()]);
        let [mut inputs, mut outputs] = pointers.each_mut().map(|channels| AudioBusBuffers {
            numChannels: 2,
            silenceFlags: 0,
            __field0: AudioBusBuffers__type0 { channelBuffers32: channels.as_mut_ptr() },
        });
        unsafe {
            let mut data = ProcessData {
                processMode: self.mode.unwrap(),
                numSamples: BLOCK_FRAMES as i32,
                numInputs: 1,
                numOutputs: 1,
                inputs: &mut inputs,
                outputs: &mut outputs,
                ..std::mem::zeroed()
            };
            assert_eq!(self.processor.process(&mut data), kResultOk);
        }
        output
    }

    fn open_editor(&mut self, parent: u32) {
        let [right, bottom] = voicemap::live::SMALLEST_WINDOW.map(|points| points as i32);
        unsafe {
            let controller: ComPtr<IEditController> = self.component.cast().unwrap();
            let view = self.view.insert(ComPtr::from_raw(controller.createView(c"editor".as_ptr())).unwrap());
            assert_eq!(view.attached(parent as usize as *mut _, c"X11EmbedWindowID".as_ptr()), kResultOk);
            view.onSize(&mut ViewRect { left: 0, top: 0, right, bottom });
        }
    }

    fn close_editor(&mut self) {
        assert_eq!(unsafe { self.view.take().unwrap().removed() }, kResultOk);
    }
}
