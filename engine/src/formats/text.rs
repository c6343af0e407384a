//! A file as text: UTF-8, or UTF-16 with a byte-order mark, with any line ends.

use std::{borrow::Cow, fs::File, io::Read, path::Path};

use super::{Cause, limits};

pub(super) fn read_bytes(path: &Path, most_megabytes: usize) -> Result<Vec<u8>, Cause> {
    let file = File::open(path)?;
    let stated_bytes = file.metadata()?.len();
    limits::check_size(stated_bytes, most_megabytes)?;
    // A pipe does not say how long it is.
    let mut bytes = Vec::with_capacity(stated_bytes as usize);
    file.take(most_megabytes as u64 * 1_000_000 + 1).read_to_end(&mut bytes)?;
    limits::check_size(bytes.len() as u64, most_megabytes).map(|()| bytes)
}

/// The text, with `\n` for every kind of line end. `remedy` says what to do about bytes that are not text.
pub(super) fn decode<'a>(bytes: &'a [u8], remedy: &str) -> Result<Cow<'a, str>, Cause> {
    let (mut text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").into();
    }
    if text.contains('\r') {
        text = text.replace('\r', "\n").into();
    }
    match text.find('\0').or_else(|| malformed.then(|| text.find('\u{fffd}'))?) {
        Some(at) => Err(Cause::Line {
            line: text[..at].matches('\n').count() + 1,
            problem: format!("this is not UTF-8 text; {remedy}"),
        }),
        None => Ok(text),
    }
}
