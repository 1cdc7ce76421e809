//! What a command says when a table leaves it open which rows are repetitions.

use anyhow::{Error, anyhow};
use sbst_io::ReadError;

/// Names the options that settle an ambiguous column, and passes on any other error. `advice` says
/// what `option` does.
pub fn with_ways_on(error: ReadError, advice: &str, option: &str) -> Error {
    let ReadError::Ambiguous { path, factor, .. } = error else { return error.into() };
    let (first, name) = match shlex::try_quote(&factor.name) {
        Ok(name) if !factor.name.is_empty() => ("", format!(" {name}")),
        _ => ("give it a name, and then ", String::new()),
    };
    anyhow!(
        "{}: {factor}; {first}{advice} with `{option}{name}`, or pool over it with `--pool{name}`",
        path.display()
    )
}
