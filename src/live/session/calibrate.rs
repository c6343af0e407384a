//! Which calibration a session uses, and making and removing them.

use super::{Action, Origin, Report, Session};
use crate::live::{Calibrating, Calibration};
use crate::maps::Baseline;

impl Session {
    pub fn calibrations(&self) -> &[Calibration] {
        &self.calibrations.all
    }

    pub fn calibrating(&self) -> Option<&Calibrating> {
        self.calibrating.as_ref()
    }

    /// The chosen speaker's calibration for the microphone in use, if it was made with the map's kind of features.
    pub fn calibration_in_use(&self) -> Option<&Calibration> {
        let chosen =
            self.calibrations().iter().find(|known| Some(&known.id) == self.preferences.calibration.as_ref())?;
        let calibration = match &self.origin {
            Origin::Microphone(microphone) => self.calibrations.of(&chosen.speaker, microphone)?,
            Origin::Host | Origin::Elsewhere => chosen,
        };
        self.calibration_obstacle(calibration).is_none().then_some(calibration)
    }

    /// Why a calibration cannot be used just now.
    pub fn calibration_obstacle(&self, calibration: &Calibration) -> Option<&'static str> {
        match &self.origin {
            Origin::Elsewhere => Some("not used without its microphone"),
            Origin::Microphone(microphone) if *microphone != calibration.microphone => {
                Some("made with another microphone")
            }
            _ => self.baseline_in(calibration).is_none().then_some("made with another emotion map"),
        }
    }

    pub(super) fn baseline(&self) -> Option<&Baseline> {
        self.baseline_in(self.calibration_in_use()?)
    }

    fn baseline_in<'a>(&self, calibration: &'a Calibration) -> Option<&'a Baseline> {
        calibration.baselines.iter().find(|baseline| self.emotions.map.can_use(baseline))
    }

    pub(super) fn reload_calibrations(&mut self) {
        if let Err(cause) = self.calibrations.reload() {
            self.warn(Report::failure("A calibration cannot be read", cause));
        }
    }

    pub(super) fn start_calibration(&mut self, speaker: &str, microphone: &str) {
        self.take_messages();
        self.frozen = None;
        self.calibrating = Some(Calibrating {
            speaker: speaker.trim().to_owned(),
            microphone: microphone.trim().to_owned(),
            sentences: Vec::new(),
            since_s: self.history.heard(0.0).now_s,
            advice: None,
        });
    }

    pub(super) fn finish_calibration(&mut self) {
        if let Some(done) = self.calibrating.take_if(|calibrating| calibrating.is_complete()) {
            self.unkept_calibration = Some(done);
            self.keep_calibration();
        }
    }

    pub(super) fn keep_calibration(&mut self) {
        let Some(done) = self.unkept_calibration.take() else { return };
        self.reload_calibrations();
        let baseline = Baseline::new(self.emotions.map.feature_set(), &done.sentences)
            .ok_or_else(|| "the sentences could not be measured".to_owned());
        match baseline.and_then(|baseline| self.calibrations.keep(&done.speaker, &done.microphone, baseline)) {
            Ok(id) => {
                self.preferences.calibration = Some(id);
                let detail = format!("Emotion is now judged against the everyday voice of {}.", done.speaker);
                self.tell(Report::success("Calibrated", detail));
                self.restart();
            }
            Err(cause) => {
                self.unkept_calibration = Some(done);
                let report = Report::failure("The calibration was not kept", cause);
                self.tell(report.offering("Try again", Action::KeepCalibration));
            }
        }
    }

    pub(super) fn remove_calibration(&mut self, id: &str) {
        match self.calibrations.remove(id) {
            Ok(()) => {
                self.preferences.calibration.take_if(|chosen| chosen == id);
                self.restart();
            }
            Err(cause) => self.tell(Report::failure("The calibration was not removed", cause)),
        }
    }
}
