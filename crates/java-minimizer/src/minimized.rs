//! The result, and the questions that it answers.

use java_model::{Decl, Diagnostic, Model, NameKind, Target};
use serde::{Deserialize, Serialize};

use crate::fact::Fact;
use crate::reach::{Decision, Reach};
use crate::rewrite::Tree;
use crate::{Error, IndexSet, Minimizer, Mode, OutputFile, Repair, Step, entry};

/// The sources that some tests need, repaired.
pub struct Minimized<'m> {
    pub(crate) minimizer: &'m Minimizer,
    pub(crate) mode: Mode,
    pub(crate) reach: Reach<'m>,
    pub(crate) tree: Tree,
}

/// A [`Minimized`] as plain data.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// How much was kept.
    pub mode: Mode,
    /// The version of the JDK that the result is for.
    pub jdk: Option<u32>,
    /// The size before and after.
    #[serde(flatten)]
    pub counts: Counts,
    /// What was changed other than by deletion, by file and line.
    pub repairs: Vec<Repair>,
    /// What could not be read or resolved.
    pub diagnostics: Vec<Diagnostic>,
}

/// The size of a [`Minimized`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counts {
    /// The source files of the project.
    pub files: usize,
    /// Those of which something is left.
    pub files_kept: usize,
    /// The classes that are left.
    pub classes_kept: usize,
    /// The methods and constructors that keep their code.
    pub methods_kept: usize,
    /// Those that became stubs.
    pub methods_stubbed: usize,
}

impl Minimized<'_> {
    /// The `.java` files. If they have stubs, the last is `sbst/Stub.java`.
    pub fn files(&self) -> &[OutputFile] {
        &self.tree.files
    }

    /// The declarations that it was made from.
    pub fn model(&self) -> &Model {
        &self.minimizer.model
    }

    /// What became of a declaration.
    pub fn decision(&self, decl: Decl) -> Decision {
        self.reach.decision(&self.minimizer.model, decl)
    }

    /// The shortest chain of reasons from a test to `pkg.Class` or `pkg.Class::member`. It is
    /// empty if that was removed. Of several overloads, it leads to one that is kept best.
    /// Fails if there is no such name.
    pub fn why(&self, name: &str) -> Result<Vec<Step>, Error> {
        let model = &self.minimizer.model;
        let named = entry::declarations(model, name)?.into_iter().rev();
        let fact = named.max_by_key(|&decl| self.decision(decl)).map(|decl| match decl {
            Decl::Class(class) => Fact::Exists(class),
            Decl::Member(member) if self.reach.graph.holds(Fact::Runs(member)) => {
                Fact::Runs(member)
            }
            Decl::Member(member) => Fact::Declared(member),
        });
        Ok(fact.map_or_else(Vec::new, |fact| self.reach.graph.chain(model, fact)))
    }

    /// The counts, repairs and diagnostics.
    pub fn summary(&self) -> Summary {
        let model = &self.minimizer.model;
        let methods = self.reach.graph.classes().flat_map(|class| model.members(class));
        let methods = methods.filter(|&member| model.has_code(member));
        let decisions: Vec<_> = methods.map(|member| self.decision(Decl::Member(member))).collect();
        let count = |wanted| decisions.iter().filter(|&&decision| decision == wanted).count();
        let counts = Counts {
            files: model.files().len(),
            files_kept: self.tree.files.iter().filter(|file| file.source.is_some()).count(),
            classes_kept: self.reach.graph.classes().count(),
            methods_kept: count(Decision::Keep),
            methods_stubbed: count(Decision::Dummy),
        };
        let (jdk, repairs) = (model.jdk().map(|jdk| jdk.version()), self.tree.repairs.clone());
        Summary { mode: self.mode, jdk, counts, repairs, diagnostics: self.diagnostics() }
    }

    /// The strings in the code that stays.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        self.reach.followed.iter().filter_map(|(_, found)| match &found.target {
            Target::Text(text) => Some(text.as_str()),
            _ => None,
        })
    }

    /// Each class that is missing is reported once. Without a JDK, most are.
    fn diagnostics(&self) -> Vec<Diagnostic> {
        let model = &self.minimizer.model;
        let mut all = [model.diagnostics(), self.minimizer.diagnostics.clone()].concat();
        if model.jdk().is_none() {
            return all;
        }
        let mut seen = IndexSet::default();
        for (file, found) in &self.reach.followed {
            if let Target::Unresolved { name, kind: NameKind::Type } = &found.target
                && seen.insert(name.as_str())
            {
                let message = format!("cannot find {name}; is a jar missing from the class path?");
                all.push(model.file(*file).diagnostic(found.span.start, message));
            }
        }
        all
    }
}
