//! Builds the text that a compiler parses: with the files that routines include, and with all macros expanded.
//!
//! Conditional directives stay, so the result still describes every configuration. Only a macro with several possible
//! definitions needs several texts. Each text has a [`SourceMap`] back to the file.

mod definitions;
mod expander;
mod includes;
mod lexer;
mod macro_use;
mod scanner;
mod source_map;
mod substitution;

pub use includes::{has_includes, inline_includes};
pub use macro_use::{ExpandedUse, MacroUse, UnexpandedUse};
pub use scanner::{expand_text, has_macro_uses, join_expansions};
pub use source_map::{MappedText, Origin, SourceMap};
