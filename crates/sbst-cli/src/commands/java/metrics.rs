//! `sbst java metrics`.

use std::path::PathBuf;

use anyhow::Result;
use java_metrics::{Diagnostic, Extractor, Group, Metrics, Row, Sources};
use sbst_report::{Report, Table};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::options::LibraryOptions;
use crate::commands::Finding;
use crate::options::{ReportOption, ThreadsOption, output_path};
use crate::output::{Output, note, table};
use crate::progress::Watcher;

/// How many classes and diagnostics the text lists.
const SHOWN: usize = 10;

/// The columns for a person, as far as they were measured. The first ranks the classes.
const HEADLINES: [&str; 9] =
    ["branches", "wmc", "loc", "cbo", "rfc", "avg_cc", "volume", "NPM", "avg_diameter"];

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
        if let Some(out) = &self.out {
            metrics.to_csv(&self.prefix).write(out)?;
        }
        metrics.diagnostics.iter().take(SHOWN).for_each(note);
        if let more @ 1.. = metrics.diagnostics.len().saturating_sub(SHOWN) {
            note(format!("… and {more} more; --json lists all"));
        }
        let document = Document {
            out: self.out.map(|it| it.display().to_string()),
            syntax_errors: metrics.rows.iter().filter(|it| it.has_syntax_error).count(),
            diagnostics: &metrics.diagnostics,
            classes: &metrics,
        };
        self.report.write(|| Ok(document.to_html()))?;
        output.print(&document, || document.to_text())?;
        Ok(Finding::Done)
    }
}

fn list(groups: &[Group], output: Output) -> Result<Finding> {
    let all = || groups.iter().flat_map(|group| group.metrics().iter().map(move |it| (group, it)));
    let entries = all()
        .map(|(group, it)| json!({ "group": group, "name": it.name, "definition": it.definition }));
    let rows = all().map(|(group, it)| [group.name(), it.name, it.definition].map(String::from));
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

impl Document<'_> {
    fn summary(&self) -> String {
        let (classes, columns) = (self.classes.rows.len(), self.classes.columns.len());
        let mut text = format!(
            "{columns} metrics of {classes} {}",
            if classes == 1 { "class" } else { "classes" }
        );
        text.extend(self.out.iter().map(|out| format!(", written to {out}")));
        text.extend(
            (self.syntax_errors > 0)
                .then(|| format!("; {} marked for a syntax error", self.syntax_errors)),
        );
        text
    }

    /// The header and the rows of the classes that are highest in the first headline.
    fn leaders(&self, count: usize) -> (Vec<&str>, Vec<Vec<String>>) {
        let metrics = self.classes;
        let mut shown: Vec<_> = HEADLINES.iter().filter_map(|it| metrics.column(it)).collect();
        if shown.is_empty() {
            shown.extend(0..4);
        }
        let mut rows: Vec<_> = metrics.rows.iter().collect();
        let rank = |row: &Row| row.values[shown[0]].unwrap_or_default();
        rows.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        let has_fractions =
            |&it: &usize| rows.iter().any(|row| row.values[it].is_some_and(|it| it.fract() != 0.0));
        let fractional: Vec<_> = shown.iter().copied().filter(has_fractions).collect();
        let rows = rows.iter().take(count).map(|row| {
            let cells = shown.iter().map(|&it| match row.values[it] {
                Some(value) if fractional.contains(&it) => format!("{value:.1}"),
                value => value.map(|it| it.to_string()).unwrap_or_default(),
            });
            [row.class.clone()].into_iter().chain(cells).collect()
        });
        let header = shown.iter().map(|&it| metrics.columns[it].as_str());
        (["class"].into_iter().chain(header).collect(), rows.collect())
    }

    fn to_text(&self) -> String {
        let (header, rows) = self.leaders(SHOWN);
        let hint = if self.out.is_none() { " --out FILE.csv writes them all." } else { "" };
        format!("{}\n\n{}.{hint}", table(header, rows), self.summary())
    }

    fn to_html(&self) -> String {
        let (header, rows) = self.leaders(5 * SHOWN);
        let mut page = Report::new("Java metrics");
        page.text(self.summary()).heading(format!("The classes that lead in {}", header[1]));
        page.table(Table::new(&header, rows));
        let all =
            Group::ALL.iter().flat_map(|it| it.metrics()).filter(|it| header.contains(&it.name));
        let definitions = all.map(|it| [it.name.to_owned(), it.definition.replace('`', "")]);
        page.heading("Definitions").table(Table::new(["metric", "definition"], definitions));
        if !self.diagnostics.is_empty() {
            page.heading("Diagnostics");
            self.diagnostics.iter().for_each(|it| _ = page.text(it));
        }
        page.to_html()
    }
}
