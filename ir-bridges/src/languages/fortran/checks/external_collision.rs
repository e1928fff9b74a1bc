//! Refuses the rename of an external procedure to the name of an intrinsic, which its callers would then call instead,
//! or to the name of another external procedure that the file calls.

use rwc_matcher::Document;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::{Edit, Refusal};
use rwc_matcher::occurrences::Occurrences;
use rwc_matcher::symbols::{SymbolOwner, SymbolScope};
use rwc_matcher::term::{Kind, NodeId};

use crate::kinds::ROUTINE;
use crate::languages::fortran::Fortran;
use crate::languages::fortran::analysis::intrinsics::is_intrinsic_procedure_name;
use crate::languages::fortran::analysis::symbols::resolve_name;
use crate::languages::fortran::structure::{is_callee, keyword_of};
use crate::validate::names::NameRules;
use crate::validate::{EditCheck, Enforcement, OutputContext, decode_name};

pub struct ExternalCollision;

impl EditCheck for ExternalCollision {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn is_relevant(&self, document: &Document, edit: &Edit) -> bool {
        Fortran::may_affect_names(document, edit)
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        context.check_renames(|identifier, old_name| {
            if !defines_external_procedure(context.old, old_name) {
                return None;
            }
            let new_name = context.new.tree().text(identifier.node);
            let name = decode_name(new_name);
            if is_intrinsic_procedure_name(new_name) {
                return Some(Violation::StandardNameCollision { name, symbol: "an intrinsic procedure" });
            }
            Some(Violation::NameCapture { name, line: context.get_old_line(find_external_call(context, new_name)?) })
        })
    }
}

fn defines_external_procedure(document: &Document, name: NodeId) -> bool {
    let tree = document.tree();
    let routine = match tree.parent(name) {
        Some(entry) if keyword_of(tree, entry) == b"entry" => tree.ancestors(entry).nth(1),
        parent => parent,
    };
    routine.is_some_and(|routine| tree.kind(routine) == ROUTINE && tree.parent(routine) == Some(tree.root()))
}

fn find_external_call(context: &OutputContext, name: &[u8]) -> Option<NodeId> {
    let tree = context.old.tree();
    let occurrences = context.old.analysis::<Occurrences>();
    let callees = occurrences.of(occurrences.token(name)).iter().copied();
    let mut callees = callees.filter(|&node| tree.kind(node) == Kind::ATOM && is_callee(tree, node));
    callees.find(|&callee| {
        context.is_unchanged(callee)
            && resolve_name(context.old, callee).scope == SymbolScope::Project(SymbolOwner::Global)
    })
}
