//! Source files: found, decoded and outlined at once, and parsed when first asked for.

mod decode;
mod discover;
mod outline;
mod release;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub(crate) use decode::Encoding;
pub use discover::{Listing, files_under};

use crate::syntax::{self, Forms, Name, Span, Unit};
use crate::{Diagnostic, Error};

/// Offsets are 32 bits wide, and a syntax tree takes many times the size of its text.
const MAX_BYTES: u64 = 64 << 20;

/// A source file of a [`Model`](crate::Model). Files are numbered by root, then by path.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(pub(crate) u32);

/// One `.java` file.
pub struct SourceFile {
    /// Where it was read from.
    pub path: PathBuf,
    /// Its text, to which all spans refer.
    pub text: String,
    /// The encoding that it was decoded from, unless its bytes are the UTF-8 of `text`.
    pub recoded_from: Option<&'static str>,
    /// Its package, with dots.
    pub package: String,
    /// The simple names of its top-level types.
    pub type_names: Vec<Name>,
    unit: OnceLock<Unit>,
    /// Shared by the files of a model.
    forms: Arc<Forms>,
    line_starts: OnceLock<Vec<u32>>,
}

impl SourceFile {
    pub(crate) fn read(path: &Path, encoding: Encoding, forms: Arc<Forms>) -> Result<Self, Error> {
        let read = || match fs::metadata(path)?.len() {
            0..=MAX_BYTES => fs::read(path),
            _ => Err(std::io::Error::other("it is larger than 64 MiB")),
        };
        let bytes = read().map_err(|cause| Error::Read { path: path.to_owned(), cause })?;
        let (text, recoded_from) = encoding.decode(bytes);
        Ok(Self { recoded_from, ..Self::new(path.to_owned(), text, forms) })
    }

    pub(crate) fn new(path: PathBuf, text: String, forms: Arc<Forms>) -> Self {
        let (package, type_names) = outline::of(&text);
        let (unit, line_starts) = Default::default();
        Self { path, text, recoded_from: None, package, type_names, unit, forms, line_starts }
    }

    /// Its syntax. The first call parses it.
    pub fn unit(&self) -> &Unit {
        self.unit.get_or_init(|| syntax::parse(&self.text, &self.package, &self.forms))
    }

    /// The text of a span.
    pub fn slice(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    /// The line of an offset, from 1.
    pub fn line_of(&self, offset: u32) -> u32 {
        let starts = self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes);
            let ends = ends.filter(|&at| !bytes[at..].starts_with(b"\r\n"));
            ends.map(|at| at as u32 + 1).collect()
        });
        starts.partition_point(|&start| start <= offset) as u32 + 1
    }

    /// A diagnostic about the line of `offset`.
    pub fn diagnostic(&self, offset: u32, message: impl Into<String>) -> Diagnostic {
        Diagnostic { line: Some(self.line_of(offset)), ..Diagnostic::about(&self.path, message) }
    }

    /// The syntax errors, if it has been parsed.
    pub(crate) fn problems(&self) -> impl Iterator<Item = Diagnostic> {
        let problems = self.unit.get().into_iter().flat_map(|unit| &unit.problems);
        problems.map(|(span, problem)| self.diagnostic(span.start, *problem))
    }
}
