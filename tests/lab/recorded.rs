//! Guards the scores on real data. `benches/peers` measures them in full.

use std::path::PathBuf;

use voicemap::features::clip::SoundSet;
use voicemap::formats::manifest;
use voicemap::maps::table::TableCard;
use voicemap::training::table::{ClipMeter, Data, Roles, TableRecipe, train, unwatched};

fn data(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("VOICEMAP_DATA").unwrap()).join(name)
}

#[test]
#[ignore = "needs VOICEMAP_DATA"]
fn wines_and_hearts_score_as_well_as_five_nearest_neighbours() {
    for (name, least) in [("tables/wine.csv", 94.9), ("tables/heart.csv", 81.4)] {
        let table = Roles::default().read(data(name), None).unwrap();
        let map = train(
            &Data::new(&table, &Roles::default()).unwrap(),
            &TableRecipe::default(),
            TableCard::default(),
            &unwatched,
        );
        let score = map.unwrap().card().score.unwrap();
        assert!(score.accuracy >= least, "{name}: {score:?}");
    }
}

#[test]
#[ignore = "needs VOICEMAP_DATA"]
fn snores_from_other_recordings_are_told_from_household_sounds() {
    let entries: Vec<_> = manifest::read(data("snore.csv")).unwrap().into_iter().step_by(4).collect();
    let clips = ClipMeter::new(SoundSet::default(), None)
        .unwrap()
        .measure_all(&entries, |_, _| std::ops::ControlFlow::Continue(()));
    let map =
        train(&clips.unwrap().data().unwrap(), &TableRecipe::default(), TableCard::default(), &unwatched).unwrap();
    assert!(map.card().score.unwrap().mean_recall >= 80.0, "{:?}", map.card().score);
}
