//! k-means over features at distance `1 - r`. A centre is the mean of its members, so the matrix of
//! correlations is all that it needs, however many instances there are.

use itertools::Itertools;
use ndarray::{Array2, ArrayView1, ArrayView2};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use sbst_traits::Seed;

use super::Sifting;
use crate::matrix::{correlations, ratio};

const MOST_ITERATIONS: usize = 100;
/// Features that are closer than this are copies.
const SAME: f64 = 1e-12;

/// The tightest of several clusterings of the columns. Each cluster is in order, and none is empty.
pub(super) fn of(features: ArrayView2<'_, f64>, settings: &Sifting, seed: Seed) -> Vec<Vec<usize>> {
    let similarity = correlations(features, features);
    let mut rng = seed.rng();
    let tries = (0..settings.restarts)
        .map(|_| settle(&similarity, far_apart(&similarity, settings.clusters, &mut rng)));
    tries.max_by(|a, b| a.1.total_cmp(&b.1)).map(|best| best.0).unwrap_or_default()
}

/// k-means++ (Arthur and Vassilvitskii, "k-means++: The Advantages of Careful Seeding").
fn far_apart(similarity: &Array2<f64>, count: usize, rng: &mut impl Rng) -> Vec<Vec<usize>> {
    let all: Vec<usize> = (0..similarity.nrows()).collect();
    let mut distances = vec![2.0; all.len()];
    let (mut next, mut clusters) = (Some(rng.random_range(0..all.len())), Vec::new());
    while let Some(start) = next
        && clusters.len() < count
    {
        clusters.push(vec![start]);
        for (distance, r) in distances.iter_mut().zip(similarity.row(start)) {
            *distance = (1.0 - SAME - r).clamp(0.0, *distance);
        }
        next = all.choose_weighted(rng, |&feature| distances[feature]).ok().copied();
    }
    clusters
}

/// Lloyd's iteration. Also gives the sum of each feature's correlation with its centre.
fn settle(similarity: &Array2<f64>, mut clusters: Vec<Vec<usize>>) -> (Vec<Vec<usize>>, f64) {
    let mut tightness = 0.0;
    for _ in 0..MOST_ITERATIONS {
        let mut to_centres = Array2::zeros((clusters.len(), similarity.ncols()));
        for (mut sums, cluster) in to_centres.rows_mut().into_iter().zip(&clusters) {
            cluster.iter().for_each(|&member| sums += &similarity.row(member));
            let squared_length: f64 = cluster.iter().map(|&member| sums[member]).sum();
            sums *= ratio(1.0, squared_length.sqrt());
        }
        let nearest = |row: ArrayView1<'_, f64>| row.iter().position_max_by(|a, b| a.total_cmp(b));
        let mut moved = vec![Vec::new(); clusters.len()];
        tightness = 0.0;
        for (feature, to_each) in to_centres.columns().into_iter().enumerate() {
            let cluster = nearest(to_each).unwrap_or(0);
            moved[cluster].push(feature);
            tightness += to_each[cluster];
        }
        moved.retain(|cluster| !cluster.is_empty());
        if std::mem::replace(&mut clusters, moved) == clusters {
            break;
        }
    }
    (clusters, tightness)
}
