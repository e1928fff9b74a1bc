//! Aligns the new tokens of a region with its original tokens, to preserve whitespace, comments and directives.
//!
//! A *gap* is the source text between two original tokens, and a *boundary* is the position between two new tokens.
//! Gap `i` and boundary `i` precede token `i`. The alignment has these steps:
//!
//! 1. `original_text` selects the source text that the region replaces, and `original_tokens` tokenizes it.
//! 2. `pairing` pairs new tokens with original tokens.
//! 3. `gaps` selects the gaps that are kept, and `directives` checks that no code changes its `#if` branch.
//! 4. `comments` assigns a boundary to each comment that leaves its gap, using `reordering` for moved statements.

mod adjacent_comments;
mod aligner;
mod alignment;
mod comments;
mod directives;
mod gaps;
mod original_text;
mod original_tokens;
mod pairing;
mod reordering;
mod subsequence;

pub use aligner::Aligner;
pub use alignment::{Attachment, KeptGap, TokenAlignment};
pub use directives::CrossesDirective;
use directives::InitialBranch;
pub use original_text::{OriginalText, SourceBounds, select_original_text};
pub use original_tokens::{OriginalToken, OriginalTokens};

pub fn align_tokens(aligner: &Aligner) -> Result<TokenAlignment, CrossesDirective> {
    let pairing = aligner.pair_tokens();
    let mut kept_gaps = aligner.select_gaps(&pairing, InitialBranch::AtRegionStart);
    if aligner.tree.trivia_in(aligner.old.span).is_empty() {
        return Ok(TokenAlignment::new(pairing, kept_gaps, Vec::new()));
    }
    if aligner.check_directives(&pairing, &kept_gaps, InitialBranch::AtRegionStart).is_err() {
        // A node that starts inside a branch and ends after it can change in either part, but not in both.
        kept_gaps = aligner.select_gaps(&pairing, InitialBranch::AfterFirstGap);
        if kept_gaps.first() != Some(&KeptGap { boundary: 0, gap: 0 }) {
            return Err(CrossesDirective);
        }
        aligner.check_directives(&pairing, &kept_gaps, InitialBranch::AfterFirstGap)?;
    }
    let moved_comments = aligner.find_moved_comments(&pairing, &kept_gaps);
    Ok(TokenAlignment::new(pairing, kept_gaps, moved_comments))
}
