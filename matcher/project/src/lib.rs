//! The project as a whole: an incremental database of its files, and the change set of a run.

pub mod change_set;
pub mod database;
pub mod file_system;
pub mod parallel;

pub use rwc_matcher::project::Toolchain;
