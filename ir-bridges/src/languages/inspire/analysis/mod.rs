//! Adapts the shared analyses to the IR.

pub(crate) mod control;
pub(crate) mod semantics;
pub(crate) mod types;
