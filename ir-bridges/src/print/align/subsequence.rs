//! Computes a heaviest common subsequence of two sequences by dynamic programming.
//!
//! The table is quadratic, so a large input is first split at known pairs. Of a part that is still too large, the
//! common prefix and suffix are paired greedily until it fits. If it never fits, its middle remains unpaired.

use std::ops::Range;

const MAX_TABLE_SIZE: usize = 1 << 18;

/// Returns, for each new index, the old index that it is paired with. `get_weight(old, new)` is 0 for elements that
/// cannot be paired. `anchors` are the `(old, new)` pairs at which a large input can be split, sorted by new index.
pub fn find_heaviest_subsequence(
    old_length: usize,
    new_length: usize,
    anchors: impl Iterator<Item = (usize, usize)>,
    get_weight: impl Fn(usize, usize) -> u32,
) -> Vec<Option<usize>> {
    let mut pairs = vec![None; new_length];
    let mut old = 0..old_length;
    let mut new = 0..new_length;
    if exceeds_table_size(&old, &new) {
        for (old_anchor, new_anchor) in anchors {
            if old_anchor >= old.start {
                pair_ranges(old.start..old_anchor, new.start..new_anchor, &get_weight, &mut pairs);
                pairs[new_anchor] = Some(old_anchor);
                old.start = old_anchor + 1;
                new.start = new_anchor + 1;
            }
        }
    }
    pair_ranges(old, new, &get_weight, &mut pairs);
    pairs
}

fn exceeds_table_size(old: &Range<usize>, new: &Range<usize>) -> bool {
    old.len() * new.len() > MAX_TABLE_SIZE
}

fn pair_ranges(
    mut old: Range<usize>,
    mut new: Range<usize>,
    get_weight: &impl Fn(usize, usize) -> u32,
    pairs: &mut [Option<usize>],
) {
    while exceeds_table_size(&old, &new) && get_weight(old.start, new.start) > 0 {
        pairs[new.start] = Some(old.start);
        old.start += 1;
        new.start += 1;
    }
    while exceeds_table_size(&old, &new) && get_weight(old.end - 1, new.end - 1) > 0 {
        old.end -= 1;
        new.end -= 1;
        pairs[new.end] = Some(old.end);
    }
    if exceeds_table_size(&old, &new) {
        return;
    }

    // `table[row * width + column]` is the weight of the best pairing of the suffixes that start at those indices.
    let width = new.len() + 1;
    let mut table = vec![0u32; (old.len() + 1) * width];
    for row in (0..old.len()).rev() {
        for column in (0..new.len()).rev() {
            let cell = row * width + column;
            let paired_weight = get_weight(old.start + row, new.start + column) + table[cell + width + 1];
            table[cell] = paired_weight.max(table[cell + width]).max(table[cell + 1]);
        }
    }
    let mut row = 0;
    let mut column = 0;
    while row < old.len() && column < new.len() {
        let cell = row * width + column;
        let weight = get_weight(old.start + row, new.start + column);
        if weight > 0 && table[cell] == weight + table[cell + width + 1] {
            pairs[new.start + column] = Some(old.start + row);
            row += 1;
            column += 1;
        } else if table[cell] == table[cell + 1] {
            column += 1;
        } else {
            row += 1;
        }
    }
}
