//! The language cases in `tests/cases`. Each top-level package is one case, with a `Main`.
//!
//! A comment `// keep`, `// dummy` or `// remove` is the decision for the last declaration that
//! starts on its line, not counting those inside a local class or an enum constant. Every case must print the
//! same before and after. All are compiled in one go, as `javac` is slow to start.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::{Command, Output};

use java_minimizer::{Jdk, Minimized, Minimizer, Mode, Request};
use java_model::syntax::Flags;
use java_model::{Decl, Model, files_under};

use crate::fixture::Fixture;

const SOUND: &str = concat!(
    include_str!("../cases/implied_calls.txt"),
    "//- end.txt\n",
    include_str!("../cases/compiler_demands.txt"),
    "//- end.txt\n",
    include_str!("../cases/meaning.txt"),
    "//- end.txt\n",
    include_str!("../cases/reflection.txt"),
);
const BROKEN: &str = include_str!("../cases/repairs.txt");

fn cases(text: &str) -> Vec<&str> {
    text.lines().filter_map(|line| line.strip_prefix("//- ")?.strip_suffix("/Main.java")).collect()
}

/// What is not as the comments in one case say.
fn surprises(model: &Model, minimized: &Minimized<'_>, case: &str) -> Vec<String> {
    let mut surprises = Vec::new();
    for id in model.files().filter(|&id| model.file(id).package.split('.').next() == Some(case)) {
        let (file, mut declared) = (model.file(id), Vec::new());
        for &class in model.classes_in(id) {
            declared.push((model.class_syntax(class).unwrap().span.start, Decl::Class(class)));
            let members = model.members(class).map(|it| (model.member_syntax(it).unwrap(), it));
            let written = members.filter(|it| !it.0.flags.contains(Flags::IMPLICIT));
            declared.extend(written.map(|(syntax, it)| (syntax.span.start, Decl::Member(it))));
        }
        for (line, number) in file.text.lines().zip(1..) {
            let Some((_, wanted)) = line.rsplit_once(" // ") else { continue };
            let on_line = declared.iter().filter(|it| file.line_of(it.0) == number);
            let (_, decl) = on_line.max_by_key(|it| it.0).expect(line);
            let decision = format!("{:?}", minimized.decision(*decl)).to_lowercase();
            if decision != wanted {
                surprises.push(format!("{case}: {decision} for {}", line.trim()));
            }
        }
    }
    surprises
}

/// Each line of the result that is not empty or edited must be that line of the original.
fn assert_lines_stay(model: &Model, minimized: &Minimized<'_>) {
    for file in minimized.files() {
        let Some(original) = file.source.map(|id| &model.file(id).text) else { continue };
        assert_eq!(original.lines().count(), file.text.lines().count());
        let main = |text: &str| text.lines().position(|line| line.contains("void main("));
        assert_eq!(main(original), main(&file.text));
    }
}

fn javac(jdk: &Jdk, folder: &Path) -> Output {
    let files = files_under(folder, &mut Vec::new()).unwrap().into_iter();
    let files = files.filter(|file| file.extension().is_some_and(|it| it == "java"));
    let mut javac = Command::new(jdk.tool("javac"));
    javac.args(["-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8"]).args(files).output().unwrap()
}

/// What all cases print, compiled from a folder.
fn run(fixture: &Fixture, folder: &str, cases: &[&str]) -> String {
    let calls: String = cases.iter().map(|case| format!("{case}.Main.main(args);")).collect();
    let driver = format!(
        "class All {{ public static void main(String[] args) throws Exception {{ {calls} }} }}"
    );
    fixture.write(format!("{folder}/All.java"), driver);
    let (jdk, folder) = (Jdk::find().unwrap(), fixture.path(folder));
    let compiled = javac(&jdk, &folder);
    assert!(compiled.status.success(), "{}", String::from_utf8_lossy(&compiled.stderr));
    let ran = Command::new(jdk.tool("java")).arg("-cp").arg(folder).arg("All").output().unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    String::from_utf8(ran.stdout).unwrap()
}

/// Minimizes each case on its own, puts the results together in `out`, and runs them.
fn run_minimized(fixture: &Fixture, minimizer: &Minimizer, cases: &[&str], mode: Mode) -> String {
    let (out, mut wrong) = (format!("{mode:?}"), Vec::new());
    for (position, case) in cases.iter().enumerate() {
        let minimized =
            minimizer.minimize(&Request::new([format!("{case}.Main")]).mode(mode)).unwrap();
        if position == 0 {
            minimized.write(fixture.path(&out)).unwrap();
        }
        let own =
            minimized.files().iter().filter(|it| it.source.is_none() || it.path.starts_with(case));
        own.for_each(|file| fixture.write(Path::new(&out).join(&file.path), &file.text));
        assert_lines_stay(minimizer.model(), &minimized);
        if mode == Mode::Members && minimizer.model().jdk().is_some() {
            wrong.extend(surprises(minimizer.model(), &minimized, case));
        }
    }
    let printed = run(fixture, &out, cases);
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    printed
}

#[test]
#[ignore = "needs JDK 17 or later"]
fn sound_code_prints_the_same_when_minimized() {
    let (fixture, cases) = (Fixture::new(SOUND), cases(SOUND));
    let minimizer = Minimizer::new(fixture.project()).unwrap();
    let after = [Mode::Members, Mode::Classes]
        .map(|mode| run_minimized(&fixture, &minimizer, &cases, mode));
    let before = run(&fixture, "src", &cases);
    assert!(before.lines().count() > cases.len());
    assert_eq!(after, [&*before; 2]);
}

#[test]
#[ignore = "needs JDK 17 or later"]
fn a_result_made_without_a_jdk_prints_the_same_too() {
    let (fixture, cases) = (Fixture::new(SOUND), cases(SOUND));
    let minimizer = Minimizer::new(fixture.without_jdk()).unwrap();
    assert_eq!(
        run_minimized(&fixture, &minimizer, &cases, Mode::Members),
        run(&fixture, "src", &cases)
    );
}

#[test]
#[ignore = "needs JDK 17 or later"]
fn broken_code_prints_what_it_used_to() {
    let (fixture, cases) = (Fixture::new(BROKEN), cases(BROKEN));
    let minimizer = Minimizer::new(fixture.project()).unwrap();
    let expected: String = BROKEN
        .lines()
        .filter_map(|line| Some(format!("{}\n", line.strip_prefix("//> ")?)))
        .collect();
    assert_eq!(run_minimized(&fixture, &minimizer, &cases, Mode::Members), expected);

    // Syntax errors would hide all others.
    for case in ["keywords", "yielding"] {
        std::fs::remove_dir_all(fixture.path("src").join(case)).unwrap();
    }
    let errors =
        String::from_utf8(javac(&Jdk::find().unwrap(), &fixture.path("src")).stderr).unwrap();
    let rejected: BTreeSet<_> =
        cases.iter().filter(|it| errors.contains(&format!("/{it}/"))).collect();
    assert!(rejected.contains(&"ambiguous") && rejected.contains(&"vanished"), "{errors}");
}
