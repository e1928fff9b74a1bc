//! The values of variables, with a trail by which every change can be undone.

use crate::ir::Variable;
use crate::language::value::Value;
use crate::matching::plan::Target;

#[derive(Default)]
pub struct Frames {
    slots: Vec<Option<Bound>>,
    /// Where the frame of the current rule arm or function starts.
    base: usize,
    collections: Vec<Collection>,
    trail: Vec<Undo>,
}

#[derive(Clone)]
pub(super) struct Bound {
    pub value: Value,
    /// Its levels of lists, which an empty list does not show.
    pub depth: u8,
    /// Later bindings have larger stamps.
    pub stamp: u32,
}

/// The values that the iterations of one repetition or `rec` have given to one variable.
pub(super) struct Collection {
    pub target: Target,
    pub depth: u8,
    /// The list that the variable had before, which the iterations must give again.
    pub expected: Option<Bound>,
    pub values: Vec<Bound>,
}

enum Undo {
    Slot(usize, Option<Bound>),
    Open,
    Collect(u32),
}

/// The frame to return to.
pub struct Caller {
    base: usize,
    trail: u32,
}

impl Frames {
    pub fn enter(&mut self, variables: usize) -> Caller {
        let caller = Caller { base: self.base, trail: self.mark() };
        self.base = self.slots.len();
        self.slots.resize(self.base + variables, None);
        caller
    }

    pub fn leave(&mut self, caller: Caller) {
        self.undo(caller.trail);
        self.slots.truncate(self.base);
        self.base = caller.base;
    }

    #[inline]
    pub fn get(&self, variable: Variable) -> Option<&Value> {
        self.bound(variable).map(|bound| &bound.value)
    }

    pub fn set(&mut self, variable: Variable, value: Value) {
        self.bind(variable, value.depth(), value);
    }

    #[inline]
    pub fn mark(&self) -> u32 {
        self.trail.len() as u32
    }

    #[inline]
    pub fn undo(&mut self, mark: u32) {
        while self.trail.len() > mark as usize {
            match self.trail.pop() {
                Some(Undo::Slot(slot, bound)) => self.slots[slot] = bound,
                Some(Undo::Open) => drop(self.collections.pop()),
                Some(Undo::Collect(index)) => drop(self.collections[index as usize].values.pop()),
                None => {}
            }
        }
    }

    #[inline]
    pub(super) fn bound(&self, variable: Variable) -> Option<&Bound> {
        self.slots[self.base + variable.0 as usize].as_ref()
    }

    pub(super) fn bind(&mut self, variable: Variable, depth: u8, value: Value) {
        self.replace(variable, Some(Bound { value, depth, stamp: self.mark() }));
    }

    pub(super) fn replace(&mut self, variable: Variable, bound: Option<Bound>) {
        let slot = self.base + variable.0 as usize;
        self.trail.push(Undo::Slot(slot, std::mem::replace(&mut self.slots[slot], bound)));
    }

    /// Unbinds the variable.
    pub(super) fn take(&mut self, variable: Variable) -> Option<Bound> {
        let bound = self.bound(variable).cloned()?;
        self.replace(variable, None);
        Some(bound)
    }

    pub(super) fn collection_count(&self) -> u32 {
        self.collections.len() as u32
    }

    pub(super) fn collection(&self, index: u32) -> &Collection {
        &self.collections[index as usize]
    }

    pub(super) fn open(&mut self, collection: Collection) {
        self.collections.push(collection);
        self.trail.push(Undo::Open);
    }

    pub(super) fn collect(&mut self, index: u32, bound: Bound) {
        self.collections[index as usize].values.push(bound);
        self.trail.push(Undo::Collect(index));
    }
}
