//! Refuses an edit after which a macro in a one-line `if` expands to more than one simple statement.

use rwc_matcher::Document;
use rwc_matcher::diagnostics::{SourceLocation, Violation};
use rwc_matcher::edit::Refusal;
use rwc_matcher::term::{Kind, NodeId};

use super::macro_uses::{MacroNames, MacroUse, check_macro_uses, get_macro_name, get_spelling};
use crate::languages::fortran::analysis::files::IdentifierIndex;
use crate::languages::fortran::preprocessing::{create_expander, has_macros};
use crate::preprocessor::macros::find_enclosing_definition;
use crate::validate::{EditCheck, Enforcement, OutputContext};

pub struct MacroInLogicalIf;

impl EditCheck for MacroInLogicalIf {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::Always
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        if !has_macros(context.old) {
            return Vec::new();
        }
        let mut refusals = check_macro_uses(context, |usage| check_use(context, usage));
        let names = context.new.analysis::<MacroNames>();
        refusals.extend(names.0.iter().filter_map(|&name| check_exported_definition(context, name)));
        refusals
    }
}

fn check_use(context: &OutputContext, usage: &MacroUse) -> Option<Violation> {
    let tree = context.new.tree();
    let is_in_logical_if = tree.ancestors(usage.node).take(2).any(|outer| tree.kind(outer) == Kind::BODY);
    if !is_in_logical_if || is_simple_statement(context.new, usage.name) {
        return None;
    }
    usage.origin.is_none_or(|origin| is_simple_statement(context.old, origin)).then(|| Violation::MacroInLogicalIf {
        macro_name: get_spelling(tree, usage.name),
        usage: SourceLocation::Line(context.get_source_line(usage.node)),
    })
}

/// If `name` is that of an edited definition, any other file that mentions it may use it in a one-line `if`.
fn check_exported_definition(context: &OutputContext, name: NodeId) -> Option<Refusal> {
    let tree = context.new.tree();
    let definition =
        find_enclosing_definition(context.new, name).filter(|&definition| get_macro_name(tree, definition) == name)?;
    let edit = tree.subtree(definition).find_map(|node| context.get_trace(node).edit)?;
    if is_simple_statement(context.new, name) || !is_simple_statement(context.old, context.get_trace(name).origin?) {
        return None;
    }
    let users = IdentifierIndex::find_files(context.old, Kind::ATOM, tree.text(name));
    let usage = SourceLocation::File(users.first()?.path.clone());
    Some(Refusal { edit, violation: Violation::MacroInLogicalIf { macro_name: get_spelling(tree, name), usage } })
}

/// Whether a logical `if` accepts the expansion of `node`, which is a name or a call.
fn is_simple_statement(document: &Document, node: NodeId) -> bool {
    let name = NodeId(*document.tree().extent(node).start());
    create_expander(document, node).is_none_or(|expander| !expander.names_multiple_statements(name.into()))
}
