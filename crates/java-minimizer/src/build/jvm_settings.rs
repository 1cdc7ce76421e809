//! Applying the settings that all build tools have: arguments, properties, variables and a folder.

use std::path::Path;

use super::unapplied::{SeenBy, Unapplied};
use super::{Build, TestJvm};

/// Stands for the folder of the module, which is only known when a test runs.
pub(super) const BASEDIR: &str = "${basedir}";
/// The starts of the arguments that are passed on.
const APPLIED: [&str; 10] = [
    "-ea",
    "-da",
    "-esa",
    "-dsa",
    "-enableassertions",
    "-disableassertions",
    "-Xss",
    "--add-",
    "--enable-native-access",
    "--illegal-access",
];
/// Parts of arguments for memory, speed, reports and coverage, in lower case.
const HARMLESS: [&str; 16] = [
    "-xmx",
    "-xms",
    "permsize",
    "metaspacesize",
    "codecachesize",
    "heapdump",
    "-xx:+useg1gc",
    "-xx:+useparallelgc",
    "-xx:+useserialgc",
    "-xx:tieredstopatlevel",
    "-xx:+enabledynamicagentloading",
    "-xshare",
    "-server",
    "-verbose",
    "jacoco",
    "mockito-core",
];
/// The starts of properties that the JDK and JUnit read without a test's naming them.
const OF_PLATFORM: [&str; 7] = ["java.", "javax.", "jdk.", "sun.", "user.", "file.", "junit."];
/// These would get in the way of our runner.
const OF_RUNNER: [&str; 3] =
    ["java.class.path", "java.security.manager", "java.system.class.loader"];

impl TestJvm {
    /// An option or the value of a variable, for a copy of the module at `home`.
    pub fn placed(text: &str, home: &Path) -> String {
        text.replace(BASEDIR, &home.to_string_lossy())
    }

    pub(super) fn leave_out(&mut self, setting: &str, seen_by: SeenBy) {
        self.unapplied.push(Unapplied { setting: setting.into(), seen_by });
    }

    pub(super) fn add_arguments(&mut self, arguments: impl IntoIterator<Item = String>) {
        let mut arguments = arguments.into_iter();
        while let Some(mut argument) = arguments.next() {
            if argument.starts_with("--add-") && !argument.contains('=') {
                argument = format!("{argument}={}", arguments.next().unwrap_or_default());
            }
            if let Some(property) = argument.strip_prefix("-D") {
                let (name, value) = property.split_once('=').unwrap_or((property, ""));
                self.add_property(name, Some(value));
            } else if APPLIED.iter().any(|start| argument.starts_with(start)) && is_known(&argument)
            {
                self.options.push(argument);
            } else if !HARMLESS.iter().any(|part| argument.to_lowercase().contains(part)) {
                self.leave_out(&argument, SeenBy::AnyTest);
            }
        }
    }

    /// `value` is `None` if only the build can work it out.
    pub(super) fn add_property(&mut self, name: &str, value: Option<&str>) {
        // Only the build makes the folder for temporary files, and any other will do.
        if name == "java.io.tmpdir" || name.starts_with("jacoco") {
            self.leave_out(name, SeenBy::Name);
        } else if let Some(value) = value.filter(|value| is_known(value))
            && !OF_RUNNER.contains(&name)
        {
            self.options.push(format!("-D{name}={value}"));
        } else if OF_PLATFORM.iter().any(|start| name.starts_with(start)) {
            self.leave_out(name, SeenBy::AnyTest);
        } else {
            self.leave_out(name, SeenBy::NameOrLibrary);
        }
    }

    pub(super) fn add_variable(&mut self, name: &str, value: Option<&str>) {
        match value.filter(|value| is_known(value)) {
            Some(value) => self.environment.push((name.into(), value.into())),
            None => self.leave_out(name, SeenBy::NameOrLibrary),
        }
    }

    pub(super) fn work_in(&mut self, build: &Build, setting: &str, folder: Option<&str>) {
        let within = folder.filter(|folder| is_known(folder) && !folder.contains(".."));
        let within = within.map(|folder| folder.replace(BASEDIR, "."));
        match within {
            Some(path) if Path::new(&path).is_relative() && build.module.join(&path).is_dir() => {
                self.working_folder = path.into();
            }
            _ => self.leave_out(setting, SeenBy::FILES),
        }
    }

    /// Of the flags of `javac`, these alone change what a test can see of a class.
    pub(super) fn add_compiler_flag(&mut self, flag: &str) {
        if flag == "-parameters" {
            self.has_parameter_names = true;
        } else if flag.starts_with("-g:") && !(flag.contains("lines") && flag.contains("source")) {
            self.leave_out(flag, SeenBy::STACK_TRACES);
        }
    }
}

/// Whether a value has no placeholder or escape, and names nothing that a module's copy lacks.
fn is_known(value: &str) -> bool {
    let is_absent = |folder| value.contains(&format!("{BASEDIR}/{folder}"));
    !value.replace(BASEDIR, "").contains(['$', '&', '\\'])
        && !value.contains("@{")
        && !["..", "target", "build"].into_iter().any(is_absent)
}

/// Splits a command line at the white space outside of quotes.
pub(super) fn words(line: &str) -> Vec<String> {
    let (mut words, mut word, mut quote) = (Vec::new(), String::new(), None);
    for sign in line.chars() {
        match quote {
            Some(open) if sign == open => quote = None,
            None if matches!(sign, '"' | '\'') => quote = Some(sign),
            None if sign.is_whitespace() => words.push(std::mem::take(&mut word)),
            _ => word.push(sign),
        }
    }
    words.push(word);
    words.retain(|word| !word.is_empty());
    words
}
