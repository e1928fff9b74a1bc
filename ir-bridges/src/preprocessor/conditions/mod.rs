//! Parses and evaluates the conditions of `#if` directives.

mod assumptions;
mod dependencies;
mod evaluation;
pub(super) mod expression;
mod parser;
mod reachability;
mod resolution;

pub use resolution::resolve_conditionals;
