//! The real program on a virtual microphone.

use std::io::{BufRead, BufReader, Read};
use std::process::{Output, Stdio};

use serde_json::Value;
use voicemap::live::SMALLEST_WINDOW;
use voicemap::signal::synthesis::{FIVE_VOWELS, vowel};

use crate::mouse::Mouse;
use crate::room::{RATE_HZ, Room};
use crate::waiting::wait_until;
use crate::window::with_hiss;
use crate::xvfb::{Running, start_screen};

fn succeeded(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn failed(output: Output) -> String {
    assert!(!output.status.success());
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn devices_lists_the_microphone_and_no_copy_of_the_speakers() {
    let listing = succeeded(Room::with_microphone().voicemap(&["devices"]).output().unwrap());
    let (inputs, outputs) = listing.split_once("Outputs").unwrap();
    assert!(inputs.contains("Virtual-microphone") && !inputs.contains("speakers"), "{listing}");
    assert!(outputs.contains("speakers"), "{listing}");
}

#[test]
fn listen_hears_the_pitch_and_the_vowel_spoken_into_a_microphone() {
    let room = Room::with_microphone();
    let ah = [vowel(RATE_HZ, 0.8, 130.0, FIVE_VOWELS[0].1), vec![0.0; RATE_HZ as usize / 2]].concat();
    let _speaker = room.speak(&with_hiss(ah.repeat(60)));
    let printed = succeeded(room.voicemap(&["listen", "--device", "virtual", "--seconds", "6"]).output().unwrap());

    let lines: Vec<Value> = printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let frames: Vec<_> = lines.iter().filter(|line| line["type"] == "frame").collect();
    assert!((590..=600).contains(&frames.len()), "{} frames", frames.len());
    assert!(frames.is_sorted_by(|a, b| a["time_s"].as_f64() < b["time_s"].as_f64()));
    let right =
        |frame: &&&Value| frame["f0_hz"].as_f64().is_some_and(|hz| (hz - 130.0).abs() < 2.0) && frame["vowel"] == "a";
    assert!(frames.iter().filter(right).count() > 150, "{printed}");
    assert!(
        frames.iter().filter(|frame| frame.get("f0_hz") == Some(&Value::Null)).count() > 100,
        "the pauses have no pitch"
    );
    assert!(lines.iter().any(|line| line["type"] == "utterance"));
}

#[test]
fn listen_loses_no_sound_when_a_busy_server_delivers_it_late() {
    let room = Room::with_microphone();
    let ah = [vowel(RATE_HZ, 0.6, 130.0, FIVE_VOWELS[0].1), vec![0.0; RATE_HZ as usize]].concat();
    let _speaker = room.speak(&with_hiss(ah[..RATE_HZ as usize].repeat(60)));
    let mut listen = Running(room.voicemap(&["listen", "--seconds", "7"]).stdout(Stdio::piped()).spawn().unwrap());
    let mut starts_s = Vec::new();
    for line in BufReader::new(listen.0.stdout.take().unwrap()).lines() {
        let line: Value = serde_json::from_str(&line.unwrap()).unwrap();
        if line["type"] == "utterance" {
            starts_s.push(line["start_s"].as_f64().unwrap());
            if starts_s.len() == 2 {
                room.hold_up_server();
            }
        }
    }
    // The first may have been under way when listening began.
    assert!(
        starts_s.len() >= 5 && starts_s[1..].windows(2).all(|pair| (pair[1] - pair[0] - 1.0).abs() < 0.04),
        "{starts_s:?}"
    );
}

#[test]
fn listen_says_when_there_is_no_microphone_or_none_of_that_name() {
    let room = Room::without_microphone();
    assert!(failed(room.voicemap(&["listen", "--seconds", "1"]).output().unwrap()).contains("no microphone"));
    room.plug_in();
    let message = failed(room.voicemap(&["listen", "--device", "Headset", "--seconds", "1"]).output().unwrap());
    assert!(message.contains("Headset") && message.contains("Virtual-microphone"), "{message}");
}

#[test]
fn listen_fails_when_its_microphone_is_unplugged() {
    let room = Room::with_microphone();
    let mut listen = Running(room.voicemap(&["listen"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(listen.0.stdout.take().unwrap()).lines();
    lines.next().unwrap().unwrap();
    room.unplug();
    assert!(lines.take(9_000).count() < 9_000, "it went on listening");

    let mut message = String::new();
    listen.0.stderr.take().unwrap().read_to_string(&mut message).unwrap();
    assert!(message.contains("disconnected") && !listen.0.wait().unwrap().success(), "{message}");
}

#[test]
fn the_app_never_echoes_and_picks_a_microphone_up_whenever_it_comes_back() {
    let (mut room, (_screen, display)) = (Room::without_microphone(), start_screen());
    let _app = Running(room.voicemap(&[]).env("DISPLAY", display).spawn().unwrap());
    room.plug_in();
    wait_until("the app records", || room.recorders() == 1);
    assert_eq!(room.players(), 0);

    room.unplug();
    wait_until("the app lets go of what the server put in the microphone's place", || room.recorders() == 0);
    room.plug_in();
    wait_until("the app records again", || room.recorders() == 1);

    room.stop_server();
    room.start_server();
    room.plug_in();
    wait_until("the app finds the new server", || room.recorders() == 1);
    assert_eq!(room.players(), 0);
}

#[test]
fn the_demo_plays_without_opening_the_microphone() {
    let (room, (_screen, display)) = (Room::with_microphone(), start_screen());
    let _app = Running(room.voicemap(&["--demo"]).env("DISPLAY", display).spawn().unwrap());
    wait_until("the demo plays", || room.players() == 1);
    assert_eq!(room.recorders(), 0);
}

#[test]
fn a_recording_that_cannot_be_read_is_named_before_any_window_opens() {
    let room = Room::without_microphone();
    let path = room.folder.path().join("notes.wav");
    std::fs::write(&path, "not sound").unwrap();
    assert!(failed(room.voicemap(&[]).arg(path).output().unwrap()).contains("notes.wav"));
}

#[test]
fn the_app_records_the_microphones_own_samples_until_it_is_unplugged_and_plays_them() {
    let (room, (_screen, display)) = (Room::with_microphone(), start_screen());
    let (home, mouse) = (room.folder.path(), Mouse::in_new_corpus(room.folder.path(), &display));
    let settings = serde_json::json!({"version": 1, "preferences": {"window_size": SMALLEST_WINDOW}});
    std::fs::write(home.join("settings.json"), settings.to_string()).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let input: Vec<i16> = (0..100 * RATE_HZ).map(|_| random.i16(-40..40)).collect();
    let _speaker = room.speak(&input.iter().map(|&sample| f32::from(sample) / 32_768.0).collect::<Vec<_>>());
    let _app = Running(room.voicemap(&[]).env("DISPLAY", &display).spawn().unwrap());
    wait_until("the app listens", || room.recorders() == 1);

    let take = mouse.begin_take(&mut || ());
    let path = mouse.records.audio_path(&take);
    wait_until("a second is on the disk", || path.metadata().unwrap().len() > 4 * u64::from(RATE_HZ));
    room.unplug();
    wait_until("the take is kept", || mouse.kept().len() == 1);
    let mut file = hound::WavReader::open(path).unwrap();
    let hound::WavSpec { channels, sample_rate, bits_per_sample, .. } = file.spec();
    assert_eq!((channels, sample_rate, bits_per_sample), (2, RATE_HZ, 16));
    let samples: Vec<i16> = file.samples().map(Result::unwrap).step_by(2).collect();
    let first = input.windows(20).position(|part| part == &samples[..20]).unwrap();
    assert!(samples == input[first..][..samples.len()]);
    assert_eq!(mouse.kept()[0].microphone.as_deref(), Some("Virtual-microphone"));

    room.plug_in();
    wait_until("the app listens again", || room.recorders() == 1);
    let heard = home.join("heard.raw");
    let mut ear = room.command("parec");
    let _ear = Running(
        ear.args([
            "--device=speakers.monitor",
            "--channels=1",
            "--format=s16ne",
            &format!("--rate={RATE_HZ}"),
            "--latency-msec=200",
        ])
        .arg(&heard)
        .spawn()
        .unwrap(),
    );
    let ending: &[u8] = bytemuck::cast_slice(&samples[samples.len() - 50..]);
    let times_played =
        || std::fs::read(&heard).unwrap_or_default().windows(ending.len()).filter(|part| *part == ending).count();
    for times in 1..=3 {
        wait_until("the take has been played to its end", || {
            // The one is what speaks into the microphone.
            if room.players() == 1 {
                mouse.click(mouse.places[3]);
            }
            times_played() >= times
        });
    }
    assert!(room.clients() <= 5, "the app keeps connections that it no longer uses: {}", room.clients());
}
