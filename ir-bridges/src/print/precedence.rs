//! Operator precedence, from which the printer derives parentheses.

/// A higher value binds tighter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Precedence(pub u8);

impl Precedence {
    pub const LOOSEST: Precedence = Precedence(0);
    pub const TIGHTEST: Precedence = Precedence(u8::MAX);

    pub const fn get_next_higher(self) -> Precedence {
        Precedence(self.0.saturating_add(1))
    }
}

/// The precedence of a term before and after preprocessing.
#[derive(Clone, Copy, Debug)]
pub struct TermPrecedence {
    pub written: Precedence,
    /// The lowest precedence that the term can have after its macros are expanded.
    pub expanded: Precedence,
}

impl From<Precedence> for TermPrecedence {
    fn from(precedence: Precedence) -> TermPrecedence {
        TermPrecedence { written: precedence, expanded: precedence }
    }
}
