//! `sbst select`.

mod arguments;

use anyhow::Result;
use clap::ValueEnum;
use sbst_report::Table;
use serde::Serialize;
use serde_json::json;
use test_selector::{Budget, Front, Input, Mismatches, Runner, Selection, Selector, Suite};

pub use self::arguments::Limit;
use self::arguments::{FileOptions, MethodOptions};
use crate::commands::Finding;
use crate::options::{ReportOption, SeedOption, ThreadsOption, TimeOption};
use crate::output::{Output, note, print_for_a_program, show};
use crate::progress::Watcher;

/// Longer lists are cut to this many rows.
const ROWS: usize = 20;
const NOT_FOR_AN_ORDER: [&str; 17] = [
    "coverage_by",
    "faults",
    "always",
    "ignore",
    "coverage_is_new",
    "fault_weight",
    "times",
    "only",
    "front",
    "points",
    "evaluations",
    "method",
    "population",
    "generations",
    "alpha",
    "subset_size",
    "subsets",
];

#[derive(clap::Args)]
pub struct Args {
    /// Spend at most this, such as 90, 5m or 10%, on the most coverage and past faults
    #[arg(long, value_name = "COST")]
    within: Option<Limit>,
    /// Put all tests in order by their past runs, without coverage; --within cuts the order
    #[arg(long, group = "basis", conflicts_with_all = NOT_FOR_AN_ORDER)]
    order: bool,
    /// How much past faults count against coverage, from 0 to 1
    #[arg(long, value_name = "SHARE", default_value_t = 0.5)]
    fault_weight: f64,
    /// Cover each element with this many tests [default: 1; with --changed, all]
    #[arg(long, value_name = "K")]
    times: Option<u32>,
    /// Keep only the elements in this file, one a line
    #[arg(long, value_name = "FILE", conflicts_with = "changed")]
    only: Option<std::path::PathBuf>,
    /// Find all trade-offs between cost, coverage and faults
    #[arg(long, conflicts_with_all = ["filter", "why"])]
    front: bool,
    /// The most points on the front
    #[arg(long, value_name = "N", default_value_t = 1_000)]
    points: usize,
    /// Print only what makes this runner run the selection
    #[arg(long, value_name = "RUNNER", conflicts_with_all = ["json", "why"])]
    filter: Option<RunnerName>,
    /// List every test, with why it is in or out
    #[arg(long)]
    why: bool,
    /// Stop after this much work instead of after 10 s, so that the result always repeats
    #[arg(long, value_name = "N")]
    evaluations: Option<u64>,
    #[command(flatten)]
    time: TimeOption,
    #[command(flatten)]
    seed: SeedOption,
    #[command(flatten)]
    threads: ThreadsOption,
    #[command(flatten)]
    report: ReportOption,
    #[command(flatten)]
    files: FileOptions,
    #[command(flatten)]
    method: MethodOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum RunnerName {
    /// For `pytest @FILE`
    Pytest,
    /// For `mvn test -Dtest=...`
    Surefire,
    /// For `cargo nextest run -E ...`
    Nextest,
    /// For `go test -run ...`
    Go,
    /// One name a line
    Names,
}

impl RunnerName {
    fn runner(self) -> Option<Runner> {
        match self {
            Self::Pytest => Some(Runner::Pytest),
            Self::Surefire => Some(Runner::Surefire),
            Self::Nextest => Some(Runner::Nextest),
            Self::Go => Some(Runner::Go),
            Self::Names => None,
        }
    }
}

#[derive(Serialize)]
struct Document<'a, T> {
    method: &'a str,
    #[serde(flatten)]
    result: T,
    mismatches: &'a Mismatches,
}

impl Args {
    pub fn run(self, output: Output) -> Result<Finding> {
        self.threads.apply()?;
        if self.order {
            return self.print_order(output).map(|()| Finding::Done);
        }
        let method = self.method.get()?;
        let input = self.files.read()?;
        for remark in input.notes() {
            note(format_args!("note: {remark}"));
        }
        let only = self.only.as_ref().map(sbst_io::read_list).transpose()?;
        let watcher = Watcher::new("evaluations");
        let selector = self.selector(&input, only.as_deref()).method(method).observer(&watcher);
        if self.front {
            let front = selector.front()?;
            drop(watcher);
            self.print_front(&input, &front, output)?;
            self.report.write(|| Ok(front.report().to_html()))?;
        } else {
            let selection = selector.select()?;
            // The front is only the page's backdrop, so the page does without if there is none.
            let backdrop = selector.times(1).budget(Budget::time(Selector::TIME / 5));
            let front = self.report.is_wanted().then(|| backdrop.front().ok()).flatten();
            drop(watcher);
            self.print_selection(&input, &selection, output)?;
            self.report.write(|| Ok(selection.report(&input, front.as_ref()).to_html()))?;
        }
        Ok(Finding::Done)
    }

    fn selector<'a>(&self, input: &'a Input, only: Option<&'a [String]>) -> Selector<'a> {
        let budget = self.evaluations.map_or(Budget::time(Selector::TIME), Budget::evaluations);
        let mut selector = Selector::new(&input.suite)
            .fault_weight(self.fault_weight)
            .points(self.points)
            .seed(self.seed.get())
            .budget(self.time.limit(budget));
        if let Some(times) = self.times {
            selector = selector.times(times);
        }
        if let Some(only) = only {
            selector = selector.only(only);
        }
        if let Some(changed) = &input.changed {
            selector = selector.changed(changed);
        }
        if let Some(limit) = self.within {
            selector =
                selector.within(limit.of(input.suite.tests().iter().map(|test| test.cost).sum()));
        }
        selector
    }

    /// The first rows of a table of `all` tests, of which the first are `selected`.
    fn list(&self, selected: usize, all: usize, table: impl Fn(usize) -> Table) -> String {
        let shown = if self.why { all } else { selected.min(ROWS) };
        let mut text = String::new();
        if shown > 0 {
            text += &(show(&table(shown)) + "\n\n");
        }
        if shown < selected {
            text += &format!("{} more; --why lists all.\n\n", selected - shown);
        }
        text
    }

    fn print_order(&self, output: Output) -> Result<()> {
        let mut order = self.files.order()?;
        if let Some(limit) = self.within {
            let limit = limit.of(order.total_cost);
            order = order.within(limit)?;
        }
        let names = &order.selected;
        if let Some(name) = self.filter {
            note(order.summary());
            let filter = name.runner().map(|own| own.filter(names.iter().map(String::as_str)));
            print_for_a_program(&filter.unwrap_or_else(|| names.join("\n")))?;
        } else {
            let list = || self.list(names.len(), order.tests.len(), |rows| order.table(rows));
            output.print(&order, || list() + &order.summary())?;
        }
        self.report.write(|| Ok(order.report().to_html()))
    }

    fn print_selection(&self, input: &Input, selection: &Selection, output: Output) -> Result<()> {
        let method = self.method.name();
        let document = Document { method, result: selection, mismatches: &input.mismatches };
        let Some(runner) = self.filter else {
            let (selected, all) = (selection.selected.len(), selection.tests.len());
            let list = || self.list(selected, all, |rows| selection.table(rows));
            return output.print(&document, || list() + &selection.summary());
        };
        note(selection.summary().replace('\n', " "));
        print_for_a_program(&match runner.runner() {
            Some(runner) => input.filter(runner, selection),
            None => selection.selected.join("\n"),
        })
    }

    fn print_front(&self, input: &Input, front: &Front, output: Output) -> Result<()> {
        let result = output.json.then(|| FrontDocument::new(&input.suite, front));
        let method = self.method.name();
        output.print(&Document { method, result, mismatches: &input.mismatches }, || {
            let rows = show(&front.table(ROWS));
            format!("{rows}\n\n{}\n--json has the tests of each.", front.summary())
        })
    }
}

#[derive(Serialize)]
struct FrontDocument<'a> {
    front: Vec<Point<'a>>,
    #[serde(flatten)]
    totals: serde_json::Value,
}

#[derive(Serialize)]
struct Point<'a> {
    cost: f64,
    elements: f64,
    faults: f64,
    selected: Vec<&'a str>,
}

impl<'a> FrontDocument<'a> {
    fn new(suite: &'a Suite, front: &Front) -> Self {
        let points = front.points.iter().map(|point| Point {
            cost: point.cost,
            elements: point.elements,
            faults: point.faults,
            selected: point.names(suite).collect(),
        });
        let totals = json!({
            "total_cost": front.total_cost,
            "total_elements": front.total_elements,
            "total_faults": front.total_faults,
            "hypervolume": front.hypervolume(),
            "exact": front.exact,
            "stop": front.stop,
            "evaluations": front.evaluations,
        });
        Self { front: points.collect(), totals }
    }
}
