//! Selections as test runners take them.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use sbst_io::test_name::without_parameters;

/// A program that runs tests. Each runs nothing when given an empty selection's filter.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Runner {
    /// A file of arguments for `pytest @FILE`, from names like `tests/test_a.py::test_b[1]`.
    Pytest,
    /// The value of Maven's `-Dtest=`, from names like `pkg.Class#method`. Surefire cannot pick one
    /// run of a parameterized test, so it gets them all.
    Surefire,
    /// A filterset for `cargo nextest run -E`, from names like `binary module::test`.
    Nextest,
    /// A pattern for `go test -run`, from names like `example.com/shop#TestAdds`. A subtest gets its
    /// whole test, and the pattern also takes a test of that name in another package.
    Go,
}

impl Runner {
    /// The text that makes this runner run these tests.
    pub fn filter<'a>(self, tests: impl IntoIterator<Item = &'a str>) -> String {
        let tests: Vec<_> = tests.into_iter().collect();
        match self {
            Self::Pytest if tests.is_empty() => "-k\nnothing and not nothing".into(),
            Self::Surefire if tests.is_empty() => "!**/*".into(),
            Self::Nextest if tests.is_empty() => "none()".into(),
            Self::Go => go_pattern(&tests),
            Self::Pytest => tests.into_iter().map(pytest_argument).join("\n"),
            Self::Surefire => grouped(tests, surefire_parts).map(surefire_class).join(","),
            Self::Nextest => grouped(tests, nextest_parts).map(nextest_binary).join(" | "),
        }
    }
}

/// The tests of each class or binary, in the order in which those first appear.
fn grouped<'a>(
    tests: Vec<&'a str>,
    split: fn(&'a str) -> (&'a str, &'a str),
) -> impl Iterator<Item = (&'a str, Vec<&'a str>)> {
    let mut groups = tests.iter().map(|test| split(test)).into_group_map();
    tests.into_iter().filter_map(move |test| groups.remove_entry(split(test).0))
}

/// pytest takes each line whole, so a name need only be kept from looking like an option, another
/// file of arguments, or two lines.
fn pytest_argument(test: &str) -> String {
    let is_break = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
    let test = if test.contains(is_break) { without_parameters(test) } else { test };
    format!(
        "{}{}",
        if test.starts_with(['-', '@']) { "./" } else { "" },
        test.replace(is_break, " ")
    )
}

fn go_pattern(tests: &[&str]) -> String {
    let is_function = |part: &&str| ["Test", "Example", "Fuzz"].iter().any(|s| part.starts_with(s));
    let mut functions = Vec::new();
    for test in tests {
        let parts = test.split(|c: char| !c.is_alphanumeric() && c != '_');
        let own = parts.filter(is_function).filter(|part| *part != "TestMain").collect_vec();
        // A package that did not build is reported under no test's name, so all must run.
        if own.is_empty() {
            return ".".into();
        }
        functions.extend(own);
    }
    format!("^({})$", functions.iter().unique().join("|"))
}

fn surefire_parts(test: &str) -> (&str, &str) {
    let name = without_parameters(test);
    let dotted = name.rsplit_once('.').filter(|(_, last)| last.starts_with(char::is_lowercase));
    let class = name.split_once('#').or(dotted).map_or(name, |(class, _)| class);
    (class, test.get(class.len() + 1..).unwrap_or_default())
}

fn surefire_class((class, methods): (&str, Vec<&str>)) -> String {
    let is_in_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$');
    // Surefire has no escapes, but `?` matches any character.
    let class = class.replace(|c| !is_in_name(c) && c != '.', "?");
    let pattern = |method: &&str| {
        let bare = without_parameters(method);
        // JUnit 4 has the brackets in the method's name, and JUnit 5 has not.
        let runs = if method.contains('[') { format!("+{bare}[*]") } else { String::new() };
        (!bare.is_empty() && bare.chars().all(is_in_name)).then(|| format!("{bare}{runs}"))
    };
    // A display name does not say which method it is, so its whole class runs.
    match methods.iter().map(pattern).collect::<Option<Vec<_>>>() {
        Some(patterns) => format!("{class}#{}", patterns.iter().unique().join("+")),
        None => class,
    }
}

fn nextest_parts(test: &str) -> (&str, &str) {
    test.split_once(' ').unwrap_or(("", test))
}

fn nextest_binary((binary, tests): (&str, Vec<&str>)) -> String {
    let tests = tests.iter().map(|test| format!("test(={})", nextest_escape(test))).join(" | ");
    match binary {
        "" => tests,
        _ => format!("(binary_id(={}) & ({tests}))", nextest_escape(binary)),
    }
}

fn nextest_escape(name: &str) -> String {
    let escape = |c: char| match c {
        '\\' | '/' | ')' | ',' => format!("\\{c}"),
        _ if c.is_control() => c.escape_unicode().to_string(),
        _ => c.to_string(),
    };
    name.chars().map(escape).collect()
}
