//! The types of literals.

use bstr::ByteSlice;
use rwc_matcher::term::Kind;

use super::arithmetic::{bits, complex};
use super::{Typer, primitive};
use crate::analysis::types::{Code, Known, unknown};
use crate::languages::c_family::kinds::*;
use crate::languages::c_family::text::{measure_splice, parse_integer};

impl Typer<'_, '_> {
    pub(super) fn literal_type(&self, literal: &Code) -> Known<Code> {
        let (text, prefix) = (literal.text.to_ascii_lowercase(), prefix(&literal.text));
        match literal.kind {
            Kind::INTEGER => {
                let digits = text.strip_prefix(b"-").unwrap_or(&text);
                let long_width = self.select_long_width(|width| integer_type(digits, width))?;
                integer_type(digits, long_width).map(primitive)
            }
            REAL => floating_type(&text, if self.has_single_precision_literals() { "float" } else { "double" }),
            CHARACTER if prefix.is_empty() => Some(primitive("int")),
            CHARACTER if prefix == b"u8" => Some(primitive("unsigned char")),
            CHARACTER => Some(character_type(prefix)),
            _ => Some(string_type(literal)),
        }
        .map_or_else(|| unknown(format!("{literal} is not a standard literal")), Ok)
    }
}

fn integer_type(literal: &[u8], long_width: u32) -> Option<&'static str> {
    let (value, suffix) = (parse_integer(literal)?, &literal[literal.trim_end_with(|end| "ul".contains(end)).len()..]);
    let (is_unsigned, longs) = (suffix.contains(&b'u'), suffix.iter().filter(|&&letter| letter == b'l').count());
    let all = ["int", "unsigned", "long", "unsigned long", "long long", "unsigned long long"];
    all.into_iter().skip(2 * longs).filter(|_| !literal.contains(&b'z')).find(|name| match name.starts_with('u') {
        true => (is_unsigned || literal.starts_with(b"0")) && value >> bits(name.as_bytes(), long_width) == 0,
        false => !is_unsigned && value >> (bits(name.as_bytes(), long_width) - 1) == 0,
    })
}

/// `default_type` applies without a suffix.
fn floating_type(literal: &[u8], default_type: &str) -> Option<Code> {
    let exponent = if literal.starts_with(b"0x") { literal.find_byte(b'p')? } else { 0 };
    let is_in_suffix = |byte: &u8| byte.is_ascii_alphabetic() && !matches!(byte, b'e' | b'p');
    let mut suffix: Vec<u8> = literal[exponent..].iter().copied().skip_while(|byte| !is_in_suffix(byte)).collect();
    let is_imaginary = suffix.extract_if(.., |letter| matches!(letter, b'i' | b'j')).count() > 0;
    let real = match &suffix[..] {
        b"" => default_type,
        b"f" => "float",
        b"l" => "long double",
        _ => return None,
    };
    Some(if is_imaginary { complex(real.as_bytes()) } else { primitive(real) })
}

fn prefix(literal: &[u8]) -> &[u8] {
    &literal[..literal.find_byteset(b"\"'").unwrap_or(0)]
}

fn character_type(prefix: &[u8]) -> Code {
    match prefix {
        b"L" => Code::token(Kind::ATOM, "wchar_t"),
        b"u" => primitive("unsigned short"),
        b"U" => primitive("unsigned"),
        _ => primitive("char"),
    }
}

/// Of one string, or of several side by side. A size that only the compiler can count is a `sizeof`.
pub(super) fn string_type(string: &Code) -> Code {
    let parts = if string.kind == CONCATENATION { &string.children[..] } else { std::slice::from_ref(string) };
    let widest = parts.iter().map(|part| prefix(&part.text)).max_by_key(|prefix| prefix.len()).unwrap_or_default();
    let element = character_type(widest);
    let lengths = parts.iter().map(|part| (part.kind == STRING).then(|| string_length(&part.text))?);
    let size = match lengths.sum::<Option<usize>>() {
        Some(length) => Code::token(Kind::INTEGER, (length + 1).to_string()),
        None if element.is(PRIMITIVE, "char") => Code::new(SIZE_OF, [string.clone()]),
        None => Code::new(DIVIDE, [string, &element].map(|of| Code::new(SIZE_OF, [of.clone()]))),
    };
    Code::new(ARRAY, [element, size])
}

/// `None` if it depends on an encoding.
fn string_length(literal: &[u8]) -> Option<usize> {
    let (mut rest, mut length) = (literal.get(prefix(literal).len() + 1..literal.len() - 1)?, 0);
    while let Some(&byte) = rest.first() {
        let digits = |from, is_digit: fn(&u8) -> bool| rest[from..].iter().take_while(|byte| is_digit(byte)).count();
        let (width, characters) = match rest {
            _ if measure_splice(rest) > 0 => (measure_splice(rest), 0),
            [b'\\', b'u' | b'U', ..] => return None,
            [b'\\', b'x', ..] => (2 + digits(2, u8::is_ascii_hexdigit), 1),
            [b'\\', b'0'..=b'7', ..] => (1 + digits(1, |digit| (b'0'..=b'7').contains(digit)).min(3), 1),
            [b'\\', _, ..] => (2, 1),
            _ if !byte.is_ascii() && !prefix(literal).is_empty() => return None,
            _ => (1, 1),
        };
        (rest, length) = (&rest[width..], length + characters);
    }
    Some(length)
}
