//! The rules of one language, compiled into the structures that a run needs.

use std::sync::Arc;

use super::conditions::may_match_macro;
use super::hidden_calls::CallPatterns;
use crate::eval::language::Language;
use crate::ir::RuleFile;
use crate::matching::plan::{ArmId, Program, Selection};
use crate::prefilter::Filter;
use crate::rewrite::may_match_declaration;

/// All threads share one rule set.
pub struct RuleSet {
    pub(super) language: Language,
    pub(super) program: Program,
    /// Its pattern indices are the arm ids of `program`.
    pub(super) filter: Filter,
    pub(super) call_patterns: CallPatterns,
    pub(super) default_pass: Selection,
    /// The arms that are also tried in the conditions of `#if` lines.
    pub(super) condition_arms: Selection,
    /// Finds the files that may contain a declared pragma.
    pub(super) pragma_filter: Option<Filter>,
    /// The error message, if the rule files declare incompatible pragmas.
    pub(super) pragma_conflict: Option<String>,
    may_rename_declarations: bool,
}

impl RuleSet {
    /// The `main` strategies run in the order of `files`.
    pub fn new(language: Language, files: Vec<Arc<RuleFile>>) -> RuleSet {
        let grammars: Vec<_> = files.iter().flat_map(|file| file.grammars.iter().cloned()).collect();
        let (language, pragma_conflict) = match language.declaring(&grammars) {
            Ok(with_pragmas) => (with_pragmas, None),
            Err(conflict) => (language, Some(conflict)),
        };
        let signature = language.bridge.signature();
        let program = Program::new(signature, language.builtins.clone(), files);
        let list_arms = || 0..program.arms.len() as ArmId;
        let get_pattern = |arm: ArmId| &program.arm(arm).arm.pattern;
        let is_in_default_pass =
            |&arm: &ArmId| !program.rule(arm).imported && program.files[program.planned(arm).file].main.is_none();
        let is_for_conditions = |&arm: &ArmId| may_match_macro(signature, get_pattern(arm));
        let may_rename =
            |arm: ArmId| program.planned(arm).may_rewrite && may_match_declaration(signature, get_pattern(arm));
        RuleSet {
            filter: Filter::new(&*language.bridge, list_arms().map(get_pattern)),
            call_patterns: CallPatterns::new(signature, &program),
            default_pass: Selection::new(&program, list_arms().filter(is_in_default_pass)),
            condition_arms: Selection::new(&program, list_arms().filter(is_for_conditions)),
            pragma_filter: Filter::of_declared_pragmas(&*language.bridge),
            pragma_conflict,
            // Plain terms have no declarations.
            may_rename_declarations: !signature.free() && list_arms().any(may_rename),
            program,
            language,
        }
    }

    pub fn get_language(&self) -> &Language {
        &self.language
    }

    pub fn get_files(&self) -> &[Arc<RuleFile>] {
        &self.program.files
    }

    /// If not, the result for a file does not depend on the results for other files.
    pub fn may_rename_declarations(&self) -> bool {
        self.may_rename_declarations
    }

    pub(crate) fn get_program(&self) -> &Program {
        &self.program
    }

    pub(crate) fn get_default_pass(&self) -> &Selection {
        &self.default_pass
    }
}
