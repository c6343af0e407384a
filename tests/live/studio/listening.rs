//! Listening tests: the agreement that is shown, and the web page for listeners elsewhere.

use voicemap::formats::audio::{Sound, write_wav};

use super::Studio;
use crate::window::{RATE_HZ, Window, spoken};

/// A manifest with these further columns, and a short recording for each row, each a sample longer than the last.
fn imported(columns: &str, rows: &[String]) -> Studio {
    let mut studio = Studio::of(Window::open());
    let mut manifest = format!("path,speaker,{columns}\n");
    for (number, row) in rows.iter().enumerate() {
        let sound = Sound { samples: spoken("a")[..2_000 + number].to_vec(), rate_hz: RATE_HZ };
        let mut file = std::fs::File::create(studio.home.path().join(format!("angry-{number}.wav"))).unwrap();
        write_wav(&mut file, &sound).unwrap();
        manifest += &format!("angry-{number}.wav,A-17,{row}\n");
    }
    let path = studio.home.path().join("pilot.csv");
    std::fs::write(&path, manifest).unwrap();
    studio.click("Import recordings…");
    studio.choose(&path, &format!("Added {} recording", rows.len()));
    studio.press("2  Listening test");
    studio
}

#[test]
fn agreement_matches_a_hand_calculation_and_a_threshold_keeps_takes() {
    // Pairs that agree: 12, 6, 4, 12 and 2 of 12, so 0.6. The answers' shares are 0.5, 0.4 and 0.1, so chance gives
    // 0.42, and kappa is 0.18 / 0.58. For anger against the rest, 12, 6, 4, 12 and 6 pairs and a chance of 0.5 give 1 / 3.
    let rows =
        ["anger,4,0,0", "anger,3,1,0", "anger,2,2,0", "fear,0,4,0", "fear,1,1,2", "fear,0,0,0"].map(String::from);
    let mut studio = imported("label,votes_anger,votes_fear,votes_other", &rows);
    let agreement = studio.corpus().agreement();
    let anger = &agreement.emotions[0];
    assert!(
        (agreement.kappa.unwrap() - 0.18 / 0.58).abs() < 1e-5 && (anger.kappa.unwrap() - 0.333_33).abs() < 1e-4,
        "{agreement:?}"
    );
    assert_eq!((anger.as_meant, anger.mistaken_for.as_deref()), (Some(0.75), Some("fear")));
    assert!(studio.shows("70 % of 20 answers") && studio.shows("is fair: Fleiss’ kappa 0.31"));

    assert!(studio.shows("6 of 6 takes kept") && studio.shows("1 of them not rated"));
    studio.click("Takes to keep");
    studio.press("Keep if three quarters agree");
    assert!(studio.shows("4 of 6 takes kept"));
    assert_eq!(studio.records().read(voicemap::records::corpora::examples).unwrap().len(), 4);
}

#[cfg(target_os = "linux")]
#[test]
fn the_web_page_is_blind_resumes_and_its_answers_are_counted_once() {
    use super::browser::Browser;
    use crate::waiting::wait_until;

    const ODD: &str = "</script><b>calm";
    let mut studio = imported("label", &["anger", ODD, "anger"].map(String::from));
    let [page, downloads, profile] =
        ["listening-test-1", "answers", "profile"].map(|name| studio.home.path().join(name));
    studio.click("Export a web page…");
    let home = studio.home.path().to_owned();
    studio.choose(&home, "The listening test is ready");
    let html = std::fs::read_to_string(page.join("index.html")).unwrap();
    assert!(!html.contains("A-17") && !html.contains("angry") && !html.contains("http:") && !html.contains("https:"));
    for file in std::fs::read_dir(page.join("audio")).unwrap() {
        let name = file.unwrap().file_name().into_string().unwrap();
        assert!(name.strip_suffix(".wav").unwrap().bytes().all(|digit| digit.is_ascii_hexdigit()), "{name}");
    }

    std::fs::create_dir(&downloads).unwrap();
    let browser = Browser::start(&profile, &downloads);
    let begin = |name: &str| {
        browser.open(&page.join("index.html"));
        browser.type_into("#name", name);
        browser.click("#begin");
    };
    // The first take is heard as the first choice, the second as the second, and the third as none of these.
    let answer = |mistake: usize| {
        wait_until("the take has played", || {
            browser.value_of("document.querySelector('#choices button').disabled") == false
        });
        let take = (browser.value_of("audio.duration").as_f64().unwrap() * f64::from(RATE_HZ)).round() as usize - 2_000;
        browser.click(&format!("#choices button:nth-child({})", (take + mistake) % 3 + 1));
    };
    let save = |files: usize| {
        browser.click("#save");
        let is_saved = |file: &std::fs::DirEntry| file.path().extension().is_some_and(|own| own == "json");
        wait_until("the answers are saved", || {
            std::fs::read_dir(&downloads).unwrap().flatten().filter(is_saved).count() == files
        });
    };
    let shows = |words: &str| browser.value_of("document.body.innerText").as_str().unwrap().contains(words);
    begin("L-4");
    assert!(shows("Recording 1 of 3") && shows(ODD));
    answer(0);
    save(1);
    begin(" l-4 ");
    assert!(shows("Recording 2 of 3"));
    answer(1);
    browser.click("#back");
    answer(0);
    answer(0);
    assert!(shows("Thank you"));
    save(2);

    for words in ["New answers: 3. Counted before: 1.", "New answers: 0. Counted before: 4."] {
        studio.click("Import answers…");
        studio.choose(&downloads, words);
    }
    let corpus = studio.corpus();
    let votes: Vec<_> = corpus.takes.iter().map(|take| take.tally.clone().into_iter().collect::<Vec<_>>()).collect();
    assert_eq!(
        (corpus.listeners.len(), votes),
        (1, ["anger", ODD, ""].map(|answer| vec![(answer.to_owned(), 1)]).into())
    );

    let mut other = imported("label", &["anger".to_owned()]);
    other.click("Import answers…");
    other.choose(&downloads, "these answers are for another corpus");
}
