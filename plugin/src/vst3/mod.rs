//! The VST3 entry points. They stand in for `nice_export_vst3!` to mend faults of nice-plug 0.4.2, one in each module.

#![expect(unsafe_code, reason = "VST3 is a C++ interface")]

#[cfg(target_os = "linux")]
mod last_instance;
mod mode;
#[cfg(target_os = "linux")]
mod run_loop;

use std::ffi::c_void;
use std::sync::OnceLock;

use nice_plug::prelude::Vst3Plugin;
use nice_plug::wrapper::vst3::vst3::Steinberg::Vst::IAudioProcessor;
use nice_plug::wrapper::vst3::vst3::Steinberg::*;
use nice_plug::wrapper::vst3::vst3::{Class, ComWrapper};
use nice_plug::wrapper::vst3::{PluginInfo, Wrapper};

use crate::Voicemap;

/// nice-plug's table of an interface's methods, and the one that takes its place.
struct Tables<T>(OnceLock<[T; 2]>);

impl<T: Copy> Tables<T> {
    const fn new() -> Self {
        Self(OnceLock::new())
    }

    /// # Safety
    ///
    /// `table` is an object's pointer to its table, which is the same for every object that is given here.
    unsafe fn swap(&'static self, table: &mut *const T, change: impl FnOnce(&mut T)) {
        // SAFETY: the caller's.
        let [original, mut mended] = [unsafe { **table }; 2];
        change(&mut mended);
        *table = &self.0.get_or_init(|| [original, mended])[1];
    }

    /// For a mended method, which only a swapped table leads to.
    fn original(&self) -> &T {
        &self.0.wait()[0]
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
        #[cfg(target_os = "linux")]
        last_instance::hold();
        let plugin = ComWrapper::new(Wrapper::<Voicemap>::new());
        let Some(processor) = plugin.as_com_ref::<IAudioProcessor>() else { return kNoInterface };
        // SAFETY: no one else has seen the plugin yet, and the last two arguments are the host's.
        unsafe {
            mode::mend(processor);
            #[cfg(target_os = "linux")]
            plugin.as_com_ref().into_iter().for_each(|controller| run_loop::mend(controller));
            ((*(*processor.as_ptr()).vtbl).base.queryInterface)(processor.as_ptr().cast(), interface.cast(), place)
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

/// What each system's hosts call on loading and unloading.
macro_rules! doors {
    ($system:meta, $enter:ident($($handle:ty)?), $leave:ident) => {
        #[cfg($system)]
        #[unsafe(no_mangle)]
        extern "system" fn $enter($(_: $handle)?) -> bool {
            #[cfg(target_os = "linux")]
            last_instance::enter();
            true
        }

        #[cfg($system)]
        #[unsafe(no_mangle)]
        extern "system" fn $leave() -> bool {
            #[cfg(target_os = "linux")]
            last_instance::leave();
            true
        }
    };
}

doors!(all(unix, not(target_os = "macos")), ModuleEntry(*mut c_void), ModuleExit);
doors!(target_os = "macos", bundleEntry(*mut c_void), bundleExit);
doors!(windows, InitDll(), ExitDll);
