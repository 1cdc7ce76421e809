//! Reflection, serialization, beans and resources. Each rule applies only once code that may run
//! has shown that it does such things.

use foldhash::HashSet;
use java_model::syntax::{Flags, MemberKind};
use java_model::{Call, ClassId, Decl, MemberId, Model, Origin, Target, Type};

use super::{Fact, Graph, Marker, Mode, Node, Reason};
use crate::entry::{is_hook, is_test};
use crate::repair::annotations;
use crate::resources;

/// Libraries that take classes and objects without looking into them.
const INCURIOUS: [&str; 7] = [
    "junit.",
    "org.junit.",
    "org.hamcrest.",
    "org.slf4j.",
    "org.apache.log4j.",
    "org.apache.logging.",
    "org.apache.commons.logging.",
];
/// The part of JUnit that does.
const JUNIT_REFLECTION: &str = "org.junit.platform.commons.";
/// Those of Hamcrest's matchers that do.
const BEAN_MATCHERS: [&str; 2] = ["hasProperty", "samePropertyValuesAs"];
const SERIAL_HOOKS: [&str; 7] = [
    "readObject",
    "writeObject",
    "readObjectNoData",
    "readResolve",
    "writeReplace",
    "readExternal",
    "writeExternal",
];

/// What code that may run has been seen to do.
#[derive(Default)]
pub(super) struct Reflection<'m> {
    /// It makes instances from `Class` objects.
    creates: bool,
    /// It looks members up.
    inspects: bool,
    /// It goes through all methods of a class, as data binding does.
    binds: bool,
    /// It sets fields, or looks at their types.
    fills: bool,
    /// It lists the classes in a class.
    lists_nested: bool,
    serializes: bool,
    /// Its strings, and the names of files at their ends.
    texts: HashSet<&'m str>,
    /// The positions of the resources that have been searched.
    searched: HashSet<usize>,
}

impl Reflection<'_> {
    pub fn is_used(&self) -> bool {
        self.creates || self.inspects || self.lists_nested || self.serializes
    }

    /// Whether it can tell which members or nested classes a class has.
    pub fn sees_members(&self) -> bool {
        self.inspects || self.lists_nested
    }

    /// Whether a string is the name, or its first word as in `"with" + property`.
    fn may_spell(&self, name: &str) -> bool {
        let verb =
            name.split(char::is_uppercase).next().filter(|verb| verb.len() > 2 && *verb != "test");
        self.texts.contains(name) || verb.is_some_and(|verb| self.texts.contains(verb))
    }

    pub fn note_call(&mut self, model: &Model, method: MemberId, call: &Call) {
        let (owner, name) = (model.name(method.class), &model.member(method).name);
        if !model.class(method.class).in_jdk {
            let is_opaque = |ty: &Type| {
                let class = model.erasure(ty.innermost()).class().map(|class| model.name(class));
                matches!(
                    class,
                    Some("java.lang.Object" | "java.lang.Class" | "java.lang.reflect.Type")
                )
            };
            let takes_source =
                |(ty, _): &(Type, _)| ty.class().is_some_and(|own| model.is_source(own));
            let looks = model.signature(method).params.iter().any(is_opaque)
                || call.arguments.iter().any(takes_source);
            let is_curious = !INCURIOUS.iter().any(|prefix| owner.starts_with(prefix))
                || owner.starts_with(JUNIT_REFLECTION);
            if (looks && is_curious) || BEAN_MATCHERS.contains(&name.as_str()) {
                self.note_name("Introspector");
            }
        } else if matches!(owner, "java.lang.Class" | "java.lang.reflect.Constructor")
            || owner.starts_with("java.lang.invoke")
        {
            self.note_name(name);
        } else if owner == "java.lang.reflect.Field" {
            self.fills |= matches!(name.as_str(), "set" | "getType" | "getGenericType");
        } else {
            self.note_name(owner.rsplit('.').next().unwrap_or(owner));
        }
    }

    /// Goes by the simple name of a method or a class, which is all there is without a JDK.
    pub fn note_name(&mut self, name: &str) {
        match name {
            "newInstance" | "findConstructor" | "ServiceLoader" | "ResourceBundle" => {
                self.creates = true
            }
            "getMethod"
            | "getDeclaredMethod"
            | "getField"
            | "getDeclaredField"
            | "getFields"
            | "getDeclaredFields"
            | "getConstructor"
            | "getDeclaredConstructor"
            | "getConstructors"
            | "getDeclaredConstructors"
            | "findVirtual"
            | "findStatic"
            | "findVarHandle"
            | "AtomicReferenceFieldUpdater"
            | "Proxy" => self.inspects = true,
            "getMethods" | "getDeclaredMethods" => (self.inspects, self.binds) = (true, true),
            "getType" | "getGenericType" => self.fills = true,
            "getClasses" | "getDeclaredClasses" | "getNestMembers" => self.lists_nested = true,
            "Introspector" | "PropertyDescriptor" | "XMLEncoder" | "XMLDecoder" | "JAXBContext" => {
                (self.creates, self.inspects, self.binds) = (true, true, true);
            }
            "ObjectInputStream" | "ObjectOutputStream" | "ObjectStreamClass" => {
                self.serializes = true
            }
            _ => {}
        }
    }
}

impl<'m> Marker<'_, 'm> {
    pub(super) fn note_text(&mut self, text: &'m str, node: Node) {
        self.reflection.texts.extend([
            text,
            text.rsplit(['/', '.']).next().unwrap_or(text),
            text.rsplit('/').next().unwrap_or(text),
        ]);
        if let Some(class) = self.named_class(text) {
            self.need(Fact::Exposed(class), node, Reason::Reflection);
            self.need(Fact::Initialized(class), node, Reason::Reflection);
        }
    }

    fn named_class(&self, text: &str) -> Option<ClassId> {
        let name = text.trim_end_matches(';').trim_start_matches('[');
        self.model.source_class(if name == text { text } else { name.strip_prefix('L')? })
    }

    /// A framework instantiates the class in `@RunWith(X.class)` and its like.
    pub(super) fn hand_over_annotated(&mut self, decl: Decl, node: Node) {
        // That in `@Test(expected = X.class)` is only compared with.
        if self.mode == Mode::Coverage
            || annotations(self.model, decl).all(|mark| mark.name() == "Test")
        {
            return;
        }
        for found in self.model.signature_uses(decl) {
            if let Target::ClassLiteral(class) = found.target {
                self.create(class, node, Reason::Framework);
            }
        }
    }

    fn create(&mut self, class: ClassId, cause: Node, reason: Reason) {
        let model = self.model;
        self.need(Fact::Exposed(class), cause, reason);
        if !model.class(class).flags.contains(Flags::ABSTRACT) {
            self.need(Fact::Instantiated(class), cause, reason);
            self.escapes.add_type(model, &Type::raw(class));
            model.constructors(class).for_each(|id| self.need(Fact::Runs(id), cause, reason));
        }
    }

    /// Searches the resources that may be read: those that code names, those at the top, where
    /// libraries look for their settings, and the lists of providers of a service in use.
    pub(super) fn resources_pass(&mut self) {
        for (position, (path, files)) in self.resources.iter().enumerate() {
            let [name, stem, ending] = [path.file_name(), path.file_stem(), path.extension()]
                .map(|part| part.and_then(|part| part.to_str()).unwrap_or_default());
            let is_read = if path.starts_with(resources::SERVICES) {
                self.named_class(name)
                    .is_none_or(|class| self.reach.graph.holds(Fact::Exists(class)))
            } else {
                let is_setting =
                    path.components().count() == 1 && matches!(ending, "properties" | "xml");
                is_setting || [name, stem].iter().any(|text| self.reflection.texts.contains(text))
            };
            if is_read && !resources::is_java(path) && self.reflection.searched.insert(position) {
                for word in files.iter().flat_map(|file| resources::dotted_words(file)) {
                    // In a serialized object, a byte of the length comes before a name, and the
                    // eight of the version after it.
                    let mut parts = (0..2).flat_map(|start| (0..=8).map(move |cut| (start, cut)));
                    let class = parts.find_map(|(start, cut)| {
                        self.named_class(word.get(start..word.len().checked_sub(cut)?)?)
                    });
                    if let Some(class) = class {
                        self.create(class, Graph::root(), Reason::Resource);
                    }
                }
            }
        }
    }

    pub(super) fn reflect(&mut self, class: ClassId, node: Node) {
        let graph = &self.reach.graph;
        let (exposed, instance) =
            (graph.node(Fact::Exposed(class)), graph.node(Fact::Instantiated(class)));
        if let (true, Some(node)) = (self.reflection.creates, exposed) {
            self.create(class, node, Reason::Reflection);
        }
        // Reflection may get from one class to any other that is there.
        let whole = if self.mode == Mode::Classes { Some(node) } else { None };
        if let (true, Some(node)) = (self.reflection.lists_nested, exposed.or(instance).or(whole)) {
            for nested in self.model.member_classes(class) {
                self.need(Fact::Exposed(nested), node, Reason::Reflection);
            }
        }
        let is_function = self.model.class(class).kind.is_interface();
        let seen = if is_function { exposed } else { exposed.or(instance) };
        if let (true, Some(node)) = (self.reflection.inspects, seen) {
            self.inspect(class, node, exposed.is_some());
        }
        if let (true, Some(node)) = (self.reflection.serializes, instance) {
            self.serialize(class, node);
        }
    }

    /// Every member can be found. Those run that a string names, or that data binding would call.
    fn inspect(&mut self, class: ClassId, node: Node, is_exposed: bool) {
        let model = self.model;
        self.need(Fact::Initialized(class), node, Reason::Reflection);
        let owners = model.lineage(class).filter(|&owner| model.is_source(owner));
        for id in owners.flat_map(|owner| model.members(owner)).filter(|&id| !is_test(model, id)) {
            let member = model.member(id);
            let is_field = member.kind == MemberKind::Field;
            let is_bound = (self.reflection.binds || (is_field && self.reflection.fills))
                && (is_property(model, id) || is_hook(model, id));
            let is_named = self.reflection.may_spell(&member.name);
            let runs = member.kind.is_callable() && (is_named || is_bound);
            let fact = if runs { Fact::Runs(id) } else { Fact::Declared(id) };
            self.need(fact, node, Reason::Reflection);
            if is_field && (is_named || is_bound) {
                self.store(id, &Origin::Any);
            }
            if is_bound && is_exposed {
                let signature = model.signature(id);
                signature.params.iter().for_each(|ty| self.expose(ty, node));
                self.expose(&signature.result, node);
            }
        }
        // `new TypeReference<List<X>>() {}` hands over `X`.
        if (self.reflection.binds || self.reflection.fills)
            && model.class_syntax(class).is_some_and(|syntax| syntax.name.name.is_empty())
        {
            let supertypes = &model.header(class).supertypes;
            supertypes.iter().flat_map(Type::args).for_each(|ty| self.expose(ty, node));
        }
    }

    fn expose(&mut self, ty: &Type, node: Node) {
        ty.any(&mut |part| {
            if let Some(class) = part.class() {
                self.need(Fact::Exposed(class), node, Reason::Reflection);
            }
            false
        });
    }

    fn serialize(&mut self, class: ClassId, node: Node) {
        let model = self.model;
        let is_serializable = |class| {
            model.has_unknown_ancestor(class) || model.extends(class, "java.io.Serializable")
        };
        let is_external = model.extends(class, "java.io.Externalizable");
        if !is_serializable(class) {
            return;
        }
        let owners = model.lineage(class).filter(|&owner| model.is_source(owner));
        for owner in owners.filter(|&owner| !model.class(owner).kind.is_interface()) {
            // Without a declared version, it is computed from all members.
            let is_hashed = is_serializable(owner)
                && model.members_named(owner, "serialVersionUID").next().is_none();
            for id in model.members(owner) {
                let member = model.member(id);
                let is_called = member.kind == MemberKind::Constructor
                    && model.signature(id).params.is_empty()
                    && (is_external || !is_serializable(owner));
                if member.kind == MemberKind::Field {
                    self.store(id, &Origin::Any);
                }
                if is_called || SERIAL_HOOKS.contains(&member.name.as_str()) {
                    self.need(Fact::Runs(id), node, Reason::Serialization);
                } else if is_hashed && !is_test(model, id) {
                    self.need(Fact::Declared(id), node, Reason::Serialization);
                }
            }
        }
    }
}

/// A field, getter or setter of an instance. An accessor may take an index.
fn is_property(model: &Model, id: MemberId) -> bool {
    let member = model.member(id);
    let is_accessor =
        |prefix, most| member.name.starts_with(prefix) && model.signature(id).params.len() <= most;
    !member.is_static()
        && match member.kind {
            MemberKind::Field => true,
            MemberKind::Method => {
                is_accessor("get", 1) || is_accessor("is", 0) || is_accessor("set", 2)
            }
            _ => false,
        }
}
