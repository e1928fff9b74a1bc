//! Refuses an edit that puts a value where an assignment, `&`, `++` or `--` requires an lvalue, also through a macro.

use rwc_matcher::diagnostics::{LvalueUse, Violation};
use rwc_matcher::edit::Refusal;
use rwc_matcher::term::{Kind, NodeId, Term};

use super::specifiers::has_specifier;
use crate::analysis::scopes::{Declaration, Scopes};
use crate::languages::c_family::C;
use crate::languages::c_family::analysis::headers::find_own_mentions;
use crate::languages::c_family::analysis::types::{declarer_kind, is_bit_field};
use crate::languages::c_family::cpp_kinds::is_cpp;
use crate::languages::c_family::kinds::*;
use crate::languages::c_family::preprocessing::create_expander;
use crate::languages::c_family::text::is_in_capitals;
use crate::preprocessor::macros::MacroExpander;
use crate::print::{ChangedNode, EditedTree, Position};
use crate::validate::{EditCheck, Enforcement, NodeViolation, check_changed_nodes};

pub struct Lvalue;

impl EditCheck for Lvalue {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::Always
    }

    fn check_edited_tree(&self, tree: &EditedTree) -> Vec<Refusal> {
        check_changed_nodes(tree, check_operands)
    }
}

fn check_operands(tree: &EditedTree, node: &ChangedNode) -> Option<NodeViolation> {
    let expansion = create_expander(tree.document, node.location);
    let children = tree.terms().children(node.term);
    for (index, &child) in children.iter().enumerate() {
        let position = Position { parent: node.term, first: children[0], index };
        if !expansion.get_operand_usage(position).requires_lvalue {
            continue;
        }
        let is_lvalue = expansion.is_lvalue(child) && !is_generated_enumerator(tree, node.location, child);
        let is_lvalue = is_lvalue && !(tree.terms().kind(node.term) == ADDRESS_OF && lacks_address(tree, child));
        if !is_lvalue && !was_lvalue_in_source(tree, &expansion, position, child) {
            let required_by = describe_use(tree, position);
            let violation = Violation::NotAnLvalue { expression: tree.format_term(child), required_by };
            return Some(NodeViolation { term: child, violation });
        }
    }
    None
}

/// Whether the source uses `child`, or a node of its kind at `position`, as an lvalue. That may be a macro whose
/// definition is not visible.
fn was_lvalue_in_source(tree: &EditedTree, expansion: &MacroExpander, position: Position, child: Term) -> bool {
    if tree.get_original(expansion.get_base_object(child)).is_some_and(|node| expansion.is_used_as_lvalue(node)) {
        return true;
    }
    let old_child = tree.get_original(position.parent).and_then(|parent| tree.tree().child(parent, position.index));
    old_child.is_some_and(|old| !expansion.is_lvalue(old.into()) && tree.terms().kind(child) == tree.tree().kind(old))
}

/// Whether `operand` is a `register` variable or a bit-field of the source.
fn lacks_address(tree: &EditedTree, operand: Term) -> bool {
    let Some(node) = operand.source() else { return false };
    let source = tree.tree();
    let is_register = |declaration: &Declaration| has_specifier(source, declaration.declarer, b"register");
    match source.kind(node) {
        Kind::ATOM if !is_cpp(tree.terms()) => {
            Scopes::of::<C>(tree.document).resolve(source, node).is_some_and(is_register)
        }
        MEMBER | ARROW => is_bit_field(tree.document, node),
        _ => false,
    }
}

/// Headers are read only for a name in upper case, so that an ordinary rename does not pay for them.
fn is_generated_enumerator(tree: &EditedTree, location: NodeId, term: Term) -> bool {
    let is_generated_name = term.source().is_none() && tree.terms().kind(term) == Kind::ATOM;
    let Some(name) = tree.terms().text(term).filter(|_| is_generated_name) else { return false };
    let offset = tree.tree().span(location).start;
    let may_be_enumerator = is_in_capitals(name) || !find_own_mentions(tree.document, name, offset).is_empty();
    may_be_enumerator && declarer_kind(tree.document, location, name) == Some(ENUMERATOR)
}

fn describe_use(tree: &EditedTree, position: Position) -> LvalueUse {
    let token = match tree.terms().kind(position.parent) {
        ADDRESS_OF => "&",
        PRE_INCREMENT | POST_INCREMENT => "++",
        PRE_DECREMENT | POST_DECREMENT => "--",
        ASSEMBLY_OPERAND => "asm",
        CALL => return LvalueUse::Argument(tree.format_term(position.first)),
        _ => return LvalueUse::Assignment,
    };
    LvalueUse::Token(token.to_owned())
}
