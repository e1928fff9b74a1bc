//! Selects the source line whose conditional sentinel a new statement takes.
//!
//! A statement that replaces another one, or that a rule puts next to a captured one, takes the sentinel of that
//! statement. Any other new statement belongs to its block, so the sentinels of its neighbors do not apply to it.

use rwc_matcher::term::NodeId;

use super::lists::List;
use super::output_token::SentinelSource;
use super::renderer::Renderer;
use crate::print::apply::Item;

impl Renderer<'_, '_> {
    /// Returns the source block to which `list` adds statements, in a language whose lines can have a sentinel.
    pub fn find_extended_block(&self, list: &List) -> Option<NodeId> {
        let edited = self.edited;
        let parent = list.start.parent;
        let is_result_of_edit = list.region.is_some_and(|region| region.edit.is_some());
        if is_result_of_edit || !edited.is_line_delimited_block(parent) {
            return None;
        }
        // A new block that drops a statement of the old one may replace it, and must then keep its sentinel.
        let keeps_all_statements =
            |&block: &NodeId| edited.is_line_delimited_block(block.into()) && edited.reuses_all_children(block);
        edited.get_original(parent).or_else(|| Some(self.context.node).filter(keeps_all_statements))
    }

    /// Returns the line whose sentinel `item` takes as a child of `block`.
    pub fn find_sentinel_source(&self, block: NodeId, item: Item) -> SentinelSource {
        let tree = self.edited.tree();
        let replaced = match item {
            Item::Term(term) => self.edited.get_original(term).or(self.edited.terms().host(term)),
            Item::AppliedEdit(index) => Some(self.edited.applied_edits[index].range.first),
        };
        let replaced = replaced.filter(|&node| tree.parent(node) == Some(block));
        // A main program without a `program` statement starts with its first statement, and has no line of its own.
        let find_owner = || tree.parent(block).filter(|&owner| tree.span(owner).start < tree.span(block).start);
        let source_line = replaced.or_else(find_owner);
        source_line.map_or(SentinelSource::Unconditional, |node| SentinelSource::Line(tree.span(node).start))
    }
}
