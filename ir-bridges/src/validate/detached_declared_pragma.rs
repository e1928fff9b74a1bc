//! Refuses an edit whose pattern matches a statement under a declared pragma, and whose result has no successor for
//! that statement.

use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::Refusal;

use crate::print::{DetachedPragma, EditedTree, get_line_number};
use crate::validate::{EditCheck, Enforcement};

pub struct DetachedDeclaredPragma;

impl EditCheck for DetachedDeclaredPragma {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::Always
    }

    fn check_edited_tree(&self, tree: &EditedTree) -> Vec<Refusal> {
        let build_refusal = |&DetachedPragma { edit, pragma }: &DetachedPragma| {
            let line = get_line_number(tree.document, tree.tree().span(pragma).start);
            Refusal { edit, violation: Violation::DetachedDeclaredPragma { line } }
        };
        tree.detached_pragmas.iter().map(build_refusal).collect()
    }
}
