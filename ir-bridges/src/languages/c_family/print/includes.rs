//! Implements `ensure #include …`, which adds the line unless the file has it above the first rewrite and outside every
//! `#if`, or is that header itself.
//!
//! The line is inserted after the last unconditional `#include` that precedes the first rewrite, or else above the
//! first code of the file. An include guard does not count as an `#if`.

use std::path::Path;

use bstr::ByteSlice;
use rwc_matcher::Document;
use rwc_matcher::branches::BranchId;
use rwc_matcher::diagnostics::UnsupportedEnsure;
use rwc_matcher::edit::Patch;
use rwc_matcher::term::{NodeId, Span, Tree};
use rwc_matcher::text::{detect_line_ending, find_leading_comments_start, find_line_start, find_next_line};

use crate::languages::c_family::kinds::{INCLUDE, MACRO_DEFINITION};

pub fn ensure_includes(
    document: &Document,
    fragment: &Tree,
    first_rewrite: NodeId,
) -> Result<Vec<Patch>, UnsupportedEnsure> {
    let tree = document.tree();
    let requested = fragment.children(fragment.root());
    if requested.iter().any(|&node| fragment.kind(node) != INCLUDE) {
        return Err(UnsupportedEnsure::Fragment { supported: "`#include` lines" });
    }
    let items = tree.children(tree.root());
    let guard = find_include_guard(tree, &items);
    let conditionals: Vec<_> = iter_conditionals_in(tree, guard).collect();
    let find_conditional = |node: NodeId| conditionals.iter().copied().find(|span| span.contains(tree.span(node)));
    let is_unconditional_include = |&item: &NodeId| tree.kind(item) == INCLUDE && find_conditional(item).is_none();
    let includes: Vec<_> = items.iter().copied().filter(is_unconditional_include).collect();

    let rewrite_start = tree.span(first_rewrite).start;
    let precedes_rewrite = |item: NodeId| tree.span(item).end <= rewrite_start;
    let offset = match includes.iter().take_while(|&&include| precedes_rewrite(include)).last() {
        Some(&include) => find_line_after_comments(tree, tree.span(include).end),
        None => {
            let mut candidates = items[usize::from(guard.is_some())..].iter().copied();
            let first_code = candidates.find(|&item| !(is_feature_macro(tree, item) && precedes_rewrite(item)));
            let start =
                first_code.map_or(rewrite_start, |item| find_conditional(item).unwrap_or(tree.span(item)).start);
            find_line_start(tree.source(), find_leading_comments_start(tree, start))
        }
    };
    let is_missing = |&node: &NodeId| {
        let is_present =
            |&include: &NodeId| tree.span(include).start <= rewrite_start && tree.text(include) == fragment.text(node);
        !includes.iter().any(is_present) && !names_file(fragment.text(node), document.path)
    };
    let create_patch = |node: NodeId| {
        let directive = fragment.source()[fragment.span(node)].trim_ascii();
        Patch { span: Span::empty(offset), text: [directive, detect_line_ending(tree.source(), offset)].concat() }
    };
    Ok(requested.into_iter().filter(is_missing).map(create_patch).collect())
}

/// Returns whether the operand `"name"` of an `#include` in the file at `path` refers to that file itself.
fn names_file(operand: &[u8], path: &Path) -> bool {
    let name = operand.strip_prefix(b"\"").and_then(|rest| rest.strip_suffix(b"\""));
    name.and_then(|name| name.to_path().ok()).is_some_and(|name| path.ends_with(name))
}

/// Returns the spans of the conditionals that are directly inside the conditional whose first branch is `parent`, or
/// outside all conditionals if that is `None`.
fn iter_conditionals_in(tree: &Tree, parent: Option<BranchId>) -> impl Iterator<Item = Span> {
    let branches = tree.get_branches();
    let starts_conditional = move |&id: &BranchId| {
        let branch = &branches[id];
        branch.first == id && branch.parent.map(|outer| branches[outer].first) == parent
    };
    branches.list_branches().filter(starts_conditional).filter_map(|branch| branches.get_conditional_span(branch))
}

/// Returns the `#ifndef NAME` branch that contains all top-level `items`, of which the first is `#define NAME`.
fn find_include_guard(tree: &Tree, items: &[NodeId]) -> Option<BranchId> {
    let definition = *items.first().filter(|&&first| tree.kind(first) == MACRO_DEFINITION)?;
    let contents = tree.span(definition).cover(tree.span(*items.last()?));
    let conditional = iter_conditionals_in(tree, None).next().filter(|span| span.contains(contents))?;
    let opening = tree.trivia_in(conditional).first()?.span;
    let name = tree.text(MACRO_DEFINITION::get_name(tree, definition)?);
    let mut words = tree.source()[opening].split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
    if words.any(|word| word == name) { tree.get_branches().find_innermost(opening.end) } else { None }
}

/// Returns whether `item` defines a reserved name, such as `_GNU_SOURCE`, which must precede every `#include`.
fn is_feature_macro(tree: &Tree, item: NodeId) -> bool {
    tree.kind(item) == MACRO_DEFINITION
        && MACRO_DEFINITION::get_name(tree, item).is_some_and(|name| tree.text(name).starts_with(b"_"))
}

/// Returns the start of the first line after `offset` that does not start inside a comment.
fn find_line_after_comments(tree: &Tree, offset: u32) -> u32 {
    let next_line = find_next_line(tree.source(), offset);
    let open_comment = tree.trivia_in(Span::new(offset, next_line)).last().filter(|it| it.span.end >= next_line);
    open_comment.map_or(next_line, |comment| find_next_line(tree.source(), comment.span.end))
}
