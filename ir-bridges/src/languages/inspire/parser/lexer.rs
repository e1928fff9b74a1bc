//! The IR's tokens, with what the grammar cannot tell by itself already decided: where `>>` is two brackets, where
//! `0.1` is two members, and where a hole is a whole statement.

use bstr::ByteSlice;
use logos::{Lexer, Logos};
use rwc_matcher::term::Span;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(utf8 = false)]
#[logos(skip r"[ \t\r\n\x0B\x0C]+")]
#[rustfmt::skip]
pub enum Token {
    #[regex("[A-Za-z_][A-Za-z0-9_]*")] Name,
    #[regex(r"'[A-Za-z_][A-Za-z0-9_]*(\.\.\.)?")] TypeVariable,
    #[regex("([0-9]+|0[xX][0-9a-fA-F]+)[uU]?(l|ll|L|LL)?")] Integer,
    #[regex(r"[0-9]+\.[0-9]+([eE][+-]?[0-9]+)?[fd]?")] Real,
    #[regex(r"(?-u)'([^'\\\n]|[\xC2-\xF4][\x80-\xBF]+|\\[^\n][0-9a-fA-F]*)'")] Character,
    #[regex(r#"(?-u)"([^"\\\n]|\\[^\n])*""#)] String,
    #[token("true")] #[token("false")] Boolean,
    #[regex(r"\x01[0-9]+")] Hole,
    #[regex(r"\x02[0-9]+")] ListHole,
    #[regex(r"(?-u)//[^\r\n]*", allow_greedy = true)] LineComment,
    #[token("/*", finish_comment)] BlockComment,

    #[token("using")] Using,
    #[token("alias")] Alias,
    #[token("decl")] Decl,
    #[token("def")] Def,
    #[token("function")] Function,
    #[token("struct")] Struct,
    #[token("union")] Union,
    #[token("var")] Var,
    #[token("auto")] Auto,
    #[token("let")] Let,
    #[token("in")] In,
    #[token("if")] If,
    #[token("else")] Else,
    #[token("while")] While,
    #[token("for")] For,
    #[token("switch")] Switch,
    #[token("case")] Case,
    #[token("default")] Default,
    #[token("break")] Break,
    #[token("continue")] Continue,
    #[token("return")] Return,
    #[token("CAST")] Cast,
    #[token("lit")] Lit,
    #[token("type_lit")] TypeLit,
    #[token("job")] Job,
    #[token("spawn")] Spawn,
    #[token("sync")] Sync,
    #[token("sync_all")] SyncAll,

    #[token("(")] OpenParenthesis,
    #[token(")")] CloseParenthesis,
    #[token("[")] OpenBracket,
    #[token("]")] CloseBracket,
    #[token("{")] OpenBrace,
    #[token("}")] CloseBrace,
    #[token(",")] Comma,
    #[token(";")] Semicolon,
    #[token(":")] Colon,
    #[token("?")] Question,
    #[token(".")] Dot,
    #[token("..")] Range,
    #[token("...")] Ellipsis,
    #[token("->")] Arrow,
    #[token("=>")] DoubleArrow,
    #[token("=")] Assign,
    #[token("||")] LogicalOr,
    #[token("&&")] LogicalAnd,
    #[token("|")] Bar,
    #[token("^")] Caret,
    #[token("&")] Ampersand,
    #[token("==")] Equal,
    #[token("!=")] NotEqual,
    #[token("<")] Less,
    #[token("<=")] LessEqual,
    #[token(">")] Greater,
    #[token(">=")] GreaterEqual,
    #[token("<<")] ShiftLeft,
    #[token("+")] Plus,
    #[token("-")] Minus,
    #[token("*")] Star,
    #[token("/")] Slash,
    #[token("%")] Percent,
    #[token("!")] Bang,
    #[token("#")] Hash,

    /// A `>` right before another.
    GreaterJoint,
    /// The `as` of `x.as(T)`. Elsewhere, `as` is a name.
    As,
    StatementHole,
    Unknown,
    // One of these comes first, and tells the parser what to read.
    StartItems,
    StartStatements,
    StartExpression,
    StartType,
    StartParameters,
    StartMembers,
}

fn finish_comment(lexer: &mut Lexer<Token>) -> bool {
    lexer.remainder().find("*/").map(|length| lexer.bump(length + 2)).is_some()
}

/// The first token of `text` and its length, if no white space comes before it.
pub fn first_token(text: &[u8]) -> Option<(Token, usize)> {
    let (token, range) = Token::lexer(text).spanned().next()?;
    (range.start == 0).then_some((token.ok()?, range.end))
}

/// The tokens of a part of a text, comments included.
pub struct Tokens<'t> {
    lexer: Lexer<'t, Token>,
    previous: Token,
    /// Whether a statement may start at the next token.
    at_statement: bool,
    /// For each open parenthesis, whether a body follows it.
    parentheses: Vec<bool>,
    in_case_label: bool,
}

impl<'t> Tokens<'t> {
    pub fn new(text: &'t [u8], part: Span, start: Token) -> Tokens<'t> {
        let mut lexer = Token::lexer(&text[..part.end as usize]);
        lexer.bump(part.start as usize);
        let at_statement = matches!(start, Token::StartItems | Token::StartStatements | Token::StartMembers);
        Tokens { lexer, previous: start, at_statement, parentheses: Vec::new(), in_case_label: false }
    }

    fn refine(&mut self, token: Token) -> (Token, Span) {
        let (mut span, rest) = (Span::from(self.lexer.span()), self.lexer.remainder());
        let token = match token {
            Token::Greater if rest.starts_with(b">") => Token::GreaterJoint,
            Token::Name if self.previous == Token::Dot && self.lexer.slice() == b"as" && starts_arguments(rest) => {
                Token::As
            }
            Token::Hole if self.at_statement && ends_statement(rest) => Token::StatementHole,
            Token::Real if matches!(self.previous, Token::Dot | Token::Arrow) => {
                span.end =
                    span.start + self.lexer.slice().iter().take_while(|byte| byte.is_ascii_digit()).count() as u32;
                self.lexer = Token::lexer(self.lexer.source());
                self.lexer.bump(span.end as usize);
                Token::Integer
            }
            other => other,
        };
        (token, span)
    }

    fn advance(&mut self, token: Token) {
        use Token::*;
        match token {
            OpenParenthesis => self.parentheses.push(matches!(self.previous, If | While | For | Switch)),
            Case | Default => self.in_case_label = true,
            _ => {}
        }
        self.at_statement = match token {
            Semicolon | OpenBrace | CloseBrace | Else | StatementHole => true,
            ListHole => self.at_statement,
            CloseParenthesis => self.parentheses.pop().unwrap_or(false),
            Colon => std::mem::take(&mut self.in_case_label),
            _ => false,
        };
        self.previous = token;
    }
}

impl Iterator for Tokens<'_> {
    type Item = (Token, Span);

    fn next(&mut self) -> Option<(Token, Span)> {
        let token = self.lexer.next()?.unwrap_or(Token::Unknown);
        let (token, span) = self.refine(token);
        if !matches!(token, Token::LineComment | Token::BlockComment) {
            self.advance(token);
        }
        Some((token, span))
    }
}

fn starts_arguments(rest: &[u8]) -> bool {
    let next = Token::lexer(rest).find(|token| !matches!(token, Ok(Token::LineComment | Token::BlockComment)));
    next == Some(Ok(Token::OpenParenthesis))
}

/// Whether a line break, `}`, `else` or the end comes next.
fn ends_statement(rest: &[u8]) -> bool {
    let mut lexer = Token::lexer(rest);
    let next = lexer.find(|token| !matches!(token, Ok(Token::LineComment | Token::BlockComment)));
    matches!(next, None | Some(Ok(Token::CloseBrace | Token::Else))) || rest[..lexer.span().start].contains(&b'\n')
}
