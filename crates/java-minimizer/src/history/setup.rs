use std::env;
use std::path::{self, Component, Path, PathBuf};

use java_model::{Jdk, expand_classpath};
use sbst_traits::Budget;
use serde_json::{Value, json};

use super::ProbeObserver;
use crate::build::layout;
use crate::verify::stamps;
use crate::{Error, Project, Run};

/// What sets a JVM's options, time zone and locale.
const VARIABLES: [&str; 7] =
    ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "TZ", "LANG", "LC_ALL", "LC_CTYPE"];

/// How each revision or snapshot is built and run.
///
/// `project`, `sources`, `resources` and `own_classpath` are each revision's own: they are relative
/// to its top, and those that it lacks are passed over.
#[derive(Clone)]
#[non_exhaustive]
pub struct Setup<'a> {
    /// The folder in which source roots are looked for. By default the top.
    pub project: PathBuf,
    /// The source roots, main and test alike. By default they are found anew at each revision.
    pub sources: Vec<PathBuf>,
    /// Folders whose files are on the class path, besides those of the layout.
    pub resources: Vec<PathBuf>,
    /// Class paths of jars that are committed, such as `lib/*`. They come first.
    pub own_classpath: Vec<String>,
    /// Jars and class folders that are the same for all.
    pub classpath: Vec<PathBuf>,
    /// The encoding of the sources. By default that of each revision's build file.
    pub encoding: Option<String>,
    /// The JDK. By default the one that is installed.
    pub jdk: Option<Jdk>,
    /// How the test is run.
    pub run: Run,
    /// How long all the work may take. A limit other than the time is refused.
    pub budget: Budget,
    /// A folder in which unfinished work is stored, so that the same call resumes it.
    pub state: Option<PathBuf>,
    /// Whether to pass over what is stored.
    pub restart: bool,
    /// A folder for what makes `javac` start sooner in later calls: about 10 MB for each JDK.
    pub cache: Option<PathBuf>,
    /// It is told of each outcome, and may stop the work.
    pub observer: &'a dyn ProbeObserver,
}

impl Default for Setup<'_> {
    fn default() -> Self {
        Self {
            project: PathBuf::new(),
            sources: Vec::new(),
            resources: Vec::new(),
            own_classpath: Vec::new(),
            classpath: Vec::new(),
            encoding: None,
            jdk: Jdk::find(),
            run: Run::default(),
            budget: Budget::unlimited(),
            state: None,
            restart: false,
            cache: None,
            observer: &(),
        }
    }
}

impl<'a> Setup<'a> {
    /// Stops when the time of `budget` is up.
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Reports each outcome to `observer`, and stops when it says so.
    pub fn observer(self, observer: &'a dyn ProbeObserver) -> Self {
        Self { observer, ..self }
    }

    /// Adds a class path as `java` takes it, such as `lib/*`: see [`expand_classpath`].
    pub fn with_classpath(mut self, classpath: &str) -> Self {
        self.classpath.extend(expand_classpath("", classpath));
        self
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let leaves = |path: &&PathBuf| {
            !path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
        };
        let mut own = self.sources.iter().chain(&self.resources).chain([&self.project]);
        own.find(leaves).map_or(Ok(()), |path| Err(Error::OutsideTree(path.clone())))
    }

    pub(super) fn source_roots(&self, top: &Path) -> Result<Vec<PathBuf>, Error> {
        match self.sources.is_empty() {
            true => layout::source_roots(&top.join(&self.project)),
            false => Ok(present(top, &self.sources).collect()),
        }
    }

    pub(super) fn project(&self, top: &Path, sources: Vec<PathBuf>) -> Project {
        let mut project = Project::within(top.join(&self.project), sources, self.jdk.clone());
        project.resources.splice(0..0, present(top, &self.resources));
        let own = self.own_classpath.iter().flat_map(|text| expand_classpath(top, text));
        project.classpath =
            own.filter(|entry| entry.exists()).chain(self.classpath.clone()).collect();
        project.encoding = self.encoding.clone().or(project.encoding);
        project
    }

    /// All that an outcome depends on, other than the revision and the test.
    pub(super) fn identity(&self) -> Value {
        let Self { project, sources, resources, own_classpath, encoding, jdk, run, .. } = self;
        let java = jdk.as_ref().map(|jdk| stamps(&[jdk.tool("java")]));
        let workdir = run.workdir.as_ref().map(path::absolute);
        // Only a checksum is stored, as they may hold a password.
        let variables = crc32fast::hash(format!("{:?}", VARIABLES.map(env::var_os)).as_bytes());
        json!({
            "version": env!("CARGO_PKG_VERSION"),
            "layout": format!("{project:?} {sources:?} {resources:?} {encoding:?}"),
            "classpath": format!("{own_classpath:?} {:?}", stamps(&self.classpath)),
            "java": format!("{jdk:?} {java:?} {run:?} {workdir:?} {variables}"),
        })
    }
}

fn present(top: &Path, folders: &[PathBuf]) -> impl Iterator<Item = PathBuf> {
    folders.iter().map(move |folder| top.join(folder)).filter(|folder| folder.is_dir())
}
