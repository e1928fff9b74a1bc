//! The edit checks of Fortran. Those on statements judge only what edits change, not errors that the source has.

mod attributes;
mod binding_rename;
mod call_of_implicit_variable;
mod continued_macro_call;
mod cross_file_rename;
mod dropped_declaration;
mod ensure_name_collision;
mod external_collision;
mod external_name_change;
mod implicit_name_collision;
mod implicit_type_change;
mod impure_statement;
mod inaccessible_name;
mod included_file_rename;
mod initializers;
mod invalid_designator;
mod jump_into_construct;
mod keyword_argument_rename;
mod labels;
mod language_rules;
mod lvalue;
mod macro_body_capture;
mod macro_in_condition;
mod macro_in_logical_if;
mod macro_line_overflow;
mod macro_name_collision;
mod macro_parameter_in_string;
mod macro_uses;
mod masked_statement;
mod name_in_pragma;
mod needed_declaration;
mod not_a_constant;
mod pass_argument_rename;
mod positional_after_keyword;
mod read_only_target;
mod recursive_macro;
mod result_name_mismatch;
mod sentinel_crossing;
mod statement_order;
mod unit_occurrences;

use std::marker::PhantomData;

use crate::languages::fortran::Fortran;
use crate::validate::EditCheck;
use crate::validate::call_of_variable::CallOfVariable;
use crate::validate::detached_pragma::DetachedPragma;
use crate::validate::duplicate_case::DuplicateCase;
use crate::validate::duplicate_evaluation::DuplicateEvaluation;
use crate::validate::jump_target_change::JumpTargetChange;
use crate::validate::macro_parameter_capture::MacroParameterCapture;
use crate::validate::macro_passed_by_name::MacroPassedByName;
use crate::validate::macro_pasted_reference::PastedReference;
use crate::validate::macro_precedence::MacroPrecedence;
use crate::validate::name_capture::NameCapture;
use crate::validate::redeclaration::Redeclaration;
use crate::validate::rename_collision::RenameCollision;

const CHECKS: &[&dyn EditCheck] = &[
    &DuplicateEvaluation::<Fortran>(PhantomData),
    &MacroPassedByName::<Fortran>(PhantomData),
    &MacroPrecedence::<Fortran>(PhantomData),
    &PastedReference::<Fortran>(PhantomData),
    &RenameCollision::<Fortran>(PhantomData),
    &ensure_name_collision::EnsureNameCollision,
    &lvalue::Lvalue,
    &statement_order::StatementOrder,
    &positional_after_keyword::PositionalAfterKeyword,
    &masked_statement::MaskedStatement,
    &macro_parameter_in_string::MacroParameterInString,
    &macro_in_condition::MacroInCondition,
    &macro_name_collision::MacroNameCollision,
    &macro_body_capture::MacroBodyCapture,
    &external_name_change::ExternalNameChange,
    &implicit_type_change::ImplicitTypeChange,
    &implicit_name_collision::ImplicitNameCollision,
    &call_of_implicit_variable::CallOfImplicitVariable,
    &name_in_pragma::NameInPragma,
    &cross_file_rename::CrossFileRename,
    &keyword_argument_rename::KeywordArgumentRename,
    &binding_rename::BindingRename,
    &result_name_mismatch::ResultNameMismatch,
    &pass_argument_rename::PassArgumentRename,
    &Redeclaration::<Fortran>(PhantomData),
    &NameCapture::<Fortran>(PhantomData),
    &MacroParameterCapture::<Fortran>(PhantomData),
    &CallOfVariable::<Fortran>(PhantomData),
    &dropped_declaration::DroppedDeclaration,
    &needed_declaration::NeededDeclaration,
    &included_file_rename::IncludedFileRename,
    &external_collision::ExternalCollision,
    &inaccessible_name::InaccessibleName,
    &JumpTargetChange::<Fortran>(PhantomData),
    &DetachedPragma::<Fortran>(PhantomData),
    &sentinel_crossing::SentinelCrossing,
    &recursive_macro::RecursiveMacro,
    &continued_macro_call::ContinuedMacroCall,
    &macro_in_logical_if::MacroInLogicalIf,
    &macro_line_overflow::MacroLineOverflow,
    &labels::Labels,
    &read_only_target::ReadOnlyAssignment,
    &invalid_designator::InvalidDesignator,
    &initializers::InvalidInitializer,
    &initializers::ImpliedSave,
    &not_a_constant::NotAConstant,
    &impure_statement::ImpureStatement,
    &jump_into_construct::JumpIntoConstruct,
    &DuplicateCase,
];

crate::print_with_notation!(Fortran, CHECKS);
