//! Noticing that a study's generator was replaced, by checksums of the files that its command names.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use sbst_io::{Format, model_file};

use super::{Folder, modules};
use crate::{Error, Result};

const FORMAT: Format = Format::new("tuning-gain generator", &[]);
/// What parts the files in an option, a class path or a line for a shell.
const SEPARATORS: &str = " \t\n=:;,@'\"<>|&()";

/// A file that a command names.
#[derive(Debug, Clone)]
pub(crate) struct NamedFile {
    /// As the command has it, so that a study can be moved.
    name: String,
    path: PathBuf,
    /// Any other file may be one that the trials write, such as a log.
    is_code: bool,
}

impl NamedFile {
    /// The program, and the files in its arguments, for a command that runs in `directory`.
    pub fn all_in(arguments: &[String], directory: &Path) -> Vec<Self> {
        let Some((program, arguments)) = arguments.split_first() else { return Vec::new() };
        let is_installed = Path::new(program).components().count() == 1;
        let path = if is_installed { installed(program) } else { Some(directory.join(program)) };
        let mut files =
            Vec::from_iter(path.map(|path| Self { name: program.clone(), path, is_code: true }));
        let script = arguments.iter().find(|argument| is_installed && !argument.starts_with('-'));
        for argument in arguments {
            let words = argument.split(|c| SEPARATORS.contains(c));
            for name in words.chain([argument.as_str()]) {
                let path = directory.join(name);
                // `/dev/stdout` leads to another file in each process.
                let is_plain = path.is_file() && !path.starts_with("/dev");
                if is_plain && files.iter().all(|file| file.name != name) {
                    let is_code = script.is_some_and(|script| script == name) || is_program(&path);
                    files.push(Self { name: name.to_owned(), path, is_code });
                }
            }
        }
        for name in modules::files_in(arguments, directory, SEPARATORS) {
            files.retain(|file| file.name != name);
            files.push(Self { path: directory.join(&name), name, is_code: true });
        }
        files
    }

    fn stamp(&self) -> Option<(u64, SystemTime)> {
        let metadata = fs::metadata(&self.path).ok()?;
        Some((metadata.len(), metadata.modified().ok()?))
    }

    fn checksum(&self) -> io::Result<u32> {
        let (mut file, mut hasher) =
            (BufReader::new(File::open(&self.path)?), crc32fast::Hasher::new());
        while let bytes @ [_, ..] = file.fill_buf()? {
            hasher.update(bytes);
            let length = bytes.len();
            file.consume(length);
        }
        Ok(hasher.finalize())
    }
}

fn installed(program: &str) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH")?;
    let name = format!("{program}{}", std::env::consts::EXE_SUFFIX);
    std::env::split_paths(&folders).map(|folder| folder.join(&name)).find(|path| path.is_file())
}

fn is_program(path: &Path) -> bool {
    let mut start = [0; 4];
    let is_read = File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
    path.extension().is_some_and(|extension| extension == "jar")
        || is_read && (start.starts_with(b"#!") || start == *b"\x7fELF")
}

/// Holds the files to the checksums that they had when the study got its scores.
pub(crate) struct GeneratorWatch {
    record: PathBuf,
    checksums: BTreeMap<String, u32>,
    /// With their sizes and times when they were last read.
    files: Vec<(NamedFile, Option<(u64, SystemTime)>)>,
}

impl GeneratorWatch {
    /// A study that `has_results` must still have its generator. Any other takes the one that is there.
    pub fn start(folder: &Folder, files: &[NamedFile], has_results: bool) -> Result<Self> {
        let (record, mut watched, mut checksums) =
            (folder.generator(), Vec::new(), BTreeMap::new());
        for file in files {
            let stamp = file.stamp();
            if let Ok(checksum) = file.checksum() {
                checksums.insert(file.name.clone(), checksum);
                watched.push((file.clone(), stamp));
            }
        }
        let mut watch = Self { record, checksums, files: watched };
        if has_results && watch.record.exists() {
            let stored: BTreeMap<String, u32> = model_file::load(FORMAT, &watch.record)?;
            for (name, checksum) in &stored {
                if watch.checksums.get(name) != Some(checksum) {
                    return Err(watch.refusal(name));
                }
            }
            watch.files.retain(|(file, _)| stored.contains_key(&file.name));
            watch.checksums = stored;
        } else if !files.is_empty() {
            if has_results {
                let folder = folder.path().display();
                log::warn!("{folder} has no checksums of its generator, so this one is trusted");
            }
            model_file::save(FORMAT, &watch.record, &watch.checksums)?;
        }
        Ok(watch)
    }

    /// Fails if code has changed. Another file that changes while trials run is taken for their output.
    pub fn check(&mut self) -> Result<()> {
        let mut changed = Vec::new();
        for (file, stamp) in &mut self.files {
            let now = file.stamp();
            if std::mem::replace(stamp, now) != now
                && file.checksum().ok() != self.checksums.get(&file.name).copied()
            {
                changed.push(file.clone());
                // Trials that end after a refusal must be refused too.
                *stamp = Some((u64::MAX, SystemTime::UNIX_EPOCH));
            }
        }
        if let Some(code) = changed.iter().find(|file| file.is_code) {
            return Err(self.refusal(&code.name));
        }
        for output in changed {
            log::warn!("`{}` changes while trials run, so it counts as their output", output.name);
            self.checksums.remove(&output.name);
            self.files.retain(|(file, _)| file.name != output.name);
            model_file::save(FORMAT, &self.record, &self.checksums)?;
        }
        Ok(())
    }

    fn refusal(&self, name: &str) -> Error {
        Error::GeneratorChanged { file: name.to_owned(), record: self.record.clone() }
    }
}
