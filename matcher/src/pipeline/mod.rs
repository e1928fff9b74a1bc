//! Runs a set of rules on one file.
//!
//! The layers, from the outside in: `strategies` runs the stages, `session` parses what a stage needs, `rewriter` runs
//! the stage on the code and on the `#if` conditions, and `validation_loop` repeats it until no edit is refused.

mod conditions;
mod exclusions;
mod hidden_calls;
mod parse_cache;
mod pragmas;
mod rewriter;
mod rule_set;
mod section_parser;
mod session;
mod source_map;
mod stage;
mod strategies;
mod unparsed;
mod validation_loop;

use std::path::Path;

pub use exclusions::EditExclusions;
pub use rule_set::RuleSet;
pub use section_parser::{SectionParser, Uncached};
use session::FileSession;

use crate::diagnostics::Outcome;
pub use crate::rewrite::SymbolSet;
use crate::syntax::lines::{has_lone_returns, with_line_feeds};
use crate::syntax::term::Text;

/// Runs the default pass, then the `main` strategies. If a rule fails, the outcome has no patches.
pub fn run(rules: &RuleSet, path: &Path, text: Text, parser: &dyn SectionParser) -> Outcome {
    run_with_exclusions(rules, path, text, parser, &EditExclusions::default())
}

pub fn run_with_exclusions(
    rules: &RuleSet,
    path: &Path,
    text: Text,
    parser: &dyn SectionParser,
    exclusions: &EditExclusions,
) -> Outcome {
    let session = FileSession::new(rules, path, parser);
    let normalized_text = with_line_feeds(&text);
    let mut outcome =
        strategies::run_stages(&session, &normalized_text, exclusions).unwrap_or_else(Outcome::from_problem);
    if !outcome.findings.is_empty() && has_lone_returns(&text) {
        outcome.restore_line_ends(&text);
    }
    outcome.sort_diagnostics();
    outcome.compute_positions(&normalized_text);
    outcome
}
