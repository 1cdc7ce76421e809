//! `sbst bench order`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use bench_prioritizer::{Budget, Order, Prioritizer, Strategy};

use super::columns::ColumnOptions;
use super::ordering::{CodeOptions, StrategyOptions, read_history, strategy_names};
use crate::commands::Finding;
use crate::options::{ReportOption, ThreadsOption, TimeOption};
use crate::output::{Output, printable, show};
use crate::progress::Watcher;

#[derive(clap::Args)]
pub struct Args {
    /// A stored history, or a table `version,benchmark,value[,unit,error]`, oldest version first
    history: PathBuf,
    /// How to order
    #[arg(long, value_name = "NAME", default_value_t, value_parser = strategy_names())]
    strategy: Strategy,
    /// Order exactly the benchmarks in this file, one a line
    #[arg(long, value_name = "FILE")]
    suite: Option<PathBuf>,
    /// Print only the names, one a line
    #[arg(long, conflicts_with = "json")]
    names: bool,
    #[command(flatten)]
    report: ReportOption,
    #[command(flatten)]
    time: TimeOption,
    #[command(flatten)]
    threads: ThreadsOption,
    #[command(flatten)]
    code: CodeOptions,
    #[command(flatten)]
    options: StrategyOptions,
    #[command(flatten)]
    columns: ColumnOptions,
}

impl Args {
    pub fn run(self, output: Output) -> Result<Finding> {
        self.threads.apply()?;
        let history = read_history(&self.history, &self.columns.get())?;
        let mut next = self.code.read(None, &history)?;
        next.suite = self.suite.map(sbst_io::read_list).transpose()?;
        let order = Prioritizer::new(&history)
            .strategy(self.strategy)
            .settings(self.options.settings())
            .budget(self.time.limit(Budget::unlimited()))
            .seed(self.options.seed.get())
            .observer(&Watcher::new("evaluations"))
            .order(&next)?;
        ensure!(!order.order.is_empty(), "no benchmarks to order in {}", self.history.display());

        output.print(&order, || match self.names {
            true => order.names().map(printable).collect::<Vec<_>>().join("\n"),
            false => describe(&order, next.coverage.is_some()),
        })?;
        self.report.write(|| Ok(order.report(&history, &next).to_html()))?;
        Ok(Finding::Done)
    }
}

fn describe(order: &Order, has_coverage: bool) -> String {
    let mut text = show(&order.table());
    if has_coverage {
        let (aptec, random) = (order.aptec, order.random_aptec);
        text += &format!(
            "\n\nAPTEC: coverage {:.3}, overlap {:.3} (lower is better), change history {:.3}; \
             a random order has {random:.3}",
            aptec.coverage, aptec.overlap, aptec.change_history
        );
    }
    if let Some(search) = order.search {
        text += &format!("\n\nStopped after {} evaluations: {}", search.evaluations, search.stop);
    }
    text
}
