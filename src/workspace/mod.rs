//! The rules and the sources of one command, loaded into the database.

pub mod languages;
pub mod parsed;
mod planning;
pub mod rules;
pub mod settings;
pub mod sources;
pub mod verification;
pub mod watcher;

use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use rules::{Compiler, Rules};
use rwc_matcher::bridge::Language;
use rwc_project::database::{Database, RuleCompiler, Services, Source};
use rwc_project::file_system::{Disk, read_file, read_stream};
use rwc_project::parallel;
use sources::Found;

use crate::report::text::shown_path;
use crate::report::{Console, FileReport, RuleErrors, RunStatistics};
use crate::toolchain::InstalledToolchain;
use crate::toolchain::build::ProjectBuild;
use crate::workspace::settings::Settings;
use crate::write;

/// The database evicts its results after each batch, so that memory does not grow with the number of findings.
const FILES_PER_THREAD_AND_BATCH: usize = 256;

/// A database on the real file system, with the installed compilers.
pub fn create_database(languages: Vec<Language>, rule_compiler: impl RuleCompiler + 'static) -> Database {
    let services = Services { languages, rule_compiler: Box::new(rule_compiler), file_system: Box::new(Disk) };
    let mut database = Database::new(services);
    database.set_toolchain(InstalledToolchain::without_flags());
    database
}

pub struct Workspace {
    pub database: Database,
    pub settings: Settings,
    pub build: Arc<ProjectBuild>,
    pub sources: Vec<Source>,
    /// The messages that belong to the run, and not to the result for one source.
    pub notices: FileReport,
    pub start_time: Instant,
}

impl Workspace {
    /// Compiles the rules and lists the sources. If the command writes files, interrupted runs are recovered first.
    pub fn open(settings: Settings) -> Result<Workspace> {
        let mut workspace = Workspace::new(settings)?;
        workspace.list_rules()?;
        workspace.check_rules()?;
        workspace.list_sources()?;
        let mut report = FileReport::default();
        if workspace.handle_interrupted_runs(&mut report)? {
            // Recovery may have created or deleted sources.
            workspace.list_sources()?;
        }
        workspace.notices.append(report);
        Ok(workspace)
    }

    /// A workspace without rule files and sources.
    pub fn new(mut settings: Settings) -> Result<Workspace> {
        let start_time = Instant::now();
        let build = Arc::new(ProjectBuild::new(&settings.header_folders));
        let toolchain = InstalledToolchain::for_build(build.clone());
        // The parser and the analyses share the compilation databases, so that each is read once.
        settings.sources.fortran.toolchain = Some(toolchain.clone());
        let languages = languages::with(settings.sources.fortran.clone());
        if matches!(settings.rules, Rules::Inline(_)) && settings.sources.language.is_none() {
            settings.sources.language = Some(find_only_language(&settings, &languages)?);
        }
        let language = settings.sources.language.as_deref();
        language.map(|name| sources::language_named(&languages, name)).transpose()?;
        let mut database = create_database(languages, Compiler::new(&settings.rules, &settings.selection, language));
        database.set_toolchain(toolchain);
        database.set_dependency_tracking(false);
        Ok(Workspace { database, settings, build, sources: Vec::new(), notices: FileReport::default(), start_time })
    }

    pub fn list_rules(&mut self) -> Result<()> {
        self.database.set_rule_files(&self.settings.rules.files()?);
        Ok(())
    }

    pub fn check_rules(&self) -> Result<()> {
        RuleErrors::check(&self.database)?;
        self.settings.selection.check_names(&self.database)?;
        if self.database.list_all_rule_files().any(|file| rules::has_work(&file)) {
            return Ok(());
        }
        let unnamed_file = self.settings.rules.files()?.into_iter().find(|file| !file.named);
        let remedy = unnamed_file.map(|file| {
            format!("; `rwc rules` lists such files, and '{}' names them all", file.path.with_file_name("*").display())
        });
        let remedy = remedy.unwrap_or_default();
        bail!("there is no rule to run; a file marked `opt_in` runs only when it is named itself{remedy}")
    }

    pub fn list_sources(&mut self) -> Result<()> {
        let query = &self.settings.sources;
        let has_rules = |language| self.database.list_rule_files(language).iter().any(|file| rules::has_work(file));
        let Found { sources, streams, notices } = query.find(self.database.get_languages(), has_rules)?;
        if query.is_standard_input() {
            let text = read_stream(io::stdin().lock()).context("cannot read standard input")?;
            self.database.set_text(&sources[0].path, Some(text));
        }
        for path in &streams {
            let text = read_file(path).with_context(|| format!("cannot read {}", shown_path(path)))?;
            self.database.set_text(path, Some(text));
        }
        self.sources = sources.iter().map(|path| self.database.get_source(path)).collect();
        self.database.set_sources(&self.sources);
        self.notices = notices;
        Ok(())
    }

    pub fn list_roots(&self) -> impl Iterator<Item = &Path> {
        self.settings.sources.root_paths().iter().map(PathBuf::as_path)
    }

    pub fn get_thread_count(&self) -> usize {
        parallel::choose_thread_count(self.settings.jobs, self.sources.len())
    }

    /// Delivers the notices, and then the report of `build_report` for each source, in order. `deliver` may end the run.
    pub fn report_sources(
        &mut self,
        console: &mut Console,
        build_report: impl Fn(&Database, Source) -> FileReport + Sync,
        mut deliver: impl FnMut(&mut Console, FileReport) -> ControlFlow<()> + Send,
    ) -> RunStatistics {
        let mut statistics = self.notices.statistics;
        _ = deliver(console, std::mem::take(&mut self.notices));
        self.process_sources(&self.sources.clone(), console, build_report, |console, report| {
            statistics += RunStatistics { files: 1, ..report.statistics };
            deliver(console, report)
        });
        statistics
    }

    /// Calls `process` for each of `sources` in parallel, and `deliver` for the outputs in order.
    fn process_sources<Output: Send>(
        &mut self,
        sources: &[Source],
        console: &mut Console,
        process: impl Fn(&Database, Source) -> Output + Sync,
        mut deliver: impl FnMut(&mut Console, Output) -> ControlFlow<()> + Send,
    ) {
        let thread_count = self.get_thread_count();
        console.start_progress(sources.len());
        for batch in sources.chunks(thread_count * FILES_PER_THREAD_AND_BATCH) {
            self.database.evict_results();
            let process = |database: &Database, &source: &Source| process(database, source);
            let flow = parallel::for_each(thread_count, &self.database, batch, process, |output| {
                console.advance_progress();
                deliver(console, output)
            });
            if flow.is_break() {
                break;
            }
        }
        console.finish_progress();
    }

    /// Recovers the interrupted runs that concern the sources, or warns of them if the command writes no files. Returns
    /// whether any file may have changed.
    pub fn handle_interrupted_runs(&self, report: &mut FileReport) -> Result<bool> {
        let paths = self.sources.iter().map(|&source| self.database.get_path(source));
        let directories = write::find_journal_directories(self.list_roots(), paths);
        if !self.settings.writes_files {
            write::report_interrupted_runs(&directories, report);
            return Ok(false);
        }
        write::recover_interrupted_runs(&directories, report)
    }
}

/// The language of all sources, for rules that name none.
fn find_only_language(settings: &Settings, languages: &[Language]) -> Result<String> {
    let Found { sources, .. } = settings.sources.find(languages, |_| true)?;
    let mut names: Vec<&str> = sources.iter().map(|source| languages[source.language].bridge.name()).collect();
    names.sort_unstable();
    names.dedup();
    match names[..] {
        [name] => Ok(name.to_owned()),
        [] => bail!("no source file tells the language; name it with --language"),
        _ => bail!("the sources are in several languages ({}); choose one with --language", names.join(", ")),
    }
}
