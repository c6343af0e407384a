//! Saves what is shown, as a picture or as a table, without holding up the view.

use std::io;
use std::path::PathBuf;

use super::{History, Task, Wake};
use crate::analyzer::{EmotionPoint, Event, Settings};
use crate::draw::{Drawing, PictureFormat};
use crate::formats::{self, results};

#[derive(Clone, Debug, PartialEq)]
pub enum Export {
    Picture(Drawing, PictureFormat),
    /// A row for each 10 ms of the last minute.
    Frames,
    /// A row for each utterance of the last minute.
    Utterances,
}

impl Export {
    pub(super) fn start(self, path: PathBuf, history: History, settings: Settings, wake: Wake) -> Task<PathBuf> {
        Task::start("voicemap-export", wake, move |_| {
            formats::write_atomically(&path, |file| self.write(file, &history, &settings))
                .map_err(|error| error.to_string())?;
            Ok(path)
        })
    }

    fn write(&self, file: &mut dyn io::Write, history: &History, settings: &Settings) -> io::Result<()> {
        let heard = history.heard(0.0);
        match self {
            Self::Picture(drawing, format) => drawing.write(*format, file),
            Self::Frames => {
                let mut table = results::FramesCsv::new(file, settings)?;
                let mut steps = heard.emotions.iter().peekable();
                for frame in heard.frames {
                    while let Some(step) = steps.next_if(|step| step.time_s < frame.time_s) {
                        table.record(&match step.reading.clone().filter(|_| !step.last) {
                            Some(reading) => Event::Emotion(EmotionPoint { time_s: step.time_s, reading }),
                            None => Event::Utterance(Box::default()),
                        })?;
                    }
                    table.write(frame)?;
                }
                table.finish()
            }
            Self::Utterances => {
                let mut table = results::UtterancesCsv::new(file, settings)?;
                heard.utterances.iter().try_for_each(|utterance| table.write(utterance))?;
                table.finish()
            }
        }
    }
}
