//! The one currency in which code, traces and changes meet.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

/// Anything that can be depended on: a unit of code, a name, a file, a variable.
///
/// It is a short hash. Two things that share one are taken for each other, which can only select
/// more tests.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Symbol(#[serde(with = "postcard::fixint::le")] u32);

impl Symbol {
    /// Every test depends on this.
    pub const EVERYTHING: Self = Self(0);
    /// Any change to any file touches this. It is for work that could not be watched at all.
    pub const ANY_FILE: Self = Self(1);
    /// A change to a file that is not source code touches this. It is for tests whose code was
    /// watched, but not the files that they opened.
    pub const ANY_DATA: Self = Self(2);

    /// The symbol that `words` spell. The first word says what kind of thing it is.
    pub fn new(words: &[&str]) -> Self {
        let hash = words
            .iter()
            .fold(0, |hash, word| xxhash_rust::xxh3::xxh3_64_with_seed(word.as_bytes(), hash));
        Self(hash as u32)
    }

    /// The bytes of the project's file at this path.
    pub fn file(path: &str) -> Self {
        Self::new(&["file", path])
    }

    /// Any data file whose name is the last part of `path`, for code that spells such a name.
    pub fn file_name(path: &str) -> Self {
        Self::new(&["file name", path.rsplit(['/', '\\']).next().unwrap_or(path)])
    }

    /// What the unit of this symbol has left behind for later tests, such as a cached result.
    pub fn kept(self) -> Self {
        Self(xxh3_64(&self.0.to_le_bytes()) as u32)
    }
}

/// A hash of content, long enough that a change is never missed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint(#[serde(with = "postcard::fixint::le")] pub u64);

impl Fingerprint {
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self(xxh3_64(bytes.as_ref()))
    }

    pub fn of_reader(mut reader: impl std::io::Read) -> std::io::Result<Self> {
        let mut hasher = Xxh3Default::new();
        std::io::copy(&mut reader, &mut hasher)?;
        Ok(Self(hasher.digest()))
    }

    /// The fingerprint of this content followed by `bytes`.
    #[must_use]
    pub fn and(self, bytes: impl AsRef<[u8]>) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64_with_seed(bytes.as_ref(), self.0))
    }
}

/// Sorts symbols and removes repeats.
pub fn tidy(symbols: &mut Vec<Symbol>) {
    symbols.sort_unstable();
    symbols.dedup();
}
