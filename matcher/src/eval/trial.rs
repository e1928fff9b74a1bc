//! Tries an arm one condition at a time, to tell where it stops. No ordinary run comes here.

use bstr::BString;

use super::guards::Rest;
use super::{Answer, Effect, Evaluator, Interrupt, StageError, Stop, Value};
use crate::ir::{Expr, Variable};
use crate::matching::plan::ArmId;
use crate::syntax::term::Span;

/// An arm at a place where its pattern matches.
#[derive(Debug)]
pub struct Trial {
    /// What the pattern matches.
    pub span: Span,
    /// As they stand where the arm stops.
    pub bindings: Vec<(Variable, BString)>,
    pub verdict: Verdict,
}

#[derive(Debug)]
pub enum Verdict {
    /// A part of the guard, counted back from the last, is false or else undecided for this reason.
    Stopped {
        from_last: usize,
        operands: Vec<Option<BString>>,
        undecided: Option<String>,
    },
    /// The guard holds, but something else is not known.
    Undecided(String),
    Failed(String),
    /// By a comment.
    Suppressed,
    /// It only looks like code, so no rule is tried there.
    NotCode,
    Reports,
    /// The text of the result.
    Rewrites(BString),
}

impl Trial {
    /// Whether no later arm is tried.
    pub fn wins(&self) -> bool {
        matches!(self.verdict, Verdict::Reports | Verdict::Rewrites(_))
    }
}

impl<'e, 'a> Evaluator<'e, 'a> {
    /// Nothing if the pattern does not match. `subject` is as for [`Evaluator::try_arm`].
    pub fn trial(&mut self, arm: ArmId, subject: &Value) -> Option<Trial> {
        let conditions = self.program.arm(arm).arm.guard.as_ref().map_or(Vec::new(), Expr::conjuncts);
        let (mut trial, _) = self.with_conditions(arm, subject, &[], conditions.first().copied());
        trial.as_ref()?;
        let whole = self.with_conditions(arm, subject, &conditions, None).1;
        for count in 1..=conditions.len() {
            let (reached, answer) =
                self.with_conditions(arm, subject, &conditions[..count], conditions.get(count).copied());
            let undecided = match (answer, &whole) {
                (Ok(false), _) => None,
                // If a later part is false, it does not matter.
                (Err(Interrupt::Stop(Stop::Undecided(reason))), Err(_)) => Some(reason),
                _ => {
                    trial = reached.or(trial);
                    continue;
                }
            };
            let (span, bindings, operands) = trial?;
            return Some(Trial {
                span,
                bindings,
                verdict: Verdict::Stopped { from_last: conditions.len() - count, operands, undecided },
            });
        }
        let (span, bindings, _) = trial?;
        let verdict = match self.try_arm(arm, subject.clone()) {
            _ if !self.is_code(self.binder.call.site) => Verdict::NotCode,
            Ok(None) => Verdict::Suppressed,
            Ok(Some((_, Effect::Report(..)))) => Verdict::Reports,
            Ok(Some((_, Effect::Rewrite(result)))) => Verdict::Rewrites(self.shown(&Value::nodes(result))),
            Ok(Some((_, Effect::Undecided(reason)))) => Verdict::Undecided(reason),
            Err(StageError::Failed(problem)) => Verdict::Failed(problem.message),
            Err(StageError::FullParseRequired) => unreachable!("a trial has the whole file"),
        };
        Some(Trial { span, bindings, verdict })
    }

    /// What `read` finds at the first match of the arm's pattern, whatever its guard says.
    pub fn at_first_match<T>(&mut self, arm: ArmId, subject: &Value, read: impl Fn(&Self) -> T) -> Option<T> {
        let mut found = None;
        _ = self.in_arm(arm, |this| {
            this.solve_arm(arm, subject.clone(), &mut |this| {
                found = Some(read(this));
                Ok(true)
            })
        });
        found
    }

    /// Whether the pattern and `conditions` hold, and how things first stood after them, with the operands of `next`.
    fn with_conditions(
        &mut self,
        arm: ArmId,
        subject: &Value,
        conditions: &[&'a Expr],
        next: Option<&'a Expr>,
    ) -> (Option<Standing>, Answer<bool>) {
        let mut standing = None;
        let mut note = |this: &mut Evaluator<'e, 'a>| {
            standing.get_or_insert_with(|| this.standing(arm, next));
            Ok(true)
        };
        let answer = self.in_arm(arm, |this| {
            this.solve_arm(arm, subject.clone(), &mut |this| this.solve_each(conditions, &mut note))
        });
        (standing, answer)
    }

    fn solve_each(&mut self, conditions: &[&'a Expr], rest: Rest<'_, 'e, 'a>) -> Answer<bool> {
        match conditions.split_first() {
            Some((first, others)) => self.solve(first, &mut |this| this.solve_each(others, rest)),
            None => rest(self),
        }
    }

    fn standing(&mut self, arm: ArmId, next: Option<&'a Expr>) -> Standing {
        let variables = (0..self.program.arm(arm).variables as u32).map(Variable);
        let bound: Vec<_> = variables.filter_map(|one| Some((one, self.variable(one).ok()?))).collect();
        let bindings = bound.into_iter().map(|(variable, value)| (variable, self.shown(&value))).collect();
        let tested = next.filter(|next| matches!(next, Expr::Binary(..) | Expr::Is(..) | Expr::Regex(..)));
        let operands = tested.into_iter().flat_map(Expr::operands).map(|operand| {
            let is_plain =
                matches!(operand, Expr::Variable(_) | Expr::Integer(_) | Expr::String(_) | Expr::Fragment(_));
            self.value(operand).ok().filter(|_| !is_plain).map(|value| self.shown(&value))
        });
        let operands = operands.collect();
        (self.binder.call.span_near(&self.root), bindings, operands)
    }

    fn shown(&mut self, value: &Value) -> BString {
        self.binder.call.text(value)[..].into()
    }
}

/// What is matched, the bindings, and the operands of the next condition.
type Standing = (Span, Vec<(Variable, BString)>, Vec<Option<BString>>);
