//! Refuses an edit that introduces a call of a function whose name is that of an undeclared variable of the unit.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;
use rwc_matcher::Document;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::{Edit, Refusal};
use rwc_matcher::term::NodeId;

use super::read_only_target::has_range_subscript;
use super::unit_occurrences::UnitOccurrences;
use crate::analysis::scopes::{Accesses, Scopes};
use crate::languages::fortran::Fortran;
use crate::languages::fortran::analysis::types::implicit::is_undeclared_variable;
use crate::languages::fortran::structure::is_callee;
use crate::validate::names::NameRules;
use crate::validate::{EditCheck, Enforcement, OutputContext, WrittenIdentifier, decode_name};

pub struct CallOfImplicitVariable;

impl EditCheck for CallOfImplicitVariable {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn is_relevant(&self, document: &Document, edit: &Edit) -> bool {
        Fortran::may_affect_names(document, edit)
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let tree = context.new.tree();
        let occurrences = LazyCell::new(|| UnitOccurrences::collect(context));
        let mut variables = FxHashMap::default();
        let check_identifier = |&WrittenIdentifier { node, edit, .. }: &WrittenIdentifier| {
            if !context.is_rule_edit(edit) || !is_undeclared_callee(context.new, node) {
                return None;
            }
            let key = (Fortran::implicit_scope(context.new, node), tree.text(node));
            let variable = *variables.entry(key).or_insert_with(|| find_variable(context, &occurrences, node));
            let line = context.get_source_line(variable?);
            Some(Refusal { edit, violation: Violation::CallOfVariable { name: decode_name(tree.text(node)), line } })
        };
        context.get_written_identifiers().iter().filter_map(check_identifier).collect()
    }
}

fn is_undeclared_callee(document: &Document, name: NodeId) -> bool {
    let tree = document.tree();
    is_callee(tree, name)
        && !tree.parent(name).is_some_and(|call| has_range_subscript(tree, call))
        && Scopes::of::<Fortran>(document).resolve(tree, name).is_none()
}

/// A use of the name of `callee` as an undeclared variable, unless the source calls that name too.
fn find_variable<'c>(context: &OutputContext<'c>, occurrences: &UnitOccurrences<'c>, callee: NodeId) -> Option<NodeId> {
    let tree = context.new.tree();
    let text = tree.text(callee);
    let is_variable =
        |&node: &NodeId| context.find_old_node(node).is_some() && is_undeclared_variable(context.new, node);
    let variable = occurrences.get_occurrences(callee, text).find(is_variable)?;
    let was_called = |node| is_callee(tree, node) && context.find_old_text(node) == Some(text);
    (!occurrences.get_occurrences(callee, text).any(was_called)).then_some(variable)
}
