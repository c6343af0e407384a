//! Results as CSV: frames, utterances and classifications. What could not be measured is an empty cell.

use std::{
    io::{self, Write},
    sync::Arc,
};

use super::manifest::Entry;
pub use super::writer::Table;
use crate::analyzer::{Event, Frame, Settings, Utterance};
use crate::maps::{Map, Reading};

/// The label predicted and the verdict, the probabilities, and the winner.
type Answer<'a> = ([Option<usize>; 2], &'a [f32], usize);

impl<W: Write> Table<W> {
    fn label(&mut self, map: &Map, label: Option<usize>) {
        self.text(label.map(|label| map.labels()[label].as_str()));
    }

    fn reading(&mut self, map: &Map, reading: Option<&Reading>) {
        self.answer(map.labels(), reading.map(|own| ([own.predicted, own.verdict], &own.probabilities[..], own.unit)));
    }

    /// The cells under [`answer_columns`].
    pub fn answer(&mut self, labels: &[String], answer: Option<Answer>) {
        if !labels.is_empty() {
            (0..2).for_each(|n| self.text(answer.and_then(|own| own.0[n]).map(|label| labels[label].as_str())));
            (0..labels.len()).for_each(|label| self.number(answer.map(|own| own.1[label]), 5));
        }
        self.number(answer.map(|own| own.2 as f64), 0);
    }
}

pub(super) fn answer_columns(labels: &[String]) -> Vec<String> {
    let answers = ["predicted", "verdict"].into_iter().filter(|_| !labels.is_empty()).map(String::from);
    answers.chain(labels.iter().map(|label| format!("p_{label}"))).chain(["unit".into()]).collect()
}

/// A row for every frame.
pub struct FramesCsv<W: Write> {
    table: Table<W>,
    vowel_map: Option<Arc<Map>>,
    has_emotion: bool,
    emotion_point: Option<[f32; 2]>,
}

impl<W: Write> FramesCsv<W> {
    pub fn new(out: W, settings: &Settings) -> io::Result<Self> {
        let mut columns = vec!["time_s", "level_db", "speech", "f0_hz", "note", "interval_semitones"];
        columns.extend(["f1_hz", "f2_hz", "f3_hz", "f4_hz"]);
        columns.extend(settings.vowel_map.iter().flat_map(|_| ["vowel", "vowel_x", "vowel_y"]));
        columns.extend(settings.emotion_map.iter().flat_map(|_| ["emotion_x", "emotion_y"]));
        let (vowel_map, has_emotion) = (settings.vowel_map.clone(), settings.emotion_map.is_some());
        Ok(Self { table: Table::new(out, &columns)?, vowel_map, has_emotion, emotion_point: None })
    }

    /// Writes a frame, and follows the emotion point, which stands in each row of speech until the next one.
    pub fn record(&mut self, event: &Event) -> io::Result<()> {
        match event {
            Event::Frame(frame) => self.write(frame)?,
            Event::Emotion(point) => self.emotion_point = Some(point.reading.point),
            Event::Utterance(_) => self.emotion_point = None,
            Event::Spectrum(_) => {}
        }
        Ok(())
    }

    pub fn write(&mut self, frame: &Frame) -> io::Result<()> {
        let table = &mut self.table;
        table.number(Some(frame.time_s), 3);
        table.number(frame.level_db, 1);
        table.text(Some(if frame.speech { "1" } else { "0" }));
        table.number(frame.f0_hz, 2);
        // A spreadsheet that does not expect UTF-8 would garble the sharp sign.
        table.text(frame.note().map(|note| note.to_string().replace('♯', "#")).as_deref());
        table.number(frame.interval().map(|interval| interval.semitones), 2);
        frame.formants_hz.into_iter().for_each(|hz| table.number(hz, 0));
        if let Some(map) = &self.vowel_map {
            table.label(map, frame.vowel.and_then(|vowel| vowel.label));
            table.point(frame.vowel.map(|vowel| vowel.point));
        }
        if self.has_emotion {
            table.point(self.emotion_point.filter(|_| frame.speech));
        }
        table.end_row()
    }

    pub fn finish(self) -> io::Result<()> {
        self.table.finish()
    }
}

/// A row for every utterance.
pub struct UtterancesCsv<W: Write> {
    table: Table<W>,
    vowel_map: Option<Arc<Map>>,
    emotion_map: Option<Arc<Map>>,
}

impl<W: Write> UtterancesCsv<W> {
    pub fn new(out: W, settings: &Settings) -> io::Result<Self> {
        let mut columns: Vec<String> = vec!["start_s".into(), "end_s".into()];
        if let Some(map) = &settings.emotion_map {
            columns.extend(answer_columns(map.labels()));
            columns.extend(["arousal", "emotion_x", "emotion_y"].map(String::from));
        }
        columns.extend(settings.vowel_map.iter().map(|_| "vowel".into()));
        columns.extend(["f0_median_hz", "f0_range_semitones", "level_db", "duration_s"].map(String::from));
        columns.extend(["syllables_per_s", "cpps_db", "hnr_db", "jitter_percent", "shimmer_percent"].map(String::from));
        let Settings { vowel_map, emotion_map, .. } = settings.clone();
        Ok(Self { table: Table::new(out, &columns)?, vowel_map, emotion_map })
    }

    pub fn write(&mut self, utterance: &Utterance) -> io::Result<()> {
        let (table, emotion) = (&mut self.table, utterance.emotion.as_ref());
        table.number(Some(utterance.start_s), 3);
        table.number(Some(utterance.end_s), 3);
        if let Some(map) = &self.emotion_map {
            table.reading(map, emotion);
            table.number(emotion.and_then(|reading| reading.arousal), 2);
            table.point(emotion.map(|reading| reading.point));
        }
        if let Some(map) = &self.vowel_map {
            table.label(map, utterance.vowel.as_ref().and_then(|reading| reading.verdict));
        }
        let measures = utterance.measures.unwrap_or_default();
        let (duration_s, quality) = (utterance.measures.map(|measures| measures.duration_s), measures.quality);
        let melody = [measures.f0_median_hz, measures.f0_range_semitones, measures.level_db, duration_s];
        let rest = [measures.syllables_per_s, quality.cpps_db, quality.hnr_db];
        melody.into_iter().chain(rest).for_each(|value| table.number(value, 2));
        [quality.jitter_percent, quality.shimmer_percent].into_iter().for_each(|value| table.number(value, 3));
        table.end_row()
    }

    pub fn finish(self) -> io::Result<()> {
        self.table.finish()
    }
}

/// A row for each row of a manifest. The cells of a recording with no reading are empty.
pub fn write_classifications(out: impl Write, map: &Map, rows: &[(&Entry, Option<Reading>)]) -> io::Result<()> {
    let mut table = Table::new(out, &[vec!["path".into()], answer_columns(map.labels())].concat())?;
    for (entry, reading) in rows {
        table.text(Some(&entry.written_path));
        table.reading(map, reading.as_ref());
        table.end_row()?;
    }
    table.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_rounded_as_the_standard_library_rounds_them_and_gaps_stay_empty() {
        let frame = Frame { time_s: 36_000.07, level_db: Some(-0.96), f0_hz: Some(233.004), ..Frame::default() };
        let mut out = Vec::new();
        let mut csv = FramesCsv::new(&mut out, &Settings::default()).unwrap();
        csv.write(&Frame { reference_f0_hz: Some(233.01), formants_hz: [Some(499.6), None, None, None], ..frame })
            .unwrap();
        csv.finish().unwrap();
        assert_eq!(String::from_utf8(out).unwrap().lines().nth(1), Some("36000.070,-1.0,0,233.00,A#3,0.00,500,,,"));
    }
}
