//! Refuses an edit that makes the body of a macro use that macro, directly or through other macros.

use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::Refusal;
use rwc_matcher::term::NodeId;

use super::macro_uses::{MacroNames, get_macro_name, get_spelling};
use crate::analysis::effects::macro_names;
use crate::languages::fortran::Fortran;
use crate::languages::fortran::preprocessing::has_macros;
use crate::preprocessor::macros::find_enclosing_definition;
use crate::validate::{EditCheck, Enforcement, OutputContext};

pub struct RecursiveMacro;

impl EditCheck for RecursiveMacro {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::Always
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        if !has_macros(context.old) {
            return Vec::new();
        }
        context.new.analysis::<MacroNames>().0.iter().filter_map(|&name| check_use(context, name)).collect()
    }
}

fn check_use(context: &OutputContext, name: NodeId) -> Option<Refusal> {
    let tree = context.new.tree();
    let trace = context.get_trace(name);
    let edit = trace.edit.filter(|_| trace.origin.is_none())?;
    let defined_name = get_macro_name(tree, find_enclosing_definition(context.new, name)?);
    if name == defined_name {
        return None;
    }
    let reachable_names = macro_names::<Fortran>(context.new, name, tree.text(name));
    let is_recursive = reachable_names.iter().any(|reachable| reachable == tree.text(defined_name));
    is_recursive.then(|| Refusal {
        edit,
        violation: Violation::RecursiveMacro { macro_name: get_spelling(tree, defined_name) },
    })
}
