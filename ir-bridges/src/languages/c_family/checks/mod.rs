//! The edit checks of C and C++.

mod block_scope_extern;
mod constant_expressions;
mod dropped_type_definition;
mod expanded_definitions;
mod external_name_change;
mod file_scope_collision;
mod if_condition;
mod included_file_use;
mod included_names;
mod initializer_list_assignment;
mod invalid_initializer;
mod jump_past_initialization;
mod language_rules;
mod lvalue;
mod macro_argument_comma;
mod macro_body_capture;
mod macro_free_names;
mod macro_local_rename;
mod macro_name_collision;
mod name_in_pragma;
mod needed_declaration;
mod not_a_constant;
mod parameter_after_ellipsis;
mod paste_without_comma;
mod read_only_target;
mod recursive_macro;
mod specifiers;
mod undefined_label;

use std::marker::PhantomData;

use crate::languages::c_family::C;
use crate::validate::EditCheck;
use crate::validate::call_of_variable::CallOfVariable;
use crate::validate::dangling_reference::DanglingReference;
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
    &DuplicateEvaluation::<C>(PhantomData),
    &MacroPassedByName::<C>(PhantomData),
    &MacroPrecedence::<C>(PhantomData),
    &PastedReference::<C>(PhantomData),
    &RenameCollision::<C>(PhantomData),
    &DanglingReference::<C>(PhantomData),
    &Redeclaration::<C>(PhantomData),
    &NameCapture::<C>(PhantomData),
    &MacroParameterCapture::<C>(PhantomData),
    &CallOfVariable::<C>(PhantomData),
    &macro_name_collision::MacroNameCollision,
    &macro_body_capture::MacroBodyCapture,
    &macro_local_rename::MacroLocalRename,
    &name_in_pragma::NameInPragma,
    &block_scope_extern::BlockScopeExtern,
    &file_scope_collision::FileScopeCollision,
    &included_file_use::IncludedFileUse,
    &needed_declaration::NeededDeclaration,
    &external_name_change::ExternalNameChange,
    &DetachedPragma::<C>(PhantomData),
    &JumpTargetChange::<C>(PhantomData),
    &undefined_label::UndefinedLabel,
    &lvalue::Lvalue,
    &recursive_macro::RecursiveMacro,
    &macro_argument_comma::MacroArgumentComma,
    &paste_without_comma::PasteWithoutComma,
    &parameter_after_ellipsis::ParameterAfterEllipsis,
    &dropped_type_definition::DroppedTypeDefinition,
    &initializer_list_assignment::InitializerListAssignment,
    &read_only_target::ReadOnlyAssignment,
    &if_condition::IfCondition,
    &not_a_constant::NotAConstant,
    &invalid_initializer::InvalidInitializer,
    &jump_past_initialization::JumpPastInitialization,
    &DuplicateCase,
];

crate::print_with_notation!(C, CHECKS);
