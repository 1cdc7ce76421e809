//! What is asked of `git`. Nothing here writes a ref, the user's index or their work tree.

mod narrow;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use sbst_traits::Observer;
use serde::{Deserialize, Serialize};

pub use self::narrow::{Answer, Narrowing, Oracle, Side};
use crate::process::{self, Ending, Finished, GIT_LOCATIONS, ProcessError};

/// Against settings that would make a checkout partial, run hooks, or write into the repository.
const SETTINGS: [&str; 8] = [
    "core.sparseCheckout=false",
    "index.sparse=false",
    "core.splitIndex=false",
    "core.fsmonitor=",
    "core.ignoreStat=false",
    "core.hooksPath=/dev/null",
    "submodule.recurse=false",
    "maintenance.auto=false",
];
/// They do not go together with literal paths.
const PATH_VARIABLES: [&str; 3] =
    ["GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS"];

/// A git repository. It may be bare, shallow or partial, and is only read.
#[derive(Debug, Clone)]
pub struct Git {
    git_dir: PathBuf,
}

/// Why `git` gave no answer.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages explain the fields")]
pub enum GitError {
    /// It could not be started.
    #[error(transparent)]
    Process(#[from] ProcessError),
    /// It has failed.
    #[error("`git {command}` failed: {problem}")]
    Failed { command: String, problem: String },
    /// A revision cannot be used.
    #[error("the revision `{name}` {problem}")]
    Revision { name: String, problem: String },
}

/// A commit.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Commit {
    /// Its full id.
    pub id: String,
    /// The ids of its parents.
    pub parents: Vec<String>,
    /// The day on which it was written, as 2012-11-23.
    pub date: String,
    /// The first line of its message.
    pub subject: String,
}

impl Git {
    /// The repository that holds a folder, whatever `GIT_DIR` says. Fails if there is none.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, GitError> {
        Self::locate(detached_git().arg("-C").arg(folder.as_ref()))
    }

    /// The repository that `git` would use here. Fails if there is none.
    pub fn current() -> Result<Self, GitError> {
        Self::locate(&mut Command::new("git"))
    }

    /// The path of a folder within its work tree.
    pub fn prefix(folder: &Path) -> Result<PathBuf, GitError> {
        let path =
            output(detached_git().arg("-C").arg(folder), "rev-parse", ["--show-prefix"], &())?;
        Ok(path.strip_suffix('\n').unwrap_or(&path).into())
    }

    fn locate(git: &mut Command) -> Result<Self, GitError> {
        let folder = output(git, "rev-parse", ["--absolute-git-dir"], &())?;
        Ok(Self { git_dir: folder.strip_suffix('\n').unwrap_or(&folder).into() })
    }

    /// The commit that a branch, a tag, an id or any other revision names. Fails if none.
    pub fn commit(&self, revision: &str) -> Result<Commit, GitError> {
        // A suffix would become part of a name such as `:/text`, so the tag is peeled apart.
        let object = self.verify(revision)?.filter(|id| !id.starts_with('^'));
        let id = object.map(|id| self.verify(&format!("{id}^{{commit}}"))).transpose()?.flatten();
        let id = id.ok_or_else(|| self.refusal(revision, "is not a commit of this repository"))?;
        let format = "--format=%P%x09%as%x09%s";
        let text = self.read("rev-list", ["-1", "--encoding=UTF-8", format, &id, "--"])?;
        let mut fields = text.lines().nth(1).unwrap_or_default().splitn(3, '\t');
        let [parents, date, subject] = [(); 3].map(|()| fields.next().unwrap_or_default());
        let parents = parents.split_whitespace().map(String::from).collect();
        Ok(Commit { id, parents, date: date.into(), subject: subject.into() })
    }

    /// The commit that the user's own `git bisect` wants tested, also under `--no-checkout`.
    pub fn commit_under_test(&self) -> Result<Commit, GitError> {
        self.commit(self.verify("BISECT_HEAD")?.as_deref().unwrap_or("HEAD"))
    }

    /// An error about a revision, with the remedy if the clone is shallow.
    pub fn refusal(&self, name: &str, problem: &str) -> GitError {
        let shallow = self.read("rev-parse", ["--is-shallow-repository"]);
        let remedy = match shallow.as_deref().map(str::trim) {
            Ok("true") => "; the clone is shallow, and `git fetch --unshallow` gets the rest",
            _ => "",
        };
        GitError::Revision { name: name.into(), problem: format!("{problem}{remedy}") }
    }

    /// The id of the best common ancestor, if there is one.
    pub fn merge_base(&self, a: &str, b: &str) -> Result<Option<String>, GitError> {
        self.look_up("merge-base", &[a, b])
    }

    /// The ids of the ancestors of `new`, and of itself, that are not those of any of `olds`.
    fn range(&self, options: &[&str], new: &str, olds: &[String]) -> Result<Vec<String>, GitError> {
        let ends = [new, "--not"].into_iter().chain(olds.iter().map(String::as_str));
        let text = self.read("rev-list", options.iter().copied().chain(ends).chain(["--"]))?;
        Ok(text.lines().filter_map(|line| line.split(' ').next()).map(String::from).collect())
    }

    /// All folders of a commit, each before those in it.
    pub fn folders(&self, id: &str) -> Result<Vec<PathBuf>, GitError> {
        let text = self.read("ls-tree", ["-r", "-d", "-z", "--name-only", "--full-tree", id])?;
        Ok(text.split_terminator('\0').map(PathBuf::from).collect())
    }

    /// Makes `tree` hold the files of a commit. An index beside it tells what has to be written.
    pub fn check_out(
        &self,
        id: &str,
        tree: &Path,
        observer: &dyn Observer,
    ) -> Result<(), GitError> {
        output(&mut self.git_in(tree), "read-tree", ["--reset", "-u", id], observer).map(drop)
    }

    /// Makes some folders of such a tree those of another commit.
    pub fn replace(
        &self,
        folders: &[PathBuf],
        id: &str,
        tree: &Path,
        observer: &dyn Observer,
    ) -> Result<(), GitError> {
        let options = ["--quiet", "--staged", "--worktree", "--source", id, "--"].map(OsStr::new);
        let arguments = options.into_iter().chain(folders.iter().map(|folder| folder.as_os_str()));
        output(&mut self.git_in(tree), "restore", arguments, observer).map(drop)
    }

    fn verify(&self, revision: &str) -> Result<Option<String>, GitError> {
        self.look_up("rev-parse", &["--verify", "--quiet", "--end-of-options", revision])
    }

    /// For the commands whose status 1 means that there is no answer.
    fn look_up(&self, command: &str, arguments: &[&str]) -> Result<Option<String>, GitError> {
        let finished = process::run(self.git().arg(command).args(arguments), None, &())?;
        match finished.ending {
            Ending::Exited(status) if status.code() == Some(1) => Ok(None),
            _ => Ok(Some(checked(command, finished)?.trim().into())),
        }
    }

    fn read<'a>(
        &self,
        command: &str,
        arguments: impl IntoIterator<Item = &'a str>,
    ) -> Result<String, GitError> {
        output(&mut self.git(), command, arguments, &())
    }

    fn git(&self) -> Command {
        let mut git = detached_git();
        // A partial clone fetches as it goes, and nobody could answer a prompt.
        git.env("GIT_DIR", &self.git_dir).env("GIT_TERMINAL_PROMPT", "0");
        git.arg("--literal-pathspecs").args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
        git
    }

    fn git_in(&self, tree: &Path) -> Command {
        let mut git = self.git();
        git.current_dir(tree).env("GIT_WORK_TREE", tree);
        git.env("GIT_INDEX_FILE", tree.with_extension("index"));
        git
    }
}

/// `git`, without the variables that would point it at another repository.
pub fn detached_git() -> Command {
    let mut git = Command::new("git");
    GIT_LOCATIONS.iter().chain(&PATH_VARIABLES).for_each(|name| _ = git.env_remove(name));
    git
}

fn output(
    git: &mut Command,
    command: &str,
    arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
    observer: &dyn Observer,
) -> Result<String, GitError> {
    checked(command, process::run(git.arg(command).args(arguments), None, observer)?)
}

fn checked(command: &str, finished: Finished) -> Result<String, GitError> {
    if finished.succeeded() {
        return Ok(finished.stdout);
    }
    Err(GitError::Failed { command: command.into(), problem: finished.last_words() })
}
