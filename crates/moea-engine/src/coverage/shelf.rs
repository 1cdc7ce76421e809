use std::ops::Index;

use serde::{Deserialize, Serialize};

/// Values that many targets or suites share. Unlike an `Arc`, each is once in a checkpoint.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Shelf<T> {
    /// Each value with the number of its holders.
    places: Vec<Option<(T, usize)>>,
    free: Vec<Place>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Place(u32);

impl<T> Shelf<T> {
    pub fn new() -> Self {
        Self { places: Vec::new(), free: Vec::new() }
    }

    /// Stores a value, which the caller holds.
    pub fn add(&mut self, value: T) -> Place {
        let place = self.free.pop().unwrap_or_else(|| {
            self.places.push(None);
            Place(self.places.len() as u32 - 1)
        });
        self.places[place.0 as usize] = Some((value, 1));
        place
    }

    pub fn hold(&mut self, place: Place) -> Place {
        if let Some((_, holders)) = &mut self.places[place.0 as usize] {
            *holders += 1;
        }
        place
    }

    /// The value goes with its last holder.
    pub fn release(&mut self, place: Place) {
        let entry = &mut self.places[place.0 as usize];
        match entry {
            Some((_, holders @ 2..)) => *holders -= 1,
            _ => {
                *entry = None;
                self.free.push(place);
            }
        }
    }

    /// Makes `held` hold `place` instead.
    pub fn replace(&mut self, held: &mut Place, place: Place) {
        self.hold(place);
        self.release(std::mem::replace(held, place));
    }
}

impl<T> Index<Place> for Shelf<T> {
    type Output = T;

    fn index(&self, place: Place) -> &T {
        &self.places[place.0 as usize].as_ref().expect("a place that is held has its value").0
    }
}
