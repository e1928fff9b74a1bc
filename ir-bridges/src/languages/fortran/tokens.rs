//! Tokens as the printer compares and writes them.

use std::borrow::Cow;

use rwc_matcher::term::{Kind, Span};
use rwc_matcher::{Analysis, Document};

use super::kinds::*;
use super::parser::canonical_string;
use super::parser::prescan::is_word_byte;
use crate::kinds::*;

const OPERATORS: [&[u8]; 11] = [b"**", b"//", b"==", b"/=", b"<=", b">=", b"=>", b"::", b"(/", b"/)", b"!$"];

/// Keywords of two words, which count as two tokens even where the blank is left out.
const COMPOUNDS: [(&str, &str); 7] = [
    ("end", "if"),
    ("end", "do"),
    ("end", "select"),
    ("else", "if"),
    ("go", "to"),
    ("select", "case"),
    ("do", "while"),
];

pub fn token_len(text: &[u8]) -> usize {
    let word = |from: usize| from + text[from..].iter().take_while(|&&byte| is_word_byte(byte)).count();
    match *text {
        [quote @ (b'\'' | b'"'), ..] => {
            let mut end = 0;
            while text.get(end) == Some(&quote) {
                end = memchr::memchr(quote, &text[end + 1..]).map_or(text.len(), |length| end + length + 2);
            }
            end
        }
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            let mut end = word(0);
            if text.get(end) == Some(&b'.') && dotted_len(&text[end..]).is_none() {
                end = word(end + 1);
            }
            let has_signed_exponent = b"eEdD".contains(&text[end - 1]) && matches!(text.get(end), Some(b'+' | b'-'));
            if has_signed_exponent { word(end + 1) } else { end }
        }
        [b'.', ..] => dotted_len(text).unwrap_or(1),
        [b'#', ..] => word(1),
        [b'd' | b'D', b'o' | b'O', b'0'..=b'9', ..] => 2,
        [first, ..] if is_word_byte(first) => {
            let word = &text[..word(0)];
            let spells = |(first, second): &&(&str, &str)| {
                word.split_at_checked(first.len()).is_some_and(|(head, tail)| {
                    head.eq_ignore_ascii_case(first.as_bytes()) && tail.eq_ignore_ascii_case(second.as_bytes())
                })
            };
            COMPOUNDS.iter().find(spells).map_or(word.len(), |(first, _)| first.len())
        }
        _ => 1 + usize::from(OPERATORS.iter().any(|operator| text.starts_with(operator))),
    }
}

fn dotted_len(text: &[u8]) -> Option<usize> {
    let letters = text[1..].iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    (letters > 0 && text.get(1 + letters) == Some(&b'.')).then_some(letters + 2)
}

/// An underscore joins a literal to its kind, and must not be parted from either.
pub fn joins(last: &[u8], next: &[u8]) -> bool {
    let (Some(&left), Some(&right)) = (last.last(), next.first()) else { return false };
    let is_word = |byte| is_word_byte(byte) && byte != b'_';
    let word = &next[..next.iter().take_while(|&&byte| is_word_byte(byte)).count()];
    let is_compound = |(first, second): &(&str, &str)| {
        last.eq_ignore_ascii_case(first.as_bytes()) && word.eq_ignore_ascii_case(second.as_bytes())
    };
    (is_word(left) && is_word(right) && last != b"$" && last != b"!$" && !COMPOUNDS.iter().any(is_compound))
        || OPERATORS.contains(&&[left, right][..])
}

pub fn canonical(token: &[u8]) -> Cow<'_, [u8]> {
    const SPELLINGS: [(&str, &str); 10] = [
        (".eq.", "=="),
        (".ne.", "/="),
        ("<>", "/="),
        (".lt.", "<"),
        (".le.", "<="),
        (".gt.", ">"),
        (".ge.", ">="),
        (".xor.", ".neqv."),
        ("(/", "["),
        ("/)", "]"),
    ];
    match token {
        [b'"', ..] => Cow::Borrowed(token),
        [b'\'', _, ..] => Cow::Owned(canonical_string(token)),
        _ if let Some((_, usual)) =
            SPELLINGS.iter().find(|(other, _)| token.eq_ignore_ascii_case(other.as_bytes())) =>
        {
            Cow::Borrowed(usual.as_bytes())
        }
        _ if token.iter().any(u8::is_ascii_uppercase) => Cow::Owned(token.to_ascii_lowercase()),
        _ => Cow::Borrowed(token),
    }
}

/// Keywords take the case that the file uses. Names and literals stay as the rule spells them.
pub fn in_case_of_file<'t>(document: &Document, owner: Kind, token: &'t [u8]) -> Cow<'t, [u8]> {
    const SPECIFIERS: &str = "kind len unit fmt file iostat iomsg err end stat errmsg status advance";
    let is_keyword = match owner {
        FIELD => SPECIFIERS.split(' ').any(|name| token.eq_ignore_ascii_case(name.as_bytes())),
        WORD | PRIMITIVE | LOGICAL | Kind::PRAGMA_WORD => true,
        _ => !document.terms.signature().is_token(owner) && !token.starts_with(b"#"),
    };
    if !is_keyword || !token.iter().any(u8::is_ascii_alphabetic) {
        return Cow::Borrowed(token);
    }
    let is_upper = document.analysis::<KeywordCase>().is_upper;
    Cow::Owned(if is_upper { token.to_ascii_uppercase() } else { token.to_ascii_lowercase() })
}

struct KeywordCase {
    is_upper: bool,
}

impl Analysis for KeywordCase {
    fn compute(document: &Document) -> KeywordCase {
        const ENOUGH_KEYWORDS: usize = 200;
        let tree = document.tree();
        let starts_with_keyword = |&node: &_| match tree.kind(node) {
            Kind::STATEMENT => {
                ExpressionStatement::get_expression(tree, node).is_some_and(|inner| tree.kind(inner) == CALL)
            }
            kind => {
                matches!(kind, DECLARATION | COMMAND | IO | END | USE | BRANCH | COUNTED_LOOP | RETURN | EMPTY | GOTO)
            }
        };
        let keywords = tree.subtree(tree.root()).filter(starts_with_keyword).take(ENOUGH_KEYWORDS);
        let starts = keywords.map(|node| tree.span(node)).filter(|span| span.len() > 1);
        let is_upper = |span: Span| !tree.source()[span][..2].iter().any(u8::is_ascii_lowercase);
        KeywordCase { is_upper: starts.map(|span| if is_upper(span) { 1 } else { -1 }).sum::<i32>() > 0 }
    }
}
