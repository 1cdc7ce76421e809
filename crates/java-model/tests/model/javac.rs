//! Resolution against `javac`'s, on code that compiles.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use java_model::{Decl, Jdk, MemberId, Model, Sources, Target, Type};

/// How the names that `javac` binds to a member fare with us.
#[derive(Debug, Default)]
struct Agreement {
    /// We name that member alone.
    exact: usize,
    /// It is among several, or we say that we cannot tell.
    conservative: Vec<String>,
    wrong: Vec<String>,
}

fn erased(model: &Model, ty: &Type) -> String {
    match model.erasure(ty) {
        Type::Class(class, _) => model.name(class).to_owned(),
        Type::Array(element) => erased(model, &element) + "[]",
        other => model.show_type(&other),
    }
}

pub fn describe(model: &Model, id: MemberId) -> String {
    let params: Vec<_> = model.signature(id).params.iter().map(|it| erased(model, it)).collect();
    let member = model.member(id);
    let list =
        if member.kind.is_callable() { format!("({})", params.join(",")) } else { "".into() };
    format!("{}::{}{list}", model.name(id.class), member.name)
}

/// `javac` numbers anonymous classes in an order of its own, names `Object`'s methods by the
/// interface that they are called on, and may pick any of several equal abstract methods.
fn is_same(model: &Model, ours: MemberId, theirs: &str) -> bool {
    let unnumbered = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
    let (described, signature) =
        (describe(model, ours), |it: &str| it.split("::").nth(1).map(String::from));
    let is_shared =
        model.member(ours).is_abstract() || model.name(ours.class) == "java.lang.Object";
    described == theirs
        || (is_shared && signature(&described) == signature(theirs))
        || (model.name(ours.class).contains('$')
            && unnumbered(&described) == unnumbered(theirs)
            && signature(&described) == signature(theirs))
}

/// By file and by the end of a name in UTF-16 units. `None` stands for "unresolved".
pub fn our_bindings(model: &Model) -> HashMap<(&Path, usize), Vec<Option<MemberId>>> {
    let mut ours = HashMap::<_, Vec<_>>::new();
    for id in model.files() {
        let (file, classes) = (model.file(id), model.classes_in(id).iter());
        let members = classes.flat_map(|&class| model.members(class));
        let uses = members.flat_map(|it| {
            model.body_uses(it).iter().chain(model.signature_uses(Decl::Member(it)))
        });
        for found in uses.filter(|it| !it.span.is_empty()) {
            let before = &file.text[..found.span.end as usize];
            let end = if before.is_ascii() { before.len() } else { before.encode_utf16().count() };
            let targets = ours.entry((&*file.path, end)).or_default();
            match &found.target {
                Target::Call(call) => targets.extend(call.candidates.iter().copied().map(Some)),
                Target::Field(field) => targets.push(Some(*field)),
                Target::Unresolved { .. } => targets.push(None),
                _ => {}
            }
        }
    }
    ours
}

/// What `Bindings.java` prints about the files of a model.
pub fn javac_bindings(model: &Model, jdk: &Jdk) -> String {
    let list = tempfile::NamedTempFile::new().unwrap();
    let paths = model.files().map(|id| format!("{}\n", model.file(id).path.display()));
    fs::write(&list, paths.collect::<String>()).unwrap();
    let mut java = Command::new(jdk.tool("java"));
    java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "tests/model/Bindings.java"]);
    let output = java.arg(list.path()).arg("-proc:none").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn compare(root: &Path) -> Agreement {
    let jdk = Jdk::find().expect("a JDK");
    let sources =
        Sources { roots: vec![root.into()], jdk: Some(jdk.clone()), ..Sources::default() };
    let model = Model::load(sources).unwrap();
    let ours = our_bindings(&model);
    let mut agreement = Agreement::default();
    for line in javac_bindings(&model, &jdk).lines() {
        let [path, end, theirs] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let found = ours.get(&(Path::new(path), end.parse().unwrap())).map_or(&[][..], |it| it);
        let is_named = found.iter().flatten().any(|&it| is_same(&model, it, theirs));
        let shown: Vec<_> = found.iter().flatten().map(|&it| describe(&model, it)).collect();
        match found.len() {
            1 if is_named => agreement.exact += 1,
            _ if is_named || found.contains(&None) => {
                agreement.conservative.push(format!("{line} {}", shown.len()))
            }
            _ => agreement.wrong.push(format!("{line}, but we say {shown:?}")),
        }
    }
    agreement
}

#[test]
#[ignore = "needs a JDK, and Debian's Java sources at SBST_JAVA_SUBJECTS"]
fn commons_lang_resolves_as_javac_resolves_it() {
    let subjects = PathBuf::from(env::var_os("SBST_JAVA_SUBJECTS").expect("SBST_JAVA_SUBJECTS"));
    let Agreement { exact, conservative, wrong } =
        compare(&subjects.join("lang-3.12.0/src/main/java"));
    println!("{exact} exact, {} conservative, {} wrong", conservative.len(), wrong.len());
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(exact > 10_000 && conservative.len() * 100 < exact);
}

#[test]
#[ignore = "needs JDK 17 or later"]
fn hard_cases_resolve_as_javac_resolves_them() {
    let Agreement { exact, conservative, wrong } = compare(Path::new("tests/hard"));
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(exact > 100 && conservative.len() * 20 < exact, "{exact} exact; {conservative:#?}");
}
