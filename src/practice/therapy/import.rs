//! Brings existing recordings into a visit.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::tokens::{Token, tokens, without_client};
use crate::formats::audio::{self, AudioFile, EXTENSIONS};
use crate::formats::textgrid::{self, Tier};
use crate::formats::{self, has_extension, stem, write_private_atomically};
use crate::records::prompt_lists::Prompt;
use crate::records::takes::{self, Take};
use crate::records::visits::{self, Visit};
use crate::records::{Error, Id, Records, Result, people};

/// Kept on either side of a prompt that is cut out of a longer recording.
const MARGIN_S: f64 = 0.1;

#[derive(Debug, Default, PartialEq)]
pub struct Imported {
    pub takes: usize,
    /// Takes that had been brought in before.
    pub known: usize,
    /// What was wrong with each file that gave no take, or that was read only in part.
    pub problems: Vec<String>,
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
    let (client, items) = records.read(|db| Ok((people::get(db, visit.person)?, visits::items(db, visit.id, "")?)))?;
    let prompts: Vec<&Prompt> = items.iter().map(|item| &item.prompt).collect();
    let (chosen, mut imported) = (chosen.filter(|_| files == paths && files.len() == 1), Imported::default());
    for (done, file) in files.iter().enumerate() {
        if progress(done as f32 / files.len() as f32).is_break() {
            break;
        }
        let name = without_client(&stem(file), &client.name);
        if let Err(error) = imported.add(records, visit, file, &|tiers| tokens(&name, tiers, &prompts, chosen)) {
            imported.problems.push(error.to_string());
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

impl Imported {
    fn add<'a>(
        &mut self,
        records: &Records,
        visit: &Visit,
        file: &Path,
        find: &dyn Fn(&[Tier]) -> Vec<Token<'a>>,
    ) -> Result<()> {
        let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let grid = files_in(folder, &["TextGrid"]).into_iter().find(|grid| stem(grid) == stem(file));
        let tiers = grid.map(|grid| textgrid::read(&grid)).transpose()?.unwrap_or_default();
        let mut audio = AudioFile::open(file)?;
        let (sound, tokens) = (audio.read_rest()?, find(&tiers));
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
            Ok(())
        })?;
        self.takes += staged.len();
        self.known += tokens.len() - staged.len();
        self.problems.extend(audio.warning().map(|warning| format!("{}: {warning}", file.display())));
        Ok(())
    }
}
