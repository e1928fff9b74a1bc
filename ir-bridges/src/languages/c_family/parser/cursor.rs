//! Looking at tokens, taking them, and making nodes of what was taken.

use rwc_matcher::bridge::LIST_HOLE_MARK;
use rwc_matcher::term::{Flags, Kind, Mark, NodeId, Span};

use super::lexer::{Class, Marks, Token};
use super::{Failure, Parsed, Parser};
use crate::languages::c_family::text::join_words;

/// Where a node begins, among the nodes and in the text.
#[derive(Clone, Copy)]
pub(super) struct Start {
    pub mark: Mark,
    pub offset: u32,
}

impl<'a> Parser<'a> {
    #[inline]
    pub(super) fn token(&self) -> Token {
        self.tokens[self.at]
    }

    #[inline]
    pub(super) fn class(&self) -> Class {
        self.tokens[self.at].class
    }

    #[inline]
    pub(super) fn class_at(&self, at: usize) -> Class {
        self.tokens.get(at).map_or(Class::End, |token| token.class)
    }

    #[inline]
    pub(super) fn is(&self, class: Class) -> bool {
        self.class() == class
    }

    /// Whether the token has any of the marks.
    #[inline]
    pub(super) fn has(&self, at: usize, marks: Marks) -> bool {
        self.tokens[at].marks.intersects(marks)
    }

    #[inline]
    pub(super) fn spelling(&self, at: usize) -> &'a [u8] {
        &self.text[self.tokens[at].span]
    }

    #[inline]
    pub(super) fn is_list_hole(&self, at: usize) -> bool {
        self.has(at, Marks::HOLE) && self.spelling(at).first() == Some(&LIST_HOLE_MARK)
    }

    /// The index of the bracket that closes the one at `open`.
    #[inline]
    pub(super) fn closer(&self, open: usize) -> usize {
        open + self.tokens[open].reach as usize
    }

    /// The index after a token, or after all that it encloses if it opens a bracket.
    #[inline]
    pub(super) fn after(&self, at: usize) -> usize {
        self.closer(at) + 1
    }

    /// The tokens from `at` to the end of their list, without what lies in brackets.
    pub(super) fn level(&self, at: usize) -> impl Iterator<Item = (usize, Class)> {
        let indices = std::iter::successors(Some(at), |&at| Some(self.after(at)));
        indices.map(|at| (at, self.class_at(at))).take_while(|(_, class)| !class.ends_list())
    }

    /// The span of the tokens from `first` up to `end`.
    #[inline]
    pub(super) fn span_of(&self, first: usize, end: usize) -> Span {
        Span::new(self.tokens[first].span.start, self.tokens[end - 1].span.end)
    }

    #[inline]
    pub(super) fn previous_end(&self) -> u32 {
        self.tokens[self.at - 1].span.end
    }

    #[inline]
    pub(super) fn eat(&mut self, class: Class) -> bool {
        // Not `self.at += usize::from(found)`: rustc 1.95 drops a comparison that is both counted and branched on.
        if !self.is(class) {
            return false;
        }
        self.at += 1;
        true
    }

    #[inline]
    pub(super) fn expect(&mut self, class: Class, expected: &'static str) -> Parsed {
        if self.eat(class) { Ok(()) } else { self.fail(expected) }
    }

    #[inline]
    pub(super) fn require(&mut self, holds: bool, expected: &'static str) -> Parsed {
        if holds { Ok(()) } else { self.fail(expected) }
    }

    #[cold]
    pub(super) fn fail<T>(&mut self, expected: &'static str) -> Parsed<T> {
        if self.at > self.furthest_failure.0 {
            self.furthest_failure = (self.at, expected);
        }
        Err(Failure)
    }

    #[inline]
    pub(super) fn start(&self) -> Start {
        Start { mark: self.out.mark(), offset: self.token().span.start }
    }

    /// Starts a node, and takes its first token.
    #[inline]
    pub(super) fn start_after_token(&mut self) -> Start {
        let start = self.start();
        self.at += 1;
        start
    }

    /// Makes a node of all that was taken since `start`.
    #[inline(always)]
    pub(super) fn finish(&mut self, kind: Kind, start: Start) -> NodeId {
        self.out.node(kind, start.mark, Span::new(start.offset, self.previous_end().max(start.offset)))
    }

    #[inline]
    pub(super) fn last_node(&self) -> NodeId {
        self.out.so_far().root()
    }

    #[inline]
    pub(super) fn last_kind(&self) -> Kind {
        self.out.so_far().kind(self.last_node())
    }

    #[inline]
    pub(super) fn flag_last(&mut self, flags: Flags) {
        self.out.add_flags(self.last_node(), flags);
    }

    #[inline]
    pub(super) fn none(&mut self) {
        self.out.leaf(Kind::NONE, Span::empty(self.previous_end()));
    }

    /// Reads a child if it is `present`, and else leaves a `none`.
    #[inline]
    pub(super) fn optional(&mut self, present: bool, read: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        if present {
            return read(self);
        }
        self.none();
        Ok(())
    }

    /// Takes one token as a leaf of this kind, unless it is a hole or a paste.
    #[inline(always)]
    pub(super) fn leaf(&mut self, kind: Kind) {
        let token = self.token();
        if token.marks.intersects(Marks::HOLE | Marks::PASTED | Marks::SPLICED) {
            self.unusual_leaf(kind, token);
        } else {
            self.out.leaf(kind, token.span);
        }
        self.at += 1;
    }

    #[cold]
    fn unusual_leaf(&mut self, kind: Kind, token: Token) {
        if token.marks.contains(Marks::PASTED) {
            self.paste(token.span);
        } else if token.marks.contains(Marks::HOLE) {
            self.hole(token.span);
        } else {
            let leaf = self.out.leaf(kind, token.span);
            self.out.set_text(leaf, &join_words(&self.text[token.span]));
        }
    }

    pub(super) fn hole(&mut self, span: Span) {
        self.out.leaf(if self.text[span][0] == LIST_HOLE_MARK { Kind::LIST_HOLE } else { Kind::HOLE }, span);
    }

    /// Takes the name of a member, a tag or a label. A macro's parameter is an identifier even there.
    #[inline(always)]
    pub(super) fn name(&mut self, kind: Kind) -> Parsed {
        self.require(self.is(Class::Name), "a name")?;
        self.leaf(if self.macro_parameters.is_some() && self.is_macro_parameter(self.spelling(self.at)) {
            Kind::ATOM
        } else {
            kind
        });
        Ok(())
    }

    pub(super) fn is_macro_parameter(&self, name: &[u8]) -> bool {
        self.macro_parameters.as_ref().is_some_and(|parameters| parameters.contains(&name))
    }
}
