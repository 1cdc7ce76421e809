//! `sbst java bisect`, its step and its batch, on a history with a bug and a commit that is broken.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

const SBST: &str = env!("CARGO_BIN_EXE_sbst");

struct History(TempDir);

impl History {
    /// `v1` does not compile, and `v3` brings the bug.
    fn new() -> Self {
        let history = Self(tempfile::tempdir().unwrap());
        let write = |name, text: &str| fs::write(history.0.path().join(name), text).unwrap();
        history.run("git", "init");
        let check = r#"if (Sum.of() != 2) throw new Error("<b>");"#;
        write(
            "Check.java",
            &format!("class Check {{ public static void main(String[] a) {{ {check} }} }}"),
        );
        for (at, sum) in ["2", "gone()", "1 + 1", "3", "4"].into_iter().enumerate() {
            write("Sum.java", &format!("class Sum {{ static int of() {{ return {sum}; }} }}"));
            for arguments in ["add .", &format!("commit -m v{at}"), &format!("tag v{at}")] {
                assert_eq!(history.run("git", arguments).0, 0);
            }
        }
        history
    }

    fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        let kept = std::env::vars_os().filter(|it| it.0 == "PATH" || it.0 == "JAVA_HOME");
        command.env_clear().envs(kept).env("XDG_CACHE_HOME", self.0.path().join(".cache"));
        // A kill leaves the scratch folder behind.
        command.env("TMPDIR", self.0.path());
        if program == "git" {
            command.args(["-c", "user.name=A", "-c", "user.email=a@example.org"]);
        }
        command
            .current_dir(&self.0)
            .args(arguments.split(' ').map(|it| if it == "sbst" { SBST } else { it }));
        command
    }

    /// The exit status, standard output and standard error.
    fn run(&self, program: &str, arguments: &str) -> (i32, String, String) {
        crate::parts_of(self.command(program, arguments).output().unwrap())
    }

    fn id(&self, revision: &str) -> String {
        self.run("git", &format!("rev-parse {revision}")).1.trim().into()
    }

    #[cfg(target_os = "linux")]
    fn has_scratch_folder(&self) -> bool {
        let mut entries = fs::read_dir(&self.0).unwrap().flatten();
        entries.any(|it| it.file_name().to_string_lossy().starts_with("sbst-"))
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

#[test]
#[ignore = "needs git and a JDK"]
fn a_killed_search_resumes() {
    let (history, call) = (History::new(), "java bisect --old v0 --new v4 --test Check::main");
    let mut first = history.command(SBST, call).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(first.stderr.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().ends_with(" pass")));
    first.kill().and_then(|()| first.wait()).unwrap();

    let (status, text, progress) = history.run(SBST, &format!("{call} --json --report page.html"));
    let document: Value = serde_json::from_str(&text).unwrap();
    assert_eq!((status, &document["first_changed"]), (0, &history.id("v3").into()));
    assert!(progress.contains("pass (from the earlier run)"), "{progress}");
    let page = history.read("page.html");
    assert!(page.contains("first fails at") && page.contains("&lt;b&gt;") && !page.contains("<b>"));
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs git and a JDK"]
fn a_hang_up_stops_a_search_cleanly_unless_it_is_ignored() {
    let history = History::new();
    for (handling, conclusion) in [("default", "stopped"), ("ignore", "both_pass")] {
        let call =
            format!("--{handling}-signal=HUP sbst java bisect --old v0 --new v2 --test Check");
        let mut search = history.command("env", &format!("{call} --json"));
        let mut search = search.stdout(Stdio::piped()).spawn().unwrap();
        while !history.has_scratch_folder() && search.try_wait().unwrap().is_none() {
            sleep(Duration::from_millis(5));
        }
        let hang_up = format!("kill -HUP {}", search.id());
        assert!(Command::new("sh").args(["-c", &hang_up]).status().unwrap().success());
        let document = search.wait_with_output().unwrap().stdout;
        assert_eq!(serde_json::from_slice::<Value>(&document).unwrap()["conclusion"], conclusion);
        assert!(!history.has_scratch_folder());
    }
}

#[test]
#[ignore = "needs git and a JDK"]
fn a_test_that_hangs_does_not_outlive_a_kill_for_long() {
    let (history, pause) = (History::new(), Duration::from_millis(20));
    let source = r#"class Check { public static void main(String[] a) throws Exception {
        new java.io.FileOutputStream(System.getProperty("mark")).write('x');
        for (int beat = 0; beat < 600; beat++) {
            Thread.sleep(100);
            new java.io.FileOutputStream(System.getProperty("mark"), true).write('x');
        }
    } }"#;
    let mark = history.0.path().join("mark");
    fs::write(history.0.path().join("Check.java"), source).unwrap();
    history.run("git", "commit --all -m hang");
    let mut step = history.command(SBST, "java bisect-step --test Check --timeout 3s");
    let mut step = step.arg(format!("--java-option=-Dmark={}", mark.display())).spawn().unwrap();
    while !mark.exists() && step.try_wait().unwrap().is_none() {
        sleep(pause);
    }
    step.kill().and_then(|()| step.wait()).unwrap();
    let mut beats = 0;
    while std::mem::replace(&mut beats, history.read("mark").len()) < beats {
        sleep(pause * 50);
    }
    assert!(beats < 100, "{beats}");
}

#[test]
#[ignore = "needs git and a JDK"]
fn a_step_serves_git_bisect_run_and_an_error_stops_it() {
    let (history, step) = (History::new(), "java bisect-step --test Check");
    for (arguments, status) in [
        ("--revision v1", 125),
        ("--revision v0 --fix", 1),
        ("--exception IllegalStateException", 125),
        ("--test-from HEAD~1", 128),
        ("--revision v9", 128),
        ("--no-such-option", 128),
        ("--java-option=-XX:+NoSuchOption", 128),
    ] {
        assert_eq!(history.run(SBST, &format!("{step} {arguments}")).0, status, "{arguments}");
    }
    history.run("git", "bisect start --no-checkout v4 v0");
    assert_eq!(history.run("git", &format!("bisect run sbst {step} --test-from v4")).0, 0);
    assert_eq!(history.id("refs/bisect/bad"), history.id("v3"));
}

#[test]
#[ignore = "needs git and a JDK"]
fn a_batch_writes_its_table_but_not_over_its_list() {
    let (history, list) = (History::new(), "folder,commit,test\n.,v0,Check\n.,v1,Check\n");
    fs::write(history.0.path().join("list.csv"), list).unwrap();
    let (status, _, error) = history.run(SBST, "java batch list.csv --out ./list.csv");
    assert!(status == 2 && error.contains("--out ./list.csv would overwrite the list"), "{error}");
    let (status, text, _) = history.run(SBST, "java batch list.csv --out table.csv");
    assert!(status == 1 && text.contains("1 pass, 0 fail, 1 undecided"), "{text}");
    assert_eq!((history.read("table.csv").lines().count(), &*history.read("list.csv")), (3, list));
    history.run(SBST, "java batch list.csv --out table.tsv");
    assert!(history.read("table.tsv").starts_with("name\tcommit\ttest\t"));
}
