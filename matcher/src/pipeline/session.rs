//! Determines which sections of a text a stage needs, parses them, and runs the stage.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use super::exclusions::ExclusionFilter;
use super::parse_cache::{ParseCache, SectionRequest};
use super::rewriter::Rewriter;
use super::rule_set::RuleSet;
use super::section_parser::SectionParser;
use super::stage::{StageKind, StageResult};
use super::unparsed::StageSearch;
use crate::diagnostics::Problem;
use crate::eval::StageError;
use crate::language::assumptions;
use crate::language::bridge::Bridge;
use crate::matching::plan::{ArmId, Selection};
use crate::prefilter::Scan;
use crate::rewrite::strategy::Budget;
use crate::syntax::term::{Dialect, Span, Text};

/// The state that all stages on one file share. Most stages change nothing, so the analysis of the last text is cached.
pub struct FileSession<'s> {
    pub rules: &'s RuleSet,
    path: &'s Path,
    parser: &'s dyn SectionParser,
    last_prefilter_result: RefCell<Option<Rc<PrefilterResult<'s>>>>,
    parse_cache: RefCell<ParseCache>,
}

/// What is known about a text before it is parsed.
struct PrefilterResult<'s> {
    text: Text,
    dialect: Dialect,
    scan: Scan<'s>,
    may_have_declared_pragmas: bool,
}

impl<'s> FileSession<'s> {
    pub fn new(rules: &'s RuleSet, path: &'s Path, parser: &'s dyn SectionParser) -> FileSession<'s> {
        FileSession { rules, path, parser, last_prefilter_result: RefCell::default(), parse_cache: RefCell::default() }
    }

    pub fn get_bridge(&self) -> &'s dyn Bridge {
        &*self.rules.language.bridge
    }

    /// Whether `text` contains the words of any rule of the rule file with the index `file`.
    pub fn may_match(&self, text: &Text, file: usize) -> Result<bool, Problem> {
        let arms = self.run_prefilter(text)?.scan.candidates();
        Ok(arms.into_iter().any(|arm| self.rules.program.arms[arm].file == file))
    }

    /// Runs one stage on the current text of `filter.source_map`.
    pub fn run_stage(
        &self,
        kind: StageKind,
        filter: ExclusionFilter,
        budget: &mut Budget,
    ) -> Result<StageResult, Problem> {
        let program = &self.rules.program;
        let prefiltered = self.run_prefilter(filter.source_map.get_text())?;
        // The second value is the result of the stage on code without a match, unless that depends on the code's shape.
        let (arms, success_without_match) = match kind {
            StageKind::Pass(selection) => (selection, Some(true)),
            StageKind::Traversal { file, strategy } => {
                (&Selection::of_all_rules_in(program, file, strategy), program.files[file].idle_success(strategy))
            }
        };
        let search = StageSearch { program, arms, scan: &prefiltered.scan };
        let candidates: Vec<_> = search.select_arms(prefiltered.scan.candidates()).collect();
        let can_skip_sections = !prefiltered.may_have_declared_pragmas && success_without_match.is_some();
        if can_skip_sections && candidates.is_empty() {
            return Ok(StageResult { succeeds: success_without_match == Some(true), ..StageResult::default() });
        }
        let possible_arms = match kind {
            StageKind::Pass(_) => candidates,
            // In a traversal, one rule may write the words that another needs.
            StageKind::Traversal { .. } => arms.arms().collect(),
        };
        let needs_all_sections = |arm: ArmId| program.spans_items(arm) || self.rules.filter.needs_nothing(arm as usize);
        let mut rewrite = |is_needed: &dyn Fn(Span) -> bool| {
            self.rewrite_sections(&prefiltered, is_needed, kind, &search, filter, budget)
        };
        let mut result = Err(StageError::FullParseRequired);
        if can_skip_sections && !possible_arms.into_iter().any(needs_all_sections) {
            result = rewrite(&|section| search.select_arms(search.scan.candidates_in(section)).next().is_some());
        }
        if matches!(result, Err(StageError::FullParseRequired)) {
            result = rewrite(&|_| true);
        }
        result.map_err(|error| match error {
            StageError::Failed(problem) => *problem,
            StageError::FullParseRequired => unreachable!("all sections are parsed"),
        })
    }

    fn rewrite_sections(
        &self,
        PrefilterResult { text, dialect, .. }: &PrefilterResult,
        is_needed: &dyn Fn(Span) -> bool,
        kind: StageKind,
        search: &StageSearch,
        filter: ExclusionFilter,
        budget: &mut Budget,
    ) -> Result<StageResult, StageError> {
        let bridge = self.get_bridge();
        let project = self.parser.get_project();
        let sections = self.parse_cache.borrow().split_sections(bridge, text, *dialect);
        let requests: Vec<_> =
            sections.into_iter().map(|span| SectionRequest { span, is_needed: is_needed(span) }).collect();
        let tree = self.parse_cache.borrow_mut().parse(bridge, self.parser, text, *dialect, &requests)?;
        let corrected_tree = assumptions::correct_tree(bridge, self.path, &tree, project);
        let is_partial = requests.iter().any(|request| !request.is_needed);
        let rewriter = Rewriter { rules: self.rules, path: self.path, project, is_partial, filter, budget };
        rewriter.run_stage(corrected_tree.as_ref().unwrap_or(&tree), kind, search)
    }

    fn run_prefilter(&self, text: &Text) -> Result<Rc<PrefilterResult<'s>>, Problem> {
        let mut last_result = self.last_prefilter_result.borrow_mut();
        if let Some(result) = last_result.as_ref().filter(|result| Arc::ptr_eq(&result.text, text)) {
            return Ok(result.clone());
        }
        let bridge = self.get_bridge();
        let dialect = self.parser.detect_dialect(bridge, self.path, text)?;
        let scan = self.rules.filter.scan(bridge, text, dialect);
        let may_have_declared_pragmas = (self.rules.pragma_filter.as_ref())
            .is_some_and(|filter| !filter.scan(bridge, text, dialect).candidates().is_empty());
        let result = PrefilterResult { text: text.clone(), dialect, scan, may_have_declared_pragmas };
        Ok(last_result.insert(Rc::new(result)).clone())
    }
}
