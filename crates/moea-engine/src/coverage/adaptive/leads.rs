use rand::RngExt;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::coverage::Target;
use crate::coverage::context::{Case, Context};
use crate::coverage::distances::{Row, UNREACHED};
use crate::coverage::shelf::{Place, Shelf};
use crate::{Encoding, SearchRng};

pub(super) const LEVELS: usize = 6;
const MOST_HINTS: usize = 4;
/// The number of targets of which the most promising gets a turn.
const TOURNAMENT: usize = 16;

/// The lead of each open target that has one, and those targets by level.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Leads<S> {
    tests: Shelf<S>,
    leads: Vec<Option<Box<Lead>>>,
    levels: [Vec<Target>; LEVELS],
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Lead {
    test: Place,
    pub distance: f64,
    /// Whether all tests that reached the target were equally far, as they are from a flag.
    is_flat: bool,
    level: usize,
    /// Its place in its level's list.
    position: usize,
    /// The numbers that were last seen to change its distance, the latest last.
    pub hints: Hints,
    pub sweep: Sweep,
}

pub(super) type Hints = SmallVec<[usize; MOST_HINTS]>;

/// A walk through a test's numbers, outwards from the one whose change made it the lead. The
/// conditions that follow one another in a program tend to read numbers that lie together.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Sweep {
    pub centre: usize,
    steps: usize,
    /// The steps since the test last came nearer.
    pub fruitless: usize,
}

impl Sweep {
    pub fn next(&mut self, count: usize) -> usize {
        let step = self.steps % count;
        self.steps += 1;
        self.fruitless += 1;
        (self.centre + if step % 2 == 1 { step.div_ceil(2) } else { count - step / 2 }) % count
    }
}

impl<S> Leads<S> {
    pub fn new(targets: usize) -> Self {
        Self { tests: Shelf::new(), leads: vec![None; targets], levels: Default::default() }
    }

    pub fn at(&self, level: usize) -> &[Target] {
        &self.levels[level]
    }

    pub fn get(&self, target: Target) -> Option<(&Lead, &S)> {
        self.leads[target as usize].as_deref().map(|lead| (lead, &self.tests[lead.test]))
    }

    pub fn get_mut(&mut self, target: Target) -> Option<&mut Lead> {
        self.leads[target as usize].as_deref_mut()
    }

    /// A target of a level that has some: the nearest of a few, if any of those gives guidance.
    /// At the top all take turns, since the nearest may be impossible.
    pub fn draw(&self, level: usize, rng: &mut SearchRng) -> Target {
        let mut any = || self.levels[level][rng.random_range(0..self.levels[level].len())];
        let promise = |target| self.get(target).map(|(lead, _)| (lead.is_flat, lead.distance));
        let (first, rivals) = (any(), if level + 1 == LEVELS { 0 } else { TOURNAMENT - 1 });
        let better = |best, rival| if promise(rival) < promise(best) { rival } else { best };
        (0..rivals).map(|_| any()).fold(first, better)
    }

    /// Makes a case the lead wherever it is nearer, which also lowers such a target by a level.
    /// `origin` is the target that it was made for, with the first number that was changed.
    pub fn offer<E: Encoding>(
        &mut self,
        case: Case<S>,
        origin: Option<(Target, usize)>,
        context: &Context<'_, E>,
    ) {
        let test = self.tests.add(case.solution);
        case.firsts.iter().for_each(|&target| self.remove(target));
        // A target that has opened without being reported is best sought from the test that opened it.
        let opened = case.firsts.iter().flat_map(|&target| context.graph.children(target));
        let sweep = || Sweep { centre: origin.map_or(0, |it| it.1), ..Sweep::default() };
        for (target, distance) in case.row.into_iter().chain(opened.map(|&it| (it, UNREACHED))) {
            match &mut self.leads[target as usize] {
                Some(lead) if distance < lead.distance => {
                    lead.is_flat &= lead.distance == UNREACHED;
                    lead.distance = distance;
                    self.tests.replace(&mut lead.test, test);
                    if origin.is_none_or(|(own, _)| own != target) {
                        lead.sweep = sweep();
                        let level = lead.level.saturating_sub(1);
                        self.move_to(target, level);
                    }
                }
                None if context.is_open(target) => {
                    let (test, position) = (self.tests.hold(test), self.levels[0].len());
                    let (hints, sweep) = (Hints::new(), sweep());
                    let lead =
                        Lead { test, distance, is_flat: true, level: 0, position, hints, sweep };
                    self.leads[target as usize] = Some(Box::new(lead));
                    self.levels[0].push(target);
                }
                Some(lead) => lead.is_flat &= distance == lead.distance || distance == UNREACHED,
                None => {}
            }
        }
        self.tests.release(test);
    }

    /// Learns from the rows of two tests that differ only in this `number`. One probe so serves
    /// every target that both reached.
    pub fn note_effects(&mut self, number: usize, before: &Row, after: &Row) {
        let mut before = before.iter().peekable();
        for &(target, distance) in after {
            while before.next_if(|entry| entry.0 < target).is_some() {}
            if before.peek().is_some_and(|entry| entry.0 == target && entry.1 != distance)
                && let Some(Lead { hints, .. }) = self.get_mut(target)
            {
                hints.retain(|hint| *hint != number);
                if hints.len() == MOST_HINTS {
                    hints.remove(0);
                }
                hints.push(number);
            }
        }
    }

    /// Ends a turn. Its last test becomes the lead if it is as near, so that plateaus are crossed.
    pub fn promote(&mut self, target: Target, test: S, distance: f64) {
        let Some(lead) = &mut self.leads[target as usize] else { return };
        if distance <= lead.distance {
            self.tests.release(lead.test);
            lead.test = self.tests.add(test);
        }
        let level = (lead.level + 1).min(LEVELS - 1);
        self.move_to(target, level);
    }

    fn move_to(&mut self, target: Target, level: usize) {
        if let Some(mut lead) = self.take(target) {
            (lead.level, lead.position) = (level, self.levels[level].len());
            self.levels[level].push(target);
            self.leads[target as usize] = Some(lead);
        }
    }

    fn remove(&mut self, target: Target) {
        if let Some(lead) = self.take(target) {
            self.tests.release(lead.test);
        }
    }

    fn take(&mut self, target: Target) -> Option<Box<Lead>> {
        let lead = self.leads[target as usize].take()?;
        self.levels[lead.level].swap_remove(lead.position);
        if let Some(&moved) = self.levels[lead.level].get(lead.position) {
            self.get_mut(moved)?.position = lead.position;
        }
        Some(lead)
    }
}
