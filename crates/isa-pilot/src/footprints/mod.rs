//! TRACE: the parts of the space where each technique is good, and where it is best.
//!
//! A *spot* is a distinct point of the plane, with all instances that lie there. A *hit* is an
//! instance that a footprint is about: good, best or hard. A *claim* is a footprint before rival
//! claims have been settled and it has been measured.

mod clusters;
mod contradictions;
mod shrinking;

use ndarray::ArrayView2;
use sbst_traits::Threads;
use serde::{Deserialize, Serialize};

use crate::Outcomes;
use crate::error::{Result, SettingError, require, require_len, require_share};
use crate::geometry::{Point, Region, Spots, check_coordinates, points};
use crate::matrix::ratio;

/// How footprints are drawn.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trace {
    /// How the outlines are found.
    pub method: TraceMethod,
    /// The share of a footprint's instances that must be good, or best.
    pub purity: f64,
    /// With [`TraceMethod::Clusters`], the largest radius of the circle around a triangle of an
    /// alpha shape. `None` takes for each cluster the tightest shape that is one piece.
    pub alpha: Option<f64>,
    /// Takes the classifiers' word for where a technique is good, as the toolkits' `usesim` does.
    /// With [`TraceMethod::Clusters`], purity then only measures agreement with them.
    pub predicted: bool,
}

/// How the outline of a footprint is found.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TraceMethod {
    /// The paper's: an alpha shape around each of DBSCAN's clusters, less its impure triangles.
    /// Where two techniques claim to be best, the purer keeps the instances.
    #[default]
    Clusters,
    /// TRACE3: one alpha shape, which shrinks until it is pure. If it never is, there is none.
    Shrinking,
}

impl Default for Trace {
    fn default() -> Self {
        Self { method: TraceMethod::default(), purity: 0.75, alpha: None, predicted: false }
    }
}

/// A part of the space, and the evidence for it. An empty one has 0 for each figure.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Footprint {
    /// Where it is.
    pub region: Region,
    /// How many instances lie in it.
    pub instances: usize,
    /// Its area, as a share of the convex hull of all instances.
    pub area: f64,
    /// Its instances for each unit of area, as a multiple of the hull's.
    pub density: f64,
    /// The share of its instances that are good, best or hard.
    pub purity: f64,
}

/// The footprints of all techniques, in the first two coordinates.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Footprints {
    /// The convex hull of all instances.
    pub hull: Region,
    /// Where each technique is good.
    pub good: Vec<Footprint>,
    /// Where each technique is best.
    pub best: Vec<Footprint>,
    /// Where instances are not easy.
    pub hard: Footprint,
}

/// What the classifiers say of each instance.
#[derive(Debug, Clone, Copy)]
pub struct Predicted<'a> {
    /// Whether each technique is good on it.
    pub good: ArrayView2<'a, bool>,
    /// The technique to use.
    pub choices: &'a [Option<usize>],
}

/// All instances, by place.
struct Space {
    spots: Spots<2>,
    sizes: Vec<u32>,
    hull_area: f64,
    purity: f64,
    alpha: Option<f64>,
}

/// A footprint in the making.
struct Claim {
    /// How many instances at each spot are good, best or hard.
    hits: Vec<u32>,
    region: Region,
    /// Whether each spot lies in the region.
    holds: Vec<bool>,
}

impl Trace {
    /// The footprints of the instances at `coordinates`. Without `predictions`, the setting
    /// `predicted` has no effect.
    pub fn fit(
        &self,
        coordinates: ArrayView2<'_, f64>,
        outcomes: &Outcomes,
        predictions: Option<Predicted<'_>>,
    ) -> Result<Footprints> {
        self.check()?;
        let (count, techniques) = outcomes.good.dim();
        check_coordinates(coordinates, count)?;
        if let Some(Predicted { good, choices }) = predictions {
            require_len("the number of predictions", good.nrows().min(choices.len()), count)?;
            require_len("the number of predicted techniques", good.ncols(), techniques)?;
        }
        let predictions = if self.predicted { predictions } else { None };
        let spots = Spots::new(&points(coordinates));
        let hull = Region::hull(&spots.points)?;
        let space = Space {
            sizes: spots.sizes(),
            spots,
            hull_area: hull.area(),
            purity: self.purity,
            alpha: self.alpha,
        };

        let good = Threads::map(techniques, |technique| {
            let predicted = predictions.map(|said| said.good.column(technique).to_vec());
            self.claim(&space, outcomes.good.column(technique).to_vec(), predicted)
        });
        let best = Threads::map(techniques, |technique| {
            let chosen = |said: Predicted<'_>| {
                said.choices.iter().map(|&choice| choice == Some(technique)).collect()
            };
            let is_best = outcomes.best.iter().map(|&best| best == technique).collect();
            self.claim(&space, is_best, predictions.map(chosen))
        });
        let all = |claims: Vec<Result<Claim>>| claims.into_iter().collect::<Result<Vec<_>>>();
        let (good, mut best) = (all(good)?, all(best)?);
        if self.method == TraceMethod::Clusters {
            contradictions::remove(&space, &mut best)?;
        }
        let hard = self.claim(&space, outcomes.easy.iter().map(|easy| !easy).collect(), None)?;
        let measured =
            |claims: Vec<Claim>| claims.into_iter().map(|claim| space.measure(claim)).collect();
        Ok(Footprints {
            hull,
            good: measured(good),
            best: measured(best),
            hard: space.measure(hard),
        })
    }

    fn claim(
        &self,
        space: &Space,
        observed: Vec<bool>,
        predicted: Option<Vec<bool>>,
    ) -> Result<Claim> {
        let labels = predicted.as_ref().unwrap_or(&observed).iter().copied();
        match self.method {
            TraceMethod::Clusters => {
                clusters::outline(space, space.spots.count(labels), &vec![false; space.sizes.len()])
            }
            TraceMethod::Shrinking => {
                let both = space.spots.count(labels.zip(&observed).map(|(a, &b)| a && b));
                shrinking::outline(space, space.spots.count(observed), &space.points_with(&both))
            }
        }
    }

    pub(crate) fn check(&self) -> Result<(), SettingError> {
        self.alpha.map_or(Ok(()), |alpha| require(alpha > 0.0, "alpha", alpha, "above 0"))?;
        require_share("the footprints' purity", self.purity)
    }
}

impl Space {
    fn points_with(&self, counts: &[u32]) -> Vec<Point> {
        let counted = self.spots.points.iter().zip(counts);
        counted.filter(|(_, count)| **count > 0).map(|(point, _)| *point).collect()
    }

    /// How many instances lie at the chosen spots, and the share of them that are hits.
    fn tally(&self, hits: &[u32], is_chosen: impl Fn(usize) -> bool) -> (f64, f64) {
        let sum = |counts: &[u32]| -> f64 {
            (0..counts.len())
                .filter(|&spot| is_chosen(spot))
                .map(|spot| f64::from(counts[spot]))
                .sum()
        };
        let instances = sum(&self.sizes);
        (instances, ratio(sum(hits), instances))
    }

    fn measure(&self, Claim { hits, region, holds }: Claim) -> Footprint {
        let is_drawn = !region.rings().is_empty();
        let (instances, purity) = self.tally(&hits, |spot| is_drawn && holds[spot]);
        let area = ratio(region.area(), self.hull_area);
        let density = ratio(instances / self.spots.of_each.len() as f64, area);
        Footprint { region, instances: instances as usize, area, density, purity }
    }
}
