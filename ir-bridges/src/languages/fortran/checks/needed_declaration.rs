//! Refuses an edit that drops a declaration, an attribute or a `use` statement on which a remaining name depends.
//! `NameCapture` covers the local names that lose all their declarations.

use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::Document;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::{Edit, Refusal};
use rwc_matcher::term::{Kind, NodeId};

use crate::analysis::scopes::{Namespace, Scopes};
use crate::kinds::*;
use crate::languages::fortran::Fortran;
use crate::languages::fortran::analysis::files::get_included_name;
use crate::languages::fortran::analysis::intrinsics::is_intrinsic_procedure_name;
use crate::languages::fortran::analysis::types::implicit::{find_type_change, lacks_type};
use crate::languages::fortran::analysis::types::{self, Entity};
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::structure::{enclosing_unit, enclosures, is_callee};
use crate::print::TokenChange;
use crate::validate::names::{NameRules, may_add_declarations};
use crate::validate::{EditCheck, Enforcement, OutputContext, decode_name};

pub struct NeededDeclaration;

impl EditCheck for NeededDeclaration {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn is_relevant(&self, document: &Document, edit: &Edit) -> bool {
        let tree = document.tree();
        let may_declare = |node| {
            matches!(
                tree.kind(node),
                DECLARATION | ATTRIBUTION | COMMAND | INCLUDE | USE | ROUTINE | UNIT | Kind::BLOCK
            )
        };
        let is_in_declaration = || {
            tree.ancestors(edit.range.first)
                .take(2)
                .any(|outer| matches!(tree.kind(outer), DECLARATION | ATTRIBUTION | USE))
        };
        Fortran::may_affect_names(document, edit)
            && !may_add_declarations(edit)
            && (edit.range.nodes(tree).any(may_declare) || is_in_declaration())
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let dropped = DroppedDeclarations::collect(context);
        if dropped.edits_by_name.is_empty() && dropped.imports.is_empty() {
            return Vec::new();
        }
        let tree = context.new.tree();
        let mut visited = FxHashSet::default();
        let check_name = |(name, _)| {
            let old_name = context.get_trace(name).origin?;
            let edit = dropped.find_edit(context.old, old_name)?;
            let usage = tree.parent(name).map(|parent| (tree.kind(parent), is_callee(tree, name)));
            let is_first = visited.insert((enclosing_unit(context.new, name), tree.text(name), usage));
            Some(Refusal { edit, violation: is_first.then(|| compare_meanings(context, old_name, name))?? })
        };
        tree.kinds().filter(|&(_, kind)| kind == Kind::ATOM).filter_map(check_name).collect()
    }
}

#[derive(Default)]
struct DroppedDeclarations<'c> {
    /// For each name, the scopes in which a declaration of it is dropped, with the edits.
    edits_by_name: FxHashMap<&'c [u8], Vec<(NodeId, usize)>>,
    /// The units that lose a `use` statement or an included file, with the edits.
    imports: FxHashMap<NodeId, usize>,
}

impl<'c> DroppedDeclarations<'c> {
    fn collect(context: &OutputContext<'c>) -> DroppedDeclarations<'c> {
        let tree = context.old.tree();
        let find_dropping_edit = |token| match context.edits.get_token_change(&context.old.terms, token) {
            TokenChange::Dropped { edit } if !may_add_declarations(&context.edits.all[edit]) => Some(edit),
            _ => None,
        };
        let mut dropped = DroppedDeclarations::default();
        let scopes = Scopes::of::<Fortran>(context.old);
        for declaration in scopes.declarations().iter().filter(|it| it.namespace == Namespace::Ordinary) {
            if let Some(edit) =
                find_dropping_edit(declaration.name).or_else(|| find_dropping_edit(declaration.declarer))
            {
                dropped.edits_by_name.entry(tree.text(declaration.name)).or_default().push((declaration.scope, edit));
            }
        }
        for (statement, _) in
            tree.kinds().filter(|&(node, kind)| kind == USE || get_included_name(tree, node).is_some())
        {
            dropped
                .imports
                .extend(find_dropping_edit(statement).map(|edit| (enclosing_unit(context.old, statement), edit)));
        }
        dropped
    }

    /// The edit that may have changed the meaning of the source identifier `name`.
    fn find_edit(&self, document: &Document, name: NodeId) -> Option<usize> {
        let tree = document.tree();
        let candidates = self.edits_by_name.get(tree.text(name)).map_or(&[][..], Vec::as_slice);
        let is_module = |scope| tree.kind(scope) == UNIT && tree.parent(scope) == Some(tree.root());
        let enclosing = candidates.iter().filter(|&&(scope, _)| tree.contains(scope, name)).min();
        let find_import = || enclosures(document, name).find_map(|unit| self.imports.get(&unit).copied());
        let find_in_module = || candidates.iter().find(|&&(scope, _)| is_module(scope)).map(|&(_, edit)| edit);
        enclosing.map(|&(_, edit)| edit).or_else(find_import).or_else(find_in_module)
    }
}

fn compare_meanings(context: &OutputContext, old_name: NodeId, new_name: NodeId) -> Option<Violation> {
    let tree = context.new.tree();
    let text = tree.text(new_name);
    let name = decode_name(text);
    let line = context.get_old_line(old_name);
    if lacks_type(context.new, new_name) && !lacks_type(context.old, old_name) {
        return Some(Violation::DanglingReference { name, line });
    }
    let old = types::entity(context.old, old_name, text).ok()??;
    let new = types::entity(context.new, new_name, text).ok()?;
    let is_called = is_callee(tree, new_name);
    if old.is_external() && new.as_ref().is_none_or(Entity::is_variable) {
        if is_called && is_intrinsic_procedure_name(text) {
            return Some(Violation::StandardNameCollision { name, symbol: "an intrinsic procedure" });
        }
        let is_passed =
            !is_called && tree.parent(new_name).is_some_and(|parent| matches!(tree.kind(parent), CALL | KEYWORD));
        return is_passed.then_some(Violation::DanglingReference { name, line });
    }
    // A procedure of the program may be replaced by the intrinsic of its name.
    let becomes_intrinsic = is_called && old.ranks.is_empty() && is_intrinsic_procedure_name(text);
    let loses_meaning = match &new {
        None => !becomes_intrinsic,
        Some(new) => {
            (old.is_constant() && new.is_variable())
                || (is_called && !old.ranks.is_empty() && new.is_variable() && new.ranks.is_empty())
        }
    };
    if loses_meaning {
        return Some(Violation::DanglingReference { name, line });
    }
    let (old_type, new_type) = find_type_change(context.old, old_name, context.new, new_name)?;
    Some(Violation::ImplicitTypeChange { name, old_type: old_type.to_string(), new_type: new_type.to_string() })
}
