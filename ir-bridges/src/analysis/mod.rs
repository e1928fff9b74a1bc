//! Scopes, types, control flow and effects, implemented once for all languages.

pub mod cfg;
pub mod conditionals;
pub mod data_flow;
pub mod effects;
pub mod expansion;
pub mod scopes;
pub mod types;
