//! The linkage of names in C and C++, which determines the renames that are applied atomically.

use bstr::ByteSlice;
use rustc_hash::FxHashSet;
use rwc_matcher::Document;
use rwc_matcher::project::{ProjectContext, ProjectQuery};
use rwc_matcher::symbols::{NameReference, NameRole, NewNameBinding, SymbolOwner, SymbolScope};
use rwc_matcher::term::{Category, Kind, NodeId, Tree};

use crate::analysis::scopes::{Declaration, Namespace, Scopes, Scoping};
use crate::languages::c_family::C;
use crate::languages::c_family::kinds::{
    AnyDeclarer, FIELD, FIELD_DESIGNATOR, MACRO_DEFINITION, MEMBERS, ROUTINE, TARGET, VARIABLE,
};

const GLOBAL: SymbolScope = SymbolScope::Project(SymbolOwner::Global);

pub fn resolve_name(document: &Document, name: NodeId) -> NameReference {
    let tree = document.tree();
    if tree.kind(name) == FIELD {
        return resolve_member(document, name);
    }
    let scopes = Scopes::of::<C>(document);
    let Some(declaration) = scopes.resolve(tree, name) else {
        let scope = match tree.kind(name) {
            Kind::ATOM | TARGET if is_in_macro(tree, name) => SymbolScope::Any,
            TARGET => SymbolScope::File,
            _ => GLOBAL,
        };
        return NameReference { scope, role: NameRole::Use };
    };
    let scope = get_scope(document, &scopes, declaration);
    let role = if declaration.name != name {
        NameRole::Use
    } else if scopes.is_local(declaration) {
        NameRole::Declaration
    } else if C::defines(tree, declaration) || matches!(declaration.namespace, Namespace::Macro | Namespace::Tag) {
        NameRole::Definition
    } else if is_included(document) {
        NameRole::SharedDeclaration
    } else {
        NameRole::Declaration
    };
    NameReference { scope, role }
}

pub fn resolve_new_name(document: &Document, name: NodeId, new_name: &[u8]) -> NewNameBinding {
    let tree = document.tree();
    if tree.kind(name) != Kind::ATOM {
        return NewNameBinding::Shared;
    }
    let scopes = Scopes::of::<C>(document);
    match scopes.identifier(tree, new_name, name) {
        Some(declaration) if !get_scope(document, &scopes, declaration).is_shared() => NewNameBinding::Private,
        _ => NewNameBinding::Shared,
    }
}

/// Which structure a member belongs to depends on types, so all members of one name count as one symbol.
fn resolve_member(document: &Document, name: NodeId) -> NameReference {
    let tree = document.tree();
    let is_use = tree.parent(name).is_some_and(|parent| {
        let kind = tree.kind(parent);
        kind == FIELD_DESIGNATOR || document.terms.signature().category(kind) == Category::Expression
    });
    NameReference { scope: GLOBAL, role: if is_use { NameRole::Use } else { NameRole::Declaration } }
}

fn get_scope(document: &Document, scopes: &Scopes, declaration: &Declaration) -> SymbolScope {
    let tree = document.tree();
    if scopes.is_local(declaration) {
        let is_member = tree.kind(declaration.scope) == MEMBERS;
        let has_linkage = tree.kind(declaration.declarer) == ROUTINE || has_specifier(tree, declaration, b"extern");
        return if is_member || has_linkage { GLOBAL } else { SymbolScope::Local(declaration.scope) };
    }
    // A header may declare a tag that this file defines.
    if declaration.namespace == Namespace::Tag {
        return GLOBAL;
    }
    let has_no_external_linkage = |other: &Declaration| {
        !matches!(tree.kind(other.declarer), VARIABLE | ROUTINE) || has_specifier(tree, other, b"static")
    };
    let is_private = scopes.declarations_of(tree, declaration).any(has_no_external_linkage) && !is_included(document);
    if is_private { SymbolScope::File } else { GLOBAL }
}

fn has_specifier(tree: &Tree, declaration: &Declaration, keyword: &[u8]) -> bool {
    let has_specifiers = matches!(tree.kind(declaration.declarer), VARIABLE | ROUTINE);
    let specifiers = AnyDeclarer::get_specifiers(tree, declaration.declarer).filter(|_| has_specifiers);
    specifiers.is_some_and(|list| tree.children_reversed(list).any(|word| tree.text(word) == keyword))
}

fn is_in_macro(tree: &Tree, name: NodeId) -> bool {
    tree.ancestors(name).any(|ancestor| tree.kind(ancestor) == MACRO_DEFINITION)
}

/// Whether other files may include `document`, and so see its `static` functions, types and macros.
fn is_included(document: &Document) -> bool {
    if document.path.extension().is_some_and(|extension| !is_source_extension(extension.as_encoded_bytes())) {
        return true;
    }
    let file_name = document.path.file_name().unwrap_or_default();
    document.project.query(IncludedSources).contains(file_name.as_encoded_bytes())
}

fn is_source_extension(extension: &[u8]) -> bool {
    ["c", "cc", "cp", "cpp", "cxx", "c++"].iter().any(|known| extension.eq_ignore_ascii_case(known.as_bytes()))
}

/// The names, without directories, of the source files that a file of the run includes, as a unity build does.
#[derive(PartialEq, Eq, Hash)]
struct IncludedSources;

impl ProjectQuery for IncludedSources {
    type Answer = FxHashSet<Vec<u8>>;

    fn compute(&self, project: &dyn ProjectContext) -> Self::Answer {
        let mut names = FxHashSet::default();
        for file in project.list_sources().iter().filter_map(|path| project.read_file(path)) {
            let operands = file.text.find_iter("include").filter_map(|offset| find_included_name(&file.text[offset..]));
            let is_source = |name: &&[u8]| name.rsplit_once_str(".").is_some_and(|(_, it)| is_source_extension(it));
            names.extend(operands.filter(is_source).map(<[u8]>::to_vec));
        }
        names
    }
}

/// The file name in `include "directory/name"` or `include <directory/name>` at the start of `text`.
fn find_included_name(text: &[u8]) -> Option<&[u8]> {
    let [b'"' | b'<', operand @ ..] = text.strip_prefix(b"include")?.trim_ascii_start() else { return None };
    operand[..operand.find_byteset(b"\">\n")?].rsplit_str("/").next()
}
