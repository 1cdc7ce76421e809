//! Turns a test's cover profile and its log of inputs into a trace.

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::packages::{Package, Packages};
use super::symbols;
use crate::context::Context;
use crate::input::Input;
use crate::runner::Ran;
use crate::symbol::{Fingerprint, Symbol};
use crate::trace::{Branch, Seen, Trace};
use crate::unit::Kind;

/// What has been worked out for earlier tests.
#[derive(Default)]
pub struct Traces {
    pub seen: Seen,
    blocks: HashMap<String, (Trace, Option<Branch>)>,
    inputs: HashMap<(PathBuf, String), Option<Symbol>>,
}

impl Traces {
    /// A profile has a line `package/file.go:LINE.COLUMN,LINE.COLUMN STATEMENTS COUNT` for each block.
    pub fn add_profile(
        &mut self,
        context: &Context<'_>,
        packages: &Packages,
        profile: &str,
        test: &mut Ran,
    ) {
        if !profile.starts_with("mode:") || !profile.ends_with('\n') {
            return test.trace.push(Symbol::ANY_FILE);
        }
        for line in profile.lines().skip(1).filter(|line| !line.ends_with(" 0")) {
            let block = line.rsplitn(3, ' ').last().unwrap_or(line);
            if !self.blocks.contains_key(block) {
                let placed = self.place(context, packages, block);
                self.blocks.insert(block.into(), placed.unwrap_or((vec![Symbol::ANY_FILE], None)));
            }
            let (trace, branch) = &self.blocks[block];
            test.trace.extend(trace);
            test.branches.extend(branch.filter(|_| context.wants_branches));
        }
    }

    fn place(
        &mut self,
        context: &Context<'_>,
        packages: &Packages,
        block: &str,
    ) -> Option<(Trace, Option<Branch>)> {
        let (file, span) = block.rsplit_once(':')?;
        let (import_path, name) = file.rsplit_once('/')?;
        let (line, columns) = span.split_once('.')?;
        let (path, line) = (packages.0.get(import_path)?.path_of(name), line.parse().ok()?);
        let units = context.tree.units(&path);
        if units.is_empty()
            || units.iter().any(|unit| unit.binds_if_new.contains(&symbols::renumbered()))
        {
            return None;
        }
        let at = |kinds| context.tree.units_at(&path, line, kinds);
        let Some(body) = at(&[Kind::Body]).next() else {
            // This is a function in the value of a variable.
            let trace: Trace = at(&[Kind::Header, Kind::Statement]).map(|unit| unit.id).collect();
            return (!trace.is_empty()).then_some((trace, None));
        };
        let way = format!("{} {}", line - body.lines.start(), columns.split(',').next()?);
        Some((
            self.seen.ran(context.tree, &path, line),
            Some((body.id, Fingerprint::of(way).0 as u32)),
        ))
    }

    /// The log has a line such as `open PATH` or `getenv NAME` for each thing that the test looked at.
    pub fn add_log(&mut self, context: &Context<'_>, package: &Package, log: &str, test: &mut Ran) {
        if !log.starts_with("# test log") {
            return test.trace.push(Symbol::ANY_DATA);
        }
        let mut folder = package.dir.canonicalize().unwrap_or_default();
        for line in log.lines().skip(1) {
            let Some((action, name)) = line.split_once(' ') else { continue };
            if action == "chdir" {
                folder.push(name);
                continue;
            }
            let symbol = self.inputs.entry((folder.clone(), line.into())).or_insert_with(|| {
                let input = match action {
                    "getenv" => Input::variable(name)?,
                    _ => Input::at(context.root, &folder, Path::new(name))?,
                };
                // To ask whether a folder exists is not to list it.
                (action != "stat" || !matches!(input, Input::Folder(_)))
                    .then(|| self.seen.read(input))
            });
            test.trace.extend(*symbol);
        }
    }
}
