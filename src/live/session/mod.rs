//! The state that every tab shares: the sound, the maps, the preferences and the records. It needs no window.

mod actions;
mod analysis;
mod calibrate;
mod maps;
mod sound;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

pub use actions::Action;
use analysis::Frozen;
pub use maps::download_size;

use super::calibration::Calibrations;
use super::encoder::{EncoderJob, EncoderSource};
use super::playback::Playback;
use super::recorder::Recorder;
use super::report::Reports;
use super::{Calibrating, Clerk, History, Inlet, Listener, Preferences, Query, Report, Storage, Task, Wake};
use crate::draw::MapArt;
use crate::features::neural::Encoder;
use crate::maps::MapKind;
use crate::practice::emotions::Lens;
use crate::records::{Records, maps::KeptMap};

/// Where the sound comes from, which decides whether a calibration holds for it.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    /// A DAW, which does not say what microphone it has.
    Host,
    Microphone(String),
    /// A recording, the demo, or nothing.
    Elsewhere,
}

impl Origin {
    pub fn microphone(&self) -> Option<String> {
        if let Self::Microphone(name) = self { Some(name.clone()) } else { None }
    }
}

pub struct Session {
    inlet: Inlet,
    wake: Wake,
    storage: Storage,
    preferences: Preferences,
    origin: Origin,
    /// The maps in use: those that are preferred, or the embedded ones in place of any that cannot be used.
    vowels: MapArt,
    emotions: MapArt,
    emotion_map_in_use: String,
    /// A learner's own map and baseline, while they practise.
    lens: Option<Lens>,
    vowel_map_in_use: String,
    encoder: Option<Arc<Encoder>>,
    encoder_job: Option<EncoderJob>,
    calibrations: Calibrations,
    calibrating: Option<Calibrating>,
    /// One that is complete, and has yet to be stored.
    unkept_calibration: Option<Calibrating>,
    /// Whether there is to be a listener.
    listening: bool,
    listener: Option<Listener>,
    history: History,
    frozen: Option<Frozen>,
    exports: Vec<Task<PathBuf>>,
    reports: Reports,
    recorder: Recorder,
    playback: Playback,
    clerk: Clerk,
    kept_maps: Mutex<Query<(), Vec<KeptMap>>>,
}

impl Session {
    /// A session that does not listen yet. It fails only if the embedded maps cannot be read.
    pub fn new(
        inlet: Inlet,
        origin: Origin,
        preferences: Preferences,
        storage: Storage,
        wake: Wake,
    ) -> Result<Self, String> {
        let embedded = Preferences::default();
        let mut session = Self {
            vowels: MapArt::new(maps::load(MapKind::Vowel, &embedded.vowel_map)?),
            emotions: MapArt::new(maps::load(MapKind::Emotion, &embedded.emotion_map)?),
            vowel_map_in_use: embedded.vowel_map.clone(),
            emotion_map_in_use: embedded.emotion_map.clone(),
            calibrations: Calibrations::new(&storage.home),
            recorder: Recorder::new(inlet.recording.clone(), Records::at(&storage.home), wake.clone()),
            playback: Playback::default(),
            clerk: Clerk::new(Records::at(&storage.home), wake.clone()),
            kept_maps: Mutex::default(),
            preferences: embedded,
            inlet,
            wake,
            storage,
            origin,
            lens: None,
            encoder: None,
            encoder_job: None,
            calibrating: None,
            unkept_calibration: None,
            listening: false,
            listener: None,
            history: History::default(),
            frozen: None,
            exports: Vec::new(),
            reports: Reports::default(),
        };
        session.history.change_map(&session.vowels.map);
        session.history.change_map(&session.emotions.map);
        session.prefer(preferences);
        Ok(session)
    }

    /// Starts or stops the analysis. While it is stopped there is no worker, and the taps do nothing.
    pub fn set_listening(&mut self, listening: bool) {
        if self.listening != listening {
            self.listening = listening;
            self.calibrating = None;
            self.recorder.set_listening(listening);
            if listening {
                self.reload_calibrations();
            } else {
                self.stop_playing();
            }
            self.restart();
        }
    }

    pub fn set_origin(&mut self, origin: Origin) {
        if self.origin != origin {
            let was_calibrated_by = self.calibration_in_use().map(|calibration| calibration.id.clone());
            self.origin = origin;
            self.calibrating = None;
            if self.calibration_in_use().map(|calibration| &calibration.id) != was_calibrated_by.as_ref() {
                self.restart();
            }
        }
    }

    /// Takes in what the worker and the other threads have come up with. Call it before each look at the session.
    pub fn update(&mut self) {
        self.update_analysis();
        self.clerk.take_report().into_iter().for_each(|report| self.tell(report));
        self.update_sound();
        self.finish_calibration();
        self.finish_encoder_job();
        self.exports.retain(|export| {
            let Some(outcome) = export.outcome() else { return true };
            self.reports.tell(match outcome {
                Ok(path) => Report::success("Saved", path.to_string_lossy()),
                Err(cause) => Report::failure("Nothing was saved", cause),
            });
            false
        });
    }

    pub fn tell(&mut self, report: Report) {
        self.reports.tell(report);
    }

    /// Tells of a fault that came unasked. A failure that was on show comes back once this is dismissed.
    pub fn warn(&mut self, report: Report) {
        self.reports.warn(report);
    }

    pub fn report(&self) -> Option<&Report> {
        self.reports.shown()
    }

    pub(super) fn storage(&self) -> &Storage {
        &self.storage
    }

    pub fn clerk(&self) -> &Clerk {
        &self.clerk
    }

    /// For a [`Task`] to call when there is something new to show.
    pub fn wake(&self) -> Wake {
        self.wake.clone()
    }

    pub fn preferences(&self) -> &Preferences {
        &self.preferences
    }

    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    pub fn channels(&self) -> usize {
        self.inlet.channels()
    }

    fn prefer(&mut self, preferences: Preferences) {
        let old = std::mem::replace(&mut self.preferences, preferences);
        self.inlet.pick_channel(self.preferences.channel);
        for kind in [MapKind::Vowel, MapKind::Emotion] {
            if old.map(kind) != self.preferences.map(kind) {
                self.use_preferred_map(kind);
            }
        }
        let new = &self.preferences;
        if (old.voice, old.pitch_range_hz, &old.calibration) != (new.voice, new.pitch_range_hz, &new.calibration) {
            self.restart();
        }
    }
}
