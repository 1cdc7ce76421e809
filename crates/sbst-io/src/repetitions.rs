//! Tells repeated runs from rows that measure different things.

use std::fmt;

use crate::error::excerpt;
use crate::{Column, Names, Row, Table};

const MOST_LEVELS: usize = u64::BITS as usize;
/// The groups have at least this share of a factor's levels. A status such as `ok` has less.
const CROSSED: f64 = 0.9;

/// Watches the columns that a reader ignores, while it pools the rows of each group as repetitions.
///
/// Pooling is wrong if a column such as `metric` or `budget` splits every group in the same way.
#[derive(Debug)]
pub struct Repetitions {
    watched: Vec<Watched>,
    groups: Names,
    key: String,
    rows: usize,
}

#[derive(Debug)]
struct Watched {
    column: Column,
    name: String,
    levels: Names,
    /// For each group, a bit for each level that it has.
    seen: Vec<u64>,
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
            let mut words = name.split(|c: char| !c.is_alphabetic());
            words.any(|word| Self::COUNTERS.iter().any(|it| word.eq_ignore_ascii_case(it)))
        };
        let others = table.columns().filter(|it| !used.contains(&it.0) && !is_counter(it.1));
        let watch = |(column, name): (Column, &str)| Watched {
            column,
            name: name.to_owned(),
            levels: Names::default(),
            seen: Vec::new(),
        };
        let watched = others.map(watch).collect();
        Self { watched, groups: Names::default(), key: String::new(), rows: 0 }
    }

    /// Takes a row, which is pooled with those that have the same `group`.
    pub fn add<'a>(&mut self, row: Row<'_>, group: impl IntoIterator<Item = &'a str>) {
        if self.watched.is_empty() {
            return;
        }
        self.key.clear();
        self.key.extend(group.into_iter().flat_map(|part| [part, "\0"]));
        let group = self.groups.intern(&self.key);
        self.rows += 1;
        self.watched.retain_mut(|watched| {
            let level = watched.levels.intern(row.get(watched.column));
            watched.seen.resize(self.groups.len(), 0);
            watched.seen[group] |= 1 << (level % MOST_LEVELS);
            level < MOST_LEVELS
        });
    }

    /// The columns that split the groups so far.
    pub fn factors(&self) -> impl Iterator<Item = Factor> {
        let splits = |Watched { levels, seen, .. }: &&Watched| {
            let cells: usize = seen.iter().map(|bits| bits.count_ones() as usize).sum();
            let is_crossed = cells as f64 >= CROSSED * (seen.len() * levels.len()) as f64;
            // Numbers or times that no group repeats are another counter, or another result.
            let is_counter = self.rows < 2 * cells
                && levels.iter().all(|level| level.contains(|c: char| c.is_ascii_digit()));
            // In one group, any column has each of its values.
            seen.len() > 1 && levels.len() > 1 && is_crossed && !is_counter
        };
        self.watched.iter().filter(splits).map(|Watched { name, levels, .. }| Factor {
            name: name.clone(),
            levels: [0, 1].map(|level| levels[level].to_owned()),
        })
    }
}

impl fmt::Display for Factor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [name, first, second] =
            [&self.name, &self.levels[0], &self.levels[1]].map(|it| excerpt(it));
        write!(f, "rows that would count as repetitions differ in {name}, as {first} and {second}")
    }
}
