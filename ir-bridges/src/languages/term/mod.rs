//! `.term` files: terms as text, with names, integers, quoted atoms and C's comments.

mod lexer;
lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all)]
    grammar,
    "/languages/term/grammar.rs"
);

use std::borrow::Cow;

use bstr::{ByteSlice, ByteVec};
use lalrpop_util::ParseError;
use lexer::Token;
use logos::Logos;
use rwc_matcher::Document;
use rwc_matcher::bridge::{Semantics, Syntax, SyntaxError};
use rwc_matcher::lines::BYTE_ORDER_MARK;
use rwc_matcher::term::{Dialect, Kind, Mark, Signature, Span, Term, Text, Tree, TreeBuilder, TriviaKind};

use crate::print::{JoinPolicy, Notation, Part, Position, Spelling, c_like};

pub struct PlainTerms {
    signature: Signature,
}

impl Default for PlainTerms {
    fn default() -> PlainTerms {
        PlainTerms { signature: Signature::with_free_heads() }
    }
}

impl Syntax for PlainTerms {
    fn name(&self) -> &'static str {
        "term"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["term"]
    }

    fn signature(&self) -> &Signature {
        &self.signature
    }

    fn parse_section(&self, text: &[u8], section: Span, _: Dialect, out: &mut TreeBuilder) -> Result<(), SyntaxError> {
        let start =
            section.start as usize + if text[section].starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        let mut comments = Vec::new();
        let tokens = Token::lexer(&text[start..section.end as usize]).spanned().filter_map(|(token, range)| {
            let range = start + range.start..start + range.end;
            match token {
                Ok(Token::LineComment) => comments.push((TriviaKind::LineComment, range)),
                Ok(Token::BlockComment) => comments.push((TriviaKind::BlockComment, range)),
                Ok(token) => return Some(Ok((range.start, token, range.end))),
                Err(()) => return Some(Err(Span::from(range))),
            }
            None
        });
        grammar::FileParser::new().parse(&mut Reader { text, out }, tokens).map_err(syntax_error)?;
        comments.into_iter().for_each(|(kind, range)| out.trivia(kind, range.into()));
        Ok(())
    }

    fn readings(&self) -> &'static [&'static str] {
        &[]
    }

    fn parse_fragment(&self, text: Text, _: Option<&str>) -> Result<Tree, SyntaxError> {
        let mut builder = TreeBuilder::default();
        self.parse_section(&text, Span::from(0..text.len()), Dialect::default(), &mut builder)?;
        Ok(builder.finish(text, Dialect::default()))
    }

    fn literal_len(&self, text: &[u8]) -> usize {
        match Token::lexer(text).spanned().next() {
            Some((Ok(Token::Quoted | Token::LineComment | Token::BlockComment), range)) if range.start == 0 => {
                range.end
            }
            _ => 0,
        }
    }

    fn searchable<'t>(&self, text: &'t [u8], _: Dialect) -> Cow<'t, [u8]> {
        if text.contains(&b'\\') { Cow::Owned(unescape(text)) } else { Cow::Borrowed(text) }
    }
}

impl Notation for PlainTerms {
    fn template(&self, _: Kind) -> Option<&'static str> {
        None
    }

    fn token_len(&self, text: &[u8]) -> usize {
        let sign = usize::from(matches!(text, [b'-', b'0'..=b'9', ..]));
        sign + c_like::get_token_length(&text[sign..], &[])
    }

    fn separator(&self, kind: Kind) -> &'static str {
        if kind == Kind::FILE { "\n" } else { ", " }
    }

    fn spell_terms(&self, document: &Document, terms: &[Term], _: JoinPolicy) -> Option<Spelling> {
        let parent = Some(terms[0]).filter(|&term| document.terms.kind(term) == Kind::ATOM)?;
        let head = document.terms.text(parent)?;
        let is_name =
            matches!(Token::lexer(head).spanned().next(), Some((Ok(Token::Name), range)) if range == (0..head.len()));
        let mut parts = vec![Part::Token(if is_name { head.to_vec() } else { quote(head) })];
        if let Some(&first) = document.terms.children(parent).first() {
            parts.extend([Part::Text("("), Part::Rest(Position { parent, first, index: 0 }), Part::Text(")")]);
        }
        Some(Spelling { count: 1, parts })
    }
}

impl Semantics for PlainTerms {}

crate::print_with_notation!(PlainTerms);

/// Adds nodes as the grammar reduces them. Each method returns the mark at which the new subtree starts.
pub struct Reader<'t> {
    text: &'t [u8],
    out: &'t mut TreeBuilder,
}

impl Reader<'_> {
    fn atom(&mut self, head: Span, first_child: Option<Mark>, end: u32) -> Mark {
        let mark = first_child.unwrap_or(self.out.mark());
        let node = self.out.node(Kind::ATOM, mark, Span::new(head.start, end));
        match &self.text[head] {
            [b'"', quoted @ .., b'"'] => self.out.set_text(node, &unescape(quoted)),
            name if end != head.end => self.out.set_text(node, name),
            _ => {}
        }
        mark
    }

    fn leaf(&mut self, kind: Kind, span: Span) -> Mark {
        let mark = self.out.mark();
        self.out.leaf(kind, span);
        mark
    }
}

fn unescape(text: &[u8]) -> Vec<u8> {
    let (mut plain, mut bytes) = (Vec::with_capacity(text.len()), text.iter().copied());
    while let Some(byte) = bytes.next() {
        plain.push_byte(match (byte == b'\\').then(|| bytes.next()).flatten() {
            Some(b'n') => b'\n',
            Some(b't') => b'\t',
            escaped => escaped.unwrap_or(byte),
        });
    }
    plain
}

fn quote(text: &[u8]) -> Vec<u8> {
    let escaped = text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
    [b"\"", &escaped[..], b"\""].concat()
}

fn syntax_error(error: ParseError<usize, Token, Span>) -> SyntaxError {
    let expecting = |expected: Vec<String>| {
        let names = expected.iter().map(|name| name.trim_matches('"')).filter(|name| !name.ends_with("variable"));
        let names: Vec<_> = names.map(|name| if name.len() == 1 { format!("`{name}`") } else { name.into() }).collect();
        format!("expected {}", names.join(" or "))
    };
    let (span, message) = match error {
        ParseError::UnrecognizedEof { location, .. } => (Span::empty(location as u32), "a `)` is missing".into()),
        ParseError::UnrecognizedToken { token: (start, _, end), expected } => {
            ((start..end).into(), expecting(expected))
        }
        ParseError::ExtraToken { token: (start, _, end) } => {
            ((start..end).into(), "expected the end of the file".into())
        }
        ParseError::InvalidToken { location } => (Span::empty(location as u32), "this is no part of a term".into()),
        ParseError::User { error } => (error, "this is no part of a term; put such an atom in double quotes".into()),
    };
    SyntaxError { span, message }
}
