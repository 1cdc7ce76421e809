//! Reads where a binary's functions stand in the source, from LLVM's coverage mapping.
//!
//! One section has lists of file names, and another a record for each function. A record has
//! *regions* of source, and for each a *counter*: zero, a count of the profile, or the sum or
//! difference of two other counters. <https://llvm.org/docs/CoverageMappingFormat.html> defines it.

use std::collections::hash_map::Entry;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::HashMap;
use object::{Object, ObjectSection, ReadCache};

use super::profile::{FunctionKey, word};

pub struct Function {
    /// The first is the function's own start.
    pub regions: Vec<Region>,
    expressions: Vec<[u64; 2]>,
}

pub struct Region {
    pub file: Rc<Path>,
    pub line: u32,
    counter: u64,
}

/// Adds the functions of `binary`. `None` if it has no mapping that can be read in full.
pub fn read(binary: &Path, functions: &mut HashMap<FunctionKey, Function>) -> Option<()> {
    let cache = ReadCache::new(File::open(binary).ok()?);
    let binary = object::File::parse(&cache).ok()?;
    let section = |name| binary.section_by_name(name)?.data().ok();
    let lists = file_lists(section("__llvm_covmap")?)?;
    let mut rest = section("__llvm_covfun")?;
    while !rest.is_empty() {
        let (key, size) = ((word(rest, 0)?, word(rest, 12)?), word(rest, 8)? as u32 as usize);
        if let Entry::Vacant(entry) = functions.entry(key) {
            let mapping = Numbers(rest.get(28..)?.get(..size)?);
            entry.insert(Function::read(mapping, lists.get(&word(rest, 20)?)?)?);
        }
        rest = rest.get((28 + size).next_multiple_of(8)..).unwrap_or_default();
    }
    Some(())
}

/// Each list by the hash with which functions refer to it.
fn file_lists(mut rest: &[u8]) -> Option<HashMap<u64, Vec<Rc<Path>>>> {
    let mut lists = HashMap::default();
    while !rest.is_empty() {
        let size = word(rest, 4)? as u32 as usize;
        let encoded = rest.get(16..)?.get(..size)?;
        let mut numbers = Numbers(encoded);
        let (count, _, packed_size) = (numbers.next()?, numbers.next()?, numbers.next()?);
        let mut unpacked = Vec::new();
        if packed_size > 0 {
            flate2::read::ZlibDecoder::new(numbers.0).read_to_end(&mut unpacked).ok()?;
            numbers = Numbers(&unpacked);
        }
        // The first name is the folder in which the compiler ran.
        let mut files: Vec<Rc<Path>> = Vec::new();
        for _ in 0..count {
            let length = numbers.next()? as usize;
            let (name, others) = numbers.0.split_at_checked(length)?;
            numbers.0 = others;
            let mut path = files.first().map_or(PathBuf::new(), |folder| folder.to_path_buf());
            path.push(&*String::from_utf8_lossy(name));
            files.push(path.into());
        }
        lists.insert(word(&md5::compute(encoded).0, 0)?, files);
        rest = rest.get((16 + size).next_multiple_of(8)..).unwrap_or_default();
    }
    Some(lists)
}

impl Function {
    fn read(mut numbers: Numbers<'_>, all_files: &[Rc<Path>]) -> Option<Self> {
        let files: Vec<_> = (0..numbers.next()?)
            .map(|_| all_files.get(numbers.next()? as usize))
            .collect::<Option<_>>()?;
        let expressions = (0..numbers.next()?)
            .map(|_| Some([numbers.next()?, numbers.next()?]))
            .collect::<Option<_>>()?;
        let mut regions = Vec::new();
        for file in files {
            let mut line = 0_u32;
            for _ in 0..numbers.next()? {
                let counter = numbers.next()?;
                // A zero counter's upper bits give a kind of region, and some kinds have more fields.
                let extra_fields = match (counter & 7, counter >> 3) {
                    (0, 4) => 2,
                    (0, 5..) => return None,
                    _ => 0,
                };
                line = line.checked_add(numbers.nth(extra_fields)? as u32)?;
                numbers.nth(2)?;
                regions.push(Region { file: Rc::clone(file), line, counter });
            }
        }
        Some(Self { regions, expressions })
    }

    /// Whether the region ran, by a profile's `counts` for this function.
    pub fn has_run(&self, region: &Region, counts: &[u64]) -> bool {
        let (mut total, mut terms) = (0_i64, vec![(region.counter, 1_i64)]);
        // The limit ends a circle of expressions, which only a damaged binary has.
        for _ in 0..1 << 20 {
            let Some((counter, sign)) = terms.pop() else { break };
            let place = (counter >> 2) as usize;
            match (counter & 3, counts.get(place), self.expressions.get(place)) {
                (1, Some(&count), _) => total = total.wrapping_add(sign.wrapping_mul(count as i64)),
                (2, _, Some(&[a, b])) => terms.extend([(a, sign), (b, -sign)]),
                (3, _, Some(&[a, b])) => terms.extend([(a, sign), (b, sign)]),
                _ => {}
            }
        }
        total > 0
    }
}

/// Numbers in LEB128.
struct Numbers<'a>(&'a [u8]);

impl Iterator for Numbers<'_> {
    type Item = u64;

    fn next(&mut self) -> Option<u64> {
        let (number, rest) = postcard::take_from_bytes(self.0).ok()?;
        self.0 = rest;
        Some(number)
    }
}
