//! The one pipeline: columns → scaling → emphasis → SOM → votes or neighbours.

use super::emphasis::Stress;
use super::tuning::{Setting, tune};
use super::votes::{Equations, Voters};
use super::{Classifying, Data, Error, Progress, TableRecipe, Watch, default_grid, selection, tell};
use crate::features::table::{Cells, Column};
use crate::maps::speaker_fingerprint;
use crate::maps::table::{
    Classifier, Emphasis, EncodedRows, Encoding, Input, Neighbours, Scaling, Space, TableCard, TableMap, TableParts,
};
use crate::som::{Chronicler, Method, Quality, Start, Step, Training, sample};
use crate::statistics::{mean, quantile};

/// A supervised map ends with a narrower neighbourhood, which lets a unit keep to its own side of a border.
const SUPERVISED_LAST_RADIUS: f32 = 0.4;
/// The emphasis and the votes are learnt from at most this many rows, and the topographic error measured on that many.
const MOST_LABELLED_ROWS: usize = 40_000;
const MOST_QUALITY_ROWS: usize = 5_000;
/// Each category is a dimension, so a small table can ask for any amount of memory. These take 2 GB, and a map file of
/// about 600 MB.
const MOST_ROW_VALUES: usize = 500_000_000;
const MOST_UNIT_VALUES: usize = 50_000_000;
/// A training row whose error is more than twice that of 99 % of them is a stray, which must not blind the monitor.
const STRAY: (f32, f32) = (0.99, 2.0);

#[derive(Clone, Copy, Debug)]
pub struct Design {
    pub scaling: Scaling,
    pub stress: Stress,
}

/// The rows that are being trained on.
pub struct Shown<'a> {
    scaled: &'a [f32],
    emphasis: Option<&'a Emphasis>,
    points: &'a [f32],
}

type OnStep<'a> = &'a mut dyn FnMut(&Step, &Shown) -> Result<(), Error>;

/// A map's units, and the rows that they were trained on.
pub struct Organised {
    pub space: Space,
    pub rows: EncodedRows,
    /// Unless labels were appended in training, which moves them.
    winners: Option<Vec<usize>>,
}

impl Data<'_> {
    pub(super) fn encoding(&self, inputs: &[&Column], rows: &[usize], scaling: Scaling) -> Encoding {
        Encoding { scaling, inputs: inputs.iter().map(|column| Input::of(column, rows, scaling)).collect() }
    }

    pub(super) fn encode(&self, encoding: &Encoding, rows: &[usize]) -> EncodedRows {
        encoding.encode(self.table, rows).expect("the encoding is of this table's columns")
    }
}

impl Organised {
    pub fn new(
        data: &Data,
        inputs: &[&Column],
        rows: &[usize],
        Design { scaling, stress }: Design,
        recipe: &TableRecipe,
        on_step: OnStep,
    ) -> Result<Self, Error> {
        let (encoding, (labelled, labels)) = (data.encoding(inputs, rows, scaling), data.labelled(rows));
        let no_variation = || Error::NoVariation(data.notes.clone());
        if encoding.dimensions() == 0 {
            return Err(no_variation());
        }
        let (encoded, some) = (data.encode(&encoding, rows), sample(&labelled, 1, MOST_LABELLED_ROWS));
        let emphasis = match some.len() {
            0 => None,
            all if all == rows.len() => stress.learn(&encoding, &encoded.values, &labels),
            _ => stress.learn(&encoding, &data.encode(&encoding, &some).values, &data.labelled(&some).1),
        };
        let (points, supervised) =
            (Emphasis::apply(emphasis.as_ref(), &encoded.values), recipe.supervised && !labels.is_empty());
        let training = Training {
            grid: recipe.grid.unwrap_or(default_grid(rows.len())),
            epochs: recipe.epochs,
            rows: &points,
            weights: &vec![1.0; rows.len()],
            labels: (supervised && labels.len() == rows.len()).then_some(&labels),
            start: Start::SampledComponents,
        };
        let TableRecipe { algorithm, topology, metric, seed, .. } = *recipe;
        let last_radius = if supervised { SUPERVISED_LAST_RADIUS } else { 1.0 };
        let method = Method { algorithm, topology, metric, last_radius, seed };
        let shown = Shown { scaled: &encoded.values, emphasis: emphasis.as_ref(), points: &points };
        let (som, winners) = training.run_by(method, |step| on_step(step, &shown))?;
        let winners = training.labels.is_none().then_some(winners);
        Ok(Self { space: Space::new(encoding, emphasis, som).map_err(|_| no_variation())?, rows: encoded, winners })
    }

    /// The points' mean separation from their centre.
    pub fn spread(&self, points: &[f32]) -> f32 {
        let som = self.space.som();
        let term = mean(points.iter().map(|&value| som.metric().term(value))).unwrap_or(0.0);
        (term * som.dimensions() as f32).max(1e-12)
    }

    fn votes(&self, data: &Data, rows: &[usize], setting: Setting) -> Classifier {
        let (rows, labels) = data.labelled(&sample(&data.labelled(rows).0, 1, MOST_LABELLED_ROWS));
        let (voters, rows) = (Voters::new(self.space.som()), data.encode(self.space.encoding(), &rows));
        let points = self.space.points(&rows);
        let (separations, falloff) = (voters.separations(&points), setting.falloff / self.spread(&points));
        let equations = Equations::new(&separations, &voters.separations_among(), &labels, data.labels.len(), falloff);
        Classifier::Votes(voters.votes(falloff, &equations.solve(setting.ridge), &equations.priors, setting.sharpness))
    }
}

/// What was chosen before the map is trained.
enum Choice {
    Unlabelled,
    Votes(Setting),
    Neighbours(usize),
}

/// Trains a map, with the name, sources and sound set of `card`. Work is spread over the caller's rayon pool, and the
/// map is the same on any number of threads.
pub fn train(data: &Data, recipe: &TableRecipe, card: TableCard, watch: Watch) -> Result<TableMap, Error> {
    train_on(data, &data.rows, recipe, Some(card), watch)
}

fn check_size(data: &Data, rows: usize, recipe: &TableRecipe) -> Result<(), Error> {
    let width = |column: &&Column| if let Cells::Categories(own) = &column.cells { own.names().len() } else { 1 };
    let (dimensions, units) = (data.inputs.iter().map(width).sum(), recipe.grid.unwrap_or(default_grid(rows)).units());
    for (count, things, most, remedy) in [
        (rows, "rows", MOST_ROW_VALUES, "leave out columns that have many different texts"),
        (units, "units", MOST_UNIT_VALUES, "choose a smaller grid"),
    ] {
        if count.saturating_mul(dimensions) > most {
            return Err(Error::TooLarge { count, things, dimensions, most, remedy });
        }
    }
    Ok(())
}

/// Without a card, no work is spent on a score.
pub fn train_on(
    data: &Data,
    rows: &[usize],
    recipe: &TableRecipe,
    card: Option<TableCard>,
    watch: Watch,
) -> Result<TableMap, Error> {
    let varies = |column: &&Column| {
        let mut texts = rows.iter().filter_map(|&row| column.text(row));
        texts.next().is_some_and(|first| texts.any(|other| other != first))
    };
    if !data.inputs.iter().any(varies) {
        return Err(Error::NoVariation(data.notes.clone()));
    }
    check_size(data, rows.len(), recipe)?;
    let plain = |usual| Design { scaling: recipe.scaling.unwrap_or(usual), stress: Stress::NONE };
    let (inputs, design, choice, score) = match recipe.classifying {
        _ if data.labels.is_empty() => (data.inputs.clone(), plain(Scaling::ZScore), Choice::Unlabelled, None),
        Classifying::Votes => {
            let (setting, score) = tune(data, rows, recipe, watch)?;
            (data.inputs.clone(), setting.design, Choice::Votes(setting), score)
        }
        Classifying::Neighbours => {
            let design = plain(Scaling::MinMax);
            let (selected, score) = selection::select(data, rows, design.scaling, recipe.seed, card.is_some(), watch)?;
            (selected.inputs, design, Choice::Neighbours(selected.neighbours), score)
        }
    };

    let (mut chronicler, labels) = (None, rows.iter().map(|&row| data.label_of[row]).collect::<Vec<_>>());
    let mut organised = Organised::new(data, &inputs, rows, design, recipe, &mut |step, shown| {
        let chronicler = chronicler.get_or_insert_with(|| Chronicler::new(shown.points, &labels));
        let epoch = chronicler.record(step);
        // As everywhere else, the quantization error is without the emphasis.
        if let Some(som) = shown.emphasis.map(|emphasis| emphasis.taken_off(&step.som())) {
            let rows = sample(shown.scaled, som.dimensions(), Chronicler::SAMPLE_ROWS);
            epoch.quality.quantization_error = som.quality(&rows).quantization_error;
        }
        let (share, grid) = (step.epoch as f32 / step.epochs as f32, recipe.grid.unwrap_or(default_grid(rows.len())));
        tell(watch, Progress::Training { share, grid, history: &chronicler.history })
    })?;
    let winners = organised.winners.take();
    let (space, classes) = (&organised.space, data.labels.len());
    let classifier = match choice {
        Choice::Unlabelled => None,
        Choice::Votes(setting) => Some(organised.votes(data, rows, setting)),
        Choice::Neighbours(count) => {
            let (rows, labels) = data.labelled(rows);
            Some(Classifier::Neighbours(Neighbours {
                count,
                rows: data.encode(space.encoding(), &rows).values,
                labels,
            }))
        }
    };

    let (points, som) = (space.points(&organised.rows), space.som());
    let winners = winners.unwrap_or_else(|| som.winners(&points));
    let (mut hits, mut label_hits) = (vec![0; som.lattice().units()], vec![0; som.lattice().units() * classes]);
    for (&unit, label) in winners.iter().zip(&labels) {
        hits[unit] += 1;
        label.iter().for_each(|label| label_hits[unit * classes + label] += 1);
    }
    let mut errors = space.errors(&organised.rows, &winners);
    let quality = Quality {
        quantization_error: mean(errors.iter().copied()).unwrap_or(0.0),
        ..som.quality(&sample(&points, som.dimensions(), MOST_QUALITY_ROWS))
    };
    let [most, usual] = [1.0, STRAY.0].map(|share| quantile(&mut errors, share).unwrap_or(0.0));

    let name = |column: Option<&Column>| column.map(|column| column.name.clone());
    let groups = data.group_column.map(Column::to_categories).unwrap_or_default();
    let card = TableCard {
        label_column: name(data.label_column),
        name_column: name(data.name_column),
        group_column: name(data.group_column),
        group_fingerprints: groups.names().iter().map(|name| speaker_fingerprint(name)).collect(),
        supervised: recipe.supervised && classes > 0,
        notes: data.notes.clone(),
        score,
        ..card.unwrap_or_default()
    };
    TableMap::new(TableParts {
        card,
        labels: data.labels.clone(),
        classifier,
        hits,
        label_hits,
        quality,
        // With a hair to spare, so that rounding on another machine flags no training row.
        error_limit: 1.0001 * most.min(STRAY.1 * usual),
        history: chronicler.map(|own| own.history).unwrap_or_default(),
        space: organised.space,
    })
    .map_err(|_| Error::NoVariation(data.notes.clone()))
}
