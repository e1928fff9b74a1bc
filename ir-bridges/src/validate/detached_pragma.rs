//! Refuses an edit that separates an undeclared pragma from the code that it applies to.
//!
//! Such a pragma has no grammar that names its subject. Unless it is known to be standalone, its subject is assumed to
//! be the loop that follows it, or in some languages any statement directly below it.

use std::marker::PhantomData;

use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::Refusal;
use rwc_matcher::term::{Kind, NodeId, Tree};

use crate::kinds::PRAGMA;
use crate::print::{EditTrace, format_snippet};
use crate::validate::{EditCheck, Enforcement, OutputContext};

pub trait PragmaRules: 'static {
    /// The space-separated keywords of the pragmas that apply to no statement.
    const STANDALONE_KEYWORDS: &str;

    fn is_loop(kind: Kind) -> bool;

    /// Whether `pragma` applies to the `code` that follows it, which is not a loop.
    fn applies_to_statement(_tree: &Tree, _pragma: NodeId, _code: NodeId) -> bool {
        false
    }
}

pub struct DetachedPragma<L>(pub PhantomData<L>);

impl<L: PragmaRules> EditCheck for DetachedPragma<L> {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let pragmas = context.new.tree().kinds().filter(|&(_, kind)| kind == PRAGMA);
        pragmas.filter_map(|(pragma, _)| check_pragma::<L>(context, pragma)).collect()
    }
}

fn check_pragma<L: PragmaRules>(context: &OutputContext, pragma: NodeId) -> Option<Refusal> {
    let old_tree = context.old.tree();
    let tree = context.new.tree();
    let trace = context.get_trace(pragma);
    let old_pragma = trace.origin?;
    let subject = find_subject::<L>(old_tree, old_pragma)?;
    let edit = context.find_enclosing_edit(subject).or(trace.edit)?;
    let is_attached = find_following_code(tree, pragma).is_some_and(|code| {
        let loses_loop = L::is_loop(old_tree.kind(subject)) && !L::is_loop(tree.kind(code));
        !loses_loop && is_successor(context, code, subject)
    });
    if is_attached {
        return None;
    }
    let text = format_snippet(&old_tree.source()[old_tree.span(old_pragma)]);
    Some(Refusal {
        edit,
        violation: Violation::DetachedPragma { pragma: text, line: context.get_old_line(old_pragma) },
    })
}

/// Whether `code` is a part of the source node `subject`, or is what an edit generates to replace it.
fn is_successor(context: &OutputContext, code: NodeId, subject: NodeId) -> bool {
    match context.get_trace(code) {
        EditTrace { origin: Some(origin), .. } => context.old.tree().contains(subject, origin),
        EditTrace { edit: Some(edit), .. } if context.find_enclosing_edit(subject) == Some(edit) => {
            let is_subject = |node| context.get_trace(node).origin == Some(subject);
            !context.edits.reuses_subtree(&context.old.terms, edit, subject)
                || context.new.tree().subtree(code).any(is_subject)
        }
        _ => false,
    }
}

fn find_subject<L: PragmaRules>(tree: &Tree, pragma: NodeId) -> Option<NodeId> {
    let code = find_following_code(tree, pragma).filter(|_| !is_standalone_pragma::<L>(tree, pragma))?;
    let is_subject = L::is_loop(tree.kind(code)) || L::applies_to_statement(tree, pragma, code);
    is_subject.then_some(code)
}

fn find_following_code(tree: &Tree, pragma: NodeId) -> Option<NodeId> {
    /// A longer sequence of pragmas has no single subject, and scanning it from each pragma would take quadratic time.
    const MAX_PRAGMA_COUNT: usize = 64;
    let mut siblings = std::iter::successors(Some(pragma), |&node| tree.next_sibling(node)).take(MAX_PRAGMA_COUNT);
    let code = siblings.find(|&node| tree.kind(node) != PRAGMA)?;
    let get_annotated_code =
        |&node: &NodeId| tree.children_reversed(node).next().filter(|_| tree.kind(node) == Kind::ANNOTATED);
    std::iter::successors(Some(code), get_annotated_code).last()
}

/// Whether `pragma` is known to apply to no statement.
pub fn is_standalone_pragma<L: PragmaRules>(tree: &Tree, pragma: NodeId) -> bool {
    /// The keyword may follow `pragma` and the name of a vendor.
    const MAX_KEYWORD_INDEX: usize = 2;
    let text = &tree.source()[tree.span(pragma)];
    let words = text.split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_').filter(|word| !word.is_empty());
    let is_keyword =
        |word: &[u8]| L::STANDALONE_KEYWORDS.split(' ').any(|keyword| word.eq_ignore_ascii_case(keyword.as_bytes()));
    words.take(MAX_KEYWORD_INDEX + 1).any(is_keyword)
}
