//! Longer work on the records, which runs on a thread of its own behind a progress bar.

use super::{Report, Session, Stop, Task};
use crate::records::{Records, Result};

pub struct Job<T> {
    pub title: &'static str,
    pub task: Task<T>,
    /// The title of the report if it fails.
    failure: &'static str,
}

impl<T: Send + 'static> Job<T> {
    pub(super) fn start(
        session: &Session,
        [title, failure]: [&'static str; 2],
        work: impl FnOnce(&Records, &Stop) -> Result<T> + Send + 'static,
    ) -> Self {
        let records = session.clerk().records().clone();
        Self {
            title,
            failure,
            task: Task::start("voicemap-job", session.wake(), move |stop| Ok(work(&records, stop)?)),
        }
    }

    /// Once, when it is over. It holds nothing if the job was cancelled, or failed, which the user is then told.
    pub(super) fn outcome(&self, session: &mut Session) -> Option<Option<T>> {
        let outcome = self.task.outcome()?;
        session.clerk().refresh();
        if let (Err(cause), false) = (&outcome, self.task.is_cancelled()) {
            session.tell(Report::failure(self.failure, cause));
        }
        Some(outcome.ok())
    }
}
