//! `voicemap analyze`.

mod places;

use std::{
    ffi::OsString,
    io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::{
    calibration::Calibration,
    options::Resources,
    output::Outputs,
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
use places::places;

const ENDINGS: [&str; 3] = [".frames.csv", ".utterances.csv", ".TextGrid"];
const TIERS: [&str; 2] = ["emotion", "vowel"];

/// Measure recordings: pitch, formants, vowels, emotion and voice measures
#[derive(clap::Args)]
#[command(after_help = "For each FILE it writes NAME.frames.csv, with a row every 10 ms. Without --only it also writes
NAME.utterances.csv and NAME.TextGrid.

Examples:
  voicemap analyze visit.wav --out results
  voicemap analyze takes/*.flac --only pitch,formants --out results
  voicemap analyze scene.m4a --emotion-map emotion-neural --vowel-map english-vowels --out results")]
pub struct Arguments {
    /// WAV, FLAC, Ogg, Opus, MP3, M4A, WebM or AIFF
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
    fn settings(&self, outputs: &Outputs) -> Result<Settings> {
        let mut settings = Settings { voice: self.voice, pitch_range_hz: self.pitch_range, ..Settings::default() };
        if self.only.is_empty() {
            let emotion_map = catalog::map(&self.emotion_map)?;
            settings.vowel_map = Some(catalog::map(&self.vowel_map)?);
            settings.encoder = self.resources.encoder_for(emotion_map.feature_set())?;
            if let Some(calibration) = &self.calibration {
                let listener = Listener::new(emotion_map.feature_set(), settings.encoder.clone())?;
                settings.baseline =
                    Calibration::read(calibration, &emotion_map, outputs)?.baselines([None].iter(), &listener)?.pop();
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
        let places = places(&arguments.files)?;
        let results = |place: &Path| {
            ENDINGS.map(|ending| arguments.out.join(OsString::from_iter([place.as_os_str(), ending.as_ref()])))
        };
        let outputs = Outputs::in_any_folders(places.iter().flat_map(|(_, place)| results(place)));
        outputs.spare(&arguments.files)?;
        outputs.spare([&arguments.emotion_map, &arguments.vowel_map])?;
        let settings = arguments.settings(&outputs)?;
        let progress = Progress::new("Analysing", places.len());
        places.par_iter().with_max_len(1).for_each(|(file, place)| {
            let mut steps_left = STEPS_PER_FILE;
            let result = analyze(file, &results(place), &settings, &progress, &mut steps_left);
            result.unwrap_or_else(|error| progress.fail(error));
            progress.bar.inc(steps_left);
        });
        progress.finish()
    })
}

fn analyze(
    file: &Path,
    [frames_csv, utterances_csv, text_grid]: &[PathBuf; 3],
    settings: &Settings,
    progress: &Progress,
    steps_left: &mut u64,
) -> Result<()> {
    let mut audio = AudioFile::open(file)?;
    let folder = frames_csv.parent().unwrap_or(frames_csv);
    std::fs::create_dir_all(folder).map_err(|error| formats::Error::new(folder, error))?;
    let frames_per_step =
        audio.duration_s().map_or(u64::MAX, |seconds| (seconds / FRAME_S) as u64 / STEPS_PER_FILE + 1);
    let (mut utterances, mut frames, mut unreadable) = (Vec::new(), 0u64, None);

    let written = write_atomically(frames_csv, |out| {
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
        write_atomically(utterances_csv, |out| {
            let mut table = UtterancesCsv::new(out, settings)?;
            utterances.iter().try_for_each(|utterance| table.write(utterance))?;
            table.finish()
        })?;
        // Praat's users keep their own annotation beside the recording, under this very name.
        ensure!(
            !text_grid.is_file() || textgrid::is_as_written(text_grid, &TIERS),
            "{}: this TextGrid was made or changed by someone else, so it is kept; choose another --out",
            text_grid.display()
        );
        let tiers = [
            tier(TIERS[0], emotion_map, &utterances, |utterance| &utterance.emotion),
            tier(TIERS[1], vowel_map, &utterances, |utterance| &utterance.vowel),
        ];
        write_atomically(text_grid, |out| textgrid::write(out, frames as f64 * FRAME_S, &tiers))?;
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
