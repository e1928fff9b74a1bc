//! Matches tree patterns.

use super::{Binder, Goal, Scope};
use crate::ensure_sufficient_stack;
use crate::ir::{ChildGroup, Head};
use crate::language::value::{Stop, Value};
use crate::matching::plan::{Form, Plan, Recursive, Traits};
use crate::syntax::term::{Cursor, Kind, Model};

impl<'a> Binder<'_, 'a> {
    pub(super) fn match_value(&mut self, plan: &'a Plan, subject: Value) -> Result<bool, Stop> {
        if let Value::Node(cursor) = &subject {
            let (term, terms) = (cursor.term(), &self.call.document.terms);
            let hides = self.index.hides_code(&self.states, terms, term);
            if !(self.states.holds(terms, term, plan.may) || hides && self.registers.guessing) {
                return Ok(false);
            }
            let needs_a_look = if hides { Traits::BINDS | Traits::NEGATES } else { Traits::BINDS };
            if !plan.traits.intersects(needs_a_look) && self.states.holds(terms, term, plan.must) {
                return Ok(true);
            }
            let opaque = term.source().filter(|_| hides && terms.kind(term) == Kind::OPAQUE);
            if let (Some(node), true) = (opaque, self.registers.guessing) {
                self.allow_guess(plan, node);
            }
        }
        let is_leaf = matches!(&plan.form, Form::Bind(_, inner) if matches!(inner.form, Form::Wildcard));
        if !is_leaf && !plan.traits.contains(Traits::MATTERS) {
            self.then(Goal::Commit(self.choices.len(), self.registers.doubt));
        }
        Ok(match (&plan.form, subject) {
            (Form::Wildcard, _) => true,
            (Form::Bind(target, inner), subject) => {
                if !is_leaf {
                    self.then(Goal::Match(inner, subject.clone()));
                }
                let depth = subject.depth();
                self.bind(*target, subject, depth)?
            }
            (Form::Not(inner), subject) => ensure_sufficient_stack(|| self.is_absent(inner, subject))?,
            (Form::And(parts), subject) => {
                parts.iter().rev().for_each(|part| self.then(Goal::Match(part, subject.clone())));
                true
            }
            (Form::Or(parts), subject) => {
                self.then(Goal::Either(parts, subject));
                true
            }
            (Form::Anywhere(_), subject) => self.match_anywhere(plan, subject),
            (Form::UnderPragmas(_), Value::Node(pragma)) if self.terms().kind(pragma.term()) == Kind::ANNOTATED => {
                let parts = self.children(&pragma);
                parts.iter().last().map(|code| self.then(Goal::Match(plan, code.clone()))).is_some()
            }
            (Form::UnderPragmas(code), subject) => {
                self.then(Goal::Match(code, subject));
                true
            }
            (Form::Condition(condition, written), Value::Node(node)) => {
                match self.call.bridge.check_condition(self.call.document, node.term(), *condition) {
                    Ok(true) => {}
                    Ok(false) => return Ok(false),
                    Err(reason) => self.mark_undecided(node.term(), reason),
                }
                self.then(Goal::Match(written, Value::Node(node)));
                true
            }
            (Form::Arguments(arguments), Value::Node(list)) => self.match_arguments(arguments, &list),
            (Form::Condition(..) | Form::Arguments(_), Value::Views(views)) => {
                self.then(Goal::Match(plan, Value::node(views.first)));
                true
            }
            (Form::Group(group, written), Value::Node(node)) => {
                let grouped = self.group_children(*group, node);
                self.then(Goal::Match(written, Value::Node(grouped)));
                true
            }
            (Form::Condition(..) | Form::Arguments(_) | Form::Group(..), _) => false,
            (Form::Recursive(recursive), subject) => {
                let (collections, outer) = (self.open(&recursive.collected), self.registers.scope);
                self.then(Goal::Close(collections.clone()));
                self.scopes.push(Scope { recursive, collections, outer });
                self.recur(self.scopes.len() as u32 - 1, subject)
            }
            (Form::Recur(id), subject) => {
                let mut scope = self.registers.scope;
                while self.scopes[scope as usize].recursive.id != *id {
                    scope = self.scopes[scope as usize].outer;
                }
                self.recur(scope, subject)
            }
            (Form::List(list), Value::List(elements)) => self.enter_list(list, elements),
            (Form::Node(head, list), Value::Node(cursor)) => {
                self.has_head(&cursor, head) && {
                    let children = self.children(&cursor);
                    self.enter_list(list, children)
                }
            }
            (Form::Node(..), Value::Boolean(_)) if !self.terms().signature().free() => false,
            (Form::Node(..), Value::List(_)) | (Form::List(_), _) => false,
            (Form::Node(..), subject) => {
                let term = self.call.term(&subject)?;
                self.then(Goal::Match(plan, Value::node(term)));
                true
            }
        })
    }

    pub(super) fn match_either(&mut self, plans: &'a [Plan], subject: Value) -> Result<bool, Stop> {
        let Some((first, others)) = plans.split_first() else { return Ok(false) };
        if !others.is_empty() {
            self.otherwise(Goal::Either(others, subject.clone()));
        }
        self.match_value(first, subject)
    }

    /// Returns `node` with its surplus children in one child, so that it has as many as the pattern of `group`.
    fn group_children(&mut self, group: ChildGroup, node: Cursor) -> Cursor {
        let terms = &mut self.call.document.terms;
        let children = terms.children(node.term());
        if terms.kind(node.term()) != group.kind || children.len() <= group.child_count {
            return node;
        }
        let (before, rest) = children.split_at(group.child_index);
        let (members, after) = rest.split_at(children.len() - group.child_count + 1);
        let merged = terms.exact(group.kind, None, members, Model::Plain);
        terms.exact(group.kind, None, &[before, &[merged], after].concat(), Model::Plain).into()
    }

    fn has_head(&self, cursor: &Cursor, head: &Head) -> bool {
        let (terms, term) = (self.terms(), cursor.term());
        match head {
            Head::Any => true,
            Head::Kind(kind) => terms.kind(term) == *kind,
            Head::Token(kind, text) => terms.kind(term) == *kind && terms.text(term) == Some(text),
        }
    }

    /// `!p`. If only unparsed code could match `p`, the absence is in doubt.
    fn is_absent(&mut self, plan: &'a Plan, subject: Value) -> Result<bool, Stop> {
        let (search, mut doubt) = (self.search(plan, subject, true), None);
        while let Some(solution) = self.next(&search)? {
            if solution.doubt.is_none() {
                self.finish(search);
                return Ok(false);
            }
            doubt = doubt.or(solution.doubt);
        }
        if let Some(node) = doubt {
            self.cast_doubt(node);
        }
        Ok(true)
    }

    /// One iteration of a `rec`. It has the collected variables to itself.
    fn recur(&mut self, scope: u32, subject: Value) -> bool {
        let Scope { recursive: Recursive { body, silent, .. }, ref collections, .. } = self.scopes[scope as usize];
        if let (Value::Node(cursor), terms) = (&subject, &self.call.document.terms)
            && self.states.holds(terms, cursor.term(), *silent)
            && !self.index.hides_code(&self.states, terms, cursor.term())
        {
            return true;
        }
        let collections = collections.clone();
        if scope != self.registers.scope {
            self.then(Goal::Leave(self.registers.scope));
            self.registers.scope = scope;
        }
        for index in collections.clone() {
            let variable = self.frames.collection(index).target.variable;
            if let Some(outer) = self.frames.take(variable) {
                self.then(Goal::Restore(variable, Some(outer)));
            }
        }
        self.then(Goal::Gather(collections));
        self.then(Goal::Match(body, subject));
        true
    }
}
