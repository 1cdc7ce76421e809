//! What JUnit finds in a class besides its own tests: `suite()`, runners and nested classes.

use java_model::syntax::{Annotation, Flags};
use java_model::{ClassId, Decl, MemberId, Model, Target};

use super::Framework;
use crate::IndexSet;
use crate::fact::Fact;

/// JUnit's own runners of the tests of one class.
const PLAIN_RUNNERS: [&str; 5] =
    ["JUnit4", "BlockJUnit4ClassRunner", "JUnit38ClassRunner", "Parameterized", "Theories"];
/// Classes that hold tests and do nothing around them.
const LISTS: [&str; 2] = ["junit.framework.TestSuite", "junit.framework.JUnit4TestAdapter"];

/// The `suite()` that a class declares or inherits.
pub(super) fn suite(model: &Model, class: ClassId) -> Option<MemberId> {
    model.inherited_named(class, "suite").find(|&method| {
        let member = model.member(method);
        member.kind.is_callable()
            && member.flags.contains(Flags::PUBLIC | Flags::STATIC)
            && model.signature(method).params.is_empty()
    })
}

/// Whether a `suite()` only gathers tests, so that one of them ends alike when it is built by name.
pub(super) fn only_lists(model: &Model, suite: MemberId) -> bool {
    let is_list = |class| LISTS.contains(&model.name(class));
    let gives_list = |method: &MemberId| {
        is_list(method.class) || model.signature(*method).result.class().is_some_and(is_list)
    };
    model.body_uses(suite).iter().all(|found| match &found.target {
        Target::Call(call) => call
            .candidates
            .iter()
            .all(|method| gives_list(method) || model.name(method.class) == "java.lang.Class"),
        Target::Instance(class) => is_list(*class),
        Target::Store(..) => false,
        _ => true,
    })
}

/// An annotation of a class or of one that it inherits from.
pub(super) fn annotation<'m>(
    model: &'m Model,
    class: ClassId,
    name: &str,
) -> Option<&'m Annotation> {
    let classes = model.lineage(class).filter_map(|owner| model.class_syntax(owner));
    classes.flat_map(|syntax| &syntax.annotations).find(|annotation| annotation.name() == name)
}

/// The framework that runs a class even if it has no tests of its own.
pub(super) fn declared_framework(model: &Model, class: ClassId) -> Option<Framework> {
    if annotation(model, class, "RunWith").is_some() {
        Some(Framework::Junit4)
    } else if annotation(model, class, "Suite").is_some() {
        Some(Framework::Junit5)
    } else {
        suite(model, class).map(|_| Framework::Junit3)
    }
}

/// Whether code other than JUnit's usual search chooses the tests of a class.
pub(super) fn is_open(model: &Model, class: ClassId) -> bool {
    let lists_itself = |suite: MemberId| {
        only_lists(model, suite) && named_in_suite(model, suite).iter().all(|&named| named == class)
    };
    has_own_runner(model, class) || suite(model, class).is_some_and(|suite| !lists_itself(suite))
}

fn has_own_runner(model: &Model, class: ClassId) -> bool {
    let is_plain = |found: &java_model::Use| match found.target {
        Target::ClassLiteral(runner) => {
            let simple = model.name(runner).rsplit('.').next().unwrap_or_default();
            model.name(runner).starts_with("org.junit.") && PLAIN_RUNNERS.contains(&simple)
        }
        _ => false,
    };
    let mut heads =
        sources(model, class).flat_map(|owner| model.signature_uses(Decl::Class(owner)));
    annotation(model, class, "Suite").is_some()
        || (annotation(model, class, "RunWith").is_some() && !heads.any(is_plain))
}

/// A class, and all whose tests JUnit may run when it is asked for that one.
pub(super) fn held_classes(model: &Model, class: ClassId) -> IndexSet<ClassId> {
    let (mut held, mut next) = (IndexSet::from_iter([class]), 0);
    while let Some(&class) = held.get_index(next) {
        next += 1;
        let has_runner = has_own_runner(model, class);
        for owner in sources(model, class) {
            let is_run =
                |&inner: &ClassId| has_runner || annotation(model, inner, "Nested").is_some();
            held.extend(model.member_classes(owner).filter(is_run));
            if has_runner {
                let head = model.signature_uses(Decl::Class(owner));
                held.extend(head.iter().filter_map(|found| named_class(model, &found.target)));
            }
        }
        held.extend(suite(model, class).into_iter().flat_map(|suite| named_in_suite(model, suite)));
    }
    held
}

/// What JUnit needs of a held class besides its tests.
pub(super) fn needs(model: &Model, class: ClassId) -> Vec<Fact> {
    let mut needs = vec![Fact::Exists(class)];
    needs.extend(suite(model, class).map(Fact::Runs));
    if model.extends(class, "junit.framework.TestCase") {
        // One that is not public makes the class fail.
        let members = sources(model, class).flat_map(|owner| model.members(owner));
        let named = members.filter(|&member| model.member(member).name.starts_with("test"));
        needs.extend(named.map(Fact::Declared));
    }
    needs
}

/// The source classes that a `suite()` names, or whose own it calls.
fn named_in_suite(model: &Model, suite: MemberId) -> Vec<ClassId> {
    let targets = model.body_uses(suite).iter().map(|found| &found.target);
    targets.filter_map(|target| named_class(model, target)).collect()
}

fn named_class(model: &Model, target: &Target) -> Option<ClassId> {
    let class = match target {
        Target::ClassLiteral(class) => *class,
        Target::Call(call) => {
            call.candidates.iter().find(|&&method| model.member(method).name == "suite")?.class
        }
        _ => return None,
    };
    model.class(class).source.map(|_| class)
}

fn sources(model: &Model, class: ClassId) -> impl Iterator<Item = ClassId> {
    model.lineage(class).filter(|&owner| model.is_source(owner))
}
