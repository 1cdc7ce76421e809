//! The resolver on the small programs in `tests/bindings`, each a folder, without a JDK.
//!
//! A comment right after a name says what it must be bound to: `feed/*=Calls::feed(Dog)*/(puppy)`.

use std::fs;
use std::path::Path;

use java_model::{Jdk, Model, Sources};

use crate::javac::{describe, javac_bindings, our_bindings};

fn programs(jdk: Option<&Jdk>) -> Vec<Model> {
    let load =
        |root| Model::load(Sources { roots: vec![root], jdk: jdk.cloned(), ..Sources::default() });
    let folders = fs::read_dir("tests/bindings").unwrap();
    folders.map(|folder| load(folder.unwrap().path()).unwrap()).collect()
}

/// Fails at each comment for whose file and offset `bound` gives anything else.
fn check(model: &Model, bound: impl Fn(&Path, usize) -> Vec<String>) {
    let (mut count, mut wrong) = (0, Vec::new());
    for file in model.files().map(|id| model.file(id)) {
        for (end, mark) in file.text.match_indices("/*=") {
            let (expected, _) = file.text[end + mark.len()..].split_once("*/").unwrap();
            let found = bound(&file.path, end);
            if found != [expected] {
                let problem = format!("{found:?} instead of {expected}");
                wrong.push(file.diagnostic(end as u32, problem).to_string());
            }
            count += 1;
        }
    }
    assert!(count > 0 && wrong.is_empty(), "{count} names:\n{}", wrong.join("\n"));
}

#[test]
fn each_name_is_bound_as_its_comment_says() {
    for model in programs(None) {
        let ours = our_bindings(&model);
        check(&model, |path, end| {
            let members = ours.get(&(path, end)).into_iter().flatten();
            members.map(|member| member.map_or("?".into(), |id| describe(&model, id))).collect()
        });
    }
}

#[test]
#[ignore = "needs JDK 17 or later"]
fn javac_agrees_with_each_comment() {
    let jdk = Jdk::find().expect("a JDK");
    for model in programs(Some(&jdk)) {
        let theirs = javac_bindings(&model, &jdk);
        check(&model, |path, end| {
            let place = format!("{}\t{end}\t", path.display());
            theirs.lines().filter_map(|line| line.strip_prefix(&place)).map(String::from).collect()
        });
    }
}
