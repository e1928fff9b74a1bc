//! The traits that a language implements, and the types in their signatures.

pub mod assumptions;
pub mod bridge;
pub mod builtin;
pub mod document;
pub mod edit;
pub mod flow;
pub mod parser;
pub mod project;
mod toolchain;
pub mod value;
