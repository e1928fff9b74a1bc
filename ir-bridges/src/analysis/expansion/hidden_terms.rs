//! Hidden code as terms of the source document, so that patterns can be tried on it.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::term::{Model, NodeId, Term, Terms};
use rwc_matcher::{Analysis, Document, ensure_sufficient_stack};

use super::{Expandable, HiddenNames, View, query_views};
use crate::analysis::types::Code;

/// What one macro use or include line expands to.
struct HiddenTree {
    site: NodeId,
    code: Code,
    names: FxHashSet<Box<[u8]>>,
    /// For each node in post-order, whether it is more than a copy of a macro's argument.
    has_hidden_text: Vec<bool>,
}

/// For each source node that was asked about, its hidden trees.
#[derive(Default)]
struct HiddenTreeCache(RefCell<FxHashMap<NodeId, Rc<[HiddenTree]>>>);

impl Analysis for HiddenTreeCache {
    fn compute(_: &Document) -> HiddenTreeCache {
        HiddenTreeCache::default()
    }
}

/// See [`Semantics::list_hidden_terms`](rwc_matcher::bridge::Semantics::list_hidden_terms).
pub fn list_hidden_terms<L: Expandable>(
    document: &mut Document,
    code: NodeId,
    required_names: &[Box<[u8]>],
) -> Vec<(NodeId, Term)> {
    let hidden_names = HiddenNames::of::<L>(document, code);
    if hidden_names.is_constant() || !required_names.iter().all(|name| hidden_names.may_contain(name)) {
        return Vec::new();
    }
    let read_trees = || {
        let read_view =
            |view: &View| Ok(view.list_hidden_nodes(code).into_iter().map(|root| read_tree(view, root)).collect());
        query_views::<L, Vec<_>>(document, code, read_view).into_iter().flatten().flatten().collect()
    };
    let trees = document.analysis::<HiddenTreeCache>().0.borrow_mut().entry(code).or_insert_with(read_trees).clone();
    let mut found = Vec::new();
    for tree in trees.iter().filter(|tree| required_names.iter().all(|name| tree.names.contains(name))) {
        let mut terms = Vec::new();
        convert_subtrees(&tree.code, &mut document.terms, &mut terms);
        let hidden = terms.into_iter().zip(&tree.has_hidden_text).filter(|&(_, &is_hidden)| is_hidden);
        found.extend(hidden.map(|(term, _)| (tree.site, term)));
    }
    found
}

fn read_tree(view: &View, root: NodeId) -> HiddenTree {
    let tree = view.get_tree();
    let signature = view.document.terms.signature();
    let names = tree.subtree(root).filter(|&node| signature.is_name(tree.kind(node)));
    HiddenTree {
        site: view.get_source_site(root),
        code: Code::of_foreign(tree, signature, root),
        names: names.map(|name| tree.text(name).into()).collect(),
        has_hidden_text: tree.subtree(root).map(|node| view.has_hidden_text(node)).collect(),
    }
}

/// Converts `code`, and appends the terms of all its nodes to `converted`, in post-order.
fn convert_subtrees(code: &Code, terms: &mut Terms, converted: &mut Vec<Term>) -> Term {
    let convert_children = || code.children.iter().map(|child| convert_subtrees(child, terms, converted)).collect();
    let children: Vec<_> = ensure_sufficient_stack(convert_children);
    let text = terms.signature().is_token(code.kind).then_some(&*code.text);
    let term = terms.exact(code.kind, text, &children, Model::Plain);
    converted.push(term);
    term
}
