//! Decides whether a location is compiled. `None` means that this depends on the build.

use rwc_matcher::branches::BranchId;
use smallvec::SmallVec;

use super::assumptions::Assumptions;
use super::evaluation::evaluate_condition;
use crate::preprocessor::{Extent, FileId, Location, MAIN_FILE, TranslationUnit};

impl TranslationUnit {
    pub fn is_compiled(&self, location: Location) -> Option<bool> {
        let is_compiled_in_file = self.is_compiled_in_file(location, None)?;
        if !is_compiled_in_file || self.get_file(location.file).is_system() {
            return Some(is_compiled_in_file);
        }
        // Only the first inclusion of a header is known. If that is skipped, a later one may still read the header.
        let mut directives = self.includes.list_include_chain(location).skip(1);
        directives.all(|directive| self.is_unconditional_include(directive)).then_some(true)
    }

    /// Whether `location` is certainly compiled in every build that compiles `premise`.
    pub fn is_compiled_whenever(&self, location: Location, premise: Location) -> bool {
        self.implies(premise, location) || self.is_compiled(location) == Some(true)
    }

    /// Whether all macros are known on which the conditions of `file` can depend.
    pub(in crate::preprocessor) fn knows_all_macros(&self, file: FileId) -> bool {
        let knows_build = self.configured_compiler.is_some() && self.includes.missing_header.is_none();
        // The main file is edited for all builds, not only for the known one.
        (knows_build && file != MAIN_FILE) || (self.extent == Extent::All && self.get_file(file).is_system())
    }

    /// Considers only the conditionals in the file of `location`.
    pub(in crate::preprocessor) fn is_compiled_in_file(
        &self,
        location: Location,
        assumptions: Option<&Assumptions>,
    ) -> Option<bool> {
        let index = &self.get_file(location.file).index;
        let enclosing: SmallVec<[_; 8]> = index.branches.list_enclosing(location.offset).collect();
        let mut result = Some(true);
        for (branch, required) in enclosing.into_iter().rev().flat_map(|branch| index.list_requirements(branch)) {
            match self.get_condition_value_assuming(location.file, branch, assumptions) {
                Some(value) if value != required => return Some(false),
                Some(_) => {}
                None => result = None,
            }
        }
        result
    }

    /// The value of the condition that opens `branch` in `file`. It is computed once.
    pub(super) fn get_condition_value(&self, file: FileId, branch: BranchId) -> Option<bool> {
        if let Some(&known) = self.condition_values.borrow().get(&(file, branch)) {
            return known;
        }
        let value = evaluate_condition(self, file, branch, None);
        self.condition_values.borrow_mut().insert((file, branch), value);
        value
    }

    fn get_condition_value_assuming(
        &self,
        file: FileId,
        branch: BranchId,
        assumptions: Option<&Assumptions>,
    ) -> Option<bool> {
        let Some(assumptions) = assumptions else { return self.get_condition_value(file, branch) };
        assumptions
            .find_condition_value(file, branch)
            .or_else(|| self.get_condition_value(file, branch))
            .or_else(|| evaluate_condition(self, file, branch, Some(assumptions)))
    }

    fn is_unconditional_include(&self, directive: Location) -> bool {
        if self.knows_all_macros(directive.file) {
            return self.is_compiled_in_file(directive, None) == Some(true);
        }
        self.get_file(directive.file).index.branches.find_innermost(directive.offset).is_none()
    }
}
