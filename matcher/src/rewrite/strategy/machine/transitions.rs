//! A direct-mapped cache in front of the automaton: from a constructor and its children's states to all that follows.

use std::rc::Rc;

use super::code::Code;
use super::heap::{Address, Heap};
use crate::matching::automaton::{StateId, States};
use crate::matching::plan::{ArmId, Selection};

const SLOT_BITS: u32 = 10;
/// A key holds a constructor and up to so many states, in [`FIELD_BITS`] each.
const MOST_CHILDREN: usize = 4;
const FIELD_BITS: u32 = 12;
const NO_KEY: u64 = u64::MAX;

#[derive(Clone, Copy)]
pub enum Transition {
    /// The node is in normal form, and has this state.
    Normal(StateId),
    /// An arm rewrites it, whose code starts here.
    Redex(ArmId, u32),
}

pub struct Transitions {
    selection: Rc<Selection>,
    /// By constructor. A hit here does not wait for the children's states, so the processor runs ahead.
    last: Vec<(u64, Transition)>,
    slots: Box<[(u64, Transition); 1 << SLOT_BITS]>,
}

impl Transitions {
    pub fn new(selection: Rc<Selection>, code: &Code) -> Transitions {
        let empty = (NO_KEY, Transition::Normal(StateId::PLAIN));
        Transitions { selection, last: vec![empty; code.constructors.len()], slots: Box::new([empty; _]) }
    }

    #[inline(always)]
    pub fn get(
        &mut self,
        constructor: u32,
        children: &[Address],
        heap: &Heap,
        code: &Code,
        states: &mut States,
    ) -> Transition {
        const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
        let (mut key, mut all_bits) = (u64::from(constructor), constructor);
        for (index, &child) in children.iter().enumerate() {
            let state = heap.state(child).0;
            (key, all_bits) = (key | u64::from(state).wrapping_shl((index as u32 + 1) * FIELD_BITS), all_bits | state);
        }
        let fits = all_bits >> FIELD_BITS == 0 && children.len() <= MOST_CHILDREN;
        let last = self.last[constructor as usize];
        if fits && last.0 == key {
            return last.1;
        }
        let slot = (key.wrapping_mul(GOLDEN_RATIO) >> (64 - SLOT_BITS)) as usize;
        if !fits || self.slots[slot].0 != key {
            self.slots[slot] =
                (if fits { key } else { NO_KEY }, self.compute(constructor, children, heap, code, states));
        }
        self.last[constructor as usize] = self.slots[slot];
        self.slots[slot].1
    }

    #[cold]
    fn compute(
        &self,
        constructor: u32,
        children: &[Address],
        heap: &Heap,
        code: &Code,
        states: &mut States,
    ) -> Transition {
        let head = code.constructors[constructor as usize].head;
        let state = states.of_node(head, children.iter().map(|&child| heap.state(child)));
        let arms = self.selection.ordered(states.arms(state));
        arms.first().map_or(Transition::Normal(state), |&arm| Transition::Redex(arm, code.entries[&arm]))
    }
}
