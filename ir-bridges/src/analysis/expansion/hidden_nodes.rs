//! Whether macro uses and include lines expand to whole nodes, and to which.

use rwc_matcher::term::{Category, Kind, NodeId, Span, Tree};

use super::View;
use super::expanded_file::ExpandedFile;
use super::node_index::NodeIndex;
use crate::analysis::types::{Known, unknown};
use crate::kinds::CALL;

impl View<'_, '_> {
    /// The nodes that the macro uses and include lines in the source node `code` expand to. An expansion that is only a
    /// part of a node, such as the heading of a loop, is represented by that node.
    pub fn list_hidden_nodes(&self, code: NodeId) -> Vec<NodeId> {
        let Some((_, file)) = self.expansion else { return Vec::new() };
        let index = self.document.analysis::<NodeIndex>();
        let code_span = self.source.tree().span(code);
        let mut sites: Vec<_> = file.map.list_hidden_spans(code_span).map(|(_, site)| site).collect();
        sites.dedup();
        let mut nodes = Vec::new();
        for site in sites {
            let site = Span::new(site.start.max(code_span.start), site.end.min(code_span.end));
            for span in file.map.list_expanded_spans(site) {
                let roots: Vec<_> = index.list_roots(&file.tree, span).collect();
                match covers_hidden_text(file, &roots, site) {
                    true => nodes.extend(roots),
                    false => nodes.push(index.find_enclosing(&file.tree, span)),
                }
            }
        }
        nodes
    }

    /// Whether any token of `node` comes from a macro's body or from an included file.
    pub fn has_hidden_text(&self, node: NodeId) -> bool {
        self.expansion.is_some_and(|(_, file)| file.map.has_hidden_text(file.tree.span(node)))
    }

    /// Fails if a macro in the source nodes `code` opens a construct that does not end there, or ends another one.
    pub fn require_complete_nodes(&self, code: &[NodeId]) -> Known<()> {
        let Some((_, file)) = self.expansion else { return Ok(()) };
        let spans = code.iter().map(|&node| self.source.tree().span(node));
        let Some(code_span) = spans.reduce(Span::cover) else { return Ok(()) };
        let index = self.document.analysis::<NodeIndex>();
        let expanded_spans = file.map.list_expanded_spans(code_span);
        let roots: Vec<_> = expanded_spans.into_iter().flat_map(|span| index.list_roots(&file.tree, span)).collect();
        if covers_hidden_text(file, &roots, code_span) {
            return Ok(());
        }
        unknown("a macro or an included file in it contains only a part of a statement")
    }

    /// Whether an operand in the source node `code` does not expand to one node: a macro use, or a macro's argument.
    pub fn is_regrouped(&self, code: NodeId) -> bool {
        let Some((_, file)) = self.expansion else { return false };
        let tree = self.source.tree();
        let signature = self.source.terms.signature();
        let is_operand = |&node: &NodeId| {
            let parent_kind = tree.parent(node).map_or(Kind::FILE, |parent| tree.kind(parent));
            match parent_kind {
                _ if signature.category(tree.kind(node)) != Category::Expression => false,
                CALL => tree.index_in_parent(node) >= CALL::ARGUMENTS_START,
                _ if signature.category(parent_kind) != Category::Expression => false,
                _ => node == code || matches!(tree.kind(node), Kind::ATOM | CALL),
            }
        };
        let index = self.document.analysis::<NodeIndex>();
        let is_one_node = |span: Span| {
            let roots: Vec<_> = index.list_roots(&file.tree, span).collect();
            let is_expression = |&root: &NodeId| signature.category(file.tree.kind(root)) == Category::Expression;
            !roots.iter().any(is_expression) || (roots.len() == 1 && is_covered(&file.tree, span, &roots))
        };
        let operands = tree.subtree(code).filter(is_operand);
        !operands.flat_map(|operand| file.map.list_expanded_spans(tree.span(operand))).all(is_one_node)
    }
}

/// Whether all text that comes from the hidden code in `source_span` belongs to one of `roots`.
fn covers_hidden_text(file: &ExpandedFile, roots: &[NodeId], source_span: Span) -> bool {
    file.map.list_hidden_spans(source_span).all(|(hidden, _)| is_covered(&file.tree, hidden, roots))
}

/// Whether `span` contains only `roots`, which are in order, and separators.
fn is_covered(tree: &Tree, span: Span, roots: &[NodeId]) -> bool {
    let preceding_count = roots.partition_point(|&root| tree.span(root).start <= span.start);
    let root_spans = roots[preceding_count.saturating_sub(1)..].iter().map(|&root| tree.span(root));
    let trivia = tree.trivia_in(span).iter().map(|trivia| trivia.span);
    let mut parts: Vec<_> = root_spans.take_while(|root| root.start < span.end).chain(trivia).collect();
    parts.sort_unstable();
    let mut offset = span.start;
    for part in parts.into_iter().chain([Span::empty(span.end)]) {
        let gap = &tree.source()[Span::new(offset.min(part.start), part.start)];
        if !gap.iter().all(|byte| byte.is_ascii_whitespace() || b"(),;".contains(byte)) {
            return false;
        }
        offset = offset.max(part.end);
    }
    true
}
