//! The data card of an export, in Markdown, with the header that Hugging Face reads.

use std::collections::HashSet;

use super::export::Row;
use super::speakers::Split;
use super::{Corpus, distinct};
use crate::records::today;

/// A user's text, in which nothing is taken for Markdown or HTML.
fn plain(text: &str) -> String {
    let escaped = |letter: char| match letter {
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '#' | '&' | '~' => format!("\\{letter}"),
        _ if letter.is_control() => " ".to_owned(),
        _ => letter.to_string(),
    };
    text.chars().map(escaped).collect()
}

fn percent(share: Option<f32>) -> String {
    share.map_or("–".to_owned(), |share| format!("{:.0} %", 100.0 * share))
}

fn kappa(kappa: Option<f32>) -> String {
    kappa.map_or("–".to_owned(), |kappa| format!("{kappa:.2}"))
}

pub(super) fn text(corpus: &Corpus, rows: &[Row]) -> String {
    let (plan, agreement) = (&corpus.plan, corpus.agreement());
    let of_split = |split| rows.iter().filter(move |row| row.speaker.split == split);
    let splits: Vec<Split> = Split::ALL.into_iter().filter(|&split| of_split(split).next().is_some()).collect();
    let mut lines: Vec<String> = Vec::new();
    lines.extend(
        ["---", "task_categories:", "- audio-classification", "configs:", "- config_name: default", "  data_files:"]
            .map(String::from),
    );
    lines.extend(splits.iter().map(|split| format!("  - split: {0}\n    path: {0}/*", split.name())));
    lines.push(format!("---\n\n# {}\n", plain(&plan.name)));

    let minutes = rows.iter().map(|row| row.duration_s).sum::<f64>() / 60.0;
    let texts = distinct(rows.iter().map(|row| &row.take.slot.prompt).filter(|text| !text.is_empty())).len();
    lines.push(format!(
        "Speech labelled with the emotion that its speaker meant. Exported from voicemap on {}.\n",
        today()
    ));
    lines.push(format!("- Recordings: {}, {minutes:.1} minutes in all", rows.len()));
    lines.extend((texts > 0).then(|| format!("- Different texts: {texts}")));
    let languages = distinct(rows.iter().map(|row| &row.speaker.person.language).filter(|name| !name.is_empty()));
    lines.extend((!languages.is_empty()).then(|| format!("- Language: {}", plain(&languages.join(", ")))));
    lines.push(format!(
        "- Licence: {}",
        if plan.licence.is_empty() { "not stated".to_owned() } else { plain(&plan.licence) }
    ));
    let imported = rows.iter().filter(|row| row.take.digest.is_some()).count();
    lines.extend((imported > 0).then(|| format!("- Imported from elsewhere, under their makers' terms: {imported}")));
    lines.extend(
        (imported < rows.len())
            .then(|| "- Those recorded here are unprocessed, and their speakers' consent is on record".into()),
    );
    lines.push("\nSpeakers and listeners appear as codes. A voice can still be recognised.\n".into());

    lines.push("## Splits\n\nNo speaker is in two, and a speaker keeps their split as the corpus grows.\n".into());
    lines.push("| Split | Speakers | Recordings |\n|---|---|---|".into());
    for split in splits {
        let speakers: Option<HashSet<&String>> = of_split(split).map(|row| row.speaker.code.as_ref()).collect();
        let speakers = speakers.map_or("not all named".to_owned(), |codes| codes.len().to_string());
        lines.push(format!("| {} | {speakers} | {} |", split.name(), of_split(split).count()));
    }

    lines.push("\n## Emotions\n\n| Meant | Recordings | Heard as meant | Fleiss' kappa |\n|---|---|---|---|".into());
    for own in &agreement.emotions {
        let count = rows.iter().filter(|row| row.take.slot.emotion == own.emotion).count();
        lines.push(format!("| {} | {count} | {} | {} |", plain(&own.emotion), percent(own.as_meant), kappa(own.kappa)));
    }
    lines.push(match agreement.votes {
        0 => "\nNo listener has rated the recordings.".into(),
        votes => format!(
            "\nListeners gave {votes} votes on {} takes: {} were for what was meant, and Fleiss' kappa is {}.",
            agreement.rated_takes,
            percent(agreement.as_meant),
            kappa(agreement.kappa)
        ),
    });
    let left_out = corpus.counted().count() - corpus.kept().count();
    lines.extend((left_out > 0).then(|| {
        let least = plan.least_agreement_percent;
        format!("These figures include the takes that were left out because under {least} % heard them as meant: {left_out}.")
    }));
    lines.push(
        "\n## Files\n\n`manifest.csv` lists every recording, and each split's `metadata.csv` its own. `label` is what was \
         meant, `votes_*` count what listeners heard, and `listener_*` is each one's answer. Every recording has a Praat \
         TextGrid beside it.\n"
            .into(),
    );
    lines.join("\n")
}
