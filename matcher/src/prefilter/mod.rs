//! The literal filter: rules out files and sections, before they are parsed, by the words and signs that patterns need.
//!
//! It never rules out a text in which a pattern matches. It may let one pass in which none does.

mod formula;
mod scanner;

use std::borrow::Cow;

use formula::{Formula, Vocabulary};
use memchr::memmem::Finder;
use scanner::{Occurrence, Scanner, WordId};
use smallvec::{SmallVec, smallvec};

use crate::ir::Pattern;
use crate::language::parser::Syntax;
use crate::syntax::term::{Dialect, Span, Text};

/// What some patterns need. Patterns are known by their position in the order in which they were given.
#[derive(Debug)]
pub struct Filter {
    formulas: Vec<Formula>,
    /// The patterns that need no word. They may still need a sign.
    wordless: Vec<usize>,
    /// For each word, the patterns that mention it. Only those are tested when it occurs.
    mentions: Vec<Vec<usize>>,
    scanner: Scanner,
    signs: Vec<Finder<'static>>,
}

impl Filter {
    pub fn new<'p>(syntax: &'p dyn Syntax, patterns: impl IntoIterator<Item = &'p Pattern>) -> Filter {
        let mut vocabulary = Vocabulary::new(syntax);
        let formulas = patterns.into_iter().map(|pattern| vocabulary.needed_by(pattern)).collect();
        Filter::of_formulas(syntax, vocabulary, formulas)
    }

    /// Its one pattern is any pragma that a rule file has declared. `None` if there is no such pragma.
    pub fn of_declared_pragmas(syntax: &dyn Syntax) -> Option<Filter> {
        let (grammars, mut vocabulary) = (&syntax.pragmas()?.declared, Vocabulary::new(syntax));
        let formula = vocabulary.needed_by_pragmas(grammars.iter().flat_map(|grammar| grammar.pragmas()));
        (!grammars.is_empty()).then(|| Filter::of_formulas(syntax, vocabulary, vec![formula]))
    }

    pub fn is_wordless(&self, pattern: usize) -> bool {
        self.wordless.binary_search(&pattern).is_ok()
    }

    /// Whether the pattern may match in any text at all.
    pub fn needs_nothing(&self, pattern: usize) -> bool {
        self.formulas[pattern].holds(&[], &mut |_| false)
    }

    /// Looks for all words in a file.
    pub fn scan<'s>(&'s self, syntax: &'s dyn Syntax, text: &Text, dialect: Dialect) -> Scan<'s> {
        let looks = !(self.mentions.is_empty() && self.signs.is_empty());
        let searchable = if looks { syntax.searchable(text, dialect) } else { Cow::Borrowed(&text[..]) };
        let occurrences = self.scanner.occurrences(&searchable);
        let rewritten = if let Cow::Owned(rewritten) = searchable { Some(rewritten) } else { None };
        Scan { filter: self, syntax, text: text.clone(), dialect, rewritten, occurrences }
    }

    fn of_formulas(syntax: &dyn Syntax, vocabulary: Vocabulary, formulas: Vec<Formula>) -> Filter {
        let Vocabulary { words, signs, .. } = vocabulary;
        let (mut wordless, mut mentions) = (Vec::new(), vec![Vec::new(); words.len()]);
        for (pattern, formula) in formulas.iter().enumerate() {
            if formula.holds(&[], &mut |_| true) {
                wordless.push(pattern);
            }
            formula.for_each_word(&mut |word| mentions[word.index()].push(pattern));
        }
        let signs = signs.into_iter().map(Finder::new).collect();
        Filter { formulas, wordless, mentions, scanner: Scanner::new(&words, syntax.names_stand_apart()), signs }
    }

    /// Without a text, every sign is taken to occur.
    fn candidates(&self, occurrences: &[Occurrence], searchable: Option<&[u8]>) -> Candidates {
        let mut present: SmallVec<[WordId; 8]> = occurrences.iter().map(|occurrence| occurrence.word).collect();
        present.sort_unstable();
        present.dedup();
        let mentioning = present.iter().flat_map(|word| &self.mentions[word.index()]);
        let mut patterns: Candidates = mentioning.chain(&self.wordless).copied().collect();
        patterns.sort_unstable();
        patterns.dedup();
        let mut found: SmallVec<[_; 64]> = smallvec![None; self.signs.len()];
        let mut has_sign = |sign: usize| {
            *found[sign].get_or_insert_with(|| searchable.is_none_or(|text| self.signs[sign].find(text).is_some()))
        };
        patterns.retain(|pattern| self.formulas[*pattern].holds(&present, &mut has_sign));
        patterns
    }
}

/// Patterns, in order.
pub type Candidates = SmallVec<[usize; 8]>;

/// Where a filter's words occur in one file.
pub struct Scan<'s> {
    filter: &'s Filter,
    syntax: &'s dyn Syntax,
    text: Text,
    dialect: Dialect,
    /// The searchable text, if it is not the file's own.
    rewritten: Option<Vec<u8>>,
    /// In the order of the searchable text.
    occurrences: Vec<Occurrence>,
}

impl Scan<'_> {
    /// The patterns whose words and signs the file holds.
    pub fn candidates(&self) -> Candidates {
        self.filter.candidates(&self.occurrences, Some(self.rewritten.as_ref().unwrap_or(&self.text)))
    }

    /// The same for a section of the file.
    pub fn candidates_in(&self, section: Span) -> Candidates {
        self.look_in(section, true)
    }

    /// The patterns whose words a part of the file holds, whatever signs it has.
    pub fn candidates_by_words_in(&self, part: Span) -> Candidates {
        self.look_in(part, false)
    }

    fn look_in(&self, part: Span, heeds_signs: bool) -> Candidates {
        if self.rewritten.is_none() {
            let before = |position| self.occurrences.partition_point(|occurrence| occurrence.start < position);
            let occurrences = &self.occurrences[before(part.start)..before(part.end)];
            return self.filter.candidates(occurrences, heeds_signs.then(|| &self.text[part.range()]));
        }
        if self.occurrences.is_empty() && self.filter.signs.is_empty() {
            return self.candidates();
        }
        let searchable = self.syntax.searchable(&self.text[part.range()], self.dialect);
        self.filter.candidates(&self.filter.scanner.occurrences(&searchable), heeds_signs.then_some(&searchable))
    }
}

#[cfg(test)]
mod tests;
