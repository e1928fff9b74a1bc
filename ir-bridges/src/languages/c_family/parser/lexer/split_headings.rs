//! A condition whose start is in an `#if`, and whose `#else` only repeats the keyword and the parenthesis:
//!
//! ```c
//! #ifdef CHECKED
//!     if (is_invalid ||
//! #else
//!     if (
//! #endif
//!         count == 0)
//! ```
//!
//! It is one statement with an optional operand, so the repeated tokens become trivia.

use rwc_matcher::term::{Trivia, TriviaKind};

use super::{Class, Token, add_trivia};
use crate::languages::c_family::text::Conditional;

/// The keyword and the parenthesis.
const HEADING_LENGTH: usize = 2;

pub fn join_split_headings(
    tokens: &mut Vec<Token>,
    conditionals: &mut Vec<(Conditional, usize)>,
    trivia: &mut Vec<Trivia>,
) {
    for index in (0..conditionals.len()).rev() {
        let [(Conditional::If, start), (Conditional::Else, middle), (Conditional::EndIf, end), ..] =
            conditionals[index..]
        else {
            continue;
        };
        if !repeats_open_heading(&tokens[start..middle], &tokens[middle..end]) {
            continue;
        }
        let span = tokens[middle].span.cover(tokens[end - 1].span);
        add_trivia(trivia, Trivia { span, kind: TriviaKind::Directive });
        tokens.drain(middle..end);
        conditionals.remove(index + 1);
        conditionals[index + 1..].iter_mut().for_each(|(_, token_index)| *token_index -= HEADING_LENGTH);
    }
}

/// Whether `second_branch` is a keyword and a `(`, and the only bracket that `first_branch` leaves open is the same.
fn repeats_open_heading(first_branch: &[Token], second_branch: &[Token]) -> bool {
    let [keyword, parenthesis] = second_branch else { return false };
    if !matches!([keyword.class, parenthesis.class], [Class::If | Class::While, Class::OpenParen]) {
        return false;
    }
    let mut open_indices = Vec::new();
    for (index, token) in first_branch.iter().enumerate() {
        if token.class.is_opener() {
            open_indices.push(index);
        } else if token.class.is_closer() && open_indices.pop().is_none() {
            return false;
        }
    }
    matches!(open_indices[..], [index] if index > 0 && first_branch[index - 1].class == keyword.class)
}
