//! Refuses an edit that adds a comma between braces in a macro's argument, where it would separate two arguments.

use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::Refusal;
use rwc_matcher::term::{Kind, NodeId, Tree};

use crate::languages::c_family::kinds::{CALL, VARIADIC};
use crate::languages::c_family::preprocessing::find_macros;
use crate::languages::c_family::text::measure_literal;
use crate::validate::{EditCheck, Enforcement, OutputContext, decode_name};

pub struct MacroArgumentComma;

impl EditCheck for MacroArgumentComma {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::Always
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let tree = context.new.tree();
        let may_be_argument =
            |body| matches!(tree.source()[tree.span(body).end as usize..].trim_ascii_start(), [b')' | b',', ..]);
        let bodies = tree.kinds().filter(|&(node, kind)| kind == Kind::BODY && may_be_argument(node));
        bodies.filter_map(|(body, _)| check_argument(context, body)).collect()
    }
}

fn check_argument(context: &OutputContext, body: NodeId) -> Option<Refusal> {
    let tree = context.new.tree();
    let call = tree.parent(body).filter(|&parent| tree.kind(parent) == CALL)?;
    let old_call = context.find_old_node(call)?;
    let count_in_arguments =
        |tree: &Tree, call| tree.children_reversed(call).map(|child| count_separators(tree, child)).sum::<usize>();
    if count_in_arguments(tree, call) <= count_in_arguments(context.old.tree(), old_call) {
        return None;
    }
    let macro_name = tree.text(CALL::get_callee(tree, call)?);
    let definitions = find_macros(context.old, old_call, macro_name);
    let has_fixed_arity =
        definitions.iter().any(|definition| definition.tree.kinds().all(|(_, kind)| kind != VARIADIC));
    let edit = tree.subtree(body).find_map(|node| context.get_trace(node).edit).filter(|_| has_fixed_arity)?;
    Some(Refusal { edit, violation: Violation::MacroArgumentComma { macro_name: decode_name(macro_name) } })
}

/// The number of commas in the text of `node` that no parentheses enclose.
fn count_separators(tree: &Tree, node: NodeId) -> usize {
    let mut rest = &tree.source()[tree.outer_span(node)];
    let mut depth = 0_usize;
    let mut comma_count = 0;
    while let Some(byte) = rest.first() {
        match byte {
            b'(' => depth += 1,
            b')' => depth = depth.saturating_sub(1),
            b',' if depth == 0 => comma_count += 1,
            _ => {}
        }
        rest = &rest[measure_literal(rest).max(1)..];
    }
    comma_count
}
