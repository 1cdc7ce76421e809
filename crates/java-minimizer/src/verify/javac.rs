//! Running `javac`, and reading its errors.

use std::ffi::OsString;
use std::path::Path;

use java_model::{FileId, Model};

use super::Workspace;
use super::resident::Compilation;
use super::toolchain::{digest, stamps};
use crate::entry::{Entry, Framework};
use crate::output::put;
use crate::rewrite::{STUB_PATH, STUB_SOURCE};
use crate::{Error, IndexSet, Minimized};

const OPTIONS: &str = "-encoding UTF-8 -g -nowarn -proc:none -implicit:none -Xmaxerrs 10000";
/// The folder of an attempt's files, within the one that `javac` runs in.
const SOURCES: &str = "sources";
const COMPILED: &str = "compiled";

/// One error of `javac`.
pub(super) struct Rejection {
    /// The original file and the offset in it, unless the error is in code of ours.
    pub place: Option<(FileId, u32)>,
    pub message: String,
}

impl Rejection {
    pub fn describe(&self, minimized: &Minimized<'_>) -> String {
        let Some((file, offset)) = self.place else { return self.message.clone() };
        format!("javac rejects {}", minimized.model().file(file).diagnostic(offset, &self.message))
    }
}

fn runner(framework: Framework) -> (&'static str, &'static str) {
    match framework {
        Framework::Main => ("sbst/Main.java", include_str!("java/Main.java")),
        Framework::Junit3 => ("sbst/Junit3.java", include_str!("java/Junit3.java")),
        Framework::Junit4 => ("sbst/Junit4.java", include_str!("java/Junit4.java")),
        Framework::Junit5 => ("sbst/Junit5.java", include_str!("java/Junit5.java")),
    }
}

/// The jar that the runner of a test needs, if it is not there.
pub(crate) fn missing_runner(model: &Model, entry: &Entry) -> Option<&'static str> {
    let (class, jar) = match entry.framework {
        Framework::Main => ("java.lang.Object", "the JDK"),
        Framework::Junit3 => ("junit.framework.TestCase", "JUnit 3 or 4"),
        Framework::Junit4 => ("org.junit.runner.JUnitCore", "JUnit 4"),
        Framework::Junit5 => ("org.junit.platform.launcher.Launcher", "junit-platform-launcher"),
    };
    model.find_class(class).is_none().then_some(jar)
}

impl Workspace<'_, '_> {
    /// Compiles an attempt together with the runners of its tests.
    pub fn compile(
        &self,
        minimized: &Minimized<'_>,
        entries: &[Entry],
    ) -> Result<Vec<Rejection>, Error> {
        let classes = self.fresh(COMPILED)?;
        let is_there = |entry: &&Entry| missing_runner(&self.minimizer.model, entry).is_none();
        let mut support: IndexSet<_> =
            entries.iter().filter(is_there).map(|entry| runner(entry.framework)).collect();
        support.extend([
            (STUB_PATH, STUB_SOURCE),
            ("sbst/Loader.java", include_str!("java/Loader.java")),
            ("sbst/Runner.java", include_str!("java/Runner.java")),
        ]);
        let own = minimized.files().iter().filter(|file| file.source.is_some());
        let files: Vec<_> = own
            .map(|file| (&*file.path, &*file.text))
            .chain(support.into_iter().map(|own| (Path::new(own.0), own.1)))
            .collect();
        let has_names = entries.iter().any(|entry| self.test_jvm(entry).has_parameter_names);
        let flag = has_names.then_some("-parameters");
        self.built.set(digest((&files, flag, stamps(&self.minimizer.project.classpath))));

        let prepare = || self.write_sources(&files, flag);
        let verdict =
            self.toolchain.compile(self.built.get(), &classes, prepare, &self.deadline)?;
        let (mut errors, problem) = match verdict {
            Compilation::Accepted => return self.arrange(minimized, &classes).map(|()| Vec::new()),
            Compilation::Rejected(messages) => {
                let first = messages.lines().next().unwrap_or_default();
                (parse(&messages, minimized), format!("it says {first}"))
            }
            Compilation::Aborted(problem) => (Vec::new(), problem),
        };
        if errors.is_empty() {
            errors.push(Rejection { place: None, message: format!("javac failed, as {problem}") });
        }
        Ok(errors)
    }

    /// Gives the arguments that compile them.
    fn write_sources(
        &self,
        files: &[(&Path, &str)],
        flag: Option<&str>,
    ) -> Result<Vec<OsString>, Error> {
        let (sources, mut list) = (self.fresh(SOURCES)?, String::new());
        for (path, text) in files {
            put(&sources.join(path), text.as_bytes())?;
            let path = path.display().to_string().replace('\\', "\\\\").replace('"', "\\\"");
            list += &format!("\"{SOURCES}/{path}\"\n");
        }
        put(&self.path("files"), list.as_bytes())?;
        let options = OPTIONS.split(' ').chain(flag).chain(["-d", COMPILED, "@files", "-cp"]);
        Ok(options.map(OsString::from).chain([self.compile_path(&self.path(COMPILED))?]).collect())
    }
}

/// An error is `path:line: error: message`, the line itself, a caret under the place, and details.
fn parse(output: &str, minimized: &Minimized<'_>) -> Vec<Rejection> {
    let lines: Vec<_> = output.lines().collect();
    let errors = lines.iter().enumerate().filter_map(|(at, line)| {
        let (place, message) = line.split_once(": error: ")?;
        let (path, number) = place.rsplit_once(':')?;
        let number: usize = number.parse().ok()?;
        let caret = at + lines[at..].iter().position(|line| line.trim() == "^")?;
        let symbol = lines.get(caret + 1).and_then(|line| line.trim().strip_prefix("symbol:"));
        let message =
            symbol.map_or(message.to_owned(), |symbol| format!("{message}: {}", symbol.trim()));
        let path = Path::new(path).strip_prefix(SOURCES).ok();
        let Some(file) = minimized.files().iter().find(|file| Some(&*file.path) == path) else {
            return Some(Rejection { place: None, message: format!("javac rejects {line}") });
        };
        let offset = file.origins.original(offset(&file.text, number, lines[caret].len() - 1));
        Some(Rejection { place: file.source.map(|source| (source, offset)), message })
    });
    errors.collect()
}

/// `javac` counts lines from 1, and columns from 0 in UTF-16 units.
fn offset(text: &str, line: usize, column: usize) -> u32 {
    let mut breaks =
        text.match_indices(['\r', '\n']).filter(|(at, _)| !text[*at..].starts_with("\r\n"));
    let start =
        line.checked_sub(2).and_then(|before| breaks.nth(before)).map_or(0, |(at, _)| at + 1);
    let units =
        text[start..].char_indices().flat_map(|(at, c)| std::iter::repeat_n(at, c.len_utf16()));
    (start + units.take(column + 1).last().unwrap_or(0)) as u32
}
