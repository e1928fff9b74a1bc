//! The query for the result of the rules on one source.

use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use rwc_matcher::diagnostics::{Outcome, Problem, ProblemKind};
use rwc_matcher::engine::{self, EditExclusions};
use rwc_matcher::term::{Span, Text};

use super::context::SourceParser;
use super::environment::Environment;
use super::inputs::Source;
use super::rules::build_rule_set;
use crate::file_system::Fingerprint;

/// The result of the rules on one source.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FileResult {
    pub outcome: Outcome,
    /// The fingerprint of the source text, if `outcome` has findings or patches.
    pub fingerprint: Option<Fingerprint>,
}

impl FileResult {
    /// A failure of the file as a whole, which has no location.
    pub fn from_error(message: String) -> FileResult {
        let problem = Problem::new(Span::default(), ProblemKind::Failed, message);
        FileResult { outcome: Outcome::from_problem(problem), fingerprint: None }
    }

    pub fn from_read_error(error: &io::Error) -> FileResult {
        FileResult::from_error(format!("cannot read the file: {error}"))
    }
}

#[salsa::tracked(lru = 0)]
pub fn check_source(db: &dyn Environment, source: Source) -> Arc<FileResult> {
    Arc::new(match db.read_file(source.file(db)) {
        Ok(text) => check_text(db, source, &text, &EditExclusions::default()),
        Err(error) => FileResult::from_read_error(&error),
    })
}

pub fn check_text(db: &dyn Environment, source: Source, text: &Text, exclusions: &EditExclusions) -> FileResult {
    let parser = SourceParser::new(db, source, text);
    let rules = build_rule_set(db, parser.context.language);
    let path = source.file(db).path(db);
    let run_rules = || engine::run_with_exclusions(rules, path, text.clone(), &parser, exclusions);
    // An internal error in one file must not hide the results for the others.
    let Ok(outcome) = panic::catch_unwind(AssertUnwindSafe(run_rules)) else {
        return FileResult::from_error("internal error in rwc; the file is unchanged".to_owned());
    };
    let refers_to_text = !outcome.findings.is_empty() || !outcome.patches.is_empty();
    FileResult { outcome, fingerprint: refers_to_text.then(|| Fingerprint::of(text)) }
}

/// After this call, an eviction keeps only the most recent result.
pub fn limit_cached_results(db: &mut dyn Environment) {
    check_source::set_lru_capacity(db, 1);
}
