//! The operations with which a language repairs a term. Each copy records which edits produced its children.

use rwc_matcher::ensure_sufficient_stack;
use rwc_matcher::term::{Children, FragmentNode, Kind, Model, NodeId, Span, Term};

use super::edited_tree::{EditedTree, Item};
use crate::kinds::NEGATE;

impl<'a> EditedTree<'_, 'a> {
    /// Creates a node without a model, which is printed from its template.
    pub fn create_node(&mut self, kind: Kind, children: &[Term]) -> Term {
        self.document.terms.exact(kind, None, children, Model::Plain)
    }

    /// Returns a node of `kind` with the children of `term`, and without a model.
    pub fn with_kind(&mut self, term: Term, kind: Kind) -> Term {
        self.copy_node(term, kind, Model::Plain, self.get_items(term).into_owned())
    }

    pub fn with_model(&mut self, term: Term, model: Model<'a>) -> Term {
        self.copy_node(term, self.get_kind(term), model, self.get_items(term).into_owned())
    }

    /// Returns a copy of `term` with `children`. If their number is unchanged, each replaces the child at its index.
    /// Otherwise, the old items that occur in `children` are preserved, and the other children are insertions.
    pub fn with_children(&mut self, term: Term, mut children: &[Term]) -> Term {
        let is_one_to_one = self.terms().children(term).len() == children.len();
        let mut items = Vec::new();
        for item in self.get_items(term).into_owned() {
            let old_terms = Children::from_slice(self.get_item_terms(&item));
            if is_one_to_one {
                let new_terms = children.split_off(..old_terms.len()).unwrap_or_default();
                items.push(self.replace_item_terms(item, new_terms));
            } else if let Some(index) = (0..=children.len()).find(|&index| children[index..].starts_with(&old_terms)) {
                items.extend(children[..index].iter().copied().map(Item::Term));
                items.push(item);
                children = &children[index + old_terms.len()..];
            }
        }
        items.extend(children.iter().copied().map(Item::Term));
        self.with_items(term, items)
    }

    /// Returns `item` with its terms replaced by equally many `new_terms`.
    fn replace_item_terms(&mut self, item: Item, new_terms: &[Term]) -> Item {
        let Item::AppliedEdit(index) = item else { return Item::Term(new_terms[0]) };
        if self.get_item_terms(&item) != new_terms {
            self.set_result(index, new_terms.iter().copied().map(Item::Term).collect());
        }
        item
    }

    /// Replaces each child of `term` with the result of `map`, which also receives the child's index.
    pub fn map_children(&mut self, term: Term, mut map: impl FnMut(&mut Self, usize, Term) -> Term) -> Term {
        self.replace_children(term, |edited, index, child| Some(Children::from_slice(&[map(edited, index, child)])))
    }

    /// Replaces each child of `term` for which `replace` returns any number of terms. It receives the child's index.
    pub fn replace_children(
        &mut self,
        term: Term,
        mut replace: impl FnMut(&mut Self, usize, Term) -> Option<Children>,
    ) -> Term {
        let old_items = self.get_items(term).into_owned();
        match self.replace_in_items(&old_items, &mut 0, &mut replace) {
            Some(items) => self.with_items(term, items),
            None => term,
        }
    }

    /// Returns `None` if no term is replaced. `next_index` counts the terms across nested edits.
    fn replace_in_items(
        &mut self,
        old_items: &[Item],
        next_index: &mut usize,
        replace: &mut impl FnMut(&mut Self, usize, Term) -> Option<Children>,
    ) -> Option<Vec<Item>> {
        let mut items = Vec::with_capacity(old_items.len());
        let mut is_changed = false;
        for &item in old_items {
            match item {
                Item::Term(child) => {
                    let replacement = replace(self, *next_index, child).filter(|terms| terms[..] != [child]);
                    *next_index += 1;
                    is_changed |= replacement.is_some();
                    items.extend(replacement.as_deref().unwrap_or(&[child]).iter().copied().map(Item::Term));
                }
                Item::AppliedEdit(index) => {
                    let result = self.applied_edits[index].items.clone();
                    if let Some(result) =
                        ensure_sufficient_stack(|| self.replace_in_items(&result, next_index, replace))
                    {
                        self.set_result(index, result);
                        is_changed = true;
                    }
                    items.push(item);
                }
            }
        }
        is_changed.then_some(items)
    }

    /// Replaces each deleted child of `term` with a node of `kind`, if `is_needed` is true of the previous child.
    pub fn fill_deletions(&mut self, term: Term, kind: Kind, is_needed: impl Fn(&Self, Option<Term>) -> bool) -> Term {
        let items = self.get_items(term).into_owned();
        let mut previous = None;
        let mut is_changed = false;
        for item in &items {
            if let (&Item::AppliedEdit(index), []) = (item, self.get_item_terms(item))
                && is_needed(self, previous)
            {
                let placeholder = self.create_node(kind, &[]);
                self.set_result(index, vec![Item::Term(placeholder)]);
                is_changed = true;
            }
            previous = self.get_item_terms(item).last().copied().or(previous);
        }
        if is_changed { self.with_items(term, items) } else { term }
    }

    /// Converts a computed negative `integer`, which is one token, to the negation of a literal, as a parser reads it.
    pub fn split_negative_integer(&mut self, integer: Term) -> Term {
        let Some([b'-', digits @ ..]) = self.terms().text(integer) else { return integer };
        let digits = digits.to_vec();
        let magnitude = self.document.terms.token(Kind::INTEGER, &digits, Model::Plain);
        self.create_node(NEGATE, &[magnitude])
    }

    /// Returns whether `statement` is inside an `#if` that does not contain `body`, its parent near `location`. That
    /// `#if` can be in the rule's fragment, or around the source position from which the statement has moved.
    pub fn is_conditional(&self, statement: Term, body: Term, location: NodeId) -> bool {
        let is_conditional_in_rule = |(FragmentNode { tree, node }, _): &(&FragmentNode, bool)| {
            tree.get_branches().enters_conditional(Span::new(0, tree.span(*node).start))
        };
        if self.fragment_items.get(&statement).is_some_and(|items| items.iter().any(is_conditional_in_rule)) {
            return true;
        }
        let Some(old) = self.get_original(statement) else { return false };
        let tree = self.tree();
        let has_moved = self.get_original(body).is_none_or(|old_body| !tree.contains(old_body, old));
        let old_start = tree.span(old).start;
        has_moved
            && tree.get_branches().enters_conditional(Span::new(tree.span(location).start.min(old_start), old_start))
    }

    /// Returns whether an edit deletes `child`, a source child of `parent`.
    pub fn deletes_child(&self, parent: Term, child: NodeId) -> bool {
        self.get_items(parent).iter().any(|item| {
            self.get_item_terms(item).is_empty()
                && self.get_source_range(*item).is_some_and(|range| range.first == child)
        })
    }
}
