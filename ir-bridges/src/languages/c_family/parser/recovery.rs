//! Brackets, lists and statements that contain the failures inside them, as the smallest `opaque` nodes.

use rwc_matcher::term::{Kind, Mark, Span};

use super::lexer::{Class, Marks};
use super::{Context, Failure, Parsed, Parser};

#[derive(Clone, Copy)]
pub(super) struct Checkpoint {
    pub at: usize,
    mark: Mark,
    read_directives: usize,
}

/// What may come between the items of a list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Separators {
    /// Commas. An item may be empty.
    Strict,
    /// Also a last comma, a `#define`, and no comma after a macro.
    Loose,
}

impl Parser<'_> {
    #[inline]
    pub(super) fn checkpoint(&self) -> Checkpoint {
        Checkpoint { at: self.at, mark: self.out.mark(), read_directives: self.read_directives.len() }
    }

    /// Forgets all that was read since the checkpoint. Nothing recovers from too deep a nesting.
    #[cold]
    pub(super) fn rewind(&mut self, checkpoint: Checkpoint) -> Parsed {
        if self.too_deep.is_some() {
            return Err(Failure);
        }
        self.at = checkpoint.at;
        self.out.rewind(checkpoint.mark);
        self.read_directives.truncate(checkpoint.read_directives);
        Ok(())
    }

    /// Reads the one node between the brackets that open here.
    #[inline]
    pub(super) fn bracketed(&mut self, read: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        let close = self.closer(self.at);
        self.at += 1;
        let checkpoint = self.checkpoint();
        if self.nested(read).and_then(|()| self.require(self.at == close, "a closing bracket")).is_err() {
            self.rewind(checkpoint)?;
            self.opaque(close);
        }
        self.at += 1;
        Ok(())
    }

    #[inline]
    pub(super) fn parenthesised(&mut self, read: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        self.require(self.is(Class::OpenParen), "`(`")?;
        self.bracketed(read)
    }

    /// Reads the items between the brackets that open here.
    #[inline]
    pub(super) fn list(&mut self, separators: Separators, item: impl Fn(&mut Self) -> Parsed) -> Parsed {
        self.at += 1;
        self.nested(|parser| parser.items(separators, item))?;
        self.close_list();
        Ok(())
    }

    /// Takes the closing bracket. Where the source lacks it, the list goes on in code that is not among its children.
    #[inline]
    pub(super) fn close_list(&mut self) {
        let closer = self.token().span;
        if closer.is_empty() {
            self.out.leaf(Kind::OPAQUE, closer);
        }
        self.at += 1;
    }

    #[inline]
    pub(super) fn items(&mut self, separators: Separators, item: impl Fn(&mut Self) -> Parsed) -> Parsed {
        let mut needs_item = false;
        loop {
            if separators == Separators::Loose {
                self.definitions()?;
            }
            if self.class().ends_list() && (!needs_item || self.token().span.is_empty()) {
                return Ok(());
            }
            let checkpoint = self.checkpoint();
            if item(self).and_then(|()| self.end_of_item(separators, checkpoint.at)).is_err() {
                self.rewind(checkpoint)?;
                self.opaque(self.item_end());
            }
            needs_item = self.eat(Class::Comma) && separators == Separators::Strict;
        }
    }

    #[inline]
    fn end_of_item(&mut self, separators: Separators, first: usize) -> Parsed {
        if self.ends_item(self.at) {
            return Ok(());
        }
        if self.is(Class::Name) && !self.has(self.at, Marks::LINE_START) {
            self.add_macro_candidate(self.at - 1);
        }
        let may_lack_comma = || {
            self.has(self.at, Marks::BOUNDARY)
                || self.class_at(self.at - 1) == Class::Embed
                || (separators == Separators::Loose
                    && (self.macro_end(first) == Some(self.at) || self.is_macro_name(self.at)))
        };
        self.require(self.at > first && may_lack_comma(), "`,` or a closing bracket")
    }

    #[inline]
    pub(super) fn ends_item(&self, at: usize) -> bool {
        let class = self.class_at(at);
        class == Class::Comma || class.ends_list()
    }

    /// The index of the next comma, or of the end of the list.
    pub(super) fn item_end(&self) -> usize {
        let item = self.level(self.at).take_while(|&(_, class)| class != Class::Comma);
        item.last().map_or(self.at, |(last, _)| self.after(last))
    }

    /// Reads a statement, or else as little as it takes to reach something that may be one.
    #[inline]
    pub(super) fn statement_or_opaque(&mut self) -> Parsed {
        let checkpoint = self.checkpoint();
        if self.has(self.at, Marks::UNREADABLE) || self.statement().is_err() {
            self.rewind(checkpoint)?;
            self.tokens[self.at].marks |= Marks::UNREADABLE;
            self.opaque(self.unreadable_end());
        }
        Ok(())
    }

    fn unreadable_end(&self) -> usize {
        if matches!(self.class(), Class::Else | Class::Semicolon) || self.spelling(self.at) == b"}" {
            return self.at + 1;
        }
        let mut end = self.after(self.at);
        for (at, class) in self.level(end) {
            let starts_anew = match class {
                Class::Semicolon => return at + 1,
                Class::OpenBrace => self.class_at(at - 1) != Class::Assign,
                Class::Storage | Class::Typedef => self.has(at, Marks::LINE_START),
                _ if class.is_statement_keyword() => self.has(at, Marks::LINE_START),
                _ => self.context == Context::File && self.has(at, Marks::LINE_START) && self.column(at) == 0,
            };
            if starts_anew || self.has(at, Marks::BOUNDARY | Marks::AFTER_DIRECTIVE) {
                break;
            }
            end = self.after(at);
        }
        end
    }

    /// Takes the tokens before `end` as unread code.
    #[cold]
    pub(super) fn opaque(&mut self, end: usize) {
        if self.at == end {
            self.out.leaf(Kind::OPAQUE, Span::empty(self.previous_end()));
            return;
        }
        let start = self.start();
        while self.at < end {
            if self.class().is_identifier() {
                self.add_macro_candidate(self.at);
                self.leaf(Kind::ATOM);
            } else {
                self.at += 1;
            }
        }
        self.finish(Kind::OPAQUE, start);
    }
}
