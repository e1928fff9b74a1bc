//! Refuses the rename of a dummy argument that a call passes by keyword, unless the rule renames that keyword too.

use std::cell::LazyCell;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use rwc_matcher::Document;
use rwc_matcher::diagnostics::{SourceLocation, Violation};
use rwc_matcher::edit::{Edit, Refusal};
use rwc_matcher::ir::{Head, Pattern};
use rwc_matcher::term::{Kind, NodeId, Tree};

use crate::kinds::*;
use crate::languages::fortran::Fortran;
use crate::languages::fortran::analysis::files::{FortranFile, IdentifierIndex, Name};
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::structure::keyword_of;
use crate::validate::names::NameRules;
use crate::validate::{EditCheck, Enforcement, OutputContext, decode_name};

pub struct KeywordArgumentRename;

impl EditCheck for KeywordArgumentRename {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn is_relevant(&self, document: &Document, edit: &Edit) -> bool {
        Fortran::may_affect_names(document, edit)
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        context
            .check_renames(|identifier, old_name| check_rename(context, &context.edits.all[identifier.edit], old_name))
    }
}

fn check_rename(context: &OutputContext, edit: &Edit, dummy_argument: NodeId) -> Option<Violation> {
    let tree = context.old.tree();
    let parameters = tree.parent(dummy_argument).filter(|&list| tree.kind(list) == PARAMETERS)?;
    let routine_name = tree.text(tree.previous_sibling(parameters)?);
    let name = tree.text(dummy_argument);
    let aliases = LazyCell::new(|| collect_aliases(context.old, routine_name));
    let is_passed_to_routine =
        |tree: &Tree, field| find_callee_name(tree, field).is_some_and(|callee| aliases.contains(callee));

    let mut unchanged_fields = find_fields(tree, name).filter(|field| !context.edits.replaced.contains(field));
    if let Some(field) = unchanged_fields.find(|&field| is_passed_to_routine(tree, field)) {
        let call = SourceLocation::Line(context.get_old_line(field));
        return Some(Violation::KeywordArgumentRename { name: decode_name(name), call });
    }
    if renames_keyword(context, edit, name) {
        return None;
    }
    let has_call = |file: &&Arc<FortranFile>| {
        file.get_tree(&file.path)
            .is_some_and(|tree| find_fields(tree, name).any(|field| is_passed_to_routine(tree, field)))
    };
    let files = IdentifierIndex::find_files(context.old, KEYWORD, name);
    let call = SourceLocation::File(files.iter().find(has_call)?.path.clone());
    Some(Violation::KeywordArgumentRename { name: decode_name(name), call })
}

/// Whether the rule of `edit`, or any edit of this file, renames the keyword `name`.
fn renames_keyword(context: &OutputContext, edit: &Edit, name: &[u8]) -> bool {
    let tree = context.old.tree();
    let matches_keyword =
        |pattern: &Pattern| matches!(pattern, Pattern::Node(Head::Token(FIELD, text), _) if **text == *name);
    edit.rule.arms.iter().any(|arm| matches_keyword(&arm.arm.pattern))
        || context.edits.replaced.iter().any(|&node| tree.kind(node) == FIELD && tree.text(node) == name)
}

fn find_fields(tree: &Tree, name: &[u8]) -> impl Iterator<Item = NodeId> {
    tree.kinds().filter(move |&(node, kind)| kind == FIELD && tree.text(node) == name).map(|(node, _)| node)
}

/// The name of the procedure or binding that is called, if `field` is the keyword of an argument.
fn find_callee_name(tree: &Tree, field: NodeId) -> Option<&[u8]> {
    let argument = tree.parent(field).filter(|&argument| tree.kind(argument) == KEYWORD)?;
    let call = tree.parent(argument).filter(|&call| tree.kind(call) == CALL)?;
    let callee = CALL::get_callee(tree, call)?;
    Some(tree.text(tree.children_reversed(callee).next().unwrap_or(callee)))
}

/// All names by which the files of the run may call a routine: its own, generic names, bindings, procedure pointers
/// and `use` renames.
fn collect_aliases(document: &Document, routine_name: &[u8]) -> FxHashSet<Name> {
    let mut aliases = FxHashSet::from_iter([Name::from(routine_name)]);
    let mut pending = vec![Name::from(routine_name)];
    while let Some(name) = pending.pop() {
        let files = IdentifierIndex::find_files(document, Kind::ATOM, &name);
        for tree in files.iter().filter_map(|file| file.get_tree(&file.path)).chain([document.tree()]) {
            let mentions =
                tree.kinds().filter(|&(node, kind)| matches!(kind, Kind::ATOM | FIELD) && *tree.text(node) == *name);
            for entity in mentions.flat_map(|(node, _)| find_aliasing_entities(tree, node)) {
                let alias = Name::from(tree.text(NodeId(*tree.extent(entity).start())));
                if aliases.insert(alias.clone()) {
                    pending.push(alias);
                }
            }
        }
    }
    aliases
}

/// The entities that the statement around `name` declares as aliases of that procedure.
fn find_aliasing_entities(tree: &Tree, name: NodeId) -> Vec<NodeId> {
    let Some(parent) = tree.parent(name) else { return Vec::new() };
    let grandparent = tree.parent(parent);
    let statement = grandparent.filter(|&outer| tree.kind(outer) == DECLARATION).unwrap_or(parent);
    let parts = tree.children(statement);
    if tree.kind(statement) == DECLARATION && keyword_of(tree, parts[DECLARATION::OF]) == b"generic" {
        return vec![parts[DECLARATION::ENTITIES_START]];
    }
    match tree.kind(parent) {
        DERIVED if keyword_of(tree, parent) == b"procedure" => {
            parts.into_iter().skip(DECLARATION::ENTITIES_START).collect()
        }
        ALIAS => vec![parent],
        _ => {
            let unit = grandparent.and_then(|body| tree.parent(body));
            let interface = unit.filter(|&unit| keyword_of(tree, unit) == b"interface");
            interface.and_then(|interface| UNIT::get_name(tree, interface)).into_iter().collect()
        }
    }
}
