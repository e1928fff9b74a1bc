//! The terms of a section with edits applied, and the record of which edit produced which children.

use std::borrow::Cow;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use rwc_matcher::Document;
use rwc_matcher::edit::{Edit, NodeRange, Refusal};
use rwc_matcher::term::{Children, FragmentNode, Kind, Model, NodeId, Term, Terms, Tree};
use smallvec::SmallVec;

use super::placement::Placement;
use crate::print::Notation;

/// Generated terms share subterms, so the text of a small term can be too large to print.
pub(super) const MAX_NODE_COUNT: usize = 1 << 25;

/// Zero or more consecutive children of an edited node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Item {
    Term(Term),
    /// An index into [`EditedTree::applied_edits`].
    AppliedEdit(usize),
}

/// One application of an edit. An edit has several if an enclosing result duplicates its range.
pub(crate) struct AppliedEdit {
    pub edit: usize,
    pub range: NodeRange,
    pub items: Vec<Item>,
    /// The terms of all `items`.
    pub terms: Children,
}

/// A node that an edit generates, or below which an edit applies.
#[derive(Clone, Copy)]
pub struct ChangedNode {
    /// The node before its own repair. Its children are repaired.
    pub term: Term,
    /// The nearest source node, at which names and macros are resolved.
    pub location: NodeId,
    /// The edit whose result contains the node.
    pub(crate) edit: Option<usize>,
    /// The number of edit applications that were complete when the node was built.
    pub(crate) applied_count: usize,
}

/// A declared pragma for whose statement the result of `edit` has no successor.
pub struct DetachedPragma {
    pub edit: usize,
    pub pragma: NodeId,
}

/// The edit that has a term at the top level of its result.
#[derive(Clone, Copy)]
struct Author {
    edit: usize,
    /// The number of edit applications that were complete before this one.
    applied_count: usize,
}

pub struct EditedTree<'d, 'a> {
    pub document: &'d mut Document<'a>,
    pub(crate) notation: &'d dyn Notation,
    pub(crate) edits: &'d [Edit<'d>],
    /// The first node and the index of each edit to apply, sorted.
    pub(super) active_edits: Vec<(NodeId, usize)>,
    pub(crate) applied_edits: Vec<AppliedEdit>,
    /// The children of each node that has an applied edit among them.
    items: FxHashMap<Term, Vec<Item>>,
    authors: FxHashMap<Term, Author>,
    /// The source nodes that occur in results.
    pub(super) reused_nodes: BTreeSet<NodeId>,
    /// The equivalent of [`Terms::fragment_items`] for terms with the edits applied.
    pub(crate) fragment_items: FxHashMap<Term, Vec<(&'a FragmentNode, bool)>>,
    /// The edits whose results cannot be printed.
    pub(crate) refusals: Vec<Refusal>,
    /// Children precede their parents.
    pub changed_nodes: Vec<ChangedNode>,
    pub detached_pragmas: Vec<DetachedPragma>,
    /// Inner placements precede those that contain them.
    pub(crate) placements: Vec<Placement>,
    pub(super) visited_count: usize,
}

impl<'d, 'a> EditedTree<'d, 'a> {
    /// Prepares to apply the `edits` whose indices are in `active_indices`.
    pub(crate) fn new(
        document: &'d mut Document<'a>,
        notation: &'d dyn Notation,
        edits: &'d [Edit<'d>],
        active_indices: &[usize],
    ) -> EditedTree<'d, 'a> {
        let mut active_edits: Vec<_> = active_indices.iter().map(|&edit| (edits[edit].range.first, edit)).collect();
        active_edits.sort_unstable();
        EditedTree {
            document,
            notation,
            edits,
            active_edits,
            applied_edits: Vec::new(),
            items: FxHashMap::default(),
            authors: FxHashMap::default(),
            reused_nodes: BTreeSet::new(),
            fragment_items: FxHashMap::default(),
            refusals: Vec::new(),
            changed_nodes: Vec::new(),
            detached_pragmas: Vec::new(),
            placements: Vec::new(),
            visited_count: 0,
        }
    }

    pub fn terms(&self) -> &Terms<'a> {
        &self.document.terms
    }

    pub fn tree(&self) -> &'a Tree {
        self.document.tree()
    }

    /// Returns the source node of which `term` is a copy. Their descendants can differ.
    pub fn get_original(&self, term: Term) -> Option<NodeId> {
        let Model::Source(node) = self.terms().model(term) else { return None };
        let has_same_kind = self.terms().kind(term) == self.tree().kind(node);
        (has_same_kind || self.terms().text(term) == Some(self.tree().text(node))).then_some(node)
    }

    /// Returns the active edits whose range starts at `node`.
    pub fn iter_edits_at(&self, node: NodeId) -> impl Iterator<Item = &Edit<'d>> {
        let start = self.active_edits.partition_point(|&(first, _)| first < node);
        let entries = self.active_edits[start..].iter().take_while(move |&&(first, _)| first == node);
        entries.map(|&(_, edit)| &self.edits[edit])
    }

    pub(crate) fn has_edit_at(&self, node: NodeId) -> bool {
        self.iter_edits_at(node).next().is_some()
    }

    /// Returns whether a result contains `node` or one of its descendants.
    pub fn reuses_part_of(&self, node: NodeId) -> bool {
        self.reused_nodes.range(NodeId(*self.tree().extent(node).start())..=node).next().is_some()
    }

    /// Returns whether a result contains `node` itself.
    pub fn reuses_node(&self, node: NodeId) -> bool {
        self.reused_nodes.contains(&node)
    }

    /// Returns whether results contain each child of `node`, or the result of an edit of that child.
    pub(crate) fn reuses_all_children(&self, node: NodeId) -> bool {
        self.tree().children_reversed(node).all(|child| self.reuses_node(child) || self.has_edit_at(child))
    }

    /// Returns the children of `term`, grouped by the edits that produced them.
    pub(crate) fn get_items(&self, term: Term) -> Cow<'_, [Item]> {
        match self.items.get(&term) {
            Some(items) => Cow::Borrowed(items),
            None => self.terms().children(term).into_iter().map(Item::Term).collect(),
        }
    }

    pub(crate) fn get_item_terms<'s>(&'s self, item: &'s Item) -> &'s [Term] {
        match item {
            Item::Term(term) => std::slice::from_ref(term),
            Item::AppliedEdit(index) => &self.applied_edits[*index].terms,
        }
    }

    pub(crate) fn flatten_items(&self, items: &[Item]) -> Children {
        items.iter().flat_map(|item| self.get_item_terms(item)).copied().collect()
    }

    /// Returns the source siblings that `item` copies or replaces.
    pub(crate) fn get_source_range(&self, item: Item) -> Option<NodeRange> {
        match item {
            Item::Term(term) => self.get_original(term).map(NodeRange::node),
            Item::AppliedEdit(index) => Some(self.applied_edits[index].range),
        }
    }

    /// Returns the first applied edit that has `term` at the top level of its result.
    pub(crate) fn get_author(&self, term: Term) -> Option<usize> {
        self.authors.get(&term).map(|author| author.edit)
    }

    /// Returns the edit that generated `part`, a subterm of `node`, or else the nearest edit inside or around it.
    pub fn find_responsible_edit(&self, node: &ChangedNode, part: Term) -> Option<usize> {
        let mut stack = if self.visited_count <= MAX_NODE_COUNT { vec![part] } else { Vec::new() };
        while let Some(term) = stack.pop() {
            if let Some(author) = self.authors.get(&term).filter(|author| author.applied_count < node.applied_count) {
                return Some(author.edit);
            }
            if term.source().is_none() {
                stack.extend(self.terms().children(term).into_iter().rev());
            }
        }
        let latest = self.applied_edits[..node.applied_count].last();
        node.edit.or(latest.map(|applied| applied.edit))
    }

    pub(super) fn record_author(&mut self, term: Term, edit: usize) {
        let applied_count = self.applied_edits.len();
        self.authors.entry(term).or_insert(Author { edit, applied_count });
    }

    /// Replaces the result of the applied edit at `index`.
    pub(super) fn set_result(&mut self, index: usize, items: Vec<Item>) {
        self.applied_edits[index].terms = self.flatten_items(&items);
        self.applied_edits[index].items = items;
    }

    /// Returns a copy of `term` whose children are `items`.
    pub(super) fn with_items(&mut self, term: Term, items: Vec<Item>) -> Term {
        self.copy_node(term, self.terms().kind(term), self.terms().model(term), items)
    }

    /// Returns a node that has the text and the host of `term`.
    pub(super) fn copy_node(&mut self, term: Term, kind: Kind, model: Model<'a>, items: Vec<Item>) -> Term {
        let children = self.flatten_items(&items);
        let terms = &mut self.document.terms;
        let text = terms.text(term).map(SmallVec::<[u8; 32]>::from_slice);
        let copy = terms.exact(kind, text.as_deref(), &children, model);
        if let Some(host) = terms.host(term) {
            terms.note_host(copy, host);
        }
        if items.iter().any(|item| matches!(item, Item::AppliedEdit(_))) {
            self.items.insert(copy, items);
        }
        copy
    }
}
