//! Applies edits to terms. The result is an [`EditedTree`]: the terms that the output must parse back to.
//!
//! `traversal` substitutes the results from the bottom up. On the way, `pragma_successor` and `declared_pragmas` keep
//! pragmas attached to their statements, `placement` extracts the code that belongs elsewhere, and the language repairs
//! each changed node with the operations in `repairs`.

mod declared_pragmas;
mod edited_tree;
mod file_edits;
mod hosted_statements;
mod placement;
mod pragma_queries;
mod pragma_successor;
mod queries;
mod repairs;
mod traversal;

pub(crate) use edited_tree::Item;
pub use edited_tree::{ChangedNode, DetachedPragma, EditedTree};
pub use file_edits::{FileEdits, TokenChange, is_identity};
pub use placement::{Destination, Placement, find_top_level_item};
pub use pragma_successor::is_pragma_of;
