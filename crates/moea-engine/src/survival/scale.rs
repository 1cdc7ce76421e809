//! The scale on which the points of a front are compared.

use core_metrics::Points;

use crate::math::min;

/// An objective's scale reaches at most this many times as far as the bulk of the front does.
const MOST_REACH: f64 = 10.0;

/// The front within the unit cube, with values far beyond its bulk at 1.
///
/// Where an objective has a pole, its full range would make all ordinary points look alike.
pub(crate) fn unit_front(front: &Points) -> Points {
    let objectives = front.objectives();
    let mut values = front.clone().into_flat();
    for (objective, &bounds) in front.bounds().iter().enumerate() {
        let Some(bulk) = narrow_bulk(front, objective, bounds) else { continue };
        let (lowest, limit) = (bounds.0, bounds.0 + MOST_REACH * bulk);
        for value in values.iter_mut().skip(objective).step_by(objectives) {
            // Such a front ends flat, so its best point needs a head start to be kept.
            *value = if *value == lowest { lowest - bulk } else { min(*value, limit) };
        }
    }
    Points::new(objectives, values).as_ref().unwrap_or(front).normalized()
}

/// The range of all but the highest few values of an objective, if that is a small part of its whole range.
fn narrow_bulk(front: &Points, objective: usize, (low, high): (f64, f64)) -> Option<f64> {
    // With many objectives, each is high in only a few points.
    let outliers = front.len() / (4 * front.objectives());
    let near = low + (high - low) / MOST_REACH;
    if front.column(objective).filter(|&value| value >= near).count() > outliers {
        return None;
    }
    let mut values: Vec<f64> = front.column(objective).collect();
    let (_, edge, _) = values.select_nth_unstable_by(front.len() - 1 - outliers, f64::total_cmp);
    Some(*edge - low).filter(|&bulk| bulk > 0.0)
}
