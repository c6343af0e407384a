//! A PulseAudio server of the test's own, with speakers and a microphone that can be plugged in and spoken into.

use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::waiting::wait_until;
use crate::xvfb::Running;

pub const RATE_HZ: u32 = 48_000;

pub struct Room {
    server: Option<Running>,
    /// Where speech is played to.
    mouth: &'static str,
    pub folder: TempDir,
}

impl Room {
    pub fn without_microphone() -> Self {
        let mut room = Self { server: None, mouth: "--device=air", folder: tempfile::tempdir().unwrap() };
        std::fs::write(room.folder.path().join("no-cards.conf"), "").unwrap();
        std::fs::write(room.folder.path().join("cookie"), [7; 256]).unwrap();
        room.start_server();
        room
    }

    pub fn with_microphone() -> Self {
        let room = Self::without_microphone();
        room.plug_in();
        room
    }

    /// A command that can reach this room's sound and settings, and none of the user's.
    pub fn command(&self, program: &str) -> Command {
        let folder = self.folder.path();
        let mut command = Command::new(program);
        command.envs(["HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "VOICEMAP_HOME"].map(|name| (name, folder)));
        command.env("PULSE_SERVER", format!("unix:{}", folder.join("socket").display()));
        command.env("PULSE_COOKIE", folder.join("cookie"));
        command.env("ALSA_CONFIG_PATH", folder.join("no-cards.conf"));
        command.envs(["DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"].map(|name| (name, "disabled:")));
        command.env_remove("WAYLAND_DISPLAY").env_remove("DISPLAY");
        command
    }

    /// Gives this process the same environment. It must be running no other test.
    #[expect(unsafe_code, reason = "the sound libraries find their server in the environment")]
    pub fn enter(&self) {
        for (name, value) in self.command("").get_envs().filter_map(|(name, value)| Some((name, value?))) {
            // SAFETY: the only other thread is waiting for this one.
            unsafe { std::env::set_var(name, value) };
        }
    }

    pub fn voicemap(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_voicemap"));
        command.args(arguments);
        command
    }

    pub fn start_server(&mut self) {
        let socket = self.folder.path().join("socket");
        let mut command = self.command("pulseaudio");
        command.args([
            "-n",
            "--daemonize=no",
            "--use-pid-file=no",
            "--exit-idle-time=-1",
            "--disable-shm",
            "--realtime=no",
        ]);
        for sink in ["speakers", "air"] {
            let properties = format!("sink_properties=device.description={sink}");
            command.args(["-L", &format!("module-null-sink sink_name={sink} rate={RATE_HZ} norewinds=1 {properties}")]);
        }
        command.args([
            "-L",
            &format!(
                "module-native-protocol-unix socket={} auth-cookie={}",
                socket.display(),
                socket.with_file_name("cookie").display()
            ),
        ]);
        let server =
            command.stderr(Stdio::null()).spawn().expect("pulseaudio is missing: `cargo xtask test` installs it");
        self.server = Some(Running(server));
        wait_until("PulseAudio answers", || !self.pactl(&["info"]).is_empty());
    }

    pub fn stop_server(&mut self) {
        self.server = None;
    }

    /// Stops the server for a moment, as a busy computer would. It then catches up in one burst.
    pub fn hold_up_server(&self) {
        self.while_server_hangs(|| std::thread::sleep(std::time::Duration::from_millis(300)));
    }

    pub fn while_server_hangs(&self, work: impl FnOnce()) {
        let id = self.server.as_ref().unwrap().0.id();
        let signal =
            |name| assert!(self.command("sh").args(["-c", &format!("kill -{name} {id}")]).status().unwrap().success());
        signal("STOP");
        work();
        signal("CONT");
    }

    pub fn plug_in(&self) {
        let source =
            ["master=air.monitor", "source_name=mic", "source_properties=device.description=Virtual-microphone"];
        self.pactl(&[&["load-module", "module-remap-source"], &source[..]].concat());
        self.pactl(&["set-default-source", "mic"]);
    }

    /// Makes an interface with eight inputs the default. What is spoken reaches only its third.
    pub fn change_to_interface(&mut self, rate_hz: u32) {
        self.mouth = "--device=third";
        let inputs = "channels=8 channel_map=aux0,aux1,aux2,aux3,aux4,aux5,aux6,aux7";
        for command in [
            format!("load-module module-null-sink sink_name=rack rate={rate_hz} norewinds=1 {inputs}"),
            "load-module module-remap-source master=rack.monitor source_name=interface \
             source_properties=device.description=Interface"
                .to_owned(),
            "set-default-source interface".to_owned(),
            "load-module module-remap-sink master=rack sink_name=third channels=1 channel_map=mono \
             master_channel_map=aux2 remix=0"
                .to_owned(),
        ] {
            self.pactl(&command.split(' ').collect::<Vec<_>>());
        }
    }

    /// The address of a second socket, which takes any cookie, as PipeWire does.
    pub fn open_to_anyone(&self) -> String {
        let socket = self.folder.path().join("open-socket").display().to_string();
        self.pactl(&["load-module", "module-native-protocol-unix", &format!("socket={socket}"), "auth-anonymous=1"]);
        format!("unix:{socket}")
    }

    pub fn unplug(&self) {
        self.pactl(&["unload-module", "module-remap-source"]);
    }

    /// Starts to play mono samples into the microphone.
    pub fn speak(&self, samples: &[f32]) -> Running {
        let path = self.folder.path().join("speech.raw");
        std::fs::write(&path, bytemuck::cast_slice(samples)).unwrap();
        let format = [self.mouth, "--format=float32ne", "--channels=1", &format!("--rate={RATE_HZ}")];
        Running(self.command("pacat").args(format).arg(path).spawn().unwrap())
    }

    /// How many programs are recording, from any source.
    pub fn recorders(&self) -> usize {
        self.streams("source-outputs")
    }

    pub fn players(&self) -> usize {
        self.streams("sink-inputs")
    }

    /// How many connections the server has, of which this question's is one.
    pub fn clients(&self) -> usize {
        self.streams("clients")
    }

    fn streams(&self, kind: &str) -> usize {
        self.pactl(&["list", "short", kind]).lines().filter(|line| line.contains("protocol-native")).count()
    }

    fn pactl(&self, arguments: &[&str]) -> String {
        String::from_utf8(self.command("pactl").args(arguments).output().unwrap().stdout).unwrap()
    }
}
