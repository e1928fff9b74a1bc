//! Rules as the matcher runs them: each pattern as a [`Plan`] for the binder, tied to the tests of one automaton.
//!
//! The automaton cannot compare subtrees. So each plan has two tests, which enclose the truth: where `may` fails the
//! pattern does not match, and where `must` holds it does. Without an equality they are the same.

mod arguments;
mod lists;
mod patterns;
mod program;
mod selection;
mod silence;
pub mod variables;

pub use arguments::{ArgumentRole, ArgumentsPlan, SequenceUsage};
pub use program::{ArmId, PlannedArm, Program};
pub use selection::{Arms, Selection};

use super::automaton::{Nfa, Point, TestId};
use crate::ir::{ChildGroup, Head, NodeCondition, RecursionId, Variable};
use crate::syntax::term::Kind;

pub struct Plan {
    pub form: Form,
    pub may: TestId,
    pub must: TestId,
    pub traits: Traits,
}

impl Plan {
    /// Whether it may match the root of a file.
    pub fn may_match_file(&self) -> bool {
        match &self.form {
            Form::Node(head, _) => matches!(head, Head::Any | Head::Kind(Kind::FILE)),
            Form::Bind(_, inner) | Form::Condition(_, inner) | Form::Group(_, inner) => inner.may_match_file(),
            Form::Recursive(recursive) => recursive.body.may_match_file(),
            Form::And(parts) => parts.iter().all(Plan::may_match_file),
            Form::Or(parts) => parts.iter().any(Plan::may_match_file),
            Form::Wildcard | Form::Not(_) | Form::Anywhere(_) | Form::Recur(_) => true,
            Form::List(_) | Form::UnderPragmas(_) | Form::Arguments(_) => false,
        }
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default)]
    pub struct Traits: u8 {
        /// It may bind a variable.
        const BINDS = 1 << 0;
        /// It may bind a variable that is compared later, or read by a guard, so a second way to match can help.
        const MATTERS = 1 << 1;
        const NEGATES = 1 << 2;
        /// It holds an `any`.
        const SEARCHES = 1 << 3;
    }
}

pub enum Form {
    Wildcard,
    Node(Head, ListPlan),
    Bind(Target, Box<Plan>),
    Not(Box<Plan>),
    And(Vec<Plan>),
    Or(Vec<Plan>),
    Anywhere(Box<Plan>),
    UnderPragmas(Box<Plan>),
    Condition(NodeCondition, Box<Plan>),
    Arguments(Box<ArgumentsPlan>),
    Group(ChildGroup, Box<Plan>),
    Recursive(Box<Recursive>),
    Recur(RecursionId),
    List(ListPlan),
}

pub struct Recursive {
    pub id: RecursionId,
    pub collected: Vec<Collected>,
    pub body: Plan,
    /// Where this holds, the body matches and binds nothing.
    pub silent: TestId,
}

/// A variable where a pattern binds it.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub variable: Variable,
    /// See [`Traits::MATTERS`].
    pub matters: bool,
}

/// A variable that is bound under a repetition or a `rec`.
#[derive(Clone, Copy, Debug)]
pub struct Collected {
    pub target: Target,
    /// How many levels of lists one iteration gives it.
    pub depth: u8,
}

pub struct ListPlan {
    pub step: Box<Step>,
    /// Over the elements' `may` tests.
    pub nfa: Nfa,
    pub extent: Extent,
    /// Whether it asks for several statements, which must then not lie in `#if` arms that exclude each other.
    pub joins_statements: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// Exactly so many elements.
    Fixed(u32),
    /// So many elements and one `...`, whose length follows from the list's.
    AtLeast(u32),
    /// The whole list, divided in a way that must be searched for.
    Flexible,
    /// A start of the list.
    Run,
}

/// A list pattern. An `item` is an index into [`ListPlan::nfa`], and `after` is the point where the step has ended.
pub enum Step {
    One {
        item: u32,
        plan: Plan,
        repeated: bool,
    },
    /// `...`
    Skip {
        item: u32,
        after: Point,
    },
    Sequence(Vec<Step>),
    Or(Vec<Step>),
    Repeat(Box<Repeat>),
    Bind(Target, Box<Step>),
    /// What the step matches must also match the plan, as a list.
    Also(Box<Step>, Plan),
}

/// `first`, then `more` any number of times.
pub struct Repeat {
    pub collected: Vec<Collected>,
    /// The iteration of `+` or `?`. It may match no element.
    pub first: Option<Step>,
    pub first_is_optional: bool,
    /// Each of these iterations takes at least one element.
    pub more: Option<Step>,
    pub after: Point,
}
