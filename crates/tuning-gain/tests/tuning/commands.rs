#![cfg(unix)]

use std::fs;
use std::path::Path;
use std::sync::Mutex;

use tuning_gain::execute::{Command, Preset};
use tuning_gain::*;

use crate::{assert_refused, folder_with};

const PARAMETERS: &str = "[parameters]\npopulation = { values = [4, 50, 200], default = 50 }\n";

fn study(script: &str, settings: &str, subjects: &str) -> tempfile::TempDir {
    let command =
        r#"command = ["sh", "generate", "{subject}", "{population}", "{output}", "{seed}"]"#;
    let study = format!("{command}\nsubjects = \"subjects.csv\"\n{settings}\n{PARAMETERS}");
    folder_with(&[
        ("generate", script),
        ("study.toml", &study),
        ("subjects.csv", &format!("subject\n{subjects}\n")),
    ])
}

fn run(folder: &Path, trials: u64) -> Result<Tuned> {
    Study::read(folder.join("study.toml"), folder.join("state"))?.run(Budget::evaluations(trials))
}

#[test]
fn only_the_best_suite_is_kept_and_a_name_is_never_more_than_text() {
    let names = ["../../up", "a b $(touch gone) {seed}", ".."];
    let folder = study(
        "printf %s \"$1 $2\" > \"$3/tests\"; echo working; echo \" $2 \"; echo",
        "",
        &names.join("\n"),
    );
    let tuned = run(folder.path(), 20).unwrap();
    for (subject, name) in tuned.subjects.iter().zip(names) {
        let suite = subject.best_suite.as_ref().unwrap();
        assert_eq!(fs::read_to_string(suite.join("tests")).unwrap(), format!("{name} 200"));
        assert_eq!(fs::read_dir(suite.parent().unwrap()).unwrap().count(), 1);
        assert_eq!(suite.parent().unwrap().parent().unwrap(), folder.path().join("state/suites"));
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 4);
}

#[test]
fn each_way_of_failing_is_recorded_with_its_cause() {
    let script = "case $1 in status) echo 5; exit 3;; words) echo done;; nan) echo nan;; \
                  slow) (sleep 2; touch survived) & wait;; *) echo 1;; esac";
    let folder =
        study(script, "timeout = \"1s\"\nstrategy = \"grid\"", "fine\nstatus\nwords\nnan\nslow");
    assert_eq!(run(folder.path(), 5).unwrap().failures, 4);
    let table = fs::read_to_string(folder.path().join("state/trials.csv")).unwrap();
    for cause in ["exit status: 3 (5)", "not a number (done)", "the score is NaN", "it timed out"] {
        assert!(table.contains(cause), "{table}");
    }
    std::thread::sleep(std::time::Duration::from_millis(1_500));
    assert!(!folder.path().join("survived").exists());
}

#[test]
fn a_bad_study_is_refused_before_anything_is_stored() {
    let refused = |from: &str, to: &str, words: &str| {
        let folder = study("echo 1", "", "a");
        let path = folder.path().join("study.toml");
        fs::write(&path, fs::read_to_string(&path).unwrap().replace(from, to)).unwrap();
        assert_refused(run(folder.path(), 1), words);
        assert!(!folder.path().join("state").exists());
    };
    refused("{population}", "{populaton}", "{populaton}, but must be one of");
    refused("{population}", "50", "would change nothing");
    refused("default = 50", "default = 5", "`5` is not one of [4, 50, 200]");
    refused("default = 50", "defualt = 50", "line 5: unknown field `defualt`");
    refused("values = [4, 50, 200]", "min = 4", "either `values`, or");
    refused("subjects.csv", "missing.csv", "cannot read");
    refused("[parameters]", "strategy = \"best\"\n[parameters]", "one of adaptive,");
}

#[test]
fn a_study_does_not_go_on_with_another_generator() {
    let folder = study("echo 1", "", "a");
    let (script, record) =
        (folder.path().join("generate"), folder.path().join("state/generator-checksums.json"));
    run(folder.path(), 4).unwrap();
    fs::write(&script, "echo 2").unwrap();
    assert_refused(run(folder.path(), 8), "`generate` has changed");
    fs::write(&script, "echo 1").unwrap();
    assert_eq!(run(folder.path(), 8).unwrap().trials, 8);

    // A folder of release 0.1 has no record either.
    fs::remove_file(record).unwrap();
    fs::write(&script, "echo 'echo 1000' > next$4; mv next$4 generate; echo 1").unwrap();
    assert_refused(run(folder.path(), 20), "`generate` has changed");
    let table = fs::read_to_string(folder.path().join("state/trials.csv")).unwrap();
    assert_eq!(table.lines().count(), 1 + 8);
}

#[test]
fn a_module_or_class_that_the_command_names_may_not_change() {
    for (arguments, file) in [
        ("'-m', 'gen'", "gen.py"),
        ("'-m', 'gen'", "gen/inner/search.py"),
        ("'-m', 'gen.main'", "gen/search.py"),
        ("'pkg.Main'", "pkg/Main$1.class"),
        ("'-cp', 'lib:classes', 'pkg.Main'", "classes/pkg/Main.class"),
    ] {
        let study = format!(
            "command = ['sh', '-c', 'date > gen/log; echo 1', '{{population}}', {arguments}]\nsubjects = 'subjects.csv'\n{PARAMETERS}"
        );
        let folder = folder_with(&[("study.toml", &study), ("subjects.csv", "subject\na\n")]);
        let write = |name: &str, text: &str| {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        };
        for name in ["gen/log", "gen/main.py", "pkg/Main.class", file] {
            write(name, "old");
        }
        for trials in [4, 8] {
            assert_eq!(run(folder.path(), trials).unwrap().trials as u64, trials);
        }
        write(file, "new");
        assert_refused(run(folder.path(), 12), &format!("`{file}` has changed"));
    }
}

#[test]
fn an_input_of_the_command_may_not_change_but_its_log_may() {
    let study = format!(
        "command = ['sh', '-c', 'echo {{population}} >> log; cat level']\nsubjects = 'subjects.csv'\n{PARAMETERS}"
    );
    let folder = folder_with(&[
        ("study.toml", &study),
        ("subjects.csv", "subject\na\n"),
        ("log", ""),
        ("level", "1"),
    ]);
    for trials in [4, 8] {
        assert_eq!(run(folder.path(), trials).unwrap().trials as u64, trials);
    }
    fs::write(folder.path().join("level"), "2").unwrap();
    assert_refused(run(folder.path(), 12), "`level` has changed");
}

#[test]
fn a_warm_start_pools_over_a_former_parameter_only_if_told() {
    for (pool, is_read) in [("", false), ("warm_start_pool = ['mode']", true)] {
        let folder = study("echo 1", &format!("warm_start = 'old.csv'\n{pool}"), "a");
        fs::write(
            folder.path().join("old.csv"),
            "subject,population,mode,score\nb,4,on,1\nb,4,off,5\n",
        )
        .unwrap();
        match run(folder.path(), 1) {
            tuned if is_read => assert_eq!(tuned.unwrap().trials, 1),
            refusal => assert_refused(refusal, "warm_start_pool = [\"mode\"]"),
        }
    }
}

fn line_of(preset: Preset, changes: impl IntoIterator<Item = Parameter>) -> String {
    let space = preset.space(changes).unwrap();
    let (command, line) =
        (Command::with_preset(preset, ["start"], &space).unwrap(), Mutex::new(String::new()));
    let note = |trial: &Trial| {
        let words = command.line(trial, Path::new("OUT"))?;
        *line.lock().unwrap() = words.join(" ").replace(&trial.seed.to_string(), "SEED");
        Ok::<_, Error>(0.0)
    };
    Tuner::new(space, Subjects::new(["a.B"]).unwrap()).run(note, Budget::evaluations(1)).unwrap();
    line.into_inner().unwrap()
}

#[test]
fn evosuite_gets_its_own_options() {
    assert_eq!(Preset::EvoSuite.space([]).unwrap().grid().unwrap().len(), 600);
    assert_eq!(
        line_of(Preset::EvoSuite, []),
        "start -generateSuite -class a.B -seed SEED -Dreport_dir=OUT -Dtest_dir=OUT \
         -Doutput_variables=TARGET_CLASS,Total_Branches,Covered_Branches,Total_Time -Dalgorithm=MONOTONIC_GA \
         -Dcrossover_rate=0.75 -Dpopulation=50 -Delite=1 -Dselection_function=RANK -Drank_bias=1.7 -Dsearch_budget=120"
    );
    let one = |name: &str, value: Value| Parameter::values(name, [value.clone()], value);
    let line = line_of(
        Preset::EvoSuite,
        [
            one("population", 30.into()),
            one("elitism", 0.1.into()),
            one("selection", "tournament-10".into()),
            one("parent_check", false.into()),
        ],
    );
    assert!(line.ends_with("-Delite=3 -Dselection_function=TOURNAMENT -Dtournament_size=10 -Dsearch_budget=120 -Dparent_check=false"), "{line}");
    assert!(
        line_of(Preset::EvoSuite, [one("selection", "roulette".into())])
            .contains("-Dselection_function=ROULETTEWHEEL -Dsearch")
    );
    let space = Preset::Pynguin.space([one("selection", "roulette".into())]).unwrap();
    assert_refused(Command::with_preset(Preset::Pynguin, ["start"], &space), "`roulette` is not");
}

#[test]
fn evosuites_score_is_its_last_covered_branches_and_a_silent_crash_has_none() {
    let header = "TARGET_CLASS,Covered_Goals,Total_Branches,Covered_Branches\n";
    let score = |text: &str| Preset::EvoSuite.score(folder_with(&[("statistics.csv", text)]));
    assert_eq!(score(&format!("{header}A,9,30,8\nA,26,30,25\n")).unwrap(), 25.0);
    assert_refused(score(header), "no row");
    assert_refused(Preset::EvoSuite.score(folder_with(&[])), "cannot read");
}

#[test]
#[ignore = "needs Pynguin, with PYNGUIN_DANGER_AWARE set"]
fn pynguin_is_tuned_for_real() {
    let study = r#"
        preset = "pynguin"
        command = ["pynguin", "--project-path=.", "--assertion-generation=NONE"]
        subjects = "subjects.csv"
        strategy = "grid"
        parameters.seconds = { values = [1], default = 1 }
        parameters.selection = { values = ["rank-1.2", "tournament-2", "random"], default = "random" }
        parameters.population = { values = [4], default = 4 }
        parameters.crossover_rate = { values = [0.5], default = 0.5 }
        parameters.elitism = { values = [0.5], default = 0.5 }
    "#;
    let sign = "def sign(x: int) -> int:\n    if x < 0:\n        return -1\n    return 1\n";
    let never =
        "def never(x: int) -> bool:\n    if x != x:\n        return True\n    return False\n";
    let files = [
        ("study.toml", study),
        ("subjects.csv", "subject\nsign\nnever\n"),
        ("sign.py", sign),
        ("never.py", never),
    ];
    let folder = folder_with(&files);
    let tuned = run(folder.path(), 6).unwrap();
    assert_eq!((tuned.trials, &tuned.first_failure), (6, &None));
    assert_eq!([0, 1].map(|subject| tuned.subjects[subject].best_score), [Some(3.0), Some(2.0)]);
    let suite = tuned.subjects[0].best_suite.as_ref().unwrap();
    assert!(fs::read_to_string(suite.join("test_sign.py")).unwrap().contains("def test_"));
    let settings = fs::read_to_string(suite.join("pynguin-config.toml")).unwrap();
    for setting in [
        "elite = 2",
        "population = 4",
        "crossover_rate = 0.5",
        "\"WHOLE_SUITE\"",
        "maximum_search_time = 1",
    ] {
        assert!(settings.contains(setting), "{setting}");
    }
}
