//! Turns tree-sitter's tree into terms of the shared kinds and C's. A construct that C does not have keeps
//! tree-sitter's name and children, with its keywords and operators as `word`s.

mod declaration;
mod expression;
mod statement;
mod types;

use rwc_matcher::bridge::{HOLE_MARK, LIST_HOLE_MARK, SyntaxError};
use rwc_matcher::ensure_sufficient_stack;
use rwc_matcher::pragma::Pragmas;
use rwc_matcher::term::{Flags, Kind, Mark, NodeId, Span, TreeBuilder};

use super::concrete::Concrete;
use super::kinds::{self, WORD};
use super::scan::Hidden;
use crate::languages::c_family::text::is_word_byte;

pub struct Converter<'c> {
    pragmas: &'c Pragmas,
    is_fragment: bool,
    /// Whether a directive has been read in the current list of statements.
    has_directive: bool,
    text: &'c [u8],
    out: &'c mut TreeBuilder,
    /// What tree-sitter has not seen, and the terms do not have yet.
    hidden: &'c [Hidden],
    /// Whether a routine's body is being read.
    in_routine: bool,
    error: Option<SyntaxError>,
}

impl<'c> Converter<'c> {
    pub fn new(
        pragmas: &'c Pragmas,
        is_fragment: bool,
        text: &'c [u8],
        hidden: &'c [Hidden],
        out: &'c mut TreeBuilder,
    ) -> Converter<'c> {
        Converter { pragmas, is_fragment, has_directive: false, text, out, hidden, in_routine: false, error: None }
    }

    /// Adds the remaining trivia.
    pub fn finish(mut self) -> Result<(), SyntaxError> {
        self.pass_hidden(u32::MAX);
        self.error.map_or(Ok(()), Err)
    }

    /// Adds one term for a node of any sort, or several for a declaration with several declarators.
    pub fn any(&mut self, node: Concrete) {
        ensure_sufficient_stack(|| {
            if node.is_error() {
                self.opaque(node.span());
            } else if !self.token(node) && !self.expression(node) && !self.type_specifier(node) && !self.statement(node)
            {
                self.foreign(node);
            }
        });
    }

    fn optional(&mut self, node: Option<Concrete>, at: u32) {
        match node {
            Some(node) => self.any(node),
            None => _ = self.out.leaf(Kind::NONE, Span::empty(at)),
        }
    }

    /// A node of `kind` whose children are the named children of `node`.
    fn list(&mut self, kind: Kind, node: Concrete) {
        let mark = self.out.mark();
        node.named_children().for_each(|child| self.any(child));
        self.out.node(kind, mark, node.span());
    }

    fn foreign(&mut self, node: Concrete) {
        let mark = self.out.mark();
        self.foreign_children(node);
        self.out.node(kinds::foreign(node.kind(), node.kind_number()), mark, node.span());
    }

    fn foreign_children(&mut self, node: Concrete) {
        let is_list = node.kind().ends_with("_list");
        for child in node.children() {
            match child.kind() {
                _ if child.is_named() || child.is_error() => self.any(child),
                "(" | ")" | "[" | "]" | "[[" | "]]" | "{" | "}" | "," | ";" | "::" => {}
                "<" | ">" | ":" if is_list => {}
                _ => _ = self.out.leaf(WORD, child.span()),
            }
        }
    }

    /// A name of this kind, or the hole that stands for it.
    fn name(&mut self, kind: Kind, span: Span) -> NodeId {
        let kind = match self.text[span].first().filter(|_| self.is_fragment) {
            Some(&HOLE_MARK) => Kind::HOLE,
            Some(&LIST_HOLE_MARK) => Kind::LIST_HOLE,
            _ => kind,
        };
        self.out.leaf(kind, span)
    }

    fn is_hole(&self, span: Span) -> bool {
        self.is_fragment
            && matches!(&self.text[span], [HOLE_MARK | LIST_HOLE_MARK, number @ ..] if number.iter().all(u8::is_ascii_digit))
    }

    fn opaque(&mut self, span: Span) {
        let mark = self.out.mark();
        self.words(span, |word| (!word[0].is_ascii_digit()).then_some(Kind::ATOM));
        self.out.node(Kind::OPAQUE, mark, span);
    }

    /// Adds the words of `span` that lie in no comment or literal, and to which `kind_of` gives a kind.
    fn words(&mut self, span: Span, kind_of: impl Fn(&[u8]) -> Option<Kind>) {
        let (text, mut at) = (&self.text[..span.end as usize], span.start as usize);
        while at < text.len() {
            let len = text[at..].iter().take_while(|&&byte| is_word_byte(byte)).count();
            if let Some(kind) = (len > 0).then(|| kind_of(&text[at..at + len])).flatten() {
                self.out.leaf(kind, Span::from(at..at + len));
            }
            at += if len > 0 { len } else { super::scan::literal_len_at(text, at).max(1) };
        }
    }

    fn flag_last(&mut self, flags: Flags) {
        self.out.add_flags(self.out.so_far().root(), flags);
    }

    /// Adds a node whose span is not exactly its text.
    fn scattered(&mut self, kind: Kind, mark: Mark, span: Span) {
        self.out.node(kind, mark, span);
        self.flag_last(Flags::SCATTERED);
    }
}
