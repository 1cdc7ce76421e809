//! Reference directions: evenly spread points on the unit simplex.

use sbst_traits::require_within;

use crate::error::Error;

const MOST_DIRECTIONS: usize = 1_000_000;
pub(crate) const MOST_OBJECTIVES: usize = 100;

/// Every point whose coordinates are multiples of `1 / divisions` and add up to 1
/// (Das and Dennis, "Normal-Boundary Intersection"). More than a million is an error.
///
/// ```
/// assert_eq!(moea_engine::das_dennis(2, 2)?, [[0.0, 1.0], [0.5, 0.5], [1.0, 0.0]]);
/// # Ok::<(), moea_engine::Error>(())
/// ```
pub fn das_dennis(objectives: usize, divisions: usize) -> Result<Vec<Vec<f64>>, Error> {
    require_within("objectives", objectives, 1..=MOST_OBJECTIVES)?;
    require_within("divisions", divisions, 1..=most_divisions(objectives, MOST_DIRECTIONS))?;
    Ok(lattice(objectives, divisions))
}

/// As many even directions as fit in `limit`, but at least the axes.
///
/// With fewer divisions than objectives, every lattice point lies on the simplex's boundary, so a
/// second lattice of half the size fills the inside, as in Deb and Jain.
pub(crate) fn spread(objectives: usize, limit: usize) -> Vec<Vec<f64>> {
    let divisions = most_divisions(objectives, limit);
    let mut directions = lattice(objectives, divisions);
    let room = limit.saturating_sub(directions.len());
    if divisions < objectives && room >= objectives {
        let mut inner = lattice(objectives, most_divisions(objectives, room).min(divisions));
        inner.iter_mut().flatten().for_each(|x| *x = (*x + 1.0 / objectives as f64) / 2.0);
        directions.append(&mut inner);
    }
    directions
}

/// The finest lattice with at most `limit` points, but at least one division.
fn most_divisions(objectives: usize, limit: usize) -> usize {
    let (mut divisions, mut points) = (1, objectives);
    while divisions < limit {
        points = points.saturating_mul(objectives + divisions) / (divisions + 1);
        if points > limit {
            break;
        }
        divisions += 1;
    }
    divisions
}

fn lattice(objectives: usize, divisions: usize) -> Vec<Vec<f64>> {
    let mut shares = vec![0; objectives];
    shares[objectives - 1] = divisions;
    let mut points = Vec::new();
    loop {
        points.push(shares.iter().map(|&share| share as f64 / divisions as f64).collect());
        // The next in lexicographic order: the last used place passes one share to its left, and
        // the others to the end.
        let Some(last) = shares.iter().rposition(|&share| share > 0).filter(|&at| at > 0) else {
            return points;
        };
        let rest = std::mem::take(&mut shares[last]) - 1;
        shares[last - 1] += 1;
        shares[objectives - 1] = rest;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_match_deb_and_jain() {
        for (objectives, population, expected) in
            [(3, 92, 91), (5, 212, 210), (8, 156, 156), (10, 276, 275), (15, 136, 135), (1, 9, 1)]
        {
            let directions = spread(objectives, population);
            assert_eq!(directions.len(), expected, "{objectives} objectives");
            assert!(directions.iter().all(|d| (d.iter().sum::<f64>() - 1.0).abs() < 1e-12));
        }
    }

    #[test]
    fn refuses_a_lattice_that_would_fill_the_memory() {
        assert!(das_dennis(20, 50).is_err());
    }
}
