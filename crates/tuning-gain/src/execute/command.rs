use std::path::{Path, PathBuf};
use std::time::Duration;

use sbst_io::process::Ending;
use sbst_traits::{Observer, require};
use serde::{Deserialize, Serialize};

use super::template::fill;
use super::{Generator, Preset, Program};
use crate::error::InFile;
use crate::files::{NamedFile, SUITE_PREFIX};
use crate::{Error, Outcome, Result, Space, Trial};

const BUILT_IN: [&str; 4] = ["subject", "seed", "output", "trial"];

/// A program to run for each trial, never through a shell.
///
/// In its arguments, `{subject}`, `{seed}`, `{trial}` and each `{parameter}` stand for their values,
/// and `{output}` for an empty folder to write the tests to. The last line that it prints is the
/// score. With a [`Preset`], the arguments only start the generator, and the rest is added.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[must_use]
pub struct Command {
    arguments: Vec<String>,
    preset: Option<Preset>,
    directory: PathBuf,
    suites: Option<PathBuf>,
    timeout: Option<Duration>,
}

impl Command {
    /// The program and its arguments, which must name each parameter of `space` and nothing unknown.
    pub fn new(
        arguments: impl IntoIterator<Item = impl Into<String>>,
        space: &Space,
    ) -> Result<Self> {
        Self::checked(arguments.into_iter().map(Into::into).collect(), None, space)
    }

    /// What starts the preset's generator, such as `java -jar evosuite.jar -projectCP classes`.
    pub fn with_preset(
        preset: Preset,
        arguments: impl IntoIterator<Item = impl Into<String>>,
        space: &Space,
    ) -> Result<Self> {
        preset.check(space)?;
        Self::checked(arguments.into_iter().map(Into::into).collect(), Some(preset), space)
    }

    fn checked(arguments: Vec<String>, preset: Option<Preset>, space: &Space) -> Result<Self> {
        require(!arguments.is_empty(), "the command", "empty", "a program and its arguments")?;
        let names: Vec<_> = space.parameters().iter().map(|parameter| parameter.name()).collect();
        if let Some(name) = names.iter().find(|name| BUILT_IN.contains(name)) {
            return Err(Error::parameter(
                name,
                "that placeholder is built in; choose another name",
            ));
        }
        let mut unused = if preset.is_none() { names.clone() } else { Vec::new() };
        for argument in &arguments {
            fill(argument, |name| {
                unused.retain(|&other| other != name);
                let all = [&BUILT_IN[..], &names].concat();
                let expected = format_args!(
                    "one of {}; double the braces to keep them as text",
                    all.join(", ")
                );
                require(all.contains(&name), "a placeholder", format_args!("{{{name}}}"), expected)
                    .map(|()| String::new())
            })?;
        }
        if let Some(name) = unused.first() {
            return Err(Error::parameter(
                name,
                format_args!("the command has no {{{name}}}, so it would change nothing"),
            ));
        }
        let directory = std::env::current_dir().in_file(Path::new("."))?;
        Ok(Self { arguments, preset, directory, suites: None, timeout: None })
    }

    /// Runs it in this directory, from which a program such as `./generate` is found too.
    pub fn directory(self, directory: impl AsRef<Path>) -> Self {
        Self { directory: self.directory.join(directory), ..self }
    }

    /// Keeps each trial's `{output}` below this folder, which should be
    /// [`Tuner::suites`](crate::Tuner::suites). Without one, it is deleted after the trial.
    pub fn suites(self, folder: impl Into<PathBuf>) -> Self {
        Self { suites: Some(folder.into()), ..self }
    }

    /// Ends the process group of a trial that takes longer, which then has failed. A longer run gets
    /// as many times more. By default a preset has a generous limit, and other commands none.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// The program and the arguments of a trial.
    pub fn line(&self, trial: &Trial, output: &Path) -> Result<Vec<String>> {
        let output = output.to_str().ok_or_else(|| Error::file(output, "the path is not UTF-8"))?;
        let value = |name: &str| match name {
            "subject" => Ok(trial.subject.clone()),
            "seed" => Ok(trial.seed.to_string()),
            "trial" => Ok(trial.id.to_string()),
            "output" => Ok(output.to_owned()),
            _ => (trial.values.get(name).map(ToString::to_string))
                .ok_or_else(|| Error::parameter(name, "the trial lacks it")),
        };
        let mut line = self
            .arguments
            .iter()
            .map(|argument| fill(argument, value))
            .collect::<Result<Vec<_>>>()?;
        if let Some(preset) = self.preset {
            line.extend(preset.arguments(trial, output)?);
        }
        Ok(line)
    }

    /// Whether it is given each trial's seed.
    pub fn takes_seed(&self) -> bool {
        self.preset.is_some() || self.arguments.iter().any(|argument| argument.contains("{seed}"))
    }

    /// What decides the scores, as opposed to where and how patiently it runs.
    pub(crate) fn identity(&self) -> String {
        format!(
            "{:?}{}",
            self.arguments,
            self.preset.map(|preset| format!(" as {preset:?}")).unwrap_or_default()
        )
    }

    /// The files that it names, of which its generator is one.
    pub(crate) fn files(&self) -> Vec<NamedFile> {
        NamedFile::all_in(&self.arguments, &self.directory)
    }

    fn output(&self, trial: &Trial) -> Result<Option<tempfile::TempDir>> {
        if self.preset.is_none()
            && !self.arguments.iter().any(|argument| argument.contains("{output}"))
        {
            return Ok(None);
        }
        let plain =
            |c: char| if c.is_ascii_alphanumeric() || c == '.' || c == '-' { c } else { '_' };
        let name: String = trial.subject.chars().take(200).map(plain).collect();
        let name = if name.starts_with('.') { format!("_{name}") } else { name };
        let parent =
            self.suites.as_ref().map_or_else(std::env::temp_dir, |suites| suites.join(name));
        // The random ending keeps a second attempt apart from what a killed one still writes.
        let prefix = format!("{SUITE_PREFIX}{}-", trial.id);
        let make = |()| tempfile::Builder::new().prefix(&prefix).tempdir_in(&parent);
        std::fs::create_dir_all(&parent).and_then(make).in_file(&parent).map(Some)
    }
}

impl Generator for Command {
    fn run(&self, trial: &Trial, observer: &dyn Observer) -> Result<Option<Outcome>> {
        let output = self.output(trial)?;
        let folder = output.as_ref().map_or(Path::new(""), |output| output.path());
        let line = self.line(trial, folder)?;

        let seconds = self
            .timeout
            .map(|timeout| timeout.as_secs_f64() * trial.cost)
            .or(self.preset.map(|_| Preset::timeout(trial)));
        let timeout = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let ended = Program { line, directory: self.directory.clone(), timeout }.start(observer)?;

        let score = match self.preset {
            _ if ended.ending == Ending::Cancelled => return Ok(None),
            _ if !ended.succeeded() => Err(ended.ending.to_string()),
            Some(preset) => preset.score(folder).map_err(|error| error.to_string()),
            None => {
                last_number(&ended.stdout).ok_or_else(|| "its last line is not a number".to_owned())
            }
        };
        let outcome =
            Outcome::from(score.map_err(|cause| format!("{cause} ({})", ended.last_words())));
        Ok(Some(match (outcome, output) {
            (Outcome::Score(score), Some(output)) if self.suites.is_some() => {
                Outcome::Suite(score, output.keep())
            }
            (outcome, _) => outcome,
        }))
    }
}

fn last_number(text: &str) -> Option<f64> {
    text.trim_end().lines().next_back()?.trim().parse().ok()
}
