//! Options that describe a Java project and the running of its tests.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use java_minimizer::{Project, Run};
use java_model::{Jdk, expand_classpath};

#[derive(clap::Args)]
#[command(next_help_heading = "Project")]
pub struct ProjectOptions {
    /// The top of the project, where roots are found when none are given [default: .]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// Source roots, main and test [default: those of the Maven, Gradle or Ant layout]
    #[arg(long, value_name = "DIR", num_args = 1..)]
    source: Vec<PathBuf>,
    /// Folders whose files tests find on the class path, besides those of the layout
    #[arg(long, value_name = "DIR", num_args = 1..)]
    resources: Vec<PathBuf>,
    #[command(flatten)]
    libraries: LibraryOptions,
    /// The encoding of the sources [default: the build file's, or else UTF-8 or ISO-8859-1]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
}

impl ProjectOptions {
    pub fn get(self) -> Result<Project> {
        let mut project = if self.source.is_empty() {
            Project::discover(self.project.as_deref().unwrap_or(Path::new(".")))?
        } else {
            Project::new(self.source)
        };
        project.folder = self.project.unwrap_or(project.folder);
        project.resources.splice(0..0, self.resources);
        project.encoding = self.encoding.or(project.encoding);
        (project.classpath, project.jdk) = (self.libraries.classpath(), self.libraries.jdk()?);
        Ok(project)
    }
}

#[derive(clap::Args)]
pub struct LibraryOptions {
    /// Jars and class folders, as for java; 'lib/*' means all jars in lib
    #[arg(long, value_name = "CP")]
    classpath: Vec<String>,
    /// The JDK to use [default: JAVA_HOME, or that of javac on the PATH]
    #[arg(long, value_name = "DIR")]
    jdk: Option<PathBuf>,
}

impl LibraryOptions {
    pub fn classpath(&self) -> Vec<PathBuf> {
        self.classpath.iter().flat_map(|text| expand_classpath("", text)).collect()
    }

    pub fn jdk(&self) -> Result<Option<Jdk>> {
        Ok(self.jdk.as_ref().map(Jdk::at).transpose()?.or_else(Jdk::find))
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Running tests")]
pub struct RunOptions {
    /// How long one test may take
    #[arg(long, value_name = "DURATION", default_value = "60s", value_parser = humantime::parse_duration)]
    timeout: Duration,
    /// An argument for java, such as -Xmx2g, after those of the build; repeat it for more
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true)]
    java_option: Vec<String>,
    /// The folder that tests run in and may write to [default: a copy of each test's module]
    #[arg(long, value_name = "DIR")]
    workdir: Option<PathBuf>,
}

impl RunOptions {
    pub fn get(self) -> Run {
        let mut run = Run::default();
        (run.timeout, run.java_options, run.workdir) =
            (self.timeout, self.java_option, self.workdir);
        run
    }
}
