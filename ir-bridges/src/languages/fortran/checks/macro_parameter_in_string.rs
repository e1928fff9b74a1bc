//! Refuses the rename of a macro parameter that a string in the macro's body contains. The traditional preprocessor,
//! which Fortran compilers use, substitutes parameters inside strings.

use rwc_matcher::Document;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::{Edit, Refusal};

use super::macro_uses::{contains_spelling, get_spelling};
use crate::kinds::STRING;
use crate::languages::fortran::Fortran;
use crate::languages::fortran::preprocessing::has_macros;
use crate::languages::fortran::structure::enclosing_unit;
use crate::preprocessor::macros::is_macro_parameter;
use crate::validate::names::NameRules;
use crate::validate::{EditCheck, Enforcement, OutputContext};

pub struct MacroParameterInString;

impl EditCheck for MacroParameterInString {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn is_relevant(&self, document: &Document, edit: &Edit) -> bool {
        Fortran::may_affect_names(document, edit)
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let tree = context.old.tree();
        if !has_macros(context.old) {
            return Vec::new();
        }
        context.check_renames(|_, old_name| {
            if !is_macro_parameter(context.old, old_name, tree.text(old_name)) {
                return None;
            }
            let mut strings =
                tree.subtree(enclosing_unit(context.old, old_name)).filter(|&node| tree.kind(node) == STRING);
            let string = strings.find(|&string| contains_spelling(tree, tree.span(string), old_name))?;
            Some(Violation::MacroParameterInString {
                name: get_spelling(tree, old_name),
                line: context.get_old_line(string),
            })
        })
    }
}
