//! Converts the terms of one region to a sequence of output tokens.
//!
//! The text of a term comes from the first of these that applies:
//!
//! 1. The source, if the term is a source node (`reuse`).
//! 2. The grammar of a declared pragma (`declared_pragmas`), or a spelling that the language computes (`terms`).
//! 3. The rule's fragment that generated the term (`fragment`).
//! 4. The language's template for the term's kind (`template`).

mod declared_pragmas;
mod fragment;
mod fragment_comments;
mod lists;
mod output_token;
mod parentheses;
mod preserved_style;
mod renderer;
mod reuse;
mod sentinels;
mod template;
mod terms;

use lists::List;
pub use output_token::{Comment, Content, OutputToken, RenderedTokens, ReusedSource, SentinelSource, Spacing, Token};
use preserved_style::PreservedStyle;
pub use renderer::RenderContext;
use renderer::Renderer;

use super::apply::EditedTree;
use super::regions::{ReprintMode, ReprintRegion};

pub fn render_region<'a>(
    edited: &EditedTree<'_, 'a>,
    region: &ReprintRegion,
    context: RenderContext,
) -> RenderedTokens<'a> {
    let mut renderer = Renderer::new(edited, context);
    if region.mode == ReprintMode::PragmaHeader {
        renderer.render_pragma_header(edited.flatten_items(&region.items)[0]);
        return renderer.finish();
    }
    if let (Some(range), Some(edit)) = (region.range, region.edit) {
        renderer.style = PreservedStyle::collect(edited, range, edit);
    }
    let list = List {
        is_parenthesized: &|_| region.is_parenthesized,
        region: Some(region),
        ..List::new(&region.items, region.position)
    };
    renderer.render_list(&list, &mut |renderer, _| renderer.render_separator(region.position.parent, 0));
    if region.range.is_some_and(|range| edited.notation.lacks_terminator(edited.document, range.last)) {
        renderer.remove_terminator();
    }
    renderer.finish()
}
