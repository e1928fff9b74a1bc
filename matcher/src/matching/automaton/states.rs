//! The states of one document's terms, in all automata of a program.
//!
//! The automaton of the rules' own patterns scans the whole source, to find the candidates. The others look only at what
//! a guard asks about.

use super::labelling::Labelling;
use super::{Automaton, HeadId, StateId, TestId};
use crate::syntax::term::{Kind, NodeId, Relocation, Term, Terms, Tree};

pub struct States<'a> {
    automata: &'a [Automaton],
    of_rules: Labelling<'a>,
    /// By the number of an automaton, once it has been asked.
    of_guards: Vec<Option<Labelling<'a>>>,
    candidates: Vec<NodeId>,
    opaque: Vec<NodeId>,
}

impl<'a> States<'a> {
    pub fn scan(automata: &'a [Automaton], tree: &Tree) -> States<'a> {
        let (mut candidates, mut opaque) = (Vec::new(), Vec::new());
        let of_rules = Labelling::of_whole(&automata[0], tree, |node, kind, is_candidate| {
            if is_candidate {
                candidates.push(node);
            }
            if kind == Kind::OPAQUE {
                opaque.push(node);
            }
        });
        States { automata, of_rules, of_guards: Vec::new(), candidates, opaque }
    }

    /// The source nodes at which, or among whose children, some rule arm may match, in post-order.
    pub fn candidates(&self) -> &[NodeId] {
        &self.candidates
    }

    /// The unparsed nodes, in post-order.
    pub fn opaque(&self) -> &[NodeId] {
        &self.opaque
    }

    #[inline]
    pub fn holds(&mut self, terms: &Terms, term: Term, test: TestId) -> bool {
        let labelling = match test.automaton as usize {
            0 => &mut self.of_rules,
            number => {
                if self.of_guards.len() <= number {
                    self.of_guards.resize_with(number + 1, || None);
                }
                self.of_guards[number].get_or_insert_with(|| Labelling::on_demand(&self.automata[number], terms.tree()))
            }
        };
        let state = labelling.of(terms, term);
        labelling.cache.holds(state, test)
    }

    /// This and the methods below are about the automaton of the rules' own patterns.
    #[inline]
    pub fn of(&mut self, terms: &Terms, term: Term) -> StateId {
        self.of_rules.of(terms, term)
    }

    #[inline]
    pub fn of_source(&self, node: NodeId) -> StateId {
        self.of_rules.known(node)
    }

    /// The numbers of the rule arms that may match in this state, in order.
    #[inline]
    pub fn arms(&self, state: StateId) -> &[u32] {
        self.of_rules.cache.roots(state)
    }

    pub fn head(&self, kind: Kind, text: Option<&[u8]>) -> HeadId {
        self.automata[0].heads.classify(kind, || text.unwrap_or_default())
    }

    /// The state of a node that is no term yet.
    pub fn of_node(&mut self, head: HeadId, children: impl Iterator<Item = StateId>) -> StateId {
        self.of_rules.cache.state(&self.automata[0], head, children)
    }

    /// Whether the term's state may depend on its children.
    pub fn reads_children(&mut self, terms: &Terms, term: Term) -> bool {
        let head = self.head(terms.kind(term), terms.text(term));
        self.of_rules.cache.reads_children(&self.automata[0], head)
    }

    pub fn relocate(&mut self, relocation: &Relocation) {
        let all = self.of_guards.iter_mut().flatten().chain([&mut self.of_rules]);
        all.for_each(|labelling| labelling.relocate(relocation));
    }
}
