//! Renders sequences of siblings. Every term is rendered through a list, which may have a single element.

use rwc_matcher::ensure_sufficient_stack;
use rwc_matcher::term::{Kind, NodeId, Term};

use super::fragment_comments::Edge;
use super::parentheses::Slot;
use super::preserved_style::get_vertical_list_alignment;
use super::renderer::Renderer;
use crate::kinds::{PRAGMA, ROUTINE};
use crate::print::Position;
use crate::print::apply::Item;
use crate::print::regions::ReprintRegion;

/// The variadic children of a node, or the terms of a region. Indices count terms, not items.
pub struct List<'l> {
    pub items: &'l [Item],
    pub start: Position,
    /// A group number for each term. Only terms of one group are reused as one text. If it is empty, all terms can be.
    pub groups: &'l [usize],
    /// Returns whether the surrounding text already has parentheses around the term at an index.
    pub is_parenthesized: &'l dyn Fn(usize) -> bool,
    /// The region whose top-level terms these are.
    pub region: Option<&'l ReprintRegion>,
}

impl<'l> List<'l> {
    pub fn new(items: &'l [Item], start: Position) -> List<'l> {
        List { items, start, groups: &[], is_parenthesized: &|_| false, region: None }
    }

    fn get_slot(&self, index: usize) -> Slot<'l> {
        let position = Position { index: self.start.index + index, ..self.start };
        Slot { position, is_parenthesized: (self.is_parenthesized)(index), region: self.region }
    }
}

impl<'a> Renderer<'_, 'a> {
    /// Renders `list`, and calls `render_separator` with the index of each term that follows another.
    pub fn render_list(&mut self, list: &List, render_separator: &mut dyn FnMut(&mut Self, usize)) {
        let edited = self.edited;
        let parent = list.start.parent;
        let terms = edited.flatten_items(list.items);
        let are_statements = edited.is_statement_list(parent) && list.start.index >= edited.count_slots(parent);
        let is_nested = are_statements && edited.get_kind(parent) != Kind::BODY;
        let alignment = if are_statements || terms.len() < 2 { None } else { self.find_vertical_alignment(list) };
        let indent_level = self.indent_level;
        // The next item is at the top of the stack.
        let mut stack: Vec<Item> = list.items.iter().rev().copied().collect();
        let mut index = 0;
        let extended_block = self.find_extended_block(list);
        let outer_sentinel_source = self.sentinel_source;
        let mut unvisited_count = stack.len();
        while let Some(&item) = stack.last() {
            // The items above the unvisited ones are the result of the edit that was visited last.
            if let Some(block) = extended_block.filter(|_| stack.len() <= unvisited_count) {
                unvisited_count = stack.len() - 1;
                self.sentinel_source = Some(self.find_sentinel_source(block, item));
            }
            let groups = list.groups.get(index..).unwrap_or_default();
            let position = Position { index: list.start.index + index, ..list.start };
            let reused_count = self.count_reusable_items(stack.iter().rev(), groups, position, list.region);
            if let (0, Item::AppliedEdit(applied)) = (reused_count, item) {
                stack.pop();
                stack.extend(edited.applied_edits[applied].items.iter().rev());
                continue;
            }
            if index > 0 {
                render_separator(self, index);
                if let Some(alignment) = alignment.filter(|_| !self.spacing.has_line_break()) {
                    self.spacing.break_line(indent_level, alignment);
                }
                self.spacing.between_statements |= are_statements;
                self.separate_definitions(terms[index - 1], terms[index]);
            }
            self.spacing.between_statements |= is_nested;
            self.statement_depth += u32::from(is_nested);
            index += match reused_count {
                0 => self.render_next_terms(&mut stack, &terms[index..], list.get_slot(index)),
                _ => {
                    let items: Vec<_> = stack.drain(stack.len() - reused_count..).rev().collect();
                    self.render_reused_items(&items, &terms[index..], list.get_slot(index))
                }
            };
            self.statement_depth -= u32::from(is_nested);
            self.spacing.between_statements |= is_nested;
        }
        self.sentinel_source = outer_sentinel_source;
        if alignment.is_some() && list.region.is_none() {
            // The closing bracket of a vertical list gets its own line, without an empty line before it.
            self.spacing.line_breaks = 1;
            self.spacing.break_line(indent_level, b"");
        }
    }

    /// Renders variadic children with the language's default separator.
    pub fn render_default_list(&mut self, items: &[Item], start: Position) {
        let indent_level = self.get_next_indent_level();
        let mut render_separator = |renderer: &mut Self, _| renderer.render_separator(start.parent, indent_level);
        ensure_sufficient_stack(|| self.render_list(&List::new(items, start), &mut render_separator));
    }

    pub fn render_child(&mut self, item: Item, position: Position) {
        self.render_slot(&List::new(&[item], position));
    }

    /// Renders the only item of `list`, which is the child in a fixed slot.
    pub fn render_slot(&mut self, list: &List) {
        let edited = self.edited;
        let has_own_lines =
            edited.get_item_terms(&list.items[0]).iter().any(|&term| edited.is_line_delimited_block(term));
        self.spacing.between_statements |= has_own_lines;
        ensure_sufficient_stack(|| self.render_list(list, &mut |_, _| {}));
        self.spacing.between_statements |= has_own_lines;
        if edited.notation.omits_terminator(edited.document, list.start) {
            self.remove_terminator();
        }
    }

    /// Renders one or more of `terms` as tokens, pops them from `stack`, and returns their number.
    fn render_next_terms(&mut self, stack: &mut Vec<Item>, terms: &[Term], slot: Slot) -> usize {
        self.push_item_comments(terms[0], Edge::Start);
        let term_count = self.render_terms(terms, slot);
        self.push_item_comments(terms[term_count - 1], Edge::End);
        let mut remaining = term_count;
        while remaining > 0 {
            match stack.pop() {
                Some(Item::AppliedEdit(applied)) => stack.extend(self.edited.applied_edits[applied].items.iter().rev()),
                _ => remaining -= 1,
            }
        }
        term_count
    }

    /// Renders `items`, whose terms are a prefix of `terms`, as reused source text. Returns the number of their terms.
    fn render_reused_items(&mut self, items: &[Item], terms: &[Term], slot: Slot) -> usize {
        let term_count = items.iter().map(|item| self.edited.get_item_terms(item).len()).sum();
        // An edit inside reused text is a region of its own, which writes its comments.
        if let [Item::Term(_), ..] = items {
            self.push_item_comments(terms[0], Edge::Start);
        }
        self.push_reused_source(items, slot);
        if let [.., Item::Term(_)] = items {
            self.push_item_comments(terms[term_count - 1], Edge::End);
        }
        term_count
    }

    /// Returns the alignment of the elements, if they come from a source list that has one element on each line.
    fn find_vertical_alignment(&self, list: &List) -> Option<&'a [u8]> {
        let edited = self.edited;
        let tree = edited.tree();
        if let Some(region) = list.region {
            // The region starts at an element, so its base indentation includes the alignment.
            return get_vertical_list_alignment(tree, region.range?.first).map(|_| &[][..]);
        }
        let kind = edited.get_kind(list.start.parent);
        let has_same_parent_kind = |&node: &NodeId| tree.parent(node).is_some_and(|parent| tree.kind(parent) == kind);
        let mut source_nodes = list.items.iter().filter_map(|&item| Some(edited.get_source_range(item)?.first));
        get_vertical_list_alignment(tree, source_nodes.find(has_same_parent_kind)?)
    }

    /// Requests an empty line between `left` and `right` if one of them is the definition of a routine.
    fn separate_definitions(&mut self, left: Term, right: Term) {
        let edited = self.edited;
        let has_body = |term| edited.terms().children(term).last().is_some_and(|&body| !edited.is_absent(body));
        let is_definition = |term| edited.get_kind(term) == ROUTINE && has_body(term);
        let is_pragma = |term| matches!(edited.get_kind(term), Kind::STANDALONE | PRAGMA);
        let neighbors = [left, right];
        if self.spacing.line_breaks == 1
            && neighbors.into_iter().any(is_definition)
            && !neighbors.into_iter().any(is_pragma)
        {
            self.spacing.line_breaks = 2;
        }
    }
}
