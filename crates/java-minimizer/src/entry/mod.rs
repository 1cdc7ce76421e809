//! Entry points: a test, and what its framework calls around it.

mod names;
mod suites;

use std::collections::BTreeMap;

use java_model::syntax::{Annotation, Flags, MemberKind};
use java_model::{ClassId, Decl, MemberId, Model, Target};
pub(crate) use names::{class_of, declarations};

use crate::fact::{Fact, Reason};
use crate::{Error, IndexSet};

const TEST_ANNOTATIONS: [&str; 6] =
    ["Test", "Theory", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate"];
/// Annotations that no running program sees or acts on.
const INERT_ANNOTATIONS: [&str; 6] =
    ["Override", "Deprecated", "SuppressWarnings", "SafeVarargs", "Ignore", "Disabled"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Framework {
    Main,
    Junit3,
    Junit4,
    Junit5,
}

/// A test, or a class with all that JUnit finds in it.
#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub name: String,
    pub class: ClassId,
    /// What runs it.
    pub framework: Framework,
    /// The tests that were named. With none, JUnit finds them.
    pub methods: Vec<MemberId>,
    /// Whether `suite()` is called.
    pub has_suite: bool,
    /// Whether code chooses its tests, and so may find some that `groups` lack.
    pub is_open: bool,
    groups: Vec<Group>,
}

/// The tests of one class and one framework.
#[derive(Debug, Clone)]
struct Group {
    class: ClassId,
    framework: Framework,
    methods: Vec<MemberId>,
}

impl Entry {
    pub fn named(model: &Model, name: &str) -> Result<Self, Error> {
        let fail = |problem: &str| Error::NotATest { name: name.into(), problem: problem.into() };
        let (class, members) = names::resolve(model, name)?;
        let whole = if members.is_none() { Self::of_class(model, name, class) } else { None };
        let entry = whole.or_else(|| Self::of_members(model, name, class, members)).ok_or_else(|| {
            fail("it is neither a test of JUnit 3, 4 or 5 nor a `main`; to keep it, name it as one to keep")
        })?;
        let is_concrete = |group: &Group| !model.class(group.class).flags.contains(Flags::ABSTRACT);
        if entry.framework != Framework::Main
            && !entry.is_open
            && !entry.groups.iter().any(is_concrete)
        {
            return Err(fail("its class is abstract; name a subclass"));
        }
        Ok(entry)
    }

    fn of_class(model: &Model, name: &str, class: ClassId) -> Option<Self> {
        let held = suites::held_classes(model, class);
        let groups = held.iter().flat_map(|&held| Group::all(model, held, None));
        let groups: Vec<_> = groups.filter(|group| group.framework != Framework::Main).collect();
        let has_suite = suites::suite(model, class).is_some();
        let most = groups.iter().map(|group| group.framework).max();
        let framework = match most.max(suites::declared_framework(model, class))? {
            // JUnit 4 runs the tests of JUnit 3 in a build that has it, and honours `@Ignore`.
            Framework::Junit3 if model.find_class("org.junit.runner.JUnitCore").is_some() => {
                Framework::Junit4
            }
            framework => framework,
        };
        let is_open = held.iter().any(|&held| suites::is_open(model, held));
        let (name, methods) = (name.into(), Vec::new());
        Some(Self { name, class, framework, methods, has_suite, is_open, groups })
    }

    fn of_members(
        model: &Model,
        name: &str,
        class: ClassId,
        members: Option<Vec<MemberId>>,
    ) -> Option<Self> {
        let group = Group::all(model, class, members).pop()?;
        let (framework, methods) = (group.framework, group.methods.clone());
        let has_suite = matches!(framework, Framework::Junit3 | Framework::Junit4)
            && suites::suite(model, class).is_some_and(|suite| !suites::only_lists(model, suite));
        let (name, groups) = (name.into(), vec![group]);
        Some(Self { name, class, framework, methods, has_suite, is_open: false, groups })
    }

    pub fn roots(&self, model: &Model) -> Vec<(Fact, Reason)> {
        let mut around = vec![Fact::Initialized(self.class)];
        if self.methods.is_empty() {
            let held = suites::held_classes(model, self.class);
            around.extend(held.into_iter().flat_map(|class| suites::needs(model, class)));
        } else if self.has_suite {
            around.extend(suites::suite(model, self.class).map(Fact::Runs));
        }
        let tests = self.groups.iter().flat_map(|group| group.roots(model));
        tests.chain(around.into_iter().map(|fact| (fact, Reason::Framework))).collect()
    }

    /// The methods that are known to be its tests.
    pub fn tests(&self) -> impl Iterator<Item = MemberId> {
        self.groups.iter().flat_map(|group| group.methods.iter().copied())
    }
}

impl Group {
    /// The tests among some or all members of a class, those of the newest framework last.
    fn all(model: &Model, class: ClassId, members: Option<Vec<MemberId>>) -> Vec<Self> {
        let all = || model.all_members(class).collect();
        let mut tests = BTreeMap::<_, IndexSet<_>>::new();
        for method in members.unwrap_or_else(all) {
            let Some(framework) = framework(model, class, method) else { continue };
            let methods = tests.entry(framework).or_default();
            if model.member(method).is_virtual() {
                methods.extend(model.implementations(class, method));
            } else {
                methods.insert(method);
            }
        }
        let group =
            |(framework, methods)| Self { class, framework, methods: Vec::from_iter(methods) };
        tests.into_iter().map(group).collect()
    }

    fn roots(&self, model: &Model) -> Vec<(Fact, Reason)> {
        let tests = self.methods.iter().map(|&method| (Fact::Runs(method), Reason::Entry));
        let mut around = vec![Fact::Initialized(self.class)];
        let has_instance = |&class: &ClassId| !model.class(class).flags.contains(Flags::STATIC);
        let outers = std::iter::successors(Some(self.class), |class| {
            if has_instance(class) { model.class(*class).outer } else { None }
        });
        let created = if self.framework == Framework::Main { Vec::new() } else { outers.collect() };
        for class in created {
            around.push(Fact::Instantiated(class));
            around.extend(self.constructors(model, class).into_iter().map(Fact::Runs));
            let members = model.all_members(class);
            let called = members
                .filter(|&member| self.framework != Framework::Junit3 && is_hook(model, member));
            for member in called.chain(self.factories(model, class)) {
                around.push(Fact::Runs(member));
                if model.member(member).is_virtual() {
                    around.extend(model.implementations(class, member).into_iter().map(Fact::Runs));
                }
            }
        }
        // An override inherits `@Test` under JUnit 4.
        around.extend(
            self.methods.iter().flat_map(|&method| model.overridden(method)).map(Fact::Declared),
        );
        tests.chain(around.into_iter().map(|fact| (fact, Reason::Framework))).collect()
    }

    fn constructors(&self, model: &Model, class: ClassId) -> Vec<MemberId> {
        let taking = |params: &str| {
            let is_public = |id| model.member(id).flags.contains(Flags::PUBLIC);
            model
                .constructors(class)
                .find(|&id| is_public(id) && model.parameter_descriptor(id) == params)
        };
        let named = taking("Ljava/lang/String;").or_else(|| taking("?")).or_else(|| taking(""));
        match (self.framework, named) {
            (Framework::Junit3, Some(constructor)) => vec![constructor],
            _ => model.constructors(class).collect(),
        }
    }

    /// The methods that supply arguments: those that an annotation names, or else the namesakes.
    fn factories(&self, model: &Model, class: ClassId) -> Vec<MemberId> {
        let mut found = Vec::new();
        if self.framework < Framework::Junit4 {
            return found;
        }
        for &test in &self.methods {
            let heads =
                [Decl::Member(test), Decl::Class(class)].map(|decl| model.signature_uses(decl));
            let texts = heads.into_iter().flatten().filter_map(|found| match &found.target {
                Target::Text(text) => text.split('(').next(),
                _ => None,
            });
            for text in texts.chain([model.member(test).name.as_str()]) {
                let (owner, name) = text
                    .split_once('#')
                    .map_or((Some(class), text), |(owner, name)| (model.find_class(owner), name));
                let named = owner.into_iter().flat_map(|owner| model.inherited_named(owner, name));
                found.extend(named.filter(|&member| !is_test(model, member)));
            }
        }
        found
    }
}

fn annotations(model: &Model, member: MemberId) -> impl Iterator<Item = &Annotation> {
    model.member_syntax(member).into_iter().flat_map(|syntax| &syntax.annotations)
}

/// Whether an annotation marks the method as a test, itself or through one that is on it.
pub(crate) fn is_test(model: &Model, member: MemberId) -> bool {
    let marks = |annotation: &Annotation| TEST_ANNOTATIONS.contains(&annotation.name());
    let composed = |annotation: &Annotation| {
        let uses = model.signature_uses(Decl::Member(member)).iter();
        uses.filter(|found| annotation.ty.span.contains(found.span.start)).any(|found| match found
            .target
        {
            Target::Type(class) => {
                model.class_syntax(class).is_some_and(|syntax| syntax.annotations.iter().any(marks))
            }
            _ => false,
        })
    };
    annotations(model, member)
        .any(|mark| marks(mark) || (!INERT_ANNOTATIONS.contains(&mark.name()) && composed(mark)))
}

/// Whether a framework may use the member for its annotations, as it does `@Before` or `@Inject`.
pub(crate) fn is_hook(model: &Model, member: MemberId) -> bool {
    annotations(model, member).any(|mark| !INERT_ANNOTATIONS.contains(&mark.name()))
        && !is_test(model, member)
}

/// Goes by names, so that it also works without JUnit on the class path.
pub(crate) fn framework(model: &Model, class: ClassId, method: MemberId) -> Option<Framework> {
    let (member, syntax) = (model.member(method), model.member_syntax(method)?);
    if member.kind != MemberKind::Method {
        return None;
    } else if member.name == "main" && member.is_static() && syntax.params.len() == 1 {
        return Some(Framework::Main);
    }
    let is_named = member.name.starts_with("test")
        && member.flags.contains(Flags::PUBLIC)
        && syntax.params.is_empty();
    let is_case = model.extends(class, "junit.framework.TestCase");
    let has_runner = suites::annotation(model, class, "RunWith").is_some();
    let marked =
        [method].into_iter().chain(model.overridden(method)).find(|&base| is_test(model, base));
    match marked {
        _ if is_case && is_named && !has_runner => Some(Framework::Junit3),
        Some(marked) => {
            let file = model.file(model.class(marked.class).source?.0);
            let is_plain =
                annotations(model, marked).any(|mark| matches!(mark.name(), "Test" | "Theory"));
            let is_old =
                !file.text.contains("org.junit.jupiter") || file.text.contains("org.junit.Test");
            Some(if is_plain && is_old { Framework::Junit4 } else { Framework::Junit5 })
        }
        None if is_case && is_named => Some(Framework::Junit4),
        None => (is_named && model.has_unknown_ancestor(class)).then_some(Framework::Junit3),
    }
}
