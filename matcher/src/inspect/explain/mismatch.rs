//! Finds the first part of a pattern that fails, by matching ever longer beginnings of the pattern.
//!
//! In a beginning, `_` and `...` stand for the parts that come later. The more parts it has, the less it matches, so
//! the first one that matches nowhere ends in the part to blame. `!p`, `any`, `rec` and repetitions count as one part.

use std::sync::Arc;

use super::Scene;
use crate::ensure_sufficient_stack;
use crate::ir::{Arm, Expr, Head, ListPattern, Pattern, Rule, RuleArm, RuleFile, Variable};
use crate::language::builtin::Builtins;
use crate::matching::plan::Program;
use crate::syntax::term::Span;

#[derive(Clone, Copy)]
pub struct Mismatch<'p> {
    /// It lies in the arm's pattern.
    pub part: &'p Pattern,
    pub cause: Cause,
    /// The code that the part was tried on.
    pub span: Option<Span>,
    /// How much of the pattern matches before it. It is 0 if nothing here looks like the pattern at all.
    pub progress: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Differs,
    /// The variable is bound to the code at this place, which is not equal.
    Unequal(Variable, Option<Span>),
    /// The span is that of the node or the run in which nothing is left for the part.
    Missing,
    /// The span is that of the children that are left over.
    Surplus,
}

/// The pattern matches at none of the scene's subjects.
pub fn find<'p>(scene: &Scene, arm: &'p RuleArm) -> Mismatch<'p> {
    Search { scene, probe: Variable(arm.variables as u32) }.in_tree(&|whole| whole, &arm.arm.pattern)
}

/// A beginning of the pattern, with room for one more part.
type Beginning<'b> = &'b dyn Fn(Pattern) -> Pattern;

struct Search<'s> {
    scene: &'s Scene<'s>,
    /// A variable of our own, which shows what a part is tried on.
    probe: Variable,
}

impl Search<'_> {
    /// The beginning matches with `_`, and does not with `part`.
    fn in_tree<'p>(&self, beginning: Beginning, part: &'p Pattern) -> Mismatch<'p> {
        let here = |cause| self.mismatch(beginning, Pattern::Wildcard, part, cause);
        ensure_sufficient_stack(|| match part {
            Pattern::Node(head, children) => {
                let node = |children| Pattern::Node(head.clone(), Box::new(children));
                match self.matches(beginning(node(ListPattern::anything()))) {
                    true => self.in_list(beginning, &node, part, children),
                    false => here(Cause::Differs),
                }
            }
            Pattern::List(run) => self.in_list(beginning, &|run| Pattern::List(Box::new(run)), part, run),
            Pattern::Bind(variable, inner) => {
                let bind = |inner| beginning(Pattern::Bind(*variable, Box::new(inner)));
                match self.matches(bind(Pattern::Wildcard)) {
                    true => self.in_tree(&bind, inner),
                    false => here(Cause::Unequal(*variable, self.span_of(beginning(Pattern::Wildcard), *variable))),
                }
            }
            Pattern::UnderPragmas(code) => self.in_tree(&|code| beginning(Pattern::UnderPragmas(Box::new(code))), code),
            Pattern::Resolved(resolution, written) => {
                self.in_tree(&|written| beginning(Pattern::Resolved(*resolution, Box::new(written))), written)
            }
            Pattern::And(parts) => {
                let after = |count: usize, next| beginning(Pattern::And([&parts[..count], &[next]].concat()));
                let index = first_failure(parts.len(), |index| self.matches(after(index, parts[index].clone())));
                parts
                    .get(index)
                    .map_or_else(|| here(Cause::Differs), |next| self.in_tree(&|next| after(index, next), next))
            }
            Pattern::Or(alternatives) => {
                let mut each: Vec<_> =
                    alternatives.iter().map(|alternative| self.in_tree(beginning, alternative)).collect();
                let progress = each.iter().map(|one| one.progress).max().unwrap_or_default();
                each.retain(|one| one.progress == progress);
                match each[..] {
                    [furthest] => furthest,
                    _ => Mismatch { progress, ..here(Cause::Differs) },
                }
            }
            _ => here(Cause::Differs),
        })
    }

    /// `list` belongs to `owner`, which `enclose` makes with another list.
    fn in_list<'p>(
        &self,
        beginning: Beginning,
        enclose: &dyn Fn(ListPattern) -> Pattern,
        owner: &'p Pattern,
        list: &'p ListPattern,
    ) -> Mismatch<'p> {
        let elements = list.elements();
        let first = |count: usize, then: Vec<ListPattern>| {
            enclose(ListPattern::Sequence(elements[..count].iter().copied().cloned().chain(then).collect()))
        };
        let open = |count| first(count, vec![ListPattern::anything()]);
        let index = first_failure(elements.len(), |index| self.matches(beginning(open(index + 1))));
        let with = |next| beginning(first(index, vec![ListPattern::One(next), ListPattern::anything()]));
        let lacks = |part| self.mismatch(beginning, open(index), part, Cause::Missing);
        match elements.get(index) {
            None => {
                let rest =
                    beginning(first(index, vec![ListPattern::Bind(self.probe, Box::new(ListPattern::anything()))]));
                Mismatch { cause: Cause::Surplus, span: self.span_of(rest, self.probe), ..lacks(owner) }
            }
            Some(ListPattern::One(next)) if self.matches(with(Pattern::Wildcard)) => {
                let inner = self.in_tree(&with, next);
                // After a `...`, an element that is nothing like the part is no more to blame than any other.
                let is_anywhere = index > 0 && !matches!(elements[index - 1], ListPattern::One(_));
                let is_alike = inner.progress > weight(&with(Pattern::Wildcard)) + 1;
                if is_anywhere && !is_alike { lacks(next) } else { inner }
            }
            Some(next) => lacks(next.patterns().into_iter().find(|part| **part != Pattern::Wildcard).unwrap_or(owner)),
        }
    }

    /// `matching` is what still matches in the room of the beginning.
    fn mismatch<'p>(&self, beginning: Beginning, matching: Pattern, part: &'p Pattern, cause: Cause) -> Mismatch<'p> {
        let probed = beginning(Pattern::Bind(self.probe, Box::new(matching)));
        Mismatch { part, cause, progress: weight(&probed), span: self.span_of(probed, self.probe) }
    }

    fn matches(&self, pattern: Pattern) -> bool {
        !self.spans(pattern, self.probe).is_empty()
    }

    fn span_of(&self, pattern: Pattern, variable: Variable) -> Option<Span> {
        *self.spans(pattern, variable).first()?
    }

    /// For each subject at which the pattern matches, the code that the variable is bound to.
    fn spans(&self, pattern: Pattern, variable: Variable) -> Vec<Option<Span>> {
        let (arm, variables) = (Arm { pattern, guard: None, result: Expr::Root }, self.probe.0 as usize + 1);
        let rule = Rule { arms: vec![RuleArm::plain(arm, variables)], ..Rule::default() };
        let file = RuleFile { rules: vec![rule], ..RuleFile::default() };
        let program =
            Program::new(self.scene.rules.get_language().bridge.signature(), Builtins::default(), vec![Arc::new(file)]);
        self.scene.each_subject(&program, 0, |evaluator, subject| {
            evaluator.at_first_match(0, subject, |this| this.binder.call.span(this.binder.frames.get(variable)?))
        })
    }
}

/// The first index that does not hold, or else `count`. None holds after it.
fn first_failure(count: usize, holds: impl Fn(usize) -> bool) -> usize {
    Vec::from_iter(0..count).partition_point(|&index| holds(index))
}

/// How much a pattern asks for. A name says more about what was meant than a kind does.
fn weight(pattern: &Pattern) -> usize {
    let parts = ensure_sufficient_stack(|| pattern.parts().into_iter().map(weight).collect::<Vec<_>>()).into_iter();
    match pattern {
        Pattern::Node(Head::Token(..), _) => 4 + parts.sum::<usize>(),
        Pattern::Node(Head::Kind(_), _) => 1 + parts.sum::<usize>(),
        Pattern::Or(_) => parts.min().unwrap_or_default(),
        Pattern::Not(_) => 0,
        _ => parts.sum(),
    }
}
