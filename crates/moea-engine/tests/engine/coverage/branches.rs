use proptest::prelude::*;

use super::*;

type Comparison<T> = (fn(T, T) -> Branch, fn(&T, &T) -> bool);

fn comparisons<T: Operand>() -> [Comparison<T>; 6] {
    [
        (Branch::equal, T::eq),
        (|a, b| !Branch::equal(a, b), T::ne),
        (Branch::less, T::lt),
        (Branch::less_or_equal, T::le),
        (Branch::greater, T::gt),
        (Branch::greater_or_equal, T::ge),
    ]
}

#[test]
fn an_integer_distance_is_the_least_change_that_gives_the_outcome() {
    for (branch, holds) in comparisons::<i32>() {
        for (a, b) in (-4..=4).flat_map(|a| (-4..=4).map(move |b| (a, b))) {
            for outcome in [true, false] {
                let changes = (-20..=20).filter(|change| holds(&(a + change), &b) == outcome);
                let least = changes.map(i32::abs).min().unwrap();
                assert_eq!(branch(a, b).distance_to(outcome), f64::from(least));
            }
        }
    }
}

#[test]
fn only_the_outcome_that_is_taken_has_no_distance() {
    fn check<T: Operand>(values: &[T]) {
        for (branch, holds) in comparisons() {
            for (&a, &b) in values.iter().flat_map(|a| values.iter().map(move |b| (a, b))) {
                let twice = branch(a, b).and(branch(a, b)).or(Branch::flag(false));
                for found in [branch(a, b), twice] {
                    assert_eq!(found.distance_to(holds(&a, &b)), 0.0);
                    assert!(found.distance_to(!holds(&a, &b)).is_normal());
                }
            }
        }
    }
    check(&[f64::NAN, f64::INFINITY, f64::MIN, f64::MAX, 0.0, -0.0, 5e-324]);
    check(&[i128::MIN, i128::MAX, i128::MAX - 1]);
    check(&['a', 'é', char::MAX]);
}

#[test]
fn texts_and_levels_come_nearer_in_order() {
    let texts = ["", "z", "zzzzz", "zzz", "cbz", "cat"].map(|text| Branch::equal_text(text, "cat"));
    assert!(texts[0].distance_to(true) > texts[1].distance_to(true));
    assert!(texts[2..].is_sorted_by(|a, b| a.distance_to(true) > b.distance_to(true)));
    assert_eq!([approach(0, 0.0), approach(0, 3.0), approach(2, f64::INFINITY)], [0.0, 0.75, 3.0]);
    assert!(normalize(-2.0).is_nan());
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn joined_conditions_need_the_least_change_of_both_numbers(a in -5..5i32, b in -5..5i32, either: bool, outcome: bool) {
        let joined = |a, b| {
            let (first, second) = (Branch::within(a, -1, 2), Branch::equal(b, 1));
            if either { first.or(second) } else { first.and(second) }
        };
        let holds = |a, b| if either { (-1..=2).contains(&a) || b == 1 } else { (-1..=2).contains(&a) && b == 1 };
        let changes = (-9..=9i32).flat_map(|x| (-9..=9i32).map(move |y| (x, y)));
        let least = changes.filter(|(x, y)| holds(a + x, b + y) == outcome).map(|(x, y)| x.abs() + y.abs()).min();
        prop_assert_eq!(Some(joined(a, b).distance_to(outcome)), least.map(f64::from));
    }
}
