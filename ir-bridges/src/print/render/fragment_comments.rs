//! Adds the comments of a rule's fragment to the output, where they are not rendered with the fragment's tokens.

use rwc_matcher::term::{Flags, FragmentNode, Model, NodeId, Span, Term, Tree, Trivia, TriviaKind};
use rwc_matcher::text::find_next_line;

use super::output_token::Comment;
use super::renderer::Renderer;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    Start,
    End,
}

impl<'a> Renderer<'_, 'a> {
    pub fn push_comments_in(&mut self, fragment: &'a Tree, span: Span) {
        for &trivia in fragment.trivia_in(span) {
            if self.is_printed_trivia(fragment, trivia) {
                self.spacing.comments.push(Comment::new(fragment, trivia));
            }
        }
    }

    /// Returns whether `trivia` is printed. A margin is only layout, unless it contains a sentinel.
    pub fn is_printed_trivia(&self, fragment: &Tree, trivia: Trivia) -> bool {
        trivia.kind != TriviaKind::Margin || self.edited.notation.is_sentinel(&fragment.source()[trivia.span])
    }

    /// Adds the comments between the children of the model of `term`, for a term that is not rendered from its model.
    pub fn push_model_comments(&mut self, term: Term) {
        let Model::Fragment(FragmentNode { tree, node }) = self.edited.terms().model(term) else { return };
        if tree.flags(*node).contains(Flags::ECHO) {
            return;
        }
        let is_contiguous_descendant = |inner: &NodeId| inner != node && !tree.flags(*inner).contains(Flags::SCATTERED);
        for trivia in tree.trivia_in(tree.span(*node)) {
            let mut descendants = tree.subtree(*node).filter(is_contiguous_descendant);
            if !descendants.any(|descendant| tree.span(descendant).contains(trivia.span)) {
                self.push_comments_in(tree, trivia.span);
            }
        }
    }

    /// Adds the comments outside the `edge` of each top-level fragment item that has `term` at that edge.
    pub fn push_item_comments(&mut self, term: Term, edge: Edge) {
        let items = self.edited.fragment_items.get(&term).into_iter().flatten();
        for &(FragmentNode { tree, node }, _) in items.filter(|(_, is_start)| *is_start == (edge == Edge::Start)) {
            self.push_comments_in(tree, get_comment_span(tree, *node, edge));
        }
    }
}

/// Returns the span whose comments belong to the `edge` of `item`. Two items divide the text between them at the end
/// of the first item's line.
fn get_comment_span(fragment: &Tree, item: NodeId, edge: Edge) -> Span {
    let source = fragment.source();
    let span = fragment.outer_span(item);
    let find_split =
        |left, right| find_next_line(source, fragment.outer_span(left).end).min(fragment.outer_span(right).start);
    match edge {
        Edge::Start => {
            Span::new(fragment.previous_sibling(item).map_or(0, |previous| find_split(previous, item)), span.start)
        }
        Edge::End => {
            let end = fragment.next_sibling(item).map_or(source.len() as u32, |next| find_split(item, next));
            Span::new(span.end, end.max(span.end))
        }
    }
}
