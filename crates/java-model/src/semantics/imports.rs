//! The names that a file sees through its package and its imports.

use crate::library::lock;
use crate::syntax::{Flags, Import, qualified};
use crate::{ClassId, FileId, MemberId, Model};

/// What a simple type name means at the top of a file.
#[derive(Clone, Copy)]
pub(crate) struct Imported {
    pub class: ClassId,
    /// Whether several on-demand imports offer the name.
    pub is_ambiguous: bool,
}

impl Model {
    /// The class of a name with dots, such as `java.util.Map.Entry` or `java.util.Map$Entry`.
    pub fn find_class(&self, name: &str) -> Option<ClassId> {
        let ends = name.match_indices(['.', '$']).map(|(at, _)| at).chain([name.len()]);
        ends.into_iter().find_map(|end| {
            let mut nested = name[end..].split(['.', '$']).skip(1);
            nested.try_fold(self.top_level(&name[..end])?, |outer, part| {
                self.member_class(outer, part)
            })
        })
    }

    /// The class that an import names, or whose members it imports.
    pub fn import_target(&self, import: &Import) -> Option<ClassId> {
        let name = import.dotted();
        let names_member = import.is_static && !import.on_demand;
        self.find_class(if names_member { name.rsplit_once('.')?.0 } else { &name })
    }

    /// The class that is meant by a simple name that several on-demand imports of a file offer,
    /// which `javac` rejects. A project's class wins over the JDK's, and `java.lang` loses.
    pub fn ambiguous_import(&self, file: FileId, name: &str) -> Option<ClassId> {
        self.imported(file, name).filter(|found| found.is_ambiguous).map(|found| found.class)
    }

    pub(crate) fn imported(&self, file: FileId, name: &str) -> Option<Imported> {
        if let Some(&known) = lock(self.import_cache(file)).get(name) {
            return known;
        }
        let found = self.search_imports(file, name);
        lock(self.import_cache(file)).insert(name.into(), found);
        found
    }

    fn search_imports(&self, file: FileId, name: &str) -> Option<Imported> {
        let file = self.file(file);
        let (imports, sure) =
            (&file.unit().imports, |class| Imported { class, is_ambiguous: false });
        for import in imports
            .iter()
            .filter(|import| import.single_name().is_some_and(|single| single == name))
        {
            let found = self.find_class(&import.dotted());
            if found.is_some() || !import.is_static {
                return found.map(sure);
            }
        }
        if let Some(neighbour) = self.top_level(&qualified(&file.package, name)) {
            return Some(sure(neighbour));
        }
        let prefixes = imports.iter().filter(|import| import.on_demand).map(Import::dotted);
        let mut offered: Vec<_> = (prefixes.chain(["java.lang".into()]))
            .filter_map(|prefix| self.find_class(&qualified(&prefix, name)))
            .filter(|&class| {
                self.class(class).flags.intersects(Flags::PUBLIC | Flags::PROTECTED)
                    || self.package(class) == file.package
            })
            .collect();
        offered.sort_by_key(|&class| self.class(class).in_jdk);
        let class = *offered.first()?;
        Some(Imported { class, is_ambiguous: offered.iter().any(|&other| other != class) })
    }

    /// The static members of this name that a file imports: those it names, then those on demand.
    pub(crate) fn static_imports(&self, file: FileId, name: &str) -> Vec<(MemberId, bool)> {
        let imports = self.file(file).unit().imports.iter();
        let mut found = Vec::new();
        for import in imports.filter(|import| {
            import.is_static && import.single_name().is_none_or(|single| single == name)
        }) {
            let members = self
                .import_target(import)
                .into_iter()
                .flat_map(|owner| self.inherited_named(owner, name));
            found.extend(
                members.filter(|&id| self.member(id).is_static()).map(|id| (id, import.on_demand)),
            );
        }
        found.sort_by_key(|&(_, on_demand)| on_demand);
        found
    }
}
