//! Everything that the command prints goes through here.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, StdoutLock, Write};
use std::sync::Mutex;

use anyhow::{Context, Result};
use comfy_table::{CellAlignment, presets};
pub use sbst_report::{printable, rounded};
use serde::Serialize;

#[derive(Clone, Copy, clap::Args)]
pub struct Output {
    /// Print one JSON document and nothing else
    #[arg(long, global = true)]
    pub json: bool,
}

impl Output {
    /// Prints `document` under `--json`, and otherwise the text for a person.
    pub fn print(self, document: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
        match self.json {
            true => print_with(|out| Ok(serde_json::to_writer_pretty(out, document)?)),
            false => print_with(|out| out.write_all(shown(&text()).as_bytes())),
        }
    }
}

/// Prints names exactly as they are, unless a terminal would obey their control characters.
pub fn print_for_a_program(text: &str) -> Result<()> {
    let text = if io::stdout().is_terminal() { &shown(text) } else { text };
    print_with(|out| out.write_all(text.as_bytes()))
}

fn shown(text: &str) -> String {
    text.lines().map(printable).collect::<Vec<_>>().join("\n")
}

fn print_with(write: impl FnOnce(&mut BufWriter<StdoutLock<'_>>) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| writeln!(out)).and_then(|()| out.flush()) {
        // A reader such as `head` has seen enough.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Prints one line on standard error.
pub fn note(message: impl Display) {
    // There is nowhere left to report a failure.
    let _ = writeln!(io::stderr(), "{}", printable(&message.to_string()));
}

/// From now on, prints what the libraries log about the input as notes.
pub fn show_warnings() {
    static WARNINGS: Warnings = Warnings { shown: Mutex::new(Vec::new()) };
    if log::set_logger(&WARNINGS).is_ok() {
        log::set_max_level(log::LevelFilter::Warn);
    }
}

struct Warnings {
    /// A file that is read twice must not be remarked on twice.
    shown: Mutex<Vec<String>>,
}

impl log::Log for Warnings {
    fn enabled(&self, source: &log::Metadata<'_>) -> bool {
        const OURS: [&str; 5] = ["sbst_", "bench_", "test_", "tuning_gain", "isa_pilot"];
        OURS.iter().any(|name| source.target().starts_with(name))
    }

    fn log(&self, record: &log::Record<'_>) {
        let message = record.args().to_string();
        if self.enabled(record.metadata())
            && let Ok(mut shown) = self.shown.lock()
            && !shown.contains(&message)
        {
            note(format_args!("note: {message}"));
            shown.push(message);
        }
    }

    fn flush(&self) {}
}

/// A library's table as text.
pub fn show(cells: &sbst_report::Table) -> String {
    table(cells.header(), cells.rows().iter().cloned())
}

/// Lays out rows under a header. Columns of numbers are aligned to the right.
pub fn table<R: IntoIterator<Item = String>>(
    header: impl IntoIterator<Item = impl AsRef<str>>,
    rows: impl IntoIterator<Item = R>,
) -> String {
    let rows: Vec<Vec<String>> = rows
        .into_iter()
        .map(|row| row.into_iter().map(|cell| printable(&cell)).collect())
        .collect();
    let mut table = comfy_table::Table::new();
    table.load_preset(presets::NOTHING);
    table.set_header(header.into_iter().map(|name| printable(name.as_ref())));
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        let is_number = |cell: &String| cell.trim_end_matches(['%', 'x']).parse::<f64>().is_ok();
        let cells = rows.iter().filter_map(|row| row.get(index));
        if cells.filter(|cell| !cell.is_empty()).all(is_number) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.add_rows(rows).trim_fmt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_aligns_numbers_and_shows_control_characters() {
        let rows = [["a\x1b[2J\nb", "1.5"], ["é", "10.0"]].map(|row| row.map(String::from));
        let expected = "name           cost\na\\u{1b}[2J\\nb   1.5\né              10.0";
        assert_eq!(table(["name", "cost"], rows), expected);
    }
}
