//! The thread that reads and changes the records for the view, which must never wait for a disk or a lock.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender};

use super::{Report, Task, Wake, catch_panic, lock};
use crate::records::{self, Records};

/// How soon a change by another thread or program shows.
const WATCH_STEP: Duration = Duration::from_millis(100);
const READ_FAILURE: &str = "The records cannot be read";

type Work = Box<dyn FnOnce(&Records) -> records::Result<Option<Report>> + Send>;

struct Job {
    /// The title of the report if it fails.
    failure: &'static str,
    work: Work,
    /// Whether the revision has already been moved on for it.
    changes: bool,
}

#[derive(Default)]
struct Counts {
    revision: AtomicU64,
    jobs_given: AtomicUsize,
    jobs_done: AtomicUsize,
    read_failure: Mutex<Option<String>>,
}

/// Does jobs in the order they were given, and finishes them all before it is dropped.
pub struct Clerk {
    records: Records,
    wake: Wake,
    counts: Arc<Counts>,
    reports: (Sender<Report>, Receiver<Report>),
    /// Started by the first job, so that a window that shows only the live view never touches the records.
    desk: OnceLock<(Sender<Job>, Task<()>)>,
}

impl Clerk {
    pub fn new(records: Records, wake: Wake) -> Self {
        Self { records, wake, counts: Arc::default(), reports: crossbeam_channel::unbounded(), desk: OnceLock::new() }
    }

    /// For work on another thread.
    pub fn records(&self) -> &Records {
        &self.records
    }

    /// Makes a change in one transaction. If it fails, the user is told so under the title `failure`.
    pub fn change(
        &self,
        failure: &'static str,
        work: impl FnOnce(&records::Transaction) -> records::Result<()> + Send + 'static,
    ) {
        self.carry_out(failure, |records| records.write(work).map(|()| None));
    }

    /// The same for work that also touches files, or has something to report.
    pub fn carry_out(
        &self,
        failure: &'static str,
        work: impl FnOnce(&Records) -> records::Result<Option<Report>> + Send + 'static,
    ) {
        self.send(Job { failure, work: Box::new(work), changes: true });
        self.refresh();
    }

    /// Has every [`Query`] read again, without waiting to notice a change.
    pub fn refresh(&self) {
        self.counts.revision.fetch_add(1, Ordering::Relaxed);
    }

    pub fn is_busy(&self) -> bool {
        self.counts.jobs_done.load(Ordering::Acquire) < self.jobs_given()
    }

    pub fn jobs_given(&self) -> usize {
        self.counts.jobs_given.load(Ordering::Relaxed)
    }

    /// Why the latest [`Query`] could not be answered.
    pub fn read_failure(&self) -> Option<String> {
        lock(&self.counts.read_failure).clone()
    }

    pub(super) fn take_report(&self) -> Option<Report> {
        self.reports.1.try_recv().ok()
    }

    fn send(&self, job: Job) {
        self.counts.jobs_given.fetch_add(1, Ordering::Relaxed);
        self.desk.get_or_init(|| self.start()).0.send(job).ok();
    }

    fn start(&self) -> (Sender<Job>, Task<()>) {
        let (jobs, queue) = crossbeam_channel::unbounded::<Job>();
        let (records, counts) = (self.records.clone(), self.counts.clone());
        let (reports, wake) = (self.reports.0.clone(), self.wake.clone());
        let task = Task::start("voicemap-clerk", self.wake.clone(), move |_| {
            let mut stamp = records.stamp();
            loop {
                match queue.recv_timeout(WATCH_STEP) {
                    Ok(Job { failure, work, changes }) => {
                        let outcome = catch_panic(|| work(&records).map_err(String::from)).flatten();
                        if !changes {
                            *lock(&counts.read_failure) = outcome.as_ref().err().cloned();
                        }
                        if let Some(report) = outcome.unwrap_or_else(|cause| Some(Report::failure(failure, cause))) {
                            reports.send(report).ok();
                        }
                        if changes {
                            stamp = records.stamp();
                        }
                        counts.jobs_done.fetch_add(1, Ordering::Release);
                    }
                    Err(error) if error.is_disconnected() => return Ok(()),
                    Err(_) if std::mem::replace(&mut stamp, records.stamp()) == stamp => continue,
                    Err(_) => drop(counts.revision.fetch_add(1, Ordering::Relaxed)),
                }
                wake();
            }
        });
        (jobs, task)
    }
}

/// A value from the records that depends on a key, and is read again whenever they change.
pub struct Query<K, V> {
    asked: Option<(K, u64)>,
    answer: Option<Receiver<V>>,
    value: Option<Arc<V>>,
}

impl<K, V> Default for Query<K, V> {
    fn default() -> Self {
        Self { asked: None, answer: None, value: None }
    }
}

impl<K: Clone + PartialEq + Send + 'static, V: Send + 'static> Query<K, V> {
    /// Absent until the value for this key has come, and if it cannot be read, which the user is told. After a
    /// change, the old value stays until the new one is there.
    pub fn get(
        &mut self,
        clerk: &Clerk,
        key: K,
        load: impl FnOnce(&Records, K) -> records::Result<V> + Send + 'static,
    ) -> Option<Arc<V>> {
        let revision = clerk.counts.revision.load(Ordering::Relaxed);
        if self.asked.as_ref().is_none_or(|(asked, _)| *asked != key) {
            *self = Self::default();
        }
        match self.answer.as_ref().map(Receiver::try_recv) {
            Some(Err(error)) if error.is_empty() => return self.value.clone(),
            Some(answer) => (self.value, self.answer) = (answer.ok().map(Arc::new), None),
            None => {}
        }
        if self.asked.as_ref().is_none_or(|(_, asked)| *asked != revision) {
            let (sender, answer) = crossbeam_channel::bounded(1);
            (self.asked, self.answer) = (Some((key.clone(), revision)), Some(answer));
            let work = move |records: &Records| {
                sender.send(load(records, key)?).ok();
                Ok(None)
            };
            clerk.send(Job { failure: READ_FAILURE, work: Box::new(work), changes: false });
        }
        self.value.clone()
    }

    /// Whether the value holds every change that had been asked of the clerk at the last [`Query::get`].
    pub fn is_fresh(&self) -> bool {
        self.value.is_some() && self.answer.is_none()
    }
}
