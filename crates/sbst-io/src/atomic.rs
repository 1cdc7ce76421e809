use std::ffi::OsString;
use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// A file could not be written.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {cause}", path.display())]
pub struct WriteError {
    /// The file.
    pub path: PathBuf,
    /// What the system said.
    pub cause: io::Error,
}

/// Writes `content` to `path` so that a kill or a power cut leaves the old content or the new.
///
/// An existing file keeps its permissions, and a read-only one is refused. A symbolic link stays a
/// link, and its target is replaced. A device or a pipe is written to directly.
///
/// Under a name that ends in `.gz`, the content is gzipped. The name of a workbook, such as `.xlsx`,
/// is refused: no spreadsheet would open the file, and it might replace a real one.
pub fn write_atomically(path: impl AsRef<Path>, content: &[u8]) -> Result<(), WriteError> {
    let path = path.as_ref();
    let written = if has_extension(path, &["xlsx", "xlsm", "xls", "ods"]) {
        Err(io::Error::new(ErrorKind::Unsupported, "workbooks are not written; use a .csv file"))
    } else if has_extension(path, &["gz"]) {
        gzip(content).and_then(|packed| replace(path, &packed))
    } else {
        replace(path, content)
    };
    written.map_err(|cause| WriteError { path: path.to_owned(), cause })
}

/// Makes the writers of one file take turns. Hold it from reading the file to writing it.
///
/// It locks an empty file `.NAME.lock` beside the file, which stays there. The lock ends when this
/// is dropped or the process dies. It does not matter which user left that file.
#[derive(Debug)]
pub struct WriteLock {
    _file: File,
}

impl WriteLock {
    /// Waits until no one else holds the lock of `path`, which need not exist.
    pub fn acquire(path: impl AsRef<Path>) -> Result<Self, WriteError> {
        let target = follow_links(path.as_ref());
        let mut name = OsString::from(".");
        name.extend([target.file_name().unwrap_or_default(), ".lock".as_ref()]);
        let path = target.with_file_name(name);
        let file = match open_lock(&path) {
            Err(error) if error.kind() == ErrorKind::PermissionDenied && path.exists() => {
                replace_private_lock(&path)
            }
            opened => opened,
        };
        file.and_then(|file| file.lock().map(|()| Self { _file: file }))
            .map_err(|cause| WriteError { path, cause })
    }
}

fn open_lock(path: &Path) -> io::Result<File> {
    match File::create_new(path) {
        Ok(file) => {
            // NFS locks only what is open for writing. Not every file system has permissions.
            #[cfg(unix)]
            let _ = file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
            Ok(file)
        }
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            OpenOptions::new().write(true).open(path).or_else(|_| File::open(path))
        }
        Err(error) => Err(error),
    }
}

/// Replaces a lock file that only its owner may open. The folder's own lock keeps two writers from
/// replacing each other's.
fn replace_private_lock(path: &Path) -> io::Result<File> {
    let folder = File::open(path.with_file_name("."))?;
    folder.lock()?;
    open_lock(path).or_else(|_| {
        fs::remove_file(path)?;
        open_lock(path)
    })
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|own| extensions.iter().any(|other| own.eq_ignore_ascii_case(other)))
}

fn gzip(content: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(content)?;
    encoder.finish()
}

fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let permissions = match fs::metadata(path) {
        Ok(existing) if !existing.is_file() => return fs::write(path, content),
        Ok(existing) if existing.permissions().readonly() => {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
        }
        Ok(existing) => Some(existing.permissions()),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let target = follow_links(path);
    let folder = target.parent().filter(|p| !p.as_os_str().is_empty()).unwrap_or(Path::new("."));

    // Opened here because tempfile's own files are private to their owner.
    let mut temporary = tempfile::Builder::new()
        .make_in(folder, |name| OpenOptions::new().write(true).create_new(true).open(name))?;
    if let Some(permissions) = permissions {
        temporary.as_file().set_permissions(permissions)?;
    }
    temporary.as_file_mut().write_all(content)?;
    temporary.as_file().sync_all()?;
    temporary.persist(&target)?;

    // This makes the rename durable. Not every system can sync a folder, and the file is in place.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// Unlike `canonicalize`, this also follows a link whose target does not exist yet.
fn follow_links(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path.pop();
        path.push(target);
    }
    path
}
