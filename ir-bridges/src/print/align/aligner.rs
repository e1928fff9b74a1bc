//! The input of an alignment. Each sibling module adds one step to [`Aligner`].

use std::borrow::Cow;

use rwc_matcher::term::Tree;

use super::original_tokens::OriginalTokens;
use crate::print::Notation;
use crate::print::apply::EditedTree;
use crate::print::render::RenderedTokens;

pub const OPENING_BRACKETS: &[&[u8]] = &[b"(", b"[", b"{"];
pub const CLOSING_BRACKETS: &[&[u8]] = &[b")", b"]", b"}"];

pub struct Aligner<'w, 'a> {
    notation: &'w dyn Notation,
    pub tree: &'a Tree,
    pub old: &'w OriginalTokens<'a>,
    pub new: &'w RenderedTokens<'a>,
}

impl<'w, 'a> Aligner<'w, 'a> {
    pub fn new(edited: &EditedTree<'w, 'a>, old: &'w OriginalTokens<'a>, new: &'w RenderedTokens<'a>) -> Self {
        Aligner { notation: edited.notation, tree: edited.tree(), old, new }
    }

    /// Returns the canonical text of a new token. It is empty for reused source and for an added parenthesis.
    pub(super) fn get_canonical_text(&self, new_index: usize) -> Cow<'w, [u8]> {
        self.new.tokens[new_index].get_text().map_or(Cow::Borrowed(&[]), |text| self.notation.canonicalize_token(text))
    }

    /// Returns the index of the original token whose text the new token reuses.
    pub(super) fn find_reused_token(&self, new_index: usize) -> Option<usize> {
        let reused = self.new.tokens[new_index].as_reused()?;
        let old_index = self.old.tokens.binary_search_by_key(&reused.span, |token| token.span).ok()?;
        self.old.tokens[old_index].text.is_none().then_some(old_index)
    }
}
