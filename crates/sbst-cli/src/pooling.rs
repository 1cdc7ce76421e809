//! What a command says when a table leaves it open which rows are repetitions.

use anyhow::{Error, anyhow};
use sbst_io::{Factor, ReadError};

/// Both ways on. `advice` says what `option` does.
pub fn ways_on(factor: &Factor, advice: &str, option: &str) -> String {
    let (first, name) = match shlex::try_quote(&factor.name) {
        Ok(name) if !factor.name.is_empty() => ("", format!(" {name}")),
        _ => ("give it a name, and then ", String::new()),
    };
    format!("{first}{advice} with `{option}{name}`, or pool over it with `--pool{name}`")
}

/// Adds [`ways_on`] to the error of an ambiguous column, and passes on any other.
pub fn with_ways_on(error: ReadError, advice: &str, option: &str) -> Error {
    let ReadError::Ambiguous { path, factor, .. } = error else { return error.into() };
    anyhow!("{}: {factor}; {}", path.display(), ways_on(&factor, advice, option))
}
