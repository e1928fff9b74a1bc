//! Fragments: free-form text with holes, read as an expression, else as statements, else as a type.

use rwc_matcher::bridge::SyntaxError;
use rwc_matcher::pragma::Pragmas;
use rwc_matcher::term::{Kind, Span, Text, Tree, TreeBuilder};

use super::cursor::{Parsed, Parser};
use super::prescan::{Prescanner, Sort, Statement, is_word_byte};
use crate::languages::fortran::form::Format;

pub const READINGS: &[&str] = &["expr", "stmt", "decl", "type", "arguments", "entities", "attributes"];

pub fn parse_fragment(text: Text, reading: Option<&str>, pragmas: &Pragmas) -> Result<Tree, SyntaxError> {
    let expression = || part(&text, "an expression", |parser| parser.expression());
    let of_type =
        || part(&text, "a type", |parser| parser.attempt(Parser::type_specifier).or_else(|| parser.lone_hole(b"")));
    match reading {
        None if starts_with_keyword(&text) => statements(&text, pragmas).or_else(|error| of_type().map_err(|_| error)),
        None => expression().or_else(|_| statements(&text, pragmas).or_else(|error| of_type().map_err(|_| error))),
        Some("expr") => expression(),
        Some("type") => of_type(),
        Some("arguments") => part(&text, "arguments", |parser| parser.list(Parser::argument)),
        Some("entities") => part(&text, "entities", |parser| parser.list(|parser| parser.entity(Kind::ATOM))),
        Some("attributes") => part(&text, "attributes", |parser| parser.list(Parser::attribute)),
        Some(_) => statements(&text, pragmas),
    }
}

/// Fortran reserves no words, so `return`, `close(u)` and `real*8` could be expressions. Nobody means that.
pub(super) fn starts_with_keyword(text: &[u8]) -> bool {
    const STATEMENTS: &str = "allocate backspace case close contains continue cycle deallocate equivalence exit flush \
                              format inquire nullify open parameter pause read return rewind stop write";
    const TYPES: &str = "character complex integer logical real";
    let text = text.trim_ascii_start();
    let (word, rest) = text.split_at(text.iter().take_while(|&&byte| is_word_byte(byte)).count());
    let is_among = |words: &str| words.split(' ').any(|keyword| word.eq_ignore_ascii_case(keyword.as_bytes()));
    is_among(STATEMENTS) || (is_among(TYPES) && rest.trim_ascii_start().starts_with(b"*"))
}

fn statements(text: &Text, pragmas: &Pragmas) -> Result<Tree, SyntaxError> {
    let mut out = TreeBuilder::default();
    super::parse_statements(text, 0, Format::FREE, true, pragmas, &mut out)?;
    let tree = out.finish(text.clone(), Format::FREE.into());
    match tree.subtree(tree.root()).find(|&node| tree.kind(node) == Kind::OPAQUE) {
        Some(node) => {
            let message = "this is not a free-form Fortran statement, or its construct lacks a heading or an `end`";
            Err(SyntaxError { span: tree.span(node), message: message.into() })
        }
        None => Ok(tree),
    }
}

/// Reads a text that is less than a statement.
fn part(text: &Text, what: &str, parse: impl FnOnce(&mut Parser) -> Parsed) -> Result<Tree, SyntaxError> {
    let mut out = TreeBuilder::default();
    let mut parser = Parser::new(text, &mut out, false, true);
    let mut prescanner = Prescanner::new(text, Format::FREE, 0);
    let mut trivia = |kind, span| parser.out.trivia(kind, span);
    let is_one =
        prescanner.next(&mut parser.statement, &mut trivia) && !prescanner.next(&mut Statement::default(), &mut trivia);
    if is_one && parser.statement.sort == Sort::Code && parser.all_of(parse).is_some() {
        return Ok(out.finish(text.clone(), Format::FREE.into()));
    }
    let start = parser.statement.offsets.get(parser.furthest).copied().unwrap_or(0);
    Err(SyntaxError { span: Span::new(start, text.len() as u32), message: format!("this is not {what} in Fortran") })
}
