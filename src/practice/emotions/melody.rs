//! A take's melody, and laying one melody over another whatever their pace and pitch.

use crate::analyzer::{Frame, Utterance};
use crate::signal::music::Interval;
use crate::statistics::{mean, median, quantile};

/// 20 s. Aligning takes time and memory as the square of the length.
const MOST_FRAMES: usize = 2_000;
/// Quieter sound tells more about the room than the words.
const LEVEL_RANGE_DB: f32 = 25.0;
/// These differences each cost as much as a voiced frame set against an unvoiced one.
const LEVEL_STEP_DB: f32 = 12.0;
const FORMANT_STEP: f32 = 0.35;
/// For holding one take still while the other goes on.
const WARP_COST: f32 = 0.4;
/// Further from the median than this is creak or a misread frame.
const WIDEST_SEMITONES: [f32; 2] = [-11.0, 19.0];

#[derive(Clone, Debug, PartialEq)]
pub struct Melody {
    /// From the first word to the last.
    pub frames: Vec<Frame>,
    pub median_hz: f32,
}

/// What the words do to a frame, and the voice and melody do not.
struct Sound {
    level: f32,
    formants: Option<[f32; 2]>,
}

impl Melody {
    /// Of the frames that lie within the utterances. Absent if none is voiced.
    pub fn new(frames: &[Frame], utterances: &[&Utterance]) -> Option<Self> {
        let spoken = utterances.first()?.start_s..utterances.last()?.end_s;
        let mut frames: Vec<Frame> =
            frames.iter().filter(|frame| spoken.contains(&frame.time_s)).take(MOST_FRAMES).copied().collect();
        let median_hz = median(&mut frames.iter().filter_map(|frame| frame.f0_hz).collect::<Vec<_>>())?;
        for frame in &mut frames {
            let in_range = |hz: &f32| {
                (WIDEST_SEMITONES[0]..WIDEST_SEMITONES[1]).contains(&Interval::between(median_hz, *hz).semitones)
            };
            frame.f0_hz = frame.f0_hz.filter(in_range).filter(|_| frame.speech);
            frame.reference_f0_hz = Some(median_hz);
        }
        Some(Self { frames, median_hz })
    }

    /// Each frame's interval from the median, so that a man's melody and a child's can be compared.
    pub fn semitones(&self) -> Vec<Option<f32>> {
        self.frames.iter().map(|frame| Some(frame.interval()?.semitones)).collect()
    }

    /// This melody's semitones at each of the model's frames, by dynamic time warping. Pitch has no part in the
    /// warping, which would otherwise bend time to make a wrong melody look right.
    pub fn aligned_to(&self, model: &Self) -> Vec<Option<f32>> {
        let (theirs, own, semitones) = (model.sounds(), self.sounds(), self.semitones());
        let width = own.len() + 1;
        let mut totals = vec![f32::INFINITY; (theirs.len() + 1) * width];
        totals[0] = 0.0;
        let best_before = |totals: &[f32], at: usize| {
            let ways = [(at - width - 1, 0.0), (at - width, WARP_COST), (at - 1, WARP_COST)];
            let ways = ways.map(|(before, cost)| (before, totals[before] + cost));
            ways.into_iter().fold(ways[0], |best, way| if way.1 < best.1 { way } else { best })
        };
        for (row, their_sound) in theirs.iter().enumerate() {
            for (column, own_sound) in own.iter().enumerate() {
                let at = (row + 1) * width + column + 1;
                totals[at] = best_before(&totals, at).1 + their_sound.distance(own_sound);
            }
        }
        let (mut aligned, mut at) = (vec![None; theirs.len()], totals.len() - 1);
        while at > 0 {
            let place = &mut aligned[at / width - 1];
            *place = place.or(semitones[at % width - 1]);
            at = best_before(&totals, at).0;
        }
        aligned
    }

    fn sounds(&self) -> Vec<Sound> {
        let mut levels: Vec<f32> = self.frames.iter().filter_map(|frame| frame.level_db).collect();
        let loud_db = quantile(&mut levels, 0.9).unwrap_or(0.0);
        let logs = |frame: &Frame| Some([frame.formants_hz[0]?.ln(), frame.formants_hz[1]?.ln()]);
        let usual = [0, 1].map(|n| mean(self.frames.iter().filter_map(|frame| Some(logs(frame)?[n]))).unwrap_or(0.0));
        let sound = |frame: &Frame| Sound {
            level: (frame.level_db.unwrap_or(f32::MIN) - loud_db).max(-LEVEL_RANGE_DB) / LEVEL_STEP_DB,
            formants: logs(frame).map(|own| [0, 1].map(|n| (own[n] - usual[n]) / FORMANT_STEP)),
        };
        self.frames.iter().map(sound).collect()
    }
}

impl Sound {
    fn distance(&self, other: &Self) -> f32 {
        let quality = match (self.formants, other.formants) {
            (Some(a), Some(b)) => (a[0] - b[0]).hypot(a[1] - b[1]).min(2.0),
            (None, None) => 0.5,
            _ => 1.5,
        };
        quality + (self.level - other.level).abs()
    }
}

/// How far apart two aligned melodies are on average, where both are voiced.
pub fn mean_gap_semitones(model: &[Option<f32>], own: &[Option<f32>]) -> Option<f32> {
    mean(model.iter().zip(own).filter_map(|(a, b)| Some(((*a)? - (*b)?).abs())))
}
