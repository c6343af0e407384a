//! A CLAP host for one effect and its editor.

use std::path::PathBuf;

use clack_extensions::audio_ports_config::{AudioPortsConfigBuffer, PluginAudioPortsConfig};
use clack_extensions::gui::{GuiApiType, GuiConfiguration, GuiSize, HostGui, HostGuiImpl, PluginGui, Window};
use clack_extensions::latency::PluginLatency;
use clack_extensions::render::{PluginRender, RenderMode};
use clack_extensions::state::PluginState;
use clack_host::prelude::*;
use clack_host::process::StartedPluginAudioProcessor;

use super::{Hosted, LARGEST_BLOCK, library};

pub const EMBEDDED: GuiConfiguration = GuiConfiguration { api_type: GuiApiType::X11, is_floating: false };

pub struct Host;

impl HostHandlers for Host {
    type Shared<'a> = Host;
    type MainThread<'a> = ();
    type AudioProcessor<'a> = ();

    fn declare_extensions(builder: &mut HostExtensions<Self>, _: &Host) {
        builder.register::<HostGui>();
    }
}

impl SharedHandler<'_> for Host {
    fn request_restart(&self) {}
    fn request_process(&self) {}
    fn request_callback(&self) {}
}

impl HostGuiImpl for Host {
    fn resize_hints_changed(&self) {}

    fn request_resize(&self, _: GuiSize) -> Result<(), HostError> {
        Ok(())
    }

    fn request_show(&self) -> Result<(), HostError> {
        Ok(())
    }

    fn request_hide(&self) -> Result<(), HostError> {
        Ok(())
    }

    fn closed(&self, _: bool) {}
}

pub struct Clap {
    processor: Option<StartedPluginAudioProcessor<Host>>,
    pub instance: PluginInstance<Host>,
}

fn configuration(sample_rate: f64) -> PluginAudioConfiguration {
    PluginAudioConfiguration { sample_rate, min_frames_count: 1, max_frames_count: LARGEST_BLOCK as u32 }
}

impl Clap {
    /// The bundle that `cargo xtask test` names, or else the library that it would be a copy of.
    #[expect(unsafe_code, reason = "loading a library runs its code")]
    pub fn load() -> Self {
        let path = std::env::var_os("VOICEMAP_CLAP").map_or_else(library, PathBuf::from);
        // SAFETY: it is this project's own plugin.
        let entry = unsafe { PluginEntry::load(path) }.unwrap();
        let host = HostInfo::new("Test host", "voicemap", "", "1").unwrap();
        Self {
            processor: None,
            instance: PluginInstance::new(|_| Host, |_| (), &entry, c"voicemap.live", &host).unwrap(),
        }
    }

    fn deactivate(&mut self) {
        self.processor.take().into_iter().for_each(|processor| self.instance.deactivate(processor.stop_processing()));
    }

    fn select_channels(&mut self, channels: u32) {
        let handle = self.instance.plugin_handle();
        let configurations: PluginAudioPortsConfig = handle.get_extension().unwrap();
        let id = (0..configurations.count(&handle)).find_map(|index| {
            let mut buffer = AudioPortsConfigBuffer::new();
            let configuration = configurations.get(&handle, index, &mut buffer)?;
            (configuration.main_input?.channel_count == channels).then_some(configuration.id)
        });
        configurations.select(&handle, id.unwrap()).unwrap();
    }

    /// Activates the plugin, and asserts that audio passes through it unchanged in blocks of each of these sizes.
    pub fn assert_transparent(&mut self, channels: u32, rate_hz: f64, block_sizes: impl Iterator<Item = usize> + Send) {
        self.select_channels(channels);
        let processor = self.instance.activate(|_, _| (), configuration(rate_hz)).unwrap();
        let handle = self.instance.plugin_handle();
        assert_eq!(handle.get_extension::<PluginLatency>().unwrap().get(&handle), 0);

        let audio_thread = move || {
            let mut processor = processor.start_processing().unwrap();
            // Any pattern of bits: denormals, infinities and NaNs too.
            let mut random = fastrand::Rng::with_seed(1);
            let bits: Vec<u32> = (0..3 * 8_192).map(|_| random.u32(..)).collect();
            for size in block_sizes {
                let block = |_| bits[random.usize(..2 * 8_192)..][..size].iter().copied().map(f32::from_bits).collect();
                let input: Vec<Vec<f32>> = (0..channels).map(block).collect();
                let mut output = vec![vec![0.5; size]; input.len()];
                process(&mut processor, &mut input.clone(), &mut output);
                let same =
                    input.concat().into_iter().map(f32::to_bits).eq(output.concat().into_iter().map(f32::to_bits));
                assert!(same, "a block of {size} changed, with {channels} channels at {rate_hz} Hz");
            }
            processor.stop_processing()
        };
        let processor = std::thread::scope(|scope| scope.spawn(audio_thread).join().unwrap());
        self.instance.deactivate(processor);
    }
}

impl Drop for Clap {
    fn drop(&mut self) {
        self.deactivate();
    }
}

impl Hosted for Clap {
    fn activate(&mut self, rate_hz: u32, offline: bool) {
        self.deactivate();
        let (handle, mode) =
            (self.instance.plugin_handle(), if offline { RenderMode::Offline } else { RenderMode::Realtime });
        handle.get_extension::<PluginRender>().unwrap().set(&handle, mode).unwrap();
        let processor = self.instance.activate(|_, _| (), configuration(rate_hz.into())).unwrap();
        self.processor = Some(processor.start_processing().unwrap());
    }

    fn process(&mut self, input: &mut [Vec<f32>], output: &mut [Vec<f32>]) {
        process(self.processor.as_mut().unwrap(), input, output);
    }

    fn save_project(&mut self) -> String {
        let (handle, mut bytes) = (self.instance.plugin_handle(), Vec::new());
        handle.get_extension::<PluginState>().unwrap().save(&handle, &mut bytes).unwrap();
        String::from_utf8(bytes.split_off(size_of::<u64>())).unwrap()
    }

    fn load_project(&mut self, state: &[u8]) -> bool {
        let (handle, bytes) = (self.instance.plugin_handle(), [&(state.len() as u64).to_le_bytes(), state].concat());
        handle.get_extension::<PluginState>().unwrap().load(&handle, &mut &bytes[..]).is_ok()
    }

    fn editor_size(&mut self) -> [u32; 2] {
        let handle = self.instance.plugin_handle();
        let size = handle.get_extension::<PluginGui>().unwrap().get_size(&handle).unwrap();
        [size.width, size.height]
    }

    #[expect(unsafe_code, reason = "a host hands the plugin a window by its number")]
    fn open_editor(&mut self, parent: u32) -> bool {
        let (handle, [width, height]) = (self.instance.plugin_handle(), voicemap::live::SMALLEST_WINDOW);
        let gui: PluginGui = handle.get_extension().unwrap();
        gui.create(&handle, EMBEDDED)
            // SAFETY: X11 refuses a number that is no window's.
            .and_then(|()| unsafe { gui.set_parent(&handle, Window::from_x11_handle(parent.into())) })
            .and_then(|()| gui.show(&handle))
            .and_then(|()| gui.set_size(&handle, GuiSize { width, height }))
            .is_ok()
    }

    fn close_editor(&mut self) {
        let handle = self.instance.plugin_handle();
        handle.get_extension::<PluginGui>().unwrap().destroy(&handle);
    }

    fn idle(&mut self) {
        self.instance.call_on_main_thread_callback();
    }
}

fn process(processor: &mut StartedPluginAudioProcessor<Host>, input: &mut [Vec<f32>], output: &mut [Vec<f32>]) {
    let (mut input_ports, mut output_ports) = (AudioPorts::with_capacity(2, 1), AudioPorts::with_capacity(2, 1));
    let channels = AudioPortBufferType::f32_input_only(input.iter_mut().map(InputChannel::variable));
    let inputs = input_ports.with_input_buffers([AudioPortBuffer { latency: 0, channels }]);
    let channels = AudioPortBufferType::f32_output_only(output.iter_mut().map(Vec::as_mut_slice));
    let mut outputs = output_ports.with_output_buffers([AudioPortBuffer { latency: 0, channels }]);
    processor.process(&inputs, &mut outputs, &InputEvents::empty(), &mut OutputEvents::void(), None, None).unwrap();
}
