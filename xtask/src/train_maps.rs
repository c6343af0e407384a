//! Rebuilds the shipped maps with the ordinary `voicemap train`, from the data that may be trained on.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::Result;

use crate::{cargo, data_folder, root, run, target_folder};

const PHON_TOOLS: &str =
    "Formant means of Bradlow 1995, Fourakis et al. 1999 and Aronson et al. 1996, in phonTools=MIT";
const HILLENBRAND: &str = "Hillenbrand, Getty, Clark and Wheeler 1995=MIT, © 1995 James Hillenbrand";
const EMODB: &str = "EmoDB, Burkhardt et al. 2005=CC BY 4.0";
const CREMAD: &str = "CREMA-D, Cao et al. 2014=ODbL 1.0";
/// Of the real speakers: Hillenbrand's children, and adults.
const AGES: &str = "10-12,18-99";
const EMOTIONS: [&str; 5] = ["anger", "boredom", "pleasure", "sadness", "neutral"];

/// `names` picks some of the maps. None means all.
pub fn train_maps(names: &[String]) -> Result<()> {
    let data = data_folder()?;
    let work = target_folder().join("train-maps");
    fs::create_dir_all(&work)?;
    let release = ["run", "--release", "--package", "voicemap", "--no-default-features", "--features", "cli"];
    let train = |name: &str, kind: &str, manifest: &dyn Fn() -> Result<PathBuf>, options: &[&str]| {
        if !names.is_empty() && !names.iter().any(|wanted| wanted == name) {
            return Ok(());
        }
        let out = root().join(format!("assets/maps/{name}.vmap"));
        run(cargo().args(release).args(["--", "train", kind]).arg(manifest()?).args(options).arg("--out").arg(out))
    };

    let synthesized = || {
        run(cargo().args(release).args(["--example", "five-vowels", "--"]).arg(data.join("vowels")).arg(&work))?;
        Ok(work.join("five-vowels.csv"))
    };
    let speakers = "synthesized men, women and children with the vowels of Spanish, Greek and Hebrew, and 96 American \
                    men, women and children aged 10 to 12";
    let options = ["--features", "formants", "--augment", "1", "--ages", AGES, "--speakers", speakers];
    train(
        "five-vowels",
        "vowel",
        &synthesized,
        &[&options[..], &["--source", PHON_TOOLS, "--source", HILLENBRAND]].concat(),
    )?;

    let speakers = "31 men, 33 women and 32 children aged 10 to 12, speaking American English of the upper Midwest";
    let english = || Ok(data.join("vowels/hillenbrand.csv"));
    train("english-vowels", "vowel", &english, &["--ages", AGES, "--speakers", speakers, "--source", HILLENBRAND])?;

    let speakers = "101 adult actors, speaking German and American English";
    for (name, features) in [("emotion", "acoustic"), ("emotion-neural", "neural")] {
        let options = ["--features", features, "--speakers", speakers];
        let options = [&options[..], &["--source", EMODB, "--source", CREMAD]].concat();
        train(name, "emotion", &|| emotion_manifest(&data.join("emotion"), &work), &options)?;
    }
    Ok(())
}

/// Joins the two corpora. Many CREMA-D clips do not sound like their label, so each counts by its listeners' votes.
fn emotion_manifest(folder: &Path, work: &Path) -> Result<PathBuf> {
    let path = work.join("emotion.csv");
    let mut manifest = csv::Writer::from_path(&path)?;
    manifest.write_record(["path", "speaker", "label", "corpus", "weight"])?;
    for corpus in ["emodb", "cremad"] {
        for row in csv::Reader::from_path(folder.join(format!("{corpus}.csv")))?.deserialize() {
            let row: std::collections::HashMap<String, String> = row?;
            let label = row["label"].as_str();
            let weight = match row.get(&format!("votes_{label}")) {
                Some(agreeing) => {
                    let votes = row.iter().filter(|(column, _)| column.starts_with("votes_"));
                    let total = votes.map(|(_, count)| count.parse::<f32>()).sum::<Result<f32, _>>()?;
                    (agreeing.parse::<f32>()? / total).sqrt()
                }
                // The smaller corpus counts for more, so that the map is not one language's.
                None => 2.0,
            };
            if EMOTIONS.contains(&label) {
                let audio = folder.join(&row["path"]);
                manifest.write_record([
                    &audio.to_string_lossy(),
                    row["speaker"].as_str(),
                    label,
                    corpus,
                    &weight.to_string(),
                ])?;
            }
        }
    }
    manifest.flush()?;
    Ok(path)
}
