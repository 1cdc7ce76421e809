//! What one call leaves for the next: failures, limits, shards, damage and kills.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use test_impact::test_selector::select;
use test_impact::{
    Budget, Error, Observer, Reason, Shard, StopReason, Tests, Within, recorded_suite,
};

use crate::{Project, names, selected, short};

fn records(project: &Project) -> Vec<PathBuf> {
    let paths = fs::read_dir(project.path(".sbst")).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|ending| ending == "tests")).collect()
}

#[test]
#[ignore = "needs pytest"]
fn a_failed_test_stays_due_and_runs_first() {
    let project = Project::recorded("python3", &[]);
    let nothing = project.tests().run().unwrap();
    assert!(nothing.passed && nothing.selected.is_empty());

    project.edit("shop/rates.py", "return 9", "return 8");
    let broken = project.tests().run().unwrap();
    assert!(!broken.passed);
    assert_eq!(broken.failed().map(short).collect::<Vec<_>>(), ["width"]);
    project.edit("shop/cart.py", "// 100", "// 100 + 0");
    let again = project.tests().run().unwrap();
    assert_eq!(
        again.selected.iter().map(|name| short(name)).collect::<Vec<_>>(),
        ["width", "total"]
    );
    assert_eq!(again.due[0].reason, Reason::Failed);

    project.edit("shop/rates.py", "return 8", "return 9");
    assert_eq!(selected(&project.tests().run().unwrap()), names("width"));
    assert_eq!(selected(&project.tests().run().unwrap()), names(""));
    assert_eq!(project.tests().all(true).select().unwrap().selected.len(), nothing.total);
}

#[test]
#[ignore = "needs pytest"]
fn a_partial_run_keeps_what_shared_work_depends_on() {
    let project = Project::recorded("python3", &[]);
    project.edit("shop/cart.py", "// 100", "// 100 + 0");
    assert_eq!(selected(&project.tests().run().unwrap()), names("total"));
    project.edit("shop/rates.py", "return 5", "return 2 + 3");
    assert_eq!(selected(&project.tests().run().unwrap()), names("rate[1] rate[2]"));
    project.edit("shop/rates.py", "2 + 3", "3 + 3");
    assert_eq!(selected(&project.tests().select().unwrap()), names("rate[1] rate[2]"));
}

#[test]
#[ignore = "needs pytest"]
fn a_module_that_no_longer_loads_fails_and_loses_nothing() {
    let project = Project::recorded("python3", &[]);
    project.edit("shop/payments.py", "METHODS = {}", "METHODS = missing");
    let broken = project.tests().run().unwrap();
    assert!(!broken.passed && selected(&broken).is_superset(&names("pay width")));
    project.edit("shop/payments.py", "METHODS = missing", "METHODS = {}");
    project.edit("tests/conftest.py", "import pytest", "import missing");
    let broken = project.tests().run().unwrap();
    assert!(!broken.passed && broken.due.iter().all(|choice| choice.reason == Reason::Broken));
    project.edit("tests/conftest.py", "import missing", "import pytest");
    assert_eq!(selected(&project.tests().run().unwrap()), names(""));
}

#[test]
#[ignore = "needs pytest"]
fn tests_that_pass_beside_a_module_that_never_loads_are_not_due() {
    let project = Project::new("python3", &["--continue-on-collection-errors"]);
    project.edit("tests/test_broken.py", "", "import missing\n");
    assert!(!project.tests().run().unwrap().passed);
    let again = project.tests().run().unwrap();
    assert!(!again.passed && again.selected.is_empty());
}

#[test]
#[ignore = "needs pytest"]
fn tests_beyond_a_limit_stay_due() {
    let project = Project::recorded("python3", &[]);
    project.edit("pytest.ini", "", "# Every test is due.\n");
    let part = project.tests().within(Within::Percent(10.0)).run().unwrap();
    assert!(part.passed && !part.selected.is_empty());
    assert!(part.seconds.unwrap() <= part.total_seconds.unwrap() / 10.0 + 1e-9);
    let rest = project.tests().run().unwrap();
    assert!(selected(&part).is_disjoint(&selected(&rest)));
    assert_eq!(part.selected.len() + rest.selected.len(), rest.total);
}

struct OnceItExists(PathBuf);

impl Observer for OnceItExists {
    fn cancelled(&self) -> bool {
        self.0.exists()
    }
}

#[test]
#[ignore = "needs pytest"]
fn a_run_that_is_stopped_keeps_the_tests_that_ended() {
    let project = Project::new("python3", &[]);
    let hang =
        "import time\ndef test_hang():\n    open('hangs', 'w').close()\n    time.sleep(600)\n";
    project.edit("tests/test_hang.py", "", hang);
    let observer = OnceItExists(project.path("hangs"));
    let stopped = project.tests().observer(&observer).run().unwrap();
    assert_eq!(stopped.stop, StopReason::Cancelled);
    let due = selected(&project.tests().select().unwrap());
    assert!(due.contains("hang") && due.contains("pay") && !due.contains("total"));

    let no_time = project.tests().budget(Budget::time(Duration::ZERO)).run().unwrap();
    assert_eq!((no_time.stop, no_time.passed), (StopReason::Time, true));
    assert_eq!(selected(&project.tests().select().unwrap()), due);
}

#[test]
#[ignore = "needs pytest"]
fn shards_split_the_due_tests_and_their_records_merge() {
    let shard = |number| Shard::new(number, 3).unwrap();
    let (home, abroad) = (Project::new("python3", &[]), Project::new("python3", &[]));
    // Two shards take turns in one folder, and the third runs in another.
    let parts = [(&home, 1), (&home, 2), (&abroad, 3)];
    let parts = parts.map(|(project, number)| {
        let outcome = project.tests().shard(shard(number)).run().unwrap();
        project.edit("report.xml", "", "What the run left.");
        outcome
    });
    let all: BTreeSet<_> = parts.iter().flat_map(selected).collect();
    assert_eq!(all.len(), parts[0].total);
    assert!(parts.iter().all(|part| part.selected.len().abs_diff(all.len() / 3) <= 1));

    assert_eq!(selected(&home.tests().select().unwrap()), selected(&parts[2]));
    for record in records(&abroad) {
        fs::copy(&record, home.path(".sbst").join(record.file_name().unwrap())).unwrap();
    }
    home.edit("shop/rates.py", "return 5", "return 2 + 3");
    assert_eq!(selected(&home.tests().run().unwrap()), names("rate[1] rate[2]"));
    assert_eq!(records(&home).len(), 1);
}

#[test]
#[ignore = "needs pytest"]
fn a_damaged_record_or_another_option_runs_everything() {
    let mut project = Project::recorded("python3", &[]);
    let record = &records(&project)[0];
    let whole = fs::read(record).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for damaged in [&whole[..whole.len() - 1], &flipped, b"", b"sbst-test-record 99 9.0.0 0\n"] {
        fs::write(record, damaged).unwrap();
        let outcome = project.tests().select().unwrap();
        assert_eq!(outcome.selected.len(), outcome.total);
    }
    assert!(project.tests().run().unwrap().passed);
    assert_eq!(selected(&project.tests().select().unwrap()), names(""));

    project.command.push("-v".into());
    let outcome = project.tests().select().unwrap();
    assert_eq!(outcome.selected.len(), outcome.total);
}

#[test]
#[ignore = "needs pytest"]
fn a_test_that_starts_another_program_runs_after_any_change() {
    let project = Project::new("python3", &[]);
    project.edit(
        "tests/test_shell.py",
        "",
        "import os\ndef test_shell():\n    os.system('exit 0')\n",
    );
    assert!(project.tests().run().unwrap().passed);
    assert_eq!(selected(&project.tests().select().unwrap()), names(""));
    project.edit("README.md", "Notes", "Words");
    assert_eq!(selected(&project.tests().select().unwrap()), names("shell"));
}

#[test]
#[ignore = "needs pytest"]
fn a_test_that_mocks_the_system_sees_no_call_of_ours() {
    let project = Project::new("python3", &["tests/test_mock.py"]);
    let test = "from unittest import mock\ndef test_mock():\n    \
        with mock.patch('os.getcwd') as getcwd:\n        open('README.md').close()\n    \
        getcwd.assert_not_called()\n";
    project.edit("tests/test_mock.py", "", test);
    assert!(project.tests().run().unwrap().passed);
    project.edit("README.md", "Notes", "Words");
    assert_eq!(selected(&project.tests().select().unwrap()), names("mock"));
}

#[test]
#[ignore = "needs pytest"]
fn without_the_plugin_the_command_runs_as_it_is() {
    let mut project = Project::new("python3", &[]);
    project.command.insert(1, "-E".into());
    assert!(matches!(project.tests().select(), Err(Error::Unwatchable(_))));
    let outcome = project.tests().run().unwrap();
    assert!(outcome.unwatched && outcome.passed);
    project.edit("shop/cart.py", "// 100", "// 10");
    assert!(!project.tests().run().unwrap().passed);
}

#[test]
#[ignore = "needs pytest"]
fn the_cheapest_cover_keeps_each_branch() {
    let project = Project::new("python3", &["tests/test_sign.py"]);
    project.edit(
        "shop/sign.py",
        "",
        "def sign(x):\n    if x < 0:\n        return -1\n    return 1\n",
    );
    let tests = "import pytest\nfrom shop.sign import sign\n\
        @pytest.mark.parametrize('x', [-2, -1, 1, 2])\ndef test_sign(x):\n    assert sign(x) * x > 0\n";
    project.edit("tests/test_sign.py", "", tests);
    let cover = || select(&recorded_suite(project.folder.path()).unwrap()).unwrap().selected;
    assert!(project.tests().run().unwrap().passed);
    assert_eq!(cover().len(), 1);

    assert_eq!(project.tests().branches(true).run().unwrap().selected.len(), 4);
    let negatives = cover().iter().filter(|name| name.contains('-')).count();
    assert_eq!((cover().len(), negatives), (2, 1));
}

#[test]
fn settings_that_cannot_work_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let tests = || Tests::new(["pytest"]).folder(folder.path());
    assert!(Tests::new([""; 0]).run().is_err());
    assert!(tests().within(Within::Seconds(f64::NAN)).select().is_err());
    assert!(tests().ignore(["[x"]).select().is_err());
    assert!(tests().budget(Budget::evaluations(1)).select().is_err());
    assert!(["0/2", "3/2", "1/0", "2"].iter().all(|text| text.parse::<Shard>().is_err()));
    assert!(matches!(recorded_suite(folder.path()), Err(Error::NoRecord(_))));
    let missing = Tests::new(["/no/such/pytest"]).folder(folder.path()).run().unwrap_err();
    assert!(missing.to_string().contains("/no/such/pytest"));
}
