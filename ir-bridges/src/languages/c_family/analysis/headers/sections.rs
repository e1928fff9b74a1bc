//! The top-level items of an indexed file, parsed on demand. They are cached with the file's index.

use std::sync::{Arc, Mutex, OnceLock};

use bstr::ByteSlice;
use rustc_hash::FxHashMap;
use rwc_matcher::term::{Dialect, Kind, NodeId, Span, Text, Tree, TreeBuilder};
use rwc_matcher::{Analysis, Document};

use crate::analysis::scopes::Namespace;
use crate::analysis::types::Code;
use crate::languages::c_family::front_end::parse_standalone;
use crate::languages::c_family::preprocessing::CFamily;
use crate::preprocessor::{HeaderIndex, Location};

/// Some top-level items, parsed on their own.
pub struct Section {
    pub tree: Tree,
    /// The offset of the tree's text in the file.
    pub start: u32,
    /// The node that declares the name at each location, cached for all files that include this one.
    pub declarers: Mutex<FxHashMap<(Location, Namespace), Option<Code>>>,
}

#[derive(Default)]
struct SectionCache {
    spans: OnceLock<Vec<Span>>,
    by_start: Mutex<FxHashMap<u32, Option<Arc<Section>>>>,
}

struct TopLevelItems(Vec<NodeId>);

impl Analysis for TopLevelItems {
    fn compute(document: &Document) -> TopLevelItems {
        let tree = document.tree();
        TopLevelItems(tree.children(tree.root()).into_vec())
    }
}

/// The section of `file` that contains `offset`. `document` is that of `file`, if the caller has one.
pub fn find_section(file: &HeaderIndex, offset: u32, document: Option<&Document>) -> Option<Arc<Section>> {
    let front_end = CFamily::from_name(file.language.get_name()).get_front_end();
    let cache = file.extensions.get::<SectionCache>();
    let spans = cache.spans.get_or_init(|| front_end.sections(file.get_text()));
    let span = *spans.get(spans.partition_point(|span| span.end <= offset))?;
    let create_section = || {
        let copy = document.and_then(|document| copy_section(document, span));
        let tree = copy.or_else(|| parse_standalone(front_end, &file.get_text()[span]))?;
        Some(Arc::new(Section { tree, start: span.start, declarers: Mutex::default() }))
    };
    cache.by_start.lock().ok()?.entry(span.start).or_insert_with(create_section).clone()
}

/// Returns `None` if `document` has not parsed the section `span`, or if a declared pragma may have changed its items.
fn copy_section(document: &Document, span: Span) -> Option<Tree> {
    let tree = document.tree();
    let text = &tree.source()[span];
    let is_section = tree.dialect() == Dialect::default() && tree.sections().binary_search(&span).is_ok();
    if !is_section || text.contains_str("pragma") || text.contains_str("_Pragma") {
        return None;
    }
    let mut builder = TreeBuilder::default();
    builder.append_section(tree, &document.analysis::<TopLevelItems>().0, span, 0);
    let copy = builder.finish(Text::new(text.to_vec()), Dialect::default());
    let is_parsed = copy.children(copy.root()).iter().all(|&item| copy.kind(item) != Kind::SKIPPED);
    is_parsed.then_some(copy)
}
