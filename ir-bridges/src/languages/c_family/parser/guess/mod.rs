//! Decides what the grammar leaves open without the preprocessor and the headers: by the tokens around, by what the
//! item itself declares, by how names are spelled and by how lines are indented. Nothing here makes a node.

mod expression;
mod statement;
mod type_name;

use bstr::ByteSlice;
use rwc_matcher::lines::BYTE_ORDER_MARK;
use rwc_matcher::term::TypeNameAssumption;
pub(super) use statement::{StatementShape, is_loop_like};

use super::Parser;
use super::declared_names::NameKind;
use super::lexer::{Class, Marks};
use crate::languages::c_family::text::is_in_capitals;

/// How far a guess looks along a row of names, which keeps the time linear.
pub(super) const LOOKAHEAD: usize = 48;

impl Parser<'_> {
    /// The index after the name at `at` and its arguments, if there is a name.
    #[inline]
    pub(super) fn macro_end(&self, at: usize) -> Option<usize> {
        let has_arguments = self.class_at(at + 1) == Class::OpenParen;
        (self.class_at(at) == Class::Name).then(|| if has_arguments { self.after(at + 1) } else { at + 1 })
    }

    /// Whether a name is written as macros are: in capitals.
    pub(super) fn is_macro_name(&self, at: usize) -> bool {
        self.class_at(at) == Class::Name && is_in_capitals(self.spelling(at))
    }

    pub(super) fn is_type_like(&self, name: usize) -> bool {
        self.declared_as_type(name).unwrap_or_else(|| is_spelled_as_type(self.spelling(name)))
    }

    /// Returns whether the token at `name` is a type name, if the current item declares it.
    fn declared_as_type(&self, name: usize) -> Option<bool> {
        self.declared.get_kind(self.spelling(name)).map(|kind| kind == NameKind::Type)
    }

    /// Returns whether the token at `name` is parsed as a type name. If the current item does not declare it, the
    /// result is `default`, recorded as an assumption that is later checked against the file and its headers.
    fn resolve_type_name(&mut self, name: usize, default: bool) -> bool {
        // No declaration tells what a macro parameter or a metavariable expands to.
        if self.is_macro_parameter(self.spelling(name)) || self.has(name, Marks::HOLE) {
            return default;
        }
        let assumption = TypeNameAssumption { name: self.tokens[name].span, is_type: default };
        self.declared_as_type(name).unwrap_or_else(|| self.out.record_assumption(assumption))
    }

    pub(super) fn touches_next(&self, at: usize) -> bool {
        self.tokens[at].span.end == self.tokens[at + 1].span.start
    }

    fn is_tight_prefix(&self, sign: usize) -> bool {
        self.touches_next(sign) && !self.touches_next(sign - 1)
    }

    fn follows_blank_line(&self, at: usize) -> bool {
        let gap = &self.text[self.tokens[at - 1].span.end as usize..self.tokens[at].span.start as usize];
        gap.iter().filter(|&&byte| byte == b'\n').nth(1).is_some()
    }

    /// The column of the first token on the line of this one.
    fn indentation(&self, at: usize) -> usize {
        self.column((1..=at).rev().find(|&at| self.has(at, Marks::LINE_START)).unwrap_or(at))
    }

    pub(super) fn column(&self, at: usize) -> usize {
        let before = &self.text[..self.tokens[at].span.start as usize];
        let line = &before[before.rfind_byte(b'\n').map_or(0, |end| end + 1)..];
        let line = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line);
        line.iter().fold(0, |column, &byte| if byte == b'\t' { column / 8 * 8 + 8 } else { column + 1 })
    }
}

/// Attribute macros take names that are reserved for the implementation.
pub(super) fn is_attribute_like(name: &[u8]) -> bool {
    matches!(name, [b'_', b'_' | b'A'..=b'Z', ..] | b"alignas") && !is_spelled_as_type(name)
}

/// The storage classes that C23 adds. They are lexed as names, because older code defines them as macros.
pub(super) fn is_c23_storage_class(name: &[u8]) -> bool {
    matches!(name, b"constexpr" | b"thread_local")
}

/// `size_t`, `bool`, and a word with a width.
pub fn is_spelled_as_type(name: &[u8]) -> bool {
    name.ends_with(b"_t") || name == b"bool" || has_width(name)
}

/// `u8`, `__be32`, `uint64`.
fn has_width(name: &[u8]) -> bool {
    let name = name.strip_prefix(b"__").unwrap_or(name);
    let stem = [&b"8"[..], b"16", b"32", b"64", b"128"].into_iter().find_map(|width| name.strip_suffix(width));
    matches!(stem, Some(b"u" | b"s" | b"i" | b"le" | b"be" | b"int" | b"uint"))
}
