//! Listens to the takes that have no measures for the map in use: each new one, and all after a change of features.

use std::collections::HashSet;

use crate::live::{Report, Session, Task};
use crate::practice::emotions::Diary;
use crate::records::emotions::{Measures, keep_measures};
use crate::records::takes::Take;
use crate::records::{Id, Records};
use crate::training::Listener;

/// Few enough that a new take never waits long behind old ones.
const BATCH: usize = 24;
const FAILURE: &str = "A take cannot be scored";

/// The takes that could not be listened to, and why.
type Failures = Vec<(Id, String)>;

#[derive(Default)]
pub(super) struct Measuring {
    batch: Option<(Vec<Id>, Task<Failures>)>,
    /// These are not tried again until the program starts anew.
    failed: HashSet<Id>,
}

impl Measuring {
    pub fn left<'a>(&self, diary: &'a Diary) -> Vec<&'a Take> {
        diary.unmeasured().into_iter().filter(|take| !self.failed.contains(&take.id)).collect()
    }

    pub fn update(&mut self, session: &mut Session, diary: &Diary, is_fresh: bool) {
        if let Some((ids, task)) = &self.batch {
            let Some(outcome) = task.outcome() else { return };
            for (id, cause) in outcome.unwrap_or_else(|cause| ids.iter().map(|&id| (id, cause.clone())).collect()) {
                self.failed.insert(id);
                session.tell(Report::failure(FAILURE, cause));
            }
            self.batch = None;
            session.clerk().refresh();
            return session.wake()();
        }
        let takes: Vec<Take> = self.left(diary).into_iter().take(BATCH).cloned().collect();
        if takes.is_empty() || !is_fresh {
            return;
        }
        let (records, encoder) = (session.clerk().records().clone(), session.encoder());
        let (set, ids) = (diary.lens.map.feature_set(), takes.iter().map(|take| take.id).collect());
        let task = Task::start("voicemap-measuring", session.wake(), move |stop| {
            let listener = Listener::new(set, encoder).map_err(|error| error.to_string())?;
            let (mut measured, mut failed) = (Vec::new(), Vec::new());
            for take in takes.iter().take_while(|_| !stop.requested()) {
                match measure(&records, &listener, take) {
                    Ok(measures) => measured.push((take.id, measures)),
                    Err(cause) => failed.push((take.id, cause)),
                }
            }
            records.write(|db| measured.iter().try_for_each(|(id, own)| keep_measures(db, *id, set, own.as_ref())))?;
            Ok(failed)
        });
        self.batch = Some((ids, task));
    }
}

fn measure(records: &Records, listener: &Listener, take: &Take) -> Result<Option<Measures>, String> {
    let sound = records.sound(take)?;
    let heard = listener.hear(&sound.samples, sound.rate_hz).map_err(|error| error.to_string())?;
    let sounds_like_child = heard.sounds_like_child;
    Ok(heard.whole.zip(heard.delivery).map(|(features, delivery)| Measures { features, delivery, sounds_like_child }))
}
