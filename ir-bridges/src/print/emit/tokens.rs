//! Writes the aligned tokens of a region, and reindents the statements that it reuses.

use rwc_matcher::edit::NodeRange;
use rwc_matcher::pragma::code_under;
use rwc_matcher::term::{Kind, NodeId, Span};
use rwc_matcher::text::starts_line;

use super::layout::Layout;
use super::output::IndentationShift;
use super::writer::Writer;
use crate::print::lexer::lex_tokens;
use crate::print::render::{Content, ReusedSource, Token};

impl<'a> Writer<'_, 'a> {
    /// Writes the tokens and the boundaries of `layout`. Returns whether they differ from the original text.
    pub(super) fn write_tokens(&mut self, layout: &Layout<'_, 'a>) -> bool {
        let edited = self.edited;
        let mut is_changed = !layout.is_identity();
        let mut statement_indentation = layout.base_indentation.to_vec();
        for (index, token) in layout.new.tokens.iter().enumerate() {
            self.write_boundary(layout, index);
            if let Some(indentation) = self.find_statement_indentation(layout, index) {
                statement_indentation = indentation;
            }
            let sentinel_source = token.sentinel_source;
            match &token.content {
                Content::Parenthesis(parenthesis) => self.output.write_token(&[*parenthesis]),
                Content::Reused(reused) => self.write_reused(reused, &statement_indentation),
                Content::Token(token) => match layout.find_unchanged_token(index) {
                    Some(old) if self.keeps_spelling(token, old.span) => self.output.copy_source(old.span),
                    _ => {
                        is_changed = true;
                        self.output.write_token(&edited.notation.adapt_token(
                            edited.document,
                            token.owner,
                            &token.text,
                        ));
                        self.output.record_sentinel_source(sentinel_source);
                    }
                },
            }
        }
        self.write_boundary(layout, layout.new.tokens.len());
        is_changed
    }

    /// Returns the indentation of the statement that the token at `index` starts on a new line, if it starts one.
    fn find_statement_indentation(&self, layout: &Layout, index: usize) -> Option<Vec<u8>> {
        let token = &layout.new.tokens[index];
        if token.spacing.before_directive {
            // The indentation of a directive does not apply to the code that follows it.
            let keeps_depth = layout.find_unchanged_token(index).is_some_and(|old| old.depth == token.depth);
            return Some(match token.as_reused() {
                Some(reused) if keeps_depth => self.get_shifted_indentation(self.find_indentation_reference(reused)),
                _ => self.compute_indentation(layout, &token.spacing),
            });
        }
        let is_block = token.as_reused().is_some_and(|reused| self.is_block(reused));
        let starts_statement = token.spacing.between_statements || is_block;
        (starts_statement && self.output.is_line_blank()).then(|| self.output.get_line_indentation())
    }

    fn write_reused(&mut self, reused: &ReusedSource, statement_indentation: &[u8]) {
        let source = self.edited.tree().source();
        let outer_shift = self.output.shift.clone();
        if reused.is_statement {
            self.report.reused_statements.push(reused.span);
            let reference = self.find_indentation_reference(reused);
            let is_closing_brace = reference + 1 == reused.span.end;
            if is_closing_brace || starts_line(source, reference) || self.output.is_line_blank() {
                let from = self.get_source_indentation(reference);
                self.output.shift = IndentationShift { from, to: statement_indentation.to_vec() };
            }
        }
        let needs_escaping = !reused.is_statement
            && self.output.is_in_pragma_string()
            && source[reused.span].iter().any(|byte| matches!(byte, b'"' | b'\\'));
        let outer_escapes_source = std::mem::replace(&mut self.output.escapes_source, needs_escaping);
        self.write_span(reused.span, &reused.regions);
        self.output.escapes_source = outer_escapes_source;
        self.output.shift = outer_shift;
    }

    /// Returns an offset in the line that has the original indentation of a reused statement. For a block, that is the
    /// last line, because the first line can be a continuation line of the block's header.
    fn find_indentation_reference(&self, reused: &ReusedSource) -> u32 {
        let tree = self.edited.tree();
        if self.is_block(reused) && tree.source()[reused.span].ends_with(b"}") {
            return reused.span.end - 1;
        }
        self.find_first_code(reused.range).map_or(reused.span.start, |node| tree.span(node).start)
    }

    /// Returns the first node of `range` that is not a directive, without the pragmas that annotate it.
    pub(super) fn find_first_code(&self, range: NodeRange) -> Option<NodeId> {
        let tree = self.edited.tree();
        let node = range.nodes(tree).find(|&node| !self.edited.is_directive(node.into()))?;
        Some(code_under(tree, node))
    }

    fn is_block(&self, reused: &ReusedSource) -> bool {
        self.edited.tree().kind(reused.range.first) == Kind::BLOCK
    }

    /// Returns whether `token` keeps the spelling of the equivalent source token `old`. A rule changes the spelling by
    /// using one in its result that differs from those in its pattern.
    fn keeps_spelling(&self, token: &Token, old: Span) -> bool {
        let notation = self.edited.notation;
        if self.edited.tree().source()[old] == *token.text {
            return true;
        }
        let canonical = notation.canonicalize_token(&token.text);
        let arms = self.current_edit.into_iter().flat_map(|edit| &self.edited.edits[edit].arms);
        let mut pattern_spellings = arms
            .flat_map(|arm| &arm.pattern_fragments)
            .flat_map(|tree| lex_tokens(notation, tree, tree.span(tree.root())).map(|span| &tree.source()[span]))
            .filter(|spelling| notation.canonicalize_token(spelling) == canonical)
            .peekable();
        pattern_spellings.peek().is_none() || pattern_spellings.any(|spelling| *spelling == *token.text)
    }
}
