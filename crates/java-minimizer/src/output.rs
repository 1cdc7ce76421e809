//! The output folder. A manifest of checksums tells our files from anybody else's.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::error::at;
use crate::repair::renamed_path;
use crate::{Error, Minimized, resources};

pub(crate) const MANIFEST: &str = ".sbst-minimized";
/// Where the new output is put together, within the folder. A kill may leave it.
pub(crate) const STAGE: &str = ".sbst-unfinished";
const VERSION: &str = "sbst java minimize, format 1";

/// The old output stays until all of the new one is on the disk.
pub(crate) fn write(minimized: &Minimized<'_>, folder: &Path) -> Result<(), Error> {
    let old = minimized.minimizer.replaceable(folder)?;
    let folder = &real_path(folder).map_err(at(folder))?;
    let stage = folder.join(STAGE);
    if stage.exists() {
        fs::remove_dir_all(&stage).map_err(at(&stage))?;
    }
    let written = prepare(minimized, folder, &stage).and_then(|()| swap(&old, folder, &stage));
    written.and(fs::remove_dir_all(&stage).map_err(at(&stage)))
}

/// Writes the new `files`, their manifest, and a manifest of `both` outputs.
fn prepare(minimized: &Minimized<'_>, folder: &Path, stage: &Path) -> Result<(), Error> {
    let (files, mut manifest) = (stage.join("files"), format!("{VERSION}\n"));
    fs::create_dir_all(&files).map_err(at(&files))?;
    let mut add = |path: &Path, bytes: &[u8]| {
        manifest += &(entry(path, bytes) + "\n");
        put(&files.join(path), bytes)
    };
    minimized.files().iter().try_for_each(|file| add(&file.path, file.text.as_bytes()))?;
    for (path, files) in minimized.minimizer.resources.iter().filter(|it| !resources::is_java(it.0))
    {
        add(&renamed_path(path), &resources::content(files)?)?;
    }
    put(&stage.join(MANIFEST), manifest.as_bytes())?;
    put(&stage.join("both"), (manifest + &read_manifest(folder)).as_bytes())
}

/// At each moment the manifest lists all that is there, so a rerun may replace what a kill left.
fn swap(old: &[PathBuf], folder: &Path, stage: &Path) -> Result<(), Error> {
    let rename = |from: PathBuf, to: PathBuf| fs::rename(from, &to).map_err(at(&to));
    rename(stage.join("both"), folder.join(MANIFEST))?;
    for path in old.iter().rev().filter(|path| !path.ends_with(MANIFEST)) {
        if path.is_dir() { fs::remove_dir(path) } else { fs::remove_file(path) }
            .map_err(at(path))?;
    }
    for item in fs::read_dir(stage.join("files")).map_err(at(stage))? {
        let item = item.map_err(at(stage))?;
        rename(item.path(), folder.join(item.file_name()))?;
    }
    rename(stage.join(MANIFEST), folder.join(MANIFEST))
}

fn read_manifest(folder: &Path) -> String {
    fs::read_to_string(folder.join(MANIFEST)).unwrap_or_default()
}

pub(crate) fn put(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).map_err(at(folder))?;
    fs::write(path, bytes).map_err(at(path))
}

/// The checksum and the path, which has `/` on every system and is escaped to one line of ASCII.
fn entry(path: &Path, bytes: &[u8]) -> String {
    let parts: Vec<_> =
        path.iter().map(|part| part.as_encoded_bytes().escape_ascii().to_string()).collect();
    format!("{:08x} {}", crc32fast::hash(bytes), parts.join("/"))
}

impl crate::Minimizer {
    /// Fails if [`Minimized::write`] would refuse the folder. Call it before long work.
    pub fn check_output(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        self.replaceable(folder.as_ref()).map(drop)
    }

    /// All that is in the folder, each subfolder before its content, if all of it is ours.
    fn replaceable(&self, folder: &Path) -> Result<Vec<PathBuf>, Error> {
        let refuse = |problem| Err(Error::Output { folder: folder.into(), problem });
        let real = real_path(folder).map_err(at(folder))?;
        let mut inputs = self
            .project
            .sources
            .iter()
            .chain(&self.project.resources)
            .chain(&self.project.classpath);
        let overlaps = |root: &&PathBuf| {
            root.canonicalize().is_ok_and(|root| real.starts_with(&root) || root.starts_with(&real))
        };
        if let Some(root) = inputs.find(overlaps) {
            return refuse(format!("it overlaps the input {}", root.display()));
        }
        let manifest = read_manifest(&real);
        let listed: BTreeSet<_> = manifest.lines().collect();
        let (mut found, mut pending) =
            (Vec::new(), Vec::from_iter(real.exists().then(|| real.clone())));
        while let Some(parent) = pending.pop() {
            for item in fs::read_dir(&parent).map_err(at(&parent))? {
                let item = item.map_err(at(&parent))?;
                let (path, kind) = (item.path(), item.file_type().map_err(at(&parent))?);
                let inner = path.strip_prefix(&real).unwrap_or(&path);
                if kind.is_dir() && inner == Path::new(STAGE) {
                    continue;
                }
                let is_listed =
                    || fs::read(&path).is_ok_and(|bytes| listed.contains(&*entry(inner, &bytes)));
                let is_ours = kind.is_dir()
                    || (kind.is_file() && (inner == Path::new(MANIFEST) || is_listed()));
                if !is_ours || !listed.contains(VERSION) {
                    return refuse(format!(
                        "it holds {}, which we did not write as it is",
                        inner.display()
                    ));
                }
                pending.extend(kind.is_dir().then(|| path.clone()));
                found.push(path);
            }
        }
        Ok(found)
    }
}

/// The canonical form of a path whose last parts may not exist yet.
fn real_path(path: &Path) -> std::io::Result<PathBuf> {
    let mut real = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        match part {
            std::path::Component::ParentDir => drop(real.pop()),
            _ => real.push(part),
        }
        real = real.canonicalize().unwrap_or(real);
    }
    Ok(real)
}
