//! Compares the edited terms with the parsed output, from the top down. Unchanged subtrees are compared as flat arrays.

use rwc_matcher::diagnostics::ParseDifference;
use rwc_matcher::ensure_sufficient_stack;
use rwc_matcher::term::{Kind, NodeId, Span, Term, Terms, Tree};
use rwc_matcher::text::skip_blanks_back;

use super::reparsed_tree::{ComparedNode, EditTrace};
use crate::kinds::FIELD;
use crate::print::apply::{EditedTree, Item};
use crate::print::snippet::format_snippet;

/// A difference between the parsed output and the edited terms.
pub struct RoundTripMismatch {
    /// The edits that can have caused it.
    pub candidate_edits: Vec<usize>,
    pub difference: ParseDifference,
}

pub fn compare_trees(
    edited: &EditedTree,
    file: Term,
    output: &Tree,
) -> Result<Vec<ComparedNode>, Vec<RoundTripMismatch>> {
    let root = TracedTerm { term: file, trace: EditTrace { edit: edited.get_author(file), ..EditTrace::default() } };
    let mut comparison = Comparison {
        edited,
        output: Terms::new(output, edited.terms().signature()),
        compared_nodes: Vec::new(),
        mismatches: Vec::new(),
        stack: vec![(root, output.root())],
    };
    while let Some((expected, actual)) = comparison.stack.pop() {
        comparison.compare_node(expected, actual);
    }
    if comparison.mismatches.is_empty() { Ok(comparison.compared_nodes) } else { Err(comparison.mismatches) }
}

#[derive(Clone, Copy)]
struct TracedTerm {
    term: Term,
    trace: EditTrace,
}

struct Comparison<'c, 'a> {
    edited: &'c EditedTree<'c, 'a>,
    output: Terms<'c>,
    compared_nodes: Vec<ComparedNode>,
    mismatches: Vec<RoundTripMismatch>,
    /// The pairs of an expected term and an output node that remain to be compared.
    stack: Vec<(TracedTerm, NodeId)>,
}

impl Comparison<'_, '_> {
    fn compare_node(&mut self, expected: TracedTerm, node: NodeId) {
        let edited = self.edited;
        let TracedTerm { term, trace } = expected;
        let is_exact_copy = term.source().is_some_and(|old| self.is_exact_copy(old, node));
        let trace = EditTrace { origin: edited.get_original(term), ..trace };
        self.compared_nodes.push(ComparedNode { node, trace, is_exact_copy });
        if is_exact_copy {
            return;
        }
        let kind = edited.get_kind(term);
        let items = edited.get_items(term);
        let mut children = Vec::with_capacity(items.len());
        self.collect_children(&items, EditTrace { edit: trace.edit, ..EditTrace::default() }, &mut children);
        if let (Kind::BODY, Kind::BLOCK, &[block]) = (kind, self.output.kind(node.into()), &children[..]) {
            // A block that is the only statement of a body is parsed as that body.
            return self.stack.push((block, node));
        }
        let has_same_kind = kind == self.output.kind(node.into()) || self.is_equivalent_name(term, trace, node);
        if !has_same_kind || edited.terms().text(term) != self.output.text(node.into()) {
            let difference = self.describe_difference(term, node.into());
            return self.report_mismatch(expected, &[Item::Term(term)], difference);
        }
        let mut actual_children = self.output.children(node.into());
        if children.len() != actual_children.len() {
            let kind = edited.terms().signature().name(kind).to_owned();
            let difference =
                ParseDifference::ChildCount { kind, actual: actual_children.len(), expected: children.len() };
            return self.report_mismatch(expected, self.trim_equal_items(&items, &actual_children), difference);
        }
        if edited.terms().signature().info(kind).is_some_and(|info| info.open) {
            self.reorder_like(&mut actual_children, &children);
        }
        self.stack.extend(children.into_iter().zip(actual_children.into_iter().filter_map(Term::source)));
    }

    /// Returns whether `term` and `node` are names whose kinds can differ, because the context determines the kind.
    fn is_equivalent_name(&self, term: Term, trace: EditTrace, node: NodeId) -> bool {
        let edited = self.edited;
        let tree = self.output.tree();
        // A macro's parameter is parsed as an identifier in every role, but a rule may have converted it for its role.
        let was_identifier = trace.origin.or(trace.replaces).is_some_and(|old| edited.tree().kind(old) == Kind::ATOM);
        let is_macro_parameter = tree.kind(node) == Kind::ATOM && was_identifier;
        // A pragma's grammar decides whether a name is a keyword or a variable.
        let is_pragma_word = tree.parent(node).is_some_and(|parent| tree.kind(parent) == Kind::KEY)
            && tree.size(node) == 1
            && edited.get_items(term).is_empty();
        // The name of a method is parsed as a field, and so is an argument of `offsetof`.
        let is_member = edited.get_kind(term) == Kind::ATOM && tree.kind(node) == FIELD;
        is_macro_parameter || is_pragma_word || is_member
    }

    /// Appends the terms of `items` to `children`. Those that no nested edit produced get `trace`.
    fn collect_children(&self, items: &[Item], trace: EditTrace, children: &mut Vec<TracedTerm>) {
        for &item in items {
            match item {
                Item::Term(term) => children.push(TracedTerm { term, trace }),
                Item::AppliedEdit(index) => {
                    let applied = &self.edited.applied_edits[index];
                    let replaces = (applied.terms.len() == 1).then_some(applied.range.first);
                    let trace = EditTrace { origin: None, replaces, edit: Some(applied.edit) };
                    ensure_sufficient_stack(|| self.collect_children(&applied.items, trace, children));
                }
            }
        }
    }

    /// Permutes the specifiers `actual` to match `expected`. Their order is insignificant, and printing can change it.
    fn reorder_like(&self, actual: &mut [Term], expected: &[TracedTerm]) {
        for (index, expected) in expected.iter().enumerate() {
            let is_equal =
                |&other: &usize| self.edited.terms().equal_across(expected.term, &self.output, actual[other]);
            if let Some(equal_index) = (index..actual.len()).find(is_equal) {
                actual.swap(index, equal_index);
            }
        }
    }

    fn is_exact_copy(&self, old: NodeId, new: NodeId) -> bool {
        let old_tree = self.edited.tree();
        let new_tree = self.output.tree();
        let signature = self.output.signature();
        // The same bytes in the same columns have the same tokens, so their texts need no comparison.
        let old_text = get_text_with_indentation(old_tree, old);
        let has_same_text = old_text.is_some() && old_text == get_text_with_indentation(new_tree, new);
        old_tree.size(old) == new_tree.size(new)
            && old_tree.subtree(old).zip(new_tree.subtree(new)).all(|(old, new)| {
                let kind = old_tree.kind(old);
                kind == new_tree.kind(new)
                    && old_tree.size(old) == new_tree.size(new)
                    && (has_same_text || !signature.is_token(kind) || old_tree.text(old) == new_tree.text(new))
            })
    }

    /// Returns `all_items` without the prefix and the suffix that match `actual`, unless that removes all edits.
    fn trim_equal_items<'i>(&self, all_items: &'i [Item], mut actual: &[Term]) -> &'i [Item] {
        let edited = self.edited;
        let are_equal = |expected: &[Term], actual: &[Term]| {
            let is_equal = |(&expected, &actual)| edited.terms().equal_across(expected, &self.output, actual);
            !expected.is_empty() && expected.iter().zip(actual).all(is_equal)
        };
        let mut items = all_items;
        while let Some((item, remaining_items)) = items.split_first()
            && let expected = edited.get_item_terms(item)
            && let Some((prefix, remaining)) = actual.split_at_checked(expected.len())
            && are_equal(expected, prefix)
        {
            items = remaining_items;
            actual = remaining;
        }
        while let Some((item, remaining_items)) = items.split_last()
            && let expected = edited.get_item_terms(item)
            && let Some(suffix_start) = actual.len().checked_sub(expected.len())
            && are_equal(expected, &actual[suffix_start..])
        {
            items = remaining_items;
            actual = &actual[..suffix_start];
        }
        if find_edits_in(edited, items, None).is_empty() { all_items } else { items }
    }

    fn describe_difference(&self, expected: Term, actual: Term) -> ParseDifference {
        if self.output.kind(actual) == Kind::OPAQUE {
            return ParseDifference::SyntaxError;
        }
        let describe_term = |terms: &Terms, term: Term| {
            let kind = terms.signature().name(terms.kind(term));
            terms.text(term).map_or_else(|| kind.to_owned(), |text| format!("{kind}({})", format_snippet(text)))
        };
        ParseDifference::Node {
            actual: describe_term(&self.output, actual),
            expected: describe_term(self.edited.terms(), expected),
        }
    }

    /// Records a mismatch of `expected`, for which the edit around it and the edits in `items` can be responsible.
    fn report_mismatch(&mut self, expected: TracedTerm, items: &[Item], difference: ParseDifference) {
        let edited = self.edited;
        let is_source_file = edited.get_kind(expected.term) == Kind::FILE && edited.get_author(expected.term).is_none();
        let enclosing_edit = expected.trace.edit.filter(|_| !is_source_file);
        self.mismatches
            .push(RoundTripMismatch { candidate_edits: find_edits_in(edited, items, enclosing_edit), difference });
    }
}

/// Returns the text of `node` from the start of its line, or `None` if other code precedes it on that line.
fn get_text_with_indentation(tree: &Tree, node: NodeId) -> Option<&[u8]> {
    let start = skip_blanks_back(tree.source(), tree.span(node).start);
    let starts_line = start == 0 || tree.source()[start as usize - 1] == b'\n';
    starts_line.then(|| &tree.source()[Span::new(start, tree.span(node).end)])
}

/// Returns the sorted indices of `enclosing_edit` and of the edits inside `items`.
pub fn find_edits_in(edited: &EditedTree, items: &[Item], enclosing_edit: Option<usize>) -> Vec<usize> {
    let mut edits = Vec::from_iter(enclosing_edit);
    let mut stack = items.to_vec();
    while let Some(item) = stack.pop() {
        match item {
            Item::Term(term) if term.source().is_some() => {}
            Item::Term(term) => stack.extend_from_slice(&edited.get_items(term)),
            Item::AppliedEdit(index) => {
                edits.push(edited.applied_edits[index].edit);
                stack.extend_from_slice(&edited.applied_edits[index].items);
            }
        }
    }
    edits.sort_unstable();
    edits.dedup();
    edits
}
