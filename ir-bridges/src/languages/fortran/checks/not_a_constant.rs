//! Refuses an edit that puts a variable or a reference to a function where Fortran requires a constant expression.

use rwc_matcher::Document;
use rwc_matcher::diagnostics::{ConstantUse, Violation};
use rwc_matcher::edit::{Edit, Refusal};
use rwc_matcher::term::{Kind, NodeId, Tree};

use crate::kinds::*;
use crate::languages::fortran::analysis::intrinsics::is_intrinsic_name;
use crate::languages::fortran::analysis::types;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::structure::{enclosing_unit, is_callee, keyword_of};
use crate::validate::names::may_add_declarations;
use crate::validate::{EditCheck, Enforcement, OutputContext};

/// The intrinsic functions whose result can be constant although an argument is a variable.
const INQUIRY_FUNCTIONS: &str = "bit_size digits epsilon huge kind lbound len maxexponent minexponent new_line \
    precision radix range rank shape size sizeof storage_size tiny transfer ubound";

pub struct NotAConstant;

impl EditCheck for NotAConstant {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::Always
    }

    fn is_relevant(&self, _document: &Document, edit: &Edit) -> bool {
        !may_add_declarations(edit)
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let tree = context.new.tree();
        let check_node = |(node, _)| {
            let edit = context.find_edit_in(node).filter(|&edit| !may_add_declarations(&context.edits.all[edit]))?;
            let (operands, required_by) = find_constant_operands(context.new, node)?;
            let mut edited = operands.into_iter().filter(|&operand| context.find_edit_in(operand).is_some());
            let cause = edited.find_map(|operand| find_non_constant(context.new, operand))?;
            let violation = Violation::NotAConstant { expression: context.format_node(cause), required_by };
            Some(Refusal { edit: context.find_edit_in(cause).unwrap_or(edit), violation })
        };
        let candidates = tree.kinds().filter(|&(_, kind)| matches!(kind, INITIALISED | CASE | PARAMETERISED | SHAPED));
        candidates.filter_map(check_node).collect()
    }
}

fn find_constant_operands(document: &Document, node: NodeId) -> Option<(Vec<NodeId>, ConstantUse)> {
    let tree = document.tree();
    let children = tree.children(node);
    let has_static_arrays =
        || matches!(keyword_of(tree, enclosing_unit(document, node)), b"module" | b"program" | b"block data");
    let is_in_construct = || tree.ancestors(node).any(|outer| tree.kind(outer) == CONSTRUCT);
    match tree.kind(node) {
        INITIALISED => Some((children[1..].to_vec(), ConstantUse::Initializer)),
        CASE => Some((children.to_vec(), ConstantUse::CaseValue)),
        PARAMETERISED if tree.text(children[0]) != b"character" => Some((children[1..].to_vec(), ConstantUse::Kind)),
        SHAPED if has_static_arrays() && !is_in_construct() && !is_pointee(tree, node) => {
            Some((children[1..].to_vec(), ConstantUse::ArraySize))
        }
        _ => None,
    }
}

/// Whether `entity` is in a Cray `pointer` statement, where its bounds may be variables.
fn is_pointee(tree: &Tree, entity: NodeId) -> bool {
    tree.parent(entity).is_some_and(|parent| tree.kind(parent) == OVERLAY)
}

/// Returns a name in `expression` that is known to be a variable or a function of the program.
pub fn find_non_constant(document: &Document, expression: NodeId) -> Option<NodeId> {
    let tree = document.tree();
    let mut pending = vec![expression];
    while let Some(node) = pending.pop() {
        match tree.kind(node) {
            Kind::ATOM if is_non_constant_name(document, node) => return Some(node),
            // An implied loop has a variable of its own, and a member may be a type parameter.
            IMPLIED_LOOP | MEMBER | TYPED => {}
            CALL if is_inquiry(tree, node) => {}
            _ => pending.extend(tree.children_reversed(node)),
        }
    }
    None
}

fn is_inquiry(tree: &Tree, call: NodeId) -> bool {
    let name =
        CALL::get_callee(tree, call).filter(|&it| tree.kind(it) == Kind::ATOM).map_or(&[][..], |it| tree.text(it));
    name.starts_with(b"c_") || INQUIRY_FUNCTIONS.split(' ').any(|inquiry| inquiry.as_bytes() == name)
}

fn is_non_constant_name(document: &Document, name: NodeId) -> bool {
    let tree = document.tree();
    let is_in_type = || keyword_of(tree, enclosing_unit(document, name)) == b"type";
    if (is_callee(tree, name) && is_intrinsic_name(tree.text(name))) || is_in_type() {
        return false;
    }
    let Ok(Some(entity)) = types::entity(document, name, tree.text(name)) else { return false };
    (entity.is_variable() || entity.is_function() || entity.is_external())
        && types::nature(document, name, tree.text(name)).is_ok()
}
