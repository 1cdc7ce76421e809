//! The ZDT, DTLZ and WFG test problems.
//!
//! ```
//! use moea_engine::problems::TestProblem;
//! use moea_engine::{Budget, minimize};
//!
//! let problem = TestProblem::dtlz(2, 3)?;
//! let outcome = minimize(problem.encoding(), &problem, Budget::evaluations(10_000))?;
//! let truth = problem.pareto_front(1_000).expect("DTLZ2's front is known");
//! let front = outcome.front().expect("DTLZ2 never fails");
//! assert!(core_metrics::indicators::igd_plus(&front, &truth)? < 0.03);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod dtlz;
mod wfg;
mod zdt;

use std::fmt;

use core_metrics::Points;
use sbst_traits::{Evaluation, Problem, SettingError, require_within};
use serde::Serialize;

use crate::directions::{MOST_OBJECTIVES, spread};
use crate::{Error, Real};

const MOST_VARIABLES: usize = 1_000_000;
const MOST_FRONT_POINTS: usize = 1_000_000;

/// One of the standard test problems over real variables. A solution of the wrong length fails.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct TestProblem {
    family: Family,
    number: u8,
    objectives: usize,
    /// The leading variables, which place a solution along the front.
    position: usize,
    /// The others, which set its distance from the front.
    distance: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
enum Family {
    Zdt,
    Dtlz,
    Wfg,
}

impl TestProblem {
    /// ZDT1 to ZDT4 or ZDT6, with 30 variables for the first three and 10 for the others.
    ///
    /// Zitzler, Deb and Thiele, "Comparison of Multiobjective Evolutionary Algorithms".
    pub fn zdt(number: u8) -> Result<Self, Error> {
        let distance = match number {
            1..=3 => 29,
            4 | 6 => 9,
            _ => return Err(SettingError::new("the ZDT problem", number, "1, 2, 3, 4 or 6").into()),
        };
        Ok(Self { family: Family::Zdt, number, objectives: 2, position: 1, distance })
    }

    /// DTLZ1 to DTLZ7, with 5 distance variables for DTLZ1, 20 for DTLZ7 and 10 for the others.
    ///
    /// Deb, Thiele, Laumanns and Zitzler, "Scalable Test Problems for Evolutionary Multiobjective
    /// Optimization".
    pub fn dtlz(number: u8, objectives: usize) -> Result<Self, Error> {
        require_within("the DTLZ problem", number, 1..=7)?;
        require_within("objectives", objectives, 2..=MOST_OBJECTIVES)?;
        let distance = match number {
            1 => 5,
            7 => 20,
            _ => 10,
        };
        Ok(Self { family: Family::Dtlz, number, objectives, position: objectives - 1, distance })
    }

    /// WFG1 to WFG9, with max(4, 2(objectives - 1)) position variables and 20 distance variables.
    ///
    /// Huband, Hingston, Barone and While, "A Review of Multiobjective Test Problems and a Scalable
    /// Test Problem Toolkit".
    pub fn wfg(number: u8, objectives: usize) -> Result<Self, Error> {
        require_within("the WFG problem", number, 1..=9)?;
        require_within("objectives", objectives, 2..=MOST_OBJECTIVES)?;
        let position = (2 * (objectives - 1)).max(4);
        Ok(Self { family: Family::Wfg, number, objectives, position, distance: 20 })
    }

    /// The problem with a name such as `zdt1` or `DTLZ2`. By default DTLZ and WFG have three
    /// objectives.
    pub fn named(name: &str, objectives: Option<usize>) -> Result<Self, Error> {
        let lower = name.to_ascii_lowercase();
        let (family, number) =
            lower.split_at(lower.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
        match (family, number.parse(), objectives) {
            ("zdt", Ok(number), None | Some(2)) => Self::zdt(number),
            ("zdt", Ok(_), Some(other)) => {
                Err(SettingError::new("objectives", other, "2 for ZDT").into())
            }
            ("dtlz", Ok(number), _) => Self::dtlz(number, objectives.unwrap_or(3)),
            ("wfg", Ok(number), _) => Self::wfg(number, objectives.unwrap_or(3)),
            _ => {
                let known = "zdt1 to zdt4, zdt6, dtlz1 to dtlz7, or wfg1 to wfg9";
                Err(SettingError::new("the problem", format_args!("{name:?}"), known).into())
            }
        }
    }

    /// Sets the number of variables in all, by changing the number of distance variables.
    pub fn with_variables(self, variables: usize) -> Result<Self, Error> {
        require_within("variables", variables, self.position + 1..=MOST_VARIABLES)?;
        let distance = variables - self.position;
        if self.family == Family::Wfg && matches!(self.number, 2 | 3) && distance % 2 == 1 {
            let expected =
                format_args!("even after the {} position variables of {self}", self.position);
            return Err(SettingError::new("variables", variables, expected).into());
        }
        Ok(Self { distance, ..self })
    }

    /// Sets WFG's k, a multiple of objectives - 1, and keeps the number of distance variables.
    pub fn with_position_variables(self, position: usize) -> Result<Self, Error> {
        let groups = self.objectives - 1;
        let most = if self.family == Family::Wfg { MOST_VARIABLES } else { groups };
        require_within("position variables", position, groups..=most)?;
        if !position.is_multiple_of(groups) {
            return Err(SettingError::new(
                "position variables",
                position,
                format_args!("a multiple of {groups}"),
            )
            .into());
        }
        Ok(Self { position, ..self })
    }

    /// The number of objectives.
    pub fn objectives(&self) -> usize {
        self.objectives
    }

    /// The number of variables.
    pub fn variables(&self) -> usize {
        self.position + self.distance
    }

    /// The variables' bounds, with the default operators.
    pub fn encoding(&self) -> Real {
        Real::new((0..self.variables()).map(|index| match (self.family, self.number) {
            (Family::Zdt, 4) if index > 0 => -5.0..=5.0,
            (Family::Wfg, _) => 0.0..=wfg::upper_bound(index),
            _ => 0.0..=1.0,
        }))
    }

    /// An even sample of up to about `points` points of the true front (at most a million), for
    /// ZDT, DTLZ1 to DTLZ4 and WFG4 to WFG9.
    pub fn pareto_front(&self, points: usize) -> Option<Points> {
        let points = points.clamp(2, MOST_FRONT_POINTS);
        let scale: fn(usize, &[f64]) -> f64 = match (self.family, self.number) {
            (Family::Zdt, number) => return zdt::front(number, points),
            (Family::Dtlz, 1) => |_, _| 0.5,
            (Family::Dtlz, 2..=4) => |_, direction| 1.0 / length(direction),
            (Family::Wfg, 4..) => |k, direction| wfg::upper_bound(k) / length(direction),
            _ => return None,
        };
        let project = |direction: Vec<f64>| -> Vec<f64> {
            direction.iter().enumerate().map(|(k, x)| x * scale(k, &direction)).collect()
        };
        Points::from_rows(spread(self.objectives, points).into_iter().map(project)).ok()
    }
}

impl Problem<[f64]> for TestProblem {
    fn evaluate(&self, x: &[f64]) -> Evaluation {
        if x.len() != self.variables() {
            return Evaluation::failed();
        }
        let (position, distance) = x.split_at(self.position);
        match self.family {
            Family::Zdt => zdt::evaluate(self.number, x[0], distance).into(),
            Family::Dtlz => dtlz::evaluate(self.number, position, distance),
            Family::Wfg => wfg::evaluate(self.number, x, self.position, self.objectives),
        }
    }
}

impl fmt::Display for TestProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", format!("{:?}", self.family).to_uppercase(), self.number)
    }
}

fn length(vector: &[f64]) -> f64 {
    vector.iter().map(|x| x * x).sum::<f64>().sqrt()
}

/// The shape that DTLZ and WFG share: each position gives a pair, whose first part carries on into
/// the earlier objectives and whose second closes the last one still open.
fn nested_products(pairs: impl ExactSizeIterator<Item = (f64, f64)>, scale: f64) -> Objectives {
    let mut objectives = Objectives::from_elem(0.0, pairs.len() + 1);
    let mut product = scale;
    for (objective, (carried, closing)) in objectives.iter_mut().rev().zip(pairs) {
        *objective = product * closing;
        product *= carried;
    }
    objectives[0] = product;
    objectives
}

type Objectives = smallvec::SmallVec<[f64; 8]>;
