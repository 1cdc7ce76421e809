use sbst_traits::require_within;
use serde::{Deserialize, Serialize};

use super::Target;
use crate::Error;

const MOST_TARGETS: usize = 10_000_000;

/// How many targets there are, and which lie behind which. A number converts into it.
///
/// ```
/// // Both outcomes of branch 1 lie behind the true outcome of branch 0.
/// let targets = moea_engine::coverage::Targets::new(4).with_dependencies([(2, 0), (3, 0)]);
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Targets {
    count: usize,
    dependencies: Vec<(usize, usize)>,
}

impl Targets {
    /// Up to ten million targets, numbered from 0.
    pub fn new(count: usize) -> Self {
        Self { count, dependencies: Vec::new() }
    }

    /// Adds pairs of a target and one that a test must cover to reach it. A target with several
    /// is reached through any of them. A cycle is refused when the search is built.
    #[must_use]
    pub fn with_dependencies(mut self, pairs: impl IntoIterator<Item = (usize, usize)>) -> Self {
        self.dependencies.extend(pairs);
        self
    }

    /// The number of targets.
    pub fn count(&self) -> usize {
        self.count
    }
}

impl From<usize> for Targets {
    fn from(count: usize) -> Self {
        Self::new(count)
    }
}

/// Checked [`Targets`]. A target's *parents* are those that it depends on.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "Targets", into = "Targets")]
pub(super) struct Graph {
    parents: Lists,
    children: Lists,
    /// The longest chain of parents above each target.
    depths: Vec<u32>,
}

impl Graph {
    pub fn count(&self) -> usize {
        self.depths.len()
    }

    pub fn all(&self) -> impl Iterator<Item = Target> + use<> {
        0..self.count() as Target
    }

    pub fn parents(&self, target: Target) -> &[Target] {
        self.parents.of(target)
    }

    pub fn children(&self, target: Target) -> &[Target] {
        self.children.of(target)
    }

    /// It is greater than that of any parent.
    pub fn depth(&self, target: Target) -> u32 {
        self.depths[target as usize]
    }

    /// Kahn's walk, which reaches a target once it has reached all its parents.
    fn measure_depths(&mut self) -> Result<(), Error> {
        let mut unseen: Vec<usize> = self.all().map(|target| self.parents(target).len()).collect();
        let mut ready: Vec<Target> = self.all().filter(|&at| unseen[at as usize] == 0).collect();
        while let Some(parent) = ready.pop() {
            for &child in self.children.of(parent) {
                self.depths[child as usize] = self.depth(child).max(self.depth(parent) + 1);
                unseen[child as usize] -= 1;
                ready.extend((unseen[child as usize] == 0).then_some(child));
            }
        }
        // Each target that is left has a parent that is left, so climbing must come round.
        let mut next = self.all().find(|&target| unseen[target as usize] > 0);
        let mut is_climbed = vec![false; self.count()];
        while let Some(target) = next {
            if std::mem::replace(&mut is_climbed[target as usize], true) {
                return Err(Error::DependencyCycle { target: target as usize });
            }
            next = self.parents(target).iter().copied().find(|&at| unseen[at as usize] > 0);
        }
        Ok(())
    }
}

impl TryFrom<Targets> for Graph {
    type Error = Error;

    fn try_from(Targets { count, dependencies }: Targets) -> Result<Self, Error> {
        require_within("the number of targets", count, 0..=MOST_TARGETS)?;
        if let Some(target) = dependencies.iter().map(|&(a, b)| a.max(b)).find(|&at| at >= count) {
            return Err(Error::UnknownTarget { target, count });
        }
        let children = Lists::new(count, dependencies.iter().map(|&(a, b)| (b, a)).collect());
        let parents = Lists::new(count, dependencies);
        let mut graph = Self { parents, children, depths: vec![0; count] };
        graph.measure_depths()?;
        Ok(graph)
    }
}

impl From<Graph> for Targets {
    fn from(graph: Graph) -> Self {
        let pairs = graph.all().flat_map(|target| {
            graph.parents(target).iter().map(move |&parent| (target as usize, parent as usize))
        });
        Self::new(graph.count()).with_dependencies(pairs)
    }
}

/// A sorted list of targets for each target, in one allocation.
#[derive(Debug, Clone)]
struct Lists {
    starts: Vec<usize>,
    items: Vec<Target>,
}

impl Lists {
    fn new(count: usize, mut pairs: Vec<(usize, usize)>) -> Self {
        pairs.sort_unstable();
        pairs.dedup();
        let starts = (0..=count).map(|owner| pairs.partition_point(|pair| pair.0 < owner));
        Self {
            starts: starts.collect(),
            items: pairs.iter().map(|pair| pair.1 as Target).collect(),
        }
    }

    fn of(&self, target: Target) -> &[Target] {
        &self.items[self.starts[target as usize]..self.starts[target as usize + 1]]
    }
}
