//! The results of unfinished work. The file is replaced in one step after each, and removed at the
//! end, so that no later run relies on an old outcome.

use std::fs;
use std::path::{Path, PathBuf};

use sbst_io::{Format, model_file};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{ProbeObserver, Setup};
use crate::Error;
use crate::error::at;

const FORMAT: Format = Format::new("java-minimizer state", &[add_rules]);
/// Counts the changes to how outcomes are judged.
const RULES: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Content<T> {
    /// What was asked for.
    job: Value,
    rules: u32,
    done: Vec<T>,
}

pub(super) struct State<T> {
    path: Option<PathBuf>,
    content: Content<T>,
    has_warned: bool,
}

impl<T: Serialize + DeserializeOwned> State<T> {
    pub fn open(kind: &str, request: Value, setup: &Setup) -> Result<Self, Error> {
        let job = json!({ "request": request, "setup": setup.identity() });
        let name = format!("{kind}-{:08x}.json", crc32fast::hash(job.to_string().as_bytes()));
        let path = setup.state.as_ref().map(|folder| folder.join(name));
        let stored = match &path {
            Some(path) if !setup.restart => read(path)?,
            _ => None,
        };
        let done = match stored {
            Some(stored) if stored.job != job => Vec::new(),
            Some(stored) if stored.rules == RULES => stored.done,
            // One wrong outcome would lead a search to the wrong commit.
            Some(stored) => {
                setup.observer.outdated(stored.done.len());
                Vec::new()
            }
            None => Vec::new(),
        };
        let content = Content { job, rules: RULES, done };
        Ok(Self { path, content, has_warned: false })
    }

    pub fn done(&self) -> &[T] {
        &self.content.done
    }

    pub fn add(&mut self, result: T, observer: &dyn ProbeObserver) {
        self.content.done.push(result);
        if let Some(Err(problem)) = self.path.as_ref().map(|path| self.write(path))
            && !std::mem::replace(&mut self.has_warned, true)
        {
            observer.cannot_store(&problem.to_string());
        }
    }

    fn write(&self, path: &Path) -> Result<(), Box<dyn std::error::Error>> {
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder).map_err(at(folder))?;
        Ok(model_file::save(FORMAT, path, &self.content)?)
    }

    pub fn finish(&self) {
        // It may never have been written, and the result is worth more than this error.
        _ = self.path.as_ref().map(fs::remove_file);
    }
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<Content<T>>, Error> {
    path.exists().then(|| model_file::load(FORMAT, path)).transpose().map_err(Error::State)
}

/// Version 1 did not say by which rules its outcomes were judged.
fn add_rules(json: &str) -> Result<String, String> {
    let mut content: Map<_, _> = serde_json::from_str(json).map_err(|error| error.to_string())?;
    content.insert("rules".into(), 0.into());
    Ok(Value::from(content).to_string())
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;
    use crate::history::batch::Stored;
    use crate::{Cause, Probe, TestOutcome};

    fn sample(name: &str) -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(name)
    }

    #[test]
    fn the_first_format_still_opens() {
        let probes = read::<Probe>(&sample("bisect-1.json")).unwrap().unwrap().done;
        assert_eq!((&probes[0].outcome, probes[0].id().len()), (&TestOutcome::Pass, 40));
        assert!(matches!(&probes[1].outcome, TestOutcome::Fail { message, .. } if message == "3"));
        assert!(matches!(&probes[2].outcome, TestOutcome::Undecided { .. }));
        assert_eq!(probes[0].repairs[0].cause, Cause::Language);
        let rows = read::<Stored>(&sample("batch-1.json")).unwrap().unwrap().done;
        assert_eq!(Cause::ALL.map(|cause| rows[0].row.count(cause)), [1, 0, 1, 1]);
    }

    #[test]
    fn outcomes_of_the_first_format_are_judged_again() {
        struct Listener(AtomicUsize);
        impl crate::Observer for Listener {}
        impl ProbeObserver for Listener {
            fn outdated(&self, outcomes: usize) {
                self.0.store(outcomes, Ordering::Relaxed);
            }
        }
        let (folder, listener) = (tempfile::tempdir().unwrap(), Listener(0.into()));
        let setup = Setup { state: Some(folder.path().into()), ..Setup::default() };
        let open = || State::<Probe>::open("bisect", 1.into(), &setup.clone().observer(&listener));

        let new = open().unwrap();
        let mut old: Value =
            serde_json::from_slice(&fs::read(sample("bisect-1.json")).unwrap()).unwrap();
        old["model"]["job"] = new.content.job;
        fs::write(new.path.unwrap(), old.to_string()).unwrap();
        let mut state = open().unwrap();
        assert_eq!((state.done().len(), listener.0.load(Ordering::Relaxed)), (0, 3));
        state.add(Probe::undecided("new".into()), &());
        assert_eq!(open().unwrap().done().len(), 1);
    }

    #[test]
    fn only_the_same_job_resumes_and_a_foreign_file_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let setup = Setup { state: Some(folder.path().join("new")), ..Setup::default() };
        let open = |job: u32, setup: &Setup| State::<u32>::open("test", job.into(), setup);
        let mut state = open(1, &setup).unwrap();
        state.add(7, &());
        assert_eq!(open(1, &setup).unwrap().done(), [7]);
        assert!(open(2, &setup).unwrap().done().is_empty());
        let other = Setup { encoding: Some("GBK".into()), ..setup.clone() };
        assert!(open(1, &other).unwrap().done().is_empty());

        let path = state.path.unwrap();
        let later = r#"{"format":"java-minimizer state","version":3,"model":0}"#;
        for (content, problem) in [(later, "version 3"), ("{\"form", "not a whole")] {
            fs::write(&path, content).unwrap();
            assert!(open(1, &setup).err().unwrap().to_string().contains(problem));
            assert_eq!(fs::read_to_string(&path).unwrap(), content);
        }
        assert!(open(1, &Setup { restart: true, ..setup }).unwrap().done().is_empty());
    }
}
