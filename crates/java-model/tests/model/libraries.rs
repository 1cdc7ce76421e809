//! Compiled classes, and what happens without them.

use std::fs;
use std::process::Command;

use java_model::{Decl, Jdk, Model, NameKind, Sources, Target};

/// What the calls in `A::go` resolve to, each as its candidates or as `?name`.
fn calls(text: &str, sources: Sources) -> (Vec<String>, Model) {
    let model =
        Model::load(Sources { texts: vec![("A.java".into(), text.into())], ..sources }).unwrap();
    let go = model.members_named(model.find_class("A").unwrap(), "go").next().unwrap();
    let calls = model.body_uses(go).iter().filter_map(|found| match &found.target {
        Target::Call(call) => {
            let shown: Vec<_> =
                call.candidates.iter().map(|&it| model.show(Decl::Member(it))).collect();
            Some(shown.join(" | "))
        }
        Target::Unresolved { name, kind } if *kind != NameKind::Type => Some(format!("?{name}")),
        _ => None,
    });
    (calls.collect(), model)
}

#[test]
fn an_unknown_type_leaves_every_overload_that_could_fit() {
    let text = "class A {
        void f(B b) { } void f(int n) { } void f(A a, A b) { }
        void go(lost.Thing thing) { f(thing.get()); f(1); }
    }
    class B extends lost.Base { }";
    assert_eq!(calls(text, Sources::default()).0, ["?get", "A::f(B) | A::f(int)", "A::f(int)"]);
}

#[test]
fn a_missing_superclass_may_have_a_better_overload() {
    let text =
        "class A extends lost.Base { A f(long n) { return this; } void go() { f(1).go(); } }";
    assert_eq!(calls(text, Sources::default()).0, ["A::f(long)", "?f", "?go"]);
}

#[test]
#[ignore = "needs a JDK"]
fn jars_and_class_folders_give_generic_signatures_unless_corrupt() {
    let (jdk, folder) = (Jdk::find().expect("a JDK"), tempfile::tempdir().unwrap());
    let library = "package lib; public class Box<T> { public class Lid { public Lid(int n) { } public T under() { return null; } } }";
    fs::write(folder.path().join("Box.java"), library).unwrap();
    for (tool, arguments) in [("javac", "-d . Box.java"), ("jar", "cf box.jar lib")] {
        let status =
            Command::new(jdk.tool(tool)).current_dir(&folder).args(arguments.split(' ')).status();
        assert!(status.unwrap().success());
    }
    let text = "import lib.*; class A { void go(Box<String> box, Box<A>.Lid lid) { box.new Lid(1); lid.under().go(null, null); } }";
    let with = |entry: &str| {
        let classpath = vec![folder.path().join(entry)];
        calls(text, Sources { classpath, jdk: Some(jdk.clone()), ..Sources::default() })
    };
    let expected = ["lib.Box$Lid::new(int)", "lib.Box$Lid::under()", "A::go(Box, Lid)"];
    assert_eq!([with("box.jar").0, with(".").0], [expected; 2]);

    let path = folder.path().join("lib/Box$Lid.class");
    let bytes = fs::read(&path).unwrap();
    for position in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[position] ^= 0x15;
        fs::write(&path, damaged).unwrap();
        assert!(!with(".").0.is_empty());
    }
    fs::write(&path, &bytes[..40]).unwrap();
    let (found, model) = with(".");
    assert_eq!(found, ["?under", "?go"]);
    assert!(model.diagnostics()[0].message.contains("lib.Box$Lid is corrupt"));
}

#[test]
#[ignore = "needs a JDK with its jmods"]
fn an_image_is_read_also_when_it_is_zipped_and_refused_when_it_is_cut_short() {
    let (jdk, folder) = (Jdk::find().expect("a JDK"), tempfile::tempdir().unwrap());
    let home = folder.path().join("jdk");
    let mut jlink = Command::new(jdk.tool("jlink"));
    jlink.args(["--add-modules", "java.base", "--compress=2", "--output"]).arg(&home);
    assert!(jlink.status().unwrap().success());
    let text =
        "class A { void go(java.util.BitSet set, java.util.Gone gone) { set.flip(1); gone.f(); } }";
    for jdk in [jdk, Jdk::at(&home).unwrap()] {
        let found = calls(text, Sources { jdk: Some(jdk), ..Sources::default() }).0;
        assert_eq!(found, ["java.util.BitSet::flip(int)", "?f"]);
    }
    let image = fs::File::options().write(true).open(home.join("lib/modules")).unwrap();
    image.set_len(1000).unwrap();
    assert!(Jdk::at(&home).unwrap_err().to_string().contains("lib/modules"));
}
