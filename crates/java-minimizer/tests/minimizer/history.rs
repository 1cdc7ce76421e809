//! Bisections and batches on a generated history, none of which compiles as it is.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use java_minimizer::{
    Batch, Bisection, Budget, Cause, Change, Conclusion, Observer, Probe, ProbeObserver,
    Repository, Search, Setup, Snapshot, StopReason, TestOutcome,
};
use java_model::Listing;

use crate::fixture::{Fixture, jars, with};

const TEST: &str = "shop.PriceTest::testRounds";
const RIGHT: &str = "return (cents + 50) / 100;";
const WRONG: &str = "return cents / 100;";
const LOST: &str = "return new sun.misc.BASE64Encoder().hashCode();";

struct History(Fixture);

impl History {
    /// Each commit has its subject as a tag.
    ///
    /// ```text
    /// start a moved b lost1 lost2 lost3 c other still d merge e test fix end
    ///                                    \ s1 - bug - s2 /
    /// ```
    fn new() -> Self {
        let history = Self(Fixture::new(""));
        history.git("init --initial-branch=main");
        history.0.write("build.xml", "<project><javac source=\"1.4\"/></project>");
        history.0.write("src/test/shop/PriceTest.java", "package shop; class PriceTest { }");
        history
            .0
            .write("src/java/shop/Tax.java", "package shop; class Tax { static void check() { } }");
        history.code("src/java", "start", RIGHT);
        history.code("src/java", "a", RIGHT);
        fs::create_dir(history.0.path("src/main")).unwrap();
        history.git("mv src/java src/main/java");
        let code = |name, body| history.code("src/main/java", name, body);
        let tax = |name, body| {
            let text = format!("package shop; class Tax {{ static void check() {{ {body} }} }}");
            history.0.write("src/main/java/shop/Tax.java", text);
            history.commit(name);
        };
        ["moved", "b"].into_iter().for_each(|name| code(name, RIGHT));
        ["lost1", "lost2", "lost3"].into_iter().for_each(|name| code(name, LOST));
        code("c", RIGHT);
        history.git("switch --create side");
        [("s1", RIGHT), ("bug", WRONG), ("s2", WRONG)].into_iter().for_each(|it| code(it.0, it.1));
        history.git("switch main");
        tax("other", "throw new IllegalStateException();");
        tax("still", "throw new IllegalStateException();");
        tax("d", "");
        history.git("merge --no-commit side");
        history.commit("merge");
        history.commit("e");
        history.add_test();
        code("fix", RIGHT);
        history.commit("end");
        history
    }

    /// It needs a new base class and new data, and its neighbour needs a new class under test.
    fn add_test(&self) {
        self.git("rm -r src/test");
        self.0.write("src/main/java/shop/Coupon.java", "package shop; public class Coupon { }");
        self.0.write("src/test/resources/cents", "7");
        self.0.write("test-data/expected", "3");
        let base = r#"package shop; public abstract class Base extends junit.framework.TestCase {
            int cents() throws Exception { return getClass().getResourceAsStream("/cents").read() + 200; }
        }"#;
        let test = r#"package shop; public class PriceTest extends Base {
            public void testCoupon() { assertNotNull(new Coupon()); }
            public void testRounds() throws Exception {
                int expected = new java.io.FileInputStream("test-data/expected").read() - '0';
                assertEquals(expected, new Price().remove(cents(), null));
            }
        }"#;
        self.0.write("src/test/java/shop/Base.java", base);
        self.0.write("src/test/java/shop/PriceTest.java", test);
        self.commit("test");
    }

    /// In ISO-8859-1, with a keyword as a name, and with a method that clashes with one of `Map`.
    fn code(&self, root: &str, name: &str, body: &str) {
        let text = format!(
            "package shop; public class Price extends java.util.HashMap {{ // {name}
                public int remove(Object enum, Object unused) {{
                    int cents = ((Integer) enum).intValue(); Tax.check();
                    {body}
                }}
            }} // "
        );
        self.0.write(format!("{root}/shop/Price.java"), [text.as_bytes(), b"\xa3"].concat());
        self.commit(name);
    }

    fn commit(&self, name: &str) {
        self.git("add --all");
        self.git(&format!("commit --allow-empty --message {name}"));
        self.git(&format!("tag {name}"));
    }

    fn git(&self, arguments: &str) -> String {
        let mut git = Command::new("git");
        git.env_clear().envs(std::env::var_os("PATH").map(|it| ("PATH", it)));
        git.args(["-c", "user.name=A", "-c", "user.email=a@example.org"]);
        let output = git.current_dir(&self.0.0).args(arguments.split(' ')).output().unwrap();
        assert!(output.status.success(), "{arguments}: {output:?}");
        String::from_utf8(output.stdout).unwrap().trim().into()
    }

    fn bisect(&self, old: &str, new: &str) -> Bisection {
        self.repository().bisect(&search(old, new), &setup()).unwrap()
    }

    fn repository(&self) -> Repository {
        Repository::open(self.0.path("src")).unwrap()
    }

    /// With those of `.git`.
    fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let listing = Listing::new(&self.0.path(""), |_| false, &mut Vec::new()).unwrap();
        listing.files.into_iter().map(|file| (file.clone(), fs::read(file).unwrap())).collect()
    }
}

fn search(old: &str, new: &str) -> Search {
    Search::new(old, new, TEST).test_from("test")
}

fn setup<'a>() -> Setup<'a> {
    with(Setup::default(), |new| new.classpath = jars("junit4"))
}

fn subjects<'a>(result: &'a Bisection, ids: &[String]) -> Vec<&'a str> {
    ids.iter().map(|id| &*result.probe(id).unwrap().commit.as_ref().unwrap().subject).collect()
}

/// Notes for each probe whether it was stored, and stops after some.
struct Counter(Mutex<Vec<bool>>, usize);

impl Observer for Counter {
    fn cancelled(&self) -> bool {
        self.0.lock().unwrap().len() >= self.1
    }
}

impl ProbeObserver for Counter {
    fn probed(&self, _: &Probe, was_stored: bool) {
        self.0.lock().unwrap().push(was_stored);
    }
}

#[test]
#[ignore = "needs git, JDK 17 and Debian's junit4"]
fn a_stopped_search_resumes_finds_the_commit_on_its_branch_and_touches_nothing() {
    let (history, state) = (History::new(), tempfile::tempdir().unwrap());
    history.git("bisect start end start");
    history.git("sparse-checkout set src/test");
    history.git("config core.splitIndex true");
    history.0.write("src/staged", "mine");
    history.git("add src/staged");
    history.0.write("build.xml", "mine too");
    let before = history.files();

    let setup = with(setup(), |new| new.state = Some(state.path().into()));
    let run = |limit| {
        let counter = Counter(Mutex::default(), limit);
        let result = history
            .repository()
            .bisect(&search("start", "e"), &setup.clone().observer(&counter))
            .unwrap();
        (result, counter.0.into_inner().unwrap())
    };
    let (stopped, _) = run(3);
    assert_eq!((stopped.conclusion, stopped.tried.len()), (Conclusion::Stopped, 3));
    assert_eq!(stopped.stop, StopReason::Cancelled);
    assert!(
        stopped.first_changed.is_none()
            && stopped.candidates.contains(&history.git("rev-parse bug"))
    );

    let (result, were_stored) = run(usize::MAX);
    assert_eq!(were_stored[..4], [true, true, true, false]);
    assert_eq!(result.first_changed, Some(history.git("rev-parse bug")), "{result:#?}");
    assert_eq!(result.change, Some(Change::Regression));
    let repairs = result.tried[0].repairs.iter();
    assert!(
        repairs
            .clone()
            .all(|it| it.path.starts_with("src/java") || it.path.starts_with("src/test"))
    );
    assert!(Cause::ALL[..3].iter().all(|&cause| repairs.clone().any(|it| it.cause == cause)));
    assert_eq!(fs::read_dir(&state).unwrap().count(), 0);
    assert!(history.files() == before);
}

#[test]
#[ignore = "needs git, JDK 17 and Debian's junit4"]
fn fixes_merges_other_failures_and_ends_that_agree() {
    let history = History::new();
    let fix = history.bisect("e", "end");
    assert_eq!((fix.change, subjects(&fix, &fix.candidates)), (Some(Change::Fix), vec!["fix"]));

    let by_merges = with(search("c", "merge"), |new| new.first_parent = true);
    let merge = history.repository().bisect(&by_merges, &setup()).unwrap();
    assert_eq!(subjects(&merge, &merge.candidates), ["merge"]);
    assert_eq!(subjects(&merge, &merge.other_failures)[0], "still");

    // The ends are on different branches, and it is the old one that has changed.
    let forked = history.bisect("s2", "d");
    assert_eq!(
        (forked.change, subjects(&forked, &forked.candidates)),
        (Some(Change::Regression), vec!["bug"])
    );

    let failing = history.bisect("bug", "s2");
    assert_eq!((failing.conclusion, failing.tried.len()), (Conclusion::BothFail, 2));
    assert_eq!(history.bisect("lost1", "lost2").conclusion, Conclusion::UndecidedEnd);
}

#[test]
#[ignore = "needs git, JDK 17 and Debian's junit4"]
fn skips_leave_a_range_also_in_a_bare_partial_clone() {
    let history = History::new();
    history.git("switch --create hidden lost3");
    history.code("src/main/java", "late", WRONG);
    history.git("config uploadpack.allowFilter true");
    history.git("clone --bare --no-local --filter=blob:none . partial.git");
    let partial = Repository::open(history.0.path("partial.git")).unwrap();
    let result = partial.bisect(&search("start", "late"), &setup()).unwrap();
    assert_eq!((result.conclusion, &result.first_changed), (Conclusion::Hidden, &None));
    assert_eq!(subjects(&result, &result.candidates), ["late", "lost3", "lost2", "lost1"]);
    let skipped = result.probe(&result.candidates[1]).unwrap().outcome.to_string();
    assert!(skipped.starts_with("undecided") && skipped.contains("BASE64Encoder"), "{skipped}");
}

#[test]
#[ignore = "needs git, JDK 17 and Debian's junit4"]
fn the_same_code_runs_again_only_when_its_files_differ() {
    let history = History(Fixture::new(
        r#"//- a/Check.java
        public class Check { public static void main(String[] args) throws Exception {
            new java.io.FileOutputStream(System.getProperty("runs"), true).write('x');
            if (new java.io.FileInputStream("limit").read() != '1') throw new Error();
        } }"#,
    ));
    history.git("init");
    for (at, limit) in ["1", "1", "1", "1", "2", "2"].into_iter().enumerate() {
        history.0.write("limit", limit);
        history
            .0
            .write("src/a/Unused.java", format!("package a; class Unused {{ int n = {at}; }}"));
        history.commit(&format!("v{at}"));
    }
    let (mut setup, runs) = (setup(), history.0.path("runs"));
    setup.run.java_options.push(format!("-Druns={}", runs.display()));
    let result = history.repository().bisect(&Search::new("v0", "v5", "a.Check"), &setup).unwrap();
    assert!(subjects(&result, &result.candidates) == ["v4"] && result.tried.len() >= 4);
    // One pass, and one failure that is tried again as on JDK 8. Confirming takes that thrice more.
    assert_eq!(fs::read(runs).unwrap(), b"xxx".repeat(4));
}

#[test]
#[ignore = "needs git, JDK 17 and Debian's junit4"]
fn a_flaky_test_blames_no_commit() {
    let history = History(Fixture::new(
        r#"//- a/Check.java
        public class Check { public static void main(String[] args) throws Exception {
            java.io.File runs = new java.io.File(System.getProperty("runs"));
            new java.io.FileOutputStream(runs, true).write('x');
            if (runs.length() > 1 && runs.length() < 6) throw new Error();
        } }"#,
    ));
    history.git("init");
    for version in ["v0", "v1"] {
        history.0.write("version", version);
        history.commit(version);
    }
    let mut setup = setup();
    setup.run.java_options.push(format!("-Druns={}", history.0.path("runs").display()));
    let result = history.repository().bisect(&Search::new("v0", "v1", "a.Check"), &setup).unwrap();
    assert_eq!((result.conclusion, result.first_changed), (Conclusion::Flaky, None));
}

#[test]
#[ignore = "needs git, JDK 17 and Debian's junit4"]
fn a_batch_resumes_only_the_rows_whose_files_are_the_same() {
    let check = r#"//- Check.java
        public class Check { public static void main(String[] args) throws Exception {
            if (Check.class.getResourceAsStream("limit").read() != '1') throw new Error();
        } }"#;
    let (folders, state) = ([(); 3].map(|()| Fixture::new(check)), tempfile::tempdir().unwrap());
    let snapshots = folders.each_ref().map(|it| {
        it.write("src/limit", "1");
        with(Snapshot::default(), |new| {
            new.folder = it.path("");
            new.test = "Check".into();
        })
    });
    let setup = with(setup(), |new| new.state = Some(state.path().into()));
    let stopped =
        Batch::run(&snapshots, None, &setup.clone().observer(&Counter(Mutex::default(), 2)));
    assert_eq!(stopped.unwrap().stop, StopReason::Cancelled);

    folders[0].write("src/limit", "22");
    let counter = Counter(Mutex::default(), usize::MAX);
    let rows = Batch::run(&snapshots, None, &setup.clone().observer(&counter)).unwrap().snapshots;
    assert_eq!(counter.0.into_inner().unwrap(), [false, true, false]);
    assert!(rows.iter().map(|it| it.probe.outcome.word()).eq(["fail", "pass", "pass"]));
}

#[test]
#[ignore = "needs git, JDK 17 and Debian's junit4"]
fn a_committed_jar_is_read_anew_and_its_lack_is_named() {
    let history = History(Fixture::new(
        r#"//- a/Check.java
        import org.lib.Limit;
        public class Check { public static void main(String[] args) {
            if (Limit.VALUE != 1) throw new Error();
        } }"#,
    ));
    history.git("init");
    let (library, jdk) = (Fixture::new(""), setup().jdk.unwrap());
    // The constant is compiled into the test, so a compiler that kept the old jar would show.
    for (at, value) in [Some(1), None, Some(2), None].into_iter().enumerate() {
        if let Some(value) = value {
            let text =
                format!("package org.lib; public interface Limit {{ int VALUE = {value}; }}");
            library.write("Limit.java", text);
            let run = |tool, arguments: &[&str]| {
                let mut command = Command::new(jdk.tool(tool));
                assert!(
                    command.current_dir(&library.0).args(arguments).status().unwrap().success()
                );
            };
            run("javac", &["-d", ".", "Limit.java"]);
            run("jar", &["c0f", history.0.path("limit.jar").to_str().unwrap(), "org"]);
        }
        history.commit(&format!("v{at}"));
    }
    let (repository, search) = (history.repository(), Search::new("v0", "v3", "a.Check"));
    let with_jar = with(setup(), |new| new.own_classpath = vec!["limit.jar".into()]);
    let result = repository.bisect(&search, &with_jar).unwrap();
    assert_eq!(subjects(&result, &result.candidates), ["v2"]);
    let result = repository.bisect(&search, &setup()).unwrap();
    assert_eq!(result.conclusion, Conclusion::UndecidedEnd);
    assert_eq!(result.tried[0].missing_packages, ["org.lib"]);
}

#[test]
#[ignore = "needs git, JDK 17 and Debian's junit4"]
fn what_cannot_be_searched_is_refused_with_its_remedy() {
    let history = History::new();
    let refusal = |repository: Repository, search: Search, setup: Setup| {
        repository.bisect(&search, &setup).unwrap_err().to_string()
    };
    let typo = with(search("a", "e"), |new| new.test = "shop.PriceTest::testRound".into());
    let outside = with(setup(), |new| new.sources = vec!["../src".into()]);
    for (search, setup, words) in [
        (search("e", "a"), setup(), "comes after `a`"),
        (search("e", "e"), setup(), "the same commit"),
        (search("--all", "e"), setup(), "`--all` is not a commit"),
        (search("a:src", "e"), setup(), "is not a commit"),
        (typo, setup(), "did you mean shop.PriceTest::testRounds"),
        (search("a", "e"), Setup::default(), "JUnit 3 or 4 is not on the class path"),
        (search("a", "e"), outside, "stay within it"),
    ] {
        let message = refusal(history.repository(), search, setup);
        assert!(message.contains(words), "{message}");
    }
    history.git("clone --no-local --depth=2 . shallow");
    let shallow = Repository::open(history.0.path("shallow")).unwrap();
    assert!(refusal(shallow, search("HEAD~5", "HEAD"), setup()).contains("--unshallow"));
}

#[test]
#[ignore = "needs git, JDK 17 and Debian's junit4"]
fn a_batch_goes_on_past_bad_rows_and_sorts_errors_by_cause() {
    let (history, out) = (History::new(), tempfile::tempdir().unwrap());
    // A class of the project, as a build of the present revision would leave it.
    let javac = setup().jdk.unwrap().tool("javac");
    let mut compile = Command::new(javac);
    compile.current_dir(&history.0.0).args(["-d", "target", "src/main/java/shop/Coupon.java"]);
    assert!(compile.status().unwrap().success());
    let list = format!(
        "name,folder,revision,test,test_from,classpath
         =old,,start,{TEST},test,
         ,,bug,{TEST},test,
         ,,missing,{TEST},test,
         ,,start,shop.PriceTest::testCoupon,test,target
         here,.,,{TEST},,"
    );
    history.0.write("list.csv", list);
    let snapshots = Snapshot::read_list(history.0.path("list.csv")).unwrap();
    let batch = Batch::run(&snapshots, Some(out.path()), &setup()).unwrap();
    let outcomes: Vec<_> = batch.snapshots.iter().map(|row| &row.probe.outcome).collect();
    let words: Vec<_> = outcomes.iter().map(|it| it.word()).collect();
    assert_eq!(words, ["pass", "fail", "undecided", "undecided", "pass"], "{outcomes:#?}");
    assert!(
        matches!(outcomes[3], TestOutcome::Undecided { cause } if cause.contains("no shop.Coupon"))
    );
    let first = format!("'=old,{},{TEST},pass,,,3,1,1,1,1", history.git("rev-parse start"));
    assert_eq!(batch.to_csv().text().lines().nth(1), Some(&*first), "{:#?}", batch.snapshots[0]);
    assert_eq!(batch.snapshots[4].errors[0].path, Path::new("build.xml"));
    let carried = fs::read_to_string(out.path().join("1/shop/PriceTest.java")).unwrap();
    assert!(carried.contains("remove_(") && !carried.contains("Coupon"));
}

#[test]
#[ignore = "needs git, JDK 17 and Debian's junit4"]
fn the_compilers_archive_is_made_once_and_a_damaged_one_does_no_harm() {
    let (history, cache) = (History::new(), tempfile::tempdir().unwrap());
    let setup = with(setup(), |new| new.cache = Some(cache.path().into()));
    let Search { old, test, test_from, .. } = search("start", "e");
    let stored_after_a_step = || {
        let probe = history.repository().probe(&old, &test, Some(&test_from), &setup).unwrap();
        assert_eq!(probe.outcome, TestOutcome::Pass);
        let files: Vec<_> = fs::read_dir(&cache).unwrap().map(|it| it.unwrap().path()).collect();
        assert_eq!(files.len(), 1);
        (files[0].clone(), fs::read(&files[0]).unwrap())
    };
    let (path, archive) = stored_after_a_step();
    assert!(archive.len() > 1 << 20);
    fs::write(path, &archive[..archive.len() / 2]).unwrap();
    assert!(stored_after_a_step().1.len() < archive.len());
}

#[test]
#[ignore = "needs git, JDK 17 and Debian's junit4"]
fn a_spent_budget_is_a_stop_reason_and_one_that_counts_is_refused() {
    let history = History::new();
    let (repository, spent) =
        (history.repository(), setup().budget(Budget::time(Default::default())));
    let bisection = repository.bisect(&search("a", "e"), &spent).unwrap();
    assert_eq!((bisection.stop, bisection.conclusion), (StopReason::Time, Conclusion::Stopped));
    for from in [None, Some("test")] {
        let probe = repository.probe("e", TEST, from, &spent).unwrap();
        assert_eq!((probe.stop, probe.outcome.word()), (StopReason::Time, "undecided"));
    }
    let refusal = repository.bisect(&search("a", "e"), &setup().budget(Budget::evaluations(9)));
    assert!(refusal.unwrap_err().to_string().contains("a time alone"));
}
