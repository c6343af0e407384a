//! `voicemap analyze`.

use std::{
    collections::{HashMap, HashSet},
    ffi::OsString,
    io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::{
    classify::baselines,
    options::Resources,
    progress::{Progress, STEPS_PER_FILE},
};
use crate::analyzer::{Event, Settings, Utterance, VoiceType};
use crate::catalog;
use crate::formats::{
    self,
    audio::AudioFile,
    results::{FramesCsv, UtterancesCsv},
    textgrid::{self, Tier},
    write_atomically,
};
use crate::maps::{Map, Reading};
use crate::signal::FRAME_S;
use crate::training::Listener;

/// Measure recordings: pitch, formants, vowels, emotion and voice measures
#[derive(clap::Args)]
#[command(after_help = "For each FILE it writes NAME.frames.csv, with a row every 10 ms. Without --only it also writes
NAME.utterances.csv and NAME.TextGrid.

Examples:
  voicemap analyze visit.wav --out results
  voicemap analyze takes/*.flac --only pitch,formants --out results
  voicemap analyze scene.m4a --emotion-map emotion-neural --vowel-map english-vowels --out results")]
pub struct Arguments {
    /// WAV, FLAC, Ogg, MP3, M4A or AIFF
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The folder for the results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Write only the frames, with these measures and no maps
    #[arg(long, value_delimiter = ',', conflicts_with_all = ["emotion_map", "vowel_map", "calibration"])]
    only: Vec<Measure>,
    /// A .vmap file, emotion or emotion-neural
    #[arg(long, value_name = "MAP", default_value = "emotion")]
    emotion_map: String,
    /// A .vmap file, five-vowels or english-vowels
    #[arg(long, value_name = "MAP", default_value = "five-vowels")]
    vowel_map: String,
    /// A manifest of about three neutral sentences by the speaker, at the same microphone
    #[arg(long, value_name = "MANIFEST")]
    calibration: Option<PathBuf>,
    /// The kind of voice, should it be misjudged
    #[arg(long, value_enum, default_value_t)]
    voice: VoiceType,
    /// Report no pitch outside this range in Hz, such as 150-500
    #[arg(long, value_name = "LOW-HIGH", value_parser = pitch_range)]
    pitch_range: Option<(f32, f32)>,
    #[command(flatten)]
    resources: Resources,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Measure {
    Pitch,
    Formants,
}

fn pitch_range(text: &str) -> Result<(f32, f32)> {
    let hz = |text: &str| text.trim().parse().ok();
    text.split_once('-').and_then(|(low, high)| hz(low).zip(hz(high))).context("write it like 150-500")
}

impl Arguments {
    fn settings(&self) -> Result<Settings> {
        let mut settings = Settings { voice: self.voice, pitch_range_hz: self.pitch_range, ..Settings::default() };
        if self.only.is_empty() {
            let emotion_map = catalog::map(&self.emotion_map)?;
            settings.vowel_map = Some(catalog::map(&self.vowel_map)?);
            settings.encoder = self.resources.encoder_for(emotion_map.feature_set())?;
            if let Some(calibration) = &self.calibration {
                let listener = Listener::new(emotion_map.feature_set(), settings.encoder.clone())?;
                settings.baseline = baselines(calibration, [None].iter(), &emotion_map, &listener)?.pop();
            }
            (settings.emotion_map, settings.voice_measures) = (Some(emotion_map), true);
        } else {
            settings.pitch_only = !self.only.contains(&Measure::Formants);
        }
        settings.check()?;
        Ok(settings)
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    arguments.resources.on_all_jobs(|| {
        let (settings, places) = (arguments.settings()?, places(&arguments.files)?);
        let progress = Progress::new("Analysing", places.len());
        places.par_iter().with_max_len(1).for_each(|(file, place)| {
            let mut steps_left = STEPS_PER_FILE;
            let result = analyze(file, &arguments.out.join(place), &settings, &progress, &mut steps_left);
            result.unwrap_or_else(|error| progress.fail(error));
            progress.bar.inc(steps_left);
        });
        progress.finish()
    })
}

/// Pairs each file, once, with where its results go, less their endings. Files that share a stem go into as many of
/// their own folders as tell them apart. Letter case tells nothing apart, since it does not on every disk.
fn places(files: &[PathBuf]) -> io::Result<Vec<(&Path, PathBuf)>> {
    let (mut seen, mut open) = (HashSet::new(), Vec::new());
    for file in files {
        let absolute = std::path::absolute(file)?;
        let folder = absolute.parent().map(|folder| folder.canonicalize().unwrap_or_else(|_| folder.into()));
        let absolute = folder.unwrap_or_default().join(absolute.file_name().unwrap_or_default());
        if seen.insert(absolute.clone()) {
            open.push((file.as_path(), absolute));
        }
    }
    let folded = |place: &Path| place.to_string_lossy().to_lowercase();
    let (mut placed, mut taken) = (Vec::new(), HashSet::new());
    for depth in 0.. {
        let place = |absolute: &Path| -> PathBuf {
            let folders: Vec<_> = absolute.ancestors().skip(1).filter_map(Path::file_name).collect();
            let mut name = OsString::from(absolute.file_stem().unwrap_or_default());
            if depth > folders.len() {
                name = absolute.file_name().unwrap_or_default().into();
            }
            let kept = if depth > folders.len() { 1 } else { depth };
            folders.iter().take(kept).rev().copied().chain([name.as_os_str()]).collect()
        };
        let mut counts: HashMap<String, usize> = HashMap::new();
        open.iter().for_each(|(_, absolute)| *counts.entry(folded(&place(absolute))).or_default() += 1);
        open.retain(|(file, absolute)| {
            let mut own = place(absolute);
            if depth > absolute.components().count() {
                own.as_mut_os_string().push(format!(" ({})", placed.len() + 1));
            }
            let is_settled = counts.get(&folded(&own)).is_none_or(|&count| count == 1) && taken.insert(folded(&own));
            placed.extend(is_settled.then_some((*file, own)));
            !is_settled
        });
        if open.is_empty() {
            break;
        }
    }
    Ok(placed)
}

fn analyze(
    file: &Path,
    place: &Path,
    settings: &Settings,
    progress: &Progress,
    steps_left: &mut u64,
) -> Result<(), formats::Error> {
    let mut audio = AudioFile::open(file)?;
    let folder = place.parent().unwrap_or(place);
    std::fs::create_dir_all(folder).map_err(|error| formats::Error::new(folder, error))?;
    let ending_in = |ending: &str| [place.as_os_str(), ending.as_ref()].into_iter().collect::<OsString>();
    let frames_per_step =
        audio.duration_s().map_or(u64::MAX, |seconds| (seconds / FRAME_S) as u64 / STEPS_PER_FILE + 1);
    let (mut utterances, mut frames, mut unreadable) = (Vec::new(), 0u64, None);

    let written = write_atomically(ending_in(".frames.csv"), |out| {
        let mut table = FramesCsv::new(out, settings)?;
        let analysed = audio.analyze(settings.clone(), |event| -> Result<()> {
            table.record(&event)?;
            match event {
                Event::Utterance(utterance) if settings.voice_measures => {
                    // Its features are by far the largest part, and are not written.
                    utterances.push(Utterance { features: None, ..*utterance });
                }
                Event::Frame(_) => {
                    frames += 1;
                    if frames.is_multiple_of(frames_per_step) && *steps_left > 0 {
                        *steps_left -= 1;
                        progress.bar.inc(1);
                    }
                }
                _ => {}
            }
            Ok(())
        });
        match analysed.map_err(anyhow::Error::downcast::<io::Error>) {
            Ok(()) => table.finish(),
            Err(Ok(unwritable)) => Err(unwritable),
            Err(Err(error)) => {
                unreadable = error.downcast().ok();
                Err(io::ErrorKind::InvalidData.into())
            }
        }
    });
    unreadable.map_or(written, Err)?;
    audio.warning().iter().for_each(|warning| progress.warn(file, warning));

    if let (Some(emotion_map), Some(vowel_map)) = (&settings.emotion_map, &settings.vowel_map) {
        write_atomically(ending_in(".utterances.csv"), |out| {
            let mut table = UtterancesCsv::new(out, settings)?;
            utterances.iter().try_for_each(|utterance| table.write(utterance))?;
            table.finish()
        })?;
        let tiers = [
            tier("emotion", emotion_map, &utterances, |utterance| &utterance.emotion),
            tier("vowel", vowel_map, &utterances, |utterance| &utterance.vowel),
        ];
        write_atomically(ending_in(".TextGrid"), |out| textgrid::write(out, frames as f64 * FRAME_S, &tiers))?;
    }
    Ok(())
}

fn tier(name: &str, map: &Map, utterances: &[Utterance], reading: fn(&Utterance) -> &Option<Reading>) -> Tier {
    let interval = |utterance: &Utterance| {
        let verdict = reading(utterance).as_ref()?.verdict.map_or("unsure", |label| &map.labels()[label]);
        Some((utterance.start_s, utterance.end_s, verdict.into()))
    };
    Tier { name: name.into(), intervals: utterances.iter().filter_map(interval).collect() }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn files_that_share_a_stem_never_share_their_results() {
        let cases = [
            ("/v/solo.wav", "solo"),
            ("/v/one/take.wav", "one/take"),
            ("/v/two/Take.wav", "two/Take"),
            ("/v/may/anna/a.wav", "may/anna/a"),
            ("/v/june/anna/a.wav", "june/anna/a"),
            ("/v/both.wav", "v/both.wav"),
            ("/v/both.flac", "v/both.flac"),
        ];
        let files: Vec<PathBuf> = cases.iter().chain(&cases[..1]).map(|(file, _)| file.into()).collect();
        let expected: HashSet<_> = cases.iter().map(|(file, place)| (Path::new(file), PathBuf::from(place))).collect();
        let placed = places(&files).unwrap();
        assert_eq!((placed.len(), HashSet::from_iter(placed)), (cases.len(), expected));
        let twins = ["/v/a.wav", "/v/A.wav"].map(PathBuf::from);
        let placed = places(&twins).unwrap();
        assert!(!placed[0].1.as_os_str().eq_ignore_ascii_case(&placed[1].1));
    }
}
