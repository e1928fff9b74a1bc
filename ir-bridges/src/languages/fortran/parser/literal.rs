//! Literal constants. A string's canonical text has double quotes, so that both spellings of it match alike.

use bstr::ByteSlice;
use rwc_matcher::term::Kind;

use super::cursor::{Parsed, Parser};
use crate::kinds::*;
use crate::languages::fortran::kinds::*;

impl Parser<'_> {
    pub fn literal(&mut self) -> Parsed {
        let start = self.start();
        match self.peek() {
            b'\'' | b'"' => {
                let length = self.string_length(0)?;
                if matches!(self.peek_at(length), b'b' | b'o' | b'z' | b'x') {
                    self.token(BITS, length + 1);
                    return Some(());
                }
                self.string()?;
                return if self.peek() == b'(' { self.selectors(start) } else { Some(()) };
            }
            b'.' if !self.peek_at(1).is_ascii_digit() => {
                let word = self.dotted_word(0)?;
                self.token(if word == b"nil" { WORD } else { LOGICAL }, word.len() + 2);
            }
            _ => self.number()?,
        }
        if !self.eat("_") {
            return Some(());
        }
        if matches!(self.peek(), b'\'' | b'"') {
            self.string()?;
            self.finish(KINDED_STRING, start);
            return self.selectors(start);
        }
        self.integer().or_else(|| self.name(Kind::ATOM))?;
        self.finish(KINDED, start)
    }

    pub fn integer(&mut self) -> Parsed {
        let digits = self.digits_at(0);
        (digits > 0).then(|| self.token(Kind::INTEGER, digits))
    }

    fn number(&mut self) -> Parsed {
        let digits = self.digits_at(0);
        let mut length = digits;
        match self.peek_at(length) {
            b'h' => return self.hollerith(digits),
            b'.' if self.dotted_word(length).is_none() => length += 1 + self.digits_at(length + 1),
            _ => {}
        }
        if matches!(self.peek_at(length), b'e' | b'd' | b'q') {
            let exponent = length + 1 + usize::from(matches!(self.peek_at(length + 1), b'+' | b'-'));
            if self.digits_at(exponent) > 0 {
                length = exponent + self.digits_at(exponent);
            }
        }
        self.token(if length == digits { Kind::INTEGER } else { REAL }, length);
        Some(())
    }

    fn hollerith(&mut self, digits: usize) -> Parsed {
        let count: usize = self.rest()[..digits].to_str().ok()?.parse().ok()?;
        let length = count.checked_add(digits + 1).filter(|&length| length <= self.rest().len())?;
        self.token(HOLLERITH, length);
        Some(())
    }

    /// `z'ff'` or `kind_"text"`.
    pub fn prefixed_string(&mut self) -> Parsed {
        let (start, prefix) = (self.start(), self.name_length());
        match &self.rest()[..prefix] {
            b"b" | b"o" | b"z" | b"x" => {
                self.token(BITS, self.string_length(prefix)?);
                Some(())
            }
            [_, .., b'_'] => {
                self.token(Kind::ATOM, prefix - 1);
                self.position += 1;
                self.string()?;
                self.finish(KINDED_STRING, start);
                self.selectors(start)
            }
            _ => None,
        }
    }

    fn string(&mut self) -> Parsed {
        let length = self.string_length(0)?;
        if self.peek() == b'"' {
            self.token(STRING, length);
            return Some(());
        }
        let text = canonical_string(&self.rest()[..length]);
        self.token_with_text(STRING, self.position..self.position + length, &text);
        self.position += length;
        Some(())
    }

    /// The distance to the end of the string that starts at `distance`.
    pub fn string_length(&self, distance: usize) -> Option<usize> {
        let (quote, mut end) = (self.peek_at(distance), distance);
        while self.peek_at(end) == quote {
            end += 2 + memchr::memchr(quote, &self.rest()[end + 1..])?;
        }
        Some(end)
    }
}

/// A string in single quotes, as it is written in double quotes.
pub fn canonical_string(quoted: &[u8]) -> Vec<u8> {
    let mut text = Vec::with_capacity(quoted.len());
    text.push(b'"');
    let mut content = quoted[1..quoted.len() - 1].iter();
    while let Some(&byte) = content.next() {
        match byte {
            b'\'' => text.extend(content.next()),
            b'"' => text.extend_from_slice(b"\"\""),
            _ => text.push(byte),
        }
    }
    text.push(b'"');
    text
}
