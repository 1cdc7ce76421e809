//! The mark phase: the least set of [`Fact`]s that holds the entry points and is closed under the
//! rules of the language.
//!
//! Rules that follow from one fact fire from a work list. Those that look at a class as a whole run
//! in passes, until a pass adds nothing. Since only code that may run is ever followed, this ends
//! where the paper's repeated mark and sweep converges, without rewriting in between.
//!
//! Facts are only ever added, each with the fact that caused it, and only about source classes that
//! are not *lost* to [`Damage`]. A virtual call lands on the classes that are instantiated
//! (`dispatch`). Library code is not seen, so it may call back on any object that *escapes* to it.

mod callbacks;
mod dispatch;
mod escapes;
mod graph;
mod reflection;
mod rules;
mod structure;

use java_model::syntax::Name;
use java_model::{ClassId, Decl, FileId, MemberId, Model, Use};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::dispatch::Dispatcher;
use self::escapes::Escapes;
pub use self::graph::Step;
use self::graph::{Graph, Node};
use self::reflection::Reflection;
use crate::fact::{Fact, Reason};
use crate::repair::Damage;
use crate::resources::Resources;
use crate::{IndexMap, IndexSet};

/// How much is kept.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Mode {
    /// The methods that ran according to `Request::covered`: the paper's ground truth.
    Coverage,
    /// The members that the tests can reach: the paper's technique.
    #[default]
    Members,
    /// Every member of each class that the tests can reach: the paper's baseline.
    Classes,
    /// All that is not broken. Only `javac` finds all of that, so use `Verifier::compile`.
    Repair,
}

/// What becomes of a declaration.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    /// It is deleted.
    Remove,
    /// Its head stays for the compiler, and its body becomes a stub.
    Dummy,
    /// It stays.
    Keep,
}

/// What the mark phase found.
#[derive(Default)]
pub(crate) struct Reach<'m> {
    pub graph: Graph,
    /// The uses in all text that stays.
    pub followed: Vec<(FileId, &'m Use)>,
    /// For each class that stays: where one method stands in for another.
    pub overrides: IndexMap<ClassId, Vec<Override>>,
    /// What was needed but is too broken to stay.
    pub lost: IndexSet<Decl>,
    /// Those of them that a run may do without in silence, because no stub can stand for them.
    pub missed_silently: IndexSet<Decl>,
    /// Files that are needed, but too damaged for their classes to be found.
    pub unreadable: IndexSet<FileId>,
    /// Whether code that may run looks at classes through reflection.
    pub is_reflective: bool,
    /// Whether it can tell which members or nested classes they have.
    pub sees_members: bool,
}

/// In some class, the source method `method` overrides, implements or hides `base`.
#[derive(Clone, Copy)]
pub(crate) struct Override {
    pub base: MemberId,
    pub method: MemberId,
    /// Whether `base` is the JDK's, and the compiler does not allow this.
    pub clashes: bool,
}

impl Reach<'_> {
    pub fn decision(&self, model: &Model, decl: Decl) -> Decision {
        match decl {
            Decl::Class(class) if self.graph.holds(Fact::Exists(class)) => Decision::Keep,
            Decl::Member(member) if self.graph.holds(Fact::Declared(member)) => {
                if model.has_code(member) && !self.graph.holds(Fact::Runs(member)) {
                    Decision::Dummy
                } else {
                    Decision::Keep
                }
            }
            _ => Decision::Remove,
        }
    }
}

struct Marker<'a, 'm> {
    model: &'m Model,
    resources: &'a Resources,
    damage: &'a Damage<'a>,
    mode: Mode,
    reach: Reach<'m>,
    dispatcher: Dispatcher,
    escapes: Escapes,
    reflection: Reflection<'m>,
    /// Names that could not be resolved, each with the first code to use it and whether any runs.
    unresolved: IndexMap<(Name, bool), Node>,
}

pub(crate) fn mark<'m>(
    model: &'m Model,
    resources: &Resources,
    damage: &Damage<'_>,
    mode: Mode,
    roots: &[(Fact, Reason)],
) -> Reach<'m> {
    let (reach, dispatcher, escapes, reflection, unresolved) = Default::default();
    let mut marker = Marker {
        model,
        resources,
        damage,
        mode,
        reach,
        dispatcher,
        escapes,
        reflection,
        unresolved,
    };
    roots.iter().for_each(|&(fact, reason)| marker.need(fact, Graph::root(), reason));
    if mode == Mode::Repair {
        marker.need_everything();
    }
    marker.close();
    let reflection = &marker.reflection;
    Reach {
        is_reflective: reflection.is_used(),
        sees_members: reflection.sees_members(),
        ..marker.reach
    }
}

/// Whether a member is used by something other than code that names it, which would be cut.
fn is_used_unseen(model: &Model, fact: Fact, reason: Reason) -> bool {
    use Reason::{Callback, Dispatch, Framework, Reflection, Serialization};
    let is_used = match fact {
        Fact::Runs(_) => true,
        Fact::Declared(member) => model.member(member).kind.is_variable(),
        _ => false,
    };
    is_used && matches!(reason, Callback | Dispatch | Framework | Reflection | Serialization)
}

impl Marker<'_, '_> {
    fn need(&mut self, fact: Fact, cause: Node, reason: Reason) {
        let (decl, class) = (fact.decl(), fact.decl().class());
        if !self.model.is_source(class) {
            if self.model.class(class).is_missing {
                self.reach.unreadable.extend(self.model.file_of(self.model.name(class)));
            }
        } else if self.damage.loss(decl).is_some() {
            self.reach.lost.insert(decl);
            if is_used_unseen(self.model, fact, reason) {
                self.reach.missed_silently.insert(decl);
            }
        } else {
            self.reach.graph.add(fact, cause, reason);
        }
    }

    fn need_everything(&mut self) {
        let model = self.model;
        let files: Vec<_> = model.files().collect();
        files.par_iter().for_each(|&file| {
            let members = model.classes_in(file).iter().flat_map(|&class| model.members(class));
            members.for_each(|member| _ = model.body_uses(member));
        });
        for &class in files.iter().flat_map(|&file| model.classes_in(file)) {
            if model.class(class).outer.is_none() {
                self.need(Fact::Exists(class), Graph::root(), Reason::Requested);
            }
        }
    }

    fn close(&mut self) {
        // A constructor is forced on a class last, as another may turn out to be needed anyway.
        let passes: [fn(&mut Self, ClassId, Node); 2] =
            [Self::whole_class, Self::keep_a_constructor];
        let mut stage = 0;
        while let Some(pass) = passes.get(stage) {
            while let Some((fact, node)) = self.reach.graph.next_new() {
                self.derive(fact, node);
            }
            let before = (self.reach.graph.len(), self.escapes.len());
            self.resources_pass();
            for (class, node) in self.reach.graph.class_nodes().collect::<Vec<_>>() {
                pass(self, class, node);
            }
            stage =
                if before == (self.reach.graph.len(), self.escapes.len()) { stage + 1 } else { 0 };
        }
    }

    fn whole_class(&mut self, class: ClassId, node: Node) {
        self.keep_overrides(class, node);
        self.keep_namesakes(class);
        if self.mode != Mode::Coverage {
            self.callbacks(class);
            self.reflect(class, node);
        }
    }
}
