//! What the commands that visit many revisions share.

use std::env;
use std::path::PathBuf;

use anyhow::Result;
use java_minimizer::{Budget, Probe, ProbeObserver, Repository, Setup};

use super::options::{LibraryOptions, RunOptions};
use crate::options::{ThreadsOption, TimeOption};
use crate::output::note;
use crate::progress::Watcher;

#[derive(clap::Args)]
pub struct TestOptions {
    /// The test, as pkg.Class::method, or pkg.Class for all of a class or its main
    #[arg(long, value_name = "NAME")]
    pub test: String,
    /// The git repository [default: that of the current folder]
    #[arg(long, value_name = "DIR")]
    repository: Option<PathBuf>,
}

impl TestOptions {
    pub fn repository(&self) -> Result<Repository> {
        Ok(self.repository.as_ref().map_or_else(Repository::current, Repository::open)?)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Each revision (its own paths are relative to its top)")]
pub struct SetupOptions {
    /// Its folder in which roots are found [default: the top]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// Its source roots, main and test, under all names that they have had [default: found anew]
    #[arg(long, value_name = "DIR", num_args = 1..)]
    source: Vec<PathBuf>,
    /// Its folders whose files tests find on the class path, besides those of the layout
    #[arg(long, value_name = "DIR", num_args = 1..)]
    resources: Vec<PathBuf>,
    /// Its committed jars, such as 'lib/*'
    #[arg(long, value_name = "CP")]
    own_classpath: Vec<String>,
    #[command(flatten)]
    libraries: LibraryOptions,
    /// The encoding of the sources [default: the build file's, or else UTF-8 or ISO-8859-1]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    #[command(flatten)]
    run: RunOptions,
    #[command(flatten)]
    threads: ThreadsOption,
}

impl SetupOptions {
    pub fn get<'a>(self) -> Result<Setup<'a>> {
        self.threads.apply()?;
        let classpath = self.libraries.classpath();
        for entry in classpath.iter().filter(|entry| !entry.exists()) {
            note(format_args!("warning: {} in --classpath does not exist", entry.display()));
        }
        let mut setup = Setup::default();
        setup.project = self.project.unwrap_or_default();
        (setup.sources, setup.resources) = (self.source, self.resources);
        (setup.own_classpath, setup.classpath) = (self.own_classpath, classpath);
        (setup.encoding, setup.jdk) = (self.encoding, self.libraries.jdk()?);
        (setup.run, setup.cache) = (self.run.get(), cache_folder());
        Ok(setup)
    }
}

#[derive(clap::Args)]
pub struct ResumeOptions {
    #[command(flatten)]
    time: TimeOption,
    /// Where unfinished work is kept [default: sbst in XDG_CACHE_HOME, or in ~/.cache]
    #[arg(long, value_name = "DIR")]
    state: Option<PathBuf>,
    /// Start over instead of resuming
    #[arg(long)]
    restart: bool,
}

impl ResumeOptions {
    pub fn add_to(self, mut setup: Setup<'_>) -> Setup<'_> {
        (setup.state, setup.restart) = (self.state.or_else(cache_folder), self.restart);
        setup.budget(self.time.limit(Budget::unlimited()))
    }
}

fn cache_folder() -> Option<PathBuf> {
    let named = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    Some(named.or_else(|| Some(env::home_dir()?.join(".cache")))?.join("sbst"))
}

impl ProbeObserver for Watcher {
    fn probed(&self, probe: &Probe, was_stored: bool) {
        let remark = if was_stored { " (from the earlier run)" } else { "" };
        self.note(format!("{probe}{remark}"));
    }

    fn outdated(&self, outcomes: usize) {
        self.note(format!("an earlier release judged {outcomes} by other rules; they run again"));
    }

    fn cannot_store(&self, problem: &str) {
        self.note(format!("warning: this run cannot be resumed: {problem}; see --state"));
    }
}
