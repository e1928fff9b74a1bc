//! Refuses an edit that renames a declaration or drops a definition, if token pasting in the same file forms its name.

use std::marker::PhantomData;

use rwc_matcher::Document;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::{Edit, FullParseRequired, Refusal};
use rwc_matcher::term::{Category, Kind, NodeId};

use crate::analysis::expansion::Expandable;
use crate::analysis::scopes::{Declaration, Namespace, Scopes};
use crate::preprocessor::pasted_names::find_pasted_names;
use crate::print::{TokenChange, get_line_number, has_skipped_sections};
use crate::validate::names::NameRules;
use crate::validate::{EditCheck, EditContext, Enforcement, decode_name};

pub struct PastedReference<L>(pub PhantomData<L>);

impl<L: NameRules + Expandable> EditCheck for PastedReference<L> {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn is_relevant(&self, document: &Document, edit: &Edit) -> bool {
        L::may_affect_names(document, edit) && L::get_host_language(document).is_some()
    }

    fn check_file(&self, context: &EditContext) -> Result<Vec<Refusal>, FullParseRequired> {
        let tree = context.document.tree();
        let changes = context.get_declaration_changes::<L>()?;
        if !changes.is_empty() && has_skipped_sections(tree) {
            return Err(FullParseRequired);
        }
        let file_wide = changes.iter().map(|change| (change.declaration.name, change.edit, tree.root()));
        let removed_names = file_wide.chain(list_local_renames::<L>(context));
        Ok(removed_names
            .filter_map(|(name, edit, scope)| check_name::<L>(context.document, name, edit, scope))
            .collect())
    }
}

/// The name, the edit and the scope of each renamed local declaration.
fn list_local_renames<L: NameRules>(context: &EditContext) -> Vec<(NodeId, usize, NodeId)> {
    let document = context.document;
    let tree = document.tree();
    let may_be_declared = |&token: &NodeId| {
        let is_use =
            |kind| kind == Kind::STATEMENT || document.terms.signature().category(kind) == Category::Expression;
        tree.size(token) == 1 && tree.parent(token).is_some_and(|parent| !is_use(tree.kind(parent)))
    };
    if !context.edits.replaced.iter().any(may_be_declared) {
        return Vec::new();
    }
    let scopes = Scopes::of::<L>(document);
    let is_local = |declaration: &&Declaration| {
        scopes.is_local(declaration) && !matches!(declaration.namespace, Namespace::Member | Namespace::MacroParameter)
    };
    let describe_rename = |declaration: &Declaration| match context.get_token_change(declaration.name) {
        TokenChange::Renamed { edit, .. } => Some((declaration.name, edit, declaration.scope)),
        _ => None,
    };
    scopes.declarations().iter().filter(is_local).filter_map(describe_rename).collect()
}

fn check_name<L: Expandable>(document: &Document, name: NodeId, edit: usize, scope: NodeId) -> Option<Refusal> {
    let tree = document.tree();
    let item = tree.ancestors(scope).filter(|&outer| outer != tree.root()).last().unwrap_or(scope);
    let pasted_names = find_pasted_names(L::get_host_language(document)?, document, item);
    let scope_range = tree.span(scope).range();
    let &offset =
        pasted_names.get(tree.text(name))?.iter().find(|&&offset| scope_range.contains(&(offset as usize)))?;
    let location = format!("line {}", get_line_number(document, offset));
    Some(Refusal { edit, violation: Violation::PastedReference { name: decode_name(tree.text(name)), location } })
}
