//! Cobertura's XML report.

use std::collections::BTreeMap;
use std::path::Path;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::jacoco::{attribute, number};
use super::source::{Function, Source};
use super::xml::{Tags, walk};
use crate::ReadError;

pub(super) fn is_report(text: &str) -> bool {
    let mut reader = Reader::from_str(text);
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag)) => return tag.name().0 == "coverage",
            Ok(Event::Eof) | Err(_) => return false,
            _ => {}
        }
    }
}

pub(super) fn parse(text: &str, path: &Path) -> Result<Vec<Source>, ReadError> {
    let mut report = Report::default();
    walk(text, path, &mut report)?;
    Ok(report.sources.into_iter().map(|(path, source)| Source { path, ..source }).collect())
}

#[derive(Default)]
struct Report {
    sources: BTreeMap<String, Source>,
    class: String,
    file: Option<String>,
    method: Option<Function>,
    is_ended: bool,
}

impl Tags for Report {
    fn is_ended(&self) -> bool {
        self.is_ended
    }

    fn open(&mut self, tag: &BytesStart<'_>) -> Result<(), String> {
        let text = |key| attribute(tag, key).map(Option::unwrap_or_default);
        match tag.name().0 {
            "project" => return Err("this is Clover's XML; give Cobertura's, or LCOV".into()),
            "class" => {
                let file = attribute(tag, "filename")?.ok_or("a <class> has no `filename`")?;
                (self.class, self.file) = (text("name")?, Some(file.replace('\\', "/")));
            }
            "method" => {
                let name = format!("{}.{}{}", self.class, text("name")?, text("signature")?);
                self.method = Some(Function { name, ..Function::default() });
            }
            "line" => {
                let line = number(tag, "number")?.ok_or("a <line> has no `number`")?;
                let hits: f64 =
                    text("hits")?.parse().map_err(|_| "a <line> has no count of `hits`")?;
                let file = self.file.clone().ok_or("a <line> is outside any <class>")?;
                self.sources.entry(file).or_default().lines.push((line, hits != 0.0));
                if let Some(method) = &mut self.method {
                    method.first = Some(method.first.map_or(line, |first| first.min(line)));
                    method.last = method.last.max(Some(line));
                    method.has_run |= hits != 0.0;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, tag: &str) {
        match (tag, &self.file) {
            ("method", Some(file)) => {
                self.sources.entry(file.clone()).or_default().methods.extend(self.method.take());
            }
            ("class", _) => self.file = None,
            ("coverage", _) => self.is_ended = true,
            _ => {}
        }
    }
}
