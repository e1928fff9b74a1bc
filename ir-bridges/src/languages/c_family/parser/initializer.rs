//! Initialisers, their elements and designators.

use super::cursor::Start;
use super::declared_names::NameKind;
use super::lexer::{Class, Marks};
use super::recovery::Separators;
use super::{Parsed, Parser};
use crate::languages::c_family::kinds;

impl Parser<'_> {
    pub(super) fn initializer(&mut self) -> Parsed {
        self.one_of_arms(|parser| if parser.is(Class::OpenBrace) { parser.elements() } else { parser.assignment() })
    }

    pub(super) fn elements(&mut self) -> Parsed {
        let start = self.start();
        self.list(Separators::Loose, Self::listed_element)?;
        self.finish(kinds::ELEMENTS, start);
        Ok(())
    }

    pub(super) fn listed_element(&mut self) -> Parsed {
        match self.class() {
            Class::OpenBrace => self.elements(),
            Class::Name if self.class_at(self.at + 1) == Class::Colon => self.old_style_designated(),
            Class::Name if self.is_macro_without_comma() => self.macro_use(),
            _ => self.element(),
        }
    }

    /// Whether a macro is followed by a designator or a string on a new line, which would else read as its suffix.
    pub(super) fn is_macro_without_comma(&self) -> bool {
        self.macro_end(self.at).is_some_and(|end| {
            self.has(end, Marks::LINE_START)
                && matches!(self.class_at(end), Class::Dot | Class::OpenBracket)
                && self.class_at(self.designators_end(end)) == Class::Assign
        })
    }

    /// An expression, perhaps after designators.
    #[inline]
    pub(super) fn element(&mut self) -> Parsed {
        if matches!(self.class(), Class::Dot | Class::OpenBracket) { self.designated() } else { self.assignment() }
    }

    fn designated(&mut self) -> Parsed {
        let (start, end) = (self.start(), self.designators_end(self.at));
        self.require(end > self.at, "a member's name")?;
        while self.at < end {
            let designator = self.start();
            let kind = match self.class() {
                Class::Dot => self.field().map(|()| kinds::FIELD_DESIGNATOR)?,
                _ => self.bracketed(Self::value_or_range).map(|()| kinds::INDEX_DESIGNATOR)?,
            };
            self.finish(kind, designator);
        }
        self.finish(kinds::DESIGNATORS, start);
        // A macro may take a path on its own.
        if self.ends_item(self.at) {
            return Ok(());
        }
        self.eat(Class::Assign);
        self.finish_designated(start)
    }

    /// GNU C's `member: value`.
    fn old_style_designated(&mut self) -> Parsed {
        let start = self.start();
        self.name(kinds::FIELD)?;
        self.finish(kinds::FIELD_DESIGNATOR, start);
        self.finish(kinds::DESIGNATORS, start);
        self.at += 1;
        self.finish_designated(start)
    }

    fn finish_designated(&mut self, start: Start) -> Parsed {
        self.initializer()?;
        self.finish(kinds::DESIGNATED, start);
        Ok(())
    }

    fn designators_end(&self, mut at: usize) -> usize {
        loop {
            at = match self.class_at(at) {
                Class::Dot if self.class_at(at + 1) == Class::Name => at + 2,
                Class::OpenBracket if self.class_at(at + 1) != Class::OpenBracket => self.after(at),
                _ => return at,
            };
        }
    }

    pub(super) fn value_or_range(&mut self) -> Parsed {
        let start = self.start();
        self.constant()?;
        if self.eat(Class::Ellipsis) {
            self.constant()?;
            self.finish(kinds::RANGE, start);
        }
        Ok(())
    }

    pub(super) fn enumerators(&mut self) -> Parsed {
        let start = self.start();
        self.list(Separators::Loose, Self::enumerator)?;
        self.finish(kinds::ENUMERATORS, start);
        Ok(())
    }

    pub(super) fn enumerator(&mut self) -> Parsed {
        self.require(self.is(Class::Name), "a name")?;
        let (start, end) = (self.start(), self.macro_end(self.at).unwrap_or(self.at));
        let is_name = end == self.at + 1 && !self.has(self.at, Marks::HOLE);
        if is_name {
            self.declared.push(self.spelling(self.at), NameKind::Value);
        }
        self.macro_use()?;
        if !is_name && !self.is(Class::Assign) {
            return Ok(());
        }
        let attributes = self.trailing_attributes(self.at, |parser, at| !parser.has(at, Marks::LINE_START));
        self.specifiers(&[], &attributes, self.previous_end())?;
        self.at = attributes.last().map_or(end, |word| word.end);
        let has_value = self.eat(Class::Assign);
        self.optional(has_value, Self::constant)?;
        self.finish(kinds::ENUMERATOR, start);
        Ok(())
    }

    /// Whether the braces that open here, where an operand may stand, hold values rather than statements.
    pub(super) fn holds_elements(&self) -> bool {
        !self.level(self.at + 1).any(|(_, class)| class == Class::Semicolon || class.is_statement_keyword())
    }
}
