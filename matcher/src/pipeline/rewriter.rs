//! Runs a stage on a parsed text: first on its code, then on the conditions of its `#if` lines.

use std::path::Path;

use super::exclusions::ExclusionFilter;
use super::rule_set::RuleSet;
use super::stage::{StageKind, StageResult};
use super::unparsed::StageSearch;
use super::validation_loop::ValidationLoop;
use super::{conditions, pragmas};
use crate::Document;
use crate::eval::{Evaluator, StageError, suppression};
use crate::language::builtin::{Call, FreshNames};
use crate::language::edit::Edit;
use crate::language::project::ProjectContext;
use crate::matching::plan::{ArmId, Selection};
use crate::rewrite::strategy::{Budget, traverse};
use crate::rewrite::{GroupTracking, RejectedEdits, run_pass};
use crate::syntax::term::{Span, Tree};

pub struct Rewriter<'r> {
    pub rules: &'r RuleSet,
    pub path: &'r Path,
    pub project: &'r dyn ProjectContext,
    /// Some sections of the tree were skipped.
    pub is_partial: bool,
    pub filter: ExclusionFilter<'r>,
    pub budget: &'r mut Budget,
}

impl<'r> Rewriter<'r> {
    pub fn run_stage(mut self, tree: &Tree, kind: StageKind, search: &StageSearch) -> Result<StageResult, StageError> {
        let tracking = match self.rules.may_rename_declarations() {
            true => GroupTracking::AtomicRulesAndRenames,
            false => GroupTracking::AtomicRules,
        };
        let mut rejected = RejectedEdits::new(tracking, self.filter.exclusions.renames.clone());
        let mut result = self.rewrite_tree(tree, kind, search, &mut rejected, &|_| true)?;
        if result.succeeds {
            self.rewrite_conditions(&mut result, tree, kind, search, rejected)?;
        }
        Ok(result)
    }

    /// Of the edits of a traversal, only those that satisfy `is_selected` are made.
    fn rewrite_tree<'a>(
        &mut self,
        tree: &'a Tree,
        kind: StageKind<'a>,
        search: &StageSearch,
        rejected: &mut RejectedEdits<'a>,
        is_selected: &dyn Fn(&Edit) -> bool,
    ) -> Result<StageResult, StageError>
    where
        'r: 'a,
    {
        let rules = self.rules;
        let bridge = &*rules.language.bridge;
        let mut document = Document::new(self.path, bridge, tree).within(self.project);
        if rules.pragma_filter.is_some() && !self.is_partial {
            pragmas::check_pragmas(bridge, &document)?;
        }
        let mut fresh_names = FreshNames::default();
        let call = Call { document: &mut document, bridge, site: tree.root(), fresh_names: &mut fresh_names };
        let mut evaluator = Evaluator::new(&rules.program, call, self.is_partial);
        let mut result = match kind {
            StageKind::Pass(selection) => ValidationLoop::new(&mut evaluator, rejected, self.filter)
                .rewrite_until_valid(|evaluator, rejected| run_pass(evaluator, selection, rejected))?,
            StageKind::Traversal { file, strategy } => {
                // The edits of a traversal do not nest, so each can be left out without running the strategy again.
                let edits = traverse(&mut evaluator, file, strategy, self.budget)?;
                let diagnostics = evaluator.diagnostics.clone();
                let validation = ValidationLoop::new(&mut evaluator, rejected, self.filter);
                let result = validation.rewrite_until_valid(|evaluator, rejected| {
                    evaluator.diagnostics.clone_from(&diagnostics);
                    let is_made = |edit: &&Edit| is_selected(edit) && rejected.is_allowed(edit);
                    Ok(edits.iter().flatten().filter(is_made).cloned().collect())
                })?;
                StageResult { succeeds: edits.is_some(), ..result }
            }
        };
        let problems = &mut result.diagnostics.problems;
        problems.extend(search.report_unparsed_code(bridge, tree, evaluator.binder.states.opaque()));
        problems.extend(rules.call_patterns.report_hidden_matches(bridge, evaluator.binder.call.document, search));
        Ok(result)
    }

    /// Runs the stage on the conditions of `tree`, and adds the result to `code_result`.
    fn rewrite_conditions(
        mut self,
        code_result: &mut StageResult,
        tree: &Tree,
        kind: StageKind,
        search: &StageSearch,
        rejected: RejectedEdits,
    ) -> Result<(), StageError> {
        let RuleSet { filter, condition_arms, language, .. } = self.rules;
        let may_match =
            |line: Span| search.select_arms(search.scan.candidates_in(line)).any(|arm| condition_arms.contains(arm));
        let Some(condition_tree) = conditions::parse_conditions(&*language.bridge, tree, may_match) else {
            return Ok(());
        };
        if self.is_partial && suppression::may_exist(tree.source()) {
            return Err(StageError::FullParseRequired);
        }
        self.is_partial = false;
        let kind = match kind {
            StageKind::Pass(selection) => StageKind::Pass(&selection.among(condition_arms)),
            StageKind::Traversal { .. } => kind,
        };
        let names_macro = |&arm: &ArmId| condition_arms.contains(arm) && !filter.is_wordless(arm as usize);
        let arms = &Selection::new(search.program, search.arms.arms().filter(names_macro));
        let search = StageSearch { arms, ..*search };
        let is_about_macro = |edit: &Edit| {
            edit.arms.iter().all(|arm| conditions::may_match_macro(language.bridge.signature(), &arm.arm.pattern))
        };
        let result = self.rewrite_tree(&condition_tree, kind, &search, &mut rejected.freeze(), &is_about_macro)?;
        let is_named_by_rule =
            |span: Span| search.select_arms(search.scan.candidates_by_words_in(span)).next().is_some();
        conditions::merge_results(code_result, result, tree.source(), is_named_by_rule);
        Ok(())
    }
}
