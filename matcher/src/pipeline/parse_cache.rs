//! Parses the needed sections of a text. A file is often parsed several times, for more of its sections or for the next
//! stage, so a section that the previous tree contains is copied from there.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::section_parser::SectionParser;
use crate::language::bridge::Bridge;
use crate::language::parser::SyntaxError;
use crate::syntax::term::{Dialect, Kind, Mark, Span, Text, Tree, TreeBuilder};

#[derive(Default)]
pub struct ParseCache {
    tree: Rc<Tree>,
    /// For each section of `tree`, the range of its items, or `None` if it was skipped.
    items: Vec<Option<Range<Mark>>>,
}

pub struct SectionRequest {
    pub span: Span,
    /// A section that is not needed becomes one `SKIPPED` leaf.
    pub is_needed: bool,
}

/// Two sections with the same key have the same tree.
#[derive(PartialEq, Eq, Hash)]
struct SectionKey<'t> {
    text: &'t [u8],
    /// Only the first section can have a byte order mark.
    is_first: bool,
}

impl<'t> SectionKey<'t> {
    fn new(text: &'t [u8], span: Span) -> SectionKey<'t> {
        SectionKey { text: &text[span], is_first: span.start == 0 }
    }
}

impl ParseCache {
    pub fn split_sections(&self, bridge: &dyn Bridge, text: &Text, dialect: Dialect) -> Vec<Span> {
        if self.has_text(text) { self.tree.sections().to_vec() } else { bridge.sections(text, dialect) }
    }

    pub fn parse(
        &mut self,
        bridge: &dyn Bridge,
        parser: &dyn SectionParser,
        text: &Text,
        dialect: Dialect,
        requests: &[SectionRequest],
    ) -> Result<Rc<Tree>, SyntaxError> {
        let needed_flags = requests.iter().map(|request| request.is_needed);
        if self.has_text(text) && needed_flags.eq(self.items.iter().map(Option::is_some)) {
            return Ok(self.tree.clone());
        }
        let cached_sections = self.index_sections(dialect);
        let mut builder = TreeBuilder::default();
        builder.reserve(requests.iter().filter(|request| request.is_needed).map(|request| request.span.len()).sum());
        let mut items = Vec::with_capacity(requests.len());
        for &SectionRequest { span, is_needed } in requests {
            let start = builder.mark();
            if !is_needed {
                builder.leaf(Kind::SKIPPED, span);
            } else if let Some(&(cached_span, cached_items)) = cached_sections.get(&SectionKey::new(text, span)) {
                builder.append_part(&self.tree, cached_items.clone(), cached_span, span.start);
            } else {
                parser.parse_section(bridge, text, span, dialect, &mut builder)?;
            }
            items.push(is_needed.then(|| start..builder.mark()));
        }
        let sections = requests.iter().map(|request| request.span).collect();
        let tree = builder.finish(text.clone(), dialect).with_sections(sections);
        *self = ParseCache { tree: Rc::new(tree), items };
        Ok(self.tree.clone())
    }

    fn has_text(&self, text: &Text) -> bool {
        Arc::ptr_eq(&self.tree.shared_source(), text)
    }

    fn index_sections(&self, dialect: Dialect) -> FxHashMap<SectionKey<'_>, (Span, &Range<Mark>)> {
        if self.tree.dialect() != dialect {
            return FxHashMap::default();
        }
        let sections = self.tree.sections().iter().zip(&self.items);
        let parsed = sections.filter_map(|(&span, items)| Some((span, items.as_ref()?)));
        parsed.map(|(span, items)| (SectionKey::new(self.tree.source(), span), (span, items))).collect()
    }
}
