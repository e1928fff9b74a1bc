//! Refuses an edit that renames only one of a function and its result variable. They have the same name unless the
//! function has a `result` clause.

use rwc_matcher::Document;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::{Edit, Refusal};
use rwc_matcher::term::NodeId;

use crate::analysis::scopes::Scopes;
use crate::kinds::ROUTINE;
use crate::languages::fortran::Fortran;
use crate::languages::fortran::analysis::types::result_name;
use crate::validate::names::NameRules;
use crate::validate::{EditCheck, Enforcement, OutputContext, decode_name};

/// The maximum distance from a name in a declaration to its routine.
const MAX_DECLARATION_DEPTH: usize = 8;

pub struct ResultNameMismatch;

impl EditCheck for ResultNameMismatch {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn is_relevant(&self, document: &Document, edit: &Edit) -> bool {
        Fortran::may_affect_names(document, edit)
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        context.check_renames(|_, old_name| {
            let counterpart = find_counterpart(context.old, old_name).filter(|&node| context.is_unchanged(node))?;
            let name = decode_name(context.old.tree().text(old_name));
            Some(Violation::ResultNameMismatch { name, line: context.get_old_line(counterpart) })
        })
    }
}

/// For the name in a function's heading, that in the declaration of its result, and the reverse.
fn find_counterpart(document: &Document, name: NodeId) -> Option<NodeId> {
    let tree = document.tree();
    let function = tree.ancestors(name).take(MAX_DECLARATION_DEPTH).find(|&outer| tree.kind(outer) == ROUTINE)?;
    let heading_name = result_name(tree, function).filter(|&result| tree.parent(result) == Some(function))?;
    let body = tree.children_reversed(function).next()?;
    let declared_name = Scopes::of::<Fortran>(document).identifier(tree, tree.text(heading_name), body)?.name;
    let counterpart = if name == heading_name {
        declared_name
    } else if name == declared_name {
        heading_name
    } else {
        return None;
    };
    tree.contains(function, counterpart).then_some(counterpart)
}
