//! Trains an emotion map on a corpus.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::takes::CorpusTake;
use super::{Corpus, step};
use crate::features::{FeatureSet, neural::Encoder};
use crate::formats::manifest::Entry;
use crate::maps::{Card, Source};
use crate::records::{Error, Id, Records, Result, Transaction, people, today};
use crate::training::{Recipe, Trained, train_watched};

/// Trains a map on a corpus's kept takes, and keeps it where every view can choose it. Returns it with why each take
/// that was left out was.
pub fn train(
    records: &Records,
    corpus: Id,
    features: FeatureSet,
    encoder: Option<Arc<Encoder>>,
    progress: &(dyn Fn(f32) -> ControlFlow<()> + Sync),
) -> Result<(Id, Vec<String>)> {
    let corpus = records.read(|db| Corpus::load(db, corpus))?;
    let takes: Vec<&CorpusTake> = corpus.kept().filter(|take| !take.slot.emotion.is_empty()).collect();
    let mut entries: Vec<Entry> = takes.iter().map(|take| entry(records, &corpus, take)).collect();
    // An unnamed speaker may be any of the others, so no score would be for unseen voices.
    if entries.iter().any(|entry| entry.speaker.is_none()) {
        entries.iter_mut().for_each(|entry| entry.speaker = None);
    }
    let plan = &corpus.plan;
    let licence = if plan.licence.is_empty() { "not stated" } else { &plan.licence }.to_owned();
    let kind = if features == FeatureSet::Neural { "neural, " } else { "" };
    let name = |number: usize| format!("{}, map {number} ({kind}{})", plan.name, today().strftime("%-d %b %Y"));
    let card = Card {
        name: (corpus.maps.len() + 1..)
            .map(name)
            .find(|name| corpus.maps.iter().all(|map| map.name != *name))
            .unwrap_or_default(),
        sources: vec![Source { name: plan.name.clone(), licence }],
        ..Card::default()
    };
    let Trained { map, left_out } =
        train_watched(&entries, &Recipe::new(features), encoder, card, progress).map_err(Error::Refused)?;
    step(progress, 1, 1)?;
    let mut speakers: Vec<Id> = takes.iter().map(|take| take.slot.person).collect();
    speakers.dedup();
    let keep = |db: &Transaction| {
        // Someone may have withdrawn in another window meanwhile.
        speakers.iter().try_for_each(|&person| people::get(db, person).map(drop))?;
        let id = records.keep_map(db, &map, &speakers, true)?;
        db.execute("INSERT INTO corpus_maps VALUES (?, ?)", [id, plan.id])?;
        Ok(id)
    };
    Ok((records.write(keep)?, left_out))
}

fn entry(records: &Records, corpus: &Corpus, own: &CorpusTake) -> Entry {
    let speaker = corpus.speaker(own.slot.person);
    let name = speaker.map_or("", |speaker| &speaker.person.name);
    Entry {
        path: records.audio_path(&own.take),
        written_path: format!("{name}, {}, “{}”", own.slot.emotion, own.slot.prompt),
        speaker: speaker.and_then(|speaker| speaker.code.clone()),
        label: Some(own.slot.emotion.clone()),
        bounds_s: own.take.bounds_s,
        ..Entry::default()
    }
}
