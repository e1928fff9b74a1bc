//! Tokenizes the original text of a region. As in the new tokens, each reused span is a single token.
//!
//! Leaves and the tokens of expressions are taken from the tree, which also provides their owner. The remaining text
//! is lexed.

use std::borrow::Cow;

use rustc_hash::FxHashSet;
use rwc_matcher::edit::NodeRange;
use rwc_matcher::term::{Category, Flags, Kind, NodeId, Span};

use crate::print::apply::EditedTree;
use crate::print::lexer::lex_tokens;

pub struct OriginalTokens<'a> {
    pub span: Span,
    pub tokens: Vec<OriginalToken<'a>>,
    /// Whether the comment at the end of `span` describes the last reused operand instead of the statement.
    pub ends_with_operand_comment: bool,
    /// The offsets at which a statement starts or ends.
    statement_edges: FxHashSet<u32>,
}

pub struct OriginalToken<'a> {
    pub span: Span,
    /// The canonical text, or `None` for reused source.
    pub text: Option<Cow<'a, [u8]>>,
    /// The kind of the leaf or the expression that the token belongs to. Otherwise `NONE`.
    pub owner: Kind,
    /// The number of statements in the region that enclose the token.
    pub depth: u32,
    /// Whether the text has been written outside the region, so that no operand takes its layout.
    pub is_relocated: bool,
}

impl<'a> OriginalTokens<'a> {
    /// Tokenizes `span`, which contains the nodes of `range`. `reused_spans` must be sorted and disjoint.
    pub(super) fn new(
        edited: &EditedTree<'_, 'a>,
        span: Span,
        range: Option<NodeRange>,
        reused_spans: &[Span],
    ) -> Self {
        let mut original = OriginalTokens {
            span,
            tokens: Vec::new(),
            ends_with_operand_comment: false,
            statement_edges: FxHashSet::default(),
        };
        for &reused in reused_spans {
            original.push_token(reused, None, Kind::NONE);
        }
        let is_reused = |inner: Span| {
            let next = reused_spans.partition_point(|reused| reused.start <= inner.start);
            next > 0 && reused_spans[next - 1].contains(inner)
        };
        let statements = range.map_or_else(Vec::new, |range| original.add_node_tokens(edited, range, is_reused));
        original.tokens.retain(|token| token.text.is_none() || !is_reused(token.span));
        original.tokens.sort_by_key(|token| token.span);

        let covered_spans: Vec<_> = original.tokens.iter().map(|token| token.span).collect();
        for uncovered in subtract_spans(span, covered_spans) {
            original.add_lexed_tokens(edited, uncovered, Kind::NONE);
        }
        original.tokens.sort_by_key(|token| token.span);
        original.compute_depths(&statements);
        original
    }

    /// Returns the span before the token at `index`, or after the last token.
    pub fn get_gap(&self, index: usize) -> Span {
        let start = index.checked_sub(1).map_or(self.span.start, |previous| self.tokens[previous].span.end);
        let end = self.tokens.get(index).map_or(self.span.end, |next| next.span.start);
        Span::new(start, end.max(start))
    }

    pub(super) fn is_between_statements(&self, gap: usize) -> bool {
        let span = self.get_gap(gap);
        self.statement_edges.contains(&span.start) || self.statement_edges.contains(&span.end)
    }

    pub(super) fn is_token_in(&self, index: usize, texts: &[&[u8]]) -> bool {
        self.tokens[index].text.as_deref().is_some_and(|text| texts.contains(&text))
    }

    pub(super) fn add_statement_edges(&mut self, span: Span) {
        self.statement_edges.extend([span.start, span.end]);
    }

    /// Adds the leaves and the expression tokens of `range`, and returns the spans of its statements.
    fn add_node_tokens(
        &mut self,
        edited: &EditedTree<'_, 'a>,
        range: NodeRange,
        is_reused: impl Fn(Span) -> bool,
    ) -> Vec<Span> {
        let tree = edited.tree();
        let mut statements = Vec::new();
        let mut stack: Vec<NodeId> = range.nodes(tree).collect();
        while let Some(node) = stack.pop() {
            if tree.flags(node).contains(Flags::ECHO) {
                continue;
            }
            let kind = tree.kind(node);
            let span = tree.span(node);
            let is_block = edited.is_line_delimited_block(node.into());
            if is_list_statement(edited, node) {
                statements.push(span);
            }
            if is_block {
                self.add_statement_edges(span);
            }
            if kind == Kind::ANNOTATED {
                // Nodes are stored in postorder, so this is the annotated code.
                self.add_statement_edges(tree.span(NodeId(node.0 - 1)));
            }
            if is_reused(span) {
                if is_block {
                    statements.push(span);
                }
                continue;
            }
            let children = tree.children(node);
            let is_contiguous = !tree.flags(node).contains(Flags::SCATTERED);
            if is_contiguous && children.is_empty() && edited.terms().signature().is_token(kind) {
                self.push_token(span, Some(Cow::Borrowed(tree.text(node))), kind);
            } else if is_contiguous && edited.get_category(kind) == Category::Expression {
                let child_spans = children.iter().map(|&child| tree.outer_span(child));
                for own_text in subtract_spans(span, child_spans).filter(|&own_text| !is_reused(own_text)) {
                    self.add_lexed_tokens(edited, own_text, kind);
                }
            }
            stack.extend(children);
        }
        statements
    }

    fn add_lexed_tokens(&mut self, edited: &EditedTree<'_, 'a>, span: Span, owner: Kind) {
        let tree = edited.tree();
        for token in lex_tokens(edited.notation, tree, span) {
            self.push_token(token, Some(edited.notation.canonicalize_token(&tree.source()[token])), owner);
        }
    }

    fn push_token(&mut self, span: Span, text: Option<Cow<'a, [u8]>>, owner: Kind) {
        self.tokens.push(OriginalToken { span, text, owner, depth: 0, is_relocated: false });
    }

    fn compute_depths(&mut self, statements: &[Span]) {
        let (mut starts, mut ends): (Vec<_>, Vec<_>) = statements.iter().map(|span| (span.start, span.end)).unzip();
        starts.sort_unstable();
        ends.sort_unstable();
        for token in &mut self.tokens {
            let count_preceding = |offsets: &[u32]| offsets.partition_point(|&offset| offset <= token.span.start);
            token.depth = count_preceding(&starts).saturating_sub(count_preceding(&ends)) as u32;
        }
        self.statement_edges.extend(starts.into_iter().chain(ends));
    }
}

/// Returns the non-empty parts of `outer` that are outside all of the sorted `inner` spans.
fn subtract_spans(outer: Span, inner: impl IntoIterator<Item = Span>) -> impl Iterator<Item = Span> {
    let mut offset = outer.start;
    inner.into_iter().chain([Span::empty(outer.end)]).filter_map(move |span| {
        let start = offset;
        offset = offset.max(span.end);
        (start < span.start).then(|| Span::new(start, span.start))
    })
}

/// Returns whether `node` is an element of a statement list, other than a body without braces.
fn is_list_statement(edited: &EditedTree, node: NodeId) -> bool {
    let tree = edited.tree();
    let is_list = |parent: NodeId| tree.kind(parent) != Kind::BODY && edited.is_statement_list(parent.into());
    edited.get_category(tree.kind(node)) == Category::Statement
        && !tree.flags(node).contains(Flags::SCATTERED)
        && tree.parent(node).is_some_and(is_list)
}
