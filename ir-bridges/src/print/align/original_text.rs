//! Selects the source text that the new tokens of a region replace.
//!
//! That is the region's span, extended over the whitespace before new braces and over the comments of moved code.

use std::cmp::Reverse;

use rwc_matcher::term::{Kind, Span};
use rwc_matcher::text::find_trimmed_end;
use smallvec::SmallVec;

use super::adjacent_comments::{CommentExtender, MovedStatements, extend_to_operand_comment};
use super::aligner::Aligner;
use super::original_tokens::OriginalTokens;
use crate::print::apply::EditedTree;
use crate::print::conditionals::balanced_extensions;
use crate::print::regions::{ReprintMode, ReprintRegion, get_outer_span};
use crate::print::render::{Content, RenderedTokens};

/// The parts of the source that a region can use.
#[derive(Clone, Copy)]
pub struct SourceBounds<'b> {
    /// The text between the previous and the next region. The region cannot be extended beyond it.
    pub available: Span,
    /// The text from which an insertion takes reused source. By default, it is the replaced text.
    pub reuse_scope: Option<Span>,
    /// The sorted spans that have been written elsewhere, with their comments.
    pub relocated: &'b [Span],
}

pub struct OriginalText<'a> {
    pub tokens: OriginalTokens<'a>,
    /// Whether the region adds braces to a body that had none.
    pub adds_braces: bool,
}

/// Tokenizes the text that `region` replaces, and adjusts `new` to the extensions of that text.
pub fn select_original_text<'a>(
    edited: &EditedTree<'_, 'a>,
    region: &ReprintRegion,
    new: &mut RenderedTokens<'a>,
    bounds: SourceBounds,
) -> OriginalText<'a> {
    let braced_span = extend_for_new_braces(edited, region, bounds.available);
    if braced_span.is_some() {
        new.tokens[0].spacing.blanks = b" ";
    }
    let code_span = braced_span.unwrap_or(region.span);
    let operand_span = region.range.and_then(|_| extend_to_operand_comment(edited, new, code_span, bounds.available));
    let extender = CommentExtender { tree: edited.tree(), region, new, available: bounds.available };
    let span = operand_span.unwrap_or_else(|| extender.extend_span(code_span, MovedStatements::Reused));
    let has_several_nodes = region.range.is_some_and(|range| range.first != range.last);
    let widest_span = if has_several_nodes { extender.extend_span(code_span, MovedStatements::All) } else { span };

    let reused_spans = extend_reused_spans(edited, new, bounds.reuse_scope.unwrap_or(span), bounds.relocated);
    let tokenize = |span: Span| {
        let range = region.range.filter(|_| region.mode != ReprintMode::Delete);
        let reused_spans: SmallVec<[_; 8]> = reused_spans.iter().copied().filter(|&it| span.contains(it)).collect();
        let mut old = OriginalTokens::new(edited, span, range, &reused_spans);
        old.ends_with_operand_comment = operand_span.is_some();
        for token in &mut old.tokens {
            token.is_relocated = bounds.relocated.binary_search(&token.span).is_ok();
        }
        for reused in new.iter_reused().filter(|reused| reused.is_statement) {
            let includes_directives = !get_outer_span(edited.tree(), reused.range).contains(reused.span);
            if includes_directives {
                old.add_statement_edges(reused.span);
            }
        }
        old
    };
    let mut tokens = tokenize(span);
    if widest_span != span && Aligner::new(edited, &tokens, new).detect_reordering().is_some() {
        tokens = tokenize(widest_span);
    }
    OriginalText { tokens, adds_braces: braced_span.is_some() }
}

/// If `region` adds braces to a body, returns its span with the preceding whitespace. The opening brace can then be
/// written on the line of the statement's header.
fn extend_for_new_braces(edited: &EditedTree, region: &ReprintRegion, available: Span) -> Option<Span> {
    let tree = edited.tree();
    let is_body = tree.kind(region.range?.first) == Kind::BODY && !edited.is_line_oriented();
    if !is_body || edited.get_kind(*edited.flatten_items(&region.items).first()?) != Kind::BLOCK {
        return None;
    }
    let preceding = Span::new(available.start, region.span.start.max(available.start));
    let header_end = find_trimmed_end(tree.source(), preceding);
    let follows_trivia = tree.trivia_in(preceding).last().is_some_and(|trivia| trivia.span.end >= header_end);
    (!follows_trivia).then_some(Span::new(header_end, region.span.end))
}

/// Extends each reused span of `new` over the `#if` lines that directly enclose it. Returns the outermost reused and
/// `relocated` spans inside `scope`, sorted.
fn extend_reused_spans(edited: &EditedTree, new: &mut RenderedTokens, scope: Span, relocated: &[Span]) -> Vec<Span> {
    let candidates = relocated[relocated.partition_point(|span| span.start < scope.start)..].iter().copied();
    let mut spans: Vec<_> =
        candidates.take_while(|span| span.start < scope.end).filter(|&span| scope.contains(span)).collect();
    for token in &mut new.tokens {
        if let Content::Reused(reused) = &mut token.content
            && scope.contains(reused.span)
        {
            let extended = balanced_extensions(edited.tree(), reused.span, scope).next_back().unwrap_or(reused.span);
            token.spacing.before_directive |= extended.start < reused.span.start;
            reused.span = extended;
            spans.push(extended);
        }
    }
    spans.retain(|span| !span.is_empty());
    spans.sort_by_key(|span| (span.start, Reverse(span.end)));
    spans.dedup_by(|next, outer| next.start < outer.end);
    spans
}
