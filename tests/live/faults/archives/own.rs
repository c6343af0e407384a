//! Whatever goes into the records comes out of an export, and no one's text decides where.

use std::fs;

use fastrand::Rng;
use voicemap::formats::audio::{Sound, write_wav};
use voicemap::records::corpora::{self, Plan, listeners, speakers};
use voicemap::records::people::{self, Person, Role};
use voicemap::records::prompt_lists::{self, Kind, Medium, Prompt};
use voicemap::records::takes::Take;
use voicemap::records::visits::{self, Ruling, Visit};
use voicemap::records::{Error, Id, Records, Transaction, emotions, today};

use super::{Computer, assert_portable, files_under, go_on};
use crate::fuzzing::rounds;

/// What people type, and what has broken other programs.
const AWKWARD: [&str; 20] = [
    "'); DROP TABLE takes;--",
    "\"",
    "?1",
    "%_",
    "../../..",
    "/",
    "\\",
    "C:",
    "CON",
    "nul.",
    "a\0b",
    "<>|*?",
    " ",
    "\n",
    "Ελένη",
    "АННА",
    "анна",
    "雨",
    "e\u{301}",
    "𝒜𝒜𝒜𝒜𝒜𝒜𝒜𝒜",
];

fn text(random: &mut Rng) -> String {
    let text: String = (0..random.u8(1..4)).map(|_| random.choice(AWKWARD).unwrap()).collect();
    text.repeat(if random.u8(..5) == 0 { 40 } else { 1 })
}

/// Fills the records with awkward text, and returns the clients and the corpus.
fn fill(records: &Records, random: &mut Rng) -> (Vec<Person>, Plan) {
    let scratch = records.scratch().unwrap();
    let person = |role, random: &mut Rng| Person {
        name: text(random),
        language: text(random),
        notes: text(random),
        born: random.bool().then(today),
        ..Person::new(role)
    };
    let add_take = |db: &Transaction, person: Id, prompt: &str, random: &mut Rng| {
        let (file, samples) =
            (scratch.path().join("take"), (0..random.usize(400..800)).map(|_| random.f32()).collect());
        write_wav(&mut fs::File::create(&file).unwrap(), &Sound { samples, rate_hz: 8_000 }).unwrap();
        let (microphone, bounds_s) = (Some(text(random)), random.bool().then(|| [random.f64() / 100.0, 0.04]));
        let take = Take { microphone, bounds_s, ..Take::of_file(person, prompt, text(random).as_ref()) };
        records.adopt(db, &take, &file).map(|()| take.id)
    };
    let clients: Vec<Person> = (0..random.u8(1..4)).map(|_| person(Role::Client, random)).collect();
    let emotions = vec![text(random).to_lowercase() + "x", "anger".to_owned()];
    let plan =
        Plan { name: text(random), emotions, prompts: vec![text(random)], licence: text(random), ..Plan::new("") };
    let filling = |db: &Transaction| {
        let prompts = [(); 2].map(|()| Prompt::new(&text(random), &text(random), Kind::Word));
        prompt_lists::save(db, Id::random(), &text(random), &prompts)?;
        prompt_lists::set_medium(db, prompts[0].id, Medium::Picture, Some(text(random).as_bytes()))?;
        for client in &clients {
            people::save(db, client)?;
            let visit = Visit { notes: text(random), ..Visit::new(client.id, today(), &text(random), &text(random)) };
            visits::save(db, &visit)?;
            for prompt in &prompts[..random.usize(..=2)] {
                let take = add_take(db, client.id, &prompt.text, random)?;
                visits::attach(db, take, visits::add_item(db, &visit, prompt)?)?;
                visits::set_ruling(db, take, Some(&Ruling::Heard(text(random))))?;
            }
            emotions::add(db, add_take(db, client.id, "", random)?, emotions::Purpose::Say, &text(random))?;
        }
        corpora::create(db, &plan)?;
        let (speaker, listener) =
            (person(Role::Speaker, random), listeners::Listener { id: Id::random(), name: text(random) });
        speakers::save(db, plan.id, &speaker, &text(random))?;
        listeners::add(db, plan.id, &listener)?;
        for slot in plan.slots(speaker.id) {
            let take = add_take(db, speaker.id, &slot.prompt, random)?;
            corpora::takes::attach(db, take, &slot)?;
            listeners::vote(db, listener.id, take, &slot.emotion)?;
        }
        Ok(())
    };
    records.write(filling).unwrap();
    (clients, plan)
}

#[test]
fn any_records_come_through_a_backup_unchanged_and_a_client_comes_alone() {
    for seed in 0..rounds(10, 500) {
        let [here, restored, colleague] = [(); 3].map(|()| Computer::new());
        let (clients, _) = fill(&here.records, &mut Rng::with_seed(seed));
        let (backup, (rows, files)) = (here.export(None), here.contents());
        for _ in 0..2 {
            assert_eq!(restored.import(&backup), Ok(0), "seed {seed}");
            assert!(restored.contents() == (rows.clone(), files.clone()), "seed {seed}");
        }

        assert_eq!(colleague.import(&here.export(Some(clients[0].id))), Ok(0));
        assert_eq!(colleague.records.read(|db| people::list(db, Role::Client)).unwrap(), clients[..1]);
        // What came is exactly what deleting that client takes away.
        people::delete(&here.records, clients[0].id, true).unwrap();
        let [(mut left_rows, mut left_files), (came_rows, came_files)] = [here.contents(), colleague.contents()];
        left_rows.extend(came_rows);
        left_rows.sort();
        left_files.extend(came_files);
        assert!((left_rows, left_files) == (rows, files), "seed {seed}");
    }
}

#[test]
fn no_ones_text_decides_where_a_file_goes_or_makes_a_name_that_a_system_refuses() {
    for seed in 0..rounds(20, 500) {
        let here = Computer::new();
        let (_, plan) = fill(&here.records, &mut Rng::with_seed(seed));
        let desk = here.disk.path().join("user/desk");
        let [data, page] = [corpora::export, corpora::export_page].map(|export| {
            let out = corpora::unused_folder(&desk, &plan.name);
            assert_eq!((export(&here.records, plan.id, &out, &go_on).unwrap().takes, out.parent()), (2, Some(&*desk)));
            files_under(&out).len()
        });
        let (_, files) = here.contents();
        assert_portable(&files);
        let others = files.keys().filter(|path| !path.starts_with("user/home/records/audio/"));
        assert_eq!((others.count(), data, page), (10, 7, 3), "seed {seed}");
    }
}

#[test]
fn a_change_that_fails_leaves_none_of_its_files() {
    let (here, map) = (Computer::new(), voicemap::catalog::map("five-vowels").unwrap());
    let (client, scratch) = (Person::new(Role::Client), here.records.scratch().unwrap());
    let staged = scratch.path().join("take");
    fs::write(&staged, "sound").unwrap();
    let failure = here.records.write(|db| {
        people::save(db, &client)?;
        here.records.adopt(db, &Take::new(client.id, ""), &staged)?;
        here.records.keep_map(db, &map, &[client.id], true)?;
        Err::<(), _>(Error::refused("too late"))
    });
    assert_eq!((failure.unwrap_err().to_string(), here.contents()), ("too late".to_owned(), Default::default()));
}
