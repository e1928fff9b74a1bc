//! Refuses the rename of a macro that an included file tests, or of a component that an included file selects.
//! `CrossFileRename` covers the identifiers of included files.

use rwc_matcher::Document;
use rwc_matcher::diagnostics::{ImportedName, SourceLocation, Violation};
use rwc_matcher::edit::{Edit, Refusal};
use rwc_matcher::term::{Kind, NodeId, Tree};
use rwc_matcher::text::is_word_byte;

use super::macro_uses::get_spelling;
use crate::kinds::*;
use crate::languages::fortran::Fortran;
use crate::languages::fortran::analysis::files::{IncludedFiles, list_includes};
use crate::languages::fortran::kinds::*;
use crate::validate::names::NameRules;
use crate::validate::{EditCheck, Enforcement, OutputContext};

pub struct IncludedFileRename;

impl EditCheck for IncludedFileRename {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn is_relevant(&self, document: &Document, edit: &Edit) -> bool {
        Fortran::may_affect_names(document, edit)
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let tree = context.new.tree();
        if list_includes(context.old, context.old.tree().root()).is_empty() {
            return Vec::new();
        }
        let check_name = |(name, kind)| {
            let edit = context.get_trace(name).edit.filter(|_| context.is_renamed(name))?;
            let violation = if kind == FIELD { check_component(context, name) } else { check_macro(context, name) }?;
            Some(Refusal { edit, violation })
        };
        tree.kinds().filter(|&(_, kind)| matches!(kind, Kind::ATOM | FIELD)).filter_map(check_name).collect()
    }
}

fn collect_later_files(document: &Document, declaration: NodeId) -> IncludedFiles {
    let includes = list_includes(document, document.tree().root()).into_iter();
    IncludedFiles::collect(document, includes.filter(|&include| include > declaration))
}

fn check_macro(context: &OutputContext, name: NodeId) -> Option<Violation> {
    let tree = context.new.tree();
    tree.parent(name)
        .filter(|&parent| tree.kind(parent) == MACRO_DEFINITION && tree.previous_sibling(name).is_none())?;
    let old_name = context.find_old_node(name)?;
    let included = collect_later_files(context.old, old_name);
    let find_testing_file = |spelling: &str| {
        let mut files = included.files.iter();
        let file = files.find(|file| file.get_tree(context.old.path).is_some_and(|it| tests_macro(it, spelling)))?;
        Some(file.path.clone())
    };
    let old_spelling = get_spelling(context.old.tree(), old_name);
    if let Some(path) = find_testing_file(&old_spelling) {
        return Some(Violation::IncompleteRename { name: old_spelling, usage: SourceLocation::File(path) });
    }
    let name = get_spelling(tree, name);
    let source = ImportedName::IncludedFile(find_testing_file(&name)?);
    Some(Violation::ImportedNameCollision { name, source })
}

fn tests_macro(tree: &Tree, spelling: &str) -> bool {
    let branches = tree.get_branches();
    let mut conditions = branches.list_branches().map(|branch| &tree.source()[branches[branch].opening]);
    conditions.any(|line| line.split(|&byte| !is_word_byte(byte)).any(|word| word == spelling.as_bytes()))
}

fn check_component(context: &OutputContext, field: NodeId) -> Option<Violation> {
    let document = context.old;
    let tree = document.tree();
    let old_field = context.find_old_node(field)?;
    tree.parent(old_field).filter(|&parent| !matches!(tree.kind(parent), MEMBER | KEYWORD))?;
    let selects_field = |other: &Tree| {
        let mut members = other.kinds().filter(|&(_, kind)| kind == MEMBER);
        members.any(|(member, _)| other.text(NodeId(member.0 - 1)) == tree.text(old_field))
    };
    let included = collect_later_files(document, old_field);
    let mut users = included.files.iter().filter(|file| file.get_tree(document.path).is_some_and(selects_field));
    let user = users.find(|file| !document.project.list_sources().contains(&file.path))?;
    Some(Violation::IncompleteRename {
        name: get_spelling(tree, old_field),
        usage: SourceLocation::File(user.path.clone()),
    })
}
