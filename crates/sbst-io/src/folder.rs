//! A folder of output that is replaced as a whole. A manifest of checksums in it tells our files
//! from anybody else's.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use sbst_traits::{Format, FormatError};

use crate::atomic::{WriteError, WriteLock};

/// The writers of a folder take turns by the [`WriteLock`] of this name in it.
const LOCKED: &str = "sbst-output";
const LOCK_FILE: &str = ".sbst-output.lock";

/// Why a folder of output was not written. It is as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FolderError {
    /// A file of somebody else's is in the way.
    #[error(
        "refusing to write to {}: it holds {}, which we did not write as it is; move that away, \
         or choose another folder",
        folder.display(),
        file.display()
    )]
    Foreign {
        /// The folder.
        folder: PathBuf,
        /// The file, from the folder on.
        file: PathBuf,
    },
    /// The manifest is of a version that this release cannot read.
    #[error("refusing to write to {}: {cause}; choose another folder", folder.display())]
    Version {
        /// The folder.
        folder: PathBuf,
        /// What is wrong with its manifest.
        cause: FormatError,
    },
    /// The system refused.
    #[error(transparent)]
    Write(#[from] WriteError),
}

/// A kind of output folder.
///
/// Only files that an earlier output wrote, and that are unchanged, are ever replaced. Writers take
/// turns. The new output is put together first, and then the two folders are exchanged in one step,
/// so a full disk or a kill leaves the old output or the new.
///
/// Some folders cannot be exchanged: the current one, a mount point, one with subfolders of the
/// user's, and any on a system without that call. There all old files are moved out and then the
/// new ones in. A kill within that moment leaves a part of one output, which the next write replaces.
#[derive(Debug, Clone, Copy)]
pub struct OutputFolder {
    /// The name of the manifest.
    pub manifest: &'static str,
    /// The manifest's format. Its first line is the name, `, format ` and the version.
    pub format: Format,
    /// Whether the user's files may lie beside the output, which then must have no subfolders.
    pub is_shared: bool,
    /// The names of the files that are known to be ours in a folder that has no manifest.
    pub recognize: fn(&Path) -> Vec<PathBuf>,
}

/// What lies at the top of a folder, by name.
#[derive(Default)]
struct Content {
    ours: Vec<PathBuf>,
    others: Vec<PathBuf>,
    /// The manifest's lines for what is ours.
    lines: String,
}

impl OutputFolder {
    /// Where new output is put together: in the folder, or beside it under a name that ends in
    /// this. A kill may leave it, and the next write removes it.
    pub const STAGE: &str = ".sbst-unfinished";

    /// Fails if an output with files of these names would be refused. It changes nothing.
    pub fn check(&self, folder: &Path, names: &[PathBuf]) -> Result<(), FolderError> {
        let folder = Self::real_path(folder)?;
        if !folder.exists() {
            return Ok(());
        }
        let has_writers = folder.join(LOCK_FILE).exists();
        let _turn = has_writers.then(|| WriteLock::acquire(folder.join(LOCKED))).transpose()?;
        self.survey(&folder, names).map(drop)
    }

    /// Replaces the output in `folder` by what `fill` writes into the empty folder that it is given.
    pub fn write<E: From<FolderError>>(
        &self,
        folder: &Path,
        fill: impl FnOnce(&Path) -> Result<(), E>,
    ) -> Result<(), E> {
        self.check(folder, &[])?;
        let folder = Self::real_path(folder)?;
        fs::create_dir_all(&folder).map_err(at(&folder))?;
        let _turn = WriteLock::acquire(folder.join(LOCKED)).map_err(FolderError::from)?;
        let stage = Stage::new(&folder, self.manifest)?;
        fill(&stage.new_files())?;
        Ok(self.replace(&folder, &stage)?)
    }

    /// The canonical form of a path whose last parts may not exist yet.
    pub fn real_path(path: &Path) -> Result<PathBuf, FolderError> {
        let mut real = PathBuf::new();
        for part in std::path::absolute(path).map_err(at(path))?.components() {
            match part {
                Component::ParentDir => drop(real.pop()),
                _ => real.push(part),
            }
            real = real.canonicalize().unwrap_or(real);
        }
        Ok(real)
    }

    fn replace(&self, folder: &Path, stage: &Stage) -> Result<(), FolderError> {
        let new = stage.new_files();
        let names = self.names_in(&new)?;
        let old = self.survey(folder, &names)?;
        let mut manifest = format!("{}, format {}\n", self.format.name(), self.format.version());
        for name in &names {
            for file in files_under(&new, name)? {
                manifest += &manifest_line(&new, &file).unwrap_or_default();
            }
        }
        let new_manifest = new.join(self.manifest);
        fs::write(&new_manifest, &manifest).map_err(at(&new_manifest))?;

        if stage.is_beside && exchange(folder, &new, &old.others).is_ok() {
            // What the user saved since the survey is still in the former folder.
            for name in self.names_in(&new)?.iter().filter(|name| !old.ours.contains(name)) {
                fs::rename(new.join(name), folder.join(name)).map_err(at(folder))?;
            }
            return Ok(());
        }
        // At each moment the manifest lists all that is there, so what a kill leaves is ours.
        let both = stage.path.join("both");
        fs::write(&both, manifest + &old.lines).map_err(at(&both))?;
        fs::rename(&both, folder.join(self.manifest)).map_err(at(folder))?;
        let outgoing =
            old.ours.iter().map(|name| (folder.join(name), stage.old_files().join(name)));
        let incoming = names.iter().map(|name| (new.join(name), folder.join(name)));
        let mut moves: Vec<_> = outgoing.chain(incoming).collect();
        moves.push((new_manifest, folder.join(self.manifest)));
        move_all_or_none(&moves)
    }

    /// Sorts what is in the folder, and fails if it has no room for files of these names.
    fn survey(&self, folder: &Path, names: &[PathBuf]) -> Result<Content, FolderError> {
        let refuse =
            |file: &Path| FolderError::Foreign { folder: folder.into(), file: file.into() };
        let manifest = self.read_manifest(folder)?.ok_or_else(|| refuse(self.manifest.as_ref()))?;
        let listed: BTreeSet<&str> = manifest.lines().collect();
        let paths: BTreeSet<&str> =
            listed.iter().filter_map(|line| Some(line.split_once(' ')?.1)).collect();
        // The path is looked up first, so that no large file of the user's is read.
        let line_if_ours = |file: &Path| {
            let line = paths.contains(&*escaped(file)).then(|| manifest_line(folder, file))??;
            listed.contains(line.trim_end_matches('\n')).then_some(line)
        };

        let mut content = Content::default();
        for name in self.names_in(folder)? {
            if !self.is_shared {
                if manifest.is_empty() {
                    return Err(refuse(&name));
                }
                for file in files_under(folder, &name)? {
                    content.lines += &line_if_ours(&file).ok_or_else(|| refuse(&file))?;
                }
                content.ours.push(name);
            } else if let Some(line) = line_if_ours(&name) {
                content.lines += &line;
                content.ours.push(name);
            } else {
                content.others.push(name);
            }
        }
        // The system is asked, because it may ignore the case of names.
        let is_taken = |name: &&PathBuf| {
            !content.ours.contains(name) && folder.join(name).symlink_metadata().is_ok()
        };
        match names.iter().find(is_taken) {
            Some(name) => Err(refuse(name)),
            None => Ok(content),
        }
    }

    /// `None` if the file of that name is not a manifest of this format.
    fn read_manifest(&self, folder: &Path) -> Result<Option<String>, FolderError> {
        let path = folder.join(self.manifest);
        if path.symlink_metadata().is_err() {
            let known = (self.recognize)(folder);
            return Ok(Some(known.iter().filter_map(|file| manifest_line(folder, file)).collect()));
        }
        let text = fs::read_to_string(path).unwrap_or_default();
        let heading = text.lines().next().and_then(|line| line.strip_prefix(self.format.name()));
        let version = heading.and_then(|rest| rest.strip_prefix(", format ")?.parse().ok());
        match version.map(|version| self.format.open(version, &text)).transpose() {
            Ok(manifest) => Ok(manifest.map(String::from)),
            Err(cause) => Err(FolderError::Version { folder: folder.into(), cause }),
        }
    }

    /// In order, and without the manifest, the lock and the stage.
    fn names_in(&self, folder: &Path) -> Result<Vec<PathBuf>, FolderError> {
        let mut names = Vec::new();
        for item in fs::read_dir(folder).map_err(at(folder))? {
            let name = item.map_err(at(folder))?.file_name();
            if ![self.manifest, LOCK_FILE, Self::STAGE].iter().any(|own| name == *own) {
                names.push(name.into());
            }
        }
        names.sort();
        Ok(names)
    }
}

/// Where the new output is put together and the old one ends. It is removed when dropped.
struct Stage {
    path: PathBuf,
    /// Whether it lies beside the folder, and not within.
    is_beside: bool,
}

impl Stage {
    fn new(folder: &Path, manifest: &str) -> Result<Self, FolderError> {
        let within = folder.join(OutputFolder::STAGE);
        let mut name = std::ffi::OsString::from(".");
        name.extend([folder.file_name().unwrap_or_default(), OutputFolder::STAGE.as_ref()]);
        let beside = folder.with_file_name(name);
        for left_over in [&within, &beside].into_iter().filter(|path| path.exists()) {
            fs::remove_dir_all(left_over).map_err(at(left_over))?;
        }
        fs::create_dir(&within).map_err(at(folder))?;
        // Exchanging the current folder would leave the user's shell in one that is gone.
        let is_current = OutputFolder::real_path(".".as_ref()).is_ok_and(|here| here == folder);
        // This fails at a mount point, and under a folder that may not be written.
        let is_beside = !is_current && fs::rename(&within, &beside).is_ok();
        let stage = Self { path: if is_beside { beside } else { within }, is_beside };
        // With a manifest, what a kill leaves is not taken for a project's own sources.
        fs::write(stage.path.join(manifest), "").map_err(at(folder))?;
        fs::create_dir(stage.new_files()).map_err(at(folder))?;
        fs::create_dir(stage.old_files()).map_err(at(folder))?;
        Ok(stage)
    }

    fn new_files(&self) -> PathBuf {
        self.path.join("new")
    }

    fn old_files(&self) -> PathBuf {
        self.path.join("old")
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        // The next write tries again.
        let _ = fs::remove_dir_all(&self.path);
    }
}

/// Gives `new` the files in `kept`, the lock and the permissions of `folder`, and then its place.
#[cfg(any(target_os = "linux", target_vendor = "apple"))]
fn exchange(folder: &Path, new: &Path, kept: &[PathBuf]) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, chown};

    use rustix::fs::{CWD, RenameFlags, renameat_with};

    // A subfolder cannot be linked, and so keeps its parent in place.
    for name in kept.iter().map(PathBuf::as_path).chain([Path::new(LOCK_FILE)]) {
        fs::hard_link(folder.join(name), new.join(name))?;
    }
    let old = folder.metadata()?;
    chown(new, Some(old.uid()), Some(old.gid()))?;
    fs::set_permissions(new, old.permissions())?;
    Ok(renameat_with(CWD, folder, CWD, new, RenameFlags::EXCHANGE)?)
}

#[cfg(not(any(target_os = "linux", target_vendor = "apple")))]
fn exchange(_folder: &Path, _new: &Path, _kept: &[PathBuf]) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Renames each first path to its second. If one fails, those before it are taken back.
fn move_all_or_none(moves: &[(PathBuf, PathBuf)]) -> Result<(), FolderError> {
    for (done, (from, to)) in moves.iter().enumerate() {
        if let Err(cause) = fs::rename(from, to) {
            for (from, to) in moves[..done].iter().rev() {
                fs::rename(to, from).map_err(at(from))?;
            }
            return Err(at(to)(cause));
        }
    }
    Ok(())
}

/// All but folders at or below `name`, from `root` on. Links are not followed.
fn files_under(root: &Path, name: &Path) -> Result<Vec<PathBuf>, FolderError> {
    let (mut files, mut pending) = (Vec::new(), vec![name.to_owned()]);
    while let Some(inner) = pending.pop() {
        let path = root.join(&inner);
        if path.symlink_metadata().map_err(at(&path))?.is_dir() {
            for item in fs::read_dir(&path).map_err(at(&path))? {
                pending.push(inner.join(item.map_err(at(&path))?.file_name()));
            }
        } else {
            files.push(inner);
        }
    }
    files.sort();
    Ok(files)
}

/// The checksum and the path, if it is a plain file that can be read.
fn manifest_line(root: &Path, file: &Path) -> Option<String> {
    let path = root.join(file);
    let bytes = path.symlink_metadata().ok()?.is_file().then(|| fs::read(&path))?.ok()?;
    Some(format!("{:08x} {}\n", crc32fast::hash(&bytes), escaped(file)))
}

/// The path as one line of ASCII, with `/` on every system.
fn escaped(path: &Path) -> String {
    let parts: Vec<_> =
        path.iter().map(|part| part.as_encoded_bytes().escape_ascii().to_string()).collect();
    parts.join("/")
}

/// For `map_err`.
fn at(path: &Path) -> impl FnOnce(io::Error) -> FolderError {
    |cause| FolderError::Write(WriteError { path: path.to_owned(), cause })
}
