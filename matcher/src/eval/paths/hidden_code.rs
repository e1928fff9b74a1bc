//! Matches the patterns of a path query in the code that macros and included files hide. Such a match is never certain,
//! because a rule cannot refer to that code. It only leaves an answer that depends on it undecided.

use crate::eval::guards::{Alternatives, Rest, Subject};
use crate::eval::{Answer, Evaluator, Value};
use crate::ir::Head;
use crate::matching::plan::{Form, Plan, Step};
use crate::syntax::lines::Lines;
use crate::syntax::term::{NodeId, Term};

impl<'e, 'a> Evaluator<'e, 'a> {
    /// The hidden terms of `routine` that may match `plan`, each with the source node that hides it.
    pub(super) fn list_hidden_candidates(&mut self, routine: NodeId, plan: &Plan) -> Vec<(NodeId, Term)> {
        let terms = self.binder.terms();
        let bound_terms = self.binder.required_by(plan).into_iter().flat_map(|term| terms.subterms(term));
        let bound_names = bound_terms.filter(|&term| terms.signature().is_name(terms.kind(term)));
        let mut names: Vec<_> = bound_names.filter_map(|name| terms.text(name)).map(Box::from).collect();
        self.collect_literal_names(plan, &mut names);
        let call = &mut self.binder.call;
        let mut candidates = call.bridge.list_hidden_terms(call.document, routine, &names);
        candidates.retain(|&(_, term)| self.binder.states.holds(&self.binder.call.document.terms, term, plan.may));
        for &(site, _) in &candidates {
            let document = &self.binder.call.document;
            let line = document.analysis::<Lines>().line_of(document.tree().span(site).start);
            let describe = || format!("the macro or the included file on line {line} contains a match");
            self.binder.doubt_reasons.entry(site).or_insert_with(describe);
        }
        candidates
    }

    /// Undecided if `rest` may hold for a match of `plan` in the code that `site` hides, and otherwise false.
    pub(super) fn solve_hidden(
        &mut self,
        routine: NodeId,
        plan: &'a Plan,
        site: NodeId,
        rest: Rest<'_, 'e, 'a>,
    ) -> Answer<bool> {
        let mut ways = Alternatives::default();
        for (_, term) in self.list_hidden_candidates(routine, plan).into_iter().filter(|&(other, _)| other == site) {
            let mut undecided_rest = |this: &mut Self| this.in_doubt(this.hidden_by(site), rest);
            ways.holds(self.solve_pattern(Subject::Value(plan, Value::node(term), false), &mut undecided_rest))?;
        }
        ways.none_holds()
    }

    /// Adds the names that every match of `plan` contains because the pattern spells them.
    fn collect_literal_names(&self, plan: &Plan, names: &mut Vec<Box<[u8]>>) {
        match &plan.form {
            Form::Node(Head::Token(kind, text), _) if self.binder.terms().signature().is_name(*kind) => {
                names.push(text[..].into());
            }
            Form::Node(_, list) => self.collect_literal_names_of_step(&list.step, names),
            Form::And(parts) => parts.iter().for_each(|part| self.collect_literal_names(part, names)),
            Form::Bind(_, inner) | Form::Anywhere(inner) | Form::UnderPragmas(inner) => {
                self.collect_literal_names(inner, names);
            }
            _ => {}
        }
    }

    fn collect_literal_names_of_step(&self, step: &Step, names: &mut Vec<Box<[u8]>>) {
        match step {
            Step::One { plan, .. } => self.collect_literal_names(plan, names),
            Step::Sequence(steps) => steps.iter().for_each(|step| self.collect_literal_names_of_step(step, names)),
            _ => {}
        }
    }
}
