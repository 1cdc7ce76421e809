use std::ops::Index;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Marks a member that [`Sets::push_mapped`] leaves out.
pub const GONE: u32 = u32::MAX;

/// Lists of numbers, end to end in one allocation.
#[derive(Debug, Clone)]
pub struct Sets {
    starts: Vec<usize>,
    members: Vec<u32>,
}

impl Default for Sets {
    fn default() -> Self {
        Self::with_capacity(0, 0)
    }
}

impl Serialize for Sets {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for Sets {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut sets = Self::default();
        Vec::<Vec<u32>>::deserialize(deserializer)?.iter().for_each(|set| sets.push(set));
        Ok(sets)
    }
}

impl Sets {
    pub fn with_capacity(sets: usize, entries: usize) -> Self {
        let mut starts = Vec::with_capacity(sets + 1);
        starts.push(0);
        Self { starts, members: Vec::with_capacity(entries) }
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The members of all sets together.
    pub fn entries(&self) -> usize {
        self.members.len()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u32]> + Clone {
        self.starts.windows(2).map(|ends| &self.members[ends[0]..ends[1]])
    }

    pub fn push(&mut self, members: &[u32]) {
        self.members.extend_from_slice(members);
        self.starts.push(self.members.len());
    }

    /// Adds one set with the new numbers of all of `parts`, each through its own table.
    pub fn push_mapped<const N: usize>(&mut self, parts: [(&[u32], &[u32]); N]) {
        for (members, numbers) in parts {
            let mut end = self.members.len();
            self.members.resize(end + members.len(), GONE);
            // Whether a member stays is unpredictable, so do without a branch.
            for &member in members {
                let number = numbers[member as usize];
                self.members[end] = number;
                end += usize::from(number != GONE);
            }
            self.members.truncate(end);
        }
        self.starts.push(self.members.len());
    }

    /// Removes the last set if it is empty, and says whether it did.
    pub fn pop_if_empty(&mut self) -> bool {
        let is_empty = matches!(self.starts[..], [.., start, end] if start == end);
        self.starts.truncate(self.starts.len() - usize::from(is_empty));
        is_empty
    }

    /// In how many sets each number below `universe` is.
    pub fn counts(&self, universe: usize) -> Vec<u32> {
        let mut counts = vec![0; universe];
        self.members.iter().for_each(|&member| counts[member as usize] += 1);
        counts
    }

    /// For each number below `universe`, the sets that it is in, ascending.
    pub fn transposed(&self, universe: usize) -> Self {
        let mut starts = vec![0; universe + 1];
        let mut next = 0;
        // Each start is one place late, and moves to where it belongs as its set fills.
        for (start, count) in starts[1..].iter_mut().zip(self.counts(universe)) {
            *start = next;
            next += count as usize;
        }
        let mut members = vec![0; self.entries()];
        for (set, own) in (0..).zip(self.iter()) {
            for &member in own {
                let place = &mut starts[member as usize + 1];
                members[*place] = set;
                *place += 1;
            }
        }
        Self { starts, members }
    }
}

impl Index<u32> for Sets {
    type Output = [u32];

    #[inline]
    fn index(&self, set: u32) -> &[u32] {
        &self.members[self.starts[set as usize]..self.starts[set as usize + 1]]
    }
}

/// Numbers below a limit, with constant time to add, remove, find or draw one.
#[derive(Debug, Clone)]
pub struct Pool {
    members: Vec<u32>,
    places: Vec<u32>,
}

impl Pool {
    pub fn new(limit: usize) -> Self {
        Self { members: Vec::new(), places: vec![GONE; limit] }
    }

    pub fn members(&self) -> &[u32] {
        &self.members
    }

    #[inline]
    pub fn contains(&self, member: u32) -> bool {
        self.places[member as usize] != GONE
    }

    #[inline]
    pub fn insert(&mut self, member: u32) {
        self.places[member as usize] = self.members.len() as u32;
        self.members.push(member);
    }

    #[inline]
    pub fn remove(&mut self, member: u32) {
        let place = std::mem::replace(&mut self.places[member as usize], GONE);
        self.members.swap_remove(place as usize);
        if let Some(&moved) = self.members.get(place as usize) {
            self.places[moved as usize] = place;
        }
    }
}
