//! `rwc search`: prints the places where a pattern matches, as grep does.

use std::path::PathBuf;

use anyhow::Result;
use rwc_project::database::{Database, Source};

use crate::report::excerpt::first_line;
use crate::report::names::format_location;
use crate::report::text::{BOLD, RED, put, shown_path, visible};
use crate::report::{Console, FileReport, Format, Reporter, Status};
use crate::workspace::Workspace;
use crate::workspace::rules::{Inline, Rules};
use crate::workspace::settings::{DefaultPath, SourceOptions};

#[derive(clap::Args)]
pub struct Options {
    /// A pattern, with any `where` guard; a lone fragment needs no backticks
    pattern: String,
    /// Files and folders [default: the current folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print only the number of matches in each file that has some
    #[arg(short, long)]
    count: bool,
    /// Print only the names of the files that have a match
    #[arg(long, conflicts_with = "count")]
    files_with_matches: bool,
    /// Print one JSON object a match, as `check --format json` does
    #[arg(long, conflicts_with_all = ["count", "files_with_matches"])]
    json: bool,
    #[command(flatten)]
    sources: SourceOptions,
}

pub fn run(options: Options, console: &mut Console) -> Result<Status> {
    let (rules, sources) = (Rules::Inline(Inline::Pattern(options.pattern.clone())), &options.sources);
    let settings = sources.settings(rules, &options.paths, DefaultPath::CurrentFolder, sources.config()?)?;
    let mut workspace = Workspace::open(settings)?;
    let reporter = Reporter::new(Format::Json, &workspace.settings.levels, console);
    let work = |database: &Database, source| matches(database, source, &options, &reporter);
    let statistics = workspace.report_sources(console, work, Console::show_while_read);
    Ok(statistics.get_status(statistics.findings == 0))
}

fn matches(database: &Database, source: Source, options: &Options, reporter: &Reporter) -> FileReport {
    let (path, checked, colour) = (database.get_path(source), database.check_source(source), reporter.result_colour);
    if options.json {
        return reporter.report(database, source, checked);
    }
    let (mut report, findings) = (reporter.problems(path, &checked.outcome), &checked.outcome.findings);
    match findings.len() {
        0 => {}
        count if options.count => put!(report.results, "{}:{count}\n", shown_path(path)),
        _ if options.files_with_matches => put!(report.results, "{}\n", shown_path(path)),
        _ => match database.read_result_text(source, checked) {
            Err(error) => report.fail(path, error),
            Ok(text) => {
                for location in findings.iter().map(|finding| finding.location) {
                    let [before, matched, after] = first_line(&text, location.span).map(visible);
                    let (place, matched) =
                        (colour.paint(BOLD, format_location(path, location)), colour.paint(RED.bold(), matched));
                    put!(report.results, "{place}:{before}{matched}{after}\n");
                }
            }
        },
    }
    report
}
