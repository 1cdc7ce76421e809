use sbst_io::ReadError;

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why no selection could be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The suite is empty.
    #[error("there are no tests to select from")]
    NoTests,
    /// Two tests share a name.
    #[error("the test `{0}` is listed twice; give each test one entry")]
    DuplicateTest(String),
    /// A cost is negative, not a number, or absurdly large.
    #[error("the test `{test}` costs {cost}; a cost must be from 0 to 1e30")]
    Cost {
        /// The test.
        test: String,
        /// Its cost.
        cost: f64,
    },
    /// A failure rate is outside 0 to 1.
    #[error("the test `{test}` has the failure rate {rate}; a rate must be from 0 to 1")]
    FailureRate {
        /// The test.
        test: String,
        /// Its rate.
        rate: f64,
    },
    /// A name is not among the suite's tests.
    #[error("{place} names the test `{test}`, which the suite does not have")]
    UnknownTest {
        /// The name.
        test: String,
        /// Where it came from.
        place: &'static str,
    },
    /// The coverage is of none of the tests.
    #[error(
        "no name matches: one test is `{test}`, and the coverage has {covered}; it must say what each test covers"
    )]
    NoNameMatches {
        /// One of the tests.
        test: String,
        /// Some of the coverage's names.
        covered: String,
    },
    /// The list of the suite's tests has none of those that were recorded.
    #[error(
        "no name matches: one recorded test is `{test}`, and the list of the suite has {listed}; name the tests alike in both"
    )]
    NoListedNameMatches {
        /// One of the recorded tests.
        test: String,
        /// Some of the list's names.
        listed: String,
    },
    /// Something that must be covered cannot be.
    #[error("no test covers `{0}`; add a test for it, or leave it out of what must be covered")]
    Uncovered(String),
    /// Without coverage or faults, the cheapest suite would be empty.
    #[error("there is no coverage to keep; give coverage or faults, or a cost to stay within")]
    NothingToKeep,
    /// Without coverage, faults or failures, no test is better than another.
    #[error("the tests have only costs; give coverage, faults or failure rates to choose by")]
    NothingToGain,
    /// The tests that must run do not fit the limit.
    #[error("the {tests} tests that must run cost {cost}, which is over the limit of {limit}")]
    OverBudget {
        /// How many must run.
        tests: usize,
        /// What they cost.
        cost: f64,
        /// The limit.
        limit: f64,
    },
    /// A setting or an argument has a value that cannot work.
    #[error(transparent)]
    Setting(#[from] sbst_traits::SettingError),
    /// The genetic algorithm refused its settings.
    #[error(transparent)]
    Search(#[from] moea_engine::Error),
    /// A QUBO could not be built or sampled.
    #[error(transparent)]
    Anneal(#[from] qubo_anneal::Error),
    /// The last check found a fault in this crate, and held the result back.
    #[error("the selection would lose `{0}`; this is a bug in test-selector")]
    Lost(String),
}
