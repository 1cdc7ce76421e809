use std::ffi::OsString;
use std::fmt::Display;
use std::fs;
use std::process::Command;

use sbst_io::process::{self, Ending};
use sbst_traits::StopReason;
use serde_json::{Map, Value, json};

use super::Sampler;
use super::driver::Driver;
use crate::samples::reaches;
use crate::{Error, Model, SampleSet, Settings};

const BRIDGE: &str = include_str!("bridge.py");

/// Hands the model to an outside program, such as one that drives a real annealer.
///
/// The program is called once, never through a shell, with two more arguments: a file to read and a
/// file to write. The first holds `{"bqm": …, "settings": …, "parameters": …}`: the model as
/// dimod's JSON with indices for labels, those of `reads`, `sweeps`, `seed` and `warm_starts` that
/// are set, and the [`parameter`](Self::parameter)s. Into the second goes dimod's `SampleSet` JSON.
/// Its energies are computed again here.
///
/// A time limit or a cancellation stops the program. There are then no samples, which is an error.
#[derive(Debug, Clone)]
pub struct External {
    name: String,
    program: OsString,
    arguments: Vec<OsString>,
    parameters: Map<String, Value>,
}

impl External {
    /// Calls `program` with `arguments`.
    pub fn new(
        program: impl Into<OsString>,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Self {
        let (program, arguments) =
            (program.into(), arguments.into_iter().map(Into::into).collect());
        Self { name: program.display().to_string(), program, arguments, parameters: Map::new() }
    }

    /// Calls a dimod sampler through the interpreter `python`. `sampler` is `module:name`, of a
    /// class or of a function without arguments, such as `dwave.samplers:TabuSampler`.
    ///
    /// A sampler with a fixed graph, such as `dwave.system:DWaveSampler`, is wrapped in
    /// `EmbeddingComposite`. Settings that the sampler does not list are left out.
    pub fn dimod(python: impl Into<OsString>, sampler: &str) -> Self {
        Self { name: sampler.to_owned(), ..Self::new(python, ["-c", BRIDGE, sampler]) }
    }

    /// Passes a parameter of the sampler's own, such as `chain_strength`.
    #[must_use]
    pub fn parameter(mut self, name: impl Into<String>, value: impl Into<Value>) -> Self {
        self.parameters.insert(name.into(), value.into());
        self
    }

    fn failure(&self, problem: impl Display) -> Error {
        Error::External { program: self.name.clone(), problem: problem.to_string() }
    }

    fn call(&self, request: &Value, settings: &Settings<'_>) -> Result<SampleSet, Error> {
        let folder = tempfile::tempdir().map_err(|error| self.failure(error))?;
        let (question, answer) =
            (folder.path().join("model.json"), folder.path().join("samples.json"));
        fs::write(&question, request.to_string()).map_err(|error| self.failure(error))?;
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).args([&question, &answer]);
        let finished = process::run(&mut command, settings.time, settings.observer);
        let finished = finished.map_err(|error| self.failure(error))?;
        match finished.ending {
            _ if finished.succeeded() => {}
            ending @ Ending::Exited(_) => {
                return Err(self.failure(format_args!("{ending}: {}", finished.last_words())));
            }
            ending => return Err(self.failure(ending)),
        }
        let text = fs::read(answer)
            .map_err(|error| self.failure(format_args!("it left no samples: {error}")))?;
        serde_json::from_slice(&text)
            .map_err(|error| self.failure(format_args!("in its samples, {error}")))
    }
}

impl Sampler for External {
    fn sample(&self, model: &Model, settings: &Settings<'_>) -> Result<SampleSet, Error> {
        let best_start = Driver::new(model, settings)?.warm_starts.into_iter().next();
        let indexed = model.clone().with_labels(0..model.variables())?;
        // Some samplers take no more than 31 bits.
        let mut asked = json!({ "seed": settings.seed.split(0).value() >> 33 });
        for (name, count) in [("reads", settings.reads), ("sweeps", settings.sweeps)] {
            if let Some(count) = count {
                asked[name] = count.into();
            }
        }
        if !settings.warm_starts.is_empty() {
            asked["warm_starts"] = json!(settings.warm_starts);
        }
        let request = json!({ "bqm": indexed, "settings": asked, "parameters": self.parameters });

        let answer = self.call(&request, settings)?;
        let mut set = answer.rescored(&indexed).map_err(|error| self.failure(error))?;
        set.labels = model.label_set().clone();
        if let Some(start) = best_start.filter(|start| start.energy < set.best().energy) {
            set.add(start);
        }
        if settings.target.is_some_and(|target| reaches(set.best().energy, target)) {
            set.stop = StopReason::Target;
        }
        set.finished(settings.samples_to_keep())
    }
}
