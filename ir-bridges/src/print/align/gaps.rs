//! Selects the original gaps that are copied to the output.
//!
//! Each boundary has two candidates: the gap after the token paired with its left neighbor, and the gap before the
//! token paired with its right neighbor. If they are the same gap, it is kept. Otherwise, a gap with a directive is
//! kept, or else a gap that provides a line break or the padding of a bracket.

use rwc_matcher::text::is_blank;

use super::aligner::{Aligner, CLOSING_BRACKETS, OPENING_BRACKETS};
use super::alignment::{KeptGap, TokenPairing};
use super::directives::InitialBranch;
use crate::print::conditionals::{BranchCursor, has_directive};

impl Aligner<'_, '_> {
    /// Returns the kept gaps in order. Where possible, unpaired new tokens are placed in `initial_branch`.
    pub(super) fn select_gaps(&self, pairing: &TokenPairing, initial_branch: InitialBranch) -> Vec<KeptGap> {
        let last_boundary = self.new.tokens.len();
        let mut kept_gaps: Vec<KeptGap> = Vec::new();
        let mut cursor = BranchCursor::default();
        for boundary in 0..=last_boundary {
            let is_unused = |&gap: &usize| kept_gaps.last().is_none_or(|last| gap > last.gap);
            let left = if boundary == 0 { Some(0) } else { pairing.old_indices[boundary - 1].map(|index| index + 1) };
            let right = pairing.old_indices.get(boundary).copied().unwrap_or(Some(self.old.tokens.len()));
            let candidates = Candidates { boundary, left: left.filter(is_unused), right: right.filter(is_unused) };
            for gap in self.select_candidates(candidates, pairing, cursor).into_iter().flatten() {
                if gap >= initial_branch.count_skipped_gaps() {
                    cursor.advance_over(self.tree, self.old.get_gap(gap));
                }
                kept_gaps.push(KeptGap { boundary, gap });
            }
            if let Some(&Some(old_index)) = pairing.old_indices.get(boundary) {
                cursor.advance_over(self.tree, self.old.tokens[old_index].span);
            }
        }
        kept_gaps
    }

    /// Returns the zero, one or two `candidates` that are kept.
    fn select_candidates(
        &self,
        candidates: Candidates,
        pairing: &TokenPairing,
        cursor: BranchCursor,
    ) -> [Option<usize>; 2] {
        let Candidates { boundary, left, right } = candidates;
        let is_region_edge = boundary == 0 || boundary == self.new.tokens.len();
        if left == right {
            let is_kept = |&gap: &usize| is_region_edge || self.is_compatible(gap, boundary) || self.has_directive(gap);
            return [left.filter(is_kept), None];
        }
        // A directive that a later boundary can keep is deferred, so that new tokens remain in the initial branch.
        let is_deferred = |gap| cursor.is_in_initial_branch() && precedes_paired_token(pairing, gap);
        let directive_gaps = [
            left.filter(|&gap| self.has_directive(gap) && !is_deferred(gap)),
            right.filter(|&gap| self.has_directive(gap)),
        ];
        if is_region_edge || directive_gaps != [None, None] {
            return directive_gaps;
        }
        [self.select_layout_gap(candidates, pairing), None]
    }

    /// Returns a candidate that is kept only for its whitespace. A line break belongs to the token after it, and the
    /// padding of a bracket belongs to that bracket.
    fn select_layout_gap(&self, candidates: Candidates, pairing: &TokenPairing) -> Option<usize> {
        let Candidates { boundary, left, right } = candidates;
        let spacing = self.new.get_spacing(boundary);
        let follows_bracket = self.new.is_token_in(boundary - 1, OPENING_BRACKETS);
        let precedes_bracket = self.new.is_token_in(boundary, CLOSING_BRACKETS);
        if follows_bracket && precedes_bracket {
            return None;
        }
        let is_eligible = |&gap: &usize| {
            (1..self.old.tokens.len()).contains(&gap)
                && self.is_compatible(gap, boundary)
                && !self.has_directive(gap)
                && !self.is_empty_bracket_padding(gap)
        };
        let provides_break = |gap: usize| self.has_line_break(gap) && !spacing.is_empty();
        let right = right.filter(is_eligible).filter(|&gap| precedes_bracket || provides_break(gap));
        let left = left.filter(is_eligible).filter(|&gap| match precedes_paired_token(pairing, gap) {
            true => follows_bracket && !spacing.between_statements,
            false => follows_bracket || provides_break(gap),
        });
        right.or(left).filter(|&gap| !spacing.has_line_break() || self.has_line_break(gap))
    }

    /// Returns whether `gap` has the same role as `boundary`, and has a line break if the rule's comments need one.
    fn is_compatible(&self, gap: usize, boundary: usize) -> bool {
        let spacing = self.new.get_spacing(boundary);
        self.old.is_between_statements(gap) == spacing.between_statements
            && (spacing.comments.is_empty() || self.has_line_break(gap))
    }

    /// Returns whether `gap` is the blanks in empty brackets, which imply nothing about the padding of other brackets.
    fn is_empty_bracket_padding(&self, gap: usize) -> bool {
        self.old.is_token_in(gap - 1, OPENING_BRACKETS)
            && self.old.is_token_in(gap, CLOSING_BRACKETS)
            && self.tree.source()[self.old.get_gap(gap)].iter().all(|&byte| is_blank(byte))
    }

    fn has_directive(&self, gap: usize) -> bool {
        has_directive(self.tree, self.old.get_gap(gap))
    }

    fn has_line_break(&self, gap: usize) -> bool {
        self.tree.source()[self.old.get_gap(gap)].contains(&b'\n')
    }
}

/// The gaps that can be kept at `boundary`.
#[derive(Clone, Copy)]
struct Candidates {
    boundary: usize,
    left: Option<usize>,
    right: Option<usize>,
}

fn precedes_paired_token(pairing: &TokenPairing, gap: usize) -> bool {
    matches!(pairing.new_indices.get(gap), Some(Some(_)))
}
