//! Quick covers.

use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;

use crate::search::{Matrix, Meter, Ranked};

/// What a row still needs, and what it pays for that. One cache line serves both.
#[derive(Clone, Copy)]
struct Offer {
    need: u32,
    price: f32,
}

/// Takes the column with the lowest cost for each short row, net of those rows' prices, until no
/// row is short (Caprara, Fischetti and Toth). Then drops the spare ones.
pub fn cover(matrix: &Matrix, meter: &mut Meter<'_>) -> Vec<u32> {
    let offer = |(&need, &price): (&u32, &f64)| Offer { need, price: price as f32 };
    let mut offers: Vec<_> = matrix.demands.iter().zip(&matrix.prices).map(offer).collect();
    let mut rank = |column: u32, offers: &[Offer]| {
        let (mut short, mut income) = (0, 0.0);
        for &row in &matrix.columns[column] {
            let offer = offers[row as usize];
            short += u32::from(offer.need > 0);
            income += offer.price;
        }
        meter.spend(matrix.columns[column].len() + 20);
        let (net, short) = (matrix.costs[column as usize] - f64::from(income), f64::from(short));
        let score = if net > 0.0 { -net / short } else { -net * short };
        (short > 0.0).then_some(Ranked { score, column })
    };
    let mut heap: BinaryHeap<_> = matrix.all_columns().filter_map(|c| rank(c, &offers)).collect();
    let (mut chosen, mut short) = (Vec::new(), matrix.height());
    // Scores only fall, so one that has held up is still the best.
    while short > 0
        && let Some(mut top) = heap.peek_mut()
    {
        match rank(top.column, &offers) {
            Some(now) if now.score < top.score => *top = now,
            Some(_) => {
                let column = PeekMut::pop(top).column;
                chosen.push(column);
                for &row in &matrix.columns[column] {
                    let offer = &mut offers[row as usize];
                    short -= usize::from(offer.need == 1);
                    offer.need = offer.need.saturating_sub(1);
                    offer.price = if offer.need == 0 { 0.0 } else { offer.price };
                }
            }
            None => drop(PeekMut::pop(top)),
        }
    }
    drop_spare(matrix, &mut chosen, |_| true);
    chosen
}

/// Removes the columns that no row needs and that `may_go`, the dearest first.
pub fn drop_spare(matrix: &Matrix, chosen: &mut Vec<u32>, may_go: impl Fn(u32) -> bool) {
    let mut surplus: Vec<_> = matrix.demands.iter().map(|&demand| -(demand as i32)).collect();
    let rows = |column: u32| matrix.columns[column].iter().map(|&row| row as usize);
    chosen.iter().flat_map(|&column| rows(column)).for_each(|row| surplus[row] += 1);
    let cost = |column: u32| matrix.costs[column as usize];
    chosen.sort_unstable_by(|&a, &b| cost(b).total_cmp(&cost(a)).then(b.cmp(&a)));
    chosen.retain(|&column| {
        let is_spare = may_go(column) && rows(column).all(|row| surplus[row] > 0);
        if is_spare {
            rows(column).for_each(|row| surplus[row] -= 1);
        }
        !is_spare
    });
}
