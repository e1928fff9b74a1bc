//! Renders a node from its model, which is the node of the rule's fragment that generated it.
//!
//! The tokens, blanks, line breaks and comments between the model's children are reproduced. The fragment's
//! indentation is converted to levels, so that the output uses the indentation step of the edited file.

use bstr::ByteSlice;
use rwc_matcher::ensure_sufficient_stack;
use rwc_matcher::term::{Flags, FragmentNode, Kind, Model, NodeId, Span, Term, Tree};
use rwc_matcher::text::{get_indentation, get_indentation_at};

use super::lists::List;
use super::output_token::Comment;
use super::renderer::Renderer;
use crate::kinds::{CASE, DEFAULT, LABEL, SPECIFIERS};
use crate::print::Position;
use crate::print::apply::Item;
use crate::print::lexer::{Lexeme, lex_span};

/// A larger increase of indentation aligns a continuation line, and is not a nesting level.
const MAX_INDENTATION_STEP: usize = 8;

/// The model that is being rendered.
#[derive(Clone, Copy)]
struct Frame<'a> {
    tree: &'a Tree,
    node: NodeId,
    /// The indentation level of the output line on which the node starts.
    indent_level: u16,
}

impl<'a> Renderer<'_, 'a> {
    /// Renders `term` from its model. Returns false if it has none, or if its children do not fit the model's tokens.
    pub fn try_render_from_fragment(&mut self, term: Term) -> bool {
        let edited = self.edited;
        let Model::Fragment(FragmentNode { tree, node }) = edited.terms().model(term) else { return false };
        let items = edited.get_items(term);
        if edited.terms().text(term).is_some() && items.is_empty() {
            self.push_token(&tree.source()[tree.span(*node)], edited.get_kind(term));
            return true;
        }
        let frame = Frame { tree, node: *node, indent_level: self.get_next_indent_level() };
        let models = tree.children(*node);
        let children = edited.flatten_items(&items);
        if !self.fits_model(term, &children, frame, &models) {
            return false;
        }

        let slot_count = edited.count_slots(term);
        let first = children.first().map_or(term, |&first| first);
        let get_position = |index| Position { parent: term, first, index };
        let mut offset = tree.span(*node).start;
        for index in (0..slot_count).filter(|&index| !edited.is_absent(children[index])) {
            let model = models[index];
            self.render_fragment_text(frame, Span::new(offset, tree.span(model).start));
            if edited.get_kind(children[index]) == Kind::BLOCK && tree.kind(model) != Kind::BLOCK {
                self.keep_brace_on_header_line();
            }
            let is_parenthesized = &|_| tree.flags(model).contains(Flags::PARENTHESISED);
            self.render_slot(&List { is_parenthesized, ..List::new(&items[index..=index], get_position(index)) });
            offset = tree.span(model).end;
        }
        if models.len() > slot_count {
            let start = get_position(slot_count);
            offset = self.render_fragment_list(frame, offset, &models[slot_count..], &items[slot_count..], start);
        }
        self.render_fragment_text(frame, Span::new(offset, tree.span(*node).end));
        true
    }

    /// Returns whether the tokens between `models`, the children of the model, are valid between `children`.
    fn fits_model(&self, term: Term, children: &[Term], Frame { tree, node, .. }: Frame, models: &[NodeId]) -> bool {
        let edited = self.edited;
        if tree.kind(node) != edited.get_kind(term) || models.iter().any(|&model| tree.kind(model) == SPECIFIERS) {
            return false;
        }
        let slot_count = edited.count_slots(term);
        let is_equally_present = |index| edited.is_absent(children[index]) == (tree.kind(models[index]) == Kind::NONE);
        let has_elements = children.len() > slot_count;
        let follows_comma = |element| {
            let prefix = Span::new(tree.span(node).start, tree.outer_span(element).start);
            tree.source()[prefix].trim_ascii_end().ends_with(b",")
        };
        // A list can become empty unless that leaves a dangling comma.
        let fits_list = models.get(slot_count).map_or(!has_elements, |&first| has_elements || !follows_comma(first));
        fits_list && (0..slot_count).all(is_equally_present)
    }

    /// Renders the fragment from `offset` to the end of the variadic children `models`, and returns that end offset.
    fn render_fragment_list(
        &mut self,
        frame: Frame<'a>,
        offset: u32,
        models: &[NodeId],
        items: &[Item],
        start: Position,
    ) -> u32 {
        let edited = self.edited;
        let tree = frame.tree;
        let terms = edited.flatten_items(items);
        let model_indices = self.find_model_indices(tree, models, &terms);
        let is_one_to_one = terms.len() == models.len();
        let is_parenthesized = |index: usize| is_one_to_one && tree.flags(models[index]).contains(Flags::PARENTHESISED);
        let get_span =
            |index: usize| if is_one_to_one { tree.span(models[index]) } else { tree.outer_span(models[index]) };
        let get_gap_before = |index: usize| {
            let start = get_span(index - 1).end;
            Span::new(start, get_span(index).start.max(start))
        };
        // A model that produces no term still contributes the comments before it.
        let push_skipped_comments = |renderer: &mut Self, skipped: std::ops::Range<usize>| {
            skipped.for_each(|index| renderer.push_comments_in(tree, get_gap_before(index)));
        };

        // A one-line block of the fragment is expanded if it receives source statements or replaces a multiline block.
        let is_block = edited.is_statement_list(start.parent) && edited.get_kind(start.parent) != Kind::BODY;
        let is_expanded = is_block
            && self.context.is_multiline
            && !edited.is_line_delimited_block(start.parent)
            && (self.style.has_multiline_empty_block
                || items.iter().any(|&item| edited.get_source_range(item).is_some()));
        self.render_fragment_text(frame, Span::new(offset, get_span(0).start));
        if is_expanded && !self.spacing.has_line_break() {
            self.push_soft_break(frame.indent_level + 1);
        }
        let indent_level = self.get_next_indent_level();
        let is_one_line_block = is_block && !self.spacing.has_line_break() && !edited.is_line_oriented();
        push_skipped_comments(self, 1..model_indices.first().unwrap_or(&0) + 1);

        let mut render_separator = |renderer: &mut Self, index: usize| {
            let previous_model = model_indices[index - 1];
            let next_model = model_indices[index];
            push_skipped_comments(renderer, previous_model + 1..next_model);
            if previous_model < next_model {
                renderer.render_fragment_text(frame, get_gap_before(next_model));
            } else if is_one_line_block {
                renderer.spacing.blanks = b" ";
            } else {
                renderer.render_separator(start.parent, indent_level);
            }
            let follows_label =
                previous_model < next_model && matches!(tree.kind(models[previous_model]), LABEL | CASE | DEFAULT);
            if is_expanded && !renderer.spacing.has_line_break() && !follows_label {
                renderer.push_soft_break(indent_level);
            }
        };
        let has_only_separators = tree.trivia().is_empty() && !(0..terms.len()).any(is_parenthesized);
        let groups: &[usize] = if has_only_separators { &[] } else { &model_indices };
        let list = List { groups, is_parenthesized: &is_parenthesized, ..List::new(items, start) };
        ensure_sufficient_stack(|| self.render_list(&list, &mut render_separator));

        push_skipped_comments(self, model_indices.last().unwrap_or(&0) + 1..models.len());
        if is_expanded {
            self.push_soft_break(frame.indent_level);
        }
        get_span(models.len() - 1).end
    }

    /// Returns, for each of `terms`, the index of the model or the metavariable in `models` that produced it.
    fn find_model_indices(&self, tree: &Tree, models: &[NodeId], terms: &[Term]) -> Vec<usize> {
        if terms.len() == models.len() && !models.iter().any(|&model| tree.kind(model) == Kind::LIST_HOLE) {
            return (0..terms.len()).collect();
        }
        let is_metavariable = |&model: &NodeId| matches!(tree.kind(model), Kind::HOLE | Kind::LIST_HOLE);
        let mut next_index = 0;
        let find_model_index = |&term: &Term| {
            let own_index = match self.edited.terms().model(term) {
                Model::Fragment(own) if std::ptr::eq(&*own.tree, tree) => models.iter().position(|&it| it == own.node),
                _ => None,
            };
            let index = match own_index {
                Some(index) if index >= next_index => index,
                _ if models.get(next_index).is_some_and(is_metavariable) => next_index,
                _ => next_index.saturating_sub(1),
            };
            next_index = index + usize::from(tree.kind(models[index]) != Kind::LIST_HOLE);
            index
        };
        terms.iter().map(find_model_index).collect()
    }

    /// Renders `span` of the fragment, which contains no child of the model.
    fn render_fragment_text(&mut self, frame: Frame<'a>, span: Span) {
        let tree = frame.tree;
        let source = tree.source();
        let mut is_at_line_start = false;
        for lexeme in lex_span(self.edited.notation, tree, span) {
            match lexeme {
                Lexeme::Token(token) if source[token] == *b";" && self.edited.is_line_oriented() => {
                    let is_next_block = |child| tree.kind(child) == Kind::BLOCK && tree.span(child).start == span.end;
                    let opens_block = tree.children_reversed(frame.node).any(is_next_block);
                    self.push_soft_break(frame.indent_level + u16::from(opens_block));
                }
                Lexeme::Token(token) => self.push_token(&source[token], tree.kind(frame.node)),
                Lexeme::Space(space) if is_at_line_start || source[space].contains(&b'\n') => {
                    let line_breaks = source[space].iter().filter(|&&byte| byte == b'\n').count();
                    self.push_fragment_break(frame, space.end, line_breaks as u8);
                }
                Lexeme::Space(_) if self.spacing.has_line_break() => {}
                Lexeme::Space(space) => self.spacing.blanks = &source[space],
                Lexeme::Trivia(trivia) if self.is_printed_trivia(tree, trivia) => {
                    self.spacing.comments.push(Comment::new(tree, trivia));
                }
                Lexeme::Trivia(margin) if source[margin.span].contains(&b'\n') => {
                    self.push_fragment_break(frame, margin.span.end, 1);
                }
                Lexeme::Trivia(_) => {}
            }
            is_at_line_start = matches!(lexeme, Lexeme::Trivia(trivia) if source[trivia.span].ends_with(b"\n"));
        }
    }

    /// Requests up to two `line_breaks`, and indents the next line like the fragment's line that contains `offset`.
    fn push_fragment_break(&mut self, frame: Frame<'a>, offset: u32, line_breaks: u8) {
        let source = frame.tree.source();
        let widths = source.lines().map(|line| get_indentation(line).len());
        let step = widths.filter(|&width| width > 0).min().unwrap_or(1);
        let indentation = get_indentation_at(source, offset);
        let node_width = get_indentation_at(source, frame.tree.span(frame.node).start).len();
        let increase = indentation.len().saturating_sub(node_width);
        let decrease = node_width.saturating_sub(indentation.len());
        let level = frame.indent_level.saturating_sub((decrease / step) as u16);
        if step > MAX_INDENTATION_STEP || !increase.is_multiple_of(step) {
            self.spacing.break_line(level, &indentation[..increase]);
        } else {
            self.spacing.break_line(level + (increase / step) as u16, b"");
        }
        self.spacing.line_breaks = self.spacing.line_breaks.max(line_breaks).min(2);
    }

    /// Keeps an opening brace that the fragment does not contain on the line of its statement's header.
    fn keep_brace_on_header_line(&mut self) {
        if !self.edited.is_line_oriented() && self.spacing.comments.is_empty() {
            self.spacing.line_breaks = 0;
            self.spacing.blanks = b" ";
        }
    }
}
