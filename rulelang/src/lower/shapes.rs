//! Small constructors for lowered patterns, and how many elements a list pattern can match.

use rwc_matcher::ir::{Head, ListPattern, Pattern, Repetition, Variable};
use rwc_matcher::term::Kind;

pub fn node(head: Head, children: ListPattern) -> Pattern {
    Pattern::Node(head, Box::new(children))
}

pub fn of_kind(kind: Kind, children: ListPattern) -> Pattern {
    node(Head::Kind(kind), children)
}

pub fn bind(variable: Variable, pattern: Pattern) -> Pattern {
    Pattern::Bind(variable, Box::new(pattern))
}

pub fn not(pattern: Pattern) -> Pattern {
    Pattern::Not(Box::new(pattern))
}

/// `[]`
pub fn nothing() -> ListPattern {
    ListPattern::Sequence(Vec::new())
}

/// `...`
pub fn anything() -> ListPattern {
    ListPattern::anything()
}

pub fn bind_run(variable: Variable, run: ListPattern) -> ListPattern {
    ListPattern::Bind(variable, Box::new(run))
}

/// `..., part, ...`
pub fn containing(part: ListPattern) -> ListPattern {
    ListPattern::Sequence(vec![anything(), part, anything()])
}

/// An optional child that is not there.
pub fn absent() -> Pattern {
    of_kind(Kind::NONE, nothing())
}

/// These statements as the body of a control statement, with braces or without.
pub fn any_body(statements: ListPattern) -> Pattern {
    let either = [Kind::BLOCK, Kind::BODY].map(|kind| of_kind(kind, anything()));
    Pattern::And(vec![Pattern::Or(either.into()), node(Head::Any, statements)])
}

/// The least and the greatest number of elements. `usize::MAX` is any number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Length {
    pub least: usize,
    pub most: usize,
}

impl Length {
    pub const ONE: Length = Length { least: 1, most: 1 };
    pub const ANY: Length = Length { least: 0, most: usize::MAX };

    pub fn of(pattern: &ListPattern) -> Length {
        match pattern {
            ListPattern::One(_) => Length::ONE,
            ListPattern::Sequence(parts) => parts.iter().map(Length::of).fold(Length::default(), Length::then),
            ListPattern::Or(options) => options.iter().map(Length::of).reduce(Length::or).unwrap_or_default(),
            ListPattern::Repeat(Repetition::Any, _) => Length::ANY,
            ListPattern::Repeat(Repetition::Some, inner) => Length::of(inner).then(Length::ANY),
            ListPattern::Repeat(Repetition::Optional, inner) => Length::of(inner).or(Length::default()),
            ListPattern::Bind(_, inner) => Length::of(inner),
        }
    }

    pub fn then(self, next: Length) -> Length {
        Length { least: self.least + next.least, most: self.most.saturating_add(next.most) }
    }

    fn or(self, other: Length) -> Length {
        Length { least: self.least.min(other.least), most: self.most.max(other.most) }
    }
}
