use sbst_traits::{SettingError, require_within};
use serde::{Deserialize, Serialize};

const MOST_MEMBERS: usize = 10_000;

/// How to search for coverage. The settings' defaults are those of the papers and of EvoSuite.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Algorithm {
    /// The default. It keeps the nearest test for each open target, solves for that test's numbers
    /// where the encoding shows them, and spends its evaluations on what has been covering targets.
    Adaptive(Adaptive),
    /// Panichella, Kifetew and Tonella, "Reformulating Branch Coverage as a Many-Objective
    /// Optimization Problem". Each uncovered target is an objective.
    Mosa(Mosa),
    /// The same authors' "Automated Test Case Generation as a Many-Objective Optimisation Problem
    /// with Dynamic Selection of the Targets". A target waits until one that it depends on is covered.
    DynaMosa(Mosa),
    /// Arcuri, "Many Independent Objective (MIO) Algorithm for Test Suite Generation".
    Mio(Mio),
    /// Rojas, Vivanti, Arcuri and Fraser, "A Detailed Investigation of the Effectiveness of Whole Test
    /// Suite Generation". Suites are bred for the targets that the archive lacks.
    WholeSuite(SuiteGa),
    /// Fraser and Arcuri, "Whole Test Suite Generation". Suites are bred for all targets, and
    /// children replace their parents only if they are no worse.
    MonotonicGa(SuiteGa),
    /// Random tests, with the archive.
    RandomTesting,
}

impl Algorithm {
    /// The six published algorithms with their presets, for a run of this many `evaluations`.
    pub fn published(evaluations: u64) -> [Self; 6] {
        [
            Self::Mosa(Mosa::default()),
            Self::DynaMosa(Mosa::default()),
            Self::Mio(Mio::new(evaluations)),
            Self::WholeSuite(SuiteGa::default()),
            Self::MonotonicGa(SuiteGa::default()),
            Self::RandomTesting,
        ]
    }

    /// Its usual name.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Adaptive(_) => "Adaptive",
            Self::Mosa(_) => "MOSA",
            Self::DynaMosa(_) => "DynaMOSA",
            Self::Mio(_) => "MIO",
            Self::WholeSuite(_) => "Whole suite",
            Self::MonotonicGa(_) => "Monotonic GA",
            Self::RandomTesting => "Random testing",
        }
    }

    pub(super) fn validate(&self) -> Result<(), SettingError> {
        let size = |name, value| require_within(name, value, 1..=MOST_MEMBERS);
        let chance = |name, value| require_within(name, value, 0.0..=1.0);
        match *self {
            Self::Adaptive(it) => size("batch", it.batch),
            Self::Mosa(it) | Self::DynaMosa(it) => {
                size("population", it.population)?;
                size("tournament", it.tournament)?;
                require_within("newcomers", it.newcomers, 0..=MOST_MEMBERS)?;
                chance("crossover_rate", it.crossover_rate)
            }
            Self::Mio(it) => {
                size("tests_per_target", it.tests_per_target)?;
                size("mutations", it.mutations)?;
                chance("random_rate", it.random_rate)
            }
            Self::WholeSuite(it) | Self::MonotonicGa(it) => {
                require_within("population", it.population, 2..=MOST_MEMBERS)?;
                size("most_tests", it.most_tests)?;
                require_within("first_tests", it.first_tests, 1..=it.most_tests)?;
                require_within("rank_bias", it.rank_bias, 1.0..=2.0)?;
                chance("insertion_rate", it.insertion_rate)?;
                chance("crossover_rate", it.crossover_rate)
            }
            Self::RandomTesting => Ok(()),
        }
    }
}

impl Default for Algorithm {
    fn default() -> Self {
        Self::Adaptive(Adaptive::default())
    }
}

/// The settings of [`Algorithm::Adaptive`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Adaptive {
    /// The most tests that it asks for at once, and so the most threads that it keeps busy: 4.
    pub batch: usize,
}

impl Default for Adaptive {
    fn default() -> Self {
        Self { batch: 4 }
    }
}

/// The settings of MOSA and DynaMOSA.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mosa {
    /// The number of tests that survive, and of their children: 50.
    pub population: usize,
    /// The chance that a pair is crossed: 0.75.
    pub crossover_rate: f64,
    /// The number of tests of which the best becomes a parent: 10.
    pub tournament: usize,
    /// The random tests and mutants of archived ones that EvoSuite adds to each generation: 5.
    pub newcomers: usize,
}

impl Default for Mosa {
    fn default() -> Self {
        Self { population: 50, crossover_rate: 0.75, tournament: 10, newcomers: 5 }
    }
}

/// The settings of MIO. Three of them move in a straight line until its focused phase begins.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mio {
    /// The evaluations after which the focused phase begins.
    pub focus_after: u64,
    /// The chance of a random test. It falls from 0.5 to 0.
    pub random_rate: f64,
    /// The tests that are kept for each target. They fall from 10 to 1.
    pub tests_per_target: usize,
    /// The mutations in a row of one test. They rise from 1 to 10.
    pub mutations: usize,
}

impl Mio {
    /// The preset for a run of this many `evaluations`, whose second half is focused.
    pub fn new(evaluations: u64) -> Self {
        Self { focus_after: evaluations / 2, random_rate: 0.5, tests_per_target: 10, mutations: 10 }
    }
}

/// The settings of the two algorithms that breed whole suites.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SuiteGa {
    /// The number of suites: 50. The best always survives.
    pub population: usize,
    /// The chance that a pair is crossed: 0.75.
    pub crossover_rate: f64,
    /// How many times as often as the average suite the best becomes a parent: 1.7.
    pub rank_bias: f64,
    /// The chance that a mutation adds a test: 0.1. That of a second is its square, and so on.
    pub insertion_rate: f64,
    /// The most tests of a suite in the first generation: 10.
    pub first_tests: usize,
    /// The most tests of any suite: 100.
    pub most_tests: usize,
}

impl Default for SuiteGa {
    fn default() -> Self {
        Self {
            population: 50,
            crossover_rate: 0.75,
            rank_bias: 1.7,
            insertion_rate: 0.1,
            first_tests: 10,
            most_tests: 100,
        }
    }
}
