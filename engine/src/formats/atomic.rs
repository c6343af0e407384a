//! Writes a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::Error;

/// Lets `write` fill a buffered temporary file beside `path`, and moves it into place once it is complete.
///
/// A replaced file keeps its permissions, and a link keeps pointing to it.
pub fn write_atomically(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    let path = path.as_ref();
    replace(path, false, |file| write(file)).map_err(|error| Error::new(path, error))
}

/// The same for a file that holds people's data: a new one can be read by its owner alone, and `write` can seek.
pub fn write_private_atomically(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<(), Error> {
    replace(path, true, write).map_err(|error| Error::new(path, error))
}

fn replace(path: &Path, private: bool, write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> io::Result<()> {
    let fill = |file: &File| {
        let mut buffered = BufWriter::with_capacity(1 << 16, file);
        write(&mut buffered)?;
        buffered.flush()
    };
    let existing = fs::metadata(path).ok();
    let target = match &existing {
        // A pipe or a device, such as /dev/stdout, is to be written to and never replaced.
        Some(metadata) if !metadata.is_file() => return fill(&File::options().write(true).open(path)?),
        Some(metadata) if metadata.permissions().readonly() => return Err(io::ErrorKind::PermissionDenied.into()),
        Some(_) => fs::canonicalize(path)?,
        None => std::path::absolute(path)?,
    };
    let folder = target.parent().ok_or(io::ErrorKind::IsADirectory)?;
    let mut builder = tempfile::Builder::new();
    builder.prefix(".voicemap-");
    // tempfile's own files are private to their owner.
    let temporary =
        if private { builder.tempfile_in(folder)? } else { builder.make_in(folder, |path| File::create_new(path))? };
    if let Some(metadata) = &existing {
        // Memory sticks and network drives may have no permissions to set.
        temporary.as_file().set_permissions(metadata.permissions()).ok();
    }
    fill(temporary.as_file())?;
    if existing.is_some() || private {
        // Otherwise a power cut could lose the old contents, or a backup that was reported as made, before the new ones are on the disk.
        temporary.as_file().sync_all()?;
    }
    temporary.persist(target)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("map.vmap");
        write_atomically(&path, |file| file.write_all(b"good")).unwrap();
        let error = write_atomically(&path, |file| {
            file.write_all(&[0; 200_000])?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(error.unwrap_err().to_string().ends_with("map.vmap: the disk is full"));
        assert_eq!(fs::read(&path).unwrap(), b"good");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_new_file_has_ordinary_permissions() {
        let folder = tempfile::tempdir().unwrap();
        let [plain, atomic] = ["plain", "atomic"].map(|name| folder.path().join(name));
        fs::write(&plain, "").unwrap();
        write_atomically(&atomic, |_| Ok(())).unwrap();
        assert_eq!(fs::metadata(atomic).unwrap().permissions(), fs::metadata(plain).unwrap().permissions());
    }

    #[cfg(unix)]
    #[test]
    fn a_private_file_behind_a_link_stays_private_and_linked() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let [target, link] = ["target", "link"].map(|name| folder.path().join(name));
        fs::write(&target, "old").unwrap();
        fs::set_permissions(&target, fs::Permissions::from_mode(0o600)).unwrap();
        symlink(&target, &link).unwrap();
        write_atomically(&link, |file| file.write_all(b"new")).unwrap();
        assert_eq!(fs::read(&target).unwrap(), b"new");
        assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o600);
    }
}
