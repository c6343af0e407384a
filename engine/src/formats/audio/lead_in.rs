//! How much silence an AAC encoder put before the recording in an MP4 file. Symphonia does not tell.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

/// The index of ten hours of sound is a tenth of this.
const LARGEST_INDEX_BYTES: u64 = 100_000_000;
/// The index is among the first few boxes.
const MOST_BOXES: usize = 16;

/// In ticks of the sound track's clock, from its edit list or else from Apple's tag.
pub(super) fn ticks(file: &File) -> Option<u64> {
    let index = read_index(file)?;
    from_edit_list(&index).or_else(|| from_tag(&index))
}

fn read_index(mut file: &File) -> Option<Vec<u8>> {
    let (mut start, mut bytes) = (0, Vec::new());
    for _ in 0..MOST_BOXES {
        let mut head = [0; 16];
        file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(&mut head)).ok()?;
        let length = match big_endian(&head[..4]) {
            1 => big_endian(&head[8..]),
            length => length,
        };
        if &head[4..8] == b"moov" {
            bytes.extend(&head[8..]);
            file.take(length.checked_sub(16)?.min(LARGEST_INDEX_BYTES)).read_to_end(&mut bytes).ok()?;
            return Some(bytes);
        }
        start = start.checked_add(length)?;
    }
    None
}

fn from_edit_list(index: &[u8]) -> Option<u64> {
    let within = |bytes, [outer, inner]: [&'static [u8; 4]; 2]| boxes(boxes(bytes, outer).next()?, inner).next();
    let is_sound = |track: &_| within(*track, [b"mdia", b"hdlr"]).and_then(|kind| kind.get(8..12)) == Some(b"soun");
    let edits = within(boxes(index, b"trak").find(is_sound)?, [b"edts", b"elst"])?;
    let width = if *edits.first()? == 1 { 8 } else { 4 };
    // Each edit has a length, a start and a speed. One that starts at -1 is a pause.
    let starts = edits.get(8..)?.chunks_exact(2 * width + 4).map(|edit| &edit[width..2 * width]);
    starts.filter(|start| start[0] < 0x80).map(big_endian).next().filter(|&start| start > 0)
}

/// The tag's text, after a head of 16 bytes, is a row of hexadecimal numbers.
fn from_tag(index: &[u8]) -> Option<u64> {
    let text = index.get(index.windows(8).rposition(|name| name == b"iTunSMPB")? + 24..)?.get(..18)?;
    u64::from_str_radix(str::from_utf8(text).ok()?.split_whitespace().nth(1)?, 16).ok()
}

/// The contents of the boxes of one name.
fn boxes<'a>(mut bytes: &'a [u8], name: &'static [u8; 4]) -> impl Iterator<Item = &'a [u8]> {
    let next = move || {
        let whole;
        (whole, bytes) = bytes.split_at_checked(big_endian(bytes.get(..4)?) as usize)?;
        whole.split_at_checked(8)
    };
    std::iter::from_fn(next).filter(move |(head, _)| head.ends_with(name)).map(|(_, contents)| contents)
}

fn big_endian(bytes: &[u8]) -> u64 {
    super::wav::number(bytes, true)
}
