//! `rwc import`: rewrites a source as a document says, or prints the patch. Either all of it is made, or nothing.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rwc_exchange::{Blame, Imported, Rejection, json};
use rwc_matcher::Document;
use rwc_matcher::bridge::Bridge;
use rwc_matcher::diagnostics::{Finding, Level, Outcome};
use rwc_matcher::edit::Patch;
use rwc_matcher::term::Span;
use rwc_project::change_set::ChangeSet;
use rwc_project::database::FileResult;
use rwc_project::file_system::Fingerprint;

use crate::input::read_data;
use crate::report::diff::Look;
use crate::report::excerpt::located;
use crate::report::text::shown_path;
use crate::report::{Console, FileReport, RunStatistics, Status, diff};
use crate::workspace::parsed::{one_document, place_in, xaif_for};
use crate::workspace::rules::Rules;
use crate::workspace::settings::{DefaultPath, SourceOptions};
use crate::workspace::{Workspace, verification};
use crate::write::{interruption, write_files};

#[derive(clap::Args)]
pub struct Options {
    /// What `rwc export` printed, as another program has edited it; - for standard input
    #[arg(value_name = "DOC")]
    document: PathBuf,
    /// The source that was exported
    #[arg(long, value_name = "FILE")]
    into: PathBuf,
    /// Print a patch for `git apply`, and write nothing
    #[arg(long)]
    diff: bool,
    #[command(flatten)]
    verify: verification::Options,
    #[command(flatten)]
    sources: SourceOptions,
}

pub fn run(options: Options, console: &mut Console) -> Result<Status> {
    ensure!(options.into != Path::new("-"), "--into needs a file");
    let mut workspace = open_workspace(&options)?;
    let mut recovery_report = FileReport::default();
    workspace.handle_interrupted_runs(&mut recovery_report)?;
    console.show(&recovery_report);
    let name = if options.document == Path::new("-") { Path::new("<stdin>") } else { &options.document };
    let text = &read(&options.document).with_context(|| format!("cannot read {}", shown_path(name)))?;
    let look = console.patch_look();
    let mut statistics = RunStatistics::default();
    let status = one_document(&options.into, &options.sources, console, |bridge, document, report| {
        match import(bridge, document, text)? {
            Ok(imported) => statistics = apply_import(&options, &mut workspace, document, imported, look, report)?,
            Err(rejections) => rejections.into_iter().for_each(|it| reject(it, (name, text), document, report)),
        }
        Ok(())
    })?;
    let noun = if options.diff { "possible rewrite" } else { "rewrite" };
    match status {
        Status::Success => console.summary(statistics.format_summary(noun, workspace.start_time.elapsed())),
        _ => console.summary("nothing was written"),
    }
    Ok(status)
}

/// A workspace without rules, whose only source is the target of the import.
fn open_workspace(options: &Options) -> Result<Workspace> {
    let paths = std::slice::from_ref(&options.into);
    let mut settings =
        options.sources.settings(Rules::Paths(Vec::new()), paths, DefaultPath::None, options.sources.config()?)?;
    settings.writes_files = !options.diff;
    if settings.writes_files {
        interruption::enable_signal_message();
    }
    let mut workspace = Workspace::new(settings)?;
    let found = workspace.settings.sources.find(workspace.database.get_languages(), |_| true)?;
    workspace.sources = found.sources.iter().map(|path| workspace.database.get_source(path)).collect();
    Ok(workspace)
}

/// Verifies the patches as one edit, and then writes or prints them.
fn apply_import(
    options: &Options,
    workspace: &mut Workspace,
    document: &Document,
    Imported { patches, edits }: Imported,
    look: Look,
    report: &mut FileReport,
) -> Result<RunStatistics> {
    let mut statistics = RunStatistics { files: 1, rewrites: edits, ..RunStatistics::default() };
    if patches.is_empty() {
        return Ok(statistics);
    }
    let source = workspace.sources[0];
    let mut change_set = ChangeSet::default();
    change_set.add_external_result(source, build_result(document.tree().source(), patches).into());
    workspace.verify_changes(options.verify.get_mode(), &mut change_set)?;
    report.messages.append(&mut workspace.notices.messages);
    let result = change_set.get_result(&workspace.database, source);
    for problem in &result.outcome.problems {
        report.fail(&options.into, &problem.message);
    }
    let describe_failure = || format!("{} was not rewritten", shown_path(&options.into));
    let updates = change_set.build_updates(&workspace.database, source, &result).with_context(describe_failure)?;
    if options.diff {
        diff::write_updates(&mut report.results, &updates, look);
    } else {
        write_files(&updates, &options.into, report).with_context(describe_failure)?;
    }
    statistics.rewritten_files = 1;
    statistics.verified = workspace.notices.statistics.verified.map(|checked_count| checked_count * edits);
    Ok(statistics)
}

/// A result with one rewrite that covers all `patches` to `text`.
fn build_result(text: &[u8], patches: Vec<Patch>) -> FileResult {
    let span = patches.iter().map(|patch| patch.span).reduce(Span::cover).unwrap_or_default();
    let rewrite = Finding {
        location: located(text, span),
        rule: "import".into(),
        level: Level::Warning,
        message: String::new(),
        replacement: Some(Default::default()),
    };
    let outcome = Outcome { findings: vec![rewrite], patches, ..Outcome::default() };
    FileResult { outcome, fingerprint: Some(Fingerprint::of(text)) }
}

fn read(path: &Path) -> Result<String> {
    String::from_utf8(read_data(path)?).ok().context("it is not in UTF-8; save it so")
}

fn import(bridge: &dyn Bridge, document: &mut Document, text: &str) -> Result<Result<Imported, Vec<Rejection>>> {
    let changes = match text.trim_ascii_start().as_bytes().first() {
        Some(b'<') => (xaif_for(document)?.import)(bridge, document, text),
        Some(b'{') => json::import(document, text),
        Some(_) => Err(Rejection::at(0, "this is neither the JSON nor the XAIF that `rwc export` prints")),
        None => Err(Rejection::of_document("it is empty")),
    };
    Ok(changes.map_err(|rejection| vec![rejection]).and_then(|changes| changes.print(bridge, document)))
}

fn reject(
    Rejection { blame, reason }: Rejection,
    (name, text): (&Path, &str),
    source: &Document,
    report: &mut FileReport,
) {
    let place = match blame {
        Blame::Document => shown_path(name),
        Blame::DocumentAt(offset) => place_in(name, text.as_bytes(), Span::empty(offset as u32)),
        Blame::Source(span) => place_in(source.path, source.tree().source(), span),
    };
    report.fail(place.as_ref(), reason);
}
