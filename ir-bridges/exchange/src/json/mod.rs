//! Terms as JSON: a flat table of nodes that name their children by id, so that no reader has to recurse.

mod entries;
mod export;
mod import;

pub use export::export;
pub use import::import;

const FORMAT: &str = "rwc-terms";
