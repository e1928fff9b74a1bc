//! Refuses an edit that changes what a free name in the body of a macro refers to where that macro is used.

use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::{FullParseRequired, Refusal};
use rwc_matcher::term::{Kind, NodeId};
use rwc_matcher::{Analysis, Document};

use super::macro_free_names::{FreeName, collect_free_names};
use crate::analysis::scopes::{Declaration, Namespace, Scopes, Scoping};
use crate::languages::c_family::C;
use crate::print::TokenChange;
use crate::validate::names::{DeclarationChange, NameRules};
use crate::validate::{EditCheck, EditContext, Enforcement, OutputContext, decode_name};

pub struct MacroBodyCapture;

impl EditCheck for MacroBodyCapture {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    /// Checks the file-scope declarations against the macros of headers. The other checks cover the file's own macros.
    fn check_file(&self, context: &EditContext) -> Result<Vec<Refusal>, FullParseRequired> {
        let changes = GlobalChanges::new(context, context.get_declaration_changes::<C>()?);
        if changes.by_old_name.is_empty() {
            return Ok(Vec::new());
        }
        let tree = context.document.tree();
        let scopes = Scopes::of::<C>(context.document);
        let mut affected_by_macro = FxHashMap::default();
        let mut refusals = Vec::new();
        for (usage, _) in tree.kinds().filter(|&(_, kind)| kind == Kind::ATOM) {
            let macro_name = tree.text(usage);
            let affected = affected_by_macro.entry(macro_name).or_insert_with(|| changes.collect_affected_names(usage));
            if affected.is_empty() || matches!(context.get_token_change(usage), TokenChange::Dropped { .. }) {
                continue;
            }
            let is_global = |(free_name, _): &mut (FreeName, usize)| {
                scopes.identifier(tree, &free_name.text, usage).is_none_or(|declaration| !scopes.is_local(declaration))
            };
            for (free_name, edit) in affected.extract_if(.., is_global) {
                refusals.push(build_refusal(edit, &free_name, macro_name, context.get_line(usage)));
            }
        }
        Ok(refusals)
    }

    /// Checks the local declarations that edits generate or drop.
    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let Some(mapping) = context.get_name_mapping::<C>() else { return Vec::new() };
        let tree = context.new.tree();
        let mut changed_names = FxHashSet::default();
        for name in mapping.get_generated_locals(context) {
            changed_names.insert(tree.text(name));
            changed_names.extend(context.find_old_text(name));
        }
        changed_names.extend(collect_dropped_locals(context));
        if changed_names.is_empty() {
            return Vec::new();
        }
        let mut free_names_by_macro = FxHashMap::default();
        let mut refusals = Vec::new();
        for (usage, _) in tree.kinds().filter(|&(_, kind)| kind == Kind::ATOM) {
            let Some(origin) = context.get_trace(usage).origin else { continue };
            let macro_name = tree.text(usage);
            let free_names = free_names_by_macro
                .entry(macro_name)
                .or_insert_with(|| collect_free_names(context.old, origin, macro_name));
            for free_name in free_names.iter() {
                let new_text = free_name.get_new_text(context.old, context.edits);
                if (changed_names.contains(&free_name.text[..]) || changed_names.contains(new_text))
                    && let Some(edit) = mapping.find_capturing_edit(context, usage, &free_name.text, new_text)
                {
                    refusals.push(build_refusal(edit, free_name, macro_name, context.get_old_line(origin)));
                }
            }
        }
        refusals
    }
}

/// The names of the local declarations in the section that edits drop.
fn collect_dropped_locals<'c>(context: &OutputContext<'c>) -> Vec<&'c [u8]> {
    let tree = context.old.tree();
    let locals = context.old.analysis::<LocalNames>();
    let start = locals.0.partition_point(|&name| tree.span(name).start < context.old_span.start);
    let in_section = locals.0[start..].iter().take_while(|&&name| context.old_span.contains(tree.span(name)));
    in_section.filter(|&&name| !context.is_unchanged(name)).map(|&name| tree.text(name)).collect()
}

/// The names in the local declarations of a document, in source order.
struct LocalNames(Vec<NodeId>);

impl Analysis for LocalNames {
    fn compute(document: &Document) -> LocalNames {
        let scopes = Scopes::of::<C>(document);
        let is_local =
            |declaration: &&Declaration| declaration.namespace == Namespace::Ordinary && scopes.is_local(declaration);
        let mut names: Vec<_> =
            scopes.declarations().iter().filter(is_local).map(|declaration| declaration.name).collect();
        names.sort_unstable_by_key(|&name| document.tree().span(name).start);
        LocalNames(names)
    }
}

/// The changed file-scope declarations of identifiers.
struct GlobalChanges<'c> {
    context: &'c EditContext<'c>,
    by_old_name: FxHashMap<&'c [u8], &'c DeclarationChange>,
    /// Contains only definitions.
    by_new_name: FxHashMap<&'c [u8], &'c DeclarationChange>,
}

impl<'c> GlobalChanges<'c> {
    fn new(context: &'c EditContext, changes: &'c [DeclarationChange]) -> GlobalChanges<'c> {
        let tree = context.document.tree();
        let mut by_old_name = FxHashMap::default();
        let mut by_new_name = FxHashMap::default();
        for change in changes {
            if !matches!(change.declaration.namespace, Namespace::Ordinary | Namespace::Macro) {
                continue;
            }
            by_old_name.insert(tree.text(change.declaration.name), change);
            if let Some(new_name) = change.new_name.as_deref().filter(|_| C::defines(tree, &change.declaration)) {
                by_new_name.insert(new_name, change);
            }
        }
        GlobalChanges { context, by_old_name, by_new_name }
    }

    /// The free names of the header macro at `usage` whose file-scope meaning changes, each with the responsible edit.
    fn collect_affected_names(&self, usage: NodeId) -> Vec<(FreeName, usize)> {
        let document = self.context.document;
        let free_names = collect_free_names(document, usage, document.tree().text(usage));
        let header_names = free_names.into_iter().filter(|free_name| !free_name.is_in_edited_file);
        header_names
            .filter_map(|free_name| self.find_affecting_edit(&free_name).map(|edit| (free_name, edit)))
            .collect()
    }

    fn find_affecting_edit(&self, free_name: &FreeName) -> Option<usize> {
        let document = self.context.document;
        let new_text = free_name.get_new_text(document, self.context.edits);
        let Some(change) = self.by_old_name.get(&free_name.text[..]) else {
            return self.by_new_name.get(new_text).map(|change| change.edit);
        };
        if change.new_name.as_deref() == Some(new_text) {
            return None;
        }
        let loses_declaration =
            C::defines(document.tree(), &change.declaration) || !C::is_declared_in_other_file(document, new_text);
        loses_declaration.then_some(change.edit)
    }
}

fn build_refusal(edit: usize, free_name: &FreeName, macro_name: &[u8], line: u32) -> Refusal {
    let name = decode_name(&free_name.text);
    Refusal { edit, violation: Violation::MacroBodyCapture { name, macro_name: decode_name(macro_name), line } }
}
