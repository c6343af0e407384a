//! Copies the plugins that came with the app to the user's own plugin folders, which needs no administrator.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// Each plugin's name, and its format's folder.
const PLUGINS: [(&str, &str); 2] = [("voicemap.clap", "CLAP"), ("voicemap.vst3", "VST3")];
/// Where they are from the program's folder: in a package, in a macOS app, and in a build.
const BESIDE_THE_PROGRAM: [&str; 3] = ["plugins", "../Resources/plugins", "../bundled"];

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "this copy of voicemap came without the plugins. Install its package, or run `cargo xtask install` in its source"
    )]
    Missing,
    #[error("this account has no home folder")]
    NoHome,
    #[error("{} could not be written: {cause}. If a DAW is open, close it and try again", path.display())]
    Unwritten { path: PathBuf, cause: io::Error },
}

/// Returns where they now are. An earlier version is replaced whole, or left whole.
pub fn install() -> Result<Vec<PathBuf>, Error> {
    let source = source().ok_or(Error::Missing)?;
    let install_one = |(name, format)| {
        let folder = plugin_folder(format).ok_or(Error::NoHome)?;
        let path = folder.join(name);
        match replace(&source.join(name), &folder, name) {
            Ok(()) => Ok(path),
            Err(cause) => Err(Error::Unwritten { path, cause }),
        }
    };
    PLUGINS.into_iter().map(install_one).collect()
}

fn source() -> Option<PathBuf> {
    // On macOS, this is otherwise the link that the program was started by.
    let program = fs::canonicalize(std::env::current_exe().ok()?).ok()?;
    let folder = program.parent()?;
    let mut places = BESIDE_THE_PROGRAM.into_iter().map(|place| folder.join(place));
    places.find(|place| PLUGINS.iter().all(|(name, _)| place.join(name).exists()))
}

fn plugin_folder(format: &str) -> Option<PathBuf> {
    Some(if cfg!(windows) {
        Path::new(&std::env::var_os("LOCALAPPDATA")?).join(r"Programs\Common").join(format)
    } else if cfg!(target_os = "macos") {
        std::env::home_dir()?.join("Library/Audio/Plug-Ins").join(format)
    } else {
        std::env::home_dir()?.join(format!(".{}", format.to_lowercase()))
    })
}

/// By renaming, since writing over a library would crash a DAW that has it loaded.
fn replace(source: &Path, folder: &Path, name: &str) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let scratch = tempfile::Builder::new().prefix(".voicemap-").tempdir_in(folder)?;
    let (new, old, target) = (scratch.path().join("new"), scratch.path().join("old"), folder.join(name));
    copy(source, &new)?;
    if target.symlink_metadata().is_ok() {
        fs::rename(&target, &old)?;
    }
    fs::rename(&new, &target).inspect_err(|_| drop(fs::rename(&old, &target)))
}

fn copy(source: &Path, target: &Path) -> io::Result<()> {
    if source.is_dir() {
        fs::create_dir(target)?;
        return fs::read_dir(source)?.try_for_each(|entry| {
            let name = entry?.file_name();
            copy(&source.join(&name), &target.join(name))
        });
    }
    // `fs::copy` would keep macOS's mark of a download, for which a DAW refuses to load the plugin.
    let (mut from, mut to) = (File::open(source)?, File::create(target)?);
    io::copy(&mut from, &mut to)?;
    to.set_permissions(from.metadata()?.permissions())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_that_fails_leaves_the_installed_plugin_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("voicemap.clap"), "old").unwrap();
        assert!(replace(&folder.path().join("absent"), folder.path(), "voicemap.clap").is_err());
        assert_eq!(fs::read(folder.path().join("voicemap.clap")).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
