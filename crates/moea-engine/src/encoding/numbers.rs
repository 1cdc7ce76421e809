use super::{Domain, Genes};

/// The numbers inside a solution, one by one. With them, a search for coverage works out from
/// the distances which value a number should have.
pub trait Numbers<S> {
    /// How many numbers this solution has.
    fn count(&self, solution: &S) -> usize;

    /// Appends them all to `numbers`, in order.
    fn list(&self, solution: &S, numbers: &mut Vec<Number>);

    /// Gives the number at `index`, which is below [`count`](Self::count), the nearest value that it
    /// can take.
    fn set(&self, solution: &mut S, index: usize, value: f64);
}

/// One of the [`Numbers`] of a solution. Its value and bounds are finite.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Number {
    /// What it is now.
    pub value: f64,
    /// The least and the greatest that it can be.
    pub bounds: (f64, f64),
    /// What it can be between those.
    pub kind: NumberKind,
}

/// The values that a [`Number`] takes between its bounds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum NumberKind {
    /// All.
    Real,
    /// The whole ones.
    Whole,
    /// The whole ones, which name choices without an order.
    Choice,
}

impl Number {
    pub(super) fn of<D: Domain>(domain: &D, value: D::Value) -> Self {
        let value = domain.number(value);
        let Some((low, high)) = domain.interval() else {
            return Self { value, bounds: (0.0, domain.moves() as f64), kind: NumberKind::Choice };
        };
        // A domain of whole numbers stands for a little more of the number line than its values span.
        let bounds = (domain.number(domain.nearest(low)), domain.number(domain.nearest(high)));
        let kind = if bounds == (low, high) { NumberKind::Real } else { NumberKind::Whole };
        Self { value, bounds, kind }
    }

    /// The value that it can take which is nearest to `value`.
    pub(crate) fn nearest(&self, value: f64) -> f64 {
        let value = if self.kind == NumberKind::Real { value } else { value.round() };
        value.max(self.bounds.0).min(self.bounds.1)
    }

    pub(crate) fn width(&self) -> f64 {
        (self.bounds.1 - self.bounds.0).min(f64::MAX)
    }
}

impl<D: Domain> Numbers<Vec<D::Value>> for Genes<D> {
    fn count(&self, values: &Vec<D::Value>) -> usize {
        values.len()
    }

    fn list(&self, values: &Vec<D::Value>, numbers: &mut Vec<Number>) {
        let genes = self.domains().iter().zip(values);
        numbers.extend(genes.map(|(domain, &value)| Number::of(domain, value)));
    }

    fn set(&self, values: &mut Vec<D::Value>, index: usize, value: f64) {
        values[index] = self.domains()[index].nearest(value);
    }
}
