//! `rwc test`: runs each rule file on its golden tests.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use rwc_matcher::bridge::Language;
use rwc_project::database::{Database, RulePath};
use rwc_project::parallel;

use crate::config::Config;
use crate::report::text::{BOLD, GREEN, RED, put, shown_path};
use crate::report::{Console, FileReport, RuleErrors, RunStatistics, Status, format_count};
use crate::rule_tools::golden::{self, Case, Suite, Verdict};
use crate::workspace::rules::{Compiler, Rules};
use crate::workspace::watcher::Watcher;

#[derive(clap::Args)]
pub struct Options {
    /// Rule files, folders of them, or single cases [default: the rules of rwc.toml, or the current folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write what the rules do now as the expected results
    #[arg(long)]
    bless: bool,
    /// Run again whenever a rule or a case changes
    #[arg(long, conflicts_with = "bless")]
    watch: bool,
    /// The number of threads [default: one a core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

pub fn run(mut options: Options, console: &mut Console) -> Result<Status> {
    if options.paths.is_empty() {
        options.paths = Rules::Paths(Config::nearest()?.rules).paths();
    }
    if options.paths.is_empty() {
        options.paths.push(".".into());
    }
    let mut runner = Runner { options, languages: crate::workspace::languages::all(), databases: BTreeMap::new() };
    if runner.options.watch { runner.watch(console) } else { runner.run(console) }
}

struct Runner {
    options: Options,
    languages: Vec<Language>,
    /// One for each rule file, since each runs alone.
    databases: BTreeMap<PathBuf, Database>,
}

#[derive(Default)]
struct Score {
    passed: usize,
    failed: usize,
    blessed: usize,
    errors: RunStatistics,
}

impl Runner {
    fn watch(&mut self, console: &mut Console) -> Result<Status> {
        let mut watcher = Watcher::new()?;
        while console.is_read() {
            let suites = golden::suites(&self.options.paths, &mut FileReport::default());
            watcher.watch(self.options.paths.iter().cloned().chain(suites.iter().map(Suite::folder)))?;
            if let Err(error) = self.run(console) {
                console.error(&error);
            }
            watcher.watch(self.databases.values().flat_map(Database::list_known_paths))?;
            console.flush()?;
            let changes = watcher.wait(golden::may_belong)?;
            for database in self.databases.values_mut() {
                changes.files.iter().for_each(|path| database.invalidate_file(path));
            }
        }
        Ok(Status::Success)
    }

    fn run(&mut self, console: &mut Console) -> Result<Status> {
        let (started, mut notices) = (Instant::now(), FileReport::default());
        let suites = golden::suites(&self.options.paths, &mut notices);
        let mut score = Score { errors: notices.statistics, ..Score::default() };
        console.show(&notices);
        for suite in &suites {
            if let Err(errors) = self.run_suite(suite, &mut score, console) {
                score.errors.failures += 1;
                console.error(&errors.into());
            }
        }
        ensure!(
            suites.iter().any(|suite| !suite.cases.is_empty()),
            "no case found; the cases of X.rw are the files X.tests/NAME.in.EXT, and `rwc new X` writes a first one"
        );
        let Score { passed, failed, blessed, errors } = score;
        let mut parts = vec![format!("{passed} passed")];
        parts.push(if self.options.bless { format!("{blessed} blessed") } else { format!("{failed} failed") });
        parts.extend((errors.failures > 0).then(|| format_count(errors.failures, "error")));
        console.summary(format_args!("{}, {} ms", parts.join(", "), started.elapsed().as_millis()));
        Ok(errors.get_status(failed > 0))
    }

    fn run_suite(&mut self, suite: &Suite, score: &mut Score, console: &mut Console) -> Result<(), RuleErrors> {
        let new = || crate::workspace::create_database(self.languages.clone(), Compiler::default());
        let database = self.databases.entry(suite.rules.clone()).or_insert_with(new);
        database.set_rule_files(&[RulePath { path: suite.rules.clone(), named: true }]);
        RuleErrors::check(database)?;

        let (colour, bless) = (console.result_colour, self.options.bless);
        let work = |database: &Database, case: &Case| {
            let mut report = FileReport::default();
            (shown_path(&case.input), case.run(database, bless, colour, &mut report), report)
        };
        let threads = parallel::choose_thread_count(self.options.jobs, suite.cases.len());
        _ = parallel::for_each(threads, &*database, &suite.cases, work, |(name, verdict, mut report)| {
            let shown_name = colour.paint(BOLD, &name);
            match verdict {
                Ok(Verdict::Passed) => score.passed += 1,
                Ok(Verdict::Blessed) => {
                    score.blessed += 1;
                    put!(report.results, "{} {shown_name}\n", colour.paint(GREEN.bold(), "blessed"));
                }
                Ok(Verdict::Failed { diff }) => {
                    score.failed += 1;
                    put!(report.results, "{} {shown_name}\n", colour.paint(RED.bold(), "FAILED"));
                    report.results.extend(diff);
                }
                Err(error) => report.fail(name.as_ref(), format_args!("{error:#}")),
            }
            score.errors += report.statistics;
            console.show(&report);
            ControlFlow::Continue(())
        });
        Ok(())
    }
}
