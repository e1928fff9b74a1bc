//! Reuses the source text of siblings that a result contains, so that their formatting and comments are preserved.

use rwc_matcher::edit::NodeRange;
use rwc_matcher::term::{Category, Flags, Kind, NodeId, Term};

use super::output_token::{Content, ReusedSource};
use super::parentheses::Slot;
use super::renderer::Renderer;
use crate::print::Position;
use crate::print::apply::Item;
use crate::print::regions::{ReprintMode, ReprintRegion, find_nested_regions, get_outer_span, has_exact_span};

impl Renderer<'_, '_> {
    /// Returns the length of the longest prefix of `items` that can be copied from the source as one text.
    /// `groups` has the group number of each of their terms, and `start` is the position of the first term.
    pub fn count_reusable_items<'i>(
        &self,
        items: impl Iterator<Item = &'i Item>,
        groups: &[usize],
        start: Position,
        region: Option<&ReprintRegion>,
    ) -> usize {
        let edited = self.edited;
        let tree = edited.tree();
        let mut sequence: Option<NodeRange> = None;
        let mut reusable_count = 0;
        let mut term_count = 0;
        for (item_index, item) in items.enumerate() {
            let Some(range) = edited.get_source_range(*item).filter(|range| range.first != tree.root()) else { break };
            let terms = edited.get_item_terms(item);
            let position = Position { index: start.index + term_count, ..start };
            let needs_parentheses = matches!(*item, Item::Term(term) if self.needs_parentheses(term, position, region));
            let extends_sequence = sequence.map_or(!terms.is_empty(), |sequence| {
                tree.next_sibling(sequence.last) == Some(range.first)
                    && groups.get(term_count) == groups.first()
                    && !needs_parentheses
                    && self.has_same_separator(sequence.first, start.parent)
            });
            if !extends_sequence || !self.can_reuse_text(range, terms, position, region) {
                break;
            }
            let extended = NodeRange { first: sequence.unwrap_or(range).first, last: range.last };
            sequence = Some(extended);
            term_count += terms.len();
            if !terms.is_empty() && has_exact_span(tree, extended) {
                reusable_count = item_index + 1;
            }
            if needs_parentheses || tree.flags(extended.first).contains(Flags::JOINED) {
                break;
            }
        }
        reusable_count
    }

    /// Returns whether the text of `range` can represent `terms` at `position`.
    fn can_reuse_text(
        &self,
        range: NodeRange,
        terms: &[Term],
        position: Position,
        region: Option<&ReprintRegion>,
    ) -> bool {
        let edited = self.edited;
        let tree = edited.tree();
        let is_respelled = region.is_some_and(|region| {
            region.mode == ReprintMode::Respell && (region.range == Some(range) || !has_exact_span(tree, range))
        });
        let loses_terminator = edited.notation.omits_terminator(edited.document, position)
            && tree.source()[tree.span(range.last)].ends_with(b";");
        let is_absent = tree.kind(range.first) == Kind::NONE
            || (tree.span(range.first).is_empty() && edited.is_line_oriented())
            || terms.iter().any(|&term| edited.is_absent(term));
        // Inside new braces, the old statement must be a token of its own, so that its trailing comment can follow it.
        let gains_siblings = terms.len() > 1
            && terms.contains(&range.first.into())
            && tree.parent(range.first).is_some_and(|parent| tree.kind(parent) == Kind::BODY)
            && edited.get_kind(position.parent) == Kind::BLOCK;
        !(is_respelled || loses_terminator || is_absent || gains_siblings)
    }

    /// Returns whether the source separates `node` from its siblings as `new_parent` separates its children.
    fn has_same_separator(&self, node: NodeId, new_parent: Term) -> bool {
        let edited = self.edited;
        edited.tree().parent(node).map(Term::from).is_some_and(|old_parent| {
            edited.get_kind(old_parent) != Kind::KEY
                && edited.tree().index_in_parent(node) >= edited.count_slots(old_parent)
                && edited.get_separator(old_parent) == edited.get_separator(new_parent)
        })
    }

    /// Appends one token for `items`, which `count_reusable_items` has accepted.
    pub fn push_reused_source(&mut self, items: &[Item], slot: Slot) {
        let edited = self.edited;
        let tree = edited.tree();
        let (Some(first), Some(last)) =
            (edited.get_source_range(items[0]), edited.get_source_range(items[items.len() - 1]))
        else {
            return;
        };
        let range = NodeRange { first: first.first, last: last.last };
        let is_parenthesized = slot.is_parenthesized && range.first == range.last;
        let adds_parentheses = !is_parenthesized
            && matches!(*items, [Item::Term(term)] if self.needs_parentheses(term, slot.position, slot.region));
        let mut regions = find_nested_regions(edited, items, range, slot.position);
        for region in regions.iter_mut().filter(|region| region.range == Some(range)) {
            region.is_parenthesized |= is_parenthesized || adds_parentheses;
        }
        let span = if is_parenthesized { range.span(tree) } else { get_outer_span(tree, range) };
        let is_statement = edited.get_category(tree.kind(range.first)) == Category::Statement;
        let content = Content::Reused(Box::new(ReusedSource { range, span, regions, is_statement }));

        let added_depth = u32::from(edited.is_line_delimited_block(range.first.into()));
        self.spacing.before_directive |= self.starts_with_directive(range.first);
        self.statement_depth += added_depth;
        if adds_parentheses {
            self.render_parenthesized(|renderer| renderer.push_content(content));
        } else {
            self.push_content(content);
        }
        self.statement_depth -= added_depth;
        self.spacing.after_directive |= self.ends_with_directive(range.last);
        if is_statement && edited.notation.lacks_terminator(edited.document, range.last) && !self.ends_with_block(items)
        {
            self.push_punctuation(b";");
        }
    }

    fn starts_with_directive(&self, node: NodeId) -> bool {
        let tree = self.edited.tree();
        // A body without braces starts with its first statement.
        let node = tree.child(node, 0).filter(|_| tree.kind(node) == Kind::BODY).unwrap_or(node);
        let is_pragma_operator = || tree.source()[tree.span(node)].starts_with(b"_");
        self.edited.is_directive(node.into()) || (tree.kind(node) == Kind::ANNOTATED && !is_pragma_operator())
    }

    fn ends_with_directive(&self, node: NodeId) -> bool {
        self.edited.is_directive(node.into()) || self.edited.has_end_directive(node.into(), node)
    }

    fn ends_with_block(&self, items: &[Item]) -> bool {
        let edited = self.edited;
        let get_last_child =
            |&term: &Term| edited.terms().children(term).into_iter().rfind(|&it| !edited.is_absent(it));
        let rightmost_path = std::iter::successors(edited.flatten_items(items).last().copied(), get_last_child);
        let mut kinds = rightmost_path.map(|term| edited.get_kind(term));
        kinds.find(|&kind| matches!(kind, Kind::BLOCK | Kind::STATEMENT)) == Some(Kind::BLOCK)
    }
}
