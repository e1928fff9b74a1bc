//! What C's own kinds and its macros do with a variable.

use rwc_matcher::Document;
use rwc_matcher::term::{Kind, NodeId, Tree};

use super::types;
use crate::analysis::effects::{self, Question};
use crate::analysis::scopes::{Access, Accesses, Declaration};
use crate::languages::c_family::C;
use crate::languages::c_family::cpp_kinds::{ARGUMENTS, BRACED_ARGUMENTS, RANGE_FOR, REFERENCE, is_cpp};
use crate::languages::c_family::kinds::*;
use crate::languages::c_family::preprocessing::find_macros;

impl Accesses for C {
    fn access(
        document: &Document,
        parent: NodeId,
        operand: NodeId,
        declaration: Option<&Declaration>,
    ) -> Option<Access> {
        let tree = document.tree();
        let is_array = || is_array(document, operand, declaration);
        Some(match (tree.kind(parent), tree.index_in_parent(operand)) {
            // In C++, what is passed, bound or asked to run a method may be so by reference.
            (CALL, CALL::ARGUMENTS_START..) | (ARGUMENTS | BRACED_ARGUMENTS, _) | (RANGE_FOR, RANGE_FOR::RANGE)
                if is_cpp(&document.terms) =>
            {
                Access::Unknown
            }
            (VARIABLE, VARIABLE::VALUE)
                if VARIABLE::get_of(tree, parent).is_some_and(|of| tree.kind(of) == REFERENCE) =>
            {
                Access::Address
            }
            (MEMBER, MEMBER::OBJECT) if is_cpp(&document.terms) && is_called(tree, parent) => Access::Unknown,
            (Kind::OPAQUE, _) | (ASSIGN, ASSIGN::TARGET) | (MEMBER, MEMBER::OBJECT) => return None,
            (SIZE_OF | ALIGN_OF | TYPE_OF, _) => Access::Mention,
            (ADDRESS_OF, _) => Access::Address,
            (INDEX | DEREFERENCE | ARROW, AnyAccess::BASE) if is_array() == Some(true) => Access::Select,
            // A member of an unknown type may be an array, and changing an element then changes the structure.
            (INDEX, INDEX::ARRAY) if tree.kind(operand) == MEMBER && is_array().is_none() => Access::Select,
            (PREFIXED | ASSOCIATION, _) | (GENERIC, 1..) => Access::Select,
            (CALL, CALL::ARGUMENTS_START) if takes_argument_list(tree, parent) => Access::Update,
            _ if is_array() == Some(true) => Access::Address,
            (PRE_INCREMENT | PRE_DECREMENT | POST_INCREMENT | POST_DECREMENT | ASSEMBLY_OPERAND, _) => Access::Update,
            (kind, AnyUpdate::TARGET) if (ADD_ASSIGN..=BIT_XOR_ASSIGN).contains(&kind) => Access::Update,
            (CALL, CALL::ARGUMENTS_START..) if may_assign(document, parent) => Access::Unknown,
            _ => return None,
        })
    }

    fn names_variable(document: &Document, name: NodeId, declaration: Option<&Declaration>) -> bool {
        let tree = document.tree();
        let declarer = declaration.map(|declaration| tree.kind(declaration.declarer));
        matches!(declarer.or_else(|| types::declarer_kind(document, name, tree.text(name))), Some(VARIABLE | PARAMETER))
    }
}

/// Whether `operand`, which is the declared variable or a part of it, is an array. Returns `None` if that is unknown.
fn is_array(document: &Document, operand: NodeId, declaration: Option<&Declaration>) -> Option<bool> {
    let tree = document.tree();
    let declarer = declaration.map(|declaration| declaration.declarer).filter(|_| tree.kind(operand) == Kind::ATOM);
    let variable = declarer.filter(|&declarer| tree.kind(declarer) == VARIABLE);
    match variable.and_then(|variable| VARIABLE::get_of(tree, variable)).map(|written| tree.kind(written)) {
        Some(ARRAY) => Some(true),
        Some(PRIMITIVE | POINTER | STRUCT | UNION) => Some(false),
        None if declarer.is_some() => Some(false),
        _ => types::is_array(document, operand),
    }
}

/// Whether `call` is one of the macros of `stdarg.h`, which change their first argument.
fn takes_argument_list(tree: &Tree, call: NodeId) -> bool {
    let callee = CALL::get_callee(tree, call).map_or(&[][..], |callee| tree.text(callee));
    matches!(callee.strip_prefix(b"__builtin_").unwrap_or(callee), b"va_start" | b"va_arg" | b"va_copy" | b"va_end")
}

/// Whether a call is that of an iterator macro, or of a visible macro with an effect.
fn may_assign(document: &Document, call: NodeId) -> bool {
    let tree = document.tree();
    let callee = CALL::get_callee(tree, call).filter(|&callee| tree.kind(callee) == Kind::ATOM);
    tree.parent(call).is_some_and(|parent| tree.kind(parent) == MACRO_LOOP)
        || callee.is_some_and(|callee| !find_macros(document, call, tree.text(callee)).is_empty())
            && effects::answer::<C>(Question::Pure, document, call, &[call.into()]) != Ok(true)
}

fn is_called(tree: &Tree, node: NodeId) -> bool {
    tree.parent(node).is_some_and(|parent| tree.kind(parent) == CALL) && tree.index_in_parent(node) == CALL::CALLEE
}
