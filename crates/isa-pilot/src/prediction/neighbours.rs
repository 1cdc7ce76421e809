//! Nearest neighbours.
//!
//! Instances at one place vote together, so their order does not matter: a vote of `count` takes in
//! places, from the nearest on, until it has that many *voters* or more. A place's *ballot* is its
//! number of voters, and of good ones among them. Tuning leaves out one instance with its copies,
//! and reads the votes of all counts off one list of the nearest places.

use itertools::Itertools;
use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};

use super::{Confusion, Parameters, Place};
use crate::copies::Copies;
use crate::geometry::{Spots, Tree, squared};

const MOST: usize = 25;
/// So many instances tell the counts and distances apart well enough.
const MOST_JUDGED: usize = 10_000;

/// How far apart two instances are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Distance {
    /// In a straight line.
    Euclidean,
    /// The sum of the differences.
    Manhattan,
}

const DISTANCES: [Distance; 2] = [Distance::Euclidean, Distance::Manhattan];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Neighbours {
    places: Vec<Place>,
    /// The number of instances at each place.
    sizes: Vec<u32>,
    votes: Vec<Vote>,
}

/// One technique's classifier.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Vote {
    count: usize,
    distance: Distance,
    /// The number of good instances at each place.
    good: Vec<u32>,
    /// What an even vote says.
    is_mostly_good: bool,
}

impl Neighbours {
    pub fn tune(
        places: &[Place],
        good: ArrayView2<'_, bool>,
        copies: &Copies,
    ) -> (Self, Vec<Confusion>) {
        let spots = Spots::new(places);
        let (sizes, tree) = (spots.sizes(), Tree::new(&spots.points));
        let vote = |column: ndarray::ArrayView1<'_, bool>| {
            let good = spots.count(column.iter().copied());
            let is_mostly_good = 2 * good.iter().sum::<u32>() as usize >= places.len();
            Vote { count: MOST, distance: Distance::Euclidean, good, is_mostly_good }
        };
        let mut votes = good.columns().into_iter().map(vote).collect_vec();
        let mut tried = vec![[[Confusion::default(); MOST]; DISTANCES.len()]; votes.len()];
        for rows in copies.groups.iter().step_by(copies.groups.len().div_ceil(MOST_JUDGED)) {
            let left_out = rows.iter().copied().into_group_map_by(|&row| spots.of_each[row]);
            for ((&spot, here), distance) in left_out.iter().cartesian_product(DISTANCES) {
                let nearest = distance.nearest(&tree, &spots.points[spot], MOST + left_out.len());
                let absent: Vec<&[usize]> = nearest
                    .iter()
                    .map(|near| left_out.get(near).map_or(&[][..], Vec::as_slice))
                    .collect();
                for (technique, (vote, tried)) in votes.iter().zip(&mut tried).enumerate() {
                    let good_among = |rows: &[usize]| {
                        rows.iter().filter(|&&row| good[[row, technique]]).count() as u32
                    };
                    let ballots = nearest.iter().zip(&absent).map(|(&near, absent)| {
                        (sizes[near] - absent.len() as u32, vote.good[near] - good_among(absent))
                    });
                    let good_here = good_among(here);
                    for (confusion, predicted) in
                        tried[distance as usize].iter_mut().zip(vote.verdicts(ballots))
                    {
                        confusion.add(true, predicted, good_here);
                        confusion.add(false, predicted, here.len() as u32 - good_here);
                    }
                }
            }
        }
        let choose = |(vote, tried): (&mut Vote, [[Confusion; MOST]; 2])| {
            let confusion =
                |(count, distance): (usize, Distance)| tried[distance as usize][count - 1];
            // Among equals, more neighbours are steadier.
            let all = (1..=MOST).rev().cartesian_product(DISTANCES);
            let best = all.min_by_key(|&tried| confusion(tried).mistakes());
            (vote.count, vote.distance) = best.unwrap_or((vote.count, vote.distance));
            confusion((vote.count, vote.distance))
        };
        let confusions = votes.iter_mut().zip(tried).map(choose).collect();
        (Self { places: spots.points, sizes, votes }, confusions)
    }

    /// For each technique, whether it is good at each place.
    pub fn predict(&self, places: &[Place]) -> Vec<Vec<bool>> {
        let tree = Tree::new(&self.places);
        let mut predicted = vec![Vec::new(); self.votes.len()];
        for place in places {
            let mut nearest = [None, None];
            for (vote, predicted) in self.votes.iter().zip(&mut predicted) {
                let nearest = nearest[vote.distance as usize]
                    .get_or_insert_with(|| vote.distance.nearest(&tree, place, MOST));
                let ballots = nearest.iter().map(|&near| (self.sizes[near], vote.good[near]));
                predicted.push(vote.verdicts(ballots).nth(vote.count - 1) == Some(true));
            }
        }
        predicted
    }

    pub fn parameters(&self) -> Vec<Parameters> {
        let of = |&Vote { count, distance, .. }: &Vote| Parameters::Neighbours { count, distance };
        self.votes.iter().map(of).collect()
    }

    pub fn is_whole(&self) -> bool {
        let fits =
            |vote: &Vote| vote.good.len() == self.sizes.len() && (1..=MOST).contains(&vote.count);
        !self.sizes.is_empty()
            && self.places.len() == self.sizes.len()
            && self.votes.iter().all(fits)
    }
}

impl Vote {
    /// The verdict of the nearest instance, of the nearest two, and so on. `ballots` has the number
    /// of voters at each place from the nearest on, and how many of them are good.
    fn verdicts(
        &self,
        mut ballots: impl Iterator<Item = (u32, u32)>,
    ) -> impl Iterator<Item = bool> {
        let (mut voters, mut good) = (0, 0);
        (1..).map(move |count| {
            while voters < count
                && let Some((more_voters, more_good)) = ballots.next()
            {
                voters += i64::from(more_voters);
                good += i64::from(more_good);
            }
            2 * good + i64::from(self.is_mostly_good) > voters
        })
    }
}

impl Distance {
    /// The nearest `count` places, from the nearest on.
    fn nearest(self, tree: &Tree<3>, place: &Place, count: usize) -> Vec<usize> {
        let found = match self {
            Self::Euclidean => tree.nearest(*place, count, squared),
            Self::Manhattan => tree.nearest(*place, count, f64::abs),
        };
        found.into_iter().map(|(_, spot)| spot).collect()
    }
}
