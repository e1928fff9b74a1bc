//! Extends a deletion to the separator, the blanks and the line that it would otherwise leave behind.

use rwc_matcher::edit::NodeRange;
use rwc_matcher::term::{NodeId, Span, Tree, Trivia, TriviaKind};
use rwc_matcher::text::{ends_line, find_line_start, find_next_line, skip_blanks, skip_blanks_back, starts_line};

use super::region::{ReprintMode, ReprintRegion, get_outer_span};
use crate::print::apply::EditedTree;
use crate::print::conditionals::{has_directive, is_balanced};
use crate::print::lexer::lex_tokens;

pub enum Deletion {
    /// All bytes of the span are deleted, including comments.
    Text(Span),
    /// The code in the span is deleted, and its comments are kept.
    Code(Span),
}

/// Merges the deletion `region` with the adjacent deletions at the start of `following`. Returns the merged deletion
/// and the number of `following` regions that it includes.
pub fn merge_deletions(edited: &EditedTree, region: &ReprintRegion, following: &[ReprintRegion]) -> (Deletion, usize) {
    let Some(mut range) = region.range else { return (Deletion::Code(region.span), 0) };
    let tree = edited.tree();
    let parent = region.position.parent;
    let are_statements = edited.is_statement_list(parent);
    let mut merged_count = 0;
    while let Some(ReprintRegion { mode: ReprintMode::Delete, range: Some(next), .. }) = following.get(merged_count) {
        let gap = get_gap(tree, range.last, next.first);
        let is_continuation = matches!(tree.trivia_in(gap), [Trivia { kind: TriviaKind::Margin, .. }]);
        let is_on_new_line = tree.source()[gap].contains(&b'\n') && !is_continuation;
        let is_separated = has_directive(tree, gap) || (are_statements && is_on_new_line);
        if is_separated || tree.next_sibling(range.last) != Some(next.first) {
            break;
        }
        range.last = next.last;
        merged_count += 1;
    }

    let trailing_comma = if are_statements { None } else { find_trailing_comma(tree, get_outer_span(tree, range)) };
    let span = extend_to_separator(edited, range, trailing_comma);
    let contains_directive = tree.trivia_in(span).iter().any(|trivia| trivia.kind == TriviaKind::Directive);
    let is_moved = || range.nodes(tree).any(|node| edited.reuses_part_of(node));
    let deletes_comments = are_statements && !contains_directive && is_balanced(tree, span) && !is_moved();
    let deletion = match extend_to_whole_lines(tree, span) {
        Some(lines) if deletes_comments || tree.trivia_in(lines).is_empty() => Deletion::Text(lines),
        _ if deletes_comments => Deletion::Text(extend_to_blanks(tree.source(), span)),
        _ => Deletion::Code(extend_to_blanks(tree.source(), span)),
    };
    (deletion, merged_count)
}

/// Returns the comma after the list element in `span`, if the element starts its line.
fn find_trailing_comma(tree: &Tree, span: Span) -> Option<Span> {
    let source = tree.source();
    let offset = skip_blanks(source, span.end);
    (source.get(offset as usize) == Some(&b',') && starts_line(source, span.start))
        .then(|| Span::new(offset, offset + 1))
}

/// Returns the span of `range` with the separator after it, or else with the separator before it.
fn extend_to_separator(edited: &EditedTree, range: NodeRange, trailing_comma: Option<Span>) -> Span {
    let tree = edited.tree();
    let span = get_outer_span(tree, range);
    let find_separator = |left, right| {
        let mut tokens = lex_tokens(edited.notation, tree, get_gap(tree, left, right));
        tokens.find(|&token| matches!(&tree.source()[token], b"," | b";"))
    };
    let after = tree.next_sibling(range.last).and_then(|next| find_separator(range.last, next)).or(trailing_comma);
    let before = tree.previous_sibling(range.first).and_then(|previous| find_separator(previous, range.first));
    let mut candidates = [after, before].into_iter().flatten().map(|separator| span.cover(separator));
    let preferred = candidates.next().unwrap_or(span);
    // A comma on the other side of an `#if` line belongs to the elements on that side.
    let crosses_directive = |candidate: Span| has_directive(tree, candidate) && !has_directive(tree, span);
    candidates.find(|&other| crosses_directive(preferred) && !crosses_directive(other)).unwrap_or(preferred)
}

fn get_gap(tree: &Tree, left: NodeId, right: NodeId) -> Span {
    let start = tree.outer_span(left).end;
    Span::new(start, tree.outer_span(right).start.max(start))
}

/// Returns the lines that `span` occupies, or `None` if they contain other code.
fn extend_to_whole_lines(tree: &Tree, span: Span) -> Option<Span> {
    let source = tree.source();
    let Span { start, end } = extend_to_adjacent_trivia(tree, span);
    let is_continued = source[..end as usize].ends_with(b"\n");
    if !starts_line(source, start) || !(is_continued || ends_line(source, end)) {
        return None;
    }
    let start = find_line_start(source, start);
    if is_continued {
        return Some(Span::new(start, end));
    }
    let previous_line = Span::new(find_line_start(source, start.saturating_sub(1)), start);
    Some(match tree.trivia_in(previous_line).last() {
        // The last line of a continued statement is deleted, so the previous line loses its continuation mark.
        Some(mark) if mark.kind == TriviaKind::Margin && mark.span.end == start => {
            Span::new(skip_blanks_back(source, mark.span.start), end)
        }
        _ => Span::new(start, find_next_line(source, end)),
    })
}

fn extend_to_adjacent_trivia(tree: &Tree, Span { mut start, mut end }: Span) -> Span {
    let source = tree.source();
    for trivia in tree.trivia_in(Span::new(find_line_start(source, start), start)).iter().rev() {
        if trivia.span.end >= skip_blanks_back(source, start) {
            start = trivia.span.start;
        }
    }
    for trivia in tree.trivia_in(Span::new(end, find_next_line(source, end))) {
        if trivia.span.start <= skip_blanks(source, end) {
            end = trivia.span.end;
        }
    }
    Span::new(start, end)
}

/// Returns `span` with the blanks after it, or with the blanks before it if no list element follows on the line.
fn extend_to_blanks(source: &[u8], span: Span) -> Span {
    let is_last_element = source[span].starts_with(b",");
    let is_last_on_line = ends_line(source, span.end) && !starts_line(source, span.start);
    if is_last_element || is_last_on_line {
        Span::new(skip_blanks_back(source, span.start), span.end)
    } else {
        Span::new(span.start, skip_blanks(source, span.end))
    }
}
