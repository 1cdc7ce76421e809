//! A comparison as text, Markdown, LaTeX or a page.

use core_metrics::comparison::{Cells, Comparison, Observations};
use sbst_report::{Report, Table};

use super::{Document, Input};
use crate::output::{self, printable};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Text,
    Markdown,
    /// Needs the booktabs package
    Latex,
}

impl Format {
    fn paragraph(self, text: &str) -> String {
        match self {
            Self::Text => printable(text),
            Self::Markdown => Table::escape_markdown(text),
            Self::Latex => Table::escape_latex(text),
        }
    }

    fn table(self, Cells { caption, header, rows, .. }: Cells) -> String {
        let caption = self.paragraph(&caption);
        match self {
            Self::Text => format!("{caption}\n{}", output::table(header, rows)),
            Self::Markdown => {
                format!("{caption}\n\n{}", Table::new(header, rows).to_markdown().trim_end())
            }
            Self::Latex => format!(
                "\\begin{{table}}\n\\centering\\small\n\\caption{{{caption}}}\n{}\\end{{table}}",
                Table::new(header, rows).to_latex()
            ),
        }
    }
}

pub struct Layout<'a> {
    pub document: &'a Document<'a>,
    pub observations: &'a Observations,
    pub matrix: bool,
}

impl Layout<'_> {
    pub fn to_text(&self, format: Format) -> String {
        let comparison = &self.document.comparison;
        let mut parts = vec![format.paragraph(&comparison.method())];
        let tables = [comparison.standings_table(), self.pairs(comparison)];
        parts.extend(
            tables.into_iter().chain(self.subject_tables()).map(|cells| format.table(cells)),
        );
        parts.extend(comparison.notes.iter().map(|note| format.paragraph(note)));
        parts.join("\n\n")
    }

    pub fn to_html(&self, input: &Input) -> String {
        let name = input.file.file_name().unwrap_or_default().display();
        let title = format!("Comparison of the techniques in {name}");
        let comparison = &self.document.comparison;
        let mut page = Report::comparison(title, &input.value, comparison, self.observations);
        if comparison.subjects > 1 {
            // The first is the table of medians, which the page has already.
            for cells in self.subject_tables().skip(1) {
                page.cells(cells);
            }
        }
        page.to_html()
    }

    fn pairs(&self, comparison: &Comparison) -> Cells {
        if self.matrix { comparison.matrix_table() } else { comparison.pairs_table() }
    }

    /// Under `--by-subject`, the medians and then the pairs of each subject.
    fn subject_tables(&self) -> impl Iterator<Item = Cells> {
        let Document { comparison, by_subject } = self.document;
        let medians =
            (!by_subject.is_empty()).then(|| comparison.subjects_table(self.observations));
        medians.into_iter().chain(by_subject.iter().map(|part| {
            let mut cells = self.pairs(&part.comparison);
            cells.caption = format!("{}: {}", part.subject, cells.caption);
            cells
        }))
    }
}
