//! The result of an alignment.

use rwc_matcher::term::Trivia;

/// A one-to-one pairing of some new tokens with original tokens, which preserves their order.
pub struct TokenPairing {
    /// For each new token, the original token whose layout it takes.
    pub old_indices: Vec<Option<usize>>,
    /// The inverse of `old_indices`.
    pub new_indices: Vec<Option<usize>>,
    /// For each new token, whether it is paired with an equal token.
    pub is_unchanged: Vec<bool>,
}

/// An original gap that is copied to a boundary.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct KeptGap {
    pub boundary: usize,
    pub gap: usize,
}

/// Returns the boundary that `gap` is copied to. `kept_gaps` is sorted by both fields.
pub fn find_boundary_of_gap(kept_gaps: &[KeptGap], gap: usize) -> Option<usize> {
    kept_gaps.binary_search_by_key(&gap, |kept| kept.gap).ok().map(|index| kept_gaps[index].boundary)
}

pub struct MovedComment {
    pub boundary: usize,
    pub trivia: Trivia,
    pub attachment: Attachment,
}

/// The code that a comment describes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attachment {
    NextToken,
    PreviousToken,
    /// The reused operand before the boundary.
    PreviousOperand,
}

pub struct TokenAlignment {
    pub pairing: TokenPairing,
    pub kept_gaps: Vec<KeptGap>,
    /// Sorted by boundary.
    moved_comments: Vec<MovedComment>,
    /// The source offsets of `moved_comments`, sorted.
    moved_offsets: Vec<u32>,
}

impl TokenAlignment {
    /// `moved_comments` must be in source order.
    pub(super) fn new(pairing: TokenPairing, kept_gaps: Vec<KeptGap>, mut moved_comments: Vec<MovedComment>) -> Self {
        let moved_offsets = moved_comments.iter().map(|comment| comment.trivia.span.start).collect();
        moved_comments.sort_by_key(|comment| comment.boundary);
        TokenAlignment { pairing, kept_gaps, moved_comments, moved_offsets }
    }

    pub fn get_kept_gaps(&self, boundary: usize) -> &[KeptGap] {
        get_equal_range(&self.kept_gaps, boundary, |kept| kept.boundary)
    }

    pub fn get_moved_comments(&self, boundary: usize) -> &[MovedComment] {
        get_equal_range(&self.moved_comments, boundary, |comment| comment.boundary)
    }

    /// Returns whether a comment that leaves its gap starts at the source `offset`.
    pub fn is_moved_comment(&self, offset: u32) -> bool {
        self.moved_offsets.binary_search(&offset).is_ok()
    }
}

fn get_equal_range<T>(sorted: &[T], key: usize, get_key: impl Fn(&T) -> usize) -> &[T] {
    let suffix = &sorted[sorted.partition_point(|element| get_key(element) < key)..];
    &suffix[..suffix.partition_point(|element| get_key(element) == key)]
}
