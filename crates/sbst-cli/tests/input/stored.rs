//! Files that users already have must still open. Never write these samples again. Histories,
//! checkpoints, journals and gain models have theirs in their own crates.

use qubo_anneal::{Format, SampleSet};

use crate::Folder;

#[test]
fn a_model_with_an_offset_and_its_samples() {
    let set: SampleSet =
        serde_json::from_str(include_str!("samples/samples_schema_3.2.json")).unwrap();
    assert_eq!((&set.best().values[..], set.best().energy, set.reads), (&[1, 0, 1][..], -1.5, 2));
    for text in [
        "c offset=1.5\np qubo 0 3 3 1\n0 0 -1\n1 1 0\n2 2 -2\n0 1 3\n",
        "# vartype=BINARY\n# offset=1.5\n0 0 -1\n1 1 0\n2 2 -2\n0 1 3\n",
    ] {
        assert_eq!(Format::of(text).parse(text).unwrap().energy(&[1, 0, 1]).unwrap(), -1.5);
    }
}

/// An array may wait in the queue while `sbst` is upgraded.
#[test]
fn a_slurm_task_of_format_1_goes_on_after_its_torn_results() {
    let task = r#"{"version":1,"command":{"arguments":["echo","{size}"],"preset":null,"directory":".",
        "suites":null,"timeout":{"secs":60,"nanos":0}},"trials":[
        {"id":4,"subject":"a","seed":7,"values":{"size":2},"cost":1.0},
        {"id":5,"subject":"a","seed":8,"values":{"size":3},"cost":1.0}]}"#;
    let results = "[4,{\"score\":9.0}]\n[5,{\"sco";
    let folder = Folder::with(&[("task-0.json", task), ("task-0.results", results)]);
    folder.run("tune task task-0.json");
    assert_eq!(folder.read("task-0.results"), "[4,{\"score\":9.0}]\n[5,{\"score\":3.0}]\n");
}
