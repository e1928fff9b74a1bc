//! Pairs new tokens with original tokens, by a weighted longest common subsequence.
//!
//! Equal tokens have the highest weights. Different operands can also be paired, so that swapped arguments keep the
//! layout of their list. A statement of a list is only paired with itself, because it keeps its own layout.

use rwc_matcher::term::Kind;
use rwc_matcher::text::is_word_byte;

use super::aligner::Aligner;
use super::alignment::TokenPairing;
use super::original_tokens::OriginalToken;
use super::subsequence::find_heaviest_subsequence;
use crate::print::render::{Content, OutputToken};

const EQUAL_STATEMENT_WEIGHT: u32 = 200;
const EQUAL_REUSED_WEIGHT: u32 = 10;
const EQUAL_WORD_WEIGHT: u32 = 8;
const EQUAL_PUNCTUATION_WEIGHT: u32 = 6;
const OPERAND_WEIGHT: u32 = 3;
const EQUAL_DEPTH_BONUS: u32 = 1;

impl Aligner<'_, '_> {
    pub(super) fn pair_tokens(&self) -> TokenPairing {
        let old = &self.old.tokens;
        let new = &self.new.tokens;
        let canonical_texts: Vec<_> = (0..new.len()).map(|index| self.get_canonical_text(index)).collect();
        let is_equal = |old_index: usize, new_index: usize| {
            let old = &old[old_index];
            match &new[new_index].content {
                Content::Token(token) => {
                    token.owner == old.owner && old.text.as_deref() == Some(&*canonical_texts[new_index])
                }
                Content::Reused(reused) => old.text.is_none() && reused.span == old.span,
                Content::Parenthesis(_) => false,
            }
        };
        let anchors = (0..new.len()).filter_map(|new_index| Some((self.find_reused_token(new_index)?, new_index)));
        let old_indices = find_heaviest_subsequence(old.len(), new.len(), anchors, |old_index, new_index| {
            compute_weight(&old[old_index], &new[new_index], is_equal(old_index, new_index))
        });

        let mut new_indices = vec![None; old.len()];
        let mut is_unchanged = vec![false; new.len()];
        for (new_index, &old_index) in old_indices.iter().enumerate() {
            if let Some(old_index) = old_index {
                new_indices[old_index] = Some(new_index);
                is_unchanged[new_index] = is_equal(old_index, new_index);
            }
        }
        TokenPairing { old_indices, new_indices, is_unchanged }
    }
}

/// Returns the weight of pairing `old` with `new`, or 0 if they must not be paired.
fn compute_weight(old: &OriginalToken, new: &OutputToken, is_equal: bool) -> u32 {
    let is_word = |text: &[u8]| text.first().is_some_and(|&first| is_word_byte(first) || first == b'"');
    let was_operand = old.text.as_ref().map_or(!old.is_relocated, |text| old.owner != Kind::NONE && is_word(text));
    let weight = match &new.content {
        Content::Reused(reused) if reused.is_statement && new.spacing.between_statements => {
            return if is_equal { EQUAL_STATEMENT_WEIGHT } else { 0 };
        }
        Content::Reused(_) if is_equal => EQUAL_REUSED_WEIGHT,
        Content::Token(token) if is_equal && is_word(&token.text) => EQUAL_WORD_WEIGHT,
        Content::Token(_) if is_equal => EQUAL_PUNCTUATION_WEIGHT,
        Content::Reused(_) if was_operand => OPERAND_WEIGHT,
        Content::Token(token) if was_operand && token.owner != Kind::NONE && is_word(&token.text) => OPERAND_WEIGHT,
        _ => return 0,
    };
    if old.depth == new.depth { weight + EQUAL_DEPTH_BONUS } else { weight }
}
