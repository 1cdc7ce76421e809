//! The two passes: what each file tells by itself, and then what takes all files.

use foldhash::HashMap;
use java_model::syntax::{ClassDecl, ClassKind};
use java_model::{ClassId, Diagnostic, FileId, Model};
use rayon::prelude::*;

use crate::ck::{self, Ck};
use crate::ckjm::{self, Ckjm};
use crate::flow::{self, Shape, Shapes, Sizes};
use crate::halstead::Halstead;
use crate::packages::{Contribution, Packages};
use crate::subject::{Scanned, Subject};
use crate::usage::Usage;
use crate::{Group, Kind, Metrics, Row, StopReason, keywords};

pub(crate) struct FileFacts {
    pub file: FileId,
    classes: Vec<ClassFacts>,
    package: Option<Contribution>,
    diagnostics: Vec<Diagnostic>,
}

/// Each part is there if its group was chosen.
struct ClassFacts {
    name: String,
    kind: Kind,
    ck: Option<Ck>,
    ckjm: Option<Ckjm>,
    halstead: Option<Halstead>,
    keywords: Option<keywords::Counts>,
    sizes: Option<Sizes>,
    shape: Option<Shape>,
}

impl FileFacts {
    pub fn of(model: &Model, file: FileId, groups: &[Group], shapes: &Shapes) -> Self {
        let scanned =
            Scanned::new(model, file, groups.iter().any(|group| group.needs_names_resolved()));
        let package = groups.contains(&Group::Packages).then(|| Contribution::of(&scanned));
        let mut facts = Self { file, classes: Vec::new(), package, diagnostics: Vec::new() };
        let mut anonymous = HashMap::<ClassId, String>::default();
        for subject in
            scanned.subjects().filter(|subject| subject.decl.kind != ClassKind::Annotation)
        {
            let mut name = subject.decl.binary_name.clone();
            if let (Kind::Anonymous, Some(outer)) =
                (kind(subject.decl), model.class(subject.id).outer)
            {
                let outer = anonymous.get(&outer).map_or(model.name(outer), String::as_str);
                name = format!("{outer}$Anonymous{}", anonymous.len() + 1);
                anonymous.insert(subject.id, name.clone());
            }
            facts.add(name, &subject, groups, shapes);
        }
        facts
    }

    fn add(&mut self, name: String, class: &Subject<'_>, groups: &[Group], shapes: &Shapes) {
        let wants = |group| groups.contains(&group);
        let usage = (wants(Group::Ck) || wants(Group::Ckjm)).then(|| Usage::of(class));
        let usage = |group| if wants(group) { usage.as_ref() } else { None };
        let mut graphs = Vec::new();
        if wants(Group::Flow) || wants(Group::Graph) {
            graphs = flow::graphs(class.decl);
        }
        let shape = wants(Group::Graph).then(|| shapes.mean(&graphs));
        if let Some(Err(start)) = shape {
            self.diagnostics.push(class.file.source.diagnostic(start, flow::TOO_LARGE));
        }
        self.classes.push(ClassFacts {
            name,
            kind: kind(class.decl),
            ck: usage(Group::Ck).map(|usage| Ck::of(class, usage)),
            ckjm: usage(Group::Ckjm).map(|usage| Ckjm::of(class, usage)),
            halstead: wants(Group::Halstead).then(|| Halstead::of(class)),
            keywords: wants(Group::Keywords).then(|| keywords::count(class)),
            sizes: wants(Group::Flow).then(|| Sizes::of(&graphs)),
            shape: shape.and_then(Result::ok),
        });
    }
}

fn kind(class: &ClassDecl) -> Kind {
    match class.kind {
        ClassKind::Interface | ClassKind::Annotation => Kind::Interface,
        ClassKind::Enum => Kind::Enum,
        ClassKind::Record => Kind::Record,
        ClassKind::Class if class.outer.is_none() => Kind::Class,
        ClassKind::Class if class.name.name.is_empty() => Kind::Anonymous,
        ClassKind::Class => Kind::InnerClass,
    }
}

pub(crate) fn tabulate(model: &Model, mut files: Vec<FileFacts>, groups: &[Group]) -> Metrics {
    ck::link(classes(&mut files).filter_map(|class| class.ck.as_mut()).collect());
    ckjm::link(classes(&mut files).filter_map(|class| class.ckjm.as_mut()).collect());
    let packages = Packages::of(files.iter().filter_map(|file| file.package.as_ref()));

    let empty = Metrics::empty(groups, StopReason::Converged);
    let columns = &empty.columns;
    let rows = files.par_iter_mut().flat_map_iter(|facts| {
        let source = model.file(facts.file);
        let has_syntax_error = !source.unit().problems.is_empty();
        let row = |class, kind, values| Row {
            file: source.path.clone(),
            class,
            kind,
            has_syntax_error,
            values,
        };
        let mut rows = Vec::new();
        for class in std::mem::take(&mut facts.classes) {
            let mut values = Vec::with_capacity(columns.len());
            let mut add = |more: &[f64]| {
                values.extend(more.iter().map(|value| Some((value * 1e6).round() / 1e6)))
            };
            class.ck.iter().for_each(|ck| add(&ck.values()));
            class.ckjm.iter().for_each(|ckjm| add(&ckjm.values()));
            packages.get(&source.package).iter().for_each(|package| add(&package.values()));
            class.halstead.iter().for_each(|halstead| add(&halstead.values()));
            class.keywords.iter().for_each(|counts| add(&counts.map(f64::from)));
            class.sizes.iter().for_each(|sizes| add(&sizes.values()));
            class.shape.iter().for_each(|shape| add(&shape.values()));
            values.resize(columns.len(), None);
            rows.push(row(class.name, class.kind, values));
        }
        // The lexer may see a class where the parser gives up.
        let parsed = || source.unit().classes.iter().filter(|class| class.outer.is_none());
        for name in &source.type_names {
            if has_syntax_error && parsed().all(|class| class.name.name != *name) {
                let class = format!("{}.{name}", source.package).trim_start_matches('.').to_owned();
                let message = format!("{class} cannot be parsed at all, so its row is empty");
                facts.diagnostics.push(Diagnostic::about(&source.path, message));
                rows.push(row(class, Kind::Class, vec![None; columns.len()]));
            }
        }
        rows
    });
    let rows = rows.collect();
    let mut diagnostics = model.diagnostics();
    diagnostics.extend(files.into_iter().flat_map(|file| file.diagnostics));
    diagnostics.sort();
    Metrics { rows, diagnostics, ..empty }
}

fn classes(files: &mut [FileFacts]) -> impl Iterator<Item = &mut ClassFacts> {
    files.iter_mut().flat_map(|file| &mut file.classes)
}
