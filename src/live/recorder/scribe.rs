//! Writes one take into the records as it comes. What the disk refuses stays in memory for another try.

use std::fs::File;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;

use super::{Attach, Desk, Inspection};
use crate::formats::{self, audio::WavFormat, audio::close_wav};
use crate::live::{Task, catch_panic, lock};
use crate::records::takes::{self, Flags, State, Take};
use crate::records::{self, Id, Records};

pub const CANCELLED: &str = "The take was cancelled.";
/// How often a disk that has refused is tried again while the take goes on.
const RETRY: Duration = Duration::from_secs(1);

pub enum Piece {
    Sound(Vec<f32>),
    End(Inspection),
    Discard,
}

/// How a take ended, as opposed to a failure to save it.
type Outcome = Result<(), String>;

pub struct Draft {
    records: Records,
    take: Take,
    attach: Attach,
    format: WavFormat,
    /// There once the take has its row. Its lock tells other programs that the take is not abandoned.
    file: Option<File>,
    unwritten: Vec<u8>,
    inspection: Option<Inspection>,
}

impl Draft {
    pub fn new(records: Records, take: Take, attach: Attach, format: WavFormat) -> Self {
        let take = Take { state: State::Recording, ..take };
        Self { records, take, attach, format, file: None, unwritten: Vec::new(), inspection: None }
    }

    pub fn id(&self) -> Id {
        self.take.id
    }

    /// Does `work` on a thread of its own. If that fails, the draft goes among the unsaved.
    pub(super) fn start(
        mut self,
        desk: &Desk,
        work: impl FnOnce(&mut Self) -> records::Result<Outcome> + Send + 'static,
    ) -> Task<()> {
        let desk = desk.clone();
        Task::start("voicemap-scribe", desk.wake.clone(), move |_| {
            match catch_panic(|| work(&mut self).map_err(String::from)).flatten() {
                Ok(outcome) => desk.conclude(self.take.id, outcome.map(|()| None)),
                Err(cause) => lock(&desk.board).unsaved.push((self, cause)),
            }
            Ok(())
        })
    }

    /// Writes the pieces until the last.
    pub fn follow(&mut self, pieces: &Receiver<Piece>) -> records::Result<Outcome> {
        let mut refused: Option<Instant> = None;
        for piece in pieces {
            match piece {
                Piece::Sound(samples) => self.format.encode(&samples, &mut self.unwritten),
                Piece::End(inspection) => self.inspection = Some(inspection),
                Piece::Discard => return self.discard(),
            }
            if refused.is_none_or(|at| at.elapsed() > RETRY) {
                // Even after a panic the rest of the take must be read, or it would be lost.
                refused = (catch_panic(|| self.write().is_ok()) != Ok(true)).then(Instant::now);
            }
        }
        self.keep()
    }

    fn write(&mut self) -> records::Result<&mut File> {
        let path = self.records.audio_path(&self.take);
        let at = |error| formats::Error::new(&path, error);
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(self.records.write(|db| {
                takes::save(db, &self.take)?;
                (self.attach)(db, self.take.id)?;
                let mut file =
                    File::options().read(true).write(true).create(true).truncate(true).open(&path).map_err(at)?;
                file.lock().and_then(|()| file.write_all(&self.format.header())).map_err(at)?;
                Ok(file)
            })?),
        };
        // Bit by bit, since a failure must leave exactly what is still owed.
        while !self.unwritten.is_empty() {
            match file.write(&self.unwritten).map_err(at)? {
                0 => return Err(at(io::ErrorKind::StorageFull.into()).into()),
                count => drop(self.unwritten.drain(..count)),
            }
        }
        Ok(file)
    }

    pub fn keep(&mut self) -> records::Result<Outcome> {
        let path = self.records.audio_path(&self.take);
        let file = self.write()?;
        close_wav(file).and_then(|()| file.sync_data()).map_err(|error| formats::Error::new(&path, error))?;
        let kept = self.records.write(|db| {
            // Its person may have been deleted meanwhile.
            let Some(take) = takes::unfinished(db)?.into_iter().find(|take| take.id == self.take.id) else {
                return Ok(false);
            };
            takes::save(db, &inspected(take, self.inspection.as_ref()))?;
            // Where locks bar readers, the next one to get the records must find the file free.
            self.file.iter().for_each(|file| drop(file.unlock()));
            Ok(true)
        })?;
        Ok(if kept { Ok(()) } else { Err("The take was deleted while it was being recorded.".to_owned()) })
    }

    pub fn discard(&mut self) -> records::Result<Outcome> {
        // The audio goes first, which makes room on a full disk. A row that stays without it goes at the next start.
        self.file = None;
        std::fs::remove_file(self.records.audio_path(&self.take)).ok();
        self.records.write(|db| takes::erase(db, self.take.id)).ok();
        Ok(Err(CANCELLED.to_owned()))
    }
}

/// The take as it is kept. One that was never inspected did not come to its proper end.
pub fn inspected(take: Take, inspection: Option<&Inspection>) -> Take {
    let take = Take { state: State::Kept, ..take };
    let Some(&Inspection { speech_s, noise_db, flags, .. }) = inspection else {
        return Take { flags: Flags { cut_off: true, ..take.flags }, ..take };
    };
    Take { bounds_s: speech_s, noise_db, flags, ..take }
}
