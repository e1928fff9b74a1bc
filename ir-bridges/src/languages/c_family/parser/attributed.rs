//! Statements and labels that attributes precede.

use rwc_matcher::term::Kind;

use super::guess::StatementShape;
use super::lexer::Class;
use super::specifier::{Role, Words};
use super::{Context, Parsed, Parser};
use crate::languages::c_family::kinds;

impl Parser<'_> {
    fn scan_leading_attributes(&self) -> Words {
        let words = std::iter::successors(self.word(self.at), |previous| self.word(previous.end));
        words.take_while(|word| word.role == Role::Attribute && self.class_at(word.at) != Class::Asm).collect()
    }

    /// Whether the attributes at the current token precede a statement or a label. `[[fallthrough]];` is a declaration.
    #[cold]
    pub(super) fn starts_attributed_statement(&mut self) -> bool {
        let Some(end) = self.scan_leading_attributes().last().map(|attribute| attribute.end) else { return false };
        let next = self.class_at(end);
        if self.context != Context::Block || next == Class::Semicolon || next.ends_list() {
            return false;
        }
        let first = std::mem::replace(&mut self.at, end);
        let is_statement = next.is_statement_keyword() || !self.starts_declaration();
        self.at = first;
        is_statement
    }

    pub(super) fn parse_attributed(&mut self) -> Parsed {
        let start = self.start();
        let attributes = self.scan_leading_attributes();
        self.specifiers(&[], &attributes, start.offset)?;
        self.at = attributes.last().map_or(self.at, |attribute| attribute.end);
        if matches!(self.class(), Class::Case | Class::Default) || self.statement_shape() == StatementShape::Label {
            // The statement after a label remains a sibling of the statements that follow it.
            let label_start = self.start();
            self.statement()?;
            self.finish(Kind::BODY, label_start);
        } else {
            self.body()?;
        }
        self.finish(kinds::ATTRIBUTED, start);
        Ok(())
    }
}
