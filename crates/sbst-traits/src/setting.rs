use std::fmt::Display;
use std::ops::RangeInclusive;

/// A setting or an argument with a value that cannot work. Each crate's `Error::Setting` holds one.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{name} is {value}, but must be {expected}")]
#[non_exhaustive]
pub struct SettingError {
    /// What was set.
    pub name: String,
    /// The value that was refused.
    pub value: String,
    /// What would do.
    pub expected: String,
}

impl SettingError {
    /// The error that says "`name` is `value`, but must be `expected`".
    pub fn new(name: impl Display, value: impl Display, expected: impl Display) -> Self {
        Self { name: name.to_string(), value: value.to_string(), expected: expected.to_string() }
    }
}

/// Passes if `holds`, and otherwise names the value and what it must be.
pub fn require(
    holds: bool,
    name: impl Display,
    value: impl Display,
    expected: impl Display,
) -> Result<(), SettingError> {
    if holds { Ok(()) } else { Err(SettingError::new(name, value, expected)) }
}

/// Refuses a value outside `range`, NaN included.
///
/// ```
/// let refusal = sbst_traits::require_within("the rate", f64::NAN, 0.0..=1.0).unwrap_err();
/// assert_eq!(refusal.to_string(), "the rate is NaN, but must be from 0 to 1");
/// ```
pub fn require_within<T: PartialOrd + Display>(
    name: impl Display,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), SettingError> {
    let expected = format_args!("from {} to {}", range.start(), range.end());
    require(range.contains(&value), name, &value, expected)
}

/// The first few of `names`, for a message.
///
/// ```
/// assert_eq!(sbst_traits::some_of(1..=9), "`1`, `2`, `3`, `4`, `5` and 4 more");
/// assert_eq!(sbst_traits::some_of(0..0), "none");
/// ```
pub fn some_of(names: impl IntoIterator<Item = impl Display>) -> String {
    let mut names = names.into_iter();
    let first: Vec<_> = names.by_ref().take(5).map(|name| format!("`{name}`")).collect();
    match names.count() {
        0 if first.is_empty() => "none".into(),
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}
