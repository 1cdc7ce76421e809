//! Generates inputs for a parser of ISO 8601 timestamps, and prints a small suite.
//!
//! The parser is instrumented by hand: each condition goes through `Run::check`, which names it,
//! notes how far it was from its other outcome, and gives its value.

use moea_engine::coverage::{Algorithm, Branch, Distances, SearchBuilder};
use moea_engine::encoding::IntegerRange;
use moea_engine::{Budget, Sequence};

const EVALUATIONS: u64 = 30_000;

fn main() -> anyhow::Result<()> {
    let text = |codes: &[i64]| String::from_iter(codes.iter().map(|&code| code as u8 as char));
    let subject = |codes: &[i64]| parse(&text(codes)).1;
    let printable = Sequence::of_values(IntegerRange(32, 126), 0..=30);
    let builder = SearchBuilder::new(printable, 2 * CONDITIONS);

    let suite = builder.clone().build()?.run(&subject, Budget::evaluations(EVALUATIONS))?;
    println!("{} These cover as much:", suite.summary());
    for test in suite.reduced() {
        let input = text(&test.solution);
        println!("  {:<34} {:?}", format!("{input:?}"), parse(&input).0);
    }
    for algorithm in Algorithm::published(EVALUATIONS) {
        let mut search = builder.clone().algorithm(algorithm).build()?;
        let other = search.run(&subject, Budget::evaluations(EVALUATIONS))?;
        println!("{} covers {}.", other.method, other.covered.len());
    }
    Ok(())
}

/// The seconds since 1970 of a text such as `2024-02-29T23:59:60+05:30`, and the run's distances.
fn parse(text: &str) -> (Result<i64, &'static str>, Distances) {
    let mut run = Run { rest: text.as_bytes(), field: 0, distances: Distances::new() };
    (run.timestamp(), run.distances)
}

/// The conditions. Each of the eight fields has four more, but the first has no separator.
#[derive(Clone, Copy)]
enum If {
    DateOnly,
    Leap4,
    Leap100,
    Leap400,
    February,
    ShortMonth,
    DayExists,
    ReformYear,
    ReformMonth,
    ReformDay,
    LeapSecond,
    LastMinute,
    Local,
    Utc,
    West,
    Trailing,
    Before1970,
    After2038,
    FirstOfFields,
}

const CONDITIONS: usize = If::FirstOfFields as usize + 4 * 8 - 1;

struct Run<'a> {
    rest: &'a [u8],
    field: usize,
    distances: Distances,
}

impl Run<'_> {
    fn check(&mut self, condition: If, branch: Branch) -> bool {
        self.distances.branch(condition as usize, branch)
    }

    fn timestamp(&mut self) -> Result<i64, &'static str> {
        let days = self.date()?;
        if self.check(If::DateOnly, Branch::equal(self.rest.len(), 0)) {
            return Ok(days * 86_400);
        }
        let minutes = 60 * self.field(b"T", 2, 0, 23)? + self.field(b":", 2, 0, 59)?;
        let second = self.field(b":", 2, 0, 60)?;
        if self.check(If::LeapSecond, Branch::equal(second, 60))
            && !self.check(If::LastMinute, Branch::equal(minutes, 23 * 60 + 59))
        {
            return Err("a leap second ends a day");
        }
        let seconds = days * 86_400 + 60 * (minutes - self.offset()?) + second;
        if self.check(If::Trailing, Branch::greater(self.rest.len(), 0)) {
            Err("there is more after the end")
        } else if self.check(If::Before1970, Branch::less(seconds, 0)) {
            Err("it is before 1970")
        } else if self.check(If::After2038, Branch::greater(seconds, i32::MAX.into())) {
            Err("it does not fit in 32 bits")
        } else {
            Ok(seconds)
        }
    }

    /// The days since 1970.
    fn date(&mut self) -> Result<i64, &'static str> {
        let year = self.field(b"", 4, 1_000, 9_999)?;
        let (month, day) = (self.field(b"-", 2, 1, 12)?, self.field(b"-", 2, 1, 31)?);
        let is_short = [4, 6, 9, 11].map(|short| Branch::equal(month, short));
        let last = if self.check(If::February, Branch::equal(month, 2)) {
            let is_leap = self.check(If::Leap4, Branch::equal(year % 4, 0))
                && (!self.check(If::Leap100, Branch::equal(year % 100, 0))
                    || self.check(If::Leap400, Branch::equal(year % 400, 0)));
            28 + i64::from(is_leap)
        } else {
            31 - i64::from(
                self.check(If::ShortMonth, is_short.into_iter().fold(is_short[0], Branch::or)),
            )
        };
        if !self.check(If::DayExists, Branch::less_or_equal(day, last)) {
            return Err("the month has no such day");
        }
        if self.check(If::ReformYear, Branch::equal(year, 1_582))
            && self.check(If::ReformMonth, Branch::equal(month, 10))
            && self.check(If::ReformDay, Branch::within(day, 5, 14))
        {
            return Err("the calendar's reform skipped that day");
        }
        // A year that begins in March has its leap day last.
        let (year, month) = if month < 3 { (year - 1, month + 9) } else { (year, month - 3) };
        Ok(365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day - 719_469)
    }

    /// The minutes east of Greenwich.
    fn offset(&mut self) -> Result<i64, &'static str> {
        if self.check(If::Local, Branch::equal(self.rest.len(), 0)) {
            return Ok(0);
        }
        if self.check(If::Utc, Branch::equal(self.rest[0], b'Z')) {
            self.rest = &self.rest[1..];
            return Ok(0);
        }
        let is_west = self.check(If::West, Branch::equal(self.rest[0], b'-'));
        let (mark, sign) = if is_west { (b"-", -1) } else { (b"+", 1) };
        Ok(sign * (60 * self.field(mark, 2, 0, 14)? + self.field(b":", 2, 0, 59)?))
    }

    /// Reads a `mark`, and then a number of this `width` between two bounds.
    fn field(
        &mut self,
        mark: &[u8],
        width: usize,
        low: i64,
        high: i64,
    ) -> Result<i64, &'static str> {
        let first = If::FirstOfFields as usize + 4 * self.field;
        self.field += 1;
        let mut check = |offset: usize, branch| self.distances.branch(first + offset - 1, branch);
        if check(1, Branch::less(self.rest.len(), mark.len() + width)) {
            return Err("it ends too soon");
        }
        if !mark.is_empty() && !check(0, Branch::equal(self.rest[0], mark[0])) {
            return Err("a separator is wrong");
        }
        let (digits, rest) = self.rest[mark.len()..].split_at(width);
        let are_digits = digits.iter().map(|&digit| Branch::within(digit, b'0', b'9'));
        if !check(2, are_digits.fold(Branch::flag(true), Branch::and)) {
            return Err("a digit is wrong");
        }
        let value = digits.iter().fold(0, |value, digit| 10 * value + i64::from(digit - b'0'));
        if !check(3, Branch::within(value, low, high)) {
            return Err("a number is out of range");
        }
        self.rest = rest;
        Ok(value)
    }
}
