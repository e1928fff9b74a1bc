//! Maps nodes between the source and one of its expanded forms.

use std::rc::Rc;

use rwc_matcher::Document;
use rwc_matcher::term::{Kind, NodeId, Span, Tree};

use super::expanded_file::{ExpandedFile, Expansions};
use super::node_index::NodeIndex;
use super::{Expandable, Region};
use crate::analysis::types::{Known, unknown};
use crate::kinds::WORD;
use crate::preprocessor::expand::Origin;

/// The code of a file in one configuration. Unless a method says otherwise, a node is one of `document`.
pub struct View<'v, 'a> {
    pub source: &'v Document<'a>,
    pub document: &'v Document<'a>,
    /// `None` if `document` is the source.
    pub(super) expansion: Option<(&'v Expansions, &'v ExpandedFile)>,
}

/// Applies `query` to each view of the top-level item around the source node `node`.
pub fn query_views<L: Expandable, T>(
    source: &Document,
    node: NodeId,
    mut query: impl FnMut(&View) -> Known<T>,
) -> Vec<Known<T>> {
    let expansions = match Expansions::find::<L>(source, node) {
        None => return vec![query(&View::of_source(source))],
        Some(Err(reason)) => return vec![Err(reason)],
        Some(Ok(expansions)) => expansions,
    };
    let query_alternative = |alternative| {
        let file = expansions.get_file::<L>(source, alternative)?;
        query(&View { source, document: &file.open(source), expansion: Some((&expansions, file)) })
    };
    (0..expansions.count_alternatives(source, node)).map(query_alternative).collect()
}

/// One view in which `query` is true decides the answer, even if it is unknown in another.
pub fn is_true_in_any_view<L: Expandable>(
    source: &Document,
    node: NodeId,
    query: impl FnMut(&View) -> Known<bool>,
) -> Known<bool> {
    let answers = query_views::<L, _>(source, node, query);
    if answers.iter().any(|answer| matches!(answer, Ok(true))) {
        return Ok(true);
    }
    answers.into_iter().find(Result::is_err).unwrap_or(Ok(false))
}

/// Whether a macro stringifies or pastes a token of the source node `node`.
pub fn is_verbatim<L: Expandable>(source: &Document, node: NodeId) -> Known<bool> {
    let Some(expansions) = Expansions::find::<L>(source, node).transpose()? else { return Ok(false) };
    let span = source.tree().span(node);
    let index = expansions.verbatim_spans.partition_point(|token| token.end <= span.start);
    if expansions.verbatim_spans.get(index).is_some_and(|token| token.overlaps(span)) {
        return Ok(true);
    }
    let enclosing_use = expansions.unexpanded_uses.iter().find(|other| other.span.contains(span) && other.span != span);
    enclosing_use.map_or(Ok(false), |macro_use| unknown(&macro_use.reason))
}

impl<'v, 'a> View<'v, 'a> {
    /// The source as it is written.
    pub fn of_source(source: &'v Document<'a>) -> View<'v, 'a> {
        View { source, document: source, expansion: None }
    }

    pub fn get_tree(&self) -> &'a Tree {
        self.document.tree()
    }

    pub fn is_expanded(&self) -> bool {
        self.expansion.is_some()
    }

    /// The code that the source nodes `code` expand to.
    pub fn map_code(&self, code: &[NodeId]) -> Region {
        let Some((_, file)) = self.expansion else { return Region::new(self.get_tree(), code.iter().copied()) };
        Region::new(self.get_tree(), code.iter().flat_map(|&node| self.list_roots(file, node).to_vec()))
    }

    fn list_roots(&self, file: &ExpandedFile, source_node: NodeId) -> Rc<[NodeId]> {
        if source_node == self.source.tree().root() {
            return Rc::new([file.tree.root()]);
        }
        let find_roots = || {
            let index = self.document.analysis::<NodeIndex>();
            let spans = file.map.list_expanded_spans(self.source.tree().span(source_node));
            spans.into_iter().flat_map(|span| index.list_roots(&file.tree, span)).collect()
        };
        file.regions.borrow_mut().entry(source_node).or_insert_with(find_roots).clone()
    }

    /// The copy of the source node `node`, or else the token that is nearest to its start.
    pub fn map_position(&self, node: NodeId) -> NodeId {
        let Some((_, file)) = self.expansion else { return node };
        let offset = file.map.find_expanded_offset(self.source.tree().span(node).start);
        let index = self.document.analysis::<NodeIndex>();
        let has_same_kind = |&&other: &&NodeId| file.tree.kind(other) == self.source.tree().kind(node);
        let copy = index.list_starting_at(&file.tree, offset).iter().rfind(has_same_kind);
        copy.copied().unwrap_or_else(|| index.find_nearest(&file.tree, offset))
    }

    /// The source node of which `node` is a copy. Returns `None` for hidden code.
    pub fn find_source_node(&self, node: NodeId) -> Option<NodeId> {
        let Some((_, file)) = self.expansion else { return Some(node) };
        let Origin::Source(offset) = file.map.get_origin(file.tree.span(node).start) else { return None };
        let tree = self.source.tree();
        let index = self.source.analysis::<NodeIndex>();
        let is_copy = |&&other: &&NodeId| {
            let is_same_token = tree.size(other) > 1 || tree.text(other) == file.tree.text(node);
            tree.kind(other) == file.tree.kind(node) && is_same_token
        };
        index.list_starting_at(tree, offset).iter().rfind(is_copy).copied()
    }

    /// The source node of `node`, or else the name of the macro or the include line that produces it.
    pub fn get_source_site(&self, node: NodeId) -> NodeId {
        let Some((_, file)) = self.expansion else { return node };
        self.find_source_node(node).unwrap_or_else(|| {
            let tree = self.source.tree();
            let offset = file.map.get_origin(file.tree.span(node).start).get_offset();
            let site = self.source.analysis::<NodeIndex>().find_enclosing(tree, Span::new(offset, offset + 1));
            tree.parent(site).filter(|_| tree.kind(site) == WORD).unwrap_or(site)
        })
    }

    /// Whether `node` comes from a macro use that expands differently in another view.
    pub fn depends_on_configuration(&self, node: NodeId) -> bool {
        let Some((expansions, file)) = self.expansion else { return false };
        let offset = file.map.get_origin(file.tree.span(node).start).get_offset();
        let index = expansions.ambiguous_uses.partition_point(|(span, _)| span.end <= offset);
        expansions.ambiguous_uses.get(index).is_some_and(|(span, _)| span.start <= offset)
    }

    /// Fails if `region` contains a macro use or an include line that could not be expanded and may contain `name`.
    /// `None` stands for any name.
    pub fn require_expanded(&self, region: &Region, name: Option<&[u8]>) -> Known<()> {
        let Some((expansions, file)) = self.expansion else { return Ok(()) };
        let index = self.document.analysis::<NodeIndex>();
        let is_in_region = |site: Span| {
            let spans = file.map.list_expanded_spans(site);
            spans
                .iter()
                .any(|&span| region.contains(index.find_enclosing(&file.tree, Span::new(span.start, span.start + 1))))
        };
        let mut candidates = expansions.unexpanded_uses.iter();
        let found =
            candidates.find(|other| is_in_region(other.span) && name.is_none_or(|name| other.may_contain(name)));
        found.map_or(Ok(()), |macro_use| unknown(&macro_use.reason))
    }

    /// Like [`require_expanded`](Self::require_expanded), but also fails for a name that may be an unknown macro.
    pub fn require_visible<L: Expandable>(&self, region: &Region, name: Option<&[u8]>) -> Known<()> {
        self.require_expanded(region, name)?;
        L::find_unknown_macro(self.document, region).map_or(Ok(()), unknown)
    }

    /// Fails if `region` contains code that could not be parsed.
    pub fn require_parsed(&self, region: &Region) -> Known<()> {
        let has_unparsed_code = region.list_nodes().any(|node| self.get_tree().kind(node) == Kind::OPAQUE);
        if has_unparsed_code { unknown("it contains code that could not be parsed") } else { Ok(()) }
    }
}
