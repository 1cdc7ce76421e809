//! A benchmark's name starts with that of its family: its method, its parent in Go, or what
//! Criterion shows of a long id.

use std::borrow::Cow;
use std::collections::HashSet;

use sbst_io::{Coverage, CoverageBuilder};

use super::{Results, Sample, cut_id, go};

/// The name itself and each start of it that could name a family, longest first.
pub(crate) fn families(benchmark: &str) -> impl Iterator<Item = &str> {
    let starts = sbst_io::test_name::families(benchmark);
    let cut = cut_id(benchmark);
    let is_longer = move |start: &&str| cut.is_none_or(|cut| start.len() > cut.len());
    let (longer, shorter) = (starts.clone().take_while(is_longer), starts.skip_while(is_longer));
    std::iter::once(benchmark).chain(longer).chain(cut).chain(shorter)
}

/// A Go benchmark that fails at once is reported without its `-8`, and without its sub-benchmarks.
/// This hands its failure to those of the `known` names, unless the run got as far as one of them.
pub(crate) fn spread_failures<'a>(run: &'a Results, known: &[&str]) -> Cow<'a, Results> {
    let is_bare = |sample: &Sample| {
        sample.forks.is_empty()
            && sample.failure.as_ref().is_some_and(|reason| reason.starts_with(go::FAILED))
    };
    if !run.samples().iter().any(is_bare) {
        return Cow::Borrowed(run);
    }
    let parents = |name: &'a str| name.match_indices('/').map(move |(end, _)| &name[..end]);
    let entered: HashSet<_> = run.samples().iter().flat_map(|it| parents(&it.benchmark)).collect();
    let heir = |&name: &&str| {
        let failed = families(name).find_map(|family| run.get(family)).filter(|it| is_bare(it))?;
        let (family, own) = (&*failed.benchmark, name.strip_prefix(&failed.benchmark)?);
        let is_heir = own.strip_prefix('-').is_some_and(|cores| cores.parse::<u32>().is_ok())
            || own.starts_with('/') && !entered.contains(family);
        is_heir.then(|| (family, Sample { benchmark: name.to_owned(), ..failed.clone() }))
    };
    let (replaced, heirs): (HashSet<_>, Vec<_>) = known.iter().filter_map(heir).unzip();
    let is_kept = |sample: &&Sample| {
        let name = &*sample.benchmark;
        !(is_bare(sample) && (replaced.contains(name) || entered.contains(name)))
            || known.contains(&name)
    };
    Cow::Owned(run.with_samples(run.samples().iter().filter(is_kept).cloned().chain(heirs)))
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
