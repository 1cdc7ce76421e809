//! The pages, pictures and tables of a study, a ranking and a replay.

use std::cmp::Reverse;

use sbst_report::{Plot, Report, Table};
use sbst_traits::figure;

use crate::ranking::{Ranked, Ranking, RankingScore};
use crate::{ReplayScore, Replayed, SubjectResult, Tuned};

/// Without zeros at the end, since most scores are counts.
fn cell(number: f64) -> String {
    figure(number).to_string()
}

impl Tuned {
    /// One page with the summary, the picture and all subjects.
    pub fn report(&self) -> Report {
        let mut page = Report::new("A tuning study");
        page.text(self).text("The best suite's score is partly luck. The held-out gain is not.");
        page.plot(self.plot()).table(self.table(usize::MAX));
        page
    }

    /// Where the trials went.
    pub fn plot(&self) -> Plot {
        let trials: Vec<_> = self.subjects.iter().map(|subject| subject.trials as f64).collect();
        let most_first = crate::ranking::descending(&trials).into_iter().map(|at| trials[at]);
        let (count, even) = (trials.len() as f64, self.trials as f64 / trials.len() as f64);
        Plot::new("Where the trials went", "subjects, the most tried first", "trials")
            .points("this study", (1..).map(f64::from).zip(most_first))
            .baseline("an even share", [(1.0, even), (count, even)])
    }

    /// At most `rows` subjects: first those that leave their default, and then by their trials.
    pub fn table(&self, rows: usize) -> Table {
        let mut subjects: Vec<_> = self.subjects.iter().collect();
        subjects.sort_by_key(|subject| (subject.changes.is_empty(), Reverse(subject.trials)));
        let row = |subject: &SubjectResult| {
            let changes = subject.changes.iter().map(|(name, value)| format!("{name}={value}"));
            [
                subject.subject.clone(),
                subject.trials.to_string(),
                subject.default_score.map(cell).unwrap_or_default(),
                subject.held_out_gain.map(cell).unwrap_or_default(),
                subject.best_score.map(cell).unwrap_or_default(),
                Vec::from_iter(changes).join(" "),
                subject.reason.clone(),
            ]
        };
        let header =
            ["subject", "trials", "default", "held-out gain", "best suite", "changes", "why"];
        Table::new(header, subjects.into_iter().take(rows).map(row))
    }
}

impl Ranking {
    /// One page with the rankers' scores and the whole order.
    pub fn report(&self) -> Report {
        let mut page = Report::new("Which classes to tune");
        page.text(self);
        if let Some((caption, table)) = self.score_table() {
            page.plot(self.plot()).text(caption).table(table);
        }
        page.heading("Order").table(self.table(usize::MAX));
        page
    }

    /// How soon each ranker that was scored reaches the gain.
    pub fn plot(&self) -> Plot {
        let axes = ["share of the classes tuned (%)", "share of all gain (%)"];
        let mut plot = Plot::new("Cumulative Tuning Gain", axes[0], axes[1]);
        for RankingScore { name, curve, .. } in &self.scores {
            let point = |(tuned, share)| (100.0 * tuned as f64 / curve.len() as f64, 100.0 * share);
            plot = plot.line(name, [0.0].into_iter().chain(curve.clone()).enumerate().map(point));
        }
        plot
    }

    /// The first `rows` subjects, with the numbers that are known.
    pub fn table(&self, rows: usize) -> Table {
        let mut header = vec!["place", "subject"];
        if let Some(first) = self.order.first() {
            header.extend(first.predicted_gain.map(|_| "predicted gain"));
            header.extend(first.branches.map(|_| "branches"));
        }
        let row = |(ranked, place): (&Ranked, usize)| {
            let mut cells = vec![place.to_string(), ranked.subject.clone()];
            cells.extend(ranked.predicted_gain.map(cell));
            cells.extend(ranked.branches.map(cell));
            cells
        };
        Table::new(header, self.order.iter().zip(1..=rows).map(row))
    }

    /// A caption, and the rankers' scores, if they were scored.
    pub fn score_table(&self) -> Option<(String, Table)> {
        let splits = self.scores.first()?.splits;
        let row = |score: &RankingScore| {
            let cutoff = format!("{:.0}%", 100.0 * score.cutoff(0.95));
            [
                score.name.clone(),
                format!("{:.3}", score.auc_ratio),
                format!("{:.3}", score.ncg),
                cutoff,
            ]
        };
        let header = ["ranker", "AUC ratio", "NCG at 20%", "cut-off for 95%"];
        let caption = format!("Medians on held-out classes, over {splits} splits:");
        Some((caption, Table::new(header, self.scores.iter().map(row))))
    }
}

impl Replayed {
    /// One page with the picture and the table.
    pub fn report(&self) -> Report {
        let mut page = Report::new("Tuning strategies on recorded runs");
        page.text(self).plot(self.plot()).table(self.table());
        page
    }

    /// Each strategy's gain by budget.
    pub fn plot(&self) -> Plot {
        let mut plot = Plot::new("Gain by budget", "trials", "mean gain on held-out seeds");
        for scores in self.scores.chunk_by(|a, b| a.strategy == b.strategy) {
            let mut points: Vec<_> =
                scores.iter().map(|score| (score.budget, score.mean)).collect();
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            plot = plot.line(&scores[0].strategy, [(0.0, 0.0)].into_iter().chain(points));
        }
        plot
    }

    /// A row for each strategy and budget.
    pub fn table(&self) -> Table {
        let row = |score: &ReplayScore| {
            let gains = [score.mean, score.error, score.median, score.best_suites].map(cell);
            [score.strategy.clone(), score.budget.to_string()].into_iter().chain(gains)
        };
        let header = ["strategy", "trials", "mean gain", "error", "median", "best suites"];
        Table::new(header, self.scores.iter().map(row))
    }
}
