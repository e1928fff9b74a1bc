//! Runs the grammar. A text that it does not describe is an error: the IR has no macros, so nothing needs to be guessed.

pub(crate) mod lexer;

use std::convert::Infallible;

use bstr::ByteSlice;
use lalrpop_util::ParseError;
use rwc_matcher::bridge::SyntaxError;
use rwc_matcher::lines::BYTE_ORDER_MARK;
use rwc_matcher::term::{Kind, Mark, Span, TreeBuilder, TriviaKind};

use super::grammar::StartParser;
use super::kinds::PRIMITIVE;
use lexer::{Token, Tokens};

/// Whether hole marks are holes, or stray bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holes {
    Allowed,
    Refused,
}

/// Adds to `builder` what `part` of the text holds, read as the token `start` says.
pub fn parse(
    text: &[u8],
    mut part: Span,
    start: Token,
    holes: Holes,
    builder: &mut TreeBuilder,
) -> Result<(), SyntaxError> {
    if part.start == 0 && text[part].starts_with(BYTE_ORDER_MARK) {
        part.start = BYTE_ORDER_MARK.len() as u32;
    }
    let mut comments = Vec::new();
    let code = Tokens::new(text, part, start).filter_map(|(token, span)| {
        match token {
            Token::LineComment => comments.push((TriviaKind::LineComment, span)),
            Token::BlockComment => comments.push((TriviaKind::BlockComment, span)),
            Token::Hole | Token::ListHole | Token::StatementHole if holes == Holes::Refused => {
                return Some((span.start, Token::Unknown, span.end));
            }
            _ => return Some((span.start, token, span.end)),
        }
        None
    });
    let tokens = std::iter::once((part.start, start, part.start)).chain(code).map(Ok);
    let mut output = Output { text, builder, subtrees: Vec::new() };
    StartParser::new().parse(&mut output, tokens).map_err(|error| describe(error, text))?;
    comments.into_iter().for_each(|(kind, span)| builder.trivia(kind, span));
    Ok(())
}

/// What the grammar's actions add nodes to.
pub struct Output<'t, 'b> {
    text: &'t [u8],
    builder: &'b mut TreeBuilder,
    /// Where each subtree without a parent begins.
    subtrees: Vec<Mark>,
}

impl Output<'_, '_> {
    /// Adds a node above the last `children` subtrees.
    pub fn node(&mut self, kind: Kind, children: usize, start: u32, end: u32) {
        let first = self.subtrees.drain(self.subtrees.len() - children..).next().unwrap_or(self.builder.mark());
        self.builder.node(kind, first, Span::new(start, end));
        self.subtrees.push(first);
    }

    pub fn leaf(&mut self, kind: Kind, start: u32, end: u32) {
        self.node(kind, 0, start, end);
    }

    pub fn type_name(&mut self, start: u32, end: u32) {
        let is_built_in = matches!(&self.text[Span::new(start, end)], b"unit" | b"bool" | b"char");
        self.leaf(if is_built_in { PRIMITIVE } else { Kind::ATOM }, start, end);
    }

    pub fn parenthesise(&mut self, start: u32, end: u32) {
        self.builder.parenthesise(Span::new(start, end));
    }
}

fn describe(error: ParseError<u32, Token, Infallible>, text: &[u8]) -> SyntaxError {
    let (span, expected, found) = match error {
        ParseError::UnrecognizedToken { token: (start, _, end), expected } => {
            let found = match &text[Span::new(start, end)] {
                [b'/', b'*', ..] => "a comment that does not end".into(),
                [b'"', rest @ ..] if !rest.ends_with(b"\"") => "a string that does not end".into(),
                [first, ..] if !first.is_ascii() => {
                    let character = text[start as usize..].chars().next().unwrap_or_default();
                    format!("the character {character:?}, which may stand only in a string or a comment")
                }
                token => format!("`{}`", token.get(..40).unwrap_or(token).as_bstr()),
            };
            (Span::new(start, end), expected, found)
        }
        ParseError::UnrecognizedEof { location, expected } => (Span::empty(location), expected, "the end".into()),
        ParseError::ExtraToken { token: (start, _, end) } => (Span::new(start, end), Vec::new(), "more".into()),
        ParseError::InvalidToken { location } => (Span::empty(location), Vec::new(), "more".into()),
    };
    let allows = |wanted: &str| expected.iter().any(|terminal| terminal.trim_matches('"') == wanted);
    let classes = [
        ("def", "a definition"),
        ("var", "a statement"),
        ("CAST", "an expression"),
        ("type variable", "a type"),
        ("name", "a name"),
    ];
    let wanted = classes.into_iter().find(|(witness, _)| allows(witness)).map(|(_, class)| class.to_owned());
    let wanted = wanted.unwrap_or_else(|| {
        let marks = [";", ")", "]", "}", "{", "..", ":", "in", "=>", "->", "=", "(", ">"];
        let shown: Vec<_> =
            marks.into_iter().filter(|mark| allows(mark)).take(if allows("*") { 1 } else { 2 }).collect();
        if shown.is_empty() { "the end".into() } else { format!("`{}`", shown.join("` or `")) }
    });
    SyntaxError { span, message: format!("expected {wanted}, found {found}") }
}
