use std::ops::Index;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

/// Distinct names, numbered from 0 in the order in which they came.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Names {
    names: IndexSet<Box<str>, foldhash::fast::RandomState>,
    /// The number that was asked for last.
    #[serde(skip)]
    last: usize,
}

impl Names {
    /// The number of `name`, which is added if it is new.
    #[inline]
    pub fn intern(&mut self, name: &str) -> usize {
        // Files mostly repeat a name, or list names in the same order again. That needs no hash.
        let is_at = |&index: &usize| self.names.get_index(index).is_some_and(|own| **own == *name);
        let known = [self.last, self.last + 1].into_iter().find(is_at).or_else(|| self.find(name));
        self.last = known.unwrap_or_else(|| self.names.insert_full(name.into()).0);
        self.last
    }

    /// The number of `name`, if it is here.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.names.get_index_of(name)
    }

    /// The names, by number.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.names.iter().map(|name| &**name)
    }

    /// Whether `numbers` are of names that are here, and ascending.
    pub fn has_ascending(&self, numbers: &[u32]) -> bool {
        numbers.is_sorted_by(|a, b| a < b)
            && numbers.last().is_none_or(|&it| (it as usize) < self.len())
    }

    /// How many names there are.
    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }
}

impl Index<usize> for Names {
    type Output = str;

    fn index(&self, number: usize) -> &str {
        &self.names[number]
    }
}
