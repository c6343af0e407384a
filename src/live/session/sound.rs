//! What a session records and plays.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Report, Session};
use crate::live::playback::Piece;
use crate::live::recorder::Clip;
use crate::live::{Cue, Ending, Interrupted, OpenOutput, Recording};
use crate::records::{Id, takes, takes::Take};

impl Session {
    /// Begins a take, and ends any that is under way. It reaches the records whether or not anyone asks for it.
    pub fn record(&mut self, cue: Cue) -> Id {
        let take = Take { microphone: self.origin.microphone(), ..Take::new(cue.person, &cue.prompt) };
        self.recorder.begin(cue.ending, self.preferences.channel, Some((take, cue.attach)))
    }

    /// The same for sound that is no one's take, and stays in memory.
    pub fn record_clip(&mut self, ending: Ending) -> Id {
        self.recorder.begin(ending, self.preferences.channel, None)
    }

    /// Keeps the take or clip, once its post-roll has come.
    pub fn finish_take(&mut self) {
        self.recorder.finish();
    }

    pub fn cancel_take(&mut self) {
        self.recorder.cancel();
    }

    pub fn recording(&self) -> Recording {
        self.recorder.recording()
    }

    /// Once, when that take has been kept, or has ended with nothing.
    pub fn take_outcome(&self, id: Id) -> Option<Result<(), String>> {
        let outcome = self.recorder.outcome(id)?;
        self.clerk.refresh();
        Some(outcome.map(drop))
    }

    /// Once, when that clip has ended: its speech, or all of it if there was none, and its rate.
    pub fn clip(&self, id: Id) -> Option<Result<(Vec<f32>, u32), String>> {
        Some(self.inspected_clip(id)?.map(|clip| (clip.sound.samples, clip.sound.rate_hz)))
    }

    pub(in crate::live) fn inspected_clip(&self, id: Id) -> Option<Result<Clip, String>> {
        self.recorder.outcome(id)?.transpose()
    }

    /// Why a take could not be saved, while it waits in memory for another try.
    pub fn unsaved_take(&self) -> Option<String> {
        self.recorder.unsaved()
    }

    /// The takes that a program left unfinished, until each is kept or discarded.
    pub fn interrupted_takes(&self) -> &[Interrupted] {
        &self.recorder.interrupted
    }

    pub(super) fn settle_interrupted(&mut self, id: Id, keep: bool) {
        for found in self.recorder.interrupted.extract_if(.., |found| found.take.id == id) {
            let failure = if keep { "The take was not kept" } else { "The take was not discarded" };
            self.clerk.carry_out(failure, move |records| {
                if keep { found.keep(records) } else { found.discard(records) }.map(|()| None)
            });
        }
    }

    /// Says where sounds are played from now on.
    pub fn set_output(&mut self, output: OpenOutput) {
        self.playback.output = output;
    }

    /// Plays mono sound, in place of any that is playing.
    pub fn play(&mut self, samples: Arc<[f32]>, rate_hz: u32) {
        self.playback.play(&self.inlet, &self.wake, move || Ok(Piece::Samples(samples, rate_hz)));
    }

    /// Plays the part of a take that counts.
    pub fn play_take(&mut self, id: Id) {
        let records = self.clerk.records().clone();
        self.playback.play(&self.inlet, &self.wake, move || {
            let take = records.read(|db| takes::get(db, id))?;
            Ok(Piece::File(records.audio_path(&take), take.bounds_s))
        });
    }

    pub fn play_file(&mut self, path: impl Into<PathBuf>) {
        let piece = Piece::File(path.into(), None);
        self.playback.play(&self.inlet, &self.wake, move || Ok(piece));
    }

    pub fn stop_playing(&mut self) {
        self.playback.stop();
    }

    /// From the request until the echo has died away. Nothing is analysed or recorded meanwhile.
    pub fn is_playing(&self) -> bool {
        self.inlet.hears_own_sound()
    }

    pub(super) fn update_sound(&mut self) {
        if let Some(cause) = self.playback.failure() {
            self.tell(Report::failure("That cannot be played", cause));
        }
        self.recorder.update().into_iter().for_each(|report| self.warn(report));
    }
}
