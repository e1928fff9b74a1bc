//! Refuses an edit that changes whether code is on a conditionally compiled line, one with a `!$` or `D` sentinel.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::Refusal;
use rwc_matcher::term::{Kind, NodeId, Tree, Trivia, TriviaKind};

use crate::languages::fortran::print::lines::is_conditional;
use crate::print::EditTrace;
use crate::validate::{EditCheck, Enforcement, OutputContext};

pub struct SentinelCrossing;

impl EditCheck for SentinelCrossing {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::Always
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let old_tree = context.old.tree();
        let tree = context.new.tree();
        if !old_tree.trivia().iter().any(|trivia| is_sentinel(old_tree, trivia)) {
            return Vec::new();
        }
        let mut refusals = Vec::new();
        let mut copied_tokens = FxHashSet::default();
        let mut generated_by_edit = BTreeMap::<_, TokenSets>::new();
        for token in get_tokens(tree, tree.root()) {
            let EditTrace { origin, edit: Some(edit), .. } = context.get_trace(token) else { continue };
            let Some(origin) = origin else {
                generated_by_edit.entry(edit).or_default().insert(tree, token);
                continue;
            };
            copied_tokens.insert(origin);
            if is_conditional(old_tree, origin) && !is_conditional(tree, token) {
                refusals.push(build_refusal(context, edit, origin));
            }
        }
        for (edit, generated) in generated_by_edit {
            let mut replaced = TokenSets::default();
            let mut first_conditional = None;
            for token in get_matched_tokens(context, edit).filter(|token| !copied_tokens.contains(token)) {
                replaced.insert(old_tree, token);
                first_conditional = first_conditional.or(is_conditional(old_tree, token).then_some(token));
            }
            if let Some(token) = first_conditional.filter(|_| replaced.is_crossed_by(&generated)) {
                refusals.push(build_refusal(context, edit, token));
            }
        }
        refusals
    }
}

fn build_refusal(context: &OutputContext, edit: usize, old_token: NodeId) -> Refusal {
    Refusal { edit, violation: Violation::SentinelCrossing { line: context.get_old_line(old_token) } }
}

fn is_sentinel(tree: &Tree, trivia: &Trivia) -> bool {
    trivia.kind == TriviaKind::Margin && matches!(tree.source()[trivia.span], [_, b'$'] | [b'd' | b'D'])
}

fn get_tokens(tree: &Tree, root: NodeId) -> impl Iterator<Item = NodeId> {
    tree.subtree(root).filter(|&node| tree.size(node) == 1 && !tree.span(node).is_empty())
}

/// The source tokens in the range of `edit`, except for those that a nested edit replaces.
fn get_matched_tokens(context: &OutputContext, edit: usize) -> impl Iterator<Item = NodeId> {
    let tree = context.old.tree();
    let range = context.edits.all[edit].range;
    range.nodes(tree).flat_map(|node| get_tokens(tree, node)).filter(move |&token| {
        let mut path = std::iter::once(token).chain(tree.ancestors(token));
        let innermost_replaced = path.find(|node| context.edits.replaced.contains(node));
        innermost_replaced.is_none_or(|node| tree.contains(node, range.first))
    })
}

type TokenSet<'t> = FxHashSet<(Kind, &'t [u8])>;

/// The tokens of some code, by whether their line has a sentinel.
#[derive(Default)]
struct TokenSets<'t> {
    conditional: TokenSet<'t>,
    unconditional: TokenSet<'t>,
}

impl<'t> TokenSets<'t> {
    fn insert(&mut self, tree: &'t Tree, token: NodeId) {
        let set = if is_conditional(tree, token) { &mut self.conditional } else { &mut self.unconditional };
        set.insert((tree.kind(token), tree.text(token)));
    }

    fn is_mixed(&self) -> bool {
        !self.conditional.is_empty() && !self.unconditional.is_empty()
    }

    /// Whether `replacement` merges conditional and unconditional code, or moves a token from one to the other.
    fn is_crossed_by(&self, replacement: &TokenSets<'t>) -> bool {
        let mut added_conditional = replacement.conditional.difference(&self.conditional);
        let mut added_unconditional = replacement.unconditional.difference(&self.unconditional);
        let moves_token = added_conditional.any(|token| self.unconditional.contains(token))
            || added_unconditional.any(|token| self.conditional.contains(token));
        self.is_mixed() && (!replacement.is_mixed() || moves_token)
    }
}
