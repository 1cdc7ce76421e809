//! One run: it hands the model to a method, checks the answer, and describes it.

use core_metrics::{Points, pareto};
use sbst_traits::StopReason;

use crate::model::{Gain, Model};
use crate::paper::annealer::Annealer;
use crate::paper::genetic::Diversity;
use crate::paper::{Penalty, SelectQa};
use crate::reason::{Explainer, Purpose};
use crate::search::Allowance;
use crate::selector::Scope;
use crate::suite::Incidence;
use crate::tradeoff::{Field, Found, front, within};
use crate::{
    Decision, Error, Front, Method, Result, Selection, Selector, Share, TradeOff, cover, order,
};

/// Lets 0.1 and 0.2 fit within 0.3.
pub const SLACK: f64 = 1.0 + 1e-12;

pub struct Job<'a> {
    asked: &'a Selector<'a>,
    allowance: Allowance<'a>,
    model: Model<'a>,
    /// For each element, unless all are.
    wanted: Option<Vec<bool>>,
    times: u32,
    limit: f64,
    purpose: Purpose<'a>,
}

/// What a method returns.
struct Answer {
    tests: Vec<u32>,
    /// On the cost of a cover, or on the score under a limit.
    bound: Option<f64>,
    stop: StopReason,
    promises_cover: bool,
}

impl Answer {
    fn unproven(tests: Vec<u32>, stop: StopReason) -> Self {
        Self { tests, bound: None, stop, promises_cover: false }
    }
}

impl<'a> Job<'a> {
    pub fn new(asked: &'a Selector<'a>, is_trade_off: bool) -> Result<Self> {
        let allowance = Allowance::start(&asked.budget, asked.observer);
        let is_plain = !is_trade_off && asked.method == Method::Exact;
        let usual = if is_plain { Purpose::Cover } else { Purpose::TradeOff };
        let (names, purpose) = match asked.scope {
            Scope::All => (None, usual),
            Scope::Only(names) => (Some(names), usual),
            Scope::Changed(changed) => match changed.unknown.first() {
                Some(_) if is_trade_off => (None, usual),
                Some(file) => (None, Purpose::UnknownChange(file)),
                None if is_plain && asked.times.is_none() => {
                    (Some(&changed.units[..]), Purpose::Change)
                }
                None => (Some(&changed.units[..]), usual),
            },
        };
        let wanted = names.map(|names| flags(&asked.suite.elements, names)).transpose()?;
        let times = if purpose == Purpose::Change { u32::MAX } else { asked.times.unwrap_or(1) };
        let model = Model::new(asked.suite, wanted.as_deref(), times);

        let (required, limit) = (model.required(), asked.limit.unwrap_or(f64::INFINITY));
        let cost = model.matrix.cost_of(&required);
        if cost > limit * SLACK {
            return Err(Error::OverBudget { tests: required.len(), cost, limit });
        }
        Ok(Self { asked, allowance, model, wanted, times, limit: limit * SLACK, purpose })
    }

    pub fn select(&self) -> Result<Selection> {
        let answer = match (self.purpose, self.asked.method) {
            (Purpose::UnknownChange(_), _) => self.everything(),
            (_, Method::Exact) if self.asked.limit.is_some() => self.fullest(),
            (_, Method::Exact) => self.cheapest(),
            (_, Method::Greedy) => self.greedy(),
            (_, Method::SelectQa(_) | Method::BootQa(_)) if self.asked.limit.is_none() => {
                self.annealed(&Field::new(&self.model, self.limit))?
            }
            _ => self.best_of(self.trade_offs()?),
        };
        self.describe(answer)
    }

    pub fn front(&self) -> Result<Front> {
        let found = self.trade_offs()?;
        let point = |(mut tests, gain): (Vec<u32>, Gain)| {
            tests.sort_unstable();
            let faults = match self.asked.suite.faults.names.is_empty() {
                true => tests.iter().fold(0.0, |sum, &test| sum + self.model.rates[test as usize]),
                false => gain.faults,
            };
            let cost = self.model.matrix.cost_of(&tests);
            TradeOff { tests, cost, elements: gain.elements, faults }
        };
        let points = found.points.into_iter().map(point).filter(|point| point.cost <= self.limit);
        let mut points: Vec<_> = points.collect();
        // Exact sums can tie where the running sums did not.
        let rows = points.iter().flat_map(|point| [point.cost, -point.elements, -point.faults]);
        let best = pareto::non_dominated(&Points::new(3, rows.collect()).expect("sums are finite"));
        points = best.into_iter().map(|index| points[index].clone()).collect();
        points.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        Ok(Front {
            points,
            total_cost: self.model.matrix.costs.iter().sum(),
            total_elements: self.model.total.elements,
            total_faults: self.model.total.faults,
            exact: found.is_exact,
            stop: found.stop,
            evaluations: self.allowance.evaluations(),
        })
    }

    fn weights(&self) -> Gain {
        self.model.weights(self.asked.fault_weight)
    }

    fn everything(&self) -> Answer {
        let tests: Vec<_> = self.model.matrix.all_columns().collect();
        let bound = Some(self.model.matrix.cost_of(&tests));
        Answer { tests, bound, stop: StopReason::Converged, promises_cover: true }
    }

    fn cheapest(&self) -> Answer {
        let Model { matrix, is_required, .. } = &self.model;
        let cover = cover::cheapest(matrix, is_required, self.asked.seed, &self.allowance);
        let bound = Some(cover.lower_bound);
        Answer { tests: cover.columns, bound, stop: cover.stop, promises_cover: true }
    }

    fn fullest(&self) -> Answer {
        let found = within::search(
            &self.model,
            self.weights(),
            self.limit,
            self.asked.seed,
            &self.allowance,
        );
        Answer { bound: Some(found.upper_bound), ..Answer::unproven(found.tests, found.stop) }
    }

    fn greedy(&self) -> Answer {
        let field = Field::new(&self.model, self.limit);
        let is_cover = self.asked.limit.is_none();
        // A cover keeps distinct faults as it does elements, but not failure rates.
        let faults = f64::from(!self.asked.suite.faults.names.is_empty());
        let weights = if is_cover { Gain { elements: 1.0, faults } } else { self.weights() };
        let tests =
            field.node.with(&field.draft().fill(field.matrix().all_columns(), weights, field.room));
        Answer { promises_cover: is_cover, ..Answer::unproven(tests, StopReason::Converged) }
    }

    /// The suite of an annealing method. Any other starts from all tests.
    fn annealed(&self, field: &Field<'_>) -> Result<Answer> {
        let Selector { sampler, seed, method, .. } = *self.asked;
        let annealer = Annealer { sampler, seed, allowance: &self.allowance };
        let (tests, stop) = match method {
            Method::SelectQa(own) => own.select(field, &annealer)?,
            Method::BootQa(own) => own.select(field, &annealer)?,
            _ => (
                field.node.with(&field.matrix().all_columns().collect::<Vec<_>>()),
                StopReason::Converged,
            ),
        };
        let promises_cover =
            matches!(method, Method::SelectQa(SelectQa { penalty: Penalty::AtLeastOnce, .. }));
        Ok(Answer { promises_cover, ..Answer::unproven(tests, stop) })
    }

    fn trade_offs(&self) -> Result<Found> {
        let Selector { seed, points, .. } = *self.asked;
        let (field, allowance) = (&Field::new(&self.model, self.limit), &self.allowance);
        match self.asked.method {
            Method::Exact => Ok(front::search(field, points, seed, allowance)),
            // As in the paper, one suite becomes a front by the steps in which greedy takes it.
            Method::Greedy | Method::SelectQa(_) | Method::BootQa(_) => {
                let Answer { tests, stop, .. } = self.annealed(field)?;
                Ok(field.greedy_front(&field.columns_of(&tests), points, stop))
            }
            Method::Nsga2(own) => own.search(Diversity::Plain, field, points, seed, allowance),
            Method::DivGa(own) => own.search(Diversity::Injected, field, points, seed, allowance),
        }
    }

    /// The highest score within the limit or else the most coverage, and of those the cheapest.
    fn best_of(&self, found: Found) -> Answer {
        let weights =
            if self.asked.limit.is_some() { self.weights() } else { self.model.weights(0.0) };
        let best = (found.points.into_iter().rev())
            .filter(|(tests, _)| self.model.matrix.cost_of(tests) <= self.limit)
            .max_by(|a, b| a.1.dot(weights).total_cmp(&b.1.dot(weights)));
        Answer::unproven(best.map_or_else(|| self.model.required(), |best| best.0), found.stop)
    }

    fn describe(&self, mut answer: Answer) -> Result<Selection> {
        let (model, suite, weights) = (&self.model, self.asked.suite, self.weights());
        answer.tests.sort_unstable();
        let lost = self.check(&answer)?;
        let order = order::best(model, &answer.tests, weights);
        let (cost, gain) = (model.matrix.cost_of(&answer.tests), model.gain_of(&answer.tests));
        let optimal = answer.bound.is_some() && answer.stop == StopReason::Converged;
        let share = if weights == Gain::default() { 1.0 } else { gain.dot(weights).min(1.0) };
        let score = self.asked.limit.map(|_| share);

        let mut explainer = Explainer::new(model, &order, self.purpose);
        let decision = |test: u32, selected, reason| {
            let test = &suite.tests()[test as usize];
            Decision { test: test.name.clone(), cost: test.cost, selected, reason }
        };
        let mut tests: Vec<_> =
            order.iter().map(|&test| decision(test, true, explainer.why_in(test))).collect();
        let others = model.matrix.all_columns().filter(|t| answer.tests.binary_search(t).is_err());
        tests.extend(others.map(|test| decision(test, false, explainer.why_out(test))));
        let (lower_bound, upper_bound) = match (answer.bound, score) {
            (Some(bound), None) => (Some(if optimal { cost } else { bound.min(cost) }), None),
            (Some(bound), Some(score)) => {
                (None, Some(if optimal { score } else { bound.max(score) }))
            }
            (None, _) => (None, None),
        };
        Ok(Selection {
            selected: tests[..order.len()].iter().map(|decision| decision.test.clone()).collect(),
            total_cost: model.matrix.costs.iter().sum(),
            lower_bound,
            upper_bound,
            elements: Share { kept: gain.elements, total: model.total.elements },
            faults: Share { kept: gain.faults, total: model.total.faults },
            mean_wait: order::mean_wait(model, &order, weights),
            mean_wait_unordered: order::mean_wait(model, &answer.tests, weights),
            stop: answer.stop,
            evaluations: self.allowance.evaluations(),
            cost,
            optimal,
            score,
            lost,
            tests,
        })
    }

    /// Returns the elements that are lost. It goes by the suite as it was given, so that no fault
    /// in the model or a solver can cost a user coverage.
    fn check(&self, answer: &Answer) -> Result<Vec<String>> {
        let suite = self.asked.suite;
        let is_left_out = |test: &u32| answer.tests.binary_search(test).is_err();
        if let Some(test) = self.model.required().into_iter().find(is_left_out) {
            return Err(Error::Lost(suite.tests()[test as usize].name.clone()));
        }
        let mut lost = lacking(&suite.elements, &answer.tests, self.times);
        if let Some(wanted) = &self.wanted {
            lost.retain(|&element| wanted[element]);
        }
        let lost: Vec<_> = lost.into_iter().map(|at| suite.elements.names[at].to_owned()).collect();
        let keeps_faults = self.wanted.is_none();
        let fault =
            if keeps_faults { lacking(&suite.faults, &answer.tests, 1).pop() } else { None };
        match lost.first().map(String::as_str).or(fault.map(|at| &suite.faults.names[at])) {
            Some(name) if answer.promises_cover => Err(Error::Lost(name.to_owned())),
            _ => Ok(lost),
        }
    }
}

/// The things that `tests` have fewer than `times` times, although other tests have them.
fn lacking(things: &Incidence, tests: &[u32], times: u32) -> Vec<usize> {
    let mut counts = vec![0; things.names.len()];
    tests.iter().flat_map(|&test| &things.sets[test]).for_each(|&at| counts[at as usize] += 1);
    let mut short: Vec<_> = (0..counts.len()).filter(|&at| counts[at] < times).collect();
    if !short.is_empty() {
        let available = things.sets.counts(counts.len());
        short.retain(|&at| counts[at] < available[at]);
    }
    short
}

fn flags(elements: &Incidence, names: &[String]) -> Result<Vec<bool>> {
    let mut flags = vec![false; elements.names.len()];
    for name in names {
        flags[elements.names.find(name).ok_or_else(|| Error::Uncovered(name.clone()))?] = true;
    }
    Ok(flags)
}
