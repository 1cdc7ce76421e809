//! Which units of a coverage a change touches.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::patch::unquote;
use super::patch::{Edit, Patch, Side};
use super::source::{Span, WHOLE_FILE};
use super::{Coverage, DECLARATIONS, IN_MODULE, OUTSIDE_TESTS};
use crate::text::filled_lines;
use crate::{ReadError, read_text};

/// What follows the name of a package, class or file within a unit's name.
const SEPARATORS: [char; 6] = ['.', '$', '#', ':', '(', '/'];

/// The units of a [`Coverage`] that have changed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Changed {
    /// Their names, in the coverage's order.
    pub units: Vec<String>,
    /// The changed files or names that the coverage knows nothing of, such as a build script, and
    /// the files with a change to code that ran outside any test, or to the declarations of a file
    /// that no test enters.
    pub unknown: Vec<String>,
}

impl Coverage {
    /// Reads a unified diff, or a list of units, classes and files as for [`Coverage::named`].
    /// `side` is the version whose line numbers this coverage has.
    pub fn read_changed(&self, path: impl AsRef<Path>, side: Side) -> Result<Changed, ReadError> {
        let text = read_text(&path)?;
        if Patch::is_diff(&text) {
            Ok(self.touched_by(&Patch::parse(&text, path)?, side))
        } else {
            let name =
                |line: &str| if line.starts_with('"') { unquote(line) } else { line.to_owned() };
            let names: Vec<_> = filled_lines(&text).map(name).collect();
            Ok(self.named(names.iter().map(String::as_str)))
        }
    }

    /// The units that a diff touches. Paths match if one ends with the other.
    ///
    /// A unit of a plain list is placed by its name: `path`, `path:12`, `path:name` or, for any
    /// edit to `pkg/Class.java`, `pkg.Class.method`.
    pub fn touched_by(&self, patch: &Patch, side: Side) -> Changed {
        let index = Index::new(self);
        self.collect(patch.edits(side).iter().map(|edit| (&*edit.path, index.touched_by(edit))))
    }

    /// The units of these names. A name that is no unit stands for all units of that file, class or
    /// method.
    pub fn named<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Changed {
        let index = Index::new(self);
        let units = |name: &str| {
            let exact = self.units.find(name).filter(|_| self.files.find(name).is_none());
            let whole = || Edit { path: name.replace('\\', "/"), lines: vec![WHOLE_FILE] };
            let twins = index.twins.get(name).into_iter().flatten().copied();
            let own = exact.map(|unit| twins.chain([unit]).collect());
            own.or_else(|| index.touched_by(&whole())).or_else(|| index.within.get(name).cloned())
        };
        self.collect(names.into_iter().map(|name| (name, units(name))))
    }

    fn collect<'a>(&self, found: impl Iterator<Item = (&'a str, Option<Vec<usize>>)>) -> Changed {
        let (mut units, mut unknown) = (HashSet::new(), Vec::new());
        for (name, own) in found {
            match own {
                Some(own) => units.extend(own),
                None => unknown.push(name.to_owned()),
            }
        }
        let changed = self.units.iter().enumerate().filter(|(unit, _)| units.contains(unit));
        Changed { units: changed.map(|(_, name)| name.to_owned()).collect(), unknown }
    }
}

type Places = Vec<(usize, Span)>;

struct Index<'a> {
    /// By the last part of the path.
    files: HashMap<&'a str, Vec<(&'a str, Places)>>,
    /// The units whose names go on after this start.
    within: HashMap<&'a str, Vec<usize>>,
    /// The units that have this name in other modules.
    twins: HashMap<&'a str, Vec<usize>>,
    has_reports: bool,
}

impl<'a> Index<'a> {
    fn new(coverage: &'a Coverage) -> Self {
        let has_reports = coverage.is_from_reports();
        let (files, within, twins) = Default::default();
        let mut index = Self { files, within, twins, has_reports };
        for (path, places) in coverage.files.iter().zip(&coverage.places) {
            index.files.entry(file_name(path)).or_default().push((path, places.clone()));
        }
        for (unit, name) in coverage.units.iter().enumerate() {
            if let Some((plain, _)) = name.split_once(IN_MODULE) {
                index.twins.entry(plain).or_default().push(unit);
            }
            let head = name.find('(').map_or(name, |at| &name[..=at]);
            for end in head.match_indices(SEPARATORS).map(|(at, _)| at).chain([name.len()]) {
                index.within.entry(&name[..end]).or_default().push(unit);
            }
            if !has_reports {
                let (path, rest) = name.split_once(':').unwrap_or((name, ""));
                let span = rest.parse().map_or(WHOLE_FILE, |line| line..=line);
                index.files.entry(file_name(path)).or_default().push((path, vec![(unit, span)]));
            }
        }
        index
    }

    /// `None` if the file is unknown, or any test may depend on the edit.
    fn touched_by(&self, edit: &Edit) -> Option<Vec<usize>> {
        let is_edited = |span: &Span| {
            let next = edit.lines.partition_point(|lines| lines.end() < span.start());
            edit.lines.get(next).is_some_and(|lines| lines.start() <= span.end())
        };
        let same_name = self.files.get(file_name(&edit.path)).into_iter().flatten();
        let mut files = same_name.filter(|(path, _)| is_same_file(path, &edit.path)).peekable();
        if files.peek().is_none() {
            return self.of_class(&edit.path).filter(|_| !self.has_reports);
        }
        let places = files.flat_map(|(_, places)| places);
        let edited = places.clone().filter(|(_, span)| is_edited(span));
        let mut units: Vec<_> = edited.map(|place| place.0).collect();
        if units.contains(&OUTSIDE_TESTS) {
            return None;
        } else if units.contains(&DECLARATIONS) {
            units = places.map(|place| place.0).filter(|&unit| unit < DECLARATIONS).collect();
            // Others use a file of constants or types without entering it.
            return Some(units).filter(|units| !units.is_empty());
        }
        Some(units)
    }

    /// For `src/pkg/Class.java`, the units within `pkg.Class`.
    fn of_class(&self, path: &str) -> Option<Vec<usize>> {
        let mut class = path.rsplit_once('.').filter(|_| path.contains('/'))?.0;
        loop {
            if let Some(units) = self.within.get(&*class.replace('/', ".")) {
                return Some(units.clone());
            }
            class = class.split_once('/')?.1;
        }
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

fn is_same_file(a: &str, b: &str) -> bool {
    let parts = |path| str::rsplit(path, '/').take_while(|part| !matches!(*part, "." | ".." | ""));
    parts(a).zip(parts(b)).all(|(a, b)| a == b)
}
