//! `sbst java metrics`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use java_metrics::{Diagnostic, Extractor, Group, Metrics, Row, Sources, StopReason};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::options::LibraryOptions;
use crate::commands::Finding;
use crate::options::{ReportOption, ThreadsOption, output_path};
use crate::output::{Output, note, show, table};
use crate::progress::Watcher;

/// How many classes and diagnostics the text lists.
const SHOWN: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// Folders to search for .java files, or such files
    #[arg(value_name = "DIR", required_unless_present = "list")]
    roots: Vec<PathBuf>,
    /// Write one row for each class
    #[arg(long, value_name = "FILE.csv", value_parser = output_path(&[".csv", ".tsv"]))]
    out: Option<PathBuf>,
    /// The groups to measure
    #[arg(long, value_name = "NAMES", value_delimiter = ',', default_values_t = Group::ALL)]
    groups: Vec<Group>,
    /// Put this before the name of each metric in the file, such as feature_
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    prefix: String,
    /// Define each metric instead of measuring
    #[arg(long, conflicts_with_all = ["roots", "out"])]
    list: bool,
    #[command(flatten)]
    libraries: LibraryOptions,
    /// The encoding of the sources [default: UTF-8, and ISO-8859-1 for a file that is not that]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    #[command(flatten)]
    report: ReportOption,
    #[command(flatten)]
    threads: ThreadsOption,
}

impl Args {
    pub fn run(self, output: Output) -> Result<Finding> {
        if self.list {
            return list(&self.groups, output);
        }
        self.threads.apply()?;
        let sources = Sources {
            roots: self.roots,
            classpath: self.libraries.classpath(),
            jdk: self.libraries.jdk()?,
            encoding: self.encoding,
            ..Sources::default()
        };
        let metrics =
            Extractor::of(sources).groups(self.groups).observer(&Watcher::new("files")).run()?;
        ensure!(metrics.stop == StopReason::Converged, "stopped before all files were measured");
        if let Some(out) = &self.out {
            metrics.to_csv(&self.prefix).write(out)?;
        }
        metrics.diagnostics.iter().take(SHOWN).for_each(note);
        if let more @ 1.. = metrics.diagnostics.len().saturating_sub(SHOWN) {
            note(format!("… and {more} more; --json lists all"));
        }
        let document = Document {
            out: self.out.as_ref().map(|out| out.display().to_string()),
            syntax_errors: metrics.rows.iter().filter(|row| row.has_syntax_error).count(),
            diagnostics: &metrics.diagnostics,
            classes: &metrics,
        };
        self.report.write(|| Ok(metrics.report().to_html()))?;
        let hint = if self.out.is_none() { " --out FILE.csv writes them all." } else { "" };
        let summary = metrics.summary(self.out.as_deref());
        let text = || format!("{}\n\n{summary}.{hint}", show(&metrics.leaders(SHOWN)));
        output.print(&document, text)?;
        Ok(Finding::Done)
    }
}

fn list(groups: &[Group], output: Output) -> Result<Finding> {
    let all = || {
        groups.iter().flat_map(|group| group.metrics().iter().map(move |metric| (group, metric)))
    };
    let entries = all()
        .map(|(group, metric)| json!({ "group": group, "name": metric.name, "definition": metric.definition }));
    let rows = all()
        .map(|(group, metric)| [group.name(), metric.name, metric.definition].map(String::from));
    let document = json!({ "metrics": entries.collect::<Vec<_>>() });
    output.print(&document, || table(["group", "metric", "definition"], rows))?;
    Ok(Finding::Done)
}

#[derive(Serialize)]
struct Document<'a> {
    out: Option<String>,
    /// How many rows are marked.
    syntax_errors: usize,
    diagnostics: &'a [Diagnostic],
    #[serde(serialize_with = "as_objects")]
    classes: &'a Metrics,
}

/// Each row as an object with the keys of the table's header.
fn as_objects<S: Serializer>(metrics: &&Metrics, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(metrics.rows.iter().map(|row| {
        let keys = Row::LABELS.into_iter().chain(metrics.columns.iter().map(String::as_str));
        let numbers = row.values.iter().map(|&value| match value {
            Some(count) if count.fract() == 0.0 => Value::from(count as i64),
            other => Value::from(other),
        });
        Value::from_iter(keys.zip(row.labels().map(Value::from).into_iter().chain(numbers)))
    }))
}
