//! Applies a choice of rules to one term.

use smallvec::smallvec;

use super::{Applied, At, Traversal};
use crate::eval::{RewriteCandidate, StageError, Value};
use crate::matching::plan::{ArmId, Arms, Selection};
use crate::syntax::term::{Children, Kind, Term};

impl Traversal<'_, '_, '_> {
    /// The first rule that claims the term decides.
    #[inline(never)]
    pub(super) fn apply_rules(&mut self, selection: &Selection, at: &At) -> Applied {
        let (program, arms) = (self.evaluator.program, self.arms_at(selection, at.term()));
        for arms in program.by_rule(&arms) {
            let (run_arms, node_arms): (Arms, Arms) =
                arms.iter().copied().partition(|&arm| program.planned(arm).run.is_some());
            if !node_arms.is_empty()
                && let Some(RewriteCandidate { arm, result, .. }) =
                    self.claim(&node_arms, at, Value::Node(at.cursor.clone()))?
            {
                if result.is_some() {
                    self.note_rewrite(arm, at, at.term());
                }
                return Ok(result);
            }
            if !run_arms.is_empty()
                && let Some(result) = self.rewrite_runs(&run_arms, at)?
            {
                return Ok(Some(result));
            }
        }
        Ok(None)
    }

    /// The selected arms that may match, in order.
    pub(super) fn arms_at(&mut self, selection: &Selection, term: Term) -> Arms {
        let binder = &mut self.evaluator.binder;
        let state = binder.states.of(&binder.call.document.terms, term);
        selection.ordered(binder.states.arms(state))
    }

    fn rewrite_runs(&mut self, arms: &[ArmId], at: &At) -> Applied {
        let children = self.evaluator.binder.children(&at.cursor);
        let (mut groups, mut has_rewritten) = (Vec::<Children>::with_capacity(children.len()), false);
        let term_at = |index: usize| children[index].to_term().expect("children are nodes");
        while groups.len() < children.len() {
            let start = groups.len();
            let Some(RewriteCandidate { arm, length, result: Some(result), .. }) =
                self.claim(arms, at, Value::List(children.part(start..children.len())))?
            else {
                groups.push(smallvec![term_at(start)]);
                continue;
            };
            (start..start + length).for_each(|index| self.note_rewrite(arm, at, term_at(index)));
            groups.push(result);
            groups.resize(start + length, Children::new());
            has_rewritten = true;
        }
        Ok(has_rewritten.then(|| self.rebuild(at, &groups)))
    }

    fn claim(&mut self, arms: &[ArmId], at: &At, subject: Value) -> Result<Option<RewriteCandidate>, StageError> {
        let first = subject.flattened().next().and_then(|first| first.to_term().ok());
        let is_code = first.is_some_and(|first| match self.terms().origin(first) {
            Some(node) => self.evaluator.is_code(node),
            None => self.terms().kind(first) != Kind::NONE,
        });
        if !is_code {
            return Ok(None);
        }
        self.evaluator.binder.call.site = at.site;
        let claim = self.evaluator.try_rule(arms, &|_| subject.clone());
        self.budget.spend_operations(std::mem::take(&mut self.evaluator.steps_taken));
        claim
    }

    /// `term` is the one at `at`, or a child of it.
    pub(super) fn note_rewrite(&mut self, arm: ArmId, at: &At, term: Term) {
        let tree = self.terms().tree();
        let node = self.terms().origin(term).filter(|&node| node == at.site || tree.parent(node) == Some(at.site));
        self.changes.note(arm, node.unwrap_or(at.site), node.is_some());
        self.budget.note_rewrites(arm, 1);
    }
}
