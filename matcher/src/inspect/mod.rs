//! Analyses of rules for their authors: why a rule does not match, and which rules overlap.

pub mod explain;
pub mod overlap;
