//! Splits the text between nodes into lexemes. The tree stores trivia, but not keywords and punctuation.

use rwc_matcher::term::{Span, Tree, Trivia};

use super::Notation;

#[derive(Clone, Copy, Debug)]
pub enum Lexeme {
    Token(Span),
    /// Blanks and line endings.
    Space(Span),
    Trivia(Trivia),
}

/// Returns the lexemes in `span`, which must not start inside a token.
pub fn lex_span<'t>(notation: &'t dyn Notation, tree: &'t Tree, span: Span) -> impl Iterator<Item = Lexeme> + 't {
    let mut remaining_trivia = tree.trivia_in(span);
    let mut offset = span.start;
    std::iter::from_fn(move || {
        if offset >= span.end {
            return None;
        }
        let code_end = remaining_trivia.first().map_or(span.end, |trivia| trivia.span.start);
        if offset >= code_end {
            let trivia = *remaining_trivia.split_off_first()?;
            offset = offset.max(trivia.span.end);
            return Some(Lexeme::Trivia(trivia));
        }
        let start = offset;
        let code = &tree.source()[Span::new(start, code_end)];
        let space_length = code.iter().take_while(|byte| byte.is_ascii_whitespace()).count();
        if space_length > 0 {
            offset += space_length as u32;
            return Some(Lexeme::Space(Span::new(start, offset)));
        }
        offset += notation.token_len(code) as u32;
        Some(Lexeme::Token(Span::new(start, offset)))
    })
}

/// Returns the spans of the tokens in `span`, without whitespace and trivia.
pub fn lex_tokens<'t>(notation: &'t dyn Notation, tree: &'t Tree, span: Span) -> impl Iterator<Item = Span> + 't {
    lex_span(notation, tree, span).filter_map(|lexeme| match lexeme {
        Lexeme::Token(token) => Some(token),
        Lexeme::Space(_) | Lexeme::Trivia(_) => None,
    })
}
