//! Refuses an edit after which a name has an implicit type other than its previous type, through a rename or through a
//! change of the `implicit` statements.

use rwc_matcher::Document;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::{Edit, Refusal};
use rwc_matcher::term::{Kind, NodeId, Tree};

use crate::languages::fortran::Fortran;
use crate::languages::fortran::analysis::intrinsics::is_intrinsic_name;
use crate::languages::fortran::analysis::types::implicit::{find_type_change, is_renamed_at_home};
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::structure::{is_callee, keyword_of};
use crate::validate::names::NameRules;
use crate::validate::{EditCheck, Enforcement, OutputContext, decode_name};

pub struct ImplicitTypeChange;

impl EditCheck for ImplicitTypeChange {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn is_relevant(&self, document: &Document, edit: &Edit) -> bool {
        Fortran::may_affect_names(document, edit)
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let tree = context.new.tree();
        let implicit_edit = find_implicit_statement_edit(context);
        let check_identifier = |(name, _)| {
            let old_name = context.find_old_node(name)?;
            let is_renamed = context.old.tree().text(old_name) != tree.text(name);
            let edit = if is_renamed { context.get_trace(name).edit } else { implicit_edit };
            check_type(context, edit?, old_name, name)
        };
        tree.kinds().filter(|&(_, kind)| kind == Kind::ATOM).filter_map(check_identifier).collect()
    }
}

fn check_type(context: &OutputContext, edit: usize, old_name: NodeId, new_name: NodeId) -> Option<Refusal> {
    let old_tree = context.old.tree();
    let (old_type, new_type) = find_type_change(context.old, old_name, context.new, new_name)?;
    let was_intrinsic_call = is_intrinsic_name(old_tree.text(old_name)) && is_callee(old_tree, old_name);
    if was_intrinsic_call || is_renamed_at_home(context.old, &context.edits.all[edit], old_name) {
        return None;
    }
    let violation = Violation::ImplicitTypeChange {
        name: decode_name(context.new.tree().text(new_name)),
        old_type: old_type.to_string(),
        new_type: new_type.to_string(),
    };
    Some(Refusal { edit, violation })
}

/// The first edit that adds, changes or removes an `implicit` statement.
fn find_implicit_statement_edit(context: &OutputContext) -> Option<usize> {
    let old_tree = context.old.tree();
    let tree = context.new.tree();
    let is_changed = |&statement: &NodeId| {
        let origin = context.get_trace(statement).origin;
        origin.is_none_or(|origin| !context.old.terms.equal_across(origin.into(), &context.new.terms, statement.into()))
    };
    let statements = tree.subtree(tree.root()).filter(|&node| is_implicit_statement(tree, node));
    let writing_edit = statements.filter(is_changed).find_map(|statement| context.get_trace(statement).edit);
    let replaces_statement = |edit: &Edit| edit.range.nodes(old_tree).any(|node| is_implicit_statement(old_tree, node));
    writing_edit.or_else(|| context.edits.all.iter().position(replaces_statement))
}

fn is_implicit_statement(tree: &Tree, node: NodeId) -> bool {
    tree.kind(node) == COMMAND && keyword_of(tree, node).starts_with(b"implicit")
}
