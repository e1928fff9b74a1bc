//! Refuses an edit that renames or drops a declaration which an included file uses, or gives it a name that such a file
//! uses. The change set covers the symbols that all files of the project can refer to.

use rwc_matcher::Document;
use rwc_matcher::diagnostics::{ImportedName, IndirectUse, SourceLocation, Violation};
use rwc_matcher::edit::{Edit, FullParseRequired, Refusal};
use rwc_matcher::term::{Kind, NodeId, Span};

use super::included_names::{NameUsage, find_name_usage};
use super::macro_free_names::is_header_in_run;
use super::specifiers::has_specifier;
use crate::analysis::scopes::{Declaration, Namespace, Scopes};
use crate::languages::c_family::analysis::symbols::resolve_name;
use crate::languages::c_family::kinds::*;
use crate::languages::c_family::preprocessing::{get_main_file, get_translation_unit};
use crate::languages::c_family::{C, CONDITIONS};
use crate::preprocessor::Extent;
use crate::preprocessor::includes::Header;
use crate::print::TokenChange;
use crate::validate::names::{NameRules, collect_generated_identifiers, may_add_declarations};
use crate::validate::{EditCheck, EditContext, Enforcement, decode_name};

pub struct IncludedFileUse;

impl EditCheck for IncludedFileUse {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn is_relevant(&self, document: &Document, _edit: &Edit) -> bool {
        document.tree().dialect() != CONDITIONS
    }

    fn check_file(&self, context: &EditContext) -> Result<Vec<Refusal>, FullParseRequired> {
        let mut refusals = check_renamed_uses(context);
        if C::may_change_declarations(context) {
            let scopes = Scopes::of::<C>(context.document);
            refusals.extend(scopes.declarations().iter().filter_map(|it| check_declaration(context, &scopes, it)));
        }
        Ok(refusals)
    }
}

fn check_declaration(context: &EditContext, scopes: &Scopes, declaration: &Declaration) -> Option<Refusal> {
    let document = context.document;
    let tree = document.tree();
    let (edit, new_name) = match context.get_token_change(declaration.name) {
        TokenChange::Stays => return None,
        TokenChange::Renamed { edit, to } => (edit, Some(to)),
        TokenChange::Dropped { edit } => (edit, None),
    };
    let mut span = get_visible_span(document, scopes, declaration);
    if new_name.is_none() {
        let remaining = scopes.declarations_of(tree, declaration).find(|other| context.is_unchanged(other.name));
        span.end = remaining.map_or(span.end, |other| tree.span(other.name).start.max(span.start));
    }
    if !has_include_in(document, span) {
        return None;
    }
    let old_name = tree.text(declaration.name);
    let dropping_edit = &context.edits.all[edit];
    let is_declared_again = || {
        may_add_declarations(dropping_edit)
            || collect_generated_identifiers(document, &dropping_edit.result).contains(old_name)
    };
    let is_macro = declaration.namespace == Namespace::Macro;
    let is_project_symbol =
        tree.kind(declaration.name) != FIELD && resolve_name(document, declaration.name).scope.is_shared();
    if new_name.map_or_else(|| is_macro || is_declared_again(), |_| is_project_symbol) {
        return None;
    }
    let unit = get_translation_unit(document, if is_macro { Extent::All } else { Extent::Project });
    let headers = unit.list_headers_included_in(span, document.project);
    let find_user = |name: &[u8]| {
        let mut users = headers.iter().filter(|header| depends_on_name(header, scopes, declaration, document, name));
        users.find(|header| !is_header_in_run(document, &header.path)).map(|header| header.path.clone())
    };
    let name = decode_name(old_name);
    let violation = match (find_user(old_name), new_name) {
        (Some(path), Some(_)) => Violation::IncompleteRename { name, usage: SourceLocation::File(path) },
        (Some(path), None) => Violation::DroppedDeclaration { name, user: IndirectUse::IncludedFile(path) },
        (None, new_name) => {
            let source = ImportedName::IncludedFile(find_user(new_name?)?);
            Violation::ImportedNameCollision { name: decode_name(new_name?), source }
        }
    };
    Some(Refusal { edit, violation })
}

/// The source text in which an included file can refer to `declaration`.
fn get_visible_span(document: &Document, scopes: &Scopes, declaration: &Declaration) -> Span {
    let tree = document.tree();
    let name_end = tree.span(declaration.name).end;
    match declaration.namespace {
        Namespace::Label => tree.span(declaration.scope),
        Namespace::Member => Span::new(name_end, u32::MAX),
        _ if scopes.is_local(declaration) => Span::new(name_end, tree.span(declaration.scope).end.max(name_end)),
        _ => Span::new(name_end, u32::MAX),
    }
}

fn has_include_in(document: &Document, span: Span) -> bool {
    let includes = &get_main_file(document).header.index.includes;
    let next = includes.get(includes.partition_point(|include| include.offset < span.start));
    next.is_some_and(|include| include.offset < span.end)
}

/// Whether `name` in `header` would refer to `declaration`, if that had this name.
fn depends_on_name(
    header: &Header,
    scopes: &Scopes,
    declaration: &Declaration,
    document: &Document,
    name: &[u8],
) -> bool {
    if declaration.namespace == Namespace::Macro && header.index.tests_macro(name) {
        return true;
    }
    let kind = document.tree().kind(declaration.name);
    let usage = if header.is_system() { None } else { find_name_usage(&header.index, kind, name) };
    match declaration.namespace {
        Namespace::Member => usage == Some(NameUsage::Used),
        Namespace::Ordinary if scopes.is_local(declaration) => usage.is_some(),
        // A file that declares an external name itself does not need the declaration of its includer.
        _ => {
            usage == Some(NameUsage::Used)
                || (usage.is_some() && has_specifier(document.tree(), declaration.declarer, b"static"))
        }
    }
}

/// Checks the renamed uses of a local variable that a file declares which their function includes.
fn check_renamed_uses(context: &EditContext) -> Vec<Refusal> {
    let document = context.document;
    let tree = document.tree();
    let is_in_block = |include: NodeId| tree.parent(include).is_some_and(|parent| tree.kind(parent) == Kind::BLOCK);
    let includes = tree.kinds().filter(|&(node, kind)| kind == INCLUDE && is_in_block(node));
    let mut refusals = Vec::new();
    for (include, _) in includes {
        let later_nodes = tree.parent(include).into_iter().flat_map(|block| include.0..block.0).map(NodeId);
        for name in later_nodes.filter(|node| tree.kind(*node) == Kind::ATOM && context.edits.replaced.contains(node)) {
            refusals.extend(check_renamed_use(context, include, name));
        }
    }
    refusals
}

fn check_renamed_use(context: &EditContext, include: NodeId, name: NodeId) -> Option<Refusal> {
    let document = context.document;
    let tree = document.tree();
    let TokenChange::Renamed { edit, .. } = context.get_token_change(name) else { return None };
    if Scopes::of::<C>(document).resolve(tree, name).is_some_and(|declaration| declaration.name > include) {
        return None;
    }
    let unit = get_translation_unit(document, Extent::Project);
    let headers = unit.list_headers_included_in(tree.span(include), document.project);
    let declares_name = |header: &&Header| {
        find_name_usage(&header.index, Kind::ATOM, tree.text(name)) == Some(NameUsage::Declared)
            && !is_header_in_run(document, &header.path)
    };
    let usage = SourceLocation::File(headers.into_iter().find(declares_name)?.path.clone());
    Some(Refusal { edit, violation: Violation::IncompleteRename { name: decode_name(tree.text(name)), usage } })
}
