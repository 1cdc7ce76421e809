use rand::seq::SliceRandom;

use crate::SearchRng;
use crate::member::Member;

/// Selects parents: each is the [fittest](Member::fitter_than) of a few members.
///
/// The entrants are dealt from a shuffled deck, as in Deb's NSGA-II, so each member enters equally often.
#[derive(Debug, Clone)]
pub struct Tournament<'a> {
    deck: Vec<&'a Member>,
    dealt: usize,
    entrants: usize,
}

impl<'a> Tournament<'a> {
    /// Tournaments among `members`. With one entrant, selection is random.
    pub fn new(members: &'a [Member], entrants: usize) -> Self {
        Self { deck: members.iter().collect(), dealt: members.len(), entrants }
    }

    /// The winner of the next tournament.
    ///
    /// # Panics
    ///
    /// If there are no members.
    #[inline]
    pub fn winner(&mut self, rng: &mut SearchRng) -> &'a Member {
        let mut best = self.deal(rng);
        for _ in 1..self.entrants {
            let rival = self.deal(rng);
            best = std::hint::select_unpredictable(rival.fitter_than(best), rival, best);
        }
        best
    }

    #[inline]
    fn deal(&mut self, rng: &mut SearchRng) -> &'a Member {
        if self.dealt == self.deck.len() {
            self.deck.shuffle(rng);
            self.dealt = 0;
        }
        self.dealt += 1;
        self.deck[self.dealt - 1]
    }
}
