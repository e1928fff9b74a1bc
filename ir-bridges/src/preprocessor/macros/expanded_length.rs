//! Measures how much longer a text becomes when its macros are expanded, for languages that limit the line length.

use std::sync::Arc;

use rwc_matcher::ensure_sufficient_stack;
use rwc_matcher::term::{Kind, NodeId, Span, Tree};

use super::{Expansion, VisibleMacros};
use crate::kinds::CALL;

/// Further macros are counted as if they were not expanded. This bounds the time for exponentially large expansions.
const MAX_EXPANSIONS: u32 = 1000;

/// The number of bytes by which the longest full expansion of the node `macros.site` exceeds its text.
pub fn measure_growth(macros: VisibleMacros) -> i64 {
    let mut meter = GrowthMeter { macros, active_definitions: Vec::new(), expansion_count: 0 };
    meter.measure_node(Frame { tree: macros.document.tree(), definition: None, argument_lengths: &[] }, macros.site)
}

struct GrowthMeter<'d, 'a> {
    macros: VisibleMacros<'d, 'a>,
    /// A macro is not expanded inside its own expansion.
    active_definitions: Vec<*const Expansion>,
    expansion_count: u32,
}

/// The document, or the body of a macro with the lengths of its expanded arguments.
#[derive(Clone, Copy)]
struct Frame<'f> {
    tree: &'f Tree,
    definition: Option<&'f Expansion>,
    argument_lengths: &'f [i64],
}

impl GrowthMeter<'_, '_> {
    fn measure_node(&mut self, frame: Frame, node: NodeId) -> i64 {
        let tree = frame.tree;
        let get_length = |node| tree.span(node).len() as i64;
        let enclosing = frame.definition.filter(|_| tree.kind(node) == Kind::ATOM);
        if let Some(index) = enclosing.and_then(|definition| definition.find_parameter_index(node)) {
            return frame.argument_lengths.get(index).unwrap_or(&0) - get_length(node);
        }
        let children = tree.children(node);
        let growths: Vec<_> =
            children.iter().map(|&child| ensure_sufficient_stack(|| self.measure_node(frame, child))).collect();
        let mut definitions = self.macros.find_invoked_definitions(tree, node);
        definitions.retain(|definition| !self.active_definitions.contains(&Arc::as_ptr(definition)));
        if definitions.is_empty() || self.expansion_count >= MAX_EXPANSIONS {
            return growths.into_iter().fold(0, i64::saturating_add);
        }
        let lengths = children.iter().zip(growths).map(|(&child, growth)| growth.saturating_add(get_length(child)));
        let argument_lengths: Vec<_> = lengths.skip(CALL::ARGUMENTS_START).collect();
        let body_lengths = definitions.iter().map(|definition| self.measure_body(definition, &argument_lengths));
        body_lengths.fold(0, i64::max) - get_length(node)
    }

    /// The length of the fully expanded body of `definition`.
    fn measure_body(&mut self, definition: &Expansion, argument_lengths: &[i64]) -> i64 {
        let frame = Frame { tree: &definition.tree, definition: Some(definition), argument_lengths };
        let span = definition.body.iter().map(|&part| frame.tree.span(part)).reduce(Span::cover).unwrap_or_default();
        self.expansion_count += 1;
        self.active_definitions.push(definition);
        let growths = definition.body.iter().map(|&part| ensure_sufficient_stack(|| self.measure_node(frame, part)));
        let length = growths.fold(span.len() as i64, i64::saturating_add);
        self.active_definitions.pop();
        length
    }
}
