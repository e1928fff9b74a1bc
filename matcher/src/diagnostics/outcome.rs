//! The result of the rules on one file. It contains no tree and no source text, so it is cheap to keep.

use std::cmp::Reverse;
use std::hash::Hash;
use std::sync::Arc;

use bstr::ByteSlice;
use rustc_hash::FxHashSet;

use super::emitted::Emitted;
use super::renames::RenameRecord;
use super::violation::Violation;
pub use crate::ir::Level;
use crate::ir::Rule;
use crate::syntax::lines::locate;
pub use crate::syntax::lines::{LineColumn, Location};
use crate::syntax::patch::{Patch, Replacement};
use crate::syntax::term::Span;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// Reports and rewrites, in source order.
    pub findings: Vec<Finding>,
    pub problems: Vec<Problem>,
    /// The patches that turn the source into the result.
    pub patches: Vec<Patch>,
    /// The code for secondary files, in order.
    pub emitted: Vec<Emitted>,
    pub renames: Vec<RenameRecord>,
}

impl Outcome {
    pub fn from_problem(problem: Problem) -> Outcome {
        Outcome { problems: vec![problem], ..Outcome::default() }
    }

    pub fn list_rewrites(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.replacement.is_some())
    }

    pub fn has_failed(&self) -> bool {
        self.problems.iter().any(|problem| problem.kind == ProblemKind::Failed)
    }

    /// Converts the line ends of the new text to those of `source`, which has lone carriage returns.
    pub(crate) fn restore_line_ends(&mut self, source: &[u8]) {
        for patch in &mut self.patches {
            crate::syntax::lines::restore_lone_returns(source, patch.span, &mut patch.text);
        }
        if source.contains(&b'\n') {
            return;
        }
        for replacement in self.findings.iter_mut().filter_map(|finding| finding.replacement.as_mut()) {
            *replacement = replacement.replace("\n", "\r").into();
        }
    }

    /// Sorts outermost first, and removes duplicates, which a type that two declarators share produces.
    pub(crate) fn sort_diagnostics(&mut self) {
        sort_and_deduplicate(&mut self.findings, |finding| finding.location.span);
        // Each stage reports the same unparsed code, perhaps for another rule.
        let mut unparsed_spans = FxHashSet::default();
        self.problems
            .retain(|problem| problem.kind != ProblemKind::Unparsed || unparsed_spans.insert(problem.location.span));
        sort_and_deduplicate(&mut self.problems, |problem| problem.location.span);
    }

    /// Computes the lines and columns of all locations from their spans in `text`.
    pub(crate) fn compute_positions(&mut self, text: &[u8]) {
        let findings = self.findings.iter_mut().map(|finding| &mut finding.location);
        let problems = self.problems.iter_mut().map(|problem| &mut problem.location);
        let renames = self.renames.iter_mut().map(|record| &mut record.location);
        locate(text, findings.chain(problems).chain(renames));
    }
}

fn sort_and_deduplicate<T: Clone + Eq + Hash>(items: &mut Vec<T>, get_span: impl Fn(&T) -> Span) {
    items.sort_by_key(|item| (get_span(item).start, Reverse(get_span(item).end)));
    if items.windows(2).any(|pair| get_span(&pair[0]) == get_span(&pair[1])) {
        let mut seen = FxHashSet::default();
        items.retain(|item| seen.insert(item.clone()));
    }
}

/// A report or a rewrite of a rule.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Finding {
    pub location: Location,
    pub rule: Arc<str>,
    pub level: Level,
    pub message: String,
    /// The new text, if this is a rewrite.
    pub replacement: Option<Replacement>,
}

impl Finding {
    pub(crate) fn for_rewrite(span: Span, rule: &Rule, replacement: Replacement) -> Finding {
        Finding {
            location: span.into(),
            rule: rule.name.clone(),
            level: Level::Warning,
            message: rule.message.as_deref().unwrap_or("this can be rewritten").to_owned(),
            replacement: Some(replacement),
        }
    }

    pub fn get_edit_id(&self) -> EditId {
        EditId { span: self.location.span, rule: self.rule.clone() }
    }
}

/// Identifies an edit across several runs of the rules on one text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct EditId {
    pub span: Span,
    pub rule: Arc<str>,
}

/// A diagnostic of the engine, as opposed to a report of a rule.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Problem {
    pub location: Location,
    pub kind: ProblemKind,
    /// The rule that the problem is about. `message` names it too.
    pub rule: Option<Arc<str>>,
    /// The code of the [`Violation`] that caused the problem.
    pub code: Option<&'static str>,
    pub message: String,
}

impl Problem {
    pub fn new(span: Span, kind: ProblemKind, message: String) -> Problem {
        Problem { location: span.into(), kind, rule: None, code: None, message }
    }

    pub fn for_rule(span: Span, kind: ProblemKind, rule: &Arc<str>, message: String) -> Problem {
        Problem { rule: Some(rule.clone()), ..Problem::new(span, kind, message) }
    }

    pub fn for_violation(location: impl Into<Location>, rule: &Arc<str>, violation: &Violation) -> Problem {
        Problem {
            location: location.into(),
            kind: ProblemKind::Refused,
            rule: Some(rule.clone()),
            code: Some(violation.get_code()),
            message: format!("rule `{rule}`: {violation}"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ProblemKind {
    /// Unparsed code or a macro may hide a match.
    Unparsed,
    /// A guard was neither true nor false.
    Undecided,
    /// An edit was not made, because the user declined another edit of its atomic group.
    Skipped,
    /// An edit was not made, because of a [`Violation`].
    Refused,
    /// The file could not be read or parsed, or a rule failed on it.
    Failed,
}
