//! Finds the declarations of a name outside all functions, in a file and in its headers.
//!
//! The declared names of each header are listed once a run, and only the sections that contain the requested name are
//! parsed.

mod declared_names;
mod mentions;
mod preprocessed_unit;
mod sections;
mod system_templates;

pub use mentions::{Mention, find_header_mentions, find_own_mentions};
pub use preprocessed_unit::PreprocessedDeclarations;
pub use system_templates::find_preprocessed_mentions;
