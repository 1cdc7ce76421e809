//! A writer that dies in the middle of a file, or finds the disk full, loses nothing.

use crate::{Folder, STUDY, gzip};

/// The system ends a process at the write that takes a file past this many blocks of 512 bytes.
fn killed_at(blocks: usize) -> String {
    format!("ulimit -c 0; ulimit -f {blocks}")
}

/// With the signal ignored, that write fails, as on a full disk.
fn full_at(blocks: usize) -> String {
    format!("trap '' XFSZ; ulimit -f {blocks}")
}

#[test]
fn a_replaced_file_is_the_old_one_until_the_new_one_is_whole() {
    let rows = |row: fn(u32) -> String| (0..400).map(row).collect::<String>();
    let results = rows(|n| format!("Benchmark{n} 1 {} ns/op\n", n * n % 977 + 1));
    let runs = rows(|n| format!("c{},{},{},{}\n", n / 10, n % 2, n * n % 17, n / 10 + 1));
    let classes = rows(|n| format!("class C{n} {{ }}\n"));
    let folder = Folder::with(&[
        ("results.txt", &results),
        ("model.qubo", "p qubo 0 400 1 0\n0 0 -1\n"),
        ("runs.csv", &format!("subject,size,score,branches\n{runs}")),
        ("subjects.csv", &format!("subject,branches\n{}", rows(|n| format!("c{n},{}\n", n + 1)))),
        ("C.java", &classes),
        (
            "metadata.csv",
            &format!("instances,feature_a,algo_b\n{}", rows(|n| format!("c{n},{n},1\n"))),
        ),
    ]);
    for (call, file) in [
        ("bench record {} results.txt --version 1", "history.csv"),
        ("bench record {} results.txt --version 1", "history.csv.gz"),
        ("anneal model.qubo --reads 1 --samples {}", "samples.json"),
        ("anneal model.qubo --reads 1 --report {}", "page.html"),
        (
            "tune rank subjects.csv --runs runs.csv --ranker forest --splits 1 --save {}",
            "gain.json",
        ),
        ("java metrics . --out {}", "metrics.csv"),
        ("isa metadata.csv --minimize --folds 0 --out space", "space/coordinates.csv"),
    ] {
        let call = call.replace("{}", file);
        folder.run(&call);
        let stored = std::fs::read(folder.path(file)).unwrap();
        assert_eq!(stored.starts_with(&gzip(b"")[..2]), file.ends_with(".gz"));
        folder.run_after(&full_at(1), &call).assert_refused(&format!("cannot write {file}"));
        assert_eq!(folder.run_after(&killed_at(1), &call).status, None, "{call}");
        assert!(std::fs::read(folder.path(file)).unwrap() == stored, "{call}");
        folder.run(&call);
    }
}

#[test]
fn a_study_whose_journal_was_torn_resumes_to_the_same_trials() {
    let folder = Folder::with(&[("study.toml", STUDY), ("subjects.csv", "subject\na\nb\n")]);
    let call = |state| format!("tune run study.toml --trials 160 --threads 1 --dir {state}");
    folder.run(&call("whole"));
    let mut kept = String::new();
    // Each trial checks that there is room for eight blocks of output.
    for blocks in 9..=12 {
        if blocks % 2 == 0 {
            folder.run_after(&full_at(blocks), &call("torn")).assert_refused("journal.jsonl");
        } else {
            assert_eq!(folder.run_after(&killed_at(blocks), &call("torn")).status, None);
        }
        let journal = folder.read("torn/journal.jsonl");
        assert!(journal.len() == 512 * blocks && journal.starts_with(&kept));
        kept = journal[..=journal.rfind('\n').unwrap()].to_owned();
    }
    folder.run(&call("torn"));
    assert_eq!(folder.read("torn/trials.csv"), folder.read("whole/trials.csv"));
}

#[test]
fn a_trial_whose_output_finds_no_room_is_not_recorded() {
    let study = STUDY.replace("echo $1", "seq 1000; echo $1");
    let folder = Folder::with(&[("study.toml", &study), ("subjects.csv", "subject\na\nb\n")]);
    let call = "tune run study.toml --trials 4 --dir state";
    folder.run_after(&full_at(4), call).assert_refused("its output cannot be kept in");
    folder.run(call);
    let journal = folder.read("state/journal.jsonl");
    assert!(journal.contains("score") && !journal.contains("failure"), "{journal}");
}

#[test]
#[cfg(target_os = "linux")]
fn output_to_a_full_disk_is_an_error() {
    let call = "optimize --problem zdt1 --evaluations 200 --json";
    let ended = Folder::with(&[]).run_after("exec >/dev/full", call);
    ended.assert_refused("cannot write to standard output");
}

#[test]
fn no_output_replaces_an_input() {
    let files =
        [("model.qubo", "p qubo 0 1 1 0\n0 0 -1\n"), ("model.json", "0 0 -1\n"), ("runs.csv", "x")];
    let folder = Folder::with(&files);
    for call in [
        "anneal model.qubo --samples model.qubo",
        "anneal model.json --samples ./model.json",
        "tune rank runs.csv --runs runs.csv --save runs.csv",
    ] {
        folder.run_after(":", call).assert_refused("overwritten");
    }
    assert!(files.iter().all(|(name, text)| folder.read(name) == *text));
}
