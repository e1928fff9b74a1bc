//! Refuses an edit that relies on a grouping which macro expansion changes. After `#define N 1+2`, the text `N * 2` is
//! not the product of `N` and 2, so an edit must neither destructure it nor separate it from the operators around it.

use std::marker::PhantomData;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use rwc_matcher::Document;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::Edit;
use rwc_matcher::term::{Category, Flags, Kind, Model, NodeId, Term, Tree};
use smallvec::SmallVec;

use crate::analysis::effects::Effects;
use crate::kinds::CALL;
use crate::preprocessor::macros::Expansion;
use crate::print::format_snippet;
use crate::validate::{EditCheck, EditContext, Enforcement};

pub trait PrecedenceRules: Effects {
    /// Whether the operators around the source node `operand` regroup it after macro expansion.
    fn is_regrouped(document: &Document, operand: NodeId) -> bool;
}

pub struct MacroPrecedence<L>(pub PhantomData<L>);

impl<L: PrecedenceRules> EditCheck for MacroPrecedence<L> {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn check_edit(&self, context: &EditContext, edit: &Edit) -> Option<Violation> {
        let document = context.document;
        let tree = document.tree();
        let captures = Captures::collect(document, &edit.result);
        let operations = collect_destructured_operations(document, edit, &captures);
        let moved_operands = operations.into_iter().flat_map(|operation| {
            let captures = &captures;
            tree.children_reversed(operation).filter(move |&operand| !captures.keeps_slot(tree, operation, operand))
        });
        let mut operands = moved_operands.chain(collect_reshaped_operations(document, edit, &captures));
        let operand = operands.find(|&operand| L::is_regrouped(document, operand))?;
        Some(build_violation::<L>(context, operand))
    }
}

/// Names the macro that regroups `operand`: one inside it with a bare operation as its body, or else the macro of
/// which it is an argument, or else any macro inside it.
fn build_violation<L: Effects>(context: &EditContext, operand: NodeId) -> Violation {
    let document = context.document;
    let tree = document.tree();
    let find_use = |name| find_macro_use::<L>(document, name);
    let get_inner_uses = || tree.subtree(operand).filter_map(find_use);
    let call = tree.ancestors(operand).find(|&outer| tree.kind(outer) == CALL);
    let callee = call.and_then(|call| CALL::get_callee(tree, call));
    let usage = get_inner_uses().find(|usage| usage.is_bare_operation);
    let usage = usage.or_else(|| find_use(callee?)).or_else(|| get_inner_uses().next());
    let node = usage.as_ref().map_or(operand, |usage| usage.name);
    Violation::MacroPrecedence {
        macro_name: format_snippet(&tree.source()[tree.span(node)]),
        expansion: usage.map(|usage| usage.expansion).unwrap_or_default(),
        line: context.get_line(node),
    }
}

struct MacroUse {
    name: NodeId,
    expansion: String,
    is_bare_operation: bool,
}

fn find_macro_use<L: Effects>(document: &Document, name: NodeId) -> Option<MacroUse> {
    let tree = document.tree();
    if tree.kind(name) != Kind::ATOM {
        return None;
    }
    let is_called =
        tree.parent(name).is_some_and(|call| tree.kind(call) == CALL) && tree.index_in_parent(name) == CALL::CALLEE;
    let describe_definition = |definition: &Arc<Expansion>| {
        let &body = definition.body.first()?;
        let is_enclosed = definition.tree.flags(body).contains(Flags::PARENTHESISED);
        let is_operation = definition.tree.children(body).len() > 1 && definition.tree.kind(body) != CALL;
        let expansion = format_snippet(&definition.tree.source()[definition.tree.span(body)]);
        Some(MacroUse { name, expansion, is_bare_operation: is_operation && !is_enclosed })
    };
    let definitions = L::expansions(document, name, tree.text(name), is_called);
    definitions.iter().filter_map(describe_definition).max_by_key(|usage| usage.is_bare_operation)
}

/// The operations that the pattern destructures: its root, and the ancestors of its captures. Calls are excluded,
/// because a rule that rewrites a call means the arguments as they are written.
fn collect_destructured_operations(document: &Document, edit: &Edit, captures: &Captures) -> SmallVec<[NodeId; 8]> {
    /// Adjacent captures share their nearest ancestors, so a short search avoids most duplicates.
    const RECENT_COUNT: usize = 8;
    let tree = document.tree();
    let mut operations = SmallVec::<[NodeId; 8]>::new();
    if captures.get_slots(edit.range.first).next().is_none() {
        operations.push(edit.range.first);
    }
    for capture in captures.0.iter().filter(|capture| is_expression(document, capture.node)) {
        for ancestor in tree.ancestors(capture.node) {
            let is_matched_expression = edit.range.contains(tree, ancestor) && is_expression(document, ancestor);
            if !is_matched_expression || operations.iter().rev().take(RECENT_COUNT).any(|&known| known == ancestor) {
                break;
            }
            operations.push(ancestor);
        }
    }
    operations.sort_unstable();
    operations.dedup();
    operations.retain(|&mut node| is_expression(document, node) && tree.kind(node) != CALL);
    operations
}

/// The operations that the result replaces by another kind of node, or of which it changes several operands. The result
/// of a strategy can contain such changes at any depth.
fn collect_reshaped_operations(document: &Document, edit: &Edit, captures: &Captures) -> SmallVec<[NodeId; 2]> {
    let tree = document.tree();
    let terms = &document.terms;
    let is_operation = |node| is_expression(document, node) && tree.size(node) > 1 && tree.kind(node) != CALL;
    let mut reshaped = SmallVec::new();
    let changed_copies = captures.0.iter().filter(|capture| capture.term.source().is_none());
    let mut pending: SmallVec<[_; 8]> = changed_copies.map(|capture| (capture.node, capture.term)).collect();
    match edit.result[..] {
        [result] => pending.push((edit.range.first, result)),
        _ => reshaped.extend(Some(edit.range.first).filter(|&root| is_operation(root))),
    }
    let mut visited = FxHashSet::default();
    while let Some((old, new)) = pending.pop() {
        if !visited.insert((old, new)) {
            continue;
        }
        let old_children = tree.children(old);
        let new_children = terms.children(new);
        let is_comparable = terms.kind(new) == tree.kind(old) && old_children.len() == new_children.len();
        let pairs = old_children.into_iter().zip(new_children).filter(|_| is_comparable);
        let is_changed = |&(old, new): &(NodeId, Term)| {
            new.source() != Some(old) && (tree.size(old) > 1 || !terms.equal(old.into(), new))
        };
        let known_count = pending.len();
        pending.extend(pairs.filter(is_changed));
        let is_copy = terms.origin(new) == Some(old);
        if is_operation(old) && (!is_comparable || (!is_copy && pending.len() > known_count + 1)) {
            reshaped.push(old);
        }
    }
    reshaped
}

fn is_expression(document: &Document, node: NodeId) -> bool {
    document.terms.signature().category(document.tree().kind(node)) == Category::Expression
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Slot {
    parent_kind: Kind,
    index: usize,
}

/// One occurrence of a source node in a result.
struct Capture {
    node: NodeId,
    /// The node itself, or a copy with other children.
    term: Term,
    /// `None` at the top level of the result.
    slot: Option<Slot>,
}

/// The captures of one result, sorted by node.
struct Captures(SmallVec<[Capture; 8]>);

impl Captures {
    fn collect(document: &Document, result: &[Term]) -> Captures {
        let terms = &document.terms;
        let mut captures = SmallVec::<[Capture; 8]>::new();
        let mut pending: SmallVec<[_; 16]> = result.iter().map(|&term| (term, None)).collect();
        while let Some((term, slot)) = pending.pop() {
            if let Model::Source(node) = terms.model(term) {
                captures.push(Capture { node, term, slot });
            }
            if term.source().is_none() {
                let parent_kind = terms.kind(term);
                let children = terms.generated_children(term).iter().enumerate();
                pending.extend(children.map(|(index, &child)| (child, Some(Slot { parent_kind, index }))));
            }
        }
        captures.sort_unstable_by_key(|capture| capture.node);
        Captures(captures)
    }

    fn get_slots(&self, node: NodeId) -> impl Iterator<Item = Option<Slot>> {
        let start = self.0.partition_point(|capture| capture.node < node);
        self.0[start..].iter().take_while(move |capture| capture.node == node).map(|capture| capture.slot)
    }

    /// Whether the result has `operand`, and only in the slot that it has in `operation`.
    fn keeps_slot(&self, tree: &Tree, operation: NodeId, operand: NodeId) -> bool {
        let old_slot = Slot { parent_kind: tree.kind(operation), index: tree.index_in_parent(operand) };
        self.get_slots(operand).next().is_some() && self.get_slots(operand).all(|slot| slot == Some(old_slot))
    }
}
