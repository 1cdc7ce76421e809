//! One call: scan, list, decide, run and record.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use foldhash::HashSet;
use glob::Pattern;
use sbst_traits::{Deadline, SettingError, StopReason, Threads, require};

use crate::context::{Context, Echo};
use crate::plan::Plan;
use crate::record::Record;
use crate::runner::{self, Language, Listing, Results, Role};
use crate::store::{Store, Stored};
use crate::tree::Tree;
use crate::{Error, Outcome, Reason, Result, Status, Tests, Within};

/// Chooses the tests and, if it `runs` them, records what they did.
pub fn make(settings: &Tests<'_>, runs: bool) -> Result<Outcome> {
    require(!settings.command.is_empty(), "the command", "empty", "a test runner's")?;
    settings.within.map(Within::check).transpose()?;
    let glob = |text: &String| {
        Pattern::new(text).map_err(|_| SettingError::new("what to ignore", text, "a glob"))
    };
    let root = std::fs::canonicalize(&settings.folder)
        .map_err(|cause| Error::file(&settings.folder, cause))?;
    let scratch = tempfile::tempdir().map_err(|cause| Error::file(&std::env::temp_dir(), cause))?;
    let call = Call {
        settings,
        ignored: settings.ignored.iter().map(glob).collect::<Result<_, _>>()?,
        threads: Threads::new(settings.threads)?,
        deadline: Deadline::new(settings.observer, settings.budget.time_alone()?),
        store: Store::new(&root, &settings.command),
        root: &root,
        scratch: scratch.path(),
        runs,
    };
    match call.watched() {
        Err(Error::Unwatchable(problem)) if runs => {
            log::warn!("{problem}, so all tests run");
            call.unwatched()
        }
        result => result,
    }
}

struct Call<'a> {
    settings: &'a Tests<'a>,
    root: &'a Path,
    scratch: &'a Path,
    ignored: Vec<Pattern>,
    threads: Threads,
    deadline: Deadline<'a>,
    store: Store,
    runs: bool,
}

impl Call<'_> {
    fn watched(&self) -> Result<Outcome> {
        let settings = self.settings;
        let (language, mut runner) =
            runner::recognise(&settings.command).ok_or(Error::Unwatchable(
                "the command is none of pytest, cargo nextest run, mvn test and go test".into(),
            ))?;
        let _lock = self.runs.then(|| self.store.lock()).transpose()?;
        let (mut stored, mut merged) = self.store.load();
        let earlier: Vec<_> = stored.iter().map(|stored| &stored.record.tree).collect();
        let tree = self.scan(language, &earlier)?;
        let mut context = self.context(&tree);
        let listing = runner.list(&context)?;
        if let Some(stop) = self.deadline.reason() {
            return Ok(Outcome { ran: self.runs, stop, ..Outcome::empty() });
        }
        if listing.is_broken && context.echo == Echo::Nowhere {
            log::warn!("not all tests could be listed: {}", context.last_words());
        }

        if let Some(shard) = settings.shard {
            // A sister shard may already have run here, and all must deal out the same tests.
            // It may have left a report or another data file.
            let is_sister = |stored: &Stored| {
                stored.shard_count == Some(shard.count()) && stored.record.tree.has_code_of(&tree)
            };
            stored.retain(|stored| !is_sister(stored));
        }
        merged.extend(stored.iter().map(|stored| stored.path.clone()));
        let (mut record, changed) = self.advance(stored, &tree, &listing);
        let plan = Plan::new(&listing.tests, &record, settings.wants_all, settings.wants_branches);
        let chosen = plan.choose(settings.shard, settings.within);
        let mut outcome = Outcome::of_plan(&plan, &chosen, &listing, &record, changed);
        if !self.runs {
            return Ok(outcome);
        }

        if let (Some(Within::Seconds(seconds)), false) = (settings.within, plan.has_times) {
            // Without recorded times, only the clock can keep the limit.
            context.deadline =
                Deadline::new(&self.deadline, Duration::try_from_secs_f64(seconds).ok());
        }
        let tests: Vec<_> = chosen.iter().map(|&at| plan.candidates[at].test).collect();
        let names = tests.iter().map(|test| test.name.as_str());
        context.watched =
            names.filter(|name| !settings.wants_all && record.has_watched(name)).collect();
        let results = runner.run(&context, &tests)?;
        outcome.add(&results);
        if results.tests.len() < tests.len() {
            let stop = self.deadline.reason().or(context.deadline.reason());
            outcome.stop = stop.unwrap_or(StopReason::Converged);
        }
        // A build that is broken says nothing of the state that it will be mended to.
        if !listing.is_broken || !results.tests.is_empty() {
            let doubt = self.doubt(language, &tree, &listing, &results)?;
            self.save(&mut record, &listing, results, doubt, &merged)?;
        }
        Ok(outcome)
    }

    fn unwatched(&self) -> Result<Outcome> {
        let tree = Tree::default();
        let context = self.context(&tree);
        let waited = context.start(&mut context.command_with(1, &[""; 0]))?.wait(&self.deadline);
        Ok(Outcome {
            ran: true,
            unwatched: true,
            passed: !waited.has_failed(),
            stop: self.deadline.reason().unwrap_or(StopReason::Converged),
            ..Outcome::empty()
        })
    }

    fn context<'b>(&'b self, tree: &'b Tree) -> Context<'b> {
        Context {
            root: self.root,
            command: &self.settings.command,
            tree,
            scratch: self.scratch,
            wants_branches: self.settings.wants_branches,
            watched: HashSet::default(),
            echo: if self.runs { self.settings.echo } else { Echo::Nowhere },
            deadline: self.deadline,
        }
    }

    fn scan(&self, language: &dyn Language, earlier: &[&Tree]) -> Result<Tree> {
        let (root, ignored) = (self.root, &self.ignored);
        self.threads.install(|| Tree::scan(root, language, ignored, earlier))
    }

    /// The stored records as one that describes the present, and the files that have changed.
    fn advance(
        &self,
        stored: Vec<Stored>,
        tree: &Tree,
        listing: &Listing,
    ) -> (Record, Vec<String>) {
        let mut changed = BTreeSet::new();
        let mut all = Record::default();
        all.advance(self.root, tree, listing);
        for Stored { mut record, .. } in stored {
            changed.extend(record.tree.differences(tree).into_iter().map(String::from));
            record.advance(self.root, tree, listing);
            all.merge(record);
        }
        (all, changed.into_iter().collect())
    }

    /// Why the tests that passed must run again all the same, if they must.
    fn doubt(
        &self,
        language: &dyn Language,
        tree: &Tree,
        listing: &Listing,
        results: &Results,
    ) -> Result<Option<Reason>> {
        if results.tests.is_empty() {
            return Ok(None);
        } else if results.has_failed
            && !listing.is_broken
            && results.tests.iter().all(|test| test.status != Status::Failed)
        {
            return Ok(Some(Reason::Unsure(
                "the runner failed last time, and named no test".into(),
            )));
        }
        let now = self.scan(language, &[tree])?;
        let is_source =
            |path: &&str| tree.files.get(*path).is_some_and(|file| file.role == Role::Source);
        let edited = tree.differences(&now).into_iter().find(is_source);
        Ok(edited.map(|path| Reason::Unsure(format!("{path} changed during its last run").into())))
    }

    fn save(
        &self,
        record: &mut Record,
        listing: &Listing,
        results: Results,
        doubt: Option<Reason>,
        merged: &[PathBuf],
    ) -> Result<()> {
        if !listing.is_broken {
            let names: HashSet<_> = listing.tests.iter().map(|test| &test.name).collect();
            record.tests.retain(|name, _| names.contains(name));
        }
        let shard = self.settings.shard;
        if shard.is_some() {
            // The sister shards start from this.
            self.store.save(record, None)?;
            self.store.remove(merged)?;
        }
        record.learn(self.root, &results.seen);
        record.add(results.tests, self.settings.wants_branches, doubt.as_ref());
        record.prune();
        self.store.save(record, shard)?;
        if shard.is_none() {
            self.store.remove(merged)?;
        }
        Ok(())
    }
}
