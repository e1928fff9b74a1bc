//! Matches list patterns: left to right, left alternative first, repetitions as short as possible.

use std::iter::successors;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::viability::{LONG, Viability};
use super::{Binder, Collections, Goal, Registers};
use crate::language::value::{List, Stop, Value};
use crate::matching::plan::{Extent, ListPlan, Plan, Repeat, Step};
use crate::syntax::term::Category;

/// One list pattern on one list.
pub struct Instance<'a> {
    plan: &'a ListPlan,
    elements: List,
    /// There is none where the lengths leave no choice.
    viability: Option<Rc<Viability>>,
    /// The addresses of steps that were taken, each with the progress and the epoch at that time.
    tried: FxHashSet<(usize, Progress, u64)>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Progress {
    instance: u32,
    pub position: u32,
    /// The current iteration has taken no element yet.
    pub must_consume: bool,
    /// Where the last statement that was asked for starts, if the file has an `#else`.
    last_statement: Option<u32>,
}

impl<'a> Binder<'_, 'a> {
    pub(super) fn enter_list(&mut self, plan: &'a ListPlan, elements: List) -> bool {
        let viability = matches!(plan.extent, Extent::Flexible | Extent::Run).then(|| self.viability(plan, &elements));
        let fits = match plan.extent {
            Extent::Fixed(count) => elements.len() == count as usize,
            Extent::AtLeast(count) => elements.len() >= count as usize,
            _ => viability.as_ref().is_some_and(|table| table.allows(&plan.nfa.start, elements.len())),
        };
        if fits {
            self.registers.list = Progress { instance: self.instances.len() as u32, ..Progress::default() };
            if viability.is_some() {
                self.then(Goal::EndOfList);
            }
            self.instances.push(Instance { plan, elements, viability, tried: FxHashSet::default() });
            self.then(Goal::Step(&plan.step));
        }
        fits
    }

    pub(super) fn is_at_end(&self) -> bool {
        let Instance { plan, elements, .. } = self.instance();
        match (plan.extent, &elements[..self.registers.list.position as usize]) {
            (Extent::Run, [first, .., last]) => match (self.statement_start(first), self.statement_start(last)) {
                (Some(first), Some(last)) => !self.are_mutually_exclusive(first, last),
                _ => true,
            },
            (Extent::Run, taken) => !taken.is_empty(),
            _ => self.remaining() == 0,
        }
    }

    pub(super) fn take_step(&mut self, step: &'a Step) -> Result<bool, Stop> {
        let position = self.registers.list.position;
        match step {
            Step::One { item, plan, repeated } => {
                if !self.allows(&[*item]) {
                    return Ok(false);
                }
                let element = self.instance().elements[position as usize].clone();
                let mut after = Progress { position: position + 1, must_consume: false, ..self.registers.list };
                if self.instance().plan.joins_statements && !repeated {
                    let start = self.statement_start(&element);
                    if after
                        .last_statement
                        .zip(start)
                        .is_some_and(|(last, this)| self.are_mutually_exclusive(last, this))
                    {
                        return Ok(false);
                    }
                    after.last_statement = start.or(after.last_statement);
                }
                self.then(Goal::Resume(after));
                return self.match_value(plan, element);
            }
            Step::Skip { .. } => return Ok(self.skip(step, 0)),
            Step::Sequence(steps) => return self.take_steps(steps),
            Step::Or(steps) => return Ok(self.is_new(step) && self.take_either_step(steps)?),
            Step::Bind(target, inner) => {
                self.note_change(*target);
                self.then(Goal::BindRun(*target, position));
                self.then(Goal::Step(inner));
            }
            Step::Also(inner, plan) => {
                self.begin_epoch();
                self.then(Goal::MatchRun(plan, position));
                self.then(Goal::Step(inner));
            }
            Step::Repeat(repeat) => {
                let collections = self.open(&repeat.collected);
                self.then(Goal::Loop(repeat, collections.clone()));
                if let Some(first) = &repeat.first {
                    let iteration = [Goal::Gather(collections), Goal::Step(first)];
                    let without = self.registers.next;
                    iteration.into_iter().for_each(|goal| self.then(goal));
                    if repeat.first_is_optional {
                        self.choices.push(self.here());
                        self.registers.next = without;
                    }
                }
            }
        }
        Ok(true)
    }

    pub(super) fn take_steps(&mut self, steps: &'a [Step]) -> Result<bool, Stop> {
        let Some((first, others)) = steps.split_first() else { return Ok(true) };
        if !others.is_empty() {
            self.then(Goal::Steps(others));
        }
        self.take_step(first)
    }

    pub(super) fn take_either_step(&mut self, steps: &'a [Step]) -> Result<bool, Stop> {
        let Some((first, others)) = steps.split_first() else { return Ok(false) };
        if !others.is_empty() {
            self.otherwise(Goal::EitherStep(others));
        }
        self.take_step(first)
    }

    /// Lets a `...` take at least so many elements, and as few as the rest of the pattern allows.
    pub(super) fn skip(&mut self, step: &'a Step, at_least: usize) -> bool {
        let (Step::Skip { item, after }, remaining) = (step, self.remaining()) else { return false };
        let at_least = self.next_with_required_token(at_least).unwrap_or(at_least);
        let Instance { plan, viability, .. } = self.instance();
        let has_choice = viability.is_some();
        let left = match viability {
            Some(table) => remaining.checked_sub(at_least).and_then(|most| table.most_remaining(after, most)),
            None => Some(plan.nfa.items.len() - 1 - *item as usize),
        };
        let Some(left) = left else { return false };
        self.registers.list.position += (remaining - left) as u32;
        self.registers.list.must_consume &= remaining == left;
        if has_choice {
            if !self.is_new(step) {
                return false;
            }
            self.otherwise(Goal::SkipMore(step));
        }
        true
    }

    /// If the step after a `...` repeats a variable, how far it is to the next element that could hold its value.
    /// Without this, `$x; ...; $x;` would compare each statement of a long block with all later ones.
    fn next_with_required_token(&mut self, at_least: usize) -> Option<usize> {
        if self.remaining() < LONG || (self.registers.guessing && !self.states.opaque().is_empty()) {
            return None;
        }
        let ahead =
            self.instance().elements.part(self.registers.list.position as usize..self.instance().elements.len());
        let (tree, range) = (self.call.document.tree(), ahead.part(at_least..ahead.len()).range()?);
        let required = self.required_by(self.next_element_plan()?);
        let token = self.index.rarest_token(self.call.document, &required)?;
        let next = self.index.next_occurrence(token, *tree.extent(range.first).start());
        Some(ahead.partition_point(|element| next.is_none_or(|next| element.in_source() < Some(next))))
    }

    /// What the continuation asks of the very next element, if that is certain.
    fn next_element_plan(&self) -> Option<&'a Plan> {
        let mut goals =
            successors(self.goals.get(self.registers.next as usize), |(_, after)| self.goals.get(*after as usize));
        let (Goal::Steps([next, ..]), _) = goals.find(|(goal, _)| !matches!(goal, Goal::BindRun(..)))? else {
            return None;
        };
        let mut firsts = successors(Some(next), |step| match step {
            Step::Sequence(steps) => steps.first(),
            Step::Bind(_, inner) => Some(inner),
            _ => None,
        });
        firsts.find_map(|step| if let Step::One { plan, .. } = step { Some(plan) } else { None })
    }

    pub(super) fn end_or_iterate(&mut self, repeat: &'a Repeat, collections: Collections) -> Result<bool, Stop> {
        if !self.is_new(&repeat.after) || !self.is_as_expected(collections.clone())? {
            return Ok(false);
        }
        if !self.allows(&repeat.after) {
            return Ok(self.iterate(repeat, collections));
        }
        self.otherwise(Goal::Iterate(repeat, collections.clone()));
        self.close(collections)
    }

    pub(super) fn iterate(&mut self, repeat: &'a Repeat, collections: Collections) -> bool {
        let Some(more) = &repeat.more else { return false };
        self.registers.list.must_consume = true;
        self.then(Goal::Loop(repeat, collections.clone()));
        self.then(Goal::Gather(collections));
        self.then(Goal::Consumed);
        self.then(Goal::Step(more));
        true
    }

    pub(super) fn run_since(&self, start: u32) -> List {
        self.instance().elements.part(start as usize..self.registers.list.position as usize)
    }

    fn instance(&self) -> &Instance<'a> {
        &self.instances[self.registers.list.instance as usize]
    }

    fn remaining(&self) -> usize {
        self.instance().elements.len() - self.registers.list.position as usize
    }

    fn allows(&self, point: &[u32]) -> bool {
        self.instance().viability.as_ref().is_none_or(|table| table.allows(point, self.remaining()))
    }

    /// False if the search has been at this part of the plan in the same situation. It failed then, and would again.
    fn is_new<T>(&mut self, part: &T) -> bool {
        let Registers { list, epoch, .. } = self.registers;
        self.instances[list.instance as usize].tried.insert((std::ptr::from_ref(part).addr(), list, epoch))
    }

    /// Where a source statement starts, if the file has an `#else`.
    fn statement_start(&self, value: &Value) -> Option<u32> {
        let (terms, node) = (self.terms(), value.to_term().ok()?.source()?);
        let start = terms.tree().span(node).start;
        let is_statement = terms.signature().category(terms.tree().kind(node)) == Category::Statement;
        (is_statement && terms.tree().get_branches().has_alternatives()).then_some(start)
    }

    fn are_mutually_exclusive(&self, left: u32, right: u32) -> bool {
        self.terms().tree().get_branches().are_mutually_exclusive(left, right)
    }
}
