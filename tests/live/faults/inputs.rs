//! Sound as interfaces and hosts really give it.

use voicemap::analyzer::Frame;
use voicemap::live::Ending;
use voicemap::records::takes::Flags;

use crate::recorder::{HANDS_FREE, quiet};
use crate::waiting::wait_until;
use crate::window::{RATE_HZ, Window, spoken, with_hiss};

struct Outcome {
    frames: Vec<Frame>,
    bounds_s: Option<[f64; 2]>,
    flags: Flags,
    take: Vec<f32>,
}

fn speech() -> Vec<f32> {
    with_hiss([quiet(0.7), spoken("a"), quiet(1.3)].concat())
}

/// What the analysis and a hands-free take make of a stream as long as the speech.
fn outcome(channels: usize, sample: impl Fn(usize, usize) -> f32) -> Outcome {
    let (mut window, frames) = (Window::open(), speech().len());
    window.tap = window.inlet.connect(RATE_HZ, channels);
    wait_until("the old stream is over", || window.inlet.unrecorded_samples() == 0);
    let id = window.start_take(HANDS_FREE);
    for start in (0..frames).step_by(400) {
        window.tap.push(400, channels, |frame, channel| sample(start + frame, channel));
    }
    let take = window.outcome_of(id).unwrap();
    window.wait_until_heard(2.7);
    let sound = window.kept_records().sound(&take).unwrap();
    let frames = window.session().heard().frames[..270].to_vec();
    Outcome { frames, bounds_s: take.bounds_s, flags: take.flags, take: sound.samples }
}

#[test]
fn the_voice_is_found_on_whichever_channel_it_is() {
    let (speech, mut random) = (speech(), fastrand::Rng::with_seed(3));
    let idle: Vec<f32> = (0..speech.len() + 18).map(|_| (random.f32() - 0.5) * 1e-4).collect();
    let clean = outcome(1, |frame, _| speech[frame]);
    assert!(clean.frames.iter().filter(|frame| frame.vowel.is_some()).count() > 60 && clean.flags == Flags::default());
    let same = |name: &str, other: Outcome| {
        assert!(other.frames == clean.frames && other.flags == clean.flags, "{name}");
        // A take begins where the recorder's block happens to.
        let [own, wanted] = [&other, &clean].map(|outcome| outcome.bounds_s.map(|[start, end]| end - start).unwrap());
        let middle = &clean.take[6_000..6_050];
        assert!((own - wanted).abs() < 0.025 && other.take.windows(50).any(|part| part == middle), "{name}");
    };
    same("on the right", outcome(2, |frame, channel| [0.0, speech[frame]][channel]));
    same("opposite polarity", outcome(2, |frame, channel| [speech[frame], -speech[frame]][channel]));
    same(
        "input 3 of 18",
        outcome(18, |frame, channel| if channel == 2 { speech[frame] } else { idle[frame + channel] }),
    );
    same("beside NaN", outcome(2, |frame, channel| [f32::NAN, speech[frame]][channel]));
}

#[test]
fn samples_that_are_no_sound_count_as_silence_and_spoil_nothing_after_them() {
    let speech = speech();
    let with = |strays: [f32; 4]| {
        outcome(1, |frame, _| if frame % 3_001 == 3_000 { strays[frame / 3_001 % 4] } else { speech[frame] })
    };
    let (spoilt, clean) = (with([f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 3e38]), with([0.0; 4]));
    assert!(spoilt.frames == clean.frames && spoilt.flags == Flags::default());
    assert!(spoilt.frames.iter().filter(|frame| frame.vowel.is_some()).count() > 60);
    assert!(spoilt.take.iter().all(|sample| sample.abs() < 1.0));
}

#[test]
fn a_change_of_rate_keeps_the_take_says_so_and_analysis_and_recording_go_on() {
    let (mut window, speech) = (Window::open(), speech());
    let id = window.start_take(Ending::ByHand);
    window.feed(&speech[..20_000]);
    window.tap = window.inlet.connect(96_000, 1);
    assert!(window.samples_of(&window.outcome_of(id).unwrap()) == speech[..20_000]);
    window.expect("the sample rate changed");

    let faster = voicemap::signal::Resampler::whole(&speech[..28_000], RATE_HZ, 96_000);
    let take = window.take_of(|window| {
        window.feed(&faster);
        window.wait_until_heard(2.9);
    });
    assert_eq!(window.kept_records().sound(&take).unwrap().rate_hz, 96_000);
    let frames = window.session().heard().frames.iter().filter(|frame| frame.time_s > 1.3);
    assert!(frames.filter(|frame| frame.f0_hz.is_some_and(|hz| (hz - 130.0).abs() < 2.0)).count() > 60);
}

#[test]
fn a_rate_beyond_the_limit_is_named_and_the_analysis_comes_back_with_a_usable_one() {
    let mut window = Window::open();
    window.tap = window.inlet.connect(768_000, 1);
    window.tap.push_mono(&[0.1; 768]);
    window.expect("the sample rate is 768000 Hz");
    window.click("OK");
    window.tap = window.inlet.connect(RATE_HZ, 1);
    window.say(&spoken("o"));
    window.expect("Vowel: o");
}
