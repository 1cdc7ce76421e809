//! The arguments and the statistics files of EvoSuite and Pynguin.

use std::path::Path;

use sbst_io::Table;
use serde::{Deserialize, Serialize};

use crate::{Error, Parameter, Result, Space, Trial, Value};

/// The paper's budget for a run.
const SECONDS: i32 = 120;
/// Starting, minimizing and adding assertions come on top of the search.
const PATIENCE: (f64, f64) = (4.0, 600.0);

/// A generator whose options and results are known.
///
/// Its parameters are the paper's, and `seconds` and `algorithm`. Any other is passed on under its
/// own name. The score is the number of covered branches.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Preset {
    /// EvoSuite 1.2, with the monotonic GA on whole suites. That ignores `parent_check`, so the
    /// paper's 1,200 configurations are 600.
    EvoSuite,
    /// Pynguin 0.48, with `WHOLE_SUITE`, its only algorithm that has an elite. Its own defaults
    /// replace the paper's nearest values, and random selection the roulette wheel.
    Pynguin,
}

impl Preset {
    /// The preset's space, in which each of `changes` replaces the parameter of its name or is added.
    pub fn space(self, changes: impl IntoIterator<Item = Parameter>) -> Result<Space> {
        let mut parameters = Space::paper().parameters().to_vec();
        parameters.retain(|parameter| parameter.name() != "parent_check");
        let algorithm = if self == Self::EvoSuite { "MONOTONIC_GA" } else { "WHOLE_SUITE" };
        parameters.insert(0, Parameter::values("algorithm", [algorithm], algorithm));
        parameters.push(Parameter::values("seconds", [SECONDS], SECONDS).run_length());
        let selections = ["random", "tournament-2", "tournament-10", "rank-1.2", "rank-1.68"];
        let pynguins = [
            Parameter::values("crossover_rate", [0.0, 0.2, 0.5, 0.648, 0.8, 1.0], 0.648),
            Parameter::values("population", [4, 10, 50, 100, 200], 10),
            Parameter::values("elitism", [0.0, 0.01, 0.1, 0.5], 0.1),
            Parameter::values("selection", selections, "rank-1.68"),
        ];
        let own = if self == Self::Pynguin { Vec::from(pynguins) } else { Vec::new() };
        for change in own.into_iter().chain(changes) {
            match parameters.iter_mut().find(|parameter| parameter.name() == change.name()) {
                Some(parameter) => *parameter = change,
                None => parameters.push(change),
            }
        }
        Space::new(parameters)
    }

    /// The covered branches in the `statistics.csv` that a trial left in its output folder.
    /// EvoSuite exits with 0 after a crash, so a missing row is the only sign of one.
    pub fn score(self, output: impl AsRef<Path>) -> Result<f64> {
        let path = output.as_ref().join("statistics.csv");
        let columns = match self {
            Self::EvoSuite => ["Covered_Branches", "Total_Branches"],
            Self::Pynguin => ["BranchCoverage", "Predicates"],
        };
        let (mut table, [covered, size]) = Table::open(&path, columns)?;
        let mut score = None;
        while let Some(row) = table.next_row()? {
            score = Some(match self {
                Self::EvoSuite => row.number(covered)?,
                // Two branches for each predicate, and one for importing the module.
                Self::Pynguin => {
                    (1e6 * row.number(covered)? * (2.0 * row.number(size)? + 1.0)).round() / 1e6
                }
            });
        }
        score.ok_or_else(|| Error::file(&path, "it has no row"))
    }

    /// Refuses now what would fail in the middle of a study.
    pub(super) fn check(self, space: &Space) -> Result<()> {
        let values = space.values(space.default_configuration());
        if !values.contains_key("seconds") {
            return Err(Error::parameter(
                "seconds",
                "a preset needs it; start from the preset's space",
            ));
        }
        let population = values.get("population").and_then(Value::as_f64);
        for parameter in space.parameters() {
            for code in parameter.levels() {
                self.options(parameter.name(), &parameter.value(code), population)?;
            }
        }
        Ok(())
    }

    pub(super) fn timeout(trial: &Trial) -> f64 {
        PATIENCE.0 * trial.number("seconds") + PATIENCE.1
    }

    pub(super) fn arguments(self, trial: &Trial, output: &str) -> Result<Vec<String>> {
        let (subject, seed) = (&trial.subject, trial.seed.to_string());
        let mut arguments: Vec<String> = match self {
            Self::EvoSuite => ["-generateSuite", "-class", subject, "-seed", &seed]
                .map(String::from)
                .into_iter()
                .chain([
                    format!("-Dreport_dir={output}"),
                    format!("-Dtest_dir={output}"),
                    "-Doutput_variables=TARGET_CLASS,Total_Branches,Covered_Branches,Total_Time"
                        .into(),
                ])
                .collect(),
            Self::Pynguin => [
                format!("--module-name={subject}"),
                format!("--seed={seed}"),
                format!("--report-dir={output}"),
                format!("--output-path={output}"),
            ]
            .into_iter()
            .chain(
                ["--output-variables", "TargetModule", "BranchCoverage", "Predicates", "TotalTime"]
                    .map(String::from),
            )
            .collect(),
        };
        let population = trial.values.get("population").and_then(Value::as_f64);
        for (name, value) in &trial.values {
            arguments.extend(self.options(name, value, population)?);
        }
        Ok(arguments)
    }

    /// The generator's options for one parameter.
    fn options(self, name: &str, value: &Value, population: Option<f64>) -> Result<Vec<String>> {
        let pick = |evosuite, pynguin| if self == Self::EvoSuite { evosuite } else { pynguin };
        let option = |name: &str, value: &dyn std::fmt::Display| match self {
            Self::EvoSuite => format!("-D{name}={value}"),
            Self::Pynguin => format!("--{}={value}", name.replace('_', "-")),
        };
        let refusal =
            |expected: &str| Error::parameter(name, format_args!("`{value}` is not {expected}"));
        let selection = |evosuite, pynguin| {
            option(pick("selection_function", "selection"), &pick(evosuite, pynguin))
        };
        Ok(match name {
            "seconds" => {
                let seconds =
                    value.as_f64().filter(|&seconds| seconds >= 1.0 && seconds.fract() == 0.0);
                vec![option(
                    pick("search_budget", "maximum_search_time"),
                    &seconds.ok_or_else(|| refusal("a whole number from 1"))?,
                )]
            }
            "elitism" => {
                let share = value.as_f64().filter(|share| (0.0..=1.0).contains(share));
                let (share, population) =
                    share.zip(population).ok_or_else(|| refusal("a share of a `population`"))?;
                // Both generators take a count. Any share above zero keeps at least one.
                vec![option("elite", &((share * population - 1e-9).ceil() as u64))]
            }
            "selection" => match value.to_string().split_once('-') {
                Some(("rank", bias)) if bias.parse::<f64>().is_ok() => {
                    vec![selection("RANK", "RANK_SELECTION"), option("rank_bias", &bias)]
                }
                Some(("tournament", size)) if size.parse::<u32>().is_ok() => {
                    vec![
                        selection("TOURNAMENT", "TOURNAMENT_SELECTION"),
                        option("tournament_size", &size),
                    ]
                }
                _ if *value == pick("roulette", "random").into() => {
                    vec![selection("ROULETTEWHEEL", "RANDOM_SELECTION")]
                }
                _ => {
                    return Err(refusal(&format!(
                        "`rank-BIAS`, `tournament-SIZE` or `{}`",
                        pick("roulette", "random")
                    )));
                }
            },
            _ => vec![option(name, value)],
        })
    }
}
