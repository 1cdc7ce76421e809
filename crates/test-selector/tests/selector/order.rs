//! Orders from history alone.

use test_selector::{History, Past, Run};

use crate::folder_with;

#[test]
fn a_list_has_new_tests_and_classes_and_a_change_moves_its_namesake_up() {
    let mut history = History::default();
    let tests = ["p.TaxTest#a", "p.CartTest#a", "p.CartTest#b", "q.Gone#a"];
    history.add(&tests.map(|test| Run { test, failed: false, seconds: 1.0 }));
    let suite = ["p.TaxTest#a", "p.CartTest", "p.Fresh#a"].map(String::from);
    assert_eq!(history.order_of(&suite, &[]).selected[0], "p.Fresh#a");
    let order = history.order_of(&suite[..2], &["src/Cart.java".into()]);
    assert_eq!(order.selected, ["p.CartTest", "p.TaxTest#a"]);
    assert_eq!(order.total_cost, 3.0);
    assert_eq!(order.within(2.5).unwrap().selected, ["p.CartTest"]);
}

#[test]
fn builds_are_found_without_their_column() {
    let rows = ["1,a,1,failed", "1,b,1,failed", "2,a,1,passed", "2,b,,failed", "2,c,3,skipped"];
    let order = |first: &str| {
        let text = format!("{first},test,time,outcome\n{}", rows.join("\n"));
        History::read([folder_with(&[("runs", &text)]).path().join("runs")]).unwrap().order(&[])
    };
    assert_eq!(order("build"), order("other"));
    assert_eq!((&*order("build").selected[0], order("build").selected.len()), ("b", 3));
}

#[test]
fn any_time_gives_a_priority() {
    for seconds in [f64::NAN, -1.0, 0.0, 1e300, f64::INFINITY] {
        let mut past = Past::default();
        past.add(true, seconds);
        assert!(past.priority(seconds.min(1.0)).is_normal() && past.failed_last(), "{seconds}");
    }
}
