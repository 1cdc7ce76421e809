//! The real snapshots that Debian has, with their outcomes on JDK 8.

use std::path::PathBuf;
use std::{env, fs};

use java_minimizer::{Minimizer, Project, Request, TestOutcome};
use serde_json::Value;

use crate::fixture::jars;

fn check(id: &str) {
    let folder = |variable| PathBuf::from(env::var_os(variable).expect(variable));
    let corpus = fs::read_to_string(folder("SBST_DATA").join("java/subjects.json")).unwrap();
    let corpus: Value = serde_json::from_str(&corpus).unwrap();
    let subject = corpus["subjects"].as_array().unwrap().iter().find(|it| it["id"] == id).unwrap();
    let strings = |list: &str, key: &str| -> Vec<String> {
        let items = subject[list].as_array().unwrap().iter();
        items.map(|it| it.get(key).unwrap_or(it).as_str().unwrap().to_owned()).collect()
    };
    let mut project = Project::discover(folder("SBST_JAVA_SUBJECTS").join(id)).unwrap();
    let roots = [strings("main_roots", ""), strings("test_roots", "")].concat();
    assert!(
        roots.iter().all(|root| project.sources.iter().any(|it| it.ends_with(root))),
        "{project:?}"
    );
    project.classpath = jars(&strings("jars", "jar").join(" "));

    let minimizer = Minimizer::new(project).unwrap();
    let verified = minimizer.verify(&Request::new(strings("tests", "id"))).unwrap();
    assert!(strings("tests", "expected").iter().all(|it| it == "pass"));
    assert_eq!(
        (verified.outcome(), verified.attempts),
        (TestOutcome::Pass, 1),
        "{:?}",
        verified.tests
    );
    let counts = verified.minimized.summary().counts;
    assert!(counts.files_kept * 4 < counts.files, "{counts:?}");
}

#[test]
#[ignore = "needs JDK 17, Debian's jars, SBST_DATA and SBST_JAVA_SUBJECTS"]
fn the_debian_snapshots_pass_as_they_did() {
    ["collections-3.2.2", "httpclient-3.1", "lang-2.6"].into_iter().for_each(check);
}
