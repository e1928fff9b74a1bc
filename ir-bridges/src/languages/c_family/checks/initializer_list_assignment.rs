//! Refuses an edit that assigns a brace-enclosed list in C, where such a list can only initialize a variable.

use rwc_matcher::Document;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::{Edit, Refusal};
use rwc_matcher::term::NodeId;

use crate::languages::c_family::cpp_kinds::is_cpp;
use crate::languages::c_family::kinds::{ASSIGN, ELEMENTS};
use crate::print::format_snippet;
use crate::validate::{EditCheck, Enforcement, OutputContext};

pub struct InitializerListAssignment;

impl EditCheck for InitializerListAssignment {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::Always
    }

    fn is_relevant(&self, document: &Document, _edit: &Edit) -> bool {
        !is_cpp(&document.terms)
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let assignments = context.new.tree().kinds().filter(|&(_, kind)| kind == ASSIGN);
        assignments.filter_map(|(assignment, _)| check_assignment(context, assignment)).collect()
    }
}

fn check_assignment(context: &OutputContext, assignment: NodeId) -> Option<Refusal> {
    let tree = context.new.tree();
    let value = tree.children_reversed(assignment).next()?;
    if tree.kind(value) != ELEMENTS || context.get_trace(assignment).origin.is_some() {
        return None;
    }
    let edit = context.get_trace(assignment).edit?;
    let list = format_snippet(&tree.source()[tree.span(value)]);
    Some(Refusal { edit, violation: Violation::InitializerListAssignment { list } })
}
