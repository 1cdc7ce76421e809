//! A project as the tests of one module see it. Where modules repeat the name of a class or a
//! resource, each test gets its own module's, and then those of the modules that it needs.

use std::path::PathBuf;

use crate::build::{self, Ranks};
use crate::minimizer::load;
use crate::{Error, IndexSet, Minimizer, Project, entry};

impl Minimizer {
    /// Itself, unless the tests see other files. A view is read once.
    pub(crate) fn view_for(&self, tests: &[String]) -> Result<&Self, Error> {
        let own: IndexSet<_> = tests.iter().flat_map(|test| self.modules_of(test)).collect();
        let own = Vec::from_iter(own);
        if let Some((_, view)) = self.views.iter().find(|(_, view)| view.ranks.own == own) {
            return Ok(view);
        }
        let ranks = Ranks::new(&self.project.folder, &self.project.sources, &own);
        if ranks.agree_with(&self.ranks) && !self.has_rivals() {
            return Ok(self);
        }
        let project =
            Project { sources: ranks.sorted(&self.project.sources), ..self.project.clone() };
        let model = if self.has_rivals() && project.sources != self.project.sources {
            load(&project, self.overlay.clone())?
        } else {
            self.model.clone()
        };
        let view = Self::assemble(project, model, self.overlay.clone(), ranks)?;
        Ok(&self.views[self.views.push(view)])
    }

    /// Whether two files under the roots declare one class.
    fn has_rivals(&self) -> bool {
        let mut shadowed = self.model.shadowed_files().iter();
        shadowed.any(|(first, other)| self.model.file(*first).path != other.path)
    }

    /// The module of a test, or all that have it if none of them comes first.
    fn modules_of(&self, test: &str) -> Vec<PathBuf> {
        let (model, ranks) = (&self.model, &self.ranks);
        let class = entry::class_of(model, test);
        let Some((file, _)) = class.and_then(|class| model.class(class).source) else {
            return Vec::new();
        };
        let path = &model.file(file).path;
        let rivals = model.shadowed_files().iter().filter(|(first, rival)| {
            *first == file && ranks.of_file(&rival.path) == ranks.of_file(path)
        });
        let paths = [path].into_iter().chain(rivals.map(|(_, rival)| &rival.path));
        let roots = paths.filter_map(|path| ranks.root_of(path));
        roots.map(|root| build::module_of(root, &self.project.folder).into()).collect()
    }
}
