use std::path::{Path, PathBuf};
use std::time::Duration;

use sbst_io::{Grouping, ReadError};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use crate::error::InFile;
use crate::execute::{Command, Preset, Slurm, SlurmSettings};
use crate::files::RunsLayout;
use crate::ranking::GainModel;
use crate::space::Domain;
use crate::{Budget, Error, IndexMap, Parameter, Result, Space, Subjects, Tuned, Tuner, Value};

/// Parsing TOML takes many times the size of the file in memory.
const MAX_BYTES: u64 = 4 << 20;
/// The columns of `trials.csv` that are not parameters.
const RESERVED: [&str; 3] = ["score", "purpose", "failure"];

/// A study file, read and checked, with the folder for its state.
///
/// ```no_run
/// # use tuning_gain::{Budget, Study};
/// let tuned = Study::read("study.toml", "state")?.run(Budget::evaluations(500))?;
/// # Ok::<(), tuning_gain::Error>(())
/// ```
#[non_exhaustive]
pub struct Study<'a> {
    /// The tuner, with the file's settings. It may be changed further.
    pub tuner: Tuner<'a>,
    /// What each trial runs.
    pub command: Command,
    /// How the trials would be submitted to Slurm.
    pub slurm: SlurmSettings,
    folder: PathBuf,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    command: Vec<String>,
    subjects: PathBuf,
    preset: Option<Preset>,
    #[serde(default, deserialize_with = "duration")]
    timeout: Option<Duration>,
    strategy: Option<String>,
    cutoff: Option<f64>,
    check_share: Option<f64>,
    model: Option<PathBuf>,
    warm_start: Option<PathBuf>,
    #[serde(default)]
    warm_start_pool: Vec<String>,
    #[serde(default)]
    parameters: IndexMap<String, Definition>,
    #[serde(default)]
    slurm: SlurmSettings,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { values = [1, 2], default = 1 }")]
struct Definition {
    values: Option<Vec<Value>>,
    min: Option<Value>,
    max: Option<Value>,
    default: Value,
    #[serde(default)]
    log: bool,
    #[serde(default)]
    run_length: bool,
    #[serde(default)]
    when: IndexMap<String, OneOrMany>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a value or a list of values")]
enum OneOrMany {
    One(Value),
    Many(Vec<Value>),
}

/// Reads a text such as `90s` or `1h 30m`.
fn duration<'de, D: Deserializer<'de>>(text: D) -> Result<Option<Duration>, D::Error> {
    let text = String::deserialize(text)?;
    let refusal = |_| D::Error::custom(format_args!("`{text}` is not a duration such as `90s`"));
    humantime::parse_duration(&text).map(Some).map_err(refusal)
}

impl Study<'_> {
    /// Reads a study. Its paths, and its command, start from the folder of the file.
    pub fn read(path: impl AsRef<Path>, folder: impl AsRef<Path>) -> Result<Self> {
        let (path, source) = (path.as_ref(), sbst_io::open_text(&path, MAX_BYTES)?);
        let text = std::io::read_to_string(source).in_file(path)?;
        let file: File = toml::from_str(&text).map_err(|error| {
            let line = error.span().map_or(0, |span| text[..span.start].matches('\n').count());
            ReadError::line(path, line as u64 + 1, error.message().replace('\n', "; "))
        })?;
        let home = path.parent().unwrap_or(Path::new(""));
        let parameters =
            file.parameters.into_iter().map(|(name, definition)| definition.named(name));
        let parameters = parameters.collect::<Result<Vec<_>>>().in_file(path)?;
        let space = match file.preset {
            Some(preset) => preset.space(parameters),
            None => Space::new(parameters),
        }
        .in_file(path)?;
        let command = match file.preset {
            Some(Preset::Pynguin) if std::env::var_os("PYNGUIN_DANGER_AWARE").is_none() => Err(Error::Data(
                "Pynguin runs your code with random inputs; set PYNGUIN_DANGER_AWARE=1 where that can do no harm".into(),
            )),
            Some(preset) => Command::with_preset(preset, file.command, &space),
            None => Command::new(file.command, &space),
        };
        let mut command = command.in_file(path)?;
        if let Some(timeout) = file.timeout {
            command = command.timeout(timeout);
        }

        let mut tuner = Tuner::new(space.clone(), Subjects::read(home.join(file.subjects))?)
            .folder(&folder, command.identity())
            .threads(0);
        if let Some(strategy) = file.strategy {
            tuner = tuner.strategy(strategy.parse().in_file(path)?);
        }
        if let Some(model) = file.model {
            tuner = tuner.ranking(GainModel::load(home.join(model))?);
        }
        if let Some(runs) = file.warm_start {
            let layout =
                RunsLayout::default().grouping(Grouping::default().pool(file.warm_start_pool));
            match layout.read(home.join(runs), &space) {
                Err(Error::Read(ReadError::Ambiguous { path, factor, .. })) => {
                    let problem = format_args!(
                        "{factor}; make it a parameter of the study, or pool over it with `warm_start_pool = [{:?}]`",
                        factor.name
                    );
                    return Err(Error::file(&path, problem));
                }
                runs => tuner = tuner.warm_start(&runs?),
            }
        }
        if let Some(cutoff) = file.cutoff {
            tuner = tuner.cutoff(cutoff);
        }
        if let Some(share) = file.check_share {
            tuner = tuner.check_share(share);
        }
        let command = command.directory(home).suites(Tuner::suites(&folder)?);
        let tuner = tuner.generator_files(command.files());
        Ok(Self { tuner, command, slurm: file.slurm, folder: folder.as_ref().to_owned() })
    }

    /// Runs or resumes it on this machine: one trial for each core, unless the tuner is told otherwise.
    pub fn run(self, budget: Budget) -> Result<Tuned> {
        self.tuner.run_on(&mut self.tuner.on_threads(self.command), budget)
    }

    /// Runs or resumes it as job arrays. For `worker`, see [`Slurm::new`].
    pub fn run_on_slurm(
        self,
        budget: Budget,
        worker: impl IntoIterator<Item = impl Into<String>>,
    ) -> Result<Tuned> {
        self.tuner.run_on(&mut Slurm::new(self.command, self.slurm, worker, self.folder)?, budget)
    }
}

impl Definition {
    fn named(self, name: String) -> Result<Parameter> {
        let numbers = [&self.min, &self.max].map(|bound| bound.as_ref().map(Value::as_f64));
        let is_whole = [self.min.as_ref(), self.max.as_ref(), Some(&self.default)]
            .iter()
            .all(|value| matches!(value, Some(Value::Integer(_))));
        let domain = match (self.values, numbers) {
            _ if RESERVED.contains(&name.as_str()) => {
                Err("the table of trials has such a column; choose another name")
            }
            _ if self.when.len() > 1 => Err("`when` takes one parameter"),
            (Some(values), [None, None]) => Ok(Domain::Values(values)),
            (None, [Some(Some(least)), Some(Some(most))]) if is_whole => {
                Ok(Domain::Integers(least, most))
            }
            (None, [Some(Some(least)), Some(Some(most))]) => Ok(Domain::Reals(least, most)),
            _ => Err("it needs either `values`, or the numbers `min` and `max`"),
        };
        let mut parameter = Parameter::new(
            &name,
            domain.map_err(|problem| Error::parameter(&name, problem))?,
            self.default,
        );
        if self.log {
            parameter = parameter.log();
        }
        if self.run_length {
            parameter = parameter.run_length();
        }
        Ok(self.when.into_iter().fold(parameter, |parameter, (parent, values)| match values {
            OneOrMany::One(value) => parameter.when(parent, [value]),
            OneOrMany::Many(values) => parameter.when(parent, values),
        }))
    }
}
