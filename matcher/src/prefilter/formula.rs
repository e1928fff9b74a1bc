//! Derives from a pattern the words and signs that any text in which it matches must hold.

use rustc_hash::FxHashMap;

use super::scanner::{WordId, is_word_byte};
use crate::ir::pragma::{Definition, Pragmas, Role, head_of};
use crate::ir::{Head, ListPattern, Pattern, Repetition, Resolution};
use crate::language::parser::Syntax;
use crate::syntax::term::Kind;

pub(super) type SignId = usize;

#[derive(Debug)]
pub(super) enum Formula {
    Word(WordId),
    /// An operator or a keyword. Those occur too often to be listed, so they are looked for when the words are there.
    Sign(SignId),
    All(Vec<Formula>),
    Any(Vec<Formula>),
}

const ALWAYS: Formula = Formula::All(Vec::new());
const NEVER: Formula = Formula::Any(Vec::new());

impl Formula {
    /// `present` is sorted.
    pub fn holds(&self, present: &[WordId], has_sign: &mut impl FnMut(SignId) -> bool) -> bool {
        match self {
            Formula::Word(word) => present.binary_search(word).is_ok(),
            Formula::Sign(sign) => has_sign(*sign),
            Formula::All(parts) => parts.iter().all(|part| part.holds(present, has_sign)),
            Formula::Any(parts) => parts.iter().any(|part| part.holds(present, has_sign)),
        }
    }

    pub fn for_each_word(&self, visit: &mut impl FnMut(WordId)) {
        match self {
            Formula::Word(word) => visit(*word),
            Formula::Sign(_) => {}
            Formula::All(parts) | Formula::Any(parts) => parts.iter().for_each(|part| part.for_each_word(visit)),
        }
    }

    fn is_always(&self) -> bool {
        matches!(self, Formula::All(parts) if parts.is_empty())
    }

    fn all(parts: impl Iterator<Item = Formula>) -> Formula {
        Formula::All(parts.filter(|part| !part.is_always()).collect())
    }

    fn any(parts: impl Iterator<Item = Formula>) -> Formula {
        let parts: Vec<Formula> = parts.collect();
        if parts.iter().any(Formula::is_always) { ALWAYS } else { Formula::Any(parts) }
    }
}

/// Numbers the words and the signs of all formulas.
pub(super) struct Vocabulary<'a> {
    syntax: &'a dyn Syntax,
    numbers: FxHashMap<&'a [u8], WordId>,
    /// In the order of their numbers.
    pub words: Vec<&'a [u8]>,
    pub signs: Vec<&'static str>,
}

impl<'a> Vocabulary<'a> {
    pub fn new(syntax: &'a dyn Syntax) -> Vocabulary<'a> {
        Vocabulary { syntax, numbers: FxHashMap::default(), words: Vec::new(), signs: Vec::new() }
    }

    pub fn needed_by(&mut self, pattern: &'a Pattern) -> Formula {
        match pattern {
            Pattern::Wildcard | Pattern::Not(_) => ALWAYS,
            // A tree is finite, so some level of a recursion matches without going deeper. Its words are enough.
            Pattern::Recur(_) => NEVER,
            Pattern::Node(head, children) => {
                Formula::all([self.needed_by_head(head), self.needed_by_list(children)].into_iter())
            }
            // The source may pass an argument by position, without the keyword.
            Pattern::Resolved(Resolution::Arguments { keyword }, written) => {
                let get_value = |child: &'a Pattern| child.split_keyword_argument(*keyword).map_or(child, |it| it.1);
                let Pattern::Node(_, children) = &**written else { return ALWAYS };
                Formula::all(children.elements().into_iter().map(|element| match element {
                    ListPattern::One(child) => self.needed_by(get_value(child)),
                    _ => self.needed_by_list(element),
                }))
            }
            Pattern::Bind(_, inner)
            | Pattern::Resolved(_, inner)
            | Pattern::Anywhere(inner)
            | Pattern::UnderPragmas(inner)
            | Pattern::Recursive(_, inner) => self.needed_by(inner),
            Pattern::And(parts) => Formula::all(parts.iter().map(|part| self.needed_by(part))),
            Pattern::Or(parts) => Formula::any(parts.iter().map(|part| self.needed_by(part))),
            Pattern::List(list) => self.needed_by_list(list),
        }
    }

    fn needed_by_list(&mut self, list: &'a ListPattern) -> Formula {
        match list {
            ListPattern::One(pattern) => self.needed_by(pattern),
            ListPattern::Sequence(parts) => Formula::all(parts.iter().map(|part| self.needed_by_list(part))),
            ListPattern::Or(parts) => Formula::any(parts.iter().map(|part| self.needed_by_list(part))),
            ListPattern::Repeat(Repetition::Some, inner) | ListPattern::Bind(_, inner) => self.needed_by_list(inner),
            ListPattern::Repeat(Repetition::Any | Repetition::Optional, _) => ALWAYS,
        }
    }

    /// What a text holds in which one of these pragmas stands.
    pub fn needed_by_pragmas(&mut self, pragmas: impl Iterator<Item = &'a Definition>) -> Formula {
        let leads = pragmas.flat_map(|pragma| &pragma.leads);
        Formula::any(leads.map(|lead| Formula::all(lead.iter().map(|token| self.needed_by_name(head_of(token))))))
    }

    fn needed_by_head(&mut self, head: &'a Head) -> Formula {
        match head {
            Head::Any => ALWAYS,
            Head::Token(kind, name) if self.syntax.signature().is_name(*kind) => self.needed_by_name(name),
            Head::Token(Kind::ANNOTATED | Kind::STANDALONE | Kind::CLAUSE, name) => self.needed_by_pragma(name),
            Head::Kind(kind) | Head::Token(kind, _) => match self.syntax.signs(*kind) {
                [] => ALWAYS,
                signs => Formula::any(signs.iter().map(|sign| Formula::Sign(self.sign_number(sign)))),
            },
        }
    }

    /// A name such as `sys$open` is looked for as the whole words `sys` and `open`.
    fn needed_by_name(&mut self, name: &'a [u8]) -> Formula {
        let whole_words = self.syntax.names_stand_apart();
        let words = name.split(|&byte| whole_words && !is_word_byte(byte)).filter(|word| !word.is_empty());
        Formula::all(words.map(|word| Formula::Word(self.number(word))))
    }

    /// A standard pragma is known by its sentinel, so that its grammar need not be compiled.
    fn needed_by_pragma(&mut self, name: &[u8]) -> Formula {
        let Some(Pragmas { declared, standard }) = self.syntax.pragmas() else { return ALWAYS };
        match declared.iter().find_map(|grammar| grammar.named(name)) {
            Some(clause) if clause.role == Role::Clause => return ALWAYS,
            Some(pragma) => return self.needed_by_pragmas(std::iter::once(pragma)),
            None => {}
        }
        let mut sentinels = standard.iter().map(|standard| standard.sentinel.as_bytes());
        sentinels.find(|sentinel| name.starts_with(sentinel)).map_or(ALWAYS, |word| self.needed_by_name(word))
    }

    fn sign_number(&mut self, sign: &'static str) -> SignId {
        self.signs.iter().position(|&known| known == sign).unwrap_or_else(|| {
            self.signs.push(sign);
            self.signs.len() - 1
        })
    }

    fn number(&mut self, word: &'a [u8]) -> WordId {
        *self.numbers.entry(word).or_insert_with(|| {
            self.words.push(word);
            WordId(self.words.len() as u32 - 1)
        })
    }
}
