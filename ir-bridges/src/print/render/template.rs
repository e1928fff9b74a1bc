//! Renders a node from the language's template for its kind. [`Notation::template`] documents the syntax.
//!
//! [`Notation::template`]: crate::print::Notation::template

use rwc_matcher::diagnostics::UnprintableTerm;
use rwc_matcher::term::{Kind, Term};

use super::renderer::Renderer;
use crate::print::Position;

impl Renderer<'_, '_> {
    pub fn render_from_template(&mut self, term: Term) {
        let terms = self.edited.terms();
        let kind = terms.kind(term);
        if let Some(template) = self.edited.notation.select_template(terms, term).or(get_default_template(kind)) {
            self.push_model_comments(term);
            self.expand_template(term, template);
        } else if let Some(text) = terms.text(term) {
            self.push_token(terms.spelling(term).unwrap_or(text).to_vec(), kind);
        } else {
            self.error = Some(UnprintableTerm::NoTemplate { kind: terms.signature().name(kind).to_owned() });
        }
    }

    fn expand_template(&mut self, term: Term, mut template: &'static str) {
        let edited = self.edited;
        let kind = edited.get_kind(term);
        let items = edited.get_items(term);
        let slot_count = edited.count_slots(term);
        let indent_level = self.get_next_indent_level();
        let first = edited.flatten_items(&items).first().map_or(term, |&first| first);
        let get_position = |index| Position { parent: term, first, index };
        let is_present = |placeholder: u8| {
            let items = match placeholder {
                b'*' => &items[slot_count..],
                digit => std::slice::from_ref(&items[usize::from(digit - b'0')]),
            };
            items.iter().flat_map(|item| edited.get_item_terms(item)).any(|&child| !edited.is_absent(child))
        };
        while let Some((text, rest)) = template.split_once('$') {
            self.render_template_text(text, kind, indent_level);
            template = &rest[1..];
            match rest.as_bytes()[0] {
                b'(' => {
                    let (optional, after_optional) = template.split_once("$)").unwrap_or((template, ""));
                    if !optional.split('$').skip(1).any(|placeholder| is_present(placeholder.as_bytes()[0])) {
                        template = after_optional;
                    }
                }
                b')' => {}
                b'*' => self.render_default_list(&items[slot_count..], get_position(slot_count)),
                digit => {
                    let index = usize::from(digit - b'0');
                    self.render_child(items[index], get_position(index));
                }
            }
        }
        self.render_template_text(template, kind, indent_level);
    }

    /// Renders template text without placeholders. `indent_level` is that of the line on which the node starts.
    pub fn render_template_text(&mut self, text: &'static str, owner: Kind, indent_level: u16) {
        let mut text = text.as_bytes();
        while let Some(&first) = text.first() {
            let mut length = 1;
            match first {
                b' ' if self.spacing.has_line_break() || self.tokens.is_empty() => {}
                b' ' => self.spacing.blanks = b" ",
                b'\n' => {
                    let tab_count = text[1..].iter().take_while(|&&byte| byte == b'\t').count();
                    self.push_soft_break(indent_level + tab_count as u16);
                    length += tab_count;
                }
                _ => {
                    length = self.edited.notation.token_len(text);
                    self.push_token(&text[..length], owner);
                }
            }
            text = &text[length..];
        }
    }

    /// Renders the language's default separator between two children of `parent`.
    pub fn render_separator(&mut self, parent: Term, indent_level: u16) {
        self.render_template_text(self.edited.get_separator(parent), self.edited.get_kind(parent), indent_level);
    }
}

fn get_default_template(kind: Kind) -> Option<&'static str> {
    match kind {
        Kind::NONE => Some(""),
        Kind::FILE | Kind::BODY => Some("$*"),
        _ => None,
    }
}
