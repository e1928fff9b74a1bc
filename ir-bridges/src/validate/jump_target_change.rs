//! Refuses an edit after which an unnamed `break` or `continue` has no target, or targets another statement. Fortran
//! calls them `exit` and `cycle`.

use std::cell::LazyCell;
use std::marker::PhantomData;

use rustc_hash::FxHashSet;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::Refusal;
use rwc_matcher::term::{Kind, NodeId, Tree};

use crate::kinds::{BREAK, CONTINUE, MACRO_DEFINITION};
use crate::validate::{EditCheck, Enforcement, OutputContext};

pub trait JumpRules: 'static {
    const BREAK_KEYWORD: &str = "break";
    const CONTINUE_KEYWORD: &str = "continue";

    /// Whether a statement of `kind` is the target of the jumps of `jump_kind` that it directly contains.
    fn is_jump_target(jump_kind: Kind, kind: Kind) -> bool;
}

pub struct JumpTargetChange<L>(pub PhantomData<L>);

impl<L: JumpRules> EditCheck for JumpTargetChange<L> {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let tree = context.new.tree();
        let copied_targets = LazyCell::new(|| {
            let targets = tree.kinds().filter(|&(_, kind)| L::is_jump_target(BREAK, kind));
            targets.filter_map(|(node, _)| context.get_trace(node).origin).collect::<FxHashSet<_>>()
        });
        let check_jump = |(jump, kind): (NodeId, Kind)| {
            let is_unnamed = tree.children_reversed(jump).all(|name| tree.kind(name) == Kind::NONE);
            let edit = context.get_trace(jump).edit.filter(|_| is_unnamed)?;
            if keeps_target::<L>(context, jump, |old_target| copied_targets.contains(&old_target)) {
                return None;
            }
            let keyword = if kind == BREAK { L::BREAK_KEYWORD } else { L::CONTINUE_KEYWORD };
            let violation = Violation::JumpTargetChange { keyword, line: context.get_source_line(jump) };
            Some(Refusal { edit, violation })
        };
        tree.kinds().filter(|&(_, kind)| matches!(kind, BREAK | CONTINUE)).filter_map(check_jump).collect()
    }
}

/// `is_copied` tells whether the output has a copy of a source statement. If not, a generated statement may succeed it.
fn keeps_target<L: JumpRules>(context: &OutputContext, jump: NodeId, is_copied: impl Fn(NodeId) -> bool) -> bool {
    let new_target = find_target::<L>(context.new.tree(), jump);
    let Some(old_jump) = context.get_trace(jump).origin else { return new_target.is_some() };
    let Some(old_target) = find_target::<L>(context.old.tree(), old_jump) else { return true };
    new_target.is_some_and(|new_target| match context.get_trace(new_target).origin {
        Some(origin) => origin == old_target,
        None => !is_copied(old_target),
    })
}

/// A macro definition represents the unknown statement in which the macro is used.
fn find_target<L: JumpRules>(tree: &Tree, jump: NodeId) -> Option<NodeId> {
    let jump_kind = tree.kind(jump);
    tree.ancestors(jump)
        .find(|&outer| tree.kind(outer) == MACRO_DEFINITION || L::is_jump_target(jump_kind, tree.kind(outer)))
}
