//! The same function in other terms.

use std::borrow::Cow;

use sbst_traits::require;

use super::{Coupler, Label, Labels, Model, Vartype, precise_sum};
use crate::Error;

impl Model {
    /// The model with the same energies over the other pair of values, where `s = 2x - 1`.
    /// Couplers convert exactly; linear weights and the offset are sums, and round as sums do.
    #[must_use]
    pub fn to_vartype(&self, vartype: Vartype) -> Self {
        if vartype == self.vartype {
            return self.clone();
        }
        // An old value is `scale` times the new one, plus `shift`.
        let (scale, shift) = match vartype {
            Vartype::Binary => (2.0, -1.0),
            Vartype::Spin => (0.5, 0.5),
        };
        let mut linear = self.coupler_sums(scale * shift);
        linear.iter_mut().zip(&self.linear).for_each(|(new, old)| *new += scale * old);
        let constants = (self.linear.iter().map(|weight| weight * shift))
            .chain(self.couplers.iter().map(|coupler| coupler.weight * shift * shift));
        let scaled = |old: &Coupler| Coupler { weight: old.weight * scale * scale, ..*old };
        Self {
            vartype,
            labels: self.labels.clone(),
            linear,
            couplers: self.couplers.iter().map(scaled).collect(),
            offset: precise_sum(constants.chain([self.offset])),
        }
    }

    pub(crate) fn as_qubo(&self) -> Cow<'_, Self> {
        match self.vartype {
            Vartype::Binary => Cow::Borrowed(self),
            Vartype::Spin => Cow::Owned(self.to_vartype(Vartype::Binary)),
        }
    }

    /// The model with every energy negated, whose minimum is this one's maximum.
    #[must_use]
    pub fn negated(mut self) -> Self {
        let couplers = self.couplers.iter_mut().map(|coupler| &mut coupler.weight);
        for weight in self.linear.iter_mut().chain(couplers).chain([&mut self.offset]) {
            // Not `-weight`, which would print a zero as -0.
            *weight = 0.0 - *weight;
        }
        self
    }

    /// The model with these labels, one for each variable in order.
    pub fn with_labels(
        self,
        labels: impl IntoIterator<Item = impl Into<Label>>,
    ) -> Result<Self, Error> {
        let (labels, variables) =
            (Labels::new(labels.into_iter().map(Into::into))?, self.variables());
        require(labels.len() == variables, "the number of labels", labels.len(), variables)?;
        Ok(Self { labels, ..self })
    }

    /// For each variable, `factor` times the total weight of its couplers.
    pub(crate) fn coupler_sums(&self, factor: f64) -> Vec<f64> {
        let mut sums = vec![0.0; self.variables()];
        for (i, j, weight) in self.terms() {
            sums[i] += factor * weight;
            sums[j] += factor * weight;
        }
        sums
    }
}
