use std::io;
use std::path::{Path, PathBuf};

/// Why a file could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The file is missing, unreadable, too large, or not text.
    #[error("cannot read {}: {cause}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: io::Error,
    },
    /// A line is wrong as a whole.
    #[error("{}, line {line}: {problem}", path.display())]
    Line {
        /// The file.
        path: PathBuf,
        /// The line, counted from 1.
        line: u64,
        /// What is wrong, and what to do about it.
        problem: String,
    },
    /// One cell of a table is wrong.
    #[error("{}, line {line}, column {column} ({name}): {problem}", path.display())]
    Cell {
        /// The file.
        path: PathBuf,
        /// The line on which the row starts, counted from 1.
        line: u64,
        /// The column, counted from 1.
        column: usize,
        /// The column's name in the header.
        name: String,
        /// What is wrong, and what to do about it.
        problem: String,
    },
    /// Rows that would count as repetitions differ in a column that is no seed and no outcome.
    #[error("{}: {factor}; make it part of the subject, or pool over it", path.display())]
    Ambiguous {
        /// The file.
        path: PathBuf,
        /// The column.
        factor: Box<crate::Factor>,
        /// Whether any column names the subject so far.
        has_subject: bool,
    },
}

impl ReadError {
    /// An error about the whole file.
    pub fn io(path: &Path, cause: io::Error) -> Self {
        Self::Io { path: path.to_owned(), cause }
    }

    /// An error about the content of the whole file.
    pub fn invalid(path: &Path, problem: impl Into<String>) -> Self {
        Self::io(path, io::Error::new(io::ErrorKind::InvalidData, problem.into()))
    }

    /// An error about one line, counted from 1.
    pub fn line(path: &Path, line: u64, problem: impl Into<String>) -> Self {
        Self::Line { path: path.to_owned(), line, problem: problem.into() }
    }
}

/// The start of a user's text, in quotes, for a message.
pub(crate) fn excerpt(text: &str) -> String {
    let end = text.floor_char_boundary(60);
    format!("`{}{}`", &text[..end], if end < text.len() { "…" } else { "" })
}
