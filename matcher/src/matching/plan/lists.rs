//! Plans list patterns: as steps for the binder, and as position automata over the same items.

use smallvec::smallvec;

use super::patterns::Planner;
use super::variables::occurrences_in_list;
use super::{Extent, ListPlan, Repeat, Step, Traits};
use crate::ir::{ListPattern, Pattern, Repetition};
use crate::matching::automaton::{END, Nfa, Point, TestId};

pub struct PlannedList {
    pub plan: ListPlan,
    /// Over the elements' `must` tests, unless the list has a condition of its own that no automaton can check.
    pub must: Option<Nfa>,
    pub traits: Traits,
}

/// What is known about a list while its steps are planned.
#[derive(Default)]
struct Tally {
    /// The `may` and `must` tests of the items after [`END`].
    items: Vec<(TestId, TestId)>,
    skips: u32,
    /// The items outside every `*` and `+`.
    singles: u32,
    repeated: bool,
    branches: bool,
    compares: bool,
    traits: Traits,
}

impl Tally {
    fn item(&mut self, may: TestId, must: TestId) -> u32 {
        self.items.push((may, must));
        self.items.len() as u32
    }
}

impl Planner<'_> {
    pub(super) fn list(&mut self, list: &ListPattern, may_hold_statements: bool) -> PlannedList {
        let mut tally = Tally::default();
        let step = self.step(list, &mut tally);
        self.finish(step, tally, may_hold_statements)
    }

    /// Plans the pattern of a rule arm that matches a run of siblings.
    pub(super) fn run(&mut self, pattern: &Pattern) -> ListPlan {
        let mut tally = Tally::default();
        let step = self.run_step(pattern, &mut tally);
        ListPlan { extent: Extent::Run, ..self.finish(step, tally, true).plan }
    }

    fn run_step(&mut self, pattern: &Pattern, tally: &mut Tally) -> Step {
        match pattern {
            _ if !pattern.is_run() => self.one(pattern, tally),
            Pattern::List(list) => self.step(list, tally),
            Pattern::Bind(variable, inner) => {
                let inner = self.run_step(inner, tally);
                Step::Bind(self.bind(*variable).0, inner.into())
            }
            Pattern::Or(parts) => Step::Or(self.alternatives(parts, |planner, part| planner.run_step(part, tally))),
            Pattern::And(parts) => {
                // The extent of the run comes from the first part that is a list.
                let leader = parts.iter().position(Pattern::is_run).unwrap_or_default();
                let step = self.run_step(&parts[leader], tally);
                let others = parts[..leader].iter().chain(&parts[leader + 1..]);
                others.fold(step, |step, part| Step::Also(step.into(), self.tree(part)))
            }
            _ => self.one(pattern, tally),
        }
    }

    fn one(&mut self, pattern: &Pattern, tally: &mut Tally) -> Step {
        let plan = self.tree(pattern);
        tally.traits |= plan.traits;
        tally.singles += u32::from(!tally.repeated);
        Step::One { item: tally.item(plan.may, plan.must), plan, repeated: tally.repeated }
    }

    fn step(&mut self, list: &ListPattern, tally: &mut Tally) -> Step {
        match list {
            ListPattern::One(pattern) => self.one(pattern, tally),
            ListPattern::Sequence(parts) => Step::Sequence(parts.iter().map(|part| self.step(part, tally)).collect()),
            ListPattern::Or(parts) => {
                tally.branches = true;
                Step::Or(self.alternatives(parts, |planner, part| planner.step(part, tally)))
            }
            ListPattern::Bind(variable, inner) => {
                let inner = self.step(inner, tally);
                let (target, compares) = self.bind(*variable);
                tally.compares |= compares;
                tally.traits |= target.traits();
                Step::Bind(target, inner.into())
            }
            ListPattern::Repeat(Repetition::Any, body) if **body == ListPattern::One(Pattern::Wildcard) => {
                tally.skips += 1;
                Step::Skip { item: tally.item(TestId::ALWAYS, TestId::ALWAYS), after: Point::new() }
            }
            ListPattern::Repeat(repetition, body) => self.repeat(*repetition, body, tally),
        }
    }

    fn repeat(&mut self, repetition: Repetition, body: &ListPattern, tally: &mut Tally) -> Step {
        let collected = self.collected(&occurrences_in_list(body));
        let (bound, was_repeated) = (self.bound.clone(), tally.repeated);
        tally.branches = true;
        tally.compares |= collected.iter().any(|collected| bound.contains(&collected.target.variable));
        tally.repeated |= repetition != Repetition::Optional;
        let [first, more] = [Repetition::Any, Repetition::Optional].map(|without| {
            (repetition != without).then(|| {
                self.bound.clone_from(&bound);
                self.step(body, tally)
            })
        });
        tally.repeated = was_repeated;
        let first_is_optional = repetition == Repetition::Optional;
        Step::Repeat(Box::new(Repeat { collected, first, first_is_optional, more, after: Point::new() }))
    }

    fn finish(&self, mut step: Step, tally: Tally, may_hold_statements: bool) -> PlannedList {
        let mut follows = vec![Point::new(); tally.items.len() + 1];
        let start = step.link(&smallvec![END], &mut follows);
        let nfa = |test: fn(&(TestId, TestId)) -> TestId| {
            let tests = [TestId::NEVER].into_iter().chain(tally.items.iter().map(test));
            Nfa { start: start.clone(), items: tests.zip(follows.iter().cloned()).collect() }
        };
        let extent = match (tally.branches, tally.skips) {
            (false, 0) => Extent::Fixed(tally.singles),
            (false, 1) => Extent::AtLeast(tally.singles),
            _ => Extent::Flexible,
        };
        let joins_statements = may_hold_statements && tally.singles > 1 && !self.signature.free();
        let is_hopeless = !tally.branches && tally.items.iter().any(|&(_, must)| must == TestId::NEVER);
        let must = (!tally.compares && !joins_statements && !is_hopeless).then(|| nfa(|tests| tests.1));
        let plan = ListPlan { step: step.into(), nfa: nfa(|tests| tests.0), extent, joins_statements };
        PlannedList { plan, must, traits: tally.traits }
    }
}

impl Step {
    /// Records what follows each item, given the point `next` after this step. Returns the point before the step.
    fn link(&mut self, next: &Point, follows: &mut [Point]) -> Point {
        match self {
            Step::One { item, .. } => {
                follows[*item as usize] = next.clone();
                smallvec![*item]
            }
            Step::Skip { item, after } => {
                *after = next.clone();
                follows[*item as usize] = union(next, &[*item]);
                follows[*item as usize].clone()
            }
            Step::Sequence(steps) => steps.iter_mut().rfold(next.clone(), |next, step| step.link(&next, follows)),
            Step::Or(steps) => steps.iter_mut().fold(Point::new(), |all, step| union(&all, &step.link(next, follows))),
            Step::Bind(_, step) | Step::Also(step, _) => step.link(next, follows),
            Step::Repeat(repeat) => {
                repeat.after = next.clone();
                let mut again = next.clone();
                if let Some(more) = &mut repeat.more {
                    again = union(next, &more.starts().0);
                    more.link(&again, follows);
                }
                let start = repeat.first.as_mut().map_or(again.clone(), |first| first.link(&again, follows));
                if repeat.first_is_optional { union(&start, next) } else { start }
            }
        }
    }

    /// The items with which the step may start, and whether it may match no element.
    fn starts(&self) -> (Point, bool) {
        fn in_turn<'s>(steps: impl Iterator<Item = &'s Step>) -> (Point, bool) {
            steps.fold((Point::new(), true), |(all, empty), step| match empty.then(|| step.starts()) {
                Some((starts, empty)) => (union(&all, &starts), empty),
                None => (all, false),
            })
        }
        match self {
            Step::One { item, .. } => (smallvec![*item], false),
            Step::Skip { item, .. } => (smallvec![*item], true),
            Step::Sequence(steps) => in_turn(steps.iter()),
            Step::Or(steps) => {
                let each = steps.iter().map(Step::starts);
                each.fold((Point::new(), false), |all, one| (union(&all.0, &one.0), all.1 || one.1))
            }
            Step::Bind(_, step) | Step::Also(step, _) => step.starts(),
            Step::Repeat(repeat) => {
                let (starts, empty) = in_turn(repeat.first.iter().chain(&repeat.more));
                let first_may_be_empty = repeat.first.as_ref().is_none_or(|first| first.starts().1);
                (starts, empty || first_may_be_empty || repeat.first_is_optional)
            }
        }
    }
}

fn union(left: &[u32], right: &[u32]) -> Point {
    let mut union: Point = left.iter().chain(right).copied().collect();
    union.sort_unstable();
    union.dedup();
    union
}
