//! Whatever is written reads back as it was. Each case is drawn from its own seed, which a failure names.

use fastrand::Rng;
use voicemap::features::table::{Column, Table};
use voicemap::formats::audio::{self, Resolution, Sound, WavFormat};
use voicemap::formats::{delimited::Sheet, listening, results, table, table_map, textgrid, vmap};
use voicemap::maps::{Map, table::TableCard};
use voicemap::som::{Grid, Metric, Som, Topology};
use voicemap::training::table::{self as training, Classifying, Data, Roles, TableRecipe};

use crate::{fixture, saved};

fn for_seeds(count: u64, case: impl Fn(&mut Rng)) {
    for seed in 0..count {
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| case(&mut Rng::with_seed(seed))));
        assert!(outcome.is_ok(), "with seed {seed}");
    }
}

/// Text that is made of what means something in one format or another. Readers take off the spaces around it.
fn awkward_text(random: &mut Rng) -> String {
    const PIECES: [&str; 26] = [
        "=",
        "+",
        "-",
        "@",
        "'",
        "\"",
        "\"\"",
        ",",
        ";",
        "\t",
        "|",
        "\n",
        " ",
        "\\",
        "!",
        "</script>",
        "<!--",
        "&",
        "1",
        "1.5",
        "e",
        "xmin",
        "ɑː",
        "声",
        "🙂",
        "TEST",
    ];
    let text: String = (0..random.usize(1..6)).map(|_| PIECES[random.usize(..PIECES.len())]).collect();
    if text.trim().is_empty() { "x".into() } else { text.trim().into() }
}

#[test]
fn csv_cells_read_back_as_they_were_and_none_is_a_formula() {
    for_seeds(300, |random| {
        let rows: Vec<[String; 2]> = (0..5).map(|_| [(); 2].map(|()| awkward_text(random))).collect();
        let mut bytes = Vec::new();
        let mut csv = results::Table::new(&mut bytes, &["one", "two"]).unwrap();
        for row in &rows {
            row.iter().for_each(|cell| csv.text(Some(cell)));
            csv.end_row().unwrap();
        }
        csv.finish().unwrap();
        for cell in csv::Reader::from_reader(&bytes[..]).deserialize::<[String; 2]>().flat_map(Result::unwrap) {
            assert!(
                !cell.starts_with(['=', '+', '-', '@']) || cell.len() == 1 || cell.parse::<f64>().is_ok(),
                "{cell}"
            );
        }
        let (_folder, path) = saved("a.csv", bytes);
        let sheet = Sheet::read(&path, |cells| cells[0] == "one").unwrap().unwrap();
        assert_eq!(sheet.rows.iter().map(|row| &row.cells).collect::<Vec<_>>(), rows.iter().collect::<Vec<_>>());
    });
}

#[test]
fn numbers_and_gaps_read_back_to_their_last_decimal_in_any_locale() {
    for_seeds(200, |random| {
        let (decimals, gaps) = (random.u32(..6), [None, Some(f64::NAN), Some(f64::INFINITY)]);
        let mut value = || {
            if random.u8(..8) == 0 {
                gaps[random.usize(..3)]
            } else {
                Some((random.f64() - 0.5) * 10f64.powi(random.i32(-3..9)))
            }
        };
        let values: Vec<Option<f64>> = (0..20).map(|_| value()).collect();
        let mut bytes = Vec::new();
        let mut csv = results::Table::new(&mut bytes, &["value", "share"]).unwrap();
        for &value in &values {
            [value, Some(0.5)].into_iter().for_each(|value| csv.number(value, decimals));
            csv.end_row().unwrap();
        }
        csv.finish().unwrap();
        let text = String::from_utf8(bytes).unwrap();
        for text in [text.replace(',', ";").replace('.', ","), text.replace(',', "\t").replace('.', ","), text] {
            let table = table::read(&saved("a.csv", text).1, None, |_| vec![table::Kind::Numbers; 2]).unwrap();
            for (row, value) in values.iter().map(|value| value.filter(|value| value.is_finite())).enumerate() {
                let read = table.columns()[0].text(row).map(|text| text.parse::<f64>().unwrap());
                let error =
                    read.zip(value).map_or(0.0, |(read, value)| (read - value).abs() * 10f64.powi(decimals as i32));
                assert!(read.is_some() == value.is_some() && error < 0.51, "{read:?} for {value:?}");
            }
        }
    });
}

#[test]
fn textgrids_read_back_as_they_were() {
    for_seeds(200, |random| {
        let tier = |random: &mut Rng| {
            let mut reached_us = 0;
            let mut interval = |random: &mut Rng| {
                let start_us = reached_us + random.u32(..2) * random.u32(..1_000_000);
                reached_us = start_us + random.u32(1..1_000_000);
                (f64::from(start_us) / 1e6, f64::from(reached_us) / 1e6, awkward_text(random))
            };
            textgrid::Tier {
                name: awkward_text(random),
                intervals: (0..random.u8(..5)).map(|_| interval(random)).collect(),
            }
        };
        let (tiers, mut bytes) = ((0..random.u8(..4)).map(|_| tier(random)).collect::<Vec<_>>(), Vec::new());
        textgrid::write(&mut bytes, 10.0, &tiers).unwrap();
        assert_eq!(textgrid::read(&saved("a.TextGrid", bytes).1).unwrap(), tiers);
    });
}

#[test]
fn wav_files_read_back_sample_for_sample_here_and_in_another_library() {
    for_seeds(100, |random| {
        let (resolution, full) =
            [(Resolution::Bits16, 1 << 15), (Resolution::Bits24, 1 << 23), (Resolution::Float, 1 << 30)]
                [random.usize(..3)];
        let samples = (0..random.usize(..300)).map(|_| random.i32(-full..full) as f32 / full as f32).collect();
        let (sound, mut bytes) = (Sound { samples, rate_hz: random.u32(8_000..=384_000) }, Vec::new());
        audio::write_wav(&mut bytes, &sound).unwrap();
        assert_eq!(audio::read(saved("a.wav", &bytes).1).unwrap(), sound);
        assert_eq!(hound::WavReader::new(&bytes[..]).unwrap().len() as usize, sound.samples.len());

        let (channels, mut bytes) = (random.usize(1..=32), Vec::new());
        let own = random.usize(..channels);
        let samples = [&[0.5, -0.5], &sound.samples[..]].concat();
        let frames = samples.iter().flat_map(|&sample| (0..channels).map(move |n| if n == own { sample } else { 0.0 }));
        WavFormat { rate_hz: sound.rate_hz, channels, resolution }
            .write(&mut bytes, &frames.collect::<Vec<_>>())
            .unwrap();
        assert_eq!(audio::read(saved("a.wav", bytes).1).unwrap().samples, samples);
    });
}

#[test]
fn voice_maps_read_back_bit_for_bit() {
    let stored = vmap::parse(&fixture("analysis/format-1-contours.vmap")).unwrap();
    for_seeds(50, |random| {
        let mut parts = stored.parts().clone();
        parts.labels.iter_mut().chain([&mut parts.card.name]).for_each(|text| *text = awkward_text(random));
        let mut number = || (random.f32() - 0.5) * 10f32.powi(random.i32(-30..15));
        parts.projection.weights.fill_with(&mut number);
        parts.som =
            Som::new(stored.grid(), (0..stored.grid().units() * parts.som.dimensions()).map(|_| number()).collect());
        let (map, (_folder, path)) = (Map::new(parts).unwrap(), saved("a.vmap", ""));
        std::fs::remove_file(&path).unwrap();
        vmap::write(&path, &map).unwrap();
        assert!(vmap::read(&path).unwrap() == map);
    });
}

#[test]
fn maps_of_any_table_read_back_bit_for_bit() {
    for_seeds(40, |random| {
        let (rows, texts) = (random.usize(12..30), [(); 3].map(|()| awkward_text(random)));
        let mut columns = vec![Column::categories("label", (0..rows).map(|row| Some(["a", "b"][row % 2])))];
        for name in (0..random.usize(1..4)).map(|number| format!("{number}{}", texts[0])) {
            let (scale, offset) = (10f64.powi(random.i32(-200..200)), f64::from(random.i8(..)));
            let cell = |row| if row > 3 && random.u8(..6) == 0 { f64::NAN } else { scale * (offset + random.f64()) };
            columns.push(Column::numbers(name, (0..rows).map(cell)));
        }
        columns.push(Column::categories("kind", (0..rows).map(|_| texts.get(random.usize(..4)))));
        let recipe = TableRecipe {
            grid: Some(Grid { columns: random.usize(2..5), rows: random.usize(2..5) }),
            epochs: random.usize(1..4),
            topology: [Topology::Hexagonal, Topology::Rectangular][random.usize(..2)],
            metric: [Metric::Euclidean, Metric::CityBlock][random.usize(..2)],
            classifying: [Classifying::Votes, Classifying::Neighbours][random.usize(..2)],
            ..TableRecipe::default()
        };
        let table = Table::new(columns.split_off(random.usize(..2)));
        let data = Data::new(&table, &Roles::default()).unwrap();
        let map = training::train(&data, &recipe, TableCard::default(), &training::unwatched).unwrap();
        let folder = tempfile::tempdir().unwrap();
        table_map::write(folder.path().join("a.vmap"), &map).unwrap();
        assert!(table_map::read(folder.path().join("a.vmap")).unwrap() == map);
    });
}

#[test]
fn a_listening_page_holds_any_text_as_data() {
    let tags = |page: &str| page.matches('<').count();
    for_seeds(100, |random| {
        let (corpus, emotions) = (awkward_text(random), [(); 3].map(|()| awkward_text(random)));
        let page = listening::page(&corpus, &emotions, &[]);
        assert_eq!(tags(&page), tags(&listening::page("", &[], &[])));
        let data = &page[page.find("{\"corpus\"").unwrap()..];
        let test: serde_json::Value = serde_json::from_str(&data[..data.find("</script>").unwrap()]).unwrap();
        assert_eq!(test, serde_json::json!({ "corpus": corpus, "emotions": emotions, "takes": [] }));
    });
}
