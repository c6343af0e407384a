//! Tables to run commands on, and ways to read the results.

use std::ops::Range;

pub use crate::desk::{Desk, column};

impl Desk {
    /// With `pumps.csv`, and its map `pumps.vmap`.
    pub fn with_pumps() -> Self {
        let desk = Self::new();
        desk.write("pumps.csv", pumps(0..90));
        desk.run("train table pumps.csv --out pumps.vmap").unwrap();
        desk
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

pub fn numbers(text: &str, name: &str) -> Vec<f64> {
    column(text, name).iter().map(|cell| cell.parse().unwrap()).collect()
}

/// A figure from `evaluate --json`.
pub fn figure(json: &str, name: &str) -> f64 {
    serde_json::from_str::<serde_json::Value>(json).unwrap()[name].as_f64().unwrap()
}
