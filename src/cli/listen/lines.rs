//! What the worker reports, as JSON.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::analyzer::Event;
use crate::live::Message;
use crate::maps::{Map, Reading};

pub struct Maps {
    pub vowels: Arc<Map>,
    pub emotions: Arc<Map>,
}

impl Maps {
    /// When what the message tells of began, and its JSON.
    pub fn line(&self, message: &Message) -> Option<(f64, Value)> {
        Some(match message {
            Message::Event(Event::Frame(frame)) => {
                let [f1_hz, f2_hz, f3_hz, f4_hz] = frame.formants_hz.map(|hz| rounded(hz, 0));
                let line = json!({
                    "type": "frame",
                    "time_s": rounded(Some(frame.time_s), 3),
                    "level_db": rounded(frame.level_db, 1),
                    "speech": frame.speech,
                    "f0_hz": rounded(frame.f0_hz, 2),
                    "note": frame.note().map(|note| note.to_string()),
                    "interval_semitones": rounded(frame.interval().map(|interval| interval.semitones), 2),
                    "f1_hz": f1_hz, "f2_hz": f2_hz, "f3_hz": f3_hz, "f4_hz": f4_hz,
                    "vowel": label(&self.vowels, frame.vowel.and_then(|vowel| vowel.label)),
                    "vowel_point": frame.vowel.map(|vowel| point(vowel.point)),
                });
                (frame.time_s, line)
            }
            Message::Event(Event::Emotion(step)) => (
                step.time_s,
                json!({"type": "emotion", "time_s": rounded(Some(step.time_s), 3), "emotion": self.emotion(&step.reading)}),
            ),
            Message::Event(Event::Utterance(utterance)) => {
                let line = json!({
                    "type": "utterance",
                    "start_s": rounded(Some(utterance.start_s), 3),
                    "end_s": rounded(Some(utterance.end_s), 3),
                    "emotion": utterance.emotion.as_ref().map(|reading| self.emotion(reading)),
                    "vowel": label(&self.vowels, utterance.vowel.as_ref().and_then(|reading| reading.verdict)),
                });
                (utterance.start_s, line)
            }
            Message::Break(gap) if gap.end_s > gap.start_s => (
                gap.start_s,
                json!({"type": "gap", "start_s": rounded(Some(gap.start_s), 3), "end_s": rounded(Some(gap.end_s), 3)}),
            ),
            Message::Break(_) | Message::Event(Event::Spectrum(_)) => return None,
        })
    }

    fn emotion(&self, reading: &Reading) -> Value {
        let probabilities = self.emotions.labels().iter().zip(&reading.probabilities);
        json!({
            "verdict": label(&self.emotions, reading.verdict),
            "probabilities": probabilities.map(|(label, &share)| (label, rounded(Some(share), 3))).collect::<Value>(),
            "arousal": rounded(reading.arousal, 2),
            "point": point(reading.point),
        })
    }
}

fn label(map: &Map, label: Option<usize>) -> Option<&String> {
    label.map(|label| &map.labels()[label])
}

fn point(point: [f32; 2]) -> [Option<f64>; 2] {
    point.map(|coordinate| rounded(Some(coordinate), 2))
}

fn rounded(value: Option<impl Into<f64>>, decimals: i32) -> Option<f64> {
    let unit = 10_f64.powi(decimals);
    value.map(|value| (value.into() * unit).round() / unit)
}
