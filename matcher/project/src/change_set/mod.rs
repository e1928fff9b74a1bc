//! The changes of one run to the whole project.
//!
//! The rules run on each file alone. The change set then joins the renames of all files into atomic groups, and runs the
//! rules again on the files that contain a part of a failed group. It writes nothing: each command takes the final
//! result of a file from it, and reports that or converts it to [`FileUpdate`]s.
//!
//! A result is a function of the file's text and its exclusions. So the change set keeps results only up to a memory
//! limit, and computes the others again on demand. A source that was never added has no project-wide constraints, and
//! its result is also computed on demand.

mod included_files;
mod pasted_references;
mod planned_file;
mod project_checks;
mod references;
mod rename_groups;
mod secondary_files;
mod updates;

use std::io;
use std::path::Path;
use std::sync::Arc;

use planned_file::{Origin, PlannedFile, ResultCache};
use rename_groups::{GroupFailure, GroupKey, collect_groups};
use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::diagnostics::{Finding, Problem, Violation};
use rwc_matcher::engine::EditExclusions;
use rwc_matcher::term::Text;
pub use secondary_files::SecondaryFile;
pub use updates::{FileUpdate, map_to_source};

use crate::database::{Database, FileResult, Source};
use crate::file_system::changed_on_disk;
use crate::parallel;

#[derive(Default)]
pub struct ChangeSet {
    files: Vec<PlannedFile>,
    indices: FxHashMap<Source, usize>,
    cache: ResultCache,
    failed_groups: FxHashMap<GroupKey, GroupFailure>,
    /// The sources that share an atomic group with another source.
    grouped_sources: FxHashSet<Source>,
}

/// What the change set needs to know about the run.
pub struct PlanningContext<'c> {
    pub database: &'c Database,
    pub thread_count: usize,
    /// Lists all files that can refer to a symbol which is declared in the given sources, also those outside the run.
    pub list_project_files: &'c dyn Fn(&[Source]) -> Vec<Source>,
    /// Fails if the run would be unable to write the file.
    pub check_writable: &'c dyn Fn(&Path) -> io::Result<()>,
}

impl ChangeSet {
    /// Adds the result of [`Database::check_source`].
    pub fn add_result(&mut self, source: Source, result: Arc<FileResult>) {
        self.add_file(PlannedFile::new(source, Origin::Rules), result);
    }

    /// Adds the result of [`Database::check_text`] with `exclusions`.
    pub fn add_partial_result(&mut self, source: Source, result: Arc<FileResult>, exclusions: EditExclusions) {
        let mut file = PlannedFile::new(source, Origin::Rules);
        file.exclusions = exclusions;
        self.add_file(file, result);
    }

    /// Adds a result that no rule produced. If one of its edits is rejected, all are.
    pub fn add_external_result(&mut self, source: Source, result: Arc<FileResult>) {
        self.add_file(PlannedFile::new(source, Origin::External(result.clone())), result);
    }

    /// The added sources that have patches, in the order in which they were added.
    pub fn list_changed_sources(&self) -> impl Iterator<Item = Source> {
        self.files.iter().filter(|file| file.has_patches).map(|file| file.source)
    }

    /// Whether writing other files without this one would apply only a part of an atomic group.
    pub fn is_in_shared_group(&self, source: Source) -> bool {
        self.grouped_sources.contains(&source)
    }

    pub fn get_result(&self, database: &Database, source: Source) -> Arc<FileResult> {
        match self.get_file(source) {
            Some(file) => file.get_result(database),
            None => database.check_source(source).clone(),
        }
    }

    /// A number that changes whenever the result of `source` does.
    pub fn get_revision(&self, source: Source) -> usize {
        self.get_file(source).map_or(0, |file| file.revision)
    }

    /// The text to which the result of `source` refers. Fails if the file has changed since it was added.
    pub fn read_planned_text(&self, database: &Database, source: Source) -> io::Result<Text> {
        self.files[self.indices[&source]].read_text(database)
    }

    pub fn get_exclusions(&self, source: Source) -> EditExclusions {
        self.get_file(source).map(|file| file.exclusions.clone()).unwrap_or_default()
    }

    /// The result that `source` would have with `exclusions`. The change set is not modified.
    pub fn preview_result(&self, database: &Database, source: Source, exclusions: &EditExclusions) -> Arc<FileResult> {
        self.files[self.indices[&source]].compute_result(database, exclusions)
    }

    /// The files to write for `result`, which is the result of `source`. The source comes first.
    pub fn build_updates(
        &self,
        database: &Database,
        source: Source,
        result: &FileResult,
    ) -> io::Result<Vec<FileUpdate>> {
        if self.get_file(source).is_some_and(|file| file.has_patches && result.outcome.has_failed()) {
            return Err(changed_on_disk());
        }
        updates::build_updates(database, source, result)
    }

    /// Replaces the exclusions of `source` with those that the user chose. Call [`resolve_groups`](Self::resolve_groups)
    /// afterwards.
    pub fn decline_edits(&mut self, database: &Database, source: Source, exclusions: EditExclusions) {
        let file = &mut self.files[self.indices[&source]];
        file.keep_refusals(database);
        file.declined_edits = exclusions.edits.clone();
        file.exclusions = exclusions;
        let result = file.compute_result(database, &file.exclusions);
        file.set_result(result, &mut self.cache);
    }

    /// Refuses rewrites of `source`. Call [`resolve_groups`](Self::resolve_groups) afterwards.
    pub fn refuse_edits(&mut self, database: &Database, source: Source, refusals: &[(Finding, Violation)]) {
        let file = &mut self.files[self.indices[&source]];
        file.keep_refusals(database);
        for (rewrite, violation) in refusals {
            if file.exclusions.edits.insert(rewrite.get_edit_id()) {
                file.problems.push(Problem::for_violation(rewrite.location, &rewrite.rule, violation));
            }
        }
        let result = file.compute_result(database, &file.exclusions);
        file.set_result(result, &mut self.cache);
    }

    /// Removes the edits of each atomic group that has failed anywhere, until no further group fails.
    pub fn resolve_groups(&mut self, context: &PlanningContext) {
        loop {
            while self.cancel_failed_renames(context) {}
            let mut groups = collect_groups(context.database, &self.files);
            groups.retain(|key, _| !self.failed_groups.contains_key(key));
            let mut failures = rename_groups::find_failures(context, &groups);
            if failures.is_empty() {
                failures = project_checks::find_failures(context, &self.files, &groups);
            }
            if failures.is_empty() {
                self.grouped_sources = groups.values().flat_map(|group| group.list_shared_sources()).collect();
                return;
            }
            self.failed_groups.extend(failures);
        }
    }

    /// Runs the rules again on the files that still contain an edit of a failed group. Returns whether there were any.
    fn cancel_failed_renames(&mut self, context: &PlanningContext) -> bool {
        let database = context.database;
        let mut outdated = Vec::new();
        for (index, file) in self.files.iter_mut().enumerate() {
            if rename_groups::exclude_failed_renames(database, file, &self.failed_groups) {
                outdated.push(index);
            }
        }
        let files = &self.files;
        let compute =
            |database: &Database, &index: &usize| files[index].compute_result(database, &files[index].exclusions);
        let results = parallel::map(context.thread_count, database, &outdated, compute);
        for (&index, result) in outdated.iter().zip(results) {
            self.files[index].set_result(result, &mut self.cache);
        }
        !outdated.is_empty()
    }

    fn add_file(&mut self, mut file: PlannedFile, result: Arc<FileResult>) {
        file.set_result(result, &mut self.cache);
        self.indices.insert(file.source, self.files.len());
        self.files.push(file);
    }

    fn get_file(&self, source: Source) -> Option<&PlannedFile> {
        self.indices.get(&source).map(|&index| &self.files[index])
    }
}
