//! The code that a question is about.

use std::ops::Range;

use rwc_matcher::term::{NodeId, Tree};

/// A set of subtrees.
#[derive(Clone, Default)]
pub struct Region {
    /// Disjoint ranges of node indices, in order.
    ranges: Vec<Range<u32>>,
}

impl Region {
    pub fn new(tree: &Tree, roots: impl IntoIterator<Item = NodeId>) -> Region {
        let mut extents: Vec<_> = roots.into_iter().map(|root| *tree.extent(root).start()..root.0 + 1).collect();
        extents.sort_unstable_by_key(|extent| extent.start);
        let mut ranges = Vec::<Range<u32>>::new();
        for extent in extents {
            match ranges.last_mut() {
                Some(previous) if extent.start <= previous.end => previous.end = previous.end.max(extent.end),
                _ => ranges.push(extent),
            }
        }
        Region { ranges }
    }

    pub fn contains(&self, node: NodeId) -> bool {
        let index = self.ranges.partition_point(|range| range.end <= node.0);
        self.ranges.get(index).is_some_and(|range| range.start <= node.0)
    }

    /// All nodes, in post-order.
    pub fn list_nodes(&self) -> impl Iterator<Item = NodeId> {
        self.ranges.iter().flat_map(Range::clone).map(NodeId)
    }

    /// Those of the sorted `nodes` that are in the region.
    pub fn select<'n>(&'n self, nodes: &'n [NodeId]) -> impl Iterator<Item = NodeId> + 'n {
        let count_before = |limit| nodes.partition_point(|node| node.0 < limit);
        self.ranges.iter().flat_map(move |range| &nodes[count_before(range.start)..count_before(range.end)]).copied()
    }

    /// The root of the first subtree.
    pub fn find_first_root(&self, tree: &Tree) -> Option<NodeId> {
        let first_leaf = self.list_nodes().next()?;
        Some(tree.ancestors(first_leaf).take_while(|&node| self.contains(node)).last().unwrap_or(first_leaf))
    }
}
