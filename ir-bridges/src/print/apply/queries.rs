//! Structural queries on edited terms, shared by the later stages of the printer.

use rwc_matcher::term::{Category, Kind, Term};

use super::edited_tree::{EditedTree, Item};

impl EditedTree<'_, '_> {
    pub fn get_kind(&self, term: Term) -> Kind {
        self.terms().kind(term)
    }

    pub(crate) fn get_category(&self, kind: Kind) -> Category {
        self.terms().signature().category(kind)
    }

    /// Returns whether `term` is the placeholder for an omitted optional child.
    pub(crate) fn is_absent(&self, term: Term) -> bool {
        self.get_kind(term) == Kind::NONE
    }

    /// Returns whether the variadic children of `term` are statements.
    pub(crate) fn is_statement_list(&self, term: Term) -> bool {
        self.terms().signature().info(self.get_kind(term)).is_some_and(|info| info.holds_statements())
    }

    /// Returns whether `term` is a block that is delimited by line endings instead of braces.
    pub(crate) fn is_line_delimited_block(&self, term: Term) -> bool {
        self.get_kind(term) == Kind::BLOCK && self.is_line_oriented()
    }

    /// Returns whether line endings terminate the statements of the language.
    pub(crate) fn is_line_oriented(&self) -> bool {
        self.notation.is_line_oriented()
    }

    pub(crate) fn is_directive(&self, term: Term) -> bool {
        self.notation.is_directive(self.document, term)
    }

    /// Returns the number of children of `term` that precede its variadic children.
    pub(crate) fn count_slots(&self, term: Term) -> usize {
        self.terms().signature().info(self.get_kind(term)).map_or(0, |info| info.slots.len())
    }

    /// Returns the template of the text between two variadic children of `parent`.
    pub(crate) fn get_separator(&self, parent: Term) -> &'static str {
        if self.is_statement_list(parent) { "\n" } else { self.notation.separator(self.get_kind(parent)) }
    }

    /// Returns one item for each child of `parent`, so that child indices apply to the result.
    pub(crate) fn get_item_per_child(&self, parent: Term) -> Vec<Item> {
        let mut items = Vec::new();
        for item in self.get_items(parent).iter() {
            match self.get_item_terms(item) {
                [_] => items.push(*item),
                terms => items.extend(terms.iter().copied().map(Item::Term)),
            }
        }
        items
    }
}
