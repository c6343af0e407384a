//! What a therapist can do with an assessment's takes, and how visits are compared.

use egui_kittest::kittest::Queryable;
use jiff::ToSpan;
use voicemap::formats::audio::Sound;
use voicemap::formats::textgrid::{self, Tier};
use voicemap::practice::therapy::{Assessment, Scorers, lists};
use voicemap::records::prompt_lists::{Kind, Prompt};
use voicemap::records::{Records, today, visits};

use super::{FIVE, add_client, add_visit, padded, write_wav};
use crate::window::{RATE_HZ, Window, spoken, with_hiss};

fn with_visit(said: [&str; 5]) -> Window {
    let mut window = Window::in_therapy();
    add_visit(&window.stored(), &add_client(&window.stored(), "A-1"), today(), said, "Desk");
    window.open_client("A-1");
    window.open_visit(today());
    window.click("Takes");
    window
}

impl Window {
    /// Such as "3 of 4".
    fn tally(&mut self) -> String {
        self.click("Result");
        let words = self.words_with("As intended: ");
        self.click("Takes");
        words["As intended: ".len()..].split(',').next().unwrap().to_owned()
    }
}

#[test]
fn silence_is_no_error_and_the_therapist_has_the_last_word() {
    let mut window = with_visit(["a", "e", "u", "o", ""]);
    assert_eq!(window.tally(), "3 of 4");
    window.click("uuu");
    assert!(window.shows("Not counted: no vowel was found"));
    window.click("iii");
    assert!(window.shows("Heard as u"));
    for (ruling, tally) in
        [("I heard it as intended", "4 of 4"), ("Exclude this take", "3 of 3"), ("Go by the map", "3 of 4")]
    {
        window.choose_from("Your ruling", ruling);
        assert_eq!(window.tally(), tally, "{ruling}");
    }
}

#[test]
fn a_redo_keeps_the_earlier_take_and_a_deletion_can_be_undone() {
    let mut window = with_visit(["o", "e", "i", "o", "u"]);
    window.click("▶ Replay");
    window.wait_for_quiet();
    assert!(window.played.lock().unwrap()[0].duration_s() > 0.8);
    window.click("Redo");
    window.say_take(&spoken("a"));
    assert_eq!(window.tally(), "5 of 5");
    window.choose_from("This take", "Delete this take");
    assert!(window.shows("Heard as o"));
    window.click("Undo");
    assert_eq!(window.tally(), "5 of 5");
    window.choose_from("This take", "Delete this take");
    window.click("OK");
    window.choose_from("This take", "Bring back the deleted take");
    assert_eq!(window.tally(), "5 of 5");
    window.click("This take");
    window.harness.get_by_label_contains("Use the take of").click();
    window.settle();
    assert_eq!(window.tally(), "4 of 5");
}

#[test]
fn a_take_moves_to_the_right_prompt_and_the_right_client() {
    let mut window = with_visit(["i", "e", "-", "-", "-"]);
    let other = add_client(&window.stored(), "B-2");
    for (prompt, list, choice) in [("aaa", "To prompt", "iii"), ("eee", "To client", "B-2")] {
        window.click(prompt);
        window.choose_from("This take", "Move to another client or prompt…");
        window.choose_from(list, choice);
        window.click("Move");
        window.dismiss_report("The take was moved");
    }
    assert_eq!(window.tally(), "1 of 1");
    let records = window.stored();
    let (visit, counts) = records.read(|db| visits::of_person(db, other.id)).unwrap().remove(0);
    let moved = &records.read(|db| visits::items(db, visit.id, "")).unwrap()[1].attempts[0].take;
    assert_eq!((visit.date, counts, moved.person), (today(), [5, 1], other.id));
}

#[test]
fn dragging_a_bound_scores_another_part_of_the_take() {
    let mut window = with_visit(["-"; 5]);
    let soft_a: Vec<f32> = spoken("a").iter().map(|sample| 0.4 * sample).collect();
    let file = window.home.path().join("two.wav");
    write_wav(&file, &[padded(&soft_a), padded(&spoken("i"))].concat());
    window.choose_from("More", "Import recordings…");
    window.give_file(&file, "Open", "Brought in 1 take");
    window.click("aaa");
    assert!(window.shows("Heard as i") && window.shows("Start at 1.7"));

    let grip = |window: &Window, edge: &str| window.harness.get_by_label_contains(edge).rect().center();
    let per_second = (grip(&window, "End at") - grip(&window, "Start at")) / 0.8;
    for edge in ["Start at", "End at"] {
        let (from, to) = (grip(&window, edge), grip(&window, edge) - 1.4 * per_second);
        window.harness.hover_at(from);
        window.harness.drag_at(from);
        window.harness.hover_at(to);
        window.harness.drop_at(to);
        window.settle();
    }
    assert!(window.shows("As intended"));
    window.choose_from("This take", "Find the vowel automatically");
    assert!(window.shows("Heard as i"));
}

#[test]
fn a_folder_is_imported_by_its_textgrids_and_names_and_never_twice() {
    let mut window = with_visit(["-"; 5]);
    let folder = window.home.path().join("Návštěva 1");
    std::fs::create_dir(&folder).unwrap();
    write_wav(&folder.join("long.WAV"), &["a", "e", "a"].map(|vowel| padded(&spoken(vowel))).concat());
    let intervals = vec![(0.3, 1.1, "AAA".into()), (1.7, 2.5, "eee".into()), (3.1, 3.9, "aaa".into())];
    let mut grid = Vec::new();
    textgrid::write(&mut grid, 4.2, &[Tier { name: "words".into(), intervals }]).unwrap();
    let utf16 = format!("\u{feff}{}", String::from_utf8(grid).unwrap())
        .encode_utf16()
        .flat_map(u16::to_be_bytes)
        .collect::<Vec<_>>();
    std::fs::write(folder.join("long.textgrid"), utf16).unwrap();
    write_wav(&folder.join("A-1_iii_2.wav"), &padded(&spoken("i")));
    write_wav(&folder.join("unnamed.wav"), &padded(&spoken("o")));

    for report in ["Brought in 4 takes", "4 takes had been brought in before"] {
        window.choose_from("More", "Import recordings…");
        window.type_path(&folder);
        window.click("Use this folder");
        window.expect("unnamed.wav: neither its name nor a TextGrid names a prompt");
        window.dismiss_report(report);
        assert_eq!(window.tally(), "4 of 4");
    }
    assert!(window.shows("4 of 6 done"), "the second a is a sample of its own");
}

#[test]
fn a_recording_that_was_cut_short_is_imported_and_said_to_be() {
    let mut window = with_visit(["-"; 5]);
    let path = window.home.path().join("iii.wav");
    write_wav(&path, &padded(&spoken("i")));
    let file = std::fs::File::options().write(true).open(&path).unwrap();
    file.set_len(file.metadata().unwrap().len() - 2_000).unwrap();
    window.choose_from("More", "Import recordings…");
    window.type_path(&path);
    window.click("Open");
    window.expect("Brought in 1 take");
    assert!(window.shows("cut short"));
}

#[test]
fn the_vowel_of_a_given_syllable_is_found_though_another_is_louder() {
    let home = tempfile::tempdir().unwrap();
    let scorer = Scorers::default().load(&Records::at(home.path()), "five-vowels").unwrap();
    let syllable = |vowel, gain: f32| {
        [spoken(vowel)[..4_000].iter().map(|sample| gain * sample).collect(), vec![0.0; 900]].concat()
    };
    let word = padded(&[syllable("o", 0.5), syllable("e", 1.0), syllable("i", 0.5)].concat());
    let sound = Sound { samples: with_hiss(word), rate_hz: RATE_HZ };
    let heard = |syllable| {
        scorer
            .score(&sound, &Prompt { syllable, ..Prompt::new("", "a", Kind::Word) }, None)
            .verdict
            .ok()
            .map(|own| own.heard)
    };
    assert_eq!(
        [Some(1), None, Some(3), Some(4)].map(heard),
        [Some("o".into()), Some("e".into()), Some("i".into()), None]
    );
}

#[test]
fn the_vowel_space_is_that_of_the_formants_that_were_synthesized() {
    let home = tempfile::tempdir().unwrap();
    let records = Records::at(home.path());
    let visit = add_visit(&records, &add_client(&records, "A-1"), today(), FIVE, "Desk");
    let summary = Assessment::load(&records, visit, &Scorers::default().load(&records, "five-vowels").unwrap())
        .unwrap()
        .summary();
    let known = |vowel| voicemap::signal::synthesis::FIVE_VOWELS.iter().find(|own| own.0 == vowel).unwrap().1;
    let [[a1, a2, _], [i1, i2, _], [u1, u2, _]] = ["a", "i", "u"].map(known);
    let area_khz2 = (i1 * (a2 - u2) + a1 * (u2 - i2) + u1 * (i2 - a2)).abs() / 2e6;
    assert!((summary.area_khz2.unwrap() / area_khz2 - 1.0).abs() < 0.1, "{summary:?}");
    assert!((summary.centralization.unwrap() - (u2 + a2 + i1 + u1) / (i2 + a1)).abs() < 0.03, "{summary:?}");
}

#[test]
fn every_shipped_list_can_be_scored_by_a_shipped_map() {
    let home = tempfile::tempdir().unwrap();
    let (records, scorers) = (Records::at(home.path()), Scorers::default());
    let lists = lists::all(&records).unwrap();
    assert_eq!(lists.iter().map(|list| &list.name[..]).collect::<Vec<_>>(), ["English", "Czech", "Spanish"]);
    for list in lists {
        let scorer = scorers.shipped_for(&records, list.prompts.iter()).unwrap();
        assert!(list.prompts.iter().all(|prompt| scorer.knows(prompt)), "{}", list.name);
        assert!(Kind::ALL.iter().all(|kind| list.prompts.iter().any(|prompt| prompt.kind == *kind)));
    }
}

#[test]
fn progress_rescores_keeps_to_shared_prompts_and_flags_chance_and_the_microphone() {
    let mut window = Window::in_therapy();
    let (records, client) = (window.stored(), add_client(&window.stored(), "A-1"));
    let first = add_visit(&records, &client, today() - 4.months(), ["o", "o", "i", "o", "-"], "Laptop");
    // On this map, none of its prompts can be scored.
    records.write(|db| visits::save(db, &visits::Visit { scorer: "english-vowels".into(), ..first })).unwrap();
    add_visit(&records, &client, today(), FIVE, "Headset");
    window.open_client("A-1");
    window.click("Progress");
    assert!(window.shows("Of the 4 prompts in both visits, 2 landed as intended at first and 4 later. A difference of this size can come by chance"));
    assert!(
        window.shows("The microphone changed (Laptop, then Headset)")
            && window.shows("scored again from its recordings")
    );
}
