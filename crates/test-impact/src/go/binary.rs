//! A package's test binary, which runs each test in a process of its own.
//!
//! Go counts blocks for a whole process. A process for each test also shows what a test owes to
//! work that is done only once, such as under a `sync.Once`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use super::flags::split_pattern;
use crate::context::{Context, Waited};
use crate::{Error, Result, Status};

/// `go test -exec` calls this in place of each binary, which it would then remove.
pub const KEEPER: &str = r#"folder=$(mktemp -d "${0%/*}/binaries/XXXXXXXX") || exit
ln "$1" "$folder" 2>/dev/null || cp "$1" "$folder" || exit
printf '%s\0' "$(pwd -P)" "$PATH" "$@" >"$folder/call"
"#;
/// The flags that we set anew for each test.
const OUR_FLAGS: [&str; 4] =
    ["-test.coverprofile=", "-test.gocoverdir=", "-test.run=", "-test.testlogfile="];

pub struct Binary {
    /// The package's folder, without symbolic links.
    pub folder: PathBuf,
    program: PathBuf,
    search_path: String,
    arguments: Vec<String>,
    /// The user's `-run`, for top-level tests and for those below.
    pattern: (String, String),
}

/// One test's process.
pub struct Attempt {
    pub status: Status,
    pub seconds: f64,
    pub printed: String,
    pub profile: String,
    pub log: String,
}

impl Binary {
    /// The binary that [`KEEPER`] has left in `place`.
    pub fn kept_in(place: &Path) -> Result<Self> {
        let call =
            fs::read_to_string(place.join("call")).map_err(|cause| Error::file(place, cause))?;
        let mut words = call.split_terminator('\0').map(String::from);
        let [folder, search_path, program] = [(); 3].map(|()| words.next().unwrap_or_default());
        let mut arguments: Vec<_> = words.collect();
        let pattern = arguments.iter().rev().find_map(|word| word.strip_prefix("-test.run="));
        let (top, below) = split_pattern(pattern.unwrap_or_default()).ok_or(Error::Unwatchable(
            "a -run pattern with both `|` and `/` cannot be narrowed".into(),
        ))?;
        let pattern = (top.into(), below.into());
        arguments.retain(|word| !OUR_FLAGS.iter().any(|flag| word.starts_with(flag)));
        let program = place.join(Path::new(&program).file_name().unwrap_or_default());
        Ok(Self { folder: folder.into(), program, search_path, arguments, pattern })
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.arguments.iter().any(|word| word.starts_with(flag) && !word.ends_with("=false"))
    }

    fn command(&self, flags: &[String]) -> Command {
        let mut command = Command::new(&self.program);
        command.args(flags).args(&self.arguments).current_dir(&self.folder);
        command.env("PWD", &self.folder).env("PATH", &self.search_path);
        command.env("GOCOVERDIR", self.program.parent().unwrap_or(&self.program));
        command
    }

    /// The lines that the binary prints as its list, or else how it failed to start.
    pub fn list(&self, context: &Context<'_>) -> Result<Result<String, String>> {
        let pattern = if self.pattern.0.is_empty() { "." } else { &self.pattern.0 };
        let answer = context.ask(&mut self.command(&[format!("-test.list={pattern}")]));
        // It may be built for another system, or lie where no program may run.
        let answer = answer.map_err(|error| Error::Unwatchable(error.to_string()))?;
        Ok(if answer.succeeded() { Ok(answer.stdout) } else { Err(answer.stdout + &answer.stderr) })
    }

    /// `None` if the run was stopped.
    pub fn run(&self, context: &Context<'_>, test: &str) -> Result<Option<Attempt>> {
        let [printed, profile, log] =
            ["printed", "profile", "log"].map(|name| self.program.with_file_name(name));
        let mut flags = vec![
            format!("-test.run=^{test}${}", self.pattern.1),
            format!("-test.coverprofile={}", profile.display()),
            format!("-test.testlogfile={}", log.display()),
        ];
        // Only then does Go say that a test was skipped, and so covers nothing.
        flags.extend(context.wants_branches.then(|| "-test.v".into()));
        let files = File::create(&printed).and_then(|file| Ok((file.try_clone()?, file)));
        let (out, error) = files.map_err(|cause| Error::file(&printed, cause))?;
        let start = Instant::now();
        let mut program = context
            .start_with(&mut self.command(&flags), |own| _ = own.stdout(out).stderr(error))?;
        let Waited::Exited(exit) = program.wait(&context.deadline) else { return Ok(None) };
        let seconds = start.elapsed().as_secs_f64();
        let [printed, profile, log] = [printed, profile, log].map(|path| {
            let text = String::from_utf8_lossy(&fs::read(&path).unwrap_or_default()).into_owned();
            _ = fs::remove_file(path);
            text
        });
        let is_skipped =
            printed.contains(&format!("--- SKIP: {test} ")) || printed.contains(NO_TESTS);
        let status = match (exit.success(), is_skipped) {
            (false, _) => Status::Failed,
            (true, true) => Status::Skipped,
            (true, false) => Status::Passed,
        };
        let printed = printed.split_inclusive('\n').filter(|line| !is_verdict(line)).collect();
        Ok(Some(Attempt { status, seconds, printed, profile, log }))
    }
}

const NO_TESTS: &str = "testing: warning: no tests to run";

/// Whether this line speaks for the whole process, where one verdict is wanted for the package.
fn is_verdict(line: &str) -> bool {
    let line = line.trim_start_matches('\x16').trim_end();
    matches!(line, "PASS" | "FAIL" | NO_TESTS)
        || line.starts_with("coverage: ") && line.contains("statements")
}
