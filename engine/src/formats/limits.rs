//! The largest files that are read. Each limit is far above real use, and is checked before memory is spent.

use std::ops::RangeInclusive;

use super::Cause;

pub const CHANNELS: usize = 256;
/// Speech is analysed within the narrower [`analyzer::RATES_HZ`](crate::analyzer::RATES_HZ).
pub const RATES_HZ: RangeInclusive<u32> = 1_000..=768_000;
/// Of a recording that is held in memory whole: nearly six hours at 48 kHz. One that is streamed has no limit.
pub const WHOLE_SAMPLES: usize = 1_000_000_000;

pub const TABLE_MEGABYTES: usize = 2_000;
pub const MAP_MEGABYTES: usize = 1_000;
/// Of a manifest, a prompt list, a TextGrid, a listener's answers or a spreadsheet.
pub const LIST_MEGABYTES: usize = 200;

pub const LINES: usize = 10_000_000;
pub const COLUMNS: usize = 50_000;
/// Lines times columns.
pub const TABLE_CELLS: usize = 200_000_000;
pub const LIST_CELLS: usize = 40_000_000;
/// That a voice map is trained on, or any map is scored against.
pub const LABELS: usize = 1_000;

/// Refuses a `count` of `things` that is over `most`.
pub(super) fn check(count: usize, most: usize, things: &str) -> Result<(), Cause> {
    if count <= most {
        return Ok(());
    }
    let (count, most) = (with_commas(count), with_commas(most));
    Err(Cause::Unsupported(format!("it has {count} {things}, and voicemap takes at most {most}")))
}

pub(super) fn check_size(bytes: u64, most_megabytes: usize) -> Result<(), Cause> {
    check(bytes.div_ceil(1_000_000) as usize, most_megabytes, "MB")
}

pub(crate) fn with_commas(count: usize) -> String {
    if count < 1_000 { count.to_string() } else { format!("{},{:03}", with_commas(count / 1_000), count % 1_000) }
}
