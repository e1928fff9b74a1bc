//! Renders a declared pragma or clause from its grammar. The blanks around punctuation follow the term's model.

use bstr::ByteSlice;
use rwc_matcher::diagnostics::UnprintableTerm;
use rwc_matcher::pragma::{HEADING_KEY, Step, Take, is_word};
use rwc_matcher::term::{Children, Kind, Model, Term, Tree};

use super::renderer::Renderer;
use crate::pragmas::{Piece, spell};
use crate::print::apply::Item;
use crate::print::{Position, PragmaStyle};

#[derive(Clone, Copy)]
enum PragmaPart<'g> {
    /// A token of the grammar.
    Token(&'g [u8]),
    /// A new item that the grammar lists literally. It is a keyword, even if a rule created it from a string.
    Keyword(&'g [u8]),
    /// A child of one of the pragma's keys.
    Item(Item, Position),
}

/// The parts of a pragma or a clause, in the order of its grammar.
pub struct PragmaText<'g> {
    parts: Vec<PragmaPart<'g>>,
    /// The number of leading parts that form the pragma's name, which an `end` directive repeats.
    name_length: usize,
    /// The result of `get_model_text`.
    model_text: Vec<u8>,
}

impl<'r> Renderer<'r, '_> {
    /// Renders a clause, or a pragma with its code and its `end` directive.
    pub fn render_declared_pragma(&mut self, pragma: Term) {
        let edited = self.edited;
        let indent_level = self.get_next_indent_level();
        let Some(text) = self.render_pragma_header(pragma) else { return };
        if matches!(edited.get_kind(pragma), Kind::CLAUSE | Kind::STANDALONE) {
            return;
        }
        let style = self.get_pragma_style(pragma);
        let has_end = edited.has_end_directive(pragma, self.context.node);
        let children = edited.terms().children(pragma);
        let code_index = children.len() - 1;
        let code = children[code_index];
        let is_empty_block = edited.get_kind(code) == Kind::BLOCK && edited.terms().children(code).is_empty();
        if !(edited.is_absent(code) || (has_end && is_empty_block)) {
            self.break_after_pragma(style, indent_level);
            let position = Position { parent: pragma, first: children[0], index: code_index };
            self.render_child(edited.get_item_per_child(pragma)[code_index], position);
        }
        if has_end {
            self.break_after_pragma(style, indent_level);
            self.render_directive(style, &self.get_end_directive_parts(&text), &text.model_text);
        }
    }

    /// Renders a clause, or the opening directive of a pragma. Returns `None` after recording an error.
    pub fn render_pragma_header(&mut self, pragma: Term) -> Option<PragmaText<'r>> {
        let edited = self.edited;
        let Some(text) = self.generate_pragma_text(pragma) else {
            self.error = Some(self.describe_grammar_mismatch(pragma));
            return None;
        };
        self.push_model_comments(pragma);
        if edited.get_kind(pragma) == Kind::CLAUSE {
            self.render_pragma_parts(&text.parts, &text.model_text);
        } else {
            let has_end = edited.has_end_directive(pragma, self.context.node);
            let parts: Vec<_> = text.parts.iter().copied().filter(|part| !(has_end && self.is_closing(part))).collect();
            self.render_directive(self.get_pragma_style(pragma), &parts, &text.model_text);
        }
        Some(text)
    }

    fn get_pragma_style(&self, pragma: Term) -> PragmaStyle {
        self.edited.notation.get_pragma_style(self.edited.document, self.context.node, pragma)
    }

    /// Returns whether `part` is a clause of the `end` directive.
    fn is_closing(&self, part: &PragmaPart) -> bool {
        let is_closing = |&term: &Term| self.edited.is_closing(term);
        matches!(part, PragmaPart::Item(item, _) if self.edited.get_item_terms(item).iter().any(is_closing))
    }

    fn get_end_directive_parts(&self, text: &PragmaText<'r>) -> Vec<PragmaPart<'r>> {
        let terms = self.edited.terms();
        // The name is rendered as tokens, because reused text would be aligned with the opening directive.
        let convert_to_token = |part: &PragmaPart<'r>| match *part {
            PragmaPart::Item(_, position) => {
                PragmaPart::Token(terms.text(terms.children(position.parent)[position.index]).unwrap_or_default())
            }
            token => token,
        };
        let (closing, opening): (Vec<PragmaPart>, Vec<_>) = text.parts.iter().partition(|part| self.is_closing(part));
        let mut parts: Vec<_> = opening[..text.name_length].iter().map(convert_to_token).collect();
        parts.insert(1, PragmaPart::Token(b"end"));
        parts.extend(closing);
        parts
    }

    /// Returns `None` if the grammar of `pragma` cannot produce its keys.
    fn generate_pragma_text(&self, pragma: Term) -> Option<PragmaText<'r>> {
        let edited = self.edited;
        let terms = edited.terms();
        let (grammar, definition) = edited.notation.pragmas()?.named(terms.text(pragma)?)?;
        let mut keys = terms.children(pragma);
        if definition.role.takes_code() {
            keys.pop();
        }
        let key_names = keys.iter().map(|&key| terms.text(key).filter(|_| terms.kind(key) == Kind::KEY));
        if !key_names.eq(definition.keys.iter().map(|name| Some(name.as_bytes()))) {
            return None;
        }
        let values: Vec<Children> = keys.iter().map(|&key| terms.children(key)).collect();
        let items: Vec<Vec<Item>> = keys.iter().map(|&key| edited.get_item_per_child(key)).collect();
        let model_text = get_model_text(terms.model(pragma), edited.tree());
        let is_in_model = |word: &[u8]| {
            let mut model_words = model_text.split(|&byte| !is_word(&[byte]) && !byte.is_ascii_digit());
            model_words.any(|model_word| model_word.eq_ignore_ascii_case(word))
        };
        let pieces = spell((grammar, definition), terms, &values, &is_in_model)?;

        let prefix_length = definition.leads.iter().map(Vec::len).min().unwrap_or(0);
        let is_name =
            |piece: &&Piece| matches!(**piece, Piece::Item { key, .. } if *definition.keys[key] == *HEADING_KEY);
        let name_length = prefix_length + pieces[prefix_length..].iter().take_while(is_name).count();
        let convert_piece = |piece| match piece {
            Piece::Token(text) => PragmaPart::Token(text),
            Piece::Item { key, index, is_quoted } => match items[key][index] {
                Item::Term(word) if is_quoted && word.source().is_none() => {
                    PragmaPart::Keyword(terms.text(word).unwrap_or_default())
                }
                item => PragmaPart::Item(item, Position { parent: keys[key], first: values[key][0], index }),
            },
        };
        Some(PragmaText { parts: pieces.into_iter().map(convert_piece).collect(), name_length, model_text })
    }

    fn render_directive(&mut self, style: PragmaStyle, parts: &[PragmaPart], model_text: &[u8]) {
        if style == PragmaStyle::Operator {
            self.render_template_text("_Pragma(", Kind::NONE, 0);
            self.push_punctuation(b"\"");
            self.render_pragma_parts(parts, model_text);
            self.push_punctuation(b"\")");
            return;
        }
        self.spacing.before_directive = true;
        let was_in_directive = std::mem::replace(&mut self.context.in_directive, true);
        let remaining_parts = match (style, parts) {
            (PragmaStyle::Sentinel, [sentinel, rest @ ..]) => {
                self.push_token([b"!$", self.get_head_text(sentinel)].concat(), Kind::NONE);
                rest
            }
            _ => {
                self.render_template_text("#pragma", Kind::NONE, 0);
                parts
            }
        };
        if !remaining_parts.is_empty() {
            self.spacing.blanks = b" ";
        }
        self.render_pragma_parts(remaining_parts, model_text);
        self.context.in_directive = was_in_directive;
        self.spacing.after_directive = true;
    }

    fn break_after_pragma(&mut self, style: PragmaStyle, indent_level: u16) {
        self.context.is_multiline |= style != PragmaStyle::Operator;
        self.push_soft_break(indent_level);
        self.spacing.between_statements = true;
    }

    fn render_pragma_parts(&mut self, parts: &[PragmaPart], model_text: &[u8]) {
        for (index, part) in parts.iter().enumerate() {
            if index > 0 {
                let left = get_punctuation(&parts[index - 1]);
                let right = if self.starts_with_parenthesis(part) { Some(&b"("[..]) } else { get_punctuation(part) };
                if needs_blank_between(left, right, model_text) {
                    self.spacing.blanks = b" ";
                }
            }
            match *part {
                PragmaPart::Token(text) | PragmaPart::Keyword(text) => self.push_token(text.to_vec(), Kind::NONE),
                PragmaPart::Item(item, position) => self.render_child(item, position),
            }
        }
    }

    /// Returns whether `part` is a clause whose grammar starts with `(`.
    fn starts_with_parenthesis(&self, part: &PragmaPart) -> bool {
        let (PragmaPart::Item(..), Some(pragmas)) = (part, self.edited.notation.pragmas()) else { return false };
        let Some((grammar, clause)) = pragmas.named(self.get_head_text(part)) else { return false };
        matches!(grammar.step(clause.start), Step::Take { what: Take::Token(text), .. } if **text == *b"(")
    }

    fn get_head_text<'p>(&'p self, part: &PragmaPart<'p>) -> &'p [u8] {
        match part {
            PragmaPart::Token(text) | PragmaPart::Keyword(text) => text,
            PragmaPart::Item(item, _) => self
                .edited
                .get_item_terms(item)
                .first()
                .and_then(|&term| self.edited.terms().text(term))
                .unwrap_or_default(),
        }
    }

    fn describe_grammar_mismatch(&self, pragma: Term) -> UnprintableTerm {
        let terms = self.edited.terms();
        let name = terms.text(pragma).unwrap_or_default().as_bstr();
        let keys = terms.children(pragma).into_iter().filter(|&key| terms.kind(key) == Kind::KEY);
        let keys: Vec<_> = keys.map(|key| terms.display(key)).collect();
        UnprintableTerm::PragmaGrammar { pragma: name.to_string(), term: keys.join(", ") }
    }
}

fn get_punctuation<'p>(part: &PragmaPart<'p>) -> Option<&'p [u8]> {
    match *part {
        PragmaPart::Token(text) if !text[0].is_ascii_alphanumeric() && !is_word(text) => Some(text),
        _ => None,
    }
}

/// Returns whether a blank separates two parts. `left` and `right` are `None` for a part that is not punctuation.
fn needs_blank_between(left: Option<&[u8]>, right: Option<&[u8]>, model_text: &[u8]) -> bool {
    let is_blank_in_model = |token: &[u8], distance: isize| {
        let index = model_text.find(token)?.checked_add_signed(distance)?;
        Some(model_text.get(index)?.is_ascii_whitespace())
    };
    match (left, right) {
        (Some(b"(" | b"["), _) | (_, Some(b")" | b"]" | b",")) => false,
        (None | Some(b")"), None) => true,
        (Some(left), _) => is_blank_in_model(left, left.len() as isize).unwrap_or(matches!(left, b"," | b":" | b"=")),
        (None, Some(right)) => is_blank_in_model(right, -1).unwrap_or(right == b"="),
    }
}

/// Returns the text of `model` up to the code that it annotates, with a `?` in place of each item.
fn get_model_text(model: Model, source_tree: &Tree) -> Vec<u8> {
    let (tree, node) = match model {
        Model::Plain => return Vec::new(),
        Model::Source(node) => (source_tree, node),
        Model::Fragment(model) => (&*model.tree, model.node),
    };
    let (keys, code): (Vec<_>, Vec<_>) = tree.children_reversed(node).partition(|&child| tree.kind(child) == Kind::KEY);
    let end = code.first().map_or(tree.span(node).end, |&code| tree.span(code).start);
    let items = keys.iter().flat_map(|&key| tree.children_reversed(key));
    let mut item_spans: Vec<_> = items.map(|item| tree.outer_span(item)).filter(|span| span.end <= end).collect();
    item_spans.sort_unstable();
    let mut text = Vec::new();
    let mut offset = tree.span(node).start as usize;
    for span in item_spans {
        text.extend_from_slice(&tree.source()[offset..offset.max(span.start as usize)]);
        text.push(b'?');
        offset = offset.max(span.end as usize);
    }
    text.extend_from_slice(&tree.source()[offset..offset.max(end as usize)]);
    text
}
