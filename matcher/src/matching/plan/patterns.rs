//! Plans tree patterns.

use rustc_hash::FxHashSet;

use super::variables::{Occurrence, occurrences};
use super::{Collected, Form, Plan, Recursive, Target, Traits, silence};
use crate::ensure_sufficient_stack;
use crate::ir::{Head, ListPattern, Pattern, RecursionId, Resolution, Variable};
use crate::matching::automaton::{AutomatonBuilder, HeadTest, TestId};
use crate::syntax::term::{Kind, KindInfo, Signature};

/// Plans the patterns of one rule arm or one function, in the order in which they are matched.
pub struct Planner<'p> {
    pub signature: &'p Signature,
    pub tests: &'p mut AutomatonBuilder,
    /// The variables that may have a value by now.
    pub bound: FxHashSet<Variable>,
    /// The variables on whose values the rest of the match depends.
    pub mattering: FxHashSet<Variable>,
    recursions: Vec<Recursion>,
}

struct Recursion {
    id: RecursionId,
    may: TestId,
    must: TestId,
    traits: Traits,
}

impl<'p> Planner<'p> {
    pub fn new(signature: &'p Signature, tests: &'p mut AutomatonBuilder) -> Planner<'p> {
        Planner { signature, tests, bound: FxHashSet::default(), mattering: FxHashSet::default(), recursions: vec![] }
    }

    /// Notes the variables that a pattern will compare: those that are bound already, or that it names twice.
    pub fn note_equalities(&mut self, pattern: &Pattern) {
        let mut seen = FxHashSet::default();
        let variables = occurrences(pattern).into_iter().map(|occurrence| occurrence.variable);
        self.mattering.extend(variables.filter(|variable| self.bound.contains(variable) || !seen.insert(*variable)));
    }

    pub fn tree(&mut self, pattern: &Pattern) -> Plan {
        ensure_sufficient_stack(|| match pattern {
            Pattern::Wildcard => {
                Plan { form: Form::Wildcard, may: TestId::ALWAYS, must: TestId::ALWAYS, traits: Traits::empty() }
            }
            Pattern::Node(head, children) => self.node(head, children, None),
            Pattern::List(elements) => {
                let list = self.list(elements, true);
                Plan { form: Form::List(list.plan), may: TestId::NEVER, must: TestId::NEVER, traits: list.traits }
            }
            Pattern::Bind(variable, inner) => {
                let (target, compares) = self.bind(*variable);
                let inner = self.tree(inner);
                let must = if compares { TestId::NEVER } else { inner.must };
                Plan {
                    may: inner.may,
                    must,
                    traits: inner.traits | target.traits(),
                    form: Form::Bind(target, inner.into()),
                }
            }
            Pattern::Not(inner) => {
                let bound = self.bound.clone();
                let inner = self.tree(inner);
                self.bound = bound;
                let (may, must) = (self.tests.not(inner.must), self.tests.not(inner.may));
                Plan { form: Form::Not(inner.into()), may, must, traits: Traits::NEGATES }
            }
            Pattern::And(parts) => {
                let kinds = parts.iter().find_map(possible_kinds);
                let plan = |part: &Pattern| match part {
                    Pattern::Node(head, children) => self.node(head, children, kinds.as_deref()),
                    _ => self.tree(part),
                };
                let parts: Vec<_> = parts.iter().map(plan).collect();
                let may = self.tests.and(parts.iter().map(|part| part.may));
                let must = self.tests.and(parts.iter().map(|part| part.must));
                Plan { may, must, traits: parts.iter().map(|part| part.traits).collect(), form: Form::And(parts) }
            }
            Pattern::Or(parts) => {
                let parts = self.alternatives(parts, Planner::tree);
                let may = self.tests.or(parts.iter().map(|part| part.may));
                let must = self.tests.or(parts.iter().map(|part| part.must));
                Plan { may, must, traits: parts.iter().map(|part| part.traits).collect(), form: Form::Or(parts) }
            }
            Pattern::Anywhere(inner) => {
                let inner = self.tree(inner);
                let (may, must) = (self.tests.anywhere(inner.may), self.tests.anywhere(inner.must));
                Plan { may, must, traits: inner.traits | Traits::SEARCHES, form: Form::Anywhere(inner.into()) }
            }
            Pattern::UnderPragmas(code) => self.under_pragmas(code),
            Pattern::Resolved(Resolution::Condition(condition), written) => {
                let written = self.tree(written);
                let (may, traits) = (written.may, written.traits);
                Plan { form: Form::Condition(*condition, written.into()), may, must: TestId::NEVER, traits }
            }
            Pattern::Resolved(Resolution::Group(group), written) => {
                let written = self.tree(written);
                let may = self.tests.node(HeadTest::Kinds([group.kind].into()), super::arguments::build_nfa(&[None]));
                Plan { may, must: TestId::NEVER, traits: written.traits, form: Form::Group(*group, written.into()) }
            }
            Pattern::Resolved(Resolution::Arguments { keyword }, written) => {
                self.plan_arguments(*keyword, written).unwrap_or_else(|| self.tree(written))
            }
            Pattern::Recursive(id, body) => self.recursive(*id, body),
            Pattern::Recur(id) => {
                let recursion = self.recursions.iter().rfind(|recursion| recursion.id == *id);
                let Recursion { may, must, traits, .. } = *recursion.expect("the rule compiler checks each `@`");
                Plan { form: Form::Recur(*id), may, must, traits }
            }
        })
    }

    /// Where only some `kinds` can stand, `_(…)` asks for those, so that the scan need not look at every node.
    fn node(&mut self, head: &Head, children: &ListPattern, kinds: Option<&[Kind]>) -> Plan {
        let test = match head {
            Head::Any => kinds.map_or(HeadTest::Any, |kinds| HeadTest::Kinds(kinds.into())),
            Head::Kind(kind) => HeadTest::Kinds([*kind].into()),
            Head::Token(kind, text) => HeadTest::Token(*kind, text.clone()),
        };
        let holds_statements = |&kind| self.signature.info(kind).is_some_and(KindInfo::holds_statements);
        let may_hold_statements = match &test {
            HeadTest::Kinds(kinds) => kinds.iter().any(holds_statements),
            _ => test == HeadTest::Any,
        };
        let list = self.list(children, may_hold_statements);
        let may = self.tests.node(test.clone(), list.plan.nfa.clone());
        let must = list.must.map_or(TestId::NEVER, |must| self.tests.node(test, must));
        Plan { form: Form::Node(head.clone(), list.plan), may, must, traits: list.traits }
    }

    /// The automaton tests for `rec r(code | annotated(..., @r))`, but no variable collects a list.
    fn under_pragmas(&mut self, code: &Pattern) -> Plan {
        let (code, id, may) = (self.tree(code), RecursionId(u32::MAX), self.tests.declare());
        self.recursions.push(Recursion { id, may, must: TestId::NEVER, traits: Traits::empty() });
        let parts = ListPattern::Sequence(vec![ListPattern::anything(), ListPattern::One(Pattern::Recur(id))]);
        let pragma = self.node(&Head::Kind(Kind::ANNOTATED), &parts, None);
        self.recursions.pop();
        let either = self.tests.or([code.may, pragma.may]);
        self.tests.define(may, either);
        Plan { may, must: code.must, traits: code.traits, form: Form::UnderPragmas(code.into()) }
    }

    fn recursive(&mut self, id: RecursionId, body: &Pattern) -> Plan {
        let (may, must, occurrences) = (self.tests.declare(), self.tests.declare(), occurrences(body));
        self.mattering.extend(occurrences.iter().filter(|one| one.negated).map(|one| one.variable));
        let collected = self.collected(&occurrences);
        let compares = collected.iter().any(|collected| self.bound.contains(&collected.target.variable));
        // What is bound only under `!` is not collected, so an `@` there sees it.
        let is_collected = |variable: &Variable| collected.iter().any(|one| one.target.variable == *variable);
        self.bound.extend(occurrences.iter().map(|occurrence| occurrence.variable).filter(|one| !is_collected(one)));
        let own = occurrences.iter().map(|occurrence| self.target(occurrence.variable).traits());
        // The body may go on to any `rec` around it.
        let traits = own.chain(self.recursions.iter().map(|outer| outer.traits)).collect::<Traits>() | Traits::NEGATES;
        self.recursions.push(Recursion { id, may, must, traits });
        let body = self.tree(body);
        self.recursions.pop();
        self.tests.define(may, body.may);
        self.tests.define(must, body.must);
        let traits = traits | body.traits;
        let must = if compares { TestId::NEVER } else { must };
        let silent = silence::test(self.tests, id, &body);
        Plan { form: Form::Recursive(Recursive { id, collected, body, silent }.into()), may, must, traits }
    }

    /// No alternative sees what another one binds.
    pub(super) fn alternatives<P, T>(&mut self, parts: &[P], mut plan: impl FnMut(&mut Self, &P) -> T) -> Vec<T> {
        let (before, mut after) = (self.bound.clone(), self.bound.clone());
        let mut planned = Vec::new();
        for part in parts {
            planned.push(plan(self, part));
            after.extend(std::mem::replace(&mut self.bound, before.clone()));
        }
        self.bound = after;
        planned
    }

    /// Also says whether the variable may be bound already.
    pub(super) fn bind(&mut self, variable: Variable) -> (Target, bool) {
        (self.target(variable), !self.bound.insert(variable))
    }

    fn target(&self, variable: Variable) -> Target {
        Target { variable, matters: self.mattering.contains(&variable) }
    }

    /// The first occurrence of a variable decides its depth.
    pub(super) fn collected(&self, occurrences: &[Occurrence]) -> Vec<Collected> {
        let mut seen = FxHashSet::default();
        let firsts = occurrences.iter().filter(|occurrence| !occurrence.negated && seen.insert(occurrence.variable));
        firsts.map(|first| Collected { target: self.target(first.variable), depth: first.depth }).collect()
    }
}

/// The kinds of the nodes that a pattern matches, if it names them.
fn possible_kinds(pattern: &Pattern) -> Option<Vec<Kind>> {
    match pattern {
        Pattern::Node(Head::Kind(kind), _) => Some(vec![*kind]),
        Pattern::Resolved(_, written) => possible_kinds(written),
        Pattern::Or(parts) => Some(parts.iter().map(possible_kinds).collect::<Option<Vec<_>>>()?.concat()),
        _ => None,
    }
}

impl Target {
    pub(super) fn traits(self) -> Traits {
        if self.matters { Traits::BINDS | Traits::MATTERS } else { Traits::BINDS }
    }
}
