//! A model made ready for sampling.

use super::precision::{F32_RANGE, I16_RANGE, Magnitudes};
use super::survey::Survey;
use super::{Bits, Graph, Schedule, Walker};
use crate::Model;

pub(crate) enum AnyGraph {
    I16(Graph<i16>),
    F32(Graph<f32>),
    F64(Graph<f64>),
}

impl AnyGraph {
    /// The model in the narrowest numbers that hold it as it is.
    pub fn exact(model: &Model) -> Self {
        let qubo = model.as_qubo();
        Self::holding(&qubo, &Magnitudes::of(&qubo))
    }

    fn holding(qubo: &Model, sizes: &Magnitudes) -> Self {
        match sizes.common_unit {
            Some(unit) if sizes.largest / unit <= I16_RANGE => Self::I16(Graph::new(qubo, unit)),
            Some(unit) => Self::F32(Graph::new(qubo, unit)),
            // A power of two divides without rounding, and brings the fields into the range of f32.
            None => Self::F64(Graph::new(qubo, sizes.largest.log2().ceil().exp2())),
        }
    }
}

/// Runs generic code on the graph inside an [`AnyGraph`].
macro_rules! with_graph {
    ($any:expr, |$graph:ident| $body:expr) => {
        match $any {
            $crate::kernel::AnyGraph::I16($graph) => $body,
            $crate::kernel::AnyGraph::F32($graph) => $body,
            $crate::kernel::AnyGraph::F64($graph) => $body,
        }
    };
}
pub(crate) use with_graph;

pub(crate) struct Landscape {
    /// The model as it is.
    pub exact: AnyGraph,
    /// The model in narrower numbers, whose rounding is lost in the heat of an anneal.
    rounded: Option<AnyGraph>,
    pub schedule: Schedule,
    /// Pairs of variables to flip together, for [`Pack::sweep_pairs`](super::Pack::sweep_pairs).
    pub pairs: Vec<(u32, u32)>,
}

impl Landscape {
    /// `schedule` replaces the one that would be measured from the model. A measured one also
    /// finds the pairs, if the anneal is `with_pairs` and the model calls for them.
    pub fn new(model: &Model, schedule: Option<Schedule>, with_pairs: bool) -> Self {
        let qubo = model.as_qubo();
        let sizes = Magnitudes::of(&qubo);
        let exact = AnyGraph::holding(&qubo, &sizes);
        let (schedule, pairs) = schedule.map(|given| (given, Vec::new())).unwrap_or_else(|| {
            let Survey { rises, pairs } =
                with_graph!(&exact, |graph| Survey::of(graph, with_pairs));
            (Schedule::freezing(rises), pairs)
        });

        // Two states differ in up to all terms, whose rounding errors add up like a random walk.
        let terms = (qubo.variables() + qubo.couplers().len()) as f64;
        let harmless = |unit: &f64| unit * terms.sqrt() < schedule.temperature(0.95);
        let (narrow, medium) = (sizes.rounding_unit(I16_RANGE), sizes.rounding_unit(F32_RANGE));
        let rounded = match (&exact, narrow.filter(harmless), medium.filter(harmless)) {
            (AnyGraph::I16(_), ..) => None,
            (_, Some(unit), _) => Some(AnyGraph::I16(Graph::new(&qubo, unit))),
            (AnyGraph::F64(_), _, Some(unit)) => Some(AnyGraph::F32(Graph::new(&qubo, unit))),
            _ => None,
        };
        Self { exact, rounded, schedule, pairs }
    }

    /// The graph for moves at a temperature. What is found on it must be [`settled`](Self::settled).
    pub fn thermal(&self) -> &AnyGraph {
        self.rounded.as_ref().unwrap_or(&self.exact)
    }

    /// Turns a local minimum of the thermal graph into one of the model.
    pub fn settled(&self, bits: Bits) -> Bits {
        if self.rounded.is_none() {
            return bits;
        }
        with_graph!(&self.exact, |graph| Walker::new(graph, &bits).quenched())
    }
}
