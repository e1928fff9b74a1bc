//! Puts the parser's errors into words.

use std::convert::Infallible;

use bstr::ByteSlice;
use lalrpop_util::ParseError;
use rwc_matcher::term::Span;

use super::lexer::Token;
use crate::diagnostic::{Diagnostics, one_of};
use crate::source::Source;

/// `unclosed` is the start of a string or fragment that does not end. The parser saw the input end there.
pub fn report(
    source: &Source,
    errors: impl Iterator<Item = ParseError<u32, Token, Infallible>>,
    unclosed: Option<u32>,
    diagnostics: &mut Diagnostics,
) {
    for error in errors {
        match error {
            ParseError::UnrecognizedToken { token: (start, token, end), expected } => {
                let span = whole_character(source, Span::new(start, end));
                let (expected, found) =
                    (describe_expected(&expected), describe_found(token, &source.text[span.range()]));
                let diagnostic = diagnostics.error(source, span, format!("expected {expected}, found {found}"));
                diagnostic.help = remedy(token, &source.text[start as usize..]).map(String::from);
            }
            ParseError::UnrecognizedEof { location, expected } if unclosed.is_none() => {
                let message = format!("expected {} after this", describe_expected(&expected));
                diagnostics.error(source, Span::new(location.saturating_sub(1), location), message);
            }
            _ => {}
        }
    }
    if let Some(start) = unclosed {
        let (message, help) = match source.text[start as usize] {
            b'"' => ("this string does not end on its line", "close it with `\"`, and each `${` in it with `}`"),
            _ => (
                "this fragment does not end",
                "close it with a backtick, and each `${` in it with `}`; a dollar is `$$`",
            ),
        };
        diagnostics.error(source, Span::new(start, start + 1), message).help(help);
    }
}

fn whole_character(source: &Source, span: Span) -> Span {
    let (_, length) = bstr::decode_utf8(&source.text[span.start as usize..]);
    Span::new(span.start, span.end.max(span.start + length as u32))
}

/// Names a whole class of tokens by one word, and leaves out the operators that could go on with what is there.
fn describe_expected(terminals: &[String]) -> String {
    let allows = |wanted: &str| terminals.iter().any(|terminal| terminal.trim_matches('"') == wanted);
    let classes = [
        ("@", "a pattern"),
        ("integer", "an expression"),
        ("name", "a name"),
        ("variable", "a variable"),
        ("fn", "`rule`, `pattern`, `fn`, `strategy` or `import`"),
    ];
    if let Some((_, class)) = classes.iter().find(|(witness, _)| allows(witness)) {
        return (*class).into();
    }
    let closers = ["=>", "where", "=", ":=", "in", "{", ",", ";", ")", "]", "}"];
    let mut shown: Vec<_> = closers.into_iter().filter(|closer| allows(closer)).collect();
    if shown.is_empty() {
        shown = terminals.iter().map(|terminal| terminal.trim_matches('"')).collect();
    }
    one_of(shown.into_iter().map(|terminal| match terminal {
        "string" | "fragment" => format!("a {terminal}"),
        _ => format!("`{terminal}`"),
    }))
}

fn describe_found(token: Token, text: &[u8]) -> String {
    match token {
        Token::Fragment => "a fragment".into(),
        Token::String => "a string".into(),
        Token::Unknown if !text.is_ascii() || text[0].is_ascii_control() => {
            format!("the character {:?}", text.as_bstr())
        }
        _ => format!("`{}`", text.as_bstr()),
    }
}

fn remedy(token: Token, rest: &[u8]) -> Option<&'static str> {
    Some(match (token, rest) {
        (_, [b'&', b'&', ..] | [b'|', b'|', ..]) | (Token::Bang, _) => "guards are joined by `and`, `or` and `not`",
        (_, [b'/', b'*', ..] | [b'#', ..]) => "a comment starts with `//`",
        (_, [b'-', b'>', ..]) => "an arm is `PATTERN => RESULT`",
        (_, [b'\'', ..]) => "strings stand in double quotes, and source code in backticks",
        (Token::Equals, _) => "an arm is `PATTERN => RESULT`, and equality is `==`",
        (Token::Underscore, _) => "`_` matches anything in a pattern, but has no value",
        (Token::Rule | Token::Fn | Token::Pattern | Token::Strategy, _) => "the item before this one is not finished",
        _ => return None,
    })
}
