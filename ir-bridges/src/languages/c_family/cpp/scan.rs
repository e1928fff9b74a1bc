//! Finds what tree-sitter must not see: comments, directives, and the braces of top-level namespaces. Without those,
//! every arm of an `#if` is code, and the items of a namespace can be parsed one by one.

use memchr::memmem;
use rwc_matcher::term::{Span, TriviaKind};
use rwc_matcher::text::{ends_line, find_next_line, starts_line};

use crate::languages::c_family::NESTING_LIMIT;
use crate::languages::c_family::text::{
    Conditional, is_word_byte, measure_blanks, measure_literal, measure_splice, split_first_word,
};

#[derive(Clone, Copy)]
pub struct Hidden {
    pub span: Span,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Trivia(TriviaKind),
    /// A directive other than a conditional.
    Directive,
    /// `namespace name {` or `extern "C" {`
    Opening,
    Closing,
}

pub struct Scan {
    /// In the order of the source.
    pub hidden: Vec<Hidden>,
    /// The line starts at which one top-level item has ended.
    pub cuts: Vec<u32>,
    /// The first bracket past the limit of nesting.
    pub too_deep: Option<Span>,
}

pub fn scan(text: &[u8], span: Span) -> Scan {
    let text = &text[..span.end as usize];
    let scan = Scan { hidden: Vec::new(), cuts: Vec::new(), too_deep: None };
    let mut scanner = Scanner { text, scan, depth: 0, depths_at_ifs: Vec::new(), item: span.start as usize };
    let mut at = span.start as usize;
    while let Some(skipped) = text[at..].iter().position(|&byte| IS_MARK[usize::from(byte)]) {
        at = scanner.pass(at + skipped);
    }
    scanner.scan
}

/// The length of the comment or the literal that starts at `at`, or 0.
#[inline]
pub fn literal_len_at(text: &[u8], at: usize) -> usize {
    if matches!(text[at], b'"' | b'\'' | b'/') { measure_literal_at(text, at) } else { 0 }
}

fn measure_literal_at(text: &[u8], at: usize) -> usize {
    let word = text[..at].iter().rev().take_while(|&&byte| is_word_byte(byte)).count();
    match (text[at], &text[at - word..at]) {
        (b'"', b"R" | b"LR" | b"uR" | b"UR" | b"u8R") => raw_string_len(&text[at..]).unwrap_or(1),
        // A digit separator.
        (b'\'', prefix) if !matches!(prefix, b"" | b"L" | b"u" | b"U" | b"u8" | b"case" | b"return") => 0,
        _ => measure_literal(&text[at..]),
    }
}

fn raw_string_len(text: &[u8]) -> Option<usize> {
    const LONGEST_DELIMITER: usize = 16;
    let open = text.iter().take(LONGEST_DELIMITER + 2).position(|&byte| byte == b'(')?;
    let close = [b")", &text[1..open], b"\""].concat();
    Some(open + memmem::find(&text[open..], &close)? + close.len())
}

static IS_MARK: [bool; 256] = {
    let (mut table, marks, mut index) = ([false; 256], b"/\"'#{}();", 0);
    while index < marks.len() {
        table[marks[index] as usize] = true;
        index += 1;
    }
    table
};

struct Scanner<'t> {
    text: &'t [u8],
    scan: Scan,
    /// Of braces and parentheses, but for those of namespaces.
    depth: u32,
    depths_at_ifs: Vec<u32>,
    /// Where the current top-level item may start.
    item: usize,
}

impl Scanner<'_> {
    /// Passes what starts with the mark at `at`, and returns where that ends.
    fn pass(&mut self, at: usize) -> usize {
        match (self.text[at], self.depth) {
            (b'#', _) if starts_line(self.text, at as u32) => return self.directive(at),
            (b'/' | b'"' | b'\'', _) => {
                let end = at + literal_len_at(self.text, at).max(1);
                match self.text[at..end] {
                    [b'/', b'/', ..] => self.hide(at, end, Role::Trivia(TriviaKind::LineComment)),
                    [b'/', b'*', ..] => self.hide(at, end, Role::Trivia(TriviaKind::BlockComment)),
                    _ => {}
                }
                return end;
            }
            (b'{', 0) if let Some(start) = self.opening(at) => {
                self.scan
                    .hidden
                    .truncate(self.scan.hidden.partition_point(|hidden| (hidden.span.start as usize) < start));
                self.hide(start, at + 1, Role::Opening);
                self.item = at + 1;
            }
            (b'(', _)
                if let Some(start) = self.text[..at].trim_ascii_end().strip_suffix(b"_Pragma").map(<[u8]>::len) =>
            {
                let literal = self.code_from(at + 1);
                let end = (self.code_from(literal + measure_literal(&self.text[literal..])) + 1).min(self.text.len());
                self.hide(start, end, Role::Directive);
                return end;
            }
            (b'{' | b'(', NESTING_LIMIT) => _ = self.scan.too_deep.get_or_insert((at..at + 1).into()),
            (b'{' | b'(', _) => self.depth += 1,
            (b'}', 0) => {
                self.hide(at, at + 1, Role::Closing);
                self.item = at + 1;
            }
            (b'}', 1) => {
                self.depth = 0;
                if self.starts_item(at + 1) {
                    self.end_item(at + 1);
                }
            }
            (b'}' | b')', depth) => self.depth = depth.saturating_sub(1),
            (b';', 0) => self.end_item(at + 1),
            _ => {}
        }
        at + 1
    }

    fn directive(&mut self, start: usize) -> usize {
        let mut end = start;
        while end < self.text.len() && !matches!(self.text[end..], [b'\n', ..] | [b'\r', b'\n', ..]) {
            end += measure_literal(&self.text[end..]).max(measure_splice(&self.text[end..])).max(1);
        }
        let role = match Conditional::of(&self.text[start + 1..end]) {
            Some(Conditional::If | Conditional::Never) => {
                self.depths_at_ifs.push(self.depth);
                Role::Trivia(TriviaKind::If)
            }
            Some(Conditional::Else) => {
                self.depth = self.depths_at_ifs.last().copied().unwrap_or(self.depth);
                Role::Trivia(TriviaKind::Else)
            }
            Some(Conditional::EndIf) => {
                self.depths_at_ifs.pop();
                Role::Trivia(TriviaKind::EndIf)
            }
            None => Role::Directive,
        };
        if self.depth == 0 && self.code_from(self.item) == start {
            self.item = end;
        }
        self.hide(start, end, role);
        end
    }

    /// Where the item starts, if the brace at `at` opens a namespace or a block of linkage.
    fn opening(&self, at: usize) -> Option<usize> {
        let start = self.code_from(self.item).min(at);
        let head = &self.text[start..at];
        let is_opening = match split_first_word(head) {
            (b"namespace", _) => true,
            (b"inline", rest) => split_first_word(rest).0 == b"namespace",
            (b"extern", rest) => matches!(rest.trim_ascii(), b"\"C\"" | b"\"C++\""),
            _ => false,
        };
        (is_opening && !head.contains(&b'#')).then_some(start)
    }

    /// Whether what follows a closing brace is a new item, and not the rest of a declaration or an initialiser.
    fn starts_item(&self, at: usize) -> bool {
        let rest = &self.text[self.code_from(at)..];
        let (word, after) = split_first_word(rest);
        match rest.first() {
            None | Some(b'#' | b'}' | b'~' | b'[') => true,
            _ => {
                !matches!(word, b"" | b"catch")
                    && !after.trim_ascii_start().first().is_some_and(|next| b";,=[".contains(next))
            }
        }
    }

    fn end_item(&mut self, at: usize) {
        self.item = at;
        if ends_line(self.text, at as u32) {
            self.scan.cuts.push(find_next_line(self.text, at as u32));
        }
    }

    fn code_from(&self, mut at: usize) -> usize {
        loop {
            let rest = &self.text[at..];
            let comment = if rest.starts_with(b"/") { measure_literal(rest) } else { 0 };
            match comment.max(measure_blanks(rest)).max(rest.len() - rest.trim_ascii_start().len()) {
                0 => return at,
                len => at += len,
            }
        }
    }

    fn hide(&mut self, start: usize, end: usize, role: Role) {
        self.scan.hidden.push(Hidden { span: Span::from(start..end), role });
    }
}
