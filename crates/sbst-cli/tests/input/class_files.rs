//! Damaged class files, signatures and jars give a diagnostic or an unknown type.

use java_model::{Decl, Model, Sources};

use crate::mutation::{fuzz, fuzz_text};
use crate::{Folder, zip};

const USER: &str =
    "class A extends B<A> { void go(B<String> b) { b.m(this, 1).m(null, 2); m(b, 3); } }";
const SIGNATURES: [&str; 2] = [
    "<T:Ljava/lang/Object;>Ljava/lang/Object;LI<TT;[I>.J<*>;",
    "<U::LI<-TU;>;:LK;>(TT;I)LB<+[TU;>;^TU;",
];

/// The class `B` with one method `m`, and their generic signatures (JVMS 4.1).
fn class_file([own, method]: [&str; 2]) -> Vec<u8> {
    let words =
        |words: &[u16]| words.iter().flat_map(|word| word.to_be_bytes()).collect::<Vec<_>>();
    let mut bytes = words(&[0xcafe, 0xbabe, 0, 52, 10]);
    for text in ["B", "java/lang/Object", "m", "(LB;I)LB;", "Signature", own, method] {
        bytes.extend([&[1][..], &words(&[text.len() as u16]), text.as_bytes()].concat());
    }
    bytes.extend([7, 0, 1, 7, 0, 2]);
    bytes.extend(words(&[0x21, 8, 9, 0, 0, 1, 1, 3, 4, 1, 5, 0, 2, 7, 1, 5, 0, 2, 6]));
    bytes
}

/// The model after every question about `B`, and whether `B` has its method.
fn load(folder: &Folder, entry: &str) -> (Model, bool) {
    let (texts, classpath) = (vec![("A.java".into(), USER.into())], vec![folder.path(entry)]);
    let model = Model::load(Sources { texts, classpath, ..Sources::default() }).unwrap();
    let user = model.find_class("A").unwrap();
    model.members(user).for_each(|member| _ = model.body_uses(member));
    let methods: Vec<_> = model.inherited_named(user, "m").collect();
    for &method in &methods {
        assert!(!model.show(Decl::Member(method)).is_empty());
        model.erased_result(user, method);
    }
    (model, !methods.is_empty())
}

#[test]
fn signatures_class_files_and_jars() {
    let folder = Folder::with(&[]);
    let accepts = |bytes: &[u8]| {
        folder.write("B.class", bytes);
        load(&folder, "").1
    };
    fuzz_text(&[SIGNATURES.join("\n")], |text| {
        let (own, method) = text.split_once('\n').unwrap_or((text, text));
        accepts(&class_file([own, method]))
    });
    let class = class_file(SIGNATURES);
    fuzz(&[&class], accepts);
    let jar = zip(&[("B.class", &class), ("META-INF/MANIFEST.MF", b"Class-Path: b.jar\n")]);
    fuzz(&[jar], |bytes| {
        folder.write("b.jar", bytes);
        load(&folder, "b.jar").1
    });
}

#[test]
fn a_class_that_unpacks_past_the_limit_is_corrupt() {
    let (folder, mut class) = (Folder::with(&[]), class_file(SIGNATURES));
    class.resize(17 << 20, 0);
    folder.write("b.jar", zip(&[("B.class", &class)]));
    let (model, has_method) = load(&folder, "b.jar");
    assert!(!has_method && model.diagnostics()[0].message.contains("B is corrupt"));
}
