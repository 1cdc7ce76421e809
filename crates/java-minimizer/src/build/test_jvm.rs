//! How a build sets up the JVM of its tests. Each setting is applied, or known to be harmless, or
//! else listed as unapplied.

use std::path::PathBuf;

use super::jvm_settings::words;
use super::resource_rules::ResourceRules;
use super::{Build, Tool, Unapplied, gradle_test, surefire};

#[derive(Debug, Default, PartialEq, Hash)]
pub(crate) struct TestJvm {
    /// The arguments for `java`. A later one overrides an earlier one.
    pub options: Vec<String>,
    pub environment: Vec<(String, String)>,
    /// Where tests run, within the module.
    pub working_folder: PathBuf,
    /// Whether the property `basedir` names the module.
    pub has_basedir: bool,
    /// Whether `javac` gets `-parameters`.
    pub has_parameter_names: bool,
    pub resources: ResourceRules,
    pub unapplied: Vec<Unapplied>,
}

impl TestJvm {
    /// `jdk` is the major version, by which Maven chooses profiles.
    pub fn of(build: &Build, jdk: u32) -> Self {
        match build.tool {
            Tool::Maven => surefire::read(build, jdk),
            Tool::Gradle => gradle_test::read(build),
            Tool::Ant => {
                let mut jvm = Self::default();
                jvm.read_ant(build);
                jvm
            }
        }
    }

    fn read_ant(&mut self, build: &Build) {
        let arguments = build.in_xml(&|node| {
            let is_shared = node.parent()?.attribute("id").is_some();
            let is_for_tests =
                node.within("junit").is_some() || node.within("junitlauncher").is_some();
            let switch = |option: &str| match (node.attribute("package"), node.attribute("class")) {
                (Some(package), _) => format!("{option}:{}...", package.trim_end_matches('.')),
                (_, Some(class)) => format!("{option}:{class}"),
                _ => option.into(),
            };
            match node.name() {
                "enable" if is_for_tests || is_shared => Some(vec![switch("-ea")]),
                "disable" if is_for_tests || is_shared => Some(vec![switch("-da")]),
                "jvmarg" if is_for_tests => {
                    let value = node.attribute("value").map(|value| vec![value.into()]);
                    value.or(node.attribute("line").map(words))
                }
                "sysproperty" if is_for_tests => {
                    let value = node.attribute("value").unwrap_or("$");
                    Some(vec![format!("-D{}={value}", node.attribute("key")?)])
                }
                _ => None,
            }
        });
        self.add_arguments(arguments.concat());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The options of the module `m`, and then the settings that are not applied.
    fn jvm(files: &[(&str, &str)]) -> String {
        let top = tempfile::tempdir().unwrap();
        std::fs::create_dir(top.path().join("m")).unwrap();
        for (name, text) in files {
            std::fs::write(top.path().join(name), text).unwrap();
        }
        let jvm = TestJvm::of(&Build::of(&top.path().join("m"), top.path()).unwrap(), 17);
        let unapplied = jvm.unapplied.into_iter().map(|own| own.setting).collect();
        [jvm.options, unapplied].concat().join(" ")
    }

    #[test]
    fn surefire_has_assertions_on_unless_it_is_told_otherwise() {
        let plugin = |settings: &str| {
            format!(
                "<build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId>
                <configuration>{settings}</configuration></plugin></plugins></build>"
            )
        };
        let off = plugin("<enableAssertions>false</enableAssertions>");
        let properties =
            "<systemPropertyVariables><a>1</a><b>${other}</b></systemPropertyVariables>";
        let profile = |activation: &str| {
            format!(
                "<profiles><profile><id>p</id><activation>{activation}</activation>{off}</profile></profiles>"
            )
        };
        for (content, expected) in [
            (String::new(), "-ea"),
            (off.clone(), "-da"),
            (format!("<!-- {off} -->"), "-ea"),
            (profile(""), "-ea"),
            (profile("<activeByDefault>true</activeByDefault>"), "-da"),
            (profile("<jdk>[9,)</jdk>"), "-da"),
            (profile("<jdk>[1.8,17)</jdk>"), "-ea"),
            (profile("<jdk>!1.8</jdk>"), "-da"),
            (profile("<property><name>!quick</name></property>"), "-da"),
            (profile("<file><exists>absent</exists></file>"), "-ea"),
            (profile("<os><arch>sparc</arch></os>"), "-ea profile p"),
            (plugin("<forkCount>2</forkCount><reportFormat>plain</reportFormat>"), "-ea"),
            (plugin("<childDelegation>true</childDelegation>"), "-ea childDelegation"),
            (
                plugin("<argLine>@{argLine} -Da='b c' -Xint ${x}</argLine>"),
                "-Da=b c -ea -Xint ${x}",
            ),
            (plugin("<argLine>--add-opens a/b=c</argLine>"), "--add-opens=a/b=c -ea"),
            (off.replace("surefire", "failsafe"), "-ea"),
            ("<properties><enableAssertions>false</enableAssertions></properties>".into(), "-da"),
            (
                plugin("<argLine>-Xmx1g ${x}</argLine>") + "<properties><x>-da</x></properties>",
                "-da -da",
            ),
            (plugin("<argLine>-da:a.b...</argLine>"), "-da:a.b... -ea"),
            (plugin(properties), "-ea -Da=1 b"),
        ] {
            let pom = format!("<project>{content}</project>");
            assert_eq!(jvm(&[("m/pom.xml", &pom)]), expected, "{pom}");
            let child = ("m/pom.xml", "<project><parent/></project>");
            assert_eq!(jvm(&[("pom.xml", &pom), child]), expected, "{pom}");
            assert_eq!(jvm(&[("pom.xml", &pom), ("m/pom.xml", "<project/>")]), "-ea");
        }
    }

    #[test]
    fn so_has_gradle() {
        for (script, expected) in [
            ("test { /* enableAssertions = false */ }", "-ea"),
            ("run { enableAssertions = false }", "-ea"),
            ("test { useJUnit() }\nrun { enableAssertions = false }", "-ea"),
            ("test { enableAssertions = false }", "-ea -da"),
            ("tasks.register('slow', Test) { enableAssertions = false }", "-ea"),
            ("tasks.named<Test>(\"slow\") { enableAssertions = false }", "-ea"),
            ("sourceSets { test { java.srcDir 'x' } }", "-ea"),
            ("test { if (ci) { enableAssertions = false } }", "-ea enableAssertions"),
            ("test { testLogging { events 'failed' }\n maxHeapSize = '1g' }", "-ea"),
            ("test { bootstrapClasspath = files('x') }", "-ea bootstrapClasspath"),
            ("test { useJUnitPlatform { excludeTags 'slow' } }", "-ea excludeTags"),
            ("test { systemProperties = [a: 1,\n 'b': f('x', 'y')] }", "-ea -Da=1 b"),
            ("tasks.test { systemProperties[\"a\"] = \"1\" }", "-ea -Da=1"),
            ("test { systemProperty 'a', ci ? '1' : '2' }", "-ea a"),
            ("test { jvmArgs += ['-Da=1', more] }", "-ea -Da=1 jvmArgs"),
            ("processResources { exclude 'x' }", "-ea exclude of resources"),
            ("test.enableAssertions false", "-ea -da"),
            ("tasks.withType<Test>().configureEach { jvmArgs(\"-Xmx1g\", \"-da\") }", "-ea -da"),
            ("test { systemProperty 'a', '1'\n systemProperty 'b', buildDir }", "-ea -Da=1 b"),
        ] {
            assert_eq!(jvm(&[("m/build.gradle", script)]), expected, "{script}");
            assert_eq!(jvm(&[("build.gradle", &format!("subprojects {{ {script} }}"))]), expected);
            assert_eq!(jvm(&[("build.gradle", &format!("subprojects {{ }}\n{script}"))]), "-ea");
            assert_eq!(jvm(&[("build.gradle", script)]), "-ea");
        }
    }

    #[test]
    fn ant_has_them_only_where_it_says_so() {
        for (task, expected) in [
            ("<junit/><java><jvmarg value='-ea'/></java>", ""),
            ("<junit><jvmarg line='-ea -Xmx1g'/><sysproperty key='a' file='x'/></junit>", "-ea a"),
            (
                "<junit><assertions><enable/><disable package='a'/></assertions></junit>",
                "-ea -da:a...",
            ),
        ] {
            assert_eq!(jvm(&[("m/build.xml", &format!("<project>{task}</project>"))]), expected);
        }
    }
}
