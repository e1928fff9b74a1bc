//! Bottom-up tree automata: one for the patterns of all rules, and one for the guards and functions of each rule file.
//! With all those in one, the states would be the product of many unrelated searches.
//!
//! A [`Test`] is a pattern without variables; equal ones are shared. The state of a node is the set of tests that
//! hold there, and follows from its head and its children's states. The automaton itself is an immutable description.
//! Each thread determinises it lazily in a [`Cache`], so a node costs a few table look-ups whatever the rules are.

mod builder;
mod cache;
mod heads;
mod labelling;
mod states;

use std::sync::Mutex;

use smallvec::SmallVec;

pub use builder::AutomatonBuilder;
pub use cache::{Cache, StateId};
pub use heads::{HeadId, HeadTest};
pub use states::States;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TestId {
    /// That of the rules' patterns has the number 0.
    automaton: u32,
    number: u32,
}

impl TestId {
    /// Every automaton has these two.
    pub const NEVER: TestId = TestId { automaton: 0, number: 0 };
    pub const ALWAYS: TestId = TestId { automaton: 0, number: 1 };

    fn index(self) -> usize {
        self.number as usize
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Test {
    Node(HeadTest, Nfa),
    Not(TestId),
    And(Vec<TestId>),
    Or(Vec<TestId>),
}

/// A list pattern as a position automaton: a point in a list is the set of items that may come next.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Nfa {
    pub start: Point,
    /// For each item, what it asks of an element, and the point after that element. Item [`END`] asks for no element.
    pub items: Vec<(TestId, Point)>,
}

/// Indices into [`Nfa::items`].
pub type Point = SmallVec<[u32; 4]>;

/// The item that stands for the end of the list.
pub const END: u32 = 0;

/// An item of any of the list patterns, which are numbered through.
struct Item {
    test: TestId,
    follow: Point,
    /// The test that holds if the children end at this item.
    accepts: Option<TestId>,
}

pub struct Automaton {
    test_count: usize,
    /// The tests that combine others at the same node, each after those that it combines.
    combinations: Vec<(TestId, Test)>,
    items: Vec<Item>,
    heads: heads::Heads,
    /// By test, the numbers of the rule arms for which it makes a node a candidate.
    roots: Vec<SmallVec<[u32; 1]>>,
    /// Caches that no thread is using.
    idle_caches: Mutex<Vec<Cache>>,
}
