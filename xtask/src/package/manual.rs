//! The manual as web pages in one folder, for readers who have nothing that shows Markdown.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::{copy_into, name};
use crate::root;

pub fn write(folder: &Path) -> Result<()> {
    let (frame, pages) = (fs::read_to_string(root().join("packaging/manual.html"))?, pages()?);
    for page in &pages {
        let markdown = fs::read_to_string(page)?;
        let mut events = with_anchors(&markdown);
        let mut in_the_manual = true;
        events.retain_mut(|event| match event {
            Event::Start(Tag::Link { dest_url, .. }) if !dest_url.contains("://") => {
                let (target, anchor) = follow(page, dest_url);
                // A link into the source code is left as its words.
                in_the_manual = target.is_ok_and(|target| {
                    *dest_url = format!("{}#{anchor}", page_name(&target)).into();
                    pages.contains(&target)
                });
                in_the_manual
            }
            Event::End(TagEnd::Link) => std::mem::replace(&mut in_the_manual, true),
            Event::Start(Tag::Image { dest_url, .. }) => {
                *dest_url = format!("images/{}", name(Path::new(&**dest_url))).into();
                true
            }
            _ => true,
        });
        let mut body = String::new();
        pulldown_cmark::html::push_html(&mut body, events.into_iter());
        let title = markdown.lines().next().unwrap_or_default().trim_start_matches("# ");
        fs::create_dir_all(folder)?;
        fs::write(folder.join(page_name(page)), frame.replace("@TITLE@", title).replace("@BODY@", &body))?;
    }
    files_in("docs/images")?.iter().try_for_each(|picture| copy_into(&folder.join("images"), picture))
}

fn pages() -> Result<Vec<PathBuf>> {
    let files = [files_in("")?, files_in("docs")?].concat();
    Ok(files.into_iter().filter(|path| path.extension().is_some_and(|extension| extension == "md")).collect())
}

fn files_in(folder: &str) -> Result<Vec<PathBuf>> {
    fs::read_dir(root().join(folder).canonicalize()?)?.map(|entry| Ok(entry?.path())).collect()
}

fn page_name(page: &Path) -> String {
    name(&page.with_extension("html")).to_lowercase().replace("readme", "index")
}

/// The file that a link on `page` leads to, and the anchor in it.
fn follow(page: &Path, link: &str) -> (Result<PathBuf>, String) {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
    (target.canonicalize().with_context(|| format!("{} links to {link}", name(page))), anchor.to_owned())
}

/// Names each heading as GitHub does, so that links lead to the same place there and here.
fn with_anchors(markdown: &str) -> Vec<Event<'_>> {
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter();
    let anchored = events.map(|(mut event, span)| {
        if let Event::Start(Tag::Heading { id, .. }) = &mut event {
            let words = markdown[span].trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
            *id = Some(words.replace(|sign: char| !sign.is_alphanumeric() && !"-_".contains(sign), "").into());
        }
        event
    });
    anchored.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_link_and_picture_leads_somewhere_and_every_picture_is_shown() {
        let mut unshown = files_in("docs/images").unwrap();
        for page in pages().unwrap() {
            for event in with_anchors(&fs::read_to_string(&page).unwrap()) {
                let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event else { continue };
                if dest_url.contains("://") {
                    continue;
                }
                let (target, anchor) = follow(&page, &dest_url);
                let target = target.unwrap();
                let is_it =
                    |event: &Event| matches!(event, Event::Start(Tag::Heading { id: Some(id), .. }) if **id == anchor);
                assert!(
                    anchor.is_empty() || with_anchors(&fs::read_to_string(&target).unwrap()).iter().any(is_it),
                    "{} links to {dest_url}",
                    name(&page)
                );
                unshown.retain(|picture| *picture != target);
            }
        }
        assert_eq!(unshown, Vec::<PathBuf>::new());
    }
}
