//! The state of the Emotions screen, and what follows from each thing that the user does. It needs no window.

mod copying;
mod measuring;
mod quiz;
mod steps;
mod taking;

use std::sync::Arc;

pub use copying::{Comparison, Model, Source};
pub use quiz::Question;
pub use steps::Step;
pub use taking::Taking;

use super::{CALIBRATION_SENTENCES, Query, Report, Session, Task, studio::Job};
use crate::draw::Point;
use crate::formats::audio::Sound;
use crate::maps::{Map, MapKind};
use crate::practice::emotions::{Diary, SENTENCES, Try, WORDS};
use crate::records::corpora::{self, Example};
use crate::records::emotions::{self, Purpose};
use crate::records::people::{self, Person, Role};
use crate::records::{Id, Records, Result};
use copying::Copying;
use measuring::Measuring;
use taking::Take;

/// Who practises on a computer that has no clients.
const FIRST_LEARNER: &str = "Me";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Exercise {
    #[default]
    Say,
    Copy,
    Hear,
    History,
}

/// What comes of work that the screen waits for.
enum Done {
    Demonstration(Sound),
    Prompts(Vec<String>),
}

/// Tells maps apart without comparing their numbers.
#[derive(Clone)]
struct SameMap(Arc<Map>);

impl PartialEq for SameMap {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(Default)]
pub struct Practice {
    pub exercise: Exercise,
    /// Each client, and whether they have practised.
    clients: Query<(), Vec<(Person, bool)>>,
    diaries: Query<(Id, SameMap, Option<String>), Diary>,
    corpus: Query<(), Vec<Example>>,
    /// What those three last gave.
    pub learners: Option<Vec<Person>>,
    pub diary: Option<Arc<Diary>>,
    pub examples: Option<Arc<Vec<Example>>>,
    /// The first is not in the records until there is something of theirs to keep.
    learner: Option<(Person, bool)>,
    emotion: String,
    prompt: String,
    own_prompts: Vec<String>,
    take: Option<Take>,
    /// The take whose verdict is on show.
    shown: Option<Id>,
    /// Why the last take did not count.
    pub advice: Option<&'static str>,
    /// While the everyday voice is being recorded, how many sentences have been.
    pub everyday_sentences: Option<usize>,
    /// The way that the dot took through the take, and when that began.
    pub trail: Vec<Point>,
    trail_since_s: f64,
    measuring: Measuring,
    copying: Copying,
    pub question: Option<Question>,
    errand: Option<(&'static str, Task<Done>)>,
    /// Of recordings, while it lasts.
    pub import: Option<Job>,
    random: fastrand::Rng,
}

impl Practice {
    /// Takes in what the records and the recorder have come up with. Call it before each look.
    pub fn update(&mut self, session: &mut Session) {
        let map = session.map(MapKind::Emotion).map.clone();
        self.find_learner(session);
        let microphone = session.origin().microphone();
        self.diary = self.learner.as_ref().and_then(|(learner, _)| {
            self.diaries.get(session.clerk(), (learner.id, SameMap(map.clone()), microphone), |records, key| {
                records.read(|db| Diary::load(db, key.0, &key.1.0, key.2))
            })
        });
        if matches!(self.exercise, Exercise::Copy | Exercise::Hear) {
            self.examples = self.corpus.get(session.clerk(), (), |records, ()| records.read(corpora::examples));
        }
        if !map.labels().contains(&self.emotion) {
            let liveliest = map.labels().iter().find(|label| *label == "pleasure");
            self.emotion = liveliest.or(map.labels().first()).cloned().unwrap_or_default();
        }
        if self.prompt.is_empty() {
            self.prompt = SENTENCES[0].to_owned();
        }
        if let Some(diary) = self.diary.clone() {
            session.read_emotion_through(Some(&diary.lens));
            self.measuring.update(session, &diary, self.diaries.is_fresh());
        }
        self.follow_take(session);
        self.update_copying(session);
        self.update_quiz();
        self.finish_errand(session);
        self.import.take_if(|job| job.finish(session).is_some());
    }

    /// Call it when the user goes to another screen: nothing is then recorded for this one, or read as its learner.
    pub fn leave(&mut self, session: &mut Session) {
        self.drop_take(session);
        session.read_emotion_through(None);
    }

    pub fn learner(&self) -> Option<&Person> {
        self.learner.as_ref().map(|(learner, _)| learner)
    }

    pub fn emotion(&self) -> &str {
        &self.emotion
    }

    /// What is to be said now.
    pub fn prompt(&self) -> &str {
        match (self.everyday_sentences, self.example()) {
            (Some(said), _) => CALIBRATION_SENTENCES[said],
            (None, Some(example)) => &example.take.prompt,
            (None, None) => &self.prompt,
        }
    }

    /// Those that were typed or loaded, and those that the learner has said before.
    pub fn own_prompts(&self) -> Vec<&str> {
        let tries = self.diary.iter().flat_map(|diary| diary.tries.iter().rev());
        let said = tries.filter(|own| own.entry.purpose == Purpose::Say).map(|own| &own.entry.take.prompt);
        let mut seen: std::collections::HashSet<&str> = SENTENCES.into_iter().chain(WORDS).collect();
        self.own_prompts.iter().chain(said).map(String::as_str).filter(|prompt| seen.insert(prompt)).collect()
    }

    pub fn shown(&self) -> Option<&Try> {
        self.diary.as_ref()?.find(self.shown?)
    }

    /// How many takes have yet to be listened to again, after a change of map.
    pub fn rescoring(&self) -> usize {
        self.diary.as_ref().map_or(0, |diary| self.measuring.left(diary).len())
    }

    /// Someone who practises alone is never asked who they are. Where there are clients, nobody's takes are ever
    /// filed under another's name by default.
    fn find_learner(&mut self, session: &mut Session) {
        let Some(clients) = self.clients.get(session.clerk(), (), |records, ()| clients(records)) else { return };
        self.learners = Some(clients.iter().map(|(client, _)| client.clone()).collect());
        let listed = |id: Id| clients.iter().find(|(client, _)| client.id == id).map(|(client, _)| client.clone());
        match (self.learner.as_ref().map(|(learner, kept)| (listed(learner.id), *kept)), &clients[..]) {
            (Some((Some(learner), _)), _) => self.learner = Some((learner, true)),
            (Some((None, true)), _) if self.clients.is_fresh() => self.choose_learner(session, None),
            (Some(_), _) => {}
            (None, []) => {
                self.learner = Some((Person { name: FIRST_LEARNER.to_owned(), ..Person::new(Role::Client) }, false));
            }
            (None, [(only, true)]) => self.learner = Some((only.clone(), true)),
            (None, _) => {}
        }
    }

    fn choose_learner(&mut self, session: &mut Session, learner: Option<(Person, bool)>) {
        self.start_turn(session);
        (self.learner, self.diary, self.question, self.everyday_sentences) = (learner, None, None, None);
    }

    /// The learner's id, once they are on their way into the records.
    fn keep_learner(&self, session: &Session) -> Option<Id> {
        let (learner, is_kept) = self.learner.clone()?;
        let id = learner.id;
        if !is_kept {
            session.clerk().change("The learner was not saved", move |db| people::save(db, &learner));
        }
        Some(id)
    }

    /// Clears the last take from the screen.
    fn start_turn(&mut self, session: &mut Session) {
        self.drop_take(session);
        (self.shown, self.advice) = (None, None);
        self.trail.clear();
    }

    fn finish_errand(&mut self, session: &mut Session) {
        let Some((failure, outcome)) = self.errand.as_ref().and_then(|(own, task)| Some((*own, task.outcome()?)))
        else {
            return;
        };
        self.errand = None;
        match outcome {
            Ok(Done::Demonstration(sound)) => session.play(sound.samples.into(), sound.rate_hz),
            Ok(Done::Prompts(prompts)) => self.use_prompts(session, prompts),
            Err(cause) => session.tell(Report::failure(failure, cause)),
        }
    }
}

fn clients(records: &Records) -> Result<Vec<(Person, bool)>> {
    records.read(|db| {
        let with_practice = |client: Person| emotions::has_practised(db, client.id).map(|has| (client, has));
        people::list(db, Role::Client)?.into_iter().map(with_practice).collect()
    })
}
