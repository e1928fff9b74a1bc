//! A region that is rendered and aligned, and the queries on it that do not depend on the output.

use rwc_matcher::term::Tree;

use crate::print::align::{KeptGap, OriginalToken, OriginalTokens, TokenAlignment};
use crate::print::render::{Content, OutputToken, RenderedTokens};

pub struct Layout<'l, 'a> {
    pub old: &'l OriginalTokens<'a>,
    pub new: &'l RenderedTokens<'a>,
    pub alignment: &'l TokenAlignment,
    /// The indentation of level 0.
    pub base_indentation: &'l [u8],
}

impl Layout<'_, '_> {
    /// Returns whether every new token equals its original token, with the same gaps and without added comments.
    pub fn is_identity(&self) -> bool {
        let token_count = self.new.tokens.len();
        token_count == self.old.tokens.len()
            && self.alignment.kept_gaps.len() == token_count + 1
            && !self.alignment.pairing.is_unchanged.contains(&false)
            && (0..=token_count).all(|boundary| self.new.get_spacing(boundary).comments.is_empty())
    }

    /// Returns the original token that equals the new token at `index` and is paired with it.
    pub fn find_unchanged_token(&self, index: usize) -> Option<&OriginalToken<'_>> {
        let pairing = &self.alignment.pairing;
        pairing.old_indices[index].filter(|_| pairing.is_unchanged[index]).map(|old_index| &self.old.tokens[old_index])
    }

    /// Returns whether a reused operand follows `start` on the same line.
    pub fn has_operand_on_line(&self, tree: &Tree, start: usize) -> bool {
        let has_line_break = |kept: &KeptGap| tree.source()[self.old.get_gap(kept.gap)].contains(&b'\n');
        let ends_line = |boundary: usize| {
            let spacing = self.new.get_spacing(boundary);
            let kept_gaps = self.alignment.get_kept_gaps(boundary);
            let has_break =
                if kept_gaps.is_empty() { spacing.has_line_break() } else { kept_gaps.iter().any(has_line_break) };
            spacing.between_statements || has_break
        };
        let mut line = (start..self.new.tokens.len()).take_while(|&index| !ends_line(index));
        line.any(|index| self.new.tokens[index].as_reused().is_some_and(|reused| !reused.is_statement))
    }

    /// Returns the total width of the tokens from index `start` to the next whitespace.
    pub fn compute_unbroken_width(&self, start: usize) -> usize {
        let get_width = |token: &OutputToken| match &token.content {
            Content::Token(token) => token.text.len(),
            Content::Reused(reused) => reused.span.len(),
            Content::Parenthesis(_) => 1,
        };
        let unbroken = self.new.tokens[start..].chunk_by(|_, next| next.spacing.is_empty()).next().unwrap_or_default();
        unbroken.iter().map(get_width).sum()
    }
}
