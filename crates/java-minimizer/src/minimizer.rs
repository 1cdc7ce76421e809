//! The steps from a project to its minimized form.

use std::path::PathBuf;
use std::sync::Arc;

use java_model::{Diagnostic, Model, Sources};

use crate::build::{Ranks, layout};
use crate::entry::{self, Entry};
use crate::fact::{Fact, Reason};
use crate::reach::{self, Mode};
use crate::repair::{Damage, Lessons};
use crate::resources::{self, Resources};
use crate::{Covered, Error, Minimized, Project, rewrite};

/// What to minimize for.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Request {
    /// Each as `pkg.Class::method`, or as `pkg.Class` for all tests of a class or its `main`.
    pub tests: Vec<String>,
    /// Further classes and members to keep, named alike.
    pub keep: Vec<String>,
    /// How much is kept.
    pub mode: Mode,
    /// The methods that the tests run, for [`Mode::Coverage`].
    pub covered: Covered,
}

impl Request {
    /// These tests, in the default mode.
    pub fn new(tests: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { tests: tests.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// Also keeps these classes and members.
    pub fn keep(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { keep: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// Sets how much is kept.
    pub fn mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }
}

/// A loaded project. It serves any number of requests, also from several threads, and each reuses
/// what the others have parsed and resolved.
pub struct Minimizer {
    pub(crate) project: Project,
    pub(crate) model: Arc<Model>,
    pub(crate) resources: Resources,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// The sources that come before those of the roots.
    pub(crate) overlay: Vec<(PathBuf, String)>,
    /// How near each root is to the tests.
    pub(crate) ranks: Ranks,
    /// The roots that `resources` are from, in order.
    pub(crate) resource_roots: Vec<PathBuf>,
    /// The project as the tests of certain modules see it.
    pub(crate) views: boxcar::Vec<Minimizer>,
}

/// A request with its names resolved, and what earlier attempts have taught.
#[derive(Clone)]
pub(crate) struct Plan {
    pub mode: Mode,
    pub entries: Vec<Entry>,
    pub roots: Vec<(Fact, Reason)>,
    pub lessons: Lessons,
}

impl Minimizer {
    /// Reads a project. Fails if it has no sources, or they cannot be read.
    pub fn new(project: Project) -> Result<Self, Error> {
        Self::with_overlay(project, Vec::new())
    }

    /// Reads a project, with further sources, each a path and its text. They replace the files
    /// that declare the same classes.
    pub fn with_overlay(project: Project, texts: Vec<(PathBuf, String)>) -> Result<Self, Error> {
        layout::check_build_files(&project.folder, &project.sources)?;
        let model = load(&project, texts.clone())?;
        let ranks = Ranks::new(&project.folder, &project.sources, &[]);
        Self::assemble(project, model, texts, ranks)
    }

    pub(crate) fn assemble(
        project: Project,
        model: Arc<Model>,
        overlay: Vec<(PathBuf, String)>,
        ranks: Ranks,
    ) -> Result<Self, Error> {
        let (mut diagnostics, views) = Default::default();
        let resource_roots = ranks.resource_roots(&project.sources, &project.resources);
        let resources = resources::find(&resource_roots, &project, &model, &mut diagnostics)?;
        Ok(Self { project, model, resources, diagnostics, overlay, ranks, resource_roots, views })
    }

    /// The project's declarations. Where modules repeat the name of a class, a test sees its own
    /// module's, and [`Minimized::model`] is another.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Fails if [`Minimized::why`] would not know the name. Call it before long work.
    pub fn check_name(&self, name: &str) -> Result<(), Error> {
        entry::declarations(&self.model, name).map(drop)
    }

    /// Decides what to keep and repairs it, by static analysis alone. Nothing is run or written.
    /// Fails if a name is unknown or no test, or if the request names nothing.
    pub fn minimize(&self, request: &Request) -> Result<Minimized<'_>, Error> {
        let (view, plan) = self.plan(request)?;
        Ok(view.carry_out(&plan))
    }

    /// The plan, after the view of the project that it belongs to.
    pub(crate) fn plan(&self, request: &Request) -> Result<(&Self, Plan), Error> {
        let view = self.view_for(&request.tests)?;
        let model = &view.model;
        if request.tests.is_empty() && request.keep.is_empty() && request.mode != Mode::Repair {
            return Err(Error::NoTests);
        }
        let entries = request.tests.iter().map(|name| Entry::named(model, name));
        let entries = entries.collect::<Result<Vec<_>, _>>()?;
        let mut roots: Vec<_> = entries.iter().flat_map(|entry| entry.roots(model)).collect();
        for name in &request.keep {
            let facts = entry::declarations(model, name)?
                .into_iter()
                .flat_map(|decl| Fact::all_of(model, decl));
            roots.extend(facts.map(|fact| (fact, Reason::Requested)));
        }
        if request.mode == Mode::Coverage {
            let ran = request.covered.members(model)?;
            roots.extend(ran.into_iter().map(|member| (Fact::Runs(member), Reason::Covered)));
        }
        Ok((view, Plan { mode: request.mode, entries, roots, lessons: Lessons::default() }))
    }

    pub(crate) fn carry_out(&self, plan: &Plan) -> Minimized<'_> {
        let damage = Damage::new(&self.model, &plan.lessons);
        let reach = reach::mark(&self.model, &self.resources, &damage, plan.mode, &plan.roots);
        let tree = rewrite::sweep(&self.model, &reach, &damage);
        Minimized { minimizer: self, mode: plan.mode, reach, tree }
    }
}

pub(crate) fn load(project: &Project, texts: Vec<(PathBuf, String)>) -> Result<Arc<Model>, Error> {
    let Project { sources: roots, classpath, encoding, jdk, .. } = project.clone();
    let model = Model::load(Sources { roots, texts, classpath, jdk, encoding, jdk_first: true })?;
    if model.files().len() == 0 {
        let roots: Vec<_> = project.sources.iter().map(|root| root.display().to_string()).collect();
        return Err(Error::NoSources(roots.join(", ")));
    }
    Ok(Arc::new(model))
}
