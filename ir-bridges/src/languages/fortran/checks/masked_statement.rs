//! Refuses an edit that puts a statement other than an assignment into `where` or `forall`.

use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::Refusal;
use rwc_matcher::term::{Kind, Term, Terms};

use crate::kinds::*;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::structure::keyword;
use crate::print::{ChangedNode, EditedTree};
use crate::validate::{EditCheck, Enforcement, NodeViolation, check_changed_nodes, decode_name};

pub struct MaskedStatement;

impl EditCheck for MaskedStatement {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::Always
    }

    fn check_edited_tree(&self, tree: &EditedTree) -> Vec<Refusal> {
        check_changed_nodes(tree, check_construct)
    }
}

fn check_construct(tree: &EditedTree, node: &ChangedNode) -> Option<NodeViolation> {
    let terms = tree.terms();
    if terms.kind(node.term) != CONSTRUCT || !matches!(keyword(terms, node.term), b"where" | b"forall") {
        return None;
    }
    let body = CONSTRUCT::get_body(terms, node.term);
    let statement = terms.children(body).into_iter().find(|&statement| !is_maskable(terms, statement))?;
    let violation = Violation::InvalidMaskedStatement {
        statement: tree.format_term(statement),
        construct: decode_name(keyword(terms, node.term)),
    };
    Some(NodeViolation { term: statement, violation })
}

fn is_maskable(terms: &Terms, statement: Term) -> bool {
    match terms.kind(statement) {
        Kind::STATEMENT => terms.kind(ExpressionStatement::get_expression(terms, statement)) != CALL,
        CONSTRUCT | COMMAND => matches!(keyword(terms, statement), b"where" | b"forall" | b"else where" | b"include"),
        LABEL | PRAGMA | DIRECTIVE | MACRO_DEFINITION | INCLUDE | MACRO_STATEMENT => true,
        kind => matches!(kind, Kind::OPAQUE | Kind::STANDALONE | Kind::ANNOTATED),
    }
}
