//! Parses a text that differs from a parsed one by some patches. A module is one section, so most of what a rewrite
//! reads back is as it was: runs of statements that no patch comes near are copied from the old tree.

use rwc_matcher::edit::Patch;
use rwc_matcher::pragma::Pragmas;
use rwc_matcher::term::{Kind, NodeId, Span, Tree, TreeBuilder};
use rwc_matcher::text::{find_line_start, find_next_line, starts_line};

use super::cursor::Parser;
use super::nesting::Nesting;
use super::prescan::Prescanner;
use super::read_statements;
use crate::kinds::*;
use crate::languages::fortran::form::Format;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::structure::{is_definition, keyword_of};
use crate::print::is_balanced;

/// Shorter runs are parsed sooner than they are found and copied.
const SHORTEST_RUN: usize = 200;

/// Whole lines with siblings that parse the same wherever statements of their sort may stand.
struct Run {
    first: NodeId,
    last: NodeId,
    lines: Span,
}

/// `None` if the text has a heading without its `end`, or if nothing can be copied: it must be parsed as a whole then.
pub fn parse_again(old: &Tree, patches: &[Patch], text: &[u8], pragmas: &Pragmas) -> Option<TreeBuilder> {
    let (format, mut out) = (Format::from(old.dialect()), TreeBuilder::default());
    let runs = Some(untouched_runs(old, patches)?).filter(|runs| !runs.is_empty())?;
    out.reserve(text.len());
    let mark = out.mark();
    let mut nesting =
        Nesting::new(Parser::new(text, &mut out, format.is_fixed(), false), Some(Default::default()), pragmas);
    let (mut prescanner, mut patches, mut growth) = (Prescanner::new(text, format, 0), patches, 0i32);
    for Run { first, last, lines } in runs {
        while let Some(patch) = patches.first().filter(|patch| patch.span.end <= lines.start) {
            growth += patch.text.len() as i32 - patch.span.len() as i32;
            patches = &patches[1..];
        }
        let start = lines.start.strict_add_signed(growth);
        prescanner.pause_at(start);
        read_statements(&mut prescanner, &mut nesting, pragmas, true);
        if prescanner.paused_at() == Some(start)
            && nesting.takes_whole(old.kind(first) == ROUTINE)
            && prescanner.skip_to(lines.end.strict_add_signed(growth))
        {
            let nodes = NodeId(*old.extent(first).start()).into()..NodeId(last.0 + 1).into();
            nesting.parser.out.append_part(old, nodes, lines, start);
            let span = old.span(first).cover(old.span(last));
            nesting.extend_block_over(Span::new(span.start - lines.start, span.end - lines.start).shifted(start));
        }
    }
    read_statements(&mut prescanner, &mut nesting, pragmas, true);
    nesting.finish(mark).ok()?;
    nesting.unmatched?.is_empty().then_some(out)
}

/// In order. `None` if how a statement is read may depend on others far away.
fn untouched_runs(tree: &Tree, patches: &[Patch]) -> Option<Vec<Run>> {
    let mut unparsed = Vec::new();
    for (node, kind) in tree.kinds() {
        match kind {
            Kind::OPAQUE => unparsed.push(node),
            DERIVED | UNIT if matches!(keyword_of(tree, node), b"record" | b"structure") => return None,
            _ => {}
        }
    }
    let (source, mut runs, mut pending) = (tree.source(), Vec::new(), vec![tree.root()]);
    let is_untouched = |node: NodeId| {
        let (span, start) = (tree.span(node), NodeId(*tree.extent(node).start()));
        let patch = patches.get(patches.partition_point(|patch| patch.span.end < span.start));
        let opaque = unparsed.get(unparsed.partition_point(|&opaque| opaque < start));
        patch.is_none_or(|patch| patch.span.start > span.end) && opaque.is_none_or(|&opaque| opaque > node)
    };
    while let Some(parent) = pending.pop() {
        let (children, is_list) = (tree.children(parent), matches!(tree.kind(parent), Kind::BLOCK | Kind::FILE));
        let (mut open, mut is_labelled) = (None::<(NodeId, NodeId)>, false);
        let mut close = |open: &mut Option<(NodeId, NodeId)>| {
            let Some((first, last)) = open.take() else { return };
            let span = tree.span(first).cover(tree.span(last));
            if span.len() >= SHORTEST_RUN {
                let lines = Span::new(find_line_start(source, span.start), find_next_line(source, span.end));
                let patch = patches.get(patches.partition_point(|patch| patch.span.end <= lines.start));
                let is_alone =
                    starts_line(source, span.start) && !source[Span::new(span.end, lines.end)].contains(&b';');
                if is_alone && patch.is_none_or(|patch| patch.span.start >= lines.end) && is_balanced(tree, lines) {
                    runs.push(Run { first, last, lines });
                }
            }
        };
        for child in children {
            let follows_label = std::mem::replace(&mut is_labelled, tree.kind(child) == LABEL);
            if is_list && !follows_label && stands_for_itself(tree, child) && is_untouched(child) {
                open = Some((open.map_or(child, |(first, _)| first), child));
                continue;
            }
            close(&mut open);
            let has_statements = matches!(tree.kind(child), Kind::BLOCK | Kind::BODY | Kind::ANNOTATED | ROUTINE)
                || is_construct(tree.kind(child))
                || (tree.kind(child) == UNIT && !is_definition(tree, child));
            pending.extend((has_statements && tree.span(child).len() >= SHORTEST_RUN).then_some(child));
        }
        close(&mut open);
    }
    runs.sort_unstable_by_key(|run| run.first);
    Some(runs)
}

/// False for what ends or divides a construct, or is bound to its neighbours.
fn stands_for_itself(tree: &Tree, statement: NodeId) -> bool {
    match tree.kind(statement) {
        LABEL | END | PRAGMA | DIRECTIVE | INCLUDE | MACRO_DEFINITION | Kind::ANNOTATED | Kind::STANDALONE => false,
        COMMAND => keyword_of(tree, statement) != b"contains",
        UNIT => is_definition(tree, statement),
        _ => !tree.flags(statement).contains(LABELLED),
    }
}
