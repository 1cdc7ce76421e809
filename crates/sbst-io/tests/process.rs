//! Child processes.
#![cfg(all(unix, feature = "process"))]

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use sbst_io::process::{Ending, run};
use sbst_traits::Observer;

fn script(text: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", text, "sh"]);
    command
}

#[test]
fn arguments_stay_text_and_both_streams_come_back() {
    let mut command = script(r#"printf '%s\377' "$1"; cat; echo oh >&2; exit 3"#);
    let finished = run(command.arg("$(id); *"), None, &()).unwrap();
    assert_eq!((&*finished.stdout, &*finished.stderr), ("$(id); *\u{fffd}", "oh\n"));
    assert!(matches!(finished.ending, Ending::Exited(status) if status.code() == Some(3)));
}

#[test]
fn a_missing_program_is_named() {
    let error = run(&mut Command::new("./no such program"), None, &()).unwrap_err();
    assert!(error.to_string().starts_with("cannot run `./no such program`"), "{error}");
}

#[test]
fn a_timeout_stops_the_process() {
    let finished = run(&mut script("sleep 60"), Some(Duration::from_millis(20)), &()).unwrap();
    assert_eq!(finished.ending, Ending::TimedOut);
}

struct CancelsOnceThereIs<'a>(&'a Path);

impl Observer for CancelsOnceThereIs<'_> {
    fn cancelled(&self) -> bool {
        self.0.exists()
    }
}

/// Starts a grandchild through `launcher`, has `stop` end the script once the grandchild runs, and
/// returns what the grandchild said.
fn last_words_of_grandchild(
    launcher: &str,
    stop: impl FnOnce(&mut Command, &Path) + Send,
) -> String {
    let folder = tempfile::tempdir().unwrap();
    let [pipe, ready] = ["pipe", "ready"].map(|name| folder.path().join(name));
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let mut command = script(&format!(
        r#"trap '' TERM; {launcher} sh -c ': >"$0"; sleep 20; echo survived' "$2" >"$1" & wait"#
    ));
    command.arg(&pipe).arg(&ready);
    std::thread::scope(|scope| {
        scope.spawn(|| stop(&mut command, &ready));
        // The pipe ends when its last writer is gone.
        std::fs::read_to_string(&pipe).unwrap()
    })
}

/// The ways to stay in the process group and to leave it.
const LAUNCHERS: &[&str] = if cfg!(target_os = "linux") {
    &["", "env -i", "setsid", "timeout 60"]
} else {
    &["", "env -i"]
};

#[test]
fn a_grandchild_that_ignores_sigterm_ends_too() {
    for launcher in LAUNCHERS {
        let heard = last_words_of_grandchild(launcher, |command, ready| {
            let finished = run(command, None, &CancelsOnceThereIs(ready)).unwrap();
            assert_eq!(finished.ending, Ending::Cancelled);
        });
        assert_eq!(heard, "", "{launcher}");
    }
}

#[test]
fn a_grandchild_does_not_outlive_a_killed_caller() {
    const ARGUMENTS: &str = "ARGUMENTS_OF_SH";
    // The test starts itself again, as the caller that is killed.
    if let Ok(arguments) = std::env::var(ARGUMENTS) {
        run(Command::new("sh").args(arguments.lines()), None, &()).unwrap();
        return;
    }
    for launcher in LAUNCHERS {
        let heard = last_words_of_grandchild(launcher, |command, ready| {
            let arguments: Vec<_> = command.get_args().collect();
            let mut caller = Command::new(std::env::current_exe().unwrap())
                .arg("a_grandchild_does_not_outlive_a_killed_caller")
                .env(ARGUMENTS, arguments.join("\n".as_ref()))
                .stdout(Stdio::null())
                .spawn()
                .unwrap();
            while !ready.exists() {
                std::thread::sleep(Duration::from_millis(5));
            }
            caller.kill().unwrap();
            caller.wait().unwrap();
        });
        assert_eq!(heard, "", "{launcher}");
    }
}
