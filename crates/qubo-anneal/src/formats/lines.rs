//! What the formats of one term to a line share.

use std::fmt::{Display, Write};

use crate::{Error, MAX_VARIABLES, Vartype};

const ONE_VARTYPE: &str = "one vartype, BINARY or SPIN";

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub number: u64,
    pub text: &'a str,
}

/// The lines that are not blank, trimmed.
pub(super) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let all = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
    all.zip(1..)
        .map(|(text, number)| Line { number, text: text.trim() })
        .filter(|line| !line.text.is_empty())
}

impl<'a> Line<'a> {
    /// Stands for the end of a file that has no line.
    pub const NONE: Self = Self { number: 1, text: "" };

    pub fn error(self, problem: impl Display) -> Error {
        Error::Syntax { line: self.number, problem: problem.to_string() }
    }

    pub fn unlike(self, expected: &str) -> Error {
        self.error(format_args!("expected {expected}, but found `{:.60}`", self.text))
    }

    pub fn words(self) -> impl Iterator<Item = &'a str> {
        self.text.split_ascii_whitespace()
    }

    /// The type of variables that a comment such as `# vartype=SPIN` states.
    pub fn vartype(self) -> Result<Option<Vartype>, Error> {
        let comment = self.text.to_ascii_lowercase();
        let Some((_, rest)) = comment.split_once("vartype") else { return Ok(None) };
        let Some(value) = rest.trim_start().strip_prefix(['=', ':']) else { return Ok(None) };
        match value.split_ascii_whitespace().next() {
            Some("binary") => Ok(Some(Vartype::Binary)),
            Some("spin") => Ok(Some(Vartype::Spin)),
            _ => Err(self.unlike(ONE_VARTYPE)),
        }
    }

    /// Our own comment `offset=1.5`, which other programs skip.
    fn offset(self) -> Result<Option<f64>, Error> {
        let comment = self.text.get(1..).unwrap_or_default().trim_start();
        comment.strip_prefix("offset=").map(|offset| self.weight(offset.trim())).transpose()
    }

    pub fn whole(self, word: &str) -> Result<usize, Error> {
        word.parse()
            .map_err(|_| self.error(format_args!("`{word:.60}` is not a whole number from 0 up")))
    }

    /// A header's number of variables.
    pub fn size(self, word: &str) -> Result<usize, Error> {
        let size = self.whole(word)?;
        if size <= MAX_VARIABLES { Ok(size) } else { Err(self.error(Error::TooLarge(size))) }
    }

    /// Two indices and a weight.
    pub fn term(self) -> Result<(usize, usize, f64), Error> {
        let mut words = self.words();
        match [(); 4].map(|()| words.next()) {
            [Some(i), Some(j), Some(weight), None] => {
                Ok((self.whole(i)?, self.whole(j)?, self.weight(weight)?))
            }
            _ => Err(self.unlike("two indices and a weight, with spaces between")),
        }
    }

    /// A term whose indices count `size` variables from `first`, with them counted from 0.
    pub fn term_within(self, first: usize, size: usize) -> Result<(usize, usize, f64), Error> {
        let (i, j, weight) = self.term()?;
        match [i, j].into_iter().find(|index| !(first..first + size).contains(index)) {
            None => Ok((i - first, j - first, weight)),
            Some(index) => Err(self.error(format_args!(
                "index {index} is out of range: the header has {size} variables, counted from {first}"
            ))),
        }
    }

    /// Checks, at the last line, a count that the header gave.
    pub fn check_count(self, what: &str, promised: usize, found: usize) -> Result<(), Error> {
        if found == promised {
            return Ok(());
        }
        let hint = if found < promised { "it may be truncated" } else { "correct the header" };
        Err(self.error(format_args!(
            "the file ends with {found} {what}, but its header promises {promised}; {hint}"
        )))
    }

    fn weight(self, word: &str) -> Result<f64, Error> {
        let hint = if word.contains(',') { "; write decimals with a point" } else { "" };
        let weight = word.parse().ok().filter(|weight: &f64| weight.is_finite());
        weight.ok_or_else(|| {
            self.error(format_args!("the weight `{word:.60}` is not a finite number{hint}"))
        })
    }
}

/// What a file's comments say of its model.
#[derive(Default)]
pub(super) struct Comments {
    pub vartype: Option<Vartype>,
    pub offset: Option<f64>,
}

impl Comments {
    /// Takes in one comment, which must not contradict an earlier one.
    pub fn add(&mut self, comment: Line<'_>) -> Result<(), Error> {
        if let Some(vartype) = comment.vartype()?
            && *self.vartype.get_or_insert(vartype) != vartype
        {
            return Err(comment.unlike(ONE_VARTYPE));
        }
        if let Some(offset) = comment.offset()?
            && self.offset.replace(offset).is_some()
        {
            return Err(comment.error("this is a second offset; give their sum once"));
        }
        Ok(())
    }
}

/// Rust prints the shortest digits that read back the same, and no exponent, which dimod would skip.
pub(super) fn push_terms(text: &mut String, terms: impl IntoIterator<Item = (usize, usize, f64)>) {
    for (i, j, weight) in terms {
        writeln!(text, "{i} {j} {weight}").expect("a string takes any text");
    }
}

/// The comment that [`Comments`] reads, if one is needed.
pub(super) fn offset_comment(marker: char, offset: f64) -> String {
    if offset == 0.0 { String::new() } else { format!("{marker} offset={offset}\n") }
}
