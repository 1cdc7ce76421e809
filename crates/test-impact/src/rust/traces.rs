//! Turns what a test's processes left in its folder into a trace. `hooks/runner.sh` describes it.

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::coverage::{self, Function, Region};
use super::profile::{self, FunctionKey};
use super::symbols;
use crate::context::Context;
use crate::input::Input;
use crate::runner::Ran;
use crate::symbol::{Fingerprint, Symbol};
use crate::trace::{Seen, Trace, join};
use crate::tree::relative;
use crate::unit::{Kind, Unit};

/// The instrumented functions of a build.
#[derive(Default)]
pub struct Code {
    functions: HashMap<FunctionKey, Function>,
    /// The files that are in the project's tree.
    paths: HashMap<Rc<Path>, Option<String>>,
    traces: HashMap<FunctionKey, Trace>,
    /// The units that may start a process.
    starters: HashSet<Symbol>,
    /// For each line that the watcher wrote.
    inputs: HashMap<String, Option<Symbol>>,
    /// The version of a profile that could not be read.
    pub unknown_version: Option<u64>,
}

impl Code {
    pub fn read<'a>(context: &Context<'_>, binaries: impl Iterator<Item = &'a Path>) -> Self {
        let units = context.tree.files.values().flat_map(|file| file.units.iter());
        let starters = units.filter(|unit| unit.mentions.contains(&symbols::name("Command")));
        let mut code = Self { starters: starters.map(|unit| unit.id).collect(), ..Self::default() };
        for binary in binaries {
            // A binary without code has no mapping. Functions that are missing count as unwatched.
            coverage::read(binary, &mut code.functions);
        }
        for Region { file, .. } in code.functions.values().flat_map(|own| &own.regions) {
            code.paths.entry(Rc::clone(file)).or_insert_with(|| {
                let path = relative(context.root, &file.canonicalize().ok()?)?;
                (!context.tree.units(&path).is_empty()).then_some(path)
            });
        }
        code
    }

    /// Has the functions without counters followed by name. A macro may have rewritten them.
    pub fn follow_the_rest(&self, context: &Context<'_>) -> Seen {
        let starts: HashSet<_> = self
            .functions
            .values()
            .filter_map(|own| own.regions.first())
            .map(|start| (&start.file, start.line))
            .collect();
        let counted: HashSet<_> = starts
            .into_iter()
            .flat_map(|(file, line)| self.units_at(context, file, line))
            .map(|unit| unit.id)
            .collect();
        let mut seen = Seen::default();
        for pair in context.tree.files.values().flat_map(|file| file.units.windows(2)) {
            let (header, body) = (&pair[0], &pair[1]);
            if body.kind == Kind::Body && !counted.contains(&body.id) {
                join(&mut seen.shared, header.id, &[body.id]);
                let name = body.name.rsplit(':').next().unwrap_or_default();
                join(&mut seen.shared, symbols::made_test(name), &[body.id]);
            }
        }
        seen
    }

    /// Adds what is in `folder` to `test`.
    pub fn add(&mut self, context: &Context<'_>, folder: &Path, test: &mut Ran, seen: &mut Seen) {
        let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let profiles: Vec<PathBuf> =
            paths.filter(|path| path.extension().is_some_and(|own| own == "profraw")).collect();
        test.trace.extend(profiles.is_empty().then_some(Symbol::ANY_FILE));
        for path in profiles {
            let bytes = fs::read(path).unwrap_or_default();
            // A process that is killed or aborts leaves its file empty.
            let Some(entered) = profile::entered(&bytes) else {
                self.unknown_version = self.unknown_version.or(profile::unknown_version(&bytes));
                test.trace.push(Symbol::ANY_FILE);
                continue;
            };
            for (key, counts) in entered {
                if !self.traces.contains_key(&key) {
                    self.traces.insert(key, self.trace_of(context, key, seen));
                }
                test.trace.extend(&self.traces[&key]);
                if let (true, Some(function)) = (context.wants_branches, self.functions.get(&key)) {
                    self.add_branches(context, function, &counts, test);
                }
            }
        }
        let Ok(lines) = fs::read(folder.join("inputs")) else {
            // Without the watcher, a child that leaves no profile goes unnoticed.
            let has_children = test.trace.iter().any(|unit| self.starters.contains(unit));
            return test.trace.push(if has_children { Symbol::ANY_FILE } else { Symbol::ANY_DATA });
        };
        for line in String::from_utf8_lossy(&lines).split_terminator('\0') {
            if !self.inputs.contains_key(line) {
                self.inputs.insert(line.into(), input(context, line, seen));
            }
            test.trace.extend(self.inputs[line]);
        }
    }

    /// The functions at this line, or else the items whose macros or closures have code there.
    fn units_at<'a>(&self, context: &Context<'a>, file: &Path, line: u32) -> Vec<&'a Unit> {
        let Some(Some(path)) = self.paths.get(file) else { return Vec::new() };
        let units = context.tree.units(path).iter().filter(|unit| unit.lines.contains(&line));
        let mut units: Vec<_> = units.filter(|unit| unit.kind != Kind::Text).collect();
        let bodies: Vec<_> =
            units.iter().filter(|unit| unit.kind == Kind::Body).map(|unit| &unit.name).collect();
        units.retain(|unit| unit.kind == Kind::Body || !bodies.contains(&&unit.name));
        units
    }

    fn trace_of(&self, context: &Context<'_>, key: FunctionKey, seen: &mut Seen) -> Trace {
        let Some(function) = self.functions.get(&key) else { return vec![Symbol::ANY_FILE] };
        let mut trace = Trace::new();
        for same_file in function.regions.chunk_by(|a, b| a.file == b.file) {
            let Region { file, line, .. } = &same_file[0];
            let units = self.units_at(context, file, *line);
            trace.extend(units.iter().map(|unit| unit.id));
            match &self.paths[file] {
                Some(path) if units.is_empty() => trace.push(seen.read(Input::File(path.clone()))),
                Some(_) => {}
                None => trace.push(foreign_code(file, seen)),
            }
        }
        trace
    }

    fn add_branches(
        &self,
        context: &Context<'_>,
        function: &Function,
        counts: &[u64],
        test: &mut Ran,
    ) {
        let Some(start) = function.regions.first() else { return };
        let Some(&unit) = self.units_at(context, &start.file, start.line).first() else { return };
        for (place, region) in function.regions.iter().enumerate() {
            if function.has_run(region, counts) {
                // A closure is a function of its own in the same unit.
                let way = format!("{} {place}", start.line - unit.lines.start());
                test.branches.push((unit.id, Fingerprint::of(way).0 as u32));
            }
        }
    }
}

/// The symbol for having run generated code or another crate's macro, which can name our items.
fn foreign_code(file: &Path, seen: &mut Seen) -> Symbol {
    let symbol = Symbol::new(&["foreign code", &file.to_string_lossy()]);
    let is_published =
        file.iter().any(|folder| folder == "registry" || folder == "rustc" || folder == "rustlib");
    if !is_published && !seen.shared.contains_key(&symbol) {
        let Ok(text) = fs::read_to_string(file) else { return Symbol::ANY_FILE };
        let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        join(&mut seen.shared, symbol, &words.map(symbols::name).collect::<Trace>());
    }
    symbol
}

fn input(context: &Context<'_>, line: &str, seen: &mut Seen) -> Option<Symbol> {
    let (kind, rest) = line.split_at_checked(1)?;
    let input = match kind {
        "B" => return Some(Symbol::ANY_FILE),
        "D" => return Some(Symbol::ANY_DATA),
        "V" => Input::variable(rest)?,
        _ => {
            let (folder, path) = rest.split_once('\n')?;
            Input::at(context.root, Path::new(folder), Path::new(path))?
        }
    };
    // To ask whether a folder exists is not to list it.
    (kind != "S" || !matches!(input, Input::Folder(_))).then(|| seen.read(input))
}
