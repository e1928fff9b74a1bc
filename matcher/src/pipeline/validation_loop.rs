//! Runs the rules and the printer in turn, until the printer refuses no edit.
//!
//! A rejected edit may have hidden other matches, so the rules run again after each rejection.

use super::exclusions::ExclusionFilter;
use super::stage::StageResult;
use crate::diagnostics::{Finding, Problem, Violation};
use crate::eval::{Evaluator, StageError};
use crate::language::builtin::FreshNames;
use crate::language::edit::{Edit, Emitted, Patch, Printed, Refusal, Replacement};
use crate::rewrite::{RejectedEdits, RenameRecorder, is_token_rename, too_large};
use crate::syntax::lines::{Location, locate};
use crate::syntax::term::{Span, Tree};

/// From this round on, edits that a rejection uncovers are no longer made.
const LAST_ROUND_WITH_NEW_EDITS: usize = 6;
const MAX_ROUNDS: usize = 24;

pub struct ValidationLoop<'v, 'e, 'a> {
    evaluator: &'v mut Evaluator<'e, 'a>,
    rejected: &'v mut RejectedEdits<'a>,
    filter: ExclusionFilter<'v>,
    tree: &'a Tree,
    refusals: Vec<Problem>,
}

impl<'v, 'e, 'a> ValidationLoop<'v, 'e, 'a> {
    pub fn new(
        evaluator: &'v mut Evaluator<'e, 'a>,
        rejected: &'v mut RejectedEdits<'a>,
        filter: ExclusionFilter<'v>,
    ) -> ValidationLoop<'v, 'e, 'a> {
        let tree = evaluator.binder.terms().tree();
        ValidationLoop { evaluator, rejected, filter, tree, refusals: Vec::new() }
    }

    /// `propose_edits` must return only edits that its second argument allows.
    pub fn rewrite_until_valid(
        mut self,
        mut propose_edits: impl FnMut(&mut Evaluator<'e, 'a>, &mut RejectedEdits<'a>) -> Result<Vec<Edit<'a>>, StageError>,
    ) -> Result<StageResult, StageError> {
        for round in 1..=MAX_ROUNDS {
            *self.evaluator.binder.call.fresh_names = FreshNames::default();
            self.evaluator.diagnostics = Default::default();
            self.rejected.start_round();
            let edits = propose_edits(self.evaluator, self.rejected)?;
            self.reject_excluded_edits(&edits);
            self.cancel_groups(&edits)?;
            if edits.iter().all(|edit| self.rejected.is_allowed(edit)) {
                match self.print_edits(&edits)? {
                    Printed::Done { patches, replacements, emitted } => {
                        return Ok(self.build_result(&edits, patches, replacements, emitted));
                    }
                    Printed::Refused(refusals) => self.reject_refused_edits(&edits, refusals),
                }
                self.cancel_groups(&edits)?;
                if round >= LAST_ROUND_WITH_NEW_EDITS {
                    self.rejected.allow_only(&edits);
                }
            }
        }
        let (span, cause) = self.refusals.pop().map(|last| (last.location.span, last.message)).unwrap_or_default();
        let message = format!("edits are still refused after {MAX_ROUNDS} rounds, so none is made; {cause}");
        Err(StageError::failed(span, message))
    }

    fn reject_excluded_edits(&mut self, edits: &[Edit<'a>]) {
        for edit in edits.iter().filter(|edit| self.filter.is_excluded(edit.range.span(self.tree), edit.rule)) {
            self.rejected.reject(edit);
        }
        for (edit, undecided_node) in self.rejected.reject_undecided_atomic_rules(edits) {
            let violation = Violation::UndecidedAtomicRule { line: self.find_line(self.tree.span(undecided_node)) };
            self.refusals.push(Problem::for_violation(edit.range.span(self.tree), &edit.rule.name, &violation));
        }
    }

    fn reject_refused_edits(&mut self, edits: &[Edit<'a>], refusals: Vec<Refusal>) {
        for refusal in refusals {
            let edit = &edits[refusal.edit];
            let mut problem = Problem::for_violation(edit.range.span(self.tree), &edit.rule.name, &refusal.violation);
            if edit.rule.atomic {
                problem.message.push_str("; the rule is atomic, so it changes nothing in this file");
            } else if is_token_rename(self.evaluator.binder.terms(), edit) {
                problem.message.push_str("; the symbol therefore keeps its name");
            }
            self.refusals.push(problem);
            self.rejected.reject(edit);
        }
    }

    fn cancel_groups(&mut self, edits: &[Edit<'a>]) -> Result<(), StageError> {
        let call = &self.evaluator.binder.call;
        let recorder = RenameRecorder { bridge: call.bridge, document: call.document };
        if self.evaluator.is_partial && self.rejected.has_failed_renames(recorder) {
            return Err(StageError::FullParseRequired);
        }
        self.rejected.cancel_groups(recorder, edits);
        Ok(())
    }

    fn print_edits(&mut self, edits: &[Edit<'a>]) -> Result<Printed, StageError> {
        let call = &mut self.evaluator.binder.call;
        if edits.is_empty() {
            return Ok(Printed::Done { patches: Vec::new(), replacements: Vec::new(), emitted: Vec::new() });
        }
        if let Some(edit) = too_large(&call.document.terms, edits) {
            let rule = &edit.rule.name;
            let message = format!("the result of `{rule}` is too large to be written: it has millions of nodes");
            return Err(StageError::rule_failed(edit.range.span(self.tree), rule, message));
        }
        Ok(call.bridge.print(call.document, edits)?)
    }

    fn build_result(
        mut self,
        edits: &[Edit<'a>],
        patches: Vec<Patch>,
        replacements: Vec<Option<Replacement>>,
        emitted: Vec<Emitted>,
    ) -> StageResult {
        let mut diagnostics = std::mem::take(&mut self.evaluator.diagnostics);
        let call = &self.evaluator.binder.call;
        let recorder = RenameRecorder { bridge: call.bridge, document: call.document };
        let applied = edits.iter().zip(&replacements).filter(|(_, replacement)| replacement.is_some());
        let renames = self.rejected.take_records(recorder, applied.map(|(edit, _)| edit));
        let rewrites = edits.iter().zip(replacements).filter_map(|(edit, replacement)| {
            Some(Finding::for_rewrite(edit.range.span(self.tree), edit.rule, replacement?))
        });
        diagnostics.problems.append(&mut self.refusals);
        StageResult { succeeds: true, patches, rewrites: rewrites.collect(), emitted, renames, diagnostics }
    }

    fn find_line(&self, span: Span) -> u32 {
        let source_map = self.filter.source_map;
        let mut location = Location::from(source_map.map_to_original(span));
        locate(source_map.get_original_text(), [&mut location]);
        location.start.line
    }
}
