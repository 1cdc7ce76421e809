//! Tables, options, models and the page.

use std::fs;
use std::path::PathBuf;

use isa_pilot::{
    Analysis, Classifier, Columns, Dataset, Goal, Grouping, Instances, Model, Options, Seed,
    Settings, TraceMethod, analyze,
};
use rand::RngExt;
use rand::seq::IndexedRandom;
use tempfile::TempDir;

use crate::made_up::{assert_close, named, rival_data, rivals};

fn file(folder: &TempDir, name: &str, text: &str) -> PathBuf {
    fs::write(folder.path().join(name), text).unwrap();
    folder.path().join(name)
}

#[test]
fn metadata_reads_the_same_from_a_spreadsheet() {
    let folder = TempDir::new().unwrap();
    let read = |text| {
        Dataset::read(file(&folder, "metadata.csv", text)).map_err(|error| error.to_string())
    };
    let clean =
        read("instances,source,note,feature_size,algo_a\nx,s,hi,1.5,2\ny,s,,3,4\n").unwrap();
    assert_eq!(clean.features(), &Columns::from_named([("size", [1.5, 3.0])]).unwrap());
    assert_eq!(
        (clean.sources().unwrap().len(), clean.performance().names()),
        (2, &["a".to_owned()][..])
    );
    let saved = "\u{feff}Results;of 2024\r\n\r\nInstances ;Sources;Feature_size;ALGO_a\r\nx;s;1,5;2\r\n;;;\r\ny;s;3;4\r\n";
    assert_eq!(read(saved), Ok(clean));

    for (text, message) in [
        ("instances,size,algo_a\nx,1,2\n", "no column starts with `feature_`"),
        ("instances,feature_size,algo_a\nx,big,2\n", "line 2, column 2 (feature_size)"),
        (
            "instances,feature_a,Feature_a,algo_a\nx,1,1,2\n",
            "column `a`: another column has the same name",
        ),
        ("instances,feature_a,algo_b\nx,1e200,2\n", "column `a`: instance 1 has 1e200"),
        ("id,feature_a,algo_b\nx,1,2\n", "no column is named `instances`"),
    ] {
        assert!(read(text).unwrap_err().contains(message), "{:?}", read(text));
    }
}

#[test]
fn two_tables_are_joined_by_name() {
    let folder = TempDir::new().unwrap();
    let features = "file,class,type,status,loc,owner\nA.java,A,class,ok,10,me\nB.java,B,enum,ok,20,you\nC.java,C,class,ok,30,me\n";
    let features = file(&folder, "features.csv", features);
    let join = |text| Dataset::join(&features, file(&folder, "results.csv", text));
    let wide = join("subject,seed,mosa,mio\nB,1,0.25,1\nA,1,0.5,0\nZ,1,1,1\nB,2,0.75,1\n").unwrap();
    assert_eq!(wide.instances(), ["B", "A"]);
    assert_eq!(wide.features(), &Columns::from_named([("loc", [20.0, 10.0])]).unwrap());
    assert_eq!(
        wide.performance(),
        &Columns::from_named([("mosa", [0.5, 0.5]), ("mio", [1.0, 0.0])]).unwrap()
    );
    for named in ["no features: `Z`", "no results: 1", "text: `file`, `type`, `status`", "averaged"]
    {
        assert!(wide.notes().iter().any(|note| note.contains(named)), "{:?}", wide.notes());
    }
    let long = "technique,subject,value\nmosa,B,0.25\nmio,B,1\nmosa,A,0.5\nmio,A,0\nmosa,Z,1\nmosa,B,0.75\n";
    assert_eq!(join(long).unwrap(), wide);
    assert!(
        join("class,mosa\npkg.A,1\n")
            .unwrap_err()
            .to_string()
            .contains("it has `A`, `B`, and this has `pkg.A`")
    );
    assert_eq!(Instances::read(&features).unwrap().features.names(), ["loc"]);
}

fn joined(features: &str, results: &str) -> Result<Dataset, String> {
    let folder = TempDir::new().unwrap();
    Dataset::join(file(&folder, "features.csv", features), file(&folder, "results.csv", results))
        .map_err(|error| error.to_string())
}

#[test]
fn no_column_is_taken_for_what_it_is_not() {
    let features = "Unnamed: 0,class,loc,empty,algo_old\n0,A,10,,1\n1,B,20,,2\n";
    let data = joined(features, "Unnamed: 0,class,mosa,feature_x\n0,A,1,5\n1,B,2,6\n").unwrap();
    assert_eq!(data.features().names(), ["loc", "empty"]);
    assert_eq!(data.performance().names(), ["mosa"]);
    for (results, message) in [
        ("class,technique,coverage,time\nA,x,1,9\nA,y,2,9\n", "`technique` may name"),
        ("class,Algorithm,value\nA,1,1\nA,2,2\n", "`Algorithm` may name"),
        ("class,variant,coverage\nA,x,1\nA,y,2\n", "`variant` may name"),
        ("class,loc,mosa\nB,20,1\nA,10,2\n", "column `loc`: it is in both tables"),
        ("class,mosa\n", "and this has none"),
    ] {
        let error = joined(features, results).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
    assert!(joined(features, "class,project,a,b\nA,p,1,2\nA,p,2,3\n").is_ok());
}

#[test]
fn a_feature_may_have_any_name_and_a_total_is_no_technique() {
    let features = "instance,type,status,file,row\nCafe\u{301},1,2,3,1\nB,4,5,9,2\n";
    let results = "instance,a,b,Total\nCaf\u{e9},1.5,2,3.5\nB,3,4.25,7.25\n";
    let data = joined(features, results).unwrap();
    assert_eq!(data.instances().len(), 2);
    assert_eq!(data.features().names(), ["type", "status", "file"]);
    assert_eq!(data.performance().names(), ["a", "b"]);
    assert_eq!(data.notes(), ["Left out, as further names: `row`."]);
    assert!(
        joined(features, &results.replace("Total", "both")).unwrap_err().contains("has the sums")
    );
}

#[test]
fn a_column_that_varies_is_part_of_the_instance_or_pooled_over() {
    let folder = TempDir::new().unwrap();
    let features = file(&folder, "features.csv", "instance,loc\nx,7\n");
    let long = "instance,technique,day,value\nx,a,mon,1\nx,a,tue,3\n";
    for table in [long, "instance,day,a,b\nx,mon,1,0\nx,tue,3,0\n"] {
        let results = file(&folder, "results.csv", table);
        let join = |layout| Dataset::join_with(&features, &results, &layout);
        let message = join(Grouping::default()).unwrap_err().to_string();
        assert!(message.contains("differ in `day`"), "{message}");
        let pooled = join(Grouping::default().pool(["day"])).unwrap();
        assert_eq!(pooled.performance().values().column(0).to_vec(), [2.0]);
        let apart = join(Grouping::default().subject(["day"])).unwrap();
        assert_eq!(apart.instances(), ["x / mon", "x / tue"]);
        assert_eq!(apart.features(), &Columns::from_named([("loc", [7.0, 7.0])]).unwrap());
    }
}

#[test]
fn rounding_in_a_mean_decides_nothing() {
    let results = "class,a,b\nA,0.95,0.95\nA,0.95,0.95\nA,0.95,0.95\n\
                   B,0.1,0.3\nB,0.2,0.2\nB,0.3,0.1\nC,0.7,\nC,0.1,0.4\n";
    let data = joined("class,loc\nA,1\nB,2\nC,3\n", results).unwrap();
    assert_eq!(data.performance().values()[[0, 0]], 0.95);
    assert!(data.notes().concat().contains("left out of those means: 1."));
    let judged = |goal: Goal| goal.judge(data.performance(), Seed::new(0)).unwrap();
    assert_eq!(judged(Goal::maximize()).tied[..2], [true, true]);
    for goal in [Goal::maximize(), Goal::minimize()] {
        assert!(judged(goal.reaching(0.4)).good.row(2).iter().all(|&is| is));
    }
}

#[test]
fn a_second_analysis_removes_the_footprints_of_the_first() {
    let (folder, data) = (TempDir::new().unwrap(), rival_data(30, 1));
    let own = file(&folder, "footprint_mine_good.csv", "kept");
    for techniques in [&["t0", "t1", "t2"][..], &["t1"]] {
        let data = data.clone().only_techniques(techniques).unwrap();
        analyze(&data, Goal::maximize()).unwrap().write_tables(folder.path()).unwrap();
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 20 + 2 * techniques.len());
    }
    assert!(own.is_file() && folder.path().join("footprint_t1_best.csv").is_file());
}

#[test]
fn the_largest_sources_get_the_colours() {
    let sources = (0..40).map(|row| if row < 20 { format!("s{row}") } else { "the bulk".into() });
    let mut settings = Settings::new(Goal::maximize());
    settings.folds = 0;
    let analysis = analyze(&rival_data(40, 1).with_sources(sources).unwrap(), settings).unwrap();
    let page = analysis.report().to_html();
    assert!(page.contains("the bulk</li>") && !page.contains("was held out"));
}

#[test]
fn options_of_both_toolkits_are_read() {
    let folder = TempDir::new().unwrap();
    let read =
        |text| Options::read(file(&folder, "options.json", text), Settings::new(Goal::minimize()));
    let matlab = r#"{"perf": {"MaxPerf": 1, "AbsPerf": true, "epsilon": 0.8}, "bound": {"flag": false},
        "sifted": {"K": 4, "MaxIter": 9}, "pythia": {"cvfolds": 3, "classifier": "svm"}, "trace": {"PI": 0.6, "method": "trace3"}}"#;
    let python = r#"{"perf": {"max_perf": true, "abs_perf": true, "epsilon": 0.8}, "bound": {"flag": false},
        "sifted": {"k": 4}, "pythia": {"cv_folds": 3, "classifier": "svm"}, "trace": {"purity": 0.6, "method": "trace3"}}"#;
    let mut expected = Settings::new(Goal::maximize().reaching(0.8));
    expected.sifting.as_mut().unwrap().clusters = 4;
    (expected.scaling.clip, expected.pythia.folds, expected.pythia.classifier) =
        (None, 3, Classifier::Svm);
    (expected.trace.purity, expected.trace.method) = (0.6, TraceMethod::Shrinking);
    assert_eq!([matlab, python].map(|text| read(text).unwrap().settings), [expected; 2]);

    file(&folder, "rows.csv", "3\n1\n");
    let part = r#"{"selvars": {"feats": ["feature_f2"], "algos": ["algo_t1"], "fileidxflag": true, "fileidx": "rows.csv"}, "perf": {"epsilonn": 1}}"#;
    let data = read(part).unwrap().select(rival_data(10, 1)).unwrap();
    assert_eq!(
        [data.instances(), data.features().names(), data.performance().names()].concat(),
        ["i2", "i0", "f2", "t1"]
    );
    assert!(data.notes()[0].ends_with("options.json: `perf.epsilonn`."));
    let half = read(r#"{"selvars": {"smallscaleflag": true}}"#).unwrap().select(rival_data(10, 1));
    assert_eq!(half.unwrap().instances().len(), 5);

    for (text, message) in [
        (r#"{"perf": {"MaxPerf": "yes"}}"#, "`perf.MaxPerf`: invalid type"),
        (r#"{"selvars": {"smallscaleflag": 1, "smallscale": 30}}"#, "`selvars.smallscale` is 30"),
        (r#"{"trace": {"PI": 55}}"#, "purity is 55"),
        (r#"{"pythia": {"classifier": "tree"}}"#, "must be `knn` or `svm`"),
        (r#"{"pythia": {"useweights": true}}"#, "is not supported"),
    ] {
        assert!(read(text).unwrap_err().to_string().contains(message), "{:?}", read(text));
    }
}

#[test]
fn names_stay_text_in_files_and_in_the_page() {
    let (features, results) = rivals(40, 1);
    let results = Columns::new(["../up", "=A/B", "=a?b"], results).unwrap();
    let names = (0..40).map(|row| format!("</div><script>alert({row})</script>\n@"));
    let data = Dataset::new(names, named("<img src=x>", features), results).unwrap();
    let analysis = analyze(&data.with_sources(["\"><b>"; 40]).unwrap(), Goal::maximize()).unwrap();
    let page = analysis.report().to_html();
    assert_eq!(page.matches("<script").count(), 1);
    assert!(
        !page.contains("<img")
            && !page.contains("<b>")
            && page.contains("alert(39)&lt;/script&gt;\\n@")
    );

    let folder = TempDir::new().unwrap();
    analysis.write_tables(folder.path()).unwrap();
    let files: Vec<_> = fs::read_dir(&folder)
        .unwrap()
        .map(|it| it.unwrap().file_name().into_string().unwrap())
        .filter(|name| !name.starts_with(".sbst-"))
        .collect();
    assert_eq!(files.len(), 17 + 6);
    assert!(files.iter().all(|name| Analysis::writes(name)) && !Analysis::writes("metadata.csv"));
    assert!(
        fs::read_to_string(folder.path().join("algorithm_bin.csv"))
            .unwrap()
            .starts_with("Row,../up,'=A/B,'=a?b\n")
    );
    let written = Instances::read(folder.path().join("coordinates.csv")).unwrap();
    assert_eq!(
        (written.features.values(), &written.names[..]),
        (analysis.coordinates.view(), analysis.data.instances())
    );
}

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/model_format_1.json");

fn probes() -> Columns {
    Columns::from_named([
        ("f0", [0.1, 0.9]),
        ("f1", [0.2, 0.3]),
        ("f2", [0.5; 2]),
        ("f3", [0.5; 2]),
    ])
    .unwrap()
}

#[test]
fn a_model_of_format_1_opens_and_saves_again() {
    let (model, folder) = (Model::load(STORED).unwrap(), TempDir::new().unwrap());
    let placed = model.place(&probes()).unwrap();
    assert_eq!([&placed[0].recommended, &placed[1].recommended], ["t1", "t0"]);
    assert_close(&placed[0].coordinates[..1], &[-1.7749774214411682], 1e-9);
    model.save(folder.path().join("model.json")).unwrap();
    assert_eq!(Model::load(folder.path().join("model.json")).unwrap(), model);

    let newer = fs::read_to_string(STORED).unwrap().replace("\"version\":1", "\"version\":2");
    let error = Model::load(file(&folder, "newer.json", &newer)).unwrap_err();
    assert!(error.to_string().contains("format version 2 needs a newer release"), "{error}");
}

#[test]
fn a_damaged_model_is_refused_or_still_answers() {
    fn damage(value: &mut serde_json::Value, rng: &mut impl rand::Rng) {
        let mut parts: Vec<_> = match value {
            serde_json::Value::Object(fields) => fields.values_mut().collect(),
            serde_json::Value::Array(items) if rng.random_bool(0.3) => {
                return items.truncate(items.len() / 2);
            }
            serde_json::Value::Array(items) => items.iter_mut().collect(),
            _ => {
                return *value = serde_json::from_str(
                    ["0", "99", "1e300", "-1e300", "1e-300"].choose(rng).unwrap(),
                )
                .unwrap();
            }
        };
        if !parts.is_empty() {
            damage(parts.swap_remove(rng.random_range(0..parts.len())), rng);
        }
    }
    let whole = serde_json::to_value(Model::load(STORED).unwrap()).unwrap();
    let answers = (0..1_500).filter(|&seed| {
        let (mut model, mut rng) = (whole.clone(), Seed::new(seed).rng());
        damage(
            &mut model
                [["steps", "steps", "footprints", "techniques", "features"][seed as usize % 5]],
            &mut rng,
        );
        serde_json::from_value::<Model>(model).is_ok_and(|model| model.place(&probes()).is_ok())
    });
    assert!((100..1_400).contains(&answers.count()));
}

#[test]
fn results_are_not_averaged_across_metrics_and_truth_is_a_number() {
    let folder = TempDir::new().unwrap();
    let features = file(&folder, "features.csv", "instance,is_static\nx,True\ny,FALSE\n");
    let join = |text: &str| Dataset::join(&features, file(&folder, "results.csv", text));
    let long =
        "instance,technique,metric,value\nx,a,lines,1\nx,a,time,9\ny,a,lines,0\ny,a,time,8\n";
    let wide = "instance,metric,a,b\nx,lines,1,0\nx,time,9,7\ny,lines,0,1\ny,time,8,6\n";
    for table in [long, wide] {
        let message = join(table).unwrap_err().to_string();
        assert!(message.contains("differ in `metric`, as `lines` and `time`"), "{message}");
        let data = join(&table.replace("metric", "run")).unwrap();
        assert_eq!(data.features(), &Columns::from_named([("is_static", [1.0, 0.0])]).unwrap());
    }
    let flagged = join("instance,a,optimal\nx,5,True\ny,6,False\n").unwrap();
    assert_eq!(flagged.performance().names(), ["a"]);
    // Results of 0 and 1 are in every group too.
    assert!(join("instance,a\nx,0\nx,1\nx,0\nx,1\ny,0\ny,1\ny,0\ny,1\n").is_ok());
}

#[test]
fn data_with_gaps_and_a_summary_come_back_from_json() {
    let columns = |name, values: [f64; 2]| Columns::from_named([(name, values)]).unwrap();
    let data = Dataset::new(["x", "y"], columns("f", [1.0, f64::NAN]), columns("a", [2.0, 3.0]));
    let text = serde_json::to_string(&data.unwrap()).unwrap();
    assert!(serde_json::from_str::<Dataset>(&text).unwrap().features().values()[[1, 0]].is_nan());
    assert!(serde_json::from_str::<Dataset>(&text.replace("\"x\",", "")).is_err());

    let summary = analyze(&rival_data(60, 0), Goal::maximize().reaching(80.0)).unwrap().summary();
    assert!(summary.notes.concat().contains("No technique is good on any instance. Is 80"));
    let back: isa_pilot::Summary = serde_json::from_value(serde_json::json!(summary)).unwrap();
    assert_eq!(back, summary);
}
