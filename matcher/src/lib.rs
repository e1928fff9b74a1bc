//! Terms, and everything that runs rules on them. This crate knows no language: see [`bridge`].

pub mod diagnostics;
pub mod eval;
pub mod inspect;
pub mod ir;
mod language;
mod matching;
mod pipeline;
mod prefilter;
mod rewrite;
mod syntax;
#[cfg(test)]
mod tests;

pub use ir::pragma;
pub use language::document::{Analysis, AnalysisCache, Document};
pub use language::{assumptions, builtin, edit, flow, project};
pub use rewrite::{Carried, too_large};
pub use syntax::{branches, lines, occurrences, symbols, term, text};

/// The traits that a language implements.
pub mod bridge {
    pub use crate::eval::language::*;
    pub use crate::language::bridge::*;
    pub use crate::language::parser::*;
}

/// Runs a set of rules on one file.
pub mod engine {
    pub use crate::pipeline::*;
}

/// Runs one more level of a recursion whose depth follows the input's, on a stack that grows as needed.
#[inline]
pub fn ensure_sufficient_stack<T>(level: impl FnOnce() -> T) -> T {
    const RED_ZONE: usize = 128 << 10;
    const NEW_STACK: usize = 8 << 20;
    stacker::maybe_grow(RED_ZONE, NEW_STACK, level)
}
