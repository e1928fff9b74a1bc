//! From the text of one section to tokens whose brackets are paired.
//!
//! The code's tokens come first, between two `End`s. Conditional directives leave only marks on them. The tokens of
//! each other directive follow, with an `End` of their own, for the parser to read where a node may stand.

mod brackets;
mod split_headings;
mod token;
mod vocabulary;

use logos::Logos;
use rwc_matcher::lines::BYTE_ORDER_MARK;
use rwc_matcher::term::{Span, Trivia, TriviaKind};
pub use token::{Class, Marks, Token};
use vocabulary::VOCABULARY;
pub use vocabulary::class_of_word;

use super::window::{WIDTH, Window};
use crate::languages::c_family::text::{Conditional, is_word_byte, join_words};

/// The buffers are reused from section to section.
#[derive(Default)]
pub struct Lexed {
    pub tokens: Vec<Token>,
    /// In order, without the `directives`.
    pub trivia: Vec<Trivia>,
    pub directives: Vec<Directive>,
    directive_tokens: Vec<Token>,
    /// Each with the index of the token that follows it.
    conditionals: Vec<(Conditional, usize)>,
    open_brackets: Vec<u32>,
}

/// A directive that is not conditional.
#[derive(Clone, Copy)]
pub struct Directive {
    pub span: Span,
    /// The index of its `#`.
    pub first_token: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Source,
    /// Has holes, and may use `#` and `##` as a macro's body does.
    Fragment,
}

impl Lexed {
    pub fn read(&mut self, text: &[u8], section: Span, origin: Origin) {
        self.tokens.clear();
        self.trivia.clear();
        self.directives.clear();
        self.directive_tokens.clear();
        self.conditionals.clear();
        self.tokens.push(Token::new(Class::End, Marks::empty(), Span::empty(section.start)));
        let marks = Marks::LINE_START;
        Reader { lexed: self, text, origin, marks, directive: None }.read(section);
        if !self.conditionals.is_empty() {
            split_headings::join_split_headings(&mut self.tokens, &mut self.conditionals, &mut self.trivia);
            brackets::mark_exclusive_arms(&mut self.tokens, &self.conditionals);
            brackets::seal_arms(&mut self.tokens, &self.conditionals, &mut self.trivia);
        }
        if origin == Origin::Fragment {
            join_pastes(&mut self.tokens, 1);
        }
        brackets::pair(&mut self.tokens, 0, &mut self.open_brackets, &mut self.trivia);
        for directive in &mut self.directives {
            directive.first_token += self.tokens.len();
        }
        self.tokens.append(&mut self.directive_tokens);
    }
}

struct Reader<'a> {
    lexed: &'a mut Lexed,
    text: &'a [u8],
    origin: Origin,
    /// For the next token.
    marks: Marks,
    /// Inside a directive: the index of its `#`.
    directive: Option<usize>,
}

/// Where the fast path has stopped.
enum Stop {
    WindowEnd(usize),
    Uncommon(usize),
}

impl Reader<'_> {
    fn read(&mut self, section: Span) {
        let has_mark = section.start == 0 && self.text[section].starts_with(BYTE_ORDER_MARK);
        let (mut at, end) =
            (if has_mark { BYTE_ORDER_MARK.len() } else { section.start as usize }, section.end as usize);
        while at < end {
            at = match self.common_tokens(at, end) {
                Stop::WindowEnd(next) => next,
                Stop::Uncommon(start) => self.any_token(start, end),
            };
        }
        self.end_line();

        self.push(Class::End, Span::empty(section.end));
    }

    /// Takes the names, keywords and signs in the window at `base`. Most tokens are such runs of like bytes,
    /// and finding them in bit masks is faster than an automaton, which mispredicts a branch at each token's end.
    #[inline(never)]
    fn common_tokens(&mut self, base: usize, end: usize) -> Stop {
        let mut spare = None;
        let (window, vocabulary) = (Window::at(self.text, base, &mut spare), &*VOCABULARY);
        let words = window.mask(|bytes| {
            let letters = bytes.between(b'a', b'z') | bytes.between(b'A', b'Z') | bytes.between(0x80, 0xff);
            letters | bytes.between(b'0', b'9') | bytes.any_of(b"_$")
        });
        let line_ends = window.mask(|bytes| bytes.any_of(b"\n"));
        let blanks = window.mask(|bytes| bytes.any_of(b" ") | bytes.between(b'\t', b'\r'));
        let singles = window.mask(|bytes| bytes.any_of(b"()[]{},;"));
        let edges = singles | singles << 1 | (words ^ words << 1) | (blanks ^ blanks << 1) | 1;
        let in_section = u64::MAX >> WIDTH.saturating_sub(end - base);
        // A directive ends with its line, for which the full lexer is asked.
        let stops = if self.directive.is_some() { line_ends } else { 0 };
        let mut starts = ((edges & !blanks) | stops) & in_section;
        // A line end carries through the blanks after it, to the first token of the next line.
        let (line_starts, ends_at_line_start) = blanks.overflowing_add(line_ends);
        let (mut marks, tokens) = (self.marks, &mut self.lexed.tokens);
        while starts != 0 {
            let offset = starts.trailing_zeros();
            starts &= starts - 1;
            marks |= Marks::from_bits_retain((line_starts >> offset) as u8 & Marks::LINE_START.bits());
            let (start, length) = (base as u32 + offset, (edges >> offset >> 1).trailing_zeros() + 1);
            let class = vocabulary.class(window.bytes_from(offset), length);
            if class == Class::Unknown || length as usize > WIDTH {
                let is_cut = length as usize > WIDTH && offset > 0;
                self.marks = marks;
                return if is_cut { Stop::WindowEnd(start as usize) } else { Stop::Uncommon(start as usize) };
            }
            tokens.push(Token::new(class, std::mem::take(&mut marks), Span::new(start, start + length)));
        }
        self.marks = if ends_at_line_start { marks | Marks::LINE_START } else { marks };
        Stop::WindowEnd(base + WIDTH)
    }

    /// Takes the one token at `start`, and returns where it ends.
    fn any_token(&mut self, mut start: usize, end: usize) -> usize {
        // The fast path has taken the `.` of `.5`, or the `a` of `a\u00e9`, for a whole token.
        let continues = |previous: &mut Token| match self.text[start..] {
            _ if previous.span.end as usize != start => false,
            [b'0'..=b'9', ..] => previous.class == Class::Dot,
            [b'\\', b'u' | b'U', ..] => previous.class.is_word(),
            _ => false,
        };
        if let Some(previous) = self.lexed.tokens.pop_if(continues) {
            (start, self.marks) = (previous.span.start as usize, previous.marks);
        }
        let mut lexer = Class::lexer(&self.text[..end]);
        lexer.bump(start);
        let Some(class) = lexer.next() else { return end };
        let (class, span) = (class.unwrap_or(Class::Unknown), Span::from(lexer.span()));
        match class {
            Class::Name => self.push(class_of_word(lexer.slice()), span),
            Class::Newline => self.end_line(),
            Class::BlockComment => self.trivia(TriviaKind::BlockComment, span),
            Class::LineComment => self.trivia(TriviaKind::LineComment, span),
            Class::Splice => lexer.bump(self.splice(span, lexer.remainder())),
            Class::Hash => self.hash(span),
            Class::Hole if self.origin == Origin::Source => self.push(Class::Unknown, span),
            Class::Hole => {
                self.marks |= Marks::HOLE;
                self.push(Class::Name, span);
            }
            _ => self.push(class, span),
        }
        lexer.span().end
    }

    #[inline]
    fn push(&mut self, class: Class, span: Span) {
        self.lexed.tokens.push(Token::new(class, std::mem::take(&mut self.marks), span));
    }

    fn trivia(&mut self, kind: TriviaKind, span: Span) {
        self.lexed.trivia.push(Trivia { span, kind });
    }

    /// Returns the number of bytes after the splice that belong to the word before it.
    fn splice(&mut self, span: Span, rest: &[u8]) -> usize {
        let length = rest.iter().take_while(|&&byte| is_word_byte(byte)).count();
        match self.lexed.tokens.last_mut() {
            Some(word)
                if length > 0
                    && word.span.end == span.start
                    && (word.class.is_word() || word.class == Class::Number) =>
            {
                word.span.end = span.end + length as u32;
                word.marks |= Marks::SPLICED;
                const LONGEST_KEYWORD: usize = 64;
                if word.class.is_word() && word.span.len() < LONGEST_KEYWORD {
                    word.class = class_of_word(&join_words(&self.text[word.span]));
                }
                length
            }
            _ => {
                self.trivia(TriviaKind::Margin, span);
                self.marks |= Marks::LINE_START;
                0
            }
        }
    }

    fn hash(&mut self, span: Span) {
        let is_operator = self.origin == Origin::Fragment
            && !(self.marks.contains(Marks::LINE_START)
                && self.text.get(span.end as usize).is_some_and(|byte| *byte > 2));
        if self.directive.is_none() && !is_operator {
            self.directive = Some(self.lexed.tokens.len());
        }
        self.push(Class::Hash, span);
    }

    #[inline]
    fn end_line(&mut self) {
        if let Some(hash) = self.directive.take() {
            self.end_directive(hash);
        }
        self.marks |= Marks::LINE_START;
    }

    fn end_directive(&mut self, hash: usize) {
        let Lexed { tokens, trivia, directives, directive_tokens, conditionals, open_brackets } = &mut *self.lexed;
        let span = tokens[hash].span.cover(tokens[tokens.len() - 1].span);
        self.marks = tokens[hash].marks;
        if let Some(conditional) = Conditional::of(&self.text[tokens[hash].span.end as usize..]) {
            let kind = match conditional {
                Conditional::If | Conditional::Never => TriviaKind::If,
                Conditional::Else => TriviaKind::Else,
                Conditional::EndIf => TriviaKind::EndIf,
            };
            add_trivia(trivia, Trivia { span, kind });
            conditionals.push((conditional, hash));
            self.marks |= Marks::BOUNDARY;
        } else if tokens.get(hash + 1).is_some_and(|keyword| &self.text[keyword.span] == b"embed") {
            // It expands to a list of integers, so its tokens remain among those of the code.
            tokens[hash].class = Class::Embed;
            tokens.push(Token::new(Class::Embed, Marks::empty(), Span::empty(span.end)));
            self.marks = Marks::empty();
            return;
        } else {
            join_pastes(tokens, hash);
            tokens.push(Token::new(Class::End, Marks::empty(), Span::empty(span.end)));
            brackets::pair(tokens, hash, open_brackets, trivia);
            directives.push(Directive { span, first_token: directive_tokens.len() });
            directive_tokens.extend_from_slice(&tokens[hash..]);
            self.marks |= Marks::AFTER_DIRECTIVE;
        }
        tokens.truncate(hash);
    }
}

/// Adds trivia in its place, instead of the comments and splices inside it.
fn add_trivia(trivia: &mut Vec<Trivia>, new: Trivia) {
    let [from, to] = [new.span.start, new.span.end].map(|at| trivia.partition_point(|other| other.span.start < at));
    trivia.splice(from..to, [new]);
}

/// Makes one name of each `a ## b`, and of the `## b` that follows a comma.
fn join_pastes(tokens: &mut Vec<Token>, from: usize) {
    let Some(first) = tokens[from..].iter().position(|token| token.class == Class::Paste) else { return };
    let is_part = |token: &Token| token.class.is_word() || token.class == Class::Number;
    let mut rest = tokens.split_off(from + first).into_iter().peekable();
    while let Some(mut token) = rest.next() {
        if token.class == Class::Paste {
            let [left, right] = [tokens.pop_if(|left| is_part(left)), rest.next_if(is_part)];
            let [first, last] = [left, right].map(|part| part.unwrap_or(token));
            let marks = (first.marks - Marks::HOLE) | Marks::PASTED;
            token = Token::new(Class::Name, marks, first.span.cover(last.span));
        }
        tokens.push(token);
    }
}
