//! The dialog that compares a client with a group.

use std::collections::BTreeSet;

use egui::{Ui, vec2};

use super::Desk;
use crate::draw::therapy::draw_standing;
use crate::features::FeatureSet;
use crate::live::therapy::VisitFile;
use crate::live::{Query, Task};
use crate::practice::therapy::{Group, Standing, compare_with_group};
use crate::records::people::{self, Role, Sex};
use crate::ui::Stage;
use crate::ui::canvas::draw;
use crate::ui::dialogs::{button_row, dialog};
use crate::ui::layout::form_row;
use crate::ui::theme::Look;
use crate::ui::widgets::{bar, picker, primary_button, switch};

const TYPICAL: &str = "Typically developing";
const SEXES: [(Option<Sex>, &str, &str); 3] =
    [(None, "Any", ""), (Some(Sex::Female), "Female", ""), (Some(Sex::Male), "Male", "")];
const OLDEST_YEARS: u32 = 99;

type Standings = (Standing, Vec<(FeatureSet, Standing)>);

pub(super) struct GroupDialog {
    group: Group,
    tags: Query<(), BTreeSet<String>>,
    /// The group that `task` or `outcome` is for.
    compared: Option<Group>,
    task: Option<Task<Standings>>,
    outcome: Option<Result<Standings, String>>,
}

impl GroupDialog {
    /// It begins with typical speakers within a year of the client's age.
    pub fn new(file: &VisitFile) -> Self {
        let ages = file.client.age_years(file.assessment.visit.date).map(|years| [years.saturating_sub(1), years + 1]);
        Self {
            group: Group { ages, ..Group::default() },
            tags: Query::default(),
            compared: None,
            task: None,
            outcome: None,
        }
    }

    /// Returns whether it was closed.
    pub fn show(&mut self, ui: &Ui, stage: &Stage, desk: &Desk, file: &VisitFile) -> bool {
        let (look, mut done) = (stage.look, false);
        done |= dialog(ui, look, "Compare with a group", 540.0, |ui| {
            self.choices(ui, stage);
            self.update(stage, desk, file);
            ui.separator();
            ui.scope(|ui| {
                ui.set_min_height(150.0 * look.scale);
                match (&self.outcome, &self.task) {
                    (Some(Ok(standings)), _) => show_standings(ui, look, &file.client.name, standings),
                    (Some(Err(cause)), _) => drop(ui.label(look.warning(format!("There is no comparison: {cause}.")))),
                    (None, task) => {
                        let share = task.as_ref().map_or(0.0, |task| f32::from(task.percent()) / 100.0);
                        ui.add(bar(look, share));
                    }
                }
            });
            button_row(ui, look, |ui| done |= ui.add(primary_button(look, "Done")).clicked());
        });
        done
    }

    fn choices(&mut self, ui: &mut Ui, stage: &Stage) {
        let (look, group) = (stage.look, &mut self.group);
        let tags = self.tags.get(stage.session.clerk(), (), |records, ()| {
            let people = records
                .read(|db| Ok([people::list(db, Role::Client)?, people::list(db, Role::Reference)?].concat()))?;
            Ok(people.into_iter().flat_map(|person| person.tags).collect())
        });
        form_row(ui, look, "Who", |ui| {
            picker(ui, "Tag", &group.tag.clone().unwrap_or(TYPICAL.to_owned()), 260.0 * look.scale, |ui| {
                ui.selectable_value(&mut group.tag, None, TYPICAL);
                for tag in tags.iter().flat_map(|tags| tags.iter()) {
                    ui.selectable_value(&mut group.tag, Some(tag.clone()), tag);
                }
            })
        });
        form_row(ui, look, "Age", |ui| {
            let mut any = group.ages.is_none();
            if ui.checkbox(&mut any, "Any age").changed() {
                group.ages = (!any).then_some([4, 10]);
            }
            let Some([from, to]) = &mut group.ages else { return };
            for (name, word, allowed, years) in
                [("Youngest", "from", 0..=*to, &mut *from), ("Oldest", "to", 0..=OLDEST_YEARS, &mut *to)]
            {
                ui.label(look.muted(word));
                picker(ui, name, &years.to_string(), 64.0 * look.scale, |ui| {
                    allowed.for_each(|age| drop(ui.selectable_value(years, age, age.to_string())));
                });
            }
            *from = (*from).min(*to);
        });
        form_row(ui, look, "Sex", |ui| group.sex = switch(ui, look, group.sex, &SEXES).unwrap_or(group.sex));
    }

    /// A task for an earlier choice is left to end by itself before the next begins, so that the view never waits.
    fn update(&mut self, stage: &Stage, desk: &Desk, file: &VisitFile) {
        if let Some(outcome) = self.task.as_ref().and_then(Task::outcome) {
            self.outcome = self.task.take().filter(|task| !task.is_cancelled()).map(|_| outcome);
        }
        if self.compared.as_ref() == Some(&self.group) {
            return;
        }
        (self.outcome, self.compared) = (None, None);
        if let Some(task) = &self.task {
            return task.cancel();
        }
        let (records, scorers, key) =
            (stage.session.clerk().records().clone(), desk.scorers.clone(), file.art.scorer.key.clone());
        let (assessment, group) = (file.assessment.clone(), self.compared.insert(self.group.clone()).clone());
        self.task = Some(Task::start("voicemap-group", stage.session.wake(), move |stop| {
            let scorer = scorers.load(&records, &key)?;
            Ok(compare_with_group(&records, &scorer, &assessment, &group, &|share| stop.progress(share))?)
        }));
    }
}

fn show_standings(ui: &mut Ui, look: Look, name: &str, (standing, by_coding): &Standings) {
    let size = vec2(ui.available_width(), 78.0 * look.scale);
    draw(ui, look, size, "The client among the group’s speakers", |pen, area| {
        draw_standing(pen, area, name, standing)
    });
    ui.label(standing.words());
    let figures = |own: &Standing| {
        format!("{:.1}{}", own.distance, own.usual().map_or(String::new(), |usual| format!(" (usual {usual:.1})")))
    };
    let codings = by_coding.iter().map(|(set, own)| format!(" {} {}.", set.name().to_uppercase(), figures(own)));
    ui.label(
        look.muted(format!("Distance {}.{} It is no diagnosis.", figures(standing), codings.collect::<String>()))
            .small(),
    );
}
