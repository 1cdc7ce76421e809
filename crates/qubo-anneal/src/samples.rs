//! What a sampler returns.

use sbst_traits::{SettingError, StopReason, require};
use serde::{Deserialize, Serialize};

use crate::model::Labels;
use crate::{Error, Label, Model, Vartype};

/// One value for each variable, with its energy.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sample {
    /// The values by variable index: 0 or 1 for a QUBO, -1 or 1 for an Ising model.
    pub values: Vec<i8>,
    /// The energy, as [`Model::energy`] gives it.
    pub energy: f64,
    /// How many reads ended here.
    pub occurrences: u64,
}

impl Sample {
    pub(crate) fn new(model: &Model, values: Vec<i8>) -> Result<Self, Error> {
        Ok(Self { energy: model.energy(&values)?, values, occurrences: 1 })
    }

    pub(crate) fn from_bits(model: &Model, bits: &[bool]) -> Result<Self, Error> {
        Self::new(model, bits.iter().map(|&bit| model.vartype().value(bit)).collect())
    }

    /// For each variable, whether it is 1.
    pub fn bits(&self) -> Vec<bool> {
        self.values.iter().map(|&value| value == 1).collect()
    }
}

/// A read that was better than all before it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Improvement {
    /// The read, counted from 1.
    pub read: u64,
    /// Its energy.
    pub energy: f64,
}

/// Distinct samples, lowest energy first. There is always at least one.
///
/// Through serde it is dimod's `SampleSet` document, with what dimod lacks under `info`.
#[derive(Debug, Clone, PartialEq)]
pub struct SampleSet {
    pub(crate) vartype: Vartype,
    pub(crate) labels: Labels,
    pub(crate) samples: Vec<Sample>,
    /// The number of reads made, also those whose samples were not kept.
    pub reads: u64,
    /// How many of those reads ended at the best energy.
    pub best_hits: u64,
    /// Why sampling ended.
    pub stop: StopReason,
    /// Whether the best sample is proven to be a minimum.
    pub optimal: bool,
    /// How the best energy fell.
    pub improvements: Vec<Improvement>,
}

impl SampleSet {
    /// Gathers the reads of a sampler of your own, and computes their energies. It fails if there
    /// is none, or one does not fit the model.
    pub fn new(model: &Model, reads: impl IntoIterator<Item = Vec<i8>>) -> Result<Self, Error> {
        let mut set = Self::empty(model.vartype(), model.label_set().clone());
        for values in reads {
            set.add(Sample::new(model, values)?);
        }
        set.finished(usize::MAX)
    }

    /// The sample of lowest energy.
    pub fn best(&self) -> &Sample {
        &self.samples[0]
    }

    /// All samples. Those of equal energy are in the order of their values.
    pub fn samples(&self) -> &[Sample] {
        &self.samples
    }

    /// The best sample's value for the variable with this label.
    pub fn value_of(&self, label: impl Into<Label>) -> Option<i8> {
        self.labels.index_of(&label.into()).map(|index| self.best().values[index])
    }

    /// The label of each of a sample's values.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = Label> {
        self.labels.iter()
    }

    /// How many of the reads that were kept have an energy of `energy` or lower.
    pub fn hits(&self, energy: f64) -> u64 {
        let reaching = self.samples.iter().take_while(|sample| reaches(sample.energy, energy));
        reaching.map(|sample| sample.occurrences).sum()
    }

    /// The same samples with the variables, values and energies of `model`, matched by label.
    /// Use it on samples from elsewhere, whose order and energies may not be this model's.
    pub fn rescored(&self, model: &Model) -> Result<Self, Error> {
        let place = |label: Label| {
            let name = format_args!("variable {label}");
            let missing = || SettingError::new(name, "missing from the samples", "in each of them");
            self.labels.index_of(&label).ok_or_else(missing)
        };
        let places = model.labels().map(place).collect::<Result<Vec<_>, _>>()?;
        let mut set = Self::empty(model.vartype(), model.label_set().clone());
        for Sample { values, occurrences, .. } in &self.samples {
            let bits: Vec<_> = places.iter().map(|&place| values[place] == 1).collect();
            set.add(Sample { occurrences: *occurrences, ..Sample::from_bits(model, &bits)? });
        }
        set.finished(usize::MAX)
    }

    /// The same run with every energy negated, as samples of the [negated](Model::negated) model.
    #[must_use]
    pub fn negated(mut self) -> Self {
        self.samples.iter_mut().for_each(|sample| sample.energy = 0.0 - sample.energy);
        self.improvements.iter_mut().for_each(|step| step.energy = 0.0 - step.energy);
        self.keep(usize::MAX);
        self
    }

    /// A set that is not to be seen until it is [`finished`](Self::finished).
    pub(crate) fn empty(vartype: Vartype, labels: Labels) -> Self {
        let (samples, improvements, stop) = (vec![], vec![], StopReason::Evaluations);
        let (reads, best_hits, optimal) = (0, 0, false);
        Self { vartype, labels, samples, reads, best_hits, stop, optimal, improvements }
    }

    /// Counts a read. Until the next sort only the best is in its place.
    pub(crate) fn add(&mut self, sample: Sample) {
        let (read, energy, last) =
            (self.reads.saturating_add(1), sample.energy, self.samples.len());
        self.reads = self.reads.saturating_add(sample.occurrences);
        let best = self.samples.first().map_or(energy, |best| best.energy);
        let earlier = if reaches(best, energy) { self.best_hits } else { 0 };
        let own = if reaches(energy, best) { sample.occurrences } else { 0 };
        self.best_hits = earlier.saturating_add(own);
        self.samples.push(sample);
        if last == 0 || energy < best {
            self.improvements.push(Improvement { read, energy });
            self.samples.swap(0, last);
        }
    }

    /// Sorts, merges equal samples, and drops all but the lowest `count`.
    pub(crate) fn keep(&mut self, count: usize) {
        self.samples
            .sort_by(|a, b| a.energy.total_cmp(&b.energy).then_with(|| a.values.cmp(&b.values)));
        self.samples.dedup_by(|repeat, kept| {
            let is_repeat = repeat.values == kept.values;
            if is_repeat {
                kept.occurrences = kept.occurrences.saturating_add(repeat.occurrences);
            }
            is_repeat
        });
        self.samples.truncate(count);
    }

    pub(crate) fn finished(mut self, keep: usize) -> Result<Self, Error> {
        require(!self.samples.is_empty(), "the number of samples", 0, "at least 1")?;
        self.keep(keep);
        Ok(self)
    }
}

/// Whether `energy` is at or below `target`, which another program may have summed in another order.
pub(crate) fn reaches(energy: f64, target: f64) -> bool {
    energy <= target + 1e-14 * target.abs()
}
