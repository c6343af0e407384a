//! Copy it: the model, from a corpus or resynthesized from the learner's own plain take, and a take laid over it.

use std::sync::Arc;

use super::{Exercise, Practice, SameMap};
use crate::live::{Query, Session};
use crate::practice::emotions::Said;
use crate::practice::emotions::melody::mean_gap_semitones;
use crate::records::corpora::Example;
use crate::records::takes::Take;
use crate::records::{Records, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Source {
    /// Where the corpora have none of the emotion, the learner's own voice stands in.
    #[default]
    Recordings,
    OwnVoice,
}

pub struct Model {
    pub said: Said,
    pub is_synthetic: bool,
}

pub struct Comparison {
    /// The take's melody at each of the model's frames.
    pub semitones: Vec<Option<f32>>,
    pub median_hz: f32,
    pub mean_gap_semitones: Option<f32>,
}

/// A take, and for a synthetic model the map and emotion to say it by.
type ModelKey = (Take, Option<(SameMap, usize)>);

#[derive(Default)]
pub(super) struct Copying {
    pub source: Source,
    /// Picks among the examples of the emotion.
    pub turn: usize,
    pub plays_when_ready: bool,
    models: Query<ModelKey, Option<Arc<Model>>>,
    comparisons: Query<(ModelKey, Take), Option<Arc<Comparison>>>,
    /// The inner one is absent if the take holds no speech, or the map has no norms.
    model: Option<Option<Arc<Model>>>,
    comparison: Option<Arc<Comparison>>,
}

impl Practice {
    pub fn source(&self) -> Source {
        if self.example().is_some() { Source::Recordings } else { Source::OwnVoice }
    }

    /// Whether a corpus has a recording of the emotion.
    pub fn has_examples(&self) -> bool {
        self.examples_of_emotion().next().is_some()
    }

    /// Absent while it is being made. The inner one is absent if it cannot be.
    pub fn model(&self) -> Option<Option<&Model>> {
        self.copying.model.as_ref().map(Option::as_deref)
    }

    pub fn comparison(&self) -> Option<&Comparison> {
        self.copying.comparison.as_deref()
    }

    fn examples_of_emotion(&self) -> impl Iterator<Item = &Example> {
        self.examples.iter().flat_map(|all| all.iter()).filter(|example| example.emotion == self.emotion)
    }

    pub(super) fn example(&self) -> Option<&Example> {
        let is_wanted = self.exercise == Exercise::Copy && self.copying.source == Source::Recordings;
        let count = is_wanted.then(|| self.examples_of_emotion().count())?;
        self.examples_of_emotion().nth(self.copying.turn.checked_rem(count)?)
    }

    pub(super) fn needs_plain_take(&self) -> bool {
        self.example().is_none() && self.diary.as_ref().is_none_or(|diary| diary.plain(&self.prompt).is_none())
    }

    fn model_key(&self, session: &Session) -> Option<ModelKey> {
        self.examples.as_ref().filter(|_| self.exercise == Exercise::Copy)?;
        if let Some(example) = self.example() {
            return Some((example.take.clone(), None));
        }
        let map = &session.map(crate::maps::MapKind::Emotion).map;
        let emotion = map.labels().iter().position(|label| *label == self.emotion)?;
        Some((self.diary.as_ref()?.plain(&self.prompt)?.take.clone(), Some((SameMap(map.clone()), emotion))))
    }

    pub(super) fn update_copying(&mut self, session: &mut Session) {
        let (key, shown) = (self.model_key(session), self.shown().map(|own| own.entry.take.clone()));
        let (copying, clerk) = (&mut self.copying, session.clerk());
        copying.model = key.clone().and_then(|key| Some((*copying.models.get(clerk, key, load_model)?).clone()));
        let model = copying.model.clone().flatten();
        copying.comparison = key.zip(shown).zip(model.clone()).and_then(|(key, model)| {
            (*copying.comparisons.get(clerk, key, move |records, (_, take)| compare(records, &model, &take))?).clone()
        });
        if model.is_some() && std::mem::take(&mut copying.plays_when_ready) {
            self.play_model(session);
        }
    }

    pub(super) fn play_model(&mut self, session: &mut Session) {
        if let Some(Some(Model { said, .. })) = self.model() {
            session.play(said.sound.samples.as_slice().into(), said.sound.rate_hz);
        }
    }
}

fn load_model(records: &Records, (take, synthesis): ModelKey) -> Result<Option<Arc<Model>>> {
    let said = Said::new(records.sound(&take)?);
    let said = match &synthesis {
        Some((map, emotion)) => said.and_then(|plain| plain.with_emotion(map.0.norms(), *emotion)),
        None => said,
    };
    Ok(said.map(|said| Arc::new(Model { said, is_synthetic: synthesis.is_some() })))
}

fn compare(records: &Records, model: &Model, take: &Take) -> Result<Option<Arc<Comparison>>> {
    Ok(Said::new(records.sound(take)?).map(|own| {
        let semitones = own.melody.aligned_to(&model.said.melody);
        let mean_gap_semitones = mean_gap_semitones(&model.said.melody.semitones(), &semitones);
        Arc::new(Comparison { semitones, median_hz: own.melody.median_hz, mean_gap_semitones })
    }))
}
