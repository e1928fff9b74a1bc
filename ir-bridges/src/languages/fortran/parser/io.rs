//! Input and output. A number that names a label is a `target`, so that rules see every use of a label.

use super::cursor::{Parsed, Parser};
use crate::languages::fortran::kinds::*;

impl Parser<'_> {
    /// What follows `read` or `write`.
    pub fn transfer(&mut self) -> Parsed {
        let with_controls = self.all_of(|parser| {
            parser.controls()?;
            parser.eat(",");
            parser.list_to_end(Self::expression)
        });
        with_controls.or_else(|| self.short_transfer())
    }

    /// What follows `print`: a format without parentheses, and the items.
    pub fn short_transfer(&mut self) -> Parsed {
        if self.peek() == rwc_matcher::bridge::LIST_HOLE_MARK && self.rest().len() == self.name_length() {
            return None;
        }
        self.wrap(CONTROLS, Self::label_or_value)?;
        if self.eat(",") { self.list(Self::expression) } else { Some(()) }
    }

    /// What follows `open` or `rewind`: controls, or just a unit.
    pub fn file_operation(&mut self) -> Parsed {
        self.all_of(Self::controls).or_else(|| self.wrap(CONTROLS, Self::expression))
    }

    fn controls(&mut self) -> Parsed {
        let mut index = 0;
        self.wrap(CONTROLS, |parser| {
            parser.in_parentheses(|parser| {
                index += 1;
                if !parser.at_name_and_equals() {
                    return if index == 2 { parser.label_or_value() } else { parser.expression_or_star() };
                }
                let takes_label = ["fmt=", "err=", "end=", "eor="].iter().any(|name| parser.at(name));
                parser.keyword_argument(if takes_label { Self::label_or_value } else { Self::expression_or_star })
            })
        })
    }

    fn label_or_value(&mut self) -> Parsed {
        let digits = self.digits_at(0);
        if digits > 0 && matches!(self.peek_at(digits), b',' | b')' | 0) {
            self.target()
        } else {
            self.expression_or_star()
        }
    }

    /// What follows `format`.
    pub fn edits(&mut self) -> Parsed {
        let is_hole = self.attempt(|parser| {
            parser.eat("(");
            parser.lone_hole(b")")?;
            parser.eat(")");
            Some(())
        });
        is_hole.or_else(|| {
            (self.peek() == b'(' && self.rest().ends_with(b")")).then(|| self.token(EDITS, self.rest().len()))
        })
    }
}
