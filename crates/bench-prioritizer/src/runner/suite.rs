//! How each harness lists its benchmarks, and runs exactly one.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use sbst_io::{read_list, write_atomically};
use sbst_traits::require;
use serde::{Deserialize, Serialize};

use super::jmh;
use crate::Result;
use crate::harness::cut_id;

const PLUGIN: &str = "sbst_select_benchmark";
/// What the plugin prints if pytest skips the benchmark.
const PYTEST_SKIPPED: &str = "sbst: the benchmark was skipped";

/// The kind of program that runs a suite.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Harness {
    /// JMH: `java -jar benchmarks.jar`.
    Jmh,
    /// Criterion: `cargo bench`, or a benchmark's executable.
    Criterion,
    /// Go: `go test ./...`.
    Go,
    /// pytest-benchmark: `pytest`.
    Pytest,
    /// Google Benchmark: the executable.
    Google,
    /// Any command, run for each of these benchmarks with the name in place of `{benchmark}`.
    ///
    /// It writes results in any known format to `{output}` or to standard output, or prints a number
    /// and perhaps a unit as its last line.
    Template(Vec<String>),
}

/// The command that runs a whole suite. What picks one benchmark is added to it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Suite {
    /// What kind of command it is.
    pub harness: Harness,
    /// The program and its arguments. No shell reads them.
    pub command: Vec<String>,
    /// Where to run it, if not in the current folder.
    pub directory: Option<PathBuf>,
    /// The variables that a version in a scratch folder needs.
    #[serde(skip)]
    pub(super) environment: Vec<(String, PathBuf)>,
    /// The folders in which Python looks first.
    #[serde(skip)]
    pub(super) imports: Vec<PathBuf>,
}

/// What one call runs: a benchmark, or a family such as a Go benchmark's sub-benchmarks.
#[derive(Debug, Clone)]
pub(super) struct Target {
    /// The name of its results, or how their names start.
    pub name: String,
    /// The suite's arguments for it alone.
    pub arguments: Vec<String>,
}

impl Harness {
    /// The harness that a command shows: by `java`, `cargo`, `go` or `pytest`.
    pub fn of_command(command: &[String]) -> Option<Self> {
        command.iter().find_map(|word| match Path::new(word).file_stem()?.to_str()? {
            "java" => Some(Self::Jmh),
            "cargo" => Some(Self::Criterion),
            "go" => Some(Self::Go),
            "pytest" => Some(Self::Pytest),
            _ => None,
        })
    }
}

impl Suite {
    /// A suite that runs in the current folder.
    pub fn new(harness: Harness, command: impl IntoIterator<Item: Into<String>>) -> Self {
        let command = command.into_iter().map(Into::into).collect();
        Self { harness, command, directory: None, environment: Vec::new(), imports: Vec::new() }
    }

    pub(super) fn check(&self) -> Result<()> {
        let is_template = matches!(self.harness, Harness::Template(_));
        require(!self.command.is_empty(), "the suite's command", "empty", "a program")?;
        let has_place = self.command.iter().any(|word| word.contains("{benchmark}"));
        let (shown, expected) = (self.command.join(" "), "one with `{benchmark}` for the name");
        Ok(require(!is_template || has_place, "the command", format_args!("`{shown}`"), expected)?)
    }

    /// The command that lists the benchmarks, if one is needed.
    pub(super) fn listing(&self, scratch: &Path) -> Result<Option<Command>> {
        let arguments = self.with(match self.harness {
            Harness::Jmh => &["-lp"],
            Harness::Criterion => &["--list"],
            Harness::Go => &["-list", "^Benchmark"],
            Harness::Pytest => &["--collect-only"],
            Harness::Google => &["--benchmark_list_tests=true"],
            Harness::Template(_) => return Ok(None),
        });
        let mut command = self.call(&arguments, scratch)?;
        command.env("SBST_LISTING", scratch.join("listing"));
        Ok(Some(command))
    }

    /// The targets in what the listing printed. `is_known` tells whether a name has had results.
    pub(super) fn targets(
        &self,
        printed: &str,
        scratch: &Path,
        is_known: impl Fn(&str) -> bool,
    ) -> Result<Vec<Target>> {
        let target =
            |name: &str, picks: &[&str]| Target { name: name.into(), arguments: self.with(picks) };
        let lines = printed.lines().filter(|line| !line.trim().is_empty());
        Ok(match &self.harness {
            Harness::Jmh => jmh::targets(&self.command, printed, is_known),
            Harness::Go => self.go_targets(printed),
            Harness::Criterion => (lines.filter_map(|line| line.strip_suffix(": benchmark")))
                .map(|title| match criterion_pattern(title) {
                    Some((name, pattern)) => target(name, &[&pattern]),
                    None => target(title, &["--exact", title]),
                })
                .collect(),
            Harness::Google => lines
                .map(|name| target(name, &[&format!("--benchmark_filter={}", exactly(name))]))
                .collect(),
            Harness::Pytest => {
                read_list(scratch.join("listing"))?.iter().map(|name| target(name, &[])).collect()
            }
            Harness::Template(names) => names.iter().map(|name| target(name, &[])).collect(),
        })
    }

    /// The command that runs one target, and leaves its results in `output` or prints them.
    pub(super) fn run_of(&self, target: &Target, scratch: &Path, output: &Path) -> Result<Command> {
        let (mut arguments, file) = (target.arguments.clone(), output.display().to_string());
        match self.harness {
            Harness::Jmh => arguments.extend(["-rf", "json", "-rff", &file].map(String::from)),
            Harness::Pytest => {
                // Projects often disable benchmarks in their settings, to run them as plain tests.
                arguments.extend(["--benchmark-enable".into(), format!("--benchmark-json={file}")]);
            }
            Harness::Google => arguments
                .extend([format!("--benchmark_out={file}"), "--benchmark_out_format=json".into()]),
            Harness::Criterion | Harness::Go => {}
            Harness::Template(_) => {
                for word in &mut arguments {
                    // In one pass, so that a name that holds `{output}` stays as it is.
                    let parts =
                        word.split("{benchmark}").map(|part| part.replace("{output}", &file));
                    *word = parts.collect::<Vec<_>>().join(&target.name);
                }
            }
        }
        let mut command = self.call(&arguments, scratch)?;
        match self.harness {
            Harness::Criterion => command.env("CRITERION_HOME", output),
            Harness::Pytest => command.env("SBST_BENCHMARK", &target.name),
            _ => &mut command,
        };
        Ok(command)
    }

    /// Whether a call that ended well and gave no result skipped its target on purpose.
    pub(super) fn has_skipped(&self, printed: &str) -> bool {
        match self.harness {
            // Without `-v` a skip leaves only the verdict.
            Harness::Go => printed.lines().any(|line| line == "PASS"),
            Harness::Pytest => printed.contains(PYTEST_SKIPPED),
            _ => false,
        }
    }

    /// The suite's command, with these arguments for the harness.
    fn with(&self, arguments: &[&str]) -> Vec<String> {
        let has = |word: &str| self.command.iter().any(|own| own == word);
        let is_cargo = Harness::of_command(&self.command) == Some(Harness::Criterion);
        let lead: &[&str] = match self.harness {
            Harness::Criterion if is_cargo && !has("--") => &["--"],
            Harness::Criterion if !is_cargo && !has("--bench") => &["--bench"],
            Harness::Pytest => &["-p", PLUGIN],
            _ => &[],
        };
        let added = lead.iter().chain(arguments).map(|&word| word.to_owned());
        self.command.iter().cloned().chain(added).collect()
    }

    /// A program with its arguments, in the suite's folder.
    pub(super) fn program(&self, words: &[String]) -> Command {
        // Systems differ in whether a relative program is found before or after the change of folder.
        let is_path = Path::new(&words[0]).components().count() > 1;
        let folder =
            self.directory.as_ref().filter(|_| is_path).and_then(|it| std::path::absolute(it).ok());
        let mut command = Command::new(folder.unwrap_or_default().join(&words[0]));
        command.args(&words[1..]).envs(self.environment.iter().cloned());
        if let Some(directory) = &self.directory {
            command.current_dir(directory);
        }
        command
    }

    fn call(&self, words: &[String], scratch: &Path) -> Result<Command> {
        let mut command = self.program(words);
        // pytest runs all paths that it is given, and `-k` matches parts of names.
        if self.harness == Harness::Pytest {
            let plugin = include_bytes!("select_benchmark.py");
            write_atomically(scratch.join(PLUGIN).with_extension("py"), plugin)?;
            let mut path = OsString::from(scratch);
            let imports = self.imports.iter().flat_map(std::path::absolute).map(OsString::from);
            for own in imports.chain(std::env::var_os("PYTHONPATH")) {
                path.extend([if cfg!(windows) { ";" } else { ":" }.as_ref(), &*own]);
            }
            command.env("PYTHONPATH", path);
        }
        Ok(command)
    }

    /// Go prints each package's benchmarks, and then `ok` and the package.
    fn go_targets(&self, printed: &str) -> Vec<Target> {
        let (mut targets, mut functions) = (Vec::new(), Vec::new());
        for line in printed.lines() {
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                [function] if function.starts_with("Benchmark") => functions.push(function),
                ["ok", package, ..] => targets.extend(functions.drain(..).map(|function| {
                    let mut arguments = self.without_go_packages(package);
                    arguments
                        .extend(["-run", "^$", "-bench", &exactly(function)].map(String::from));
                    Target { name: format!("{package}.{function}"), arguments }
                })),
                _ => {}
            }
        }
        targets
    }

    /// The command for this package alone. The package takes the place of the patterns, since Go
    /// reads none after a flag that it does not know.
    fn without_go_packages(&self, package: &str) -> Vec<String> {
        let mut words: Vec<String> = Vec::new();
        for word in &self.command {
            let is_pattern = word.ends_with("...") || word == "." || word.starts_with("./");
            let is_value = words.last().is_none_or(|flag| takes_value(flag));
            if !is_pattern || is_value {
                words.push(word.clone());
            } else if !words.iter().any(|own| own == package) {
                words.push(package.to_owned());
            }
        }
        words
    }
}

/// Whether the word is one of Go's flags that a file or a pattern follows.
fn takes_value(word: &str) -> bool {
    const FLAGS: [&str; 12] = [
        "C",
        "coverpkg",
        "exec",
        "modfile",
        "o",
        "outputdir",
        "overlay",
        "pgo",
        "pkgdir",
        "toolexec",
        "trace",
        "skip",
    ];
    let name = word.trim_start_matches('-').trim_start_matches("test.");
    word.starts_with('-')
        && !word.contains('=')
        && (FLAGS.contains(&name) || name.ends_with("profile"))
}

/// The target's name and its pattern, where Criterion's `--exact` cannot pick what it lists.
fn criterion_pattern(title: &str) -> Option<(&str, String)> {
    // The listing has `#2` after a title that came before, and the filter sees only ids.
    let unnumbered = title.rsplit_once(" #").filter(|(_, number)| number.parse::<u32>().is_ok());
    let id = unnumbered.map_or(title, |(id, _)| id);
    if let (Some(start), Some(_)) = (id.strip_suffix("..."), cut_id(id)) {
        Some((start, format!("^{}", escaped(start))))
    } else if id != title {
        Some((title, format!("{}|{}", exactly(id), exactly(title))))
    } else {
        // As it is, such a name would pass for an option.
        title.starts_with('-').then(|| (title, exactly(title)))
    }
}

/// A pattern for just this name.
fn exactly(name: &str) -> String {
    format!("^{}$", escaped(name))
}

/// The text as a pattern, in what POSIX and Go agree on.
fn escaped(text: &str) -> String {
    let spell = |c| r".[\()*+?{|^$".contains(c).then_some('\\').into_iter().chain([c]);
    text.chars().flat_map(spell).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_value_of_a_go_flag_is_no_package() {
        let suite =
            Suite::new(Harness::Go, ["go", "test", "-cpuprofile", "./cpu.out", "-v", "./a"]);
        assert_eq!(
            suite.without_go_packages("ex/a").join(" "),
            "go test -cpuprofile ./cpu.out -v ex/a"
        );
    }

    #[test]
    fn a_criterion_name_never_passes_for_an_option() {
        let suite = Suite::new(Harness::Criterion, ["./bench"]);
        let listed = "--test (x): benchmark\nsort/10: benchmark\n";
        let targets = suite.targets(listed, Path::new(""), |_| false).unwrap();
        assert_eq!(targets[0].arguments, ["./bench", "--bench", r"^--test \(x\)$"]);
        assert_eq!(targets[1].arguments, ["./bench", "--bench", "--exact", "sort/10"]);
    }

    #[test]
    fn a_criterion_title_that_is_no_id_is_picked_by_a_pattern() {
        let (suite, start) = (Suite::new(Harness::Criterion, ["./bench"]), "x".repeat(100));
        let listed = format!("{start}... #2: benchmark\na #2: benchmark\n");
        let targets = suite.targets(&listed, Path::new(""), |_| false).unwrap();
        assert_eq!((&targets[0].name, &targets[0].arguments[2]), (&start, &format!("^{start}")));
        assert!(crate::harness::families(&format!("{start}yz/1")).any(|family| family == start));
        assert_eq!(targets[1].arguments[2], "^a$|^a #2$");
    }
}
