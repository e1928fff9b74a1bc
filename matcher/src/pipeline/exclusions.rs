//! The edits that a run of the rules must leave out, because of a decision that was made outside the file.

use rustc_hash::FxHashSet;

use super::source_map::SourceMap;
use crate::diagnostics::EditId;
use crate::ir::Rule;
use crate::rewrite::FailedRenames;
use crate::syntax::term::Span;

#[derive(Clone, Default)]
pub struct EditExclusions {
    /// Edits that the user declined or the compiler rejected. Their atomic groups are excluded with them.
    pub edits: FxHashSet<EditId>,
    /// The symbols whose rename failed in another file.
    pub renames: FailedRenames,
    /// Only the default pass runs.
    pub skips_strategies: bool,
}

impl EditExclusions {
    pub fn is_empty(&self) -> bool {
        self.edits.is_empty() && self.renames.is_empty() && !self.skips_strategies
    }
}

/// Applies exclusions, whose spans are in the original text, to the text of one stage.
#[derive(Clone, Copy)]
pub struct ExclusionFilter<'f> {
    pub exclusions: &'f EditExclusions,
    pub source_map: &'f SourceMap,
}

impl ExclusionFilter<'_> {
    pub fn is_excluded(&self, span: Span, rule: &Rule) -> bool {
        let edits = &self.exclusions.edits;
        !edits.is_empty()
            && edits.contains(&EditId { span: self.source_map.map_to_original(span), rule: rule.name.clone() })
    }
}
