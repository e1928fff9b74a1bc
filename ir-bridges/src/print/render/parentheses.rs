//! Adds parentheses around a term whose precedence is lower than its position requires.

use rwc_matcher::term::{Flags, Term};

use super::output_token::Content;
use super::renderer::Renderer;
use crate::print::regions::{ParentOrigin, ReprintMode, ReprintRegion};
use crate::print::{Position, Precedence, TermPrecedence};

/// The position at which a term is rendered.
#[derive(Clone, Copy)]
pub struct Slot<'s> {
    pub position: Position,
    /// Whether the surrounding text already provides parentheses.
    pub is_parenthesized: bool,
    /// The region, if the term is one of its top-level terms.
    pub region: Option<&'s ReprintRegion>,
}

impl Renderer<'_, '_> {
    pub fn render_parenthesized(&mut self, render: impl FnOnce(&mut Self)) {
        self.push_content(Content::Parenthesis(b'('));
        render(self);
        self.push_content(Content::Parenthesis(b')'));
    }

    pub fn has_parentheses(&self, term: Term) -> bool {
        self.edited.terms().flags(term).contains(Flags::PARENTHESISED)
    }

    pub fn needs_parentheses(&self, term: Term, position: Position, region: Option<&ReprintRegion>) -> bool {
        let edited = self.edited;
        let required = edited.notation.get_required_precedence(edited.document, self.context.node, position, term);
        if required == Precedence::LOOSEST || self.has_parentheses(term) {
            return false;
        }
        let is_respelled = region.is_some_and(|region| region.mode == ReprintMode::Respell);
        if !is_respelled && self.is_in_original_slot(term, position) {
            return false;
        }
        // The replaced node can have a lower precedence than required, as an unparenthesized macro body does. The new
        // term then only has to match that precedence.
        let get_precedence = |term| edited.notation.get_precedence(edited.document, self.context.node, term);
        let replaced = region
            .filter(|region| region.parent_origin == ParentOrigin::Source)
            .and_then(|region| region.range)
            .filter(|range| range.first == range.last);
        let old = replaced.map_or(TermPrecedence::from(required), |range| get_precedence(range.first.into()));
        let new = get_precedence(term);
        new.written < required.min(old.written) || new.expanded < required.min(old.expanded)
    }

    /// Returns whether the source has `term` in the same fixed slot of the same kind of parent.
    fn is_in_original_slot(&self, term: Term, position: Position) -> bool {
        let edited = self.edited;
        let tree = edited.tree();
        edited.get_original(term).is_some_and(|node| {
            tree.parent(node).is_some_and(|parent| tree.kind(parent) == edited.get_kind(position.parent))
                && tree.index_in_parent(node) == position.index
                && position.index < edited.count_slots(position.parent)
        })
    }
}
