//! Checks the uses of declared pragmas for the errors that a grammar cannot express, even if no rule matches them.

use bstr::ByteSlice;

use crate::Document;
use crate::eval::StageError;
use crate::ir::pragma::{Role, code_under};
use crate::language::bridge::Bridge;
use crate::syntax::term::{Flags, Kind, NodeId};

pub fn check_pragmas(bridge: &dyn Bridge, document: &Document) -> Result<(), StageError> {
    check_variables(bridge, document)?;
    check_declarations(bridge, document)
}

/// Fails at the first `var` that is not a variable.
fn check_variables(bridge: &dyn Bridge, document: &Document) -> Result<(), StageError> {
    let tree = document.tree();
    let mut variables = tree.subtree(tree.root()).filter(|&node| tree.flags(node).contains(Flags::MUST_BE_DECLARED));
    let Some(node) = variables.find(|&node| bridge.is_no_variable(document, node)) else { return Ok(()) };
    let message = format!("expected a variable, but none named `{}` is declared here", tree.text(node).as_bstr());
    Err(StageError::failed(tree.span(node), message))
}

/// Fails at the first pragma that is declared `on declaration` and precedes other code.
fn check_declarations(bridge: &dyn Bridge, document: &Document) -> Result<(), StageError> {
    let tree = document.tree();
    let Some(pragmas) = bridge.pragmas() else { return Ok(()) };
    let is_misplaced = |&node: &NodeId| {
        let pragma = pragmas.declared.iter().find_map(|grammar| grammar.named(tree.text(node)));
        let mut code = code_under(tree, node);
        while tree.kind(code) == Kind::BODY {
            code = code_under(tree, NodeId(code.0 - 1));
        }
        pragma.is_some_and(|pragma| pragma.role == Role::OnDeclaration) && !bridge.may_declare(document, code)
    };
    let annotated = tree.kinds().filter(|&(_, kind)| kind == Kind::ANNOTATED);
    let Some(node) = annotated.map(|(node, _)| node).find(is_misplaced) else { return Ok(()) };
    let message = format!("expected a declaration after the pragma `{}`", tree.text(node).as_bstr());
    Err(StageError::failed(tree.span(node), message))
}
