//! What Maven sets up for its tests.

use super::jvm_settings::words;
use super::pom::{Element, Pom};
use super::resource_rules::ResourceRules;
use super::unapplied::SeenBy;
use super::{Build, TestJvm};

/// Which tests run, in what order and in how many JVMs, and how they are reported.
const HARMLESS: &str = "includes excludes includesFile excludesFile test skip skipTests skipExec \
    failIfNoTests failIfNoSpecifiedTests testFailureIgnore skipAfterFailureCount runOrder \
    rerunFailingTestsCount forkCount forkMode reuseForks forkNode shutdown parallel threadCount \
    perCoreThreadCount useUnlimitedThreads forkedProcessTimeoutInSeconds tempDir \
    forkedProcessExitTimeoutInSeconds useSystemClassLoader useManifestOnlyJar useModulePath \
    printSummary redirectTestOutputToFile trimStackTrace useFile encoding listener";
/// The settings that a property of the same name stands for.
const AS_PROPERTIES: [&str; 5] = ["argLine", "enableAssertions", "groups", "excludedGroups", "jvm"];
/// A JVM reads these as it starts, and Surefire sets its properties later.
const READ_AT_START: &str =
    "file.encoding java.library.path line.separator user.country user.language user.region";

pub(super) fn read(build: &Build, jdk: u32) -> TestJvm {
    let pom = Pom::of(build, jdk, None);
    let mut jvm = set_up(build, &pom);
    let matters = |id: &&String| set_up(build, &Pom::of(build, jdk, Some(id))) != jvm;
    if let Some(id) = pom.unsure_profiles.iter().find(matters) {
        jvm.leave_out(&format!("profile {id}"), SeenBy::AnyTest);
    }
    jvm
}

fn set_up(build: &Build, pom: &Pom) -> TestJvm {
    let resources = ResourceRules::of(pom);
    let mut jvm = TestJvm { has_basedir: true, ..TestJvm::default() };
    if resources.moves_any() {
        jvm.leave_out("targetPath", SeenBy::VainLookup);
    }
    jvm.resources = resources;
    read_compiler(&mut jvm, pom);

    let settings = settings(&mut jvm, pom);
    let value = |name: &str| {
        let nearest = settings.iter().find(|setting| setting.name == name);
        nearest.map(|setting| pom.expand(&setting.text)).unwrap_or_default()
    };
    let mut arguments = words(&value("argLine"));
    // JaCoCo puts its agent into one of these.
    let plugins = pom.plugins("jacoco-maven-plugin");
    let paths = ["configuration/propertyName", "executions/execution/configuration/propertyName"];
    let named = plugins.iter().flat_map(|plugin| paths.map(|path| plugin.all(path))).flatten();
    for name in named.map(|name| name.text.as_str()).chain(["argLine"]) {
        arguments.retain(|argument| *argument != format!("${{{name}}}"));
    }
    // Surefire sets the default after the JVM has started, so `-ea` does not override it.
    let is_off = value("enableAssertions") == "false"
        || arguments.iter().any(|word| word == "-da" || word == "-disableassertions");
    jvm.add_arguments(arguments);
    jvm.options.push(if is_off { "-da" } else { "-ea" }.into());

    for setting in settings.iter().rev() {
        apply(&mut jvm, build, pom, setting);
    }
    for (name, value) in &pom.user_properties {
        add_late_property(&mut jvm, name, &pom.expand(value));
    }
    jvm
}

/// Those of Surefire's default execution that may matter. An earlier one overrides a later one.
fn settings(jvm: &mut TestJvm, pom: &Pom) -> Vec<Element> {
    let (mut of_execution, mut shared) = (Vec::new(), Vec::new());
    for plugin in pom.plugins("maven-surefire-plugin") {
        for execution in plugin.all("executions/execution") {
            let id = execution.text_at("id").unwrap_or("default");
            let own = configuration(execution);
            if id == "default-test" {
                of_execution.extend(own);
            } else if let Some(setting) = own.first() {
                // It may be the one that runs the test.
                jvm.leave_out(&format!("{} of the execution {id}", setting.name), SeenBy::AnyTest);
            }
        }
        shared.extend(configuration(plugin));
    }
    let properties = AS_PROPERTIES.into_iter().filter_map(|name| {
        Some(Element { name: name.into(), text: pom.property(name)?.into(), children: Vec::new() })
    });
    of_execution.into_iter().chain(shared).chain(properties).collect()
}

fn configuration(owner: &Element) -> Vec<Element> {
    let settings = owner.all("configuration").into_iter().flat_map(|all| &all.children);
    settings.filter(|setting| !is_harmless(&setting.name)).cloned().collect()
}

fn is_harmless(name: &str) -> bool {
    HARMLESS.split(' ').any(|own| own == name) || name.to_lowercase().contains("report")
}

fn apply(jvm: &mut TestJvm, build: &Build, pom: &Pom, setting: &Element) {
    let text = pom.expand(&setting.text);
    let pairs = setting.children.iter().map(|pair| {
        let name = pair.text_at("name").unwrap_or(&pair.name);
        (name, pom.expand(pair.text_at("value").unwrap_or(&pair.text)))
    });
    match setting.name.as_str() {
        "argLine" | "enableAssertions" => {}
        _ if text.is_empty() && setting.children.is_empty() => {}
        "systemProperties" | "systemPropertyVariables" => {
            pairs.for_each(|(name, value)| add_late_property(jvm, name, &value));
        }
        "environmentVariables" => {
            pairs.for_each(|(name, value)| jvm.add_variable(name, Some(&value)));
        }
        "properties" => pairs.for_each(|(name, value)| add_provider_property(jvm, name, &value)),
        name @ "workingDirectory" => jvm.work_in(build, name, Some(&text)),
        name @ ("groups" | "excludedGroups") => jvm.leave_out(name, SeenBy::TAGS),
        // They come last on the class path.
        name @ "additionalClasspathElements" => jvm.leave_out(name, SeenBy::VainLookup),
        name => jvm.leave_out(name, SeenBy::AnyTest),
    }
}

fn add_late_property(jvm: &mut TestJvm, name: &str, value: &str) {
    if READ_AT_START.split(' ').any(|own| own == name) {
        jvm.leave_out(name, SeenBy::Name);
    } else {
        jvm.add_property(name, Some(value));
    }
}

fn add_provider_property(jvm: &mut TestJvm, name: &str, value: &str) {
    if name == "configurationParameters" {
        // JUnit also takes its parameters from the system properties.
        let lines = value.lines().map(str::trim);
        for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
            match line.split_once('=') {
                Some((name, value)) => jvm.add_property(name.trim(), Some(value.trim())),
                None => jvm.leave_out(name, SeenBy::AnyTest),
            }
        }
    } else if !is_harmless(name) {
        jvm.leave_out(name, SeenBy::AnyTest);
    }
}

fn read_compiler(jvm: &mut TestJvm, pom: &Pom) {
    let plugins = pom.plugins("maven-compiler-plugin");
    let paths = ["executions/execution/configuration", "configuration"];
    let all = paths.into_iter().flat_map(|path| plugins.iter().flat_map(move |one| one.all(path)));
    let settings: Vec<_> = all.flat_map(|configuration| &configuration.children).collect();
    let value = |name: &str| {
        let set = settings.iter().find(|setting| setting.name == name);
        let property = pom.property(&format!("maven.compiler.{name}"));
        set.map(|setting| setting.text.as_str()).or(property).map(|text| pom.expand(text))
    };
    jvm.has_parameter_names = value("parameters").is_some_and(|value| value == "true");
    if let Some(level) = value("debuglevel") {
        jvm.add_compiler_flag(&format!("-g:{level}"));
    }
    for setting in settings.iter().filter(|setting| setting.name.contains("ompilerArg")) {
        for flags in setting.children.iter().chain([*setting]) {
            // `compilerArguments` has its flags as the names of elements.
            jvm.add_compiler_flag(&format!("-{}", flags.name));
            words(&pom.expand(&flags.text)).iter().for_each(|flag| jvm.add_compiler_flag(flag));
        }
    }
}
