//! The jumps that cross the boundary of a region.

use std::cell::RefCell;
use std::iter::once;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use rwc_matcher::term::{Kind, NodeId};
use rwc_matcher::{Analysis, Document};

use crate::analysis::cfg::{self, Construct, Control, Jump};
use crate::analysis::expansion::{Expandable, Region, View, get_item, query_views};
use crate::analysis::types::Known;
use crate::kinds::LABEL;

struct Edge {
    source: NodeId,
    /// A label, a case, or the construct or routine that the jump leaves or continues. It is the root if unresolved.
    target: NodeId,
    /// `None` for the edge from a `switch` to its case, from a routine to its entry, or from an address to its label.
    jump: Option<Jump>,
}

/// The nodes by which control leaves or enters the source nodes `code`, other than at their ends.
pub fn list_escaping_jumps<L: Control + Expandable>(view: &View, code: &[NodeId]) -> Known<Vec<NodeId>> {
    let tree = view.get_tree();
    let region = view.map_code(code);
    let Some(first_root) = region.find_first_root(tree) else { return Ok(Vec::new()) };
    // A `continue` goes to the end of its loop's body.
    let is_loop_body = matches!(code, &[body] if is_loop_body::<L>(view.source, body));
    let own_loop = tree.ancestors(first_root).find(|&node| is_loop::<L>(view.document, node)).filter(|_| is_loop_body);
    let mut nodes = Vec::new();
    for edge in list_edges::<L>(view.document, first_root).iter() {
        let is_own_continue = matches!(edge.jump, Some(Jump::Continue(_))) && Some(edge.target) == own_loop;
        match (region.contains(edge.source), region.contains(edge.target)) {
            (true, false) if !is_own_continue => nodes.push(edge.source),
            (false, true) => nodes.push(edge.target),
            _ => {}
        }
    }
    if nodes.is_empty() {
        view.require_complete_nodes(code)?;
        let has_label = region.list_nodes().any(|node| tree.kind(node) == LABEL);
        let routine = find_enclosure::<L>(view.document, first_root).filter(|_| has_label);
        let searched = routine.map_or(region, |routine| Region::new(tree, [routine]));
        view.require_parsed(&searched)?;
        view.require_visible::<L>(&searched, None)?;
    }
    nodes.sort_unstable();
    Ok(nodes)
}

/// The jumps by which the hidden code of `node`, an include line or a macro use, leaves that code.
pub fn list_hidden_jumps<L: Control + Expandable>(document: &Document, node: NodeId) -> Vec<Jump> {
    let list_in_view = |view: &View| {
        let region = view.map_code(&[node]);
        let Some(first_node) = region.list_nodes().next().filter(|_| view.is_expanded()) else { return Ok(Vec::new()) };
        let edges = list_edges::<L>(view.document, first_node);
        let leaving = edges.iter().filter(|edge| region.contains(edge.source) && !region.contains(edge.target));
        Ok(leaving.filter_map(|edge| edge.jump.clone()).collect())
    };
    query_views::<L, Vec<_>>(document, node, list_in_view).into_iter().flatten().flatten().collect()
}

fn is_loop<L: Control>(document: &Document, node: NodeId) -> bool {
    matches!(cfg::construct::<L>(document, node), Some(Construct::Loop(_)))
}

fn is_loop_body<L: Control>(document: &Document, node: NodeId) -> bool {
    let parent = document.tree().parent(node).and_then(|parent| cfg::construct::<L>(document, parent));
    matches!(parent, Some(Construct::Loop(parts)) if parts.body == node)
}

fn find_enclosure<L: Control>(document: &Document, node: NodeId) -> Option<NodeId> {
    let tree = document.tree();
    tree.ancestors(node).find(|&outer| cfg::enclosure::<L>(tree.kind(outer)).is_some())
}

/// For each top-level item that was asked about, its edges.
#[derive(Default)]
struct EdgeCache(RefCell<FxHashMap<NodeId, Rc<[Edge]>>>);

impl Analysis for EdgeCache {
    fn compute(_: &Document) -> EdgeCache {
        EdgeCache::default()
    }
}

/// The edges in the top-level item around `node`.
fn list_edges<L: Control>(document: &Document, node: NodeId) -> Rc<[Edge]> {
    let item = get_item(document, node);
    let cache = document.analysis::<EdgeCache>();
    let known = cache.0.borrow().get(&item).cloned();
    known.unwrap_or_else(|| {
        let edges: Rc<[_]> = collect_edges::<L>(document, item).into();
        cache.0.borrow_mut().insert(item, edges.clone());
        edges
    })
}

fn collect_edges<L: Control>(document: &Document, item: NodeId) -> Vec<Edge> {
    let tree = document.tree();
    let mut labels = Labels::default();
    for label in tree.subtree(item).filter(|&node| tree.kind(node) == LABEL) {
        labels.entry(find_enclosure::<L>(document, label)).or_default().push(label);
    }
    let mut edges = Vec::new();
    for node in tree.subtree(item).filter(|&node| tree.kind(node) != Kind::ATOM) {
        let mut jumps = Vec::new();
        cfg::collect_jumps::<L>(document, node, &mut jumps);
        for jump in jumps {
            let mut targets = list_targets::<L>(document, &labels, node, &jump);
            if targets.is_empty() {
                targets.push(tree.root());
            }
            edges.extend(targets.into_iter().map(|target| Edge { source: node, target, jump: Some(jump.clone()) }));
        }
        if let Some(name) = L::get_addressed_label(tree, node) {
            let targets = list_targets::<L>(document, &labels, node, &Jump::To(name.to_vec()));
            edges.extend(targets.into_iter().map(|target| Edge { source: node, target, jump: None }));
        }
        edges.extend(find_dispatcher::<L>(document, node).map(|source| Edge { source, target: node, jump: None }));
    }
    edges
}

/// The labels of each routine.
type Labels = FxHashMap<Option<NodeId>, Vec<NodeId>>;

fn list_targets<L: Control>(document: &Document, labels: &Labels, node: NodeId, jump: &Jump) -> Vec<NodeId> {
    let tree = document.tree();
    let routine = find_enclosure::<L>(document, node);
    let list_labels = |routine| labels.get(&routine).into_iter().flatten().copied();
    let find_construct =
        |is_target: &dyn Fn(NodeId) -> bool| Vec::from_iter(tree.ancestors(node).find(|&outer| is_target(outer)));
    match jump {
        Jump::Return => Vec::from_iter(routine),
        Jump::ToAnyLabel => list_labels(routine).chain(routine).collect(),
        Jump::To(name) => {
            // A nested function of GNU C may jump to a label of the function around it.
            let routines = once(routine).chain(routine.map(|routine| find_enclosure::<L>(document, routine)));
            let has_name = |&label: &NodeId| LABEL::get_target(tree, label).is_some_and(|own| tree.text(own) == name);
            let mut candidates = routines.map(|routine| list_labels(routine).filter(has_name).collect::<Vec<_>>());
            candidates.find(|found| !found.is_empty()).unwrap_or_default()
        }
        Jump::Break(Some(name)) | Jump::Continue(Some(name)) => {
            let is_named = |outer| L::construct_name(tree, outer).as_ref() == Some(name);
            // Each `else if` has the name of its construct.
            Vec::from_iter(tree.ancestors(node).filter(|&outer| is_named(outer)).last())
        }
        Jump::Continue(None) => find_construct(&|outer| is_loop::<L>(document, outer)),
        Jump::Break(None) => find_construct(&|outer| match cfg::construct::<L>(document, outer) {
            Some(Construct::Switch) => L::BREAKS_SWITCH,
            other => matches!(other, Some(Construct::Loop(_))),
        }),
    }
}

/// The `switch` that jumps to the case `node`, or the routine that starts at the entry `node`.
fn find_dispatcher<L: Control>(document: &Document, node: NodeId) -> Option<NodeId> {
    let is_switch = |&outer: &NodeId| matches!(cfg::construct::<L>(document, outer), Some(Construct::Switch));
    match cfg::construct::<L>(document, node)? {
        Construct::Case | Construct::Default => document.tree().ancestors(node).find(is_switch),
        Construct::Entry => find_enclosure::<L>(document, node),
        _ => None,
    }
}
