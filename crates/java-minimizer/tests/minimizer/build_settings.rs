//! A setting of the build is applied, or leaves the tests that could see it undecided.

use crate::verdicts::{assert_each, discover, tree};
use crate::verify::JUNIT5;

fn pom(surefire: &str, build: &str) -> String {
    format!(
        "<project><properties><maven.compiler.parameters>true</maven.compiler.parameters></properties>
        <build>{build}<plugins><plugin><artifactId>maven-surefire-plugin</artifactId>
        <configuration>{surefire}</configuration></plugin></plugins></build></project>"
    )
}

#[test]
#[ignore = "needs a JDK and Debian's junit5"]
fn settings_that_are_written_out_are_applied() {
    let settings = "<argLine>-Dwho='a b' -Djava.own=1</argLine>
        <workingDirectory>data</workingDirectory>
        <environmentVariables><PLACE>${project.basedir}/data</PLACE></environmentVariables>
        <properties><configurationParameters>
            junit.jupiter.testinstance.lifecycle.default = per_class
        </configurationParameters></properties>";
    let test = r#"import static org.junit.jupiter.api.Assertions.*;
        import java.io.File;
        import org.junit.jupiter.api.*;
        class T {
            @BeforeAll void once(TestInfo info) { }
            @Test void t() throws Exception {
                assertEquals("a b", System.getProperty("who"));
                assertEquals("1", System.getProperty("java.own"));
                assertEquals("x", System.getProperty("mode"));
                assertTrue(new File("in").exists() && new File(System.getenv("PLACE"), "in").exists());
                assertEquals("info", T.class.getDeclaredMethod("once", TestInfo.class).getParameters()[0].getName());
            }
        }"#;
    let fixture = tree(&[
        ("pom.xml", &pom(settings, "")),
        (".mvn/maven.config", "-B -Dmode=x"),
        ("data/in", ""),
        ("src/test/java/T.java", test),
    ]);
    assert_each(&discover(&fixture, JUNIT5), &[("T::t", "pass")]);
}

#[test]
#[ignore = "needs a JDK and Debian's junit5"]
fn other_settings_put_a_pass_in_doubt_where_the_test_could_see_them() {
    let settings = "<excludedGroups>slow</excludedGroups>
        <systemPropertyVariables><derived>${project.version}</derived></systemPropertyVariables>";
    let resources = "<resources><resource><directory>src/main/resources</directory>
        <filtering>true</filtering><excludes><exclude>**/skip*</exclude></excludes></resource></resources>";
    let test = r#"import org.junit.jupiter.api.*;
        class T {
            @Test void plain() { T.class.getResource("kept"); }
            @Test void property() { System.getProperty("derived"); }
            @Test void filtered() { T.class.getResource("version"); }
            @Test void excluded() { T.class.getResource("skipped"); }
            @Test @Tag("slow") void tagged() { }
        }"#;
    let fixture = tree(&[
        ("pom.xml", &pom(settings, resources)),
        ("src/main/resources/kept", ""),
        ("src/main/resources/skipped", ""),
        ("src/main/resources/version", "${project.version}"),
        ("src/test/java/T.java", test),
    ]);
    assert_each(
        &discover(&fixture, JUNIT5),
        &[
            ("T::plain", "pass"),
            ("T::property", "it passes, but only the build sets derived"),
            ("T::filtered", "fills in the resource version"),
            ("T::excluded", "leaves out skipped"),
            ("T::tagged", "excludedGroups"),
        ],
    );
    fixture.write("pom.xml", pom("<childDelegation>true</childDelegation>", ""));
    assert_each(&discover(&fixture, JUNIT5), &[("T::plain", "childDelegation")]);
}
