//! Where in a list each item of a list pattern can stand so that the rest may still match.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Binder;
use crate::language::value::{List, Value};
use crate::matching::automaton::{END, TestId};
use crate::matching::plan::{Extent, ListPlan};

/// From this many elements on, what is computed for a list is kept.
pub const LONG: usize = if cfg!(test) { 2 } else { 24 };

/// A row of bits for each item. Positions are counted from the end, as the number of elements that remain.
pub struct Viability {
    bits: Vec<u64>,
    words_in_row: usize,
    length: usize,
    /// By the address of a point, the words in which it is allowed, so that a `...` jumps over long stretches.
    filled_words: RefCell<FxHashMap<usize, Vec<usize>>>,
}

impl Viability {
    /// Whether the match can go on from this point, with so many elements left.
    pub fn allows(&self, point: &[u32], remaining: usize) -> bool {
        self.word(point, remaining / 64) >> (remaining % 64) & 1 != 0
    }

    /// The most elements, up to `remaining`, that can be left at this point.
    pub fn most_remaining(&self, point: &[u32], remaining: usize) -> Option<usize> {
        let last_in =
            |index: usize, mask: u64| Some(index * 64 + (self.word(point, index) & mask).checked_ilog2()? as usize);
        last_in(remaining / 64, u64::MAX >> (63 - remaining % 64)).or_else(|| {
            let below = (remaining / 64).checked_sub(1)?;
            let mut filled_words = self.filled_words.borrow_mut();
            let filled = filled_words
                .entry(point.as_ptr().addr())
                .or_insert_with(|| (0..self.words_in_row).filter(|&index| self.word(point, index) != 0).collect());
            last_in(*filled[..filled.partition_point(|&index| index <= below)].last()?, u64::MAX)
        })
    }

    fn word(&self, point: &[u32], index: usize) -> u64 {
        point.iter().fold(0, |word, &item| word | self.bits[item as usize * self.words_in_row + index])
    }

    fn allow(&mut self, item: usize, remaining: usize) {
        self.bits[item * self.words_in_row + remaining / 64] |= 1 << (remaining % 64);
    }
}

impl Binder<'_, '_> {
    /// All runs that end alike share one table, so trying each start in a long block costs nothing more.
    pub(super) fn viability(&mut self, plan: &ListPlan, elements: &List) -> Rc<Viability> {
        let Some((parent, range)) = elements.run().filter(|_| elements.len() >= LONG) else {
            return Rc::new(self.compute_viability(plan, elements));
        };
        let key = (std::ptr::from_ref(plan).addr(), parent.term(), self.registers.guessing);
        match self.index.viabilities.get(&key) {
            Some((end, known)) if *end == range.end && known.length >= elements.len() => known.clone(),
            _ => {
                let table = Rc::new(self.compute_viability(plan, elements));
                self.index.viabilities.insert(key, (range.end, table.clone()));
                table
            }
        }
    }

    fn compute_viability(&mut self, plan: &ListPlan, elements: &[Value]) -> Viability {
        let (length, words_in_row) = (elements.len(), elements.len() / 64 + 1);
        self.steps_left = self.steps_left.saturating_sub(length as u64);
        let mut table = Viability {
            bits: vec![0; words_in_row * plan.nfa.items.len()],
            words_in_row,
            length,
            filled_words: RefCell::default(),
        };
        table.allow(END as usize, 0);
        for (remaining, element) in (1..).zip(elements.iter().rev()) {
            if plan.extent == Extent::Run {
                table.allow(END as usize, remaining);
            }
            for (item, (test, follow)) in plan.nfa.items.iter().enumerate() {
                if table.allows(follow, remaining - 1) && self.may_match(*test, element) {
                    table.allow(item, remaining);
                }
            }
        }
        table
    }

    /// False if the automaton rules out that a pattern with this test matches.
    pub(super) fn may_match(&mut self, test: TestId, value: &Value) -> bool {
        let (Value::Node(cursor), terms) = (value, &self.call.document.terms) else { return true };
        self.states.holds(terms, cursor.term(), test)
            || (self.registers.guessing && self.index.hides_code(&self.states, terms, cursor.term()))
    }
}
