//! The position of a child in its parent.

use std::iter::successors;

use rwc_matcher::term::{NodeId, Term, Terms, Tree};

#[derive(Clone, Copy, Debug)]
pub struct Position {
    pub parent: Term,
    /// The parent's first child, such as the callee of an argument.
    pub first: Term,
    pub index: usize,
}

impl Position {
    /// Returns the position of a source node, or `None` for the root.
    pub fn of(tree: &Tree, node: NodeId) -> Option<Position> {
        // Walking the siblings is slow in a long list, and ascending from the first leaf is slow in a deep tree.
        const MAX_WALKED_SIBLINGS: usize = 16;
        let parent = tree.parent(node)?;
        let index = tree.index_in_parent(node);
        let first = if index < MAX_WALKED_SIBLINGS {
            successors(Some(node), |&sibling| tree.previous_sibling(sibling)).last()
        } else {
            let first_leaf = NodeId(*tree.extent(parent).start());
            successors(Some(first_leaf), |&inner| tree.parent(inner)).find(|&inner| tree.parent(inner) == Some(parent))
        };
        Some(Position { parent: parent.into(), first: first?.into(), index })
    }

    pub fn of_child(terms: &Terms, parent: Term, index: usize) -> Position {
        Position { parent, first: terms.children(parent)[0], index }
    }
}
