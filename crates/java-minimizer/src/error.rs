use std::io;
use std::path::{Path, PathBuf};

/// What can go wrong.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The sources or the JDK cannot be read.
    #[error(transparent)]
    Model(#[from] java_model::Error),
    /// There is no `.java` file.
    #[error("no Java sources under {0}; give the project's folder or its source roots")]
    NoSources(String),
    /// No test was given.
    #[error("no test to keep; name one as pkg.Class::method")]
    NoTests,
    /// A name matches no declaration.
    #[error("there is no `{name}` in the sources{}", suggest(near))]
    Unknown {
        /// The name as given.
        name: String,
        /// Names like it.
        near: Vec<String>,
    },
    /// A declaration cannot be run as a test.
    #[error("`{name}` cannot be run as a test: {problem}")]
    NotATest {
        /// The name as given.
        name: String,
        /// Why not.
        problem: String,
    },
    /// Coverage was given that is not of these sources.
    #[error("the coverage names no method of the sources; give JaCoCo's XML report of this test")]
    ForeignCoverage,
    /// The output folder cannot be used without harm.
    #[error("refusing to write to {}: {problem}; choose an empty folder", folder.display())]
    Output {
        /// The folder.
        folder: PathBuf,
        /// What is in the way.
        problem: String,
    },
    /// The output folder cannot be written.
    #[cfg(feature = "verify")]
    #[error(transparent)]
    Folder(#[from] sbst_io::FolderError),
    /// A file cannot be read or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The folder of a test is too large to be copied for each run.
    #[error(
        "{} has over 1 GiB or 100,000 files, too much to copy for a test; name a working directory",
        .0.display()
    )]
    LargeModule(PathBuf),
    /// Compiling needs a JDK.
    #[error("compiling needs a JDK; install one, or set JAVA_HOME")]
    NoJdk,
    /// `javac` or `java` cannot be started.
    #[cfg(feature = "verify")]
    #[error(transparent)]
    Process(#[from] sbst_io::process::ProcessError),
    /// The JVM ends before it gets to a test, which no other snapshot would change.
    #[error("java does not start a test with the options `{}`: {problem}", options.join(" "))]
    JavaOptions {
        /// Those that were given.
        options: Vec<String>,
        /// What it said.
        problem: String,
    },
    /// The jar that runs a test is missing.
    #[error(
        "{0} is not on the class path; the build is not run, so give the jars that the test needs"
    )]
    NoRunner(&'static str),
    /// `git` has failed.
    #[error("`git {command}` failed: {problem}")]
    Git {
        /// Its subcommand.
        command: String,
        /// What it said.
        problem: String,
    },
    /// A revision cannot be used.
    #[error("the revision `{name}` {problem}")]
    Revision {
        /// The revision as given.
        name: String,
        /// What is wrong with it, and the remedy.
        problem: String,
    },
    /// A path that must be a revision's own leads out of the repository.
    #[error("{} must be relative to the top of the repository, and stay within it", .0.display())]
    OutsideTree(PathBuf),
    /// What an earlier run has stored cannot be read.
    #[cfg(feature = "history")]
    #[error("cannot resume: {0}; delete it, or ask for a restart")]
    State(sbst_io::ReadError),
    /// A list of snapshots cannot be read.
    #[cfg(feature = "history")]
    #[error(transparent)]
    List(#[from] sbst_io::ReadError),
    /// A budget has a limit other than the time.
    #[cfg(feature = "verify")]
    #[error(transparent)]
    Setting(#[from] sbst_traits::SettingError),
}

/// For `map_err`.
pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> Error {
    |cause| Error::File { path: path.to_owned(), cause }
}

fn suggest(near: &[String]) -> String {
    if near.is_empty() { String::new() } else { format!("; did you mean {}?", near.join(", ")) }
}
