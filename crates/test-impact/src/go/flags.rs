//! The command line of `go test`.

use std::ffi::OsString;

/// The flags that take no value. `go test` takes any other word after a flag as its value.
const SWITCHES: [&str; 23] = [
    "a",
    "artifacts",
    "asan",
    "benchmem",
    "buildvcs",
    "c",
    "cover",
    "failfast",
    "fullpath",
    "h",
    "i",
    "json",
    "linkshared",
    "modcacherw",
    "msan",
    "n",
    "race",
    "short",
    "trimpath",
    "v",
    "work",
    "x",
    "help",
];
/// The flags that decide which files a package has.
const FOR_LISTING: [&str; 6] = ["asan", "mod", "modfile", "msan", "race", "tags"];
/// With these, more than the tests' results is wanted of a whole run, or the files are elsewhere.
const UNWATCHABLE: [&str; 21] = [
    "C",
    "bench",
    "blockprofile",
    "c",
    "cover",
    "covermode",
    "coverpkg",
    "coverprofile",
    "cpuprofile",
    "exec",
    "fuzz",
    "h",
    "help",
    "i",
    "list",
    "memprofile",
    "mutexprofile",
    "n",
    "o",
    "overlay",
    "trace",
];

/// The words after `test`.
#[derive(Debug, Default)]
pub struct Flags {
    pub packages: Vec<OsString>,
    /// Each flag's name and words.
    flags: Vec<(String, Vec<OsString>)>,
    /// What only the tests read.
    rest: Vec<OsString>,
}

impl Flags {
    pub fn read(words: &[OsString]) -> Self {
        let (mut all, mut words) = (Self::default(), words.iter());
        let mut is_after_packages = false;
        while let Some(word) = words.next() {
            let text = word.to_string_lossy();
            let flag = text.strip_prefix('-').map(|flag| flag.trim_start_matches('-'));
            match flag {
                None if !is_after_packages => all.packages.push(word.clone()),
                None | Some("args" | "") => {
                    all.rest = [word].into_iter().chain(&mut words).cloned().collect()
                }
                Some(flag) => {
                    is_after_packages = !all.packages.is_empty();
                    let name = flag.split('=').next().unwrap_or(flag).trim_start_matches("test.");
                    // A flag of the tests' own may be a switch too.
                    let is_before_flag = words
                        .as_slice()
                        .first()
                        .is_some_and(|next| next.as_encoded_bytes().starts_with(b"-"));
                    let may_take_flags = name.ends_with("flags");
                    let is_whole = flag.contains('=')
                        || SWITCHES.contains(&name)
                        || is_before_flag && !may_take_flags;
                    let value = if is_whole { None } else { words.next() };
                    all.flags
                        .push((name.into(), [word].into_iter().chain(value).cloned().collect()));
                }
            }
        }
        all
    }

    pub fn unwatchable(&self) -> Option<&str> {
        self.flags.iter().map(|(name, _)| name.as_str()).find(|name| UNWATCHABLE.contains(name))
    }

    /// The last value of a flag, which is `true` for a switch.
    pub fn value(&self, flag: &str) -> Option<String> {
        let (_, words) = self.flags.iter().rfind(|(name, _)| name == flag)?;
        let last = words.last()?.to_string_lossy();
        let own = last.split_once('=').map_or("true", |(_, value)| value);
        Some(if words.len() > 1 { last.to_string() } else { own.into() })
    }

    pub fn for_listing(&self) -> impl Iterator<Item = &OsString> {
        let own = self.flags.iter().filter(|(name, _)| FOR_LISTING.contains(&name.as_str()));
        own.flat_map(|(_, words)| words)
    }

    /// All that follows the packages.
    pub fn all(&self) -> impl Iterator<Item = &OsString> {
        self.flags.iter().flat_map(|(_, words)| words).chain(&self.rest)
    }
}

/// The part of a `-run` pattern for top-level tests, and the rest from its slash on.
/// `None` if it has alternatives with subtests of their own.
pub fn split_pattern(pattern: &str) -> Option<(&str, &str)> {
    let (mut depth, mut is_escaped, mut slash, mut has_alternatives) = (0, false, None, false);
    for (place, letter) in pattern.char_indices() {
        match letter {
            _ if is_escaped => {}
            '(' | '[' => depth += 1,
            ')' | ']' => depth -= 1,
            '/' if depth == 0 => slash = slash.or(Some(place)),
            '|' if depth == 0 => has_alternatives = true,
            _ => {}
        }
        is_escaped = letter == '\\' && !is_escaped;
    }
    (slash.is_none() || !has_alternatives).then(|| pattern.split_at(slash.unwrap_or(pattern.len())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packages_are_told_from_values() {
        let words = "-tags db -v -ldflags -s ./a ./b -count=2 -update -run X -args -cover";
        let flags = Flags::read(&words.split(' ').map(OsString::from).collect::<Vec<_>>());
        assert_eq!(flags.packages, ["./a", "./b"]);
        assert_eq!(flags.for_listing().collect::<Vec<_>>(), ["-tags", "db"]);
        let values = ["count", "run", "v"].map(|flag| flags.value(flag).unwrap());
        assert_eq!(values, ["2", "X", "true"]);
        assert_eq!((flags.unwatchable(), flags.all().count()), (None, 11));
    }

    #[test]
    fn a_pattern_is_split_as_go_splits_it() {
        assert_eq!(split_pattern("A|B"), Some(("A|B", "")));
        assert_eq!(split_pattern("(A|B[/])/x/y"), Some(("(A|B[/])", "/x/y")));
        assert_eq!(split_pattern("A/x|B"), None);
    }
}
