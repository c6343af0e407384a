//! Takes that were being recorded when a program ended.

use std::fs::File;

use super::inspector::Inspector;
use super::scribe::inspected;
use crate::formats::{self, audio::AudioFile, audio::WavFormat, audio::close_wav};
use crate::live::Stop;
use crate::records::takes::{self, Take};
use crate::records::{self, Error, Records};

#[derive(Clone, Debug, PartialEq)]
pub struct Interrupted {
    pub take: Take,
    pub length_s: f64,
}

/// Those that no running program is writing. One that has no sound at all is removed.
pub fn find(records: &Records, stop: &Stop) -> records::Result<Vec<Interrupted>> {
    if !records.folder().exists() || stop.requested() {
        return Ok(Vec::new());
    }
    let abandoned = records.read(|db| {
        let is_free = |take: &Take| File::open(records.audio_path(take)).map_or(true, |file| file.try_lock().is_ok());
        Ok(takes::unfinished(db)?.into_iter().filter(is_free).collect::<Vec<_>>())
    })?;
    let mut found = Vec::new();
    for take in abandoned {
        let path = records.audio_path(&take);
        match AudioFile::open(&path).map(|file| file.duration_s().unwrap_or(0.0)) {
            Ok(length_s) if length_s > 0.0 => found.push(Interrupted { take, length_s }),
            Err(_) if path.exists() => found.push(Interrupted { take, length_s: 0.0 }),
            _ => records.write(|db| takes::erase(db, take.id))?,
        }
    }
    Ok(found)
}

impl Interrupted {
    /// Mends the file's header and keeps the take, marked as cut off.
    pub fn keep(&self, records: &Records) -> records::Result<()> {
        let path = records.audio_path(&self.take);
        let mut sound = AudioFile::open(&path)?;
        let mut inspector = Inspector::new(WavFormat::float(sound.rate_hz(), 1)).map_err(Error::refused)?;
        while let Some(block) = sound.next_block()? {
            inspector.hear(block);
        }
        let mut inspection = inspector.finish();
        inspection.flags.cut_off = true;
        let closed = File::options().read(true).write(true).open(&path).and_then(|mut file| close_wav(&mut file));
        closed.map_err(|error| formats::Error::new(&path, error))?;
        records.write(|db| takes::save(db, &inspected(takes::get(db, self.take.id)?, Some(&inspection))))
    }

    /// Unless another window has kept it meanwhile.
    pub fn discard(&self, records: &Records) -> records::Result<()> {
        records.write(|db| {
            let is_unfinished = takes::unfinished(db)?.iter().any(|take| take.id == self.take.id);
            if is_unfinished { takes::erase(db, self.take.id) } else { Ok(()) }
        })
    }
}
