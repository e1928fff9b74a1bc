//! Refuses an edit that drops the first declarator of `struct s { … } a, b;`. That declarator contains the definition
//! of the type, which the others share.

use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::Refusal;
use rwc_matcher::term::{Flags, Kind, NodeId, Term, Terms};

use crate::languages::c_family::kinds::{AnyDeclarer, AnyDerivedType, ENUM, MEMBERS, STRUCT, UNION};
use crate::languages::c_family::print::{is_declaration, is_derived};
use crate::print::{ChangedNode, EditedTree, get_line_number};
use crate::validate::{EditCheck, Enforcement, NodeViolation, check_changed_nodes, decode_name};

pub struct DroppedTypeDefinition;

impl EditCheck for DroppedTypeDefinition {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::Always
    }

    fn check_edited_tree(&self, tree: &EditedTree) -> Vec<Refusal> {
        check_changed_nodes(tree, check_declarations)
    }
}

fn check_declarations(tree: &EditedTree, node: &ChangedNode) -> Option<NodeViolation> {
    let terms = tree.terms();
    if !matches!(terms.kind(node.term), Kind::FILE | Kind::BLOCK | MEMBERS) {
        return None;
    }
    for declaration in terms.children(node.term).into_iter().filter(|&child| is_declaration(terms.kind(child))) {
        let Some(base_type) = find_base_type(terms, declaration) else { continue };
        if is_type_definition(terms, base_type) {
            return None;
        }
        if let Some(definition) = find_shared_definition(tree, base_type) {
            let name = terms
                .children(declaration)
                .get(AnyDeclarer::NAME)
                .and_then(|&name| terms.text(name))
                .unwrap_or_default();
            let line = get_line_number(tree.document, tree.tree().span(definition).start);
            let violation = Violation::DroppedTypeDefinition { name: decode_name(name), line };
            return Some(NodeViolation { term: node.term, violation });
        }
    }
    None
}

/// If `base_type` is that of a later declarator in the source, the type definition in the first declarator.
fn find_shared_definition(tree: &EditedTree, base_type: Term) -> Option<NodeId> {
    let source = tree.tree();
    let is_joined = |node| source.flags(node).contains(Flags::JOINED);
    let shared_type = tree.get_original(base_type).filter(|&node| source.flags(node).contains(Flags::ECHO))?;
    let declarator = source.ancestors(shared_type).find(|&node| is_joined(node))?;
    let predecessors =
        std::iter::successors(Some(declarator), |&node| source.previous_sibling(node).filter(|_| is_joined(node)));
    let first_type = find_base_type(tree.terms(), predecessors.last()?.into())?;
    first_type.source().filter(|_| is_type_definition(tree.terms(), first_type))
}

/// The type of `declaration` without its pointer, array and function declarators.
fn find_base_type(terms: &Terms, declaration: Term) -> Option<Term> {
    let get_inner_type = |&outer: &Term| is_derived(terms.kind(outer)).then(|| AnyDerivedType::get_inner(terms, outer));
    std::iter::successors(terms.children(declaration).get(AnyDeclarer::DECLARED_TYPE).copied(), get_inner_type).last()
}

fn is_type_definition(terms: &Terms, term: Term) -> bool {
    matches!(terms.kind(term), STRUCT | UNION | ENUM)
        && terms.children(term).last().is_some_and(|&body| terms.kind(body) != Kind::NONE)
}
