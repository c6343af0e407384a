//! A whole course of therapy, with a real child's recordings as the microphone.

use std::process::Command;

use jiff::ToSpan;
use voicemap::formats::audio;
use voicemap::records::today;

use super::{WORDS, word_file};
use crate::window::Window;

const CHILD: &str = "g04";

fn word(vowel: &str) -> Vec<f32> {
    audio::read(word_file(CHILD, vowel)).unwrap().samples.iter().map(|sample| 0.5 * sample).collect()
}

fn set_date(window: &mut Window, date: jiff::civil::Date) {
    window.choose_from("Day", &date.day().to_string());
    window.choose_from("Month", &date.strftime("%B").to_string());
    window.choose_from("Year", &date.year().to_string());
}

fn new_client(window: &mut Window) {
    window.screenshot("therapy-empty");
    window.click("New client");
    window.type_into("Name or code", "Ž-17 Лена");
    set_date(window, today() - 5.years().months(7));
    window.click("Female");
    window.click("English");
    window.type_into("Tags", "weekly, group B");
    window.screenshot("therapy-form");
    window.click("Save");
    assert!(window.shows("5 years and 7 months  ·  female  ·  English  ·  weekly  ·  group B"));
}

fn own_list(window: &mut Window) {
    let [list, picture] = ["h-words.csv", "sun.png"].map(|name| window.home.path().join(name));
    std::fs::write(
        &list,
        WORDS.iter().fold("Prompt;Vowel\r\n".to_owned(), |all, (text, vowel)| format!("{all}{text};{vowel}\r\n")),
    )
    .unwrap();
    let sun = |x: u32, y: u32| {
        image::Rgb(if x.abs_diff(200).pow(2) + y.abs_diff(150).pow(2) < 8_000 {
            [255, 200, 60]
        } else {
            [190, 225, 255]
        })
    };
    image::RgbImage::from_fn(400, 300, sun).save(&picture).unwrap();

    window.click("Prompt lists");
    window.choose_from("More", "Load from a file…");
    window.type_path(&list);
    window.click("Open");
    window.click("Choose a picture…");
    window.type_path(&picture);
    window.click("Open");
    window.click("Record the model");
    window.say_take(&audio::read(word_file("w04", "iy")).unwrap().samples);
    window.expect("Hear it");
    assert!(window.shows("Say heed, with a picture"));
    window.screenshot("therapy-lists");
    window.click("‹ Clients");
}

/// She says "hud" for most words, and the first not at all.
fn first_assessment(window: &mut Window) {
    window.click("New assessment");
    window.choose_from("Prompt list", "h-words (12)");
    set_date(window, today() - 4.months());
    assert!(
        window.shows("At 5, Ž-17 Лена is outside the ages") && window.shows("aged 10 to 12, speaking American English")
    );
    window.screenshot("therapy-new-visit");
    window.click("Begin");
    window.click("▶ Hear it");
    window.wait_for_quiet();
    assert!(window.played.lock().unwrap()[0].duration_s() > 0.3);
    window.screenshot("therapy-prompt");
    window.click("Cannot say it yet");
    for (number, (text, vowel)) in WORDS.into_iter().enumerate().skip(1) {
        assert!(window.shows(&format!("Say {text}")));
        window.click("Record");
        window.say_take(&word(if number % 3 == 2 { vowel } else { "uh" }));
        if number == 4 {
            assert!(window.shows("Heard as ʌ"));
            window.screenshot("therapy-takes");
        }
    }
    window.click("See the result");
    let rates = window.words_with("As intended: ");
    assert!(rates.starts_with("As intended: 5 of 12, likely range 19 to 68 %"), "{rates}");
    assert!(rates.contains("i: 0 of 1 not yet produced") && rates.contains("æ: 0 of 1 heard as ʌ"), "{rates}");
    assert!(window.shows("The map, with 11 takes marked") && window.shows("had: Heard as ʌ"));
    window.screenshot("therapy-result");
    window.click("‹ Clients");
}

fn practice(window: &mut Window) {
    window.click("Practice");
    window.choose_from("Vowel map", "English vowels");
    window.click("ɝ");
    window.click("Best take");
    window.set_slider("Hold time", 0.0);
    window.say(&word("iy"));
    assert!(window.shows("Hits: 0"));
    window.say_until("Hits: 1", &word("er"));
    window.click("‹ Clients");
    assert!(window.shows(":  ɝ"));
}

fn second_assessment(window: &mut Window) {
    window.click("New assessment");
    window.click("Begin");
    for (_, vowel) in WORDS {
        window.click("Record");
        window.say_take(&word(vowel));
    }
    window.click("See the result");
    assert!(window.shows("As intended: 12 of 12"), "{}", window.words_with("As intended: "));
    window.choose_from("More", "Notes, date and map…");
    window.type_into("Notes", "Říká „hlava“ už zřetelně. Ελένη, мама. <b>Next:</b> ɪ against i.");
    window.click("Save");
    window.click("‹ Clients");
    window.screenshot("therapy-client");
}

#[test]
#[ignore = "needs VOICEMAP_DATA"]
fn a_client_is_assessed_practises_is_assessed_again_and_gets_a_report() {
    let mut window = Window::in_therapy();
    new_client(&mut window);
    own_list(&mut window);
    first_assessment(&mut window);
    practice(&mut window);
    second_assessment(&mut window);

    window.click("Progress");
    let change =
        "Of the 12 prompts in both visits, 5 landed as intended at first and 12 later. That gain is more than chance";
    assert!(window.shows(change) && window.shows("Over time: 42 %, 100 %") && !window.shows("microphone changed"));
    window.screenshot("therapy-progress");

    let folder = std::env::var_os("VOICEMAP_SHOTS").map_or(window.home.path().to_owned(), Into::into);
    let [report, table] = ["therapy-report.pdf", "therapy-visits.csv"].map(|name| folder.join(name));
    [&report, &table].into_iter().for_each(|earlier| drop(std::fs::remove_file(earlier)));
    window.click("Report…");
    window.give_file(&report, "Save", "Saved ");
    let text =
        Command::new("pdftotext").arg(&report).arg("-").output().expect("`cargo xtask test` installs pdftotext").stdout;
    let text = String::from_utf8(text).unwrap().replace('\n', " ");
    assert_eq!(text.matches('\u{c}').count(), 2, "pages");
    for words in
        ["Ž-17 Лена", change, "Říká „hlava“ už zřetelně. Ελένη, мама. <b>Next:</b>", "outside the ages", "no diagnosis"]
    {
        assert!(text.contains(words), "the report lacks {words}: {text}");
    }

    window.choose_from("Numbers (CSV)", "Each visit and vowel…");
    window.give_file(&table, "Save", "Saved ");
    let rows: Vec<csv::StringRecord> = csv::Reader::from_path(table).unwrap().records().map(Result::unwrap).collect();
    let totals: Vec<_> =
        rows.iter().filter(|row| &row[5] == "all").map(|row| [&row[0], &row[6], &row[7], &row[8]]).collect();
    assert_eq!(totals, [["Ž-17 Лена", "5", "12", "41.7"], ["Ž-17 Лена", "12", "12", "100.0"]]);
}
