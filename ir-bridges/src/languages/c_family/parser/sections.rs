//! Cuts a file after its top-level items, without lexing it.
//!
//! A cut lies at the start of a line, outside every bracket, comment and literal. In doubt there is no cut: that only
//! makes a section larger. Brackets are counted as the lexer pairs them: only the last arm of an `#if` has an effect.

use memchr::{memchr_iter, memchr2};
use rwc_matcher::term::Span;

use super::window::{WIDTH, Window};
use crate::languages::c_family::text::{
    Conditional, ends_in_splice, is_word_byte, measure_blanks, measure_literal, split_first_word,
};

pub fn sections(text: &[u8]) -> Vec<Span> {
    let mut scanner = Scanner::new(text, Vec::new());
    scanner.scan();
    if scanner.depth != Depth::default() {
        scanner = Scanner { trusts_layout: true, ..Scanner::new(text, scanner.sections) };
        scanner.scan();
    }
    if scanner.last_cut() < text.len() || text.is_empty() {
        scanner.cut(text.len());
    }
    scanner.sections
}

/// The lines of all directives, from the `#` up to the line end.
pub fn directives(text: &[u8]) -> Vec<Span> {
    let mut scanner = Scanner { directives: Some(Vec::new()), ..Scanner::new(text, Vec::new()) };
    scanner.scan();
    scanner.directives.unwrap_or_default()
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Depth {
    braces: u32,
    /// Those outside all braces.
    parentheses: u32,
}

struct OpenConditional {
    depth: Depth,
    is_never: bool,
    /// No cut may lie in it: it, or one around it, began inside an item or is an `#if 0`.
    is_whole: bool,
}

struct Scanner<'t> {
    text: &'t [u8],
    at: usize,
    sections: Vec<Span>,
    depth: Depth,
    conditionals: Vec<OpenConditional>,
    /// The last byte of code outside all braces since the last cut, or 0.
    last: u8,
    /// Whether the outermost open brace starts a function's body.
    in_function: bool,
    /// Set once a bracket has proved to be unclosed: a `}` in the first column then closes everything.
    trusts_layout: bool,
    /// Collected only on request.
    directives: Option<Vec<Span>>,
}

impl<'t> Scanner<'t> {
    fn new(text: &'t [u8], sections: Vec<Span>) -> Scanner<'t> {
        let (at, depth) = (sections.last().map_or(0, |section| section.end as usize), Depth::default());
        Scanner {
            text,
            at,
            sections,
            depth,
            conditionals: Vec::new(),
            last: 0,
            in_function: false,
            trusts_layout: false,
            directives: None,
        }
    }

    fn scan(&mut self) {
        let mut base = 0;
        while base.max(self.at) < self.text.len() {
            base = base.max(self.at);
            let mut spare = None;
            let window = Window::at(self.text, base, &mut spare);
            let (mut everywhere, mut outside_braces) = (window.mask(|bytes| bytes.any_of(b"\"'/#%")), 0);
            // Directives are found without following the brackets.
            if self.directives.is_none() {
                everywhere |= window.mask(|bytes| bytes.any_of(b"{}"));
                outside_braces = window.mask(|bytes| bytes.any_of(b"();"));
            }
            while let stops @ 1.. = everywhere | if self.depth.braces == 0 { outside_braces } else { 0 } {
                self.stop_at(base + stops.trailing_zeros() as usize);
                let ahead = u64::MAX.unbounded_shl((self.at - base) as u32);
                (everywhere, outside_braces) = (everywhere & ahead, outside_braces & ahead);
            }
            base += WIDTH;
        }
    }

    #[inline]
    fn stop_at(&mut self, stop: usize) {
        if self.depth.braces == 0
            && let Some(&last) = self.text[self.at..stop].trim_ascii_end().last()
        {
            self.last = last;
        }
        self.at = stop + 1;
        match self.text[stop..] {
            [b'/', b'*' | b'/', ..] => self.at = stop + measure_literal(&self.text[stop..]),
            [b'"' | b'\'', ..] => {
                self.at = self.after_literal(stop);
                self.last = b'"';
            }
            [b'#', b'#', ..] => self.at += 1,
            [b'#', ..] => self.directive(stop, stop + 1),
            [b'%', b':', ..] => self.directive(stop, stop + 2),
            [b'{', ..] => self.open_brace(),
            [b'%', ..] if self.text[..stop].ends_with(b"<") => self.open_brace(),
            [b'}', ..] | [b'%', b'>', ..] => self.close_brace(stop),
            [byte, ..] => self.punctuation(byte),
            [] => {}
        }
    }

    fn punctuation(&mut self, byte: u8) {
        self.last = byte;
        match byte {
            b'(' => self.depth.parentheses += 1,
            b')' => self.depth.parentheses = self.depth.parentheses.saturating_sub(1),
            b';' => self.cut_at_line_end(),
            _ => {}
        }
    }

    fn open_brace(&mut self) {
        if self.depth == Depth::default() {
            match self.last {
                b'"' => return, // `extern "C" {`
                0 | b';' => self.rejoin_old_style_head(),
                _ => {}
            }
            self.in_function = matches!(self.last, 0 | b';' | b')');
        }
        self.depth.braces += 1;
    }

    fn close_brace(&mut self, at: usize) {
        self.depth.braces = self.depth.braces.saturating_sub(1);
        if self.trusts_layout && self.text[..at].ends_with(b"\n") {
            self.depth = Depth::default();
        }
        self.last = b'}';
        if self.depth.braces == 0 && self.in_function && !starts_with_declarator(&self.text[self.at..]) {
            self.cut_at_line_end();
        }
    }

    /// Takes back the cuts after the parameter declarations of a K&R definition, whose body starts here.
    fn rejoin_old_style_head(&mut self) {
        const MOST_DECLARATIONS: usize = 128;
        let is_head = |section: &Span| {
            let text = &self.text[section.range()];
            memchr_iter(b')', text).any(|close| !split_first_word(after_blank_lines(&text[close + 1..])).0.is_empty())
        };
        let recent = self.sections.iter().rev().take(MOST_DECLARATIONS);
        let mut declarations = recent.take_while(|section| !self.text[section.range()].ends_with(b"}\n"));
        if let Some(head) = declarations.position(is_head) {
            self.sections.truncate(self.sections.len() - head - 1);
        }
    }

    fn directive(&mut self, hash: usize, after_hash: usize) {
        let directive = &self.text[after_hash..];
        self.at = self.directive_end(after_hash);
        if let Some(directives) = &mut self.directives {
            directives.push(Span::from(hash..self.at));
        }
        match Conditional::of(directive) {
            Some(kind @ (Conditional::If | Conditional::Never)) => {
                let is_never = kind == Conditional::Never;
                self.conditionals.push(OpenConditional {
                    depth: self.depth,
                    is_never,
                    is_whole: is_never || !self.may_cut(),
                });
            }
            Some(Conditional::Else) => {
                if let Some(open) = self.conditionals.pop() {
                    self.depth = open.depth;
                    self.conditionals.push(OpenConditional { is_never: false, is_whole: !self.may_cut(), ..open });
                }
            }
            Some(Conditional::EndIf) => {
                if let Some(open) = self.conditionals.pop().filter(|open| open.is_never) {
                    self.depth = open.depth;
                }
            }
            // A pragma stays with the item that follows it.
            None if split_first_word(directive).0 == b"pragma" && self.last == 0 => self.last = b';',
            None if self.last == 0 => self.cut_at_line_end(),
            None => {}
        }
    }

    fn directive_end(&self, mut at: usize) -> usize {
        // Quotes matter only if they hide the start of a comment, so they are looked for only before a `/`.
        let mut code = at;
        while let Some(stop) = memchr2(b'\n', b'/', &self.text[at..]).map(|found| at + found) {
            if self.text[stop] == b'\n' {
                if !ends_in_splice(&self.text[code..stop]) {
                    return stop;
                }
                at = stop + 1;
            } else {
                let quote = self.text[code..stop].iter().position(|byte| matches!(byte, b'"' | b'\''));
                code = self.after_literal(quote.map_or(stop, |quote| code + quote));
                at = code.max(stop);
            }
        }
        self.text.len()
    }

    fn after_literal(&self, start: usize) -> usize {
        let word = self.text[..start].iter().rev().take(80).take_while(|&&byte| is_word_byte(byte));
        let separates_digits = self.text[start] == b'\'' && word.last().is_some_and(u8::is_ascii_digit);
        start + if separates_digits { 1 } else { measure_literal(&self.text[start..]).max(1) }
    }

    fn may_cut(&self) -> bool {
        self.depth == Depth::default() && !self.conditionals.last().is_some_and(|open| open.is_whole)
    }

    fn cut_at_line_end(&mut self) {
        if self.may_cut() {
            self.at += measure_blanks(&self.text[self.at..]);
            if self.text.get(self.at) == Some(&b'\n') {
                self.cut(self.at + 1);
            }
        }
    }

    fn cut(&mut self, at: usize) {
        self.sections.push(Span::from(self.last_cut()..at));
        (self.at, self.last) = (at, 0);
    }

    fn last_cut(&self) -> usize {
        self.sections.last().map_or(0, |section| section.end as usize)
    }
}

/// Whether a `}` before this text closed a structure after all, as in `struct __attribute__((packed)) { … }`.
fn starts_with_declarator(text: &[u8]) -> bool {
    let (_, rest) = split_first_word(text.trim_ascii_start());
    matches!(rest.trim_ascii_start(), [b';' | b',' | b'=' | b'[', ..]) || text.trim_ascii_start().starts_with(b"*")
}

fn after_blank_lines(mut text: &[u8]) -> &[u8] {
    while let [b'\n', rest @ ..] = &text[measure_blanks(text)..] {
        text = rest;
    }
    text
}
