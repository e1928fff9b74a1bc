//! Prints terms outside the context of a file, for messages and for the text of a result.

use rwc_matcher::Document;
use rwc_matcher::edit::NodeRange;
use rwc_matcher::term::{Kind, Span, Term};

use super::apply::{EditedTree, Item};
use super::emit::{IndentationStep, Writer};
use super::notation::Notation;
use super::regions::{ReprintRegion, has_exact_span};
use super::snippet::format_snippet;
use crate::kinds::PLACEMENTS;

/// Returns the text of `terms`, without their placements.
pub fn format_terms(notation: &dyn Notation, document: &mut Document, terms: &[Term]) -> Vec<u8> {
    let tree = document.tree();
    if let [term] = terms
        && let Some(node) = term.source().filter(|&node| has_exact_span(tree, NodeRange::node(node)))
    {
        return tree.source()[tree.span(node)].to_vec();
    }
    let mut edited = EditedTree::new(document, notation, &[], &[]);
    let file = edited.create_node(Kind::FILE, &[]);
    let mut items = Vec::new();
    for &term in terms {
        if !PLACEMENTS.contains(&edited.get_kind(term)) {
            items.push(Item::Term(edited.repair_subtree(term)));
        }
    }
    format_items(&edited, file, items)
}

impl EditedTree<'_, '_> {
    /// Returns the start of the text of `term`, a node of this tree, for a message.
    pub fn format_term(&self, term: Term) -> String {
        format_snippet(&format_items(self, self.tree().root().into(), vec![Item::Term(term)]))
    }
}

fn format_items(edited: &EditedTree, file: Term, items: Vec<Item>) -> Vec<u8> {
    let indentation_step = IndentationStep::new();
    let mut writer = Writer::new(edited, Span::empty(0), &indentation_step);
    writer.write_span(Span::empty(0), &[ReprintRegion::for_insertion(0, file, items)]);
    let (buffer, _) = writer.finish();
    buffer.into_bytes()
}
