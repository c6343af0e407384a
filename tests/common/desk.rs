//! A folder to run commands in, with records of its own.
#![allow(dead_code, reason = "each test binary uses a part")]

use std::{collections::HashMap, fs, path::PathBuf, process::Command};

use voicemap::formats::audio::{Resolution, WavFormat};

pub struct Desk(tempfile::TempDir);

/// What a command that succeeded printed.
#[derive(Debug)]
pub struct Said {
    pub out: String,
    pub messages: String,
}

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// Saves a plain recording: 16 kHz, 16 bits, mono.
    pub fn record(&self, name: &str, samples: &[f32]) {
        self.record_as(name, WavFormat { rate_hz: 16_000, channels: 1, resolution: Resolution::Bits16 }, samples);
    }

    pub fn record_as(&self, name: &str, format: WavFormat, samples: &[f32]) {
        let mut bytes = Vec::new();
        format.write(&mut bytes, samples).unwrap();
        self.write(name, bytes);
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn rows(&self, name: &str) -> Vec<HashMap<String, String>> {
        csv::Reader::from_path(self.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
    }

    #[track_caller]
    pub fn column(&self, name: &str, heading: &str) -> Vec<String> {
        column(&self.read(name), heading)
    }

    /// In `line`, a no-break space stands for a space within an argument.
    pub fn command(&self, line: &str) -> Command {
        self.prepared(Command::new(env!("CARGO_BIN_EXE_voicemap")), line)
    }

    fn prepared(&self, mut command: Command, line: &str) -> Command {
        command.args(line.split(' ').map(|word| word.replace('\u{a0}', " ")));
        command.current_dir(self.0.path()).env("VOICEMAP_HOME", self.path("home"));
        command
    }

    /// An error is the standard error of a command that failed.
    #[track_caller]
    pub fn run(&self, line: &str) -> Result<Said, String> {
        outcome(self.command(line))
    }

    /// The same within limits of the shell's, such as `ulimit -t 5`.
    #[cfg(target_os = "linux")]
    #[track_caller]
    pub fn run_within(&self, limits: &str, line: &str) -> Result<Said, String> {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{limits} && exec \"$0\" \"$@\""), env!("CARGO_BIN_EXE_voicemap")]);
        outcome(self.prepared(shell, line))
    }

    #[track_caller]
    pub fn refuses(&self, line: &str, words: &str) {
        let message = self.run(line).expect_err(line);
        assert!(message.contains(words), "{line}: {message}");
    }
}

#[track_caller]
fn outcome(mut command: Command) -> Result<Said, String> {
    let output = command.output().unwrap();
    let [out, messages] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(matches!(output.status.code(), Some(0..=2)), "{command:?} crashed with {}: {messages}", output.status);
    if output.status.success() { Ok(Said { out, messages }) } else { Err(messages) }
}

/// The cells under a name in CSV text.
#[track_caller]
pub fn column(text: &str, name: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let place = reader.headers().unwrap().iter().position(|own| own == name).unwrap();
    reader.records().map(|row| row.unwrap()[place].to_owned()).collect()
}
