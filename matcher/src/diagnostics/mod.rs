//! The results of a run on one file: findings, problems and violations.

mod emitted;
mod outcome;
mod renames;
mod violation;

pub use emitted::{Emitted, SecondaryName};
pub use outcome::*;
pub use renames::{RenameRecord, RenameStatus};
pub use violation::*;
