//! Taking the better parts of two samples: the partition crossover of Tinós, Whitley and Chicano,
//! "Partition Crossover for Pseudo-Boolean Optimization".
//!
//! The variables in which two samples differ fall into connected *regions*. No coupler joins two of
//! them, so each can be flipped as a whole without changing what flipping another would gain. Keeping
//! the flips that gain gives the best of all mixtures, in one pass over the couplers. The regions in
//! which the samples agree are then tried too, since one may be the mirror image of the other.

use super::graph::Link;
use super::{Graph, Weight};

/// Improves `bits` with `other`. Their energy never rises.
pub(crate) fn fuse<T: Weight>(graph: &Graph<T>, bits: &mut [bool], other: &[bool]) {
    // A variable's kind is 0 where the samples differ and 1 where they agree, until it is seen.
    const SEEN: u8 = 2;
    let mut kinds: Vec<u8> = bits.iter().zip(other).map(|(a, b)| u8::from(a == b)).collect();
    // Every neighbour is written behind the region, which grows over it only if it joins. That saves
    // a branch, and takes one more place.
    let mut region = vec![0; bits.len() + 1];
    for kind in [0, 1] {
        for root in 0..bits.len() {
            if kinds[root] != kind {
                continue;
            }
            (kinds[root], region[0]) = (SEEN, root as u32);
            let (mut flipped, mut size, mut rise) = (0, 1, 0.0);
            while flipped < size {
                let variable = region[flipped] as usize;
                let mut field = graph.linear[variable];
                for &Link { to, weight } in graph.links(variable) {
                    field += weight * T::from(bits[to as usize]);
                    let joins = kinds[to as usize] == kind;
                    kinds[to as usize] |= SEEN * u8::from(joins);
                    region[size] = to;
                    size += usize::from(joins);
                }
                rise += if bits[variable] { -field } else { field }.into();
                bits[variable] ^= true;
                flipped += 1;
            }
            if rise >= 0.0 {
                region[..size].iter().for_each(|&variable| bits[variable as usize] ^= true);
            }
        }
    }
}
