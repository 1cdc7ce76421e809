//! What the agent saw, and the symbols that stand for it.

use std::path::Path;

use foldhash::HashMap;
use serde::Deserialize;

use super::symbols;
use crate::context::Context;
use crate::input::Input;
use crate::symbol::{Fingerprint, Symbol};
use crate::trace::{Branch, Seen, Trace};
use crate::tree;
use crate::unit::{Kind, Unit};

/// The facts of one JVM, by their numbers.
pub type Facts = HashMap<u32, Fact>;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fact {
    /// Its binary name, the name of its source file, and the path of its class file.
    Class(String, Option<String>, String),
    /// It was entered.
    Method(Method),
    /// The probe at this place in that method was passed.
    Branch(u32, u32),
    File(String),
    Folder(String),
    Variable(String),
    /// The `ResourceBundle` of this name was asked for.
    Bundle(String),
    /// Something ran that could not be watched.
    Blind(serde::de::IgnoredAny),
}

#[derive(Deserialize)]
pub struct Method {
    pub class: u32,
    pub name: String,
    pub is_static: bool,
    lines: Vec<u32>,
    /// The fields that it reads, and those in which it leaves results.
    pub reads: Vec<String>,
    pub writes: Vec<String>,
}

impl Method {
    pub fn class_name<'a>(&self, facts: &'a Facts) -> &'a str {
        match facts.get(&self.class) {
            Some(Fact::Class(name, ..)) => symbols::simple_name(name),
            _ => "",
        }
    }
}

/// Finds facts in the project's files.
pub struct Places<'a> {
    context: &'a Context<'a>,
    /// The paths of the source files, by their names.
    sources: HashMap<&'a str, Vec<&'a str>>,
}

impl<'a> Places<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        let mut sources: HashMap<_, Vec<_>> = HashMap::default();
        for (path, _) in context.tree.files.iter().filter(|(_, file)| !file.units.is_empty()) {
            sources.entry(path.rsplit('/').next().unwrap_or(path)).or_default().push(path.as_str());
        }
        Self { context, sources }
    }

    pub fn symbols(&self, fact: &Fact, facts: &Facts, seen: &mut Seen) -> Trace {
        match fact {
            Fact::Method(method) => {
                let mut trace = vec![symbols::class(method.class_name(facts))];
                let units = self.units(method, facts);
                trace.extend(units.iter().map(|unit| unit.id));
                // Code that was generated, or written in another language, counts by its class file.
                if let Some(Fact::Class(_, _, file)) = facts.get(&method.class)
                    && (method.lines.is_empty() || self.source(method, facts).is_none())
                {
                    trace.push(seen.read(Input::File(self.path(file))));
                }
                trace
            }
            Fact::File(path) => vec![seen.read(Input::File(self.path(path)))],
            Fact::Folder(path) => vec![seen.read(Input::Folder(self.path(path)))],
            Fact::Variable(name) => Vec::from_iter(Input::variable(name).map(|own| seen.read(own))),
            Fact::Bundle(name) => {
                vec![Symbol::ANY_DATA, symbols::class(symbols::simple_name(name))]
            }
            Fact::Blind(_) => vec![Symbol::ANY_FILE],
            Fact::Class(..) | Fact::Branch(..) => Vec::new(),
        }
    }

    pub fn branch(&self, fact: &Fact, facts: &Facts) -> Option<Branch> {
        let Fact::Branch(method, probe) = fact else { return None };
        let Fact::Method(method) = facts.get(method)? else { return None };
        let unit = self.units(method, facts).into_iter().find(|unit| unit.kind == Kind::Body)?;
        // A unit has the probes of its lambdas and local classes too.
        let way = Fingerprint::of(&method.name).and(probe.to_le_bytes());
        Some((unit.id, way.0 as u32))
    }

    /// A constructor has the lines of the initializers that it runs, and a lambda those of its unit.
    fn units(&self, method: &Method, facts: &Facts) -> Vec<&'a Unit> {
        let units = self.source(method, facts).map(|path| self.context.tree.units(path));
        let has_run = |unit: &&Unit| {
            matches!(unit.kind, Kind::Body | Kind::Statement)
                && method.lines.iter().any(|line| unit.lines.contains(line))
        };
        units.unwrap_or_default().iter().filter(has_run).collect()
    }

    /// The source of a class, if just one file in its module fits its package.
    fn source(&self, method: &Method, facts: &Facts) -> Option<&'a str> {
        let Fact::Class(class, Some(name), file) = facts.get(&method.class)? else { return None };
        let ending = Path::new(class).with_file_name(name);
        let file = self.path(file);
        let module = file.rfind("target/").map_or("", |end| &file[..end]);
        let fits = |path: &&&str| Path::new(path).ends_with(&ending) && path.starts_with(module);
        let mut fitting = self.sources.get(name.as_str())?.iter().filter(fits);
        // A template is no source, as the build fills it in and may move its lines.
        fitting
            .next()
            .copied()
            .filter(|path| fitting.next().is_none() && !path.contains("-templates/"))
    }

    fn path(&self, absolute: &str) -> String {
        tree::relative(self.context.root, Path::new(absolute)).unwrap_or(absolute.into())
    }
}
