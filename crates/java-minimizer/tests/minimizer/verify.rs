//! Compiling, running, and trying again.

use std::time::Duration;

use java_minimizer::{
    Budget, Cause, Minimizer, Mode, Project, Request, Run, StopReason, TestOutcome, Verified,
    Verifier,
};

use crate::fixture::{Fixture, jars, text_of, with};

pub const JUNIT5: &str = "junit-jupiter-api junit-jupiter-engine junit-jupiter-params junit-platform-commons \
                      junit-platform-engine junit-platform-launcher opentest4j apiguardian-api univocity-parsers";

pub fn load(fixture: &Fixture, classpath: &str) -> Minimizer {
    Minimizer::new(with(fixture.project(), |new| new.classpath = jars(classpath))).unwrap()
}

pub fn verify<'m>(minimizer: &'m Minimizer, tests: &[&str]) -> Verified<'m> {
    minimizer.verify(&Request::new(tests.iter().copied())).unwrap()
}

/// Each outcome must start with its text.
pub fn assert_outcomes(verified: &Verified<'_>, expected: &[&str]) {
    let outcomes: Vec<_> = verified.tests.iter().map(|test| test.outcome.to_string()).collect();
    let agree = outcomes.iter().zip(expected).all(|(outcome, start)| outcome.starts_with(start));
    assert!(agree && outcomes.len() == expected.len(), "{outcomes:#?}");
}

#[test]
#[ignore = "needs a JDK and Debian's junit4"]
fn junit_3_and_4_get_their_fixtures_and_nothing_else() {
    let fixture = Fixture::new(
        r#"//- a/Old.java
        abstract class Base extends junit.framework.TestCase {
            int n;
            Base(String name) { super(name); }
            protected void setUp() { n = 2; }
            public void testInherited() { assertEquals(2, n); }
        }
        public class Old extends Base {
            public Old(String name) { super(name); }
            public static junit.framework.Test suite() { return null; }
            public void testFails() { assertEquals("a", "b"); }
            public void testOther() { }
        }
        //- a/New.java
        import org.junit.*;
        import org.junit.runners.Parameterized;
        @org.junit.runner.RunWith(Parameterized.class)
        public class New {
            @Parameterized.Parameters public static Object[] data() { return new Object[] {1, 2}; }
            @Parameterized.Parameter public int n;
            static int base;
            @BeforeClass public static void once() { base = 10; }
            @Before public void each() { n += base; }
            @Rule public org.junit.rules.TestName name() { return new org.junit.rules.TestName(); }
            @Test public void adds() { Assert.assertTrue(n > 10); }
            @Test @Ignore public void ignored() { }
            @Test public void assumes() { Assume.assumeTrue(false); }
            @Test public void other() { }
            public int getSize() { return n; }
            @Test public void matches() { Assert.assertThat(this, org.hamcrest.Matchers.hasProperty("size")); }
        }
        //- a/Wrapped.java
        public class Wrapped extends junit.framework.TestCase {
            static boolean ready;
            public static junit.framework.Test suite() {
                return new junit.extensions.TestSetup(new junit.framework.TestSuite(Wrapped.class)) {
                    protected void setUp() { ready = true; }
                };
            }
            public void testReady() { assertTrue(ready); }
        }"#,
    );
    let minimizer = load(&fixture, "junit4 hamcrest");
    let tests = ["a.Old::testInherited", "a.New::adds", "a.New::ignored", "a.New::assumes"];
    let verified = verify(&minimizer, &tests);
    let none = "undecided: no test ran";
    assert_outcomes(&verified, &["pass", "pass", none, none]);
    assert_eq!(verified.attempts, 1);
    let (old, new) =
        (text_of(&verified.minimized, "Old.java"), text_of(&verified.minimized, "New.java"));
    assert!(!old.contains("suite") && !old.contains("testOther") && !new.contains("other"));

    let verified =
        verify(&minimizer, &["a.Old#testFails", "a.Wrapped::testReady", "a.New::matches"]);
    assert_outcomes(&verified, &["fail: junit.framework.ComparisonFailure", "pass", "pass"]);
}

#[test]
#[ignore = "needs a JDK and Debian's junit5"]
fn junit_5_gets_outer_classes_extensions_and_factories() {
    let fixture = Fixture::new(
        r#"//- a/Outer.java
        import org.junit.jupiter.api.*;
        import org.junit.jupiter.api.extension.*;
        import org.junit.jupiter.params.*;
        import org.junit.jupiter.params.provider.*;
        class Marks implements BeforeEachCallback {
            static int seen;
            public void beforeEach(ExtensionContext context) { seen++; }
        }
        interface Contract { @Test default void holds() { Assertions.fail("no"); } }
        @ExtendWith(Marks.class)
        class Outer implements Contract {
            int n;
            @BeforeEach void prepare() { n = 1; }
            static int[] numbers() { return new int[] {1, 2}; }
            @ParameterizedTest @MethodSource("numbers") void takes(int k) { Assertions.assertEquals(k, Marks.seen); }
            @Nested class Group {
                @Nested class Inner { @Test void sees() { Assertions.assertEquals(1, n); } }
            }
        }"#,
    );
    let minimizer = load(&fixture, JUNIT5);
    let verified = verify(&minimizer, &["a.Outer::takes", "a.Outer.Group", "a.Outer::holds"]);
    assert_outcomes(&verified, &["pass", "pass", "fail: org.opentest4j.AssertionFailedError: no"]);
    assert_eq!((verified.attempts, &*verified.tests[1].test), (1, "a.Outer.Group"));
}

#[test]
#[ignore = "needs a JDK"]
fn a_failure_that_whole_classes_do_not_share_is_not_reported() {
    let fixture = Fixture::new(
        r#"//- a/Main.java
        public class Main {
            Object unused() { return new Object() { }; }
            public static void main(String[] args) {
                if (!new Object() { }.toString().contains("$2@")) throw new AssertionError("ours");
                throw new AssertionError("the bug");
            }
        }"#,
    );
    let minimizer = Minimizer::new(fixture.project()).unwrap();
    assert_outcomes(&verify(&minimizer, &["a.Main"]), &["fail: java.lang.AssertionError: the bug"]);
}

#[test]
#[ignore = "needs JDK 17"]
fn a_missing_jar_a_package_annotation_and_a_security_manager_give_no_wrong_outcome() {
    let fixture = Fixture::new(
        r#"//- a/Cases.java
        class Connects {
            public static void main(String[] args) throws Exception { Class.forName("org.h2.Driver"); }
        }
        class Asks {
            public static void main(String[] args) { Asks.class.getPackage().getAnnotations()[0].toString(); }
        }
        class Guards {
            public static void main(String[] args) {
                System.setSecurityManager(new SecurityManager());
                throw new IllegalStateException();
            }
        }"#,
    );
    fixture.write("src/a/package-info.java", "@Deprecated package a;");
    let minimizer = Minimizer::new(fixture.project()).unwrap();
    let request = Request::new(["a.Connects", "a.Asks", "a.Guards"]).mode(Mode::Classes);
    assert_outcomes(
        &minimizer.verify(&request).unwrap(),
        &[
            "undecided: org.h2.Driver is not on the class path",
            "undecided: it fails with java.lang.ArrayIndexOutOfBoundsException, perhaps because we left",
            "fail: java.lang.IllegalStateException",
        ],
    );
}

#[test]
#[ignore = "needs a JDK"]
fn what_a_test_misses_comes_back_although_it_catches_everything() {
    let fixture = Fixture::new(
        r#"//- a/Main.java
        public class Main {
            public static boolean ran;
            public static void hidden() { ran = true; }
            public static void main(String[] args) {
                try {
                    Class.forName("A.P".toLowerCase().replace("p", "Plugin"));
                    Main.class.getMethod("HIDDEN".toLowerCase()).invoke(null);
                } catch (Throwable ignored) { }
                if (ran) throw new IllegalStateException("the bug");
            }
        }
        //- a/Plugin.java
        class Plugin { }
        //- a/Unused.java
        class Unused { }"#,
    );
    let minimizer = Minimizer::new(fixture.project()).unwrap();
    let verified = verify(&minimizer, &["a.Main"]);
    assert_outcomes(&verified, &["fail: java.lang.IllegalStateException: the bug"]);
    assert_eq!((verified.attempts, verified.minimized.summary().counts.files_kept), (3, 2));
    assert_eq!(
        verified.minimized.why("a.Main::hidden").unwrap()[0].reason,
        java_minimizer::Reason::Observed
    );
}

#[test]
#[ignore = "needs JDK 17 or later"]
fn what_the_new_jdk_prevents_is_undecided() {
    let fixture = Fixture::new(
        r#"//- a/Cases.java
        class Packs {
            public static void main(String[] args) {
                try { java.util.jar.Pack200.newPacker(); } catch (Throwable ignored) { }
            }
        }
        class Forks {
            public static void main(String[] args) throws Exception {
                String java = System.getProperty("java.home") + "/bin/java", path = System.getProperty("java.class.path");
                new ProcessBuilder(java, "-cp", path, "a.Packs").start().waitFor();
                throw new AssertionError();
            }
        }
        class Loads {
            public static void main(String[] args) throws Exception { Class.forName("javax.xml.bind.JAXB"); }
        }
        class Pries {
            public static void main(String[] args) throws Exception {
                Integer.class.getDeclaredField("value").setAccessible(true);
            }
        }
        class Waits {
            public static void main(String[] args) throws Exception { Thread.sleep(600_000); }
        }"#,
    );
    let minimizer = Minimizer::new(fixture.project()).unwrap();
    let verified = verify(&minimizer, &["a.Packs", "a.Loads", "a.Pries", "a.Forks"]);
    let stub = "undecided: it reached a stub: Cases.java:4: java.util.jar.Pack200 is not in JDK";
    assert_outcomes(
        &verified,
        &[stub, "undecided: javax.xml.bind.JAXB is not in JDK", "pass", stub],
    );
    assert!(verified.tests[2].java_options.iter().any(|it| it.contains("java.base/java.lang=")));

    let run = with(Run::default(), |new| new.timeout = Duration::from_millis(300));
    let verifier = Verifier::new(&minimizer).running(run);
    let outcome = verifier.verify(&Request::new(["a.Waits"])).unwrap().outcome();
    assert_eq!(
        outcome,
        TestOutcome::Undecided { cause: "the test did not end within 300ms".into() }
    );

    let spent = verifier.budget(Budget::time(Duration::ZERO));
    let verified = spent.verify(&Request::new(["a.Waits"])).unwrap();
    assert_eq!((verified.stop, verified.outcome().word()), (StopReason::Time, "undecided"));
}

#[test]
#[ignore = "needs JDK 17 or later"]
fn a_failure_that_only_the_new_jvm_causes_widens_nothing() {
    let fixture = Fixture::new(
        r#"//- a/Main.java
        class Main { public static void main(String[] args) throws Exception {
            if (!String.class.getDeclaredField("value").trySetAccessible()) throw new Error();
        } }"#,
    );
    let minimizer = Minimizer::new(fixture.project()).unwrap();
    let verified = verify(&minimizer, &["a.Main"]);
    assert_outcomes(&verified, &["pass"]);
    assert_eq!((verified.minimized.summary().mode, verified.attempts), (Mode::Members, 1));
    assert!(!verified.tests[0].java_options.is_empty());
}

#[test]
#[ignore = "needs JDK 17 or later"]
fn repair_removes_only_what_javac_rejects() {
    let fixture = Fixture::new(
        r#"//- a/Main.java
        import java.util.*;
        import org.absent.Library;
        public class Main {
            static <T> T any() { return null; }
            static <T extends Comparable<T>> List<T> sorted(List<? extends T> all) { return new ArrayList<T>(all); }
            static void take(Library library) { }
            static int unused() { return 1; }
            static int broken(boolean really) {
                if (really) { int n = "text"; return n; }
                return 2;
            }
            @Override static void stale() { }
            public static void main(String[] args) {
                StringBuilder text = new StringBuilder().append(Main.<Object>any()).append(any());
                if (broken(false) != 2 || text.length() != 8) throw new AssertionError();
            }
        }
        //- a/Other.java
        class Other extends org.absent.Base { }
        class Fine { }"#,
    );
    fixture.write("src/a/Latin.java", b"package a; class Latin { String s = \"\xe9\"; }");
    let minimizer = Minimizer::new(fixture.project()).unwrap();
    let request = Request::new(["a.Main"]).mode(Mode::Repair);
    let verified = minimizer.verify(&request).unwrap();
    assert_outcomes(&verified, &["pass"]);
    let (main, other) =
        (text_of(&verified.minimized, "Main.java"), text_of(&verified.minimized, "Other.java"));
    assert!(
        main.contains("unused() { return 1; }")
            && main.contains("stale()")
            && !main.contains("Library")
    );
    assert!(other.contains("Fine") && !other.contains("Other"));
    assert!(text_of(&verified.minimized, "Latin.java").contains('é'));
    let repairs = verified.minimized.summary().repairs;
    assert!(
        [Cause::Language, Cause::Library, Cause::Encoding]
            .iter()
            .all(|cause| repairs.iter().any(|it| it.cause == *cause))
    );
}

#[test]
#[ignore = "needs JDK 17 or later"]
fn a_failure_counts_unless_the_test_may_have_used_what_was_lost() {
    let fixture = Fixture::new(
        r#"//- a/Cases.java
        import java.util.jar.Pack200;
        class Maker {
            Object make() { return "plain"; }
            void unused(Pack200.Packer packer) { }
        }
        class PackMaker extends Maker { Pack200.Packer make() { return null; } }
        class Dispatches {
            public static void main(String[] args) {
                Maker maker = new PackMaker();
                if (maker.make() != null) throw new AssertionError();
            }
        }
        class Passes {
            public static void main(String[] args) { Maker maker = new PackMaker(); maker.make().hashCode(); }
        }
        class Reflects {
            public static void main(String[] args) throws Exception {
                Maker.class.getDeclaredMethod("make");
                throw new IllegalStateException("the bug");
            }
        }"#,
    );
    let minimizer = Minimizer::new(fixture.project()).unwrap();
    let doubt =
        "undecided: it fails with java.lang.AssertionError, perhaps because we removed a.Pack";
    assert_outcomes(
        &verify(&minimizer, &["a.Dispatches", "a.Passes", "a.Reflects"]),
        &[
            doubt,
            "undecided: it passes, but we removed a.PackMaker",
            "fail: java.lang.IllegalStateException",
        ],
    );
}

#[test]
#[ignore = "needs a JDK"]
fn a_test_reads_the_files_of_its_module_and_writes_to_a_copy() {
    let fixture = Fixture::new("");
    fixture.write("core/data/input.txt", "original");
    fixture.write("core/.settings", "");
    fixture.write("core/src/test/resources/Sample.java", "not Java");
    std::fs::create_dir(fixture.path("core/empty")).unwrap();
    std::fs::copy("/bin/true", fixture.path("core/tool")).unwrap();
    fixture.write(
        "core/src/test/java/Main.java",
        r#"import java.nio.file.*;
        class Main {
            public static void main(String[] args) throws Exception {
                Path input = Paths.get("data/input.txt");
                if (Files.size(input) != 8) throw new AssertionError();
                Files.write(input, new byte[1]);
                Files.copy(Paths.get(".settings"), Paths.get("empty/copy"));
                Main.class.getResourceAsStream("Sample.java").close();
                if (!Files.isExecutable(Paths.get("tool"))) throw new AssertionError();
            }
        }"#,
    );
    let minimizer = Minimizer::new(Project::discover(fixture.path("")).unwrap()).unwrap();
    assert_outcomes(&verify(&minimizer, &["Main", "Main"]), &["pass", "pass"]);
    assert_eq!(std::fs::read(fixture.path("core/data/input.txt")).unwrap(), b"original");
}
