//! Rows whose results agree in more detail than chance allows, which gives a copy away even where
//! its features were measured anew.

use itertools::Itertools;
use ndarray::{ArrayView2, Axis};

use crate::copies::{Copies, bits};

/// Fractions are recognized up to this denominator.
const MOST_PARTS: u32 = 1000;

/// The groups of rows whose `results` are equal, and too detailed to be so by chance.
pub(crate) fn telling_groups(results: ArrayView2<'_, f64>) -> Vec<Vec<usize>> {
    let equal = Copies::by_keys(results.rows().into_iter().map(bits));
    let distinct = results.select(Axis(0), &equal.firsts());
    let counts = distinct.columns().into_iter().map(|column| bits(column).into_iter().counts());
    let counts = counts.collect_vec();
    let comparisons = results.nrows() as f64 * distinct.nrows() as f64;
    let is_telling = |rows: &Vec<usize>| {
        let row = results.row(rows[0]);
        // A value is likely if it is round, or if other results have it too, as with a time limit.
        let chances = bits(row).into_iter().zip(&counts).map(|(value, counts)| {
            let share = (counts[&value] - 1) as f64 / distinct.nrows() as f64;
            let number = f64::from_bits(value);
            (value, share.max(chance_of_digits(number)).max(chance_of_fraction(number)))
        });
        // Techniques often tie, so a value counts once, and a tie of all says nothing.
        let chances = chances.unique_by(|(value, _)| *value).map(|(_, chance)| chance);
        let chances = chances.collect_vec();
        chances.len() > 1 && comparisons * chances.iter().product::<f64>() < 1.0
    };
    equal.groups.into_iter().filter(|rows| rows.len() > 1 && is_telling(rows)).collect()
}

/// One in ten for each significant digit.
fn chance_of_digits(value: f64) -> f64 {
    let written = format!("{value:e}");
    let digits = written.chars().take_while(|&sign| sign != 'e').filter(char::is_ascii_digit);
    digits.fold(1.0, |chance, _| chance / 10.0)
}

/// A share such as 1/17 of the branches has many digits, but little detail.
fn chance_of_fraction(value: f64) -> f64 {
    let is_whole = |number: f64| (number - number.round()).abs() < 1e-9;
    let denominator = (1..=MOST_PARTS).map(f64::from).find(|parts| is_whole(value * parts));
    denominator.map_or(0.0, |parts| 1.0 / parts.max((value * parts).abs()))
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::*;

    #[test]
    fn only_detailed_results_tell_of_a_copy() {
        let detailed = |row: usize| (row as f64 + 0.5).sqrt();
        let groups = |of_row: &dyn Fn(usize) -> [f64; 2]| {
            telling_groups(Array2::from((0..200).map(of_row).collect_vec()).view()).len()
        };
        assert_eq!(groups(&|row| [detailed(row % 40), detailed(row % 40 + 50)]), 40);
        assert_eq!(groups(&|row| [(row % 11) as f64, (10 - row % 11) as f64]), 0);
        assert_eq!(groups(&|row| [(row % 7) as f64 / 7.0, (row % 6) as f64 / 6.0]), 0);
        let of_branches = |branches: usize| [1.0 / branches as f64, 2.0 / branches as f64];
        assert_eq!(groups(&|row| of_branches(row % 40 + 2)), 0);
        let timed_out = |limits: [f64; 2]| {
            groups(&|row| if row < 30 { limits } else { [limits[0], detailed(row)] })
        };
        assert_eq!([timed_out([3600.01, 3600.01]), timed_out([3600.0, 0.01])], [0, 0]);
    }
}
