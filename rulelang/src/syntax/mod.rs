//! From bytes to the syntax tree. Parsing goes on after a mistake, and returns what it could read.

pub mod ast;
mod errors;
pub(crate) mod lexer;
pub(crate) mod strings;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all)]
    grammar,
    "/syntax/grammar.rs"
);

use bstr::ByteSlice;
use logos::Logos;
use rwc_matcher::term::Span;

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::limits;
use crate::source::Source;
use lexer::Token;

/// What the grammar's one entry point returns.
enum Parsed {
    File(ast::File),
    Arms(Vec<ast::Arm>),
    Pattern(ast::Pattern),
    Expr(ast::Expr),
}

/// The syntax tree of a whole file, as far as it can be read, and the mistakes in it.
pub fn parse(source: &Source) -> (Option<ast::File>, Vec<Diagnostic>) {
    let mut diagnostics = Diagnostics::default();
    (parse_file(source, &mut diagnostics), diagnostics.into_sorted())
}

pub(crate) fn parse_file(source: &Source, diagnostics: &mut Diagnostics) -> Option<ast::File> {
    parse_file_part(source, content(source, diagnostics)?, diagnostics)
}

/// The languages of a file, and whether it says `opt_in`. Its items are not parsed.
pub(crate) fn parse_header(source: &Source, diagnostics: &mut Diagnostics) -> Option<(Vec<ast::Name>, bool)> {
    let content = content(source, diagnostics)?;
    let find = |wanted| tokens(source, content).find(|&(_, token, _)| token == wanted);
    let end = find(Token::Semicolon).map_or(content.end, |(.., end)| end);
    let file = parse_file_part(source, Span::new(content.start, end), diagnostics)?;
    Some((file.languages, source.text.contains_str("opt_in") && find(Token::OptIn).is_some()))
}

pub(crate) fn parse_arms(source: &Source, diagnostics: &mut Diagnostics) -> Option<Vec<ast::Arm>> {
    let Parsed::Arms(arms) = run(source, content(source, diagnostics)?, Token::StartArms, diagnostics)? else {
        return None;
    };
    Some(arms)
}

/// Reads the inside of a pattern's `${…}`.
pub(crate) fn parse_pattern(source: &Source, span: Span, diagnostics: &mut Diagnostics) -> Option<ast::Pattern> {
    let Parsed::Pattern(pattern) = run(source, span, Token::StartPattern, diagnostics)? else { return None };
    Some(pattern)
}

/// Reads the inside of a result's or a string's `${…}`.
pub(crate) fn parse_expr(source: &Source, span: Span, diagnostics: &mut Diagnostics) -> Option<ast::Expr> {
    let Parsed::Expr(expr) = run(source, span, Token::StartExpression, diagnostics)? else { return None };
    Some(expr)
}

fn parse_file_part(source: &Source, span: Span, diagnostics: &mut Diagnostics) -> Option<ast::File> {
    let (start, first, end) = tokens(source, span).next().unwrap_or((span.start, Token::Unknown, span.start));
    if first != Token::Language {
        diagnostics
            .error(source, Span::new(start, end), "a rule file starts by naming its language")
            .help("put a line such as `language c;` first");
        return None;
    }
    let Parsed::File(file) = run(source, span, Token::StartFile, diagnostics)? else { return None };
    Some(file)
}

/// All of the text but a byte order mark.
fn content(source: &Source, diagnostics: &mut Diagnostics) -> Option<Span> {
    let (message, help) = match source.text[..] {
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [0, _, ..] | [_, 0, ..] => {
            ("this file is in UTF-16 or is not text".to_owned(), "save it as UTF-8")
        }
        _ if source.text.len() > limits::FILE_SIZE => {
            (format!("this file is larger than {} MiB", limits::FILE_SIZE >> 20), "split it into several files")
        }
        [0xEF, 0xBB, 0xBF, ..] => return Some(Span::from(3..source.text.len())),
        _ => return Some(Span::from(0..source.text.len())),
    };
    diagnostics.error(source, Span::default(), message).help(help);
    None
}

pub(crate) fn tokens(source: &Source, span: Span) -> impl Iterator<Item = (u32, Token, u32)> {
    Token::lexer(&source.text[span.range()]).spanned().map(move |(token, range)| {
        let place = Span::from(range).shifted(span.start);
        (place.start, token.unwrap_or(Token::Unknown), place.end)
    })
}

fn run(source: &Source, span: Span, start: Token, diagnostics: &mut Diagnostics) -> Option<Parsed> {
    let (mut recovered, mut unclosed) = (Vec::new(), None);
    let closed = tokens(source, span).take_while(|&(start, token, _)| {
        unclosed = (token == Token::Unclosed).then_some(start);
        unclosed.is_none()
    });
    let input = std::iter::once((span.start, start, span.start)).chain(closed).map(Ok);
    let result = grammar::StartParser::new().parse(&source.text, &mut recovered, input);
    let (parsed, fatal) = result.map_or_else(|error| (None, Some(error)), |parsed| (Some(parsed), None));
    errors::report(source, recovered.into_iter().map(|recovery| recovery.error).chain(fatal), unclosed, diagnostics);
    parsed.filter(|_| unclosed.is_none())
}
