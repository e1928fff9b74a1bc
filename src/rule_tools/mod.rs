//! Tools for the authors of rules: golden tests, lints and explanations.

pub(crate) mod explanation;
pub(crate) mod golden;
pub(crate) mod lint;
