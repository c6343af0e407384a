//! Hear it: a recording from a corpus, whose emotion is to be named.

use std::collections::BTreeSet;

use super::{Exercise, Practice};
use crate::live::Session;
use crate::practice::emotions::turns::next_turn;
use crate::records::corpora::Example;
use crate::records::emotions::{Answer, add_answer};

pub struct Question {
    pub example: Example,
    pub was_played: bool,
    pub answer: Option<String>,
}

impl Practice {
    /// The emotions that the corpora have, in the order of their names.
    pub fn choices(&self) -> Vec<&str> {
        let emotions = self.examples.iter().flat_map(|all| all.iter()).map(|example| example.emotion.as_str());
        emotions.collect::<BTreeSet<_>>().into_iter().collect()
    }

    pub(super) fn update_quiz(&mut self) {
        let Some(examples) = self.examples.clone().filter(|_| self.exercise == Exercise::Hear) else { return };
        // Its speaker may have withdrawn.
        self.question.take_if(|asked| !examples.iter().any(|example| example.take.id == asked.example.take.id));
        if self.question.is_none() {
            self.ask();
        }
    }

    /// There is no question unless there are two emotions to choose between.
    pub(super) fn ask(&mut self) {
        let (Some(diary), Some(examples)) = (self.diary.clone(), self.examples.clone()) else { return };
        let choices: Vec<String> = self.choices().into_iter().map(String::from).collect();
        let last = self.question.take().map(|asked| asked.example.take.id);
        if choices.len() < 2 {
            return;
        }
        let hardnesses: Vec<f32> = choices.iter().map(|emotion| diary.heard_tally(emotion).hardness).collect();
        // Sparing the last emotion would give the answer away.
        let emotion = &choices[next_turn(&hardnesses, None, &mut self.random)];
        let mut fitting: Vec<&Example> = examples.iter().filter(|example| example.emotion == *emotion).collect();
        if fitting.len() > 1 {
            fitting.retain(|example| Some(example.take.id) != last);
        }
        let example = self.random.choice(fitting).cloned();
        self.question = example.map(|example| Question { example, was_played: false, answer: None });
    }

    pub(super) fn play_question(&mut self, session: &mut Session) {
        if let Some(question) = &mut self.question {
            question.was_played = true;
            session.play_take(question.example.take.id);
        }
    }

    /// Only the first answer counts, and only to what has been heard.
    pub(super) fn answer(&mut self, session: &Session, answer: String) {
        let Some(question) = self.question.as_mut().filter(|asked| asked.was_played && asked.answer.is_none()) else {
            return;
        };
        question.answer = Some(answer.clone());
        let answer = Answer { emotion: question.example.emotion.clone(), answer };
        if let Some(learner) = self.keep_learner(session) {
            session.clerk().change("The answer was not kept", move |db| add_answer(db, learner, &answer));
        }
    }
}
