//! The state of the Live screen, and what follows from each thing that the user does. It needs no window.

mod calibrate;
mod maps;
mod sound;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

pub use maps::download_size;

use super::calibration::Calibrations;
use super::encoder::{EncoderJob, EncoderSource};
use super::playback::Playback;
use super::recorder::Recorder;
use super::{
    Calibrating, Clerk, Export, Hearing, History, Inlet, Listener, Message, Preferences, Query, Storage, Task, Wake,
    portable,
};
use crate::analyzer::{Event, Settings};
use crate::draw::{Heard, MapArt};
use crate::features::neural::Encoder;
use crate::maps::MapKind;
use crate::practice::emotions::Lens;
use crate::records::{Id, Records, maps::KeptMap, takes};

/// Something that the user did.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Prefer(Preferences),
    /// A shipped map's name or a path. Unlike a preference, it is not kept if it cannot be loaded.
    ChooseMap(MapKind, String),
    ClearVisits(MapKind),
    Freeze,
    Resume,
    /// Shows the frozen picture as it was this many seconds earlier.
    Scrub(f64),
    Save(PathBuf, Export),
    DownloadEncoder,
    CancelDownload,
    UseEncoderFolder(PathBuf),
    StartCalibration {
        speaker: String,
        microphone: String,
    },
    CancelCalibration,
    RemoveCalibration(String),
    /// Hides a take, and offers to undo that.
    DeleteTake(Id),
    RestoreTake(Id),
    /// Tries again to save the takes that could not be, or gives them up.
    SettleUnsaved {
        keep: bool,
    },
    SettleInterrupted {
        take: Id,
        keep: bool,
    },
    RestartAnalysis,
    DismissReport,
}

/// How something that the user asked for turned out. It stays until it is dismissed or replaced.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    pub success: bool,
    pub title: String,
    pub detail: String,
    /// A button's text, and what it does.
    pub remedy: Option<(String, Action)>,
}

impl Report {
    pub fn success(title: &str, detail: impl Into<String>) -> Self {
        Self { success: true, title: title.to_owned(), detail: detail.into(), remedy: None }
    }

    pub fn failure(title: &str, detail: impl Into<String>) -> Self {
        Self { success: false, ..Self::success(title, detail) }
    }

    pub fn offering(self, text: impl Into<String>, action: Action) -> Self {
        Self { remedy: Some((text.into(), action)), ..self }
    }
}

/// Where the sound comes from, which decides whether a calibration holds for it.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    /// A DAW, which does not say what microphone it has.
    Host,
    Microphone(String),
    /// A recording, the demo, or nothing.
    Elsewhere,
}

struct Frozen {
    history: History,
    back_s: f64,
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
    /// Whether there is to be a listener. It is missing all the same after it has failed.
    listening: bool,
    listener: Option<Listener>,
    history: History,
    frozen: Option<Frozen>,
    exports: Vec<Task<PathBuf>>,
    report: Option<Report>,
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
            listening: false,
            listener: None,
            history: History::default(),
            frozen: None,
            exports: Vec::new(),
            report: None,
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
        self.take_messages();
        if let Some(cause) = self.listener.as_ref().and_then(Listener::failure) {
            self.listener = None;
            self.tell(
                Report::failure("The analysis has stopped", cause).offering("Start again", Action::RestartAnalysis),
            );
        }
        self.report = self.clerk.take_report().or(self.report.take());
        self.update_sound();
        self.finish_calibration();
        self.finish_encoder_job();
        self.exports.retain(|export| {
            let Some(outcome) = export.outcome() else { return true };
            self.report = Some(match outcome {
                Ok(path) => Report::success("Saved", portable(&path)),
                Err(cause) => Report::failure("Nothing was saved", cause),
            });
            false
        });
    }

    pub fn apply(&mut self, action: Action) {
        if self.report.as_ref().and_then(|report| report.remedy.as_ref()).is_some_and(|remedy| remedy.1 == action) {
            self.report = None;
        }
        match action {
            Action::Prefer(preferences) => self.prefer(preferences),
            Action::ChooseMap(kind, name) => self.choose_map(kind, name),
            Action::ClearVisits(kind) => self.histories().for_each(|history| history.clear_visits(kind)),
            Action::Freeze => {
                self.frozen.get_or_insert_with(|| Frozen { history: self.history.clone(), back_s: 0.0 });
            }
            Action::Resume => self.frozen = None,
            Action::Scrub(back_s) => {
                if let Some(frozen) = &mut self.frozen {
                    frozen.back_s = back_s.clamp(0.0, frozen.history.length_s());
                }
            }
            Action::Save(path, export) => {
                self.exports.push(export.start(path, self.shown_history().clone(), self.settings(), self.wake.clone()));
            }
            Action::DownloadEncoder => self.get_encoder(EncoderSource::Download, true),
            Action::CancelDownload => self.encoder_job.iter().for_each(|job| job.task.cancel()),
            Action::UseEncoderFolder(folder) => self.get_encoder(EncoderSource::Folder(folder), true),
            Action::StartCalibration { speaker, microphone } => self.start_calibration(&speaker, &microphone),
            Action::CancelCalibration => self.calibrating = None,
            Action::RemoveCalibration(id) => self.remove_calibration(&id),
            Action::DeleteTake(id) => self.clerk.carry_out("The take was not deleted", move |records| {
                records.write(|db| takes::set_state(db, id, takes::State::Deleted))?;
                Ok(Some(Report::success("The take was deleted", "").offering("Undo", Action::RestoreTake(id))))
            }),
            Action::RestoreTake(id) => {
                self.clerk.change("The take was not restored", move |db| takes::set_state(db, id, takes::State::Kept));
            }
            Action::RestartAnalysis => self.restart(),
            Action::SettleUnsaved { keep } => self.recorder.settle_unsaved(keep),
            Action::SettleInterrupted { take, keep } => self.settle_interrupted(take, keep),
            Action::DismissReport => self.report = None,
        }
    }

    pub fn tell(&mut self, report: Report) {
        self.report = Some(report);
    }

    pub fn report(&self) -> Option<&Report> {
        self.report.as_ref()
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

    pub fn hearing(&self) -> Hearing {
        self.listener.as_ref().map(Listener::hearing).unwrap_or_default()
    }

    /// What is to be shown: the present, or the moment that the user froze or scrubbed to.
    pub fn heard(&self) -> Heard<'_> {
        self.shown_history().heard(self.frozen.as_ref().map_or(0.0, |frozen| frozen.back_s))
    }

    /// When frozen: how far back the shown moment is, and how far back it can be.
    pub fn scrub_s(&self) -> Option<(f64, f64)> {
        self.frozen.as_ref().map(|frozen| (frozen.back_s, frozen.history.length_s()))
    }

    fn shown_history(&self) -> &History {
        self.frozen.as_ref().map_or(&self.history, |frozen| &frozen.history)
    }

    fn histories(&mut self) -> impl Iterator<Item = &mut History> {
        self.frozen.iter_mut().map(|frozen| &mut frozen.history).chain([&mut self.history])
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

    /// What the live sound is analysed with.
    pub fn settings(&self) -> Settings {
        Settings {
            voice: self.preferences.voice,
            pitch_range_hz: self.preferences.pitch_range_hz,
            vowel_map: Some(self.vowels.map.clone()),
            emotion_map: Some(self.lens.as_ref().map_or(&self.emotions.map, |lens| &lens.map).clone()),
            encoder: self.encoder.clone().filter(|_| self.emotions.map.needs_encoder()),
            baseline: self.lens.as_ref().map_or_else(|| self.baseline().cloned(), |lens| lens.baseline.clone()),
            spectrogram: true,
            voice_measures: true,
            ..Settings::default()
        }
    }

    fn take_messages(&mut self) {
        let Some(listener) = &self.listener else { return };
        let hearing = listener.hearing();
        // No more than are there now: a host that renders offline could keep them coming for ever.
        for message in listener.messages().try_iter().take(listener.messages().len()) {
            if let (Some(calibrating), Message::Event(Event::Utterance(utterance))) = (&mut self.calibrating, &message)
            {
                calibrating.hear(utterance, hearing.problem == Some(super::Problem::Clipping));
            }
            self.history.add(message);
        }
    }

    fn stop(&mut self) {
        self.take_messages();
        self.listener = None;
        self.history.drop_unfinished();
    }

    /// Puts new settings into effect.
    fn restart(&mut self) {
        self.stop();
        if self.listening {
            self.listener =
                Some(Listener::start(&self.inlet, self.settings(), self.history.next_s(), self.wake.clone()));
        }
    }
}
