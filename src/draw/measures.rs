//! The card with the last utterance's voice measures. It shows no norms, since adults' do not hold for children.

use super::{Heard, Pen, Rect, or_dash};

const COLUMNS: usize = 3;

/// The name and the written value of each measure of the last utterance that had a voice in it.
pub fn shown_measures(heard: &Heard) -> [(&'static str, String); 9] {
    let mut all = heard.utterances.iter().filter_map(|utterance| utterance.measures.as_ref());
    let last = all.rfind(|measures| measures.f0_median_hz.is_some());
    let quality = last.map(|measures| &measures.quality);
    [
        ("Pitch", or_dash(last.and_then(|m| m.f0_median_hz), 0, " Hz")),
        ("Range", or_dash(last.and_then(|m| m.f0_range_semitones), 1, " st")),
        ("Level", or_dash(last.and_then(|m| m.level_db), 0, " dB")),
        ("Length", or_dash(last.map(|m| m.duration_s), 1, " s")),
        ("Syllables", or_dash(last.and_then(|m| m.syllables_per_s), 1, " /s")),
        ("CPPS", or_dash(quality.and_then(|q| q.cpps_db), 1, " dB")),
        ("HNR", or_dash(quality.and_then(|q| q.hnr_db), 1, " dB")),
        ("Jitter", or_dash(quality.and_then(|q| q.jitter_percent), 2, " %")),
        ("Shimmer", or_dash(quality.and_then(|q| q.shimmer_percent), 1, " %")),
    ]
}

pub(super) fn draw(pen: &mut Pen, body: Rect, heard: &Heard) {
    let measures = shown_measures(heard);
    let rows = measures.len().div_ceil(COLUMNS) as f32;
    for (index, (name, value)) in measures.into_iter().enumerate() {
        let [x, y] = body.at((index % COLUMNS) as f32 / COLUMNS as f32 * 1.06, ((index / COLUMNS) as f32 + 0.5) / rows);
        pen.left([x, y - 9.0 * pen.scale], pen.quiet(11.0), name);
        pen.left([x, y + 7.0 * pen.scale], pen.strong(15.0), value);
    }
}
