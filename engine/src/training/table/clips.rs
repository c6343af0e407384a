//! Turns the clips of a manifest into a table, with a row of features for each.

use std::{ops::ControlFlow, sync::Arc};

use rayon::prelude::*;

use super::{Data, Error};
use crate::analyzer;
use crate::features::table::{Column, Table};
use crate::features::{clip::SoundSet, neural::Encoder};
use crate::formats::{self, audio::AudioFile, manifest::Entry};
use crate::training::Listener;

const NAMES: [&str; 3] = ["path", "speaker", "label"];
/// With a voice set, that the analyzer heard no speech is itself a feature.
const SPEECH_HEARD: &str = "speech_heard";

const NO_SPEAKERS: &str =
    "No speaker is named, so the score is fair only if the clips from one source stand together in the list.";

pub struct ClipMeter {
    set: SoundSet,
    listener: Option<Listener>,
}

/// A row for each clip: its path, speaker and label, then its features, which a clip that could not be read lacks.
pub struct Clips {
    pub table: Table,
}

impl ClipMeter {
    pub fn new(set: SoundSet, encoder: Option<Arc<Encoder>>) -> Result<Self, analyzer::Error> {
        let listener = if let SoundSet::Voice(set) = set { Some(Listener::new(set, encoder)?) } else { None };
        Ok(Self { set, listener })
    }

    fn names(&self) -> Vec<String> {
        self.set.feature_names().into_iter().chain(self.listener.as_ref().map(|_| SPEECH_HEARD.into())).collect()
    }

    /// A clip's features, and what was wrong with a file that could still be read.
    fn measure(&self, entry: &Entry) -> Result<(Vec<f32>, Option<String>), formats::Error> {
        if let (Some(listener), SoundSet::Voice(set)) = (&self.listener, self.set) {
            let heard = listener.hear_entry(entry)?;
            let speech = f32::from(heard.whole.is_some());
            let values = heard.whole.map_or_else(|| vec![f32::NAN; set.size()], |features| features.values);
            return Ok(([values, vec![speech]].concat(), heard.warning));
        }
        let mut file = AudioFile::open(&entry.path)?;
        let sound = file.read_rest()?;
        Ok((self.set.measure(&sound.samples, sound.rate_hz).unwrap_or_default(), file.warning()))
    }

    /// `on_clip` is told of each clip, with its warning or its error, and says whether to go on. Work is spread over
    /// the caller's rayon pool.
    pub fn measure_all(
        &self,
        entries: &[Entry],
        on_clip: impl Fn(&Entry, Result<Option<String>, formats::Error>) -> ControlFlow<()> + Sync,
    ) -> Result<Clips, Error> {
        let row = |entry: &Entry| {
            let mut values = Vec::new();
            let outcome = self.measure(entry).map(|(own, warning)| {
                values = own;
                warning
            });
            on_clip(entry, outcome).continue_value().map(|()| values).ok_or(Error::Cancelled)
        };
        let rows: Vec<Vec<f32>> = entries.par_iter().map(row).collect::<Result<_, _>>()?;
        let mut columns = vec![
            Column::categories(NAMES[0], entries.iter().map(|entry| Some(&entry.written_path))),
            Column::categories(NAMES[1], entries.iter().map(|entry| entry.speaker.as_ref())),
            Column::categories(NAMES[2], entries.iter().map(|entry| entry.label.as_ref())),
        ];
        let cells = |n: usize| rows.iter().map(move |row| row.get(n).map_or(f64::NAN, |&value| value.into()));
        columns.extend(self.names().into_iter().enumerate().map(|(n, name)| Column::numbers(name, cells(n))));
        Ok(Clips { table: Table::new(columns) })
    }
}

impl Clips {
    pub fn data(&self) -> Result<Data<'_>, Error> {
        let (table, (named, features)) = (&self.table, self.table.columns().split_at(NAMES.len()));
        let filled = |column: &&Column| (0..table.rows()).any(|row| column.has(row));
        let [name_column, group_column, label] = [0, 1, 2].map(|n| Some(&named[n]).filter(filled));
        let inputs: Vec<&Column> = features.iter().filter(filled).collect();
        if inputs.is_empty() {
            return Err(Error::TooFewRows(0));
        }
        let notes = (label.is_some() && group_column.is_none()).then(|| NO_SPEAKERS.into()).into_iter().collect();
        Data { name_column, group_column, notes, of_clips: true, ..Data::of_inputs(table, inputs) }.labelled_by(label)
    }
}
