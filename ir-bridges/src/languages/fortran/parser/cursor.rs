//! The parser's place in one logical statement, and the steps that all its parts take.
//!
//! Fortran reserves no words and fixed form has no blanks, so where a token ends depends on what is expected:
//! `do10i=1,2` has seven tokens and `do10i=1.2` three. The parser therefore reads characters, not tokens.

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::FxHashMap;
use rwc_matcher::bridge::{HOLE_MARK, LIST_HOLE_MARK};
use rwc_matcher::term::{Kind, Mark, NodeId, Span, TreeBuilder};

use super::prescan::{Statement, is_word_byte};
use crate::kinds::{TARGET, WORD};

/// `None` if the text is not what was asked for. Only [`Parser::attempt`] undoes what was read until then.
pub(super) type Parsed<T = ()> = Option<T>;

/// Where a node starts.
#[derive(Clone, Copy)]
pub(super) struct Start {
    pub mark: Mark,
    pub position: usize,
}

/// What the constructs around a statement say about how to read it.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    /// Declarations are of components.
    pub in_type: bool,
    /// `module procedure` lists procedures.
    pub in_interface: bool,
    /// `real function f(x)` is not an array, even in fixed form.
    pub expects_routine: bool,
    /// The innermost construct has no specification part.
    pub in_executable_construct: bool,
}

pub(super) struct Parser<'a> {
    pub source: &'a [u8],
    pub out: &'a mut TreeBuilder,
    pub statement: Statement,
    pub position: usize,
    /// The furthest position that a failed attempt reached.
    pub furthest: usize,
    pub context: Context,
    pub is_fixed: bool,
    pub is_fragment: bool,
    /// The file has DEC structures, so `a.b.c` is a member of a member.
    pub has_records: bool,
    pub nesting: u32,
    /// For each macro that the source defines, whether it may expand to a type.
    pub defined_macros: OnceCell<FxHashMap<&'a [u8], bool>>,
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a [u8], out: &'a mut TreeBuilder, is_fixed: bool, is_fragment: bool) -> Parser<'a> {
        let (statement, context) = Default::default();
        Parser {
            source,
            out,
            statement,
            position: 0,
            furthest: 0,
            context,
            is_fixed,
            is_fragment,
            has_records: false,
            nesting: 0,
            defined_macros: OnceCell::new(),
        }
    }

    #[inline]
    pub fn rest(&self) -> &[u8] {
        &self.statement.text[self.position..]
    }

    /// 0 at the end.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.peek_at(0)
    }

    #[inline]
    pub fn peek_at(&self, distance: usize) -> u8 {
        self.statement.text.get(self.position + distance).copied().unwrap_or(0)
    }

    #[inline]
    pub fn at_end(&self) -> bool {
        self.position == self.statement.text.len()
    }

    #[inline]
    pub fn expect_end(&self) -> Parsed {
        self.at_end().then_some(())
    }

    #[inline]
    pub fn at(&self, text: &str) -> bool {
        text.bytes().enumerate().all(|(distance, byte)| self.peek_at(distance) == byte)
    }

    #[inline]
    pub fn eat(&mut self, punctuation: &str) -> bool {
        let found = self.at(punctuation);
        self.position += if found { punctuation.len() } else { 0 };
        found
    }

    #[inline]
    pub fn expect(&mut self, punctuation: &str) -> Parsed {
        self.eat(punctuation).then_some(())
    }

    /// Moves past a word of this length, and the blank after it.
    #[inline]
    pub fn advance(&mut self, length: usize) {
        self.position += length;
        self.position += usize::from(self.peek() == b' ');
    }

    /// The length of `keyword` here. The blanks in it may be missing.
    #[inline]
    pub fn keyword_length(&self, keyword: &str) -> Option<usize> {
        let mut length = 0;
        for expected in keyword.bytes() {
            match self.peek_at(length) {
                found if found == expected => length += 1,
                _ if expected == b' ' => {}
                _ => return None,
            }
        }
        let next = self.peek_at(length);
        (self.is_fixed || !is_word_byte(next) || next <= LIST_HOLE_MARK).then_some(length)
    }

    #[inline]
    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.keyword_length(keyword).map(|length| self.advance(length)).is_some()
    }

    /// Reads `keyword` as a token of this kind.
    pub fn keyword_as(&mut self, kind: Kind, keyword: &str) -> Parsed {
        let length = self.keyword_length(keyword)?;
        self.token_with_text(kind, self.position..self.position + length, keyword.as_bytes());
        self.advance(length);
        Some(())
    }

    pub fn word(&mut self, keyword: &str) -> Parsed {
        self.keyword_as(WORD, keyword)
    }

    /// Reads the first of the keywords that stands here.
    pub fn one_of(&mut self, kind: Kind, keywords: &[&'static str]) -> Parsed<&'static str> {
        let first = self.peek();
        keywords
            .iter()
            .copied()
            .find(|keyword| keyword.as_bytes()[0] == first && self.keyword_as(kind, keyword).is_some())
    }

    /// The length of the name or hole here, or 0.
    #[inline]
    pub fn name_length(&self) -> usize {
        match self.peek() {
            b'a'..=b'z' | b'_' | b'$' => {
                self.rest().iter().take_while(|&&byte| is_word_byte(byte) && byte > LIST_HOLE_MARK).count()
            }
            HOLE_MARK | LIST_HOLE_MARK if self.is_fragment => 1 + self.digits_at(1),
            _ => 0,
        }
    }

    #[inline]
    pub fn digits_at(&self, distance: usize) -> usize {
        self.rest().iter().skip(distance).take_while(|byte| byte.is_ascii_digit()).count()
    }

    /// Whether a name stands here, and then `=`, but not `==` or `=>`.
    #[inline]
    pub fn at_name_and_equals(&self) -> bool {
        let length = self.name_length();
        length > 0 && self.peek_at(length) == b'=' && !matches!(self.peek_at(length + 1), b'=' | b'>')
    }

    #[inline]
    pub fn at_hole(&self) -> bool {
        self.is_fragment && matches!(self.peek(), HOLE_MARK | LIST_HOLE_MARK)
    }

    /// Reads a name as a token of this kind, or a hole.
    #[inline]
    pub fn name(&mut self, kind: Kind) -> Parsed {
        let length = self.name_length();
        let kind = match self.peek() {
            _ if length == 0 => return None,
            HOLE_MARK => Kind::HOLE,
            LIST_HOLE_MARK => Kind::LIST_HOLE,
            _ => kind,
        };
        self.token(kind, length);
        Some(())
    }

    /// Reads a hole if one stands here, and one of `followers` or the statement's end after it.
    pub fn lone_hole(&mut self, followers: &[u8]) -> Parsed {
        let next = self.at_hole().then(|| self.peek_at(self.name_length()))?;
        (next == 0 || followers.contains(&next)).then(|| self.name(Kind::HOLE))?
    }

    /// Reads the number of a label, and returns it.
    pub fn label_number(&mut self) -> Parsed<u32> {
        let digits = Some(self.digits_at(0)).filter(|digits| (1..=5).contains(digits))?;
        let number = self.rest()[..digits].iter().fold(0, |number, digit| number * 10 + u32::from(digit - b'0'));
        self.advance(digits);
        Some(number)
    }

    /// Reads a label as a `target`, or a hole.
    pub fn target(&mut self) -> Parsed {
        if self.at_hole() {
            return self.name(TARGET);
        }
        let range = self.position..self.position + self.digits_at(0);
        let has_leading_zero = self.peek() == b'0';
        let number = self.label_number()?;
        if has_leading_zero {
            self.token_with_text(TARGET, range, number.to_string().as_bytes());
        } else {
            self.token_over(TARGET, range);
        }
        Some(())
    }

    /// Reads this many bytes as a token.
    #[inline]
    pub fn token(&mut self, kind: Kind, length: usize) {
        self.token_over(kind, self.position..self.position + length);
        self.advance(length);
    }

    #[inline]
    pub fn token_over(&mut self, kind: Kind, range: Range<usize>) {
        let span = self.statement.span(range.clone());
        let (node, text) = (self.out.leaf(kind, span), &self.statement.text[range]);
        if !is_same(&self.source[span], text) {
            self.out.set_text(node, text);
        }
    }

    pub fn token_with_text(&mut self, kind: Kind, range: Range<usize>, text: &[u8]) {
        let span = self.statement.span(range);
        let node = self.out.leaf(kind, span);
        if !is_same(&self.source[span], text) {
            self.out.set_text(node, text);
        }
    }

    #[inline]
    pub fn start(&self) -> Start {
        Start { mark: self.out.mark(), position: self.position }
    }

    /// Makes a node of what was read since `start`. If that is nothing, it stands right after the text before.
    #[inline]
    pub fn finish(&mut self, kind: Kind, start: Start) -> Parsed {
        self.node(kind, start);
        Some(())
    }

    #[inline]
    pub fn node(&mut self, kind: Kind, start: Start) -> NodeId {
        let is_empty = start.position == self.position;
        let span =
            if is_empty { Span::empty(self.behind()) } else { self.statement.span(start.position..self.position) };
        self.out.node(kind, start.mark, span)
    }

    /// Where in the source the text that has been read ends.
    #[inline]
    pub fn behind(&self) -> u32 {
        self.position.checked_sub(1).map_or_else(|| self.statement.offsets[0], |last| self.statement.offsets[last] + 1)
    }

    /// Where in the source the rest starts.
    #[inline]
    pub fn ahead(&self) -> u32 {
        self.statement.offsets.get(self.position).copied().unwrap_or_else(|| self.behind())
    }

    /// Adds a node without text, after what has been read.
    #[inline]
    pub fn absent(&mut self, kind: Kind) -> Parsed {
        self.out.leaf(kind, Span::empty(self.behind()));
        Some(())
    }

    /// Adds a node without text, as the first child of what is about to be read.
    pub fn absent_ahead(&mut self, kind: Kind) {
        self.out.leaf(kind, Span::empty(self.ahead()));
    }

    /// What `parse` reads if `present`, and else a `none`.
    #[inline]
    pub fn optional(&mut self, present: bool, parse: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        if present { parse(self) } else { self.absent(Kind::NONE) }
    }

    /// What `parse` reads after `punctuation`, or a `none` if that is not here.
    #[inline]
    pub fn optional_after(&mut self, punctuation: &str, parse: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        let present = self.eat(punctuation);
        self.optional(present, parse)
    }

    /// Makes a node of what `parse` reads.
    #[inline]
    pub fn wrap(&mut self, kind: Kind, parse: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        let start = self.start();
        parse(self)?;
        self.finish(kind, start)
    }

    /// Runs `parse`, and goes back to here if it fails.
    #[inline]
    pub fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let start = self.start();
        let parsed = parse(self);
        if parsed.is_none() {
            self.go_back(start);
        }
        parsed
    }

    pub fn go_back(&mut self, start: Start) {
        self.furthest = self.furthest.max(self.position);
        self.position = start.position;
        self.out.rewind(start.mark);
    }

    /// One or more items with commas between them.
    #[inline]
    pub fn list(&mut self, mut item: impl FnMut(&mut Self) -> Parsed) -> Parsed {
        item(self)?;
        while self.eat(",") {
            item(self)?;
        }
        Some(())
    }

    /// Any number of items, up to the statement's end.
    pub fn list_to_end(&mut self, item: impl FnMut(&mut Self) -> Parsed) -> Parsed {
        if self.at_end() { Some(()) } else { self.list(item) }
    }

    /// Any number of items between `open` and `close`.
    #[inline]
    pub fn enclosed(&mut self, open: &str, close: &str, item: impl FnMut(&mut Self) -> Parsed) -> Parsed {
        self.expect(open)?;
        if !self.at(close) {
            self.list(item)?;
        }
        self.expect(close)
    }

    #[inline]
    pub fn in_parentheses(&mut self, item: impl FnMut(&mut Self) -> Parsed) -> Parsed {
        self.enclosed("(", ")", item)
    }

    /// Items in parentheses, if a parenthesis stands here.
    #[inline]
    pub fn perhaps_in_parentheses(&mut self, item: impl FnMut(&mut Self) -> Parsed) -> Parsed {
        if self.peek() == b'(' { self.in_parentheses(item) } else { Some(()) }
    }

    /// The distance to just after the parenthesis that closes the one at `distance`.
    pub fn after_parentheses(&self, distance: usize) -> Option<usize> {
        let (mut depth, mut quote) = (0, 0);
        let length = self.rest()[distance..].iter().position(|&byte| {
            match byte {
                _ if quote != 0 => quote = if byte == quote { 0 } else { quote },
                b'\'' | b'"' => quote = byte,
                b'(' => depth += 1,
                b')' => depth -= 1,
                _ => {}
            }
            depth == 0
        })?;
        Some(distance + length + 1)
    }
}

/// Tokens are so short that a call to `memcmp` costs more than the comparison.
#[inline]
fn is_same(left: &[u8], right: &[u8]) -> bool {
    fn ends<const LENGTH: usize>(text: &[u8]) -> [Option<&[u8; LENGTH]>; 2] {
        [text.first_chunk(), text.last_chunk()]
    }
    match left.len() {
        length if length != right.len() => false,
        ..2 => left.first() == right.first(),
        2..4 => ends::<2>(left) == ends(right),
        4..8 => ends::<4>(left) == ends(right),
        8..=16 => ends::<8>(left) == ends(right),
        _ => left == right,
    }
}
