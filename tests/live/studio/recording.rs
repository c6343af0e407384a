//! Corpora, speakers, the prompter and the sound check, with a synthesized voice.

use egui_kittest::kittest::{NodeT, Queryable};
use voicemap::live::{Recording, Storage};
use voicemap::records::corpora::takes::Slot;

use super::Studio;
use crate::waiting::wait_until;
use crate::window::{RATE_HZ, Setting, Window, spoken, with_hiss};

/// Two prompts in two emotions, and one speaker.
fn small_corpus() -> Studio {
    let mut studio = Studio::of(Window::open());
    studio.make_corpus("Pilot", "One\nTwo", &["pleasure", "sadness"]);
    studio.press("Save");
    studio.add_speaker("A-17");
    studio
}

fn at_peak(peak: f32) -> Vec<f32> {
    let vowel = spoken("a");
    let own = vowel.iter().fold(0.0, |own, sample| sample.abs().max(own));
    vowel.iter().map(|sample| (sample * peak / own).clamp(-1.0, 1.0)).collect()
}

fn audio_files(studio: &Studio) -> usize {
    std::fs::read_dir(studio.records().folder().join("audio")).unwrap().count()
}

#[test]
fn a_corpus_takes_its_prompts_from_a_file_and_no_speaker_without_consent() {
    let mut studio = Studio::of(Window::open());
    studio.screenshot("studio-empty");
    assert_eq!(studio.harness.run(), 1, "it asked to be repainted");
    studio.press("New corpus");
    studio.type_into("Other emotions", " Relief; anger ,relief");
    let list = studio.home.path().join("lines.csv");
    std::fs::write(&list, "\u{feff}No;Text\r\n1;Oh, it’s you\r\n2;Again\r\n3;Again\r\n").unwrap();
    studio.click("Load from a file…");
    studio.type_path(&list);
    studio.click("Open");
    studio.expect("10 takes for each speaker");
    studio.click("Repeats");
    studio.click("3");
    studio.screenshot("studio-plan");
    studio.press("Save");
    let plan = studio.corpus().plan;
    assert_eq!(plan.emotions, ["neutral", "anger", "pleasure", "sadness", "relief"]);
    assert_eq!((plan.prompts.join("|"), plan.repeats), ("Oh, it’s you|Again".to_owned(), 3));

    studio.press("Add a speaker");
    assert!(studio.harness.get_by_label("Save").accesskit_node().is_disabled());
    studio.screenshot("studio-speaker");
    studio.click("Spoken");
    studio.press("Save");
    assert!(studio.shows(": Spoken") && studio.shows("relief, Again: 0 of 3"));
}

#[test]
fn a_flagged_take_is_redone_either_can_count_and_work_resumes_where_it_stopped() {
    let mut studio = small_corpus();
    studio.press("Record");
    studio.press("Start");
    studio.say_take(&at_peak(2.0));
    assert!(studio.shows("Last take: clipped") && studio.shows("Say: Two"));
    studio.screenshot("studio-flagged");
    studio.press("Redo");
    assert!(studio.shows("Say: One"));
    studio.say_take(&at_peak(0.3));
    assert!(studio.shows("Last take: clean") && studio.shows("3 left"));

    studio.press("Live");
    wait_until("nothing is recorded on another tab", || studio.session().recording() == Recording::Idle);
    let mut studio = Studio::of(Setting { home: studio.home.clone(), ..Setting::default() }.open());
    let counts = |studio: &Studio| studio.corpus().takes.iter().map(|take| take.counts).collect::<Vec<_>>();
    assert_eq!(counts(&studio), [false, true]);
    studio.press("neutral, One: 1 of 1");
    studio.press("Take 1");
    studio.press("Make this one count");
    assert_eq!(counts(&studio), [true, false]);

    let before = studio.corpus().takes[0].take.bounds_s.unwrap();
    let handle = studio.harness.get_by_label_contains("End at").rect().center();
    let target = handle - egui::vec2(120.0, 0.0);
    studio.harness.drag_at(handle);
    studio.harness.run();
    studio.harness.hover_at(target);
    studio.harness.run();
    studio.harness.drop_at(target);
    studio.settle();
    let after = studio.corpus().takes[0].take.bounds_s.unwrap();
    assert!(after[0] == before[0] && after[1] < before[1] - 0.3, "{before:?} {after:?}");
    studio.screenshot("studio-takes");

    studio.press("Delete");
    assert_eq!(counts(&studio), [true]);
    studio.press("Undo");
    assert!(studio.shows("neutral, One: 1 of 1, flagged"));
    studio.press("Go on recording");
    assert!(studio.shows("Say: Two") && studio.shows("Neutral"));
}

#[test]
fn takes_by_key_follow_a_shuffled_order_without_the_trail_and_go_with_their_speaker() {
    let mut studio = small_corpus();
    studio.press("Record");
    assert!(studio.shows("The live emotion map"));
    studio.press("Emotion trail");
    studio.click("Options");
    studio.click("Shuffled");
    studio.screenshot("studio-options");
    studio.click("By click or key");
    studio.press("Done");
    assert!(!studio.shows("The live emotion map"));
    for _ in 0..4 {
        studio.harness.key_press(egui::Key::Space);
        studio.harness.run();
        studio.feed(&with_hiss([vec![0.0; 4_000], spoken("e"), vec![0.0; 4_000]].concat()));
        studio.click("Stop");
        studio.feed(&with_hiss(vec![0.0; 6_000]));
        wait_until("the take is kept", || studio.session().recording() == Recording::Idle);
        studio.settle();
    }
    studio.press("Done");
    let mut corpus = studio.corpus();
    let person = corpus.speakers[0].person.id;
    assert_eq!(corpus.takes.iter().map(|take| take.slot.clone()).collect::<Vec<_>>(), corpus.plan.slots(person));
    corpus.plan.repeats = 10;
    let changes = |slots: Vec<Slot>| slots.windows(2).filter(|pair| pair[0].emotion != pair[1].emotion).count();
    assert!(changes(corpus.plan.slots(person)) > 3);
    corpus.plan.shuffled = false;
    assert_eq!((changes(corpus.plan.slots(person)), audio_files(&studio)), (1, 4));

    studio.click("Speaker…");
    studio.press("They withdraw their consent…");
    studio.press("Delete for good");
    assert_eq!((studio.corpus().speakers.len(), audio_files(&studio)), (0, 0));
    let database = std::fs::read(studio.records().folder().join("records.sqlite")).unwrap();
    assert!(!database.windows(4).any(|bytes| bytes == b"A-17"));
}

#[test]
fn an_unplugged_microphone_stops_the_prompter_and_says_so() {
    let mut studio = small_corpus();
    studio.press("Record");
    studio.press("Start");
    studio.feed(&with_hiss([vec![0.0; 8_000], spoken("a")].concat()));
    studio.tap = studio.inlet.connect_render(RATE_HZ, 1);
    studio.expect("No sound is coming in");
    studio.expect("Last take: cut off");
    assert!(studio.shows("The microphone was disconnected") && studio.shows("Start"));
}

#[test]
fn the_sound_check_judges_the_headroom_and_the_room_and_stores_nothing() {
    let mut studio = small_corpus();
    studio.press("Sound check");
    for (button, hiss, peak, words) in [
        ("Begin", 1e-3, 0.25, ["was 12 dB under the limit. Keep", "The room is quiet enough"]),
        ("Check again", 2e-2, 0.8, ["Close to clipping", "The room is noisy"]),
    ] {
        studio.press(button);
        let mut random = fastrand::Rng::with_seed(1);
        wait_until("the room has been measured", || {
            studio.feed(&(0..8_000).map(|_| hiss * (random.f32() - 0.5)).collect::<Vec<_>>());
            studio.harness.run();
            studio.shows("at your loudest, with anger")
        });
        studio.say_take(&at_peak(peak));
        words.iter().for_each(|words| studio.expect(words));
    }
    studio.screenshot("studio-sound-check");
    assert_eq!(audio_files(&studio), 0);
}

#[test]
fn training_can_be_cancelled_and_a_deleted_corpus_leaves_no_audio_and_no_map() {
    let endless_download = |progress: &mut dyn FnMut(u64, u64) -> std::ops::ControlFlow<()>| {
        wait_until("it is cancelled", || progress(0, 1).is_break());
        Err("it was cancelled".to_owned())
    };
    let storage = Storage { download_encoder: endless_download, ..Setting::default().storage };
    let mut studio = Studio::of(Setting { storage, home: small_corpus().home.clone(), ..Setting::default() }.open());
    studio.press("Record");
    studio.press("Start");
    for (letter, gain) in [("a", 0.3), ("o", 0.4), ("e", 1.0), ("i", 1.2)] {
        studio.say_take(&spoken(letter).iter().map(|sample| gain * sample).collect::<Vec<_>>());
    }
    studio.press("Done");
    studio.press("3  Map");
    studio.click("Neural");
    studio.click("Train a map on this corpus");
    studio.click("Cancel");
    wait_until("the training has ended", || {
        studio.harness.run();
        !studio.shows("Training a map")
    });
    assert!(studio.shows("No map yet") && studio.session().report().is_none());

    studio.click("Standard");
    studio.click("Train a map on this corpus");
    studio.expect("A score takes two named speakers");
    let maps = |studio: &Studio| std::fs::read_dir(studio.records().folder().join("maps")).unwrap().count();
    assert_eq!((audio_files(&studio), maps(&studio)), (4, 1));
    studio.click("More…");
    studio.click("Delete this corpus…");
    studio.press("Delete for good");
    studio.expect("Record emotional speech");
    assert_eq!((audio_files(&studio), maps(&studio)), (0, 0));
}
