//! Refuses a rename that an included file or a user of the module would not follow, or whose new name conflicts with a
//! symbol of an included file, of a module or of a module's user.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::Document;
use rwc_matcher::diagnostics::{ImportedName, SourceLocation, Violation};
use rwc_matcher::edit::{Edit, Refusal};
use rwc_matcher::occurrences::Occurrences;
use rwc_matcher::term::{Kind, NodeId};

use crate::analysis::scopes::{Access, Accesses, Declaration, Scopes, access};
use crate::languages::fortran::Fortran;
use crate::languages::fortran::analysis::files::{FortranFile, IdentifierIndex, IncludedFiles, list_includes};
use crate::languages::fortran::analysis::scoping::is_declared;
use crate::languages::fortran::analysis::types;
use crate::languages::fortran::analysis::types::implicit::is_implicit_variable;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::structure::{enclosing_unit, is_callee, keyword_of};
use crate::validate::names::NameRules;
use crate::validate::{EditCheck, Enforcement, OutputContext, WrittenIdentifier, decode_name};

pub struct CrossFileRename;

impl EditCheck for CrossFileRename {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn is_relevant(&self, document: &Document, edit: &Edit) -> bool {
        Fortran::may_affect_names(document, edit)
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let tree = context.new.tree();
        let mut results = FxHashMap::default();
        context.check_renames(|WrittenIdentifier { node, .. }, old_name| {
            let rename = Rename {
                context,
                node: old_name,
                old_text: context.old.tree().text(old_name),
                new_text: tree.text(node),
            };
            let key = RenameKey {
                old_text: rename.old_text,
                new_text: rename.new_text,
                implicit_scope: Fortran::implicit_scope(context.new, node),
                unit: enclosing_unit(context.new, node),
                is_callee: is_callee(tree, node),
                is_declared: is_declared(context.old, old_name),
                is_assigned: rename.is_assigned(),
            };
            results.entry(key).or_insert_with(|| rename.find_violation()).clone()
        })
    }
}

/// Renamed occurrences with equal keys have the same result.
#[derive(PartialEq, Eq, Hash)]
struct RenameKey<'c> {
    old_text: &'c [u8],
    new_text: &'c [u8],
    implicit_scope: NodeId,
    unit: NodeId,
    is_callee: bool,
    is_declared: bool,
    is_assigned: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum SymbolOwner {
    /// The scope declares the symbol, explicitly or implicitly.
    Scope,
    /// The symbol may come from an included file, a host or a module.
    Unknown,
}

/// One renamed identifier of the source.
struct Rename<'c> {
    context: &'c OutputContext<'c>,
    node: NodeId,
    old_text: &'c [u8],
    new_text: &'c [u8],
}

impl Rename<'_> {
    fn find_violation(&self) -> Option<Violation> {
        let document = self.context.old;
        let tree = document.tree();
        match Scopes::of::<Fortran>(document).resolve(tree, self.node) {
            Some(declaration) if is_declared(document, self.node) && tree.kind(declaration.declarer) != ONLY => {
                self.check_owned_symbol(declaration.scope).or_else(|| self.check_module_users(declaration.scope))
            }
            Some(_) => None,
            None if is_implicit_variable(document, self.node) => {
                self.check_owned_symbol(Fortran::implicit_scope(document, self.node))
            }
            None => self.check_included_files(Fortran::implicit_scope(document, self.node), SymbolOwner::Unknown),
        }
    }

    fn is_assigned(&self) -> bool {
        access::<Fortran>(self.context.old, self.node, None) == Access::Write
    }

    fn check_owned_symbol(&self, scope: NodeId) -> Option<Violation> {
        self.check_included_files(scope, SymbolOwner::Scope).or_else(|| {
            is_imported(self.context.old, self.node, self.new_text).then(|| self.build_collision(ImportedName::Module))
        })
    }

    fn check_included_files(&self, scope: NodeId, owner: SymbolOwner) -> Option<Violation> {
        let document = self.context.old;
        let tree = document.tree();
        if owner == SymbolOwner::Unknown && self.replaces_reference() {
            return None;
        }
        let host_bodies =
            tree.ancestors(scope).filter(|&outer| owner == SymbolOwner::Unknown && tree.kind(outer) == Kind::BLOCK);
        let host_statements = host_bodies.flat_map(|body| tree.children_reversed(body));
        let included =
            IncludedFiles::collect(document, list_includes(document, scope).into_iter().chain(host_statements));
        if let Some(file) = included.find_file_with(document, self.old_text)
            && !document.project.list_sources().contains(&file.path)
        {
            let usage = SourceLocation::File(file.path.clone());
            return Some(Violation::IncompleteRename { name: decode_name(self.old_text), usage });
        }
        match owner {
            SymbolOwner::Scope => {
                let file = included.find_file_with(document, self.new_text)?;
                Some(self.build_collision(ImportedName::IncludedFile(file.path.clone())))
            }
            SymbolOwner::Unknown => {
                let file = included.missing.as_ref().filter(|_| self.is_assigned())?;
                Some(Violation::MissingInclude { name: decode_name(self.old_text), file: decode_name(file) })
            }
        }
    }

    /// Whether the edit calls another procedure or uses another existing variable, and so renames no symbol.
    fn replaces_reference(&self) -> bool {
        let document = self.context.old;
        let is_procedure = is_callee(document.tree(), self.node)
            && !types::is_array(document, self.node, self.node.into()).unwrap_or(false);
        is_procedure || matches!(types::entity(document, self.node, self.new_text), Ok(Some(_)))
    }

    fn check_module_users(&self, scope: NodeId) -> Option<Violation> {
        if keyword_of(self.context.old.tree(), scope) != b"module" {
            return None;
        }
        if let Some(path) = self.find_conflicting_user() {
            return Some(self.build_collision(ImportedName::ModuleUser(path)));
        }
        let usage = SourceLocation::Line(self.context.get_old_line(self.find_unchanged_use(scope)?));
        Some(Violation::IncompleteRename { name: decode_name(self.old_text), usage })
    }

    /// An occurrence of the old name that no edit changes, in a unit of the same file that uses `module`.
    fn find_unchanged_use(&self, module: NodeId) -> Option<NodeId> {
        let document = self.context.old;
        let tree = document.tree();
        let module_name = tree.text(UNIT::get_name(tree, module)?);
        let is_use_of_module = |statement| {
            tree.kind(statement) == USE
                && USE::get_module(tree, statement).is_some_and(|name| tree.text(name) == module_name)
        };
        let is_imported_name = |name| {
            is_imported(document, name, self.old_text) || tree.parent(name).is_some_and(|list| tree.kind(list) == ONLY)
        };
        let is_in_user =
            |name| tree.ancestors(name).flat_map(|outer| tree.children_reversed(outer)).any(is_use_of_module);
        let outside_module =
            find_identifiers(document, self.old_text).into_iter().filter(|&name| !tree.contains(module, name));
        outside_module
            .filter(|&name| self.context.is_unchanged(name))
            .find(|&name| is_imported_name(name) && is_in_user(name))
    }

    /// A file with a unit that imports the renamed symbol, and that has the new name already.
    fn find_conflicting_user(&self) -> Option<PathBuf> {
        let document = self.context.old;
        if self.has_conflicting_unit(document) {
            return Some(document.path.to_owned());
        }
        let has_conflict = |file: &Arc<FortranFile>| {
            file.get_tree(&file.path).is_some_and(|tree| {
                self.has_conflicting_unit(&Document::new(&file.path, document.syntax, tree).within(document.project))
            })
        };
        let files = IdentifierIndex::find_files(document, Kind::ATOM, self.new_text);
        files.into_iter().find(has_conflict).map(|file| file.path.clone())
    }

    fn has_conflicting_unit(&self, user: &Document) -> bool {
        let tree = user.tree();
        let scopes = Scopes::of::<Fortran>(user);
        // A declaration in a routine without `use` statements shadows what its host imports.
        let shadows_import =
            |declaration: &Declaration| !tree.subtree(declaration.scope).any(|node| tree.kind(node) == USE);
        let mut visited_units = FxHashSet::default();
        let names = find_identifiers(user, self.new_text).into_iter();
        let mut first_in_unit = names.filter(|&name| visited_units.insert(enclosing_unit(user, name)));
        first_in_unit.any(|name| {
            is_imported(user, name, self.old_text) && !scopes.resolve(tree, name).is_some_and(shadows_import)
        })
    }

    fn build_collision(&self, source: ImportedName) -> Violation {
        Violation::ImportedNameCollision { name: decode_name(self.new_text), source }
    }
}

fn find_identifiers(document: &Document, name: &[u8]) -> Vec<NodeId> {
    let occurrences = document.analysis::<Occurrences>();
    let tokens = occurrences.of(occurrences.token(name)).iter().copied();
    tokens.filter(|&token| document.tree().kind(token) == Kind::ATOM).collect()
}

/// Whether `name` at `location` refers to a symbol of a module or of an included file.
fn is_imported(document: &Document, location: NodeId, name: &[u8]) -> bool {
    Scopes::of::<Fortran>(document).identifier(document.tree(), name, location).is_none()
        && matches!(types::entity(document, location, name), Ok(Some(_)))
}
