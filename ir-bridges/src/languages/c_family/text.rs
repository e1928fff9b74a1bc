//! The lexical rules on which the section scanner and the lexer must agree. Most are those of the preprocessor.

use std::borrow::Cow;

use memchr::memchr;

pub use crate::preprocessor::lexing::{
    Conditional, ends_in_splice, is_word_byte, measure_blanks, measure_literal, measure_splice, parse_integer,
    split_first_word,
};

/// The text without the splices that lie inside words.
pub fn join_words(text: &[u8]) -> Cow<'_, [u8]> {
    let (mut joined, mut copied, mut at) = (Vec::new(), 0, 0);
    while let Some(start) = memchr(b'\\', &text[at..]).map(|found| at + found) {
        let mut end = start;
        while let length @ 1.. = measure_splice(&text[end..]) {
            end += length;
        }
        if end > start && start > 0 && is_word_byte(text[start - 1]) && text.get(end).copied().is_some_and(is_word_byte)
        {
            joined.extend_from_slice(&text[copied..start]);
            copied = end;
        }
        at = end.max(start + 1);
    }
    if copied == 0 {
        return Cow::Borrowed(text);
    }
    joined.extend_from_slice(&text[copied..]);
    Cow::Owned(joined)
}

/// Whether a name is written as those of macros are.
pub fn is_in_capitals(name: &[u8]) -> bool {
    !name.iter().any(u8::is_ascii_lowercase) && name.iter().any(u8::is_ascii_uppercase)
}
