//! Refuses the rename of `p` in `procedure :: p`, unless the edits rename the member `p` too. That statement names
//! both the procedure and the binding.

use rwc_matcher::Document;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::{Edit, Refusal};
use rwc_matcher::term::NodeId;

use crate::kinds::*;
use crate::languages::fortran::Fortran;
use crate::languages::fortran::kinds::*;
use crate::validate::names::NameRules;
use crate::validate::{EditCheck, Enforcement, OutputContext, decode_name};

pub struct BindingRename;

impl EditCheck for BindingRename {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn is_relevant(&self, document: &Document, edit: &Edit) -> bool {
        Fortran::may_affect_names(document, edit)
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let old_tree = context.old.tree();
        let tree = context.new.tree();
        context.check_renames(|identifier, old_name| {
            if tree.kind(tree.parent(identifier.node)?) != BINDING {
                return None;
            }
            let old_text = old_tree.text(old_name);
            let is_member = |&node: &NodeId| old_tree.kind(node) == FIELD && old_tree.text(node) == old_text;
            let renames_member = context.edits.replaced.iter().any(is_member);
            (!renames_member)
                .then(|| Violation::BindingRename { name: decode_name(old_text), line: context.get_old_line(old_name) })
        })
    }
}
