//! Changes the shape of finished subtrees in place. All changes are planned on the tree as it is, from left to right,
//! and then made in one pass that moves only the nodes whose index changes.

use std::ops::Range;

use smallvec::SmallVec;

use super::tree::Node;
use super::{Flags, Kind, Mark, NodeId, Span, Tree, TreeBuilder};

#[derive(Default)]
pub struct Regrouping {
    changes: SmallVec<[Change; 8]>,
    /// The old index up to which the plan has come, and the new index that this has.
    old: u32,
    new: u32,
    /// The most by which the plan has been ahead.
    growth: u32,
}

/// Old nodes are left out, and a new one may take their place.
struct Change {
    left_out: Range<u32>,
    node: Option<Node>,
}

impl Regrouping {
    /// The point that the plan has reached, in the new tree.
    #[inline]
    pub fn mark(&self) -> Mark {
        Mark(self.new)
    }

    /// Keeps all nodes up to this point of the old tree.
    #[inline]
    pub fn keep_until(&mut self, Mark(end): Mark) {
        (self.old, self.new) = (end, self.new + (end - self.old));
    }

    /// Leaves out all nodes up to this point of the old tree.
    #[inline]
    pub fn skip_until(&mut self, Mark(end): Mark) {
        self.changes.push(Change { left_out: self.old..end, node: None });
        self.old = end;
    }

    /// Adds a node whose children are the subtrees since `mark`, which is a point of the new tree.
    #[inline]
    pub fn node(&mut self, kind: Kind, mark: Mark, span: Span) {
        self.add(Node { kind, flags: Flags::empty(), size: self.new - mark.0 + 1, span, text: 0 });
    }

    /// The same, with the kind and the text of `model`.
    #[inline]
    pub fn node_like(&mut self, tree: &Tree, model: NodeId, flags: Flags, mark: Mark, span: Span) {
        self.add(Node { flags, size: self.new - mark.0 + 1, span, ..tree.nodes[model.index()] });
    }

    /// Adds a copy of a subtree, without its redundant parentheses, and gives its root more flags.
    pub fn copy(&mut self, tree: &Tree, root: NodeId, more: Flags) {
        for id in tree.subtree(root) {
            let node = tree.nodes[id.index()];
            let flags = if id == root { node.flags | more } else { node.flags };
            self.add(Node { flags: flags - Flags::PARENTHESISED, ..node });
        }
    }

    #[inline]
    fn add(&mut self, node: Node) {
        self.changes.push(Change { left_out: self.old..self.old, node: Some(node) });
        self.new += 1;
        self.growth = self.growth.max(self.new.saturating_sub(self.old));
    }

    /// Makes the changes. What follows the last one is kept.
    pub fn apply(&self, out: &mut TreeBuilder) {
        let (Some(first), Tree { nodes, outer_spans, .. }) = (self.changes.first(), &mut out.tree) else { return };
        let (start, growth) = (first.left_out.start, self.growth as usize);
        if growth > 0 {
            let filler = std::iter::repeat_n(nodes[0], growth);
            nodes.splice(start as usize..start as usize, filler);
        }
        let mut outer = outer_spans.len() - outer_spans.iter().rev().take_while(|(node, _)| node.0 >= start).count();
        let (mut old, mut new) = (start, start);
        let rest = Change { left_out: (nodes.len() - growth) as u32..0, node: None };
        for Change { left_out, node } in self.changes.iter().chain([&rest]) {
            let kept = old as usize + growth..left_out.start as usize + growth;
            if kept.start != new as usize && !kept.is_empty() {
                nodes.copy_within(kept, new as usize);
            }
            while let Some((moved, _)) =
                outer_spans.get_mut(outer).filter(|(moved, _)| moved.0 < left_out.end.max(left_out.start))
            {
                if moved.0 < left_out.start {
                    (moved.0, outer) = (moved.0 - old + new, outer + 1);
                } else {
                    outer_spans.remove(outer);
                }
            }
            (old, new) = (left_out.end, new + (left_out.start - old));
            if let Some(node) = node {
                nodes[new as usize] = *node;
                new += 1;
            }
        }
        nodes.truncate(new as usize);
    }
}
