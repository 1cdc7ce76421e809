use sbst_traits::require;

use crate::{Format, MAX_VARIABLES};

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a model, a setting or a file was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A weight is NaN or infinite.
    #[error("the weight of {term} is {weight}, but must be a finite number")]
    Weight {
        /// The variable, coupler or offset.
        term: String,
        /// Its weight.
        weight: f64,
    },
    /// The weights add up to more than a float holds.
    #[error("the weights add up to more than 1e300; scale them down")]
    Overflow,
    /// A term names a variable that the model does not have.
    #[error("variable {variable} is out of range: the model has {variables} variables")]
    Variable {
        /// The index or label.
        variable: String,
        /// How many variables there are.
        variables: usize,
    },
    /// The model has more than [`MAX_VARIABLES`].
    #[error("a model of {0} variables is over the limit of {MAX_VARIABLES}")]
    TooLarge(usize),
    /// A setting or an argument has a value that cannot work.
    #[error(transparent)]
    Setting(#[from] sbst_traits::SettingError),
    /// A constraint cannot be met or encoded.
    #[error("constraint `{name}` {problem}")]
    Constraint {
        /// The constraint's name.
        name: String,
        /// What is wrong with it.
        problem: String,
    },
    /// A text is not what its format asks for.
    #[error("line {line}: {problem}")]
    Syntax {
        /// The line, counted from 1.
        line: u64,
        /// What is wrong with it.
        problem: String,
    },
    /// A format has no way to say what the model holds.
    #[error("the {format} format cannot hold {what}; use dimod's JSON")]
    Unwritable {
        /// The format.
        format: Format,
        /// What it lacks.
        what: &'static str,
    },
    /// An outside program gave no samples.
    #[cfg(feature = "external")]
    #[error("the sampler `{program}` failed: {problem}")]
    External {
        /// The program.
        program: String,
        /// How it failed.
        problem: String,
    },
    /// A file could not be read.
    #[cfg(feature = "files")]
    #[error(transparent)]
    Read(#[from] sbst_io::ReadError),
    /// A file could not be written.
    #[cfg(feature = "files")]
    #[error(transparent)]
    Write(#[from] sbst_io::WriteError),
}

pub(crate) fn require_positive(name: &str, value: f64) -> Result<(), Error> {
    Ok(require(value > 0.0 && value.is_finite(), name, value, "finite and above 0")?)
}
