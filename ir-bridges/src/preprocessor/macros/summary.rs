//! The properties of a macro's full expansion that edits must respect.

use crate::kinds::CALL;
use crate::preprocessor::evaluation_count::EvaluationCount;
use crate::preprocessor::{OperandUsage, StatementContext};
use crate::print::{Precedence, c_like};

/// The lowest precedence that an argument of a macro can have. Every host language numbers its loosest operator that
/// may appear in an argument with this value.
pub const ARGUMENT_PRECEDENCE: Precedence = c_like::ASSIGNMENT;
/// No operator of a host language can split an operand with this precedence.
pub const PRIMARY_PRECEDENCE: Precedence = c_like::POSTFIX;

/// The worst case over all visible definitions of one macro.
pub struct MacroSummary {
    /// `None` for an object-like macro. The last parameter also describes all further arguments.
    pub parameters: Option<Vec<OperandUsage>>,
    pub precedence: Precedence,
    pub is_lvalue: bool,
    pub is_multiple_statements: bool,
    /// Whether an `else` after the macro would belong to an `if` inside it.
    pub ends_in_open_if: bool,
    /// Whether the macro is a complete statement, so that a `;` after it is a second statement.
    pub is_terminated: bool,
    /// Whether a parameter is called, so that the summary depends on the macro that a use passes by name.
    pub calls_parameter: bool,
    /// The spellings of the identifiers in the body, other than parameters.
    pub free_names: Vec<Box<[u8]>>,
}

impl MacroSummary {
    /// What the expansion does with the child at `child_index` of a call.
    pub fn get_argument_usage(&self, child_index: usize) -> Option<OperandUsage> {
        let parameters = self.parameters.as_ref()?;
        parameters.get(child_index - CALL::ARGUMENTS_START).or(parameters.last()).copied()
    }

    /// The summary of a macro that has either the definition of `self` or that of `other`.
    pub fn merge_alternative(mut self, other: MacroSummary) -> MacroSummary {
        for (usage, alternative) in self.parameters.iter_mut().flatten().zip(other.parameters.iter().flatten()) {
            *usage = usage.merge_alternative(*alternative);
        }
        self.free_names.extend(other.free_names);
        MacroSummary {
            parameters: self.parameters.or(other.parameters),
            precedence: self.precedence.min(other.precedence),
            is_lvalue: self.is_lvalue || other.is_lvalue,
            is_multiple_statements: self.is_multiple_statements || other.is_multiple_statements,
            ends_in_open_if: self.ends_in_open_if || other.ends_in_open_if,
            is_terminated: self.is_terminated || other.is_terminated,
            calls_parameter: self.calls_parameter || other.calls_parameter,
            free_names: self.free_names,
        }
    }
}

impl OperandUsage {
    /// The usage of a parameter that does not appear in the body.
    pub(super) const UNUSED: OperandUsage = OperandUsage {
        required_precedence: ARGUMENT_PRECEDENCE,
        is_exposed: false,
        requires_lvalue: false,
        evaluation_count: EvaluationCount::NEVER,
        statement_context: StatementContext::Block,
    };

    /// The usage of an argument that has both uses.
    pub(super) fn add_use(self, other: OperandUsage) -> OperandUsage {
        let evaluation_count = EvaluationCount(self.evaluation_count.0.saturating_add(other.evaluation_count.0));
        OperandUsage { evaluation_count, ..self.merge_alternative(other) }
    }

    /// The usage of an argument that has either use.
    pub(super) fn merge_alternative(self, other: OperandUsage) -> OperandUsage {
        OperandUsage {
            required_precedence: self.required_precedence.max(other.required_precedence),
            is_exposed: self.is_exposed || other.is_exposed,
            requires_lvalue: self.requires_lvalue || other.requires_lvalue,
            evaluation_count: self.evaluation_count.max(other.evaluation_count),
            statement_context: self.statement_context.max(other.statement_context),
        }
    }
}
