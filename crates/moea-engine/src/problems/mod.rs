//! Test problems over real variables.
//!
//! | Names | Objectives | What makes them hard |
//! |---|---|---|
//! | `zdt1` to `zdt4`, `zdt6` | 2 | Gaps, local fronts and bias |
//! | `dtlz1` to `dtlz7`, `wfg1` to `wfg9` | 2 or more | The same, with deception and linked variables |
//! | `idtlz1`, `idtlz2` | 2 or more | A front that is upside down |
//! | `uf1` to `uf10` | 2, or 3 from `uf8` | Best solutions that lie on a curve |
//! | `mw1` to `mw14` | 2, or more for 4, 8 and 14 | Small and scattered feasible regions |
//! | `c1dtlz1`, `c1dtlz3`, `c2dtlz2`, `c3dtlz4` | 2 or more | Constraints before and on the front |
//! | `bbob1` to `bbob24` | 1 | Rotation, ill conditioning and local optima |
//! | `welded-beam`, `truss`, `car-side` | 2, 2 and 3 | Constraints and uneven scales |
//! | `pressure-vessel`, `spring`, `speed-reducer` | 1 | An optimum where constraints meet |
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

mod bbob;
mod dtlz;
mod dtlz_variants;
mod engineering;
mod mw;
mod names;
mod uf;
mod wfg;
mod zdt;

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
    /// Only BBOB has instances.
    #[serde(skip_serializing_if = "Option::is_none")]
    instance: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
enum Family {
    Zdt,
    Dtlz,
    Wfg,
    Uf,
    Mw,
    ConstrainedDtlz,
    InvertedDtlz,
    Bbob,
    /// Its number is a place in [`engineering::DESIGNS`].
    Engineering,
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
        Ok(Self::of(Family::Zdt, number, 2, 1 + distance))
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
        Ok(Self::of(Family::Dtlz, number, objectives, objectives - 1 + distance))
    }

    /// WFG1 to WFG9, with max(4, 2(objectives - 1)) position variables and 20 distance variables.
    ///
    /// Huband, Hingston, Barone and While, "A Review of Multiobjective Test Problems and a Scalable
    /// Test Problem Toolkit".
    pub fn wfg(number: u8, objectives: usize) -> Result<Self, Error> {
        require_within("the WFG problem", number, 1..=9)?;
        require_within("objectives", objectives, 2..=MOST_OBJECTIVES)?;
        let position = (2 * (objectives - 1)).max(4);
        Ok(Self { position, ..Self::of(Family::Wfg, number, objectives, objectives - 1 + 20) })
    }

    /// UF1 to UF10, with 30 variables. UF8 to UF10 have three objectives, and the others two.
    ///
    /// Zhang, Zhou, Zhao, Suganthan, Liu and Tiwari, "Multiobjective Optimization Test Instances for
    /// the CEC 2009 Special Session and Competition".
    pub fn uf(number: u8) -> Result<Self, Error> {
        require_within("the UF problem", number, 1..=10)?;
        Ok(Self::of(Family::Uf, number, if number < 8 { 2 } else { 3 }, 30))
    }

    /// MW1 to MW14. MW4, MW8 and MW14 take any number of objectives, and 12 more variables than
    /// that. The others have two objectives and 15 variables.
    ///
    /// Ma and Wang, "Evolutionary Constrained Multiobjective Optimization: Test Suite Construction
    /// and Performance Comparisons".
    pub fn mw(number: u8, objectives: usize) -> Result<Self, Error> {
        require_within("the MW problem", number, 1..=14)?;
        if !mw::is_scalable(number) {
            return Self::of(Family::Mw, number, 2, 15).require_objectives(objectives);
        }
        require_within("objectives", objectives, 2..=MOST_OBJECTIVES)?;
        Ok(Self::of(Family::Mw, number, objectives, objectives + 12))
    }

    /// The first instance of BBOB's function 1 to 24, with 10 variables from -5 to 5.
    ///
    /// Hansen, Finck, Ros and Auger, "Real-Parameter Black-Box Optimization Benchmarking 2009:
    /// Noiseless Functions Definitions".
    pub fn bbob(number: u8) -> Result<Self, Error> {
        require_within("the BBOB function", number, 1..=24)?;
        Ok(Self { instance: Some(1), ..Self::of(Family::Bbob, number, 1, 10) })
    }

    /// Chooses a BBOB function's instance by COCO's number, from 1. Each has its own optimum and
    /// rotations.
    pub fn with_instance(self, instance: u32) -> Result<Self, Error> {
        let most = if self.instance.is_some() { bbob::MOST_INSTANCES } else { 1 };
        require_within("the instance", instance, 1..=most)?;
        Ok(Self { instance: self.instance.and(Some(instance)), ..self })
    }

    /// Sets the number of variables in all, by changing the number of distance variables. BBOB takes
    /// from 2 to 200, and a problem from engineering only its own number.
    pub fn with_variables(self, variables: usize) -> Result<Self, Error> {
        let allowed = match self.family {
            Family::Bbob => 2..=bbob::MOST_VARIABLES,
            Family::Engineering => self.variables()..=self.variables(),
            // Each objective needs a distance variable of its own.
            Family::Uf => self.position + self.objectives..=MOST_VARIABLES,
            _ => self.position + 1..=MOST_VARIABLES,
        };
        require_within("variables", variables, allowed)?;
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
            (Family::Uf, number) if index >= self.position => uf::bounds(number),
            (Family::Mw, number) => 0.0..=mw::upper_bound(number),
            (Family::Bbob, _) => -5.0..=5.0,
            (Family::Engineering, _) => {
                let (low, high) = self.design().bounds[index];
                low..=high
            }
            _ => 0.0..=1.0,
        }))
    }

    /// The best known value of a problem with one objective. For BBOB it is the exact optimum.
    pub fn optimum(&self) -> Option<f64> {
        match self.family {
            Family::Bbob => Some(bbob::optimum(self.bbob_key())),
            Family::Engineering => self.design().best_known,
            _ => None,
        }
    }

    /// An even sample of up to about `points` points of the true front (at most a million), for
    /// ZDT, DTLZ1 to DTLZ4 with their constrained and inverted forms, WFG4 to WFG9, UF and MW2.
    /// The front of UF5 is always its 21 points.
    pub fn pareto_front(&self, points: usize) -> Option<Points> {
        let (points, objectives) = (points.clamp(2, MOST_FRONT_POINTS), self.objectives);
        match (self.family, self.number) {
            (Family::Zdt, number) => zdt::front(number, points),
            (Family::Dtlz, number @ 1..=4) => {
                sample_surface(objectives, points, |towards| Some(dtlz::on_front(number, towards)))
            }
            (Family::Wfg, 4..) => sample_surface(objectives, points, |towards| {
                let scale = |(k, x): (usize, &f64)| x * (wfg::upper_bound(k) / length(towards));
                Some(towards.iter().enumerate().map(scale).collect())
            }),
            (Family::Uf, number) => uf::front(number, points),
            (Family::Mw, 2) => sample_curve(points, |t| Some([t, 1.0 - t])),
            (Family::ConstrainedDtlz, number) => {
                dtlz_variants::constrained_front(number, objectives, points)
            }
            (Family::InvertedDtlz, number) => {
                dtlz_variants::inverted_front(number, objectives, points)
            }
            _ => None,
        }
    }

    /// A problem with the usual one position variable fewer than objectives.
    fn of(family: Family, number: u8, objectives: usize, variables: usize) -> Self {
        let position = objectives - 1;
        let distance = variables - position;
        Self { family, number, objectives, position, distance, instance: None }
    }

    fn require_objectives(self, objectives: usize) -> Result<Self, Error> {
        if objectives != self.objectives {
            let expected = format_args!("{} for {self}", self.objectives);
            return Err(SettingError::new("objectives", objectives, expected).into());
        }
        Ok(self)
    }

    fn design(&self) -> &'static engineering::Design {
        &engineering::DESIGNS[usize::from(self.number)]
    }

    fn bbob_key(&self) -> bbob::Key {
        let instance = self.instance.unwrap_or(1);
        bbob::Key { function: self.number, instance, variables: self.variables() }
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
            Family::Uf => uf::evaluate(self.number, x, self.objectives),
            Family::Mw => mw::evaluate(self.number, x, self.position),
            Family::ConstrainedDtlz => {
                dtlz_variants::evaluate_constrained(self.number, position, distance)
            }
            Family::InvertedDtlz => {
                dtlz_variants::evaluate_inverted(self.number, position, distance)
            }
            Family::Bbob => bbob::evaluate(self.bbob_key(), x).into(),
            Family::Engineering => (self.design().evaluate)(x),
        }
    }
}

/// The points that `at` gives for evenly spaced values from 0 to 1.
fn sample_curve(points: usize, at: impl Fn(f64) -> Option<[f64; 2]>) -> Option<Points> {
    Points::from_rows((0..points).filter_map(|step| at(step as f64 / (points - 1) as f64))).ok()
}

/// The points that `towards` gives for evenly spread directions on the unit simplex.
fn sample_surface(
    objectives: usize,
    points: usize,
    towards: impl Fn(&[f64]) -> Option<Vec<f64>>,
) -> Option<Points> {
    Points::from_rows(spread(objectives, points).iter().filter_map(|to| towards(to))).ok()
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
