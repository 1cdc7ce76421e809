//! What Gradle sets up for its task `test`.

use super::gradle_script::{Statement, statements, values};
use super::layout::head;
use super::unapplied::SeenBy;
use super::{Build, GRADLE_SCRIPTS, TestJvm, unquoted};

/// Which tests run, when and in how many JVMs, how they are reported, and local variables.
const HARMLESS: &str = "include includes exclude excludes filter scanForTestClasses enabled onlyIf \
    dependsOn finalizedBy mustRunAfter shouldRunAfter inputs outputs failFast ignoreFailures retry \
    maxHeapSize minHeapSize maxParallelForks forkEvery timeout testLogging reports jacoco logger \
    println description group beforeSuite beforeTest afterSuite afterTest onOutput doLast \
    useJUnitJupiter dependencies def val var";
/// The words around the name of a task, and those of blocks that apply to the whole module.
const FILLERS: &str = ". , ( ) < > : tasks project named getByName withType configure \
    configureEach all class java val by getting existing it subprojects allprojects \
    afterEvaluate testing suites";
const RESOURCE_BLOCKS: [&str; 3] = ["processResources", "processTestResources", "resources"];
const RESOURCE_CHOICES: [&str; 6] =
    ["exclude", "excludes", "include", "includes", "rename", "eachFile"];

pub(super) fn read(build: &Build) -> TestJvm {
    let mut jvm = TestJvm { options: vec!["-ea".into()], ..TestJvm::default() };
    for folder in build.folders.iter().rev() {
        let script = GRADLE_SCRIPTS.map(|name| head(&folder.join(name))).concat();
        for statement in statements(&script) {
            let tokens = statement.concat();
            let has = |word: &str| tokens.iter().any(|&own| unquoted(own).unwrap_or(own) == word);
            let is_for_module = if *folder == build.module {
                tokens.first() != Some(&"subprojects")
            } else {
                ["subprojects", "allprojects", "project"].into_iter().any(has)
            };
            if !is_for_module {
                continue;
            }
            if let Some(setting) = Setting::of(&statement) {
                setting.apply(&mut jvm, build);
            } else if has("compilerArgs") {
                let flags = tokens.iter().filter_map(|token| unquoted(token));
                flags.for_each(|flag| jvm.add_compiler_flag(flag));
            } else if RESOURCE_BLOCKS.into_iter().any(has)
                && let Some(choice) = RESOURCE_CHOICES.into_iter().find(|choice| has(choice))
            {
                jvm.leave_out(&format!("{choice} of resources"), SeenBy::Resource);
            }
        }
    }
    jvm
}

/// A statement about the task `test`.
struct Setting<'a> {
    /// From the name of the setting on.
    tokens: Vec<&'a str>,
    /// Whether it may not run at all, as within an `if`.
    is_conditional: bool,
}

impl<'a> Setting<'a> {
    fn of(statement: &Statement<'a>) -> Option<Self> {
        let (position, rest) = statement
            .iter()
            .enumerate()
            .find_map(|(at, part)| Some((at, after_test_task(part)?)))?;
        let outer = statement[..position].concat();
        if outer.contains(&"sourceSets") {
            return None;
        }
        let is_condition = |part: &[&str]| matches!(part.first(), Some(&("if" | "else")));
        let (own, blocks) = statement[position..].split_last()?;
        let inner = blocks.iter().skip(1).filter(|block| !is_condition(block)).flatten();
        let mut tokens = rest.to_vec();
        if !blocks.is_empty() {
            tokens.extend(inner.chain(own));
        }
        let receiver = if tokens.starts_with(&["it", "."]) { 2 } else { 0 };
        let is_conditional = !outer.iter().all(|token| is_among(FILLERS, token))
            || blocks.iter().any(|block| is_condition(block));
        Some(Self { tokens: tokens.split_off(receiver), is_conditional })
    }

    fn apply(&self, jvm: &mut TestJvm, build: &Build) {
        let Some((&name, rest)) = self.tokens.split_first() else { return };
        let written = values(rest);
        let known = |value: &Option<String>| value.clone().filter(|_| !self.is_conditional);
        match name {
            _ if is_among(HARMLESS, name) => {}
            "useJUnit" | "useJUnitPlatform" => {
                let is_filter =
                    |word: &&&str| word.ends_with("Tags") || word.ends_with("Categories");
                if let Some(filter) = rest.iter().find(is_filter) {
                    jvm.leave_out(filter, SeenBy::TAGS);
                }
            }
            "enableAssertions" | "setEnableAssertions" => {
                match written.first().and_then(known).as_deref() {
                    Some("true") => jvm.options.push("-ea".into()),
                    Some("false") => jvm.options.push("-da".into()),
                    _ => jvm.leave_out(name, SeenBy::AnyTest),
                }
            }
            "jvmArgs" => {
                // An argument that is not sure is still harmless if it is only a size, say.
                let mut unsure = TestJvm::default();
                let target = if self.is_conditional { &mut unsure } else { &mut *jvm };
                target.add_arguments(written.iter().flatten().cloned());
                if written.contains(&None) || unsure != TestJvm::default() {
                    jvm.leave_out(name, SeenBy::AnyTest);
                }
            }
            "systemProperty" | "systemProperties" | "environment" => {
                for pair in written.chunks(2) {
                    match pair {
                        [Some(key), value] if name == "environment" => {
                            jvm.add_variable(key, known(value).as_deref());
                        }
                        [Some(key), value] => jvm.add_property(key, known(value).as_deref()),
                        _ => jvm.leave_out(name, SeenBy::AnyTest),
                    }
                }
            }
            "workingDir" => {
                let path: Vec<_> = rest.iter().copied().filter(|&word| word != "file").collect();
                jvm.work_in(build, name, values(&path).first().and_then(known).as_deref());
            }
            "defaultCharacterEncoding" => {
                jvm.add_property("file.encoding", written.first().and_then(known).as_deref());
            }
            _ => jvm.leave_out(name, SeenBy::AnyTest),
        }
    }
}

/// What follows a start such as `test`, `tasks.named<Test>("test")` or `tasks.withType(Test)`.
fn after_test_task<'t, 'a>(tokens: &'t [&'a str]) -> Option<&'t [&'a str]> {
    let is_test = |token: &&str| matches!(unquoted(token).unwrap_or(token), "test" | "Test");
    let length = tokens.iter().take_while(|token| is_test(token) || is_among(FILLERS, token));
    let (start, rest) = tokens.split_at(length.count());
    let names_another = rest.first().is_some_and(|token| unquoted(token).is_some());
    (start.iter().any(is_test) && !names_another).then_some(rest)
}

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|own| own == word)
}
