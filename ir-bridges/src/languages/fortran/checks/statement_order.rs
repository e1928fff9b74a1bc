//! Refuses an edit that puts a statement out of order, such as a declaration after an executable statement.

use rwc_matcher::Document;
use rwc_matcher::diagnostics::{StatementClass, Violation};
use rwc_matcher::edit::Refusal;
use rwc_matcher::term::{Kind, NodeId, Term, Terms};

use crate::analysis::expansion::{View, query_views};
use crate::kinds::*;
use crate::languages::fortran::Fortran;
use crate::languages::fortran::analysis::files::get_included_name;
use crate::languages::fortran::analysis::types::is_statement_function;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::structure::keyword;
use crate::print::{ChangedNode, EditedTree};
use crate::validate::{EditCheck, Enforcement, NodeViolation, check_changed_nodes};

pub struct StatementOrder;

impl EditCheck for StatementOrder {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::Always
    }

    fn check_edited_tree(&self, tree: &EditedTree) -> Vec<Refusal> {
        check_changed_nodes(tree, check_bodies)
    }
}

fn check_bodies(tree: &EditedTree, node: &ChangedNode) -> Option<NodeViolation> {
    let terms = tree.terms();
    let first_class = match (terms.kind(node.term), keyword(terms, node.term)) {
        (ROUTINE | UNIT, _) | (CONSTRUCT, b"block" | b"enum" | b"union" | b"map") => StatementClass::Use,
        (kind, _) if is_construct(kind) => StatementClass::Executable,
        _ => return None,
    };
    let is_changed_body =
        |&child: &Term| child.source().is_none() && matches!(terms.kind(child), Kind::BLOCK | Kind::BODY);
    terms.children(node.term).into_iter().filter(is_changed_body).find_map(|body| check_body(tree, body, first_class))
}

/// Each branch of an `#if` may restart the order, so a generated statement is compared only with its neighbours.
fn check_body(tree: &EditedTree, body: Term, first_class: StatementClass) -> Option<NodeViolation> {
    let mut previous_class = first_class;
    let mut previous_statement = None;
    let statements = tree.terms().children(body);
    for (index, &statement) in statements.iter().enumerate() {
        let mut neighbours = previous_statement.iter().chain(statements.get(index + 1));
        let own_class = classify_statement(tree.document, statement, tree.get_original(statement));
        let classes = match own_class {
            Some(class) => Some((class, class)),
            None if neighbours.any(|&it| tree.get_original(it).is_none()) => {
                classify_hidden_code(tree.document, statement)
            }
            None => None,
        };
        let Some((class, last_class)) = classes else { continue };
        let mut pair = std::iter::once(statement).chain(previous_statement);
        if class < previous_class
            && let Some(generated) = pair.find(|&term| tree.get_original(term).is_none())
        {
            let violation = Violation::StatementOrder { statement: class, predecessor: previous_class };
            return Some(NodeViolation { term: generated, violation });
        }
        previous_class = last_class.max(first_class);
        previous_statement = Some(statement);
    }
    None
}

/// The lowest and the highest class of the statements that an include line or a macro statement expands to.
fn classify_hidden_code(document: &Document, statement: Term) -> Option<(StatementClass, StatementClass)> {
    let tree = document.tree();
    let is_hidden = |&node: &NodeId| tree.kind(node) == MACRO_STATEMENT || get_included_name(tree, node).is_some();
    let node = statement.source().filter(is_hidden)?;
    let list_classes = |view: &View| {
        let region = view.map_code(&[node]);
        let is_root = |&inner: &NodeId| view.get_tree().parent(inner).is_some_and(|parent| !region.contains(parent));
        let classify = |root: NodeId| classify_statement(view.document, root.into(), Some(root));
        Ok(region.list_nodes().filter(is_root).filter_map(classify).collect::<Vec<_>>())
    };
    let classes: Vec<_> =
        query_views::<Fortran, _>(document, node, list_classes).into_iter().flatten().flatten().collect();
    Some((*classes.iter().min()?, *classes.iter().max()?))
}

/// Returns `None` for a statement that is valid among several classes. `original` is its node in the source.
fn classify_statement(document: &Document, statement: Term, original: Option<NodeId>) -> Option<StatementClass> {
    let terms = &document.terms;
    match (terms.kind(statement), keyword(terms, statement)) {
        (USE, _) => Some(StatementClass::Use),
        (COMMAND, b"import") => Some(StatementClass::Import),
        (COMMAND, b"implicit" | b"implicit none") => Some(StatementClass::Implicit),
        (ATTRIBUTION, _) if keyword(terms, ATTRIBUTION::get_attribute(terms, statement)) == b"parameter" => None,
        (DECLARATION | ATTRIBUTION | UNIT, _)
        | (COMMAND, b"common" | b"equivalence")
        | (CONSTRUCT, b"enum" | b"union" | b"map") => Some(StatementClass::Declaration),
        (Kind::STATEMENT, _) if may_define_statement_function(terms, statement) => {
            let is_assignment = matches!(is_statement_function(document, original?), Ok(false));
            Some(if is_assignment { StatementClass::Executable } else { StatementClass::Declaration })
        }
        (COMMAND, b"allocate" | b"deallocate" | b"nullify" | b"stop" | b"error stop")
        | (Kind::STATEMENT | IO | GOTO | RETURN | EMPTY, _) => Some(StatementClass::Executable),
        (kind, _) => is_construct(kind).then_some(StatementClass::Executable),
    }
}

fn may_define_statement_function(terms: &Terms, statement: Term) -> bool {
    let expression = ExpressionStatement::get_expression(terms, statement);
    terms.kind(expression) == ASSIGN && terms.kind(ASSIGN::get_target(terms, expression)) == CALL
}
