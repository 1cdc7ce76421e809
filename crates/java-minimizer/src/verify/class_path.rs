//! The class path of a run. A test may list its class folder, so that holds what a build's would.

use std::ffi::OsString;
use std::io::{self, Cursor, Write};
use std::path::{self, Path, PathBuf};
use std::{env, fs};

use foldhash::HashMap;
use java_model::files_under;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::Workspace;
use super::toolchain::digest;
use crate::error::at;
use crate::output::put;
use crate::repair::renamed_path;
use crate::{Error, Minimized, resources};

const TEST_CLASSES: &str = "test-classes";
const MAIN_CLASSES: &str = "classes";
const OTHER_MODULES: &str = "other-modules";
const FOLDERS: [&str; 3] = [TEST_CLASSES, MAIN_CLASSES, OTHER_MODULES];
/// Unlike a folder, a jar is not among the answers to `getResources("")`.
const RUNNER_JAR: &str = "runner.jar";

impl Workspace<'_, '_> {
    /// Moves each class file in `compiled` to the folder of its root, and ours to a jar.
    pub fn arrange(&self, minimized: &Minimized<'_>, compiled: &Path) -> Result<(), Error> {
        for folder in FOLDERS {
            self.fresh(folder)?;
        }
        let mut folders = HashMap::default();
        for source in minimized.files().iter().filter_map(|file| file.source) {
            let file = self.minimizer.model.file(source);
            let root = self.minimizer.ranks.root_of(&file.path);
            let package = renamed_path(&PathBuf::from_iter(file.package.split('.')));
            for name in &file.type_names {
                folders.insert(outermost(&package.join(name.as_str())), self.folder_of(root));
            }
        }
        let mut ours = Vec::new();
        for file in files_under(compiled, &mut Vec::new())? {
            let inner = file.strip_prefix(compiled).unwrap_or(&file);
            let folder = folders.get(&outermost(inner));
            if folder.is_none() && inner.starts_with("sbst") {
                ours.push(file);
                continue;
            }
            let target = self.path(folder.unwrap_or(&MAIN_CLASSES)).join(inner);
            fs::create_dir_all(target.parent().unwrap_or(&target)).map_err(at(&target))?;
            fs::rename(&file, &target).map_err(at(&target))?;
        }
        let jar = self.path(RUNNER_JAR);
        put(&jar, &pack(&ours).map_err(at(&jar))?)?;
        self.copy_resources()
    }

    fn folder_of(&self, root: Option<&Path>) -> &'static str {
        let ranks = &self.minimizer.ranks;
        match root {
            Some(root) if !ranks.of(root).is_own() => OTHER_MODULES,
            Some(root) if ranks.is_for_tests(root) => TEST_CLASSES,
            _ => MAIN_CLASSES,
        }
    }

    /// Tests get copies, because they may write beside their resources.
    fn copy_resources(&self) -> Result<(), Error> {
        for (path, files) in &self.minimizer.resources {
            let content = resources::content(files)?;
            let mut roots = self.minimizer.resource_roots.iter().map(PathBuf::as_path);
            let folder = self.folder_of(roots.find(|root| files.contains(&root.join(path))));
            put(&self.path(folder).join(renamed_path(path)), &content)?;
            self.built.update(|built| digest((built, folder, path, &content)));
        }
        Ok(())
    }

    /// What `javac` gets. An empty class path would stand for its current folder.
    pub fn compile_path(&self, compiled: &Path) -> Result<OsString, Error> {
        self.before_libraries(vec![compiled.into()])
    }

    /// What `java` gets.
    pub fn run_path(&self) -> Result<OsString, Error> {
        let mut own = Vec::from(FOLDERS.map(|folder| self.path(folder)));
        own.retain(|folder| folder.read_dir().is_ok_and(|mut items| items.next().is_some()));
        own.push(self.path(RUNNER_JAR));
        self.before_libraries(own)
    }

    fn before_libraries(&self, mut entries: Vec<PathBuf>) -> Result<OsString, Error> {
        for library in &self.minimizer.project.classpath {
            entries.push(path::absolute(library).map_err(at(library))?);
        }
        env::join_paths(entries).map_err(io::Error::other).map_err(at(self.toolchain.folder()))
    }
}

/// `a/B` for `a/B$1.class`.
fn outermost(class_file: &Path) -> PathBuf {
    let name = class_file.file_name().unwrap_or_default().to_string_lossy();
    class_file.with_file_name(name.split(['$', '.']).next().unwrap_or_default())
}

/// A jar of class files of the package `sbst`.
fn pack(files: &[PathBuf]) -> io::Result<Vec<u8>> {
    let mut jar = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for file in files {
        jar.start_file(
            format!("sbst/{}", file.file_name().unwrap_or_default().display()),
            options,
        )?;
        jar.write_all(&fs::read(file)?)?;
    }
    Ok(jar.finish()?.into_inner())
}
