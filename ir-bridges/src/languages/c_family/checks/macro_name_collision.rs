//! Refuses an edit that gives a declaration the name of a visible object-like macro.

use rwc_matcher::Document;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::{FullParseRequired, Refusal};
use rwc_matcher::term::NodeId;

use super::macro_free_names::find_rename_in_macro;
use crate::analysis::scopes::{Namespace, Scoping};
use crate::languages::c_family::C;
use crate::languages::c_family::analysis::library_names::may_be_system_macro;
use crate::languages::c_family::preprocessing::{find_macros, get_translation_unit};
use crate::preprocessor::Extent;
use crate::print::FileEdits;
use crate::validate::names::DeclarationChange;
use crate::validate::{EditCheck, EditContext, Enforcement, OutputContext, decode_name};

pub struct MacroNameCollision;

impl EditCheck for MacroNameCollision {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn check_file(&self, context: &EditContext) -> Result<Vec<Refusal>, FullParseRequired> {
        let document = context.document;
        let check_change = |change: &DeclarationChange| {
            let declaration = &change.declaration;
            let new_name = change.new_name.as_deref()?;
            let is_identifier = matches!(declaration.namespace, Namespace::Ordinary | Namespace::Macro);
            if !is_identifier || !C::defines(document.tree(), declaration) {
                return None;
            }
            check_new_name(document, context.edits, change.edit, Some(declaration.name), new_name)
        };
        Ok(context.get_declaration_changes::<C>()?.iter().filter_map(check_change).collect())
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let Some(mapping) = context.get_name_mapping::<C>() else { return Vec::new() };
        let check_local = |name| {
            let edit = context.get_trace(name).edit?;
            check_new_name(context.old, context.edits, edit, context.find_old_node(name), context.new.tree().text(name))
        };
        mapping.get_generated_locals(context).filter_map(check_local).collect()
    }
}

/// Checks a declaration that `edit` names `new_name`. `old_name` is the source identifier that this name replaces.
fn check_new_name(
    document: &Document,
    edits: &FileEdits,
    edit: usize,
    old_name: Option<NodeId>,
    new_name: &[u8],
) -> Option<Refusal> {
    let location = old_name.unwrap_or(edits.all[edit].range.first);
    let is_macro = |name: &[u8]| {
        let mut definitions = find_macros(document, location, name);
        if definitions.is_empty() && may_be_system_macro(name) {
            let offset = document.tree().span(location).start;
            definitions = get_translation_unit(document, Extent::All).find_macros(name, offset);
        }
        definitions.iter().any(|definition| definition.parameters.is_none())
    };
    if !is_macro(new_name) {
        return None;
    }
    let was_macro = old_name.is_some_and(|old_name| is_macro(document.tree().text(old_name)));
    let is_macro_renamed = find_rename_in_macro(document, edits, new_name, new_name).is_some();
    (!was_macro && !is_macro_renamed)
        .then(|| Refusal { edit, violation: Violation::MacroNameCollision { name: decode_name(new_name) } })
}
