//! Substitutes the results of edits for their ranges, and repairs each changed node after its children.
//!
//! Edits can be nested: a result can reuse source nodes that contain further edits, so the traversal continues inside
//! results. It skips every source subtree that contains no edit.

use rwc_matcher::diagnostics::{UnprintableTerm, Violation};
use rwc_matcher::edit::{Edit, Refusal};
use rwc_matcher::ensure_sufficient_stack;
use rwc_matcher::term::{Category, Children, Kind, Model, NodeId, Slot, Term};

use super::edited_tree::{AppliedEdit, ChangedNode, EditedTree, Item, MAX_NODE_COUNT};
use super::placement::{Destination, Placement, find_top_level_item, parse_placement};
use crate::kinds::PLACEMENTS;

#[derive(Clone, Copy)]
struct Scope {
    /// The edit whose result is being traversed.
    edit: Option<usize>,
    /// The nearest source node, at which names and macros are resolved.
    location: NodeId,
}

/// What the parent accepts at a position. A result is converted to fit it.
#[derive(Clone, Copy)]
enum Target {
    Slot(Slot),
    List(Category),
}

impl EditedTree<'_, '_> {
    /// Returns a `file` node that contains `top_level_items` with the edits applied.
    pub(crate) fn apply_to_file(&mut self, top_level_items: &[NodeId]) -> Term {
        let root = self.tree().root();
        let outer_scope = Scope { edit: None, location: root };
        let root_edit = self.find_edit(&[root.into()], outer_scope).map(|(edit, _)| edit);
        let children = match root_edit.map(|edit| self.extract_placements(edit)) {
            None => top_level_items.iter().map(|&item| item.into()).collect(),
            Some(result) => match result[..] {
                [file] if self.get_kind(file) == Kind::FILE => self.terms().children(file),
                _ => result,
            },
        };
        let file = self.document.terms.node(Kind::FILE, None, &children, Model::Source(root));
        let file = self.apply_to_term(file, Scope { edit: root_edit, ..outer_scope });
        if let Some(edit) = root_edit {
            self.record_author(file, edit);
        }
        file
    }

    /// Repairs `term` and its descendants, outside any edit.
    pub(crate) fn repair_subtree(&mut self, term: Term) -> Term {
        self.apply_to_term(term, Scope { edit: None, location: self.tree().root() })
    }

    /// Applies the edits below `term`.
    fn apply_to_term(&mut self, term: Term, mut scope: Scope) -> Term {
        if scope.edit.is_some() {
            self.reused_nodes.extend(self.get_original(term));
        }
        if term.source().is_some_and(|node| !self.has_edit_below(node)) {
            return term;
        }
        if scope.edit.is_none() {
            scope.location = self.get_original(term).unwrap_or(scope.location);
        }
        let kind = self.get_kind(term);
        let children = self.terms().children(term);
        let Some(info) = self.terms().signature().info(kind).filter(|info| info.allows_arity(children.len())) else {
            if kind != Kind::SKIPPED {
                let kind = self.terms().signature().name(kind).to_owned();
                self.refuse_term(term, scope, UnprintableTerm::ChildCount { kind, child_count: children.len() });
            }
            return term;
        };
        self.visited_count += 1;
        if self.visited_count > MAX_NODE_COUNT {
            if self.refusals.is_empty() {
                self.refuse_term(term, scope, UnprintableTerm::TooLarge { max_node_count: MAX_NODE_COUNT });
            }
            return term;
        }

        let mut items = Vec::with_capacity(children.len());
        let (fixed_children, variadic_children) = children.split_at(info.slots.len());
        for (&child, &slot) in fixed_children.iter().zip(info.slots.iter()) {
            self.apply_to_siblings(&[child], Target::Slot(slot), scope, &mut items);
        }
        if let Some(slot) = info.rest {
            let category = if kind == Kind::ANNOTATED { Category::Statement } else { slot.category };
            let start = items.len();
            self.apply_to_siblings(variadic_children, Target::List(category), scope, &mut items);
            if let Some(edit) = scope.edit.filter(|_| kind == Kind::BLOCK && self.get_original(term).is_some()) {
                self.group_hosted_statements(&mut items, start, edit);
            }
        }
        let is_unchanged = items.iter().copied().eq(children.iter().copied().map(Item::Term));
        let term = if is_unchanged { term } else { self.with_items(term, items) };
        if term.source().is_some() {
            return term;
        }
        self.changed_nodes.push(self.describe_change(term, scope));
        let notation = self.notation;
        notation.repair_term(self, scope.location, term)
    }

    /// Appends `siblings`, with the edits applied, to `items`.
    fn apply_to_siblings(&mut self, mut siblings: &[Term], target: Target, scope: Scope, items: &mut Vec<Item>) {
        let start = items.len();
        while let Some(&term) = siblings.first() {
            if matches!(target, Target::List(_)) && self.is_placement(term) {
                self.record_placement(term, scope);
                siblings = &siblings[1..];
                continue;
            }
            let (item, replaced_count) = ensure_sufficient_stack(|| match self.find_edit(siblings, scope) {
                Some((edit, replaced_count)) => (self.apply_edit(edit, target), replaced_count),
                None => (Item::Term(self.apply_to_term(term, scope)), 1),
            });
            let item = self.normalize_pragma(item, scope.location);
            self.transfer_fragment_items(term, item);
            items.push(item);
            self.move_pragmas_into_edit(items);
            siblings = &siblings[replaced_count..];
        }
        self.attach_code_to_pragmas(items, start, scope.location);
    }

    fn apply_edit(&mut self, edit: usize, target: Target) -> Item {
        let range = self.edits[edit].range;
        let result = self.extract_placements(edit);
        let mut converted = Children::new();
        match target {
            Target::List(category) => {
                for term in result {
                    self.document.terms.fit_rest(category, term, &mut converted);
                }
            }
            Target::Slot(slot) => match self.document.terms.fit_slot(slot, &result) {
                Some(term) => converted.push(term),
                None => {
                    let violation = Violation::ReplacementCount { node_count: result.len() };
                    self.refusals.push(Refusal { edit, violation });
                    return Item::Term(range.first.into());
                }
            },
        }
        let mut items = Vec::with_capacity(converted.len());
        self.apply_to_siblings(&converted, target, Scope { edit: Some(edit), location: range.first }, &mut items);
        self.restore_skipped_pragmas(edit, &mut items);
        let terms = self.flatten_items(&items);
        for &term in &terms {
            self.record_author(term, edit);
        }
        self.applied_edits.push(AppliedEdit { edit, range, items, terms });
        Item::AppliedEdit(self.applied_edits.len() - 1)
    }

    /// Returns the outermost edit inside `scope` that replaces a prefix of `siblings`, and the length of that prefix.
    fn find_edit(&self, siblings: &[Term], scope: Scope) -> Option<(usize, usize)> {
        let tree = self.tree();
        let node = siblings[0].source()?;
        if scope.edit.is_some_and(|outer| !self.edits[outer].range.contains(tree, node)) {
            return None;
        }
        let start = self.active_edits.partition_point(|&(first, edit)| (first, Some(edit)) <= (node, scope.edit));
        let mut candidates = self.active_edits[start..].iter().take_while(|(first, _)| *first == node);
        candidates.find_map(|&(_, edit)| {
            let mut remaining = siblings.iter();
            let is_prefix = self.edits[edit].range.nodes(tree).all(|node| remaining.next() == Some(&node.into()));
            is_prefix.then(|| (edit, siblings.len() - remaining.len()))
        })
    }

    fn has_edit_below(&self, node: NodeId) -> bool {
        let first_descendant = NodeId(*self.tree().extent(node).start());
        let index = self.active_edits.partition_point(|&(first, _)| first < first_descendant);
        self.active_edits.get(index).is_some_and(|&(first, _)| first < node)
    }

    fn is_placement(&self, term: Term) -> bool {
        PLACEMENTS.contains(&self.get_kind(term))
    }

    /// Records the top-level placements in the result of `edit`, and returns the rest of the result.
    fn extract_placements(&mut self, edit: usize) -> Children {
        let Edit { range, result, .. } = &self.edits[edit];
        let (placements, code): (Children, Children) =
            result.iter().copied().partition(|&term| self.is_placement(term));
        for placement in placements {
            self.record_placement(placement, Scope { edit: Some(edit), location: range.first });
        }
        code
    }

    fn record_placement(&mut self, placement: Term, scope: Scope) {
        let Some(edit) = scope.edit else { return };
        let (destination, code) = match parse_placement(self.terms(), placement) {
            Ok(parsed) => parsed,
            Err(violation) => return self.refusals.push(Refusal { edit, violation }),
        };
        let edited_node = self.edits[edit].range.first;
        let anchor = match destination {
            Destination::Secondary(_) => find_top_level_item(self.tree(), edited_node),
            Destination::Before | Destination::After => self.notation.find_definition_anchor(self.tree(), edited_node),
        };
        let code = self.document.terms.node(Kind::FILE, None, &code, Model::Plain);
        let code = ensure_sufficient_stack(|| self.apply_to_term(code, scope));
        self.record_author(code, edit);
        if !self.get_items(code).is_empty() {
            self.placements.push(Placement { edit, destination, anchor, code });
        }
    }

    /// Associates the commented fragment items that start or end with `term` with the edges of its replacement `item`.
    fn transfer_fragment_items(&mut self, term: Term, item: Item) {
        for (fragment_item, is_start) in self.terms().fragment_items(term).to_vec() {
            let terms = self.get_item_terms(&item);
            let Some(&edge_term) = (if is_start { terms.first() } else { terms.last() }) else { continue };
            let entries = self.fragment_items.entry(edge_term).or_default();
            if !entries.iter().any(|&(other, starts)| std::ptr::eq(other, fragment_item) && starts == is_start) {
                entries.push((fragment_item, is_start));
            }
        }
    }

    fn describe_change(&self, term: Term, scope: Scope) -> ChangedNode {
        ChangedNode { term, location: scope.location, edit: scope.edit, applied_count: self.applied_edits.len() }
    }

    fn refuse_term(&mut self, term: Term, scope: Scope, cause: UnprintableTerm) {
        if let Some(edit) = self.find_responsible_edit(&self.describe_change(term, scope), term) {
            self.refusals.push(Refusal { edit, violation: Violation::UnprintableTerm { cause } });
        }
    }
}
