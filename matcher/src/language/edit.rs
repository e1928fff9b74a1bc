//! What rules ask of the printer, and what it answers.

use crate::diagnostics::Violation;
pub use crate::diagnostics::{Emitted, SecondaryName};
use crate::ir::{Rule, RuleArm};
pub use crate::syntax::patch::{Patch, Replacement, apply_patches};
use crate::syntax::term::{NodeId, Span, Term, Tree};

/// A run of one or more siblings in the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeRange {
    pub first: NodeId,
    pub last: NodeId,
}

impl NodeRange {
    pub fn node(node: NodeId) -> NodeRange {
        NodeRange { first: node, last: node }
    }

    pub fn span(self, tree: &Tree) -> Span {
        tree.span(self.first).cover(tree.span(self.last))
    }

    pub fn nodes(self, tree: &Tree) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::successors(Some(self.first), move |&node| (node != self.last).then(|| tree.next_sibling(node))?)
    }

    /// Whether `node` is one of the siblings, or lies below one.
    pub fn contains(self, tree: &Tree, node: NodeId) -> bool {
        (*tree.extent(self.first).start()..=self.last.0).contains(&node.0)
    }
}

/// One rewrite. Edits do not overlap, but they nest: one that lies inside another's span applies to the source nodes
/// that the outer result carries over.
#[derive(Clone, Debug)]
pub struct Edit<'a> {
    pub range: NodeRange,
    pub result: Vec<Term>,
    pub rule: &'a Rule,
    /// The arms that made the result: one in a pass, perhaps more under a strategy, none in an import.
    pub arms: Vec<&'a RuleArm>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Printed {
    Done {
        /// In order, without overlaps.
        patches: Vec<Patch>,
        /// For each edit, its replacement text; `None` if it changes no byte.
        replacements: Vec<Option<Replacement>>,
        emitted: Vec<Emitted>,
    },
    /// These edits would break a promise. The rules must run again without them.
    Refused(Vec<Refusal>),
}

/// The operation depends on sections of the file that were skipped, so it must be repeated after a full parse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FullParseRequired;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// An index into the edits.
    pub edit: usize,
    pub violation: Violation,
}
