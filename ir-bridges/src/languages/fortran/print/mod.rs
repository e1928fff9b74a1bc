//! The printing of Fortran. `notation` connects the other modules to the shared printer.
//!
//! The shared printer writes only code and indentation. `lines` then adds what belongs in the margins.

mod constructs;
mod end_statements;
pub(super) mod ensure;
mod labels;
pub(crate) mod lines;
mod loop_labels;
mod macros;
mod notation;
mod repair;
mod spelling;
mod templates;
