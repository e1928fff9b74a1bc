//! Runs the default pass and the `main` strategies as a sequence of stages.
//!
//! At the root of a file, each pass and each traversal is a stage. Its result is printed and parsed again, so the next
//! stage sees real code, with scopes and types. `then`, `|`, `try` and `repeat` combine whole stages there.

use rustc_hash::FxHashSet;

use super::exclusions::{EditExclusions, ExclusionFilter};
use super::session::FileSession;
use super::source_map::SourceMap;
use super::stage::{StageKind, StageResult};
use crate::diagnostics::{Finding, Location, Outcome, Problem, ProblemKind, RenameRecord};
use crate::ensure_sufficient_stack;
use crate::eval::DiagnosticSink;
use crate::ir::{Strategy, StrategyId};
use crate::language::edit::Emitted;
use crate::matching::plan::Selection;
use crate::rewrite::strategy::{Budget, endless};
use crate::syntax::term::{Span, Text};

/// The cost of a stage, in steps of the budget.
const STEPS_PER_STAGE: u64 = 20_000;
const STEPS_PER_BYTE: u64 = 10;
const STEPS_PER_PATCH: u64 = 2_000;

/// Rules that double the code would allocate gigabytes before the budget is spent. So a strategy also counts as
/// non-terminating once more than this many stages have each grown the text by a quarter, and the text is larger than
/// [`MAX_BASE_BYTES`] plus [`MAX_GROWTH_FACTOR`] times the original.
const MAX_GROWING_STAGES: usize = 8;
const MAX_BASE_BYTES: usize = 1 << 20;
const MAX_GROWTH_FACTOR: usize = 16;

pub fn run_stages(session: &FileSession, text: &Text, exclusions: &EditExclusions) -> Result<Outcome, Problem> {
    if let Some(conflict) = &session.rules.pragma_conflict {
        return Err(Problem::new(Span::default(), ProblemKind::Failed, conflict.clone()));
    }
    let mut runner = StageRunner {
        session,
        exclusions,
        budget: Budget::for_file(text.len()),
        growing_stage_count: 0,
        source_map: SourceMap::new(text.clone()),
        rewrites: Vec::new(),
        emitted: Vec::new(),
        renames: Vec::new(),
        diagnostics: DiagnosticSink::default(),
    };
    runner.run_stage(StageKind::Pass(&session.rules.default_pass))?;
    if !exclusions.skips_strategies {
        runner.run_main_strategies()?;
    }
    Ok(runner.into_outcome())
}

/// All spans in it refer to the original text.
struct StageRunner<'r, 's> {
    session: &'r FileSession<'s>,
    exclusions: &'r EditExclusions,
    budget: Budget,
    growing_stage_count: usize,
    source_map: SourceMap,
    rewrites: Vec<Finding>,
    emitted: Vec<Emitted>,
    renames: Vec<RenameRecord>,
    /// Unlike the fields above, reports and problems are kept when their strategy fails.
    diagnostics: DiagnosticSink,
}

impl<'r> StageRunner<'r, '_> {
    fn run_main_strategies(&mut self) -> Result<(), Problem> {
        for (file, rules) in self.session.rules.get_files().iter().enumerate() {
            if let Some(main) = rules.main
                && self.session.may_match(self.source_map.get_text(), file)?
            {
                self.apply_strategy(file, &rules.strategies[main.0 as usize])?;
            }
        }
        Ok(())
    }

    fn into_outcome(self) -> Outcome {
        let DiagnosticSink { mut findings, problems } = self.diagnostics;
        findings.extend(self.rewrites);
        let patches = self.source_map.compute_patches();
        Outcome { findings, problems, patches, emitted: self.emitted, renames: self.renames }
    }

    /// Returns whether the strategy succeeds. If it fails, its changes are rolled back.
    fn apply_strategy(&mut self, file: usize, strategy: &'r Strategy) -> Result<bool, Problem> {
        self.budget.spend(STEPS_PER_STAGE);
        if self.budget.is_spent() {
            return Err(self.report_non_termination());
        }
        let source_map = self.source_map.clone();
        let rewrite_count = self.rewrites.len();
        let emitted_count = self.emitted.len();
        let rename_count = self.renames.len();
        let succeeds = ensure_sufficient_stack(|| self.apply_combinator(file, strategy))?;
        if !succeeds {
            self.source_map = source_map;
            self.rewrites.truncate(rewrite_count);
            self.emitted.truncate(emitted_count);
            self.renames.truncate(rename_count);
        }
        Ok(succeeds)
    }

    fn apply_combinator(&mut self, file: usize, strategy: &'r Strategy) -> Result<bool, Problem> {
        let program = &self.session.rules.program;
        let is_plain_term = self.session.get_bridge().signature().free();
        match strategy {
            Strategy::Pass(inner) if let Some(rules) = Selection::of_rules(program, file, inner) => {
                self.run_stage(StageKind::Pass(&rules))
            }
            // Plain terms have no scopes or types, so they need not be printed between steps.
            _ if is_plain_term && !self.contains_pass(file, strategy, &mut Vec::new()) => {
                self.run_stage(StageKind::Traversal { file, strategy })
            }
            Strategy::Named(id) => self.apply_strategy(file, &program.files[file].strategies[id.0 as usize]),
            Strategy::Choice(alternatives) => self.apply_choice(file, alternatives),
            Strategy::Sequence(steps) => self.apply_sequence(file, steps),
            Strategy::Try(inner) => self.apply_strategy(file, inner).map(|_| true),
            Strategy::Repeat(inner) => self.repeat_strategy(file, inner).map(|()| true),
            _ => self.run_stage(StageKind::Traversal { file, strategy }),
        }
    }

    fn apply_choice(&mut self, file: usize, alternatives: &'r [Strategy]) -> Result<bool, Problem> {
        for alternative in alternatives {
            if self.apply_strategy(file, alternative)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn apply_sequence(&mut self, file: usize, steps: &'r [Strategy]) -> Result<bool, Problem> {
        for step in steps {
            if !self.apply_strategy(file, step)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Repeats `strategy` until it fails or changes no byte.
    fn repeat_strategy(&mut self, file: usize, strategy: &'r Strategy) -> Result<(), Problem> {
        // Brent's cycle detection: the text is saved in each round whose number is a power of two.
        let mut saved_text = self.source_map.get_text().clone();
        for round in 1u32.. {
            let previous_text = self.source_map.get_text().clone();
            let succeeds = self.apply_strategy(file, strategy)?;
            let text = self.source_map.get_text();
            if !succeeds || *text == previous_text {
                break;
            }
            if *text == saved_text {
                return Err(self.report_non_termination());
            }
            if round.is_power_of_two() {
                saved_text = text.clone();
            }
        }
        Ok(())
    }

    fn run_stage(&mut self, kind: StageKind) -> Result<bool, Problem> {
        let filter = ExclusionFilter { exclusions: self.exclusions, source_map: &self.source_map };
        let result = self.session.run_stage(kind, filter, &mut self.budget).map_err(|mut problem| {
            problem.location.span = self.source_map.map_to_original(problem.location.span);
            problem
        })?;
        let succeeds = result.succeeds;
        let input_size = self.source_map.get_text().len();
        self.budget.spend(STEPS_PER_BYTE * input_size as u64 + STEPS_PER_PATCH * result.patches.len() as u64);
        self.add_result(result);
        self.check_growth(input_size)?;
        Ok(succeeds)
    }

    fn add_result(&mut self, mut result: StageResult) {
        let DiagnosticSink { findings, problems } = &mut result.diagnostics;
        let map_location = |location: &mut Location| location.span = self.source_map.map_to_original(location.span);
        findings.iter_mut().chain(&mut result.rewrites).for_each(|finding| map_location(&mut finding.location));
        problems.iter_mut().for_each(|problem| map_location(&mut problem.location));
        result.renames.iter_mut().for_each(|record| map_location(&mut record.location));
        self.diagnostics.findings.append(findings);
        self.diagnostics.problems.append(problems);
        self.rewrites.append(&mut result.rewrites);
        self.emitted.append(&mut result.emitted);
        self.renames.append(&mut result.renames);
        self.source_map.apply_patches(&result.patches);
    }

    fn check_growth(&mut self, input_size: usize) -> Result<(), Problem> {
        let size = self.source_map.get_text().len();
        if size <= input_size + input_size / 4 {
            return Ok(());
        }
        self.growing_stage_count += 1;
        let max_size = MAX_BASE_BYTES + MAX_GROWTH_FACTOR * self.source_map.get_original_text().len();
        if self.growing_stage_count > MAX_GROWING_STAGES && size > max_size {
            return Err(self.report_non_termination());
        }
        Ok(())
    }

    fn contains_pass(&self, file: usize, strategy: &Strategy, visited: &mut Vec<StrategyId>) -> bool {
        match strategy {
            Strategy::Pass(_) => true,
            Strategy::Named(id) if !visited.contains(id) => {
                visited.push(*id);
                self.contains_pass(file, &self.session.rules.get_files()[file].strategies[id.0 as usize], visited)
            }
            Strategy::Choice(parts) | Strategy::Sequence(parts) => {
                parts.iter().any(|part| self.contains_pass(file, part, visited))
            }
            Strategy::Try(inner) | Strategy::Repeat(inner) => self.contains_pass(file, inner, visited),
            _ => false,
        }
    }

    /// The message names the rules that were still firing in the second half of the run.
    fn report_non_termination(&self) -> Problem {
        let recent_rewrites = &self.rewrites[self.rewrites.len() / 2..];
        let rules: FxHashSet<_> = recent_rewrites.iter().map(|rewrite| &*rewrite.rule).collect();
        let span = self.rewrites.last().map_or(Span::default(), |last| last.location.span);
        Problem::new(span, ProblemKind::Failed, endless(rules.into_iter()))
    }
}
