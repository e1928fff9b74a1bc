//! Refuses the rename of a file-scope definition to a name that the C library or a header has, and the rename of a
//! macro to a name that the code after it declares.

use rwc_matcher::diagnostics::{ImportedName, Violation};
use rwc_matcher::edit::{FullParseRequired, Refusal};
use rwc_matcher::occurrences::Occurrences;
use rwc_matcher::term::{Kind, NodeId};

use super::specifiers::{has_linkage, has_specifier, is_at_file_scope};
use crate::analysis::scopes::{Declaration, Namespace, Scopes, Scoping};
use crate::languages::c_family::C;
use crate::languages::c_family::analysis::assumptions::declarer;
use crate::languages::c_family::analysis::headers::{Mention, find_header_mentions};
use crate::languages::c_family::analysis::library_names::is_library_symbol;
use crate::languages::c_family::cpp_kinds::is_cpp;
use crate::languages::c_family::kinds::*;
use crate::languages::c_family::preprocessing::{find_macros, get_translation_unit};
use crate::preprocessor::Extent;
use crate::validate::names::DeclarationChange;
use crate::validate::{EditCheck, EditContext, Enforcement, decode_name};

pub struct FileScopeCollision;

impl EditCheck for FileScopeCollision {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn check_file(&self, context: &EditContext) -> Result<Vec<Refusal>, FullParseRequired> {
        let check_change = |DeclarationChange { declaration, edit, new_name }: &DeclarationChange| {
            let violation = match declaration.namespace {
                Namespace::Macro => check_macro(context, declaration, new_name.as_deref()?),
                Namespace::Ordinary => check_definition(context, declaration, new_name.as_deref()?),
                _ => None,
            };
            Some(Refusal { edit: *edit, violation: violation? })
        };
        Ok(context.get_declaration_changes::<C>()?.iter().filter_map(check_change).collect())
    }
}

fn check_definition(context: &EditContext, definition: &Declaration, new_name: &[u8]) -> Option<Violation> {
    let document = context.document;
    let tree = document.tree();
    // In C++, a function is an overload, and a namespace is a scope of its own.
    let may_conflict = || tree.kind(definition.declarer) != ROUTINE && is_at_file_scope(tree, definition.declarer);
    if !C::defines(tree, definition) || (is_cpp(&document.terms) && !may_conflict()) {
        return None;
    }
    let scopes = Scopes::of::<C>(document);
    let is_static = scopes.declarations_of(tree, definition).any(|it| has_specifier(tree, it.declarer, b"static"));
    let is_external = has_linkage(tree, definition.declarer) && !is_static;
    let name = decode_name(new_name);
    if is_external && is_library_symbol(new_name) {
        return Some(Violation::StandardNameCollision { name, symbol: "a symbol of the C library" });
    }
    let unit = get_translation_unit(document, Extent::All);
    let check_mention = |mention: &Mention| {
        let header_tree = &mention.section.tree;
        let other =
            declarer(mention).filter(|&it| header_tree.kind(it) == ENUMERATOR || is_at_file_scope(header_tree, it))?;
        let location = mention.location?;
        let header = unit.get_file(location.file);
        if header.is_system() {
            let is_compiled = unit.is_compiled(location) == Some(true) && !is_cpp(&document.terms);
            let symbol = "a declaration in a system header";
            return (is_compiled || is_library_symbol(new_name))
                .then(|| Violation::StandardNameCollision { name: name.clone(), symbol });
        }
        // A header of the project may declare the new name for this definition.
        let declares_definition = header_tree.kind(other) == tree.kind(definition.declarer)
            && has_specifier(header_tree, other, b"static") == is_static;
        let source = ImportedName::Header(header.path.clone());
        (!declares_definition).then(|| Violation::ImportedNameCollision { name: name.clone(), source })
    };
    find_header_mentions(document, Extent::All, new_name).iter().find_map(check_mention)
}

/// Checks that the renamed macro replaces no name that the code declares.
fn check_macro(context: &EditContext, definition: &Declaration, new_name: &[u8]) -> Option<Violation> {
    let document = context.document;
    let tree = document.tree();
    let scopes = Scopes::of::<C>(document);
    let is_function_like = tree.kind(MACRO_DEFINITION::get_parameters(tree, definition.declarer)?) != Kind::NONE;
    let is_declared = |name: NodeId| match tree.kind(name) {
        Kind::ATOM => scopes.resolve(tree, name).is_some_and(|found| found.namespace == Namespace::Ordinary),
        kind => matches!(kind, FIELD | TAG | TARGET),
    };
    let is_captured = |&name: &NodeId| {
        let precedes_arguments = tree.source()[tree.span(name).end as usize..].trim_ascii_start().starts_with(b"(");
        name > definition.declarer
            && (precedes_arguments || !is_function_like)
            && is_declared(name)
            && context.is_unchanged(name)
            && !find_macros(document, name, tree.text(definition.name)).is_empty()
    };
    let occurrences = document.analysis::<Occurrences>();
    let captured = occurrences.of(occurrences.token(new_name)).iter().copied().find(is_captured)?;
    Some(Violation::NameCapture { name: decode_name(new_name), line: context.get_line(captured) })
}
