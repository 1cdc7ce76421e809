use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::guesses::{another_value, any_step, fine_step, likely_number, near};
use super::leads::{Hints, LEVELS, Lead, Leads};
use super::line::Line;
use super::payoffs::{Hope, Payoffs};
use crate::coverage::Target;
use crate::coverage::context::{Case, Context};
use crate::coverage::distances::{Row, UNREACHED, distance_in};
use crate::encoding::{Number, NumberKind};
use crate::{Encoding, SearchRng};

/// From this level on, this share of the turns start afresh.
const RESTARTS: (usize, f64) = (3, 0.15);

pub(super) fn patience(level: usize) -> usize {
    16 << level
}

/// A way to make the next test of a turn from its base.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Tactic {
    /// A line search on the next number, from the smallest probe.
    Sweep,
    /// One mutation.
    Mutate,
    /// A line search from a probe of any length, which steps over a plateau.
    Stride,
    /// A number drawn anew.
    Redraw,
    /// One number copied to another, or two moved alike, which keeps a condition between them.
    Couple,
    /// Up to sixteen mutations.
    Shake,
    /// Crossover with another lead or an archived test.
    Cross,
    /// Crossover with a random test, whose part may cover other targets on the way.
    Graft,
}

impl Tactic {
    const ALL: [Self; 8] = [
        Self::Sweep,
        Self::Mutate,
        Self::Stride,
        Self::Redraw,
        Self::Couple,
        Self::Shake,
        Self::Cross,
        Self::Graft,
    ];
}

pub(super) fn untried_tactics() -> Payoffs {
    Payoffs::new(Tactic::ALL.map(|tactic| match tactic {
        Tactic::Sweep => Hope { gain: 1.0, price: 1.0 },
        Tactic::Mutate | Tactic::Stride => Hope { gain: 1.0, price: 8.0 },
        _ => Hope { gain: 0.15, price: 8.0 },
    }))
}

/// The work on one target. Each test that is no farther from it becomes the *base* of the next.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Turn<S> {
    pub target: Target,
    level: usize,
    base: S,
    numbers: Vec<Number>,
    distance: f64,
    /// The base's row, if it was run in this turn.
    row: Option<Row>,
    /// The tests since the base came nearer.
    fruitless: usize,
    /// The hints that are yet to be swept.
    hints: Hints,
    tactic: Tactic,
    /// The number that a line search is on, with that search.
    line: Option<(usize, Line)>,
    course: Course,
}

/// A lead may be a local optimum, so some patient turns start afresh.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Course {
    FromLead,
    /// Looking for any test that reaches the target at another distance.
    Leaving,
    Afresh,
}

impl<S: Clone + PartialEq> Turn<S> {
    pub fn begin(
        target: Target,
        level: usize,
        leads: &Leads<S>,
        rng: &mut SearchRng,
    ) -> Option<Self> {
        let (lead, test) = leads.get(target)?;
        let leaves = level >= RESTARTS.0 && rng.random_bool(RESTARTS.1);
        Some(Self {
            target,
            level,
            base: test.clone(),
            numbers: Vec::new(),
            distance: lead.distance,
            row: None,
            fruitless: 0,
            hints: lead.hints.clone(),
            tactic: Tactic::Mutate,
            line: None,
            course: if leaves { Course::Leaving } else { Course::FromLead },
        })
    }

    pub fn is_over(&self, leads: &Leads<S>) -> bool {
        self.line.is_none() && self.fruitless >= patience(self.level)
            || leads.get(self.target).is_none()
    }

    pub fn finish(self, leads: &mut Leads<S>) {
        leads.promote(self.target, self.base, self.distance);
    }

    pub fn propose<E: Encoding<Solution = S>>(
        &mut self,
        leads: &mut Leads<S>,
        tactics: &Payoffs,
        context: &mut Context<'_, E>,
    ) -> S {
        if let Some((index, line)) = &self.line {
            return self.with_numbers(&[(*index, line.next)], context.encoding);
        }
        self.catch_up(leads, context.encoding);
        if self.course == Course::Leaving {
            let is_far = context.rng.random_bool(0.25);
            return if is_far { context.sample() } else { self.shaken(context) };
        }
        let Some(lead) = leads.get_mut(self.target) else { return context.sample() };
        let count = self.numbers.len();
        let is_possible = |choice: usize| match Tactic::ALL[choice] {
            Tactic::Sweep => count > 0 && (lead.sweep.fruitless < count || !self.hints.is_empty()),
            Tactic::Stride | Tactic::Redraw => count > 0,
            Tactic::Couple => count > 1,
            _ => true,
        };
        self.tactic = Tactic::ALL[tactics.best(is_possible, |_| 0.0)];
        let child = match self.tactic {
            Tactic::Mutate => context.mutant(&self.base),
            Tactic::Shake => self.shaken(context),
            Tactic::Cross | Tactic::Graft => self.crossed(leads, context),
            _ => {
                let changes = self.changes(lead, context.rng);
                self.with_numbers(&changes, context.encoding)
            }
        };
        if child != self.base {
            return child;
        }
        self.line = None;
        context.mutant(&self.base)
    }

    /// Takes the case of the proposed test.
    pub fn learn<E: Encoding<Solution = S>>(
        &mut self,
        case: Case<S>,
        leads: &mut Leads<S>,
        tactics: &mut Payoffs,
        context: &Context<'_, E>,
    ) {
        let distance = distance_in(&case.row, self.target);
        let numbers = numbers_of(&case.solution, context.encoding);
        let mut changed =
            (0..numbers.len()).filter(|&at| self.numbers.get(at) != Some(&numbers[at]));
        let first_change = changed.next();
        if let (Some(number), None, Some(row)) = (first_change, changed.next(), &self.row) {
            leads.note_effects(number, row, &case.row);
        }
        self.line.take_if(|(_, line)| !line.learn(distance));

        let is_nearer = distance < self.distance;
        let has_left =
            self.course == Course::Leaving && distance != self.distance && distance < UNREACHED;
        if self.course != Course::Leaving {
            tactics.record(self.tactic as usize, f64::from(is_nearer || !case.firsts.is_empty()));
        }
        self.fruitless = if is_nearer { 0 } else { self.fruitless + 1 };
        // Small steps cross a plateau, but large ones would lose what the base is good for.
        let is_as_near = distance == self.distance
            && distance < UNREACHED
            && self.line.is_none()
            && !matches!(self.tactic, Tactic::Shake | Tactic::Cross | Tactic::Graft);
        if let Some(lead) = leads.get_mut(self.target)
            && (is_nearer || has_left || is_as_near)
        {
            if !is_as_near {
                lead.sweep.fruitless = 0;
            }
            // Numbers that came or went before the centre have moved it.
            if first_change.is_some_and(|at| at <= lead.sweep.centre) {
                let moved = lead.sweep.centre + numbers.len();
                lead.sweep.centre = moved.saturating_sub(self.numbers.len());
            }
            if has_left {
                (self.course, self.hints) = (Course::Afresh, lead.hints.clone());
            }
            (self.base, self.numbers) = (case.solution.clone(), numbers);
            (self.distance, self.row) = (distance, Some(case.row.clone()));
        }
        leads.offer(case, Some((self.target, first_change.unwrap_or(0))), context);
    }

    /// Moves to the lead if a test of another lane has come nearer.
    fn catch_up<E: Encoding<Solution = S>>(&mut self, leads: &Leads<S>, encoding: &E) {
        if let Some((lead, test)) = leads.get(self.target)
            && self.course == Course::FromLead
            && lead.distance < self.distance
        {
            (self.base, self.distance, self.row) = (test.clone(), lead.distance, None);
        }
        if self.row.is_none() {
            self.numbers = numbers_of(&self.base, encoding);
        }
    }

    /// The new values of a tactic that works on numbers.
    fn changes(&mut self, lead: &mut Lead, rng: &mut SearchRng) -> Vec<(usize, f64)> {
        let count = self.numbers.len();
        let index = match self.tactic {
            Tactic::Sweep => self.hints.pop().unwrap_or_else(|| lead.sweep.next(count)),
            _ => likely_number(lead, count, rng),
        } % count;
        let number = self.numbers[index];
        let sign = if rng.random() { 1.0 } else { -1.0 };
        match self.tactic {
            Tactic::Couple => {
                let other = (index + near(count - 1, rng)) % count;
                let (value, step) = (self.numbers[other].value, sign * any_step(&number, rng));
                match rng.random_range(0..3) {
                    0 => vec![(index, value)],
                    1 => vec![(index, number.value + step), (other, value + step)],
                    _ => vec![(index, number.value + step), (other, value - step)],
                }
            }
            Tactic::Sweep | Tactic::Stride if number.kind != NumberKind::Choice => {
                let probe = match self.tactic {
                    Tactic::Sweep => fine_step(&number),
                    _ => any_step(&number, rng),
                };
                self.line =
                    Line::new(number, self.distance, sign * probe).map(|line| (index, line));
                self.line.iter().map(|(_, line)| (index, line.next)).collect()
            }
            _ => vec![(index, another_value(&number, rng))],
        }
    }

    fn with_numbers<E: Encoding<Solution = S>>(&self, changes: &[(usize, f64)], encoding: &E) -> S {
        let mut test = self.base.clone();
        if let Some(numbers) = encoding.numbers() {
            // A number of your own encoding may decide how many others there are.
            for &(index, value) in changes {
                if index < numbers.count(&test) {
                    numbers.set(&mut test, index, value);
                }
            }
        }
        test
    }

    fn shaken<E: Encoding<Solution = S>>(&self, context: &mut Context<'_, E>) -> S {
        let steps = 2 << context.rng.random_range(0..4);
        context.descendant(self.base.clone(), steps)
    }

    fn crossed<E: Encoding<Solution = S>>(
        &self,
        leads: &Leads<S>,
        context: &mut Context<'_, E>,
    ) -> S {
        let mate = if self.tactic == Tactic::Graft {
            context.sample()
        } else {
            let target = leads.at(context.rng.random_range(0..LEVELS)).choose(context.rng);
            let lead = target.and_then(|&target| leads.get(target));
            lead.map_or_else(|| context.archived(), |(_, test)| test.clone())
        };
        let (mut child, mut other) = (self.base.clone(), mate.clone());
        context.encoding.crossover(&mut child, &mut other, context.rng);
        let mut child = if context.rng.random() { child } else { other };
        if child == mate {
            context.mutate_away(&mut child, &[&mate]);
        }
        child
    }
}

fn numbers_of<E: Encoding>(test: &E::Solution, encoding: &E) -> Vec<Number> {
    let Some(numbers) = encoding.numbers() else { return Vec::new() };
    let mut list = Vec::with_capacity(numbers.count(test));
    numbers.list(test, &mut list);
    list
}
