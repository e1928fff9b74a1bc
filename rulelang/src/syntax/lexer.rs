//! Tokens. They have no text of their own, only a span. A string or a fragment is one token, with all that it embeds.

use bstr::ByteSlice;
use logos::{Lexer, Logos};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(utf8 = false)]
#[logos(skip r"[ \t\r\n\x0C]+")]
#[logos(skip(r"(?-u)//[^\r\n]*", allow_greedy = true))]
#[rustfmt::skip]
pub enum Token {
    #[regex("[A-Za-z_][A-Za-z0-9_]*")] Name,
    #[regex(r"\$[A-Za-z_][A-Za-z0-9_]*")] Variable,
    #[regex("[0-9]+")] Integer,
    #[token("\"", |lexer| finish_quoted(lexer, Enclosure::String))] String,
    #[token("`", |lexer| finish_quoted(lexer, Enclosure::Fragment))] Fragment,

    #[token("language")] Language,
    #[token("opt_in")] OptIn,
    #[token("import")] Import,
    #[token("rule")] Rule,
    #[token("atomic")] Atomic,
    #[token("unsafe")] Unsafe,
    #[token("pattern")] Pattern,
    #[token("fn")] Fn,
    #[token("strategy")] Strategy,
    #[token("pragma")] Pragma,
    #[token("syntax")] Syntax,
    #[token("where")] Where,
    #[token("ensure")] Ensure,
    #[token("rec")] Rec,
    #[token("let")] Let,
    #[token("in")] In,
    #[token("for")] For,
    #[token("if")] If,
    #[token("else")] Else,
    #[token("match")] Match,
    #[token("is")] Is,
    #[token("and")] And,
    #[token("or")] Or,
    #[token("not")] Not,
    #[token("inside")] Inside,
    #[token("reaches")] Reaches,
    #[token("reached_from")] ReachedFrom,
    #[token("then")] Then,

    #[token("_", priority = 3)] #[token("$_", priority = 5)] Underscore,
    #[token("(")] OpenParenthesis,
    #[token(")")] CloseParenthesis,
    #[token("[")] OpenBracket,
    #[token("]")] CloseBracket,
    #[token("{")] OpenBrace,
    #[token("}")] CloseBrace,
    #[token(",")] Comma,
    #[token(";")] Semicolon,
    #[token(":")] Colon,
    #[token(":=")] ColonEquals,
    #[token("=")] Equals,
    #[token("=>")] Arrow,
    #[token("...")] Ellipsis,
    #[token("@")] At,
    #[token("!")] Bang,
    #[token("&")] Ampersand,
    #[token("|")] Bar,
    #[token("?")] Question,
    #[token("*")] Star,
    #[token("+")] Plus,
    #[token("-")] Minus,
    #[token("/")] Slash,
    #[token("%")] Percent,
    #[token("~")] Tilde,
    #[token("==")] EqualEqual,
    #[token("!=")] NotEqual,
    #[token("<")] Less,
    #[token("<=")] LessEqual,
    #[token(">")] Greater,
    #[token(">=")] GreaterEqual,

    /// A string or a fragment that does not end, with the rest of the text.
    Unclosed,
    /// Bytes that start no token.
    Unknown,
    // One of these comes first, and tells the parser what to read.
    StartFile,
    StartArms,
    StartPattern,
    StartExpression,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Enclosure {
    String,
    Fragment,
    /// `${…}`, and braces within that.
    Braces,
}

fn finish_quoted(lexer: &mut Lexer<Token>, enclosure: Enclosure) -> Token {
    let length = enclosed_len(lexer.remainder(), enclosure);
    lexer.bump(length.unwrap_or(lexer.remainder().len()));
    match (length, enclosure) {
        (None, _) => Token::Unclosed,
        (_, Enclosure::String) => Token::String,
        _ => Token::Fragment,
    }
}

/// How much of `text` lies in an enclosure that was opened just before it, the closing mark included.
pub fn enclosed_len(text: &[u8], outermost: Enclosure) -> Option<usize> {
    let (mut innermost, mut outer, mut at) = (outermost, Vec::new(), 0);
    loop {
        let (length, opened) = match (innermost, text.get(at..)?) {
            (_, []) | (Enclosure::String, [b'\n', ..]) => return None,
            (Enclosure::String, [b'"', ..]) | (Enclosure::Fragment, [b'`', ..]) | (Enclosure::Braces, [b'}', ..]) => {
                match outer.pop() {
                    Some(enclosure) => innermost = enclosure,
                    None => return Some(at + 1),
                }
                (1, None)
            }
            (Enclosure::String, [b'\\', ..]) | (Enclosure::Fragment, [b'$', b'`', ..]) | (_, [b'$', b'$', ..]) => {
                (2, None)
            }
            (_, [b'$', b'{', ..]) => (2, Some(Enclosure::Braces)),
            (Enclosure::Braces, [b'{', ..]) => (1, Some(Enclosure::Braces)),
            (Enclosure::Braces, [b'"', ..]) => (1, Some(Enclosure::String)),
            (Enclosure::Braces, [b'`', ..]) => (1, Some(Enclosure::Fragment)),
            (Enclosure::Braces, comment @ [b'/', b'/', ..]) => (comment.find_byteset("\r\n")?, None),
            _ => (1, None),
        };
        at += length;
        if let Some(enclosure) = opened {
            outer.push(std::mem::replace(&mut innermost, enclosure));
        }
    }
}

/// The length of the name with which `text` starts, or 0.
pub fn name_len(text: &[u8]) -> usize {
    match text.first() {
        Some(first) if first.is_ascii_digit() => 0,
        _ => text.iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count(),
    }
}

/// The lines of the `///` comment above the item that starts at `start`, joined by blanks.
pub fn doc_comment(text: &[u8], start: u32) -> Option<String> {
    let above = text[..start as usize].trim_ascii_end().rsplit(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii);
    let comments = above.take_while(|line| line.is_empty() || line.starts_with(b"//"));
    let mut lines: Vec<_> = comments.filter_map(|line| line.strip_prefix(b"///")).map(<[u8]>::trim_ascii).collect();
    lines.retain(|line| !line.is_empty() && !line.starts_with(b"/"));
    lines.reverse();
    (!lines.is_empty()).then(|| bstr::join(" ", lines).to_str_lossy().into())
}
