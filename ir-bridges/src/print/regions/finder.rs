//! Compares edited terms with the source tree, from the top down.
//!
//! The search descends into a changed node as long as the node's own tokens remain valid. If a child cannot be
//! replaced in place, the regions found below the node are discarded and the node becomes a region itself.

use rwc_matcher::edit::NodeRange;
use rwc_matcher::ensure_sufficient_stack;
use rwc_matcher::term::{Flags, Kind, NodeId, Span, Term};

use super::list_diff::{DiffHunk, diff_lists};
use super::region::{ParentOrigin, ReprintMode, ReprintRegion, get_block_extent, get_outer_span, has_exact_span};
use crate::print::Position;
use crate::print::apply::{EditedTree, Item};
use crate::print::conditionals::{balanced_extensions, is_balanced};

/// Returns the regions that turn the top-level `old_nodes` of `section` into the children of `file`.
pub fn find_file_regions(edited: &EditedTree, file: Term, old_nodes: &[NodeId], section: Span) -> Vec<ReprintRegion> {
    let items = edited.get_items(file);
    let position = Position { parent: file, first: file, index: 0 };
    let mut finder = RegionFinder { edited, regions: Vec::new() };
    if finder.diff_list(Change { items: &items, old_nodes, position, parent_origin: ParentOrigin::Source }).is_ok() {
        return finder.regions;
    }
    let range = old_nodes.first().zip(old_nodes.last()).map(|(&first, &last)| NodeRange { first, last });
    let span = range.map_or(Span::empty(section.end), |range| range.span(edited.tree()));
    let span = balanced_extensions(edited.tree(), span, section).next_back().unwrap_or(span);
    let insertion = ReprintRegion::for_insertion(span.start, file, items.into_owned());
    vec![ReprintRegion { span, range, parent_origin: ParentOrigin::Source, ..insertion }]
}

/// Returns the regions inside `range`, whose text a result reuses for `items` at `position`.
pub fn find_nested_regions(
    edited: &EditedTree,
    items: &[Item],
    range: NodeRange,
    position: Position,
) -> Vec<ReprintRegion> {
    let is_unchanged = |item: &Item| matches!(item, Item::Term(term) if term.source().is_some());
    if items.iter().all(is_unchanged) {
        return Vec::new();
    }
    let old_nodes: Vec<_> = range.nodes(edited.tree()).collect();
    let mut finder = RegionFinder { edited, regions: Vec::new() };
    // The parent is being rendered already, so `ReprintParent` requires no action.
    let _ = finder.diff_list(Change { items, old_nodes: &old_nodes, position, parent_origin: ParentOrigin::Rendered });
    finder.regions
}

/// Consecutive old siblings, and the items that replace them.
#[derive(Clone, Copy)]
struct Change<'c> {
    items: &'c [Item],
    old_nodes: &'c [NodeId],
    position: Position,
    parent_origin: ParentOrigin,
}

impl Change<'_> {
    fn get_old_range(&self) -> NodeRange {
        NodeRange { first: self.old_nodes[0], last: self.old_nodes[self.old_nodes.len() - 1] }
    }
}

/// The change cannot be made by replacing the text of children, so their parent must be reprinted.
struct ReprintParent;

struct RegionFinder<'f, 'a> {
    edited: &'f EditedTree<'f, 'a>,
    regions: Vec<ReprintRegion>,
}

impl RegionFinder<'_, '_> {
    /// Adds the regions below `node` that turn it into `term`.
    fn diff_children(&mut self, term: Term, node: NodeId) -> Result<(), ReprintParent> {
        let edited = self.edited;
        let items = edited.get_items(term);
        let old_nodes = edited.tree().children(node);
        let slot_count = edited.count_slots(term);
        let becomes_empty = old_nodes.len() > slot_count
            && items[slot_count..].iter().all(|item| edited.get_item_terms(item).is_empty());
        if (becomes_empty && !edited.is_statement_list(term)) || !edited.keeps_pragma_text(term, node) {
            return Err(ReprintParent);
        }
        let first = items.iter().flat_map(|item| edited.get_item_terms(item)).next().map_or(term, |&first| first);
        let create_change = |index, items, old_nodes| {
            let position = Position { parent: term, first, index };
            Change { items, old_nodes, position, parent_origin: ParentOrigin::Source }
        };
        for index in 0..slot_count {
            self.diff_hunk(create_change(index, &items[index..=index], &old_nodes[index..=index]))?;
        }
        self.diff_list(create_change(slot_count, &items[slot_count..], &old_nodes[slot_count..]))
    }

    fn diff_list(&mut self, list: Change) -> Result<(), ReprintParent> {
        let edited = self.edited;
        let hunks = diff_lists(edited, list.items, list.old_nodes).ok_or(ReprintParent)?;
        let is_joined = |hunk: &DiffHunk| edited.tree().flags(list.old_nodes[hunk.old.start]).contains(Flags::JOINED);
        let mut position = list.position;
        // Joined siblings share tokens, as the declarators of `int a, b;` do, so they are reprinted together.
        for group in hunks.chunk_by(|_, next| is_joined(next)) {
            let group_change = Change {
                items: &list.items[group[0].new.start..group[group.len() - 1].new.end],
                old_nodes: &list.old_nodes[group[0].old.start..group[group.len() - 1].old.end],
                position,
                ..list
            };
            let checkpoint = self.regions.len();
            let mut has_failed = false;
            for DiffHunk { old, new } in group.iter().cloned() {
                let items = &list.items[new];
                has_failed |=
                    self.diff_hunk(Change { items, old_nodes: &list.old_nodes[old], position, ..list }).is_err();
                position.index += items.iter().map(|item| edited.get_item_terms(item).len()).sum::<usize>();
            }
            if has_failed || self.overlaps_shared_token(group_change.old_nodes, &self.regions[checkpoint..]) {
                self.merge_group(group_change, checkpoint)?;
            }
        }
        Ok(())
    }

    /// Replaces the regions from index `checkpoint` on with one region for all joined siblings of `group`.
    fn merge_group(&mut self, group: Change, checkpoint: usize) -> Result<(), ReprintParent> {
        if group.old_nodes.len() == 1 || !has_exact_span(self.edited.tree(), group.get_old_range()) {
            return Err(ReprintParent);
        }
        let mode =
            if self.edited.flatten_items(group.items).is_empty() { ReprintMode::Delete } else { ReprintMode::Respell };
        self.regions.truncate(checkpoint);
        self.regions.push(self.create_region(group, mode));
        Ok(())
    }

    fn diff_hunk(&mut self, change: Change) -> Result<(), ReprintParent> {
        let edited = self.edited;
        let tree = edited.tree();
        let mut mode = ReprintMode::Replace;
        if let (&[Item::Term(term)], &[node]) = (change.items, change.old_nodes)
            && edited.get_original(term) == Some(node)
        {
            let checkpoint = self.regions.len();
            if term.source().is_some() || ensure_sufficient_stack(|| self.diff_children(term, node)).is_ok() {
                return Ok(());
            }
            self.regions.truncate(checkpoint);
            mode = ReprintMode::Respell;
        }
        let terms = edited.flatten_items(change.items);
        if let (&[pragma], &[node]) = (&terms[..], change.old_nodes)
            && let Some(header_span) = edited.find_pragma_header_span(pragma, node)
        {
            return self.diff_pragma(change, pragma, header_span);
        }
        let range = change.get_old_range();
        match terms.first() {
            None => mode = ReprintMode::Delete,
            Some(&new) if change.parent_origin == ParentOrigin::Source => {
                let was_absent = tree.kind(range.first) == Kind::NONE;
                if was_absent != edited.is_absent(new) {
                    return Err(ReprintParent);
                }
                if was_absent {
                    return Ok(());
                }
                if !edited.notation.can_replace_in_place(edited.document, change.position, range.first, new) {
                    return Err(ReprintParent);
                }
            }
            Some(_) => {}
        }
        if !has_exact_span(tree, range) {
            return Err(ReprintParent);
        }
        self.regions.push(self.create_region(change, mode));
        Ok(())
    }

    /// Adds a region for the header of `pragma`, and compares the annotated code separately.
    fn diff_pragma(&mut self, change: Change, pragma: Term, header_span: Span) -> Result<(), ReprintParent> {
        let old_children = self.edited.tree().children(change.old_nodes[0]);
        let (old_keys, old_code) = old_children.split_at(old_children.len() - 1);
        let range = Some(NodeRange { first: old_keys[0], last: old_keys[old_keys.len() - 1] });
        let region = self.create_region(change, ReprintMode::PragmaHeader);
        self.regions.push(ReprintRegion { span: header_span, range, ..region });

        let items = self.edited.get_items(pragma);
        let code_index = items.len() - 1;
        self.diff_hunk(Change {
            items: &items[code_index..],
            old_nodes: old_code,
            position: Position { parent: pragma, first: pragma, index: code_index },
            parent_origin: ParentOrigin::Source,
        })
    }

    fn create_region(&self, change: Change, mode: ReprintMode) -> ReprintRegion {
        let tree = self.edited.tree();
        let range = change.get_old_range();
        let applied_edit = match *change.items {
            [Item::AppliedEdit(index)] => {
                Some(&self.edited.applied_edits[index]).filter(|applied| applied.range == range)
            }
            _ => None,
        };
        let items = applied_edit.map_or(change.items, |applied| &applied.items);
        let is_one_to_one = range.first == range.last && self.edited.flatten_items(items).len() == 1;
        let mut span = if is_one_to_one { range.span(tree) } else { get_outer_span(tree, range) };
        if let Some(extent) =
            get_block_extent(self.edited, range.first).filter(|_| self.edited.reuses_all_children(range.first))
        {
            span = extent;
        } else if !is_balanced(tree, span) {
            span = balanced_extensions(tree, span, tree.span(tree.root())).next().unwrap_or(span);
        }
        ReprintRegion {
            span,
            range: Some(range),
            items: items.to_vec(),
            position: change.position,
            parent_origin: change.parent_origin,
            is_parenthesized: is_one_to_one && tree.flags(range.first).contains(Flags::PARENTHESISED),
            edit: applied_edit.map(|applied| applied.edit),
            mode,
        }
    }

    /// Returns whether one of `regions` overlaps a token that several of the joined `nodes` share.
    fn overlaps_shared_token(&self, nodes: &[NodeId], regions: &[ReprintRegion]) -> bool {
        if nodes.len() < 2 || regions.is_empty() {
            return false;
        }
        let tree = self.edited.tree();
        let joined = nodes.iter().filter(|&&node| tree.flags(node).contains(Flags::JOINED));
        joined
            .flat_map(|&node| tree.subtree(node))
            .filter(|&node| tree.flags(node).contains(Flags::ECHO) && tree.size(node) == 1)
            .any(|token| regions.iter().any(|region| region.span.overlaps(tree.span(token))))
    }
}
