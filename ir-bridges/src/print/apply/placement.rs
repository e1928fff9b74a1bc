//! A placement is a `define_before`, `define_after` or `emit` in a result. Its code goes outside the edited range.

use bstr::ByteSlice;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::SecondaryName;
use rwc_matcher::term::{Children, NodeId, Span, Term, Terms, Tree};

use crate::kinds::{DEFINE_AFTER, DEFINE_BEFORE, EMIT};

#[derive(Clone)]
pub struct Placement {
    pub edit: usize,
    pub destination: Destination,
    /// The definition next to which the code is inserted. For a secondary file, the top-level item around the edit.
    pub anchor: NodeId,
    /// A `file` node that contains the code.
    pub code: Term,
}

impl Placement {
    /// Returns source text that starts in the same `#if` branch as the destination.
    pub fn get_destination_context(&self, tree: &Tree) -> Span {
        match self.destination {
            Destination::Secondary(_) => Span::from(0..tree.source().len()),
            Destination::Before | Destination::After => tree.span(self.anchor),
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Destination {
    Before,
    After,
    Secondary(SecondaryName),
}

/// Returns the destination and the code of `placement`, whose kind is one of `PLACEMENTS`.
pub fn parse_placement(terms: &Terms, placement: Term) -> Result<(Destination, Children), Violation> {
    let children = terms.children(placement);
    match terms.kind(placement) {
        DEFINE_BEFORE => Ok((Destination::Before, children)),
        DEFINE_AFTER => Ok((Destination::After, children)),
        _ => {
            let name = children.first().and_then(|&name| terms.spelling(name).or(terms.text(name)));
            let name = name.unwrap_or_default().to_str_lossy().parse()?;
            Ok((Destination::Secondary(name), Children::from_slice(&children[EMIT::CODE_START..])))
        }
    }
}

/// Returns the child of the root that is `node` or contains it. For the root, returns the root.
pub fn find_top_level_item(tree: &Tree, node: NodeId) -> NodeId {
    tree.ancestors(node).filter(|&ancestor| ancestor != tree.root()).last().unwrap_or(node)
}
