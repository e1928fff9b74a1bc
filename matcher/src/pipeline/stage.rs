//! A stage is one pass or one traversal over a text, after which the result is printed.

use crate::diagnostics::{Finding, RenameRecord};
use crate::eval::DiagnosticSink;
use crate::ir::Strategy;
use crate::language::edit::{Emitted, Patch};
use crate::matching::plan::Selection;

#[derive(Clone, Copy)]
pub enum StageKind<'k> {
    Pass(&'k Selection),
    /// A strategy that runs on terms. `file` is the index of its rule file.
    Traversal {
        file: usize,
        strategy: &'k Strategy,
    },
}

/// The spans in it refer to the input text of the stage.
#[derive(Default)]
pub struct StageResult {
    /// Whether the stage succeeded as a strategy.
    pub succeeds: bool,
    pub patches: Vec<Patch>,
    pub rewrites: Vec<Finding>,
    pub emitted: Vec<Emitted>,
    pub renames: Vec<RenameRecord>,
    pub diagnostics: DiagnosticSink,
}
