//! How a build sets up the JVM of its tests: assertions and system properties.

use super::xml::Node;
use super::{Build, Tool, unquoted};

const SUREFIRE: &str = "maven-surefire-plugin";

#[derive(Debug, Default, PartialEq, Hash)]
pub(crate) struct TestJvm {
    /// The arguments for `java`. A later one overrides an earlier one.
    pub options: Vec<String>,
    /// The properties whose values only the build can work out, and the variables that it sets.
    pub unknown_properties: Vec<String>,
    /// Whether the property `basedir` names the module.
    pub has_basedir: bool,
}

impl TestJvm {
    pub fn of(build: &Build) -> Self {
        let mut jvm = Self { has_basedir: build.tool == Tool::Maven, ..Self::default() };
        match build.tool {
            Tool::Maven => jvm.read_surefire(build),
            Tool::Gradle => jvm.read_gradle(&build.script()),
            Tool::Ant => jvm.read_ant(build),
        }
        jvm
    }

    fn read_surefire(&mut self, build: &Build) {
        let property = |name: &str| {
            let values = build.in_xml(&|node| {
                let is_it = node.name() == name && node.parent()?.name() == "properties";
                (is_it && is_active(node)).then(|| node.text())
            });
            values.into_iter().next()
        };
        let expand = |value: String| {
            let names = value.split("${").skip(1).filter_map(|rest| rest.split('}').next());
            names.fold(value.clone(), |expanded, name| match property(name) {
                Some(known) => expanded.replace(&format!("${{{name}}}"), &known),
                None => expanded,
            })
        };
        let setting = |name: &str| {
            let set = build.in_xml(&|node| {
                (node.name() == name && is_for_surefire(node)).then(|| node.text())
            });
            set.into_iter().next().or_else(|| property(name)).map(expand).unwrap_or_default()
        };
        let line = setting("argLine");
        line.split_whitespace().for_each(|argument| self.add_argument(argument));
        // Surefire sets the default after the JVM has started, so `-ea` does not override it.
        let is_off = setting("enableAssertions") == "false"
            || line.split_whitespace().any(|word| word == "-da" || word == "-disableassertions");
        self.options.push(if is_off { "-da" } else { "-ea" }.into());

        let properties = build.in_xml(&|node| {
            let child = |name| node.children().find(|child| child.name() == name).map(Node::text);
            match node.parent()?.name() {
                _ if !is_for_surefire(node) => None,
                "systemProperties" if node.name() == "property" => {
                    Some((child("name")?, child("value")?))
                }
                "systemProperties" | "systemPropertyVariables" => {
                    Some((node.name().into(), node.text()))
                }
                _ => None,
            }
        });
        for (name, value) in properties.into_iter().rev() {
            self.add_property(&name, Some(&expand(value)));
        }
        self.unknown_properties.extend(build.in_xml(&|node| {
            let is_variable = node.parent()?.name() == "environmentVariables";
            (is_variable && is_for_surefire(node)).then(|| node.name().into())
        }));
    }

    fn read_gradle(&mut self, script: &[String]) {
        self.options.push("-ea".into());
        // For each open block, whether it sets up a task that runs tests.
        let mut blocks = Vec::new();
        for (position, token) in script.iter().enumerate() {
            let rest = script[position + 1..].iter().map(String::as_str);
            let mut arguments =
                rest.filter(|next| !matches!(*next, "=" | "(" | "[" | "," | "listOf"));
            let is_for_tests = blocks.contains(&true) || ends_in_test_task(&script[..position]);
            match token.as_str() {
                "{" => blocks.push(is_for_tests),
                "}" => _ = blocks.pop(),
                _ if !is_for_tests => {}
                "enableAssertions" | "setEnableAssertions" => {
                    self.add_argument(if arguments.next() == Some("false") {
                        "-da"
                    } else {
                        "-ea"
                    });
                }
                "jvmArgs" => {
                    arguments.map_while(unquoted).for_each(|argument| self.add_argument(argument));
                }
                "environment" => {
                    self.unknown_properties
                        .extend(arguments.next().and_then(unquoted).map(String::from));
                }
                "systemProperty" => {
                    let [name, value, next] =
                        [(); 3].map(|()| arguments.next().unwrap_or_default());
                    if let Some(name) = unquoted(name) {
                        self.add_property(name, if next == "+" { None } else { unquoted(value) });
                    }
                }
                _ => {}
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
                    let line = node.attribute("value").or(node.attribute("line"))?;
                    Some(line.split_whitespace().map(String::from).collect())
                }
                "sysproperty" if is_for_tests => {
                    let value = node.attribute("value").unwrap_or("$");
                    Some(vec![format!("-D{}={value}", node.attribute("key")?)])
                }
                _ => None,
            }
        });
        arguments.concat().iter().for_each(|argument| self.add_argument(argument));
    }

    /// Other arguments are left out: they are for the JVM of the build's own time.
    fn add_argument(&mut self, argument: &str) {
        let switch = argument.split(':').next().unwrap_or(argument);
        if matches!(switch, "-ea" | "-da" | "-enableassertions" | "-disableassertions") {
            self.options.push(argument.into());
        } else if let Some(property) = argument.strip_prefix("-D") {
            let (name, value) = property.split_once('=').unwrap_or((property, ""));
            self.add_property(name, Some(value));
        }
    }

    fn add_property(&mut self, name: &str, value: Option<&str>) {
        // The JVM's own mostly name files and folders that only the build makes.
        if name.starts_with("java.") && name != "java.awt.headless" {
            return;
        }
        match value {
            Some(value) if !value.contains(['$', '&', '"', '\\']) => {
                self.options.push(format!("-D{name}={value}"));
            }
            _ => self.unknown_properties.push(name.into()),
        }
    }
}

/// Whether tokens end as `test`, `named("test")` or `withType<Test>().configureEach` do.
fn ends_in_test_task(tokens: &[String]) -> bool {
    const TRAILERS: [&str; 9] =
        [".", "(", ")", ">", ":", "class", "configure", "configureEach", "all"];
    let last = tokens.iter().rfind(|token| !TRAILERS.contains(&token.as_str()));
    last.is_some_and(|token| matches!(unquoted(token).unwrap_or(token), "test" | "Test"))
}

fn is_for_surefire(node: Node) -> bool {
    let is_surefire = |plugin: Node| plugin.children().any(|child| child.text() == SUREFIRE);
    node.within("plugin").is_some_and(is_surefire) && is_active(node)
}

/// Whether an element is outside all profiles, or in one that is active by default.
fn is_active(node: Node) -> bool {
    let is_default = |inner: Node| inner.name() == "activeByDefault" && inner.text() == "true";
    node.within("profile")
        .is_none_or(|profile| profile.children().flat_map(Node::children).any(is_default))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The options of the module `m`, and then its unknown properties.
    fn jvm(files: &[(&str, &str)]) -> String {
        let top = tempfile::tempdir().unwrap();
        std::fs::create_dir(top.path().join("m")).unwrap();
        for (name, text) in files {
            std::fs::write(top.path().join(name), text).unwrap();
        }
        let jvm = TestJvm::of(&Build::of(&top.path().join("m"), top.path()).unwrap());
        [jvm.options, jvm.unknown_properties].concat().join(" ")
    }

    #[test]
    fn surefire_has_assertions_on_unless_it_is_told_otherwise() {
        let plugin = |settings: &str| {
            format!(
                "<plugin><artifactId>{SUREFIRE}</artifactId><configuration>{settings}</configuration></plugin>"
            )
        };
        let off = plugin("<enableAssertions>false</enableAssertions>");
        let properties =
            "<systemPropertyVariables><a>1</a><b>${basedir}</b></systemPropertyVariables>";
        for (content, expected) in [
            (String::new(), "-ea"),
            (off.clone(), "-da"),
            (format!("<!-- {off} -->"), "-ea"),
            (format!("<profile>{off}</profile>"), "-ea"),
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
            ("test.enableAssertions false", "-ea -da"),
            ("tasks.withType<Test>().configureEach { jvmArgs(\"-Xmx1g\", \"-da\") }", "-ea -da"),
            ("test { systemProperty 'a', '1'\n systemProperty 'b', buildDir }", "-ea -Da=1 b"),
        ] {
            assert_eq!(jvm(&[("m/build.gradle", script)]), expected, "{script}");
            assert_eq!(jvm(&[("build.gradle", &format!("subprojects {{ {script} }}"))]), expected);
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
