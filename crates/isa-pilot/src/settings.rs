//! The settings of all stages.

use sbst_traits::Seed;
use serde::{Deserialize, Serialize};

use crate::error::{Result, SettingError, require, require_count, require_share};
use crate::{Cloister, Goal, Pilot, Pythia, Scaling, Sifting, Ties, Trace};

/// How an analysis is made. Change what you need, and then [`analyze`](crate::analyze).
///
/// ```
/// use isa_pilot::{Classifier, Goal, Settings};
///
/// let mut settings = Settings::new(Goal::minimize().reaching(0.2));
/// settings.pythia.classifier = Classifier::Svm;
/// settings.pilot.dimensions = 3;
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settings {
    /// What counts as good.
    pub goal: Goal,
    /// A feature that lacks this share of its values is left out, and such a technique is an error.
    pub most_missing: f64,
    /// Bounding and normalization.
    pub scaling: Scaling,
    /// Feature selection. `None` keeps all features.
    pub sifting: Option<Sifting>,
    /// The projection.
    pub pilot: Pilot,
    /// The boundary.
    pub cloister: Cloister,
    /// The classifiers.
    pub pythia: Pythia,
    /// The footprints.
    pub trace: Trace,
    /// The folds that judge the selectors. With 0 they are not judged, which saves most of the time.
    pub folds: usize,
    /// The source of all randomness. The result is the same at any number of threads.
    pub seed: Seed,
}

impl From<Goal> for Settings {
    fn from(goal: Goal) -> Self {
        Self::new(goal)
    }
}

impl Settings {
    /// The defaults.
    pub fn new(goal: Goal) -> Self {
        Self {
            goal,
            most_missing: 0.2,
            scaling: Scaling::default(),
            sifting: Some(Sifting::default()),
            pilot: Pilot::default(),
            cloister: Cloister::default(),
            pythia: Pythia::default(),
            trace: Trace::default(),
            folds: 5,
            seed: Seed::default(),
        }
    }

    /// The settings of Neelofar, Smith-Miles, Muñoz and Aleti, "Instance Space Analysis of
    /// Search-Based Software Testing": within 5% of the highest coverage by the toolkits' rounding, ties drawn at random, a
    /// filter at Spearman's 0.3, and all combinations up to 1,000.
    ///
    /// The paper gives neither its alpha nor the projection that its restarts found. These are the
    /// Python toolkit's alpha and its analytic projection, with which it repeats the paper's order
    /// of footprints.
    pub fn paper() -> Self {
        let sifting = Sifting {
            spearman: true,
            least_correlation: 0.3,
            combinations: 1_000,
            ..Sifting::default()
        };
        Self {
            sifting: Some(sifting),
            pilot: Pilot { analytic: true, ..Pilot::default() },
            trace: Trace { alpha: Some(1.0 / 2.15), ..Trace::default() },
            ..Self::new(Goal { ties: Ties::Random, tolerance: 0.0, ..Goal::maximize() })
        }
    }

    pub(crate) fn check(&self) -> Result<(), SettingError> {
        require_share("the share of missing values", self.most_missing)?;
        require(self.folds != 1, "the number of folds", 1, "0 or at least 2")?;
        require_count("the number of folds", self.folds, 0)?;
        self.goal.check()?;
        self.scaling.check()?;
        self.sifting.iter().try_for_each(Sifting::check)?;
        self.pilot.check()?;
        self.cloister.check()?;
        self.pythia.check()?;
        self.trace.check()
    }
}
