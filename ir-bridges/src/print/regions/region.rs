//! The unit of reprinting: a span of the source, and the terms that replace it.

use rwc_matcher::edit::NodeRange;
use rwc_matcher::term::{Flags, NodeId, Span, Term, Tree};

use crate::print::Position;
use crate::print::apply::{EditedTree, Item};
use crate::print::conditionals::balanced_extensions;

#[derive(Clone)]
pub struct ReprintRegion {
    pub span: Span,
    /// The siblings in `span`. It is `None` if the region replaces nothing.
    pub range: Option<NodeRange>,
    pub items: Vec<Item>,
    /// The position of the first new term.
    pub position: Position,
    pub parent_origin: ParentOrigin,
    /// Whether the text around `span` already provides parentheses.
    pub is_parenthesized: bool,
    /// The edit whose whole result is `items`, if there is one.
    pub edit: Option<usize>,
    pub mode: ReprintMode,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ReprintMode {
    Replace,
    /// The nodes are unchanged, but a change of their children requires new tokens.
    Respell,
    /// Only the directive lines of a declared pragma are printed, without the code that it annotates.
    PragmaHeader,
    Delete,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ParentOrigin {
    /// The parent's text is copied from the source, so the old child shows what is valid at this position.
    Source,
    /// The parent is rendered from terms.
    Rendered,
}

impl ReprintRegion {
    /// Creates a region that inserts `items`, the children of `file`, at `offset`.
    pub(crate) fn for_insertion(offset: u32, file: Term, items: Vec<Item>) -> ReprintRegion {
        ReprintRegion {
            span: Span::empty(offset),
            range: None,
            items,
            position: Position { parent: file, first: file, index: 0 },
            parent_origin: ParentOrigin::Rendered,
            is_parenthesized: false,
            edit: None,
            mode: ReprintMode::Replace,
        }
    }
}

/// Returns whether the span of `range` contains the text of these siblings and nothing else. That is false for a
/// single declarator of `int a, b;`, for example, because it shares `int` with its siblings.
pub fn has_exact_span(tree: &Tree, range: NodeRange) -> bool {
    let is_joined = |node: NodeId| tree.flags(node).contains(Flags::JOINED);
    let is_next_joined = |node: NodeId| tree.next_sibling(node).is_some_and(is_joined);
    let is_scattered = |node: NodeId| {
        let flags = tree.flags(node);
        flags.contains(Flags::SCATTERED) || (flags.contains(Flags::ECHO) && tree.size(node) > 1)
    };
    let NodeRange { first, last } = range;
    let has_exact_start = !is_joined(first) && (!is_scattered(first) || (first != last && is_next_joined(first)));
    let has_exact_end = !is_scattered(last) || (is_joined(last) && !is_next_joined(last));
    has_exact_start && has_exact_end
}

/// If `node` is a block without braces, returns its span with the `#if` lines around its first and last statement.
pub fn get_block_extent(edited: &EditedTree, node: NodeId) -> Option<Span> {
    let tree = edited.tree();
    let owner = tree.parent(node).filter(|_| edited.is_line_delimited_block(node.into()))?;
    let span = tree.span(node);
    // A main program without a heading starts with its first statement, so the `#if` around that is outside it.
    let find_outside_owner = || balanced_extensions(tree, span, tree.span(tree.root())).next();
    balanced_extensions(tree, span, tree.span(owner)).next_back().or_else(find_outside_owner)
}

/// Returns the span of `range`, including the parentheses around its first and last node.
pub fn get_outer_span(tree: &Tree, range: NodeRange) -> Span {
    tree.outer_span(range.first).cover(tree.outer_span(range.last))
}
