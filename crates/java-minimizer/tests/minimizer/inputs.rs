//! Names, layouts, folders and bad input. None of this needs a JDK.

use std::fs;

use java_minimizer::{Covered, Minimizer, Mode, Project, Reason, Request};

use crate::fixture::{Fixture, text_of, with};

const SHOP: &str = "//- shop/CartTest.java
public class CartTest extends junit.framework.TestCase {
    public void testTotal() { new Cart().total(false); }
    public void testEmpty() { }
    void helper() { }
}
//- shop/Cart.java
class Cart {
    int total(boolean taxed) { return taxed ? tax() : 0; }
    int tax() { return 1; }
    /** Gone. */
    int unused() { return 2; }
}
//- shop/prices.txt
1";
const TEST: &str = "shop.CartTest::testTotal";

fn shop() -> (Fixture, Minimizer) {
    let fixture = Fixture::new(SHOP);
    let minimizer = Minimizer::new(fixture.without_jdk()).unwrap();
    (fixture, minimizer)
}

#[test]
fn a_mistyped_name_gets_near_ones() {
    let (_fixture, minimizer) = shop();
    for (name, hint) in [
        ("shop.CartTest::testTotl", "did you mean shop.CartTest::testTotal"),
        ("CartTest::testTotal", "did you mean shop.CartTest::testTotal"),
        ("shop.CratTest::testTotal", "did you mean shop.CartTest::testTotal"),
        ("shop.CartTest.testTotal", "did you mean shop.CartTest::testTotal?"),
        ("shop.CartTest::helper", "cannot be run as a test"),
        ("::", "there is no `::`"),
    ] {
        let error = minimizer.minimize(&Request::new([name])).err().unwrap().to_string();
        assert!(error.contains(hint), "{error}");
    }
}

#[test]
fn why_gives_the_chain_from_the_test() {
    let (_fixture, minimizer) = shop();
    let minimized = minimizer.minimize(&Request::new([TEST])).unwrap();
    let chain = minimized.why("shop.Cart::tax").unwrap();
    let steps: Vec<_> = chain.iter().map(|step| (&*step.declaration, step.reason)).collect();
    let expected = [
        ("shop.CartTest::testTotal()", Reason::Entry),
        ("shop.Cart::total(boolean)", Reason::Dispatch),
        ("shop.Cart::tax()", Reason::Dispatch),
    ];
    assert_eq!(steps, expected);
    assert_eq!(minimized.why("shop.Cart::unused").unwrap(), []);
    assert!(text_of(&minimized, "Cart.java").ends_with("int tax() { return 1; }\n\n\n}\n"));
}

#[test]
fn coverage_is_both_a_yardstick_and_a_mode() {
    let (fixture, minimizer) = shop();
    let method = |name, desc, covered| {
        format!(
            r#"<method name="{name}" desc="{desc}" line="3"><counter type="METHOD" covered="{covered}"/></method>"#
        )
    };
    let report = format!(
        r#"<report><package name="shop"><class name="shop/Cart">{}{}</class><class name="shop/CartTest">{}</class></package></report>"#,
        method("total", "(Z)I", 1),
        method("tax", "()I", 0),
        method("testTotal", "()V", 1),
    );
    fixture.write("jacoco.xml", report);
    let covered: Covered =
        sbst_io::Coverage::read(fixture.path("jacoco.xml")).unwrap().units().iter().collect();
    let scores = [Mode::Coverage, Mode::Members, Mode::Classes].map(|mode| {
        let request = with(Request::new([TEST]).mode(mode), |new| new.covered = covered.clone());
        let accuracy = minimizer.minimize(&request).unwrap().accuracy(&covered).unwrap();
        (accuracy.kept, accuracy.precision, accuracy.recall)
    });
    assert_eq!(scores, [(2, 1.0, 1.0), (3, 2.0 / 3.0, 1.0), (6, 2.0 / 6.0, 1.0)]);
    let foreign = Covered::from_iter(["a.B.c()V"]);
    assert!(minimizer.minimize(&Request::new([TEST])).unwrap().accuracy(&foreign).is_err());
}

#[test]
fn only_our_own_output_is_ever_replaced() {
    let (fixture, minimizer) = shop();
    let [wide, narrow] = [TEST, "shop.CartTest::testEmpty"]
        .map(|it| minimizer.minimize(&Request::new([it])).unwrap());
    let refusal = |folder| narrow.write(fixture.path(folder)).unwrap_err().to_string();
    wide.write(fixture.path("out")).unwrap();
    narrow.write(fixture.path("out")).unwrap();
    assert!(
        !fixture.path("out/shop/Cart.java").exists()
            && fixture.path("out/shop/prices.txt").exists()
    );

    fixture.write("out/shop/CartTest.java", "edited");
    fixture.write("mine/notes.txt", "mine");
    assert!(refusal("out").contains("CartTest.java") && refusal("mine").contains("notes.txt"));
    assert!(refusal("new/../mine").contains("notes.txt"));
    assert!(
        ["src/new", "new/../src/deep/new", "."]
            .iter()
            .all(|it| refusal(it).contains("overlaps the input"))
    );
    assert_eq!(fs::read_to_string(fixture.path("out/shop/CartTest.java")).unwrap(), "edited");
}

#[test]
fn a_write_that_fails_keeps_the_old_output_and_one_that_is_killed_is_made_up_for() {
    let (fixture, minimizer) = shop();
    let (minimized, out) =
        (minimizer.minimize(&Request::new([TEST])).unwrap(), fixture.path("out"));
    let content = || {
        let files = java_model::Listing::new(&out, |_| false, &mut Vec::new()).unwrap().files;
        Vec::from_iter(files.into_iter().map(|file| (fs::read(&file).unwrap(), file)))
    };
    fixture.write("out/.sbst-unfinished/files/shop/Cart.java", "package sh");
    minimized.write(&out).unwrap();
    let whole = content();
    assert!(!out.join(".sbst-unfinished").exists());

    fs::remove_file(out.join("shop/Cart.java")).unwrap();
    fixture.write("out/.sbst-unfinished/files/Stale.java", "");
    minimized.write(&out).unwrap();
    assert_eq!(content(), whole);

    // Resources are read last, when the sources have been written.
    fs::remove_dir_all(fixture.path("src")).unwrap();
    assert!(minimized.write(&out).unwrap_err().to_string().contains("prices.txt"));
    assert_eq!(content(), whole);
}

/// Never write this sample again.
#[test]
fn an_output_of_format_1_is_known_as_ours() {
    let (fixture, minimizer) = shop();
    fixture.write(
        "out/.sbst-minimized",
        "sbst java minimize, format 1\nfcb4196a caf\\xc3\\xa9/A.java\n",
    );
    fixture.write("out/café/A.java", "class A { }");
    minimizer.check_output(fixture.path("out")).unwrap();
    fixture.write("out/café/A.java", "class B { }");
    assert!(minimizer.check_output(fixture.path("out")).is_err());
}

#[test]
fn the_entities_of_a_pom_are_not_expanded() {
    let fixture = Fixture::new("//- A.java\nclass A { }");
    let (entity, uses) = ("a".repeat(1 << 20), "&e;".repeat(1 << 20));
    let encoding = "<commons.encoding>GBK</commons.encoding>";
    fixture.write(
        "pom.xml",
        format!(
            "<!DOCTYPE p [<!ENTITY e '{entity}'>]><project><name>{uses}</name>{encoding}</project>"
        ),
    );
    assert_eq!(Project::discover(fixture.0.path()).unwrap().encoding.unwrap(), "GBK");
}

#[test]
fn a_huge_build_file_is_refused_and_a_huge_class_is_corrupt() {
    let fixture = Fixture::new("//- A.java\nclass A extends Huge { }");
    let inflate = |path| {
        fixture.write(path, "");
        fs::File::create(fixture.path(path)).unwrap().set_len(1 << 40).unwrap();
    };
    inflate("classes/Huge.class");
    let project = with(fixture.without_jdk(), |new| new.classpath = vec![fixture.path("classes")]);
    let (minimizer, request) = (Minimizer::new(project).unwrap(), Request::default().keep(["A"]));
    let warnings = minimizer.minimize(&request).unwrap().summary().diagnostics;
    assert!(warnings.iter().any(|it| it.to_string().contains("Huge")), "{warnings:?}");

    inflate("pom.xml");
    let refusal = Minimizer::new(fixture.without_jdk()).err().unwrap().to_string();
    assert!(refusal.contains("pom.xml") && refusal.contains("16 MiB"), "{refusal}");
}

#[test]
fn hidden_resources_and_the_providers_of_all_roots_are_written() {
    let fixture = Fixture::new(SHOP);
    fixture.write("one/META-INF/services/a.Service", "a.First");
    fixture.write("two/META-INF/services/a.Service", "a.Second");
    ["one/.env", "two/.env", "one/.svn/entries", "one/Data.java"]
        .iter()
        .for_each(|it| fixture.write(it, it));
    let mut project = fixture.without_jdk();
    project.resources = vec![fixture.path("one"), fixture.path("two")];
    let minimizer = Minimizer::new(project).unwrap();
    minimizer.minimize(&Request::new([TEST])).unwrap().write(fixture.path("out")).unwrap();
    let read = |path| fs::read_to_string(fixture.path("out").join(path)).ok();
    assert_eq!(read("META-INF/services/a.Service").unwrap(), "a.First\na.Second");
    assert_eq!(read(".env").unwrap(), "one/.env");
    assert_eq!((read(".svn/entries"), read("Data.java")), (None, None));
}

#[test]
fn any_encoding_gives_the_same_strings_on_the_same_lines() {
    let source = "class Main {\r\n int gone() {\r\n return 0; }\r\n public static void main(String[] a) { a[0] = \"é€\"; }\r\n}\x1a";
    let utf16: Vec<u8> =
        [0xff, 0xfe].into_iter().chain(source.encode_utf16().flat_map(u16::to_le_bytes)).collect();
    let legacy = |euro| source.chars().map(|c| if c == '€' { euro } else { c as u8 }).collect();
    let marked = format!("\u{feff}{source}").into_bytes();
    for (bytes, encoding) in [
        (marked, None),
        (utf16, None),
        (legacy(0x80), Some("cp1252")),
        (legacy(0xa4), Some("ISO-8859-15")),
    ] {
        let fixture = Fixture::new("");
        fixture.write("src/Main.java", bytes);
        let minimizer = Minimizer::new(with(fixture.without_jdk(), |new| {
            new.encoding = encoding.map(String::from)
        }))
        .unwrap();
        let minimized = minimizer.minimize(&Request::new(["Main"])).unwrap();
        assert_eq!(
            text_of(&minimized, "Main.java"),
            source.replace("int gone() {\r\n return 0; }", "\r\n").replace("\n \r", "\n\r")
        );
    }
}

#[test]
fn roots_are_found_in_any_layout() {
    let fixture = Fixture::new("");
    for root in [
        "core/src/main/java",
        "core/src/test/java",
        "old/source",
        "core/target/generated",
        "core/src/test/resources",
    ] {
        fixture.write(format!("{root}/a/b/C.java"), "/* package x; */ package a.b; class C { }");
    }
    fixture.write("Stray.java", "class Stray { }");
    let properties = "<project.build.sourceEncoding>GBK</project.build.sourceEncoding>";
    fixture.write("pom.xml", format!("<project><properties>{properties}</properties></project>"));
    let project = Project::discover(fixture.0.path()).unwrap();
    assert_eq!(
        project.sources,
        ["core/src/main/java", "core/src/test/java", "old/source"].map(|it| fixture.path(it))
    );
    assert_eq!(
        (project.resources, project.encoding),
        (vec![fixture.path("core/src/test/resources")], Some("GBK".into()))
    );

    fixture.write(
        "old/build.xml",
        "<project><javac srcdir='source'\n encoding='Shift_JIS'/></project>",
    );
    assert_eq!(
        Project::discover(fixture.path("old")).unwrap().encoding.as_deref(),
        Some("Shift_JIS")
    );
    let plugin = "<artifactId>maven-compiler-plugin</artifactId><configuration><encoding>Big5</encoding></configuration>";
    fixture.write(
        "core/pom.xml",
        format!(
            "<!DOCTYPE project><project xmlns='pom'>{properties}<plugin>{plugin}</plugin></project>"
        ),
    );
    assert_eq!(Project::discover(fixture.path("core")).unwrap().encoding.as_deref(), Some("Big5"));
    fixture.write("empty/README", "");
    assert!(
        Project::discover(fixture.path("empty"))
            .unwrap_err()
            .to_string()
            .contains("no Java sources")
    );
}

#[test]
fn hostile_input_gets_messages_and_loses_nothing() {
    let (sum, nest) = ("one() + ".repeat(10_000), "two(".repeat(10_000));
    let fixture = Fixture::new(&format!(
        "//- a/Main.java
        class Main {{
            static int one() {{ return 1; }}
            static int two(int n) {{ return n; }}
            static int three() {{ return 3; }}
            public static void main(String[] args) {{ new A().go(); int sum = {sum}1; deep(); }}
            static void deep() {{ {nest}three(){}; }}
        }}
        class A extends B {{ }}
        class B extends A {{ void go() {{ }} }}
        class C<T extends U, U extends T> extends C.D {{ class D extends E {{ }} }}",
        ")".repeat(10_000),
    ));
    fixture.write("corrupt.jar", "PK\x03\x04 and no more");
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", fixture.path("src/a/loop")).unwrap();
    let minimizer = Minimizer::new(with(fixture.without_jdk(), |new| {
        new.classpath = vec![fixture.path("corrupt.jar")]
    }))
    .unwrap();
    let minimized = minimizer.minimize(&Request::new(["a.Main"]).keep(["a.C"])).unwrap();
    let summary = minimized.summary();
    assert_eq!((summary.counts.methods_kept, summary.counts.methods_stubbed), (6, 0));
    let messages: String = summary.diagnostics.iter().map(|it| format!("{it}\n")).collect();
    let expected = [
        "Main.java:7: code is nested more than",
        "Main.java:9: cyclic inheritance",
        "corrupt.jar: cannot be read as a jar",
        "there is no JDK",
    ];
    assert!(expected.iter().all(|it| messages.contains(it)), "{messages}");
    assert!(cfg!(not(unix)) || messages.contains("forms a loop"));
}

#[test]
fn no_cut_of_a_file_makes_us_panic() {
    let cases =
        [include_str!("../cases/implied_calls.txt"), include_str!("../cases/repairs.txt")].concat();
    let fixture = Fixture::new("//- Empty.java\nclass Empty { }");
    for (number, file) in cases.split("//- ").skip(1).enumerate() {
        let text = file.split_once('\n').unwrap().1;
        for cut in (number % 37..text.len()).step_by(37) {
            let damaged =
                [&text[..cut], &text[(cut + number % 5 * 9 + 1).min(text.len())..]].concat();
            let texts = vec![
                ("A.java".into(), damaged),
                ("B.java".into(), text[..cut].replace("Main", "Cut")),
            ];
            let minimizer = Minimizer::with_overlay(fixture.without_jdk(), texts).unwrap();
            let minimized = minimizer.minimize(&Request::default().mode(Mode::Repair)).unwrap();
            assert!(text_of(&minimized, "Empty.java").contains("class Empty"));
        }
    }
}
