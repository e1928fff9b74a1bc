//! Adapts the shared analyses to Fortran.

pub(crate) mod access;
pub(crate) mod builtins;
pub(crate) mod control;
mod data_flow;
pub(crate) mod effects;
pub(crate) mod files;
pub(crate) mod intrinsics;
mod label_uses;
pub(crate) mod scoping;
mod standard;
mod storage;
pub(crate) mod symbols;
pub(crate) mod types;
