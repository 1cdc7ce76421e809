//! What readers find, before each benchmark has a name of its own.

use std::collections::HashMap;

use sbst_io::Names;

use super::{Results, Sample};

/// The findings of one file or of several.
#[derive(Default)]
pub(crate) struct Reading {
    /// Each sample with its origin: what the harness says beside its name, such as the executable.
    samples: Vec<(Sample, String)>,
    /// Failures that belong to no one benchmark.
    pub failures: Vec<String>,
    /// Whether the harness says that it skipped a benchmark on purpose.
    pub has_skips: bool,
    /// Whether the format leaves out a benchmark that fails.
    pub hides_failures: bool,
}

/// All that is known of a sample's name.
#[derive(Debug, Clone)]
pub(super) struct Identity {
    /// The name as the harness has it.
    pub plain: String,
    pub origin: String,
    /// Its place among those of the same plain name, from 1, if there are others.
    pub place: Option<usize>,
}

/// Tells apart the benchmarks that one run lists under the same name.
#[derive(Default)]
pub(super) struct Occurrences(HashMap<(String, String), usize>);

impl Reading {
    /// A reading of a format that leaves out a benchmark that fails.
    pub fn hiding_failures() -> Self {
        Self { hides_failures: true, ..Self::default() }
    }

    /// Samples of the same name and origin are forks of one benchmark.
    pub fn add(&mut self, sample: Sample, origin: &str) {
        match self.samples.last_mut() {
            Some((last, own)) if last.benchmark == sample.benchmark && own == origin => {
                last.absorb(sample);
            }
            _ => self.samples.push((sample, origin.to_owned())),
        }
    }

    /// Adds other metrics of a benchmark, each with its unit.
    pub fn add_metrics<'a>(
        &mut self,
        benchmark: &str,
        metrics: impl IntoIterator<Item = (&'a str, f64)>,
        origin: &str,
    ) {
        let samples =
            metrics.into_iter().map(|(unit, value)| Sample::of_metric(benchmark, unit, value));
        samples.flatten().for_each(|sample| self.add(sample, origin));
    }

    pub fn with_failures(self, failures: Vec<String>) -> Self {
        Self { failures, ..self }
    }

    pub fn append(&mut self, other: Self) {
        self.samples.extend(other.samples);
        self.failures.extend(other.failures);
        self.has_skips |= other.has_skips;
        self.hides_failures |= other.hides_failures;
    }

    /// Whether it has neither a benchmark nor a failure.
    pub fn is_empty(&self) -> bool {
        self.samples.is_empty() && self.failures.is_empty()
    }

    /// A name gets its origin only where it has several, so that a path or a runtime may change
    /// between versions.
    pub fn finish(self) -> Results {
        let (mut names, mut origins) = (Names::default(), Vec::<Vec<&str>>::new());
        let mut places = Vec::new();
        for (sample, origin) in &self.samples {
            let number = names.intern(&sample.benchmark);
            origins.resize_with(names.len(), Vec::new);
            let own = &mut origins[number];
            let place = own.iter().position(|known| known == origin).unwrap_or(own.len());
            if place == own.len() {
                own.push(origin);
            }
            places.push((number, place + 1));
        }
        let has_namesakes: Vec<_> = origins.iter().map(|own| own.len() > 1).collect();
        let shared: Vec<_> = origins.iter().map(|own| shared_folders(own).len()).collect();
        let Self { samples, failures, hides_failures, .. } = self;
        let mut results = Results { failures, hides_failures, ..Results::default() };
        for ((mut sample, origin), (number, place)) in samples.into_iter().zip(places) {
            let place = has_namesakes[number].then_some(place);
            if place.is_some() || !origin.is_empty() {
                let origin = origin[shared[number]..].to_owned();
                let identity = Identity { plain: sample.benchmark.clone(), origin, place };
                if place.is_some() {
                    sample.benchmark = identity.full_name();
                }
                results.identities.entry(sample.benchmark.clone()).or_insert(identity);
            }
            results.add(sample);
        }
        results
    }
}

impl Identity {
    fn full_name(&self) -> String {
        match self.origin.as_str() {
            "" => self.plain.clone(),
            origin => format!("{} [{origin}]", self.plain),
        }
    }

    /// What another run or a history calls this benchmark, if it shares its plain name there.
    pub fn known_name(&self, known: &Names) -> Option<String> {
        let is_known = |name: &str| known.find(name).is_some();
        if !self.origin.is_empty() && is_known(&self.full_name()) {
            return Some(self.full_name());
        }
        // Output that does not say the origins has only numbers for them.
        let place = self.place?;
        is_known(&numbered(&self.plain, 2)).then(|| numbered(&self.plain, place))
    }
}

impl Occurrences {
    /// The name, or `name #2` when it comes a second time within `scope`.
    pub fn name(&mut self, name: &str, scope: &str) -> String {
        let count = self.0.entry((name.to_owned(), scope.to_owned())).or_default();
        *count += 1;
        match *count {
            1 => name.to_owned(),
            // The harness may have given that number to another one.
            count => self.name(&numbered(name, count), scope),
        }
    }
}

/// The folders that origins start with alike, if they are paths. Those may differ between versions.
fn shared_folders<'a>(origins: &[&'a str]) -> &'a str {
    let first = origins.first().copied().unwrap_or_default();
    let folders = first.rmatch_indices('/').map(|(at, _)| &first[..=at]);
    let is_shared = |folder: &&str| origins.iter().all(|origin| origin.starts_with(folder));
    folders.filter(|folder| !folder.contains('=')).find(is_shared).unwrap_or_default()
}

fn numbered(name: &str, place: usize) -> String {
    if place == 1 { name.to_owned() } else { format!("{name} #{place}") }
}
