//! Refuses an edit that renames or drops a file-scope definition, if uses of the old name remain or if the definition
//! captures existing uses of the new name.

use std::cell::LazyCell;
use std::marker::PhantomData;

use rustc_hash::FxHashMap;
use rwc_matcher::Document;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::{Edit, FullParseRequired, Refusal};
use rwc_matcher::term::Kind;

use crate::analysis::scopes::{Namespace, Scopes};
use crate::validate::names::{DeclarationChange, NameRules, collect_generated_identifiers, may_add_declarations};
use crate::validate::{EditCheck, EditContext, Enforcement, decode_name};

pub struct DanglingReference<L>(pub PhantomData<L>);

impl<L: NameRules> EditCheck for DanglingReference<L> {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn is_relevant(&self, document: &Document, edit: &Edit) -> bool {
        L::may_affect_names(document, edit)
    }

    fn check_file(&self, context: &EditContext) -> Result<Vec<Refusal>, FullParseRequired> {
        let tree = context.document.tree();
        let changes = context.get_declaration_changes::<L>()?;
        let definitions: Vec<_> = changes.iter().filter(|change| L::defines(tree, &change.declaration)).collect();
        if definitions.is_empty() {
            return Ok(Vec::new());
        }
        let removed_names = collect_removed_names::<L>(context, &definitions);
        let added_names =
            definitions.iter().filter_map(|change| Some((change.new_name.as_deref()?, change.edit))).collect();
        Ok(check_references::<L>(context, removed_names, added_names))
    }
}

type EditsByName<'n> = FxHashMap<&'n [u8], usize>;

/// The names of the changed `definitions` that no other file-scope declaration keeps.
fn collect_removed_names<'c, L: NameRules>(
    context: &EditContext<'c>,
    definitions: &[&DeclarationChange],
) -> EditsByName<'c> {
    let tree = context.document.tree();
    let mut removed_names = EditsByName::default();
    for change in definitions {
        if !may_add_declarations(&context.edits.all[change.edit]) {
            removed_names.insert(tree.text(change.declaration.name), change.edit);
        }
    }
    let scopes = Scopes::of::<L>(context.document);
    for declaration in scopes.declarations() {
        let is_global = !scopes.is_local(declaration) && declaration.namespace != Namespace::Tag;
        let name = tree.text(declaration.name);
        if is_global && removed_names.contains_key(name) && context.is_unchanged(declaration.name) {
            removed_names.remove(name);
        }
    }
    removed_names
}

/// Checks the first unchanged, non-local use of each removed and each added name.
fn check_references<L: NameRules>(
    context: &EditContext,
    mut removed_names: EditsByName,
    mut added_names: EditsByName,
) -> Vec<Refusal> {
    let document = context.document;
    let tree = document.tree();
    let scopes = Scopes::of::<L>(document);
    let generated_names = LazyCell::new(|| {
        let edits = context.edits.all.iter().filter(|edit| tree.kind(edit.range.first) != Kind::ATOM);
        let results: Vec<_> = edits.flat_map(|edit| edit.result.iter().copied()).collect();
        collect_generated_identifiers(document, &results)
    });
    let mut refusals = Vec::new();
    for (node, _) in tree.kinds().filter(|&(_, kind)| kind == Kind::ATOM) {
        let text = tree.text(node);
        let is_affected = removed_names.contains_key(text) || added_names.contains_key(text);
        if !is_affected || !context.is_unchanged(node) || !L::is_reference(document, node) {
            continue;
        }
        let declaration = scopes.resolve(tree, node);
        if declaration.is_some_and(|declaration| scopes.is_local(declaration)) {
            continue;
        }
        if let Some(edit) = removed_names.remove(text)
            && !generated_names.contains(text)
            && !L::is_declared_in_other_file(document, text)
        {
            let violation = Violation::DanglingReference { name: decode_name(text), line: context.get_line(node) };
            refusals.push(Refusal { edit, violation });
        } else if declaration.is_none()
            && let Some(edit) = added_names.remove(text)
        {
            let violation = Violation::NameCapture { name: decode_name(text), line: context.get_line(node) };
            refusals.push(Refusal { edit, violation });
        }
    }
    refusals
}
