//! Finds the macro uses of the project that form a renamed name by token pasting.
//!
//! Expanding the macros of every file would be slow, so a search of the texts selects the files first. One operand of
//! the paste is a long part of the name. A file is selected if it has such a part where an operand can be, or if it names
//! a macro whose definition has one, directly or through other macros.

use aho_corasick::AhoCorasick;
use bstr::ByteSlice;
use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::Document;
use rwc_matcher::bridge::Bridge;
use rwc_matcher::diagnostics::Location;
use rwc_matcher::lines::{locate, with_line_feeds};
use rwc_matcher::symbols::{Name, NameRole};
use rwc_matcher::term::Span;
use rwc_matcher::text::is_word_byte;

use super::PlanningContext;
use super::rename_groups::{GroupKey, format_location};
use crate::database::{Database, Source};
use crate::parallel;

/// The longest operand has at least this fraction of the name's length, if there are no more operands than this.
const MAX_OPERAND_COUNT: usize = 4;
/// Limits the chain of definitions between a use and the operand.
const MAX_SEARCH_COUNT: usize = 8;

/// For each of `keys` that a macro in `sources` forms, the formatted location of one use.
pub fn find_pasted_references(
    context: &PlanningContext,
    sources: &[Source],
    keys: &FxHashSet<&GroupKey>,
) -> FxHashMap<GroupKey, String> {
    let selected_sources = select_sources(context, sources, keys);
    let inspect = |database: &Database, &source: &Source| inspect_source(database, source, keys).unwrap_or_default();
    let references = parallel::map(context.thread_count, context.database, &selected_sources, inspect);
    references.into_iter().flatten().rev().collect()
}

fn inspect_source(database: &Database, source: Source, keys: &FxHashSet<&GroupKey>) -> Option<Vec<(GroupKey, String)>> {
    let path = database.get_path(source);
    let text = with_line_feeds(&database.read_text(path).ok()?);
    let collect_references = |bridge: &dyn Bridge, document: &Document| {
        let mut references = Vec::new();
        for pasted in bridge.list_pasted_names(document) {
            let key = GroupKey::new(database, source, &pasted.name);
            if keys.contains(&key) && !has_own_symbol(bridge, document, &pasted.name) {
                let mut location = Location::from(Span::empty(pasted.offset));
                locate(&text, [&mut location]);
                references.push((key, format_location(path, location)));
            }
        }
        references
    };
    database.inspect_text(source, &text, |_, _| true, collect_references).ok()?
}

/// Whether `document` defines `name`. If the run renames that definition, the check of that file refuses it.
fn has_own_symbol(bridge: &dyn Bridge, document: &Document, name: &[u8]) -> bool {
    let tree = document.tree();
    let mut tokens = tree.kinds().filter(|&(node, kind)| bridge.signature().is_name(kind) && tree.text(node) == name);
    tokens.any(|(node, _)| bridge.resolve_name(document, node).role == NameRole::Definition)
}

fn select_sources(context: &PlanningContext, sources: &[Source], keys: &FxHashSet<&GroupKey>) -> Vec<Source> {
    let mut is_selected = vec![false; sources.len()];
    let mut known_macros = FxHashSet::default();
    let mut search = WordSearch::for_operands(keys);
    for _ in 0..MAX_SEARCH_COUNT {
        let Some(current_search) = &search else { break };
        let search_source = |database: &Database, &source: &Source| {
            let text = database.read_text(database.get_path(source));
            text.map(|text| current_search.search_text(&with_line_feeds(&text))).unwrap_or_default()
        };
        let mut new_macros = FxHashSet::default();
        let results = parallel::map(context.thread_count, context.database, sources, search_source);
        for (is_selected, result) in is_selected.iter_mut().zip(results) {
            *is_selected |= result.is_in_code;
            new_macros.extend(result.macro_names.into_iter().filter(|name| known_macros.insert(name.clone())));
        }
        search = WordSearch::for_macros(new_macros);
    }
    sources.iter().zip(is_selected).filter(|&(_, is_selected)| is_selected).map(|(&source, _)| source).collect()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum WordRole {
    Operand,
    MacroName,
}

/// The search ignores case, as Fortran does.
struct WordSearch {
    role: WordRole,
    /// In lower case.
    words: FxHashSet<Name>,
    /// Finds a part of each of `words`.
    automaton: AhoCorasick,
}

#[derive(Default)]
struct SearchResult {
    /// Whether a word appears outside all definitions.
    is_in_code: bool,
    /// The macros whose definitions contain a word.
    macro_names: Vec<Name>,
}

impl WordSearch {
    fn for_operands(keys: &FxHashSet<&GroupKey>) -> Option<WordSearch> {
        let mut words = FxHashSet::default();
        let mut shortest_words = FxHashSet::default();
        for name in keys.iter().map(|key| key.name.to_ascii_lowercase()) {
            let min_length = name.len().div_ceil(MAX_OPERAND_COUNT).max(1);
            shortest_words.extend(name.windows(min_length).map(Name::from));
            words.extend((min_length..name.len()).flat_map(|length| name.windows(length)).map(Name::from));
        }
        WordSearch::new(WordRole::Operand, &shortest_words, words)
    }

    fn for_macros(names: FxHashSet<Name>) -> Option<WordSearch> {
        WordSearch::new(WordRole::MacroName, &names.clone(), names)
    }

    fn new(role: WordRole, patterns: &FxHashSet<Name>, words: FxHashSet<Name>) -> Option<WordSearch> {
        let automaton = AhoCorasick::builder().ascii_case_insensitive(true).build(patterns).ok()?;
        (!words.is_empty()).then_some(WordSearch { role, words, automaton })
    }

    fn search_text(&self, text: &[u8]) -> SearchResult {
        let mut result = SearchResult::default();
        let mut end = 0;
        while let Some(found) = self.automaton.find(&text[end..]) {
            let offset = end + found.start();
            let start = offset - text[..offset].iter().rev().take_while(|&&byte| is_word_byte(byte)).count();
            end = offset + split_word(&text[offset..]).0.len().max(1);
            let word = &text[start..end];
            let is_in_position = self.role == WordRole::MacroName || may_be_operand(&text[..start], &text[end..]);
            if !is_in_position || !self.words.contains(&word.to_ascii_lowercase()[..]) {
                continue;
            }
            match find_enclosing_definition(text, start) {
                Some((_, parameters)) if parameters.split(|&byte| !is_word_byte(byte)).any(|it| it == word) => {}
                Some((name, _)) => result.macro_names.push(name.to_ascii_lowercase().into()),
                None => result.is_in_code = true,
            }
        }
        result
    }
}

/// Whether the word between `before` and `after` is next to a paste operator, is a whole argument, or ends a definition.
fn may_be_operand(before: &[u8], after: &[u8]) -> bool {
    let is_token_byte = |byte: &&u8| !byte.is_ascii_whitespace() && **byte != b'\\';
    let previous = before.iter().rfind(is_token_byte);
    let next = after.iter().find(is_token_byte);
    let ends_line = || matches!(after.trim_start_with(|it| it == ' ' || it == '\t'), [] | [b'\r' | b'\n' | b'/', ..]);
    before.ends_with(b"/**/")
        || after.starts_with(b"/**/")
        || matches!((previous, next), (Some(b'#'), _) | (Some(b'(' | b','), Some(b',' | b')')))
        || after.trim_ascii_start().starts_with(b"##")
        || (previous.is_some_and(|&byte| is_word_byte(byte))
            && ends_line()
            && find_enclosing_definition(before, before.len()).is_some())
}

/// The name and the parameter list of the `#define` that contains `offset`.
fn find_enclosing_definition(text: &[u8], offset: usize) -> Option<(&[u8], &[u8])> {
    let mut line_ends = text[..offset].rfind_iter("\n");
    let is_continued = |line_end: usize| text[..line_end].ends_with(b"\\") || text[..line_end].ends_with(b"\\\r");
    let line_start = line_ends.find(|&line_end| !is_continued(line_end)).map_or(0, |line_end| line_end + 1);
    let directive = text[line_start..].trim_ascii_start().strip_prefix(b"#")?;
    let (name, rest) = split_word(directive.trim_ascii_start().strip_prefix(b"define")?.trim_ascii_start());
    let parameters = rest.strip_prefix(b"(").and_then(|list| list.split_str(")").next());
    Some((name, parameters.unwrap_or_default()))
}

fn split_word(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|&&byte| is_word_byte(byte)).count())
}
