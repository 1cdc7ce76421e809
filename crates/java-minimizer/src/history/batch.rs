//! Many snapshots, each with a test.

use std::path::{self, Path, PathBuf};

use java_model::{Jdk, Listing};
use sbst_io::Csv;
use sbst_traits::{Progress, StopReason};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::probe::{Halt, Prober, from_top};
use super::state::State;
use super::{Probe, Repository, Setup, build_tools};
use crate::build::layout;
use crate::verify::stamps;
use crate::{Cause, Error, Minimized, Mode, Repair, Request, TestOutcome};

/// One state of a project, and a test to run on it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Snapshot {
    /// What the results call it.
    pub name: String,
    /// The folder of the project, or with a revision, of its git repository.
    pub folder: PathBuf,
    /// The revision. Without one, the folder is taken as it is.
    pub revision: Option<String>,
    /// The test, as `pkg.Class::method` or `pkg.Class`.
    pub test: String,
    /// The revision that has the test, if it is another.
    pub test_from: Option<String>,
    /// Its own jars, which come before those of the [`Setup`].
    pub classpath: Vec<PathBuf>,
}

/// What became of a [`Snapshot`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Repaired {
    /// The name of the snapshot.
    pub name: String,
    /// The test.
    pub test: String,
    /// How it ended, and the repairs that it needed.
    #[serde(flatten)]
    pub probe: Probe,
    /// What breaks the build of the whole snapshot, each with its repair. Outside the code that the
    /// test needs, `javac` is not asked, so there may be more.
    pub errors: Vec<Repair>,
}

impl Repaired {
    /// How many of its errors have a cause.
    pub fn count(&self, cause: Cause) -> usize {
        self.errors.iter().filter(|error| error.cause == cause).count()
    }
}

/// A row of unfinished work. It counts for as long as its inputs are the same.
#[derive(Serialize, Deserialize)]
pub(super) struct Stored {
    index: usize,
    inputs: u32,
    #[serde(flatten)]
    pub row: Repaired,
}

/// The results of a list of snapshots.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Batch {
    /// One for each snapshot, in order, as far as the work has come.
    pub snapshots: Vec<Repaired>,
    /// `Converged` if it came to the last snapshot.
    pub stop: StopReason,
}

impl Batch {
    /// Repairs each snapshot and runs its test. One that cannot be found is undecided.
    ///
    /// With `trees`, the repaired sources of the first go to `trees/1`, and so on. Fails for
    /// what is no fault of a snapshot, such as a missing JDK or a full disk.
    pub fn run(snapshots: &[Snapshot], trees: Option<&Path>, setup: &Setup) -> Result<Self, Error> {
        let (prober, observer) = (Prober::new(setup)?, setup.observer);
        let request = json!(format!("{snapshots:?} {:?}", trees.map(path::absolute)));
        let mut state = State::<Stored>::open("batch", request, setup)?;
        let mut batch = Self { snapshots: Vec::new(), stop: StopReason::Converged };
        for (index, snapshot) in snapshots.iter().enumerate() {
            let total = Some(snapshots.len() as u64);
            observer.progress(&Progress { done: index as u64, total, best: &[] });
            let out = trees.map(|folder| folder.join((index + 1).to_string()));
            let inputs = identity(snapshot);
            if let Some(Stored { row, .. }) =
                state.done().iter().find(|stored| (stored.index, stored.inputs) == (index, inputs))
            {
                observer.probed(&row.probe, true);
                batch.snapshots.push(row.clone());
                continue;
            }
            let (probe, errors) = match repair(snapshot, out.as_deref(), setup, &prober) {
                Ok(repaired) => repaired,
                Err(Halt::Stop(stop)) => return Ok(Self { stop, ..batch }),
                Err(Halt::Error(error)) if is_of_row(&error) => {
                    (Probe::undecided(error.to_string()), Vec::new())
                }
                Err(Halt::Error(error)) => return Err(error),
            };
            let (name, test) = (snapshot.name.clone(), snapshot.test.clone());
            let row = Repaired { name, test, probe, errors };
            state.add(Stored { index, inputs, row: row.clone() }, observer);
            observer.probed(&row.probe, false);
            batch.snapshots.push(row);
        }
        state.finish();
        Ok(batch)
    }

    /// A row for each snapshot, with its outcome and the number of errors of each cause.
    pub fn to_csv(&self) -> Csv {
        let labels = ["name", "commit", "test", "outcome", "exception", "message", "repairs"];
        let mut csv = Csv::new(
            labels.map(String::from).into_iter().chain(Cause::ALL.map(|cause| cause.to_string())),
        );
        for row in &self.snapshots {
            let (exception, message) = match &row.probe.outcome {
                TestOutcome::Pass => ("", ""),
                TestOutcome::Fail { exception, message } => (&**exception, &**message),
                TestOutcome::Undecided { cause } => ("", &**cause),
            };
            let texts = [
                &row.name,
                row.probe.id(),
                &row.test,
                row.probe.outcome.word(),
                exception,
                message,
            ];
            let counts = [row.probe.repairs.len()]
                .into_iter()
                .chain(Cause::ALL.map(|cause| row.count(cause)));
            csv.row(
                texts.map(String::from).into_iter().chain(counts.map(|count| count.to_string())),
            );
        }
        csv
    }
}

fn repair(
    snapshot: &Snapshot,
    out: Option<&Path>,
    setup: &Setup,
    prober: &Prober<'_>,
) -> Result<(Probe, Vec<Repair>), Halt> {
    let Snapshot { folder, revision, test, test_from, classpath, .. } = snapshot;
    let setup = &Setup { classpath: [&classpath[..], &setup.classpath].concat(), ..setup.clone() };
    let mut errors = Vec::new();
    let mut inspect = |minimized: &Minimized<'_>| {
        let minimizer = minimized.minimizer;
        errors = minimizer.minimize(&Request::default().mode(Mode::Repair))?.tree.repairs;
        errors.extend(build_tools::obstacles(
            &minimizer.project,
            setup.jdk.as_ref().map_or(0, Jdk::version),
        ));
        out.map_or(Ok(()), |out| minimized.write(out))
    };
    let (probe, top) = match (revision, test_from) {
        (None, None) => (prober.in_folder(setup, folder, test, &mut inspect)?, folder),
        (None, Some(from)) => {
            let problem = "cannot give its test to a plain folder; name a revision too".into();
            return Err(Error::Revision { name: from.clone(), problem }.into());
        }
        (Some(revision), from) => {
            let repository = Repository::open(folder)?;
            let commit = repository.commit(revision)?;
            let from = from.as_ref().map(|from| repository.commit(from)).transpose()?;
            let test = prober.take(setup, &repository, test, from.as_ref())?;
            (prober.at_commit(setup, &repository, commit, &test, &mut inspect)?, &prober.tree)
        }
    };
    errors.extend(probe.repairs.clone());
    Ok((probe, from_top(errors, top)))
}

/// Changes when a branch has moved, or a jar or a file in a plain folder has been written to.
fn identity(snapshot: &Snapshot) -> u32 {
    let inputs = if snapshot.revision.is_some() {
        let repository = Repository::open(&snapshot.folder).ok();
        let revisions = snapshot.revision.iter().chain(&snapshot.test_from);
        let ids = revisions.map(|revision| Some(repository.as_ref()?.commit(revision).ok()?.id));
        format!("{:?}", ids.collect::<Vec<_>>())
    } else {
        let listing = Listing::new(&snapshot.folder, layout::is_of_a_tool, &mut Vec::new());
        let files = listing.unwrap_or_default().files;
        format!("{:?}", stamps(&files))
    };
    crc32fast::hash(format!("{inputs} {:?}", stamps(&snapshot.classpath)).as_bytes())
}

/// Whether the row is at fault, and not the machine.
fn is_of_row(error: &Error) -> bool {
    match error {
        Error::Git { command, .. } => command == "rev-parse",
        _ => matches!(error, Error::Revision { .. } | Error::NoRunner(_) | Error::LargeModule(_)),
    }
}
