use std::borrow::Cow;
use std::ops::Index;

use foldhash::HashMap;
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::error::excerpt;

/// Distinct names, numbered from 0 in the order in which they came.
///
/// Unicode can spell a letter such as `é` in two ways, and both are the same name. It keeps the
/// spelling that came first, since a test runner or a file system may know only that one.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(from = "Spellings", into = "Spellings")]
pub struct Names {
    names: Spellings,
    /// The numbers of the names that are not in normal form, by that form.
    by_normal_form: HashMap<Box<str>, usize>,
    /// The number that was asked for last.
    last: usize,
}

type Spellings = IndexSet<Box<str>, foldhash::fast::RandomState>;

impl Names {
    /// The number of `name`, which is added if it is new.
    #[inline]
    pub fn intern(&mut self, name: &str) -> usize {
        // Files mostly repeat a name, or list names in the same order again. That needs no hash.
        let is_at = |&index: &usize| self.names.get_index(index).is_some_and(|own| **own == *name);
        let known = [self.last, self.last + 1].into_iter().find(is_at).or_else(|| self.find(name));
        self.last = known.unwrap_or_else(|| self.push(name.into()));
        self.last
    }

    /// The first spelling of `name`, which is added if it is new.
    pub fn spelling(&mut self, name: &str) -> &str {
        let number = self.intern(name);
        &self[number]
    }

    fn push(&mut self, name: Box<str>) -> usize {
        if let Cow::Owned(normal) = normal_form(&name) {
            self.by_normal_form.insert(normal.into(), self.names.len());
        }
        self.names.insert_full(name).0
    }

    /// The number of `name`, if it is here.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.names.get_index_of(name).or_else(|| {
            let normal = normal_form(name);
            match (self.by_normal_form.get(&*normal), &normal) {
                (Some(&number), _) => Some(number),
                (None, Cow::Owned(normal)) => self.names.get_index_of(normal.as_str()),
                (None, Cow::Borrowed(_)) => None,
            }
        })
    }

    /// The names, by number.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.names.iter().map(|name| &**name)
    }

    /// Whether `numbers` are of names that are here, and ascending.
    pub fn has_ascending(&self, numbers: &[u32]) -> bool {
        numbers.is_sorted_by(|a, b| a < b)
            && numbers.last().is_none_or(|&last| (last as usize) < self.len())
    }

    /// How many names there are.
    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// The pairs of names that differ only in case, or in spaces and invisible characters.
    pub fn lookalikes(&self) -> Vec<[&str; 2]> {
        let mut first_with_look = HashMap::default();
        let pairs =
            self.iter().map(|name| [*first_with_look.entry(look(name)).or_insert(name), name]);
        pairs.filter(|[first, name]| first != name).collect()
    }

    /// Logs a warning if there are [lookalikes](Self::lookalikes). `what` says in the plural what
    /// the names stand for.
    pub fn point_out_lookalikes(&self, what: &str) {
        let pairs = self.lookalikes();
        let Some(&pair) = pairs.first() else { return };
        let is_odd = |c: char| c != ' ' && is_blank(c);
        let [first, second] = pair.map(|name| {
            let shown = |c| if is_odd(c) { char::escape_unicode(c).to_string() } else { c.into() };
            excerpt(&name.chars().map(shown).collect::<String>())
        });
        let more = match pairs.len() {
            1 => String::new(),
            count => format!(" (the first of {count} such pairs)"),
        };
        log::warn!(
            "{first} and {second} count as two {what}, but differ only in case or spaces{more}"
        );
    }
}

impl Index<usize> for Names {
    type Output = str;

    fn index(&self, number: usize) -> &str {
        &self.names[number]
    }
}

impl<T: AsRef<str>> FromIterator<T> for Names {
    fn from_iter<I: IntoIterator<Item = T>>(names: I) -> Self {
        let mut numbered = Self::default();
        for name in names {
            numbered.intern(name.as_ref());
        }
        numbered
    }
}

// Stored numbers refer to these names, so two spellings of one stay apart here.
impl From<Spellings> for Names {
    fn from(spellings: Spellings) -> Self {
        let mut names = Self::default();
        for name in spellings {
            names.push(name);
        }
        names
    }
}

impl From<Names> for Spellings {
    fn from(names: Names) -> Self {
        names.names
    }
}

/// The name in Unicode's normal form C, in which equal names have equal bytes.
pub fn normal_form(name: &str) -> Cow<'_, str> {
    if name.is_ascii() || is_nfc(name) {
        name.into()
    } else {
        name.nfc().collect::<String>().into()
    }
}

fn look(name: &str) -> String {
    normal_form(name).chars().filter(|&c| !is_blank(c)).flat_map(char::to_lowercase).collect()
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}
