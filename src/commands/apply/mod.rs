//! `rwc apply`: plans one change set for the project, and commits it or prints it as a patch.

mod review;

use std::io;
use std::ops::ControlFlow;

use anyhow::{Result, ensure};
use rwc_matcher::edit::apply_patches;
use rwc_project::change_set::ChangeSet;
use rwc_project::database::{Database, FileResult, Source};

use crate::report::diff::{self, Look};
use crate::report::text::visible_lines;
use crate::report::{Console, FileReport, Format, Reporter, RunStatistics, Status};
use crate::workspace::settings::{DefaultPath, RunOptions};
use crate::workspace::{Workspace, verification};
use crate::write::{ChangeInfo, Transaction, interruption};

#[derive(clap::Args)]
pub struct Options {
    /// Print a patch for `git apply`, and write nothing
    #[arg(long)]
    diff: bool,
    /// Show each edit, and ask whether to make it
    #[arg(short, long, conflicts_with = "diff")]
    interactive: bool,
    #[command(flatten)]
    verify: verification::Options,
    #[command(flatten)]
    run: RunOptions,
}

/// Where the new texts go.
#[derive(Clone, Copy)]
enum Destination<'d> {
    Files(&'d Transaction),
    Patch(Look),
    StandardOutput { is_terminal: bool },
}

pub fn run(options: Options, console: &mut Console) -> Result<Status> {
    let default_path = if options.diff { DefaultPath::CurrentFolder } else { DefaultPath::None };
    let mut settings = options.run.settings(default_path)?;
    settings.sources.only_regular_files = !options.diff;
    settings.writes_files = !options.diff && !settings.sources.is_standard_input();
    if settings.writes_files {
        interruption::enable_signal_message();
    } else {
        ensure!(!options.interactive, "--interactive reads its answers from standard input, so `-` cannot be a PATH");
    }
    let mut workspace = Workspace::open(settings)?;
    // A message about a recovered run must not wait for this run, which may fail or be interrupted too.
    console.message(&std::mem::take(&mut workspace.notices.messages));
    let change_set = match options.interactive {
        true => review::plan_reviewed_changes(&mut workspace, options.verify.get_mode(), console)?,
        false => workspace.plan_changes(options.verify.get_mode(), console)?,
    };
    let statistics = if workspace.settings.writes_files {
        commit_changes(&mut workspace, &change_set, console)?
    } else if options.diff {
        deliver_changes(&mut workspace, &change_set, Destination::Patch(console.patch_look()), console)
    } else {
        let destination = Destination::StandardOutput { is_terminal: console.is_terminal };
        deliver_changes(&mut workspace, &change_set, destination, console)
    };
    let noun = if options.diff { "possible rewrite" } else { "rewrite" };
    console.summary(statistics.format_summary(noun, workspace.start_time.elapsed()));
    Ok(if statistics.refusals > 0 { Status::Failed } else { statistics.get_status(false) })
}

fn commit_changes(workspace: &mut Workspace, change_set: &ChangeSet, console: &mut Console) -> Result<RunStatistics> {
    let transaction = Transaction::new(workspace.list_roots());
    let mut statistics = deliver_changes(workspace, change_set, Destination::Files(&transaction), console);
    let mut report = FileReport::default();
    let committed = transaction.commit(&mut report);
    console.show(&report);
    statistics += report.statistics;
    for skipped in committed? {
        statistics.rewrites -= skipped.edit_count;
        statistics.rewritten_files = statistics.rewritten_files.saturating_sub(1);
    }
    Ok(statistics)
}

/// Reports on each source, and sends its new text to `destination`.
fn deliver_changes(
    workspace: &mut Workspace,
    change_set: &ChangeSet,
    destination: Destination,
    console: &mut Console,
) -> RunStatistics {
    let writes_files = workspace.settings.writes_files;
    let mut reporter = Reporter::new(Format::Human, &workspace.settings.levels, console);
    reporter.lists_rewrites = false;
    if !writes_files {
        reporter.result_colour = console.message_colour;
    }
    let deliver_source = |database: &Database, source| {
        let result = change_set.get_result(database, source);
        let mut report = reporter.report(database, source, &result);
        if !writes_files {
            // Standard output is reserved for the new text.
            report.messages.append(&mut report.results);
        }
        if let Err(error) = destination.send_result(database, change_set, source, &result, &mut report) {
            report.fail(database.get_path(source), format_args!("not rewritten: {error:#}"));
            report.statistics.rewrites = 0;
            report.statistics.rewritten_files = 0;
        }
        report
    };
    workspace.report_sources(console, deliver_source, |console, report| {
        match (console.show_while_read(report), destination) {
            (_, Destination::Files(transaction)) if transaction.has_failed() => ControlFlow::Break(()),
            // Files are written even if nobody reads the reports.
            (_, Destination::Files(_)) => ControlFlow::Continue(()),
            (flow, _) => flow,
        }
    })
}

impl Destination<'_> {
    fn send_result(
        self,
        database: &Database,
        change_set: &ChangeSet,
        source: Source,
        result: &FileResult,
        report: &mut FileReport,
    ) -> Result<()> {
        let path = database.get_path(source);
        match self {
            Destination::Files(transaction) => {
                let is_required = change_set.is_in_shared_group(source);
                let abort_if_required = |error: &io::Error| {
                    if is_required {
                        transaction.abort(path, error);
                    }
                };
                let updates = change_set.build_updates(database, source, result).inspect_err(abort_if_required)?;
                if !updates.is_empty() {
                    let info =
                        ChangeInfo { subject: path.to_owned(), edit_count: report.statistics.rewrites, is_required };
                    transaction.stage_change(&updates, info)?;
                }
            }
            Destination::Patch(look) => {
                diff::write_updates(&mut report.results, &change_set.build_updates(database, source, result)?, look);
            }
            Destination::StandardOutput { is_terminal } => {
                let remedy = "name the file, or use --diff";
                let has_secondary_files = !result.outcome.emitted.is_empty();
                ensure!(
                    !has_secondary_files,
                    "a rule emits a secondary file, which standard output cannot take; {remedy}"
                );
                let text = apply_patches(&database.read_text(path)?, &result.outcome.patches);
                report.results = if is_terminal { (visible_lines(&text) + "\n").into_bytes() } else { text };
            }
        }
        Ok(())
    }
}
