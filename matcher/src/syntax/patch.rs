//! Changes to the bytes of a text.

use super::term::Span;

/// The text of one edit. Those of nested edits share their bytes, or a deep nest would take quadratic space.
pub type Replacement = bytes::Bytes;

/// Replaces some bytes of the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Patch {
    pub span: Span,
    pub text: Vec<u8>,
}

/// The text with the patches, which are in order and do not overlap, applied.
pub fn apply_patches(text: &[u8], patches: &[Patch]) -> Vec<u8> {
    let removed_bytes: usize = patches.iter().map(|patch| patch.span.len()).sum();
    let added_bytes: usize = patches.iter().map(|patch| patch.text.len()).sum();
    let mut result = Vec::with_capacity(text.len() - removed_bytes + added_bytes);
    let mut copied = 0;
    for patch in patches {
        result.extend_from_slice(&text[copied..patch.span.start as usize]);
        result.extend_from_slice(&patch.text);
        copied = patch.span.end as usize;
    }
    result.extend_from_slice(&text[copied..]);
    result
}
