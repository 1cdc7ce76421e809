//! Reads the counters that an instrumented process writes, in LLVM's raw profile format.
//!
//! A file is a header of 64-bit words, the binary's ids, a record for each function, and the
//! counters. `InstrProfData.inc` in LLVM defines it. Versions 9 and 10 differ only in the header.

const MAGIC: u64 = 0xff6c_7072_6f66_7281;
const RECORD_BYTES: usize = 64;

/// The hashes of a function's name and of its structure.
pub type FunctionKey = (u64, u64);

/// The functions that were entered, each with its counters. `None` if `bytes` are no whole profile.
pub fn entered(bytes: &[u8]) -> Option<Vec<(FunctionKey, Vec<u64>)>> {
    let header = |place: usize| usize::try_from(word(bytes, 8 * place)?).ok();
    let rest = bytes.get(8 * header_words(version(bytes)?)?..)?.get(header(2)?..)?;
    let (records, rest) = rest.split_at_checked(header(3)?.checked_mul(RECORD_BYTES)?)?;
    let counters = rest.get(header(4)?..)?.get(..header(5)?.checked_mul(8)?)?;
    // A dynamic library adds a profile of its own, whose functions we have no mapping for.
    if rest.as_chunks().0.contains(&MAGIC.to_le_bytes()) {
        return None;
    }
    // A record points to its counters from its own place in memory.
    let mut distance = word(bytes, 80)?;
    let mut functions = Vec::new();
    for record in records.chunks_exact(RECORD_BYTES) {
        let start = usize::try_from(word(record, 16)?.wrapping_sub(distance)).ok()?;
        let count = word(record, 48)? as u32 as usize;
        let own = counters.get(start..)?.get(..count.checked_mul(8)?)?;
        if own.iter().any(|&byte| byte != 0) {
            let counts = own.as_chunks().0.iter().map(|&count| u64::from_le_bytes(count));
            functions.push(((word(record, 0)?, word(record, 8)?), counts.collect()));
        }
        distance = distance.wrapping_sub(RECORD_BYTES as u64);
    }
    Some(functions)
}

/// The version of a profile that cannot be read because of it.
pub fn unknown_version(bytes: &[u8]) -> Option<u64> {
    version(bytes).filter(|&version| header_words(version).is_none())
}

fn version(bytes: &[u8]) -> Option<u64> {
    word(bytes, 8).filter(|_| word(bytes, 0) == Some(MAGIC))
}

fn header_words(version: u64) -> Option<usize> {
    match version {
        9 => Some(14),
        10 => Some(16),
        _ => None,
    }
}

/// The 64 bits that start at this byte.
pub fn word(bytes: &[u8], start: usize) -> Option<u64> {
    Some(u64::from_le_bytes(*bytes.get(start..)?.first_chunk()?))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn another_version_is_told_from_a_profile_that_was_cut_short() {
        let profile = |version: u64| [MAGIC.to_le_bytes(), version.to_le_bytes()].concat();
        assert_eq!(unknown_version(&profile(11)), Some(11));
        assert!(entered(&[profile(11), vec![0; 200]].concat()).is_none());
        assert_eq!((unknown_version(&profile(10)), unknown_version(b"")), (None, None));
    }

    proptest! {
        #[test]
        fn no_bytes_make_it_panic(words in prop::collection::vec(prop_oneof![0..3_u64, any::<u64>()], 0..60)) {
            let bytes: Vec<_> = [MAGIC, 10].iter().chain(&words).flat_map(|word| word.to_le_bytes()).collect();
            prop_assert!(entered(&bytes).is_none() || words.len() >= 14);
        }
    }
}
