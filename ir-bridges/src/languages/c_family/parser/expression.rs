//! Infix operators. Chains of any length are read without recursion.

use rwc_matcher::term::{Kind, TriviaKind};
use smallvec::SmallVec;

use super::cursor::Start;
use super::guess::LOOKAHEAD;
use super::lexer::{Class, Marks};
use super::{Parsed, Parser};
use crate::languages::c_family::kinds;

const COMMA: u8 = 1;
const ASSIGNMENT: u8 = 2;
const CONDITIONAL: u8 = 3;

impl Parser<'_> {
    /// An expression that may hold commas.
    #[inline]
    pub(super) fn expression(&mut self) -> Parsed {
        self.infix(COMMA)
    }

    /// An expression that ends at a comma.
    #[inline]
    pub(super) fn assignment(&mut self) -> Parsed {
        self.infix(ASSIGNMENT)
    }

    /// An expression that ends at a comma or an assignment.
    pub(super) fn constant(&mut self) -> Parsed {
        self.one_of_arms(|parser| parser.infix(CONDITIONAL))
    }

    /// All that stands between two brackets.
    #[inline]
    pub(super) fn enclosed_expression(&mut self) -> Parsed {
        let start = self.start();
        self.expression()?;
        self.other_arms(start, Self::expression)
    }

    /// Reads an operand, and if it starts an arm of an `#if`, what takes its place in the other arms.
    #[inline]
    pub(super) fn one_of_arms(&mut self, read: impl Fn(&mut Self) -> Parsed) -> Parsed {
        let (start, starts_arm) = (self.start(), self.has(self.at, Marks::BOUNDARY));
        read(self)?;
        if starts_arm { self.other_arms(start, read) } else { Ok(()) }
    }

    #[inline]
    fn other_arms(&mut self, start: Start, read: impl Fn(&mut Self) -> Parsed) -> Parsed {
        let first_end = self.at;
        while self.has(self.at, Marks::EXCLUSIVE) && (self.class().starts_operand() || self.is(Class::OpenBrace)) {
            read(self)?;
        }
        if self.at > first_end {
            self.finish(kinds::ALTERNATIVES, start);
        }
        Ok(())
    }

    #[inline(always)]
    fn infix(&mut self, loosest: u8) -> Parsed {
        let start = self.start();
        self.operand()?;
        match self.operator() {
            Some((_, strength)) if strength >= loosest => self.operators(start, loosest),
            _ => Ok(()),
        }
    }

    /// Reads on after a first operand.
    fn operators(&mut self, mut left: Start, loosest: u8) -> Parsed {
        let mut unfinished: SmallVec<[(Kind, u8, Start); 8]> = SmallVec::new();
        loop {
            let operator = self.operator().filter(|&(_, strength)| strength >= loosest);
            let strength = operator.map_or(0, |(_, strength)| strength);
            let groups_right = matches!(strength, ASSIGNMENT | CONDITIONAL);
            while let Some(&(kind, earlier, start)) = unfinished.last()
                && (earlier > strength || (earlier == strength && !groups_right))
            {
                self.finish(kind, start);
                unfinished.pop();
                left = start;
            }
            let Some((kind, _)) = operator else { return Ok(()) };
            let left_offset = left.offset;
            unfinished.push((kind, strength, left));
            self.at += 1;
            if kind == kinds::CONDITIONAL {
                self.optional(!self.is(Class::Colon), |parser| parser.nested(Self::enclosed_expression))?;
                self.expect(Class::Colon, "`:`")?;
            }
            left = self.start();
            if self.has(self.at, Marks::BOUNDARY) {
                let tighter = if groups_right { strength } else { strength + 1 };
                let follows_optional_operand = self.follows_optional_operand(kind, left_offset);
                self.nested(|parser| parser.one_of_arms(|parser| parser.infix(tighter)))?;
                if follows_optional_operand {
                    self.parse_after_optional_operands(kind, left, tighter)?;
                }
            } else {
                self.operand()?;
            }
        }
    }

    /// Whether an `#if` contains the operand at `offset` and the associative operator before the current token.
    #[cold]
    fn follows_optional_operand(&self, kind: Kind, offset: u32) -> bool {
        let is_associative = matches!(kind, kinds::BIT_OR | kinds::BIT_AND | kinds::LOGICAL_OR | kinds::LOGICAL_AND);
        let first_token = self.tokens[..self.at].iter().rev().take(LOOKAHEAD).find(|token| token.span.start == offset);
        is_associative
            && first_token.is_some_and(|token| token.marks.contains(Marks::BOUNDARY))
            && self.follows_end_of_conditional(self.at)
    }

    fn follows_end_of_conditional(&self, index: usize) -> bool {
        let gap_start = self.trivia.partition_point(|trivia| trivia.span.start < self.tokens[index - 1].span.end);
        let mut gap =
            self.trivia[gap_start..].iter().take_while(|trivia| trivia.span.end <= self.tokens[index].span.start);
        gap.find(|trivia| trivia.kind.is_directive()).is_some_and(|trivia| trivia.kind == TriviaKind::EndIf)
    }

    /// Groups the leading operands of a chain to the right while each is in an `#if` of its own. Whichever of them a
    /// build compiles first, the expression that starts there is then a node. `start` is that of the second operand.
    #[cold]
    fn parse_after_optional_operands(&mut self, kind: Kind, mut start: Start, loosest: u8) -> Parsed {
        let mut starts = Vec::new();
        while self.operator().is_some_and(|(next, _)| next == kind) && self.follows_end_of_conditional(self.at + 1) {
            self.at += 1;
            starts.push(std::mem::replace(&mut start, self.start()));
            self.nested(|parser| parser.one_of_arms(|parser| parser.infix(loosest)))?;
        }
        starts.into_iter().rev().for_each(|start| _ = self.finish(kind, start));
        Ok(())
    }

    #[inline(always)]
    fn operator(&self) -> Option<(Kind, u8)> {
        OPERATORS[self.class() as usize].filter(|_| !self.has(self.at, Marks::EXCLUSIVE))
    }
}

/// By class: the kind of an infix operator, and how tightly it binds.
static OPERATORS: [Option<(Kind, u8)>; 256] = {
    let rows = [
        (Class::Comma, kinds::COMMA, COMMA),
        (Class::Assign, kinds::ASSIGN, ASSIGNMENT),
        (Class::PlusAssign, kinds::ADD_ASSIGN, ASSIGNMENT),
        (Class::MinusAssign, kinds::SUBTRACT_ASSIGN, ASSIGNMENT),
        (Class::StarAssign, kinds::MULTIPLY_ASSIGN, ASSIGNMENT),
        (Class::SlashAssign, kinds::DIVIDE_ASSIGN, ASSIGNMENT),
        (Class::PercentAssign, kinds::REMAINDER_ASSIGN, ASSIGNMENT),
        (Class::ShiftLeftAssign, kinds::SHIFT_LEFT_ASSIGN, ASSIGNMENT),
        (Class::ShiftRightAssign, kinds::SHIFT_RIGHT_ASSIGN, ASSIGNMENT),
        (Class::AmpersandAssign, kinds::BIT_AND_ASSIGN, ASSIGNMENT),
        (Class::CaretAssign, kinds::BIT_XOR_ASSIGN, ASSIGNMENT),
        (Class::BarAssign, kinds::BIT_OR_ASSIGN, ASSIGNMENT),
        (Class::Question, kinds::CONDITIONAL, CONDITIONAL),
        (Class::OrOr, kinds::LOGICAL_OR, 4),
        (Class::AndAnd, kinds::LOGICAL_AND, 5),
        (Class::Bar, kinds::BIT_OR, 6),
        (Class::Caret, kinds::BIT_XOR, 7),
        (Class::Ampersand, kinds::BIT_AND, 8),
        (Class::EqualEqual, kinds::EQUAL, 9),
        (Class::NotEqual, kinds::NOT_EQUAL, 9),
        (Class::Less, kinds::LESS, 10),
        (Class::LessEqual, kinds::LESS_EQUAL, 10),
        (Class::Greater, kinds::GREATER, 10),
        (Class::GreaterEqual, kinds::GREATER_EQUAL, 10),
        (Class::ShiftLeft, kinds::SHIFT_LEFT, 11),
        (Class::ShiftRight, kinds::SHIFT_RIGHT, 11),
        (Class::Plus, kinds::ADD, 12),
        (Class::Minus, kinds::SUBTRACT, 12),
        (Class::Star, kinds::MULTIPLY, 13),
        (Class::Slash, kinds::DIVIDE, 13),
        (Class::Percent, kinds::REMAINDER, 13),
    ];
    let (mut table, mut row) = ([None; 256], 0);
    while row < rows.len() {
        let (class, kind, strength) = rows[row];
        table[class as usize] = Some((kind, strength));
        row += 1;
    }
    table
};
