//! Refuses an edit after which a `goto` or a `switch` enters the scope of a variable without executing its declaration.

use std::cell::LazyCell;

use bstr::ByteSlice;
use rustc_hash::FxHashMap;
use rwc_matcher::diagnostics::{SkippedAction, Violation};
use rwc_matcher::edit::Refusal;
use rwc_matcher::term::{Kind, NodeId, Tree};

use super::constant_expressions::{is_variably_modified, list_array_sizes};
use super::expanded_definitions::collect_definitions;
use super::specifiers::{find_initializer, has_static_storage};
use crate::analysis::scopes::{Access, Namespace, Scopes, access};
use crate::languages::c_family::C;
use crate::languages::c_family::cpp_kinds::is_cpp;
use crate::languages::c_family::kinds::*;
use crate::validate::names::are_mutually_exclusive;
use crate::validate::{EditCheck, Enforcement, OutputContext};

pub struct JumpPastInitialization;

impl EditCheck for JumpPastInitialization {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let tree = context.new.tree();
        let targets = list_nodes(tree, |kind| matches!(kind, LABEL | CASE | DEFAULT));
        if targets.is_empty() || !has_relevant_edit(context) {
            return Vec::new();
        }
        let sources = LazyCell::new(|| collect_jump_sources(context));
        let check_declaration = |declaration: NodeId| {
            let block = tree.parent(declaration).filter(|&block| tree.kind(block) == Kind::BLOCK)?;
            let later_targets = &targets[targets.partition_point(|&target| target < declaration)..];
            let inner_targets = later_targets.iter().take_while(|&&target| target < block);
            let mut jumps = inner_targets.flat_map(|&target| {
                let sources = sources.get(&target).into_iter().flatten();
                sources.map(move |&source| Jump { source, target })
            });
            jumps.find_map(|jump| {
                let is_from_outside = jump.source < declaration || jump.source > block;
                is_from_outside.then(|| check_jump(context, declaration, jump))?
            })
        };
        let declarations = list_nodes(tree, |kind| matches!(kind, VARIABLE | TYPE_ALIAS)).into_iter();
        declarations.filter(|&node| may_have_action(tree, node)).filter_map(check_declaration).collect()
    }
}

#[derive(Clone, Copy)]
struct Jump {
    /// A `goto`, the name of a macro that contains one, or the subject of a `switch`.
    source: NodeId,
    target: NodeId,
}

fn list_nodes(tree: &Tree, has_kind: impl Fn(Kind) -> bool) -> Vec<NodeId> {
    tree.kinds().filter(|&(_, kind)| has_kind(kind)).map(|(node, _)| node).collect()
}

/// Whether an edit writes a jump, a label, an array size or a declaration, or a statement that may be a macro.
fn has_relevant_edit(context: &OutputContext) -> bool {
    let tree = context.new.tree();
    tree.kinds().any(|(node, kind)| match kind {
        GOTO | LABEL | ARRAY | SPECIFIERS => context.find_edit_in(node).is_some(),
        VARIABLE | TYPE_ALIAS | CASE | DEFAULT | Kind::STATEMENT => context.get_trace(node).edit.is_some(),
        _ => false,
    })
}

fn may_have_action(tree: &Tree, declaration: NodeId) -> bool {
    find_initializer(tree, declaration).is_some()
        || list_array_sizes(tree, declaration).next().is_some()
        || AnyDeclarer::get_specifiers(tree, declaration).is_some_and(|specifiers| tree.size(specifiers) > 1)
}

/// For each label and each case of the output, the sources of the jumps to it.
fn collect_jump_sources(context: &OutputContext) -> FxHashMap<NodeId, Vec<NodeId>> {
    let tree = context.new.tree();
    let scopes = Scopes::of::<C>(context.new);
    let has_labels = tree.kinds().any(|(_, kind)| kind == LABEL);
    let mut sources = FxHashMap::<_, Vec<_>>::default();
    let mut add_jump = |source, target: Option<NodeId>| {
        target.into_iter().for_each(|target| sources.entry(target).or_default().push(source));
    };
    let find_label = |name: &[u8], site| Some(scopes.lookup(tree, Namespace::Label, name, site)?.declarer);
    for (node, kind) in tree.kinds() {
        let first_leaf = NodeId(*tree.extent(node).start());
        match kind {
            GOTO => add_jump(node, find_label(tree.text(first_leaf), node)),
            CASE | DEFAULT => {
                let switch = tree.ancestors(node).find(|&outer| tree.kind(outer) == SWITCH);
                let subject = switch.and_then(|switch| SWITCH::get_subject(tree, switch));
                subject.into_iter().for_each(|subject| add_jump(subject, Some(node)));
            }
            Kind::STATEMENT if has_labels && tree.kind(first_leaf) == Kind::ATOM => {
                for label in list_macro_labels(context, node, first_leaf) {
                    add_jump(first_leaf, find_label(&label, node));
                }
            }
            _ => {}
        }
    }
    sources
}

/// The names of the labels to which `statement` may jump, if it starts with the macro `name`.
fn list_macro_labels(context: &OutputContext, statement: NodeId, name: NodeId) -> Vec<Vec<u8>> {
    let tree = context.new.tree();
    let mut labels = Vec::new();
    for definition in collect_definitions(context.old, context.get_source_node(name), tree.text(name), |_| true) {
        for jump in list_nodes(&definition.tree, |kind| kind == GOTO) {
            let label = definition.tree.text(NodeId(jump.0 - 1));
            if definition.parameters.iter().flatten().any(|parameter| parameter == label) {
                let arguments = tree.subtree(statement).filter(|&node| matches!(tree.kind(node), Kind::ATOM | TARGET));
                labels.extend(arguments.map(|argument| tree.text(argument).to_vec()));
            } else {
                labels.push(label.to_vec());
            }
        }
    }
    labels
}

fn check_jump(context: &OutputContext, declaration: NodeId, jump: Jump) -> Option<Refusal> {
    let tree = context.new.tree();
    let edit = [declaration, jump.source, jump.target].into_iter().find_map(|node| context.find_edit_in(node))?;
    let is_possible = [jump.source, jump.target].iter().all(|&node| !are_mutually_exclusive(tree, node, declaration));
    if !is_possible || (tree.kind(declaration) == VARIABLE && has_static_storage(tree, declaration)) {
        return None;
    }
    let is_cpp = is_cpp(&context.new.terms);
    let skipped = if !is_cpp && is_variably_modified(context, declaration) {
        SkippedAction::ArraySize
    } else if find_cleanup_attribute(context, declaration)
        .is_some_and(|attribute| !was_skipped(context, attribute, jump))
    {
        SkippedAction::Cleanup
    } else {
        let value = find_initializer(tree, declaration)?;
        let is_harmless = || was_skipped(context, value, jump) || !is_read_after(context, declaration, jump.target);
        (is_cpp || !is_harmless()).then_some(SkippedAction::Initializer)?
    };
    let name = context.format_node(AnyDeclarer::get_name(tree, declaration)?);
    let line = context.get_source_line(jump.source);
    Some(Refusal { edit, violation: Violation::JumpPastInitialization { name, skipped, line } })
}

/// Returns the token of `variable` that is the `cleanup` attribute, or a macro which expands to it.
fn find_cleanup_attribute(context: &OutputContext, variable: NodeId) -> Option<NodeId> {
    let tree = context.new.tree();
    let is_attribute = |word: &[u8]| word.trim_with(|letter| letter == '_').ends_with(b"cleanup");
    let expands_to_attribute = |name: NodeId| {
        let definitions = collect_definitions(context.old, context.get_source_node(name), tree.text(name), |_| true);
        definitions
            .iter()
            .any(|it| list_nodes(&it.tree, |kind| kind == WORD).iter().any(|&word| is_attribute(it.tree.text(word))))
    };
    tree.subtree(AnyDeclarer::get_specifiers(tree, variable)?).find(|&token| match tree.kind(token) {
        WORD => is_attribute(tree.text(token)),
        Kind::ATOM => expands_to_attribute(token),
        _ => false,
    })
}

/// Whether the source has `jump` too, and skips the code that `node` copies or replaces.
fn was_skipped(context: &OutputContext, node: NodeId, jump: Jump) -> bool {
    let tree = context.new.tree();
    let find_counterpart = |node| context.get_trace(node).origin.or(context.get_trace(node).replaces);
    let is_jump = |&old: &NodeId| tree.kind(jump.source) != GOTO || context.old.tree().kind(old) == GOTO;
    let old_node = tree.subtree(node).rev().find_map(find_counterpart);
    let old_source = find_counterpart(jump.source).filter(is_jump);
    let old_target = context.get_source_node(jump.target);
    old_node.zip(old_source).is_some_and(|(node, source)| node < old_target && !(node..old_target).contains(&source))
}

/// Whether the first use of `variable` after `target` needs its value.
fn is_read_after(context: &OutputContext, variable: NodeId, target: NodeId) -> bool {
    let tree = context.new.tree();
    let scopes = Scopes::of::<C>(context.new);
    let Some(declaration) = VARIABLE::get_name(tree, variable).and_then(|name| scopes.resolve(tree, name)) else {
        return false;
    };
    let mut later_uses = scopes.uses(tree, declaration).filter(|&name| name > target);
    later_uses.next().is_some_and(|name| access::<C>(context.new, name, Some(declaration)) != Access::Write)
}
