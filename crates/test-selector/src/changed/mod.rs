//! Which units of a coverage a change touches.

mod reach;

use std::ops::RangeInclusive;
use std::path::Path;

use foldhash::{HashMap, HashSet};
use sbst_io::test_name::enclosing;
use sbst_io::{Coverage, Edit, Outline, Patch, Place, ReadError, Side, read_text};
use serde::{Deserialize, Serialize};

pub(crate) use self::reach::reach;

type Lines = RangeInclusive<u32>;

const WHOLE_FILE: Lines = 0..=u32::MAX;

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

impl Changed {
    /// Reads a unified diff, or a list of units, classes and files as for [`Changed::named`].
    /// `side` is the version whose line numbers the coverage has. Fails for a broken diff.
    pub fn read(
        path: impl AsRef<Path>,
        coverage: &Coverage,
        side: Side,
    ) -> Result<Self, ReadError> {
        let text = read_text(&path)?;
        if Patch::is_diff(&text) {
            return Ok(Self::by_patch(&Patch::parse(&text, path)?, coverage, side));
        }
        Ok(Self::named(listed(&text).iter().map(String::as_str), coverage))
    }

    /// The units that a diff touches. Paths match if one ends with the other. To select tests, use
    /// [`Files::changed`](crate::Files::changed), which also takes in what the change may reach.
    ///
    /// A unit of a plain list is placed by its name: `path`, `path:12`, `path:name` or, for any
    /// edit to `pkg/Class.java`, `pkg.Class.method`.
    pub fn by_patch(patch: &Patch, coverage: &Coverage, side: Side) -> Self {
        let index = Index::new(coverage);
        index.collect(patch.edits(side).iter().map(|edit| (&*edit.path, index.touched_by(edit))))
    }

    /// The units of these names. A name that is no unit stands for all units of that file, class or
    /// method.
    pub fn named<'a>(names: impl IntoIterator<Item = &'a str>, coverage: &Coverage) -> Self {
        let index = Index::new(coverage);
        index.collect(names.into_iter().map(|name| (name, index.named(name))))
    }
}

/// The paths in a diff, or in a list.
pub(crate) fn changed_paths(path: &Path) -> Result<Vec<String>, ReadError> {
    let text = read_text(path)?;
    if !Patch::is_diff(&text) {
        return Ok(listed(&text));
    }
    Ok(Patch::parse(&text, path)?.edits(Side::New).iter().map(|edit| edit.path.clone()).collect())
}

fn listed(text: &str) -> Vec<String> {
    let lines = text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
    lines
        .map(|line| if line.starts_with('"') { Patch::unquote(line) } else { line.into() })
        .collect()
}

fn overlap(a: &Lines, b: &Lines) -> bool {
    a.start() <= b.end() && b.start() <= a.end()
}

/// An edit that ends on a line without code counts for the next line that has some.
fn out_to_code(lines: &Lines, Outline { code, .. }: &Outline) -> Lines {
    let above = code.partition_point(|line| line <= lines.start()).checked_sub(1);
    let below = code.get(code.partition_point(|line| line < lines.end()));
    above.map_or(0, |at| code[at])..=below.copied().unwrap_or(u32::MAX)
}

/// Whether it has lines without code at an end of the file, or above a function.
fn has_declaration(lines: &Lines, outline: &Outline) -> bool {
    let wide = out_to_code(lines, outline);
    let is_gap_above = |first: &u32| {
        lines.start() < first
            && first <= wide.end()
            && outline.code.binary_search(&(first - 1)).is_err()
    };
    *wide.start() == 0
        || *wide.end() == u32::MAX
        || outline.functions.iter().any(|function| is_gap_above(function.1.start()))
}

struct Index<'a> {
    coverage: &'a Coverage,
    /// Each path and what its lines are, by the last part of the path.
    files: HashMap<&'a str, Vec<(&'a str, Places)>>,
    /// The units whose names go on after this start.
    within: HashMap<&'a str, Vec<usize>>,
    /// The units that have this name in other modules.
    twins: HashMap<&'a str, Vec<usize>>,
}

type Places = Vec<(Place, Lines)>;

impl<'a> Index<'a> {
    fn new(coverage: &'a Coverage) -> Self {
        let (files, within, twins) = Default::default();
        let mut index = Self { coverage, files, within, twins };
        for (file, path) in coverage.files().iter().enumerate() {
            index.add_file(path, coverage.places(file).collect());
        }
        for (unit, name) in coverage.units().iter().enumerate() {
            let plain = Coverage::without_module(name);
            if plain != name {
                index.twins.entry(plain).or_default().push(unit);
            }
            for scope in enclosing(name) {
                index.within.entry(scope).or_default().push(unit);
            }
            if !coverage.is_from_reports() {
                let (path, rest) = name.split_once(':').unwrap_or((name, ""));
                let lines = rest.parse().map_or(WHOLE_FILE, |line| line..=line);
                index.add_file(path, vec![(Place::Unit(unit), lines)]);
            }
        }
        index
    }

    fn add_file(&mut self, path: &'a str, places: Places) {
        self.files.entry(file_name(path)).or_default().push((path, places));
    }

    /// `found` has each changed file or name, with its units if they are known.
    fn collect<'b>(&self, found: impl Iterator<Item = (&'b str, Option<Vec<usize>>)>) -> Changed {
        let (mut units, mut unknown) = (HashSet::default(), Vec::new());
        for (name, own) in found {
            match own {
                Some(own) => units.extend(own),
                None => unknown.push(name.to_owned()),
            }
        }
        let all = self.coverage.units().iter().enumerate();
        let changed = all.filter(|(unit, _)| units.contains(unit));
        Changed { units: changed.map(|(_, name)| name.to_owned()).collect(), unknown }
    }

    fn named(&self, name: &str) -> Option<Vec<usize>> {
        if let (Some(unit), None) =
            (self.coverage.units().find(name), self.coverage.files().find(name))
        {
            return Some(
                self.twins.get(name).into_iter().flatten().copied().chain([unit]).collect(),
            );
        }
        let whole = Edit { path: name.replace('\\', "/"), lines: vec![WHOLE_FILE] };
        self.touched_by(&whole).or_else(|| self.within.get(name).cloned())
    }

    /// `None` if the file is unknown, or any test may depend on the edit.
    fn touched_by(&self, edit: &Edit) -> Option<Vec<usize>> {
        let outline = |path: &str| self.coverage.outline(self.coverage.files().find(path)?);
        let same_name = self.files.get(file_name(&edit.path)).into_iter().flatten();
        let mut files = same_name.filter(|(path, _)| is_same_file(path, &edit.path)).peekable();
        if files.peek().is_none() {
            return if self.coverage.is_from_reports() { None } else { self.of_class(&edit.path) };
        }
        let places = files.clone().flat_map(|(_, places)| places);
        let (mut units, mut has_declarations) = (Vec::new(), false);
        for ((path, places), lines) in itertools::iproduct!(files, &edit.lines) {
            let wide = outline(path).map_or(lines.clone(), |own| out_to_code(lines, own));
            has_declarations |=
                outline(path).is_some_and(|own| !own.is_by_method && has_declaration(lines, own));
            for (place, _) in places.iter().filter(|(_, own)| overlap(own, &wide)) {
                match *place {
                    Place::Unit(unit) => units.push(unit),
                    Place::Declarations => has_declarations = true,
                    Place::Fixture => {}
                    _ => return None,
                }
            }
        }
        if !has_declarations {
            return Some(units);
        }
        let unit = |(place, _): &(Place, Lines)| match *place {
            Place::Unit(unit) => Some(unit),
            _ => None,
        };
        let all: Vec<_> = places.filter_map(unit).collect();
        // Others use a file of constants or types without entering it.
        (!all.is_empty()).then_some(all)
    }

    /// For `src/pkg/Class.java`, the units within `pkg.Class`.
    fn of_class(&self, path: &str) -> Option<Vec<usize>> {
        if !path.contains('/') {
            return None;
        }
        let (mut class, _) = path.rsplit_once('.')?;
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
