//! No damage to an input makes its parser panic, nor the work that follows on what it accepted.

use bench_prioritizer::detection::Detector;
use bench_prioritizer::harness::Results;
use bench_prioritizer::{History, Store};
use moea_engine::{Binary, Nsga2, Search};
use qubo_anneal::{Format, SampleSet};
use sbst_io::{Coverage, Csv, Granularity, JunitReport, Patch, Side, Table};
use sbst_traits::Budget;
use test_selector::Changed;
use test_selector::{Files, Runner, Selector};
use tuning_gain::ranking::GainModel;
use tuning_gain::{Parameter, RunsLayout, Space, Study, Subjects, Trial, Tuner, Value};

use crate::mutation::{fuzz, fuzz_text};
use crate::{Folder, gzip, workbook};

/// The samples in a file of `samples/`, between lines of `====`.
macro_rules! samples {
    ($name:literal) => {
        include_str!(concat!("samples/", $name, ".txt")).split("====\n").collect::<Vec<_>>()
    };
}

/// Writes each input to the file `name` of the folder, and calls `accepts` with its path.
fn fuzz_file(
    (folder, name): (&Folder, &str),
    samples: &[impl AsRef<[u8]>],
    mut accepts: impl FnMut(&std::path::Path) -> bool,
) {
    fuzz(samples, |bytes| {
        folder.write(name, bytes);
        accepts(&folder.path(name))
    });
}

fn is_table(path: &std::path::Path) -> bool {
    let read = || {
        let (mut table, [test, cost]) = Table::open(path, ["test", "cost"])?;
        while let Some(row) = table.next_row()? {
            assert!(!row.text(test)?.is_empty());
            assert!(row.optional_number(cost)?.is_none_or(f64::is_finite));
        }
        Ok::<_, sbst_io::ReadError>(())
    };
    read().is_ok()
}

#[test]
fn tables_numbers_and_encodings() {
    let text = "Title\ntest,cost\n\"a,\"\"é\"\"\n\",\"1,234.5\"\nb,-2e1\nc,NA\nTotal,1214.5\n";
    let samples = [
        text.into(),
        gzip(text.as_bytes()),
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        b"cost;test\r\n1.234,5;caf\xe9\r\n;\r\n1'000;b\r\n".to_vec(),
    ];
    fuzz_file((&Folder::with(&[]), "table"), &samples, is_table);
}

#[test]
fn instances_and_their_options() {
    use isa_pilot::{Dataset, Goal, Options};
    let metadata = "instances,source,feature_a,algo_b,algo_c\nx,s,1,2,3\ny,t,,0.5,1\nx,t,2,NA,1\n";
    let folder = Folder::with(&[
        ("metadata.csv", metadata),
        ("features.csv", "class,a\nx,1\ny,2\n"),
        ("rows", "1,2"),
    ]);
    let (data, features) =
        (Dataset::read(folder.path("metadata.csv")).unwrap(), folder.path("features.csv"));
    fuzz_file(
        (&folder, "table"),
        &[metadata, "technique,subject,value\nb,x,1\nb,x,2\nc,y,3\n"],
        |path| Dataset::read(path).is_ok() | Dataset::join(&features, path).is_ok(),
    );
    let options = [
        r#"{"perf":{"MaxPerf":1,"epsilon":0.2},"pythia":{"classifier":"svm"},"sifted":{"K":3}}"#,
        r#"{"selvars":{"smallscaleflag":true,"smallscale":0.5,"algos":["b"]}}"#,
        r#"{"selvars":{"fileidxflag":true,"fileidx":"rows"}}"#,
    ];
    fuzz_file((&folder, "options.json"), &options, |path| {
        Options::read(path, Goal::minimize().into()).and_then(|it| it.select(data.clone())).is_ok()
    });
}

#[test]
fn workbooks() {
    let folder = Folder::with(&[]);
    let rows = workbook::rows("test,cost,day")
        + r#"<row r="3"><c r="A3" t="s"><v>0</v></c><c r="B3"><f t="shared" si="0" ref="B3:B4">A1</f><v>2</v></c>
             <c r="C3" s="1"><v>45000.5</v></c></row><row r="4"><c t="b"><v>1</v></c><c t="e"><v>#N/A</v></c></row>"#;
    fuzz(&[&rows], |rows| {
        folder.write("a.xlsx", workbook::of_rows(rows, 1, "a"));
        is_table(&folder.path("a.xlsx"))
    });
    fuzz_file((&folder, "a.xlsx"), &[workbook::of_rows(rows.as_bytes(), 1, "a")], is_table);
}

#[test]
fn a_written_cell_reads_back_and_is_no_formula() {
    fuzz_text(&["=a+1", "'-x", "a,\"b\"", "-1.5", "-1.5\n", " '-x"], |name| {
        let text = Csv::new(["a", "b"]).row(["x", name]).text().to_owned();
        let written = text["a,b\nx,".len()..].trim().trim_matches('"').trim();
        assert!(
            !written.starts_with(['=', '+', '-', '@'])
                || written.parse::<f64>().is_ok()
                || name.contains('"')
        );
        let (mut table, [_, b]) = Table::from_text(text, "table", ["a", "b"]).unwrap();
        let cell = table.next_row().unwrap().unwrap().get(b);

        assert_eq!(cell.trim(), name.trim());
        true
    });
}

#[test]
fn coverage_and_patches() {
    let (folder, reports, diffs) = (Folder::with(&[]), samples!("coverage"), samples!("patches"));
    let patch = Patch::parse(&diffs.concat(), "diff").unwrap();
    fuzz_file((&folder, "coverage"), &reports, |path| {
        [Granularity::Method, Granularity::Line, Granularity::File].into_iter().all(|by| {
            let Ok(coverage) = Coverage::read_by(path, by) else { return false };
            assert!(
                Changed::by_patch(&patch, &coverage, Side::Old).units.len()
                    <= coverage.units().len()
            );
            Changed::named(["p.A", "a.py"], &coverage).unknown.len() <= 2
        })
    });
    folder.write("coverage", reports[0]);
    let coverage = Coverage::read(folder.path("coverage")).unwrap();
    fuzz_file((&folder, "diff"), &diffs, |path| {
        [Side::Old, Side::New].into_iter().all(|side| Changed::read(path, &coverage, side).is_ok())
    });
}

#[test]
fn junit_reports_and_tables_of_tests() {
    let folder = Folder::with(&[("coverage", "p.A.b x y\ntests/t.py::C::a y\nbin z\n")]);
    let samples = samples!("tests");
    fuzz_text(&samples[..3], |text| JunitReport::parse(text, "junit").is_ok());
    fuzz_file((&folder, "tests"), &samples, |path| {
        let files = Files { coverage: Some(folder.path("coverage")), ..Files::new([path]) };
        let Ok(input) = files.read() else { return false };
        let Ok(selection) = Selector::new(&input.suite).select() else { return false };
        [Runner::Pytest, Runner::Surefire, Runner::Nextest]
            .iter()
            .all(|&runner| !input.filter(runner, &selection).is_empty())
    });
}

#[test]
fn a_test_name_is_one_pattern_of_a_filter() {
    let names = ["p.A$In#m(int)[1]", "p.A.m", "t/t.py::C::a[x-1]", "bin a::b", "-k", "@file"];
    fuzz_text(&names, |name| {
        let [pytest, surefire, nextest] =
            [Runner::Pytest, Runner::Surefire, Runner::Nextest].map(|it| it.filter([name]));
        assert!(!pytest.starts_with(['-', '@']) && !pytest.contains(char::is_control));
        assert!(!surefire.contains([',', '!', '%', ' ']) && surefire.matches('#').count() < 2);
        let closings = nextest.replace(r"\\", "").replace(r"\)", "").matches(')').count();
        assert!(matches!(closings, 1 | 4) && !nextest.contains(char::is_control));
        true
    });
}

#[test]
fn benchmark_results() {
    for sample in samples!("results") {
        let old = Results::parse(sample, "old").unwrap();
        fuzz_text(&[sample], |text| {
            let Ok(new) = Results::parse(text, "new") else { return false };
            let diffs = [(&old, &new), (&new, &old)].map(|(a, b)| Detector::default().diff(a, b));
            History::default().record("1", &new.measurements()).is_ok() && diffs[0].is_ok()
        });
    }
}

#[test]
fn benchmark_histories() {
    let folder = Folder::with(&[]);
    fuzz_file((&folder, "history"), &samples!("histories"), |path| {
        let Ok(history) = Store::new(path).load() else { return false };
        folder.write("again", history.to_csv());
        assert_eq!(History::read(folder.path("again")).unwrap().to_csv(), history.to_csv());
        bench_prioritizer::order(&history).is_ok()
    });
}

#[test]
fn qubo_models_and_samples() {
    let qbsolv = "c offset=1.5\np qubo 0 3 2 2\n0 0 -1\n2 2 1e2\n0 1 2\n1 2 -3.5\n";
    let model = Format::Qbsolv.parse(qbsolv).unwrap();
    let json = Format::Json.to_text(&model).unwrap();
    let samples = [qbsolv, "3 2\n1 2 1\n2 3 -1\n", "# vartype=SPIN\n0 0 1\n0 7 -2\n", &json];
    fuzz_text(&samples, |text| {
        let Ok(model) = Format::of(text).parse(text) else { return false };
        if model.variables() < 1_000 {
            assert_eq!(Format::Json.parse(&Format::Json.to_text(&model).unwrap()).unwrap(), model);
        }
        true
    });
    let set = SampleSet::new(&model, [vec![0, 1, 1], vec![1, 0, 0]]).unwrap();
    fuzz_text(&[serde_json::to_string(&set).unwrap()], |text| {
        serde_json::from_str::<SampleSet>(text).is_ok_and(|set| set.rescored(&model).is_ok())
    });
}

#[test]
fn a_checkpoint_opens_as_it_was_or_not_at_all() {
    let mut search = Search::new(Binary::new(4), Nsga2::new(4)).unwrap();
    let problem = |bits: &[bool]| [f64::from(bits[0]), f64::from(bits[1])];
    search.run(&problem, Budget::evaluations(6)).unwrap();
    let stored = search.to_checkpoint().unwrap();
    fuzz_text(&[&stored], |text| {
        let Ok(search) = Search::<Binary>::from_checkpoint(text) else { return false };
        assert_eq!(search.to_checkpoint().unwrap(), stored);
        true
    });
}

#[test]
fn studies_and_their_templates() {
    let folder = Folder::with(&[("subjects.csv", "subject,branches\na,1\nb,2\n")]);
    fuzz_file((&folder, "study.toml"), &samples!("studies"), |path| {
        let Ok(Study { tuner, command, .. }) = Study::read(path, folder.path("state")) else {
            return false;
        };
        let _ = std::fs::remove_dir_all(folder.path("state"));
        let length = |trial: &Trial| command.line(trial, "out".as_ref()).unwrap().len() as f64;
        tuner.run(length, Budget::evaluations(4)).is_ok()
    });
}

#[test]
fn journals() {
    let folder = Folder::with(&[]);
    let size = Parameter::integer("size", 1..=9, 5);
    let seconds = Parameter::values("seconds", [1, 2], 1).run_length();
    let space = Space::new([size, seconds]).unwrap();
    let resume = |trials| {
        let tuner = Tuner::new(space.clone(), Subjects::new(["a", "b"]).unwrap());
        let tuner = tuner.folder(folder.path(""), "command");
        tuner.run(|trial: &Trial| trial.number("size"), Budget::evaluations(trials)).is_ok()
    };
    assert!(resume(12));
    fuzz_file((&folder, "journal.jsonl"), &[folder.read("journal.jsonl")], |_| resume(16));
}

#[test]
fn tables_of_runs_and_gain_models() {
    let folder = Folder::with(&[]);
    let runs = "subject,size,score,branches\na,1,2.5,9\na,x,,9\nb,1,3,4\nb,2,4,4\n";
    fuzz_file((&folder, "runs"), &[runs], |path| {
        let (layout, defaults) = (RunsLayout::default(), [("size".to_owned(), Value::Integer(1))]);
        layout.space(path, &defaults, None).is_ok_and(|space| layout.read(path, &space).is_ok())
    });
    fuzz_file((&folder, "subjects"), &["class,branches,loops\na,1,2\nb,3,\n"], |path| {
        let order = |all: Subjects| GainModel::by_size(&all)?.order(&all);
        Subjects::read(path).and_then(order).is_ok()
    });
    folder.write("subjects", "subject,branches,loops\na,1,2\nb,30,\n");
    let subjects = Subjects::read(folder.path("subjects")).unwrap();
    fuzz_file((&folder, "model"), &samples!("models"), |path| {
        GainModel::load(path)
            .is_ok_and(|model| model.importances().len() < 1_000 && model.order(&subjects).is_ok())
    });
}

#[test]
fn java_sources_build_files_and_lists_of_snapshots() {
    use java_minimizer::{Minimizer, Project, Request, Snapshot};
    let (folder, sources) = (Folder::with(&[]), samples!("java"));
    let project = || {
        let mut project = Project::discover(folder.path("")).ok()?;
        project.jdk = None;
        Some(project)
    };
    fuzz_file((&folder, "A.java"), &sources, |path| {
        let files =
            java_metrics::Sources { roots: vec![path.into()], jdk: None, ..Default::default() };
        let request = Request::default().keep(["A"]);
        let minimize = |it| Minimizer::new(it).is_ok_and(|it| it.minimize(&request).is_ok());
        java_metrics::Extractor::of(files).run().is_ok() & project().is_some_and(minimize)
    });
    folder.write("A.java", "class A { }");
    for (name, text) in [
        ("build.gradle", "compileJava.options.encoding = 'GBK'\nsourceCompatibility = 1.5"),
        ("build.xml", "<project><javac srcdir='src' source='1.4'\n encoding='GBK'/></project>"),
        (
            "pom.xml",
            "<project><commons.encoding>GBK</commons.encoding><resource><directory>${basedir}/r</directory></resource></project>",
        ),
    ] {
        fuzz_file((&folder, name), &[text], |_| project().is_some_and(|it| it.encoding.is_some()));
    }
    let list =
        "name,folder,revision,test,test_from,classpath\na,b,v1,p.A::m,v2,lib/*:x.jar\n,c,,p.B,,\n";
    fuzz_file((&folder, "list.csv"), &[list], |path| Snapshot::read_list(path).is_ok());
}
