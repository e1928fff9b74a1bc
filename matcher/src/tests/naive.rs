//! The specification of matching: every way in which a pattern matches, in order, found by trying them all.

use std::cell::Cell;

use super::random::VARIABLES;
use crate::ir::{Head, ListPattern, Pattern, RecursionId, Repetition, Variable};
use crate::language::value::{List, Value};
use crate::matching::plan::variables::{Occurrence, occurrences, occurrences_in_list};
use crate::syntax::term::Terms;

/// By variable.
pub type Bindings = Vec<Option<Value>>;

#[derive(Clone)]
struct Bound {
    value: Value,
    depth: u8,
    time: u32,
}

#[derive(Clone, Default)]
struct State {
    variables: [Option<Bound>; VARIABLES as usize],
    /// For each repetition or `rec` that is under way, what its iterations have bound.
    collected: Vec<Vec<(Variable, Bound)>>,
}

/// A repetition or a `rec` that is under way.
#[derive(Clone)]
struct Iteration {
    /// The variables that it collects, each with the list that it must give again.
    variables: Vec<(Occurrence, Option<Bound>)>,
    level: usize,
}

type Recursions<'r> = &'r [(RecursionId, &'r Pattern, Iteration)];

pub struct Naive<'n, 'a> {
    terms: &'n Terms<'a>,
    /// Counts steps. It orders bindings, and ends the search on the few patterns that take too long.
    clock: Cell<u32>,
}

const MOST_STEPS: u32 = 3000;

impl<'n, 'a> Naive<'n, 'a> {
    pub fn new(terms: &'n Terms<'a>) -> Naive<'n, 'a> {
        Naive { terms, clock: Cell::new(0) }
    }

    /// Each with the number of nodes matched; `None` if there are too many to list.
    pub fn solutions(&self, pattern: &Pattern, subject: &Value) -> Option<Vec<(usize, Bindings)>> {
        let mut found = match (pattern, subject) {
            (Pattern::List(list), Value::List(siblings)) => self.list(list, siblings, 0, State::default(), &[]),
            _ => self.tree(pattern, subject, State::default(), &[]).into_iter().map(|state| (1, state)).collect(),
        };
        found.retain(|(length, _)| *length > 0);
        let values = |state: State| state.variables.into_iter().map(|bound| Some(bound?.value)).collect();
        self.tick().map(|_| found.into_iter().map(|(length, state)| (length, values(state))).collect())
    }

    fn tree(&self, pattern: &Pattern, subject: &Value, state: State, recursions: Recursions) -> Vec<State> {
        if self.tick().is_none() {
            return vec![];
        }
        let node = subject.to_cursor().unwrap();
        let here = |pattern, state| self.tree(pattern, subject, state, recursions);
        let children = || List::children_of(&node, self.terms);
        match pattern {
            Pattern::Wildcard => vec![state],
            Pattern::Node(Head::Token(_, text), _) if self.terms.text(node.term()) != Some(text) => vec![],
            Pattern::Node(Head::Kind(kind), _) if self.terms.kind(node.term()) != *kind => vec![],
            Pattern::Node(_, list) => {
                let (children, ways) = (children(), self.list(list, &children(), 0, state, recursions));
                ways.into_iter().filter(|(end, _)| *end == children.len()).map(|(_, state)| state).collect()
            }
            Pattern::Bind(variable, inner) => {
                self.bind(*variable, subject.clone(), 0, state).map_or(vec![], |state| here(inner, state))
            }
            Pattern::Not(inner) => Vec::from_iter(here(inner, state.clone()).is_empty().then_some(state)),
            Pattern::And(parts) => {
                parts.iter().fold(vec![state], |ways, part| ways.into_iter().flat_map(|way| here(part, way)).collect())
            }
            Pattern::Or(parts) => parts.iter().flat_map(|part| here(part, state.clone())).collect(),
            Pattern::Anywhere(inner) => {
                let mut ways = here(inner, state.clone());
                ways.extend(children().iter().flat_map(|child| self.tree(pattern, child, state.clone(), recursions)));
                ways
            }
            Pattern::Resolved(..) => unreachable!("plain terms need no resolution"),
            Pattern::UnderPragmas(_) => unreachable!("plain terms have no pragmas"),
            Pattern::Recursive(id, body) => {
                let (iteration, state) = open(occurrences(body), state);
                let recursions = [recursions, &[(*id, body, iteration.clone())]].concat();
                let ways = self.tree(&Pattern::Recur(*id), subject, state, &recursions);
                ways.into_iter().filter_map(|state| self.close(&iteration, state)).collect()
            }
            Pattern::Recur(id) => {
                let own = recursions.iter().rposition(|(other, ..)| other == id).unwrap();
                let ((_, body, iteration), mut inner) = (&recursions[own], state.clone());
                let slots = || iteration.variables.iter().map(|(first, _)| first.variable.0 as usize);
                slots().for_each(|slot| inner.variables[slot] = None);
                let mut ways = self.tree(body, subject, inner, &recursions[..=own]);
                for way in &mut ways {
                    gather(iteration, way);
                    slots().for_each(|slot| way.variables[slot].clone_from(&state.variables[slot]));
                }
                ways
            }
            Pattern::List(_) => vec![],
        }
    }

    /// The ways to match from `start` on, each with its end.
    fn list(
        &self,
        list: &ListPattern,
        items: &List,
        start: usize,
        state: State,
        recursions: Recursions,
    ) -> Vec<(usize, State)> {
        let from = |list, (start, state)| self.list(list, items, start, state, recursions);
        match list {
            ListPattern::One(pattern) => {
                let ways = items.get(start).map_or(vec![], |item| self.tree(pattern, item, state, recursions));
                ways.into_iter().map(|state| (start + 1, state)).collect()
            }
            ListPattern::Sequence(parts) => parts
                .iter()
                .fold(vec![(start, state)], |ways, part| ways.into_iter().flat_map(|way| from(part, way)).collect()),
            ListPattern::Or(parts) => parts.iter().flat_map(|part| from(part, (start, state.clone()))).collect(),
            ListPattern::Bind(variable, inner) => {
                let bind =
                    |(end, state)| Some((end, self.bind(*variable, Value::List(items.part(start..end)), 1, state)?));
                from(inner, (start, state)).into_iter().filter_map(bind).collect()
            }
            ListPattern::Repeat(repetition, body) => {
                let (iteration, state) = open(occurrences_in_list(body), state);
                let (mut ways, mut pending) = (Vec::new(), vec![(start, state, 0)]);
                while let Some((position, state, count)) = pending.pop().filter(|_| self.tick().is_some()) {
                    if count > 0 || *repetition != Repetition::Some {
                        ways.extend(self.close(&iteration, state.clone()).map(|state| (position, state)));
                    }
                    if count == 0 || *repetition != Repetition::Optional {
                        // Only the first iteration of `+`, and that of `?`, may be empty.
                        let may_be_empty = count == 0 && *repetition != Repetition::Any;
                        for (end, mut state) in from(body, (position, state)).into_iter().rev() {
                            gather(&iteration, &mut state);
                            pending.extend((end > position || may_be_empty).then_some((end, state, count + 1)));
                        }
                    }
                }
                ways
            }
        }
    }

    fn bind(&self, variable: Variable, value: Value, depth: u8, mut state: State) -> Option<State> {
        let new = Bound { value: value.clone(), depth, time: self.tick()? };
        self.equal(&state.variables[variable.0 as usize].get_or_insert(new).value, &value).then_some(state)
    }

    fn close(&self, iteration: &Iteration, mut state: State) -> Option<State> {
        let mut collected = state.collected.pop()?;
        collected.sort_by_key(|(_, bound)| bound.time);
        iteration.variables.iter().try_fold(state, |mut state, (first, expected)| {
            let own = collected.iter().filter(|(variable, _)| *variable == first.variable);
            state.variables[first.variable.0 as usize].clone_from(expected);
            self.bind(first.variable, Value::list(own.map(|(_, bound)| bound.value.clone())), first.depth + 1, state)
        })
    }

    fn equal(&self, left: &Value, right: &Value) -> bool {
        match (left, right) {
            (Value::Node(left), Value::Node(right)) => {
                self.terms.display(left.term()) == self.terms.display(right.term())
            }
            (Value::List(left), Value::List(right)) => {
                left.len() == right.len() && left.iter().zip(right.iter()).all(|(left, right)| self.equal(left, right))
            }
            _ => false,
        }
    }

    fn tick(&self) -> Option<u32> {
        Some(self.clock.replace(self.clock.get() + 1)).filter(|&time| time < MOST_STEPS)
    }
}

/// A variable is collected if it is unbound, or holds a list that is deeper than what one iteration binds.
fn open(mut occurrences: Vec<Occurrence>, mut state: State) -> (Iteration, State) {
    occurrences.retain(|occurrence| !occurrence.negated);
    occurrences.sort_by_key(|occurrence| occurrence.variable);
    occurrences.dedup_by_key(|occurrence| occurrence.variable);
    let variables = occurrences.into_iter().filter_map(|first| {
        let slot = &mut state.variables[first.variable.0 as usize];
        slot.as_ref().is_none_or(|bound| bound.depth > first.depth).then(|| (first, slot.take()))
    });
    let iteration = Iteration { variables: variables.collect(), level: state.collected.len() };
    state.collected.push(Vec::new());
    (iteration, state)
}

fn gather(iteration: &Iteration, state: &mut State) {
    for (Occurrence { variable, .. }, _) in &iteration.variables {
        let bound = state.variables[variable.0 as usize].take();
        state.collected[iteration.level].extend(bound.map(|bound| (*variable, bound)));
    }
}
