//! Feeds a parser with seeded mutations of valid samples. `SBST_FUZZ_ROUNDS` asks for a longer run.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use sbst_traits::Seed;

const ROUNDS: u64 = 1_000;

/// Between spaces. These take the place of a number.
const NUMBERS: &str = "0 1 -1 2 -0 0.5 1,5 1.234 1,234 255 65535 2147483648 4294967294 4294967295 \
    4294967296 9223372036854775807 -9223372036854775808 18446744073709551615 1e30 1e155 1e308 \
    -1e308 1e-308 5e-324 1e999 NaN inf null [] \"\"";
const MARKS: &str = "\"'\\/,;:.#$@+-=*&<>()[]{}|^% \t\r\n\0\u{1b}é€😀\u{a0}\u{feff}\u{2028}İ";

/// `accepts` says whether it took the input. It must take every sample, and never panic.
pub fn fuzz(samples: &[impl AsRef<[u8]>], mut accepts: impl FnMut(&[u8]) -> bool) {
    let samples: Vec<_> = samples.iter().map(AsRef::as_ref).collect();
    for sample in &samples {
        assert!(accepts(sample), "a sample is refused: {}", sample.escape_ascii());
    }
    let rounds = std::env::var("SBST_FUZZ_ROUNDS").map_or(ROUNDS, |text| text.parse().unwrap());
    let (mut rng, mut accepted) = (Seed::new(rounds).rng(), 0);
    // The first input for each kind of panic.
    let mut findings = BTreeMap::new();
    for _ in 0..rounds {
        let mut input = samples.choose(&mut rng).unwrap().to_vec();
        for _ in 0..*[1, 1, 2, 3, 6].choose(&mut rng).unwrap() {
            mutate(&mut input, samples.choose(&mut rng).unwrap(), &mut rng);
        }
        match catch_unwind(AssertUnwindSafe(|| accepts(&input))) {
            Ok(is_accepted) => accepted += u64::from(is_accepted),
            Err(panic) => {
                let text = panic.downcast_ref::<String>().map(String::as_str);
                let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
                let kind = format!("{:.30}", text.replace(char::is_numeric, ""));
                findings.entry(kind).or_insert_with(|| input.escape_ascii().to_string());
            }
        }
    }
    assert!(findings.is_empty(), "{findings:#?}");
    assert!(accepted > 0, "no mutation got through, so little of the parser ran");
}

/// As [`fuzz`], for a parser of text.
pub fn fuzz_text(samples: &[impl AsRef<[u8]>], mut accepts: impl FnMut(&str) -> bool) {
    fuzz(samples, |bytes| accepts(&String::from_utf8_lossy(bytes)));
}

fn mutate(input: &mut Vec<u8>, other: &[u8], rng: &mut impl Rng) {
    let at = rng.random_range(0..=input.len());
    let near = input.len().min(at + rng.random_range(1..12));
    let is_in_number = |byte: &u8| byte.is_ascii_digit() || *byte == b'.';
    let (place, new): (_, Vec<u8>) = match rng.random_range(0..12) {
        0..4 => {
            let start = at + input[at..].iter().position(u8::is_ascii_digit).unwrap_or(0);
            let length = input[start..].iter().take_while(|byte| is_in_number(byte)).count();
            let numbers: Vec<_> = NUMBERS.split(' ').collect();
            (start..start + length, numbers.choose(rng).unwrap().bytes().collect())
        }
        4 | 5 => {
            let marks: Vec<_> = MARKS.chars().collect();
            let end = if rng.random() { at } else { input.len().min(at + 1) };
            (at..end, marks.choose(rng).unwrap().to_string().into())
        }
        6 => (at..input.len().min(at + 1), vec![rng.random()]),
        7 => (at..near, Vec::new()),
        8 => (at..at, input[at..near].repeat(rng.random_range(1..100))),
        9 => {
            let start = rng.random_range(0..other.len());
            (at..near, other[start..other.len().min(start + rng.random_range(1..40))].to_vec())
        }
        10 => {
            let start = input[..at].iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
            let own = input[start..].split_inclusive(|&byte| byte == b'\n').next();
            let end = start + if rng.random() { own.map_or(0, <[u8]>::len) } else { 0 };
            let lines: Vec<_> =
                other.split_inclusive(|&byte| byte == b'\n').chain([&b""[..]]).collect();
            (start..end, lines.choose(rng).unwrap().to_vec())
        }
        _ => (at..input.len(), Vec::new()),
    };
    input.splice(place, new);
}
