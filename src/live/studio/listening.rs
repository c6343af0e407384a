//! One listener rating a corpus's takes, blind. Each answer is stored at once, so they can stop at any time.

use crate::live::Session;
use crate::records::Id;
use crate::records::corpora::{Corpus, listeners};

pub struct ListeningTest {
    listener: Id,
    /// Those that were unrated when this sitting began.
    takes: Vec<Id>,
    answered: usize,
    rated_before: usize,
}

impl ListeningTest {
    pub fn begin(corpus: &Corpus, listener: Id, session: &mut Session) -> Self {
        let takes = corpus.left_to_rate(listener);
        let test = Self { listener, rated_before: corpus.labelled().count() - takes.len(), takes, answered: 0 };
        test.play(session);
        test
    }

    /// How many takes have been rated, of how many.
    pub fn progress(&self) -> [usize; 2] {
        [self.answered, self.takes.len()].map(|count| count + self.rated_before)
    }

    pub fn is_over(&self) -> bool {
        self.answered == self.takes.len()
    }

    pub fn can_go_back(&self) -> bool {
        self.answered > 0
    }

    pub fn play(&self, session: &mut Session) {
        self.takes.get(self.answered).into_iter().for_each(|&take| session.play_take(take));
    }

    pub fn answer(&mut self, session: &mut Session, answer: String) {
        let (listener, Some(&take)) = (self.listener, self.takes.get(self.answered)) else { return };
        session.clerk().change("The answer was not saved", move |db| listeners::vote(db, listener, take, &answer));
        self.answered += 1;
        self.play(session);
    }

    /// The next answer then takes the place of the last.
    pub fn go_back(&mut self, session: &mut Session) {
        self.answered = self.answered.saturating_sub(1);
        self.play(session);
    }
}
