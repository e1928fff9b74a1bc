//! Refuses an edit whose rule ensures a `use` statement that imports a name which is another symbol in the unit.

use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::Document;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::{FullParseRequired, Refusal};
use rwc_matcher::term::{Kind, NodeId, Tree};

use crate::analysis::scopes::{Access, Declaration, Scopes, access};
use crate::languages::fortran::Fortran;
use crate::languages::fortran::analysis::types::implicit::is_implicit_variable;
use crate::languages::fortran::analysis::types::{find_declaring_module, find_entity_with_module};
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::print::ensure::{find_missing_uses, find_using_unit};
use crate::languages::fortran::structure::keyword_of;
use crate::print::{collect_ensure_requests, is_identity};
use crate::validate::names::collect_generated_identifiers;
use crate::validate::{EditCheck, EditContext, Enforcement, decode_name};

pub struct EnsureNameCollision;

impl EditCheck for EnsureNameCollision {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::Always
    }

    fn check_file(&self, context: &EditContext) -> Result<Vec<Refusal>, FullParseRequired> {
        let document = context.document;
        let tree = document.tree();
        let edits = context.edits.all;
        let mut refusals = Vec::new();
        for request in collect_ensure_requests(edits, |edit| !is_identity(&document.terms, &edits[edit])) {
            let fragment = request.fragment;
            let locations: Vec<_> = request.edits.iter().map(|&edit| edits[edit].range.first).collect();
            // The printer reports a fragment that it cannot insert.
            let Ok(missing_uses) = find_missing_uses(document, fragment, &locations) else { continue };
            for statement in fragment.children(fragment.root()) {
                let import = Import { context, fragment, statement };
                let units = missing_uses.iter().filter(|missing| missing.statement == statement);
                let conflicts: FxHashMap<_, _> =
                    units.map(|missing| (missing.unit, import.find_conflict(missing.unit))).collect();
                // The units inside a refused one get their own statement when the rules run again.
                let check_edit = |&edit: &usize| {
                    let unit = find_using_unit(tree, edits[edit].range.first)?;
                    let conflict = conflicts.get(&unit).copied();
                    let name =
                        conflict.flatten().or_else(|| import.find_shadowing_name(edit, conflict.map(|_| unit)))?;
                    let line = context.get_line(name);
                    let violation = Violation::EnsureNameCollision { name: decode_name(tree.text(name)), line };
                    Some(Refusal { edit, violation })
                };
                refusals.extend(request.edits.iter().filter_map(check_edit));
            }
        }
        Ok(refusals)
    }
}

/// One `use` statement of an `ensure` fragment.
struct Import<'i> {
    context: &'i EditContext<'i>,
    fragment: &'i Tree,
    statement: NodeId,
}

impl Import<'_> {
    fn get_module_name(&self) -> &[u8] {
        USE::get_module(self.fragment, self.statement).map_or(b"", |name| self.fragment.text(name))
    }

    /// If the statement imports `local_name`, returns the name of that entity in the module.
    fn find_remote_name<'n>(&'n self, local_name: &'n [u8]) -> Option<&'n [u8]> {
        let fragment = self.fragment;
        let only = fragment.children_reversed(self.statement).find(|&list| fragment.kind(list) == ONLY);
        let Some(only) = only else {
            let module = find_declaring_module(self.context.document, self.get_module_name(), local_name);
            return matches!(module, Ok(Some(_))).then_some(local_name);
        };
        let is_local_name = |&item: &NodeId| fragment.text(NodeId(*fragment.extent(item).start())) == local_name;
        let item = fragment.children_reversed(only).find(is_local_name)?;
        Some(fragment.text(fragment.children_reversed(item).next().unwrap_or(item)))
    }

    /// An identifier in `unit` that has an imported name, and that refers to another symbol.
    fn find_conflict(&self, unit: NodeId) -> Option<NodeId> {
        let tree = self.context.document.tree();
        let mut other_names = FxHashSet::default();
        tree.subtree(unit).filter(|&name| tree.kind(name) == Kind::ATOM).find(|&name| {
            let text = tree.text(name);
            if other_names.contains(text) {
                return false;
            }
            let Some(remote_name) = self.find_remote_name(text) else { return !other_names.insert(text) };
            self.context.is_unchanged(name) && self.is_other_symbol(unit, name, remote_name)
        })
    }

    fn is_other_symbol(&self, unit: NodeId, name: NodeId, remote_name: &[u8]) -> bool {
        let document = self.context.document;
        let tree = document.tree();
        match Scopes::of::<Fortran>(document).resolve(tree, name).filter(|declaration| !is_import(tree, declaration)) {
            // A generic interface extends the imported one.
            Some(declaration) => {
                tree.contains(declaration.scope, unit)
                    && self.context.is_unchanged(declaration.name)
                    && keyword_of(tree, declaration.declarer) != b"interface"
                    && !is_external_definition(tree, declaration, unit)
            }
            None if is_implicit_variable(document, name) => access::<Fortran>(document, name, None) == Access::Write,
            None => is_from_other_module(document, name, self.get_module_name(), remote_name),
        }
    }

    /// The declaration that hides an imported name which `edit` writes. `importer` is the unit of the edit, if the
    /// statement is inserted there.
    fn find_shadowing_name(&self, edit: usize, importer: Option<NodeId>) -> Option<NodeId> {
        let document = self.context.document;
        let tree = document.tree();
        let edit = &self.context.edits.all[edit];
        let scopes = Scopes::of::<Fortran>(document);
        let is_shadowing = |declaration: &&Declaration| {
            let is_module = keyword_of(tree, declaration.scope) == b"module";
            let is_inside_importer = importer.map_or(!is_module, |unit| tree.contains(unit, declaration.scope));
            is_inside_importer
                && scopes.is_local(declaration)
                && !is_import(tree, declaration)
                && keyword_of(tree, declaration.declarer) != b"interface"
                && self.context.is_unchanged(declaration.name)
                && self.find_remote_name(tree.text(declaration.name)).is_some()
        };
        let names = collect_generated_identifiers(document, &edit.result).into_iter();
        let declarations = names.filter_map(|name| scopes.identifier(tree, name, edit.range.first));
        declarations.filter(is_shadowing).map(|declaration| declaration.name).min()
    }
}

fn is_import(tree: &Tree, declaration: &Declaration) -> bool {
    matches!(tree.kind(declaration.declarer), USE | ONLY)
}

/// Whether `declaration` defines another program unit of the file. An import may replace calls of such a procedure.
fn is_external_definition(tree: &Tree, declaration: &Declaration, unit: NodeId) -> bool {
    declaration.scope == tree.root() && declaration.declarer != unit
}

/// Whether `name` is known to refer to another entity than the one that `module` exports as `remote_name`.
fn is_from_other_module(document: &Document, name: NodeId, module: &[u8], remote_name: &[u8]) -> bool {
    let Ok(Some((entity, Some(current_module)))) = find_entity_with_module(document, name) else { return false };
    let imported_module = find_declaring_module(document, module, remote_name);
    !entity.is_generic() && matches!(imported_module, Ok(Some(imported)) if imported != current_module)
}
