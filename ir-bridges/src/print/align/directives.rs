//! Checks that an alignment keeps every directive, and only adds, deletes or moves tokens in one `#if` branch.

use super::aligner::{Aligner, CLOSING_BRACKETS, OPENING_BRACKETS};
use super::alignment::{KeptGap, TokenPairing, find_boundary_of_gap};
use crate::print::conditionals::{BranchCursor, ends_in_optional, has_directive, is_balanced};
use crate::print::render::ReusedSource;

/// The edit would move code across a directive.
pub struct CrossesDirective;

/// The `#if` branch in which tokens may change.
#[derive(Clone, Copy)]
pub enum InitialBranch {
    AtRegionStart,
    AfterFirstGap,
}

impl InitialBranch {
    pub fn count_skipped_gaps(self) -> usize {
        match self {
            InitialBranch::AtRegionStart => 0,
            InitialBranch::AfterFirstGap => 1,
        }
    }
}

impl Aligner<'_, '_> {
    pub(super) fn check_directives(
        &self,
        pairing: &TokenPairing,
        kept_gaps: &[KeptGap],
        initial_branch: InitialBranch,
    ) -> Result<(), CrossesDirective> {
        self.check_old_tokens(pairing, kept_gaps, initial_branch)?;
        self.check_new_tokens(pairing, kept_gaps, initial_branch)
    }

    fn check_old_tokens(
        &self,
        pairing: &TokenPairing,
        kept_gaps: &[KeptGap],
        initial_branch: InitialBranch,
    ) -> Result<(), CrossesDirective> {
        let mut cursor = BranchCursor::default();
        for index in 0..=self.old.tokens.len() {
            let gap = self.old.get_gap(index);
            ensure_no_crossing(!has_directive(self.tree, gap) || find_boundary_of_gap(kept_gaps, index).is_some())?;
            if index >= initial_branch.count_skipped_gaps() {
                cursor.advance_over(self.tree, gap);
            }
            if let Some(token) = self.old.tokens.get(index) {
                let is_unchanged = pairing.new_indices[index].is_some_and(|new_index| pairing.is_unchanged[new_index]);
                ensure_no_crossing(is_unchanged || cursor.is_in_initial_branch())?;
                cursor.advance_over(self.tree, token.span);
            }
        }
        Ok(())
    }

    fn check_new_tokens(
        &self,
        pairing: &TokenPairing,
        kept_gaps: &[KeptGap],
        initial_branch: InitialBranch,
    ) -> Result<(), CrossesDirective> {
        let mut cursor = BranchCursor::default();
        let mut kept_gaps = kept_gaps.iter().skip(initial_branch.count_skipped_gaps()).peekable();
        for (index, token) in self.new.tokens.iter().enumerate() {
            while let Some(kept) = kept_gaps.next_if(|kept| kept.boundary == index) {
                cursor.advance_over(self.tree, self.old.get_gap(kept.gap));
            }
            let is_unchanged = pairing.is_unchanged[index];
            ensure_no_crossing(is_unchanged || cursor.is_in_initial_branch())?;
            if let Some(reused) = token.as_reused() {
                ensure_no_crossing(is_unchanged || is_balanced(self.tree, reused.span))?;
                ensure_no_crossing(!self.can_leave_dangling_comma(index, reused))?;
                cursor.advance_over(self.tree, reused.span);
            }
        }
        Ok(())
    }

    /// Returns whether the list around `reused`, the token at `index`, is malformed when its last `#if` is false.
    fn can_leave_dangling_comma(&self, index: usize, reused: &ReusedSource) -> bool {
        if reused.is_statement || !ends_in_optional(self.tree, reused.span) {
            return false;
        }
        let is_first_element = index > 0 && self.new.is_token_in(index - 1, OPENING_BRACKETS);
        let is_last_element = self.new.is_token_in(index + 1, CLOSING_BRACKETS);
        let can_be_empty = self.tree.source()[reused.span].starts_with(b"#");
        !is_last_element || (can_be_empty && !is_first_element)
    }
}

fn ensure_no_crossing(condition: bool) -> Result<(), CrossesDirective> {
    if condition { Ok(()) } else { Err(CrossesDirective) }
}
