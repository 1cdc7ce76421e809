//! The files, methods and limits of `sbst select`.

use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Result, bail};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use sbst_io::Side;
use test_selector::{Files, History, Input, Method, Order};

use crate::options::GranularityName;

#[derive(Args)]
#[command(next_help_heading = "Files")]
pub struct FileOptions {
    /// Costs and failures: JUnit XML, folders of it, or a table `test,cost[,failure_rate]`
    #[arg(long, value_name = "PATH", num_args = 1.., required_unless_present_any = ["coverage", "recorded"])]
    tests: Vec<PathBuf>,
    /// What each test covers: coverage.py's JSON, LCOV, a folder of JaCoCo, LCOV, Cobertura or Go
    /// reports, a table `test,unit`, or lines of a name and its elements
    #[arg(long, value_name = "PATH", group = "basis")]
    coverage: Option<PathBuf>,
    /// Take the tests, their times and their coverage from what `sbst test` last recorded here
    #[arg(long, conflicts_with_all = ["tests", "basis", "coverage_by", "faults", "suite", "always", "changed"])]
    recorded: bool,
    /// What an element of a coverage report is
    #[arg(long, value_name = "UNIT", default_value = "line")]
    coverage_by: GranularityName,
    /// Past faults to keep finding: a table with `test`, and 0 or 1 for each fault
    #[arg(long, value_name = "FILE")]
    faults: Option<PathBuf>,
    /// The tests that exist now, one a line; the new ones always run
    #[arg(long, value_name = "FILE")]
    suite: Option<PathBuf>,
    /// Tests that must always run, one a line
    #[arg(long, value_name = "FILE")]
    always: Option<PathBuf>,
    /// Select or order for a change: a git diff, or elements, classes and files, one a line
    #[arg(long, value_name = "FILE", requires = "basis")]
    changed: Option<PathBuf>,
    /// Changed files that no test depends on, such as '*.md'
    #[arg(long, value_name = "GLOB", num_args = 1.., requires = "changed")]
    ignore: Vec<String>,
    /// The coverage was measured after the diff, and not before it
    #[arg(long, requires = "changed")]
    coverage_is_new: bool,
}

impl FileOptions {
    pub fn read(&self) -> Result<Input> {
        if self.recorded {
            return Ok(test_impact::recorded_suite(".")?.into());
        }
        let files = Files {
            tests: self.tests.clone(),
            coverage: self.coverage.clone(),
            granularity: self.coverage_by.into(),
            faults: self.faults.clone(),
            listing: self.suite.clone(),
            always: self.always.clone(),
            changed: self.changed.clone(),
            side: if self.coverage_is_new { Side::New } else { Side::Old },
            ignore: self.ignore.clone(),
        };
        Ok(files.read()?)
    }

    pub fn order(&self) -> test_selector::Result<Order> {
        History::read(&self.tests)?.order_by_files(self.suite.as_deref(), self.changed.as_deref())
    }
}

#[derive(Clone, Copy, Args)]
#[command(next_help_heading = "Published methods")]
pub struct MethodOptions {
    /// How to select
    #[arg(long, value_name = "NAME", default_value_t, value_parser = method_names())]
    method: Method,
    /// For nsga2 and div-ga [default: 200]
    #[arg(long, value_name = "N")]
    population: Option<usize>,
    /// For nsga2 and div-ga [default: 500]
    #[arg(long, value_name = "N")]
    generations: Option<u32>,
    /// For select-qa: how much cost counts against failures [default: 0.5]
    #[arg(long, value_name = "SHARE")]
    alpha: Option<f64>,
    /// For boot-qa [default: 30]
    #[arg(long, value_name = "N")]
    subset_size: Option<usize>,
    /// For boot-qa [default: enough to draw 90% of the tests]
    #[arg(long, value_name = "N")]
    subsets: Option<u64>,
}

impl MethodOptions {
    pub fn name(&self) -> &'static str {
        self.method.name()
    }

    pub fn get(mut self) -> Result<Method> {
        let mut method = self.method;
        match &mut method {
            Method::Nsga2(own) | Method::DivGa(own) => {
                own.population = self.population.take().unwrap_or(own.population);
                own.generations = self.generations.take().unwrap_or(own.generations);
            }
            Method::SelectQa(own) => own.alpha = self.alpha.take().unwrap_or(own.alpha),
            Method::BootQa(own) => {
                own.size = self.subset_size.take().unwrap_or(own.size);
                own.subsets = self.subsets.take();
            }
            _ => {}
        }
        let unused = [
            ("population", self.population.is_some()),
            ("generations", self.generations.is_some()),
            ("alpha", self.alpha.is_some()),
            ("subset-size", self.subset_size.is_some()),
            ("subsets", self.subsets.is_some()),
        ];
        if let Some((option, _)) = unused.into_iter().find(|option| option.1) {
            bail!("--{option} is not a setting of --method {method}");
        }
        Ok(method)
    }
}

fn method_names() -> impl TypedValueParser<Value = Method> {
    let named = |name: String| Method::all().into_iter().find(|method| method.name() == name);
    PossibleValuesParser::new(Method::all().map(|method| method.name()))
        .try_map(move |name| named(name).ok_or("no method has this name"))
}

/// A limit on the cost.
#[derive(Clone, Copy)]
pub enum Limit {
    Cost(f64),
    Percent(f64),
}

impl Limit {
    pub fn of(self, total_cost: f64) -> f64 {
        match self {
            Self::Cost(cost) => cost,
            Self::Percent(percent) => percent / 100.0 * total_cost,
        }
    }
}

impl FromStr for Limit {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let seconds = || humantime::parse_duration(text).ok().map(|time| time.as_secs_f64());
        let limit = match text.strip_suffix('%') {
            Some(percent) => percent.parse().ok().map(Self::Percent),
            None => text.parse().ok().or_else(seconds).map(Self::Cost),
        };
        limit.ok_or("give a cost such as 90, a time such as 5m for costs in seconds, or 10%")
    }
}
