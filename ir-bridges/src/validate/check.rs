//! The trait that each check implements.

use rwc_matcher::Document;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::{Edit, FullParseRequired, Refusal};
use rwc_matcher::term::Term;

use crate::print::{ChangedNode, CodeMovement, EditedTree};
use crate::validate::{EditContext, OutputContext};

/// One reason to refuse an edit. A check overrides the methods that provide the input it needs, in two phases:
///
/// 1. On the edits, before printing: `check_edit`, `check_file` and `check_edited_tree`.
/// 2. On the output: `check_movement`, and `check_output` after the output is parsed again.
///
/// A check never tests whether a rule is `unsafe`; it declares its [`Enforcement`] instead.
pub trait EditCheck {
    fn get_enforcement(&self) -> Enforcement;

    /// Whether `edit` can violate this check. The check is skipped in a file in which no edit can.
    fn is_relevant(&self, _document: &Document, _edit: &Edit) -> bool {
        true
    }

    /// Checks one edit, independently of the others.
    fn check_edit(&self, _context: &EditContext, _edit: &Edit) -> Option<Violation> {
        None
    }

    /// Checks all edits of the file together, once.
    fn check_file(&self, _context: &EditContext) -> Result<Vec<Refusal>, FullParseRequired> {
        Ok(Vec::new())
    }

    /// Checks one section with its edits applied.
    fn check_edited_tree(&self, _tree: &EditedTree) -> Vec<Refusal> {
        Vec::new()
    }

    /// Checks how the text of one section or placement moves source code.
    fn check_movement(&self, _document: &Document, _movement: &CodeMovement) -> Vec<Refusal> {
        Vec::new()
    }

    /// Checks the re-parsed text of one section or placement.
    fn check_output(&self, _context: &OutputContext) -> Vec<Refusal> {
        Vec::new()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Enforcement {
    /// No rule is exempt.
    Always,
    /// The edits of an `unsafe rule` are exempt.
    UnlessUnsafe,
}

/// A violation in a changed node.
pub struct NodeViolation {
    /// The node or one of its subterms. The edit that generated it is refused.
    pub term: Term,
    pub violation: Violation,
}

/// Calls `check_node` on each changed node of `tree`, and attributes the violations to edits.
pub fn check_changed_nodes(
    tree: &EditedTree,
    check_node: impl Fn(&EditedTree, &ChangedNode) -> Option<NodeViolation>,
) -> Vec<Refusal> {
    let find_refusal = |node| {
        let NodeViolation { term, violation } = check_node(tree, node)?;
        Some(Refusal { edit: tree.find_responsible_edit(node, term)?, violation })
    };
    tree.changed_nodes.iter().filter_map(find_refusal).collect()
}

/// Converts a name from the source, which may be in any encoding, for a message.
pub fn decode_name(name: &[u8]) -> String {
    String::from_utf8_lossy(name).into_owned()
}
