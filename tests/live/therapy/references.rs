//! A clinic's own reference, built in the window from real children's recordings, and groups.

use std::ops::ControlFlow;

use jiff::ToSpan;
use voicemap::practice::therapy::reference::{self, Voices};
use voicemap::practice::therapy::{Assessment, Group, Scorers, compare_with_group, import};
use voicemap::records::people::{self, Person};
use voicemap::records::prompt_lists::{Kind, Prompt};
use voicemap::records::visits::{self, Visit};
use voicemap::records::{Records, maps, references, today};

use super::{FIVE, WORDS, add_client, add_visit, word_file};
use crate::window::Window;

fn go_on(_: f32) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

/// Six of the words, which keeps the training short.
fn words() -> impl Iterator<Item = (&'static str, &'static str)> {
    WORDS.into_iter().filter(|(_, vowel)| ["iy", "eh", "ah", "oa", "uw", "uh"].contains(vowel))
}

/// An eleven-year-old's visit, with `said` giving the vowel that they say for each that is meant.
fn child(records: &Records, name: &str, speaker: &str, said: fn(&'static str) -> &'static str) {
    let client = Person { born: Some(today() - 11.years()), ..add_client(records, name) };
    let visit = Visit::new(client.id, today(), "h-words", "english-vowels");
    records.write(|db| people::save(db, &client).and_then(|()| visits::save(db, &visit))).unwrap();
    for (text, vowel) in words() {
        let prompt = Prompt::new(text, vowel, Kind::Word);
        records.write(|db| visits::add_item(db, &visit, &prompt)).unwrap();
        import::recordings(records, &visit, &[word_file(speaker, said(vowel))], Some(&prompt), &go_on).unwrap();
    }
}

#[test]
#[ignore = "needs VOICEMAP_DATA"]
fn a_reference_from_a_manifest_scores_a_child_three_ways_and_sets_them_against_a_group() {
    let mut window = Window::in_therapy();
    let listed = std::fs::read_dir(word_file("", "").parent().unwrap()).unwrap().flatten();
    let mut children: Vec<String> =
        listed.filter_map(|file| Some(file.file_name().to_str()?.strip_suffix("iy.flac")?.to_owned())).collect();
    children.retain(|speaker| speaker.starts_with(['b', 'g']));
    children.sort();
    let mut manifest = "path,speaker,label,age,sex,language\n".to_owned();
    for (speaker, (_, vowel)) in children[2..26].iter().flat_map(|speaker| words().map(move |word| (speaker, word))) {
        let sex = if speaker.starts_with('b') { "boy" } else { "girl" };
        manifest += &format!("{},{speaker},{vowel},11,{sex},American English\n", word_file(speaker, vowel).display());
    }
    let path = window.home.path().join("typical.csv");
    std::fs::write(&path, manifest).unwrap();
    window.click("References");
    window.type_into("Name of the reference", "Our clinic");
    window.click("Choose a manifest…");
    window.give_file(
        &path,
        "Open",
        "Learnt from 16 speakers aged 11, speaking American English. The 8 speakers kept aside",
    );
    window.screenshot("therapy-references");
    window.click("‹ Clients");
    assert!(window.shows("Add your first client"), "the manifest's speakers are no clients");

    child(&window.stored(), "A-1", &children[0], |vowel| vowel);
    child(&window.stored(), "B-2", &children[1], |vowel| match vowel {
        "iy" => "eh",
        "eh" => "iy",
        "ah" => "oa",
        "oa" => "uw",
        "uw" => "ah",
        same => same,
    });
    for (name, tally, standing) in
        [("A-1", "6 of 6", "Within the group’s own spread"), ("B-2", "1 of 6", "Further out than all 8")]
    {
        window.open_client(name);
        window.open_visit(today());
        window.choose_from("More", "Notes, date and map…");
        window.choose_from("Reference map", "Our clinic");
        window.click("Save");
        assert!(window.shows(&format!("As intended: {tally}")), "{}", window.words_with("As intended: "));
        window.click("Details");
        assert!(["MFCC: ", "PLP: ", "LPC: "].iter().all(|coding| window.shows(coding)));
        window.screenshot("therapy-codings");
        window.click("Done");
        window.click("Compare with a group…");
        window.expect("Distance");
        assert!(window.shows(standing), "{}", window.words_with("speakers"));
        window.screenshot("therapy-group");
        window.click("Done");
        window.click("‹ Clients");
    }

    window.click("References");
    window.click("Delete…");
    window.click("Delete for good");
    assert_eq!(
        std::fs::read_dir(window.stored().folder().join("audio")).unwrap().count(),
        12,
        "only the clients' takes stay"
    );
    window.click("‹ Clients");
    window.open_visit(today());
    assert!(window.shows("This map stands in for the visit’s own"));
}

#[test]
fn a_reference_from_clients_is_split_by_speaker_and_no_one_is_compared_with_themselves() {
    let home = tempfile::tempdir().unwrap();
    let (records, scorers) = (Records::at(home.path()), Scorers::default());
    let build = || reference::build(&records, &scorers, "Ours", &Voices::Clients { language: String::new() }, &go_on);
    let mut visits = Vec::new();
    for number in 0..6 {
        if number == 5 {
            assert_eq!(build().unwrap_err().to_string(), "it takes 6 speakers with recordings, and there are 5");
            assert_eq!(records.read(references::list).unwrap(), []);
        }
        let client = Person { typical: true, ..add_client(&records, &format!("T-{number}")) };
        records.write(|db| people::save(db, &client)).unwrap();
        visits.push(add_visit(&records, &client, today(), FIVE, "Desk"));
    }
    let scorer = scorers.load(&records, &Scorers::key_of(&build().unwrap())).unwrap();
    let trained_on = |visit: &Visit| records.read(|db| maps::trained_on(db, visit.person)).unwrap().len();
    assert_eq!(visits.iter().map(trained_on).collect::<Vec<_>>(), [3, 0, 3, 3, 0, 3]);

    let compare = |visit: &Visit| {
        let assessment = Assessment::load(&records, visit.clone(), &scorer).unwrap();
        compare_with_group(&records, &scorer, &assessment, &Group::default(), &go_on).map_err(String::from)
    };
    assert!(compare(&visits[0]).unwrap_err().contains("the map learnt from this client"));
    assert!(compare(&visits[1]).is_ok());
    people::delete(&records, visits[4].person, false).unwrap();
    assert!(compare(&visits[1]).unwrap_err().contains("no one in this group"));
}
