//! Tells repeated runs from rows that measure different things.

use std::fmt;

use crate::error::excerpt;
use crate::{Column, Names, Row, Table};

const MOST_LEVELS: usize = 64;
/// A design gives this share of the groups each level equally often. An outcome seldom does.
const BALANCED: f64 = 0.8;
/// So many numbers, each once in a group, are seeds and no settings.
const MANY_NUMBERS: usize = 8;

/// Watches the columns that a reader ignores, while it pools the rows of each group as repetitions.
///
/// Pooling is wrong if a column such as `metric` or `budget` splits every group in the same way.
#[derive(Debug)]
pub struct Repetitions {
    watched: Vec<Watched>,
    groups: Names,
    key: String,
}

#[derive(Debug)]
struct Watched {
    column: Column,
    name: String,
    levels: Names,
    /// For each group, the rows of each level.
    counts: Vec<Vec<u32>>,
}

/// A column that splits every group. It prints as the start of a message.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Factor {
    /// The column's name.
    pub name: String,
    /// Two of its values.
    pub levels: [String; 2],
}

impl Repetitions {
    /// The names of columns that only number the repetitions.
    pub const COUNTERS: [&str; 10] = [
        "seed",
        "run",
        "repetition",
        "rep",
        "repeat",
        "replicate",
        "trial",
        "iteration",
        "fork",
        "fold",
    ];

    /// Watches all columns of `table` but the `used` ones and the counters.
    pub fn new(table: &Table, used: &[Column]) -> Self {
        let is_counter = |name: &str| {
            let name = name.to_lowercase();
            let mut words = name.rsplit(|c: char| !c.is_alphabetic());
            let last = words.find(|word| !["", "id", "no", "index", "number"].contains(word));
            last.is_some_and(|word| Self::COUNTERS.contains(&word))
        };
        let others = table.columns().filter(|it| !used.contains(&it.0) && !is_counter(it.1));
        let watch = |(column, name): (Column, &str)| Watched {
            column,
            name: name.to_owned(),
            levels: Names::default(),
            counts: Vec::new(),
        };
        let watched = others.map(watch).collect();
        Self { watched, groups: Names::default(), key: String::new() }
    }

    /// Takes a row, which is pooled with those that have the same `group`.
    pub fn add<'a>(&mut self, row: Row<'_>, group: impl IntoIterator<Item = &'a str>) {
        if self.watched.is_empty() {
            return;
        }
        self.key.clear();
        self.key.extend(group.into_iter().flat_map(|part| [part, "\0"]));
        let group = self.groups.intern(&self.key);
        self.watched.retain_mut(|watched| {
            let level = watched.levels.intern(row.get(watched.column));
            watched.counts.resize_with(self.groups.len(), Vec::new);
            let counts = &mut watched.counts[group];
            counts.resize(counts.len().max(level + 1), 0);
            counts[level] += 1;
            level < MOST_LEVELS
        });
    }

    /// The columns that split the groups so far.
    pub fn factors(&self) -> impl Iterator<Item = Factor> {
        self.watched.iter().filter(|it| it.is_factor()).map(|Watched { name, levels, .. }| Factor {
            name: name.clone(),
            levels: [0, 1].map(|level| levels[level].to_owned()),
        })
    }
}

impl Watched {
    fn is_factor(&self) -> bool {
        let Self { levels, counts, .. } = self;
        let is_even =
            |own: &&Vec<u32>| own.len() == levels.len() && own.iter().all(|&it| it == own[0]);
        let is_balanced =
            counts.iter().filter(is_even).count() as f64 >= BALANCED * counts.len() as f64;
        // In one group, any column has each of its values.
        counts.len() > 1 && levels.len() > 1 && is_balanced && !self.numbers_the_rows()
    }

    fn numbers_the_rows(&self) -> bool {
        let number =
            |level: &str| level.trim_matches(|c: char| !c.is_ascii_digit()).parse::<u64>().ok();
        let Some(mut numbers) = self.levels.iter().map(number).collect::<Option<Vec<_>>>() else {
            return false;
        };
        numbers.sort_unstable();
        let is_counting = numbers.array_windows().all(|[a, b]| b - a == 1);
        self.counts.iter().flatten().all(|&count| count <= 1)
            && (is_counting || numbers.len() >= MANY_NUMBERS)
    }
}

impl fmt::Display for Factor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [name, first, second] =
            [&self.name, &self.levels[0], &self.levels[1]].map(|it| excerpt(it));
        write!(f, "rows that would count as repetitions differ in {name}, as {first} and {second}")
    }
}
