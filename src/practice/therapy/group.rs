//! Compares a client with a group of others, chosen by age, sex or tag.

use std::ops::ControlFlow;

use super::{Assessment, Hits, Scorer, Standing};
use crate::features::FeatureSet;
use crate::records::people::{self, Person, Role, Sex};
use crate::records::{Error, Records, Result, visits};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Group {
    /// In whole years, both included.
    pub ages: Option<[u32; 2]>,
    pub sex: Option<Sex>,
    /// With none, the group is of those who are developing typically.
    pub tag: Option<String>,
}

impl Group {
    pub fn takes_in(&self, person: &Person, age_years: Option<u32>) -> bool {
        self.ages.is_none_or(|[from, to]| age_years.is_some_and(|years| (from..=to).contains(&years)))
            && self.sex.is_none_or(|sex| person.sex == Some(sex))
            && self.tag.as_ref().map_or(person.typical, |tag| person.has_tag(tag))
    }
}

impl Assessment {
    pub fn hits(&self, scorer: &Scorer) -> Hits {
        let mut hits = Hits::default();
        for item in &self.items {
            let landings = item.verdict().iter().flat_map(|verdict| &verdict.landings).collect::<Vec<_>>();
            for (map, landing) in scorer.maps_for(item.prompt.kind).into_iter().zip(landings) {
                hits.add(map, &scorer.maps[map].1, &item.prompt.vowel, landing.unit);
            }
        }
        hits
    }
}

/// The standing on all the scorer's maps together, and on those of each coding if it has several.
///
/// The group never holds the client, nor anyone whom the maps learnt from, who would lie unnaturally close. Each
/// member is heard at the visit nearest to the client's age.
pub fn compare_with_group(
    records: &Records,
    scorer: &Scorer,
    assessment: &Assessment,
    group: &Group,
    progress: &dyn Fn(f32) -> ControlFlow<()>,
) -> Result<(Standing, Vec<(FeatureSet, Standing)>)> {
    let (client, others) = records.read(|db| {
        let others = [people::list(db, Role::Client)?, people::list(db, Role::Reference)?].concat();
        Ok((people::get(db, assessment.visit.person)?, others))
    })?;
    if scorer.has_learnt_from(&client) {
        return Err(Error::refused("the map learnt from this client, so no fair comparison can be made on it"));
    }
    let age_months = client.age_months(assessment.visit.date);
    let (mut members, mut names) = (Vec::new(), vec![client.name.to_lowercase()]);
    for (done, other) in others.iter().enumerate() {
        if progress(done as f32 / others.len() as f32).is_break() {
            return Err(Error::refused("it was cancelled"));
        }
        // A manifest can hold a client under their own name, and two manifests the same speaker.
        let is_twin = other.role == Role::Reference && names.contains(&other.name.to_lowercase());
        if other.id == client.id || is_twin || scorer.has_learnt_from(other) {
            continue;
        }
        let visits = records.read(|db| visits::of_person(db, other.id))?.into_iter().rev();
        let usable =
            visits.filter(|(visit, [_, done])| *done > 0 && group.takes_in(other, other.age_years(visit.date)));
        let mut usable: Vec<_> = usable.map(|(visit, _)| visit).collect();
        usable.sort_by_key(|visit| {
            other.age_months(visit.date).zip(age_months).map(|(own, theirs)| own.abs_diff(theirs))
        });
        let Some(visit) = usable.into_iter().next() else { continue };
        let hits = Assessment::load(records, visit, scorer)?.hits(scorer);
        names.extend((!hits.is_empty()).then(|| other.name.to_lowercase()));
        members.extend((!hits.is_empty()).then_some(hits));
    }
    let (own, members) = (assessment.hits(scorer), members.iter().collect::<Vec<_>>());
    let overall = Standing::new(&own, &members).ok_or(Error::refused(
        "no one in this group has an assessment with these vowels, other than those whom the map learnt from",
    ))?;
    let by_coding = |set: FeatureSet| {
        Some((set, Standing::new(&own.on_maps(|map| scorer.maps[map].1.feature_set() == set), &members)?))
    };
    Ok((
        overall,
        super::reference::CODINGS.into_iter().filter(|_| scorer.maps.len() > 1).filter_map(by_coding).collect(),
    ))
}
