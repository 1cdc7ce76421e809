//! What `sbst select` says to a person.

use sbst_traits::some_of;
use test_selector::{Decision, Front, Input, Reason, Selection, Share, TradeOff};

use crate::output::table;

/// Longer lists are cut to this many rows.
const ROWS: usize = 20;
pub const DECISION_HEADER: [&str; 4] = ["#", "test", "cost", "why"];
pub const POINT_HEADER: [&str; 4] = ["cost", "tests", "elements", "faults"];

/// Where the files disagree, and what follows from that.
pub fn notes(input: &Input) -> Vec<String> {
    let mismatches = &input.mismatches;
    let unknown = input.changed.as_ref().map_or(&[][..], |changed| &changed.unknown);
    // For a change, they tell which tests were edited.
    let own_files = if input.changed.is_none() { input.measured_test_files() } else { Vec::new() };
    let lists = [
        (&own_files[..], "each test is needed for its own lines, unless the coverage omits"),
        (&mismatches.without_coverage, "tests without coverage data always run"),
        (&mismatches.without_cost, "tests without a recorded cost always run"),
        (&mismatches.cannot_fail, "tests that were skipped or expected to fail replace no other"),
        (&mismatches.removed, "tests that are not in --suite are left out"),
        (&mismatches.uncovered, "no remaining test covers"),
        (&mismatches.unknown_in_faults, "the fault matrix has rows that match no single test"),
        (&mismatches.unfound_faults, "no test finds the faults"),
        (unknown, "any test may depend on these changed files (see --ignore)"),
    ];
    let filled = lists.into_iter().filter(|(names, _)| !names.is_empty());
    let mut notes: Vec<_> =
        filled.map(|(names, what)| format!("{what}: {}", some_of(names))).collect();
    if input.changed.as_ref().is_some_and(|changed| changed.units.is_empty()) && unknown.is_empty()
    {
        notes.push("no test covers anything that has changed".into());
    }
    notes
}

pub fn summary(selection: &Selection) -> Vec<String> {
    let Selection { cost, total_cost, elements, faults, stop, .. } = *selection;
    let mut lines = vec![format!(
        "{} of {} tests, costing {} of {} ({:.1}%).",
        selection.selected.len(),
        selection.tests.len(),
        number(cost),
        number(total_cost),
        100.0 * Share { kept: cost, total: total_cost }.fraction()
    )];
    let shares = [("Elements covered", elements), ("Past faults", faults)];
    let known = shares.into_iter().filter(|(_, share)| share.total > 0.0);
    lines.extend(known.map(|(name, share)| format!("{name}: {share}.")));
    if !selection.lost.is_empty() {
        lines.push(format!("Not covered: {}.", some_of(&selection.lost)));
    }
    let gap = 100.0 * selection.gap().unwrap_or_default();
    let has = |is_it: fn(&Reason) -> bool| selection.tests.iter().any(|test| is_it(&test.reason));
    lines.extend(match (selection.optimal, selection.lower_bound, selection.upper_bound) {
        _ if has(|reason| matches!(reason, Reason::UnknownChange { .. })) => {
            Some("Everything runs, because the coverage cannot place a change.".into())
        }
        _ if has(|reason| matches!(reason, Reason::TouchesChange { .. })) => {
            Some("These are all the tests that cover the change; --times 1 picks fewer.".into())
        }
        (true, Some(_), _) => Some("Proven: no cheaper suite does the same.".into()),
        (true, ..) => Some("Proven: nothing within the limit keeps more.".into()),
        (_, Some(bound), _) => Some(format!(
            "At most {gap:.2}% could still be saved (lower bound {}); stopped because {stop}.",
            number(bound)
        )),
        (.., Some(_)) => Some(format!("At most {gap:.2}% from the best; stopped because {stop}.")),
        _ => None,
    });
    lines
}

pub fn decisions(tests: &[Decision]) -> impl Iterator<Item = [String; 4]> {
    (1..).zip(tests).map(|(place, decision): (usize, _)| {
        let place = if decision.selected { place.to_string() } else { "out".into() };
        [place, decision.test.clone(), number(decision.cost), decision.reason.to_string()]
    })
}

pub fn selection(selection: &Selection, lists_all: bool) -> String {
    let selected = selection.selected.len();
    let shown = if lists_all { selection.tests.len() } else { selected.min(ROWS) };
    let mut parts = Vec::new();
    parts.extend((shown > 0).then(|| table(DECISION_HEADER, decisions(&selection.tests[..shown]))));
    parts
        .extend((shown < selected).then(|| format!("{} more; --why lists all.", selected - shown)));
    parts.push(summary(selection).join("\n"));
    parts.join("\n\n")
}

/// At most `count` points, from the first to the last.
pub fn points(front: &Front, count: usize) -> impl Iterator<Item = [String; 4]> {
    let (all, count) = (front.points.len(), count.min(front.points.len()));
    (0..count).map(move |index| {
        let TradeOff { tests, cost, elements, faults, .. } =
            &front.points[index * (all - 1) / (count - 1).max(1)];
        [number(*cost), tests.len().to_string(), number(*elements), number(*faults)]
    })
}

pub fn front_summary(front: &Front) -> String {
    format!(
        "{} trade-offs{}, with a hypervolume of {:.4}. The whole suite: cost {}, elements {}, \
         faults {}.",
        front.points.len(),
        if front.exact { " (proven to be all)" } else { "" },
        front.hypervolume(),
        number(front.total_cost),
        number(front.total_elements),
        number(front.total_faults)
    )
}

pub fn front(front: &Front) -> String {
    let rows = table(POINT_HEADER, points(front, ROWS));
    format!("{rows}\n\n{}\n--json has the tests of each.", front_summary(front))
}

/// With three decimals, or more where those would show nothing, and no zeros at the end.
fn number(value: f64) -> String {
    let decimals = if value > 0.0 && value < 0.01 { 6 } else { 3 };
    format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.').to_owned()
}
