//! `rwc watch`: checks all sources, and then whatever each change affects. It runs until it is interrupted.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;
use rwc_project::change_set::ChangeSet;
use rwc_project::database::{Database, FileResult, Source};
use rwc_project::parallel;

use super::check::Options;
use crate::paths::is_rule_file;
use crate::report::{Console, Format, Reporter, RunStatistics, Status};
use crate::workspace::Workspace;
use crate::workspace::settings::DefaultPath;
use crate::workspace::sources::language_of;
use crate::workspace::watcher::Watcher;

pub fn run(options: Options, console: &mut Console) -> Result<Status> {
    ensure!(options.format != Format::Sarif, "a SARIF log must end, and a watch does not; use `rwc check`");
    let open = || Workspace::new(options.run.settings(DefaultPath::CurrentFolder)?);
    let (mut session, mut watcher) = (Session::new(open()?), Watcher::new()?);
    ensure!(!session.workspace.settings.sources.is_standard_input(), "standard input cannot be watched");
    // Nothing can mend a misspelt argument, so that ends the watch before it starts.
    session.workspace.list_rules()?;
    while console.is_read() {
        let settings = &session.workspace.settings;
        let config_path = settings.config_path.clone();
        watcher.watch(settings.rules.paths())?;
        watcher.watch(settings.sources.root_paths().iter().chain(&config_path).cloned())?;
        if !session.is_listed {
            watcher.watch(session.workspace.database.list_known_paths())?;
        }
        let known_before = session.workspace.database.count_known_paths();
        let summary = session.refresh(options.format, console);
        // The summary says that the watch is ready, so it comes after this.
        if session.workspace.database.count_known_paths() > known_before {
            watcher.watch(session.workspace.database.list_known_paths())?;
        }
        match summary {
            Ok(summary) => console.summary(summary),
            Err(error) => console.error(&error),
        }
        console.flush()?;

        let changes = watcher.wait(|path| session.may_belong(path))?;
        if config_path.is_some_and(|path| changes.files.contains(&path)) {
            match open() {
                Ok(workspace) => session = Session::new(workspace),
                Err(error) => console.error(&error),
            }
        }
        session.workspace.start_time = Instant::now();
        session.is_listed &= !changes.listing && !changes.files.iter().any(|path| is_rule_file(path));
        changes.files.iter().for_each(|path| session.workspace.database.invalidate_file(path));
    }
    Ok(Status::Success)
}

struct Session {
    workspace: Workspace,
    is_listed: bool,
    /// What was last shown of each source.
    shown: FxHashMap<Source, (Arc<FileResult>, RunStatistics)>,
}

impl Session {
    fn new(mut workspace: Workspace) -> Session {
        workspace.database.set_dependency_tracking(true);
        Session { workspace, is_listed: false, shown: FxHashMap::default() }
    }

    /// Shows the files whose outcome has changed, and gives the summary of all.
    fn refresh(&mut self, format: Format, console: &mut Console) -> Result<String> {
        let workspace = &mut self.workspace;
        if !self.is_listed {
            workspace.list_rules()?;
            workspace.check_rules()?;
            workspace.list_sources()?;
            console.show(&workspace.notices);
            self.is_listed = true;
        }
        let is_shown = |source, result: &Arc<FileResult>| {
            self.shown.get(&source).is_some_and(|(shown, _)| Arc::ptr_eq(shown, result))
        };
        let check = |database: &Database, &source: &Source| database.check_source(source).clone();
        let results = parallel::map(workspace.get_thread_count(), &workspace.database, &workspace.sources, check);
        let mut change_set = ChangeSet::default();
        workspace.sources.iter().zip(results).for_each(|(&source, result)| change_set.add_result(source, result));
        workspace.resolve_groups(&mut change_set);
        let reporter = Reporter::new(format, &workspace.settings.levels, console);
        let report_if_new = |database: &Database, &source: &Source| {
            let result = change_set.get_result(database, source);
            (!is_shown(source, &result)).then(|| (source, reporter.report(database, source, &result), result))
        };
        let reports =
            parallel::map(workspace.get_thread_count(), &workspace.database, &workspace.sources, report_if_new);
        let checked_count = reports.iter().flatten().count();
        for (source, report, result) in reports.into_iter().flatten() {
            let previous = self.shown.insert(source, (result.clone(), report.statistics));
            if previous.is_none_or(|(previous_result, _)| previous_result != result) {
                console.show(&report);
            }
        }
        let mut statistics = RunStatistics { files: workspace.sources.len(), ..workspace.notices.statistics };
        workspace.sources.iter().for_each(|source| statistics += self.shown[source].1);
        let summary = statistics.format_summary("possible rewrite", workspace.start_time.elapsed());
        Ok(format!("checked {checked_count} of {summary}"))
    }

    /// Whether a new file could change the lists of rules and sources.
    fn may_belong(&self, path: &Path) -> bool {
        let languages = self.workspace.database.get_languages();
        let extension = path.extension().and_then(|extension| extension.to_str());
        is_rule_file(path)
            || path.file_name().is_some_and(|name| name == ".gitignore" || name == ".ignore")
            || !self.workspace.settings.sources.read_as.is_empty()
            || extension.is_some_and(|extension| language_of(extension, languages, |_| true).is_some())
    }
}
