//! The bridges. Each has a parser, and adapts the shared analyses, printer and checks to its kinds.

pub mod c_family;
pub mod fortran;
pub mod inspire;
pub mod term;
