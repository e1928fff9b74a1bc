//! Finds included files, caches them, and records the order in which a translation unit reads them.

pub(super) mod guard;
mod header_cache;
mod reachable;
pub(super) mod search;
mod traversal;
mod tree;

pub use header_cache::{Header, HeaderCache, HeaderOrigin};
pub(super) use search::normalize_path;
pub use search::{IncludeKind, SearchPath};
pub use tree::IncludeTree;
