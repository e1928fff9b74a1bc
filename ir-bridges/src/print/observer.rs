//! The intermediate results that the printer exposes, so that checks can be written outside it.

use rwc_matcher::Document;
use rwc_matcher::edit::Refusal;
use rwc_matcher::term::Span;

use super::apply::EditedTree;
use super::emit::UnalignedRegion;
use super::reparse::ReparsedTree;

/// Receives the result of each step, for each section and each placement. A refusal ends the printing of the section.
pub trait PrintObserver {
    /// Called after the edits are applied and repaired.
    fn inspect_edited_tree(&self, tree: &EditedTree) -> Vec<Refusal>;

    /// Called after the text is written. That text is incomplete if `movement` has unaligned regions.
    fn inspect_movement(&self, document: &Document, movement: &CodeMovement) -> Vec<Refusal>;

    /// Called after the text has parsed back to the edited tree.
    fn inspect_output(&self, document: &Document, output: &ReparsedTree) -> Vec<Refusal>;
}

/// How the written text moves source code relative to the directives around it.
pub struct CodeMovement<'m> {
    pub unaligned_regions: &'m [UnalignedRegion],
    /// Present if the text is that of a placement.
    pub relocation: Option<Relocation<'m>>,
}

/// The source statements that a placement moves out of their definition.
pub struct Relocation<'m> {
    pub edit: usize,
    /// Source that starts in the same `#if` branch as the destination.
    pub destination_context: Span,
    pub statements: &'m [Span],
}
