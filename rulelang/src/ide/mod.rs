//! Locations and outlines of rule files, for editors and `rwc explain`.

pub(crate) mod map;
pub mod outline;
