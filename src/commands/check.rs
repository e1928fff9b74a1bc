//! `rwc check`: reports findings and would-be rewrites.

use anyhow::Result;
use rwc_project::database::Database;

use crate::report::{Console, Format, Reporter, Status, sarif};
use crate::workspace::settings::{DefaultPath, RunOptions};
use crate::workspace::{Workspace, verification};

#[derive(clap::Args)]
pub struct Options {
    /// How to print findings
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    #[command(flatten)]
    pub run: RunOptions,
}

/// Those of `check`. `watch` has all but the compiler's, which would make it slow to answer.
#[derive(clap::Args)]
pub struct VerifyingOptions {
    #[command(flatten)]
    verify: verification::Options,
    #[command(flatten)]
    options: Options,
}

pub fn run(VerifyingOptions { verify, options }: VerifyingOptions, console: &mut Console) -> Result<Status> {
    let mut workspace = Workspace::open(options.run.settings(DefaultPath::CurrentFolder)?)?;
    let change_set = workspace.plan_changes(verify.get_mode(), console)?;
    let reporter = Reporter::new(options.format, &workspace.settings.levels, console);
    let mut log = (options.format == Format::Sarif).then(sarif::Log::default);
    if log.is_some() {
        console.result(sarif::Log::start().as_bytes());
    }
    let work =
        |database: &Database, source| reporter.report(database, source, &change_set.get_result(database, source));
    let statistics = workspace.report_sources(console, work, |console, mut report| {
        log.iter_mut().for_each(|log| log.add(&mut report));
        console.show_while_read(report)
    });
    if let Some(log) = log {
        console.result(&log.finish(&workspace.database, &statistics));
    }
    console.summary(statistics.format_summary("possible rewrite", workspace.start_time.elapsed()));
    Ok(statistics.get_status(statistics.findings + statistics.rewrites + statistics.refusals > 0))
}
