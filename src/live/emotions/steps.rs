//! What the user can do on the Emotions screen.

use std::path::PathBuf;

use super::{Done, Exercise, Practice, Source, Take};
use crate::formats::prompts;
use crate::live::{Report, Session, Task, studio::Job};
use crate::practice::emotions::hints::{Gap, closing};
use crate::practice::emotions::turns::next_turn;
use crate::practice::emotions::{SENTENCES, Said, WORDS};
use crate::records::people::Person;
use crate::records::{Id, emotions};

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Open(Exercise),
    ChooseLearner(Person),
    AddLearner(Person),
    ChooseEmotion(String),
    ChoosePrompt(String),
    LoadPrompts(PathBuf),
    ChooseSource(Source),
    Record,
    /// Ends a take that has begun, and gives up one that has not.
    Stop,
    /// The next emotion and words, or in Hear it the next recording.
    Next,
    Play(Id),
    PlayModel,
    AnotherModel,
    /// Plays the take on show as it would be with this gap closed.
    Demonstrate(Gap),
    /// Makes a corpus of a manifest or an EmoDB folder.
    Import(PathBuf),
    PlayQuestion,
    Answer(String),
    /// Whether a take was right. `None` leaves that to the map again.
    Rule(Id, Option<bool>),
    StartEverydayVoice,
    CancelEverydayVoice,
    Adapt,
    UndoAdapting,
}

impl Practice {
    pub fn apply(&mut self, session: &mut Session, step: Step) {
        use Step::*;
        let starts_turn = matches!(step, Open(_) | ChooseEmotion(_) | ChooseSource(_) | Record | Next | AnotherModel);
        if starts_turn || matches!(step, StartEverydayVoice | CancelEverydayVoice) {
            self.start_turn(session);
            session.stop_playing();
        }
        match step {
            Open(exercise) => (self.exercise, self.everyday_sentences) = (exercise, None),
            ChooseLearner(learner) => self.choose_learner(session, Some((learner, true))),
            AddLearner(learner) => {
                self.choose_learner(session, Some((learner, false)));
                self.keep_learner(session);
            }
            ChooseEmotion(emotion) => self.emotion = emotion,
            ChoosePrompt(prompt) => self.use_prompts(session, vec![prompt]),
            LoadPrompts(path) => self.start_errand(session, "Those prompts cannot be used", move || {
                let prompts = prompts::read(&path).map_err(|error| error.to_string())?;
                Ok(Done::Prompts(prompts.into_iter().map(|prompt| prompt.text).collect()))
            }),
            ChooseSource(source) => self.copying.source = source,
            Record => self.take = self.keep_learner(session).map(|_| Take::Wanted(self.purpose())),
            Stop if self.taking(session) == Some(super::Taking::Speaking) => session.finish_take(),
            Stop => self.drop_take(session),
            Next if self.exercise == Exercise::Hear => {
                self.ask();
                self.play_question(session);
            }
            Next => self.next_turn(),
            Play(take) => session.play_take(take),
            PlayModel => self.play_model(session),
            AnotherModel => self.another_model(),
            Demonstrate(gap) => self.demonstrate(session, gap),
            Import(source) => self.import = Some(Job::import(session, source, None)),
            PlayQuestion => self.play_question(session),
            Answer(answer) => self.answer(session, answer),
            Rule(take, approved) => {
                session.clerk().change("The ruling was not kept", move |db| emotions::rule(db, take, approved));
            }
            StartEverydayVoice => (self.exercise, self.everyday_sentences) = (Exercise::Say, Some(0)),
            CancelEverydayVoice => self.everyday_sentences = None,
            Adapt => self.adapt(session),
            UndoAdapting => self.undo_adapting(session),
        }
    }

    /// The first is to be said now.
    pub(super) fn use_prompts(&mut self, session: &mut Session, prompts: Vec<String>) {
        let prompts: Vec<String> =
            prompts.iter().map(|own| own.trim().to_owned()).filter(|own| !own.is_empty()).collect();
        let Some(first) = prompts.first() else { return };
        self.start_turn(session);
        self.prompt = first.clone();
        if prompts.len() > 1 {
            self.own_prompts = prompts;
        } else if !self.own_prompts.contains(first) {
            self.own_prompts.extend(prompts);
        }
    }

    fn next_turn(&mut self) {
        let Some(diary) = self.diary.clone() else { return };
        let emotions = diary.lens.map.labels();
        let hardnesses: Vec<f32> = emotions.iter().map(|emotion| diary.spoken_tally(emotion).hardness).collect();
        let next = next_turn(&hardnesses, emotions.iter().position(|own| *own == self.emotion), &mut self.random);
        self.emotion = emotions.get(next).cloned().unwrap_or_default();
        if self.exercise == Exercise::Copy {
            // The words stay, since new ones would first have to be said plainly.
            return self.another_model();
        }
        let lists = [SENTENCES.into(), WORDS.into(), self.own_prompts()];
        let after = |list: Vec<&str>| {
            let place = list.iter().position(|prompt| *prompt == self.prompt)?;
            Some(list[(place + 1) % list.len()].to_owned())
        };
        let next = lists.into_iter().find_map(after);
        self.prompt = next.unwrap_or_default();
    }

    fn another_model(&mut self) {
        // Prime, so that it comes to every example, and large, so that it soon comes to every speaker.
        self.copying.turn += 7_919;
        self.copying.plays_when_ready = true;
    }

    fn demonstrate(&mut self, session: &Session, gap: Gap) {
        let Some(take) = self.shown().map(|own| own.entry.take.clone()) else { return };
        let records = session.clerk().records().clone();
        self.start_errand(session, "That cannot be played", move || {
            let said = Said::new(records.sound(&take)?).ok_or("there is no speech in the take")?;
            Ok(Done::Demonstration(said.changed(&closing(&[gap]))))
        });
    }

    fn adapt(&mut self, session: &Session) {
        let takes = self.diary.as_ref().and_then(|diary| diary.takes_to_adapt_from());
        let Some((learner, takes)) = self.learner().cloned().zip(takes) else { return };
        session.clerk().carry_out("The map was not adapted", move |records| {
            records.write(|db| emotions::adapt(db, learner.id, &takes))?;
            let detail = format!("It learnt from {} approved takes, and every take is scored afresh.", takes.len());
            Ok(Some(Report::success("The map is adapted", detail)))
        });
    }

    fn undo_adapting(&mut self, session: &Session) {
        if let Some(learner) = self.learner().map(|learner| learner.id) {
            session.clerk().change("The adapting was not undone", move |db| emotions::undo_adaptation(db, learner));
        }
    }

    fn start_errand(
        &mut self,
        session: &Session,
        failure: &'static str,
        work: impl FnOnce() -> Result<Done, String> + Send + 'static,
    ) {
        if self.errand.is_none() {
            self.errand = Some((failure, Task::start("voicemap-practice", session.wake(), |_| work())));
        }
    }
}
