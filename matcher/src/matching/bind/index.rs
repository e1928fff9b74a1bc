//! Look-ups in one file that would otherwise make a rule quadratic. Each is built on first use.

use std::cmp::Reverse;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Binder;
use super::viability::{LONG, Viability};
use crate::Document;
use crate::language::edit::NodeRange;
use crate::language::value::List;
use crate::matching::automaton::{States, TestId};
use crate::syntax::occurrences::{Occurrences, Token};
use crate::syntax::term::{Cursor, NodeId, Relocation, Term, Terms, Tree};

#[derive(Default)]
pub struct Index {
    tokens: Option<Rc<Occurrences>>,
    /// In pre-order.
    selections: FxHashMap<Wanted, Rc<[NodeId]>>,
    /// By node, the nearest ancestor that passes the test.
    ancestors: FxHashMap<TestId, Vec<Option<NodeId>>>,
    children: FxHashMap<NodeId, List>,
    /// By heap index, whether the term holds unparsed code.
    generated_hide_code: Vec<bool>,
    /// By the list plan's address, the parent and whether guessing is on: the last table, and where its list ends.
    pub viabilities: FxHashMap<(usize, Term, bool), (usize, Rc<Viability>)>,
}

/// A set of source nodes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Wanted {
    /// Those that pass the test, and that hold the token if there is one.
    Passing(TestId, Option<Token>),
    HidingCode,
}

impl Index {
    /// Whether the term is, or holds, unparsed code.
    #[inline]
    pub fn hides_code(&mut self, states: &States, terms: &Terms, term: Term) -> bool {
        !states.opaque().is_empty() && self.holds_opaque(states.opaque(), terms, term)
    }

    fn holds_opaque(&mut self, opaque: &[NodeId], terms: &Terms, term: Term) -> bool {
        let known = |generated: &[bool], term: Term| match term.source() {
            Some(node) => {
                let last = opaque[..opaque.partition_point(|&other| other <= node)].last();
                last.is_some_and(|&last| terms.tree().contains(node, last))
            }
            None => term.heap_index().is_some_and(|index| generated[index]),
        };
        for new in terms.generated_since(self.generated_hide_code.len()) {
            let hides = terms.generated_children(new).iter().any(|&child| known(&self.generated_hide_code, child));
            self.generated_hide_code.push(hides);
        }
        known(&self.generated_hide_code, term)
    }

    /// Of the first few tokens of these terms, the one that occurs least often in the file.
    pub fn rarest_token(&mut self, document: &Document, among: &[Term]) -> Option<Token> {
        const NODES_LOOKED_AT: usize = 32;
        among.first()?;
        let (terms, occurrences) = (&document.terms, self.tokens.get_or_insert_with(|| document.analysis()));
        let subterms = among.iter().flat_map(|&term| terms.subterms(term));
        let tokens = subterms.take(NODES_LOOKED_AT).filter_map(|term| Some(occurrences.token(terms.text(term)?)));
        tokens.min_by_key(|&token| occurrences.of(token).len())
    }

    /// The first occurrence of a token from the node with this index on.
    pub fn next_occurrence(&self, token: Token, from: u32) -> Option<NodeId> {
        let occurrences = self.tokens.as_ref()?.of(token);
        occurrences.get(occurrences.partition_point(|node| node.0 < from)).copied()
    }

    /// The wanted nodes in pre-order, and which of them lie in `range`.
    pub fn within(
        &mut self,
        states: &mut States,
        terms: &Terms,
        wanted: Wanted,
        range: NodeRange,
    ) -> (Rc<[NodeId]>, Range<u32>) {
        let tree = terms.tree();
        let nodes = self.selections.entry(wanted).or_insert_with(|| {
            let mut nodes = match (wanted, &self.tokens) {
                (Wanted::HidingCode, _) => with_ancestors(tree, states.opaque()),
                (Wanted::Passing(_, Some(token)), Some(occurrences)) => with_ancestors(tree, occurrences.of(token)),
                (Wanted::Passing(_, Some(_)), None) => Vec::new(),
                (Wanted::Passing(_, None), _) => tree.subtree(tree.root()).collect(),
            };
            if let Wanted::Passing(test, _) = wanted {
                nodes.retain(|&node| states.holds(terms, node.into(), test));
            }
            nodes.sort_unstable_by_key(|&node| tree.pre_order_key(node));
            nodes.into()
        });
        let up_to = |key| nodes.partition_point(|&node| tree.pre_order_key(node) < key) as u32;
        (nodes.clone(), up_to(tree.pre_order_key(range.first))..up_to((range.last.0 + 1, Reverse(NodeId(u32::MAX)))))
    }
}

impl Binder<'_, '_> {
    /// Follows the terms that were moved, between two searches.
    pub fn relocate(&mut self, relocation: &Relocation) {
        self.states.relocate(relocation);
        relocation.update(&mut self.index.generated_hide_code);
        self.index.viabilities.retain(|(_, parent, _), _| parent.source().is_some());
    }

    /// The children of a node, as a run.
    pub fn children(&mut self, parent: &Cursor) -> List {
        let terms = &self.call.document.terms;
        let Some(node) = parent.in_source().filter(|&node| terms.tree().size(node) as usize > LONG) else {
            return List::children_of(parent, terms);
        };
        if let Some(known) = self.index.children.get(&node) {
            return known.clone();
        }
        let children = List::children_of(parent, terms);
        if children.len() >= LONG {
            self.index.children.insert(node, children.clone());
        }
        children
    }

    /// The nearest ancestor that may pass the test.
    pub fn ancestor(&mut self, of: &Cursor, test: TestId) -> Option<Cursor> {
        let (terms, tree) = (&self.call.document.terms, self.call.document.tree());
        let mut cursor = of.parent(terms)?;
        for climbed in 0.. {
            let term = cursor.term();
            if self.states.holds(terms, term, test) || self.index.hides_code(&self.states, terms, term) {
                break;
            }
            if let Some(node) = cursor.in_source().filter(|_| climbed > LONG && self.states.opaque().is_empty()) {
                let nearest = self.index.ancestors.entry(test).or_insert_with(|| {
                    let mut nearest = vec![None; tree.node_count()];
                    for node in tree.subtree(tree.root()).rev() {
                        let mut passes =
                            |parent: NodeId| self.states.holds(terms, parent.into(), test).then_some(parent);
                        nearest[node.index()] = tree.parent(node).and_then(|up| passes(up).or(nearest[up.index()]));
                    }
                    nearest
                });
                return nearest[node.index()].map(Cursor::from);
            }
            cursor = cursor.parent(terms)?;
        }
        Some(cursor)
    }
}

fn with_ancestors(tree: &Tree, nodes: &[NodeId]) -> Vec<NodeId> {
    let (mut seen, mut all) = (FxHashSet::default(), Vec::new());
    for &node in nodes {
        all.extend([node].into_iter().chain(tree.ancestors(node)).take_while(|&node| seen.insert(node)));
    }
    all
}
