//! What unparsed code could be: anything that needs no name besides the identifiers that it shows.

use super::{Binder, Goal};
use crate::ir::Head;
use crate::language::value::Value;
use crate::matching::plan::{Form, Plan, Step};
use crate::syntax::term::{NodeId, Term};

impl<'a> Binder<'_, 'a> {
    /// Leaves the choice of taking `opaque` for what the plan asks for.
    pub(super) fn allow_guess(&mut self, plan: &'a Plan, opaque: NodeId) {
        let asks = match &plan.form {
            Form::Node(..) | Form::Arguments(_) => true,
            Form::Bind(target, _) => self.frames.get(target.variable).is_some(),
            _ => false,
        };
        if asks {
            self.otherwise(Goal::MatchUnparsed(plan, opaque));
        }
    }

    pub(super) fn match_unparsed(&mut self, plan: &Plan, opaque: NodeId) -> bool {
        self.cast_doubt(opaque);
        self.could_be(plan, opaque)
    }

    pub(super) fn cast_doubt(&mut self, opaque: NodeId) {
        if self.registers.doubt.is_none() {
            self.registers.doubt = Some(opaque);
            self.begin_epoch();
        }
    }

    /// Makes the solution that is being searched undecided, because `reason` prevents the resolution of `term`.
    pub(super) fn mark_undecided(&mut self, term: Term, reason: String) {
        let node = self.terms().origin(term).unwrap_or(self.call.site);
        self.doubt_reasons.insert(node, reason);
        self.cast_doubt(node);
    }

    fn could_be(&self, plan: &Plan, opaque: NodeId) -> bool {
        match &plan.form {
            Form::Node(Head::Token(kind, text), _) if self.terms().signature().is_name(*kind) => {
                self.shows(opaque, text)
            }
            Form::Node(_, list) => self.could_hold(&list.step, opaque),
            Form::Bind(target, inner) => {
                let mut values = self.frames.get(target.variable).into_iter().flat_map(Value::flattened);
                values.all(|value| value.to_term().ok().is_none_or(|term| self.shows_names_of(opaque, term)))
                    && self.could_be(inner, opaque)
            }
            Form::And(parts) => parts.iter().all(|part| self.could_be(part, opaque)),
            Form::Or(parts) => parts.iter().any(|part| self.could_be(part, opaque)),
            Form::Anywhere(inner) | Form::UnderPragmas(inner) | Form::Condition(_, inner) | Form::Group(_, inner) => {
                self.could_be(inner, opaque)
            }
            Form::Arguments(list) => list.list_parts().all(|part| self.could_be(part, opaque)),
            Form::Recursive(recursive) => self.could_be(&recursive.body, opaque),
            Form::List(list) => self.could_hold(&list.step, opaque),
            Form::Wildcard | Form::Not(_) | Form::Recur(_) => true,
        }
    }

    fn could_hold(&self, step: &Step, opaque: NodeId) -> bool {
        match step {
            Step::One { plan, .. } => self.could_be(plan, opaque),
            Step::Sequence(steps) => steps.iter().all(|step| self.could_hold(step, opaque)),
            Step::Or(steps) => steps.iter().any(|step| self.could_hold(step, opaque)),
            Step::Bind(_, step) | Step::Also(step, _) => self.could_hold(step, opaque),
            Step::Skip { .. } | Step::Repeat(_) => true,
        }
    }

    fn shows_names_of(&self, opaque: NodeId, term: Term) -> bool {
        let terms = self.terms();
        let names = terms.subterms(term).filter(|&term| terms.signature().is_name(terms.kind(term)));
        names.filter_map(|name| terms.text(name)).all(|name| self.shows(opaque, name))
    }

    fn shows(&self, opaque: NodeId, name: &[u8]) -> bool {
        let tree = self.terms().tree();
        tree.children_reversed(opaque).any(|identifier| tree.text(identifier) == name)
    }
}
