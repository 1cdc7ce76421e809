//! Which of several roots a test's build would take a class or a resource from.

use std::path::{Path, PathBuf};

use super::layout::{self, is_named_for_tests};
use super::xml::{Node, in_xml};
use super::{
    Build, GRADLE_SCRIPTS, GRADLE_SETTINGS, Tool, absolute, in_pom, module_of, script, tool_in,
    unquoted,
};
use crate::{IndexMap, IndexSet};

const USUAL_ROOTS: [&str; 2] = ["src/main/java", "src/test/java"];
/// The first folder of a root in the layouts that no tool prescribes.
const LIKELY_FOLDERS: [&str; 5] = ["src", "source", "java", "test", "tests"];

/// How near a module is to the tests.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Own,
    Dependency,
    /// Another part of the same build.
    Sibling,
    /// No part of the build, as far as its files tell.
    Outside,
}

/// What shows that a module is compiled from a root.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    Declared,
    Likely,
    None,
}

/// The lower of two ranks comes first on the class path.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank {
    place: Place,
    /// Only the tests' own module gives them its tests first.
    is_late: bool,
    evidence: Evidence,
}

impl Rank {
    const OUTSIDE: Self = Self { place: Place::Outside, is_late: false, evidence: Evidence::None };

    pub fn without_tests(self) -> Self {
        Self { is_late: false, ..self }
    }

    pub fn is_own(self) -> bool {
        self.place == Place::Own
    }

    pub fn is_outside(self) -> bool {
        self.place == Place::Outside
    }
}

/// A stable sort. With `dyn`, its code is compiled once for all callers.
pub(super) fn sort_roots(roots: &mut [PathBuf], rank: &dyn Fn(&Path) -> Rank) {
    roots.sort_by_key(|root| rank(root));
}

pub(crate) struct Ranks {
    top: PathBuf,
    /// The modules of the tests. With none, each module of the build counts as theirs.
    pub own: Vec<PathBuf>,
    modules: IndexMap<PathBuf, Place>,
    sources: IndexMap<PathBuf, Rank>,
}

impl Ranks {
    pub fn new(top: &Path, sources: &[PathBuf], own: &[PathBuf]) -> Self {
        let modules: IndexSet<_> = sources.iter().map(|root| module_of(root, top)).collect();
        let needed = dependencies(own, &modules, top);
        let place = |module: &Path| {
            if own.iter().any(|own| own == module) {
                Place::Own
            } else if needed.contains(module) {
                Place::Dependency
            } else if !is_listed(module, top) {
                Place::Outside
            } else if own.is_empty() {
                Place::Own
            } else {
                Place::Sibling
            }
        };
        let places = modules.iter().map(|&module| (module.into(), place(module))).collect();
        let mut ranks = Self {
            top: top.into(),
            own: own.into(),
            modules: places,
            sources: IndexMap::default(),
        };
        for module in modules {
            let roots = sources.iter().filter(|root| module_of(root, top) == module);
            ranks.add_sources(module, roots.collect());
        }
        ranks
    }

    /// A root without evidence is stale under Maven and Gradle, or beside one that has evidence and
    /// the same purpose.
    fn add_sources(&mut self, module: &Path, roots: Vec<&PathBuf>) {
        let (declared, mentioned) = (declared_roots(module), mentioned_paths(module));
        let has_layout = tool_in(module).is_some_and(|tool| tool != Tool::Ant);
        let rank = |root: &Path| {
            let inner = root.strip_prefix(module).unwrap_or(root);
            let is_likely = LIKELY_FOLDERS.iter().any(|folder| inner.starts_with(folder));
            let evidence = if declared.iter().any(|path| inner.starts_with(path)) {
                Evidence::Declared
            } else if is_likely || mentioned.iter().any(|path| path == inner) {
                Evidence::Likely
            } else {
                Evidence::None
            };
            Rank { evidence, ..self.of_folder(root) }
        };
        let ranks: Vec<_> = roots.iter().map(|root| rank(root)).collect();
        for (root, rank) in roots.into_iter().zip(&ranks) {
            let is_better = |other: &Rank| other.is_late == rank.is_late && other < rank;
            let is_stale =
                rank.evidence == Evidence::None && (has_layout || ranks.iter().any(is_better));
            let rank = if is_stale || rank.is_outside() { Rank::OUTSIDE } else { *rank };
            self.sources.insert(root.clone(), rank);
        }
    }

    /// Whether each module is as near in both.
    pub fn agree_with(&self, other: &Self) -> bool {
        self.modules == other.modules
    }

    /// The rank of a source root or a resource folder.
    pub fn of(&self, root: &Path) -> Rank {
        self.sources.get(root).copied().unwrap_or_else(|| self.of_folder(root))
    }

    fn of_folder(&self, root: &Path) -> Rank {
        let module = module_of(root, &self.top);
        let place = self.modules.get(module).copied().unwrap_or(Place::Own);
        let is_late = self.is_for_tests(root) != (place == Place::Own);
        Rank { place, is_late, evidence: Evidence::Declared }
    }

    pub fn is_for_tests(&self, root: &Path) -> bool {
        let inner = root.strip_prefix(module_of(root, &self.top));
        inner.is_ok_and(|path| path.iter().any(is_named_for_tests))
    }

    /// The source root that holds a file.
    pub fn root_of(&self, file: &Path) -> Option<&Path> {
        let roots = self.sources.keys().filter(|root| file.starts_with(root));
        roots.max_by_key(|root| root.as_os_str().len()).map(PathBuf::as_path)
    }

    pub fn of_file(&self, file: &Path) -> Option<Rank> {
        self.root_of(file).map(|root| self.of(root))
    }

    /// Orders the roots of the build. One outside it keeps its place, which is the last unless a
    /// user has put it first.
    pub fn sorted(&self, roots: &[PathBuf]) -> Vec<PathBuf> {
        let is_outside = |root: &PathBuf| self.of(root).is_outside();
        let mut inside: Vec<_> = roots.iter().filter(|root| !is_outside(root)).cloned().collect();
        sort_roots(&mut inside, &|root| self.of(root));
        let mut inside = inside.into_iter();
        let next = |root| if is_outside(&root) { Some(root) } else { inside.next() };
        roots.iter().cloned().filter_map(next).collect()
    }

    /// The folders whose files are on the tests' class path, in order. Those that a user has
    /// given come first.
    pub fn resource_roots(&self, sources: &[PathBuf], resources: &[PathBuf]) -> Vec<PathBuf> {
        let mut given = resources.to_vec();
        let mut found = Vec::new();
        for root in layout::resource_roots(sources) {
            let position = given.iter().rposition(|folder| *folder == root);
            found.extend(position.map(|position| given.remove(position)));
        }
        found.extend(sources.iter().cloned());
        // Ant does not declare which modules need which.
        let knows_needs = |module: &PathBuf| {
            Build::of(module, &self.top).is_some_and(|build| build.tool != Tool::Ant)
        };
        if !self.own.is_empty() && self.own.iter().all(knows_needs) {
            found.retain(|root| match self.of_folder(root).place {
                Place::Own | Place::Dependency => true,
                Place::Sibling => tool_in(module_of(root, &self.top)).is_none(),
                Place::Outside => false,
            });
        }
        sort_roots(&mut found, &|root| Rank { evidence: Evidence::None, ..self.of(root) });
        Vec::from_iter(given.into_iter().chain(found).collect::<IndexSet<_>>())
    }
}

/// Whether the builds around a module name it, if there are any.
fn is_listed(module: &Path, top: &Path) -> bool {
    let (module, top) = (absolute(module), absolute(top));
    let above = module.ancestors().skip(1).take_while(|folder| folder.starts_with(&top));
    let builds: Vec<_> = above.filter(|folder| tool_in(folder).is_some()).collect();
    let names = |folder: &&Path| {
        let mut paths = mentioned_paths(folder).into_iter().map(|path| folder.join(path));
        paths.any(|path| path.starts_with(&module))
    };
    builds.is_empty() || builds.iter().any(names)
}

/// The roots that a module's own build file compiles, relative to the module.
fn declared_roots(module: &Path) -> Vec<PathBuf> {
    let usual = USUAL_ROOTS.map(PathBuf::from);
    match tool_in(module) {
        Some(Tool::Maven) => {
            let names = ["sourceDirectory", "testSourceDirectory"].into_iter().zip(usual);
            let root = |(name, usual)| {
                let is_set = |node: Node| {
                    node.name() == name
                        && node.within("plugin").is_none()
                        && node.within("profile").is_none()
                };
                let set =
                    in_xml(&module.join("pom.xml"), &|node| is_set(node).then(|| node.text()));
                set.first().and_then(|path| relative(path)).unwrap_or(usual)
            };
            names.map(root).collect()
        }
        Some(Tool::Gradle) => {
            let tokens = script(module, &GRADLE_SCRIPTS);
            let settings = tokens.split(|token| token.to_lowercase().contains("srcdir")).skip(1);
            let named = settings.flat_map(|after| {
                let arguments = after.iter().take_while(|token| is_in_arguments(token));
                arguments.filter_map(|token| relative(unquoted(token)?))
            });
            named.chain(usual).collect()
        }
        Some(Tool::Ant) => {
            let named = in_xml(&module.join("build.xml"), &|node| {
                let paths = node.attribute("srcdir").or(node.attribute("path"))?;
                node.within("javac").is_some().then(|| paths.to_owned())
            });
            named.iter().flat_map(|paths| paths.split([':', ';'])).filter_map(relative).collect()
        }
        None => usual.into(),
    }
}

fn is_in_arguments(token: &str) -> bool {
    unquoted(token).is_some() || matches!(token, "=" | "+" | "(" | "[" | "," | "listOf" | "file")
}

/// The paths that the build files of a folder may name as modules or as roots.
fn mentioned_paths(folder: &Path) -> Vec<PathBuf> {
    let mut texts = ["module", "subproject", "source", "sourceDirectory", "testSourceDirectory"]
        .map(|name| in_pom(folder, name))
        .concat();
    texts.extend(in_xml(&folder.join("build.xml"), &|node| {
        let names = ["srcdir", "value", "location", "path", "antfile", "dir"];
        names.iter().find_map(|&name| node.attribute(name)).map(String::from)
    }));
    let scripts = script(folder, &[GRADLE_SCRIPTS, GRADLE_SETTINGS].concat());
    let strings = scripts.iter().filter_map(|token| unquoted(token));
    texts.extend(strings.map(|name| name.trim_start_matches(':').replace(':', "/")));
    texts.iter().filter_map(|text| relative(text)).collect()
}

/// A path within a module, unless it depends on a property.
fn relative(path: &str) -> Option<PathBuf> {
    let path = path.rsplit("basedir}/").next()?.trim_start_matches("./");
    (!path.is_empty() && path != "." && !path.contains('$')).then(|| path.into())
}

/// The modules that `own` need, directly or through others.
fn dependencies<'a>(
    own: &'a [PathBuf],
    modules: &IndexSet<&'a Path>,
    top: &Path,
) -> IndexSet<&'a Path> {
    let mut needed: IndexSet<_> = own.iter().map(PathBuf::as_path).collect();
    if needed.is_empty() || needed.len() == modules.len() {
        return needed;
    }
    let names: Vec<_> = modules.iter().map(|&module| (module, name(module))).collect();
    let mut next = 0;
    while let Some(module) = needed.get_index(next) {
        next += 1;
        let wanted = Build::of(module, top).map(|build| needed_names(&build)).unwrap_or_default();
        let found = names.iter().filter(|(_, name)| wanted.contains(name));
        needed.extend(found.map(|(module, _)| *module));
    }
    needed
}

/// What other modules call a module.
fn name(module: &Path) -> String {
    let mut artifacts = in_xml(&module.join("pom.xml"), &|node| {
        let is_own = node.name() == "artifactId" && node.parent()?.name() == "project";
        is_own.then(|| node.text())
    });
    let folder = || plain(&absolute(module).file_name().unwrap_or_default().to_string_lossy());
    artifacts.pop().unwrap_or_else(folder)
}

fn needed_names(build: &Build) -> Vec<String> {
    if build.tool != Tool::Gradle {
        return build.in_xml(&|node| {
            let is_needed = node.name() == "artifactId"
                && node.parent()?.name() == "dependency"
                && node.within("dependencyManagement").is_none();
            is_needed.then(|| node.text())
        });
    }
    let mut names = Vec::new();
    for window in build.script().windows(3) {
        if window[0] == "projects" {
            names.push(plain(&window[2]));
        } else if let Some(path) = unquoted(&window[2]).filter(|path| path.starts_with(':')) {
            names.extend(path.rsplit(':').next().map(plain));
        }
    }
    names
}

/// Gradle also calls `:my-core` `projects.myCore`.
fn plain(name: &str) -> String {
    name.replace(['-', '_'], "").to_lowercase()
}
