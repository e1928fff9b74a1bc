//! Finds the definitions of macros, and derives what their expansion does to the code around them.

mod argument_count;
mod argument_usage;
mod definition;
mod enclosing_arguments;
mod enclosing_definition;
mod expanded_length;
mod expansion;
mod lookup;
mod macro_file;
mod passed_macros;
mod regrouping;
mod statements;
mod stringification;
mod summarizer;
mod summary;
mod visible_macros;

pub use argument_count::count_arguments;
pub use argument_usage::MacroArgumentUsage;
pub use definition::Expansion;
pub use enclosing_definition::{defines_object_macro, find_enclosing_definition, is_in_definition, is_macro_parameter};
pub use expanded_length::measure_growth;
pub use expansion::MacroExpander;
pub(super) use lookup::MacroReference;
pub(super) use macro_file::MacroFile;
pub use summary::ARGUMENT_PRECEDENCE;
pub use visible_macros::VisibleMacros;
