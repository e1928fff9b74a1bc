//! Keeps the statements that `e[$x := …]` puts at the position of `$x` in the `#if` branch of `$x`.
//!
//! If a list is printed again, its new elements are placed outside the `#if` lines around their neighbors. The result
//! of a nested edit is printed in the text of its range instead, so such statements are grouped as one.

use rwc_matcher::edit::NodeRange;
use rwc_matcher::term::{Category, NodeId};

use super::edited_tree::{AppliedEdit, EditedTree, Item};

impl EditedTree<'_, '_> {
    /// Groups the `items` from index `start` on, which belong to the result of `edit`.
    pub(super) fn group_hosted_statements(&mut self, items: &mut Vec<Item>, start: usize, edit: usize) {
        let hosts: Vec<_> = items[start..].iter().map(|&item| (item, self.find_conditional_host(item, edit))).collect();
        items.truncate(start);
        for group in hosts.chunk_by(|(_, left), (_, right)| left == right) {
            let members: Vec<_> = group.iter().map(|&(item, _)| item).collect();
            let has_new_statement = members.iter().any(|&item| self.get_source_range(item).is_none());
            let Some(host) = group[0].1.filter(|_| has_new_statement) else {
                items.extend(members);
                continue;
            };
            let terms = self.flatten_items(&members);
            self.applied_edits.push(AppliedEdit { edit, range: NodeRange::node(host), items: members, terms });
            items.push(Item::AppliedEdit(self.applied_edits.len() - 1));
        }
    }

    /// The source statement whose position `item` has, if an `#if` inside the range of `edit` applies to it.
    fn find_conditional_host(&self, item: Item, edit: usize) -> Option<NodeId> {
        let tree = self.tree();
        let host = match item {
            Item::Term(term) => self.terms().host(term).or(self.get_original(term))?,
            Item::AppliedEdit(index) => self.applied_edits[index].range.first,
        };
        let range = self.edits[edit].range;
        let list = tree.parent(host).filter(|&list| range.contains(tree, list))?;
        let owner = tree.parent(list).unwrap_or(list);
        let is_conditional = !tree.get_branches().are_in_same_branch(tree.span(owner).start, tree.span(host).start);
        (is_conditional && self.get_category(tree.kind(host)) == Category::Statement).then_some(host)
    }
}
