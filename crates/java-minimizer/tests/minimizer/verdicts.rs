//! A pass or a failure is what JUnit gives under the project's build.

use java_minimizer::{Minimizer, Project, Request, Run, Verifier};

use crate::fixture::{Fixture, jars, with};
use crate::verify::{JUNIT5, assert_outcomes, load, verify};

const POM: (&str, &str) = ("pom.xml", "<project/>");

pub fn tree(files: &[(&str, &str)]) -> Fixture {
    let fixture = Fixture::new("");
    files.iter().for_each(|(path, text)| fixture.write(path, text));
    fixture
}

pub fn discover(fixture: &Fixture, classpath: &str) -> Minimizer {
    let project = Project::discover(fixture.path("")).unwrap();
    Minimizer::new(with(project, |new| new.classpath = jars(classpath))).unwrap()
}

/// Each test is verified alone, and its outcome must contain the text.
pub fn assert_each(minimizer: &Minimizer, expected: &[(&str, &str)]) {
    for (test, text) in expected {
        let outcome = verify(minimizer, &[test]).outcome().to_string();
        let is_decided = text.starts_with("pass") || text.starts_with("fail");
        let holds = if is_decided {
            outcome.starts_with(text)
        } else {
            outcome.starts_with("undecided") && outcome.contains(text)
        };
        assert!(holds, "{test}: {outcome}");
    }
}

#[test]
#[ignore = "needs a JDK and Debian's junit4"]
fn junit_finds_the_tests_of_suites_and_runners() {
    let fixture = Fixture::new(
        r#"//- a/Adds.java
        import junit.framework.*;
        public class Adds extends TestCase {
            public void testOwn() { }
            public static class More extends TestCase { public void testMore() { fail("more"); } }
            public static Test suite() { return new TestSuite(Adds.class, More.class); }
        }
        //- a/Omits.java
        import junit.framework.*;
        public class Omits extends TestCase {
            public void testBroken() { fail("broken"); }
            public void testFine() { }
            public static Test suite() { return TestSuite.createTest(Omits.class, "testFine"); }
        }
        //- a/Computes.java
        import junit.framework.*;
        public class Computes {
            public static Test suite() throws Exception {
                return new TestSuite(Class.forName("a.Sdda".replace("Sdda", "Adds$More")));
            }
        }
        //- a/Spoils.java
        import junit.framework.*;
        public class Spoils extends TestCase {
            static int n;
            public void testZero() { assertTrue("spoilt", n == 0); }
            public void testOther() { fail("other"); }
            public static Test suite() {
                return new junit.extensions.TestSetup(new TestSuite(Spoils.class)) { protected void setUp() { n++; } };
            }
        }
        //- a/Encloses.java
        @org.junit.runner.RunWith(org.junit.experimental.runners.Enclosed.class)
        public class Encloses {
            public static class Good { @org.junit.Test public void t() { } }
            public static class Bad { @org.junit.Test public void t() { org.junit.Assert.fail("inner"); } }
        }
        //- a/Lists.java
        @org.junit.runner.RunWith(org.junit.runners.Suite.class)
        @org.junit.runners.Suite.SuiteClasses({Omits.class, Encloses.class})
        public class Lists { }"#,
    );
    assert_each(
        &load(&fixture, "junit4 hamcrest"),
        &[
            ("a.Adds", "fail: junit.framework.AssertionFailedError: more"),
            ("a.Adds::testOwn", "pass"),
            ("a.Omits", "pass"),
            ("a.Omits::testBroken", "fail: junit.framework.AssertionFailedError: broken"),
            ("a.Computes", "fail: junit.framework.AssertionFailedError: more"),
            ("a.Spoils::testZero", "fail: junit.framework.AssertionFailedError: spoilt"),
            ("a.Encloses", "fail: java.lang.AssertionError: inner"),
            ("a.Lists", "fail: java.lang.AssertionError: inner"),
        ],
    );
}

#[test]
#[ignore = "needs a JDK and Debian's junit5"]
fn junit_5_finds_inherited_nested_classes() {
    let fixture = Fixture::new(
        r#"//- a/Outer.java
        import org.junit.jupiter.api.*;
        abstract class Base { @Nested class Inner { @Test void t() { Assertions.fail("inner"); } } }
        class Outer extends Base { @Test void t() { } }"#,
    );
    let failure = "fail: org.opentest4j.AssertionFailedError: inner";
    assert_each(&load(&fixture, JUNIT5), &[("a.Outer", failure), ("a.Outer::t", "pass")]);
}

#[test]
#[ignore = "needs a JDK and Debian's junit4"]
fn assertions_are_as_the_build_has_them_unless_the_user_says_otherwise() {
    let test = "class T { public static void main(String[] a) { assert a == null; } }";
    for (build, option, expected) in [
        (POM, None, "fail: java.lang.AssertionError"),
        (POM, Some("-da"), "pass"),
        (("build.xml", "<project><junit/></project>"), None, "pass"),
    ] {
        let fixture = tree(&[build, ("src/test/java/T.java", test)]);
        let minimizer = discover(&fixture, "junit4");
        let run = with(Run::default(), |new| {
            new.java_options = option.map(String::from).into_iter().collect()
        });
        let verified = Verifier::new(&minimizer).running(run).verify(&Request::new(["T"]));
        assert_outcomes(&verified.unwrap(), &[expected]);
    }
}

#[test]
#[ignore = "needs JDK 17 or later and Debian's junit4"]
fn a_failure_for_want_of_what_a_build_provides_is_undecided() {
    let pom = "<project><build><resources><resource><directory>src/main/resources</directory>
        <filtering>true</filtering></resource></resources>
        <plugins><plugin><artifactId>maven-surefire-plugin</artifactId><configuration><systemPropertyVariables>
        <known>1</known><derived>${project.version}</derived>
        </systemPropertyVariables></configuration></plugin></plugins></build></project>";
    let test = r#"import static org.junit.Assert.*;
        import java.io.File;
        import java.util.*;
        import org.junit.Test;
        public class T {
            @Test public void resource() { assertNotNull(T.class.getResource("table.bin")); }
            @Test public void generated() { try { Class.forName("gen.Impl"); } catch (Exception e) { fail(); } }
            @Test public void optional() { assertNull(T.class.getResource("table.bin")); }
            @Test public void service() { assertTrue(ServiceLoader.load(Runnable.class).iterator().hasNext()); }
            @Test public void script() { assertNotNull(new javax.script.ScriptEngineManager().getEngineByName("js")); }
            @Test public void output() { assertTrue(new File("target/classes/T.class").exists()); }
            @Test public void file() throws Exception { new java.io.FileReader("gen/table"); }
            @Test public void filtered() throws Exception { assertEquals('1', T.class.getResourceAsStream("version").read()); }
            @Test public void derived() { assertNotNull(System.getProperty("derived")); }
            @Test public void known() {
                assertTrue(new File(System.getProperty("basedir"), "pom.xml").exists() && Integer.getInteger("known") == 1);
            }
            @Test public void bundle() { fail(ResourceBundle.getBundle("texts", Locale.FRANCE).getString("k")); }
            @Test public void xml() { javax.xml.parsers.SAXParserFactory.newInstance(); fail("own"); }
        }"#;
    let fixture = tree(&[
        ("pom.xml", pom),
        ("src/test/java/T.java", test),
        ("src/main/resources/version", "${project.version}"),
        ("src/main/resources/texts.properties", "k=own"),
    ]);
    assert_each(
        &discover(&fixture, "junit4 hamcrest"),
        &[
            ("T::resource", "the resource table.bin was not found"),
            ("T::generated", "the class gen.Impl was not found"),
            ("T::optional", "pass"),
            ("T::service", "no provider of java.lang.Runnable"),
            ("T::script", "a script engine was not found"),
            ("T::output", "only the build makes target/classes"),
            ("T::file", "a file was not found: gen/table"),
            ("T::filtered", "fills in the resource version"),
            ("T::derived", "only the build sets derived"),
            ("T::known", "pass"),
            ("T::bundle", "fail: java.lang.AssertionError: own"),
            ("T::xml", "fail: java.lang.AssertionError: own"),
        ],
    );
}

#[test]
#[ignore = "needs a JDK and Debian's junit4"]
fn an_annotation_processor_that_did_not_run_leaves_its_users_undecided() {
    let fixture = Fixture::new(
        r#"//- a/T.java
        import org.junit.*;
        public class T {
            @Test public void differ() { Assert.assertNotEquals(new Point(), new Point()); }
            @Test public void listed() { Assert.fail(new Marked().toString()); }
            @Test public void plain() { Assert.fail(); }
        }
        @interface Listed { }
        @Listed class Marked { }
        //- a/Point.java
        @lombok.EqualsAndHashCode class Point { }
        //- lombok/EqualsAndHashCode.java
        public @interface EqualsAndHashCode { }
        //- META-INF/services/javax.annotation.processing.Processor
        a.Lister"#,
    );
    assert_each(
        &load(&fixture, "junit4 hamcrest"),
        &[
            ("a.T::differ", "it passes, but Lombok did not run"),
            ("a.T::listed", "no annotation processor ran on @a.Listed"),
            ("a.T::plain", "fail"),
        ],
    );
}

#[test]
#[ignore = "needs a JDK and Debian's junit4"]
fn a_test_that_can_see_what_was_removed_sees_what_the_build_has() {
    let test = r#"package a;
        import static org.junit.Assert.*;
        import java.io.File;
        import java.util.*;
        import org.junit.Test;
        public class T {
            static String beside(Class<?> type) throws Exception {
                File folder = new File(type.getProtectionDomain().getCodeSource().getLocation().toURI());
                return new TreeSet<>(Arrays.asList(new File(folder, "a").list())).toString();
            }
            @Test public void onlyGood() throws Exception { assertEquals("[Good.class]", beside(Good.class)); }
            @Test public void both() throws Exception { assertEquals("[Bad.class, Good.class]", beside(Good.class)); }
            @Test public void noRunner() throws Exception {
                for (java.net.URL root : Collections.list(T.class.getClassLoader().getResources("")))
                    assertArrayEquals(new String[] {"a"}, new File(root.toURI()).list());
            }
            @Test public void noMethods() throws Exception {
                assertEquals(0, Good.class.getDeclaredField("part").getType().getDeclaredMethods().length);
            }
            @Test public void fewTests() { assertTrue(T.class.getDeclaredMethods().length < 4); }
        }"#;
    let fixture = tree(&[
        POM,
        ("src/test/java/a/T.java", test),
        (
            "src/main/java/a/Good.java",
            "package a; class Good { Bad part() { return null; } Good part; }",
        ),
        ("src/main/java/a/Bad.java", "package a; class Bad { }"),
    ]);
    assert_each(
        &discover(&fixture, "junit4 hamcrest"),
        &[
            ("a.T::onlyGood", "fail"),
            ("a.T::both", "pass"),
            ("a.T::noRunner", "pass"),
            ("a.T::noMethods", "fail"),
            ("a.T::fewTests", "fail"),
        ],
    );
}

#[test]
#[ignore = "needs a JDK and Debian's junit4"]
fn maven_does_not_copy_the_files_among_the_sources() {
    let test = r#"class T { public static void main(String[] a) { T.class.getResource("r").getFile(); } }"#;
    for (build, expected) in [(POM, "does not copy r"), (("build.xml", "<project/>"), "pass")] {
        let fixture = tree(&[build, ("src/test/java/T.java", test), ("src/test/java/r", "")]);
        assert_each(&discover(&fixture, "junit4"), &[("T", expected)]);
    }
}

/// A class `A` whose `f` gives this text.
fn class_a(text: &str) -> String {
    format!("package a; class A {{ static String f() {{ return \"{text}\"; }} }}")
}

/// A test that fails with what `A` and the resource `r` say.
fn reporter(name: &str) -> String {
    format!(
        "package a; class {name} {{ public static void main(String[] x) throws Exception {{
            throw new Error(A.f() + (char) A.class.getResourceAsStream(\"/r\").read()); }} }}"
    )
}

#[test]
#[ignore = "needs a JDK and Debian's junit4"]
fn a_test_gets_the_classes_and_resources_of_its_module_and_its_dependencies() {
    let modules = "<project><modules><module>android</module><module>core</module><module>app</module></modules></project>";
    let app = "<project><dependencies><dependency><artifactId>core</artifactId></dependency></dependencies></project>";
    let fixture = tree(&[
        ("pom.xml", modules),
        ("aged/a/A.java", &class_a("aged")),
        ("android/pom.xml", "<project/>"),
        ("android/src/main/java/a/A.java", &class_a("android")),
        ("android/src/main/resources/r", "1"),
        ("android/src/test/java/a/Droid.java", &reporter("Droid")),
        ("android/src/test/java/a/Twice.java", &reporter("Twice")),
        ("core/pom.xml", "<project/>"),
        ("core/attic/A.java", &class_a("attic")),
        ("core/src/main/java/a/A.java", &class_a("core")),
        ("core/src/main/resources/r", "2"),
        ("core/src/test/java/a/Core.java", &reporter("Core")),
        ("core/src/test/java/a/Twice.java", &reporter("Twice")),
        ("app/pom.xml", app),
        ("app/src/test/java/a/App.java", &reporter("App")),
    ]);
    let minimizer = discover(&fixture, "junit4");
    assert_each(
        &minimizer,
        &[
            ("a.Droid", "fail: java.lang.Error: android1"),
            ("a.Core", "fail: java.lang.Error: core2"),
            ("a.App", "fail: java.lang.Error: core2"),
            ("a.Twice", "the build may take"),
        ],
    );
    assert_outcomes(&verify(&minimizer, &["a.Droid", "a.Core"]), &["undecided", "undecided"]);
    let one_root = Minimizer::new(Project::new([fixture.path("core")])).unwrap();
    assert_each(&one_root, &[("a.Core", "undecided")]);
}
