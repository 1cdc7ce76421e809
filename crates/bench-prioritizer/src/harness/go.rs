//! The output of `go test -bench`, with or without `-json`.

use std::collections::BTreeMap;
use std::path::Path;

use sbst_io::ReadError;
use serde::Deserialize;

use super::{Results, Sample, numbered_lines};

pub(super) const FAILED: &str = "Go says that it failed";

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Event {
    action: String,
    #[serde(default)]
    package: String,
    #[serde(default)]
    output: String,
}

pub(super) fn parse(text: &str, path: &Path) -> Result<Results, ReadError> {
    let mut results = Results::default();
    let mut package = String::new();
    // What a benchmark prints comes between its name and its result.
    let mut running = None;
    for (number, line) in numbered_lines(text) {
        if let Some(name) = line.trim_start().strip_prefix("pkg: ") {
            package = format!("{}.", name.trim());
            continue;
        }
        let mut words = line.split_ascii_whitespace().peekable();
        running = words.next_if(|word| is_name(word)).or(running);
        if line.contains(':')
            && let Some((_, failed)) = line.split_once("--- FAIL: ")
        {
            // This line leaves out the `-8` of the name that is running.
            let failed = failed.split_whitespace().next().filter(|word| is_name(word));
            let name = failed.map(|f| running.take().filter(|r| r.starts_with(f)).unwrap_or(f));
            results.extend(name.map(|name| Sample::failed(package.clone() + name, FAILED)));
        }
        let (Some(name), Some(_)) = (running, words.next_if(|word| word.parse::<u64>().is_ok()))
        else {
            continue;
        };
        let words: Vec<_> = words.collect();
        let metrics = words.as_chunks::<2>().0;
        let time = metrics.iter().find(|[_, unit]| *unit == "ns/op");
        let own_metric = metrics.first().filter(|[_, unit]| unit.contains('/'));
        let Some([value, unit]) = time.or(own_metric) else { continue };
        match value.parse::<f64>() {
            Ok(value) => results.add(Sample::new(package.clone() + name, *unit, [value])),
            Err(_) if time.is_none() => continue,
            Err(_) => {
                return Err(ReadError::line(path, number, format!("`{value}` is not a number")));
            }
        }
        running = None;
    }
    Ok(results)
}

pub(super) fn is_event(line: &str) -> bool {
    serde_json::from_str::<Event>(line).is_ok()
}

/// Events cut lines apart, and those of different packages may interleave.
pub(super) fn parse_events(text: &str, path: &Path) -> Result<Results, ReadError> {
    let mut outputs = BTreeMap::<String, String>::new();
    let events = text.lines().filter_map(|line| serde_json::from_str::<Event>(line).ok());
    for event in events.filter(|event| event.action == "output") {
        outputs.entry(event.package).or_default().push_str(&event.output);
    }
    parse(&outputs.into_values().collect::<String>(), path)
}

/// Go's own rule: no lower-case letter follows `Benchmark`.
fn is_name(word: &str) -> bool {
    word.strip_prefix("Benchmark").is_some_and(|rest| !rest.starts_with(char::is_lowercase))
}
