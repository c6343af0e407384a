//! nice-plug tells a plugin the processing mode of the host's *previous* `setupProcessing`. An offline render would pass
//! for live sound, and the live sound after it for a render. So each of those calls is made twice.

use nice_plug::wrapper::vst3::vst3::ComRef;
use nice_plug::wrapper::vst3::vst3::Steinberg::Vst::{IAudioProcessor, IAudioProcessorVtbl, ProcessSetup};
use nice_plug::wrapper::vst3::vst3::Steinberg::tresult;

use super::Tables;

static TABLES: Tables<IAudioProcessorVtbl> = Tables::new();

/// # Safety
///
/// The processor is nice-plug's, and no one else has seen it yet.
pub unsafe fn mend(processor: ComRef<IAudioProcessor>) {
    // SAFETY: the caller's.
    unsafe { TABLES.swap(&mut (*processor.as_ptr()).vtbl, |table| table.setupProcessing = set_up_twice) }
}

unsafe extern "system" fn set_up_twice(this: *mut IAudioProcessor, setup: *mut ProcessSetup) -> tresult {
    // SAFETY: these are the host's arguments, for the method that they were meant for. It only stores them.
    unsafe {
        (TABLES.original().setupProcessing)(this, setup);
        (TABLES.original().setupProcessing)(this, setup)
    }
}
