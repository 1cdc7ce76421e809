//! Plots, tables and pages from ordinary, empty and awkward data.

use sbst_report::{Atlas, Map, Plot, Report, Table};

const NAME: &str = "Outer$Inner$1<T> & \"co\" </svg><script>";
const NO_SERIES: [(&str, [f64; 0]); 0] = [];

/// The text of each `text` element. Parsing proves that the document is well-formed.
fn texts(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let elements = document.descendants().filter(|node| node.has_tag_name("text"));
    elements.map(|node| node.text().unwrap_or("").trim().to_owned()).collect()
}

fn shows(plot: &Plot, text: &str) -> bool {
    texts(&plot.to_svg()).iter().any(|shown| shown == text)
}

fn circles(plot: &Plot) -> Vec<(f64, f64)> {
    let svg = plot.to_svg();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let circles = document.descendants().filter(|node| node.has_tag_name("circle"));
    let number = |node: roxmltree::Node, name| node.attribute(name).unwrap().parse().unwrap();
    circles.map(|node| (number(node, "cx"), number(node, "cy"))).collect()
}

fn every_kind(name: &str, values: &[f64]) -> [Plot; 6] {
    let pairs = || values.iter().map(|&value| (value, value));
    [
        Plot::detection_curves("title", [(name, values)]),
        Plot::boxes("title", "value", [(name, values)]),
        Plot::history("title", "value", 0..values.len(), [(name, values)]),
        Plot::convergence("title", "value", [(name, pairs())]),
        Plot::fronts("title", ["x", "y"], [(name, pairs().map(<[f64; 2]>::from))]),
        Plot::fronts("title", ["x", "y", "z"], [(name, values.iter().map(|&value| [value; 3]))]),
    ]
}

#[test]
fn names_appear_as_typed() {
    for plot in every_kind(NAME, &[0.2, 0.5, 1.0]) {
        assert!(shows(&plot, NAME));
    }
    for plot in every_kind("bell\u{7}\u{ffff}", &[1.0]) {
        assert!(shows(&plot, r"bell\u{7}\u{ffff}"));
    }
}

#[test]
fn a_long_name_keeps_both_ends() {
    let name = format!("start{}end", "界".repeat(5_000));
    for plot in every_kind(&name, &[1.0]) {
        let all = texts(&plot.to_svg()).concat();
        assert!(all.contains("start界") && all.contains("界end") && all.len() < 2_000);
    }
}

#[test]
fn points_lie_where_their_values_say() {
    let ratio = |a: f64, b: f64, c: f64| (b - a) / (c - a);
    let plot = Plot::new("", "", "").points("", [(0.0, 1.0), (1.0, 10.0), (4.0, 100.0)]).log_y();
    let [a, b, c] = circles(&plot)[..] else { panic!("three points were given") };
    assert!(a.0 < c.0 && (ratio(a.0, b.0, c.0) - 0.25).abs() < 0.002);
    assert!(a.1 > c.1 && (ratio(a.1, b.1, c.1) - 0.5).abs() < 0.002);
    assert!(["0", "4", "10", "100"].iter().all(|tick| shows(&plot, tick)));
}

#[test]
fn only_values_beyond_the_whiskers_are_drawn_singly() {
    let plot = |last| Plot::boxes("", "", [("group", [1.0, 2.0, 3.0, 4.0, last])]);
    assert_eq!((circles(&plot(7.0)).len(), circles(&plot(7.5)).len()), (0, 1));
}

#[test]
fn missing_data_is_stated() {
    assert!(shows(&Plot::boxes("", "", NO_SERIES), "No data"));
    assert!(shows(&Plot::boxes("", "", [("group", [f64::NAN])]), "no values"));
    let plot = Plot::history("", "", 0..4, [("", [1.0, 0.0, f64::NAN, f64::INFINITY])]).log_y();
    assert!(shows(&plot, "Beyond what the axes hold: 2 of the values."));
    let plot = Plot::fronts("", ["x", "y"], [("", [vec![1.0], vec![1.0, 2.0]])]);
    assert!(shows(&plot, "Left out for lack of a finite value: 1 of the points."));
}

#[test]
fn any_numbers_give_a_small_well_formed_plot() {
    let awkward =
        [0.0, -1.0, 1.0, 1.0 + 1e-15, 1.0 + 2e-9, 5e-324, 2e-300, 1e300, f64::MIN, f64::NAN];
    let pairs = awkward.iter().flat_map(|&a| awkward.map(|b| vec![a, b]));
    for values in pairs.chain([Vec::new()]) {
        for plot in every_kind("name", &values) {
            for svg in [plot.to_svg(), plot.log_x().log_y().to_svg()] {
                assert!(texts(&svg).contains(&"title".to_owned()), "{values:?}");
                assert!(svg.len() < 50_000 && !svg.contains("NaN"), "{values:?}");
            }
        }
    }
}

#[test]
fn many_points_make_a_small_file() {
    let values: Vec<f64> = (0..200_000).map(|at| f64::from(at).sqrt()).collect();
    for plot in every_kind("name", &values) {
        assert!(plot.to_svg().len() < 250_000);
    }
}

#[test]
fn a_page_escapes_everything_and_loads_nothing() {
    let html = Report::new(NAME)
        .heading(NAME)
        .text(NAME)
        .facts([(NAME, NAME)])
        .table(Table::new([NAME], [[NAME]]))
        .plot(Plot::history(NAME, NAME, [NAME], [(NAME, [1.0])]).note(NAME))
        .to_html();
    assert_eq!(html.matches("Outer$Inner$1&lt;T&gt;").count(), 13);
    assert!(["<script", "src=", "href=", "url("].iter().all(|loader| !html.contains(loader)));
}

#[test]
fn tables_escape_their_cells_and_align_numbers() {
    let table = Table::new(["name", "p"], [vec!["[a|b]_$1--\n", "<0.001"], vec!["é"]]);
    let markdown = r"| name               |       p |
| ------------------ | ------: |
| \[a\|b\]\_\$1--\\n | \<0.001 |
| é                  |         |
";
    assert_eq!(table.to_markdown(), markdown);
    let latex = r"\begin{tabular}{lr}
\toprule
name & p \\
\midrule
{[}a\textbar{}b]\_\$1-{}-\textbackslash{}n & \textless{}0.001 \\
é &  \\
\bottomrule
\end{tabular}
";
    assert_eq!(table.to_latex(), latex);
}

#[test]
fn maps_name_every_point_once_and_draw_only_what_can_be_seen() {
    let points =
        (0..50_000).map(|at| (format!("{NAME}{at};"), [f64::from(at % 10), f64::from(at % 3)]));
    let atlas = Atlas::new(points.chain([("lost".into(), [f64::NAN, 0.0])]), ["x", "y"]);
    let values: Vec<f64> = (0..50_000).map(|at| f64::from(at % 10)).collect();
    let groups = Map::groups(NAME, 0..20, (0..50_000).map(|at| Some(at % 30)));
    let mut page = Report::new("maps");
    let page =
        page.maps(&atlas, [groups]).maps(&atlas, [Map::values("x", &values, &values)]).to_html();
    assert_eq!(
        ["&gt;49999;", "<script", "h0", "lost"].map(|it| page.matches(it).count()),
        [1, 1, 60, 0]
    );
    for label in ["others", "0 to 1", "9"] {
        assert!(page.contains(&format!("</i>{label}</li>")), "{label}");
    }
    assert!(page.find("<script") < page.find("Content-Security-Policy"));
    assert!(!Report::new("no maps").to_html().contains("<script"));
}
