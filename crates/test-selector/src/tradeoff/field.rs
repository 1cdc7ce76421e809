use sbst_traits::StopReason;

use super::{Archive, Draft, Queue, Walk};
use crate::model::{Gain, Model};
use crate::search::{Empty, Fate, Matrix, Node};

/// A front, as a method returns it.
pub struct Found {
    /// The tests of each trade-off, and what they achieve.
    pub points: Vec<(Vec<u32>, Gain)>,
    pub is_exact: bool,
    pub stop: StopReason,
}

/// The tests that are open to choice, after those that must run.
pub struct Field<'a> {
    pub model: &'a Model<'a>,
    pub node: Node,
    /// What may still be spent.
    pub room: f64,
}

impl<'a> Field<'a> {
    pub fn new(model: &'a Model<'a>, limit: f64) -> Self {
        let fate = |test: u32| match model.is_required[test as usize] {
            true => Fate::Take,
            false if model.is_idle(&model.matrix, test) => Fate::Leave,
            false => Fate::Open,
        };
        let node = Node::of(&model.matrix, fate, Empty::Keep);
        Self { model, room: limit - node.spent, node }
    }

    pub fn matrix(&self) -> &Matrix {
        &self.node.matrix
    }

    pub fn draft(&self) -> Draft<'_> {
        let mut draft = Draft::new(self.model, self.matrix());
        draft.gain = self.model.gain_of(&self.node.taken);
        draft
    }

    pub fn archive(&self) -> Archive {
        Archive::new(self.matrix().costs.iter().sum(), self.model.total, self.room)
    }

    /// The open columns among these tests.
    pub fn columns_of(&self, tests: &[u32]) -> Vec<u32> {
        let ids = &self.matrix().column_ids;
        tests.iter().filter_map(|test| ids.binary_search(test).ok()).map(|at| at as u32).collect()
    }

    /// The front of the steps by which additional greedy takes these columns.
    pub fn greedy_front(&self, columns: &[u32], most: usize, stop: StopReason) -> Found {
        let (mut draft, mut archive) = (self.draft(), self.archive());
        let mut walk = Walk::start(&draft);
        let queue = Queue::to_add(&draft, columns.iter().copied(), self.model.weights(0.5));
        walk.follow(queue, usize::MAX, &mut draft);
        archive.add(walk);
        self.finish(archive, most, false, stop)
    }

    pub fn finish(&self, mut archive: Archive, most: usize, all: bool, stop: StopReason) -> Found {
        let is_exact = archive.settle(most) && all;
        let points = (archive.points.iter())
            .map(|point| (self.node.with(&point.columns(self.matrix().width())), point.gain))
            .filter(|(tests, _)| !tests.is_empty());
        Found { points: points.collect(), is_exact, stop }
    }
}
