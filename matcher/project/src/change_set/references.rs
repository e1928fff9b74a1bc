//! Finds the occurrences of some names in a file, before or after the run.

use aho_corasick::AhoCorasick;
use bstr::ByteSlice;
use rustc_hash::FxHashSet;
use rwc_matcher::Document;
use rwc_matcher::bridge::Bridge;
use rwc_matcher::diagnostics::Location;
use rwc_matcher::edit::{Patch, apply_patches};
use rwc_matcher::lines::{locate, with_line_feeds};
use rwc_matcher::symbols::{Name, NameReference, NameRole, SymbolScope};
use rwc_matcher::term::{Kind, Span, Text, TriviaKind};

use super::updates::map_to_source;
use crate::database::{Database, Source};

pub struct NameSet<'n> {
    names: FxHashSet<&'n [u8]>,
    automaton: AhoCorasick,
}

/// An occurrence of a name that can refer to a symbol of another file, or else the declaration of a private symbol.
pub struct Occurrence {
    pub name: Name,
    pub kind: Kind,
    pub reference: NameReference,
    /// The location in the file as it is before the run.
    pub location: Location,
    pub is_unparsed: bool,
}

impl<'n> NameSet<'n> {
    /// Returns `None` if the names exceed the size limit of the automaton.
    pub fn new(names: impl Iterator<Item = &'n [u8]>) -> Option<NameSet<'n>> {
        let names: FxHashSet<_> = names.collect();
        let automaton = AhoCorasick::new(&names).ok()?;
        Some(NameSet { names, automaton })
    }

    /// The first occurrence of each name in each role, in `source` after `patches`. Returns `None` if the file cannot be
    /// read, or contains one of the names and cannot be parsed.
    pub fn find_occurrences(&self, database: &Database, source: Source, patches: &[Patch]) -> Option<Vec<Occurrence>> {
        let old_text = with_line_feeds(&database.read_text(database.get_path(source)).ok()?);
        if patches.last().is_some_and(|patch| patch.span.end as usize > old_text.len()) {
            return None;
        }
        let new_text = if patches.is_empty() { old_text.clone() } else { Text::new(apply_patches(&old_text, patches)) };
        let may_contain_name = |bridge: &dyn Bridge, searchable: &[u8]| match bridge.names_stand_apart() {
            true => self.find_words(searchable).next().is_some(),
            false => self.automaton.is_match(searchable),
        };
        let collect = |bridge: &dyn Bridge, document: &Document| self.collect_occurrences(bridge, document);
        let mut occurrences =
            database.inspect_text(source, &new_text, may_contain_name, collect).ok()?.unwrap_or_default();
        for Occurrence { location, .. } in &mut occurrences {
            location.span = map_to_source(patches, location.span.start);
        }
        locate(&old_text, occurrences.iter_mut().map(|occurrence| &mut occurrence.location));
        Some(occurrences)
    }

    fn collect_occurrences(&self, bridge: &dyn Bridge, document: &Document) -> Vec<Occurrence> {
        let tree = document.tree();
        let mut seen = FxHashSet::default();
        let mut private_names = FxHashSet::default();
        let mut occurrences = Vec::new();
        for (node, kind) in tree.kinds().filter(|&(_, kind)| bridge.signature().is_name(kind)) {
            let name = tree.text(node);
            if !self.names.contains(name) || !bridge.is_code(document, node) {
                continue;
            }
            let reference = bridge.resolve_name(document, node);
            if reference.scope == SymbolScope::File {
                private_names.insert(name);
            }
            // Other files cannot tell two local symbols apart.
            let scope = Some(reference.scope.clone()).filter(|scope| !matches!(scope, SymbolScope::Local(_)));
            let is_relevant = reference.scope.is_shared() || reference.role != NameRole::Use;
            if is_relevant && seen.insert((name, kind, scope, reference.role)) {
                let location = tree.span(node).into();
                let is_unparsed = tree.ancestors(node).any(|ancestor| tree.kind(ancestor) == Kind::OPAQUE);
                occurrences.push(Occurrence { name: name.into(), kind, reference, location, is_unparsed });
            }
        }
        occurrences.extend(self.find_in_conditions(document));
        // A macro or a condition refers to the file's own symbol of that name, if there is one.
        occurrences.retain(|it| it.reference.scope != SymbolScope::Any || !private_names.contains(&*it.name));
        occurrences
    }

    /// The conditions of `#if` lines are not part of the tree.
    fn find_in_conditions(&self, document: &Document) -> impl Iterator<Item = Occurrence> {
        let tree = document.tree();
        let lines = tree.trivia().iter().filter(|trivia| matches!(trivia.kind, TriviaKind::If | TriviaKind::Else));
        lines.flat_map(move |line| {
            let text = &tree.source()[line.span];
            let comment_start = [text.find("/*"), text.find("//")].into_iter().flatten().min();
            self.find_words(&text[..comment_start.unwrap_or(text.len())]).map(|word| Occurrence {
                name: text[word].into(),
                kind: Kind::ATOM,
                reference: NameReference { scope: SymbolScope::Any, role: NameRole::Use },
                location: Span::empty(line.span.start + word.start).into(),
                is_unparsed: false,
            })
        })
    }

    fn find_words(&self, text: &[u8]) -> impl Iterator<Item = Span> {
        let is_word_byte = |index: Option<usize>| {
            index.and_then(|index| text.get(index)).is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
        };
        let matches = self.automaton.find_overlapping_iter(text).map(|found| found.range());
        let words =
            matches.filter(move |range| !is_word_byte(range.start.checked_sub(1)) && !is_word_byte(Some(range.end)));
        words.map(Span::from)
    }
}
