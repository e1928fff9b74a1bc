//! `#pragma` and `_Pragma`: the parser as the host of a declared grammar.

use bstr::ByteSlice;
use rwc_matcher::bridge::SyntaxError;
use rwc_matcher::pragma::{Glimpse, Pragmas, Value, head_of};
use rwc_matcher::term::{Dialect, Flags, Kind, Mark, NodeId, Span, Text, TreeBuilder};

use super::cursor::Start;
use super::lexer::{Class, Lexed, Marks, Origin};
use super::operand::number_kind;
use super::{Parsed, Parser};
use crate::languages::c_family::kinds;
use crate::pragmas::{self, Host, Reading, Standing};

impl Parser<'_> {
    /// Reads from a pragma's first word to the `End`. `span` is all of its text.
    pub(super) fn pragma(&mut self, start: Start, span: Span) {
        let (first, outer) = (self.at, std::mem::replace(&mut self.in_pragma, true));
        let reading = pragmas::read(self, self.pragmas, span);
        self.in_pragma = outer;
        match reading {
            Reading::Declared { needs_binding } => return self.unbound_pragmas += u32::from(needs_binding),
            Reading::Undeclared => self.undeclared_pragma(),
            Reading::Unparsed => {
                self.leaf(kinds::WORD);
                self.opaque((first..).find(|&at| self.class_at(at) == Class::End).unwrap_or(first));
            }
            Reading::Broken(error) => _ = self.broken_pragma.get_or_insert(error),
        }
        self.out.node(kinds::PRAGMA, start.mark, span);
    }

    /// Its names are mere words, but for the symbols that the compilers' own pragmas are about.
    fn undeclared_pragma(&mut self) {
        let (keyword, has_name) =
            (self.spelling(self.at), !self.is(Class::End) && self.class_at(self.at + 1) == Class::Name);
        if has_name && matches!(keyword, b"weak" | b"redefine_extname") {
            self.leaf(kinds::WORD);
            self.leaf(Kind::ATOM);
        }
        self.plain_tokens(if has_name && keyword == b"weak" { Kind::ATOM } else { kinds::WORD });
    }

    pub(super) fn pragma_operator(&mut self) -> Parsed {
        let start = self.start_after_token();
        let literal = self.at + 1;
        let is_plain = self.is(Class::OpenParen) && self.closer(self.at) == literal + 1;
        if is_plain && self.spelling(literal).starts_with(b"\"") && self.declared_in_string(literal) {
            self.at = literal + 2;
            self.out.set_span(self.last_node(), Span::new(start.offset, self.previous_end()));
        } else {
            self.parenthesised(Self::argument)?;
            self.finish(kinds::PRAGMA, start);
        }
        self.flag_last(kinds::PRAGMA_OPERATOR);
        Ok(())
    }

    /// Reads a list of statements, and then gives the pragmas in it their code.
    #[inline]
    pub(super) fn binding_pragmas(&mut self, read: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        let (start, outer) = (self.out.mark(), self.unbound_pragmas);
        read(self)?;
        if std::mem::replace(&mut self.unbound_pragmas, outer) != outer && !self.serves_cpp {
            bind_pragmas(self.out, start, self.text, self.pragmas);
        }
        Ok(())
    }

    /// An index in a pragma, which may be a section.
    pub(super) fn subscript(&mut self) -> Parsed {
        let start = self.start();
        let is_given = |parser: &Self| !matches!(parser.class(), Class::Colon | Class::CloseBracket);
        if is_given(self) {
            self.enclosed_expression()?;
        } else {
            self.out.leaf(Kind::NONE, Span::empty(start.offset));
        }
        if self.eat(Class::Colon) {
            self.optional(is_given(self), Self::enclosed_expression)?;
            let has_stride = self.eat(Class::Colon);
            self.optional(has_stride, Self::enclosed_expression)?;
            self.finish(kinds::SECTION, start);
        }
        Ok(())
    }

    /// Adds the pragma that a string literal holds, unless it is undeclared. It is parsed apart, at the same offsets.
    fn declared_in_string(&mut self, literal: usize) -> bool {
        let offset = self.tokens[literal].span.start + 1;
        let Some(inside) = self.spelling(literal)[1..].strip_suffix(b"\"") else { return false };
        let text = Text::new(without_escaped_quotes(inside));
        let (mut lexed, mut out, all) = (Lexed::default(), TreeBuilder::default(), Span::from(0..text.len()));
        lexed.read(&text, all, Origin::Source);
        let mut inner = Parser::new(&text, &mut lexed, &mut out, self.pragmas);
        inner.serves_cpp = self.serves_cpp;
        inner.pragma(inner.start(), all);
        let broken = inner.broken_pragma.map(|error| SyntaxError { span: error.span.shifted(offset), ..error });
        self.broken_pragma = self.broken_pragma.take().or(broken);
        self.unbound_pragmas += inner.unbound_pragmas;
        let root = out.so_far().root();
        if out.so_far().kind(root) == kinds::PRAGMA && out.so_far().kind(NodeId(root.0.max(1) - 1)) != Kind::OPAQUE {
            return false;
        }
        mark_escapes(&mut out, &text, inside);
        self.out.append(&out.finish(text, Dialect::default()), offset);
        true
    }
}

/// Gives the pragmas among the statements since `start` their code.
pub fn bind_pragmas(out: &mut TreeBuilder, start: Mark, text: &[u8], pragmas: &Pragmas) {
    let standing = |kind| if kind == kinds::MACRO_DEFINITION { Standing::Prefix } else { Standing::of(kind) };
    pragmas::bind(out, start, text, pragmas, standing);
}

/// The same number of bytes, with a blank for the backslash of each `\"` that opens or closes a string.
fn without_escaped_quotes(inside: &[u8]) -> Vec<u8> {
    let (mut text, mut in_string, mut at) = (inside.to_vec(), false, 0);
    while at < text.len() {
        at += match text[at..] {
            [b'\\', b'\\', b'\\', _, ..] if in_string => 4,
            [b'\\', b'"', ..] => {
                text[at..at + 2].copy_from_slice(if in_string { b"\" " } else { b" \"" });
                in_string = !in_string;
                2
            }
            [b'\\', ..] => 2,
            _ => 1,
        };
    }
    text
}

/// A string in the literal gets its real text and its whole span. Neither it nor a node around it can be copied.
fn mark_escapes(out: &mut TreeBuilder, text: &[u8], inside: &[u8]) {
    let mut last_string = None;
    for node in (0..out.so_far().root().0).map(NodeId) {
        let span = out.so_far().span(node);
        if out.so_far().kind(node) == kinds::STRING {
            let whole = Span::new(span.start.saturating_sub(1), (span.end + 1).min(inside.len() as u32));
            out.set_text(node, &text[span].replace(r"\\", "\0").replace("\\\"", "\"").replace("\0", "\\"));
            out.set_span(node, whole);
            last_string = Some(node);
        }
        if last_string.is_some_and(|string| out.so_far().contains(node, string)) {
            out.add_flags(node, Flags::SCATTERED);
        }
    }
}

impl Host for Parser<'_> {
    const JOINS_WORDS: bool = false;
    const SPELLS_CANONICALLY: bool = true;

    #[inline]
    fn is_fragment(&self) -> bool {
        self.is_fragment
    }

    #[inline]
    fn out(&mut self) -> &mut TreeBuilder {
        self.out
    }

    #[inline]
    fn position(&self) -> usize {
        self.at
    }

    #[inline]
    fn seek(&mut self, position: usize) {
        self.at = position;
    }

    #[inline]
    fn ahead(&self) -> &[u8] {
        // A bracket without width is one that the source lacks.
        if self.is(Class::End) || !self.token().span.is_empty() { self.spelling(self.at) } else { b"\n" }
    }

    #[inline(always)]
    fn glimpse(&self) -> Glimpse {
        let token = self.spelling(self.at);
        Glimpse::of(if token.len() <= 1 || self.class().is_word() { token } else { head_of(token) })
    }

    #[inline(always)]
    fn skip_head(&mut self, length: usize) -> bool {
        if (self.token().span.end - self.token().span.start) as usize != length {
            return false;
        }
        self.at += 1;
        true
    }

    #[inline]
    fn offset(&self) -> u32 {
        self.token().span.start
    }

    #[inline]
    fn span(&self, from: usize, to: usize) -> Span {
        if from == to { Span::empty(self.tokens[from].span.start) } else { self.span_of(from, to) }
    }

    #[inline]
    fn source(&self) -> &[u8] {
        self.text
    }

    #[inline]
    fn eat(&mut self, mut text: &[u8], _: bool) -> bool {
        while let Some(rest) = text.strip_prefix(self.spelling(self.at)).filter(|rest| rest.len() < text.len()) {
            (text, self.at) = (rest, self.at + 1);
            if text.is_empty() || !self.touches_next(self.at - 1) {
                break;
            }
        }
        text.is_empty()
    }

    #[inline]
    fn value(&mut self, value: Value) -> bool {
        let (class, is_hole) = (self.class(), self.has(self.at, Marks::HOLE));
        let kind = match value {
            Value::Expression
                if class == Class::Name && matches!(self.class_at(self.at + 1), Class::Comma | Class::CloseParen) =>
            {
                Kind::ATOM
            }
            Value::Expression => return !class.ends_list() && self.nested(Self::assignment).is_ok(),
            Value::Type => return self.nested(Self::type_name).is_ok(),
            _ if is_hole => Kind::HOLE,
            Value::Identifier if class.is_word() => Kind::PRAGMA_WORD,
            Value::Variable if class == Class::Name => Kind::ATOM,
            Value::Integer if class == Class::Number && number_kind(self.ahead()) == Kind::INTEGER => Kind::INTEGER,
            Value::String if class == Class::String => kinds::STRING,
            _ => return false,
        };
        self.leaf(kind);
        true
    }

    #[inline]
    fn hole(&self) -> Option<Kind> {
        self.has(self.at, Marks::HOLE).then(|| if self.is_list_hole(self.at) { Kind::LIST_HOLE } else { Kind::HOLE })
    }
}
