//! A folder to run commands in, and tables to put there.

use std::{fs, ops::Range, path::PathBuf, process::Command};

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

    /// With `pumps.csv`, and its map `pumps.vmap`.
    pub fn with_pumps() -> Self {
        let desk = Self::new();
        desk.write("pumps.csv", pumps(0..90));
        desk.run("train table pumps.csv --out pumps.vmap").unwrap();
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_voicemap"));
        command.args(line.split(' ')).current_dir(self.0.path()).env("VOICEMAP_HOME", self.0.path());
        command
    }

    /// An error is the standard error of a command that failed.
    pub fn run(&self, line: &str) -> Result<Said, String> {
        let output = self.command(line).output().unwrap();
        let [out, messages] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        if output.status.success() { Ok(Said { out, messages }) } else { Err(messages) }
    }

    #[track_caller]
    pub fn refuses(&self, line: &str, words: &str) {
        let message = self.run(line).unwrap_err();
        assert!(message.contains(words) && !message.contains("panicked"), "{message}");
    }
}

pub const STATES: [&str; 3] = ["idle", "running", "worn"];

/// A pump's state follows from its flow and its heat. Its valve and the noise say nothing, and some cells are missing.
pub fn pumps(rows: Range<usize>) -> String {
    let row = |row: usize| {
        let mut random = fastrand::Rng::with_seed(row as u64);
        let [flow, heat] =
            [[10.0, 300.0], [50.0, 300.0], [50.0, 360.0]][row % 3].map(|centre| centre + 10.0 * random.f32());
        let noise = if row % 11 == 5 { String::new() } else { format!("{:.2}", random.f32()) };
        format!(
            "P-{row},{flow:.2},{heat:.1},{},{noise},{}\n",
            ["open", "half", "shut"][random.usize(..3)],
            STATES[row % 3]
        )
    };
    "pump,flow,heat,valve,noise,label\n".to_owned() + &rows.map(row).collect::<String>()
}

/// The cells under a name in CSV text.
#[track_caller]
pub fn column(text: &str, name: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let place = reader.headers().unwrap().iter().position(|own| own == name).unwrap();
    reader.records().map(|row| row.unwrap()[place].to_owned()).collect()
}

pub fn numbers(text: &str, name: &str) -> Vec<f64> {
    column(text, name).iter().map(|cell| cell.parse().unwrap()).collect()
}

/// A figure from `evaluate --json`.
pub fn figure(json: &str, name: &str) -> f64 {
    serde_json::from_str::<serde_json::Value>(json).unwrap()[name].as_f64().unwrap()
}
