//! What a run found, for people and as JSON.

use std::fmt;

#[cfg(feature = "report")]
use sbst_report::{Plot, Report};
use sbst_traits::{StopReason, figure};
use serde::Serialize;

use crate::{Improvement, Label, Model, SampleSet, Vartype};

/// What a run found. It prints as a few sentences, and through serde it is `sbst anneal --json`.
#[derive(Debug, Clone, Serialize)]
#[must_use]
pub struct Summary<'a> {
    variables: usize,
    couplers: usize,
    vartype: Vartype,
    maximized: bool,
    reads: u64,
    stop: StopReason,
    optimal: bool,
    /// The mean energy of random values.
    random_energy: f64,
    target: Option<f64>,
    improvements: Vec<Improvement>,
    best: Best<'a>,
    /// Absent where they are the indices.
    #[serde(skip_serializing_if = "Option::is_none")]
    labels: Option<Vec<Label>>,
    #[serde(skip)]
    found: &'a SampleSet,
}

#[derive(Debug, Clone, Serialize)]
struct Best<'a> {
    energy: f64,
    /// The reads that ended at this energy.
    hits: u64,
    sample: &'a [i8],
}

impl SampleSet {
    /// What these samples of `model` come to.
    pub fn summary(&self, model: &Model) -> Summary<'_> {
        let best = self.best();
        let is_indexed = self.labels().zip(0usize..).all(|(label, index)| label == index.into());
        let summary = Summary {
            variables: model.variables(),
            couplers: model.couplers().len(),
            vartype: model.vartype(),
            maximized: false,
            reads: self.reads,
            stop: self.stop,
            optimal: self.optimal,
            random_energy: model.mean_energy(),
            target: None,
            improvements: self.improvements.clone(),
            best: Best { energy: best.energy, hits: self.best_hits, sample: &best.values },
            labels: (!is_indexed).then(|| self.labels().collect()),
            found: self,
        };
        summary.scaled(1.0)
    }

    /// One HTML page about these samples of `model`.
    #[cfg(feature = "report")]
    pub fn report(&self, model: &Model) -> Report {
        self.summary(model).report("Samples")
    }
}

impl Summary<'_> {
    /// The most labels that [`ones`](Self::ones) names.
    pub const ONES_SHOWN: usize = 30;

    /// Negates the energies, for a model that was negated in order to maximize it.
    pub fn negated(self) -> Self {
        Self { maximized: !self.maximized, ..self.scaled(-1.0) }
    }

    /// Also says whether this energy, in the sign that is shown, was reached.
    pub fn target(self, energy: impl Into<Option<f64>>) -> Self {
        Self { target: energy.into(), ..self }
    }

    /// A line that names the first variables that are 1 in the best sample.
    pub fn ones(&self) -> String {
        let values = self.found.labels().zip(self.best.sample);
        let mut ones = values.filter(|&(_, &value)| value == 1).map(|(label, _)| label.to_string());
        let names: Vec<_> = ones.by_ref().take(Self::ONES_SHOWN).collect();
        match ones.count() {
            0 if names.is_empty() => "Set to 1: none".to_owned(),
            0 => format!("Set to 1: {}", names.join(", ")),
            more => format!("Set to 1: {} and {more} more", names.join(", ")),
        }
    }

    fn scaled(mut self, sign: f64) -> Self {
        let steps = self.improvements.iter_mut().map(|step| &mut step.energy);
        for energy in steps.chain([&mut self.random_energy, &mut self.best.energy]) {
            // Adding zero turns -0 into 0.
            *energy = sign * *energy + 0.0;
        }
        self
    }
}

#[cfg(feature = "report")]
impl Summary<'_> {
    /// One HTML page with the text and both plots.
    pub fn report(&self, title: impl fmt::Display) -> Report {
        let mut page = Report::new(title);
        page.text(format!("{self}\n\n{}", self.ones()));
        // One read, as of an exact solve, would be one dot.
        if self.reads > 1 {
            page.plot(self.plot()).plot(self.spread());
        }
        page
    }

    /// The best energy after each read.
    pub fn plot(&self) -> Plot {
        let last = self.reads as f64;
        let steps = self.improvements.iter().map(|step| (step.read as f64, step.energy));
        let plot = Plot::new("The best energy so far", "read", "energy")
            .steps("best", steps.chain([(last, self.best.energy)]));
        match self.target {
            Some(target) => plot.baseline("target", [(1.0, target), (last, target)]),
            None => plot,
        }
    }

    fn spread(&self) -> Plot {
        const MOST_POINTS: usize = 1_000;
        let (sign, mut reads) = (if self.maximized { -1.0 } else { 1.0 }, 0);
        let points = self.found.samples().iter().take(MOST_POINTS).map(|sample| {
            reads += sample.occurrences;
            (reads as f64, sign * sample.energy + 0.0)
        });
        Plot::new("The energies that reads ended at", "reads as good or better", "energy")
            .points("", points)
    }
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { variables, couplers, reads, best: Best { energy, hits, .. }, .. } = *self;
        let extreme = if self.maximized { "highest" } else { "lowest" };
        write!(f, "The {extreme} energy found is {energy:?}. ")?;
        match self.stop {
            _ if self.optimal => writeln!(f, "This is proven optimal."),
            StopReason::Evaluations => writeln!(f, "{hits} of {reads} reads found it."),
            StopReason::Converged => writeln!(f, "{hits} of {reads} reads agreed on it."),
            stop => writeln!(f, "{hits} of {reads} reads found it, and then {stop}."),
        }?;
        if let Some(target) = self.target
            && self.stop != StopReason::Target
            && (if self.maximized { energy < target } else { energy > target })
        {
            writeln!(f, "The target of {target:?} was not reached.")?;
        }
        let random = figure(self.random_energy);
        write!(f, "The model has {variables} variables and {couplers} couplers; ")?;
        write!(f, "random values average {random:#}.")
    }
}
