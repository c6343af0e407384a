//! Chooses the scaling, the emphasis and the reach of the votes by cross-validation inside the training rows.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::emphasis::Stress;
use super::fit::{Design, Organised};
use super::folds::{FOLDS, split};
use super::votes::{Equations, Voters, says};
use super::{Data, Error, Progress, TableRecipe, Watch, default_grid, scoring, tell};
use crate::maps::table::{Scaling, TableScore, Votes};
use crate::simd::position_of_maximum;
use crate::som::{Algorithm, sample};

/// More rows than this would hardly change the choice.
const MOST_ROWS: usize = 3_000;
/// Fewer rows than this are dealt into folds three times over, since one deal is too much a matter of luck.
const FEW_ROWS: usize = 600;
const MOST_EPOCHS: usize = 12;

/// Against the rows' mean separation from their centre: from votes that reach across the map to very local ones.
const FALLOFFS: [f32; 5] = [0.125, 0.35, 1.0, 2.8, 8.0];
const RIDGES: [f64; 4] = [3.0, 0.3, 0.03, 0.003];
const SHARPNESSES: [f32; 8] = [2.0, 3.0, 4.0, 5.5, 8.0, 11.0, 16.0, 24.0];

#[derive(Clone, Copy, Debug)]
pub struct Setting {
    pub design: Design,
    pub falloff: f32,
    pub ridge: f64,
    pub sharpness: f32,
}

/// How one setting did on the rows that one fold left out.
struct Trial {
    setting: Setting,
    /// The Brier score: the sum of the probabilities' squared errors.
    loss: f32,
    /// Shared by the trials that differ only in sharpness.
    predicted: std::sync::Arc<[u8]>,
}

fn designs(recipe: &TableRecipe) -> Vec<Design> {
    let scaling = recipe.scaling.unwrap_or(Scaling::ZScore);
    let mut designs = vec![Design { scaling, stress: Stress::NONE }];
    designs.extend(recipe.scaling.is_none().then_some(Design { scaling: Scaling::MinMax, stress: Stress::NONE }));
    let stressed = [(true, 0.0), (false, 0.5), (true, 0.8)].into_iter().filter(|_| recipe.supervised);
    let design =
        |(by_relevance, discriminant_share)| Design { scaling, stress: Stress { by_relevance, discriminant_share } };
    designs.extend(stressed.map(design));
    designs
}

/// The best setting, and an estimate of its score. Each fold is scored with the setting that the other folds choose.
pub fn tune(
    data: &Data,
    rows: &[usize],
    recipe: &TableRecipe,
    watch: Watch,
) -> Result<(Setting, Option<TableScore>), Error> {
    let (rows, designs) = (sample(&data.labelled(rows).0, 1, MOST_ROWS), designs(recipe));
    let deals = (0..if rows.len() < FEW_ROWS { 3 } else { 1 }).map(|deal| data.folds(&rows, FOLDS, deal));
    let splits = deals
        .enumerate()
        .flat_map(|(deal, folds)| -> [_; FOLDS] { std::array::from_fn(|fold| (deal, split(&rows, &folds, fold))) });
    let splits: Vec<_> = splits.filter(|(_, [kept, left_out])| kept.len() > 1 && !left_out.is_empty()).collect();
    let (done, all) = (AtomicUsize::new(0), splits.len() * designs.len());
    let go_on = || tell(watch, Progress::Choosing { share: done.load(Ordering::Relaxed) as f32 / all as f32 });
    let of_split = |(_, sides): &(usize, [Vec<usize>; 2])| {
        let of_design = |&design| {
            let trials = try_out(data, sides, design, recipe, &go_on);
            done.fetch_add(1, Ordering::Relaxed);
            trials
        };
        let trials: Result<Vec<Vec<Trial>>, Error> = designs.par_iter().map(of_design).collect();
        Ok(trials?.into_iter().flatten().collect())
    };
    let trials: Vec<Vec<Trial>> = splits.par_iter().map(of_split).collect::<Result<_, Error>>()?;

    let best = |counts: &dyn Fn(usize) -> bool| {
        let loss = |trial: usize| (0..trials.len()).filter(|&n| counts(n)).map(|n| trials[n][trial].loss).sum::<f32>();
        (0..trials.first()?.len()).map(|trial| (trial, loss(trial))).min_by(|a, b| a.1.total_cmp(&b.1)).map(|own| own.0)
    };
    let mut pairs = Vec::new();
    for (fold, (_, [_, left_out])) in splits.iter().enumerate().filter(|(_, (deal, _))| *deal == 0) {
        let chosen = best(&|other| other != fold && splits[other].0 == 0).unwrap_or(0);
        pairs.extend(
            data.labelled(left_out).1.into_iter().zip(trials[fold][chosen].predicted.iter().map(|&own| own.into())),
        );
    }
    let middling = Setting { design: designs[0], falloff: 1.0, ridge: 0.3, sharpness: 4.0 };
    Ok((best(&|_| true).map_or(middling, |trial| trials[0][trial].setting), scoring::score(&pairs, data.labels.len())))
}

fn try_out(
    data: &Data,
    [kept, left_out]: &[Vec<usize>; 2],
    design: Design,
    recipe: &TableRecipe,
    go_on: &(dyn Fn() -> Result<(), Error> + Sync),
) -> Result<Vec<Trial>, Error> {
    let usual = default_grid(kept.len());
    let grid = Some(recipe.grid.filter(|grid| grid.units() < usual.units()).unwrap_or(usual));
    let quick = TableRecipe { grid, epochs: recipe.epochs.min(MOST_EPOCHS), algorithm: Algorithm::Batch, ..*recipe };
    let organised = Organised::new(data, &data.inputs, kept, design, &quick, &mut |_, _| go_on())?;
    let (space, classes) = (&organised.space, data.labels.len());
    let (voters, labels, truth) = (Voters::new(space.som()), data.labelled(kept).1, data.labelled(left_out).1);
    let points = space.points(&organised.rows);
    let (known, among, spread) = (voters.separations(&points), voters.separations_among(), organised.spread(&points));
    let unknown = voters.separations(&space.points(&data.encode(space.encoding(), left_out)));

    let mut trials = Vec::new();
    for falloff in FALLOFFS {
        go_on()?;
        let equations = Equations::new(&known, &among, &labels, classes, falloff / spread);
        let says = says(&unknown, falloff / spread);
        for ridge in RIDGES {
            let mut totals = equations.solve(ridge).transpose() * &says;
            totals.iter_mut().zip(equations.priors.iter().cycle()).for_each(|(total, prior)| *total += prior);
            let rows = || totals.as_slice().chunks(classes);
            let predicted: std::sync::Arc<[u8]> = rows().map(|row| position_of_maximum(row) as u8).collect();
            for sharpness in SHARPNESSES {
                let mut own = vec![0.0; classes];
                let mut loss = |(row, &label): (&[f32], &usize)| {
                    own.iter_mut().zip(row).for_each(|(own, total)| *own = sharpness * total);
                    Votes::softmax(&mut own);
                    own[label] -= 1.0;
                    own.iter().map(|error| error * error).sum::<f32>()
                };
                let (setting, loss) =
                    (Setting { design, falloff, ridge, sharpness }, rows().zip(&truth).map(&mut loss).sum());
                trials.push(Trial { setting, loss, predicted: predicted.clone() });
            }
        }
    }
    Ok(trials)
}
