//! Refuses an edit that drops the declaration of a name which a macro or an included file still uses.

use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::Document;
use rwc_matcher::diagnostics::{IndirectUse, Violation};
use rwc_matcher::edit::{Edit, Refusal};
use rwc_matcher::term::NodeId;

use super::macro_body_capture::find_macro_using;
use super::macro_uses::get_spelling;
use crate::analysis::scopes::{Declaration, Namespace, Scopes};
use crate::kinds::*;
use crate::languages::fortran::Fortran;
use crate::languages::fortran::analysis::files::{IncludedFiles, list_includes};
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::preprocessing::has_macros;
use crate::validate::names::NameRules;
use crate::validate::{EditCheck, Enforcement, OutputContext, decode_name};

pub struct DroppedDeclaration;

impl EditCheck for DroppedDeclaration {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn is_relevant(&self, document: &Document, edit: &Edit) -> bool {
        Fortran::may_affect_names(document, edit)
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let tree = context.new.tree();
        if !has_macros(context.new) && list_includes(context.new, tree.root()).is_empty() {
            return Vec::new();
        }
        let units = tree.kinds().filter(|&(_, kind)| matches!(kind, ROUTINE | UNIT | CONSTRUCT));
        let units_by_origin: FxHashMap<_, _> =
            units.filter_map(|(unit, _)| Some((context.get_trace(unit).origin?, unit))).collect();
        let new_scopes = Scopes::of::<Fortran>(context.new);
        let new_names: FxHashSet<_> = new_scopes
            .declarations()
            .iter()
            .map(|declaration| (declaration.scope, tree.text(declaration.name)))
            .collect();
        let check_declaration = |declaration: &Declaration| {
            let &unit = units_by_origin.get(&declaration.scope)?;
            let name = context.old.tree().text(declaration.name);
            if new_names.contains(&(unit, name)) || context.edits.replaced.contains(&declaration.name) {
                return None;
            }
            let user = find_indirect_use(context.new, unit, name)?;
            let edit = context.find_enclosing_edit(declaration.name)?;
            Some(Refusal { edit, violation: Violation::DroppedDeclaration { name: decode_name(name), user } })
        };
        let old_scopes = Scopes::of::<Fortran>(context.old);
        let declarations =
            old_scopes.declarations().iter().filter(|declaration| declaration.namespace == Namespace::Ordinary);
        declarations.filter_map(check_declaration).collect()
    }
}

fn find_indirect_use(document: &Document, unit: NodeId, name: &[u8]) -> Option<IndirectUse> {
    if let Some(usage) = find_macro_using(document, unit, name) {
        return Some(IndirectUse::Macro(get_spelling(document.tree(), usage)));
    }
    let included = IncludedFiles::collect(document, list_includes(document, unit).into_iter());
    included.find_file_with(document, name).map(|file| IndirectUse::IncludedFile(file.path.clone()))
}
