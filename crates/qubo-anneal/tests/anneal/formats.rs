use qubo_anneal::{
    Error, Exact, Format, Label, Model, SampleSet, Sampler, Settings, Tabu, Vartype,
};

use crate::random_model;

fn parse(text: &str) -> Result<Model, Error> {
    Format::of(text).parse(text)
}

#[test]
fn models_come_back_bit_for_bit() {
    let odd = Model::new(Vartype::Binary, [5e-324, 0.0, -1e299, 0.0], [(0, 2, 0.1 + 0.2)], 1e-17)
        .unwrap();
    let random = (0..16).map(|seed| random_model([0, 1, 9][seed as usize % 3], 0.4, seed));
    for model in random.chain([odd]) {
        for format in [Format::Qbsolv, Format::Coo, Format::Json] {
            let text = format.to_text(&model).unwrap();
            let expected = if format == Format::Qbsolv { Vartype::Binary } else { model.vartype() };
            assert_eq!(
                (Format::of(&text), parse(&text).unwrap()),
                (format, model.to_vartype(expected))
            );
        }
        let edges = model.couplers().iter().map(|coupler| coupler.term());
        let cut = Model::max_cut(model.variables(), edges).unwrap();
        assert_eq!(parse(&Format::Gset.to_text(&cut).unwrap()).unwrap(), cut);
    }
}

#[test]
fn labels_are_kept_or_the_format_is_refused() {
    let model = random_model(3, 1.0, 2);
    let named =
        model.clone().with_labels([("a", 1).into(), "\"é\n".into(), Label::from(-4)]).unwrap();
    assert_eq!(parse(&Format::Json.to_text(&named).unwrap()).unwrap(), named);
    assert!(matches!(Format::Coo.to_text(&named), Err(Error::Unwritable { .. })));
    assert!(matches!(Format::Gset.to_text(&model), Err(Error::Unwritable { .. })));
    let qubits = model.with_labels([30, 2_940, 4_000_000_000u64]).unwrap();
    assert_eq!(parse(&Format::Coo.to_text(&qubits).unwrap()).unwrap(), qubits);
}

#[test]
fn files_as_people_write_them_read_like_clean_ones() {
    let clean = Model::qubo([(0, 0, 0.001), (0, 1, -2.0)]).unwrap();
    for text in [
        "\u{feff}c note\r\n\r\np qubo 0 2 1 1\r\n0\t0\t1e-3\r\nc more\r\n 1 0 -2.",
        "p  qubo unconstrained 2 1 1\r0 0 +.001\r0 1 -2\r",
        "# made by hand, vartype: BINARY\n0 0 1E-3\n1 0 -1.5\n0 1 -0.5\n",
    ] {
        assert_eq!(parse(text).unwrap(), clean, "{text:?}");
    }
    let json = Format::Json.to_text(&clean).unwrap();
    assert_eq!(parse(&json.replace("BinaryQuadraticModel", "Float32BQM")).unwrap(), clean);
    let cut = Model::max_cut(3, [(0, 2, -1.0)]).unwrap();
    assert_eq!(parse("3 1 J\r\n1 3 -1").unwrap(), cut);
}

#[test]
fn bad_files_name_the_line() {
    let json = Format::Json.to_text(&Model::qubo([(0, 1, 2.0)]).unwrap()).unwrap();
    for (text, expected) in [
        ("", "line 1: the file is empty"),
        ("c only\nc comments\n", "line 2: the file ends without the header"),
        ("c\n0 0 1\n", "line 2: expected the header"),
        (
            "p qubo 0 3 1 2\n0 0 1\n0 1 1\n",
            "line 3: the file ends with 1 couplers, but its header promises 2",
        ),
        ("p qubo 0 3 1 1\n0 0 1\n0 1", "line 3: expected two indices and a weight"),
        ("p qubo 0 3 0 1\n\n0 3 1\n", "line 3: index 3 is out of range"),
        ("p qubo 0 3 0 1\n0 -1 1\n", "line 2: `-1` is not a whole number"),
        ("p qubo 0 3 0 1\n0 1 NaN\n", "line 2: the weight `NaN` is not a finite number"),
        ("p qubo 0 3 0 1\n0 1 1,5\n", "decimals with a point"),
        ("p qubo 0 1000000000 0 0\n", "line 1: a model of 1000000000 variables is over the limit"),
        ("p qubo 0 3 0 999999999999\n", "truncated"),
        ("1000000000 1\n1 2 1\n", "line 1: a model of 1000000000"),
        ("3 2\n1 2 1\n", "line 2: the file ends with 1 edges"),
        ("3 1\n0 2 1\n", "line 2: index 0 is out of range"),
        ("0 1 2.0\n", "line 1: start a COO file with `# vartype=BINARY`"),
        ("# vartype=SPIN\n0 1 1e999\n", "line 2: the weight `1e999`"),
        ("# vartype=SPIN\n0 1\n", "line 2: expected two indices"),
        ("# vartype=SPIN\n# vartype=BINARY\n", "line 2: expected one vartype"),
        ("2 2\n1 2 -5\n2 2 3\n", "line 3: a graph has no edge from a vertex to itself"),
        ("2 1\n# offset=4\n1 2 1\n", "line 2: a graph has no vartype or offset"),
        ("# by hand\n# Vartype = spin\n2 1\n1 2 1\n", "line 3: expected two indices"),
        ("0 0 1,5\n", "decimals with a point"),
        ("c vartype=SPIN\np qubo 0 1 0 0\n", "line 1: a qbsolv file cannot hold spins"),
        ("# vartype=SPIN\n# offset=1\n# offset=2\n", "line 3: this is a second offset"),
        (&json[..90], "line 1: EOF"),
        (&json.replace("_tail\":[1]", "_tail\":[2]"), "variable 2 is out of range"),
        (&json.replace("[2.0]", "[]"), "length of quadratic_biases is 0"),
        (&json.replace("[2.0]", "[NaN]"), "line 1: `NaN` is not a finite number"),
        (&json.replace("[2.0]", "[\n-Infinity]"), "line 2: `Infinity` is not a finite number"),
        (&json.replace("3.0.0", "4.0.0"), "bqm_schema is 4.0.0"),
    ] {
        let message = parse(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{text:?} gave: {message}");
    }
}

#[test]
fn a_given_vartype_fills_a_gap_and_overrules_nothing() {
    let parse = |text, vartype| Format::of(text).parse_as(text, vartype);
    let terms = "0 0 -1\n0 1 -3\n1 1 1\n";
    assert_eq!(parse(terms, Vartype::Binary).unwrap().energy(&[1, 0]).unwrap(), -1.0);
    assert_eq!(parse(terms, Vartype::Spin).unwrap().energy(&[1, -1]).unwrap(), 1.0);
    for text in ["# vartype=BINARY\n0 1 1\n", "p qubo 0 2 0 1\n0 1 1\n", "2 1\n1 2 1\n", ""] {
        assert!(parse(text, Vartype::Spin).is_err(), "{text:?}");
    }
}

#[test]
fn samples_come_back_whole_and_errors_name_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("stored.json");
    for (variables, seed) in [(0, 0), (1, 4), (32, 6), (70, 2)] {
        let model = random_model(variables, 0.3, seed)
            .with_labels((0..variables).map(|i| ("v", i)))
            .unwrap();
        let samples = Tabu::new().sample(&model, &Settings::new().reads(5).sweeps(1)).unwrap();
        samples.write(&path).unwrap();
        assert_eq!(SampleSet::read(&path).unwrap(), samples);
    }
    let message = Model::read(&path).unwrap_err().to_string();
    assert!(message.contains("stored.json, line 1: unknown variant `SampleSet`"), "{message}");
}

#[test]
fn rescoring_matches_variables_by_label() {
    let build = |labels: [&str; 2], vartype| {
        let mut builder = Model::builder(Vartype::Binary);
        labels
            .iter()
            .for_each(|&label| _ = builder.linear(label, if label == "a" { -1.0 } else { 1.0 }));
        builder.build().unwrap().to_vartype(vartype)
    };
    let elsewhere = Exact.sample(&build(["b", "a"], Vartype::Spin), &Settings::new()).unwrap();
    assert_eq!(
        elsewhere.rescored(&build(["a", "b"], Vartype::Binary)).unwrap().best().values,
        [1, 0]
    );
    assert!(elsewhere.rescored(&build(["a", "c"], Vartype::Binary)).is_err());
}
