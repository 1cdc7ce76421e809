//! Results in words.

use sbst_traits::{figure, some_of};

use crate::{Front, Input, Reason, Selection, Share};

impl Input {
    /// Where the files disagree, and what follows from that.
    pub fn notes(&self) -> Vec<String> {
        let mismatches = &self.mismatches;
        let unknown = self.changed.as_ref().map_or(&[][..], |changed| &changed.unknown);
        let lists = [
            (&mismatches.without_coverage[..], "tests without coverage data always run"),
            (&mismatches.without_cost, "tests without a recorded cost always run"),
            (
                &mismatches.cannot_fail,
                "tests that were skipped or expected to fail replace no other",
            ),
            (&mismatches.removed, "tests that are not in the list of the suite are left out"),
            (&mismatches.uncovered, "no remaining test covers"),
            (&mismatches.unknown_in_faults, "the fault matrix has rows that match no single test"),
            (&mismatches.unfound_faults, "no test finds the faults"),
            (unknown, "any test may depend on these changed files, unless they are ignored"),
        ];
        let filled = lists.into_iter().filter(|(names, _)| !names.is_empty());
        let mut notes: Vec<_> =
            filled.map(|(names, what)| format!("{what}: {}", some_of(names))).collect();
        notes.extend(self.doubts.iter().cloned());
        if self.changed.as_ref().is_some_and(|changed| changed.units.is_empty())
            && unknown.is_empty()
        {
            notes.push("no test covers anything that has changed".into());
        }
        notes
    }
}

impl Selection {
    /// What is selected, what it keeps, and how good it is known to be, as a sentence on each line.
    pub fn summary(&self) -> String {
        let Selection { cost, total_cost, elements, faults, stop, .. } = *self;
        let mut lines = vec![format!(
            "{} of {} tests, costing {} of {} ({:.1}%).",
            self.selected.len(),
            self.tests.len(),
            figure(cost),
            figure(total_cost),
            100.0 * Share { kept: cost, total: total_cost }.fraction()
        )];
        let shares = [("Elements covered", elements), ("Past faults", faults)];
        let known = shares.into_iter().filter(|(_, share)| share.total > 0.0);
        lines.extend(known.map(|(name, share)| format!("{name}: {share}.")));
        if !self.lost.is_empty() {
            lines.push(format!("Not covered: {}.", some_of(&self.lost)));
        }
        let gap = 100.0 * self.gap().unwrap_or_default();
        let has = |is_it: fn(&Reason) -> bool| self.tests.iter().any(|test| is_it(&test.reason));
        lines.extend(match (self.optimal, self.lower_bound, self.upper_bound) {
            _ if has(|reason| matches!(reason, Reason::UnknownChange { .. })) => Some(
                "Everything runs, because the coverage cannot show what the change leaves alone."
                    .into(),
            ),
            _ if has(|reason| matches!(reason, Reason::TouchesChange { .. })) => Some(
                "These tests ran the changed code when the coverage was measured. A report \
                 cannot show every dependency; `sbst test` records more."
                    .into(),
            ),
            (true, Some(_), _) => Some("Proven: no cheaper suite does the same.".into()),
            (true, ..) => Some("Proven: nothing within the limit keeps more.".into()),
            (_, Some(bound), _) => Some(format!(
                "At most {gap:.2}% could still be saved (lower bound {}); stopped because {stop}.",
                figure(bound)
            )),
            (.., Some(_)) => {
                Some(format!("At most {gap:.2}% from the best; stopped because {stop}."))
            }
            _ => None,
        });
        lines.join("\n")
    }
}

impl Front {
    /// How many trade-offs there are, and what the whole suite has.
    pub fn summary(&self) -> String {
        format!(
            "{} trade-offs{}, with a hypervolume of {:.4}. The whole suite: cost {}, elements {}, \
             faults {}.",
            self.points.len(),
            if self.exact { " (proven to be all)" } else { "" },
            self.hypervolume(),
            figure(self.total_cost),
            figure(self.total_elements),
            figure(self.total_faults)
        )
    }
}
