//! Renders a term whose source text cannot be reused, by selecting what provides its tokens.

use rwc_matcher::term::{Kind, Term};

use super::parentheses::Slot;
use super::renderer::Renderer;
use crate::print::apply::Item;
use crate::print::regions::ReprintMode;
use crate::print::{JoinPolicy, Part, Spelling};

impl Renderer<'_, '_> {
    /// Renders the first of `terms`, and the following ones that the language joins with it. Returns their number.
    pub fn render_terms(&mut self, terms: &[Term], slot: Slot) -> usize {
        let edited = self.edited;
        let term = terms[0];
        let is_respelled = slot.region.is_some_and(|region| region.mode == ReprintMode::Respell);
        let join_policy = if is_respelled { JoinPolicy::WherePossible } else { JoinPolicy::AsInModel };
        let spelling = edited.notation.spell_terms(edited.document, terms, join_policy);
        let term_count = spelling.as_ref().map_or(1, |spelling| spelling.count);
        let is_directive = edited.is_directive(term) && !edited.get_kind(term).is_declared();
        let was_in_directive = self.context.in_directive;
        self.spacing.before_directive |= is_directive;
        self.context.in_directive |= is_directive;

        let render = |renderer: &mut Self| renderer.render_own_tokens(&terms[..term_count], spelling);
        if slot.is_parenthesized {
            render(self);
        } else if self.style.take_parentheses(edited, term, slot.position) {
            // These are ordinary tokens, so that they can be aligned with the original parentheses.
            self.push_punctuation(b"(");
            render(self);
            self.push_punctuation(b")");
        } else if self.has_parentheses(term) || self.needs_parentheses(term, slot.position, slot.region) {
            self.render_parenthesized(render);
        } else {
            render(self);
        }
        if self.style.needs_trailing_comma(edited, term) {
            self.insert_trailing_comma(term);
        }

        self.context.in_directive = was_in_directive;
        self.spacing.after_directive |= is_directive;
        term_count
    }

    fn render_own_tokens(&mut self, terms: &[Term], spelling: Option<Spelling>) {
        let term = terms[0];
        if self.edited.get_kind(term).is_declared() {
            self.render_declared_pragma(term);
        } else if let Some(spelling) = spelling {
            self.render_parts(terms, spelling.parts);
        } else if !self.try_render_from_fragment(term) {
            self.render_from_template(term);
        }
    }

    fn render_parts(&mut self, terms: &[Term], parts: Vec<Part>) {
        let edited = self.edited;
        let indent_level = self.get_next_indent_level();
        for &term in terms {
            self.push_model_comments(term);
        }
        // Consecutive parts usually have the same parent, so its items are cached.
        let mut cached_parent = None;
        let mut cached_items: Vec<Item> = Vec::new();
        for part in parts {
            match part {
                Part::Text(text) => self.render_template_text(text, Kind::NONE, indent_level),
                Part::Token(text) => self.push_token(text, edited.get_kind(terms[0])),
                Part::Template => self.render_from_template(terms[0]),
                Part::Rest(start) => self.render_default_list(&edited.get_items(start.parent)[start.index..], start),
                Part::Child(position) => {
                    if cached_parent != Some(position.parent) {
                        cached_parent = Some(position.parent);
                        cached_items = edited.get_item_per_child(position.parent);
                    }
                    self.render_child(cached_items[position.index], position);
                }
            }
        }
    }

    /// Inserts a comma before the closing brace of `list`, which has just been rendered.
    fn insert_trailing_comma(&mut self, list: Term) {
        let [.., last_element, closer] = &self.tokens[..] else { return };
        let accepts_comma = closer.get_text() == Some(b"}")
            && !closer.spacing.after_directive
            && !matches!(last_element.get_text(), Some(b"," | b"{"));
        if let Some(closer) = self.tokens.pop_if(|_| accepts_comma) {
            self.push_token(&b","[..], self.edited.get_kind(list));
            self.tokens.push(closer);
        }
    }
}
