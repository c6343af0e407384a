//! The files that the Live screen, the toolbar and the settings ask for.

use super::browser::Files;
use crate::draw::PictureFormat;
use crate::formats::audio;
use crate::maps::MapKind;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Errand {
    Recording,
    Map(MapKind),
    EncoderFolder,
    NewPicture(PictureFormat),
    NewFramesTable,
    NewUtterancesTable,
}

impl Errand {
    pub fn files(self) -> Files {
        match self {
            Self::Recording => Files::open("Play a recording", audio::EXTENSIONS),
            Self::Map(_) => Files::open("Open a map", &["vmap"]),
            Self::EncoderFolder => Files::folder("Choose the folder with whisper-tiny"),
            Self::NewPicture(PictureFormat::Png) => Files::save("Save a picture", "voicemap", &["png"]),
            Self::NewPicture(PictureFormat::Svg) => Files::save("Save a picture", "voicemap", &["svg"]),
            Self::NewFramesTable => Files::save("Save a table", "voicemap-frames", &["csv"]),
            Self::NewUtterancesTable => Files::save("Save a table", "voicemap-utterances", &["csv"]),
        }
    }
}
