//! How far a change may reach. An edit within a function reaches every test that entered it. Where
//! the report cannot show that the other tests are unaffected, it reaches all.

use std::path::Path;

use foldhash::HashMap;
use sbst_io::{Coverage, Edit, Outline, Patch, Place, ReadError, Side, read_text};

use super::{Changed, Index, Lines, is_same_file, listed, overlap};
use crate::Suite;
use crate::files::Tree;

/// Why any test may be affected.
type Doubt = &'static str;

const FIRST_TESTS: Doubt = "no line has two tests, as when coverage.py's sysmon core, the default \
    on Python 3.14, notes only the first; measure with COVERAGE_CORE=ctrace";
const NAMESAKE: Doubt = "the coverage has a file of this name, but perhaps not this one";
const STALE: Doubt = "the lines of the coverage do not fit this file; measure it again";
const DECLARATION: Doubt = "a test can use a constant, type or signature without running its lines";
const SHARED: Doubt = "the code ran on import or in a fixture, on behalf of other tests too";
const CACHED: Doubt = "a cache or a module may keep what the code computed for other tests";
const NOT_RUN: Doubt = "no test is known to run the code, but one may in a child process";

/// The changed units, and each file that the coverage has and yet cannot answer for, with why.
pub fn reach(
    path: &Path,
    side: Side,
    coverage: &Coverage,
    suite: &Suite,
    tree: &Tree,
) -> Result<(Changed, Vec<(String, Doubt)>), ReadError> {
    let (text, index) = (read_text(path)?, Index::new(coverage));
    let mut doubts = Vec::new();
    let mut checked = |name: &str, units: Result<Option<Vec<usize>>, Doubt>| {
        let is_blind = coverage.may_have_only_first_tests() && units != Ok(None);
        let units = if is_blind { Err(FIRST_TESTS) } else { units };
        units.map_err(|doubt| doubts.push((name.to_owned(), doubt))).ok().flatten()
    };
    let changed = if Patch::is_diff(&text) {
        let patch = Patch::parse(&text, path)?;
        let mut holders = vec![Vec::new(); coverage.units().len()];
        for (test, own) in suite.elements.sets.iter().enumerate() {
            own.iter().for_each(|&unit| holders[unit as usize].push(test));
        }
        let judge = Judge { index: &index, coverage, patch: &patch, side, tree, holders };
        let edits = patch.edits(side).iter();
        index.collect(edits.map(|edit| (&*edit.path, checked(&edit.path, judge.file(edit)))))
    } else {
        let names = listed(&text);
        index.collect(names.iter().map(|name| (&**name, checked(name, Ok(index.named(name))))))
    };
    Ok((changed, doubts))
}

struct Judge<'a> {
    index: &'a Index<'a>,
    coverage: &'a Coverage,
    patch: &'a Patch,
    side: Side,
    tree: &'a Tree,
    /// For each unit its tests, in the order in which they ran.
    holders: Vec<Vec<usize>>,
}

impl Judge<'_> {
    /// `None` if the coverage does not have the file.
    fn file(&self, edit: &Edit) -> Result<Option<Vec<usize>>, Doubt> {
        let files = self.coverage.files().iter().enumerate();
        let mut units = None;
        for (file, path) in files.filter(|own| is_same_file(own.1, &edit.path)) {
            let Some(outline) = self.coverage.outline(file) else { continue };
            if self.may_be_another(path, &edit.path) {
                if self.coverage.files().find(&edit.path).is_some() {
                    continue;
                }
                return Err(NAMESAKE);
            }
            self.check_text(edit, outline)?;
            for lines in &edit.lines {
                units.get_or_insert_with(Vec::new).extend(self.edit(file, outline, lines)?);
            }
        }
        // A plain list says nothing of the lines that it does not name.
        Ok(units.or_else(|| self.index.touched_by(edit).filter(|units| !units.is_empty())))
    }

    /// The folders that only the report's path has must be the root of the other measured files too.
    fn may_be_another(&self, measured: &str, changed: &str) -> bool {
        let Some(root) = measured.strip_suffix(changed).filter(|root| root.len() > 2) else {
            return changed.len() > measured.len() && self.tree.has(measured);
        };
        let top = root.match_indices('/').find(|own| own.0 > 0).map_or(root, |own| &root[..=own.0]);
        self.coverage.files().iter().any(|path| path.starts_with(top) && !path.starts_with(root))
    }

    /// Compares the lines that the diff shows with what the report says of them.
    fn check_text(&self, edit: &Edit, outline: &Outline) -> Result<(), Doubt> {
        for (line, text) in self.patch.shown(self.side, &edit.path) {
            let (words, is_edited) =
                (text.trim(), edit.lines.iter().any(|own| own.contains(&line)));
            let is_first = outline.functions.iter().any(|own| *own.1.start() == line);
            let is_python = edit.path.ends_with(".py");
            let is_code = is_first || is_python && outline.code.binary_search(&line).is_ok();
            let is_blank =
                words.is_empty() || words.starts_with(if is_python { "#" } else { "//" });
            // Only a function of one line starts at the margin, as its `def` does.
            let is_inside = outline.functions.iter().any(|own| own.1.contains(&line));
            let is_at_margin = is_python
                && is_code
                && !text.starts_with([' ', '\t'])
                && !words.starts_with("def ");
            if is_code && is_blank || is_inside && is_at_margin {
                return Err(STALE);
            } else if is_edited && (words.starts_with("#[") || words.starts_with('@')) {
                return Err(DECLARATION);
            }
        }
        Ok(())
    }

    fn edit(&self, file: usize, outline: &Outline, lines: &Lines) -> Result<Vec<usize>, Doubt> {
        let spans = outline.functions.iter().map(|own| &own.1);
        let around =
            spans.filter(|span| span.contains(lines.start()) && span.contains(lines.end()));
        let function = around.max_by_key(|span| span.start());
        let scope = function.unwrap_or(lines);
        let mut units = Vec::new();
        for (place, _) in self.coverage.places(file).filter(|own| overlap(&own.1, scope)) {
            let Place::Unit(unit) = place else { return Err(SHARED) };
            units.push(unit);
        }
        if function.is_none() {
            if !lines.clone().all(|line| outline.code.binary_search(&line).is_ok()) {
                return Err(DECLARATION);
            } else if lines.clone().any(|line| self.units(file, &(line..=line)).is_empty()) {
                return Err(NOT_RUN);
            }
        }
        if units.is_empty() {
            return Err(NOT_RUN);
        } else if self.coverage.files()[file].ends_with(".py") {
            units.extend(self.keepers(&units)?);
        }
        Ok(units)
    }

    /// Python's tests share a process, so one may use what the `edited` units computed for another.
    /// A line may have called them if all its tests ran them. Its function may keep the result if
    /// the line ran for the function's first test, and then that function's units count too.
    fn keepers(&self, edited: &[usize]) -> Result<Vec<usize>, Doubt> {
        let tests = edited.iter().flat_map(|&unit| &self.holders[unit]);
        let entered: foldhash::HashSet<_> = tests.collect();
        let may_call = |unit: &usize| self.holders[*unit].iter().all(|test| entered.contains(test));
        let first_test = |unit: &usize| self.holders[*unit].first().copied().unwrap_or(usize::MAX);
        let mut keepers = Vec::new();
        for (file, path) in self.coverage.files().iter().enumerate() {
            let Some(outline) = self.coverage.outline(file) else { continue };
            let mut functions = HashMap::<_, Vec<_>>::default();
            for (place, lines) in self.coverage.places(file) {
                let Place::Unit(unit) = place else { continue };
                let around = outline.functions.iter().filter(|own| overlap(&own.1, &lines));
                functions.entry(around.max_by_key(|own| own.1.start())).or_default().push(unit);
            }
            functions.retain(|_, units| units.iter().any(may_call));
            let text = (!functions.is_empty()).then(|| self.tree.text(path)).flatten();
            for (function, units) in functions {
                // Outside any function, it is a module that a test was the first to import.
                let is_kept = function.map_or(!outline.functions.is_empty(), |(name, _)| {
                    text.as_deref().is_some_and(|text| is_cached(name, text))
                });
                let first = units.iter().map(first_test).min();
                if is_kept {
                    return Err(CACHED);
                } else if function.is_some()
                    && units.iter().any(|unit| may_call(unit) && Some(first_test(unit)) == first)
                {
                    keepers.extend(units);
                }
            }
        }
        Ok(keepers)
    }

    fn units(&self, file: usize, lines: &Lines) -> Vec<Place> {
        self.coverage.places(file).filter(|own| overlap(&own.1, lines)).map(|own| own.0).collect()
    }
}

/// Whether a function of this name has a decorator such as `lru_cache` or `cached_property`.
fn is_cached(function: &str, source: &str) -> bool {
    let header = format!("def {}(", function.rsplit('.').next().unwrap_or(function));
    source.match_indices(&header).any(|(at, _)| {
        let above =
            source[..at].lines().rev().map(str::trim).take_while(|line| !line.starts_with("def "));
        let mut decorators = above.filter(|line| line.starts_with('@')).map(str::to_lowercase);
        decorators
            .any(|line| ["cache", "memo", "lazy", "once"].iter().any(|word| line.contains(word)))
    })
}
