//! Cuts a Whisper checkpoint down to the tensors that the encoder uses, without reading the rest.

use std::io;
use std::ops::Range;

use safetensors::SafeTensors;
use safetensors::tensor::{Metadata, TensorView};
use sha2::{Digest, Sha256};

use super::MODEL;
use crate::features::neural::Encoder;
use crate::formats::Cause;

/// A safetensors file starts with the length of its index and the index, which in whisper-tiny take 19 kB.
pub(super) const INDEX_BYTES: u64 = 1 << 15;
/// More than the whole of whisper-tiny. An index that points further is some other model's.
const MAX_DATA_BYTES: usize = 160_000_000;

/// A safetensors file of the used tensors. `read` appends a range of the checkpoint, or as much of it as exists.
pub(super) fn extract(
    sha256: &str,
    mut read: impl FnMut(Range<u64>, &mut Vec<u8>) -> io::Result<()>,
) -> Result<Vec<u8>, Cause> {
    let wrong = || Cause::Malformed(format!("the file is damaged or does not hold the weights of {MODEL}"));
    let mut bytes = Vec::new();
    read(0..INDEX_BYTES, &mut bytes)?;
    let (data_start, index) = parse_index(&bytes).ok_or_else(wrong)?;
    let used: Vec<_> = index.tensors().into_iter().filter(|(name, _)| Encoder::uses_tensor(name)).collect();
    let offsets = used.iter().map(|(_, tensor)| tensor.data_offsets);
    let span = offsets.reduce(|span, tensor| (span.0.min(tensor.0), span.1.max(tensor.1)));
    let (start, end) = span.filter(|&(start, end)| start < end && end <= MAX_DATA_BYTES).ok_or_else(wrong)?;

    bytes = Vec::with_capacity(end - start);
    read(data_start + start as u64..data_start + end as u64, &mut bytes)?;
    let views = used.into_iter().map(|(name, tensor)| {
        let data = bytes.get(tensor.data_offsets.0 - start..tensor.data_offsets.1 - start)?;
        Some((name, TensorView::new(tensor.dtype, tensor.shape.clone(), data).ok()?))
    });
    let views: Vec<_> = views.collect::<Option<_>>().ok_or(io::Error::from(io::ErrorKind::UnexpectedEof))?;
    safetensors::serialize(views, None).ok().filter(|weights| has_checksum(weights, sha256)).ok_or_else(wrong)
}

/// Where the tensors' data start, and the index.
fn parse_index(bytes: &[u8]) -> Option<(u64, Metadata)> {
    let (length, rest) = bytes.split_first_chunk()?;
    let index = rest.get(..usize::try_from(u64::from_le_bytes(*length)).ok()?)?;
    Some(((length.len() + index.len()) as u64, serde_json::from_slice(index).ok()?))
}

/// Whether `weights` is a safetensors file whose tensors, in the order of their names, hash to `sha256`.
pub(super) fn has_checksum(weights: &[u8], sha256: &str) -> bool {
    let Ok(file) = SafeTensors::deserialize(weights) else { return false };
    let mut tensors = file.tensors();
    tensors.sort_by(|a, b| a.0.cmp(&b.0));
    let digest = tensors.iter().fold(Sha256::new(), |hash, (_, tensor)| hash.chain_update(tensor.data())).finalize();
    digest.iter().map(|byte| format!("{byte:02x}")).collect::<String>() == sha256
}
