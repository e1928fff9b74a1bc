//! Pairs the new children of a node with its old children.
//!
//! An item that is a copy or an edit of old siblings is an anchor. The items between two anchors replace the old
//! siblings between them, and an insertion is attached to an adjacent hunk.

use std::ops::Range;

use rwc_matcher::term::{NodeId, Span};

use super::region::get_block_extent;
use crate::print::apply::{EditedTree, Item};
use crate::print::conditionals::has_directive;

/// The indices of some old siblings, and of the items that replace them.
#[derive(Clone)]
pub struct DiffHunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// Returns hunks that cover both lists in order, each with at least one old sibling. Returns `None` if the offset of
/// an insertion is ambiguous, because the old list is empty or has a directive there.
pub fn diff_lists(edited: &EditedTree, items: &[Item], old_nodes: &[NodeId]) -> Option<Vec<DiffHunk>> {
    let mut hunks: Vec<DiffHunk> = Vec::with_capacity(old_nodes.len());
    let mut old_index = 0;
    let mut new_index = 0;
    let sentinel = DiffHunk { old: old_nodes.len()..old_nodes.len(), new: items.len()..items.len() };
    for mut anchor in find_anchors(edited, items, old_nodes).into_iter().chain([sentinel]) {
        let old = old_index..anchor.old.start;
        let new = new_index..anchor.new.start;
        old_index = anchor.old.end;
        new_index = anchor.new.end;
        if new.is_empty() {
            hunks.extend(old.map(|index| DiffHunk { old: index..index + 1, new: new.start..new.start }));
        } else if old.is_empty() {
            if !can_insert_before(edited, old_nodes, old.start) {
                return None;
            }
            match hunks.last_mut() {
                Some(previous) => previous.new.end = new.end,
                None => anchor.new.start = new.start,
            }
        } else if new.len() == old.len() {
            hunks.extend(old.zip(new).map(|(old, new)| DiffHunk { old: old..old + 1, new: new..new + 1 }));
        } else {
            hunks.push(DiffHunk { old, new });
        }
        if !anchor.old.is_empty() {
            hunks.push(anchor);
        }
    }
    Some(hunks)
}

/// Returns the anchors in order, each extended over the new terms that a rule inserted next to it.
fn find_anchors(edited: &EditedTree, items: &[Item], old_nodes: &[NodeId]) -> Vec<DiffHunk> {
    let find_old_index = |node: NodeId| old_nodes.binary_search(&node).ok();
    let create_anchor = |(index, &item): (usize, &Item)| {
        let range = edited.get_source_range(item)?;
        let old = find_old_index(range.first)?..find_old_index(range.last)? + 1;
        Some(DiffHunk { old, new: index..index + 1 })
    };
    let mut anchors: Vec<_> = items.iter().enumerate().filter_map(create_anchor).collect();
    if !anchors.is_sorted_by(|left, right| left.old.end <= right.old.start) {
        retain_common_prefix_and_suffix(&mut anchors, old_nodes.len());
    }
    for DiffHunk { old, new } in &mut anchors {
        let host = old_nodes[old.start];
        let is_inserted_at_host = |item: &&Item| match **item {
            Item::Term(term) => edited.get_original(term).is_none() && edited.terms().host(term) == Some(host),
            Item::AppliedEdit(_) => false,
        };
        new.start -= items[..new.start].iter().rev().take_while(is_inserted_at_host).count();
        new.end += items[new.end..].iter().take_while(is_inserted_at_host).count();
    }
    anchors
}

/// Removes the anchors in the reordered middle part of a list of `old_count` siblings.
fn retain_common_prefix_and_suffix(anchors: &mut Vec<DiffHunk>, old_count: usize) {
    let is_at_index = |&(anchor, index): &(&DiffHunk, usize)| anchor.old == (index..index + 1);
    let prefix_length = anchors.iter().zip(0..).take_while(is_at_index).count();
    let from_end = anchors[prefix_length..].iter().rev().zip((prefix_length..old_count).rev());
    let suffix_length = from_end.take_while(is_at_index).count();
    anchors.drain(prefix_length..anchors.len() - suffix_length);
}

fn can_insert_before(edited: &EditedTree, siblings: &[NodeId], index: usize) -> bool {
    let tree = edited.tree();
    let Some(parent) = siblings.first().and_then(|&first| tree.parent(first)) else { return false };
    let outer = get_block_extent(edited, parent).unwrap_or(tree.span(parent));
    let start = index.checked_sub(1).map_or(outer.start, |previous| tree.span(siblings[previous]).end);
    let end = siblings.get(index).map_or(outer.end, |&next| tree.span(next).start);
    start >= end || !has_directive(tree, Span::new(start, end))
}
