//! Restores the source form of the lines that a rewrite has changed. Other lines are not modified.
//!
//! The printer moves text without regard to columns. `reader` splits each changed line into its fields, `postprocess`
//! relates it to its neighbors, and `wrap` writes it again: with the label, the sentinel and the continuation mark in
//! the margin, the code within the line length, and the sequence field in its original columns.

mod code_line;
mod literals;
mod margins;
mod postprocess;
mod reader;
mod wrap;

pub use margins::{detect_indentation_step, get_code_indentation, get_sentinel_at, is_conditional};
pub use postprocess::postprocess_lines;
pub use wrap::format_new_statement;
