//! Streams an audio file through the analyzer.

use super::AudioFile;
use crate::analyzer::{Analyzer, Event, Settings};
use crate::formats::{Cause, Error};

/// Long blocks let the speech encoder work on many chunks at once.
const BLOCK_S: usize = 4;

impl AudioFile {
    /// Analyses the rest of the file, and stops at the first error from `on_event`.
    pub fn analyze<E: From<Error>>(
        &mut self,
        settings: Settings,
        mut on_event: impl FnMut(Event) -> Result<(), E>,
    ) -> Result<(), E> {
        let block_samples = if settings.encoder.is_some() { BLOCK_S * self.rate_hz() as usize } else { 0 };
        let mut analyzer = Analyzer::new(self.rate_hz(), settings)
            .map_err(|error| Error::new(&self.path, Cause::Unsupported(error.to_string())))?;
        let (mut block, mut events) = (Vec::new(), Vec::new());
        while let Some(samples) = self.next_block()? {
            block.extend_from_slice(samples);
            if block.len() >= block_samples {
                analyzer.push(&block, &mut |event| events.push(event));
                events.drain(..).try_for_each(&mut on_event)?;
                block.clear();
            }
        }
        analyzer.push(&block, &mut |event| events.push(event));
        analyzer.finish(&mut |event| events.push(event));
        events.into_iter().try_for_each(on_event)
    }
}
