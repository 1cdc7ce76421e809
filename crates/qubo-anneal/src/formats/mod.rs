//! Models and samples as text.

mod coo;
mod dimod_model;
mod dimod_samples;
#[cfg(feature = "files")]
mod files;
mod gset;
mod lines;
mod qbsolv;

use std::fmt;

use sbst_traits::require;

use crate::{Error, Model, Vartype};

/// A way to write a model down. Numbers are written with all their digits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// qbsolv's `.qubo`. It holds a QUBO by index, so labels are left out and spins converted.
    Qbsolv,
    /// A Gset graph, as the [`Model::max_cut`] of its edges. Labels are left out.
    Gset,
    /// dimod's coordinate list. Labels must be numbers from 0 up, and set the variables' order.
    Coo,
    /// dimod's `BinaryQuadraticModel` JSON, which holds everything.
    Json,
}

impl Format {
    /// The format that `text` is in, going by its first line with data.
    pub fn of(text: &str) -> Self {
        let first = lines::lines(text).next().map_or("", |line| line.text);
        match first.chars().next() {
            Some('{') => Self::Json,
            Some('c' | 'p' | 'C' | 'P') => Self::Qbsolv,
            _ if gset::starts(text) => Self::Gset,
            _ => Self::Coo,
        }
    }

    /// Reads a model. An error names the line.
    pub fn parse(self, text: &str) -> Result<Model, Error> {
        match self {
            Self::Qbsolv => qbsolv::parse(text),
            Self::Gset => gset::parse(text),
            Self::Coo => coo::parse(text, None),
            Self::Json => from_json(text),
        }
    }

    /// Reads a model whose variables are of this type, which COO without a header does not say.
    /// It is an error if the text says otherwise, or is a graph.
    ///
    /// ```
    /// # use qubo_anneal::{Format, Vartype};
    /// let model = Format::Coo.parse_as("0 0 -1\n0 1 2\n", Vartype::Spin)?;
    /// assert_eq!(model.energy(&[1, -1])?, -3.0);
    /// # Ok::<(), qubo_anneal::Error>(())
    /// ```
    pub fn parse_as(self, text: &str, vartype: Vartype) -> Result<Model, Error> {
        let model = match self {
            Self::Coo => coo::parse(text, Some(vartype))?,
            _ => self.parse(text)?,
        };
        let for_graph = "left out for a graph; if the lines are terms, delete the header";
        require(self != Self::Gset, "the vartype", vartype, for_graph)?;
        let expected = format!("{}, as in the file", model.vartype());
        require(vartype == model.vartype(), "the vartype", vartype, expected)?;
        Ok(model)
    }

    /// Writes a model.
    pub fn to_text(self, model: &Model) -> Result<String, Error> {
        match self {
            Self::Qbsolv => Ok(qbsolv::to_text(model)),
            Self::Gset => gset::to_text(model),
            Self::Coo => coo::to_text(model),
            Self::Json => Ok(to_json(model)),
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Qbsolv => "qbsolv",
            Self::Gset => "Gset",
            Self::Coo => "COO",
            Self::Json => "JSON",
        })
    }
}

fn to_json(document: &impl serde::Serialize) -> String {
    serde_json::to_string(document).expect("every key is a string") + "\n"
}

fn from_json<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, Error> {
    serde_json::from_str(text).map_err(|error| {
        let (line, column) = (error.line().max(1), error.column().max(1));
        let rest = text.lines().nth(line - 1).and_then(|line| line.get(column - 1..));
        // Python writes these words, though JSON has neither.
        let is_next = |word: &&str| rest.is_some_and(|rest| rest.starts_with(word));
        let problem = match ["NaN", "Infinity"].into_iter().find(is_next) {
            Some(word) => format!("`{word}` is not a finite number, at column {column}"),
            None => error.to_string().replace(&format!(" at line {line} "), ", at "),
        };
        Error::Syntax { line: line as u64, problem }
    })
}
