//! Refuses a rename that gives a declared or assigned variable the name of a macro.

use rwc_matcher::Document;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::{Edit, Refusal};

use super::macro_uses::{get_spelling, is_preprocessor_name};
use crate::analysis::scopes::{Access, access};
use crate::languages::fortran::Fortran;
use crate::languages::fortran::analysis::scoping::is_declared;
use crate::languages::fortran::preprocessing::{has_macros, is_macro_use};
use crate::validate::names::NameRules;
use crate::validate::{EditCheck, Enforcement, OutputContext, WrittenIdentifier};

pub struct MacroNameCollision;

impl EditCheck for MacroNameCollision {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn is_relevant(&self, document: &Document, edit: &Edit) -> bool {
        Fortran::may_affect_names(document, edit)
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let tree = context.new.tree();
        if !has_macros(context.new) {
            return Vec::new();
        }
        context.check_renames(|WrittenIdentifier { node, .. }, old_name| {
            if !is_macro_use(context.new, node) || is_preprocessor_name(context.old, old_name) {
                return None;
            }
            let is_defined =
                is_declared(context.new, node) || access::<Fortran>(context.new, node, None) == Access::Write;
            is_defined.then(|| Violation::MacroNameCollision { name: get_spelling(tree, node) })
        })
    }
}
