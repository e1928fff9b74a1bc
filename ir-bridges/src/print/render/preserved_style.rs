//! Preserves stylistic choices of the source: redundant parentheses, trailing commas and vertical lists.
//!
//! A result that regenerates the code which its pattern matched keeps these choices. If the pattern itself contains
//! the parentheses or the comma, the rule is about them, and its result decides.

use rwc_matcher::edit::NodeRange;
use rwc_matcher::ensure_sufficient_stack;
use rwc_matcher::term::{Category, Flags, Kind, NodeId, Span, Term, Tree};
use rwc_matcher::text::{get_indentation_at, starts_line};
use smallvec::SmallVec;

use crate::print::Position;
use crate::print::apply::{EditedTree, Item};
use crate::print::conditionals::has_directive;
use crate::print::lexer::lex_tokens;

/// Each rendered term is compared with all recorded nodes, so their number is limited. Patterns are smaller than this.
const MAX_PARENTHESIZED_NODES: usize = 32;

/// The style of those nodes of one region whose text is not reused.
#[derive(Default)]
pub struct PreservedStyle {
    parenthesized_nodes: SmallVec<[NodeId; 2]>,
    lists_with_trailing_comma: SmallVec<[NodeId; 2]>,
    pub has_multiline_empty_block: bool,
}

impl PreservedStyle {
    /// Collects the style of `range`, which `edit` replaces.
    pub fn collect(edited: &EditedTree, range: NodeRange, edit: usize) -> PreservedStyle {
        let tree = edited.tree();
        let is_source_style = |node: NodeId, has_style: &dyn Fn(&Tree, NodeId) -> bool| {
            let has_same_style =
                |pattern: &Tree| pattern.kinds().any(|(own, kind)| kind == tree.kind(node) && has_style(pattern, own));
            let mut patterns = edited.edits[edit].arms.iter().flat_map(|arm| &arm.pattern_fragments);
            has_style(tree, node) && !patterns.any(|pattern| has_same_style(pattern))
        };
        let is_parenthesized = |tree: &Tree, node| tree.flags(node).contains(Flags::PARENTHESISED);
        let has_comma = |tree: &Tree, node| has_trailing_comma(edited, tree, node);

        let mut style = PreservedStyle::default();
        let mut stack: SmallVec<[NodeId; 16]> = range.nodes(tree).collect();
        while let Some(node) = stack.pop()
            && style.parenthesized_nodes.len() < MAX_PARENTHESIZED_NODES
        {
            let is_empty_block = tree.kind(node) == Kind::BLOCK && tree.size(node) == 1;
            style.has_multiline_empty_block |= is_empty_block && tree.source()[tree.span(node)].contains(&b'\n');
            let is_inner = node != range.first;
            if edited.reuses_node(node) || (is_inner && edited.has_edit_at(node)) {
                continue;
            }
            stack.extend(tree.children_reversed(node));
            if is_source_style(node, &has_comma) {
                style.lists_with_trailing_comma.push(node);
            }
            if is_inner && is_source_style(node, &is_parenthesized) && !requires_parentheses(edited, node) {
                style.parenthesized_nodes.push(node);
            }
        }
        style
    }

    /// Returns whether `term` regenerates a parenthesized operand at a similar position. Each operand is used once.
    pub fn take_parentheses(&mut self, edited: &EditedTree, term: Term, position: Position) -> bool {
        let tree = edited.tree();
        let is_regenerated = |&old: &NodeId| {
            let Some(old_parent) = tree.parent(old) else { return false };
            let parent_kinds = [tree.kind(old_parent), edited.get_kind(position.parent)];
            let has_similar_parent = parent_kinds[0] == parent_kinds[1]
                || parent_kinds.iter().all(|&kind| edited.get_category(kind) == Category::Expression);
            let are_both_last =
                || tree.next_sibling(old).is_none() && edited.terms().children(position.parent).last() == Some(&term);
            has_similar_parent
                && (tree.index_in_parent(old) == position.index || are_both_last())
                && regenerates_node(edited, Item::Term(term), old)
        };
        let Some(index) = self.parenthesized_nodes.iter().position(is_regenerated) else { return false };
        self.parenthesized_nodes.swap_remove(index);
        true
    }

    /// Returns whether `term` is a copy of a list with a trailing comma, or a new list of the same kind as one.
    pub fn needs_trailing_comma(&self, edited: &EditedTree, term: Term) -> bool {
        let tree = edited.tree();
        match edited.get_original(term) {
            Some(old) => has_trailing_comma(edited, tree, old),
            None => self.lists_with_trailing_comma.iter().any(|&old| tree.kind(old) == edited.get_kind(term)),
        }
    }
}

/// Returns the indentation of `element` relative to its list, if the list is bracketed and has one element a line.
pub fn get_vertical_list_alignment(tree: &Tree, element: NodeId) -> Option<&[u8]> {
    let source = tree.source();
    let list = tree.span(tree.parent(element)?);
    let is_bracketed = || match source[list].last() {
        Some(b'}') => source[list].starts_with(b"{"),
        Some(b')') => !has_directive(tree, list),
        _ => false,
    };
    let neighborhood = [tree.previous_sibling(element), Some(element), tree.next_sibling(element)];
    let is_vertical = starts_line(source, list.end.saturating_sub(1))
        && is_bracketed()
        && neighborhood.into_iter().flatten().all(|node| starts_line(source, tree.outer_span(node).start));
    if !is_vertical {
        return None;
    }
    get_indentation_at(source, tree.span(element).start).strip_prefix(get_indentation_at(source, list.start))
}

fn requires_parentheses(edited: &EditedTree, node: NodeId) -> bool {
    let precedence = edited.notation.get_precedence(edited.document, node, node.into()).written;
    Position::of(edited.tree(), node).is_none_or(|position| {
        precedence < edited.notation.get_required_precedence(edited.document, node, position, node.into())
    })
}

fn has_trailing_comma(edited: &EditedTree, tree: &Tree, list: NodeId) -> bool {
    let end = tree.span(list).end;
    if tree.size(list) == 1 || !tree.source()[..end as usize].ends_with(b"}") {
        return false;
    }
    // Nodes are stored in postorder.
    let last_element = NodeId(list.0 - 1);
    let suffix = Span::new(tree.outer_span(last_element).end.min(end), end);
    lex_tokens(edited.notation, tree, suffix).any(|token| tree.source()[token] == *b",")
}

/// Returns whether `item` has the structure of the source node `old`, with the same reused descendants.
fn regenerates_node(edited: &EditedTree, item: Item, old: NodeId) -> bool {
    if edited.get_source_range(item) == Some(NodeRange::node(old)) {
        return true;
    }
    let Item::Term(term) = item else { return false };
    let terms = edited.terms();
    let has_same_head = terms.kind(term) == terms.kind(old.into()) && terms.text(term) == terms.text(old.into());
    if term.source().is_some() || edited.is_absent(term) || !has_same_head {
        return false;
    }
    let items = edited.get_items(term);
    let old_children = edited.tree().children(old);
    let regenerates_child = |(&item, &child)| ensure_sufficient_stack(|| regenerates_node(edited, item, child));
    items.len() == old_children.len() && items.iter().zip(&old_children).all(regenerates_child)
}
