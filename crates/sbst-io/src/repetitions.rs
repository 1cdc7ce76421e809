//! Tells repeated runs from rows that measure different things.

use std::fmt;

use crate::error::excerpt;
use crate::table::{any_number, is_missing};
use crate::{Column, Names, Row, Table};

/// Words for how a run ended, or for what people remark on it.
const REMARKS: &str = "comment comments crashed error exit failed failure killed note notes outcome \
                       passed remark remarks result solved status success verdict";
/// Words for what a run measures. They may also name a setting, as `memory` with `512m` and `4g` does.
const QUANTITIES: &str = "accuracy cov coverage covered cpu duration elapsed failures fitness \
                          generations memory runtime score";
/// Words that make a setting of an outcome or a counter, as in `max_iteration`.
const SETTINGS: &str = "budget criterion depth kind length limit max maximum metric min minimum mode n \
                        name num per size target threads threshold type";
/// Words that may follow a counter's name. Alone, they may name a subject as well as a row.
const NUMBERINGS: &str = "id idx index no nr number row unnamed";
/// Words for what each run has one of its own of.
const MARKS: &str = "finished log started timestamp";
/// A quantity with more values than this was measured, even if they all come again.
const FEW_LEVELS: usize = 4;
/// Nobody sets a fraction to more values than this.
const MOST_LEVELS: usize = 64;
/// So many whole numbers, most of them in one row alone, were measured and not set.
const MANY_NUMBERS: usize = 8;

/// Watches the columns that a reader ignores, while it pools the rows of each group as repetitions.
///
/// Such a column may vary within a group only if it is a seed or an outcome. Any other, such as
/// `metric`, `budget` or `day`, may mean that the rows measure different things.
#[derive(Debug)]
pub struct Repetitions {
    watched: Vec<Watched>,
    groups: Names,
    key: String,
    /// Whether a column may turn out to be an outcome by its values.
    may_have_outcomes: bool,
    /// Whether a seed already tells the repetitions apart.
    has_counter: bool,
}

#[derive(Debug)]
struct Watched {
    column: Column,
    name: String,
    levels: Names,
    /// For each level, its rows.
    counts: Vec<u64>,
    /// For each group, the level of its first row.
    firsts: Vec<Option<usize>>,
    /// Two levels that one group has.
    clash: Option<[usize; 2]>,
    has_text: bool,
    has_fraction: bool,
}

/// A column that varies among repetitions. It prints as the start of a message.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Factor {
    /// The column's name, which may be empty.
    pub name: String,
    /// Its place in the table, counted from 1.
    pub column: usize,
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

    /// Watches all columns of `table` but the `used` ones, among which are those to pool over, and
    /// those whose name shows a seed or an outcome.
    pub fn new(table: &Table, used: &[Column]) -> Self {
        let is_open = |&(column, name): &(Column, &str)| !used.contains(&column) && !may_vary(name);
        let open: Vec<_> = table.all_columns().filter(is_open).map(|(column, _)| column).collect();
        let has_counter = table.columns().any(|(_, name)| is_counter(name));
        Self { may_have_outcomes: true, has_counter, ..Self::watching(table, &open) }
    }

    /// Watches only these columns, none of which may vary within a group.
    pub fn watching(table: &Table, columns: &[Column]) -> Self {
        let watch = |(column, name): (Column, &str)| Watched {
            column,
            name: name.to_owned(),
            levels: Names::default(),
            counts: Vec::new(),
            firsts: Vec::new(),
            clash: None,
            has_text: false,
            has_fraction: false,
        };
        let watched = table.all_columns().filter(|(column, _)| columns.contains(column));
        let watched = watched.map(watch).collect();
        Self {
            watched,
            groups: Names::default(),
            key: String::new(),
            may_have_outcomes: false,
            has_counter: false,
        }
    }

    /// Takes a row, which is pooled with those that have the same `group`.
    #[inline]
    pub fn add<'a>(&mut self, row: Row<'_>, group: impl IntoIterator<Item = &'a str>) {
        if self.watched.is_empty() {
            return;
        }
        self.key.clear();
        self.key.extend(group.into_iter().flat_map(|part| [part, "\0"]));
        let group = self.groups.intern(&self.key);
        self.watched.retain_mut(|watched| {
            watched.add(row.get(watched.column), group);
            !(self.may_have_outcomes && watched.has_many_fractions())
        });
    }

    /// The columns that make pooling ambiguous, as far as the rows so far show.
    pub fn factors(&self) -> impl Iterator<Item = Factor> {
        let is_harmless = |watched: &&Watched| self.may_have_outcomes && self.is_outcome(watched);
        self.watched.iter().filter(move |watched| !is_harmless(watched)).filter_map(Watched::factor)
    }

    /// A setting comes again with the next technique or subject, and an outcome seldom does.
    fn is_outcome(&self, watched: &Watched) -> bool {
        let (words, levels) = (words(&watched.name), watched.levels.len());
        let has_any = |list| words.iter().any(|word| is_among(list, word));
        let singles = watched.counts.iter().filter(|&&rows| rows == 1).count();
        let is_scattered =
            if levels > MOST_LEVELS { 10 * singles > levels } else { 2 * singles > levels };
        let is_many = levels >= MANY_NUMBERS && self.groups.len() > 1;

        if singles == levels
            && (has_any(MARKS) || words.iter().all(|word| is_among(NUMBERINGS, word)))
        {
            true
        } else if self.has_counter && is_many && is_scattered {
            // Beside a seed, neither text nor a name such as `max_rss` makes a setting of it.
            true
        } else if has_any(SETTINGS) || watched.has_text {
            false
        } else if has_any(QUANTITIES) {
            singles > 0 || levels > FEW_LEVELS
        } else {
            is_scattered && (watched.has_fraction || is_many)
        }
    }
}

impl Watched {
    fn add(&mut self, cell: &str, group: usize) {
        // A remark beside the table is in a column without a name.
        if cell.is_empty() && self.name.is_empty() {
            return;
        }
        let level = self.levels.intern(cell);
        if level == self.counts.len() {
            self.counts.push(0);
            match any_number(cell) {
                Some(number) => self.has_fraction |= number.fract() != 0.0,
                None => self.has_text |= !is_missing(cell) && !cell.eq_ignore_ascii_case("nan"),
            }
        }
        self.counts[level] += 1;
        self.firsts.resize(self.firsts.len().max(group + 1), None);
        let first = *self.firsts[group].get_or_insert(level);
        if first != level {
            self.clash.get_or_insert([first, level]);
        }
    }

    fn factor(&self) -> Option<Factor> {
        let levels = self.clash?.map(|level| self.levels[level].to_owned());
        Some(Factor { name: self.name.clone(), column: self.column.0 + 1, levels })
    }

    fn has_many_fractions(&self) -> bool {
        self.levels.len() > MOST_LEVELS && self.has_fraction && !self.has_text
    }
}

/// Whether the name alone shows a seed or an outcome.
fn may_vary(name: &str) -> bool {
    let words = words(name);
    let has_any = |list| words.iter().any(|word| is_among(list, word));
    is_counter(name) || has_any(REMARKS) && !has_any(SETTINGS)
}

fn is_counter(name: &str) -> bool {
    let words = words(name);
    let last = words.iter().rfind(|word| !is_among(NUMBERINGS, word));
    last.is_some_and(|word| Repetitions::COUNTERS.contains(&word.as_str()))
        && !words.iter().any(|word| is_among(SETTINGS, word))
}

/// The words of `Random_Seed` or `randomSeed`, in lower case.
fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut follows_lower) = (String::new(), false);
    for c in name.chars() {
        if !c.is_alphabetic() || follows_lower && c.is_uppercase() {
            spaced.push(' ');
        }
        if c.is_alphabetic() {
            spaced.extend(c.to_lowercase());
        }
        follows_lower = c.is_lowercase();
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

impl fmt::Display for Factor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, second] = self.levels.each_ref().map(|level| excerpt(level));
        let name = match self.name.as_str() {
            "" => format!("column {}", self.column),
            name => excerpt(name),
        };
        write!(f, "rows that would count as repetitions differ in {name}, as {first} and {second}")
    }
}
