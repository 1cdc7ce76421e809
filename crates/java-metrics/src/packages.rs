//! The package measures of Martin, "OO Design Quality Metrics", as JDepend counts them.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use java_model::syntax::Flags;
use java_model::{Dispatch, NameKind, Target};
use petgraph::Direction::{Incoming, Outgoing};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::metric::{columns, share};
use crate::subject::Scanned;

#[derive(Default)]
pub(crate) struct Package {
    classes: usize,
    abstract_classes: usize,
    afferent: usize,
    efferent: usize,
    reaches_cycle: bool,
}

columns! { it: Package;
    "package_classes" = it.classes, "Classes and interfaces in the package, also nested and anonymous ones";
    "package_abstract_classes" = it.abstract_classes, "Interfaces and abstract classes in the package";
    "package_ca" = it.afferent, "Afferent coupling: other measured packages that use this one";
    "package_ce" = it.efferent, "Efferent coupling: other packages that this one uses, also the JDK's";
    "package_abstractness" = it.abstractness(), "A: the share of its classes that are abstract";
    "package_instability" = it.instability(), "I: Ce / (Ca + Ce)";
    "package_distance" = (it.abstractness() + it.instability() - 1.0).abs(), "The absolute value of A + I − 1";
    "package_cycles" = u8::from(it.reaches_cycle), "1 if it is on a cycle of packages or depends on one, and otherwise 0";
}

impl Package {
    fn abstractness(&self) -> f64 {
        share(self.abstract_classes, self.classes)
    }

    fn instability(&self) -> f64 {
        share(self.efferent, self.afferent + self.efferent)
    }
}

/// What one file adds to its package.
pub(crate) struct Contribution {
    package: String,
    classes: usize,
    abstract_classes: usize,
    used: BTreeSet<String>,
}

impl Contribution {
    pub fn of(file: &Scanned<'_>) -> Self {
        let (mut classes, mut abstract_classes) = (0, 0);
        let (mut known, mut used) = (HashSet::default(), BTreeSet::new());
        for class in file.subjects() {
            classes += 1;
            abstract_classes += usize::from(class.decl.flags.contains(Flags::ABSTRACT));
            known.insert(java_model::ClassId::OBJECT);
            for found in class.uses() {
                match &found.target {
                    &Target::Type(class) => _ = known.insert(class),
                    Target::Call(call) => match call.dispatch {
                        Dispatch::Receiver { class, .. } => _ = known.insert(class),
                        Dispatch::Direct => {
                            known.extend(call.candidates.first().map(|callee| callee.class))
                        }
                    },
                    Target::Field(field) => _ = known.insert(field.class),
                    Target::Unresolved { name, kind: NameKind::Type } => {
                        used.extend(likely_package(&file.missing_type(name)));
                    }
                    _ => {}
                }
            }
        }
        let packages: HashSet<_> = known.into_iter().map(|id| file.model.package(id)).collect();
        used.extend(packages.into_iter().map(String::from));
        used.remove(&file.source.package);
        Self { package: file.source.package.clone(), classes, abstract_classes, used }
    }
}

/// By convention, the package is what stands before the first part with a capital.
fn likely_package(name: &str) -> Option<String> {
    let parts: Vec<_> = name.split('.').collect();
    let length = parts.iter().position(|part| part.starts_with(char::is_uppercase))?;
    (length > 0).then(|| parts[..length].join("."))
}

/// The graph of all packages.
pub(crate) struct Packages {
    graph: DiGraph<Package, ()>,
    nodes: HashMap<String, NodeIndex>,
}

impl Packages {
    pub fn of<'a>(files: impl Iterator<Item = &'a Contribution>) -> Self {
        let mut all = Self { graph: DiGraph::new(), nodes: HashMap::default() };
        for file in files {
            let own = all.node(&file.package);
            all.graph[own].classes += file.classes;
            all.graph[own].abstract_classes += file.abstract_classes;
            for used in &file.used {
                let used = all.node(used);
                all.graph.update_edge(own, used, ());
            }
        }
        let graph = &mut all.graph;
        // A package comes after all that it uses, or together with them.
        for component in kosaraju_scc(&*graph) {
            for &node in &component {
                graph[node].afferent = graph.neighbors_directed(node, Incoming).count();
                graph[node].efferent = graph.neighbors_directed(node, Outgoing).count();
                graph[node].reaches_cycle = component.len() > 1
                    || graph.neighbors(node).any(|next| graph[next].reaches_cycle);
            }
        }
        all
    }

    fn node(&mut self, name: &str) -> NodeIndex {
        *self
            .nodes
            .entry(name.to_owned())
            .or_insert_with(|| self.graph.add_node(Package::default()))
    }

    pub fn get(&self, name: &str) -> Option<&Package> {
        self.nodes.get(name).map(|&node| &self.graph[node])
    }
}
