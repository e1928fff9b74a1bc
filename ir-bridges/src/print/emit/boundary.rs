//! Writes the trivia at a boundary between two tokens.
//!
//! The order is: the comments of the previous token, the kept gaps or else the rendered spacing, and the comments of
//! the next token.

use rwc_matcher::term::{Span, TriviaKind};
use rwc_matcher::text::{ends_line, find_line_start, find_next_line, skip_blanks, skip_blanks_back, starts_line};

use super::layout::Layout;
use super::writer::Writer;
use crate::print::BreakContext;
use crate::print::align::Attachment;
use crate::print::conditionals::has_directive;
use crate::print::render::{Comment, OutputToken, Spacing};

/// The indentation of the continuation lines of a wrapped `#pragma`, relative to its first line.
const PRAGMA_CONTINUATION_INDENT: &[u8] = b"    ";

impl<'a> Writer<'_, 'a> {
    pub(super) fn write_boundary(&mut self, layout: &Layout<'_, 'a>, boundary: usize) {
        let spacing = layout.new.get_spacing(boundary);
        let context = BreakContext {
            in_statement: !spacing.between_statements && boundary > 0,
            in_directive: spacing.in_directive,
        };
        let (trailing_comments, leading_comments) = self.partition_comments(layout, boundary);
        if spacing.after_directive || (boundary > 0 && self.ends_with_directive(&layout.new.tokens[boundary - 1])) {
            self.output.require_line_break(self.compute_indentation(layout, spacing));
        }
        for comment in trailing_comments {
            self.write_trailing_comment(comment, context, layout.base_indentation);
        }
        for kept in layout.alignment.get_kept_gaps(boundary) {
            self.write_kept_gap(layout, layout.old.get_gap(kept.gap));
        }
        self.write_whitespace(layout, boundary, context);
        for comment in leading_comments {
            self.write_leading_comment(comment, context);
        }
        if let Some(next) = layout.new.tokens.get(boundary).filter(|_| spacing.before_directive) {
            let indentation = match next.as_reused() {
                Some(reused) => self.get_source_indentation(reused.span.start),
                None if self.output.is_line_blank() => self.output.get_line_indentation(),
                None => self.compute_indentation(layout, spacing),
            };
            self.output.start_line(BreakContext::default(), &indentation);
        }
    }

    /// Returns the moved and the rendered comments at `boundary`, as those of the previous and of the next token.
    fn partition_comments(&self, layout: &Layout<'_, 'a>, boundary: usize) -> (Vec<Comment<'a>>, Vec<Comment<'a>>) {
        let spacing = layout.new.get_spacing(boundary);
        let mut trailing = Vec::new();
        let mut leading = Vec::new();
        let mut add_comment = |comment, attachment| {
            let is_trailing =
                boundary == layout.new.tokens.len() || (attachment != Attachment::NextToken && boundary > 0);
            if is_trailing { trailing.push(comment) } else { leading.push(comment) }
        };
        for moved in layout.alignment.get_moved_comments(boundary) {
            add_comment(Comment::new(self.edited.tree(), moved.trivia), moved.attachment);
        }
        for &comment in &spacing.comments {
            let follows_code = !comment.starts_line && comment.kind != TriviaKind::Margin;
            let is_trailing = follows_code && (comment.ends_line || spacing.between_statements || spacing.is_empty());
            let attachment = if is_trailing { Attachment::PreviousToken } else { Attachment::NextToken };
            add_comment(Comment { in_first_column: false, ..comment }, attachment);
        }
        (trailing, leading)
    }

    /// Writes the rendered spacing at `boundary`, or corrects the whitespace of the gaps that were kept there.
    fn write_whitespace(&mut self, layout: &Layout, boundary: usize, context: BreakContext) {
        let spacing = layout.new.get_spacing(boundary);
        let has_kept_gap = !layout.alignment.get_kept_gaps(boundary).is_empty();
        let needs_break = !has_kept_gap && spacing.has_line_break() && boundary < layout.new.tokens.len();
        if needs_break || (self.needs_reindentation(layout, boundary) && self.output.is_line_blank()) {
            self.output.start_line(context, &self.compute_indentation(layout, spacing));
            if spacing.line_breaks > 1 && !has_kept_gap && !context.in_directive {
                self.output.insert_empty_line();
            }
        } else if self.needs_break_after_operand(layout, boundary) {
            let continuation = Spacing { indent_level: spacing.indent_level + 1, ..Spacing::default() };
            self.output.start_line(context, &self.compute_indentation(layout, &continuation));
        } else if !has_kept_gap && !spacing.blanks.is_empty() {
            let compute_width = || " ".len() + layout.compute_unbroken_width(boundary) + " \\".len();
            if context.in_directive
                && let Some(indentation) = self.output.find_overlong_pragma(compute_width())
            {
                self.output.start_line(context, &[indentation, PRAGMA_CONTINUATION_INDENT].concat());
            } else {
                self.output.write_blanks(spacing.blanks);
            }
        }
    }

    /// Returns whether the copied indentation at `boundary` belongs to other code than the next token.
    fn needs_reindentation(&self, layout: &Layout, boundary: usize) -> bool {
        let Some(next) = layout.new.tokens.get(boundary) else { return false };
        let spacing = &next.spacing;
        let Some(kept) = layout.alignment.get_kept_gaps(boundary).last() else {
            // The region can start with an `#if` line, whose indentation does not apply to code.
            return boundary == 0 && !spacing.before_directive;
        };
        if !spacing.has_line_break() {
            return false;
        }
        if spacing.between_statements {
            let changes_depth = layout.old.tokens.get(kept.gap).is_some_and(|old| old.depth != next.depth);
            return changes_depth && !spacing.before_directive;
        }
        let is_unpaired = layout.alignment.pairing.old_indices[boundary].is_none();
        is_unpaired && has_directive(self.edited.tree(), layout.old.get_gap(kept.gap))
    }

    /// Returns whether, without a line break, another operand would come between an operand and its line comment.
    fn needs_break_after_operand(&self, layout: &Layout, boundary: usize) -> bool {
        let mut comments = layout.alignment.get_moved_comments(boundary).iter();
        let has_operand_comment = comments.any(|moved| {
            moved.attachment == Attachment::PreviousOperand && moved.trivia.kind == TriviaKind::LineComment
        });
        has_operand_comment
            && !layout.new.get_spacing(boundary).in_directive
            && layout.has_operand_on_line(self.edited.tree(), boundary)
    }

    /// Returns whether `token` is reused source that was extended over an `#endif`.
    fn ends_with_directive(&self, token: &OutputToken) -> bool {
        token.as_reused().is_some_and(|reused| reused.span.end > self.edited.tree().outer_span(reused.range.last).end)
    }

    /// Copies `gap` without the comments that have moved.
    fn write_kept_gap(&mut self, layout: &Layout, gap: Span) {
        let tree = self.edited.tree();
        let trivia = tree.trivia_in(gap);
        if trivia.first().is_some_and(|first| first.kind.is_directive() && first.span.start == gap.start) {
            self.output.start_line(BreakContext::default(), &self.get_source_indentation(gap.start));
        }
        let mut offset = gap.start;
        for comment in trivia.iter().filter(|trivia| layout.alignment.is_moved_comment(trivia.span.start)) {
            let removed = compute_removed_span(tree.source(), layout, comment.span, offset, gap.end);
            self.output.copy_source(Span::new(offset, removed.start.max(offset)));
            offset = removed.end;
        }
        self.output.copy_source(Span::new(offset.min(gap.end), gap.end));
        if trivia.last().is_some_and(|last| last.kind.is_directive() && last.span.end == gap.end) {
            self.output.require_line_break(layout.base_indentation.to_vec());
        }
    }

    fn write_trailing_comment(&mut self, comment: Comment<'a>, context: BreakContext, indentation: &[u8]) {
        let is_inline = comment.kind == TriviaKind::BlockComment && !(comment.starts_line && comment.ends_line);
        if is_inline || (self.requires_inline_comments(context) && comment.kind.is_comment()) {
            self.output.write_blanks(b" ");
            self.write_inline_comment(comment, context);
        } else {
            self.output.deferred_comments.push(comment);
            if comment.kind.is_directive() {
                self.output.require_line_break(indentation.to_vec());
            }
        }
    }

    fn write_leading_comment(&mut self, comment: Comment<'a>, context: BreakContext) {
        let is_directive = comment.kind.is_directive();
        let gets_own_line = is_directive || (comment.ends_line && !context.in_directive && self.output.is_line_blank());
        let is_inline = matches!(comment.kind, TriviaKind::BlockComment | TriviaKind::Margin);
        if gets_own_line {
            let indentation = self.output.get_line_indentation();
            let in_first_column = comment.in_first_column || is_directive;
            self.output.start_line(BreakContext::default(), if in_first_column { b"" } else { &indentation });
            self.output.write_comment(comment.text);
            self.output.start_line(BreakContext { in_directive: false, ..context }, &indentation);
        } else if is_inline || self.requires_inline_comments(context) {
            self.write_inline_comment(comment, context);
            self.output.write_blanks(b" ");
        } else {
            self.output.deferred_comments.push(Comment { starts_line: false, ..comment });
        }
    }

    /// A continued line of a C directive cannot end with a line comment, while that of a Fortran directive can.
    fn requires_inline_comments(&self, context: BreakContext) -> bool {
        context.in_directive && !self.edited.is_line_oriented()
    }

    fn write_inline_comment(&mut self, comment: Comment, context: BreakContext) {
        let converted =
            if context.in_directive { self.edited.notation.convert_comment_for_directive(comment.text) } else { None };
        self.output.write_token(converted.as_deref().unwrap_or(comment.text));
    }
}

/// Returns the span of a moved `comment` with the whitespace that is removed with it. The gap that contains the
/// comment has been written up to `written_end`, and ends at `gap_end`.
fn compute_removed_span(source: &[u8], layout: &Layout, comment: Span, written_end: u32, gap_end: u32) -> Span {
    let Span { start, end } = comment;
    let blanks_start = skip_blanks_back(source, start);
    let blanks_end = skip_blanks(source, end);
    let has_own_lines = starts_line(source, start) && ends_line(source, end);
    if has_own_lines && find_line_start(source, start) > written_end {
        let line_ending_length = if source[..blanks_start as usize].ends_with(b"\r\n") { 2 } else { 1 };
        Span::new(blanks_start - line_ending_length, end)
    } else if has_own_lines && end < gap_end {
        // The region starts with the comment, so the indentation of its line has already been written.
        Span::new(start, skip_blanks(source, find_next_line(source, end)).min(gap_end))
    } else if ends_line(source, end) || end == gap_end || layout.alignment.is_moved_comment(blanks_end) {
        Span::new(blanks_start, end)
    } else {
        Span::new(start, blanks_end)
    }
}
