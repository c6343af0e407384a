//! What the user has chosen. A DAW project stores it, and projects get passed around, so it names no person.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::analyzer::VoiceType;
use crate::draw::MapView;
use crate::maps::MapKind;

pub const NEURAL_MAP: &str = "emotion-neural";
/// In points. Everything fits in a window of this size.
pub const SMALLEST_WINDOW: [u32; 2] = [900, 600];
pub const USUAL_WINDOW: [u32; 2] = [1_120, 720];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    #[default]
    Dark,
    Light,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// A shipped map's name, or a path as [`portable`] writes it.
    pub vowel_map: String,
    pub emotion_map: String,
    pub vowel_view: MapView,
    pub emotion_view: MapView,
    pub theme: Theme,
    pub voice: VoiceType,
    pub pitch_range_hz: Option<(f32, f32)>,
    /// Counted from 0. `None` follows the loudest.
    pub channel: Option<usize>,
    /// The random id of a calibration. Its speaker's name stays on this computer.
    pub calibration: Option<String>,
    pub encoder_folder: Option<String>,
    pub window_size: [u32; 2],
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            vowel_map: "five-vowels".to_owned(),
            emotion_map: "emotion".to_owned(),
            vowel_view: MapView::default(),
            emotion_view: MapView::default(),
            theme: Theme::default(),
            voice: VoiceType::Automatic,
            pitch_range_hz: None,
            channel: None,
            calibration: None,
            encoder_folder: None,
            window_size: USUAL_WINDOW,
        }
    }
}

impl Preferences {
    pub fn map(&self, kind: MapKind) -> &str {
        if kind == MapKind::Vowel { &self.vowel_map } else { &self.emotion_map }
    }

    pub fn map_mut(&mut self, kind: MapKind) -> &mut String {
        if kind == MapKind::Vowel { &mut self.vowel_map } else { &mut self.emotion_map }
    }

    /// The size to open the window at.
    pub fn opening_size(&self) -> [f32; 2] {
        const LARGEST: u32 = 8_192;
        [0, 1].map(|axis| self.window_size[axis].clamp(SMALLEST_WINDOW[axis], LARGEST) as f32)
    }
}

/// A path with `~` for the home folder, which is often named after its owner and differs between computers.
pub fn portable(path: &Path) -> String {
    let within_home = std::env::home_dir().and_then(|home| Some(Path::new("~").join(path.strip_prefix(home).ok()?)));
    within_home.as_deref().unwrap_or(path).display().to_string()
}

/// The path that [`portable`] wrote, or that a user typed or pasted, quotes and all.
pub fn expanded(text: &str) -> PathBuf {
    let text = text.trim().trim_matches(['"', '\'']);
    // A project from Windows may be opened on any system.
    let path = PathBuf::from(if text.starts_with("~\\") { text.replace('\\', "/") } else { text.to_owned() });
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_in_the_home_folder_is_kept_without_the_folders_name() {
        let path = std::env::home_dir().unwrap().join("clinic.vmap");
        assert_eq!(Path::new(&portable(&path)), Path::new("~/clinic.vmap"));
        assert_eq!(expanded(" \"~/clinic.vmap\" "), path);
        assert_eq!(expanded("~\\clinic.vmap"), path);
    }
}
