//! Terms, spans and lines: the data that every other layer works on.

pub mod branches;
pub mod lines;
pub mod occurrences;
pub mod patch;
pub mod symbols;
pub mod term;
pub mod text;
