//! JaCoCo's XML report.

use std::collections::BTreeMap;
use std::path::Path;

use quick_xml::XmlVersion;
use quick_xml::events::BytesStart;

use super::source::{Function, Source};
use super::xml::{Tags, walk};
use crate::ReadError;

pub(super) fn is_report(text: &str) -> bool {
    text.trim_start().starts_with('<')
}

/// The report is that of `test`.
pub(super) fn parse(text: &str, path: &Path, test: &str) -> Result<Vec<Source>, ReadError> {
    let mut report = Report { test, ..Report::default() };
    walk(text, path, &mut report)?;
    let named = |((module, path), source)| Source { module, path, ..source };
    Ok(report.sources.into_iter().map(named).collect())
}

#[derive(Default)]
struct Report<'a> {
    test: &'a str,
    /// By module and path.
    sources: BTreeMap<(String, String), Source>,
    is_begun: bool,
    is_ended: bool,
    /// The report's own name, if that is a module's, and the groups that are open.
    title: String,
    groups: Vec<String>,
    package: String,
    class: String,
    file: String,
    method: Option<Function>,
    lines: Vec<(u32, bool)>,
}

impl Tags for Report<'_> {
    fn is_ended(&self) -> bool {
        self.is_ended
    }

    fn open(&mut self, tag: &BytesStart<'_>) -> Result<(), String> {
        match tag.name().0 {
            "report" => {
                self.is_begun = true;
                // Maven and Gradle name a report after its module, and a script may after its test.
                let title = attribute(tag, "name")?.unwrap_or_default();
                let own_name = self.test.rsplit(['/', '.']).next().unwrap_or_default();
                if title.rsplit(['/', '.', '#', ' ']).next() != Some(own_name) {
                    self.title = title;
                }
            }
            other if !self.is_begun => {
                return Err(format!("it starts with <{other}>; give JaCoCo's or Cobertura's XML"));
            }
            "line" => {
                let line = number(tag, "nr")?.ok_or("a <line> has no `nr`")?;
                self.lines.push((line, number(tag, "ci")?.is_some_and(|ran| ran > 0)));
            }
            "group" => self.groups.push(attribute(tag, "name")?.unwrap_or_default()),
            "package" => self.package = name(tag)?,
            "class" => {
                self.class = name(tag)?.replace('/', ".");
                let simple = self.class.rsplit('.').next().and_then(|name| name.split('$').next());
                let guess = format!("{}.java", simple.unwrap_or_default());
                self.enter(&attribute(tag, "sourcefilename")?.unwrap_or(guess));
            }
            "sourcefile" => self.enter(&name(tag)?),
            "method" => {
                let (own, descriptor) = (name(tag)?, attribute(tag, "desc")?.unwrap_or_default());
                let is_local = |part: &str| part.starts_with(|c: char| c.is_ascii_digit());
                self.method = Some(Function {
                    name: format!("{}.{own}{descriptor}", self.class),
                    first: number(tag, "line")?,
                    is_nested: own.contains('$')
                        || self.class.contains("_closure")
                        || self.class.split('$').any(is_local),
                    ..Function::default()
                });
            }
            "counter" => {
                if let Some(method) = &mut self.method {
                    let covered = number(tag, "covered")?.unwrap_or(0);
                    method.has_run |= covered > 0;
                    if attribute(tag, "type")?.is_some_and(|t| t == "LINE") {
                        let missed = number(tag, "missed")?.unwrap_or(0);
                        method.line_count = covered.saturating_add(missed) as usize;
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, tag: &str) {
        match tag {
            "method" | "sourcefile" => {
                let module =
                    if self.groups.is_empty() { self.title.clone() } else { self.groups.join("/") };
                let source = self.sources.entry((module, self.file.clone())).or_default();
                source.methods.extend(self.method.take());
                source.lines.append(&mut self.lines);
            }
            "group" => drop(self.groups.pop()),
            "report" => self.is_ended = true,
            _ => {}
        }
    }
}

impl Report<'_> {
    fn enter(&mut self, file: &str) {
        self.file = format!("{}/{file}", self.package).trim_start_matches('/').to_owned();
    }
}

pub(super) fn attribute(tag: &BytesStart<'_>, key: &str) -> Result<Option<String>, String> {
    let Some(found) = tag.try_get_attribute(key).map_err(|error| error.to_string())? else {
        return Ok(None);
    };
    let value = found.normalized_value(XmlVersion::Implicit1_0);
    value.map(|value| Some(value.into_owned())).map_err(|error| error.to_string())
}

fn name(tag: &BytesStart<'_>) -> Result<String, String> {
    attribute(tag, "name")?.ok_or_else(|| format!("a <{}> has no `name`", tag.name().0))
}

pub(super) fn number(tag: &BytesStart<'_>, key: &str) -> Result<Option<u32>, String> {
    let found = tag.try_get_attribute(key).map_err(|error| error.to_string())?;
    let parse = |text: &str| text.parse().map_err(|_| format!("`{key}=\"{text}\"` is not a count"));
    found.map(|found| parse(&found.value)).transpose()
}
