//! The kinds of mutation that an adaptive algorithm may make to a vector of genes.

use rand::RngExt;

use super::Domain;
use crate::SearchRng;
use crate::math::exp2;
use crate::operators::distinct_pair;

/// A nudge is between this power of two of a gene's range, and a quarter of it.
const FINEST_NUDGE: f64 = -20.0;
/// How often an exchange looks for two genes that differ.
const EXCHANGE_ATTEMPTS: usize = 16;

#[derive(Debug, Clone, Copy)]
pub(super) enum Change {
    /// The usual mutation, of one gene.
    One,
    /// The usual mutation, of two to four genes.
    Several,
    /// One gene gets any value.
    Reset,
    /// One number takes a step of any size, however small.
    Nudge,
    /// Two genes exchange their values, which keeps the size of a subset.
    Exchange,
}

impl Change {
    pub const ALL: [Self; 5] = [Self::One, Self::Several, Self::Reset, Self::Nudge, Self::Exchange];

    pub fn apply<D: Domain>(
        self,
        values: &mut [D::Value],
        domains: &[D],
        eta: f64,
        rng: &mut SearchRng,
    ) {
        let gene = rng.random_range(0..domains.len());
        let (domain, value) = (&domains[gene], values[gene]);
        match (self, domain.interval()) {
            (Self::Several, _) => {
                for _ in 0..rng.random_range(2..=4) {
                    Self::One.apply(values, domains, eta, rng);
                }
            }
            (Self::Reset, _) => values[gene] = domain.sample(rng),
            (Self::Nudge, Some((lower, upper))) => {
                let step = (upper - lower) * exp2(rng.random_range(FINEST_NUDGE..-2.0));
                values[gene] =
                    domain.nearest(domain.number(value) + if rng.random() { step } else { -step });
            }
            (Self::Exchange, _) if domains.len() > 1 => {
                let mut pairs = (0..EXCHANGE_ATTEMPTS).map(|_| distinct_pair(domains.len(), rng));
                let can_exchange = |&(a, b): &(usize, usize)| {
                    values[a] != values[b]
                        && domains[a].contains(values[b])
                        && domains[b].contains(values[a])
                };
                if let Some((a, b)) = pairs.find(can_exchange) {
                    values.swap(a, b);
                }
            }
            _ => values[gene] = domain.mutate(value, eta, rng),
        }
    }
}
