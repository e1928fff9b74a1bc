//! Finds the bindings of a pattern, one after the other, in the order that the language defines.
//!
//! The binder is a backtracking machine with its stacks on the heap, so neither a long list nor a deep term can
//! overflow the call stack. It never enters a subterm where the automaton says that the pattern cannot match. It tries
//! a second way to match only if that could change a variable that matters, and never returns to a point in a list
//! with the same such variables. So a pattern without repeated variables takes linear time.
//!
//! Searches nest: while one rests at a solution, a guard may run others, which must end before it goes on.

mod anywhere;
mod argument_list;
mod arguments;
mod equality;
mod frames;
mod index;
mod lists;
mod trees;
mod unparsed;
mod viability;

use std::ops::Range;
use std::rc::Rc;

pub use argument_list::{ArgumentKey, ArgumentList};
pub use arguments::Respelling;
pub use frames::Frames;
use rustc_hash::FxHashMap;

use super::automaton::States;
use super::plan::{ListPlan, Plan, Recursive, Repeat, Step, Target};
use crate::ir::Variable;
use crate::language::builtin::Call;
use crate::language::value::{List, Stop, Value};
use crate::syntax::term::{NodeId, Terms};
use frames::Bound;
use lists::{Instance, Progress};

pub struct Binder<'b, 'a> {
    pub call: Call<'b, 'a>,
    pub states: States<'a>,
    pub frames: Frames,
    /// What is left of the budget of the current attempt.
    pub steps_left: u64,
    /// The argument lists that have matched a pattern with another spelling, since this was last cleared.
    pub respellings: Vec<Respelling<'a>>,
    /// Why a [doubt](Solution::doubt) arose at a node that is parsed.
    pub doubt_reasons: FxHashMap<NodeId, String>,
    index: index::Index,
    /// Continuations: each goal, with the index of the one after it.
    goals: Vec<(Goal<'a>, u32)>,
    choices: Vec<Choice>,
    instances: Vec<Instance<'a>>,
    scopes: Vec<Scope<'a>>,
    registers: Registers,
    last_epoch: u64,
}

/// A search that has begun. It must be [finished](Binder::finish), or [continued](Binder::next) until it has no more.
pub struct Search {
    choices: usize,
    start: Choice,
}

pub struct Solution {
    /// For a run, the number of its elements.
    pub length: usize,
    /// Unparsed or unresolved code on whose meaning the solution depends. Variables may be left unbound then.
    pub doubt: Option<NodeId>,
}

/// What remains to be done.
#[derive(Clone)]
enum Goal<'a> {
    Match(&'a Plan, Value),
    /// One of the plans.
    Either(&'a [Plan], Value),
    /// The plan, on one of the values or anywhere in them.
    Among(&'a Plan, List),
    /// The plan, on one of these source nodes.
    AtOneOf(&'a Plan, Rc<[NodeId]>, Range<u32>),
    /// Takes the plan to match this unparsed node.
    MatchUnparsed(&'a Plan, NodeId),
    /// Drops the choices above this height, unless a doubt has come up since.
    Commit(usize, Option<NodeId>),
    Step(&'a Step),
    Steps(&'a [Step]),
    EitherStep(&'a [Step]),
    /// Lets a `...` take at least one more element.
    SkipMore(&'a Step),
    /// Goes on in a list after an element.
    Resume(Progress),
    EndOfList,
    BindRun(Target, u32),
    MatchRun(&'a Plan, u32),
    /// Ends a repetition, or else iterates once more.
    Loop(&'a Repeat, Collections),
    Iterate(&'a Repeat, Collections),
    Consumed,
    Gather(Collections),
    Close(Collections),
    Restore(Variable, Option<Bound>),
    Leave(u32),
}

/// Indices of the lists that one repetition or `rec` is collecting.
type Collections = Range<u32>;

/// One entry into a `rec`.
struct Scope<'a> {
    recursive: &'a Recursive,
    collections: Collections,
    outer: u32,
}

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
struct Registers {
    /// The next goal.
    next: u32,
    list: Progress,
    scope: u32,
    /// Changes whenever something changes on which the rest of the match depends.
    epoch: u64,
    /// Whether unparsed code may be taken for what a pattern asks for.
    guessing: bool,
    doubt: Option<NodeId>,
}

/// A state to return to.
#[derive(Clone, Copy)]
struct Choice {
    registers: Registers,
    goals: u32,
    instances: u32,
    scopes: u32,
    trail: u32,
}

impl<'b, 'a> Binder<'b, 'a> {
    pub fn new(call: Call<'b, 'a>, states: States<'a>) -> Binder<'b, 'a> {
        Binder {
            call,
            states,
            frames: Frames::default(),
            steps_left: 0,
            respellings: Vec::new(),
            doubt_reasons: FxHashMap::default(),
            index: index::Index::default(),
            goals: Vec::new(),
            choices: Vec::new(),
            instances: Vec::new(),
            scopes: Vec::new(),
            registers: Registers::default(),
            last_epoch: 0,
        }
    }

    /// With `guessing`, there is also a doubtful solution wherever unparsed code could hide one.
    pub fn search(&mut self, plan: &'a Plan, subject: Value, guessing: bool) -> Search {
        let search = self.begin(guessing);
        self.otherwise(Goal::Match(plan, subject));
        search
    }

    /// Searches for the runs with which `siblings` start.
    pub fn search_run(&mut self, plan: &'a ListPlan, siblings: List) -> Search {
        let search = self.begin(false);
        if self.enter_list(plan, siblings) {
            self.choices.push(self.here());
        }
        search
    }

    /// Undoes the bindings of the last solution, and makes those of the next.
    pub fn next(&mut self, search: &Search) -> Result<Option<Solution>, Stop> {
        'choices: while self.choices.len() > search.choices {
            let Some(choice) = self.choices.pop() else { break };
            self.return_to(choice);
            while self.registers.next != NONE {
                self.spend(1)?;
                let goal = self.take_goal(search);
                if !self.pursue(goal)? {
                    continue 'choices;
                }
            }
            return Ok(Some(Solution { length: self.registers.list.position as usize, doubt: self.registers.doubt }));
        }
        self.return_to(search.start);
        Ok(None)
    }

    /// Ends a search, and keeps its bindings.
    pub fn finish(&mut self, search: Search) {
        self.choices.truncate(search.choices);
        self.return_to(Choice { trail: self.frames.mark(), ..search.start });
    }

    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result<(), Stop> {
        self.steps_left = self.steps_left.checked_sub(steps).ok_or_else(out_of_steps)?;
        Ok(())
    }

    #[inline]
    pub fn terms(&self) -> &Terms<'a> {
        &self.call.document.terms
    }

    fn begin(&mut self, guessing: bool) -> Search {
        let search = Search { choices: self.choices.len(), start: self.here() };
        self.registers = Registers { next: NONE, guessing, doubt: None, ..self.registers };
        search
    }

    fn pursue(&mut self, goal: Goal<'a>) -> Result<bool, Stop> {
        Ok(match goal {
            Goal::Match(plan, subject) => return self.match_value(plan, subject),
            Goal::Either(plans, subject) => return self.match_either(plans, subject),
            Goal::Among(plan, values) => self.match_among(plan, values),
            Goal::AtOneOf(plan, nodes, range) => self.match_at_one_of(plan, nodes, range),
            Goal::MatchUnparsed(plan, node) => self.match_unparsed(plan, node),
            Goal::Step(step) => return self.take_step(step),
            Goal::Steps(steps) => return self.take_steps(steps),
            Goal::EitherStep(steps) => return self.take_either_step(steps),
            Goal::SkipMore(step) => self.skip(step, 1),
            Goal::EndOfList => self.is_at_end(),
            Goal::BindRun(target, start) => return self.bind(target, Value::List(self.run_since(start)), 1),
            Goal::MatchRun(plan, start) => {
                self.then(Goal::Resume(self.registers.list));
                return self.match_value(plan, Value::List(self.run_since(start)));
            }
            Goal::Loop(repeat, collections) => return self.end_or_iterate(repeat, collections),
            Goal::Iterate(repeat, collections) => self.iterate(repeat, collections),
            Goal::Consumed => !self.registers.list.must_consume,
            Goal::Gather(collections) => self.gather(collections),
            Goal::Close(collections) => return self.close(collections),
            Goal::Commit(height, doubt) => {
                if doubt == self.registers.doubt {
                    self.choices.truncate(height);
                }
                true
            }
            Goal::Resume(progress) => {
                self.registers.list = progress;
                true
            }
            Goal::Restore(variable, bound) => {
                self.frames.replace(variable, bound);
                true
            }
            Goal::Leave(scope) => {
                self.registers.scope = scope;
                true
            }
        })
    }

    /// A goal to which no choice can return is popped, so a match without choices takes no memory.
    #[inline]
    fn take_goal(&mut self, search: &Search) -> Goal<'a> {
        let next = self.registers.next;
        let kept = self.choices[search.choices..].last().unwrap_or(&search.start).goals;
        let is_free = next >= kept && next as usize + 1 == self.goals.len();
        let (goal, after) = self.goals.pop_if(|_| is_free).unwrap_or_else(|| self.goals[next as usize].clone());
        self.registers.next = after;
        goal
    }

    /// Puts a goal before all others.
    #[inline]
    fn then(&mut self, goal: Goal<'a>) {
        self.goals.push((goal, self.registers.next));
        self.registers.next = self.goals.len() as u32 - 1;
    }

    /// Leaves a goal to go on with if what comes next fails.
    fn otherwise(&mut self, goal: Goal<'a>) {
        let next = self.registers.next;
        self.then(goal);
        self.choices.push(self.here());
        self.registers.next = next;
    }

    fn begin_epoch(&mut self) {
        self.last_epoch += 1;
        self.registers.epoch = self.last_epoch;
    }

    fn here(&self) -> Choice {
        let [goals, instances, scopes] = [self.goals.len(), self.instances.len(), self.scopes.len()].map(|n| n as u32);
        Choice { registers: self.registers, goals, instances, scopes, trail: self.frames.mark() }
    }

    fn return_to(&mut self, choice: Choice) {
        self.registers = choice.registers;
        self.goals.truncate(choice.goals as usize);
        self.instances.truncate(choice.instances as usize);
        self.scopes.truncate(choice.scopes as usize);
        self.frames.undo(choice.trail);
    }
}

#[cold]
fn out_of_steps() -> Stop {
    Stop::Error("it takes too many steps; make its pattern or its guard more specific".to_owned())
}
