//! A text that stages have changed, with the mapping back to the original text.

use std::sync::Arc;

use crate::language::edit::{Patch, apply_patches};
use crate::syntax::term::{Span, Text};

#[derive(Clone)]
pub struct SourceMap {
    original_text: Text,
    text: Text,
    /// Sorted, and separated by unchanged text.
    changes: Arc<[Change]>,
}

#[derive(Clone, Copy)]
struct Change {
    original: Span,
    current: Span,
}

/// A span of the text between two stages that one of them changed, with the number of bytes by which it is longer in the
/// original text and in the new text.
struct Segment {
    span: Span,
    original_growth: i64,
    new_growth: i64,
}

impl SourceMap {
    pub fn new(text: Text) -> SourceMap {
        SourceMap { original_text: text.clone(), text, changes: Arc::default() }
    }

    pub fn get_text(&self) -> &Text {
        &self.text
    }

    pub fn get_original_text(&self) -> &Text {
        &self.original_text
    }

    /// Applies the patches of one stage, and merges them with the earlier changes that they touch.
    pub fn apply_patches(&mut self, patches: &[Patch]) {
        if patches.is_empty() {
            return;
        }
        let shift = |offset: u32, distance: i64| (i64::from(offset) + distance) as u32;
        let mut changes = Vec::<Change>::new();
        let mut end = 0;
        let mut original_shift = 0;
        let mut new_shift = 0;
        for Segment { span, original_growth, new_growth } in self.list_segments(patches) {
            if changes.is_empty() || span.start > end {
                let original = Span::empty(shift(span.start, original_shift));
                let current = Span::empty(shift(span.start, new_shift));
                changes.push(Change { original, current });
            }
            end = end.max(span.end);
            original_shift += original_growth;
            new_shift += new_growth;
            if let Some(last) = changes.last_mut() {
                last.original.end = shift(end, original_shift);
                last.current.end = shift(end, new_shift);
            }
        }
        self.text = Arc::new(apply_patches(&self.text, patches));
        self.changes = changes.into();
    }

    /// The span of the original text from which `span` of the current text derives.
    pub fn map_to_original(&self, span: Span) -> Span {
        let start = match self.find_last_change(|change| change.current.start <= span.start) {
            None => span.start,
            Some(change) if span.start < change.current.end => change.original.start,
            Some(change) => change.original.end + (span.start - change.current.end),
        };
        let end = match self.find_last_change(|change| change.current.start < span.end) {
            None => span.end,
            Some(change) => change.original.end + span.end.saturating_sub(change.current.end),
        };
        Span::new(start, end.max(start))
    }

    /// The patches that turn the original text into the current text.
    pub fn compute_patches(&self) -> Vec<Patch> {
        let get_text = |change: &Change| &self.text[change.current.range()];
        let effective =
            self.changes.iter().filter(|change| self.original_text[change.original.range()] != *get_text(change));
        effective.map(|change| Patch { span: change.original, text: get_text(change).to_vec() }).collect()
    }

    /// The earlier changes and `patches`, sorted by position.
    fn list_segments(&self, patches: &[Patch]) -> Vec<Segment> {
        let get_growth = |length: usize, span: Span| length as i64 - span.len() as i64;
        let earlier = self.changes.iter().map(|change| Segment {
            span: change.current,
            original_growth: get_growth(change.original.len(), change.current),
            new_growth: 0,
        });
        let later = patches.iter().map(|patch| Segment {
            span: patch.span,
            original_growth: 0,
            new_growth: get_growth(patch.text.len(), patch.span),
        });
        let mut segments: Vec<_> = earlier.chain(later).collect();
        segments.sort_by_key(|segment| segment.span);
        segments
    }

    fn find_last_change(&self, is_before: impl Fn(&Change) -> bool) -> Option<&Change> {
        self.changes[..self.changes.partition_point(is_before)].last()
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn composed_patches_give_the_last_text(stages in vec(vec((0..4u32, 0..4u32, "[A-Z]{0,4}"), 0..4), 1..5)) {
            let original = Arc::new(b"abcdefghijklmnopqrstuvwxyz".to_vec());
            let mut map = SourceMap::new(original.clone());
            for stage in stages {
                let patches = stage.into_iter().scan(0, |end, (gap, length, text)| {
                    let span = Span::new(*end + gap, *end + gap + length);
                    *end = span.end;
                    (span.end as usize <= map.text.len()).then(|| Patch { span, text: text.into_bytes() })
                });
                map.apply_patches(&patches.collect::<Vec<_>>());
            }
            prop_assert_eq!(&apply_patches(&original, &map.compute_patches()), &*map.text);
            for (offset, letter) in map.text.iter().enumerate().filter(|(_, letter)| letter.is_ascii_lowercase()) {
                prop_assert_eq!(&original[map.map_to_original(Span::from(offset..offset + 1)).range()], [*letter]);
            }
        }
    }
}
