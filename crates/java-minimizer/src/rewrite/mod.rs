//! The sweep phase: from decisions to text.
//!
//! Each file is its original with [`Edits`] applied. An edit keeps the line breaks of what it
//! replaces, so all that stays is on its old line, and `Origins` leads from an error back to it.

mod declarations;
mod edits;
mod imports;
mod references;

use std::collections::BTreeMap;
use std::path::PathBuf;

use foldhash::{HashMap, HashSet};
use java_model::{Decl, FileId, MemberId, Model, SourceFile, Use};

pub(crate) use self::edits::Edits;
use self::edits::Origins;
use crate::fact::Fact;
use crate::reach::{Override, Reach};
use crate::repair::{self, Cause, Damage, Repair};

pub(crate) const STUB_PATH: &str = "sbst/Stub.java";
pub(crate) const STUB_SOURCE: &str = include_str!("Stub.java");

/// A `.java` file of the result.
#[derive(Debug, Clone)]
pub struct OutputFile {
    /// Its path under the output folder, which follows its package.
    pub path: PathBuf,
    /// Its text. What is left of the original is on the same lines.
    pub text: String,
    /// The file that it was made from.
    pub source: Option<FileId>,
    pub(crate) origins: Origins,
}

#[derive(Default)]
pub(crate) struct Tree {
    pub files: Vec<OutputFile>,
    pub repairs: Vec<Repair>,
    /// By the text that each stub reports: the method that it stands for, unless that is broken.
    pub stubs: HashMap<String, Option<MemberId>>,
    /// What is gone without a stub to tell when it is missed: fields, annotations and the like.
    pub silent_losses: Vec<String>,
}

/// What is the same for all files.
struct Sweep<'a> {
    model: &'a Model,
    reach: &'a Reach<'a>,
    damage: &'a Damage<'a>,
    renamed: HashSet<MemberId>,
    /// The packages in which a file stays.
    packages: HashSet<&'a str>,
}

/// The rewriting of one file.
struct Rewriter<'a> {
    sweep: &'a Sweep<'a>,
    model: &'a Model,
    id: FileId,
    file: &'a SourceFile,
    uses: Vec<&'a Use>,
    edits: Edits,
    tree: &'a mut Tree,
}

pub(crate) fn sweep(model: &Model, reach: &Reach<'_>, damage: &Damage<'_>) -> Tree {
    let sources = reach.graph.classes().filter_map(|class| Some(model.class(class).source?.0));
    let mut files: BTreeMap<_, _> =
        sources.chain(reach.unreadable.iter().copied()).map(|id| (id, Vec::new())).collect();
    reach.followed.iter().for_each(|&(file, found)| files.entry(file).or_default().push(found));
    let packages = files.keys().map(|&id| model.file(id).package.as_str()).collect();
    let sweep = Sweep { model, reach, damage, renamed: renamed_methods(model, reach), packages };

    let (mut tree, mut taken) = (Tree::default(), HashSet::default());
    for (id, uses) in files {
        let (file, edits) = (model.file(id), Edits::default());
        let rewriter = Rewriter { sweep: &sweep, model, id, file, uses, edits, tree: &mut tree };
        let (text, origins) = rewriter.rewrite();
        let name = file.path.file_name().unwrap_or_default();
        let mut path =
            repair::renamed_path(&PathBuf::from_iter(file.package.split('.')).join(name));
        // Two roots may have files of one name that declare different classes.
        while !taken.insert(path.clone()) {
            path = PathBuf::from("other").join(path);
        }
        tree.files.push(OutputFile { path, text, source: Some(id), origins });
    }
    sweep.report_losses(&mut tree);
    if !tree.stubs.is_empty() {
        let (path, text) = (STUB_PATH.into(), STUB_SOURCE.into());
        tree.files.push(OutputFile { path, text, source: None, origins: Origins::default() });
    }
    tree.repairs.sort();
    tree.repairs.dedup();
    tree
}

/// The methods that clash, with all that they override or are overridden by.
fn renamed_methods(model: &Model, reach: &Reach<'_>) -> HashSet<MemberId> {
    let stays = |pair: &&Override| reach.graph.holds(Fact::Declared(pair.method));
    let pairs = || reach.overrides.values().flatten().filter(stays);
    let mut renamed: HashSet<_> =
        pairs().filter(|pair| pair.clashes).map(|pair| pair.method).collect();
    let mut before = 0;
    while before < renamed.len() {
        before = renamed.len();
        for pair in pairs().filter(|pair| model.is_source(pair.base.class)) {
            if renamed.contains(&pair.base) || renamed.contains(&pair.method) {
                renamed.extend([pair.base, pair.method]);
            }
        }
    }
    renamed
}

impl Sweep<'_> {
    fn report_losses(&self, tree: &mut Tree) {
        let model = self.model;
        for &decl in &self.reach.lost {
            let (Some((file, _)), Some(flaw)) =
                (model.class(decl.class()).source, self.damage.loss(decl))
            else {
                continue;
            };
            let name = match decl {
                Decl::Class(class) => model.class_syntax(class).map(|syntax| syntax.name.span),
                Decl::Member(member) => model.member_syntax(member).map(|syntax| syntax.name.span),
            };
            let change = format!("removed {}: {}", model.show(decl), flaw.message);
            if self.reach.missed_silently.contains(&decl) {
                tree.silent_losses.push(change.clone());
            }
            tree.note(model.file(file), name.unwrap_or_default().start, flaw.cause, change);
        }
    }
}

impl Tree {
    fn note(&mut self, file: &SourceFile, offset: u32, cause: Cause, change: String) {
        let (path, line) = (file.path.clone(), file.line_of(offset));
        self.repairs.push(Repair { path, line, cause, change });
    }
}

impl Rewriter<'_> {
    fn rewrite(mut self) -> (String, Origins) {
        self.tree.repairs.extend(Repair::of_encoding(self.file));
        if !self.sweep.reach.unreadable.contains(&self.id) {
            for &class in self.model.classes_in(self.id) {
                if self.model.class(class).outer.is_none() {
                    self.class(class);
                }
            }
            self.imports();
            self.references();
        }
        self.edits.apply(&self.file.text)
    }

    fn note(&mut self, offset: u32, cause: Cause, change: String) {
        self.tree.note(self.file, offset, cause, change);
    }

    /// A statement that reports `label` and throws.
    fn stub(&mut self, label: String, method: Option<MemberId>) -> String {
        // Nothing in a label may end the string or the line, also not as a Unicode escape.
        let label = label.replace(|c: char| c.is_control() || matches!(c, '"' | '\\'), "'");
        let statement = format!("throw sbst.Stub.reached(\"{label}\");");
        self.tree.stubs.insert(label, method);
        statement
    }

    /// `File.java:12`.
    fn place(&self, offset: u32) -> String {
        let name = self.file.path.file_name().unwrap_or_default();
        format!("{}:{}", name.display(), self.file.line_of(offset))
    }
}
