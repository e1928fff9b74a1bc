//! Adapts the shared analyses to C and C++.

pub(crate) mod access;
pub(crate) mod arguments;
pub(crate) mod assumptions;
pub(crate) mod control;
mod data_flow;
pub(crate) mod headers;
mod hidden_pragmas;
pub(crate) mod keywords;
pub(crate) mod library_names;
pub mod macro_roles;
mod scoping;
pub(crate) mod semantics;
pub(crate) mod standard_library;
pub(crate) mod symbols;
pub(crate) mod types;
