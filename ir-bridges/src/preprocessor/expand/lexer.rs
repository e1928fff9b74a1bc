//! Preprocessing tokens.

use rwc_matcher::term::Span;
use smallvec::SmallVec;

use super::Origin;
use crate::preprocessor::HostLanguage;
use crate::preprocessor::lexing::{is_word_byte, measure_literal, measure_splice};

/// Longer operators come first.
const OPERATORS: [&str; 27] = [
    "<<=", ">>=", "...", "<=>", "->*", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "*=", "/=",
    "%=", "+=", "-=", "&=", "^=", "|=", "##", "::", ".*",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PreprocessorMode {
    Standard,
    /// The mode for Fortran: `//` is no comment, and neither a comment nor an expansion separates tokens.
    Traditional,
}

impl PreprocessorMode {
    pub fn of(language: &dyn HostLanguage) -> PreprocessorMode {
        if language.has_system_headers() { PreprocessorMode::Standard } else { PreprocessorMode::Traditional }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TokenClass {
    Identifier,
    /// The name of a macro inside its own expansion, which is never expanded.
    FinalIdentifier,
    /// The name of a macro for a literal or a type that is left unexpanded.
    KeptConstant,
    Literal,
    Other,
}

#[derive(Clone)]
pub struct Token {
    pub text: SmallVec<[u8; 16]>,
    pub class: TokenClass,
    pub has_leading_space: bool,
    pub origin: Origin,
}

impl Token {
    pub fn is(&self, text: &str) -> bool {
        *self.text == *text.as_bytes()
    }
}

#[derive(Clone)]
pub struct Lexer<'t> {
    /// The text up to the end of the scanned range.
    text: &'t [u8],
    pub offset: usize,
    mode: PreprocessorMode,
}

impl<'t> Lexer<'t> {
    pub fn new(text: &'t [u8], range: Span, mode: PreprocessorMode) -> Lexer<'t> {
        Lexer { text: &text[..range.end as usize], offset: range.start as usize, mode }
    }

    /// Skips white space and comments. Returns whether they separate two tokens.
    fn skip_trivia(&mut self) -> bool {
        let is_standard = self.mode == PreprocessorMode::Standard;
        let mut has_space = false;
        loop {
            let rest = &self.text[self.offset..];
            let (length, is_space) = match rest {
                [b' ' | b'\t'..=b'\r', ..] => (1, true),
                [b'/', b'*', ..] => (measure_literal(rest), is_standard),
                [b'/', b'/', ..] if is_standard => (measure_literal(rest), true),
                _ => (measure_splice(rest), false),
            };
            if length == 0 {
                return has_space;
            }
            self.offset += length;
            has_space |= is_space;
        }
    }
}

impl Iterator for Lexer<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        let has_leading_space = self.skip_trivia();
        let rest = Some(&self.text[self.offset..]).filter(|rest| !rest.is_empty())?;
        let (length, class) = match self.mode {
            PreprocessorMode::Standard => measure_standard_token(rest),
            PreprocessorMode::Traditional => measure_traditional_token(rest),
        };
        let origin = Origin::Source(self.offset as u32);
        self.offset += length;
        Some(Token { text: rest[..length].into(), class, has_leading_space, origin })
    }
}

fn measure_standard_token(text: &[u8]) -> (usize, TokenClass) {
    if matches!(text, [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]) {
        return (measure_number(text), TokenClass::Other);
    }
    let (word, rest) = text.split_at(measure_word(text));
    let may_start_literal = matches!(word, b"" | b"L" | b"u" | b"U" | b"u8") && matches!(rest, [b'"' | b'\'', ..]);
    if may_start_literal && let length @ 1.. = measure_literal(rest) {
        return (word.len() + length, TokenClass::Literal);
    }
    if !word.is_empty() {
        return (word.len(), TokenClass::Identifier);
    }
    let operator = OPERATORS.iter().find(|operator| text.starts_with(operator.as_bytes()));
    (operator.map_or(1, |operator| operator.len()), TokenClass::Other)
}

fn measure_traditional_token(text: &[u8]) -> (usize, TokenClass) {
    match text {
        [quote @ (b'"' | b'\''), rest @ ..]
            if let Some(length) = memchr::memchr2(*quote, b'\n', rest).filter(|&index| rest[index] == *quote) =>
        {
            (length + 2, TokenClass::Literal)
        }
        [b'#', b'#', ..] => (2, TokenClass::Other),
        [b'0'..=b'9', ..] => (measure_word(text), TokenClass::Other),
        [first, ..] if is_word_byte(*first) => (measure_word(text), TokenClass::Identifier),
        _ => (1, TokenClass::Other),
    }
}

fn measure_word(text: &[u8]) -> usize {
    text.iter().take_while(|&&byte| is_word_byte(byte)).count()
}

fn measure_number(text: &[u8]) -> usize {
    let continues_number = |pair: &&[u8]| match **pair {
        [b'e' | b'E' | b'p' | b'P', b'+' | b'-'] | [_, b'.' | b'\''] => true,
        _ => is_word_byte(pair[1]),
    };
    1 + text.windows(2).take_while(continues_number).count()
}
