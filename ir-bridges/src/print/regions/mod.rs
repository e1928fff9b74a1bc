//! Finds the smallest regions of the source that must be reprinted. All other bytes are copied.
//!
//! `finder` compares the edited terms with the source tree from the top down, and `list_diff` pairs the children of
//! each changed node. `deletion` extends a deleted region to its separator and whitespace.

mod deletion;
mod finder;
mod list_diff;
mod region;

pub use deletion::{Deletion, merge_deletions};
pub use finder::{find_file_regions, find_nested_regions};
pub use region::{ParentOrigin, ReprintMode, ReprintRegion, get_outer_span, has_exact_span};
