//! Our licences, and those of every library that is compiled in, which ask to go with each copy.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use cargo_metadata::MetadataCommand;

use super::copy_into;
use crate::{cargo, output, root};

const PREFACE: &str = "\
voicemap contains the libraries and typefaces below, unchanged. Each one's source code is at the address given, under
the licence named. The texts that came with them follow the list. Where none came, the standard text of the licence
applies, with the authors as its copyright holders.

";
/// What the name of a file with terms holds. The last three are typefaces' licences.
const TERMS: [&str; 8] = ["licen", "copying", "copyright", "notice", "ofl.txt", "ufl.txt", "hack-regular.txt", "-mit"];

pub fn write(folder: &Path) -> Result<()> {
    for name in ["LICENSE-MIT", "LICENSE-APACHE", "NOTICE.md"] {
        copy_into(folder, &root().join(name))?;
    }
    let tree = ["tree", "--package", "voicemap", "--package", "voicemap-plugin", "--edges", "normal,no-proc-macro"];
    let used = output(cargo().args(tree).args(["--prefix", "none", "--no-dedupe"]))?;
    let this_system = ["--filter-platform", "host-tuple"].map(String::from);
    let metadata = MetadataCommand::new().current_dir(root()).other_options(this_system).exec()?;

    let mut page = PREFACE.to_owned();
    let mut users_of_text = BTreeMap::<String, Vec<&str>>::new();
    for library in metadata.packages.iter().filter(|library| library.source.is_some()) {
        let title = format!("{} v{}", library.name, library.version);
        if !used.lines().any(|line| line == title) {
            continue;
        }
        let [licence, address] = [&library.license, &library.repository].map(|field| field.as_deref().unwrap_or("-"));
        writeln!(page, "{title}\n  {licence}\n  {address}")?;
        library.authors.iter().try_for_each(|author| writeln!(page, "  {author}"))?;
        for file in files_with_terms(library.manifest_path.with_file_name("").as_ref()) {
            users_of_text.entry(String::from_utf8_lossy(&fs::read(file)?).into()).or_default().push(&library.name);
        }
    }
    for (text, users) in users_of_text {
        write!(page, "\n{}\n{}\n\n{text}", "=".repeat(80), users.join(", "))?;
    }
    Ok(fs::write(folder.join("libraries.txt"), page)?)
}

fn files_with_terms(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let files = walkdir::WalkDir::new(folder).max_depth(3).sort_by_file_name().into_iter().flatten();
    files.filter(|file| file.file_type().is_file()).map(|file| file.into_path()).filter(|path| {
        let name = super::name(path).to_lowercase();
        TERMS.iter().any(|word| name.contains(word)) && !name.ends_with(".rs")
    })
}
