//! Lines that are kept as a list of their words: directives, preprocessor lines and code that cannot be read.
//! They show their identifiers, so that no rule takes a name in them for unused.

use bstr::ByteSlice;
use rwc_matcher::term::{Kind, Span};

use super::cursor::Parser;
use super::prescan::is_word_byte;
use crate::kinds::*;

/// The compilers' directives that go on with variables or procedures, and with nothing but numbers besides.
const LISTING_DIRECTIVES: &str = "alias assume_aligned bounds cache_align cache_nt cache ignore_tkr \
    inlinealways inlinenever nobounds noprefetch nosideeffects prefetch same_tbs suppress";

impl Parser<'_> {
    /// A `pragma_line`. Its first token is the sentinel's name. Names in parentheses, after `::` or after one of the
    /// [`LISTING_DIRECTIVES`] are identifiers, and others words.
    pub fn pragma(&mut self) {
        let (start, is_for_compiler) = (self.start(), !self.at("!$"));
        self.position += if is_for_compiler { "!".len() } else { "!$".len() };
        let (end, title) = (self.statement.text.len(), self.position + self.name_length() + 1);
        let rest = self.statement.text.get(title..).filter(|_| is_for_compiler).unwrap_or_default();
        let keyword = &rest[..rest.iter().take_while(|&&byte| is_word_byte(byte)).count()];
        if is_for_compiler && LISTING_DIRECTIVES.split(' ').any(|listing| listing.as_bytes() == keyword) {
            // `ignore_tkr` has letters in parentheses, which are no token.
            let has_letters = keyword == b"ignore_tkr";
            self.words(title + keyword.len(), |_| Some(WORD));
            self.words(end, |depth| (!has_letters || depth == 0).then_some(Kind::ATOM));
        } else {
            let entities = self.rest().find("::").map_or(end, |colons| self.position + colons);
            self.words(entities, |depth| Some(if depth > 0 { Kind::ATOM } else { WORD }));
            self.words(end, |_| Some(Kind::ATOM));
        }
        self.finish(PRAGMA, start);
    }

    pub fn preprocessor_line(&mut self) {
        let start = self.start();
        let length = self.rest().trim_ascii_end().len();
        self.position += self.rest().iter().take_while(|byte| b"#$@: \t".contains(byte)).count().min(length);
        if self.statement.text[0] == b'#' && self.eat("include") {
            let span = self.statement.span(0..length);
            let file = self.source[Span::new(self.behind(), span.end)].trim_ascii();
            let node = self.out.leaf(INCLUDE, span);
            return self.out.set_text(node, file);
        }
        if self.statement.text[0] == b'#' && self.name_length() > 0 {
            self.token_over(WORD, self.position..self.position + self.name_length());
            self.position += self.name_length();
        }
        self.words(length, |_| Some(Kind::ATOM));
        self.finish(DIRECTIVE, start);
    }

    /// Keeps this many bytes unparsed.
    pub fn opaque(&mut self, length: usize) {
        let start = self.start();
        self.words(self.position + length, |_| Some(Kind::ATOM));
        self.finish(Kind::OPAQUE, start);
    }

    /// Reads up to `end`, and makes a token of each name, with the kind for its depth in parentheses.
    fn words(&mut self, end: usize, kind_at: impl Fn(i32) -> Option<Kind>) {
        let mut depth = 0;
        while self.position < end {
            let name = self.name_length();
            self.position += match self.peek() {
                _ if self.at_hole() => self.name(Kind::HOLE).map_or(1, |()| 0),
                _ if name > 0 => {
                    kind_at(depth)
                        .into_iter()
                        .for_each(|kind| self.token_over(kind, self.position..self.position + name));
                    name
                }
                b'0'..=b'9' => self.rest().iter().take_while(|byte| byte.is_ascii_alphanumeric()).count(),
                b'\'' | b'"' => self.string_length(0).unwrap_or(1),
                b'.' => self.dotted_word(0).map_or(1, |word| word.len() + 2),
                byte => {
                    depth += i32::from(byte == b'(') - i32::from(byte == b')');
                    1
                }
            };
        }
        self.position = end;
    }
}
