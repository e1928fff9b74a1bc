//! The specifications that macro statements expand to.

use rwc_matcher::Document;
use rwc_matcher::term::NodeId;

use super::table::{Reader, Table};
use crate::analysis::expansion::{View, query_views};
use crate::analysis::types::Home;
use crate::languages::fortran::Fortran;
use crate::languages::fortran::kinds::{IO, MACRO_STATEMENT, is_construct};
use crate::languages::fortran::preprocessing::has_macros;

/// Adds what the macro statements before the first construct of `scope` declare, in every configuration.
pub fn add_macro_declarations(document: &Document, scope: NodeId, table: &mut Table) {
    let tree = document.tree();
    let statements = tree.children_reversed(scope).take(1).flat_map(|body| tree.children(body));
    let leading = statements.take_while(|&statement| !is_construct(tree.kind(statement)) && tree.kind(statement) != IO);
    for statement in leading.filter(|&statement| tree.kind(statement) == MACRO_STATEMENT && has_macros(document)) {
        let add_from_view = |view: &View| {
            let reader = Reader {
                tree: view.get_tree(),
                signature: document.terms.signature(),
                home: &|_| Home::Near(statement),
                include: &|_, _, _| false,
            };
            view.list_hidden_nodes(statement).into_iter().for_each(|node| reader.add(node, table));
            Ok(())
        };
        if let Some(Err(reason)) =
            query_views::<Fortran, _>(document, statement, add_from_view).into_iter().find(Result::is_err)
        {
            table.hidden = Some(format!("a macro, and {}", reason.0));
        }
    }
}
