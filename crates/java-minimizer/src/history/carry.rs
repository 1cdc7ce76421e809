//! Taking a test from the revision that has it to one that has not.
//!
//! No patch is applied, so none can fail. The folders of tests replace those of the other revision,
//! the tests that the minimizer does not need are deleted, and what is left is minimized again
//! there. So the text is carried without repairs, which depend on the code around it.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use java_model::{Decl, FileId, MemberId, SourceFile, Target};

use crate::build::layout::{self, is_named_for_tests};
use crate::entry;
use crate::rewrite::Edits;
use crate::verify::missing_runner;
use crate::{Decision, Error, Minimized, Minimizer, Repair, Request};

/// A test, and what surrounds it in its own revision.
pub(super) struct Carried {
    /// The folders of test code and test data, relative to the top.
    pub folders: Vec<PathBuf>,
    /// The source roots in them.
    pub roots: Vec<PathBuf>,
    /// The files that are not to be read from those folders: the ones that have lost tests, that
    /// another revision might decode otherwise, or that lie among the code under test.
    pub texts: Vec<(PathBuf, String)>,
    /// What decoding has done to those.
    pub recodings: Vec<Repair>,
    /// The top-level classes that are not carried.
    subjects: HashSet<String>,
}

impl Carried {
    /// `minimizer` has the test's revision, which lies at `top` and has `folders`.
    pub fn new(
        minimizer: &Minimizer,
        test: &str,
        top: &Path,
        folders: Vec<PathBuf>,
    ) -> Result<Self, Error> {
        let (minimizer, plan) = minimizer.plan(&Request::new([test]))?;
        let (model, sources) = (&minimizer.model, &minimizer.project.sources);
        if let Some(jar) = plan.entries.iter().find_map(|entry| missing_runner(model, entry)) {
            return Err(Error::NoRunner(jar));
        }
        let minimized = minimizer.carry_out(&plan);

        let folders = test_folders(minimizer, top, folders);
        let places: Vec<_> = folders.iter().map(|folder| top.join(folder)).collect();
        let is_replaced = |path: &Path| places.iter().any(|place| path.starts_with(place));
        let own = plan.entries.iter().find_map(|entry| Some(model.class(entry.class).source?.0));
        let is_mixed = own.is_some_and(|own| !is_replaced(&model.file(own).path));

        let roots = sources.iter().filter(|root| is_replaced(root)).cloned().collect();
        let (texts, recodings, subjects) = Default::default();
        let mut carried = Self { folders, roots, texts, recodings, subjects };
        for id in model.files() {
            let file = model.file(id);
            let is_kept = minimized.files().iter().any(|output| output.source == Some(id));
            let is_among_subjects = !is_replaced(&file.path);
            if is_among_subjects && Some(id) != own && !(is_mixed && looks_like_test(file)) {
                let names = file.type_names.iter().map(|name| format!("{}.{name}", file.package));
                carried.subjects.extend(names.map(|name| name.trim_start_matches('.').into()));
            } else if is_kept || is_among_subjects || !file.text.is_ascii() {
                // A suite or a runner may find tests that the analysis does not.
                let text = if is_kept && !plan.entries.iter().any(|entry| entry.is_open) {
                    without_other_tests(&minimized, id)
                } else {
                    file.text.clone()
                };
                carried.texts.push((file.path.clone(), text));
                carried.recodings.extend(Repair::of_encoding(file));
            }
        }
        Ok(carried)
    }

    /// Whether the test's own revision has a package among the code under test.
    pub fn is_of_project(&self, package: &str) -> bool {
        self.subjects
            .iter()
            .any(|class| class.rsplit_once('.').is_some_and(|parts| parts.0 == package))
    }

    /// A class of the project that another revision takes from the class path, where a build of a
    /// later one has left it.
    pub fn impostor<'m>(&self, minimized: &Minimized<'m>) -> Option<&'m str> {
        let model = &minimized.minimizer.model;
        let used = minimized.reach.followed.iter().filter_map(|(_, found)| match &found.target {
            Target::Type(class) => Some(*class),
            Target::Field(field) => Some(field.class),
            Target::Call(call) => Some(call.candidates.first()?.class),
            _ => None,
        });
        let compiled = used.filter(|&id| !model.is_source(id) && !model.class(id).is_missing);
        compiled.map(|class| model.name(class)).find(|&name| self.subjects.contains(name))
    }
}

/// The outermost folders that are named for tests, and neither hold nor lie in other sources.
fn test_folders(minimizer: &Minimizer, top: &Path, mut folders: Vec<PathBuf>) -> Vec<PathBuf> {
    let project = &minimizer.project;
    let is_main = |root: &&PathBuf| {
        let module =
            layout::module_of(root).filter(|module| module.starts_with(top)).unwrap_or(top);
        !root.strip_prefix(module).is_ok_and(|path| path.iter().any(is_named_for_tests))
    };
    let main: Vec<_> = project.sources.iter().chain(&project.resources).filter(is_main).collect();
    folders.retain(|folder| {
        let place = top.join(folder);
        folder.file_name().is_some_and(is_named_for_tests)
            && !main.iter().any(|root| root.starts_with(&place) || place.starts_with(root))
    });
    folders.dedup_by(|inner, outer| inner.starts_with(outer));
    folders
}

fn looks_like_test(file: &SourceFile) -> bool {
    let name = file.path.file_stem().unwrap_or_default().to_string_lossy();
    let is_prefixed =
        name.strip_prefix("Test").is_some_and(|rest| rest.starts_with(char::is_uppercase));
    is_prefixed
        || ["Test", "Tests", "TestCase"].iter().any(|ending| name.ends_with(ending))
        || ["junit.framework.", "org.junit."].iter().any(|prefix| file.text.contains(prefix))
}

/// Other members stay, for a revision in which the test needs more, or reflects on them.
fn without_other_tests(minimized: &Minimized<'_>, file: FileId) -> String {
    let model = &minimized.minimizer.model;
    let is_other = |&member: &MemberId| {
        let is_suite = model.member(member).name == "suite";
        (is_suite || entry::framework(model, member.class, member).is_some())
            && minimized.decision(Decl::Member(member)) == Decision::Remove
    };
    let outermost =
        model.classes_in(file).iter().filter(|&&class| model.class(class).outer.is_none());
    let mut edits = Edits::default();
    for member in outermost.flat_map(|&class| model.members(class)).filter(is_other) {
        model.member_syntax(member).into_iter().for_each(|syntax| edits.replace(syntax.span, ""));
    }
    edits.apply(&model.file(file).text).0
}
