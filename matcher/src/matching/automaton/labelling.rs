//! The states that one automaton gives the terms of one document.

use std::sync::PoisonError;

use smallvec::SmallVec;

use super::{Automaton, Cache, HeadId, StateId};
use crate::syntax::term::{Kind, NodeId, Relocation, Term, Terms, Tree};

const UNKNOWN: StateId = StateId(u32::MAX);

pub(super) struct Labelling<'a> {
    automaton: &'a Automaton,
    pub cache: Cache,
    source: Vec<StateId>,
    /// By heap index. It grows as states are asked for.
    generated: Vec<StateId>,
    /// Room for the states of one node's children, from the last to the first.
    children: Vec<StateId>,
}

impl<'a> Labelling<'a> {
    pub fn on_demand(automaton: &'a Automaton, tree: &Tree) -> Labelling<'a> {
        Labelling::new(automaton, vec![UNKNOWN; tree.node_count()])
    }

    /// `meet` is told of each node that is unparsed or may be a candidate, and whether it is one.
    pub fn of_whole(automaton: &'a Automaton, tree: &Tree, mut meet: impl FnMut(NodeId, Kind, bool)) -> Labelling<'a> {
        let mut labelling = Labelling::new(automaton, vec![StateId::PLAIN; tree.node_count()]);
        let plain_is_candidate = !labelling.cache.roots(StateId::PLAIN).is_empty();
        let mut needs_a_look: Vec<_> =
            automaton.heads.tested_kinds().map(|tested| tested | plain_is_candidate).collect();
        needs_a_look[usize::from(Kind::OPAQUE.0)] = true;
        for (node, kind) in tree.kinds().filter(|(_, kind)| needs_a_look[usize::from(kind.0)]) {
            let state = labelling.label(tree, node, automaton.heads.classify(kind, || tree.text(node)));
            meet(node, kind, !labelling.cache.roots(state).is_empty());
        }
        labelling
    }

    #[inline]
    pub fn of(&mut self, terms: &Terms, term: Term) -> StateId {
        match (term.source(), term.heap_index().unwrap_or_default()) {
            (Some(node), _) => self.of_source(terms.tree(), node),
            (None, index) => self.generated.get(index).copied().unwrap_or_else(|| self.catch_up(terms, index)),
        }
    }

    /// The state of a node that has one already.
    #[inline]
    pub fn known(&self, node: NodeId) -> StateId {
        self.source[node.index()]
    }

    pub fn relocate(&mut self, relocation: &Relocation) {
        relocation.update(&mut self.generated);
    }

    fn new(automaton: &'a Automaton, source: Vec<StateId>) -> Labelling<'a> {
        let idle = automaton.idle_caches.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let mut cache = idle.unwrap_or_default();
        cache.prepare(automaton);
        Labelling { automaton, cache, source, generated: Vec::new(), children: Vec::new() }
    }

    #[inline]
    fn of_source(&mut self, tree: &Tree, node: NodeId) -> StateId {
        if self.known(node) == UNKNOWN {
            self.label_subtree(tree, node);
        }
        self.known(node)
    }

    /// Passes over what is known, and over the children of a node whose state does not depend on them.
    fn label_subtree(&mut self, tree: &Tree, root: NodeId) {
        let (mut waiting, mut end) = (SmallVec::<[_; 32]>::new(), root.0 + 1);
        while end > *tree.extent(root).start() {
            let node = NodeId(end - 1);
            end -= tree.size(node);
            if self.known(node) == UNKNOWN {
                let head = self.automaton.heads.classify(tree.kind(node), || tree.text(node));
                waiting.push((node, head));
                if self.cache.reads_children(self.automaton, head) {
                    end = node.0;
                }
            }
        }
        waiting.into_iter().rev().for_each(|(node, head)| _ = self.label(tree, node, head));
    }

    /// The children that the head reads must have their states.
    #[inline(always)]
    fn label(&mut self, tree: &Tree, node: NodeId, head: HeadId) -> StateId {
        self.children.clear();
        if tree.size(node) > 1 && self.cache.reads_children(self.automaton, head) {
            self.children.extend(tree.children_reversed(node).map(|child| self.source[child.index()]));
        }
        let state = self.cache.state(self.automaton, head, self.children.iter().rev().copied());
        self.source[node.index()] = state;
        state
    }

    /// Labels all generated terms, and gives the state of the one with this index.
    fn catch_up(&mut self, terms: &Terms, index: usize) -> StateId {
        for term in terms.generated_since(self.generated.len()) {
            let head = self.automaton.heads.classify(terms.kind(term), || terms.text(term).unwrap_or_default());
            let read =
                if self.cache.reads_children(self.automaton, head) { terms.generated_children(term) } else { &[] };
            let children: SmallVec<[_; 8]> = read.iter().map(|&child| self.of(terms, child)).collect();
            self.generated.push(self.cache.state(self.automaton, head, children.into_iter()));
        }
        self.generated[index]
    }
}

/// The next file on any thread takes over what this one has determinised.
impl Drop for Labelling<'_> {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            let mut idle = self.automaton.idle_caches.lock().unwrap_or_else(PoisonError::into_inner);
            idle.push(std::mem::take(&mut self.cache));
        }
    }
}
