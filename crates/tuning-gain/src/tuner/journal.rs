//! The record from which a study resumes: a header, each round before it starts, and each trial as
//! it ends.

use indexmap::IndexSet;
use sbst_io::{Csv, Format};
use serde::{Deserialize, Serialize};

use super::ledger::Ledger;
use crate::error::InFile;
use crate::files::{ARRAY, Folder, GeneratorWatch, Log, NamedFile, Position, REMARKS};
use crate::policy::Request;
use crate::{Error, Outcome, Parameter, Result, Seed, Space, Value};

const FORMAT: Format = Format::new("tuning-gain journal", &[]);
const HEADER_START: &[u8] = br#"{"header":"#;
/// The fields of an [`Identity`].
const PARTS: [&str; 4] = ["command", "parameters", "subjects", "seed"];

/// What may not change while a study goes on, since its scores would no longer be comparable.
#[derive(Serialize)]
pub(crate) struct Identity<'a> {
    pub command: &'a str,
    pub parameters: &'a Space,
    pub subjects: &'a [String],
    pub seed: Seed,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Line {
    Header {
        format: String,
        version: u32,
        study: serde_json::Value,
    },
    /// A trial is the index of its subject and of its configuration. In that, a value from a list
    /// is its index too.
    Round {
        check: bool,
        configurations: Vec<Vec<f64>>,
        trials: Vec<(usize, usize)>,
    },
    Done(usize, Outcome),
}

pub(crate) struct Journal {
    log: Log,
    generator: GeneratorWatch,
    pub folder: Folder,
}

impl Journal {
    /// Opens or starts the journal, and enters all that it holds in `ledger`.
    pub fn open(
        folder: Folder,
        identity: &Identity<'_>,
        generator: &[NamedFile],
        ledger: &mut Ledger,
    ) -> Result<Self> {
        folder.prepare()?;
        let path = folder.journal();
        let (mut log, study) = (Log::open(&path)?, serde_json::to_value(identity).in_file(&path)?);
        log.lock()?;
        let damage = || Error::file(&path, "it has been edited, and no longer fits its header");
        if !log.starts_like(HEADER_START)? {
            let problem = format_args!("it is not a {}; choose another folder", FORMAT.name());
            return Err(Error::file(&path, problem));
        }
        let refusal = |part| {
            let problem = format_args!(
                "the study has changed in its {part} since this was written; undo that, or choose another folder"
            );
            Error::file(&path, problem)
        };
        let (mut has_header, mut changed) = (false, None);
        log.recover(|line| match (line, changed) {
            (Line::Header { format, version, study: stored }, _) if !has_header => {
                has_header = true;
                changed = PARTS.into_iter().find(|&part| stored[part] != study[part]);
                let known = FORMAT.check_name(&format).and_then(|()| FORMAT.check_version(version));
                known.map_err(|error| Error::file(&path, error))
            }
            (Line::Done(_, outcome), Some(part)) if outcome.score().is_some() => Err(refusal(part)),
            (_, Some(_)) => Ok(()),
            (Line::Round { check, configurations, trials }, _) if has_header => {
                let known =
                    configurations.into_iter().map(|codes| identity.parameters.checked(codes));
                let known: Vec<_> = known.collect::<Option<_>>().ok_or_else(damage)?;
                let request = |(subject, at): (usize, usize)| {
                    let configuration = known.get(at)?.clone();
                    (subject < identity.subjects.len())
                        .then_some(Request { subject, configuration })
                };
                ledger.plan(
                    trials.into_iter().map(request).collect::<Option<_>>().ok_or_else(damage)?,
                    check,
                );
                Ok(())
            }
            (Line::Done(id, outcome), _) if id < ledger.entries.len() => {
                ledger.entries[id].outcome =
                    Some(with_path(outcome, |suite| folder.path().join(suite)).checked());
                Ok(())
            }
            _ => Err(damage()),
        })?;
        ledger.count_restored();
        let has_array = folder.slurm().join(ARRAY).exists();
        match changed {
            // Slurm's tasks may have scores that the journal has not heard of.
            Some(part) if has_array => return Err(refusal(part)),
            // A study that never gave a score is most likely being mended, and has nothing to lose.
            Some(_) => log.cut_at(Position::default())?,
            None => {}
        }
        if !has_header || changed.is_some() {
            log.append(&Line::Header {
                format: FORMAT.name().into(),
                version: FORMAT.version(),
                study,
            })?;
        }
        let has_results = has_array || ledger.best.iter().any(Option::is_some);
        let generator = GeneratorWatch::start(&folder, generator, has_results)?;
        Ok(Self { log, generator, folder })
    }

    pub fn plan(&mut self, round: &[Request], check: bool) -> Result<()> {
        let mut known = IndexSet::new();
        let trials = round
            .iter()
            .map(|request| (request.subject, known.insert_full(&request.configuration).0))
            .collect();
        let configurations =
            known.into_iter().map(|configuration| configuration.codes().collect()).collect();
        self.log.append(&Line::Round { check, configurations, trials })
    }

    /// A suite's path is stored from the folder on, so that the folder can be moved.
    pub fn finish(&mut self, id: usize, outcome: &Outcome) -> Result<()> {
        self.generator.check()?;
        let relative = |suite: &std::path::Path| {
            suite.strip_prefix(self.folder.path()).unwrap_or(suite).to_owned()
        };
        self.log.append(&Line::Done(id, with_path(outcome.clone(), relative)))
    }

    /// Tidies the folder, and writes the table of all trials.
    pub fn close(&mut self, ledger: &Ledger) -> Result<()> {
        self.log.sync()?;
        if ledger.entries.iter().all(|entry| entry.outcome.is_some()) {
            self.folder.sweep(
                &ledger.best.iter().filter_map(|&id| Some(ledger.suite(id?)?.as_path())).collect(),
            );
        }
        Ok(table_of_trials(ledger).write(self.folder.table())?)
    }
}

fn with_path(
    outcome: Outcome,
    change: impl FnOnce(&std::path::Path) -> std::path::PathBuf,
) -> Outcome {
    match outcome {
        Outcome::Suite(score, suite) => Outcome::Suite(score, change(&suite)),
        other => other,
    }
}

fn table_of_trials(ledger: &Ledger) -> Csv {
    let parameters = ledger.tuning.space().parameters();
    let names = parameters.iter().map(Parameter::name);
    let mut table = Csv::new(
        ["trial", "subject", "seed"].into_iter().chain(names).chain(["score"]).chain(REMARKS),
    );
    for (id, entry) in ledger.entries.iter().enumerate() {
        let (score, failure) = match &entry.outcome {
            Some(Outcome::Score(score) | Outcome::Suite(score, _)) => (Value::Real(*score), ""),
            Some(Outcome::Failure(cause)) => ("".into(), cause.as_str()),
            None => continue,
        };
        let subject = &ledger.tuning.subjects().names()[entry.request.subject];
        let values = parameters
            .iter()
            .zip(entry.request.configuration.codes())
            .map(|(p, code)| p.value(code));
        let first = [Value::Integer(id as i64), subject.as_str().into(), ledger.seed(id).into()];
        let last = [score, if entry.is_check { "check" } else { "tuning" }.into(), failure.into()];
        table.row(first.into_iter().chain(values).chain(last));
    }
    table
}
