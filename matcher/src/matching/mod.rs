//! Finds the matches of all patterns: `plan` compiles them, `automaton` finds candidates, and `bind` binds variables.

pub(crate) mod automaton;
pub(crate) mod bind;
pub(crate) mod plan;
