//! The text form of a high-level parallel IR in the style of Insieme's INSPIRE. It shares C's kinds where they mean
//! the same, and loses nothing: comments are trivia, and all other text lies in the nodes' spans.

pub(crate) mod analysis;
mod checks;
pub mod kinds;
mod parser;
mod print;
#[cfg(test)]
mod tests;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all)]
    grammar,
    "/languages/inspire/grammar.rs"
);

use std::sync::LazyLock;

pub(crate) use analysis::semantics::register_builtins;
use rwc_matcher::bridge::{Syntax, SyntaxError};
use rwc_matcher::term::{Dialect, Signature, Span, Text, Tree, TreeBuilder};

use parser::lexer::Token;
use parser::{Holes, lexer, parse};

/// The prefixes of fragments, in the order in which a fragment without one is tried.
const READINGS: [&str; 6] = ["expr", "stmt", "decl", "type", "parameters", "members"];
const STARTS: [Token; 6] = [
    Token::StartExpression,
    Token::StartStatements,
    Token::StartItems,
    Token::StartType,
    Token::StartParameters,
    Token::StartMembers,
];

#[derive(Clone, Copy, Debug, Default)]
pub struct Ir;

impl Syntax for Ir {
    fn name(&self) -> &'static str {
        "ir"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["ir"]
    }

    fn signature(&self) -> &Signature {
        static SIGNATURE: LazyLock<Signature> = LazyLock::new(kinds::signature);
        &SIGNATURE
    }

    fn parse_section(&self, text: &[u8], section: Span, _: Dialect, out: &mut TreeBuilder) -> Result<(), SyntaxError> {
        parse(text, section, Token::StartItems, Holes::Refused, out)
    }

    fn readings(&self) -> &'static [&'static str] {
        &READINGS
    }

    fn parse_fragment(&self, text: Text, reading: Option<&str>) -> Result<Tree, SyntaxError> {
        let mut furthest: Option<SyntaxError> = None;
        for (name, start) in READINGS.into_iter().zip(STARTS) {
            // A variable is declared by a statement.
            if reading.is_none_or(|wanted| wanted == name || (wanted, name) == ("decl", "stmt")) {
                let mut builder = TreeBuilder::default();
                match parse(&text, Span::from(0..text.len()), start, Holes::Allowed, &mut builder) {
                    Ok(()) => return Ok(builder.finish(text, Dialect::default())),
                    Err(error) => {
                        furthest = furthest.filter(|known| known.span.start >= error.span.start).or(Some(error))
                    }
                }
            }
        }
        Err(furthest.unwrap_or_else(|| SyntaxError { span: Span::default(), message: "unknown prefix".into() }))
    }

    fn literal_len(&self, text: &[u8]) -> usize {
        match matches!(text, [b'"' | b'\'' | b'/', ..]).then(|| lexer::first_token(text)).flatten() {
            Some((Token::String | Token::Character | Token::LineComment | Token::BlockComment, length)) => length,
            _ => 0,
        }
    }

    fn names_stand_apart(&self) -> bool {
        true
    }
}
