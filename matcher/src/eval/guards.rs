//! Searches for bindings under which a guard holds.
//!
//! Each part of a guard is given the rest of it, and calls that for each way in which it holds itself. `Ok(true)` leaves
//! the bindings in place, anything else undoes them. An undecided part lets the rest run too, since the rest may be
//! false whatever the answer.

use super::{Answer, Evaluator, Interrupt, List, Stop, Value};
use crate::ensure_sufficient_stack;
use crate::ir::{Arm, Expr};
use crate::matching::plan::{ListPlan, Plan};
use crate::syntax::lines::Lines;
use crate::syntax::term::{Cursor, NodeId};

pub type Rest<'r, 'e, 'a> = &'r mut dyn FnMut(&mut Evaluator<'e, 'a>) -> Answer<bool>;

pub enum Subject<'a> {
    /// The flag says whether unparsed code may be taken for a match.
    Value(&'a Plan, Value, bool),
    /// The siblings with which the rule's run starts.
    Run(&'a ListPlan, List),
}

/// The first reason why one of several alternatives was undecided.
#[derive(Default)]
pub struct Alternatives(Option<String>);

impl Alternatives {
    /// Whether this alternative holds for certain.
    pub fn holds(&mut self, answer: Answer<bool>) -> Answer<bool> {
        match answer {
            Err(Interrupt::Stop(Stop::Undecided(reason))) => {
                self.0.get_or_insert(reason);
                Ok(false)
            }
            answer => answer,
        }
    }

    pub fn none_holds(self) -> Answer<bool> {
        self.0.map_or(Ok(false), |reason| Err(Stop::Undecided(reason).into()))
    }
}

impl<'e, 'a> Evaluator<'e, 'a> {
    pub(super) fn guard_holds(&mut self, arm: &'a Arm) -> Answer<bool> {
        arm.guard.as_ref().map_or(Ok(true), |guard| self.holds(guard))
    }

    pub(super) fn holds(&mut self, guard: &'a Expr) -> Answer<bool> {
        self.solve(guard, &mut |_| Ok(true))
    }

    pub(super) fn solve(&mut self, guard: &'a Expr, rest: Rest<'_, 'e, 'a>) -> Answer<bool> {
        ensure_sufficient_stack(|| match guard {
            Expr::And(left, right) => self.solve(left, &mut |this| this.solve(right, rest)),
            Expr::Or(left, right) => {
                let mut sides = Alternatives::default();
                if sides.holds(self.solve(left, rest))? || sides.holds(self.solve(right, rest))? {
                    return Ok(true);
                }
                sides.none_holds()
            }
            Expr::Is(subject, pattern) => match self.value(subject) {
                Ok(subject) => self.solve_pattern(Subject::Value(self.program.plan(pattern), subject, true), rest),
                Err(interrupt) => self.in_doubt(interrupt, rest),
            },
            Expr::Inside(pattern) => self.solve_inside(self.program.plan(pattern), rest),
            Expr::Flow { direction, target, avoiding } => self.solve_flow(*direction, target, avoiding.as_ref(), rest),
            _ => match self.value(guard).and_then(|value| Ok(value.to_boolean()?)) {
                Ok(true) => rest(self),
                Ok(false) => Ok(false),
                Err(interrupt) => self.in_doubt(interrupt, rest),
            },
        })
    }

    pub(super) fn solve_pattern(&mut self, subject: Subject<'a>, rest: Rest<'_, 'e, 'a>) -> Answer<bool> {
        let mut ways = Alternatives::default();
        let (search, siblings) = match subject {
            Subject::Value(plan, Value::Views(views), guessing) => {
                for form in views.forms() {
                    if ways.holds(self.solve_pattern(Subject::Value(plan, Value::node(form), guessing), rest))? {
                        return Ok(true);
                    }
                }
                if let Some(reason) = &views.incomplete {
                    let mut undecided = |this: &mut Self| this.in_doubt(Stop::Undecided(reason.clone()).into(), rest);
                    if views.candidates.is_empty() {
                        ways.holds(undecided(self))?;
                    }
                    for &form in &views.candidates {
                        ways.holds(
                            self.solve_pattern(Subject::Value(plan, Value::node(form), guessing), &mut undecided),
                        )?;
                    }
                }
                return ways.none_holds();
            }
            Subject::Value(plan, value, guessing) => (self.binder.search(plan, value, guessing), None),
            Subject::Run(plan, siblings) => (self.binder.search_run(plan, siblings.clone()), Some(siblings)),
        };
        let mark = self.binder.frames.mark();
        let mut search_all = || {
            while let Some(solution) = self.binder.next(&search)? {
                if let Some(siblings) = &siblings {
                    self.root = Value::List(siblings.part(0..solution.length));
                }
                let answer = match solution.doubt {
                    None => rest(self),
                    Some(opaque) => self.in_doubt(self.hidden_by(opaque), rest),
                };
                if ways.holds(answer)? {
                    return Ok(true);
                }
            }
            Ok(false)
        };
        let found = search_all();
        self.binder.finish(search);
        if matches!(found, Ok(true)) {
            return found;
        }
        self.binder.frames.undo(mark);
        found.and_then(|_| ways.none_holds())
    }

    /// The nearest ancestor is tried first.
    fn solve_inside(&mut self, plan: &'a Plan, rest: Rest<'_, 'e, 'a>) -> Answer<bool> {
        let mut ancestors = Alternatives::default();
        if plan.may_match_file() {
            self.need_whole_file()?;
        }
        let root = self.context();
        let mut below: Cursor = root.flattened().next().unwrap_or(&root).to_cursor()?;
        while let Some(ancestor) = self.binder.ancestor(&below, plan.may) {
            if ancestors.holds(self.solve_pattern(Subject::Value(plan, Value::Node(ancestor.clone()), true), rest))? {
                return Ok(true);
            }
            below = ancestor;
        }
        ancestors.none_holds()
    }

    /// The answer for a part that was interrupted so, and the rest.
    pub(super) fn in_doubt(&mut self, interrupt: Interrupt, rest: Rest<'_, 'e, 'a>) -> Answer<bool> {
        if !matches!(interrupt, Interrupt::Stop(Stop::Undecided(_))) {
            return Err(interrupt);
        }
        let mark = self.binder.frames.mark();
        let answer = rest(self);
        self.binder.frames.undo(mark);
        match answer {
            Ok(false) | Err(Interrupt::FullParseRequired) => answer,
            // The undecided part may be what keeps the rest from failing.
            _ => Err(interrupt),
        }
    }

    pub(super) fn hidden_by(&self, opaque: NodeId) -> Interrupt {
        if let Some(reason) = self.binder.doubt_reasons.get(&opaque) {
            return Stop::Undecided(reason.clone()).into();
        }
        let document = &self.binder.call.document;
        let line = document.analysis::<Lines>().line_of(document.tree().span(opaque).start);
        Stop::Undecided(format!("the code on line {line} could not be parsed, and may hide a match")).into()
    }
}
