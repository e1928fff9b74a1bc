//! Refuses an edit after which a line exceeds the maximum line length once its macros are expanded.

use rwc_matcher::Document;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::Refusal;
use rwc_matcher::term::{NodeId, Span, Tree};

use super::macro_uses::{check_macro_uses, get_spelling};
use crate::languages::fortran::Format;
use crate::languages::fortran::parser::prescan::line::{Class, Lines};
use crate::languages::fortran::preprocessing::get_visible_macros;
use crate::preprocessor::macros::measure_growth;
use crate::validate::{EditCheck, Enforcement, OutputContext};
use rwc_matcher::text::find_line_start;

pub struct MacroLineOverflow;

impl EditCheck for MacroLineOverflow {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::Always
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let tree = context.new.tree();
        check_macro_uses(context, |usage| {
            let origin = usage.origin?;
            let is_new_overflow = is_line_too_long(context.new, usage.node) && !is_line_too_long(context.old, origin);
            is_new_overflow.then(|| Violation::MacroLineOverflow {
                macro_name: get_spelling(tree, usage.name),
                line: context.get_old_line(origin),
                line_length: Format::from(tree.dialect()).line_length,
            })
        })
    }
}

/// Whether the line on which `node` starts is too long after its macros are expanded.
fn is_line_too_long(document: &Document, node: NodeId) -> bool {
    let tree = document.tree();
    let format = Format::from(tree.dialect());
    let Some(line) = find_code_line(tree, format, node) else { return false };
    let is_near_line = |&other: &NodeId| tree.span(other).overlaps(line) || tree.span(other).is_empty();
    let earlier_nodes = (0..node.0).rev().map(NodeId).take_while(is_near_line);
    let later_nodes = (node.0..=tree.root().0).map(NodeId).take_while(is_near_line);
    let is_in_line = |other: NodeId| line.contains(tree.span(other));
    let is_outermost = |&other: &NodeId| is_in_line(other) && !tree.parent(other).is_some_and(is_in_line);
    let outermost_nodes = earlier_nodes.chain(later_nodes).filter(is_outermost);
    let growths = outermost_nodes.filter_map(|other| get_visible_macros(document, other)).map(measure_growth);
    growths.fold(line.len() as i64, i64::saturating_add) > format.line_length as i64
}

/// The line on which `node` starts, without its trailing comment and blanks.
fn find_code_line(tree: &Tree, format: Format, node: NodeId) -> Option<Span> {
    let start = find_line_start(tree.source(), tree.span(node).start);
    let Class::Code(fields) = Lines::from(tree.source(), format, start as usize).next()?.class else { return None };
    let comment = tree.trivia_in(fields.code).iter().find(|trivia| trivia.kind.is_comment());
    let end = comment.map_or(fields.code.end, |comment| comment.span.start);
    let length = tree.source()[Span::new(start, end)].trim_ascii_end().len();
    Some(Span::new(start, start + length as u32))
}
