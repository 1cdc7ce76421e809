use std::fmt::Display;

use maud::{Markup, html};
use serde::{Deserialize, Serialize};

use crate::text::{printable, widest};

/// In a page, a column that is no wider than this is never wrapped.
const SHORT: usize = 18;

/// Rows of text under a header. Columns of numbers are aligned to the right.
///
/// ```
/// let table = sbst_report::Table::new(["test", "cost"], [["log_in", "1.5"]]);
/// assert!(table.to_markdown().contains(r"| log\_in |  1.5 |"));
/// assert!(table.to_latex().contains(r"log\_in & 1.5 \\"));
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Table {
    header: Vec<String>,
    rows: Vec<Vec<String>>,
}

/// A table of a comparison, without its caption.
impl From<core_metrics::comparison::Cells> for Table {
    fn from(cells: core_metrics::comparison::Cells) -> Self {
        Self::new(cells.header, cells.rows)
    }
}

impl Table {
    /// Rows that are shorter than the longest are filled with empty cells.
    pub fn new(
        header: impl IntoIterator<Item = impl Display>,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = impl Display>>,
    ) -> Self {
        Self { header: cells(header), rows: rows.into_iter().map(cells).collect() }
    }

    /// At most `count` of the items, spread evenly from the first to the last, for a table's rows.
    pub fn evenly<T>(items: &[T], count: usize) -> impl Iterator<Item = &T> {
        let count = count.min(items.len());
        (0..count).map(move |row| &items[row * (items.len() - 1) / (count - 1).max(1)])
    }

    /// The names of the columns.
    pub fn header(&self) -> &[String] {
        &self.header
    }

    /// The rows.
    pub fn rows(&self) -> &[Vec<String>] {
        &self.rows
    }

    /// A pipe table as GitHub reads it, padded so that it also reads well as plain text.
    pub fn to_markdown(&self) -> String {
        let (grid, numeric) = (self.grid(Self::escape_markdown), self.numeric_columns());
        let width = |column: usize| widest(grid.iter().map(|row| &row[column])).clamp(3, 80);
        let widths: Vec<usize> = (0..numeric.len()).map(width).collect();
        let pad = |(column, cell): (usize, &String)| {
            let padding = " ".repeat(widths[column].saturating_sub(widest([cell])));
            if numeric[column] { padding + cell } else { format!("{cell}{padding}") }
        };
        let mut rows: Vec<Vec<String>> =
            grid.iter().map(|row| row.iter().enumerate().map(pad).collect()).collect();
        let rule = |(width, &right)| "-".repeat(width - 1) + if right { ":" } else { "-" };
        rows.insert(1, widths.iter().copied().zip(&numeric).map(rule).collect());
        rows.iter().map(|row| format!("| {} |\n", row.join(" | "))).collect()
    }

    /// A `tabular` environment. It needs the `booktabs` package.
    pub fn to_latex(&self) -> String {
        let columns: String =
            self.numeric_columns().into_iter().map(|right| if right { 'r' } else { 'l' }).collect();
        let line = |row: &Vec<String>| row.join(" & ") + " \\\\\n";
        let lines: Vec<String> = self.grid(Self::escape_latex).iter().map(line).collect();
        format!(
            "\\begin{{tabular}}{{{columns}}}\n\\toprule\n{}\\midrule\n{}\\bottomrule\n\\end{{tabular}}\n",
            lines[0],
            lines[1..].concat()
        )
    }

    /// `text` as Markdown that shows just that, for a heading or a note beside a table.
    pub fn escape_markdown(text: &str) -> String {
        let escape = |c: char| r"\`*_[]<>|~$&#".contains(c).then_some('\\').into_iter().chain([c]);
        printable(text).chars().flat_map(escape).collect()
    }

    /// `text` as LaTeX that shows just that, for a caption.
    pub fn escape_latex(text: &str) -> String {
        let mut latex = String::new();
        for c in printable(text).chars() {
            match c {
                '#' | '$' | '%' | '&' | '_' | '{' | '}' => latex.extend(['\\', c]),
                '\\' => latex += r"\textbackslash{}",
                '~' => latex += r"\textasciitilde{}",
                '^' => latex += r"\textasciicircum{}",
                '<' => latex += r"\textless{}",
                '>' => latex += r"\textgreater{}",
                '|' => latex += r"\textbar{}",
                // At the start of a row, these would be taken as options of the `\\` before it.
                '[' | '*' if latex.is_empty() => latex.extend(['{', c, '}']),
                // Two hyphens would become a dash.
                '-' if latex.ends_with('-') => latex += "{}-",
                _ => latex.push(c),
            }
        }
        latex
    }

    pub(crate) fn to_markup(&self) -> Markup {
        let (grid, numeric) = (self.grid(printable), self.numeric_columns());
        // Otherwise a browser breaks short cells as readily as long ones.
        let is_short = |column: usize| widest(grid[1..].iter().map(|row| &row[column])) <= SHORT;
        let class = |(column, &right): (usize, &bool)| {
            right.then_some("number").or(is_short(column).then_some("short"))
        };
        let classes: Vec<_> = numeric.iter().enumerate().map(class).collect();
        html! {
            div.table { table {
                thead { tr { @for (cell, &right) in grid[0].iter().zip(&numeric) {
                    th class=[right.then_some("number")] scope="col" { (cell) }
                } } }
                tbody { @for row in &grid[1..] { tr { @for (cell, class) in row.iter().zip(&classes) {
                    td class=[class] { (cell) }
                } } } }
            } }
        }
    }

    fn column_count(&self) -> usize {
        self.rows.iter().map(Vec::len).fold(self.header.len().max(1), usize::max)
    }

    /// The header and then the rows, escaped and equally long.
    fn grid(&self, escape: fn(&str) -> String) -> Vec<Vec<String>> {
        let columns = 0..self.column_count();
        let fill = |row: &Vec<String>| {
            columns.clone().map(|at| escape(row.get(at).map_or("", String::as_str))).collect()
        };
        [&self.header].into_iter().chain(&self.rows).map(fill).collect()
    }

    fn numeric_columns(&self) -> Vec<bool> {
        let is_number = |cell: &String| cell.trim_matches(['<', '%', 'x']).parse::<f64>().is_ok();
        let is_numeric = |column: usize| {
            let cells = self.rows.iter().filter_map(|row| row.get(column));
            let mut filled = cells.filter(|cell| !cell.is_empty()).peekable();
            filled.peek().is_some() && filled.all(is_number)
        };
        (0..self.column_count()).map(is_numeric).collect()
    }
}

pub(crate) fn cells(row: impl IntoIterator<Item = impl Display>) -> Vec<String> {
    row.into_iter().map(|cell| cell.to_string()).collect()
}
