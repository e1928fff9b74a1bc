//! The file-scope and member declarations that the edits of a file rename or drop.

use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::Document;
use rwc_matcher::edit::FullParseRequired;
use rwc_matcher::term::{Kind, Term};

use crate::analysis::scopes::{Declaration, Namespace, Scopes};
use crate::kinds::VARIABLE;
use crate::print::{TokenChange, has_skipped_sections};
use crate::validate::EditContext;
use crate::validate::names::NameRules;

pub struct DeclarationChange {
    pub declaration: Declaration,
    pub edit: usize,
    /// `None` if the declaration is dropped.
    pub new_name: Option<Box<[u8]>>,
}

pub fn collect_declaration_changes<L: NameRules>(
    context: &EditContext,
) -> Result<Vec<DeclarationChange>, FullParseRequired> {
    if !L::may_change_declarations(context) {
        return Ok(Vec::new());
    }
    let document = context.document;
    let tree = document.tree();
    let scopes = Scopes::of::<L>(document);
    let mut generated_by_edit = FxHashMap::default();
    let mut changes = Vec::new();
    for &declaration in scopes.declarations().iter().filter(|declaration| is_file_wide(&scopes, declaration)) {
        match context.get_token_change(declaration.name) {
            TokenChange::Renamed { edit, to } => {
                changes.push(DeclarationChange { declaration, edit, new_name: Some(to.into()) });
            }
            TokenChange::Dropped { edit } if !scopes.is_local(&declaration) && L::defines(tree, &declaration) => {
                let result = &context.edits.all[edit].result;
                let generated =
                    generated_by_edit.entry(edit).or_insert_with(|| collect_generated_identifiers(document, result));
                if !generated.contains(tree.text(declaration.name)) {
                    let new_name = find_new_variable_name(document, &declaration, result);
                    let new_name = new_name.filter(|name| generated.contains(name)).map(Box::from);
                    changes.push(DeclarationChange { declaration, edit, new_name });
                }
            }
            _ => {}
        }
    }
    let changes_file_scope = changes.iter().any(|change| !scopes.is_local(&change.declaration));
    if changes_file_scope && has_skipped_sections(tree) {
        return Err(FullParseRequired);
    }
    Ok(changes)
}

/// The name in `result`, if that replaces the declaration of a variable by that of one other variable.
fn find_new_variable_name<'t>(document: &'t Document, declaration: &Declaration, result: &[Term]) -> Option<&'t [u8]> {
    let terms = &document.terms;
    let &[replacement] = result else { return None };
    if terms.kind(replacement) != VARIABLE || document.tree().kind(declaration.declarer) != VARIABLE {
        return None;
    }
    terms.text(*terms.children(replacement).get(VARIABLE::NAME)?)
}

/// Whether `declaration` can be used outside its section, so that the comparison of local names does not cover it.
fn is_file_wide(scopes: &Scopes, declaration: &Declaration) -> bool {
    match declaration.namespace {
        Namespace::Member => true,
        Namespace::Ordinary | Namespace::Macro | Namespace::Tag => !scopes.is_local(declaration),
        Namespace::Label | Namespace::MacroParameter => false,
    }
}

/// The identifiers in `results`, except for those below the source nodes that they capture.
pub fn collect_generated_identifiers<'t>(document: &'t Document, results: &[Term]) -> FxHashSet<&'t [u8]> {
    let terms = &document.terms;
    let mut pending = results.to_vec();
    let mut identifiers = FxHashSet::default();
    while let Some(term) = pending.pop() {
        if terms.kind(term) == Kind::ATOM {
            identifiers.extend(terms.text(term));
        }
        if term.source().is_none() {
            pending.extend_from_slice(terms.generated_children(term));
        }
    }
    identifiers
}
