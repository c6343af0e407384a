//! What the user can do in any tab, and what follows from it.

use std::path::PathBuf;

use super::{EncoderSource, Frozen, Session};
use crate::live::{Export, Preferences, Report};
use crate::maps::MapKind;
use crate::records::{Id, takes};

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
    /// Tries again to store the one that the disk refused.
    KeepCalibration,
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
    DismissReport,
}

impl Session {
    pub fn apply(&mut self, action: Action) {
        if self.report().and_then(|report| report.remedy.as_ref()).is_some_and(|remedy| remedy.1 == action) {
            self.reports.dismiss();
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
            Action::KeepCalibration => self.keep_calibration(),
            Action::RemoveCalibration(id) => self.remove_calibration(&id),
            Action::DeleteTake(id) => self.clerk.carry_out("The take was not deleted", move |records| {
                records.write(|db| takes::set_state(db, id, takes::State::Deleted))?;
                Ok(Some(Report::success("The take was deleted", "").offering("Undo", Action::RestoreTake(id))))
            }),
            Action::RestoreTake(id) => {
                self.clerk.change("The take was not restored", move |db| takes::set_state(db, id, takes::State::Kept));
            }
            Action::SettleUnsaved { keep } => self.recorder.settle_unsaved(keep),
            Action::SettleInterrupted { take, keep } => self.settle_interrupted(take, keep),
            Action::DismissReport => self.reports.dismiss(),
        }
    }
}
