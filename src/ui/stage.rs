//! What each screen is given to draw itself with.

use std::path::PathBuf;

use super::theme::Look;
use super::{Outcome, Sources};
use crate::live::{Action, Session};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Tab {
    #[default]
    Live,
    Therapy,
    Emotions,
    Studio,
    /// In the app only.
    Lab,
}

pub(super) struct Stage<'a> {
    pub look: Look,
    pub session: &'a mut Session,
    /// `None` in a DAW.
    pub sources: Option<&'a Sources>,
    /// Files that were dropped on the window just now.
    pub dropped: Vec<PathBuf>,
    /// Whether the user has just come from another tab.
    pub entered: bool,
    /// A screen sets this while it needs the microphone, so that any trouble with it is said.
    pub listens: bool,
    /// A screen sets this to send the user to another.
    pub tab: Tab,
    pub outcome: &'a mut Outcome,
}

impl Stage<'_> {
    /// Nothing goes on recording or playing behind a screen that the user has left.
    pub fn leave(&mut self) {
        self.session.stop_playing();
        self.session.finish_take();
    }

    /// It is applied once the screen has been drawn.
    pub fn act(&mut self, action: Action) {
        self.outcome.actions.push(action);
    }
}
