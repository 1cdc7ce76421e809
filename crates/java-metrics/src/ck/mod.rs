//! The class metrics of Aniche's CK. Models are trained on its tables, so its habits are kept.

mod code;
mod cohesion;
mod coupling;
mod members;
mod nesting;
mod words;

use foldhash::HashMap;
use java_model::ClassId;
use java_model::syntax::{ClassDecl, ClassKind};

use self::code::Counts;
use self::cohesion::{Connections, Mentions};
use self::coupling::Coupling;
use self::members::Members;
use crate::metric::columns;
use crate::subject::{Subject, superclasses};
use crate::usage::Usage;

pub(crate) struct Ck {
    id: ClassId,
    /// The superclass, if this is a named class.
    parent: Option<ClassId>,
    code: Counts,
    coupling: Coupling,
    members: Members,
    mentions: Mentions,
    connections: Connections,
    depth: usize,
    lines: u32,
    words: usize,
    anonymous: usize,
    inner: usize,
    fan_in: usize,
    children: usize,
}

columns! { it: Ck;
    "cbo" = it.coupling.types, "Types outside `java.*` and `javax.*` that it declares, creates, calls, casts to, returns or throws";
    "cboModified" = it.fan_in + it.coupling.types, "`fanin` + `fanout`";
    "fanin" = it.fan_in, "Measured classes that have this one in their `cbo`, which may include itself";
    "fanout" = it.coupling.types, "The same as `cbo`";
    "wmc" = it.code.complexity, "Methods, initializers, catches, `if`s, loops, `?:`s and cases, plus each and or or in a condition and each comparison outside those";
    "dit" = it.depth, "1, plus the superclasses below `Object` of the class and of each class directly in it, leaving out enums, records and anonymous classes";
    "noc" = it.children, "Measured named classes that extend it directly";
    "rfc" = it.coupling.methods, "Distinct methods that it calls, a generic one once for each instantiation";
    "lcom" = it.mentions.lack, "Pairs of methods that mention no common field, less those that do, and at least 0";
    "lcom*" = it.mentions.normalized_lack, "The mean over its fields of the share of methods that do not mention the field";
    "tcc" = it.connections.tight, "The share of pairs of visible methods that use a common field of the class; 0 without a pair";
    "lcc" = it.connections.loose, "The share of pairs of visible methods that a chain of such pairs connects";
    "totalMethodsQty" = it.members.methods.total, "Methods and constructors";
    "staticMethodsQty" = it.members.methods.statics, "Methods marked `static`";
    "publicMethodsQty" = it.members.methods.public, "Methods and constructors marked `public`";
    "privateMethodsQty" = it.members.methods.private, "Methods and constructors marked `private`";
    "protectedMethodsQty" = it.members.methods.protected, "Methods and constructors marked `protected`";
    "defaultMethodsQty" = it.members.methods.unmarked(), "Methods and constructors with none of those three marks";
    "visibleMethodsQty" = it.members.visible(), "Methods, constructors and initializers not marked `private`";
    "abstractMethodsQty" = it.members.methods.abstracts, "Methods marked `abstract`";
    "finalMethodsQty" = it.members.methods.finals, "Methods marked `final`";
    "synchronizedMethodsQty" = it.members.methods.synchronized, "Methods marked `synchronized`";
    "totalFieldsQty" = it.members.fields.total, "Field declarations; `int a, b` is one";
    "staticFieldsQty" = it.members.fields.statics, "Field declarations marked `static`";
    "publicFieldsQty" = it.members.fields.public, "Field declarations marked `public`";
    "privateFieldsQty" = it.members.fields.private, "Field declarations marked `private`";
    "protectedFieldsQty" = it.members.fields.protected, "Field declarations marked `protected`";
    "defaultFieldsQty" = it.members.fields.unmarked(), "Field declarations with none of those three marks";
    "finalFieldsQty" = it.members.fields.finals, "Field declarations marked `final`";
    "synchronizedFieldsQty" = it.members.fields.synchronized, "Field declarations marked `synchronized`, which valid Java has none of";
    "nosi" = it.coupling.static_calls, "Calls of static methods";
    "loc" = it.lines, "Lines that hold code, with those of the classes in it";
    "returnQty" = it.code.returns, "`return` statements";
    "loopQty" = it.code.loops, "`for`, `while` and `do` loops";
    "comparisonsQty" = it.code.equalities, "Uses of `==` and `!=`";
    "tryCatchQty" = it.code.tries, "`try` statements";
    "parenthesizedExpsQty" = it.code.parentheses, "Expressions in parentheses that no statement or call requires";
    "stringLiteralsQty" = it.code.strings, "String literals and text blocks";
    "numbersQty" = it.code.numbers, "Number literals";
    "assignmentsQty" = it.code.assignments, "Assignments, and variables and fields with an initializer";
    "mathOperationsQty" = it.code.arithmetic, "Uses of `+`, `-`, `*`, `/`, `%` and shifts between operands; `a + b + c` is one";
    "variablesQty" = it.code.variables, "Fields, local variables, and lambda parameters without a type";
    "maxNestedBlocksQty" = it.code.nesting.deepest(), "The deepest nesting of blocks within a method; a body without braces counts as one";
    "anonymousClassesQty" = it.anonymous, "Anonymous classes directly in it";
    "innerClassesQty" = it.inner, "Named classes, interfaces, enums and records directly in it";
    "lambdasQty" = it.code.lambdas, "Lambdas";
    "uniqueWordsQty" = it.words, "Distinct words that stand alone in its code and Javadoc, split at capitals and `_`, without keywords";
    "modifiers" = it.members.class_modifiers, "Its written modifiers as a sum: public 1, private 2, protected 4, static 8, final 16, sealed 512, abstract 1024; −1 if anonymous";
    "logStatementsQty" = it.code.logs, "Statements that call `info`, `warn`, `debug`, `error` or `trace`, or `atInfo` and its like, on something";
}

impl Ck {
    pub fn of(class: &Subject<'_>, usage: &Usage<'_>) -> Self {
        let (model, own_text) = (class.file.model, class.own_text());
        let (code, coupling) = code::count(class, &own_text);
        let is_named = |decl: &ClassDecl| !decl.name.name.is_empty();
        let nested = || class.nested().filter(|inner| inner.1.kind != ClassKind::Annotation);
        let extending = nested().chain([(class.id, class.decl)]);
        let extending =
            extending.filter(|inner| is_named(inner.1) && inner.1.kind == ClassKind::Class);
        let lines =
            class.file.lexemes.within(class.decl.span).iter().skip(1).map(|lexeme| lexeme.lines);
        Self {
            id: class.id,
            parent: if is_named(class.decl) {
                superclasses(model, class.id).next().flatten()
            } else {
                None
            },
            code,
            coupling,
            members: Members::of(class),
            mentions: Mentions::of(class, &own_text),
            connections: Connections::of(usage),
            depth: 1 + extending.map(|inner| superclasses(model, inner.0).count()).sum::<usize>(),
            lines: 1 + lines.sum::<u32>(),
            words: words::count(class.file, &own_text),
            anonymous: nested().filter(|inner| !is_named(inner.1)).count(),
            inner: nested().filter(|inner| is_named(inner.1)).count(),
            fan_in: 0,
            children: 0,
        }
    }
}

/// Fills in what depends on the other classes.
pub(crate) fn link(mut classes: Vec<&mut Ck>) {
    let mut incoming = HashMap::<ClassId, (usize, usize)>::default();
    for class in &classes {
        class.coupling.classes.iter().for_each(|&other| incoming.entry(other).or_default().0 += 1);
        class.parent.iter().for_each(|&parent| incoming.entry(parent).or_default().1 += 1);
    }
    for class in &mut classes {
        (class.fan_in, class.children) = incoming.get(&class.id).copied().unwrap_or_default();
    }
}
