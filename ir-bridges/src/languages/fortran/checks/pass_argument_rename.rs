//! Refuses the rename of a dummy argument that an unchanged `pass(…)` attribute names.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;
use rwc_matcher::Document;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::{Edit, Refusal};
use rwc_matcher::term::NodeId;

use crate::kinds::*;
use crate::languages::fortran::Fortran;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::structure::keyword_of;
use crate::validate::names::NameRules;
use crate::validate::{EditCheck, Enforcement, OutputContext, decode_name};

pub struct PassArgumentRename;

impl EditCheck for PassArgumentRename {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn is_relevant(&self, document: &Document, edit: &Edit) -> bool {
        Fortran::may_affect_names(document, edit)
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let tree = context.old.tree();
        let passed_objects = LazyCell::new(|| collect_unchanged_passed_objects(context));
        context.check_renames(|_, old_name| {
            if tree.kind(tree.parent(old_name)?) != PARAMETERS {
                return None;
            }
            let &passed_object = passed_objects.get(tree.text(old_name))?;
            Some(Violation::PassArgumentRename {
                name: decode_name(tree.text(old_name)),
                line: context.get_old_line(passed_object),
            })
        })
    }
}

fn collect_unchanged_passed_objects<'c>(context: &OutputContext<'c>) -> FxHashMap<&'c [u8], NodeId> {
    let tree = context.old.tree();
    let attributes = tree.kinds().filter(|&(node, kind)| kind == ATTRIBUTE && keyword_of(tree, node) == b"pass");
    let names = attributes.filter_map(|(attribute, _)| tree.child(attribute, ATTRIBUTE::ARGUMENTS_START));
    names.filter(|&name| context.is_unchanged(name)).map(|name| (tree.text(name), name)).collect()
}
