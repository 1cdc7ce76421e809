//! How much a test's name is like that of a changed file.

use std::collections::BTreeSet;
use std::path::Path;

use foldhash::HashMap;
use sbst_io::test_name::without_parameters;

type Words = BTreeSet<String>;

pub struct Likeness<'a> {
    /// Each file, with the words of its name.
    files: Vec<(&'a str, Words)>,
    /// For each word, the files that have it.
    holders: HashMap<String, Vec<usize>>,
}

impl<'a> Likeness<'a> {
    pub fn to(changed: &'a [String]) -> Self {
        let stem = |path| Path::new(path).file_stem().unwrap_or_default().to_string_lossy();
        let files: Vec<_> = changed.iter().map(|path| (&**path, words(&stem(path)))).collect();
        let mut holders = HashMap::<_, Vec<_>>::default();
        for (file, (_, words)) in files.iter().enumerate() {
            words.iter().for_each(|word| holders.entry(word.clone()).or_default().push(file));
        }
        Self { files, holders }
    }

    /// The file that is most like the test's class, module or function, with the share of their
    /// words that both have.
    pub fn of(&self, test: &str) -> Option<(&'a str, f64)> {
        if self.files.is_empty() {
            return None;
        }
        let mut best = None;
        for part in without_parameters(test).split(['/', '\\', '.', ':', '#', '$', ' ']) {
            let own = words(part);
            for &file in own.iter().filter_map(|word| self.holders.get(word)).flatten() {
                let (path, other) = &self.files[file];
                let both = own.intersection(other).count();
                let share = both as f64 / (own.len() + other.len() - both) as f64;
                if best.is_none_or(|(_, most)| share > most) {
                    best = Some((*path, share));
                }
            }
        }
        best
    }
}

/// `HTTPCacheTest` and `test_http_cache` both have `cache` and `http`.
fn words(name: &str) -> Words {
    let letters: Vec<_> = name.chars().collect();
    let mut spaced = String::new();
    for (at, letter) in letters.iter().enumerate() {
        let is_small = |at: usize| letters.get(at).is_some_and(|other| other.is_lowercase());
        if letter.is_uppercase() && (is_small(at.wrapping_sub(1)) || is_small(at + 1)) {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
    }
    let words = spaced.split(|letter: char| !letter.is_alphabetic());
    words.filter(|word| !matches!(*word, "" | "test" | "tests")).map(str::to_owned).collect()
}
