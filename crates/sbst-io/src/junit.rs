//! JUnit XML, as Maven Surefire, Gradle, pytest and cargo-nextest write it.

use std::path::Path;

use chrono::{DateTime, NaiveDateTime};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::text::line_breaks;
use crate::{ReadError, read_text};

/// The tests of one JUnit XML file.
///
/// ```
/// # use sbst_io::{JunitReport, Outcome};
/// let xml = r#"<testsuite><testcase classname="a.B" name="c" time="1.5"/></testsuite>"#;
/// let case = &JunitReport::parse(xml, "TEST-a.B.xml")?.cases[0];
/// assert_eq!((&*case.name, case.seconds, case.outcome), ("a.B#c", 1.5, Outcome::Passed));
/// # Ok::<(), sbst_io::ReadError>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct JunitReport {
    /// In the file's order. A name may repeat, as with TestNG's data providers.
    pub cases: Vec<TestCase>,
    /// When the run began, in milliseconds since 1970. A time without a zone is taken as UTC.
    pub started: Option<i64>,
    /// The folder whose `target` or `build` the file is in, which is a module of Maven or Gradle.
    #[serde(default)]
    pub module: String,
}

/// One run of one test.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TestCase {
    /// As its runner names it: pytest's `tests/test_a.py::Class::test`, nextest's
    /// `binary module::test`, or else `pkg.Class#method`.
    pub name: String,
    /// How long it took, or 0 if that is not known.
    pub seconds: f64,
    /// Whether the report gives no time for it, or one that is negative or no number of seconds.
    #[serde(default)]
    pub lacks_time: bool,
    /// How it ended.
    pub outcome: Outcome,
}

/// How a test ended, from the least alarming to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// It did not run, or was expected to fail.
    Skipped,
    /// It passed, perhaps at a second try.
    Passed,
    /// It failed, or ended with an error.
    Failed,
}

impl JunitReport {
    /// Reads every report in a folder and below it, by name. Other XML files are passed over.
    pub fn read_folder(path: impl AsRef<Path>) -> Result<Vec<Self>, ReadError> {
        let (path, mut reports) = (path.as_ref(), Vec::new());
        for entry in WalkDir::new(path).follow_links(true).sort_by_file_name() {
            let file = entry.map_err(|error| ReadError::io(path, error.into()))?.into_path();
            let name = file.to_string_lossy();
            if file.is_file() && name.trim_end_matches(".gz").ends_with(".xml") {
                reports.extend(Self::parse_if_report(&read_text(&file)?, &file)?);
            }
        }
        if reports.is_empty() {
            return Err(ReadError::invalid(path, "it holds no JUnit XML report"));
        }
        Ok(reports)
    }

    /// Reads one report. Errors call it `name`.
    pub fn parse(text: &str, name: impl AsRef<Path>) -> Result<Self, ReadError> {
        let problem = "this is not JUnit XML, which starts with <testsuite> or <testsuites>";
        let report = Self::parse_if_report(text, name.as_ref())?;
        report.ok_or_else(|| ReadError::line(name.as_ref(), 1, problem))
    }

    fn parse_if_report(text: &str, path: &Path) -> Result<Option<Self>, ReadError> {
        let mut reader = Reader::from_str(text);
        let report = Self { module: module_of(path), ..Self::default() };
        Parser { report, ..Parser::default() }.read(&mut reader).map_err(|problem| {
            let read = &text.as_bytes()[..text.len().min(reader.buffer_position() as usize)];
            ReadError::line(path, line_breaks(read) + 1, problem)
        })
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Dialect {
    #[default]
    Java,
    Pytest,
    Nextest,
}

#[derive(Default)]
struct Parser {
    report: JunitReport,
    dialect: Dialect,
    is_begun: bool,
    depth: usize,
    /// The test case that is open.
    case: Option<TestCase>,
    /// The cases with a time like `1,234`, which is read as 1.234 unless another has a point.
    doubtful: Vec<usize>,
    has_point: bool,
}

impl Parser {
    fn read(mut self, reader: &mut Reader<&[u8]>) -> Result<Option<JunitReport>, String> {
        loop {
            match reader.read_event().map_err(|error| error.to_string())? {
                Event::Start(tag) | Event::Empty(tag)
                    if self.depth == 0 && !tag.name().0.starts_with("testsuite") =>
                {
                    return Ok(None);
                }
                Event::Start(tag) => self.open(&tag)?,
                Event::Empty(tag) => self.open(&tag).map(|()| self.close(tag.name().0))?,
                Event::End(tag) => self.close(tag.name().0),
                Event::Eof if self.depth == 0 && self.is_begun => break,
                Event::Eof => return Err("the report ends early; was it cut short?".into()),
                _ => {}
            }
        }
        for index in self.doubtful {
            if let Some(case) = self.report.cases.get_mut(index)
                && self.has_point
            {
                case.seconds = (case.seconds * 1e3).round();
            }
        }
        Ok(Some(self.report))
    }

    fn open(&mut self, tag: &BytesStart<'_>) -> Result<(), String> {
        self.depth += 1;
        match (tag.name().0, &mut self.case) {
            ("testsuites" | "testsuite", _) => {
                self.is_begun = true;
                let suite = attribute(tag, "name")?.unwrap_or_default();
                if suite == "pytest" || suite == "pytest tests" {
                    self.dialect = Dialect::Pytest;
                } else if suite == "nextest-run" || attribute(tag, "uuid")?.is_some() {
                    self.dialect = Dialect::Nextest;
                }
                let started = attribute(tag, "timestamp")?.and_then(|text| milliseconds(&text));
                self.report.started = self.report.started.or(started);
            }
            ("testcase", _) => self.case = Some(self.test_case(tag)?),
            ("failure" | "error", Some(case)) => case.outcome = Outcome::Failed,
            ("skipped", Some(case)) if case.outcome == Outcome::Passed => {
                case.outcome = Outcome::Skipped;
            }
            _ => {}
        }
        Ok(())
    }

    fn test_case(&mut self, tag: &BytesStart<'_>) -> Result<TestCase, String> {
        let name = attribute(tag, "name")?.unwrap_or_default();
        let class = attribute(tag, "classname")?.unwrap_or_default();
        if name.is_empty() && class.is_empty() {
            return Err("a <testcase> has neither a `name` nor a `classname`".into());
        }
        let seconds = self.seconds(&attribute(tag, "time")?.unwrap_or_default());
        // GoogleTest, CTest and others say here what the rest says in an element.
        let mut outcome = Outcome::Passed;
        for word in [attribute(tag, "status")?, attribute(tag, "result")?].into_iter().flatten() {
            match &*word.to_lowercase() {
                "notrun" | "disabled" | "skipped" | "suppressed" | "ignored" | "pending" => {
                    outcome = Outcome::Skipped;
                }
                "fail" | "failed" | "error" | "errored" | "timedout" => outcome = Outcome::Failed,
                _ => {}
            }
        }
        Ok(TestCase {
            name: self.dialect.name(&class, &name),
            seconds: seconds.unwrap_or(0.0),
            lacks_time: seconds.is_none(),
            outcome,
        })
    }

    fn close(&mut self, tag: &str) {
        self.depth = self.depth.saturating_sub(1);
        // nextest reports its setup scripts as tests, but no filter may name one.
        if let Some(case) = self.case.take_if(|_| tag == "testcase")
            && !case.name.starts_with("@setup-script:")
        {
            self.report.cases.push(case);
        }
    }

    /// Surefire groups thousands with commas, and some runners write the locale's decimal comma.
    fn seconds(&mut self, time: &str) -> Option<f64> {
        let (time, has_point) = (time.trim(), time.contains('.'));
        self.has_point |= has_point;
        let is_grouped = |(whole, rest): (&str, &str)| whole != "0" && rest.len() == 3;
        if time.split_once(',').is_some_and(is_grouped) {
            self.doubtful.push(self.report.cases.len());
        }
        let plain = time.trim_end_matches('s').replace(',', if has_point { "" } else { "." });
        plain.parse().ok().filter(|seconds| (0.0..f64::INFINITY).contains(seconds))
    }
}

impl Dialect {
    fn name(self, class: &str, name: &str) -> String {
        match self {
            // A module that cannot be imported is reported as a test of its own name.
            Self::Pytest if class.is_empty() => pytest_parent(name),
            // The doctest of a text file is named after that file.
            Self::Pytest if name.contains('.') && class.ends_with(name) => {
                format!("{}{name}::{name}", class[..class.len() - name.len()].replace('.', "/"))
            }
            Self::Pytest => format!("{}::{name}", pytest_parent(class)),
            _ if class.is_empty() || name.is_empty() => format!("{class}{name}"),
            // JUnit reports a class that cannot start as a method, which no filter would find.
            Self::Java if matches!(name, "initializationError" | "executionError") => class.into(),
            Self::Nextest => format!("{class} {name}"),
            Self::Java => format!("{class}#{name}"),
        }
    }
}

fn module_of(report: &Path) -> String {
    let mut output =
        report.ancestors().filter(|path| path.ends_with("target") || path.ends_with("build"));
    let module = output.next().and_then(Path::parent).and_then(Path::file_name);
    module.unwrap_or_default().to_string_lossy().into_owned()
}

/// pytest joins folders, the module and classes alike with points. Only classes have capitals.
fn pytest_parent(dotted: &str) -> String {
    let parts: Vec<_> = dotted.split('.').collect();
    let module = parts.iter().rposition(|part| !part.starts_with(char::is_uppercase));
    let (path, classes) = parts.split_at(module.unwrap_or(0) + 1);
    let classes: String = classes.iter().flat_map(|&class| ["::", class]).collect();
    format!("{}.py{classes}", path.join("/"))
}

fn milliseconds(timestamp: &str) -> Option<i64> {
    let plain = || NaiveDateTime::parse_and_remainder(timestamp, "%Y-%m-%dT%H:%M:%S%.f");
    let zoned = DateTime::parse_from_rfc3339(timestamp).map(|time| time.to_utc());
    Some(zoned.or_else(|_| plain().map(|(time, _)| time.and_utc())).ok()?.timestamp_millis())
}

fn attribute(tag: &BytesStart<'_>, key: &str) -> Result<Option<String>, String> {
    let Some(found) = tag.try_get_attribute(key).map_err(|error| error.to_string())? else {
        return Ok(None);
    };
    let value = found.normalized_value(XmlVersion::Implicit1_0);
    value.map(|value| Some(value.into_owned())).map_err(|error| error.to_string())
}
