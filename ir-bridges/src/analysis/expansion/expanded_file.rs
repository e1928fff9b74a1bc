//! Builds and caches the expanded forms of a file.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use rwc_matcher::assumptions::correct_assumptions;
use rwc_matcher::bridge::parse_in_dialect;
use rwc_matcher::term::{NodeId, Span, Tree};
use rwc_matcher::{Analysis, AnalysisCache, Document};

use super::Expandable;
use crate::analysis::types::{Known, Unknown};
use crate::preprocessor::HostLanguage;
use crate::preprocessor::expand::{
    ExpandedUse, MappedText, Origin, SourceMap, UnexpandedUse, expand_text, has_includes, has_macro_uses,
    inline_includes, join_expansions,
};

/// The parse of one expanded text.
pub struct ExpandedFile {
    pub tree: Tree,
    pub map: SourceMap,
    analyses: AnalysisCache,
    /// The expanded code of the source nodes that were asked about.
    pub regions: RefCell<FxHashMap<NodeId, Rc<[NodeId]>>>,
}

impl ExpandedFile {
    fn parse<L: Expandable>(source: &Document, MappedText { text, map }: MappedText) -> Known<ExpandedFile> {
        let tree = parse_in_dialect(source.syntax, Arc::new(text), source.tree().dialect())
            .map_err(|error| Unknown(format!("the file cannot be parsed after its macros are expanded: {error}")))?;
        let mut file = ExpandedFile { tree, map, analyses: create_analyses(), regions: RefCell::default() };
        let document = file.open(source);
        let is_wrong = |assumption| L::is_assumption_wrong(&document, assumption);
        if let Some(corrected) = correct_assumptions(source.syntax, &file.tree, is_wrong, |_| None) {
            file.tree = corrected;
            file.analyses = create_analyses();
        }
        Ok(file)
    }

    pub fn open<'f>(&'f self, source: &Document<'f>) -> Document<'f> {
        Document::new(source.path, source.syntax, &self.tree)
            .within(source.project)
            .with_analyses(self.analyses.clone())
    }
}

/// The analyses of an expanded file, which is never expanded again.
fn create_analyses() -> AnalysisCache {
    let analyses = AnalysisCache::default();
    analyses.insert(Rc::new(ExpansionCache { is_expanded: true, ..ExpansionCache::default() }));
    analyses
}

/// All macro uses and includes of a file. The public spans refer to the source.
pub struct Expansions {
    language: &'static dyn HostLanguage,
    /// The source with its includes, to which the spans of `uses` refer.
    inlined: MappedText,
    uses: Vec<ExpandedUse>,
    /// The uses with several expansions, and the number of those.
    pub ambiguous_uses: Vec<(Span, usize)>,
    pub unexpanded_uses: Vec<UnexpandedUse>,
    /// The tokens that are stringified or pasted, in order.
    pub verbatim_spans: Vec<Span>,
    /// Indexed by alternative.
    files: Vec<OnceCell<Known<ExpandedFile>>>,
}

impl Expansions {
    /// Returns `None` if the top-level item around `node` has no macro use and no include.
    pub fn find<L: Expandable>(document: &Document, node: NodeId) -> Option<Known<Rc<Expansions>>> {
        let cache = document.analysis::<ExpansionCache>();
        if cache.is_expanded {
            return None;
        }
        let language = L::get_host_language(document)?;
        let item = get_item(document, node);
        let search =
            || has_includes(language, document, item) || has_macro_uses(language, document, document.tree().span(item));
        let has_hidden_code = *cache.items.borrow_mut().entry(item).or_insert_with(search);
        let expand = || Expansions::new::<L>(language, document).map(Rc::new);
        has_hidden_code.then(|| cache.expansions.get_or_init(expand).clone())
    }

    fn new<L: Expandable>(language: &'static dyn HostLanguage, source: &Document) -> Known<Expansions> {
        let (inlined, mut unexpanded_uses) = inline_includes(language, source);
        let whole_text = Span::from(0..inlined.text.len());
        let found_uses = if inlined.text == source.tree().source() {
            expand_text(language, source, whole_text)
        } else {
            // An included file may define macros, and use those that are defined at its include line.
            let file =
                ExpandedFile::parse::<L>(source, MappedText { text: inlined.text.clone(), map: SourceMap::default() })?;
            expand_text(language, &file.open(source), whole_text)
        };
        let map = &inlined.map;
        let mut uses = Vec::new();
        for found in found_uses {
            match found {
                Ok(expanded) => uses.push(expanded),
                Err(failure) => {
                    unexpanded_uses.push(UnexpandedUse { span: map.get_source_span(failure.span), ..failure })
                }
            }
        }
        let ambiguous = uses.iter().filter(|macro_use| macro_use.count_alternatives() > 1);
        let ambiguous_uses: Vec<_> =
            ambiguous.map(|macro_use| (map.get_source_span(macro_use.span), macro_use.count_alternatives())).collect();
        let verbatim = uses.iter().flat_map(|macro_use| &macro_use.verbatim_spans);
        let verbatim = verbatim.filter(|span| matches!(map.get_origin(span.start), Origin::Source(_)));
        let mut verbatim_spans: Vec<_> = verbatim.map(|&span| map.get_source_span(span)).collect();
        verbatim_spans.sort_unstable();
        let file_count = ambiguous_uses.iter().map(|&(_, count)| count).max().unwrap_or(1);
        let files = (0..file_count).map(|_| OnceCell::new()).collect();
        Ok(Expansions { language, inlined, uses, ambiguous_uses, unexpanded_uses, verbatim_spans, files })
    }

    /// The number of expanded files that differ in the top-level item around `node`.
    pub fn count_alternatives(&self, source: &Document, node: NodeId) -> usize {
        let item = source.tree().span(get_item(source, node));
        let first_index = self.ambiguous_uses.partition_point(|(span, _)| span.end <= item.start);
        let in_item = self.ambiguous_uses[first_index..].iter().take_while(|(span, _)| span.start < item.end);
        in_item.map(|&(_, count)| count).max().unwrap_or(1)
    }

    pub fn get_file<L: Expandable>(&self, source: &Document, alternative: usize) -> Known<&ExpandedFile> {
        let parse = || {
            let MappedText { text, map } = &self.inlined;
            ExpandedFile::parse::<L>(source, join_expansions(self.language, text, map, &self.uses, alternative))
        };
        self.files[alternative].get_or_init(parse).as_ref().map_err(Unknown::clone)
    }
}

#[derive(Default)]
struct ExpansionCache {
    is_expanded: bool,
    /// Whether each top-level item that was asked about has a macro use or an include.
    items: RefCell<FxHashMap<NodeId, bool>>,
    expansions: OnceCell<Known<Rc<Expansions>>>,
}

impl Analysis for ExpansionCache {
    fn compute(_: &Document) -> ExpansionCache {
        ExpansionCache::default()
    }
}

/// The children of the root, in order.
struct Items(Vec<NodeId>);

impl Analysis for Items {
    fn compute(document: &Document) -> Items {
        Items(document.tree().children(document.tree().root()).into_vec())
    }
}

/// The top-level item that contains `node`, or the root for the root.
pub fn get_item(document: &Document, node: NodeId) -> NodeId {
    let items = &document.analysis::<Items>().0;
    items.get(items.partition_point(|&item| item < node)).copied().unwrap_or(node)
}
