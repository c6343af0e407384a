//! A client's numbers as CSV. What could not be measured is an empty cell.

use std::io::{self, Write};

use super::{Assessment, Outcome, Scorer};
use crate::formats::results::Table;
use crate::records::people::Person;

fn begin_row(table: &mut Table<impl Write>, client: &Person, assessment: &Assessment, scorer: &Scorer) {
    let date = assessment.visit.date;
    table.text(Some(&client.name));
    table.text(Some(&date.to_string()));
    table.number(client.age_months(date), 0);
    table.text(Some(&scorer.name));
    table.text(Some(&scorer.version));
}

const FIRST_COLUMNS: [&str; 5] = ["client", "date", "age_months", "map", "map_version"];

/// A row for each visit, with the vowel `all`, and one for each of its vowels.
pub fn write_visits(out: impl Write, client: &Person, visits: &[Assessment], scorer: &Scorer) -> io::Result<()> {
    let columns = ["vowel", "right", "counted", "success_rate", "success_low", "success_high"];
    let of_visit = ["unmeasured", "excluded", "overruled", "area_khz2", "centralization", "f0_hz", "cpps_db"];
    let mut table = Table::new(out, &[&FIRST_COLUMNS[..], &columns, &of_visit].concat())?;
    for visit in visits {
        let summary = visit.summary();
        let vowels = summary.vowels.iter().map(|own| (own.vowel.as_str(), own.tally, None));
        for (vowel, tally, whole) in [("all", summary.overall, Some(&summary))].into_iter().chain(vowels) {
            begin_row(&mut table, client, visit, scorer);
            table.text(Some(vowel));
            [tally.right, tally.counted].into_iter().for_each(|count| table.number(Some(count as f64), 0));
            table.number(tally.percent(), 1);
            (0..2).for_each(|end| table.number(tally.interval().map(|ends| ends[end]), 1));
            for count in [summary.unmeasured, summary.excluded, summary.overruled] {
                table.number(whole.map(|_| count as f64), 0);
            }
            for (value, decimals) in
                [(summary.area_khz2, 3), (summary.centralization, 3), (summary.f0_hz, 0), (summary.cpps_db, 1)]
            {
                table.number(whole.and(value), decimals);
            }
            table.end_row()?;
        }
    }
    table.finish()
}

/// A row for each prompt of each visit, with the take that counts.
pub fn write_takes(out: impl Write, client: &Person, visits: &[Assessment], scorer: &Scorer) -> io::Result<()> {
    let texts = ["prompt", "kind", "vowel", "outcome", "heard", "heard_by_map", "microphone"];
    let numbers = ["noise_db", "vowel_start_s", "vowel_end_s", "f0_hz", "f1_hz", "f2_hz", "cpps_db", "hnr_db"];
    let mut table = Table::new(out, &[&FIRST_COLUMNS[..], &texts, &numbers].concat())?;
    for (visit, item) in visits.iter().flat_map(|visit| visit.items.iter().map(move |item| (visit, item))) {
        let (prompt, outcome, attempt) = (&item.prompt, item.outcome(), item.attempts.first());
        let (word, heard) = match &outcome {
            Outcome::NotRecorded => ("not recorded", None),
            Outcome::Excluded => ("excluded", None),
            Outcome::Unmeasured(_) => ("not measurable", None),
            Outcome::Right => ("as intended", Some(prompt.vowel.as_str())),
            Outcome::Wrong(heard) => ("not as intended", heard.as_deref()),
            Outcome::Unable => ("not produced", None),
        };
        let score = attempt.and_then(|attempt| attempt.score.as_ref());
        let by_map = score.and_then(|score| Some(score.verdict.as_ref().ok()?.heard.as_str()));
        let (microphone, measures) =
            (attempt.and_then(|own| own.take.microphone.as_deref()), score.and_then(|own| own.measures));
        begin_row(&mut table, client, visit, scorer);
        for text in [
            Some(prompt.text.as_str()),
            Some(prompt.kind.name()),
            Some(&prompt.vowel),
            Some(word),
            heard,
            by_map,
            microphone,
        ] {
            table.text(text);
        }
        table.number(attempt.and_then(|attempt| attempt.take.noise_db), 0);
        (0..2).for_each(|edge| table.number(measures.map(|own| own.bounds_s[edge]), 2));
        let values = measures.map_or([None; 5], |own| [own.f0_hz, own.f1_hz, own.f2_hz, own.cpps_db, own.hnr_db]);
        values.into_iter().for_each(|value| table.number(value, 1));
        table.end_row()?;
    }
    table.finish()
}
