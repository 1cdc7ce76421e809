//! Entry points: a test, and what its framework calls around it.

mod names;

use java_model::syntax::{Annotation, Flags, MemberKind};
use java_model::{ClassId, Decl, MemberId, Model, Target};
pub(crate) use names::declarations;

use crate::Error;
use crate::reach::{Fact, Reason};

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

/// One or all tests of a class.
#[derive(Debug, Clone)]
pub(crate) struct Entry {
    #[cfg_attr(not(feature = "verify"), expect(dead_code))]
    pub name: String,
    pub class: ClassId,
    pub methods: Vec<MemberId>,
    pub framework: Framework,
}

impl Entry {
    /// The name of a class also stands for its `@Nested` classes, each an entry of its own.
    pub fn named(model: &Model, name: &str) -> Result<Vec<Self>, Error> {
        let (class, members) = names::resolve(model, name)?;
        let is_nested = |&it: &ClassId| {
            model
                .class_syntax(it)
                .is_some_and(|it| it.annotations.iter().any(|it| it.name() == "Nested"))
        };
        let inner = model.member_classes(class).filter(|it| members.is_none() && is_nested(it));
        let inner: Vec<_> =
            inner.flat_map(|it| Self::named(model, model.name(it))).flatten().collect();
        match Self::new(model, name, class, members) {
            Err(error) if inner.is_empty() => Err(error),
            own => Ok(own.into_iter().chain(inner).collect()),
        }
    }

    fn new(
        model: &Model,
        name: &str,
        class: ClassId,
        members: Option<Vec<MemberId>>,
    ) -> Result<Self, Error> {
        let fail = |problem: &str| Error::NotATest { name: name.into(), problem: problem.into() };
        let all = || model.lineage(class).flat_map(|owner| model.members(owner)).collect();
        let mut tests: Vec<_> = (members.unwrap_or_else(all).into_iter())
            .filter_map(|method| Some((framework(model, class, method)?, method)))
            .collect();
        let framework = tests.iter().map(|test| test.0).max().ok_or_else(|| {
            fail("it is neither a test of JUnit 3, 4 or 5 nor a `main`; to keep it, name it as one to keep")
        })?;
        if framework != Framework::Main && model.class(class).flags.contains(Flags::ABSTRACT) {
            return Err(fail("its class is abstract; name a subclass"));
        }
        tests.retain(|test| test.0 == framework);
        let methods = tests.iter().flat_map(|test| match model.member(test.1).is_virtual() {
            true => model.implementations(class, test.1).into_vec(),
            false => vec![test.1],
        });
        let methods: crate::IndexSet<_> = methods.collect();
        Ok(Self { name: name.into(), class, methods: methods.into_iter().collect(), framework })
    }

    pub fn roots(&self, model: &Model) -> Vec<(Fact, Reason)> {
        let tests = self.methods.iter().map(|&method| (Fact::Runs(method), Reason::Entry));
        let mut around = vec![Fact::Initialized(self.class)];
        let has_instance = |&class: &ClassId| !model.class(class).flags.contains(Flags::STATIC);
        let outers = std::iter::successors(Some(self.class), |it| {
            model.class(*it).outer.filter(|_| has_instance(it))
        });
        for class in outers.filter(|_| self.framework != Framework::Main) {
            around.push(Fact::Instantiated(class));
            around.extend(self.constructors(model, class).into_iter().map(Fact::Runs));
            let members = model.lineage(class).flat_map(|owner| model.members(owner));
            let called =
                members.filter(|&it| self.framework != Framework::Junit3 && is_hook(model, it));
            for member in called.chain(self.factories(model, class)) {
                around.push(Fact::Runs(member));
                if model.member(member).is_virtual() {
                    around.extend(model.implementations(class, member).into_iter().map(Fact::Runs));
                }
            }
        }
        // An override inherits `@Test` under JUnit 4.
        around.extend(self.methods.iter().flat_map(|&it| model.overridden(it)).map(Fact::Declared));
        tests.chain(around.into_iter().map(|fact| (fact, Reason::Framework))).collect()
    }

    /// Whether `suite()` wraps the tests in a `TestSetup` or its like, which a run by name skips.
    #[cfg(feature = "verify")]
    pub fn is_decorated(&self, model: &Model) -> bool {
        let decorates = |class| {
            model.lineage(class).any(|it| model.name(it) == "junit.extensions.TestDecorator")
        };
        let mut uses = model.members_named(self.class, "suite").flat_map(|it| model.body_uses(it));
        self.framework == Framework::Junit3
            && uses.any(|found| matches!(found.target, Target::Instance(class) if decorates(class)))
    }

    fn constructors(&self, model: &Model, class: ClassId) -> Vec<MemberId> {
        let taking = |params: &str| {
            let mut public = model
                .constructors(class)
                .filter(|&it| model.member(it).flags.contains(Flags::PUBLIC));
            public.find(|&it| model.parameter_descriptor(it) == params)
        };
        let named = taking("Ljava/lang/String;").or_else(|| taking("?")).or_else(|| taking(""));
        match named.filter(|_| self.framework == Framework::Junit3) {
            Some(constructor) => vec![constructor],
            None => model.constructors(class).collect(),
        }
    }

    /// The methods that supply arguments: those that an annotation names, or else the namesakes.
    fn factories(&self, model: &Model, class: ClassId) -> Vec<MemberId> {
        let mut found = Vec::new();
        for &test in self.methods.iter().filter(|_| self.framework >= Framework::Junit4) {
            let heads = [Decl::Member(test), Decl::Class(class)].map(|it| model.signature_uses(it));
            let texts = heads.into_iter().flatten().filter_map(|found| match &found.target {
                Target::Text(text) => text.split('(').next(),
                _ => None,
            });
            for text in texts.chain([model.member(test).name.as_str()]) {
                let (owner, name) = text
                    .split_once('#')
                    .map_or((Some(class), text), |(owner, name)| (model.find_class(owner), name));
                let named = owner.into_iter().flat_map(|owner| model.inherited_named(owner, name));
                found.extend(named.filter(|&it| !is_test(model, it)));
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
        uses.filter(|it| annotation.ty.span.contains(it.span.start)).any(|found| {
            match found.target {
                Target::Type(class) => {
                    model.class_syntax(class).is_some_and(|it| it.annotations.iter().any(marks))
                }
                _ => false,
            }
        })
    };
    annotations(model, member)
        .any(|it| marks(it) || (!INERT_ANNOTATIONS.contains(&it.name()) && composed(it)))
}

/// Whether a framework may use the member for its annotations, as it does `@Before` or `@Inject`.
pub(crate) fn is_hook(model: &Model, member: MemberId) -> bool {
    annotations(model, member).any(|it| !INERT_ANNOTATIONS.contains(&it.name()))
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
    let is_case = model.lineage(class).any(|it| model.name(it) == "junit.framework.TestCase");
    let has_runner = model
        .lineage(class)
        .filter_map(|it| model.class_syntax(it))
        .any(|it| it.annotations.iter().any(|it| it.name() == "RunWith"));
    let marked =
        [method].into_iter().chain(model.overridden(method)).find(|&it| is_test(model, it));
    match marked {
        _ if is_case && is_named && !has_runner => Some(Framework::Junit3),
        Some(marked) => {
            let file = model.file(model.class(marked.class).source?.0);
            let is_plain =
                annotations(model, marked).any(|it| matches!(it.name(), "Test" | "Theory"));
            let is_old =
                !file.text.contains("org.junit.jupiter") || file.text.contains("org.junit.Test");
            Some(if is_plain && is_old { Framework::Junit4 } else { Framework::Junit5 })
        }
        None => (is_named && (is_case || model.has_unknown_ancestor(class)))
            .then_some(Framework::Junit3),
    }
}
