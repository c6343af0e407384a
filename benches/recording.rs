//! Records for two hours, fed as fast as the recorder reads, and checks every sample and the memory.
//!
//! `cargo bench --bench recording` makes one take of that length, and then a session of hands-free takes. It needs 1.1 GB
//! of disk and Linux, and fails if a sample is lost or the memory grows.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use cpu_time::ProcessTime;
use voicemap::formats::audio::{AudioFile, Resolution, WavFormat};
use voicemap::live::{Cue, Ending, Inlet, Origin, Preferences, Recording, Session, Storage, Tap};
use voicemap::records::people::{self, Person, Role};
use voicemap::records::takes::{self, Take};
use voicemap::records::{Id, Records};
use voicemap::signal::synthesis::demo;

const RATE_HZ: usize = 48_000;
const BLOCK: usize = 480;
/// A sentence and a pause.
const ROUND_S: usize = 6;
const MOST_GROWTH_MB: f64 = 8.0;

/// The same sentence again and again, over a hiss that never repeats, on the grid of 24-bit samples.
struct Microphone(Vec<f32>);

impl Microphone {
    fn new() -> Self {
        let sentence = &demo(RATE_HZ as u32)[23 * RATE_HZ / 2..15 * RATE_HZ];
        let mut round = [&[0.0; RATE_HZ * 3 / 5], sentence].concat();
        round.resize(ROUND_S * RATE_HZ, 0.0);
        Self(round.iter().map(|sample| (sample * 8_388_608.0).round()).collect())
    }

    fn sample(&self, at: usize) -> f32 {
        // Neighbouring seeds would give a buzz, so they are spread out.
        (self.0[at % self.0.len()]
            + f32::from(fastrand::Rng::with_seed((at as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)).i16(-4_000..4_000)))
            / 8_388_608.0
    }
}

struct Rig {
    session: Session,
    inlet: Inlet,
    tap: Tap,
    microphone: Microphone,
    records: Records,
    person: Id,
    fed: usize,
}

impl Rig {
    /// It runs up to four seconds ahead of the recorder, and the live analysis keeps up as it can.
    fn feed_round(&mut self) {
        for _ in 0..ROUND_S * RATE_HZ / BLOCK {
            self.tap.push(BLOCK, 1, |frame, _| self.microphone.sample(self.fed + frame));
            self.fed += BLOCK;
            while self.inlet.unrecorded_samples() > 4 * RATE_HZ as u64 {
                std::thread::sleep(Duration::from_millis(2));
            }
        }
        self.session.update();
    }

    fn record(&mut self, ending: Ending) -> Id {
        self.session.record(Cue::new(self.person, "", ending, |_, _| Ok(())))
    }

    fn kept(&mut self, id: Id) -> Result<Take> {
        while self.session.recording() != Recording::Idle {
            ensure!(self.session.unsaved_take().is_none(), "a take could not be saved");
            std::thread::sleep(Duration::from_millis(2));
        }
        self.session.take_outcome(id).context("no outcome")?.map_err(anyhow::Error::msg)?;
        Ok(self.records.read(|db| takes::get(db, id))?)
    }

    /// Checks that a take is the input from somewhere in `starts` on, and gives its length.
    fn check(&self, take: &Take, mut starts: std::ops::Range<usize>) -> Result<usize> {
        let (mut file, mut first, mut length) = (AudioFile::open(self.records.audio_path(take))?, None, 0);
        while let Some(block) = file.next_block()? {
            let matches = |at: usize| (at..).zip(block).all(|(at, &sample)| sample == self.microphone.sample(at));
            first = first.or_else(|| starts.find(|&at| matches(at)));
            ensure!(
                first.is_some_and(|first| matches(first + length)),
                "a take differs from the input after {length} samples"
            );
            length += block.len();
        }
        ensure!(!take.flags.dropout && !take.flags.cut_off, "a take is flagged: {:?}", take.flags);
        Ok(length)
    }
}

fn resident_mb() -> Result<f64> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.split_whitespace().next());
    Ok(kilobytes.context("no VmRSS")?.parse::<f64>()? / 1e3)
}

/// Does `round` for this many minutes of sound. Memory is counted from the fifth, when the live view's history is full.
fn run(name: &str, minutes: usize, mut round: impl FnMut() -> Result<()>) -> Result<()> {
    let (start, mut memory_mb) = (ProcessTime::now(), Vec::new());
    for _ in 0..minutes {
        (0..60 / ROUND_S).try_for_each(|_| round())?;
        memory_mb.push(resident_mb()?);
    }
    let (early, last, most) =
        (memory_mb[4], memory_mb[minutes - 1], memory_mb[4..].iter().copied().fold(0.0, f64::max));
    let cpu_s = start.elapsed().as_secs_f64();
    println!(
        "{name}: {early:.1} MB after 5 minutes, {last:.1} after {minutes}, {most:.1} at most; {cpu_s:.0} s of CPU"
    );
    ensure!(most - early < MOST_GROWTH_MB, "the memory grew");
    Ok(())
}

fn main() -> Result<()> {
    let minutes = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(120);
    let (home, inlet, person) = (tempfile::tempdir()?, Inlet::default(), Person::new(Role::Speaker));
    let (records, storage) = (Records::at(home.path()), Storage { home: home.path().to_owned(), ..Storage::of_user() });
    records.write(|db| people::save(db, &person))?;
    let session = Session::new(inlet.clone(), Origin::Host, Preferences::default(), storage, Arc::new(|| ()));
    let tap = inlet.connect_device(WavFormat { rate_hz: RATE_HZ as u32, channels: 1, resolution: Resolution::Bits24 });
    let session = session.map_err(anyhow::Error::msg)?;
    let mut rig = Rig { session, inlet, tap, microphone: Microphone::new(), records, person: person.id, fed: 0 };
    rig.session.set_listening(true);

    let id = rig.record(Ending::ByHand);
    run("One take", minutes, || {
        rig.feed_round();
        Ok(())
    })?;
    rig.session.finish_take();
    let take = rig.kept(id)?;
    let length = rig.check(&take, 0..1)?;
    ensure!(length == rig.fed, "{} samples were lost", rig.fed - length);
    println!("  all {length} samples are the input's");
    rig.records.write(|db| takes::erase(db, id))?;

    run("Hands-free takes", minutes, || {
        let (id, start) = (rig.record(Ending::AfterPause { pause_s: 1.2 }), rig.fed);
        rig.feed_round();
        let take = rig.kept(id)?;
        ensure!(
            rig.check(&take, start - RATE_HZ..start + RATE_HZ * 3 / 5)? > 4 * RATE_HZ,
            "a take lacks some of its speech"
        );
        Ok(())
    })?;
    println!("  all {} takes hold their whole sentence, sample for sample", minutes * 60 / ROUND_S);
    Ok(())
}
