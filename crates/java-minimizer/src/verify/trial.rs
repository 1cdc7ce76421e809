//! One run of one test, and what it shows.

use std::fs;
use std::path::{self, Path};
use std::process::Command;

use java_model::{ClassId, MemberId, Model, tokens};
use sbst_io::process::{self, Ending, Finished};

use super::javac::missing_runner;
use super::toolchain::digest;
use super::{Run, TestOutcome, Workspace};
use crate::build::TestJvm;
use crate::entry::{Entry, Framework};
use crate::error::at;
use crate::fact::Fact;
use crate::output::put;
use crate::repair::{SUFFIX, is_jdk_name, renamed};
use crate::{Error, IndexSet, Minimized};

/// The modules that a test on JDK 8 was most likely to reflect into.
const OPENED: [&str; 5] = ["java.base", "java.desktop", "java.logging", "java.sql", "java.xml"];
/// So long after its time is up, a JVM ends by itself, in case we were killed.
const GRACE_SECONDS: f64 = 2.0;
/// The status with which `Stub.java` ends the JVM.
const STUB_STATUS: i32 = 125;
const CLOSED_MODULE: [&str; 2] =
    ["java.lang.reflect.InaccessibleObjectException", "java.lang.IllegalAccessError"];
const MISFIT: [&str; 3] = ["NoSuchMethodError", "NoSuchFieldError", "UnsupportedClassVersionError"];
const ABSENT_CLASS: [&str; 3] = [
    "java.lang.NoClassDefFoundError",
    "java.lang.ClassNotFoundException",
    "java.lang.TypeNotPresentException",
];

#[derive(Clone)]
pub(super) struct Trial {
    /// The lines that the runner has logged, each a kind and a text.
    log: Vec<(String, String)>,
    /// What went wrong with the JVM, if anything.
    trouble: Option<TestOutcome>,
    /// The options beyond the user's.
    pub options: Vec<String>,
}

/// Which runs a test gets on a JVM that is set up like JDK 8.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Legacy {
    /// A second one if it throws, which counts if it ends otherwise.
    AfterThrow,
    /// The same, unless it has simply failed, which the caller will check.
    UnlessFailed,
    /// Its only one.
    Only,
}

impl Workspace<'_, '_> {
    pub fn run(
        &self,
        minimized: &Minimized<'_>,
        entry: &Entry,
        run: &Run,
        legacy: Legacy,
    ) -> Result<Trial, Error> {
        if let Some(jar) = missing_runner(&self.minimizer.model, entry) {
            let trouble = Some(undecided(format!("{jar} is not on the class path")));
            return Ok(Trial { log: Vec::new(), trouble, options: Vec::new() });
        }
        if legacy == Legacy::Only {
            return self.recall_or_run(minimized, entry, run, self.legacy_options());
        }
        let plain = self.recall_or_run(minimized, entry, run, Vec::new())?;
        let seen = (entry.name.clone(), plain.outcome(minimized));
        if self.jdk.version() == 8
            || (legacy == Legacy::UnlessFailed && seen.1.is_failure())
            || plain.texts("failed").next().is_none()
            || plain.texts("stub").next().is_some()
            || self.confirmed.borrow().contains(&seen)
        {
            return Ok(plain);
        }
        let legacy = self.recall_or_run(minimized, entry, run, self.legacy_options())?;
        if !seen.1.agrees_with(&legacy.outcome(minimized)) {
            return Ok(legacy);
        }
        self.confirmed.borrow_mut().push(seen);
        Ok(plain)
    }

    /// The same test on the same classes and files is not run twice.
    fn recall_or_run(
        &self,
        minimized: &Minimized<'_>,
        entry: &Entry,
        run: &Run,
        options: Vec<String>,
    ) -> Result<Trial, Error> {
        let jvm = self.test_jvm(entry);
        if let Some(workdir) = &run.workdir {
            return self.run_once(entry, run, &jvm, options, workdir);
        }
        let module = self.module(entry)?;
        let files = self.readable(&module, minimized)?;
        let inputs =
            digest((self.built.get(), files, &entry.name, &jvm, &options, &run.java_options));
        if let Some(trial) = self.toolchain.trials.borrow().get(&inputs) {
            return Ok(trial.clone());
        }
        let trial = self.run_once(entry, run, &jvm, options, &self.fresh_home(&module)?)?;
        if trial.trouble.is_none() {
            self.toolchain.trials.borrow_mut().insert(inputs, trial.clone());
        }
        Ok(trial)
    }

    fn legacy_options(&self) -> Vec<String> {
        let packages =
            self.jdk.exported_packages().into_iter().filter(|export| OPENED.contains(&export.0));
        let opens =
            packages.map(|(module, package)| format!("--add-opens={module}/{package}=ALL-UNNAMED"));
        let version = self.jdk.version();
        let others = [
            (version < 23).then_some("-Djava.locale.providers=COMPAT,SPI"),
            (18..24).contains(&version).then_some("-Djava.security.manager=allow"),
        ];
        others.into_iter().flatten().map(String::from).chain(opens).collect()
    }

    fn run_once(
        &self,
        entry: &Entry,
        run: &Run,
        jvm: &TestJvm,
        options: Vec<String>,
        home: &Path,
    ) -> Result<Trial, Error> {
        let (model, log) = (&self.minimizer.model, self.path("log"));
        put(&log, b"")?;
        let mut java = Command::new(self.jdk.tool("java"));
        sbst_io::process::GIT_LOCATIONS.iter().for_each(|name| _ = java.env_remove(name));
        let home = path::absolute(home).map_err(at(home))?;
        let folder = if run.workdir.is_some() { &home } else { &home.join(&jvm.working_folder) };
        java.current_dir(folder)
            .args(["-XX:+UseSerialGC", "-Djava.system.class.loader=sbst.Loader"]);
        if jvm.has_basedir {
            java.arg(format!("-Dbasedir={}", home.display()));
        }
        java.envs(
            jvm.environment.iter().map(|(name, value)| (name, TestJvm::placed(value, &home))),
        );
        let of_build = jvm.options.iter().map(|option| TestJvm::placed(option, &home));
        // Unlike a property, a variable also reaches the JVMs that a test starts.
        java.env("SBST_STUB_LOG", &log).args(&options).args(of_build).args(&run.java_options);
        java.env("SBST_MAX_SECONDS", (run.timeout.as_secs_f64() + GRACE_SECONDS).to_string());
        java.arg("-cp")
            .arg(self.run_path()?)
            .args(["sbst.Runner", &format!("{:?}", entry.framework)]);
        let methods: IndexSet<_> =
            entry.methods.iter().map(|&method| model.member(method).name.as_str()).collect();
        java.arg(renamed(model.name(entry.class))).arg(entry.has_suite.to_string()).args(methods);
        let finished = process::run(&mut java, Some(run.timeout), &self.deadline)?;

        let text = String::from_utf8_lossy(&fs::read(&log).unwrap_or_default()).into_owned();
        let lines = text.lines().filter_map(|line| line.split_once('\t'));
        let mut trial = Trial {
            log: lines.map(|(kind, text)| (kind.into(), text.into())).collect(),
            trouble: None,
            options,
        };
        let has_started = trial.texts("started").next().is_some();
        if !has_started
            && !run.java_options.is_empty()
            && matches!(finished.ending, Ending::Exited(_))
        {
            let (options, problem) = (run.java_options.clone(), finished.last_words());
            return Err(Error::JavaOptions { options, problem });
        }
        if trial.texts("done").next().is_none() {
            let may_exit = entry.framework == Framework::Main && has_started;
            trial.trouble = Some(early_end(&finished, may_exit, run));
        }
        Ok(trial)
    }
}

fn early_end(finished: &Finished, may_exit: bool, run: &Run) -> TestOutcome {
    match finished.ending {
        Ending::Exited(status) if status.code() == Some(STUB_STATUS) => {
            undecided(format!("the JVM ended as it does in a stub: {}", finished.last_words()))
        }
        Ending::Exited(status) if may_exit && status.success() => TestOutcome::Pass,
        Ending::Exited(status) if may_exit && status.code().is_some() => {
            TestOutcome::Fail { exception: "System.exit".into(), message: status.to_string() }
        }
        Ending::TimedOut => undecided(format!("the test did not end within {:?}", run.timeout)),
        Ending::Cancelled => undecided("it was cancelled".into()),
        ending => undecided(format!(
            "the JVM did not finish the test, as {ending}: {}",
            finished.last_words()
        )),
    }
}

fn undecided(cause: String) -> TestOutcome {
    TestOutcome::Undecided { cause }
}

/// The name that a class had before its package was renamed.
pub(super) fn original(name: &str) -> String {
    let parts = name
        .split('.')
        .map(|part| part.strip_suffix(SUFFIX).filter(|stem| renamed(stem) == part).unwrap_or(part));
    parts.collect::<Vec<_>>().join(".")
}

impl Trial {
    pub fn texts(&self, kind: &str) -> impl Iterator<Item = &str> {
        self.log.iter().filter(move |line| line.0 == kind).map(|line| line.1.as_str())
    }

    /// The texts that have two parts, such as the class and the message of an exception.
    pub fn pairs(&self, kind: &str) -> impl Iterator<Item = (&str, &str)> {
        self.texts(kind).filter_map(|text| text.split_once('\t'))
    }

    /// The methods whose stubs were reached.
    pub fn stubbed_methods(&self, minimized: &Minimized<'_>) -> impl Iterator<Item = MemberId> {
        self.texts("stub").filter_map(|label| *minimized.tree.stubs.get(label)?)
    }

    /// The source classes that were asked for, but are not there.
    fn absent_classes(&self, minimized: &Minimized<'_>) -> impl Iterator<Item = ClassId> {
        let named =
            self.texts("missed").filter_map(|name| minimized.model().source_class(&original(name)));
        named.filter(|&class| !minimized.reach.graph.holds(Fact::Exists(class)))
    }

    /// Those of them that can be brought back.
    pub fn removed_classes(&self, minimized: &Minimized<'_>) -> impl Iterator<Item = ClassId> {
        self.absent_classes(minimized)
            .filter(|&class| !minimized.reach.lost.contains(&java_model::Decl::Class(class)))
    }

    pub fn outcome(&self, minimized: &Minimized<'_>) -> TestOutcome {
        if let Some(cause) = self.interference(minimized) {
            return undecided(cause);
        }
        let outcome = if let Some((exception, message)) = self.pairs("failed").next() {
            let message = if message == "null" { "" } else { message }.into();
            TestOutcome::Fail { exception: original(exception), message }
        } else if let Some(trouble) = &self.trouble {
            trouble.clone()
        } else if self.texts("passed").next().is_some() {
            TestOutcome::Pass
        } else {
            undecided("no test ran; is it ignored, or does an assumption fail?".into())
        };
        match self.package_without_annotations(minimized.model()) {
            Some(package) => {
                outcome.doubted(&format!("we left out the annotations of the package {package}"))
            }
            None => outcome,
        }
    }

    /// A package whose annotations were asked for. The output has no `package-info.java`.
    fn package_without_annotations(&self, model: &Model) -> Option<String> {
        let asked = self.texts("missed").filter_map(|name| name.strip_suffix(".package-info"));
        asked.map(original).find(|package| {
            model.files().map(|id| model.file(id)).any(|file| {
                file.package == *package
                    && file.path.ends_with("package-info.java")
                    && tokens(&file.text).any(|token| token.text == "@")
            })
        })
    }

    /// How the JDK or the minimization got in the way of the test.
    fn interference(&self, minimized: &Minimized<'_>) -> Option<String> {
        let model = &minimized.minimizer.model;
        let was_missed = |name: &str| self.texts("missed").any(|missed| missed == name);
        let of_environment = |(class, message): (&str, &str)| {
            let first_word = message.trim_start_matches("Type ").split(' ').next();
            let name = first_word.unwrap_or_default().replace('/', ".");
            let is_foreign = name
                .rsplit_once('.')
                .is_some_and(|(package, _)| !model.has_source_package(&original(package)));
            if CLOSED_MODULE.contains(&class) && message.contains("module") {
                Some(format!("a module is closed: {message}"))
            } else if ABSENT_CLASS.contains(&class) && is_jdk_name(&name) {
                Some(format!("{name} is not in JDK {}", model.jdk()?.version()))
            } else if was_missed(&name)
                && (class == "java.lang.NoClassDefFoundError"
                    || (ABSENT_CLASS.contains(&class) && is_foreign))
            {
                Some(format!("{name} is not on the class path"))
            } else {
                let is_linkage = MISFIT.iter().any(|ending| class.ends_with(ending));
                is_linkage
                    .then(|| format!("the class path does not fit together: {class}: {message}"))
            }
        };
        let mut thrown =
            ["failed", "unable", "cause"].into_iter().flat_map(|kind| self.pairs(kind));
        if let Some(label) = self.texts("stub").next() {
            Some(format!("it reached a stub: {label}"))
        } else if let Some(class) = self.absent_classes(minimized).next() {
            Some(format!("it loads {}, which was removed", model.name(class)))
        } else if let Some(cause) = thrown.find_map(of_environment) {
            Some(cause)
        } else {
            let (class, message) = self.pairs("unable").next()?;
            Some(format!("the test cannot start: {class}: {message}"))
        }
    }
}
