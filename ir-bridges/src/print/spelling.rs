//! The text of terms that a language computes, because no template can describe it.

use rwc_matcher::term::{Term, Terms};

use super::position::Position;

pub struct Spelling {
    /// The number of consecutive siblings that `parts` represent.
    pub count: usize,
    pub parts: Vec<Part>,
}

pub enum Part {
    /// A template without placeholders.
    Text(&'static str),
    Token(Vec<u8>),
    /// The first of the spelled terms, rendered from its template.
    Template,
    Child(Position),
    /// This child and all following ones, with their separators.
    Rest(Position),
}

impl Part {
    pub fn for_child(terms: &Terms, parent: Term, index: usize) -> Part {
        Part::Child(Position::of_child(terms, parent, index))
    }
}

/// Selects the siblings that are spelled as one construct, as `int a;` and `int b;` are in `int a, b;`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum JoinPolicy {
    /// Only siblings whose models are joined.
    AsInModel,
    WherePossible,
}
