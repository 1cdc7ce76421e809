//! The graphs of small methods.

use java_metrics::flow::{self, Flow, Graph, Shape};
use java_model::{Model, Sources};

use crate::{check, measure};

fn flows(body: &str) -> Vec<Flow> {
    let texts = vec![("A.java".into(), format!("class A {{ void f() {{ {body} }} }}"))];
    let model = Model::load(Sources { texts, ..Sources::default() }).unwrap();
    flow::graphs(model.class_syntax(model.find_class("A").unwrap()).unwrap())
}

/// Each edge is written as its blocks around the first letter of its kind.
#[track_caller]
fn assert_graph(body: &str, edges: &str, branches: usize, complexity: usize) {
    let flow = flows(body).remove(0);
    let found = flow.graph.raw_edges().iter().map(|edge| {
        let kind = format!("{:?}", edge.weight).to_lowercase();
        format!("{}{}{}", edge.source().index(), &kind[..1], edge.target().index())
    });
    let mut found: Vec<_> = found.collect();
    found.sort();
    assert_eq!(
        (found.join(" ").as_str(), flow.branches, flow.complexity),
        (edges, branches, complexity),
        "{body}"
    );
}

#[test]
fn straight_code_is_one_block() {
    assert_graph("", "0n1", 0, 1);
    assert_graph("a(); int b = 1; synchronized (c) { d(); } return;", "0n1", 0, 1);
    assert_graph("return; if (a) dead();", "0n1", 0, 1);
}

#[test]
fn conditions_short_circuit() {
    assert_graph("if (a) b(); else c();", "0f2 0t1 1n3 2n3", 2, 2);
    assert_graph("if (a && !b || c > 1) d();", "0f2 0t1 1f3 1t2 2f4 2t3 3n4", 6, 4);
    assert_graph("x = a ? b : c;", "0f2 0t1 1n3 2n3 3n4", 2, 2);
    assert_graph("x = a < b;", "0f2 0t1 1n3 2n3 3n4", 2, 2);
    assert_graph("assert a;", "0f1 0t2 1e2", 2, 2);
}

#[test]
fn loops_take_their_jumps() {
    assert_graph(
        "for (i = 0; a; i++) { if (b) continue; c(); }",
        "0n1 1f6 1t2 2f4 2t3 3n5 4n5 5n1",
        4,
        3,
    );
    assert_graph("do a(); while (b);", "0f1 0t0", 2, 2);
    assert_graph("while (true) { if (a) break; }", "0f0 0t1 1n2", 2, 2);
    assert_graph("for (;;) a();", "0n0", 0, 1);
    assert_graph(
        "out: while (a) while (b) { if (c) break out; continue out; }",
        "0f5 0t1 1f0 1t2 2f4 2t3 3n5 4n0",
        6,
        4,
    );
    assert_graph("block: { if (a) break block; b(); } c();", "0f2 0t1 1n3 2n3 3n4", 2, 2);
}

#[test]
fn switches_fall_through_unless_they_have_arrows() {
    assert_graph(
        "switch (a) { case 1: case 2: b(); case 3: c(); break; }",
        "0c1 0c2 0c3 1n2 2n3",
        3,
        3,
    );
    assert_graph("switch (a) { case 1: b(); };", "0c1 0c2 1n2", 2, 2);
    assert_graph("switch (a) { case 1 -> b(); default -> c(); }", "0c1 0c2 1n3 2n3", 2, 2);
    assert_graph(
        "x = switch (a) { case A -> 1; case B -> { yield 2; } };",
        "0c1 0c2 1n3 2n3 3n4",
        2,
        2,
    );
    assert_graph(
        "switch (a) { case B b when c -> d(); case C c -> e(); }",
        "0c1 0c3 1f3 1t2 2n4 3n4",
        4,
        3,
    );
}

#[test]
fn a_switch_with_case_null_is_exhaustive() {
    assert_graph("switch (a) { case null -> b(); case A -> c(); }", "0c1 0c2 1n3 2n3", 2, 2);
}

#[test]
fn exceptions_reach_handlers_and_pass_through_finally() {
    assert_graph("try { a(); } catch (E e) { b(); } c();", "0e1 0n2 1n2 2n3", 0, 2);
    assert_graph("try { throw a; } catch (E e) { }", "0e1 0e2 1n2", 0, 2);
    assert_graph("try { throw a; } catch (Throwable e) { }", "0e1 1n2", 0, 2);
    assert_graph(
        "try { if (a) return; } finally { b(); } c();",
        "0e2 0f2 0t1 1e2 1n2 2e4 2n3 2n4 3n4",
        2,
        2,
    );
    assert_graph(
        "try { try { a(); } finally { b(); } } catch (Throwable e) { }",
        "0e3 0n1 1e2 1n2 2e3 2n4 3n4",
        0,
        2,
    );
}

#[test]
fn a_lambda_has_a_graph_of_its_own() {
    let branches: Vec<_> =
        flows("run(() -> { if (a) run(() -> b || c); });").iter().map(|it| it.branches).collect();
    assert_eq!(branches, [0, 2, 4]);
}

#[test]
fn a_class_sums_up_its_graphs() {
    let text = format!(
        "abstract class A {{ int x = a ? 1 : 2, y = 3; abstract void none(); void f() {{ {} }} }} interface I {{ }}",
        "if (a) b();".repeat(11)
    );
    let metrics = measure(&[&text]);
    check(
        &metrics,
        "A",
        "sum_num_cfs=2 branches=24 avg_cc=7 std_cc=5 per_cc10=50 min_vertices=4 max_vertices=23 max_edges=33",
    );
    check(&metrics, "I", "sum_num_cfs=0 avg_cc=0 avg_radius=0");
}

#[test]
fn a_long_cycle_has_its_known_spectrum() {
    let nodes = 1001;
    let shape = Shape::of(&cycle(nodes));
    let angle = std::f64::consts::PI / f64::from(nodes);
    for (found, expected) in [
        (shape.largest_eigenvalue, 1.0 + angle.cos()),
        (shape.second_eigenvalue, 1.0 + angle.cos()),
        (shape.algebraic_connectivity, 2.0 - 2.0 * (2.0 * angle).cos()),
    ] {
        assert!((found - expected).abs() < 1e-7, "{found} is not {expected}");
    }
    assert_eq!((shape.radius, shape.center_size, shape.node_connectivity), (500.0, 1001.0, 2.0));
}

#[test]
fn cuts_below_the_least_degree_are_found() {
    let clique = |from: u32| (from..from + 6).flat_map(move |a| (from..a).map(move |b| (a, b)));
    for (second, links, expected) in [
        (6, &[(0, 6), (0, 7), (1, 8)][..], (3.0, 2.0)),
        (6, &[(0, 6), (1, 7), (2, 8), (3, 9)], (4.0, 4.0)),
        (3, &[], (5.0, 3.0)),
        (0, &[], (5.0, 5.0)),
    ] {
        for turn in 0..second + 6 {
            let node = |it| (it + turn) % (second + 6);
            let edges = clique(0).chain(clique(second)).chain(links.iter().copied());
            let graph = Graph::from_edges(edges.map(|(a, b)| (node(a), node(b), flow::Edge::Next)));
            let shape = Shape::of(&graph);
            assert_eq!((shape.edge_connectivity, shape.node_connectivity), expected);
        }
    }
}

#[test]
fn handlers_hold_a_try_together() {
    let body = format!("try {{ {} }} {}", "if (a) b();".repeat(40), "catch (E e) { }".repeat(4));
    let shape = Shape::of(&flows(&body)[0].graph);
    assert_eq!((shape.edge_connectivity, shape.node_connectivity), (6.0, 5.0));
}

fn cycle(nodes: u32) -> Graph {
    Graph::from_edges((0..nodes).map(|it| (it, (it + 1) % nodes, flow::Edge::Next)))
}
