//! Assigns each comment of the original text to a boundary.
//!
//! A comment follows the reused source or the reordered statement that it is adjacent to. Any other comment remains
//! between the same tokens as before.

use rustc_hash::FxHashMap;
use rwc_matcher::term::Span;
use rwc_matcher::text::{ends_line, skip_blanks};

use super::aligner::Aligner;
use super::alignment::{Attachment, KeptGap, MovedComment, TokenPairing, find_boundary_of_gap};
use crate::print::conditionals::has_directive;

const SEPARATORS: &[&[u8]] = &[b",", b";"];

/// The position of a comment in the original text.
#[derive(Clone, Copy)]
struct CommentPosition {
    gap: usize,
    /// Whether the comment starts on the line of the previous token.
    is_trailing: bool,
    ends_line: bool,
}

impl Aligner<'_, '_> {
    /// Returns the comments that leave their gap, in source order.
    pub(super) fn find_moved_comments(&self, pairing: &TokenPairing, kept_gaps: &[KeptGap]) -> Vec<MovedComment> {
        let source = self.tree.source();
        let destinations = self.map_reused_tokens(pairing);
        let reordering = self.detect_reordering().unwrap_or_default();
        let mut moved_comments = Vec::new();
        // This is the boundary after the most recent paired token.
        let mut current_boundary = 0;
        for gap in 0..=self.old.tokens.len() {
            if let Some(new_index) = gap.checked_sub(1).and_then(|previous| pairing.new_indices[previous]) {
                current_boundary = new_index + 1;
            }
            let span = self.old.get_gap(gap);
            if has_directive(self.tree, span) {
                continue;
            }
            let kept_boundary = find_boundary_of_gap(kept_gaps, gap);
            let mut is_trailing = gap > 0;
            let mut scanned_end = span.start;
            for &trivia in self.tree.trivia_in(span).iter().filter(|trivia| trivia.kind.is_comment()) {
                is_trailing &= !source[Span::new(scanned_end, trivia.span.start)].contains(&b'\n');
                scanned_end = trivia.span.start;
                let is_continued = source[skip_blanks(source, trivia.span.end) as usize..].starts_with(b"\\");
                let ends_line = is_continued || ends_line(source, trivia.span.end);
                let position = CommentPosition { gap, is_trailing, ends_line };
                let (boundary, attachment) = self.attach_to_reused(position, &destinations).unwrap_or_else(|| {
                    let statement_edges = if is_trailing { &reordering.ends } else { &reordering.starts };
                    let boundary = match statement_edges.get(&gap) {
                        Some(&boundary) => boundary,
                        None if self.old.is_between_statements(gap) => {
                            self.find_statement_boundary(position, current_boundary, pairing)
                        }
                        None => kept_boundary.unwrap_or(current_boundary),
                    };
                    (boundary, if is_trailing { Attachment::PreviousToken } else { Attachment::NextToken })
                });
                if kept_boundary != Some(boundary) {
                    moved_comments.push(MovedComment { boundary, trivia, attachment });
                }
            }
        }
        moved_comments
    }

    /// Maps the old index of each reused token to its new index: that of its paired copy, or else of its first copy.
    fn map_reused_tokens(&self, pairing: &TokenPairing) -> FxHashMap<usize, usize> {
        let mut destinations = FxHashMap::default();
        for new_index in 0..self.new.tokens.len() {
            if let Some(old_index) = self.find_reused_token(new_index) {
                let paired = pairing.new_indices[old_index].filter(|&paired| pairing.is_unchanged[paired]);
                destinations.entry(old_index).or_insert(paired.unwrap_or(new_index));
            }
        }
        destinations
    }

    /// Returns the boundary and the attachment of a comment that is adjacent to reused source.
    fn attach_to_reused(
        &self,
        CommentPosition { gap, is_trailing, ends_line }: CommentPosition,
        destinations: &FxHashMap<usize, usize>,
    ) -> Option<(usize, Attachment)> {
        if is_trailing {
            let find_preceding = |distance| destinations.get(&gap.checked_sub(distance)?).copied();
            let is_in_statement = !self.old.is_between_statements(gap);
            if let Some(new_index) = find_preceding(1) {
                let attachment = if is_in_statement { Attachment::PreviousOperand } else { Attachment::PreviousToken };
                return Some((new_index + 1, attachment));
            }
            // In `a, // comment`, punctuation separates the comment from its operand.
            let operand = if gap == self.old.tokens.len() && self.old.ends_with_operand_comment {
                (2..=gap).find_map(find_preceding)
            } else {
                find_preceding(2).filter(|_| ends_line && is_in_statement && self.old.is_token_in(gap - 1, SEPARATORS))
            };
            if let Some(new_index) = operand {
                let separator_count = usize::from(self.new.is_token_in(new_index + 1, SEPARATORS));
                return Some((new_index + 1 + separator_count, Attachment::PreviousOperand));
            }
            if ends_line {
                return None;
            }
        }
        Some((*destinations.get(&gap)?, Attachment::NextToken))
    }

    /// Returns a boundary between statements, from `start` on: the one before the statement that the comment precedes,
    /// or else the first one.
    fn find_statement_boundary(&self, position: CommentPosition, start: usize, pairing: &TokenPairing) -> usize {
        let last_boundary = self.new.tokens.len();
        let is_between_statements =
            |&boundary: &usize| boundary == 0 || self.new.get_spacing(boundary).between_statements;
        let next_token = pairing.new_indices.get(position.gap).copied().flatten().filter(|_| !position.is_trailing);
        next_token
            .and_then(|next| (start..=next).rfind(is_between_statements))
            .or_else(|| (start..last_boundary).find(is_between_statements))
            .unwrap_or(last_boundary)
    }
}
