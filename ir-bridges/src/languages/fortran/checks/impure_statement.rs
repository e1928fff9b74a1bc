//! Refuses an edit that adds input or output, `stop`, or the call of an impure subroutine to a pure procedure.

use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::Refusal;
use rwc_matcher::term::{Kind, NodeId, Tree};

use super::attributes::{find_pure_procedure, get_first_leaf, is_pure};
use crate::analysis::scopes::Scopes;
use crate::kinds::*;
use crate::languages::fortran::Fortran;
use crate::languages::fortran::analysis::types;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::structure::{is_callee, keyword_of};
use crate::validate::names::may_add_declarations;
use crate::validate::{EditCheck, Enforcement, OutputContext};

pub struct ImpureStatement;

impl EditCheck for ImpureStatement {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::Always
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let tree = context.new.tree();
        let check_statement = |(statement, kind)| {
            let trace = context.get_trace(statement);
            let edit = trace.edit.filter(|_| trace.origin.is_none())?;
            let routine = find_pure_procedure(context.new, statement)?;
            let is_impure = match kind {
                IO => uses_external_unit(tree, statement),
                COMMAND => matches!(keyword_of(tree, statement), b"stop" | b"pause"),
                _ => !may_add_declarations(&context.edits.all[edit]) && calls_impure_subroutine(context, statement),
            };
            let procedure = context.format_node(ROUTINE::get_name(tree, routine)?);
            let violation = Violation::ImpureStatement { statement: context.format_node(statement), procedure };
            is_impure.then_some(Refusal { edit, violation })
        };
        tree.kinds()
            .filter(|&(_, kind)| matches!(kind, IO | COMMAND | Kind::STATEMENT))
            .filter_map(check_statement)
            .collect()
    }
}

/// The unit of `read` and `write` may be a character variable, unless it is `*` or a number.
fn uses_external_unit(tree: &Tree, statement: NodeId) -> bool {
    let unit = IO::get_controls(tree, statement).map(|controls| get_first_leaf(tree, controls));
    !matches!(keyword_of(tree, statement), b"read" | b"write")
        || unit.is_some_and(|unit| matches!(tree.kind(unit), STAR | Kind::INTEGER))
}

fn calls_impure_subroutine(context: &OutputContext, statement: NodeId) -> bool {
    let tree = context.new.tree();
    let name = get_first_leaf(tree, statement);
    let is_call = is_callee(tree, name) && tree.parent(name) == Some(NodeId(statement.0 - 1));
    if !is_call || matches!(tree.text(name), b"move_alloc" | b"mvbits" | b"split" | b"tokenize") {
        return false;
    }
    match Scopes::of::<Fortran>(context.new).resolve(tree, name) {
        Some(declaration) => tree.kind(declaration.declarer) == ROUTINE && !is_pure(tree, declaration.declarer),
        // A subroutine without an explicit interface is impure. A renamed one may get its interface in the same run.
        None => !context.is_renamed(name) && matches!(types::entity(context.new, name, tree.text(name)), Ok(None)),
    }
}
