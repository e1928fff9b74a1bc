//! Extends a region over the comments outside it that describe code which moves inside it.

use std::borrow::Cow;

use rwc_matcher::term::{Kind, Span, Tree, TriviaKind};
use rwc_matcher::text::{ends_line, find_leading_comments_start, find_next_line, skip_blanks, starts_line};

use crate::kinds::ROUTINE;
use crate::print::apply::EditedTree;
use crate::print::lexer::{Lexeme, lex_span};
use crate::print::regions::ReprintRegion;
use crate::print::render::{Content, OutputToken, RenderedTokens, Spacing, Token};

/// The statements that are considered to move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MovedStatements {
    /// Reused statements that are no longer at their edge of the region.
    Reused,
    All,
}

pub struct CommentExtender<'e> {
    pub tree: &'e Tree,
    pub region: &'e ReprintRegion,
    pub new: &'e RenderedTokens<'e>,
    /// The limit of the extension.
    pub available: Span,
}

impl CommentExtender<'_> {
    /// Extends `span` over the comments above its first statement and after its last one, if those statements move.
    pub fn extend_span(&self, mut span: Span, moved: MovedStatements) -> Span {
        let Some(range) = self.region.range else { return span };
        let first_token = self.new.tokens.first();
        let last_token = self.new.tokens.last();
        let is_moved = |edge_token: Option<&OutputToken>, is_at_edge: &dyn Fn(Span) -> bool| {
            let is_reused = || self.new.iter_reused().any(|reused| reused.is_statement && is_at_edge(reused.span));
            let remains = edge_token.and_then(OutputToken::as_reused).is_some_and(|reused| is_at_edge(reused.span));
            moved == MovedStatements::All || (!remains && is_reused())
        };
        let adds_braces = span != self.region.span;
        let ends_with_earlier_statement = last_token
            .and_then(OutputToken::as_reused)
            .is_some_and(|reused| reused.is_statement && reused.span.end < span.end);
        if adds_braces || ends_with_earlier_statement || is_moved(last_token, &|reused| reused.end == span.end) {
            span.end = self.skip_trailing_comments(span.end);
        }
        let first_kind = self.tree.kind(range.first);
        if first_kind == ROUTINE && is_moved(first_token, &|reused| reused.start == span.start) {
            span.start = find_leading_comments_start(self.tree, span.start).max(self.available.start);
        }
        let has_several_statements = range.first != range.last || first_kind == Kind::ANNOTATED;
        if has_several_statements && is_moved(first_token, &|reused| reused.start == span.start) {
            span.start = self.skip_leading_comments(span.start);
        }
        span
    }

    fn skip_trailing_comments(&self, mut end: u32) -> u32 {
        let source = self.tree.source();
        let limit = find_next_line(source, end).min(self.available.end).max(end);
        for trivia in self.tree.trivia_in(Span::new(end, limit)) {
            let is_adjacent = trivia.span.start == skip_blanks(source, end);
            if trivia.kind.is_comment() && is_adjacent && trivia.span.end <= self.available.end {
                end = trivia.span.end;
            }
        }
        end
    }

    fn skip_leading_comments(&self, mut start: u32) -> u32 {
        let source = self.tree.source();
        let preceding = Span::new(self.available.start, start.max(self.available.start));
        for trivia in self.tree.trivia_in(preceding).iter().rev() {
            let gap = &source[Span::new(trivia.span.end.min(start), start)];
            let is_adjacent = gap.trim_ascii().is_empty() && gap.iter().filter(|&&byte| byte == b'\n').count() <= 1;
            if !(is_adjacent && trivia.kind.is_comment() && starts_line(source, trivia.span.start)) {
                break;
            }
            start = trivia.span.start;
        }
        start
    }
}

/// In a call with one commented argument on each line, the comment of the last argument follows the `);`. If that
/// argument moves, returns `span` extended over the comment, and appends the tokens before the comment to `new`.
pub fn extend_to_operand_comment<'a>(
    edited: &EditedTree<'_, 'a>,
    new: &mut RenderedTokens<'a>,
    span: Span,
    available: Span,
) -> Option<Span> {
    let tree = edited.tree();
    let source = tree.source();
    let previous_comment =
        tree.trivia_in(span).last().filter(|trivia| trivia.kind.is_comment() && ends_line(source, trivia.span.end))?;
    let reused_spans = new.iter_reused().map(|reused| reused.span);
    let operand = reused_spans.filter(|&reused| span.contains(reused)).max_by_key(|reused| reused.end)?;
    let has_own_line = skip_blanks(source, find_next_line(source, previous_comment.span.end)) == operand.start
        && !starts_line(source, previous_comment.span.start)
        && !new.iter_reused().any(|reused| reused.is_statement || reused.span.contains(previous_comment.span));
    if !has_own_line || new.iter_reused().last()?.span == operand {
        return None;
    }

    let mut closing_tokens = Vec::new();
    let rest_of_line = Span::new(operand.end, find_next_line(source, operand.end).min(available.end));
    for lexeme in lex_span(edited.notation, tree, rest_of_line) {
        match lexeme {
            Lexeme::Space(_) => {}
            Lexeme::Token(token) if matches!(&source[token], b")" | b"]" | b"}" | b";" | b",") => {
                if token.start >= span.end {
                    let content = Content::Token(Token { text: Cow::Borrowed(&source[token]), owner: Kind::NONE });
                    closing_tokens.push(OutputToken {
                        spacing: Spacing::default(),
                        content,
                        depth: 0,
                        sentinel_source: None,
                    });
                }
            }
            Lexeme::Trivia(comment) if comment.kind.is_comment() && comment.span.start >= span.end => {
                let has_same_style =
                    (comment.kind == TriviaKind::LineComment) == (previous_comment.kind == TriviaKind::LineComment);
                if !has_same_style || comment.span.end > available.end {
                    return None;
                }
                new.tokens.append(&mut closing_tokens);
                return Some(Span::new(span.start, comment.span.end));
            }
            _ => return None,
        }
    }
    None
}
