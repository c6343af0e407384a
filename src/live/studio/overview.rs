//! A corpus with the sums that its screens show, which are worked out off the UI thread.

use std::collections::HashMap;

use crate::records::corpora::{Agreement, Corpus};
use crate::records::{self, Id, Records};

pub struct Overview {
    pub corpus: Corpus,
    pub emotions: Vec<String>,
    pub agreement: Agreement,
    /// For each speaker, the takes that count and the slots that are left.
    pub recorded: HashMap<Id, [usize; 2]>,
    /// For each listener, how many of the `labelled` takes they have rated.
    pub rated_by: HashMap<Id, usize>,
    pub labelled: usize,
    pub kept: usize,
    /// The places in the corpus of the rated takes that count, with the least agreed on first.
    pub by_agreement: Vec<usize>,
}

impl Overview {
    /// `None` if there is no such corpus any more.
    pub fn load(records: &Records, id: Id) -> records::Result<Option<Self>> {
        let corpus = records.read(|db| {
            let exists = records::corpora::plans(db)?.iter().any(|plan| plan.id == id);
            exists.then(|| Corpus::load(db, id)).transpose()
        })?;
        Ok(corpus.map(Self::new))
    }

    fn new(corpus: Corpus) -> Self {
        let people = corpus.speakers.iter().map(|speaker| speaker.person.id);
        let mut recorded: HashMap<_, _> = people.map(|id| (id, [0, corpus.left_to_record(id).len()])).collect();
        corpus.counted().for_each(|take| recorded.entry(take.slot.person).or_default()[0] += 1);
        let mut rated_by = HashMap::new();
        corpus.labelled().flat_map(|take| &take.votes).for_each(|(id, _)| *rated_by.entry(*id).or_default() += 1);
        let share = |index: usize| {
            let take = &corpus.takes[index];
            take.agreement().filter(|_| take.counts).map(|[agreed, votes]| (1_000 * agreed / votes, index))
        };
        let mut shares: Vec<_> = (0..corpus.takes.len()).filter_map(share).collect();
        shares.sort_unstable();
        Self {
            emotions: corpus.emotions(),
            agreement: corpus.agreement(),
            recorded,
            rated_by,
            labelled: corpus.labelled().count(),
            kept: corpus.kept().count(),
            by_agreement: shares.into_iter().map(|(_, index)| index).collect(),
            corpus,
        }
    }

    /// Whoever was being recorded last, if they are not done, and otherwise the first who is not.
    pub fn next_speaker(&self) -> Option<Id> {
        let recent = self.corpus.takes.last().map(|take| take.slot.person);
        let mut people = self.corpus.speakers.iter().map(|speaker| speaker.person.id);
        let unfinished = recent.into_iter().chain(people.clone()).find(|id| self.recorded[id][1] > 0);
        unfinished.or_else(|| people.next())
    }
}
