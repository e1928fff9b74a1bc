//! Refuses an edit that introduces a `goto` to a label which its function does not define. `NameCapture` covers the
//! jumps that the source has.

use rustc_hash::FxHashMap;
use rwc_matcher::Document;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::Refusal;
use rwc_matcher::term::{Kind, NodeId};

use crate::analysis::scopes::Scopes;
use crate::kinds::{GOTO, LABEL, ROUTINE, TARGET};
use crate::languages::c_family::C;
use crate::languages::c_family::preprocessing::find_macros;
use crate::validate::{EditCheck, Enforcement, OutputContext, decode_name};

pub struct UndefinedLabel;

impl EditCheck for UndefinedLabel {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let tree = context.new.tree();
        let mut results = FxHashMap::default();
        let check_jump = |(jump, _)| {
            let label = GOTO::get_target(tree, jump).filter(|&label| tree.kind(label) == TARGET)?;
            let trace = context.get_trace(label);
            let edit = trace.edit.filter(|_| trace.origin.is_none())?;
            if Scopes::of::<C>(context.new).resolve(tree, label).is_some() {
                return None;
            }
            let routine = tree.ancestors(jump).find(|&outer| tree.kind(outer) == ROUTINE)?;
            if *results.entry(routine).or_insert_with(|| may_have_hidden_labels(context, routine)) {
                return None;
            }
            let violation =
                Violation::UndefinedLabel { label: decode_name(tree.text(label)), line: context.get_source_line(jump) };
            Some(Refusal { edit, violation })
        };
        tree.kinds().filter(|&(_, kind)| kind == GOTO).filter_map(check_jump).collect()
    }
}

/// Whether `routine` has unparsed code, a macro that defines a label, or a source jump to a label that is not visible.
fn may_have_hidden_labels(context: &OutputContext, routine: NodeId) -> bool {
    let tree = context.new.tree();
    tree.subtree(routine).any(|node| match (tree.kind(node), context.find_old_node(node)) {
        (Kind::OPAQUE, _) => true,
        (TARGET, Some(old_label)) => Scopes::of::<C>(context.old).resolve(context.old.tree(), old_label).is_none(),
        (Kind::ATOM, Some(old_name)) => may_define_label(context.old, old_name),
        _ => false,
    })
}

fn may_define_label(document: &Document, name: NodeId) -> bool {
    let definitions = find_macros(document, name, document.tree().text(name));
    definitions.iter().any(|definition| definition.tree.kinds().any(|(_, kind)| matches!(kind, LABEL | Kind::OPAQUE)))
}
