//! Refuses an edit after which one `switch` or `select case` has two cases with the same value.

use rustc_hash::FxHashMap;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::Refusal;
use rwc_matcher::term::{NodeId, Tree};

use crate::kinds::{CASE, SWITCH};
use crate::validate::{EditCheck, Enforcement, OutputContext};

pub struct DuplicateCase;

impl EditCheck for DuplicateCase {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::Always
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let tree = context.new.tree();
        let cases = || tree.kinds().filter(|&(_, kind)| kind == CASE).map(|(case, _)| case);
        if cases().all(|case| context.find_edit_in(case).is_none()) {
            return Vec::new();
        }
        let mut first_values = FxHashMap::default();
        let check_value = |value: NodeId| {
            let switch = tree.ancestors(value).find(|&outer| tree.kind(outer) == SWITCH)?;
            // Cases under different conditions may never be compiled together.
            let branch = tree.get_branches().find_innermost(tree.span(value).start);
            let first = *first_values.entry((switch, branch, list_tokens(tree, value))).or_insert(value);
            let edit = context.find_edit_in(value).or(context.find_edit_in(first)).filter(|_| first != value)?;
            let line = context.get_source_line(first);
            Some(Refusal { edit, violation: Violation::DuplicateCase { value: context.format_node(value), line } })
        };
        cases().flat_map(|case| tree.children(case)).filter_map(check_value).collect()
    }
}

fn list_tokens(tree: &Tree, root: NodeId) -> Vec<(u16, &[u8])> {
    let get_text = |node| if tree.size(node) == 1 { tree.text(node) } else { b"" };
    tree.subtree(root).map(|node| (tree.kind(node).0, get_text(node))).collect()
}
