//! `rwc parse`: prints sources as terms, in the notation of patterns.

use std::path::PathBuf;

use anyhow::Result;
use rwc_matcher::bridge::Language;
use rwc_matcher::term::{Kind, NodeId, Terms, Tree};
use rwc_project::database::SourcePath;
use rwc_project::parallel;
use serde::Serialize;

use crate::report::text::{put, shown_path};
use crate::report::{Console, FileReport, RuleErrors, Status};
use crate::workspace::parsed::parse;
use crate::workspace::rules::{Compiler, Rules, Selection};
use crate::workspace::settings::{DefaultPath, SourceOptions};
use crate::workspace::sources::Found;

/// A term that would pass this column is broken into one line a child.
const WIDTH: usize = 100;
/// Deeper terms are indented no further, so that the output stays in proportion to the input.
const DEEPEST_INDENTATION: usize = 40;

#[derive(clap::Args)]
pub struct Options {
    /// Files and folders, or - for standard input
    #[arg(value_name = "PATH", required_unless_present_any = ["files_from", "changed_since"])]
    paths: Vec<PathBuf>,
    /// Print only how much could not be parsed, as one JSON object
    #[arg(long)]
    stats: bool,
    /// Read the pragmas that these rules declare
    #[arg(long, value_name = "RULES")]
    pragmas: Vec<PathBuf>,
    #[command(flatten)]
    sources: SourceOptions,
}

#[derive(Default, Serialize)]
struct Statistics {
    files: usize,
    bytes: usize,
    unparsed_bytes: usize,
    files_with_unparsed: usize,
}

pub fn run(options: Options, console: &mut Console) -> Result<Status> {
    let query = options.sources.query(&options.paths, DefaultPath::CurrentFolder, &options.sources.config()?)?;
    let languages = declaring(crate::workspace::languages::with(query.fortran.clone()), options.pragmas)?;
    let Found { sources, notices, .. } = query.find(&languages, |_| true)?;
    let mut statistics = Statistics::default();
    let mut run_statistics = notices.statistics;
    console.show(&notices);
    console.start_progress(sources.len());

    let work = |_: &(), source: &SourcePath| {
        let mut report = FileReport::default();
        let parsed = parse(&languages, source, query.is_standard_input(), &mut report);
        if let Some((language, tree)) = parsed.as_ref().filter(|_| !options.stats) {
            if sources.len() > 1 {
                put!(report.results, "// {}\n", shown_path(&source.path));
            }
            write_items(&mut report.results, &Terms::new(tree, language.bridge.signature()));
        }
        (report, parsed.map(|(_, tree)| (tree.source().len(), unparsed_bytes(&tree))))
    };
    _ = parallel::for_each(
        parallel::choose_thread_count(options.sources.jobs, sources.len()),
        &(),
        &sources,
        work,
        |(report, sizes)| {
            if let Some((bytes, unparsed_bytes)) = sizes {
                statistics.files += 1;
                statistics.bytes += bytes;
                statistics.unparsed_bytes += unparsed_bytes;
                statistics.files_with_unparsed += usize::from(unparsed_bytes > 0);
            }
            run_statistics += report.statistics;
            console.advance_progress();
            console.show_while_read(report)
        },
    );
    console.finish_progress();
    if options.stats {
        console.result(format!("{}\n", serde_json::to_string(&statistics)?).as_bytes());
    }
    Ok(run_statistics.get_status(false))
}

/// The languages, with the pragmas of some rule files in force.
fn declaring(languages: Vec<Language>, rules: Vec<PathBuf>) -> Result<Vec<Language>> {
    if rules.is_empty() {
        return Ok(languages);
    }
    let rules = Rules::Paths(rules);
    let mut database = crate::workspace::create_database(languages, Compiler::new(&rules, &Selection::default(), None));
    database.set_rule_files(&rules.files()?);
    RuleErrors::check(&database)?;
    let declare = |(index, language): (usize, &Language)| {
        let grammars: Vec<_> = database.list_rule_files(index).iter().flat_map(|file| file.grammars.clone()).collect();
        language.declaring(&grammars).map_err(anyhow::Error::msg)
    };
    database.get_languages().iter().enumerate().map(declare).collect()
}

/// Each byte counts once, also where opaque nodes nest or repeat.
fn unparsed_bytes(tree: &Tree) -> usize {
    let opaque = tree.subtree(tree.root()).filter(|&node| tree.kind(node) == Kind::OPAQUE);
    let mut spans: Vec<_> = opaque.map(|node| tree.span(node).range()).collect();
    spans.sort_by_key(|span| span.start);
    let mut counted_to = 0;
    let uncounted = |span: std::ops::Range<usize>| {
        let start = span.start.max(counted_to);
        counted_to = counted_to.max(span.end);
        span.end.saturating_sub(start)
    };
    spans.into_iter().map(uncounted).sum()
}

/// Writes the file's items, each on one line if it fits.
fn write_items(out: &mut Vec<u8>, terms: &Terms) {
    let tree = terms.tree();
    let (mut heads, mut ends, mut widths) = (String::new(), vec![0], Vec::<usize>::with_capacity(tree.node_count()));
    for node in tree.subtree(tree.root()) {
        terms.write_head(node.into(), &mut heads);
        let children: usize = tree.children_reversed(node).map(|child| widths[child.index()] + ", ".len()).sum();
        widths.push(heads.len() - ends[node.index()] + children);
        ends.push(heads.len());
    }
    enum Step {
        /// A node, and its depth if it starts a line.
        Node(NodeId, Option<usize>),
        Text(&'static str),
    }
    let items = tree.children_reversed(tree.root());
    let mut pending: Vec<_> = items.flat_map(|item| [Step::Text("\n"), Step::Node(item, Some(0))]).collect();
    while let Some(step) = pending.pop() {
        let (node, depth) = match step {
            Step::Node(node, depth) => (node, depth),
            Step::Text(text) => {
                out.extend_from_slice(text.as_bytes());
                continue;
            }
        };
        let indentation = 2 * depth.unwrap_or(0).min(DEEPEST_INDENTATION);
        out.resize(out.len() + indentation, b' ');
        out.extend_from_slice(&heads.as_bytes()[ends[node.index()]..ends[node.index() + 1]]);
        if tree.size(node) > 1 {
            let inner = depth.filter(|_| indentation + widths[node.index()] > WIDTH).map(|depth| depth + 1);
            let (opener, separator) = if inner.is_some() { ("(\n", ",\n") } else { ("(", ", ") };
            out.extend_from_slice(opener.as_bytes());
            for (from_end, child) in tree.children_reversed(node).enumerate() {
                pending.extend([Step::Text(if from_end == 0 { ")" } else { separator }), Step::Node(child, inner)]);
            }
        }
    }
}
