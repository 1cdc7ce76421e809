//! `sbst tune`, on this machine and on a real Slurm.
#![cfg(unix)]

use std::collections::HashSet;
use std::fs;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

/// Only `big` cares for the population. A trial waits while there is a file `hold` and six have ended.
const GENERATOR: &str = r#"
while [ -e hold ] && [ "$(cat ended 2>/dev/null | wc -l)" -ge 6 ]; do touch waiting; sleep 0.05; done
echo "$2" >> ended
if [ "$1" = big ]; then echo "$3"; else echo 7; fi
"#;
const STUDY: &str = r#"
command = ["sh", "generate", "{subject}", "{seed}", "{population}"]
subjects = "subjects.csv"
slurm = { tasks = 2, options = ["--time=5"] }

[parameters]
population = { values = [4, 50, 200], default = 50 }
"#;

fn study() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let subjects = "subject,branches\nsmall,7\nbig,300\n";
    for (name, text) in [("generate", GENERATOR), ("study.toml", STUDY), ("subjects.csv", subjects)]
    {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn start(folder: &TempDir, arguments: &str) -> Child {
    let mut sbst = Command::new(env!("CARGO_BIN_EXE_sbst"));
    sbst.current_dir(folder).args(["tune"]).args(arguments.split(' ')).arg("--json");
    sbst.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn document(child: Child) -> Value {
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// Starts a study, and returns once a trial is held.
fn start_and_hold(folder: &TempDir, arguments: &str) -> Child {
    fs::write(folder.path().join("hold"), "").unwrap();
    let driver = start(folder, arguments);
    await_held_trial(folder);
    driver
}

fn await_held_trial(folder: &TempDir) {
    let (begun, path) = (Instant::now(), folder.path().join("waiting"));
    let _ = fs::remove_file(&path);
    while !path.exists() {
        assert!(begun.elapsed() < Duration::from_secs(120), "no trial was held");
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn release(folder: &TempDir) {
    fs::remove_file(folder.path().join("hold")).unwrap();
}

fn ended_seeds(folder: &TempDir) -> Vec<String> {
    fs::read_to_string(folder.path().join("ended")).unwrap().lines().map(String::from).collect()
}

fn output_of(line: &str) -> String {
    let words: Vec<_> = line.split(' ').collect();
    let output = Command::new(words[0]).args(&words[1..]).output().unwrap();
    assert!(output.status.success(), "{line}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_killed_study_resumes_to_the_result_of_an_unbroken_one() {
    let arguments = "run study.toml --trials 40 --dir state --threads 1 --report page.html";
    let whole = document(start(&study(), arguments));
    assert_eq!(whole["trials"], 40);
    assert_eq!(
        whole["configurations"],
        serde_json::json!({"small": {"population": 50}, "big": {"population": 200}})
    );
    assert_eq!(whole["held_out"]["gain"], 150.0);

    let folder = study();
    let mut driver = start_and_hold(&folder, arguments);
    driver.kill().and_then(|()| driver.wait()).unwrap();
    release(&folder);
    assert_eq!(document(start(&folder, arguments)), whole);
    // The held trial outlives its driver and ends unheard, so it alone is run twice.
    let seeds = ended_seeds(&folder);
    assert_eq!((seeds.len() <= 41, HashSet::<_>::from_iter(seeds).len()), (true, 40));
    assert!(
        fs::read_to_string(folder.path().join("page.html")).unwrap().contains("population=200")
    );

    fs::write(folder.path().join("study.toml"), STUDY.replace("200", "100")).unwrap();
    assert_eq!(start(&folder, arguments).wait_with_output().unwrap().status.code(), Some(2));
}

#[test]
fn an_interrupted_study_gives_what_it_has() {
    for signal in ["-INT", "-TERM"] {
        let folder = study();
        let driver = start_and_hold(&folder, "run study.toml --trials 40 --dir state --threads 1");
        output_of(&format!("kill {signal} {}", driver.id()));
        let tuned = document(driver);
        assert_eq!(
            (&tuned["trials"], &tuned["failures"], &tuned["stop"]),
            (&6.into(), &0.into(), &"cancelled".into())
        );
    }
}

#[test]
fn a_grid_trains_a_ranking_and_feeds_a_replay() {
    let folder = study();
    let rows: String =
        (0..12).map(|number| format!("c{number},{},{}\n", 10 * number, number % 3)).collect();
    fs::write(folder.path().join("subjects.csv"), format!("class,branches,loops\n{rows}")).unwrap();
    fs::write(folder.path().join("generate"), "echo $((${1#c} * ($3 / 50) * ($3 / 50)))").unwrap();
    document(start(&folder, "run study.toml --trials 72 --dir state --strategy grid"));

    let by_size = document(start(&folder, "rank subjects.csv"));
    assert_eq!(
        by_size["order"][0],
        serde_json::json!({"subject": "c11", "predicted_gain": null, "branches": 110.0})
    );
    let learning = "rank subjects.csv --runs state/trials.csv --ranker linear --keep 1 --splits 4 --save model --report rank.html";
    let learned = document(start(&folder, learning));
    assert_eq!(
        (&learned["importances"][0][0], &learned["scores"][2]["auc_ratio"]),
        (&"branches".into(), &1.0.into())
    );
    assert_eq!(
        document(start(&folder, "rank subjects.csv --model model"))["order"],
        learned["order"]
    );

    let replay = "replay state/trials.csv --parameter population=50 --features subjects.csv --trials 30 --splits 4 --report replay.html";
    let scores = &document(start(&folder, replay))["scores"];
    assert!(scores[0]["mean"].as_f64() > scores[1]["mean"].as_f64(), "{scores}");
}

#[test]
#[ignore = "needs a running Slurm, such as that of .ci/with-slurm"]
fn on_slurm_a_study_survives_its_driver_a_requeue_and_a_cancellation() {
    let arguments = "run study.toml --trials 12 --dir state";
    let whole = document(start(&study(), arguments));
    let (folder, arguments) = (study(), &format!("{arguments} --slurm"));
    let mut driver = start_and_hold(&folder, arguments);
    driver.kill().and_then(|()| driver.wait()).unwrap();

    // The next driver finds the array waiting in the queue, as after a preemption.
    let name = fs::read_to_string(folder.path().join("state/slurm/job-name")).unwrap();
    let jobs =
        |states: &str| output_of(&format!("squeue -h -r -o %i -t {states} -n {}", name.trim()));
    let preempted = jobs("running").lines().last().unwrap().to_owned();
    output_of(&format!("scontrol requeuehold {preempted}"));
    let driver = start(&folder, arguments);
    std::thread::sleep(Duration::from_secs(2));
    assert!(
        jobs("pending,completing").contains(&preempted)
            && jobs("pending,running,completing").lines().count() <= 2
    );

    output_of(&format!("scancel --name {}", name.trim()));
    await_held_trial(&folder);
    release(&folder);
    assert_eq!(document(driver), whole);
    assert_eq!(ended_seeds(&folder).len(), 12);
    assert_eq!(jobs("pending,running"), "");
}

#[test]
#[ignore = "needs a running Slurm, such as that of .ci/with-slurm"]
fn on_slurm_a_refusal_and_tasks_that_cannot_start_are_explained() {
    for (from, to, words) in [
        ("--time=5", "--partition=none", "sbatch failed"),
        ("\"sh\"", "\"./missing\"", "cannot run"),
    ] {
        let folder = study();
        fs::write(folder.path().join("study.toml"), STUDY.replace(from, to)).unwrap();
        let output = start(&folder, "run study.toml --trials 1 --dir state --slurm")
            .wait_with_output()
            .unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains(words), "{output:?}");
    }
}

/// Stand-ins for a Slurm whose cluster `far` runs a job only once it has been asked about it twice.
const FAR_SBATCH: &str = r#"#!/bin/sh
echo submitted >> submissions
while [ "$1" != --chdir ]; do shift; done
folder=$2; shift 2
echo "cd '$folder' && SLURM_ARRAY_TASK_ID=0 sh $*" > job
"#;
const FAR_SQUEUE: &str = r#"#!/bin/sh
case "$*" in *--clusters=far*) echo "CLUSTER: far";; *) exit 0;; esac
if [ -e asked ]; then sh job >&2; rm job asked; elif [ -e job ]; then touch asked; echo 1_0; fi
"#;

#[test]
fn jobs_on_another_cluster_are_waited_for() {
    use std::os::unix::fs::PermissionsExt;

    for (options, variable) in
        [(r#""--clusters=far""#, ""), (r#""-M", "near,far""#, ""), ("", "far")]
    {
        let folder = study();
        fs::write(folder.path().join("study.toml"), STUDY.replace(r#""--time=5""#, options))
            .unwrap();
        for (name, script) in [("sbatch", FAR_SBATCH), ("squeue", FAR_SQUEUE)] {
            fs::write(folder.path().join(name), script).unwrap();
            fs::set_permissions(folder.path().join(name), fs::Permissions::from_mode(0o755))
                .unwrap();
        }
        let path = format!("{}:{}", folder.path().display(), std::env::var("PATH").unwrap());
        let mut sbst = Command::new(env!("CARGO_BIN_EXE_sbst"));
        sbst.current_dir(&folder).env("PATH", path).env("SBATCH_CLUSTERS", variable);
        let output =
            sbst.args("tune run study.toml --trials 1 --dir state --slurm".split(' ')).output();
        assert!(output.as_ref().unwrap().status.success(), "{output:?}");
        assert_eq!(fs::read_to_string(folder.path().join("submissions")).unwrap(), "submitted\n");
    }
}

#[test]
fn runs_of_two_days_are_pooled_or_kept_apart_as_told() {
    let folder = study();
    let rows: String = (0..24)
        .map(|row| {
            format!("c{},{},{},{}\n", row / 4, row / 4 + 1, ["mon", "tue"][row % 2], row * row)
        })
        .collect();
    fs::write(folder.path().join("runs.csv"), format!("class,branches,day,score\n{rows}")).unwrap();
    let rank = "rank subjects.csv --runs runs.csv --features features.csv --splits 0";
    fs::write(folder.path().join("features.csv"), "class,loc\nc0,1\n").unwrap();
    let said = || String::from_utf8(start(&folder, rank).wait_with_output().unwrap().stderr);
    let note = said().unwrap();
    assert!(note.contains("`day` varies, and is taken as a parameter"), "{note}");

    // A budget changes what a score means, so the user must say what it is.
    let table = format!("class,branches,budget,score\n{rows}");
    fs::write(folder.path().join("runs.csv"), table).unwrap();
    let refusal = said().unwrap();
    for way in ["--subject", "--pool"] {
        assert!(refusal.contains(&format!("`{way} budget`")), "{refusal}");
        let ranking = document(start(&folder, &format!("{rank} {way} budget")));
        assert_eq!(ranking["order"][0]["subject"], "big");
    }
}

#[test]
#[ignore = "needs a running Slurm, such as that of .ci/with-slurm"]
fn on_slurm_any_list_of_commands_runs() {
    use tuning_gain::execute::{Batch, Program, SlurmSettings};

    let (folder, mut settings) = (study(), SlurmSettings::default());
    settings.tasks = 2;
    let programs = ["echo 0", "exit 1", "ls study.toml"]
        .map(|script| Program::new(["sh", "-c", script]).directory(folder.path()));
    let worker = [env!("CARGO_BIN_EXE_sbst"), "tune", "task"];
    let ran = Batch::new(programs).run_on_slurm(settings, worker, &folder).unwrap();
    let ended = ran.ended.iter().flatten().map(|ended| (&*ended.stdout, ended.failure.is_some()));
    assert_eq!(Vec::from_iter(ended), [("0\n", false), ("", true), ("study.toml\n", false)]);
}
