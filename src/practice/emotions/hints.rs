//! What to change in a take: its measured gaps from the norms that the map carries for the emotion.

use super::feeling;
use crate::features::{Aspect, Delivery, WORD_S};
use crate::maps::Norms;
use crate::signal::{music::Interval, resynthesis::Change};
use crate::statistics::{mean, standard_deviation};

/// A gap is worth a hint from this many of the emotion's spreads,
const WORTH_A_HINT: f32 = 0.5;
/// or from this many, if the take has only gone further the way that sets the emotion apart.
const OVERDONE: f32 = 2.0;
/// Fewer syllables than this have no rate that can be compared with other words'.
const SYLLABLES_FOR_A_RATE: f32 = 4.0;
/// A resynthesis stays within what still sounds like speech.
const RANGE_RATIOS: (f32, f32) = (0.3, 3.0);
const LENGTH_RATIOS: (f32, f32) = (0.6, 1.7);

/// The learner's everyday voice, as far as it can be compared with a take.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Everyday {
    pub pitch_semitones: Option<f32>,
    /// Only from the same sitting, since a gain knob or a step back changes it.
    pub level_db: Option<f32>,
    /// Only from the same microphone, and from words with like vowels.
    pub brightness_db: Option<f32>,
    /// Only of the same words.
    pub duration_s: Option<f32>,
}

impl Everyday {
    /// From the same words, said plainly a moment ago.
    pub fn like(plain: &Delivery) -> Self {
        Self {
            pitch_semitones: Some(plain.pitch_semitones),
            level_db: Some(plain.level_db),
            brightness_db: Some(plain.brightness_db),
            duration_s: Some(plain.duration_s),
        }
    }
}

pub fn is_word(delivery: &Delivery) -> bool {
    delivery.duration_s < 1.5 * WORD_S
}

/// How far one aspect of a take is from the emotion's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gap {
    pub aspect: Aspect,
    /// Whether `measured` and `aim` are differences from the everyday voice.
    pub relative: bool,
    pub measured: f32,
    pub aim: f32,
    /// How much closing it would help. 0 if it is not worth a hint.
    pub importance: f32,
}

/// The smallest gap that a speaker can hear and act on.
fn noticeable(aspect: Aspect) -> f32 {
    match aspect {
        Aspect::Pace => 0.1,
        Aspect::Loudness | Aspect::Brightness => 2.5,
        Aspect::Pitch | Aspect::Range | Aspect::WordRange | Aspect::Ending => 1.5,
    }
}

/// The gap in each aspect that can be measured. `norms` are those of all the map's emotions.
pub fn gaps(take: &Delivery, everyday: Everyday, norms: &[Norms], target: usize) -> Vec<Gap> {
    let gap = |(index, aspect): (usize, Aspect)| {
        let value = take.value(aspect);
        let (relative, measured) = match (aspect, everyday.duration_s) {
            (Aspect::Pitch, _) => (true, value - everyday.pitch_semitones?),
            (Aspect::Loudness, _) => (true, value - everyday.level_db?),
            (Aspect::Brightness, _) => (true, value - everyday.brightness_db?),
            (Aspect::Pace, Some(plain_s)) => (true, (plain_s / take.duration_s).ln()),
            (Aspect::Pace, None) => (take.syllables >= SYLLABLES_FOR_A_RATE).then_some((false, value))?,
            (Aspect::Range | Aspect::Ending, _) => (!is_word(take)).then_some((false, value))?,
            (Aspect::WordRange, _) => is_word(take).then_some((false, value))?,
        };
        let aim_and_spread = |own: &Norms| match own[index] {
            norm if relative => (norm.change, norm.change_spread),
            norm => (norm.usual, norm.spread),
        };
        let (aim, spread) = aim_and_spread(norms.get(target)?);
        let (aims, spread): (Vec<f32>, f32) =
            (norms.iter().map(|own| aim_and_spread(own).0).collect(), spread.max(noticeable(aspect)));
        let (size, apart) = ((aim - measured).abs(), aim - mean(aims.iter().copied())?);
        let is_overdone = (measured - aim) * apart > 0.0 && apart.abs() > noticeable(aspect) / 2.0;
        let least = noticeable(aspect).max(spread * if is_overdone { OVERDONE } else { WORTH_A_HINT });
        // An aspect in which all emotions are alike helps little, however far off it is.
        let importance = size / spread * standard_deviation(&aims)? / spread;
        Some(Gap { aspect, relative, measured, aim, importance: if size >= least { importance } else { 0.0 } })
    };
    Aspect::ALL.into_iter().enumerate().filter_map(gap).collect()
}

/// The gaps that are most worth closing, the most important first.
pub fn hints(mut gaps: Vec<Gap>, most: usize) -> Vec<Gap> {
    gaps.retain(|gap| gap.importance > 0.0);
    gaps.sort_by(|a, b| b.importance.total_cmp(&a.importance));
    gaps.truncate(most);
    gaps
}

/// The change that closes all of `gaps`.
pub fn closing(gaps: &[Gap]) -> Change {
    let mut change = Change::default();
    for &Gap { aspect, measured, aim, .. } in gaps {
        match aspect {
            Aspect::Pitch => change.shift_semitones = aim - measured,
            Aspect::Range | Aspect::WordRange => {
                change.range_ratio = (aim / measured.max(0.1)).clamp(RANGE_RATIOS.0, RANGE_RATIOS.1);
            }
            Aspect::Ending => {}
            Aspect::Pace => change.length_ratio = (measured - aim).exp().clamp(LENGTH_RATIOS.0, LENGTH_RATIOS.1),
            Aspect::Loudness => change.gain_db = aim - measured,
            Aspect::Brightness => change.brightness_db = aim - measured,
        }
    }
    // A wider melody takes its ending with it.
    let ending = gaps.iter().find(|gap| gap.aspect == Aspect::Ending);
    Change { ending_semitones: ending.map_or(0.0, |gap| gap.aim - change.range_ratio * gap.measured), ..change }
}

impl Gap {
    /// Whether closing it would also bring the take nearer to a model of the same words. A speaker's pitch, loudness
    /// and brightness are their own, and cannot be compared with a model's.
    pub fn leads_towards(&self, take: &Delivery, model: &Delivery) -> bool {
        let to_model = match self.aspect {
            Aspect::Pitch | Aspect::Loudness | Aspect::Brightness => return true,
            Aspect::Pace => (take.duration_s / model.duration_s).ln(),
            Aspect::Range | Aspect::WordRange | Aspect::Ending => model.value(self.aspect) - take.value(self.aspect),
        };
        to_model * (self.aim - self.measured).signum() >= noticeable(self.aspect)
    }

    /// What to do.
    pub fn advice(&self) -> &'static str {
        let [less, more] = match self.aspect {
            Aspect::Pitch => ["Speak lower", "Speak higher"],
            Aspect::Range | Aspect::WordRange => ["Keep your voice more level", "Let your voice rise and fall more"],
            Aspect::Ending => ["End on a lower note", "End on a higher note"],
            Aspect::Pace => ["Slow down", "Speak faster"],
            Aspect::Loudness => ["Speak more quietly", "Speak louder"],
            Aspect::Brightness => ["Soften your voice", "Put more edge in your voice"],
        };
        if self.aim > self.measured { more } else { less }
    }

    /// What was measured, and what is typical of the emotion.
    pub fn reason(&self, emotion: &str) -> String {
        let [own, typical] = [self.measured, self.aim].map(|value| self.in_words(value));
        let takes = feeling(emotion).map_or_else(|| format!("takes of {emotion}"), |word| format!("{word} takes"));
        match self.aspect {
            Aspect::Range | Aspect::WordRange => format!("You moved {own}, and {takes} move about {typical}."),
            Aspect::Ending => format!("You ended {own}, and {takes} end {typical}."),
            Aspect::Pace if !self.relative => {
                format!("You said {own} syllables a second, and {takes} have about {typical}.")
            }
            _ => format!("Against your everyday voice you were {own}, and {takes} are {typical}."),
        }
    }

    fn in_words(&self, value: f32) -> String {
        let interval = Interval { semitones: value }.size_name();
        let compared = |size: Option<String>, [less, more]: [&str; 2], same: &str| {
            size.map_or(same.to_owned(), |size| format!("{size} {}", if value > 0.0 { more } else { less }))
        };
        let figure = |size: f32, unit: &str| (size.round() > 0.0).then(|| format!("{size:.0} {unit}"));
        match self.aspect {
            Aspect::Range | Aspect::WordRange => interval.unwrap_or_else(|| "less than a semitone".to_owned()),
            Aspect::Ending => compared(interval, ["down", "up"], "level"),
            Aspect::Pitch => compared(interval, ["lower", "higher"], "just as high"),
            Aspect::Pace if self.relative => {
                compared(figure((20.0 * value.exp_m1().abs()).round() * 5.0, "%"), ["slower", "faster"], "just as fast")
            }
            Aspect::Pace => format!("{:.1}", value.exp()),
            Aspect::Loudness => compared(figure(value.abs(), "dB"), ["quieter", "louder"], "just as loud"),
            Aspect::Brightness => compared(figure(value.abs(), "dB"), ["duller", "brighter"], "just as bright"),
        }
    }
}
