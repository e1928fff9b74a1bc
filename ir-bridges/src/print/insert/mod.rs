//! Inserts code outside the edited ranges: `ensure` fragments and placements.

mod ensure;
mod placement;

pub use ensure::{collect_ensure_requests, insert_ensured_fragments};
pub use placement::{PrintedPlacement, insert_placements};
