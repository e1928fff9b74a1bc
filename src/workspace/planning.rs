//! Builds the change set of a run.

use std::ops::ControlFlow;
use std::path::Path;

use anyhow::Result;
use rustc_hash::FxHashSet;
use rwc_project::change_set::{ChangeSet, PlanningContext};
use rwc_project::database::{Database, Source, SourcePath};

use super::Workspace;
use super::verification::{VerificationMode, verify_changes};
use crate::paths::resolved;
use crate::report::Console;
use crate::write::check_writable;

impl Workspace {
    /// Runs the rules on the sources whose results depend on other files or on the compiler, and resolves those
    /// dependencies. The results for the other sources are computed when they are asked for.
    pub fn plan_changes(&mut self, mode: VerificationMode, console: &mut Console) -> Result<ChangeSet> {
        let has_renames = self.may_rename_declarations();
        let sources = self.sources.iter().copied().filter(|&source| has_renames || mode.applies_to(self, source));
        let mut change_set = self.collect_results(&sources.collect::<Vec<_>>(), console);
        self.resolve_groups(&mut change_set);
        self.verify_changes(mode, &mut change_set)?;
        Ok(change_set)
    }

    /// A change set with the results of the rules on `sources`.
    pub fn collect_results(&mut self, sources: &[Source], console: &mut Console) -> ChangeSet {
        let mut change_set = ChangeSet::default();
        let check = |database: &Database, source| (source, database.check_source(source).clone());
        self.process_sources(sources, console, check, |_, (source, result)| {
            change_set.add_result(source, result);
            ControlFlow::Continue(())
        });
        change_set
    }

    pub fn resolve_groups(&self, change_set: &mut ChangeSet) {
        let check_if_written = |path: &Path| if self.settings.writes_files { check_writable(path) } else { Ok(()) };
        change_set.resolve_groups(&PlanningContext {
            database: &self.database,
            thread_count: self.get_thread_count(),
            list_project_files: &|declaring_sources| self.list_project_files(declaring_sources),
            check_writable: &check_if_written,
        });
    }

    /// The warnings and the count of verified edits are added to the notices.
    pub fn verify_changes(&mut self, mode: VerificationMode, change_set: &mut ChangeSet) -> Result<()> {
        let report = verify_changes(self, mode, change_set)?;
        self.notices.append(report);
        Ok(())
    }

    fn may_rename_declarations(&self) -> bool {
        let get_family = |&source: &Source| self.database.get_source_language(source).bridge.get_family();
        // A header may turn out to be in another language of its family.
        let families: FxHashSet<_> = self.sources.iter().map(get_family).collect();
        let mut languages = self.database.get_languages().iter().enumerate();
        languages.any(|(index, language)| {
            families.contains(language.bridge.get_family())
                && !self.database.list_rule_files(index).is_empty()
                && self.database.get_rule_set(index).may_rename_declarations()
        })
    }

    /// The sources of the run; the other files under its paths and under the `paths` of `rwc.toml`; and the files that
    /// `declaring_sources` include or use. Only the languages that can refer to `declaring_sources` count.
    fn list_project_files(&self, declaring_sources: &[Source]) -> Vec<Source> {
        let database = &self.database;
        let languages = database.get_languages();
        let get_family = |source: Source| database.get_source_language(source).bridge.get_family();
        let families: FxHashSet<_> = declaring_sources.iter().map(|&source| get_family(source)).collect();
        let is_relevant = |language: usize| families.contains(languages[language].bridge.get_family());
        let project_query = self.settings.sources.extend_to_project(&self.settings.project_paths);
        let mut others = project_query.find(languages, is_relevant).map(|found| found.sources).unwrap_or_default();
        for &source in declaring_sources {
            let language = database.get_language_index(source);
            let dependencies = database.list_dependencies(source).into_iter();
            others.extend(dependencies.map(|path| SourcePath { path, language, read_as: None }));
        }
        let run_paths: FxHashSet<_> = self.sources.iter().map(|&source| database.get_path(source)).collect();
        others.retain(|other| !run_paths.contains(other.path.as_path()));
        let mut files: Vec<_> = self.sources.iter().copied().filter(|&it| families.contains(get_family(it))).collect();
        if !others.is_empty() {
            // The same file may be spelled in several ways.
            let mut real_paths: FxHashSet<_> = run_paths.into_iter().map(resolved).collect();
            others.retain(|other| real_paths.insert(resolved(&other.path)));
            files.extend(others.iter().map(|other| database.get_source(other)));
        }
        files
    }
}
