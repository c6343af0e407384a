//! Brings existing recordings into a visit. A TextGrid beside a file says which prompts are where in it; without one,
//! the file's name does.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use crate::formats::audio::{self, EXTENSIONS};
use crate::formats::textgrid::{self, Interval, Tier};
use crate::formats::{self, has_extension, stem, write_private_atomically};
use crate::records::prompt_lists::Prompt;
use crate::records::takes::{self, Take};
use crate::records::visits::{self, Item, Visit};
use crate::records::{Error, Id, Records, Result};

/// Kept on either side of a prompt that is cut out of a longer recording.
const MARGIN_S: f64 = 0.1;

#[derive(Debug, Default, PartialEq)]
pub struct Imported {
    pub takes: usize,
    /// Takes that had been brought in before.
    pub known: usize,
    /// What was wrong with each file that gave no take.
    pub problems: Vec<String>,
}

/// One prompt's place in a file.
struct Token<'a> {
    prompt: &'a Prompt,
    /// Absent for the whole file.
    span_s: Option<[f64; 2]>,
    vowel_s: Option<[f64; 2]>,
}

/// `paths` are recordings, or folders of them. A lone file that says nothing of its prompt is taken for `chosen`.
pub fn recordings(
    records: &Records,
    visit: &Visit,
    paths: &[PathBuf],
    chosen: Option<&Prompt>,
    progress: &dyn Fn(f32) -> ControlFlow<()>,
) -> Result<Imported> {
    let files: Vec<PathBuf> = paths.iter().flat_map(|path| audio_files(path)).collect();
    if files.is_empty() {
        return Err(Error::refused("there are no recordings there"));
    }
    let items = records.read(|db| visits::items(db, visit.id, ""))?;
    let (chosen, mut imported) = (chosen.filter(|_| files == paths && files.len() == 1), Imported::default());
    for (done, file) in files.iter().enumerate() {
        if progress(done as f32 / files.len() as f32).is_break() {
            break;
        }
        match bring_in(records, visit, file, &items, chosen) {
            Ok([takes, known]) => (imported.takes, imported.known) = (imported.takes + takes, imported.known + known),
            Err(error) => imported.problems.push(error.to_string()),
        }
    }
    Ok(imported)
}

/// In the order of their names.
fn files_in(folder: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> =
        std::fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.path()).collect();
    // macOS leaves a hidden twin of each file on a memory stick.
    files.retain(|file| has_extension(file, extensions) && !stem(file).starts_with('.'));
    files.sort();
    files
}

fn audio_files(path: &Path) -> Vec<PathBuf> {
    match path.is_dir() {
        true => files_in(path, EXTENSIONS),
        false => Vec::from_iter((!has_extension(path, &["TextGrid"])).then(|| path.to_owned())),
    }
}

/// Returns how many of the file's takes were new, and how many known.
fn bring_in(
    records: &Records,
    visit: &Visit,
    file: &Path,
    items: &[Item],
    chosen: Option<&Prompt>,
) -> Result<[usize; 2]> {
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let grid = files_in(folder, &["TextGrid"]).into_iter().find(|grid| stem(grid) == stem(file));
    let tiers = grid.map(|grid| textgrid::read(&grid)).transpose()?.unwrap_or_default();
    let (sound, prompts) = (audio::read(file)?, items.iter().map(|item| &item.prompt).collect::<Vec<_>>());
    let tokens = tokens(&stem(file), &tiers, &prompts, chosen);
    if tokens.is_empty() {
        return Err(Error::Refused(format!("{}: neither its name nor a TextGrid names a prompt", file.display())));
    }
    if tokens
        .iter()
        .filter_map(|token| token.span_s.or(token.vowel_s))
        .any(|[start_s, _]| start_s >= sound.duration_s())
    {
        return Err(Error::Refused(format!("{}: its TextGrid is for a longer recording", file.display())));
    }
    let (scratch, mut staged) = (records.scratch()?, Vec::new());
    for token in &tokens {
        let span_s = token.span_s.map(|[start_s, end_s]| [(start_s - MARGIN_S).max(0.0), end_s + MARGIN_S]);
        let part = sound.within(span_s);
        // The same sound in the same visit is the same take, however often it is brought in.
        let id = Id::of(&[visit.id.to_string().as_bytes(), bytemuck::cast_slice(&part.samples)].concat());
        let (path, text) = (scratch.path().join(id.to_string()), &token.prompt.text);
        let take = match span_s {
            None => std::fs::copy(file, &path)
                .map(|_| Take::of_file(visit.person, text, file))
                .map_err(|error| formats::Error::new(file, error))?,
            Some(_) => write_private_atomically(&path, |out| audio::write_wav(out, &part))
                .map(|()| Take::new(visit.person, text))?,
        };
        let vowel_s = token.vowel_s.map(|times| times.map(|time_s| time_s - span_s.map_or(0.0, |span| span[0])));
        staged.push((Take { id, ..take }, path, token.prompt, vowel_s));
    }
    records.write(|db| {
        staged.retain(|(take, ..)| takes::get(db, take.id).is_err());
        for (take, path, prompt, vowel_s) in &staged {
            // A prompt that was said again is a further sample, not a redo.
            let free = visits::items(db, visit.id, "")?
                .into_iter()
                .find(|item| item.prompt.is_same_as(prompt) && item.attempts.is_empty());
            let item = free.map_or_else(|| visits::add_item(db, visit, prompt), |item| Ok(item.id))?;
            records.adopt(db, take, path)?;
            visits::attach(db, take.id, item)?;
            visits::set_unable(db, item, false)?;
            visits::set_vowel_bounds(db, take.id, *vowel_s)?;
        }
        Ok([staged.len(), tokens.len() - staged.len()])
    })
}

fn tokens<'a>(stem: &str, tiers: &[Tier], prompts: &[&'a Prompt], chosen: Option<&'a Prompt>) -> Vec<Token<'a>> {
    let called = |text: &str| prompts.iter().copied().find(|prompt| prompt.text.to_lowercase() == text.to_lowercase());
    let vowel_in = |prompt: &Prompt, [from_s, to_s]: [f64; 2]| {
        let is_it = |(start_s, end_s, label): &&Interval| {
            *label == prompt.vowel && (from_s..to_s).contains(&((start_s + end_s) / 2.0))
        };
        let found: Vec<&Interval> = tiers.iter().flat_map(|tier| &tier.intervals).filter(is_it).collect();
        // Of a word with this vowel twice, the TextGrid does not say which is meant.
        found.first().filter(|first| found.iter().all(|other| other.0 == first.0)).map(|found| [found.0, found.1])
    };
    let in_tier = |tier: &Tier| -> Vec<Token<'a>> {
        let token = |&(start_s, end_s, ref label): &Interval| {
            let prompt = called(label)?;
            // The a of "pan", on a tier of sounds, is not the prompt "a".
            let mut others = tiers.iter().flat_map(|tier| &tier.intervals);
            let is_part = others.any(|(from_s, to_s, other)| {
                *from_s <= start_s
                    && end_s <= *to_s
                    && other.to_lowercase() != label.to_lowercase()
                    && *label == prompt.vowel
            });
            (!is_part).then(|| Token {
                prompt,
                span_s: Some([start_s, end_s]),
                vowel_s: vowel_in(prompt, [start_s, end_s]),
            })
        };
        tier.intervals.iter().filter_map(token).collect()
    };
    let length_s =
        |tokens: &Vec<Token>| tokens.iter().filter_map(|token| token.span_s).map(|[from, to]| to - from).sum::<f64>();
    let by_grid = tiers.iter().map(in_tier).max_by(|a, b| length_s(a).total_cmp(&length_s(b))).unwrap_or_default();

    // Of "a-17_pan_2", the longest word that is a prompt, and of equals the last.
    let words = stem.split(|letter: char| !letter.is_alphabetic()).chain([stem]);
    let by_name = words.filter_map(called).max_by_key(|prompt| prompt.text.chars().count());
    let whole = |prompt| Token { prompt, span_s: None, vowel_s: vowel_in(prompt, [0.0, f64::MAX]) };
    match by_name {
        Some(prompt)
            if by_grid.iter().all(|token| token.prompt.text == prompt.vowel) && prompt.text != prompt.vowel =>
        {
            vec![whole(prompt)]
        }
        _ if !by_grid.is_empty() => by_grid,
        named => named.or(chosen).map(whole).into_iter().collect(),
    }
}
