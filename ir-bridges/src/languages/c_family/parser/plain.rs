//! A short cut for the plainest declarations, such as `const struct node *next`. It makes the
//! same nodes as the general way, without scanning for macros.

use rwc_matcher::term::{Kind, Span};

use super::declared_names::NameKind;
use super::lexer::{Class, Marks};
use super::{Context, Parsed, Parser};
use crate::languages::c_family::kinds;

/// Token indices: perhaps `const`, the base type, stars.
#[derive(Clone, Copy)]
struct PlainType {
    base: usize,
    stars: usize,
    end: usize,
}

impl Parser<'_> {
    /// Reads a variable or a member, if it is plain and alone in its declaration.
    #[inline]
    pub(super) fn plain_declaration(&mut self) -> Option<Parsed> {
        let plain = self.plain_type()?;
        let is_alone = match self.after_plain_name(plain)? {
            Class::Semicolon => true,
            Class::Assign if self.context != Context::Members => {
                let end = self.level(plain.end + 2).find(|(_, class)| matches!(class, Class::Semicolon | Class::Comma));
                matches!(end, Some((_, Class::Semicolon)))
            }
            _ => false,
        };
        is_alone.then(|| {
            let (start, is_member) = (self.start(), self.context == Context::Members);
            self.plain_nodes(plain, if is_member { kinds::FIELD } else { Kind::ATOM })?;
            self.value()?;
            let flags = self.terminator()?;
            let node = self.finish(if is_member { kinds::MEMBER_DECLARATION } else { kinds::VARIABLE }, start);
            self.out.add_flags(node, flags);
            Ok(())
        })
    }

    #[inline]
    pub(super) fn plain_parameter(&mut self) -> Option<Parsed> {
        let plain = self.plain_type()?;
        matches!(self.after_plain_name(plain)?, Class::Comma | Class::CloseParen).then(|| {
            let start = self.start();
            self.plain_nodes(plain, Kind::ATOM)?;
            self.finish(kinds::PARAMETER, start);
            Ok(())
        })
    }

    #[inline]
    fn plain_type(&self) -> Option<PlainType> {
        let base = self.at + usize::from(self.is(Class::Const) && self.spelling(self.at) == b"const");
        let stars = match [self.class_at(base), self.class_at(base + 1)] {
            [Class::Struct, Class::Name] => base + 2,
            [Class::Primitive, Class::Primitive] => base + 2,
            [Class::Name | Class::Primitive, _] => base + 1,
            _ => return None,
        };
        let end = (stars..).find(|&at| self.class_at(at) != Class::Star)?;
        Some(PlainType { base, stars, end })
    }

    #[inline]
    fn after_plain_name(&self, plain: PlainType) -> Option<Class> {
        let marks =
            self.tokens.get(self.at + 1..=plain.end)?.iter().fold(Marks::empty(), |all, token| all | token.marks);
        let is_plain = self.class_at(plain.end) == Class::Name && !marks.contains(Marks::EXCLUSIVE);
        is_plain.then(|| self.class_at(plain.end + 1))
    }

    /// Adds the specifiers, the type and the name.
    #[inline]
    fn plain_nodes(&mut self, plain: PlainType, name: Kind) -> Parsed {
        let (first, qualifier) = (self.at, self.token().span);
        self.scattered(kinds::SPECIFIERS, self.out.mark(), Span::empty(qualifier.start));
        let mark = self.out.mark();
        self.at = plain.base;
        match self.class() {
            Class::Name => self.leaf(Kind::ATOM),
            Class::Primitive => self.primitive(&[plain.base, plain.base + 1][..plain.stars - plain.base]),
            _ => {
                let start = self.start_after_token();
                self.scattered(kinds::SPECIFIERS, start.mark, Span::empty(self.previous_end()));
                self.name(kinds::TAG)?;
                self.none();
                self.finish(kinds::STRUCT, start);
            }
        }
        if plain.base > first {
            self.out.leaf(kinds::WORD, qualifier);
            self.scattered(kinds::QUALIFIED, mark, self.span_of(first, plain.stars));
        }
        for star in plain.stars..plain.end {
            self.scattered(kinds::POINTER, mark, self.span_of(first, star + 1));
        }
        self.at = plain.end;
        if name == Kind::ATOM {
            self.declared.push(self.spelling(self.at), NameKind::Value);
        }
        self.name(name)
    }
}
