//! nextest's command line.

use std::ffi::OsString;

use super::tokens::is_among;

/// Options that `nextest run` has and `nextest list` has not, with a value and without.
const FOR_RUNS: &str = "--debugger --failure-output --final-status-level --flaky-result --jobs \
    --max-fail --max-progress-running --message-format --message-format-version --no-tests \
    --retries --show-progress --status-level --stress-count --stress-duration --success-output \
    --test-threads --tracer -j --cargo-message-format";
const FLAGS_FOR_RUNS: &str = "--fail-fast --ff --hide-progress-bar --nff --no-capture \
    --no-fail-fast --no-input-handler --no-output-indent --nocapture";
/// Options that would add to our choice of tests, or take a part of it.
const FILTERS: &str = "--filter-expr --filterset --partition -E";
/// Options with which the tests are not built here, or not run.
const UNWATCHABLE: &str = "--archive-file --binaries-metadata --debugger --help --no-run --rerun \
    --tracer -R -h";

/// The most bytes of filters in one command. Systems allow a megabyte or two.
const FILTER_BYTES: usize = 400_000;
const TESTS_IN_A_FILTER: usize = 100;

/// The words after `run`.
#[derive(Clone, Copy)]
pub struct Options<'a>(pub &'a [OsString]);

impl Options<'_> {
    pub fn for_listing(self) -> Vec<OsString> {
        self.without(FOR_RUNS, FLAGS_FOR_RUNS)
    }

    pub fn without_filters(self) -> Vec<OsString> {
        self.without(FILTERS, "")
    }

    pub fn unwatchable(self) -> Option<String> {
        self.own().map(|word| split(word).0).find(|name| is_among(name, UNWATCHABLE))
    }

    pub fn value(self, option: &str) -> Option<OsString> {
        let place = self.own().position(|word| split(word).0 == option)?;
        split(&self.0[place]).1.map(Into::into).or(self.0.get(place + 1).cloned())
    }

    fn own(&self) -> impl Iterator<Item = &OsString> {
        self.0.iter().take_while(|word| *word != "--")
    }

    fn without(self, options: &str, flags: &str) -> Vec<OsString> {
        let (own, rest) = self.0.split_at(self.own().count());
        let (mut kept, mut words) = (Vec::new(), own.iter());
        while let Some(word) = words.next() {
            let (name, value) = split(word);
            if is_among(&name, options) {
                value.is_none().then(|| words.next());
            } else if name.is_empty() || !is_among(&name, flags) {
                kept.push(word.clone());
            }
        }
        [&kept, rest].concat()
    }
}

/// The name in `--name=value` or `-nvalue`, and the value if there is one.
fn split(word: &OsString) -> (String, Option<String>) {
    let word = word.to_string_lossy();
    let parts = match word.starts_with("--") {
        true => word.split_once('='),
        false => word
            .split_at_checked(2)
            .filter(|(name, value)| name.starts_with('-') && !value.is_empty()),
    };
    match parts {
        Some((name, value)) => (name.into(), Some(value.into())),
        None if word.is_empty() => ("''".into(), None),
        None => (word.into(), None),
    }
}

/// The filterset of these tests, which are given by binary and name.
pub fn filterset(tests: &[(&str, &str)]) -> String {
    let of_binary = |same: &[(&str, &str)]| {
        let names: Vec<_> = same.iter().map(|test| format!("test(={})", escape(test.1))).collect();
        format!("(binary_id(={}) & ({}))", escape(same[0].0), names.join("|"))
    };
    tests.chunk_by(|a, b| a.0 == b.0).map(of_binary).collect::<Vec<_>>().join(" | ")
}

/// The options that choose these tests, for as many commands as they need.
pub fn filters(tests: &[(&str, &str)]) -> Vec<Vec<String>> {
    let (mut commands, mut bytes) = (Vec::<Vec<String>>::new(), FILTER_BYTES);
    for some in tests.chunks(TESTS_IN_A_FILTER) {
        let option = format!("--filterset={}", filterset(some));
        bytes += option.len();
        match commands.last_mut() {
            Some(command) if bytes <= FILTER_BYTES => command.push(option),
            _ => {
                bytes = option.len();
                commands.push(vec![option]);
            }
        }
    }
    commands
}

fn escape(name: &str) -> String {
    let escaped = |letter: char| match letter.is_alphanumeric() || "_:-".contains(letter) {
        true => letter.to_string(),
        false => letter.escape_unicode().to_string(),
    };
    name.chars().map(escaped).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_are_dropped_with_their_values() {
        let words = "-j2 --retries 3 --nff -p cart -E all() --partition=hash:1/2 sum -- -j";
        let words: Vec<_> = words.split(' ').map(OsString::from).collect();
        let join = |words: Vec<OsString>| words.join(" ".as_ref());
        assert_eq!(
            join(Options(&words).for_listing()),
            "-p cart -E all() --partition=hash:1/2 sum -- -j"
        );
        assert_eq!(
            join(Options(&words).without_filters()),
            "-j2 --retries 3 --nff -p cart sum -- -j"
        );
    }

    #[test]
    fn many_tests_are_spread_over_commands() {
        let names: Vec<_> = (0..50_000).map(|number| format!("module::test_{number}")).collect();
        let commands =
            filters(&names.iter().map(|name| ("cart", name.as_str())).collect::<Vec<_>>());
        assert!(commands.iter().all(|options| options.concat().len() <= FILTER_BYTES));
        assert_eq!(commands.concat().concat().matches("test(=").count(), names.len());
    }
}
