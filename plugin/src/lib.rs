//! voicemap as a CLAP and VST3 plugin. It analyses audio only while the editor is open, and passes it through untouched,
//! but for a sound that the user asks for.

mod editor;
#[cfg(target_os = "linux")]
mod keymap;
mod screen;
mod state;
mod vst3;
mod window;
#[cfg(target_os = "linux")]
mod x11;

use std::sync::Arc;

use nice_plug::prelude::*;
use voicemap::live::{Inlet, Outlet, Spout, Tap, catch_panic};

use editor::VoicemapEditor;
use state::State;

#[derive(Default)]
struct Voicemap {
    state: Arc<State>,
    inlet: Inlet,
    outlet: Outlet,
    tap: Option<Tap>,
    /// Absent in an offline render.
    spout: Option<Spout>,
}

const fn layout(channels: u32) -> AudioIOLayout {
    let channels = NonZeroU32::new(channels);
    AudioIOLayout { main_input_channels: channels, main_output_channels: channels, ..AudioIOLayout::const_default() }
}

impl Plugin for Voicemap {
    const NAME: &str = "voicemap";
    const VENDOR: &str = "voicemap";
    const URL: &str = "";
    const EMAIL: &str = "";
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    const AUDIO_IO_LAYOUTS: &[AudioIOLayout] = &[layout(2), layout(1)];

    type Editor = VoicemapEditor;
    type SysExMessage = ();
    type BackgroundTask = ();

    fn params(&self) -> Arc<dyn Params> {
        self.state.clone()
    }

    fn editor(&mut self, _: AsyncExecutor<Self>) -> Option<VoicemapEditor> {
        Some(VoicemapEditor::new(self.state.clone(), self.inlet.clone(), self.outlet.clone()))
    }

    fn activate(&mut self, layout: &AudioIOLayout, config: &BufferConfig, _: &mut impl ActivateContext<Self>) -> bool {
        let channels = layout.main_input_channels.map_or(0, NonZeroU32::get) as usize;
        // Whatever goes wrong with the analysis, the track still gets its sound.
        let rate_hz = config.sample_rate.round() as u32;
        let connect = || match config.process_mode {
            ProcessMode::Offline => (Some(self.inlet.connect_render(rate_hz, channels)), None),
            _ => (Some(self.inlet.connect(rate_hz, channels)), Some(self.outlet.connect(rate_hz))),
        };
        (self.tap, self.spout) = catch_panic(connect).unwrap_or_default();
        true
    }

    fn reset(&mut self) {
        self.tap.iter_mut().for_each(Tap::interrupt);
    }

    fn process(
        &mut self,
        buffer: &mut Buffer,
        _: &mut AuxiliaryBuffers,
        _: &mut impl ProcessContext<Self>,
    ) -> ProcessStatus {
        if let Some(tap) = &mut self.tap {
            let channels = buffer.as_slice_immutable();
            catch_panic(|| tap.push(buffer.samples(), channels.len(), |frame, channel| channels[channel][frame])).ok();
        }
        if let Some(spout) = &mut self.spout {
            let (frames, channels) = (buffer.samples(), buffer.as_slice());
            let mix = |frame: usize, sample| channels.iter_mut().for_each(|channel| channel[frame] += sample);
            catch_panic(|| spout.pour(frames, mix)).ok();
        }
        // A host that stopped at the first silence would hold back the verdict on what was just said.
        ProcessStatus::KeepAlive
    }

    fn deactivate(&mut self) {
        (self.tap, self.spout) = (None, None);
    }
}

impl ClapPlugin for Voicemap {
    const CLAP_ID: &str = "voicemap.live";
    const CLAP_DESCRIPTION: Option<&str> = Some("Shows a speaking voice on maps of vowels and emotions");
    const CLAP_MANUAL_URL: Option<&str> = None;
    const CLAP_SUPPORT_URL: Option<&str> = None;
    const CLAP_FEATURES: &[ClapFeature] =
        &[ClapFeature::AudioEffect, ClapFeature::Analyzer, ClapFeature::Mono, ClapFeature::Stereo];
}

impl Vst3Plugin for Voicemap {
    const VST3_CLASS_ID: [u8; 16] = *b"voicemapLiveView";
    const VST3_SUBCATEGORIES: &[Vst3SubCategory] = &[Vst3SubCategory::Fx, Vst3SubCategory::Analyzer];
}

nice_export_clap!(Voicemap);
