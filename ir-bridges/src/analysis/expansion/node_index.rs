//! Finds nodes by their position in the text.

use std::cmp::Reverse;

use rwc_matcher::term::{Flags, NodeId, Span, Tree};
use rwc_matcher::{Analysis, Document};

/// The nodes that have text of their own, by their start and then from the outside in.
pub struct NodeIndex(Vec<NodeId>);

impl Analysis for NodeIndex {
    fn compute(document: &Document) -> NodeIndex {
        let tree = document.tree();
        let has_text = |&node: &NodeId| !tree.span(node).is_empty() && !tree.flags(node).contains(Flags::ECHO);
        let mut nodes: Vec<_> = (0..tree.root().0).map(NodeId).filter(has_text).collect();
        nodes.sort_unstable_by_key(|&node| (tree.span(node).start, Reverse(node)));
        NodeIndex(nodes)
    }
}

impl NodeIndex {
    /// The nodes that start in `span`.
    pub fn list_starting_in(&self, tree: &Tree, span: Span) -> &[NodeId] {
        let count_before = |offset| self.0.partition_point(|&node| tree.span(node).start < offset);
        &self.0[count_before(span.start)..count_before(span.end)]
    }

    /// The nodes that start at `offset`, outermost first.
    pub fn list_starting_at(&self, tree: &Tree, offset: u32) -> &[NodeId] {
        self.list_starting_in(tree, Span::new(offset, offset.saturating_add(1)))
    }

    /// The outermost nodes inside `span`.
    pub fn list_roots<'i>(&'i self, tree: &'i Tree, span: Span) -> impl Iterator<Item = NodeId> + 'i {
        let is_inside = move |node| node != tree.root() && span.contains(tree.span(node));
        let candidates = self.list_starting_in(tree, span).iter().copied();
        candidates.filter(move |&node| is_inside(node) && !tree.parent(node).is_some_and(is_inside))
    }

    /// The innermost of the first nodes that start at or after `offset`, or else the root.
    pub fn find_nearest(&self, tree: &Tree, offset: u32) -> NodeId {
        let following = self.list_starting_in(tree, Span::new(offset, u32::MAX)).first();
        let innermost = following.and_then(|&node| self.list_starting_at(tree, tree.span(node).start).last());
        innermost.copied().unwrap_or(tree.root())
    }

    /// The innermost node that contains `span`.
    pub fn find_enclosing(&self, tree: &Tree, span: Span) -> NodeId {
        let preceding = self.list_starting_in(tree, Span::new(0, span.start + 1)).last().copied();
        let mut candidates = preceding.into_iter().flat_map(|node| std::iter::once(node).chain(tree.ancestors(node)));
        candidates.find(|&node| tree.span(node).contains(span)).unwrap_or(tree.root())
    }
}
