//! Finds the vowel in a take. It goes by level and voicing alone: looking for what sounds most like the target would
//! hide the very errors that are being counted.

use std::ops::Range;

use crate::analyzer::{self, Analyzer, Event, Settings, Utterance};
use crate::features::{Observation, vowel};
use crate::formats::audio::Sound;
use crate::records::scores::VowelMeasures;
use crate::signal::{FRAME_S, curves::valleys_before_peaks};
use crate::statistics::median;

/// A dip in level of this much parts two syllables.
const DIP_DB: f32 = 4.0;
/// A syllable further than this under the loudest is a breath or the room.
const RANGE_DB: f32 = 22.0;

pub(super) struct FoundVowel {
    pub frames: Vec<Observation>,
    pub measures: VowelMeasures,
}

/// The vowel that fills `bounds_s`, or else that of `syllable`, or else the most prominent.
pub(super) fn find(
    sound: &Sound,
    bounds_s: Option<[f64; 2]>,
    syllable: Option<u8>,
) -> Result<Option<FoundVowel>, analyzer::Error> {
    let mut utterances: Vec<Box<Utterance>> = Vec::new();
    let analyzer = Analyzer::new(sound.rate_hz, Settings { voice_measures: true, ..Settings::default() })?;
    let frames = analyzer.observe(&sound.samples, &mut |event| {
        if let Event::Utterance(utterance) = event {
            utterances.push(utterance);
        }
    });
    let stretch = match (bounds_s, syllable) {
        (Some(bounds_s), _) => {
            let [start, end] = bounds_s.map(|time_s| ((time_s / FRAME_S).round() as usize).min(frames.len()));
            Some(start..end.max(start))
        }
        (None, Some(syllable)) => syllables(&frames).into_iter().nth(usize::from(syllable).saturating_sub(1)),
        (None, None) => Some(0..frames.len()),
    };
    Ok(stretch.and_then(|stretch| {
        let numbers = vowel::most_prominent(&frames[stretch.clone()])?;
        let found_s = [*numbers.first()?, numbers.last()? + 1].map(|frame| (stretch.start + frame) as f64 * FRAME_S);
        // A voiced click or cough makes no utterance.
        let utterance = utterances.iter().find(|heard| heard.start_s < found_s[1] && heard.end_s > found_s[0])?;
        let (frames, quality) = (&frames[stretch], utterance.measures.unwrap_or_default().quality);
        let middle = &numbers[numbers.len() * 3 / 10..(numbers.len() * 7).div_ceil(10)];
        let typical = |value: fn(&Observation) -> Option<f32>| {
            median(&mut middle.iter().filter_map(|&frame| value(&frames[frame])).collect::<Vec<_>>())
        };
        let measures = VowelMeasures {
            bounds_s: found_s,
            f0_hz: typical(|frame| frame.pitch.f0_hz),
            f1_hz: typical(|frame| frame.formants.hz[0]),
            f2_hz: typical(|frame| frame.formants.hz[1]),
            cpps_db: quality.cpps_db,
            hnr_db: quality.hnr_db,
        };
        Some(FoundVowel { frames: frames.to_vec(), measures })
    }))
}

/// The frames, cut at the lowest point between each two peaks of level that are vowels.
fn syllables(frames: &[Observation]) -> Vec<Range<usize>> {
    let vowels = frames.iter().filter(|frame| frame.is_vowel());
    let floor_db = vowels.map(|frame| frame.level_db).fold(f32::MIN, f32::max) - RANGE_DB;
    let level_db =
        |frame: &Observation| if frame.formants.may_be_vowel() { frame.level_db.max(floor_db) } else { floor_db };
    let mut cuts = valleys_before_peaks(frames.iter().map(level_db), floor_db, DIP_DB);
    cuts.push(frames.len());
    let stretches = cuts.windows(2).map(|pair| pair[0]..pair[1]);
    stretches.filter(|stretch| vowel::most_prominent(&frames[stretch.clone()]).is_some()).collect()
}
