//! The edits of all sections of a file, and their effect on source nodes. The indexes are built on demand, so that no
//! query takes time proportional to the number of edits.

use std::cell::{OnceCell, RefCell};
use std::cmp::Reverse;
use std::iter::successors;

use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::Carried;
use rwc_matcher::edit::Edit;
use rwc_matcher::term::{Category, Kind, NodeId, Span, Terms, Tree};

pub struct FileEdits<'r> {
    pub all: &'r [Edit<'r>],
    /// The nodes that are the whole range of an edit.
    pub replaced: FxHashSet<NodeId>,
    /// The edits in preorder.
    nesting: OnceCell<Vec<NestedEdit>>,
    /// The sorted, disjoint spans of the edits that can contain a declaration.
    declaring_spans: OnceCell<Vec<Span>>,
    reused_nodes_by_edit: RefCell<FxHashMap<usize, Carried>>,
    renames_by_old_name: OnceCell<FxHashMap<Vec<u8>, Vec<usize>>>,
}

struct NestedEdit {
    edit: usize,
    /// The first and the last node in the edit's range, including descendants.
    first_node: NodeId,
    last_node: NodeId,
    /// The index in `nesting` of the enclosing edit.
    parent: Option<usize>,
}

/// The effect of the edits on a source token.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TokenChange<'t> {
    Stays,
    Renamed { edit: usize, to: &'t [u8] },
    Dropped { edit: usize },
}

impl<'r> FileEdits<'r> {
    pub(crate) fn new(all: &'r [Edit<'r>]) -> FileEdits<'r> {
        let single_node_edits = all.iter().filter(|edit| edit.range.first == edit.range.last);
        FileEdits {
            all,
            replaced: single_node_edits.map(|edit| edit.range.first).collect(),
            nesting: OnceCell::new(),
            declaring_spans: OnceCell::new(),
            reused_nodes_by_edit: RefCell::default(),
            renames_by_old_name: OnceCell::new(),
        }
    }

    /// Returns the innermost edit whose range contains `node`.
    pub fn find_enclosing_edit(&self, tree: &Tree, node: NodeId) -> Option<usize> {
        let nesting = self.get_nesting(tree);
        let last_started = nesting.partition_point(|nested| nested.first_node <= node).checked_sub(1);
        let mut candidates = successors(last_started, |&index| nesting[index].parent).map(|index| nesting[index].edit);
        candidates.find(|&edit| self.all[edit].range.contains(tree, node))
    }

    /// Returns whether the edits in `span` only replace expressions that declare nothing. `may_declare` identifies the
    /// kinds that can contain a declaration, and must be the same in each call.
    pub fn replace_only_expressions(&self, terms: &Terms, span: Span, may_declare: impl Fn(Kind) -> bool) -> bool {
        let tree = terms.tree();
        let is_expression = |node: NodeId| terms.signature().category(tree.kind(node)) == Category::Expression;
        let is_plain_expression = |root: NodeId| {
            let may_be_declared_name = tree.kind(root) == Kind::ATOM && !tree.parent(root).is_some_and(is_expression);
            is_expression(root) && !may_be_declared_name && !tree.subtree(root).any(|node| may_declare(tree.kind(node)))
        };
        let spans = self.declaring_spans.get_or_init(|| {
            let outermost = self.get_nesting(tree).iter().filter(|nested| nested.parent.is_none());
            let ranges = outermost.map(|nested| self.all[nested.edit].range);
            let declaring = ranges.filter(|range| !range.nodes(tree).all(is_plain_expression));
            let mut spans: Vec<_> = declaring.map(|range| range.span(tree)).collect();
            spans.sort_unstable();
            spans
        });
        spans.get(spans.partition_point(|other| other.end < span.start)).is_none_or(|next| next.start > span.end)
    }

    pub fn get_token_change<'t>(&self, terms: &'t Terms, token: NodeId) -> TokenChange<'t> {
        let Some(edit) = self.find_enclosing_edit(terms.tree(), token) else { return TokenChange::Stays };
        match get_new_name(terms, &self.all[edit]) {
            Some(to) if to == terms.tree().text(token) => TokenChange::Stays,
            Some(to) => TokenChange::Renamed { edit, to },
            None if self.reuses_subtree(terms, edit, token) => TokenChange::Stays,
            None => TokenChange::Dropped { edit },
        }
    }

    /// Returns whether the result of `edit` contains `node` with all its descendants.
    pub fn reuses_subtree(&self, terms: &Terms, edit: usize, node: NodeId) -> bool {
        let Edit { range, result, .. } = &self.all[edit];
        let mut cache = self.reused_nodes_by_edit.borrow_mut();
        let reused = cache.entry(edit).or_insert_with(|| Carried::new(terms, *range, result));
        reused.run_around(terms.tree(), node).is_some()
    }

    /// Returns the edits that rename a token with the text `old_name`, each with the new name.
    pub fn iter_renames<'t>(
        &'t self,
        terms: &'t Terms,
        old_name: &[u8],
    ) -> impl Iterator<Item = (&'t Edit<'r>, &'t [u8])> {
        let renames = self.renames_by_old_name.get_or_init(|| {
            let mut renames = FxHashMap::<_, Vec<_>>::default();
            for (index, edit) in self.all.iter().enumerate().filter(|(_, edit)| get_new_name(terms, edit).is_some()) {
                renames.entry(terms.tree().text(edit.range.first).to_vec()).or_default().push(index);
            }
            renames
        });
        let edits = renames.get(old_name).into_iter().flatten().map(|&edit| &self.all[edit]);
        edits.filter_map(|edit| Some((edit, get_new_name(terms, edit)?)))
    }

    fn get_nesting(&self, tree: &Tree) -> &[NestedEdit] {
        self.nesting.get_or_init(|| {
            let create_entry = |(edit, Edit { range, .. }): (usize, &Edit)| {
                let first_node = NodeId(*tree.extent(range.first).start());
                NestedEdit { edit, first_node, last_node: range.last, parent: None }
            };
            let mut nesting: Vec<_> = self.all.iter().enumerate().map(create_entry).collect();
            nesting.sort_by_key(|nested| (nested.first_node, Reverse(nested.last_node)));
            for index in 1..nesting.len() {
                let mut candidates = successors(Some(index - 1), |&inner| nesting[inner].parent);
                nesting[index].parent = candidates.find(|&outer| nesting[outer].last_node >= nesting[index].last_node);
            }
            nesting
        })
    }
}

/// Returns the new name, if the edit replaces one name with another of the same kind.
fn get_new_name<'t>(terms: &'t Terms, Edit { range, result, .. }: &Edit) -> Option<&'t [u8]> {
    let [new] = result[..] else { return None };
    let kind = terms.tree().kind(range.first);
    let is_rename = range.first == range.last && terms.kind(new) == kind && terms.signature().is_name(kind);
    terms.text(new).filter(|_| is_rename)
}

/// Returns whether the result of the edit equals the code that it replaces.
pub fn is_identity(terms: &Terms, Edit { range, result, .. }: &Edit) -> bool {
    let old_nodes: Vec<_> = range.nodes(terms.tree()).collect();
    old_nodes.len() == result.len() && old_nodes.iter().zip(result).all(|(&old, &new)| terms.equal(old.into(), new))
}
