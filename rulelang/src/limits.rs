//! What the compiler refuses, so that no rule file exhausts the stack, the memory or the user's patience.

/// Levels of patterns, expressions or strategies in one another, those of fragments included.
pub const NESTING: usize = 256;
/// Parts of one arm or function, once its named patterns are written out.
pub const EXPANDED_SIZE: usize = 100_000;
/// Variables of one arm or function.
pub const VARIABLES: usize = 2_000;
/// Imports in a chain.
pub const IMPORT_DEPTH: usize = 64;
/// Bytes of one rule file.
pub const FILE_SIZE: usize = 64 << 20;
/// Mistakes that are reported for one file.
pub const DIAGNOSTICS: usize = 50;
