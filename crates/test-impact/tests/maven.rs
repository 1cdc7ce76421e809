//! Small Maven projects, changed and tested for real with Debian's Maven, Surefire and JUnit.

use std::fs;

use tempfile::TempDir;
use test_impact::{Echo, Outcome, Status, Tests};

const JUNIT_4: &str = "<dependency><groupId>junit</groupId><artifactId>junit</artifactId>\
    <version>4.x</version></dependency>";
const JUNIT_5: &str = "<dependency><groupId>org.junit.jupiter</groupId>\
    <artifactId>junit-jupiter</artifactId><version>debian</version></dependency>\
    <dependency><groupId>org.junit.jupiter</groupId>\
    <artifactId>junit-jupiter-engine</artifactId><version>debian</version></dependency>";
const IMPORTS_4: &str = "import org.junit.*; import org.junit.runner.*; import org.junit.runners.*;
    import static org.junit.Assert.*;";
const IMPORTS_5: &str = "import org.junit.jupiter.api.*; import org.junit.jupiter.params.*;
    import org.junit.jupiter.params.provider.*; import static org.junit.jupiter.api.Assertions.*;";
const CART: &str = "src/main/java/p/Cart.java";
const CART_TEST: &str = "src/test/java/p/CartTest.java";
const PAIR: &str = "public class Cart {
    public static int one() { return 1; }
    public static int two() { return 2; }
}";
const PAIR_TEST: &str = "public class CartTest {
    @Test public void one() { assertEquals(1, Cart.one()); }
    @Test public void two() { assertEquals(2, Cart.two()); }
}";

struct Project {
    folder: TempDir,
    options: Vec<&'static str>,
}

fn pom(name: &str, dependencies: &str, surefire: &str, rest: &str) -> String {
    format!(
        "<project><modelVersion>4.0.0</modelVersion>
        <groupId>p</groupId><artifactId>{name}</artifactId><version>1</version>{rest}
        <properties><maven.compiler.source>8</maven.compiler.source>
        <maven.compiler.target>8</maven.compiler.target></properties>
        <dependencies>{dependencies}</dependencies>
        <build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId>
        <version>2.22.3</version><configuration>{surefire}</configuration></plugin></plugins></build>
        </project>"
    )
}

impl Project {
    fn new(dependencies: &str, surefire: &str) -> Self {
        let project = Self { folder: tempfile::tempdir().unwrap(), options: Vec::new() };
        project.write("pom.xml", &pom("p", dependencies, surefire, ""));
        project
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn class(&self, path: &str, imports: &str, code: &str) {
        self.write(path, &format!("package p; {imports}\n{code}"));
    }

    fn edit(&self, path: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.folder.path().join(path)).unwrap();
        assert!(text.contains(old), "{path} lacks {old}");
        self.write(path, &text.replacen(old, new, 1));
    }

    fn tests(&self) -> Tests<'static> {
        let maven = ["mvn", "-B", "-o", "-Dmaven.repo.local=/usr/share/maven-repo", "test"];
        let command = maven.iter().chain(&self.options);
        Tests::new(command).folder(self.folder.path()).echo(Echo::StandardError)
    }

    /// Runs what is due, which must be just `expected`, without the package.
    #[track_caller]
    fn runs(&self, expected: &[&str]) -> Outcome {
        let outcome = self.tests().run().unwrap();
        assert!(!outcome.unwatched);
        let mut names: Vec<_> = outcome.selected.iter().map(|name| &name[2..]).collect();
        names.sort_unstable();
        assert_eq!(names, expected, "{:#?}", outcome.due);
        assert!(outcome.due.iter().all(|choice| choice.status.is_some()), "{:#?}", outcome.due);
        outcome
    }

    /// How many tests Surefire itself says that it ran last in this class.
    fn reported(&self, class: &str) -> usize {
        let path = self.folder.path().join(format!("target/surefire-reports/TEST-p.{class}.xml"));
        fs::read_to_string(path).unwrap().matches("<testcase ").count()
    }
}

#[test]
#[ignore = "needs Debian's Maven, Surefire, JaCoCo and JUnit"]
fn an_edit_runs_the_tests_that_entered_the_method_in_every_style_of_junit_4() {
    let project = Project::new(JUNIT_4, "<argLine>-Down=yes</argLine>");
    let thrower = "public static void check(String s) { s.length(); }\n public static int two";
    project.class(CART, "", &PAIR.replace("public static int two", thrower));
    let tests = r#"public class CartTest extends Base {
        @Test public void one() { assertEquals("yes", System.getProperty("own")); Cart.one(); }
        @Test(expected = NullPointerException.class) public void early() { Cart.check(null); }
        @Ignore @Test public void ignored() {}
    }"#;
    project.class(CART_TEST, IMPORTS_4, tests);
    let base = "public abstract class Base { @Test public void inherited() { Cart.two(); } }";
    project.class("src/test/java/p/Base.java", IMPORTS_4, base);
    let old = "public class OldTest extends junit.framework.TestCase {
        public void testOne() { assertEquals(1, Cart.one()); }
        public void testTwo() { Cart.two(); }
    }";
    project.class("src/test/java/p/OldTest.java", "", old);
    let rows = r#"@RunWith(Parameterized.class) public class RowsTest {
        @Parameterized.Parameter public String row;
        @Parameterized.Parameters(name = "{0}") public static Object[] rows() { return new Object[] {"a/b", "c"}; }
        @Test public void one() { Cart.one(); }
        @Test public void none() {}
    }"#;
    project.class("src/test/java/p/RowsTest.java", IMPORTS_4, rows);
    let suite = "@RunWith(Suite.class) @Suite.SuiteClasses(Member.class) public class SuiteTest {}";
    project.class("src/test/java/p/SuiteTest.java", IMPORTS_4, suite);
    let member = "public class Member {\n @Test public void two() { Cart.two(); }\n }";
    project.class("src/test/java/p/Member.java", IMPORTS_4, member);
    let first = project.tests().run().unwrap();
    assert!(first.passed && first.total == 9, "{first:#?}");

    project.edit(CART, "return 1;", "/* A comment. */ return\n1;");
    assert!(project.runs(&[]).passed);

    project.edit(CART, "\n1;", " 3;");
    project.edit(CART, "s.length();", "s.hashCode();");
    let outcome =
        project.runs(&["CartTest#early", "CartTest#one", "OldTest#testOne", "RowsTest#one"]);
    assert_eq!(outcome.failed().collect::<Vec<_>>(), ["p.OldTest#testOne"]);
    assert_eq!(["CartTest", "OldTest", "RowsTest"].map(|own| project.reported(own)), [2, 1, 2]);

    project.edit(CART_TEST, "@Ignore @Test", "@Test public void fresh() {}\n @Test");
    project.edit("src/test/java/p/Member.java", "@Test", "@Test public void fresh() {}\n @Test");
    project.runs(&["CartTest#fresh", "CartTest#ignored", "OldTest#testOne", "SuiteTest"]);

    project.edit(CART, "return 2;", "return two;");
    assert!(!project.tests().select().unwrap().passed);
}

#[test]
#[ignore = "needs Debian's Maven, Surefire, JaCoCo and JUnit"]
fn work_that_is_done_once_counts_for_all_tests_that_use_it() {
    let project = Project::new(JUNIT_5, "");
    let work = "public class Work {
        static int table() { return 1; }
        static int lazy() { return 2; }
        static int cached() { return 3; }
        static int setUp() { return 4; }
        static int row() { return 5; }
        static int field() { return 6; }
    }";
    project.class("src/main/java/p/Work.java", "", work);
    project.class("src/main/java/p/Limits.java", "", "class Limits { static final int MOST = 7; }");
    project.class(
        "src/main/java/p/Table.java",
        "",
        "class Table { static int[] ALL = {Work.table()}; }",
    );
    let cart = "public class Cart {
        static final Cart SHARED = new Cart();
        static final java.util.Map<String, Integer> KNOWN = new java.util.HashMap<>();
        static Integer once;
        Integer own;
        static int lazy() { if (once == null) once = Work.lazy(); return once; }
        static int cached() { return KNOWN.computeIfAbsent(\"\", key -> Work.cached()); }
        int field() { if (own == null) own = Work.field(); return own; }
    }";
    project.class(CART, "", cart);
    let uses = [
        ("cached", "Cart.cached()"),
        ("constant", "Limits.MOST"),
        ("field", "Cart.SHARED.field()"),
        ("lazy", "Cart.lazy()"),
        ("table", "Table.ALL[0]"),
    ];
    let twice =
        |(name, code)| [1, 2].map(|n| format!("@Test void {name}{n}() {{ int x = {code}; }}\n"));
    let tests = uses.map(twice).concat().concat();
    project.class(CART_TEST, IMPORTS_5, &format!("class CartTest {{\n{tests}}}"));
    let others = r#"class OtherTest {
        static int[] rows() { return new int[] {Work.row(), 0}; }
        @ParameterizedTest @MethodSource("rows") void row(int row) {}
        @Test void data() { assertNotNull(getClass().getResourceAsStream("data.txt")); }
        @Test void child() throws Exception { new ProcessBuilder("true").start().waitFor(); }
        @Nested class Inner { @Test void deep() { Work.row(); }
            @Test void idle() {} }
    }"#;
    project.class("src/test/java/p/OtherTest.java", IMPORTS_5, others);
    let set_up =
        "class SetUpTest { @BeforeAll static void all() { Work.setUp(); }\n @Test void a() {} }";
    project.class("src/test/java/p/SetUpTest.java", IMPORTS_5, set_up);
    project.write("src/test/resources/p/data.txt", "old");
    let first = project.tests().run().unwrap();
    assert!(first.passed && first.total == 16, "{first:#?}");

    let work = "src/main/java/p/Work.java";
    project.edit(work, "return 1", "return 11");
    project.edit(work, "return 2", "return 12");
    project.edit(work, "return 4", "return 14");
    project.write("src/test/resources/p/data.txt", "new");
    let tables = ["CartTest#lazy1", "CartTest#lazy2", "CartTest#table1", "CartTest#table2"];
    project.runs(&[&tables[..], &["OtherTest#child", "OtherTest#data", "SetUpTest#a"]].concat());
    assert_eq!(project.reported("CartTest"), 4);

    project.edit(work, "return 3", "return 13");
    project.edit(work, "return 5", "return 15");
    project.edit(work, "return 6", "return 16");
    project.edit("src/main/java/p/Limits.java", "7", "17");
    let kept = ["cached1", "cached2", "constant1", "constant2", "field1", "field2"];
    let kept = kept.map(|name| format!("CartTest#{name}"));
    let others = ["OtherTest#child", "OtherTest#row", "OtherTest$Inner#deep"];
    project.runs(&[&kept.each_ref().map(String::as_str)[..], &others].concat());
}

#[test]
#[ignore = "needs Debian's Maven, Surefire, JaCoCo and JUnit"]
fn a_new_override_or_another_import_runs_the_users_and_a_new_pom_runs_all() {
    let project = Project::new(JUNIT_4, "<forkCount>0</forkCount>");
    let cart = "public class Cart {
        static Object date() { return new Date(0); }
        static int two() { return 2; }
    }";
    project.class(CART, "import java.util.Date;", cart);
    project.class("src/main/java/p/Item.java", "", "class Item { }");
    let tests = "public class CartTest {
        @Test public void date() { Cart.date(); }
        @Test public void item() { assertNotEquals(new Item(), new Item()); }
        @Test public void two() { Cart.two(); }
    }";
    project.class(CART_TEST, IMPORTS_4, tests);
    let all = ["CartTest#date", "CartTest#item", "CartTest#two"];
    project.runs(&all);
    project.edit(CART, "java.util.Date", "java.sql.Date");
    project.edit(
        "src/main/java/p/Item.java",
        "{ }",
        "{ public boolean equals(Object o) { return true; } }",
    );
    assert_eq!(project.runs(&all[..2]).failed().collect::<Vec<_>>(), ["p.CartTest#item"]);
    project.edit("pom.xml", "<forkCount>0</forkCount>", "");
    project.runs(&all);
}

#[test]
#[ignore = "needs Debian's Maven, Surefire, JaCoCo and JUnit"]
fn a_change_in_one_module_runs_the_tests_of_another() {
    let project = Project::new("", "");
    let modules =
        "<packaging>pom</packaging><modules><module>a</module><module>b</module></modules>";
    project.write("pom.xml", &pom("p", "", "", modules));
    project.write("a/pom.xml", &pom("a", JUNIT_4, "<reuseForks>false</reuseForks>", ""));
    let a = "<dependency><groupId>p</groupId><artifactId>a</artifactId><version>1</version></dependency>";
    project.write("b/pom.xml", &pom("b", &[JUNIT_4, a].concat(), "<forkCount>2</forkCount>", ""));
    project.class(&format!("a/{CART}"), "", PAIR);
    let own = "public class OwnTest { @Test public void one() { Cart.one(); } }";
    project.class("a/src/test/java/p/OwnTest.java", IMPORTS_4, own);
    project.class(&format!("b/{CART_TEST}"), IMPORTS_4, PAIR_TEST);
    assert!(project.runs(&["CartTest#one", "CartTest#two", "OwnTest#one"]).passed);
    project.edit(&format!("a/{CART}"), "return 2", "return 3");
    assert!(!project.runs(&["CartTest#two"]).passed);
}

#[test]
#[ignore = "needs Debian's Maven, Surefire, JaCoCo and JUnit"]
fn parallel_tests_are_not_missed() {
    let project = Project::new(JUNIT_4, "<parallel>methods</parallel><threadCount>2</threadCount>");
    project.class(CART, "", PAIR);
    // Each waits until both have started, and until both have made their call.
    let tests = PAIR_TEST
        .replace("() { assert", "() throws Exception { BOTH.await(); assert")
        .replace(")); }", ")); BOTH.await(); }")
        .replace("CartTest {", "CartTest { static CyclicBarrier BOTH = new CyclicBarrier(2);");
    project.class(CART_TEST, &format!("{IMPORTS_4} import java.util.concurrent.*;"), &tests);
    project.runs(&["CartTest#one", "CartTest#two"]);
    project.edit(CART, "return 2", "return 1 + 1");
    assert!(project.runs(&["CartTest#one", "CartTest#two"]).passed);
}

#[test]
#[ignore = "needs Debian's Maven, Surefire, JaCoCo and JUnit"]
fn the_users_filter_holds_and_probes_are_branches() {
    let mut project = Project::new(JUNIT_4, "");
    project.options.push("-Dtest=CartTest#a+b+c");
    project.class(CART, "", "class Cart {\n static int sign(int x) { return x < 0 ? -1 : 1; }\n}");
    let tests = [("a", 1), ("b", 2), ("c", -1), ("d", 0)]
        .map(|(name, x)| format!("@Test public void {name}() {{ Cart.sign({x}); }}\n"));
    project.class(CART_TEST, IMPORTS_4, &format!("public class CartTest {{\n{}}}", tests.concat()));
    let outcome = project.tests().branches(true).run().unwrap();
    assert_eq!(outcome.total, 3);
    assert!(outcome.due.iter().all(|choice| choice.status == Some(Status::Passed)), "{outcome:#?}");
    let suite = test_impact::recorded_suite(project.folder.path()).unwrap();
    let cover = test_impact::test_selector::select(&suite).unwrap();
    assert!(cover.selected.len() == 2 && cover.selected.contains(&"p.CartTest#c".into()));
}

#[test]
#[ignore = "needs Debian's Maven, Surefire, JaCoCo and JUnit"]
fn a_test_that_ends_the_jvm_leaves_its_class_due() {
    let project = Project::new(JUNIT_4, "");
    project.class(CART, "", &PAIR.replace("return 2;", "System.exit(0); return 2;"));
    project.class(CART_TEST, IMPORTS_4, PAIR_TEST);
    assert!(!project.tests().run().unwrap().passed);
    project.edit(CART, "System.exit(0);", "");
    assert!(project.runs(&["CartTest#one", "CartTest#two"]).passed);
}

#[test]
#[ignore = "needs Debian's Maven, Surefire, JaCoCo and JUnit"]
fn junit_4_runs_under_the_platform_beside_the_projects_own_jacoco() {
    let vintage = "<dependency><groupId>org.junit.vintage</groupId>\
        <artifactId>junit-vintage-engine</artifactId><version>debian</version></dependency>";
    let own = "<argLine>-javaagent:target/jacocoagent.jar=destfile=target/own.exec</argLine>";
    let project = Project::new(&[JUNIT_4, JUNIT_5, vintage].concat(), own);
    let jar = fs::File::open("/usr/share/java/org.jacoco.agent.jar").unwrap();
    zip::ZipArchive::new(jar).unwrap().extract(project.folder.path().join("target")).unwrap();
    project.class(CART, "", PAIR);
    project.class(CART_TEST, IMPORTS_4, PAIR_TEST);
    assert!(project.runs(&["CartTest#one", "CartTest#two"]).passed);
    project.edit(CART, "return 2", "return 1 + 1");
    assert!(project.runs(&["CartTest#two"]).passed);
    assert_eq!(project.reported("CartTest"), 1);
    let covered = fs::read(project.folder.path().join("target/own.exec")).unwrap();
    assert!(String::from_utf8_lossy(&covered).contains("p/CartTest"));
}
