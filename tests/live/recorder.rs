//! The recorder and playback, from the tap to the records.

use voicemap::formats::audio::{self, Resolution, WavFormat};
use voicemap::live::{Cue, Ending, Preferences, Recording, Session};
use voicemap::records::people::{self, Person, Role};
use voicemap::records::takes::{self, Flags, Take};
use voicemap::records::{Id, Records};
use voicemap::signal::synthesis::{FIVE_VOWELS, Gesture, Voice};

use crate::waiting::wait_until;
use crate::window::{RATE_HZ, Setting, Window, sentence, spoken, with_hiss};

pub const HANDS_FREE: Ending = Ending::AfterPause { pause_s: 0.8 };

pub fn quiet(seconds: f32) -> Vec<f32> {
    vec![0.0; (seconds * RATE_HZ as f32) as usize]
}

pub fn between_pauses(speech: &[f32]) -> Vec<f32> {
    with_hiss([&quiet(0.5), speech, &quiet(0.5)].concat())
}

impl Window {
    pub fn kept_records(&self) -> Records {
        self.session().clerk().records().clone()
    }

    pub fn with_session<T>(&mut self, work: impl FnOnce(&mut Session) -> T) -> T {
        work(&mut self.harness.state_mut().session)
    }

    /// For someone new.
    pub fn cue(&self, ending: Ending) -> Cue {
        let person = Person::new(Role::Speaker);
        self.kept_records().write(|db| people::save(db, &person)).unwrap();
        Cue::new(person.id, "Good morning", ending, |_, _| Ok(()))
    }

    pub fn start_take(&mut self, ending: Ending) -> Id {
        let cue = self.cue(ending);
        self.with_session(|session| session.record(cue))
    }

    pub fn outcome_of(&self, id: Id) -> Result<Take, String> {
        wait_until("the take is over", || self.session().recording() == Recording::Idle);
        self.session().take_outcome(id).unwrap()?;
        Ok(self.kept_records().read(|db| takes::get(db, id)).unwrap())
    }

    /// Ends it by closing the window, so that it has no post-roll.
    pub fn take_of(&mut self, feed: impl FnOnce(&mut Self)) -> Take {
        let id = self.start_take(Ending::ByHand);
        feed(self);
        self.with_session(|session| [false, true].map(|listening| session.set_listening(listening)));
        self.outcome_of(id).unwrap()
    }

    pub fn samples_of(&self, take: &Take) -> Vec<f32> {
        audio::read(self.kept_records().audio_path(take)).unwrap().samples
    }

    pub fn audio_files(&self) -> usize {
        std::fs::read_dir(self.kept_records().folder().join("audio")).unwrap().count()
    }
}

#[test]
fn a_take_holds_the_devices_own_samples_at_its_rate_and_resolution() {
    for (resolution, bits, channel) in
        [(Resolution::Bits16, 16, None), (Resolution::Bits24, 24, Some(2)), (Resolution::Float, 32, None)]
    {
        let mut window =
            Setting { preferences: Preferences { channel, ..Preferences::default() }, ..Setting::default() }.open();
        window.tap = window.inlet.connect_device(WavFormat { rate_hz: 44_100, channels: 3, resolution });
        let (mut random, full) = (fastrand::Rng::with_seed(1), 1 << (bits.min(24) - 1));
        let mut numbers: Vec<i32> = (0..3 * 9_001).map(|_| random.i32(-full..full)).collect();
        numbers[..6].copy_from_slice(&[-full, -full, -full, full - 1, full - 1, full - 1]);
        let scale = if bits == 32 { 1.7 } else { 1.0 } / full as f32;
        let input: Vec<f32> = numbers.iter().map(|&number| number as f32 * scale).collect();
        let take = window.take_of(|window| window.tap.push(9_001, 3, |frame, channel| input[3 * frame + channel]));

        let mut file = hound::WavReader::open(window.kept_records().audio_path(&take)).unwrap();
        let hound::WavSpec { channels, sample_rate, bits_per_sample, .. } = file.spec();
        assert_eq!((channels, sample_rate, bits_per_sample), (if channel.is_some() { 1 } else { 3 }, 44_100, bits));
        if bits == 32 {
            assert!(file.samples::<f32>().map(Result::unwrap).eq(input));
        } else {
            let wanted = numbers.into_iter().skip(channel.unwrap_or(0)).step_by(3 / usize::from(channels));
            assert!(file.samples::<i32>().map(Result::unwrap).eq(wanted));
        }
        assert_eq!(take.microphone.as_deref(), Some("Desk"));
    }
}

#[test]
fn a_take_by_hand_has_the_moment_before_the_first_click_and_after_the_last() {
    let mut window = Window::open();
    let input = with_hiss([quiet(1.0), spoken("a"), quiet(1.2)].concat());
    window.tap.push_mono(&input[..17_600]);
    let id = window.start_take(Ending::ByHand);
    window.tap.push_mono(&input[17_600..27_200]);
    window.with_session(Session::finish_take);
    window.tap.push_mono(&input[27_200..]);
    let take = window.outcome_of(id).unwrap();
    assert!(window.samples_of(&take) == input[17_600 - 4_800..27_200 + 4_800]);
    assert_eq!(take.flags, Flags::default());
}

#[test]
fn a_hands_free_take_waits_for_speech_and_outlasts_a_shorter_pause() {
    let mut window = Window::open();
    let id = window.start_take(HANDS_FREE);
    window.feed(&with_hiss(quiet(3.0)));
    assert_eq!((window.session().recording(), window.audio_files()), (Recording::Waiting, 0));

    let input = with_hiss([quiet(1.0), spoken("a"), quiet(0.5), spoken("i"), quiet(1.5), spoken("o")].concat());
    window.feed(&input);
    let take = window.outcome_of(id).unwrap();
    let samples = window.samples_of(&take);
    let first = input.windows(50).position(|part| part == &samples[..50]).unwrap();
    assert!(samples == input[first..][..samples.len()]);
    let seconds = |samples: usize| samples as f64 / f64::from(RATE_HZ);
    let [start_s, end_s] = take.bounds_s.unwrap().map(|bound_s| bound_s + seconds(first));
    assert!(
        (0.8..1.0).contains(&start_s) && (3.1..3.45).contains(&end_s),
        "the speech is from 1 to 3.1 s: {start_s} {end_s}"
    );
    assert!((0.4..0.6).contains(&seconds(first)) && seconds(first + samples.len()) < 4.2);
    assert!(take.noise_db.is_some_and(|noise_db| (noise_db + 71.0).abs() < 3.0), "{:?}", take.noise_db);
}

#[test]
fn a_whispered_sentence_starts_a_hands_free_take_and_a_short_breath_does_not() {
    // Breath through the vocal tract, with the weak low end that a whisper has.
    let whisper = |vowels: &[usize]| {
        let sound = |&vowel: &usize| (120.0, FIVE_VOWELS[vowel].1);
        let syllables = vowels.windows(2).flat_map(|pair| Gesture::syllable(0.22, sound(&pair[0]), sound(&pair[1])));
        let voice = Voice { breathiness: 1e3, bandwidth_scale: 2.0, ..Voice::default() };
        voice
            .speak(RATE_HZ, &syllables.collect::<Vec<_>>())
            .windows(2)
            .map(|pair| 0.5 * (pair[1] - pair[0]))
            .collect::<Vec<_>>()
    };
    let mut window = Window::open();
    let id = window.start_take(HANDS_FREE);
    window.feed(&between_pauses(&whisper(&[0, 0])));
    assert_eq!(window.session().recording(), Recording::Waiting);

    window.say_take(&whisper(&[0, 2, 3, 1, 0, 2, 4, 0, 1]));
    let take = window.outcome_of(id).unwrap();
    let [start_s, end_s] = take.bounds_s.unwrap();
    assert!(end_s - start_s > 1.5 && !take.flags.quiet && !take.flags.cut_off, "{take:?}");
    assert!(window.session().heard().frames.iter().filter(|frame| frame.f0_hz.is_some()).count() < 6);
}

#[test]
fn each_fault_gets_its_own_flag() {
    let scaled = |gain: f32| sentence().iter().map(|sample| (gain * sample).clamp(-1.0, 1.0)).collect::<Vec<_>>();
    let peak = sentence().iter().fold(0.0, |peak, sample| sample.abs().max(peak));
    let mut random = fastrand::Rng::with_seed(2);
    let noisy = between_pauses(&scaled(0.3 / peak)).iter().map(|sample| sample + 0.06 * (random.f32() - 0.5)).collect();
    let mut holed = between_pauses(&spoken("a"));
    let loud = (14_000..).find(|&at| holed[at - 1].abs().min(holed[at + 128].abs()) > 0.01).unwrap();
    holed[loud..loud + 128].fill(0.0);
    let faint = between_pauses(&scaled(0.3 / peak)).iter().map(|sample| sample * 0.03).collect();
    let mut window = Window::open();
    for (input, flags) in [
        (between_pauses(&sentence()), &[][..]),
        (between_pauses(&scaled(1.5 / peak)), &["clipped"]),
        (faint, &["too quiet"]),
        (noisy, &["noisy"]),
        (between_pauses(&spoken("a"))[..16_000].to_vec(), &["cut off"]),
        (holed, &["has a dropout"]),
    ] {
        assert_eq!(window.take_of(|window| window.feed(&input)).flags.words(), flags);
    }
    let overrun = window.take_of(|window| {
        window.feed(&between_pauses(&spoken("a")));
        window.tap.interrupt();
        window.feed(&with_hiss(quiet(0.2)));
    });
    assert_eq!(overrun.flags.words(), ["has a dropout"]);
}

#[test]
fn a_cancelled_take_and_a_clip_leave_nothing_on_the_disk() {
    let mut window = Window::open();
    let id = window.start_take(Ending::ByHand);
    window.feed(&spoken("a"));
    wait_until("it is being written", || window.audio_files() == 1);
    window.with_session(Session::cancel_take);
    assert!(window.outcome_of(id).unwrap_err().contains("cancelled"));

    let id = window.with_session(|session| session.record_clip(HANDS_FREE));
    window.say_take(&spoken("o"));
    let (samples, rate_hz) = window.session().clip(id).unwrap().unwrap();
    assert!((0.8..1.3).contains(&(samples.len() as f32 / rate_hz as f32)));
    assert_eq!((window.audio_files(), window.kept_records().read(takes::unfinished).unwrap()), (0, Vec::new()));
}

#[test]
fn a_stream_that_ends_keeps_the_take_and_says_so_and_a_render_makes_none() {
    let mut window = Window::open();
    let id = window.start_take(Ending::ByHand);
    let input = between_pauses(&spoken("a"));
    window.tap.push_mono(&input[..16_000]);
    window.tap = window.inlet.connect_render(RATE_HZ, 1);
    let take = window.outcome_of(id).unwrap();
    assert!(window.samples_of(&take) == input[..16_000] && take.flags.cut_off);
    window.expect("The microphone was disconnected");

    let id = window.start_take(Ending::ByHand);
    window.tap.push_mono(&input);
    assert!(window.outcome_of(id).unwrap_err().contains("No sound"));
    assert_eq!(window.audio_files(), 1);
}

#[test]
fn a_take_is_played_within_its_bounds_and_its_echo_is_neither_analysed_nor_recorded() {
    let mut window = Window::open();
    let take = window.take_of(|window| window.feed(&between_pauses(&spoken("a"))));
    let (next, heard_s) = (window.start_take(HANDS_FREE), window.with_session(|session| session.heard().now_s));
    window.with_session(|session| session.play_take(take.id));
    window.tap.push_mono(&between_pauses(&spoken("i")));
    window.wait_for_quiet();
    let (played, sound) = (window.played.lock().unwrap()[0].clone(), window.kept_records().sound(&take).unwrap());
    let (speech, tail) = played.samples.split_at(sound.samples.len());
    assert!(speech == sound.samples && tail.iter().all(|&sample| sample == 0.0));
    assert_eq!(window.session().recording(), Recording::Waiting);

    window.say_take(&spoken("o"));
    window.outcome_of(next).unwrap();
    window.expect("Vowel: o");
    let frames = window.session().heard().frames;
    let second_formants = frames.iter().filter(|frame| frame.time_s > heard_s && frame.vowel.is_some());
    assert!(second_formants.filter(|frame| frame.formants_hz[1] > Some(1_900.0)).count() < 10, "the i was analysed");
}
