//! A benchmark's name starts with that of its family: its method, or its parent in Go.

use std::borrow::Cow;
use std::collections::HashSet;

use sbst_io::{Coverage, CoverageBuilder};

use super::{Results, Sample};

/// The name itself and each start of it that could name a family, longest first.
pub(crate) fn families(benchmark: &str) -> impl Iterator<Item = &str> {
    let starts = benchmark.rmatch_indices(['(', '[', ' ', '/', '-', '#']);
    std::iter::once(benchmark).chain(starts.map(|(end, _)| &benchmark[..end]))
}

/// Hands the failure of a family to those `known` members that have no result. A Go benchmark that
/// fails at once is reported without its `-8`, and without its sub-benchmarks.
pub(crate) fn spread_failures<'a, 'b>(
    run: &'a Results,
    known: impl Iterator<Item = &'b str>,
) -> Cow<'a, Results> {
    if run.samples().iter().all(|sample| sample.failure.is_none()) {
        return Cow::Borrowed(run);
    }
    let failed = |name| {
        let family = families(name).find_map(|family| run.get(family))?;
        let is_heir = family.benchmark != name && family.forks.is_empty();
        Some((
            &family.benchmark,
            Sample::failed(name, family.failure.as_ref().filter(|_| is_heir)?),
        ))
    };
    let (replaced, heirs): (HashSet<_>, Vec<_>) = known.filter_map(failed).unzip();
    let kept = run.samples().iter().filter(|sample| !replaced.contains(&sample.benchmark));
    Cow::Owned(kept.cloned().chain(heirs).collect())
}

/// Hands the coverage of a family to its `benchmarks`, unless they have their own.
///
/// ```
/// # use bench_prioritizer::{Coverage, harness::spread_coverage};
/// let by_method = Coverage::from_iter([("a.B.sort", ["swap"])]);
/// let names = ["a.B.sort(n=1) [avgt]", "a.B.sort(n=2) [avgt]"];
/// assert!(spread_coverage(by_method, names).tests().iter().eq(names));
/// ```
pub fn spread_coverage<'a>(
    coverage: Coverage,
    benchmarks: impl IntoIterator<Item = &'a str>,
) -> Coverage {
    let source = |name| Some((name, families(name).find(|f| coverage.covered_by(f).is_some())?));
    let sources: Vec<_> = benchmarks.into_iter().filter_map(source).collect();
    if sources.iter().all(|(name, source)| name == source) {
        return coverage;
    }
    let used: HashSet<_> = sources.iter().map(|&(_, source)| source).collect();
    let unused = coverage.tests().iter().filter(|test| !used.contains(test)).map(|t| (t, t));
    let mut builder = CoverageBuilder::default();
    for (name, source) in sources.iter().copied().chain(unused) {
        let units = coverage.covered_by(source).unwrap_or_default();
        builder.add(name, units.iter().map(|&unit| &coverage.units()[unit as usize]));
    }
    builder.finish()
}
