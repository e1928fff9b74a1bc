//! Innermost rewriting with first-order rules on plain terms, without the binder and the evaluator.
//!
//! A result is built from its leaves up, and each node is normalised as it is built: its children's states give its
//! own, and that gives the arm that rewrites it, if any. So every term in a frame is in normal form, and a redex is
//! never allocated.

mod code;
mod cycles;
mod heap;
mod transitions;

use std::rc::Rc;

use smallvec::SmallVec;

use super::Budget;
use crate::matching::automaton::States;
use crate::matching::bind::Binder;
use crate::matching::plan::{ArmId, Program, Selection};
use crate::syntax::term::{Term, Terms};
use code::{Code, Instruction, Operand};
use cycles::Watch;
use heap::{Address, Heap};
use transitions::{Transition, Transitions};

/// The slots of all rules that are under way at once.
const MOST_SLOTS: usize = 1 << 24;
/// The budget hears of some rewrites in a row, and then of no more until this many are done.
const REWRITES_PER_REPORT: u64 = 1 << 12;

pub struct Machine<'a> {
    code: Code<'a>,
    heap: Heap,
    transitions: Transitions,
}

/// One normalisation.
struct Run<'r, 'a> {
    code: &'r Code<'a>,
    heap: &'r mut Heap,
    transitions: &'r mut Transitions,
    states: &'r mut States<'a>,
    terms: &'r Terms<'a>,
}

impl<'a> Machine<'a> {
    pub fn new(program: &'a Program, binder: &Binder, selection: Rc<Selection>) -> Option<Machine<'a>> {
        let code = binder.terms().signature().free().then(|| Code::compile(program, &binder.states, &selection))??;
        Some(Machine { transitions: Transitions::new(selection, &code), code, heap: Heap::default() })
    }

    /// The normal form of a term whose children are normal, and which `arm` rewrites. `None` if it has none, or
    /// if the budget or the memory runs out.
    pub fn normalise(
        &mut self,
        binder: &mut Binder<'_, 'a>,
        budget: &mut Budget,
        arm: ArmId,
        term: Term,
    ) -> Option<Term> {
        let (Machine { code, heap, transitions }, states, terms) =
            (self, &mut binder.states, &mut binder.call.document.terms);
        heap.clear();
        let arguments =
            terms.children(term).into_iter().map(|child| heap.import(child, states.of(terms, child))).collect();
        let result = Run { code, heap, transitions, states, terms }.run(code.entries[&arm], arguments, budget)?;
        Some(heap.export(result, &code.constructors, terms))
    }
}

impl Run<'_, '_> {
    fn run(&mut self, entry: u32, mut slots: Vec<Address>, budget: &mut Budget) -> Option<Address> {
        let (instructions, largest_frame) = (&self.code.instructions[..], self.code.largest_frame);
        // The instructions that wait for a normal form. The frame of the rule that computes it starts at their slot.
        let mut waiting: Vec<u32> = Vec::new();
        let (mut next, mut base, mut old_slots, mut rewrites) = (entry as usize, 0, 0, 0u64);
        let mut watch = Watch::default();
        slots.resize(largest_frame.max(slots.len()), 0);
        loop {
            let instruction = &instructions[next];
            let own = base + instruction.slot as usize;
            if self.heap.is_full() {
                self.heap.collect(&mut slots[..own], old_slots, &self.code.constructors)?;
                old_slots = base;
                watch.forget();
            }
            // The usual arities get code of their own, without loops.
            let step = match instruction.operands.len() {
                0 => self.execute(instruction, &mut slots[base..], [0; 0]),
                1 => self.execute(instruction, &mut slots[base..], [0; 1]),
                2 => self.execute(instruction, &mut slots[base..], [0; 2]),
                arity => self.execute(instruction, &mut slots[base..], SmallVec::<[_; 8]>::from_elem(0, arity)),
            };
            match step {
                Ok(term) if instruction.is_last => {
                    let Some(caller) = waiting.pop() else { return Some(term) };
                    slots[base] = term;
                    (next, base) = (caller as usize + 1, base - instructions[caller as usize].slot as usize);
                    old_slots = old_slots.min(base);
                    watch.note_return(waiting.len());
                }
                Ok(term) => (slots[own], next) = (term, next + 1),
                Err((arm, entry)) => {
                    if !instruction.is_last {
                        waiting.push(next as u32);
                        base = own;
                        if slots.len() < base + largest_frame {
                            slots.resize((base < MOST_SLOTS).then_some(base + base / 8 + largest_frame)?, 0);
                        }
                    }
                    (next, rewrites) = (entry as usize, rewrites + 1);
                    if rewrites % REWRITES_PER_REPORT < Budget::REMEMBERED as u64 {
                        let unreported = if rewrites % REWRITES_PER_REPORT == 0 { REWRITES_PER_REPORT } else { 1 };
                        budget.note_rewrites(arm, unreported);
                        let arguments = &slots[base..][..instruction.operands.len()];
                        if budget.is_spent() || watch.repeats(unreported > 1, entry, arguments, waiting.len()) {
                            return None;
                        }
                    }
                }
            }
        }
    }

    /// The term, if it is in normal form. Otherwise the arm that rewrites it and where its code starts; the arm's
    /// arguments are then in place.
    #[inline(always)]
    fn execute(
        &mut self,
        instruction: &Instruction,
        frame: &mut [Address],
        mut buffer: impl AsMut<[Address]>,
    ) -> Result<Address, (ArmId, u32)> {
        let children = buffer.as_mut();
        for (index, child) in children.iter_mut().enumerate() {
            *child = self.operand(instruction.operands[index], frame);
        }
        let Some(constructor) = instruction.constructor else { return Ok(children[0]) };
        match self.transitions.get(constructor, children, self.heap, self.code, self.states) {
            Transition::Normal(state) => Ok(self.heap.make(constructor, state, children)),
            Transition::Redex(arm, entry) => {
                let first = if instruction.is_last { 0 } else { instruction.slot as usize };
                frame[first..first + children.len()].copy_from_slice(children);
                Err((arm, entry))
            }
        }
    }

    #[inline(always)]
    fn operand(&mut self, Operand { slot, child }: Operand, frame: &[Address]) -> Address {
        let (node, Some(index)) = (frame[slot as usize], child) else { return frame[slot as usize] };
        self.heap.child(node, index).unwrap_or_else(|parent| self.import_child(parent, index))
    }

    #[cold]
    fn import_child(&mut self, parent: Term, index: u32) -> Address {
        let child = self.terms.children(parent)[index as usize];
        self.heap.import(child, self.states.of(self.terms, child))
    }
}
