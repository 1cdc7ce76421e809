//! The noiseless BBOB functions, equal to COCO's.
//!
//! A *function* is a simple formula behind transformations that hide its symmetries. An *instance*
//! fixes those: where the optimum lies, its value, and the rotations. A [`Key`] names an instance.
//! Each thread builds an instance when it first meets its key, so a problem is a few plain numbers.

mod functions;
mod instance;
mod matrix;
mod random;

use std::cell::RefCell;
use std::collections::BTreeMap;

use instance::Instance;

/// Building a rotation takes time cubic in this.
pub(super) const MOST_VARIABLES: usize = 200;
/// With more, a seed would pass the modulus of COCO's generator.
pub(super) const MOST_INSTANCES: u32 = 200_000;
/// A thread forgets its instances beyond this many, so that a long study does not fill the memory.
const MOST_KEPT: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    pub function: u8,
    pub instance: u32,
    pub variables: usize,
}

thread_local! {
    static INSTANCES: RefCell<BTreeMap<Key, Instance>> = const { RefCell::new(BTreeMap::new()) };
}

pub(super) fn evaluate(key: Key, x: &[f64]) -> f64 {
    INSTANCES.with_borrow_mut(|instances| {
        if instances.len() > MOST_KEPT {
            instances.clear();
        }
        let instance = instances.entry(key).or_insert_with(|| Instance::new(key));
        functions::excess(key.function, instance, x) + instance.best_value
    })
}

pub(super) fn optimum(key: Key) -> f64 {
    instance::best_value(key)
}
