//! The VST3 entry points. They stand in for `nice_export_vst3!` to mend one fault: nice-plug 0.4.2 tells a plugin the
//! processing mode of the host's *previous* `setupProcessing`. An offline render would pass for live sound, and the live
//! sound after it for a render. So each of those calls is made twice.

#![expect(unsafe_code, reason = "VST3 is a C++ interface")]

use std::ffi::c_void;
use std::sync::OnceLock;

use nice_plug::prelude::Vst3Plugin;
use nice_plug::wrapper::vst3::vst3::Steinberg::Vst::{IAudioProcessor, IAudioProcessorVtbl, ProcessSetup};
use nice_plug::wrapper::vst3::vst3::Steinberg::*;
use nice_plug::wrapper::vst3::vst3::{Class, ComWrapper};
use nice_plug::wrapper::vst3::{PluginInfo, Wrapper};

use crate::Voicemap;

/// nice-plug's table of methods, and the one that takes its place.
static TABLES: OnceLock<[IAudioProcessorVtbl; 2]> = OnceLock::new();

unsafe extern "system" fn set_up_twice(this: *mut IAudioProcessor, setup: *mut ProcessSetup) -> tresult {
    let Some([original, _]) = TABLES.get() else { return kInternalError };
    // SAFETY: these are the host's arguments, for the method that they were meant for. It only stores them.
    unsafe {
        (original.setupProcessing)(this, setup);
        (original.setupProcessing)(this, setup)
    }
}

struct Factory(PluginInfo);

impl Class for Factory {
    type Interfaces = (IPluginFactory, IPluginFactory2, IPluginFactory3);
}

/// Answers a question about the class with this number, of which there is only one.
unsafe fn answer<T>(class: int32, place: *mut T, value: T) -> tresult {
    if class != 0 || place.is_null() {
        return kInvalidArgument;
    }
    // SAFETY: the host gave the pointer for this.
    unsafe { place.write(value) };
    kResultOk
}

impl IPluginFactoryTrait for Factory {
    unsafe fn getFactoryInfo(&self, place: *mut PFactoryInfo) -> tresult {
        unsafe { answer(0, place, self.0.create_factory_info()) }
    }

    unsafe fn countClasses(&self) -> int32 {
        1
    }

    unsafe fn getClassInfo(&self, class: int32, place: *mut PClassInfo) -> tresult {
        unsafe { answer(class, place, self.0.create_class_info()) }
    }

    unsafe fn createInstance(&self, class: FIDString, interface: FIDString, place: *mut *mut c_void) -> tresult {
        // SAFETY: a class id is 16 bytes.
        let is_ours = unsafe { class.cast::<[u8; 16]>().as_ref() } == Some(&Voicemap::PLATFORM_VST3_CLASS_ID);
        if !is_ours || interface.is_null() || place.is_null() {
            return kInvalidArgument;
        }
        let plugin = ComWrapper::new(Wrapper::<Voicemap>::new());
        let Some(processor) = plugin.as_com_ref::<IAudioProcessor>().map(|own| own.as_ptr()) else {
            return kNoInterface;
        };
        // SAFETY: the interface is a pointer to its table, inside an allocation that no one else has seen yet. The new
        // table is static, and differs only in a method of the same type.
        unsafe {
            let original = *(*processor).vtbl;
            let mended = IAudioProcessorVtbl { setupProcessing: set_up_twice, ..original };
            (*processor).vtbl = &TABLES.get_or_init(|| [original, mended])[1];
            (original.base.queryInterface)(processor.cast(), interface.cast(), place)
        }
    }
}

impl IPluginFactory2Trait for Factory {
    unsafe fn getClassInfo2(&self, class: int32, place: *mut PClassInfo2) -> tresult {
        unsafe { answer(class, place, self.0.create_class_info_2()) }
    }
}

impl IPluginFactory3Trait for Factory {
    unsafe fn getClassInfoUnicode(&self, class: int32, place: *mut PClassInfoW) -> tresult {
        unsafe { answer(class, place, self.0.create_class_info_unicode()) }
    }

    unsafe fn setHostContext(&self, _: *mut FUnknown) -> tresult {
        kResultOk
    }
}

#[unsafe(no_mangle)]
extern "system" fn GetPluginFactory() -> *mut IPluginFactory {
    nice_plug::wrapper::setup_logger::<Voicemap>();
    let factory = ComWrapper::new(Factory(PluginInfo::for_plugin::<Voicemap>()));
    factory.to_com_ptr().map_or(std::ptr::null_mut(), |factory| factory.into_raw())
}

/// What each system's hosts call on loading and unloading. There is nothing to do in them, but they must be there.
macro_rules! doors {
    ($system:meta, $enter:ident($($handle:ty)?), $leave:ident) => {
        #[cfg($system)]
        #[unsafe(no_mangle)]
        extern "system" fn $enter($(_: $handle)?) -> bool {
            true
        }

        #[cfg($system)]
        #[unsafe(no_mangle)]
        extern "system" fn $leave() -> bool {
            true
        }
    };
}

doors!(all(unix, not(target_os = "macos")), ModuleEntry(*mut c_void), ModuleExit);
doors!(target_os = "macos", bundleEntry(*mut c_void), bundleExit);
doors!(windows, InitDll(), ExitDll);
