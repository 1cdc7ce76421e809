use serde::{Deserialize, Serialize};

/// An account that has more gains and more evaluations than these keeps only the latest.
const MEMORY: (f64, f64) = (12.0, 24.0);

/// What each of several choices has lately gained for its evaluations.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Payoffs {
    accounts: Vec<Account>,
    evaluations: f64,
}

/// An imaginary `gain`, at this `price` in evaluations for each. Because of it a choice that never pays
/// is still tried, ever more rarely. While none pays, they share the evaluations as they do these gains.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Hope {
    pub gain: f64,
    pub price: f64,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Account {
    hope: Hope,
    gained: f64,
    spent: f64,
    /// The evaluations since its last gain. They soon show that a choice has run dry.
    dry: f64,
}

impl Payoffs {
    pub fn new(hopes: impl IntoIterator<Item = Hope>) -> Self {
        let account = |hope| Account { hope, gained: 0.0, spent: 0.0, dry: 0.0 };
        Self { accounts: hopes.into_iter().map(account).collect(), evaluations: 0.0 }
    }

    /// The possible choice whose gains are cheapest, if the evaluations `planned` for it bring none.
    pub fn best(
        &self,
        is_possible: impl Fn(usize) -> bool,
        planned: impl Fn(usize) -> f64,
    ) -> usize {
        let possible = self.accounts.iter().enumerate().filter(|&(choice, _)| is_possible(choice));
        let prices = possible.map(|(choice, Account { hope, gained, spent, dry })| {
            let average = (spent + hope.price * hope.gain + planned(choice)) / (gained + hope.gain);
            (choice, average.max(dry / (1.0 + hope.gain)))
        });
        prices.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(choice, _)| choice)
    }

    /// Counts one evaluation. All accounts fade, and ever more slowly, as gains grow rare.
    pub fn record(&mut self, choice: usize, gain: f64) {
        self.evaluations += 1.0;
        let kept = 1.0 - 1.0 / (100.0 + self.evaluations);
        for account in &mut self.accounts {
            account.scale(kept);
            account.dry *= kept;
        }
        let account = &mut self.accounts[choice];
        account.gained += gain;
        account.spent += 1.0;
        account.dry = if gain > 0.0 { 0.0 } else { account.dry + 1.0 };
        account.scale((MEMORY.0 / account.gained).max(MEMORY.1 / account.spent).min(1.0));
    }
}

impl Account {
    fn scale(&mut self, factor: f64) {
        self.gained *= factor;
        self.spent *= factor;
    }
}
