//! Class data sharing: the classes of `javac` as the JVM holds them, stored so that a later JVM maps
//! them and need not parse and verify them. It only saves time, so nothing here is an error.

use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use java_model::Jdk;
use sbst_io::{process, write_atomically};
use sbst_traits::Observer;

use super::resident;
use super::toolchain::stamps;

/// The first JDK that can store the classes that a run has loaded.
const FIRST_JDK: u32 = 13;
const TIMEOUT: Duration = Duration::from_secs(30);
/// An empty archive stands for one that is being made or could not be, and is left for so long.
const PAUSE: Duration = Duration::from_secs(24 * 60 * 60);

/// The archive of a JDK in `cache`, which the first call makes in `scratch`.
pub(super) fn find_or_make(
    jdk: &Jdk,
    cache: &Path,
    scratch: &Path,
    observer: &dyn Observer,
) -> Option<PathBuf> {
    let (family, name) = name(jdk);
    let path = path::absolute(cache.join(name)).ok()?;
    // The JVM would take a separator in the path for the start of a second archive.
    if jdk.version() < FIRST_JDK || env::join_paths([&path]).is_err() {
        return None;
    }
    match path.metadata() {
        Ok(stored) if stored.len() > 0 => return Some(path),
        Ok(empty) if empty.modified().ok()?.elapsed().is_ok_and(|age| age < PAUSE) => return None,
        _ => {}
    }
    fs::create_dir_all(cache).ok()?;
    for outdated in fs::read_dir(cache).ok()?.flatten() {
        if outdated.file_name().to_string_lossy().starts_with(&family) && outdated.path() != path {
            _ = fs::remove_file(outdated.path());
        }
    }
    write_atomically(&path, b"").ok()?;
    let archive = make(jdk, scratch, observer);
    if archive.is_none() && observer.cancelled() {
        _ = fs::remove_file(&path);
    }
    write_atomically(&path, &archive?).ok()?;
    Some(path)
}

/// With these, a JVM checks an archive, and goes on without one that does not fit.
pub(super) fn options(archive: &Path) -> Vec<OsString> {
    let file = OsString::from_iter(["-XX:SharedArchiveFile=".as_ref(), archive.as_os_str()]);
    vec!["-Xshare:auto".into(), "-XX:+VerifySharedSpaces".into(), file]
}

/// The file is replaced, not emptied, as other JVMs may have mapped it.
pub(super) fn discard(archive: &Path) {
    _ = write_atomically(archive, b"");
}

/// What the archives of all JDKs in this one's place start with, and the name of its own.
fn name(jdk: &Jdk) -> (String, String) {
    let java = jdk.tool("java");
    let files = stamps(&[java.clone(), java.with_file_name("../lib/modules")]);
    let family = format!("javac-{:08x}-", crc32fast::hash(java.as_os_str().as_encoded_bytes()));
    let name = format!("{family}{:08x}.jsa", crc32fast::hash(format!("{files:?}").as_bytes()));
    (family, name)
}

/// Without input, the resident compiler ends after it has compiled its own source.
fn make(jdk: &Jdk, scratch: &Path, observer: &dyn Observer) -> Option<Vec<u8>> {
    let mut java =
        resident::command(jdk, scratch, &["-XX:ArchiveClassesAtExit=archive".into()]).ok()?;
    process::run(&mut java, Some(TIMEOUT), observer)
        .ok()
        .filter(|finished| finished.succeeded())?;
    fs::read(scratch.join("archive")).ok()
}
