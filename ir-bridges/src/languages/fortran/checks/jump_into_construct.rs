//! Refuses an edit after which a jump from outside a construct targets a label inside it.

use rustc_hash::FxHashMap;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::Refusal;
use rwc_matcher::term::{NodeId, Tree};

use crate::kinds::*;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::structure::{enclosing_unit, keyword_of};
use crate::validate::{EditCheck, Enforcement, OutputContext};

pub struct JumpIntoConstruct;

impl EditCheck for JumpIntoConstruct {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let tree = context.new.tree();
        let targets = tree.kinds().filter(|&(_, kind)| kind == TARGET).map(|(target, _)| target);
        let (labels, jumps): (Vec<_>, Vec<_>) = targets.partition(|&target| tree.kind(NodeId(target.0 + 1)) == LABEL);
        if labels.iter().chain(&jumps).all(|&target| context.get_trace(target).edit.is_none()) {
            return Vec::new();
        }
        let get_key = |target| (enclosing_unit(context.new, target), tree.text(target));
        let labels: FxHashMap<_, _> = labels.into_iter().map(|label| (get_key(label), label)).collect();
        let check_jump = |jump: NodeId| {
            let &label = labels.get(&get_key(jump))?;
            let edit = context.get_trace(label).edit.or(context.get_trace(jump).edit)?;
            let old_jump = context.get_source_node(jump);
            let entered_before = || {
                context.find_old_text(jump) == Some(tree.text(jump))
                    && enters_construct(context.old.tree(), old_jump, context.get_source_node(label))
            };
            let violation = || Violation::JumpIntoConstruct {
                label: context.format_node(label),
                line: context.get_old_line(old_jump),
            };
            (enters_construct(tree, jump, label) && !entered_before()).then(|| Refusal { edit, violation: violation() })
        };
        jumps.into_iter().filter_map(check_jump).collect()
    }
}

fn enters_construct(tree: &Tree, jump: NodeId, label: NodeId) -> bool {
    let statement = tree.parent(label).and_then(|label| tree.next_sibling(label));
    let is_format = statement.is_some_and(|statement| keyword_of(tree, statement) == b"format");
    let construct = tree.ancestors(label).find(|&outer| is_construct(tree.kind(outer)));
    !is_format && construct.is_some_and(|construct| !tree.contains(construct, jump))
}
