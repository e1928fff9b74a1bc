//! The edit checks of the IR.

mod language_rules;
mod lvalue;

use std::marker::PhantomData;

use super::Ir;
use crate::validate::EditCheck;
use crate::validate::call_of_variable::CallOfVariable;
use crate::validate::dangling_reference::DanglingReference;
use crate::validate::duplicate_evaluation::DuplicateEvaluation;
use crate::validate::jump_target_change::JumpTargetChange;
use crate::validate::name_capture::NameCapture;
use crate::validate::redeclaration::Redeclaration;
use crate::validate::rename_collision::RenameCollision;

const CHECKS: &[&dyn EditCheck] = &[
    &DuplicateEvaluation::<Ir>(PhantomData),
    &RenameCollision::<Ir>(PhantomData),
    &DanglingReference::<Ir>(PhantomData),
    &Redeclaration::<Ir>(PhantomData),
    &NameCapture::<Ir>(PhantomData),
    &CallOfVariable::<Ir>(PhantomData),
    &JumpTargetChange::<Ir>(PhantomData),
    &lvalue::Lvalue,
];

crate::print_with_notation!(Ir, CHECKS);
