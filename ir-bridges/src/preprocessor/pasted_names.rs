//! Finds the identifiers that token pasting forms. No rule can replace them, since the source does not spell them.

use std::cell::RefCell;
use std::rc::Rc;

use bstr::ByteSlice;
use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::symbols::PastedName;
use rwc_matcher::term::{Kind, NodeId, Span};
use rwc_matcher::{Analysis, Document};

use super::expand::expand_text;
use super::lexing::is_word_byte;
use super::{Extent, HostLanguage, TranslationUnit};
use crate::kinds::MACRO_DEFINITION;

/// The offsets of the macro uses that form each canonical name.
pub type PastedNames = FxHashMap<Box<[u8]>, Vec<u32>>;

#[derive(Default)]
struct PasteCache {
    /// By top-level item, or by the root for the whole file.
    names: RefCell<FxHashMap<NodeId, Rc<PastedNames>>>,
    /// The words from which no definition with a paste can be reached.
    harmless_words: RefCell<FxHashSet<Box<[u8]>>>,
}

impl Analysis for PasteCache {
    fn compute(_: &Document) -> PasteCache {
        PasteCache::default()
    }
}

/// The first use of each name that is pasted in the parsed sections of `document`.
pub fn list_pasted_names(language: &'static dyn HostLanguage, document: &Document) -> Vec<PastedName> {
    let names = find_pasted_names(language, document, document.tree().root());
    names.iter().map(|(name, offsets)| PastedName { name: name[..].into(), offset: offsets[0] }).collect()
}

/// The names that are pasted in `item`, which is the root or one of its children.
pub fn find_pasted_names(language: &'static dyn HostLanguage, document: &Document, item: NodeId) -> Rc<PastedNames> {
    let cache = document.analysis::<PasteCache>();
    let mut entries = cache.names.borrow_mut();
    let collect_names = || {
        let tree = document.tree();
        let items = if item == tree.root() { tree.children(item).to_vec() } else { vec![item] };
        let mut names = PastedNames::default();
        for item in items.into_iter().filter(|&item| may_paste(language, document, &cache, item)) {
            add_pasted_names(language, document, tree.span(item), &mut names);
        }
        Rc::new(names)
    };
    entries.entry(item).or_insert_with(collect_names).clone()
}

fn add_pasted_names(language: &'static dyn HostLanguage, document: &Document, range: Span, names: &mut PastedNames) {
    for macro_use in expand_text(language, document, range).into_iter().flatten() {
        for name in &macro_use.pasted_names {
            let canonical =
                if language.has_case_insensitive_names() { name.to_ascii_lowercase() } else { name.to_vec() };
            names.entry(canonical.into()).or_default().push(macro_use.span.start);
        }
    }
}

/// Whether `item` names a macro that leads to a paste. This is much faster than expanding all its macros.
fn may_paste(language: &'static dyn HostLanguage, document: &Document, cache: &PasteCache, item: NodeId) -> bool {
    let tree = document.tree();
    if matches!(tree.kind(item), MACRO_DEFINITION | Kind::SKIPPED) {
        return false;
    }
    let unit = TranslationUnit::of(language, document, Extent::Project);
    let mut harmless_words = cache.harmless_words.borrow_mut();
    let mut visited = FxHashSet::<Box<[u8]>>::default();
    let mut pending = vec![&tree.source()[tree.span(item)]];
    while let Some(text) = pending.pop() {
        for word in text.split(|&byte| !is_word_byte(byte)).filter(|word| !word.is_empty()) {
            if harmless_words.contains(word) || !visited.insert(word.into()) {
                continue;
            }
            for directive in unit.list_directive_texts(word) {
                if ["##", "%:%:", "/**/"].iter().any(|operator| directive.contains_str(operator)) {
                    return true;
                }
                pending.push(directive);
            }
        }
    }
    harmless_words.extend(visited);
    false
}
