//! Loads the plugin in a real CLAP host. In this build the plugin aborts if its audio thread allocates.

#[cfg(target_os = "linux")]
#[path = "../../tests/live/mouse.rs"]
mod mouse;
#[cfg(target_os = "linux")]
#[path = "hosts/recording.rs"]
mod recording;
#[cfg(target_os = "linux")]
#[path = "hosts/vst3.rs"]
mod vst3;
#[cfg(target_os = "linux")]
#[path = "../../tests/live/waiting.rs"]
mod waiting;
#[cfg(target_os = "linux")]
#[path = "../../tests/live/xvfb.rs"]
mod xvfb;

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::PathBuf;

use clack_extensions::audio_ports_config::{AudioPortsConfigBuffer, PluginAudioPortsConfig};
use clack_extensions::gui::{GuiSize, HostGui, HostGuiImpl, PluginGui};
use clack_extensions::latency::PluginLatency;
use clack_extensions::state::PluginState;
use clack_host::prelude::*;
use serde_json::{Value, json};

/// What version 0.1 put into a project. Never edit it.
const PROJECT_V1: &str = include_str!("fixtures/state-v1.json");

struct Host;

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

fn library() -> PathBuf {
    std::env::current_exe().unwrap().with_file_name(format!("{DLL_PREFIX}voicemap_plugin{DLL_SUFFIX}"))
}

struct Plugin(PluginInstance<Host>);

impl Plugin {
    /// The bundle that `cargo xtask test` names, or else the library that it would be a copy of.
    #[expect(unsafe_code, reason = "loading a library runs its code")]
    fn load() -> Self {
        let path = std::env::var_os("VOICEMAP_CLAP").map_or_else(library, PathBuf::from);
        // SAFETY: it is this project's own plugin.
        let entry = unsafe { PluginEntry::load(path) }.unwrap();
        let host = HostInfo::new("Test host", "voicemap", "", "1").unwrap();
        Self(PluginInstance::new(|_| Host, |_| (), &entry, c"voicemap.live", &host).unwrap())
    }

    fn select_channels(&mut self, channels: u32) {
        let handle = self.0.plugin_handle();
        let configurations: PluginAudioPortsConfig = handle.get_extension().unwrap();
        let id = (0..configurations.count(&handle)).find_map(|index| {
            let mut buffer = AudioPortsConfigBuffer::new();
            let configuration = configurations.get(&handle, index, &mut buffer)?;
            (configuration.main_input?.channel_count == channels).then_some(configuration.id)
        });
        configurations.select(&handle, id.unwrap()).unwrap();
    }

    /// Activates the plugin, and asserts that audio passes through it unchanged in blocks of each of these sizes.
    fn assert_transparent(&mut self, channels: u32, rate_hz: f64, block_sizes: impl Iterator<Item = usize> + Send) {
        self.select_channels(channels);
        let configuration =
            PluginAudioConfiguration { sample_rate: rate_hz, min_frames_count: 1, max_frames_count: 8_192 };
        let processor = self.0.activate(|_, _| (), configuration).unwrap();
        let handle = self.0.plugin_handle();
        assert_eq!(handle.get_extension::<PluginLatency>().unwrap().get(&handle), 0);

        let audio_thread = move || {
            let mut processor = processor.start_processing().unwrap();
            // Any pattern of bits: denormals, infinities and NaNs too.
            let mut random = fastrand::Rng::with_seed(1);
            let bits: Vec<u32> = (0..3 * 8_192).map(|_| random.u32(..)).collect();
            for size in block_sizes {
                let block = |_| bits[random.usize(..2 * 8_192)..][..size].iter().copied().map(f32::from_bits).collect();
                let input: Vec<Vec<f32>> = (0..channels).map(block).collect();
                let output = process(&mut processor, input.clone());
                let same =
                    input.concat().into_iter().map(f32::to_bits).eq(output.concat().into_iter().map(f32::to_bits));
                assert!(same, "a block of {size} changed, with {channels} channels at {rate_hz} Hz");
            }
            processor.stop_processing()
        };
        let processor = std::thread::scope(|scope| scope.spawn(audio_thread).join().unwrap());
        self.0.deactivate(processor);
    }

    fn load_project(&mut self, state: &str) {
        let bytes = [&(state.len() as u64).to_le_bytes(), state.as_bytes()].concat();
        let handle = self.0.plugin_handle();
        handle.get_extension::<PluginState>().unwrap().load(&handle, &mut &bytes[..]).unwrap();
    }

    fn saved_preferences(&mut self) -> Value {
        preferences_in(&self.saved_project())
    }

    fn saved_project(&mut self) -> String {
        let mut bytes = Vec::new();
        let handle = self.0.plugin_handle();
        handle.get_extension::<PluginState>().unwrap().save(&handle, &mut bytes).unwrap();
        String::from_utf8(bytes.split_off(size_of::<u64>())).unwrap()
    }

    fn editor_size(&mut self) -> [u32; 2] {
        let handle = self.0.plugin_handle();
        let size = handle.get_extension::<PluginGui>().unwrap().get_size(&handle).unwrap();
        [size.width, size.height]
    }
}

fn process(
    processor: &mut clack_host::process::StartedPluginAudioProcessor<Host>,
    mut input: Vec<Vec<f32>>,
) -> Vec<Vec<f32>> {
    let mut output = vec![vec![0.5; input[0].len()]; input.len()];
    let (mut input_ports, mut output_ports) = (AudioPorts::with_capacity(2, 1), AudioPorts::with_capacity(2, 1));
    let channels = AudioPortBufferType::f32_input_only(input.iter_mut().map(InputChannel::variable));
    let inputs = input_ports.with_input_buffers([AudioPortBuffer { latency: 0, channels }]);
    let channels = AudioPortBufferType::f32_output_only(output.iter_mut().map(Vec::as_mut_slice));
    let mut outputs = output_ports.with_output_buffers([AudioPortBuffer { latency: 0, channels }]);
    processor.process(&inputs, &mut outputs, &InputEvents::empty(), &mut OutputEvents::void(), None, None).unwrap();
    output
}

fn preferences_in(state: &str) -> Value {
    let state: Value = serde_json::from_str(state).unwrap();
    serde_json::from_str(state["fields"]["preferences"].as_str().unwrap()).unwrap()
}

#[test]
fn audio_comes_back_bit_for_bit_at_every_block_size_and_rate() {
    let mut plugin = Plugin::load();
    for channels in [1, 2] {
        for rate_hz in [44_100.0, 48_000.0, 96_000.0] {
            plugin.assert_transparent(channels, rate_hz, 1..=8_192);
        }
    }
}

#[test]
fn host_threads_can_end_while_others_unload_the_plugin() {
    let round = || assert_eq!(Plugin::load().saved_preferences()["vowel_map"], "five-vowels");
    for _ in 0..500 {
        [(); 2].map(|()| std::thread::spawn(round)).into_iter().for_each(|thread| thread.join().unwrap());
    }
}

#[test]
fn a_version_1_project_brings_back_its_settings_and_window_size() {
    let mut plugin = Plugin::load();
    assert_eq!(plugin.saved_preferences()["vowel_map"], "five-vowels");
    plugin.load_project(PROJECT_V1);
    assert_eq!(plugin.editor_size(), [1_000, 640]);
    assert_eq!(plugin.saved_preferences(), preferences_in(PROJECT_V1));
}

#[test]
fn settings_from_a_newer_version_go_back_into_the_project_unharmed() {
    let newer = json!({"version": 2, "window_size": "wide"});
    let mut plugin = Plugin::load();
    plugin.load_project(
        &json!({"version": "9.0.0", "params": {}, "fields": {"preferences": newer.to_string()}}).to_string(),
    );
    assert_eq!(plugin.editor_size(), [1_120, 720]);
    assert_eq!(plugin.saved_preferences(), newer);
}

#[cfg(target_os = "linux")]
mod editor {
    use std::process::Command;

    use clack_extensions::gui::{GuiApiType, GuiConfiguration, Window};
    use x11rb::connection::Connection;
    use x11rb::protocol::xproto::{ConnectionExt, WindowClass};

    use super::*;
    use crate::waiting::wait_until;

    #[test]
    fn the_editor_analyses_only_while_open_and_keeps_its_size() {
        with_screen(open_resize_and_close);
    }

    /// The editor finds its screen and its folder in the environment, so the test runs again in a process that has them.
    pub fn with_screen(test: fn()) {
        const INNER: &str = "VOICEMAP_TEST_HAS_SCREEN";
        if std::env::var_os(INNER).is_some() {
            return test();
        }
        let ((_screen, display), home) = (xvfb::start_screen(), tempfile::tempdir().unwrap());
        let mut again = Command::new(std::env::current_exe().unwrap());
        again.args(["--exact", std::thread::current().name().unwrap(), "--nocapture"]);
        let output = again.env(INNER, "1").env("DISPLAY", display).env("VOICEMAP_HOME", home.path()).output().unwrap();
        let (printed, errors) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
        assert!(
            printed.contains("ok. 1 passed") && output.status.success() && !errors.contains("panicked"),
            "{printed}{errors}"
        );
    }

    fn workers() -> usize {
        threads("voicemap-worker")
    }

    fn threads(prefix: &str) -> usize {
        let names = std::fs::read_dir("/proc/self/task")
            .unwrap()
            .flat_map(|task| std::fs::read_to_string(task?.path().join("comm")));
        names.filter(|name| name.starts_with(prefix)).count()
    }

    /// The project's emotion map does not exist, which must not stop any of this.
    #[expect(unsafe_code, reason = "a host hands the plugin a window by its number")]
    fn open_resize_and_close() {
        let (connection, screen) = x11rb::connect(None).unwrap();
        let (root, parent) = (connection.setup().roots[screen].root, connection.generate_id().unwrap());
        connection
            .create_window(0, parent, root, 0, 0, 1_300, 800, 0, WindowClass::INPUT_OUTPUT, 0, &Default::default())
            .unwrap();
        connection.map_window(parent).unwrap().check().unwrap();
        let mut plugin = Plugin::load();
        plugin.load_project(PROJECT_V1);
        plugin.assert_transparent(2, 48_000.0, [128].into_iter());
        assert_eq!(workers(), 0);

        let gui: PluginGui = plugin.0.plugin_handle().get_extension().unwrap();
        for size in [[1_200, 700], [940, 620]] {
            let handle = plugin.0.plugin_handle();
            gui.create(&handle, GuiConfiguration { api_type: GuiApiType::X11, is_floating: false }).unwrap();
            // SAFETY: the window lasts as long as the connection, which outlives the editor.
            unsafe { gui.set_parent(&handle, Window::from_x11_handle(parent.into())) }.unwrap();
            // Hosts take their time here, and the editor must still draw.
            std::thread::sleep(std::time::Duration::from_millis(200));
            gui.show(&handle).unwrap();
            gui.set_size(&handle, GuiSize { width: size[0], height: size[1] }).unwrap();
            wait_until("the worker runs and the size is stored", || {
                plugin.0.call_on_main_thread_callback();
                workers() == 1 && plugin.saved_preferences()["window_size"] == json!(size)
            });
            // Far faster than real time, so the tap is also made to drop sound.
            plugin.assert_transparent(2, 96_000.0, (1..=8_192).step_by(37));

            connection.unmap_window(parent).unwrap().check().unwrap();
            wait_until("hiding the host's window, as Ardour does, ends the worker", || workers() == 0);
            connection.map_window(parent).unwrap().check().unwrap();
            wait_until("showing the host's window starts the worker", || workers() == 1);
            gui.hide(&plugin.0.plugin_handle()).unwrap();
            wait_until("hiding ends the worker", || workers() == 0);
            gui.show(&plugin.0.plugin_handle()).unwrap();
            wait_until("showing starts the worker", || workers() == 1);
            gui.destroy(&plugin.0.plugin_handle());
            wait_until("closing ends every thread", || threads("voicemap-") == 0);

            let mut expected = preferences_in(PROJECT_V1);
            expected["window_size"] = json!(size);
            assert_eq!((plugin.editor_size(), plugin.saved_preferences()), (size, expected));
        }
    }
}
