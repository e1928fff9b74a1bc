//! `innermost` and `outermost`. A term that is known to be in normal form is never entered again.

use std::rc::Rc;

use super::machine::Machine;
use super::{Applied, At, Rounds, Shortcut, Traversal};
use crate::ir::Strategy;
use crate::matching::automaton::StateId;
use crate::matching::plan::Selection;
use crate::syntax::term::{Children, Kind, Relocation, Term};

/// What is known about the normal forms of one strategy.
pub struct Normaliser<'a> {
    strategy: &'a Strategy,
    /// If the strategy is a choice among rules.
    selection: Option<Rc<Selection>>,
    /// If those rules are first-order.
    machine: Option<Machine<'a>>,
    /// Whether a term is in normal form, by node and by heap index.
    source: Vec<bool>,
    generated: Vec<bool>,
}

/// An index into the normalisers.
type Id = usize;

/// When an outermost rewriting of a term must return, because something above it may match now.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Attention {
    Never,
    WhenStateChanges,
    AfterEachRewrite,
}

impl Normaliser<'_> {
    pub fn relocate(&mut self, relocation: &Relocation) {
        relocation.update(&mut self.generated);
    }

    fn entry(&mut self, term: Term) -> &mut bool {
        let Some(index) = term.heap_index() else {
            return &mut self.source[term.source().map_or(0, |node| node.index())];
        };
        if self.generated.len() <= index {
            self.generated.resize(index + 1, false);
        }
        &mut self.generated[index]
    }
}

impl<'a> Traversal<'_, '_, 'a> {
    #[inline(never)]
    pub(super) fn innermost(&mut self, strategy: &'a Strategy, at: &At) -> Applied {
        let id = self.normaliser(strategy);
        self.normalise_from_below(id, at)
    }

    #[inline(never)]
    pub(super) fn outermost(&mut self, strategy: &'a Strategy, at: &At) -> Applied {
        let id = self.normaliser(strategy);
        self.normalise_from_above(id, at, Attention::Never)
    }

    fn normalise_from_below(&mut self, id: Id, at: &At) -> Applied {
        if self.is_normal(id, at.term()) {
            return Ok(Some(at.unchanged()));
        }
        self.descend(at, |this| {
            let (mut at, mut rounds) = (at.clone(), Rounds::new(this.terms()));
            while !this.is_normal(id, at.term()) {
                let terms = this.map_children(&at, |this, child| this.normalise_from_below(id, child))?;
                let terms = match terms.as_deref() {
                    Some(&[term]) => this.rewrite_above_normal_forms(id, &mut rounds, &mut at, term)?,
                    _ => terms,
                };
                if terms.is_some() {
                    return this.and_then(&at, terms, |this, at| this.normalise_from_below(id, at));
                }
            }
            Ok(Some(at.unchanged()))
        })
    }

    /// Moves `at` on from `term`, whose children were normalised. Returns the result if it is not one term.
    #[inline(never)]
    fn rewrite_above_normal_forms(&mut self, id: Id, rounds: &mut Rounds, at: &mut At, term: Term) -> Applied {
        let is_rebuilt = term != at.term();
        self.move_on(rounds, at, term)?;
        // Fitting a child to its slot may have wrapped it in a node that was not tried.
        let is_fitted = is_rebuilt && !self.terms().signature().free();
        if is_fitted && !self.terms().children(at.term()).iter().all(|&child| self.is_normal(id, child)) {
            return Ok(None);
        }
        if let (Some(selection), Some(_)) = (self.normalisers[id].selection.clone(), &self.normalisers[id].machine) {
            if let Some(&arm) = self.arms_at(&selection, at.term()).first() {
                self.note_rewrite(arm, at, at.term());
                let machine = self.normalisers[id].machine.as_mut();
                let normal =
                    machine.and_then(|it| it.normalise(&mut self.evaluator.binder, self.budget, arm, at.term()));
                self.move_on(rounds, at, normal.ok_or_else(|| self.endless(at))?)?;
            }
        } else if let Some(terms) = self.apply(self.normalisers[id].strategy, at)? {
            let &[term] = &terms[..] else { return Ok(Some(terms)) };
            return self.next_round(rounds, at, term).map(|()| None);
        }
        *self.normalisers[id].entry(at.term()) = true;
        Ok(None)
    }

    /// The result is in normal form, unless `attention` has called for a return.
    fn normalise_from_above(&mut self, id: Id, at: &At, attention: Attention) -> Applied {
        if self.is_normal(id, at.term()) {
            return Ok(Some(at.unchanged()));
        }
        self.descend(at, |this| {
            let (state, mut at, mut rounds) = (this.state(at.term()), at.clone(), Rounds::new(this.terms()));
            while !this.is_normal(id, at.term()) {
                let rewritten = this.apply(this.normalisers[id].strategy, &at)?;
                let terms = if rewritten.is_some() { rewritten } else { this.normalise_children(id, &at, attention)? };
                match terms {
                    None => *this.normalisers[id].entry(at.term()) = true,
                    Some(terms) if this.calls_for(attention, state, &terms) => return Ok(Some(terms)),
                    Some(terms) if terms.len() == 1 => this.next_round(&mut rounds, &mut at, terms[0])?,
                    terms => return this.and_then(&at, terms, |this, at| this.normalise_from_above(id, at, attention)),
                }
            }
            Ok(Some(at.unchanged()))
        })
    }

    /// Rewrites below a node that is no redex, until it may be one. Fails if all children are in normal form.
    fn normalise_children(&mut self, id: Id, at: &At, above: Attention) -> Applied {
        let (attention, mut is_called) = (self.attention_below(id, at.term(), above), false);
        let terms = self.map_children(at, |this, child| {
            if is_called {
                return Ok(Some(child.unchanged()));
            }
            let (state, rewrites) = (this.state(child.term()), this.budget.rewrites());
            let terms = this.normalise_from_above(id, child, attention)?;
            let has_changed = this.budget.rewrites() > rewrites;
            is_called = has_changed && terms.as_ref().is_some_and(|terms| this.calls_for(attention, state, terms));
            Ok(terms)
        })?;
        Ok(terms.filter(|terms| is_called || *terms != at.unchanged()))
    }

    #[inline(never)]
    fn attention_below(&mut self, id: Id, term: Term, above: Attention) -> Attention {
        // A guard or an equality that has failed here may hold after any change below.
        let selection = self.normalisers[id].selection.clone().filter(|_| above != Attention::AfterEachRewrite);
        if selection.is_none_or(|selection| !self.arms_at(&selection, term).is_empty()) {
            return Attention::AfterEachRewrite;
        }
        let (states, terms) = (&mut self.evaluator.binder.states, &self.evaluator.binder.call.document.terms);
        let may_give_way = terms.kind(term) == Kind::STATEMENT && above != Attention::Never;
        if may_give_way || states.reads_children(terms, term) { Attention::WhenStateChanges } else { Attention::Never }
    }

    /// Whether the change of a term in this state into `terms` calls for a return.
    fn calls_for(&mut self, attention: Attention, state: StateId, terms: &Children) -> bool {
        match attention {
            Attention::Never => false,
            Attention::WhenStateChanges => !matches!(terms[..], [term] if self.state(term) == state),
            Attention::AfterEachRewrite => true,
        }
    }

    fn state(&mut self, term: Term) -> StateId {
        self.evaluator.binder.states.of(&self.evaluator.binder.call.document.terms, term)
    }

    #[inline]
    fn is_normal(&mut self, id: Id, term: Term) -> bool {
        *self.normalisers[id].entry(term)
    }

    fn normaliser(&mut self, strategy: &'a Strategy) -> Id {
        if let Some(known) = self.normalisers.iter().position(|known| std::ptr::eq(known.strategy, strategy)) {
            return known;
        }
        let selection = if let Shortcut::Rules(selection) = self.shortcut(strategy) { Some(selection) } else { None };
        let tree = self.terms().tree();
        let (program, binder) = (self.evaluator.program, &self.evaluator.binder);
        // Source code in which the automaton found no candidate is in normal form from the start.
        let (mut source, mut last_candidate) = (Vec::with_capacity(tree.node_count()), None);
        for node in tree.subtree(tree.root()) {
            let arms = binder.states.arms(binder.states.of_source(node));
            if selection.as_ref().is_none_or(|selection| arms.iter().any(|&arm| selection.contains(arm))) {
                last_candidate = Some(node);
            }
            source.push(!last_candidate.is_some_and(|candidate| tree.contains(node, candidate)));
        }
        let machine = selection.clone().and_then(|selection| Machine::new(program, binder, selection));
        self.normalisers.push(Normaliser { strategy, selection, machine, source, generated: Vec::new() });
        self.normalisers.len() - 1
    }
}
