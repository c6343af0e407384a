//! Names the results after their recordings.

use std::{
    collections::{HashMap, HashSet},
    ffi::OsString,
    io,
    path::{Path, PathBuf},
};

/// Pairs each file, once, with where its results go, less their endings. Files that share a stem go into as many of
/// their own folders as tell them apart. Letter case tells nothing apart, since it does not on every disk.
pub fn places(files: &[PathBuf]) -> io::Result<Vec<(&Path, PathBuf)>> {
    let (mut seen, mut open) = (HashSet::new(), Vec::new());
    for file in files {
        let absolute = std::path::absolute(file)?;
        let folder = absolute.parent().map(|folder| folder.canonicalize().unwrap_or_else(|_| folder.into()));
        let absolute = folder.unwrap_or_default().join(absolute.file_name().unwrap_or_default());
        if seen.insert(absolute.clone()) {
            open.push((file.as_path(), absolute));
        }
    }
    let folded = |place: &Path| place.to_string_lossy().to_lowercase();
    let (mut placed, mut taken) = (Vec::new(), HashSet::new());
    for depth in 0.. {
        let place = |absolute: &Path| -> PathBuf {
            let folders: Vec<_> = absolute.ancestors().skip(1).filter_map(Path::file_name).collect();
            let mut name = OsString::from(absolute.file_stem().unwrap_or_default());
            if depth > folders.len() {
                name = absolute.file_name().unwrap_or_default().into();
            }
            let kept = if depth > folders.len() { 1 } else { depth };
            folders.iter().take(kept).rev().copied().chain([name.as_os_str()]).collect()
        };
        let mut counts: HashMap<String, usize> = HashMap::new();
        open.iter().for_each(|(_, absolute)| *counts.entry(folded(&place(absolute))).or_default() += 1);
        open.retain(|(file, absolute)| {
            let mut own = place(absolute);
            if depth > absolute.components().count() {
                own.as_mut_os_string().push(format!(" ({})", placed.len() + 1));
            }
            let is_settled = counts.get(&folded(&own)).is_none_or(|&count| count == 1) && taken.insert(folded(&own));
            placed.extend(is_settled.then_some((*file, own)));
            !is_settled
        });
        if open.is_empty() {
            break;
        }
    }
    Ok(placed)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn files_that_share_a_stem_never_share_their_results() {
        let cases = [
            ("/v/solo.wav", "solo"),
            ("/v/one/take.wav", "one/take"),
            ("/v/two/Take.wav", "two/Take"),
            ("/v/may/anna/a.wav", "may/anna/a"),
            ("/v/june/anna/a.wav", "june/anna/a"),
            ("/v/both.wav", "v/both.wav"),
            ("/v/both.flac", "v/both.flac"),
        ];
        let files: Vec<PathBuf> = cases.iter().chain(&cases[..1]).map(|(file, _)| file.into()).collect();
        let expected: HashSet<_> = cases.iter().map(|(file, place)| (Path::new(file), PathBuf::from(place))).collect();
        let placed = places(&files).unwrap();
        assert_eq!((placed.len(), HashSet::from_iter(placed)), (cases.len(), expected));
        let twins = ["/v/a.wav", "/v/A.wav"].map(PathBuf::from);
        let placed = places(&twins).unwrap();
        assert!(!placed[0].1.as_os_str().eq_ignore_ascii_case(&placed[1].1));
    }
}
