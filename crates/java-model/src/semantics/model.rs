//! The model: its inputs, its files and its table of classes.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::{Imported, Known};
use crate::library::{Library, lock};
use crate::source::Encoding;
use crate::syntax::{ClassIndex, Forms, Name, qualified};
use crate::{Class, ClassId, Diagnostic, Error, FileId, Jdk, MemberId, SourceFile, files_under};

/// What a [`Model`] is built from.
#[derive(Debug, Clone, Default)]
pub struct Sources {
    /// Folders to search for `.java` files, or such files. Of two classes with one name, the
    /// first root's counts, and within a root the one at the path of its name.
    pub roots: Vec<PathBuf>,
    /// Further files, each a path and its text. They come before those of `roots`.
    pub texts: Vec<(PathBuf, String)>,
    /// Jars and class folders.
    pub classpath: Vec<PathBuf>,
    /// Without one, nothing of the standard library resolves.
    pub jdk: Option<Jdk>,
    /// The encoding of the files. By default UTF-8, and ISO-8859-1 for a file that is not that.
    pub encoding: Option<String>,
    /// Ignore a source file whose class the JDK has too, as the JVM would.
    pub jdk_first: bool,
}

/// A program. All queries take `&self`, work from any thread, and compute what they need once.
pub struct Model {
    files: Vec<FileEntry>,
    /// The file of each top-level source class.
    top_level: HashMap<String, FileId>,
    packages: HashSet<String>,
    pub(crate) library: Library,
    ids: RwLock<HashMap<String, ClassId>>,
    slots: boxcar::Vec<Slot>,
    diagnostics: Mutex<BTreeSet<Diagnostic>>,
    other_files: Vec<PathBuf>,
    shadowed: Vec<(FileId, SourceFile)>,
}

struct FileEntry {
    source: SourceFile,
    classes: OnceLock<Vec<ClassId>>,
    imported: Mutex<HashMap<Name, Option<Imported>>>,
}

/// A class that has been named, and perhaps loaded.
struct Slot {
    name: String,
    class: OnceLock<Class>,
}

impl Model {
    /// Reads all files in parallel. Each is parsed when a query first needs it.
    /// Fails if a root or a file cannot be read, or the encoding is unknown.
    pub fn load(sources: Sources) -> Result<Self, Error> {
        let encoding =
            sources.encoding.as_deref().map_or(Ok(Encoding::Unicode), Encoding::named)?;
        let (mut diagnostics, mut paths) = (Vec::new(), Vec::new());
        for root in &sources.roots {
            paths.extend(files_under(root, &mut diagnostics)?);
        }
        let mut seen = HashSet::default();
        let (paths, other_files): (Vec<_>, _) = (paths.into_iter())
            .filter(|path| seen.insert(path.clone()))
            .partition(|path| path.extension().is_some_and(|extension| extension == "java"));
        let (forms, texts) = (Arc::<Forms>::default(), sources.texts.into_par_iter());
        let given = texts.map(|(path, text)| Ok(SourceFile::new(path, text, forms.clone())));
        let read =
            paths.into_par_iter().map(|path| SourceFile::read(&path, encoding, forms.clone()));
        let files: Vec<Result<SourceFile, Error>> = given.chain(read).collect();

        if sources.jdk.is_none() {
            let message = "there is no JDK, so nothing of the standard library is resolved".into();
            diagnostics.push(Diagnostic { path: None, line: None, message });
        }
        let mut model = Self {
            files: Vec::new(),
            top_level: HashMap::default(),
            packages: HashSet::default(),
            library: Library::open(sources.jdk, &sources.classpath, &mut diagnostics),
            ids: RwLock::default(),
            slots: boxcar::Vec::new(),
            diagnostics: Mutex::new(diagnostics.into_iter().collect()),
            other_files,
            shadowed: Vec::new(),
        };
        Known::register(&model);
        let mut files = files.into_iter().collect::<Result<Vec<_>, _>>()?;
        let copies = misplaced_copies(&files, &sources.roots);
        files.sort_by_cached_key(|file| copies.contains(&file.path));
        for file in files {
            model.add(file, sources.jdk_first);
        }
        Ok(model)
    }

    fn add(&mut self, source: SourceFile, jdk_first: bool) {
        let names: Vec<_> =
            source.type_names.iter().map(|name| qualified(&source.package, name)).collect();
        let ignore = |name: &str, rival: &dyn Display| {
            let message = format!("ignored, because {rival} declares {name} too");
            self.report(Diagnostic::about(&source.path, message));
        };
        for name in &names {
            if let Some(&first) = self.top_level.get(name) {
                ignore(name, &self.file(first).path.display());
                return self.shadowed.push((first, source));
            } else if jdk_first && self.jdk().is_some_and(|jdk| jdk.exports(name)) {
                return ignore(name, &"the JDK");
            }
        }
        let id = FileId(self.files.len() as u32);
        self.top_level.extend(names.into_iter().map(|name| (name, id)));
        self.packages.insert(source.package.clone());
        self.files.push(FileEntry { source, classes: OnceLock::new(), imported: Mutex::default() });
    }

    /// Parses all files in parallel, for work that will need most of them.
    pub fn parse_all(&self) {
        self.files.par_iter().for_each(|file| _ = file.source.unit());
    }

    /// Frees the bodies and initializers in files that a tool has finished with, which are most of
    /// the memory. Their declarations stay, but their code is gone for every later query.
    pub fn release_code(&mut self, files: &[FileId]) {
        let entries = self.files.par_iter_mut().enumerate();
        let files: HashSet<_> = files.iter().map(|file| file.0 as usize).collect();
        entries
            .filter(|(at, _)| files.contains(at))
            .for_each(|(_, file)| file.source.release_code());
    }

    /// The source files.
    pub fn files(&self) -> impl ExactSizeIterator<Item = FileId> + use<> {
        (0..self.files.len() as u32).map(FileId)
    }

    /// One source file.
    pub fn file(&self, id: FileId) -> &SourceFile {
        &self.files[id.0 as usize].source
    }

    /// The files under the roots that are not Java sources.
    pub fn other_files(&self) -> &[PathBuf] {
        &self.other_files
    }

    /// The files that were ignored, each after the file that declares one of its classes too.
    pub fn shadowed_files(&self) -> &[(FileId, SourceFile)] {
        &self.shadowed
    }

    /// The content of a file such as `META-INF/MANIFEST.MF` in each jar and class folder that has it.
    pub fn class_path_files(&self, path: &str) -> impl Iterator<Item = Vec<u8>> {
        self.library.files(path)
    }

    /// The JDK that names are resolved against.
    pub fn jdk(&self) -> Option<&Jdk> {
        self.library.jdk.as_ref()
    }

    /// The classes of a file, in the order of [`Unit::classes`](crate::syntax::Unit::classes).
    pub fn classes_in(&self, file: FileId) -> &[ClassId] {
        let entry = &self.files[file.0 as usize];
        entry.classes.get_or_init(|| {
            entry.source.unit().classes.iter().map(|decl| self.intern(&decl.binary_name)).collect()
        })
    }

    /// The class that a file's syntax refers to.
    pub fn class_at(&self, file: FileId, index: ClassIndex) -> ClassId {
        self.classes_in(file)[index.0 as usize]
    }

    /// One class. The first call loads it.
    pub fn class(&self, id: ClassId) -> &Class {
        let slot = &self.slots[id.0 as usize];
        slot.class.get_or_init(|| Class::load(self, &slot.name))
    }

    /// Whether a class is declared in the sources, and so neither compiled nor missing.
    pub fn is_source(&self, id: ClassId) -> bool {
        self.class(id).source.is_some()
    }

    /// Whether a member is a method or a constructor with a body in the sources.
    pub fn has_code(&self, member: MemberId) -> bool {
        self.member(member).kind.is_callable()
            && self.member_syntax(member).is_some_and(|syntax| syntax.body.is_some())
    }

    /// The binary name of a class, such as `java.util.Map$Entry`. This loads nothing.
    pub fn name(&self, id: ClassId) -> &str {
        &self.slots[id.0 as usize].name
    }

    /// The source file that would hold a class of this binary name. This parses nothing.
    pub fn file_of(&self, name: &str) -> Option<FileId> {
        let ends = name.match_indices('$').map(|(at, _)| at).chain([name.len()]);
        ends.rev().find_map(|end| self.top_level.get(&name[..end]).copied())
    }

    /// The source class of a binary name, which may be that of a local or anonymous one.
    pub fn source_class(&self, name: &str) -> Option<ClassId> {
        self.classes_in(self.file_of(name)?).iter().copied().find(|&id| self.name(id) == name)
    }

    /// The top-level class of this name, in the sources or in a library.
    pub(crate) fn top_level(&self, name: &str) -> Option<ClassId> {
        (self.top_level.contains_key(name) || self.library.offers(name)).then(|| self.intern(name))
    }

    /// Whether a source file is in this package.
    pub fn has_source_package(&self, package: &str) -> bool {
        self.packages.contains(package)
    }

    /// Whether the JDK or the class path offers this package.
    pub fn has_library_package(&self, package: &str) -> bool {
        self.library.has_package(package)
    }

    /// What has gone wrong in loading and in the queries so far, sorted by file and line.
    /// Unresolved names are not here, but among the [`Use`](crate::Use)s.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut all = lock(&self.diagnostics).clone();
        all.extend(self.files.iter().flat_map(|file| file.source.problems()));
        all.into_iter().collect()
    }

    pub(crate) fn report(&self, diagnostic: Diagnostic) {
        lock(&self.diagnostics).insert(diagnostic);
    }

    pub(crate) fn intern(&self, name: &str) -> ClassId {
        if let Some(&id) = self.ids.read().unwrap_or_else(PoisonError::into_inner).get(name) {
            return id;
        }
        let mut ids = self.ids.write().unwrap_or_else(PoisonError::into_inner);
        *ids.entry(name.to_owned()).or_insert_with(|| {
            ClassId(self.slots.push(Slot { name: name.to_owned(), class: OnceLock::new() }) as u32)
        })
    }

    pub(crate) fn import_cache(&self, file: FileId) -> &Mutex<HashMap<Name, Option<Imported>>> {
        &self.files[file.0 as usize].imported
    }
}

/// The files that declare a class which their root also has at the path of its name.
fn misplaced_copies(files: &[SourceFile], roots: &[PathBuf]) -> HashSet<PathBuf> {
    let paths: HashSet<_> = files.iter().map(|file| &file.path).collect();
    let is_copy = |file: &&SourceFile| {
        let folder = PathBuf::from_iter(file.package.split('.'));
        let homes = || file.type_names.iter().map(|name| folder.join(format!("{name}.java")));
        let mut own_roots = roots.iter().filter(|root| file.path.starts_with(root));
        !homes().any(|home| file.path.ends_with(home))
            && own_roots.any(|root| homes().any(|home| paths.contains(&root.join(home))))
    };
    files.iter().filter(is_copy).map(|file| file.path.clone()).collect()
}
