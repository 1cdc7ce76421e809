//! Compiled classes: the JDK, jars and class folders. A class is read when it is first needed.

mod classfile;
mod classpath;
mod image;
mod jar;
mod jdk;

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) use classfile::ClassFile;
pub use classpath::expand_classpath;
use jar::Jar;
pub use jdk::Jdk;

use crate::Diagnostic;

/// No real class file or manifest comes near this.
const MAX_FILE_BYTES: usize = 16 << 20;

/// Where compiled classes come from, in the order of the search.
#[derive(Default)]
pub(crate) struct Library {
    pub jdk: Option<Jdk>,
    entries: Vec<Entry>,
}

enum Entry {
    Jar(Jar),
    Folder(PathBuf),
}

impl Library {
    pub fn open(jdk: Option<Jdk>, classpath: &[PathBuf], problems: &mut Vec<Diagnostic>) -> Self {
        let (mut paths, mut entries) = (classpath.to_vec(), Vec::new());
        let mut next = 0;
        while let Some(path) = paths.get(next).cloned() {
            next += 1;
            if path.is_dir() {
                entries.push(Entry::Folder(path));
                continue;
            }
            match Jar::open(&path) {
                Ok(jar) => {
                    let linked = jar.linked(&path).filter_map(|path| path.canonicalize().ok());
                    let linked: Vec<_> = linked.filter(|path| !paths.contains(path)).collect();
                    paths.extend(linked);
                    entries.push(Entry::Jar(jar));
                }
                Err(cause) => problems.push(Diagnostic::about(
                    path,
                    format!("cannot be read as a jar ({cause}); its classes are unknown"),
                )),
            }
        }
        Self { jdk, entries }
    }

    /// Whether source code may name the class.
    pub fn offers(&self, name: &str) -> bool {
        let file = file_of(name);
        self.jdk.as_ref().is_some_and(|jdk| jdk.exports(name))
            || self.entries.iter().any(|entry| match entry {
                Entry::Jar(jar) => jar.contains(&file),
                Entry::Folder(folder) => folder.join(&file).is_file(),
            })
    }

    pub fn has_package(&self, package: &str) -> bool {
        let folder = package.replace('.', "/");
        self.jdk.as_ref().is_some_and(|jdk| jdk.has_package(package))
            || self.entries.iter().any(|entry| match entry {
                Entry::Jar(jar) => jar.has_folder(&folder),
                Entry::Folder(root) => root.join(&folder).is_dir(),
            })
    }

    /// The bytes of a class, and whether they are the JDK's.
    pub fn read(&self, name: &str) -> Option<(Vec<u8>, bool)> {
        let file = file_of(name);
        let from_jdk = self.jdk.as_ref().and_then(|jdk| jdk.read(name));
        (from_jdk.map(|bytes| (bytes, true))).or_else(|| Some((self.files(&file).next()?, false)))
    }

    /// The content of a file in each entry that has it.
    pub fn files(&self, file: &str) -> impl Iterator<Item = Vec<u8>> {
        self.entries.iter().filter_map(move |entry| match entry {
            Entry::Jar(jar) => jar.read(file),
            Entry::Folder(folder) => File::open(folder.join(file)).ok().map(read_bounded),
        })
    }
}

/// What cannot be read, or is over the limit, reads as empty, and so as a corrupt class.
fn read_bounded(source: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    let size = source.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes);
    if size.is_ok_and(|size| size <= MAX_FILE_BYTES) { bytes } else { Vec::new() }
}

fn file_of(class: &str) -> String {
    class.replace('.', "/") + ".class"
}

pub(crate) fn package_of(class: &str) -> &str {
    class.rsplit_once('.').map_or("", |(package, _)| package)
}

/// Our locks guard caches, which a panic elsewhere leaves valid.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
