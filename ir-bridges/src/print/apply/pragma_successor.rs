//! Keeps the pragmas of a statement directly above it when a rule inserts code before the statement or wraps it.
//!
//! The *successor* of a statement is the term of a result that receives its pragmas.

use rwc_matcher::ensure_sufficient_stack;
use rwc_matcher::term::{Kind, NodeId, Term, Tree};

use super::edited_tree::{EditedTree, Item};
use crate::kinds::{PRAGMA, ROUTINE};

/// The criterion that identifies the successor of a source statement, from the strictest to the weakest.
#[derive(Clone, Copy)]
pub enum Successor {
    CopyOf(NodeId),
    EqualTo(NodeId),
    SameKindAs(NodeId),
}

impl EditedTree<'_, '_> {
    /// If the last of `items` is an edit that separates its statement from the preceding pragmas, moves those pragmas
    /// into its result.
    pub(super) fn move_pragmas_into_edit(&mut self, items: &mut Vec<Item>) {
        let Some((&Item::AppliedEdit(index), preceding)) = items.split_last() else { return };
        let tree = self.tree();
        let statement = self.applied_edits[index].range.first;
        let mut first_node = statement;
        let mut start = preceding.len();
        while let Some(&Item::Term(term)) = preceding[..start].last()
            && let Some(node) = self.get_original(term)
            && is_pragma_of(tree, node, statement)
            && tree.next_sibling(node) == Some(first_node)
        {
            first_node = node;
            start -= 1;
        }
        let pragmas = &preceding[start..];
        if pragmas.is_empty() || tree.kind(statement) == PRAGMA {
            return;
        }
        let result = self.applied_edits[index].items.clone();
        let Some(successor) = self.select_successor(&result, statement) else { return };
        if !self.is_successor(&result[0], successor)
            && let Some(result) = self.rewrite_at_successor(&result, successor, &mut |_, rest| [pragmas, rest].concat())
        {
            self.set_result(index, result);
            self.applied_edits[index].range.first = first_node;
            items.drain(start..items.len() - 1);
        }
    }

    /// Returns the strictest criterion by which `result` contains a successor of `statement`.
    pub(super) fn select_successor(&self, result: &[Item], statement: NodeId) -> Option<Successor> {
        let tree = self.tree();
        // These kinds are too common to identify the successor for a declared pragma.
        let has_generic_kind = matches!(tree.kind(statement), Kind::STATEMENT | Kind::BLOCK);
        let has_declared_pragma = tree.parent(statement).is_some_and(|parent| tree.kind(parent) == Kind::ANNOTATED);
        let by_kind = (!has_generic_kind || !has_declared_pragma).then_some(Successor::SameKindAs(statement));
        let mut criteria = [Successor::CopyOf(statement), Successor::EqualTo(statement)].into_iter().chain(by_kind);
        criteria.find(|&successor| self.contains_successor(result, successor))
    }

    pub(super) fn contains_successor(&self, items: &[Item], successor: Successor) -> bool {
        let is_in_children =
            |term| ensure_sufficient_stack(|| self.contains_successor(&self.get_items(term), successor));
        items
            .iter()
            .any(|item| self.is_successor(item, successor) || self.as_generated(item).is_some_and(is_in_children))
    }

    /// Returns `items` with `rewrite` applied to the first successor and its following siblings, at any depth.
    pub(super) fn rewrite_at_successor(
        &mut self,
        items: &[Item],
        successor: Successor,
        rewrite: &mut dyn FnMut(&mut Self, &[Item]) -> Vec<Item>,
    ) -> Option<Vec<Item>> {
        if let Some(index) = items.iter().position(|item| self.is_successor(item, successor)) {
            return Some([&items[..index], &rewrite(self, &items[index..])].concat());
        }
        items.iter().enumerate().find_map(|(index, item)| {
            let term = self.as_generated(item)?;
            let children = self.get_items(term).into_owned();
            let children = ensure_sufficient_stack(|| self.rewrite_at_successor(&children, successor, rewrite))?;
            let mut items = items.to_vec();
            items[index] = Item::Term(self.with_items(term, children));
            Some(items)
        })
    }

    pub(super) fn is_successor(&self, item: &Item, successor: Successor) -> bool {
        self.get_item_terms(item).first().is_some_and(|&term| match successor {
            Successor::CopyOf(node) => self.get_original(term) == Some(node),
            Successor::EqualTo(node) => self.terms().equal(term, node.into()),
            Successor::SameKindAs(node) => self.get_kind(term) == self.tree().kind(node),
        })
    }

    /// Returns the term of `item` if the rule generated it. Successors are not searched in reused source.
    fn as_generated(&self, item: &Item) -> Option<Term> {
        let Item::Term(term) = *item else { return None };
        self.get_original(term).is_none().then_some(term)
    }
}

/// Returns whether `sibling`, which precedes `code`, is a pragma that applies to it. A standalone pragma applies to no
/// statement, but it can apply to a routine, as `declare simd` does, unless it is an `end` directive.
pub fn is_pragma_of(tree: &Tree, sibling: NodeId, code: NodeId) -> bool {
    match tree.kind(sibling) {
        Kind::STANDALONE => tree.kind(code) == ROUTINE && tree.text(NodeId(*tree.extent(sibling).start())) != b"end",
        kind => kind == PRAGMA,
    }
}
