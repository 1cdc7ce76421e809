//! Tells the JSON formats apart by their keys.

use std::borrow::Cow;
use std::path::Path;

use sbst_io::ReadError;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::{Reading, action, dotnet, go, google, hyperfine, jmh, pytest, vitest};

#[derive(Deserialize)]
struct Keys {
    benchmarks: Option<Vec<BenchmarkKeys>>,
    results: Option<IgnoredAny>,
    #[serde(rename = "Benchmarks")]
    dotnet: Option<IgnoredAny>,
    files: Option<serde_json::Value>,
}

#[derive(Deserialize)]
struct ItemKeys {
    name: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct BenchmarkKeys {
    stats: Option<IgnoredAny>,
}

/// A number, or NaN where a harness writes `null` or text such as `"NaN"`.
#[derive(Clone, Copy, Deserialize)]
#[serde(from = "serde_json::Value")]
pub(crate) struct Number(pub f64);

impl From<serde_json::Value> for Number {
    fn from(value: serde_json::Value) -> Self {
        Self(value.as_f64().or_else(|| value.as_str()?.parse().ok()).unwrap_or(f64::NAN))
    }
}

impl Default for Number {
    fn default() -> Self {
        Self(f64::NAN)
    }
}

/// Any value as text, for what only describes a benchmark and must not refuse a file.
#[derive(Default, Deserialize)]
#[serde(from = "serde_json::Value")]
pub(super) struct Text(pub String);

impl From<serde_json::Value> for Text {
    fn from(value: serde_json::Value) -> Self {
        Self(match value {
            serde_json::Value::Null => String::new(),
            serde_json::Value::String(text) => text,
            other => other.to_string(),
        })
    }
}

pub(super) fn parse(text: &str, path: &Path) -> Result<Reading, ReadError> {
    if go::has_events(text) {
        return go::parse_events(text, path);
    }
    let start: String = text.chars().filter(|c| !c.is_whitespace()).take(2).collect();
    if start == "[{" {
        let text = &without_bare_nan(text);
        if decode::<Vec<ItemKeys>>(text, path)?.iter().all(|item| item.name.is_none()) {
            return Ok(jmh::from_json(decode(text, path)?));
        }
        let mut reading = Reading::default();
        let samples = action::samples(&decode::<Vec<_>>(text, path)?);
        samples.into_iter().for_each(|sample| reading.add(sample, ""));
        return Ok(reading);
    }
    if start != "{\"" {
        return Ok(Reading::default());
    }
    let text = &without_bare_nan(text);
    Ok(match decode(text, path)? {
        Keys { benchmarks: Some(all), .. } if all.iter().any(|one| one.stats.is_some()) => {
            pytest::from_json(decode(text, path)?)
        }
        Keys { benchmarks: Some(_), .. } => google::from_json(decode(text, path)?),
        Keys { results: Some(_), .. } => hyperfine::from_json(decode(text, path)?),
        Keys { dotnet: Some(_), .. } => dotnet::from_json(decode(text, path)?),
        Keys { files: Some(files), .. } if files[0].get("groups").is_some() => {
            vitest::from_json(decode(text, path)?)
        }
        _ => Reading::default(),
    })
}

pub(crate) fn decode<T: DeserializeOwned>(text: &str, path: &Path) -> Result<T, ReadError> {
    serde_json::from_str(text).map_err(|error| {
        let hint = if error.is_eof() { "; was the run cut short?" } else { "" };
        ReadError::line(path, error.line() as u64, format!("{error}{hint}"))
    })
}

/// Google Benchmark and Python write words for numbers that JSON does not have.
pub(crate) fn without_bare_nan(text: &str) -> Cow<'_, str> {
    if !text.contains("NaN") && !text.contains("Infinity") {
        return text.into();
    }
    let (mut mended, mut is_in_string) = (String::new(), false);
    for part in text.split_inclusive('"') {
        if is_in_string {
            mended += part;
        } else {
            let words = ["-NaN", "NaN", "-Infinity", "Infinity"];
            mended += &words.iter().fold(part.to_owned(), |part, word| part.replace(word, "null"));
        }
        let backslashes = part.bytes().rev().skip(1).take_while(|&byte| byte == b'\\').count();
        is_in_string ^= backslashes % 2 == 0;
    }
    mended.into()
}
