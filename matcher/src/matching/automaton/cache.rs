//! The lazily determinised automaton of one thread.
//!
//! A *row* is a state of the walk along a node's children: the items that are alive in all list patterns. A node's head
//! gives the first row, each child's state gives the next, and the last row gives the node's state. Rows may be
//! forgotten at any time. States are forgotten only between files, because nodes refer to them.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Automaton, HeadId, Test, TestId};

/// The words of memory that rows, or states, may take before they are forgotten.
const CAPACITY: usize = 1 << 21;
const UNKNOWN: u32 = u32::MAX;
/// The row in which no item is alive.
const DEAD: u32 = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StateId(pub u32);

impl StateId {
    /// The state of a node that no test of a node matches.
    pub const PLAIN: StateId = StateId(0);
}

#[derive(Default)]
pub struct Cache {
    /// By head, the first row.
    starts: Vec<u32>,
    rows: Vec<Row>,
    row_ids: FxHashMap<Arc<[u32]>, u32>,
    row_words: usize,
    states: Vec<State>,
    state_ids: FxHashMap<Arc<[u64]>, StateId>,
}

struct Row {
    /// By the state of the next child, the next row.
    next: Vec<u32>,
    /// The node's state if there is no more child.
    state: u32,
    items: Arc<[u32]>,
}

struct State {
    tests: Arc<[u64]>,
    /// The numbers of the roots among the tests, in order.
    roots: Box<[u32]>,
}

impl Cache {
    /// Must be called before each file.
    pub(super) fn prepare(&mut self, automaton: &Automaton) {
        if self.states.is_empty() || self.states.len() * automaton.test_count.div_ceil(32) > CAPACITY {
            *self = Cache::default();
            self.forget_rows(automaton);
            self.compute_state(automaton, DEAD);
        }
    }

    /// The state of a node with this head and these children.
    #[inline(always)]
    pub fn state(&mut self, automaton: &Automaton, head: HeadId, children: impl Iterator<Item = StateId>) -> StateId {
        let mut row = self.start(automaton, head);
        for child in children {
            row = match self.rows[row as usize].next.get(child.0 as usize) {
                Some(&next) if next != UNKNOWN => next,
                _ => self.compute_next(automaton, row, child),
            };
        }
        match self.rows[row as usize].state {
            UNKNOWN => self.compute_state(automaton, row),
            state => StateId(state),
        }
    }

    /// Whether the state of a node with this head can depend on its children.
    #[inline]
    pub fn reads_children(&mut self, automaton: &Automaton, head: HeadId) -> bool {
        self.start(automaton, head) != DEAD
    }

    #[inline]
    pub fn holds(&self, state: StateId, test: TestId) -> bool {
        contains(&self.states[state.0 as usize].tests, test)
    }

    #[inline]
    pub fn roots(&self, state: StateId) -> &[u32] {
        &self.states[state.0 as usize].roots
    }

    #[inline(always)]
    fn start(&mut self, automaton: &Automaton, head: HeadId) -> u32 {
        match self.starts[head.0 as usize] {
            UNKNOWN => self.compute_start(automaton, head),
            row => row,
        }
    }

    #[cold]
    fn compute_start(&mut self, automaton: &Automaton, head: HeadId) -> u32 {
        let row = self.intern_row(automaton.heads.start(head));
        self.starts[head.0 as usize] = row;
        row
    }

    #[cold]
    fn compute_next(&mut self, automaton: &Automaton, row: u32, child: StateId) -> u32 {
        let alive = self.rows[row as usize].items.iter().map(|&item| &automaton.items[item as usize]);
        let items = alive.filter(|item| self.holds(child, item.test)).flat_map(|item| &item.follow).copied().collect();
        if self.row_words > CAPACITY {
            self.forget_rows(automaton);
            return self.intern_row(items);
        }
        let next = self.intern_row(items);
        let (table, column) = (&mut self.rows[row as usize].next, child.0 as usize);
        if table.len() <= column {
            self.row_words += column + 1 - table.len();
            table.resize(column + 1, UNKNOWN);
        }
        table[column] = next;
        next
    }

    #[cold]
    fn compute_state(&mut self, automaton: &Automaton, row: u32) -> StateId {
        let mut tests = vec![0; automaton.test_count.div_ceil(64)];
        let items = self.rows[row as usize].items.iter();
        items.filter_map(|&item| automaton.items[item as usize].accepts).for_each(|test| insert(&mut tests, test));
        for (id, combination) in &automaton.combinations {
            let holds = match combination {
                Test::Not(operand) => !contains(&tests, *operand),
                Test::And(operands) => operands.iter().all(|&operand| contains(&tests, operand)),
                Test::Or(operands) => operands.iter().any(|&operand| contains(&tests, operand)),
                Test::Node(..) => false,
            };
            if holds {
                insert(&mut tests, *id);
            }
        }
        let state = *self.state_ids.entry(tests.into()).or_insert_with_key(|tests| {
            let mut roots: Box<[u32]> = members(tests).flat_map(|test| &automaton.roots[test]).copied().collect();
            roots.sort_unstable();
            self.states.push(State { tests: tests.clone(), roots });
            StateId(self.states.len() as u32 - 1)
        });
        self.rows[row as usize].state = state.0;
        state
    }

    fn intern_row(&mut self, mut items: Vec<u32>) -> u32 {
        const WORDS_OF_A_ROW: usize = 24;
        items.sort();
        items.dedup();
        *self.row_ids.entry(items.into()).or_insert_with_key(|items| {
            self.row_words += items.len() + WORDS_OF_A_ROW;
            self.rows.push(Row { next: Vec::new(), state: UNKNOWN, items: items.clone() });
            self.rows.len() as u32 - 1
        })
    }

    fn forget_rows(&mut self, automaton: &Automaton) {
        self.starts = vec![UNKNOWN; automaton.heads.len()];
        self.rows.clear();
        self.row_ids.clear();
        self.row_words = 0;
        self.intern_row(Vec::new());
    }
}

#[inline]
fn contains(tests: &[u64], test: TestId) -> bool {
    tests[test.index() / 64] >> (test.index() % 64) & 1 != 0
}

fn members(tests: &[u64]) -> impl Iterator<Item = usize> {
    let words = tests.iter().enumerate().filter(|(_, word)| **word != 0);
    words.flat_map(|(index, word)| (0..64).filter(move |bit| word >> bit & 1 != 0).map(move |bit| 64 * index + bit))
}

fn insert(tests: &mut [u64], test: TestId) {
    tests[test.index() / 64] |= 1 << (test.index() % 64);
}
