#![cfg(unix)]

use std::time::Duration;

use tuning_gain::execute::{Batch, Program};
use tuning_gain::*;

use crate::{assert_refused, folder_with};

fn shell(script: &str) -> Program {
    Program::new(["sh", "-c", script])
}

#[test]
fn each_program_of_a_list_ends_in_its_own_way() {
    let folder = folder_with(&[("word", "here")]);
    let programs = [
        shell("cat word").directory(folder.path()),
        shell("echo sorry >&2; exit 3"),
        shell("sleep 600").timeout(Duration::from_millis(10)),
        Program::new(["./no-such-program"]),
        Program::new([""; 0]),
    ];
    let ran = Batch::new(programs).threads(3).run().unwrap();
    assert_eq!(ran.stop, StopReason::Converged);
    let ended: Vec<_> = ran.ended.into_iter().map(Option::unwrap).collect();
    assert_eq!((&*ended[0].stdout, &ended[0].failure), ("here", &None));
    assert_eq!(ended[1].stderr, "sorry\n");
    assert!(ended[1..].iter().all(|ended| ended.failure.is_some()), "{ended:?}");
}

#[test]
fn a_batch_that_is_stopped_keeps_what_has_ended() {
    let token = CancelToken::default();
    let observer = (|_: &Progress<'_>| token.cancel(), token.clone());
    let batch = Batch::new([shell("true"), shell("sleep 600"), shell("true")]);
    let ran = batch.clone().threads(2).observer(&observer).run().unwrap();
    let has_ended: Vec<_> = ran.ended.iter().map(Option::is_some).collect();
    assert_eq!((ran.stop, has_ended), (StopReason::Cancelled, vec![true, false, false]));

    let late = batch.clone().budget(Budget::time(Duration::ZERO)).run().unwrap();
    assert_eq!(late.stop, StopReason::Time);
    assert_refused(batch.budget(Budget::evaluations(1)).run(), "a time alone");
}

#[test]
fn a_task_of_format_1_is_run_and_one_of_a_later_release_is_not() {
    let task = r#"{"version":1,"command":{"arguments":["echo","{size}"],"preset":null,"directory":"/","suites":null,"timeout":null},"trials":[{"id":4,"subject":"a","seed":1,"values":{"size":7},"cost":1.0}]}"#;
    let later = task.replace(r#""version":1"#, r#""version":3"#);
    let folder = folder_with(&[("old.json", task), ("later.json", &later)]);
    execute::Slurm::run_task(folder.path().join("old.json")).unwrap();
    let results = std::fs::read_to_string(folder.path().join("old.results")).unwrap();
    assert_eq!(results, "[4,{\"score\":7.0}]\n");
    assert_refused(execute::Slurm::run_task(folder.path().join("later.json")), "a newer release");
}
