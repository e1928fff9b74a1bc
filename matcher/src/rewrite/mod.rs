//! Decides where rules rewrite one parsed file. The result is a list of [`Edit`](crate::edit::Edit)s.

mod carried;
mod pass;
mod rejected_edits;
mod renames;
mod size;
pub(crate) mod strategy;

pub use carried::Carried;
pub use pass::run_pass;
pub use rejected_edits::{FailedRenames, GroupTracking, RejectedEdits, SymbolSet};
pub use renames::{RenameRecorder, is_token_rename, may_match_declaration};
pub use size::too_large;
