//! What an editor asks about a rule file. The answers come from its tokens alone, so they hold while it is being typed.

use bstr::ByteSlice;
use rwc_matcher::term::Span;

use super::map::Place;
use crate::source::{Loader, Source};
use crate::syntax::lexer::{Enclosure, Token, doc_comment, enclosed_len};
use crate::syntax::strings::inside;
use crate::syntax::tokens;

/// A rule, a named pattern, a function, a strategy, a pragma or a `syntax`.
pub struct Definition {
    pub name: String,
    /// Of its name.
    pub place: Place,
    /// From its keyword to the end of its parameters.
    pub heading: String,
    /// The `///` comment.
    pub doc: Option<String>,
}

/// What stands at an offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mention {
    /// A word of the rule language. It is empty where one could begin.
    Name(Span),
    /// With its `$`.
    Variable(Span),
    /// The path after `import`, without its quotes.
    Import(Span),
}

/// Nothing in a comment, or in the plain text of a string or a fragment.
pub fn mention_at(source: &Source, offset: u32) -> Option<Mention> {
    mention_in(source, whole(source), offset)
}

/// All that a file can name: its own definitions, then those of its imports, nearer ones first.
pub fn definitions(source: &Source, loader: &dyn Loader) -> Vec<Definition> {
    let (mut files, mut found, mut next) = (vec![source.clone()], Vec::new(), 0);
    while let Some(file) = files.get(next).cloned() {
        let all: Vec<_> = spanned_tokens(&file, whole(&file)).collect();
        for (index, pair) in all.windows(2).enumerate() {
            match [pair[0].0, pair[1].0] {
                [Token::Import, Token::String] => {
                    let path = loader.resolve(&file.path, &file.text[inside(pair[1].1).range()].to_str_lossy());
                    if files.iter().all(|known| known.path != path) {
                        files.extend(loader.load(&path).map(|text| Source { path, text }));
                    }
                }
                [keyword, Token::Name] if defines(keyword) => found.push(definition(&file, &all, index)),
                _ => {}
            }
        }
        next += 1;
    }
    found
}

/// The variables of the arm or the definition that holds `offset`, in order, as often as they are written.
pub fn variables_around(source: &Source, offset: u32) -> Vec<Span> {
    let (mut around, mut depth, mut item_depth) = (whole(source), 0, 0);
    for (token, span) in spanned_tokens(source, whole(source)) {
        depth += i32::from(token == Token::OpenBrace) - i32::from(token == Token::CloseBrace);
        if defines(token) {
            item_depth = depth + i32::from(token == Token::Rule);
        }
        match defines(token) || (token == Token::Semicolon && depth <= item_depth) {
            true if span.start < offset => around.start = span.start,
            true => around.end = around.end.min(span.start),
            false => {}
        }
    }
    let holders = spanned_tokens(source, around).map(|(_, span)| span);
    let dollars = holders.flat_map(|span| (span.start..span.end).filter(|&at| source.text[at as usize] == b'$'));
    let variables = dollars.map(|at| Span::new(at, word_around(source, at + 1).end));
    variables.filter(|span| !matches!(source.text[span.range()], [_] | [_, b'_'])).collect()
}

fn mention_in(source: &Source, within: Span, offset: u32) -> Option<Mention> {
    let (text, word) = (&source.text[..], word_around(source, offset));
    let word = if word.is_empty() && text.get(offset as usize) == Some(&b'$') {
        word_around(source, offset + 1)
    } else {
        word
    };
    let (mut previous, mut gap_start) = (Token::Unknown, within.start);
    let mut is_code = true;
    for (token, span) in spanned_tokens(source, within).take_while(|(_, span)| span.start < offset) {
        if matches!(token, Token::String | Token::Fragment | Token::Unclosed) && offset < span.end {
            if (previous, token) == (Token::Import, Token::String) {
                return Some(Mention::Import(inside(span)));
            } else if let Some(code) = embedded_code(text, span, offset) {
                return rwc_matcher::ensure_sufficient_stack(|| mention_in(source, code, offset));
            }
            is_code = false;
        }
        (previous, gap_start) = (token, span.end.min(offset));
    }
    if text[Span::new(gap_start, offset)].rsplit_str("\n").next().is_some_and(|line| line.contains_str("//")) {
        None
    } else if text[..word.start as usize].ends_with(b"$") {
        Some(Mention::Variable(Span::new(word.start - 1, word.end)))
    } else {
        is_code.then_some(Mention::Name(word))
    }
}

/// The inside of the outermost `${…}` that holds `offset`.
fn embedded_code(text: &[u8], mut quoted: Span, offset: u32) -> Option<Span> {
    loop {
        let start = quoted.start + text[quoted].find("${")? as u32 + 2;
        let length = enclosed_len(&text[Span::new(start, quoted.end)], Enclosure::Braces);
        let end = length.map_or(quoted.end, |length| start + length as u32 - 1);
        if offset <= end {
            return (start <= offset).then_some(Span::new(start, end));
        }
        quoted.start = end;
    }
}

/// Its keyword is the token with this index.
fn definition(source: &Source, tokens: &[(Token, Span)], index: usize) -> Definition {
    let modifiers =
        tokens[..index].iter().rev().take_while(|(token, _)| matches!(token, Token::Atomic | Token::Unsafe));
    let (start, name) = (tokens[index - modifiers.count()].1, tokens[index + 1].1);
    let is_heading = |(token, _): &&(Token, Span)| {
        matches!(token, Token::Name | Token::Variable | Token::Comma | Token::OpenParenthesis | Token::CloseParenthesis)
    };
    let end = tokens[index + 1..].iter().take_while(is_heading).last().map_or(name, |&(_, span)| span);
    let text = |span: Span| source.text[span.range()].to_str_lossy().into_owned();
    Definition {
        name: text(name),
        place: Place { source: source.clone(), span: name },
        heading: text(start.cover(end)),
        doc: doc_comment(&source.text, start.start),
    }
}

fn defines(token: Token) -> bool {
    matches!(token, Token::Rule | Token::Pattern | Token::Fn | Token::Strategy | Token::Pragma | Token::Syntax)
}

fn word_around(source: &Source, offset: u32) -> Span {
    let is_in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
    let (before, after) = source.text.split_at(offset as usize);
    Span::new(
        offset - before.iter().rev().take_while(is_in_word).count() as u32,
        offset + after.iter().take_while(is_in_word).count() as u32,
    )
}

fn spanned_tokens(source: &Source, span: Span) -> impl Iterator<Item = (Token, Span)> {
    tokens(source, span).map(|(start, token, end)| (token, Span::new(start, end)))
}

fn whole(source: &Source) -> Span {
    Span::from(0..source.text.len())
}
