//! Loads the imports of a rule file and resolves its names.

pub(crate) mod imports;
pub(crate) mod names;
