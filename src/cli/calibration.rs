//! `--calibration`: a manifest of neutral recordings, and the baselines that they give.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::output::Outputs;
use crate::formats::manifest::Entry;
use crate::maps::{Baseline, Map};
use crate::training::Listener;

pub struct Calibration {
    place: String,
    pub listed: Vec<Entry>,
    /// Those that are labelled neutral, or not at all.
    neutral: Vec<Entry>,
}

impl Calibration {
    pub fn read(path: &Path, map: &Map, outputs: &Outputs) -> Result<Self> {
        let (name, place) = (&map.card().name, path.display().to_string());
        ensure!(
            map.can_be_calibrated(),
            "the map \"{name}\" cannot be calibrated: it was not trained on neutral speech"
        );
        let listed = outputs.manifest(path)?;
        let mut neutral = listed.clone();
        neutral.retain(|entry| entry.label.as_ref().is_none_or(|label| label.eq_ignore_ascii_case("neutral")));
        ensure!(!neutral.is_empty(), "{place}: none of the recordings is labelled neutral");
        if neutral.len() < listed.len() {
            eprintln!(
                "voicemap: {place}: left out {} recordings that are not labelled neutral",
                listed.len() - neutral.len()
            );
        }
        Ok(Self { place, listed, neutral })
    }

    /// The baseline of each of `speakers`.
    pub fn baselines<'a>(
        &self,
        speakers: impl Iterator<Item = &'a Option<String>>,
        listener: &Listener,
    ) -> Result<Vec<Baseline>> {
        let known = listener.baselines(&self.neutral, |entry, heard| {
            super::progress::remarks(heard)
                .for_each(|remark| eprintln!("voicemap: {}: {remark}", entry.path.display()));
        });
        let (known, place) = (known.context(self.place.clone())?, &self.place);
        let only = known.iter().next().filter(|_| known.len() == 1);
        let own = |speaker: &Option<String>| match (known.get(speaker), only, speaker) {
            (Some(baseline), ..) | (_, Some((None, baseline)), _) | (_, Some((_, baseline)), None) => {
                Ok(baseline.clone())
            }
            (.., Some(speaker)) => bail!("{place}: there is no neutral recording of \"{speaker}\""),
            (.., None) => bail!("{place}: it has several speakers, and the recordings do not say whose they are"),
        };
        speakers.map(own).collect()
    }
}
