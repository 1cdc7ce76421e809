use std::path::{Path, PathBuf};

use java_model::{Jdk, expand_classpath};

use crate::Error;
use crate::build::layout;

/// A snapshot of a Java project. Nothing in it is ever written to.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Project {
    /// Its top. A test runs in a copy of it, unless a build file or `src` shows a nearer module.
    pub folder: PathBuf,
    /// The source roots, main and test alike.
    pub sources: Vec<PathBuf>,
    /// Folders whose files are on the class path when tests run.
    pub resources: Vec<PathBuf>,
    /// Jars and class folders.
    pub classpath: Vec<PathBuf>,
    /// The encoding of the sources. By default UTF-8, and ISO-8859-1 for a file that is not that.
    pub encoding: Option<String>,
    /// The JDK to compile on.
    pub jdk: Option<Jdk>,
}

impl Project {
    /// A project of these source roots, for the JDK that is installed. Resource folders and the
    /// encoding are taken from the layout around them.
    ///
    /// Its top is the current folder, or for absolute roots the nearest that holds them all.
    pub fn new(sources: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        let sources: Vec<PathBuf> = sources.into_iter().map(Into::into).collect();
        let first = sources.first().filter(|root| root.is_absolute());
        let mut above = first.into_iter().flat_map(|root| root.ancestors());
        let top = above.find(|folder| sources.iter().all(|root| root.starts_with(folder)));
        Self::within(top.unwrap_or(Path::new(".")).into(), sources, Jdk::find())
    }

    /// The project in a folder, with the roots and the encoding of its Maven, Gradle or Ant
    /// layout. The build is not run, so the class path stays empty. Fails if it has no sources.
    pub fn discover(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = folder.as_ref();
        Ok(Self::within(folder.into(), layout::source_roots(folder)?, Jdk::find()))
    }

    pub(crate) fn within(folder: PathBuf, sources: Vec<PathBuf>, jdk: Option<Jdk>) -> Self {
        let (resources, encoding) =
            (layout::resource_roots(&sources), layout::encoding(&folder, &sources));
        Self { folder, sources, resources, classpath: Vec::new(), encoding, jdk }
    }

    /// Adds a class path as `java` takes it, such as `lib/*`: see [`expand_classpath`].
    pub fn with_classpath(mut self, classpath: &str) -> Self {
        self.classpath.extend(expand_classpath("", classpath));
        self
    }
}
