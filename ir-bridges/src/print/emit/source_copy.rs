//! Copies source text to the output.
//!
//! A span is normally copied as a whole. It is copied line by line if it must be reindented, or if deferred comments
//! must be written at its first line ending.

use bstr::ByteSlice;
use rwc_matcher::term::{Span, Trivia, TriviaKind};
use rwc_matcher::text::{ends_line, is_word_byte, skip_blanks, skip_blanks_back};

use super::output::Output;
use super::pragma_text::escape_pragma_string;
use crate::print::render::Comment;

impl Output<'_, '_> {
    pub fn copy_source(&mut self, mut span: Span) {
        let tree = self.get_tree();
        let source = tree.source();
        if self.escapes_source {
            return self.write_token(&escape_pragma_string(&source[span]));
        }
        if self.pending_line_break.is_some() && !span.is_empty() {
            let start = skip_blanks(source, span.start);
            let is_comment = tree.trivia_in(Span::new(start, start + 1)).iter().any(|trivia| trivia.kind.is_comment());
            if is_comment || ends_line(source, start) {
                // The source has no more code on this line, so it provides the line break.
                self.pending_line_break = None;
            } else {
                span.start = start.min(span.end);
            }
        }
        if span.is_empty() {
            return;
        }
        self.prepare_for_code(&source[span]);
        while self.shift.from != self.shift.to || !self.deferred_comments.is_empty() {
            let Some(distance) = source[span].find_byte(b'\n') else { break };
            span.start = self.copy_line(span, span.start + distance as u32);
        }
        self.copy_verbatim(span);
    }

    /// Copies `span` up to the line feed at `newline`, and indents the next line. Returns the offset to continue at.
    fn copy_line(&mut self, span: Span, newline: u32) -> u32 {
        let source = self.get_tree().source();
        let has_carriage_return = source[Span::new(span.start, newline)].ends_with(b"\r");
        let line = Span::new(span.start, newline - u32::from(has_carriage_return));
        let next_line = newline + 1;
        if source[..line.end as usize].ends_with(b"\\") {
            // A comment cannot end a spliced line, and the indentation of the next line can be significant.
            self.copy_verbatim(Span::new(span.start, next_line));
            return next_line;
        }
        self.copy_line_with_comments(line, next_line);
        self.copy_verbatim(Span::new(line.end, next_line));
        let is_code = !ends_line(source, next_line) && source[next_line as usize] != b'#';
        if is_code && source[Span::new(next_line, span.end)].starts_with(&self.shift.from) {
            self.buffer.append(&self.shift.to);
            return next_line + self.shift.from.len() as u32;
        }
        next_line
    }

    /// Copies `line`, which excludes the line ending, and writes the deferred comments at its end.
    fn copy_line_with_comments(&mut self, line: Span, next_line: u32) {
        let tree = self.get_tree();
        let last_trivia = tree.trivia_in(line).last();
        if let Some(&comment) = last_trivia.filter(|trivia| self.follows_deferred_comments(trivia, line.end)) {
            let code_end = skip_blanks_back(tree.source(), comment.span.start).max(line.start);
            self.copy_verbatim(Span::new(line.start, code_end));
            self.deferred_comments.push(Comment::new(tree, comment));
            return self.flush_comments();
        }
        self.copy_verbatim(line);
        if last_trivia.is_some_and(|trivia| trivia.span.end > next_line) {
            // The line ends inside a multiline comment.
            return;
        }
        if let Some(first) = self.deferred_comments.first_mut() {
            first.starts_line |= last_trivia.is_some_and(|trivia| trivia.kind == TriviaKind::LineComment);
        }
        self.flush_comments();
    }

    /// Returns whether `trivia` is a comment that ends at `line_end` and follows all deferred comments in the source.
    fn follows_deferred_comments(&self, trivia: &Trivia, line_end: u32) -> bool {
        let preceding_source = self.get_tree().source()[..trivia.span.start as usize].as_ptr_range();
        trivia.kind.is_comment()
            && trivia.span.end == line_end
            && !self.deferred_comments.is_empty()
            && self.deferred_comments.iter().all(|deferred| preceding_source.contains(&deferred.text.as_ptr()))
    }

    fn copy_verbatim(&mut self, span: Span) {
        if span.is_empty() {
            return;
        }
        self.buffer.append_source(span);
        let text = &self.get_tree().source()[span];
        let word_length = text.iter().rev().take_while(|&&byte| is_word_byte(byte)).count();
        let token_start = self.buffer.as_bytes().len() - word_length.max(1);
        self.last_token_start = (!text.ends_with(b"*/")).then_some(token_start);
    }
}
