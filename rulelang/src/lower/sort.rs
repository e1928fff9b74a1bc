//! What is known about a value before the rule runs.

use rwc_matcher::builtin::Shape;

/// `depth` levels of lists around an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sort {
    pub depth: u32,
    /// Never [`Shape::List`]. [`Shape::Any`] may hide more levels.
    pub element: Shape,
}

impl Sort {
    pub const UNKNOWN: Sort = Sort::of(Shape::Any);
    pub const BOOLEAN: Sort = Sort::of(Shape::Boolean);
    pub const INTEGER: Sort = Sort::of(Shape::Integer);
    pub const STRING: Sort = Sort::of(Shape::String);
    pub const TREE: Sort = Sort::of(Shape::Tree);
    pub const TYPE: Sort = Sort::of(Shape::Type);
    pub const LIST: Sort = Sort::of(Shape::List);

    pub const fn of(shape: Shape) -> Sort {
        match shape {
            Shape::List => Sort { depth: 1, element: Shape::Any },
            element => Sort { depth: 0, element },
        }
    }

    pub fn is_list(self) -> bool {
        self.depth > 0
    }

    /// Whether `depth` is exact.
    pub fn is_exact(self) -> bool {
        self.element != Shape::Any
    }

    /// A list of these.
    pub fn listed(self) -> Sort {
        Sort { depth: self.depth + 1, ..self }
    }

    /// A list that is made of these. One that is a list itself adds its elements.
    pub fn spliced(self) -> Sort {
        Sort { depth: self.depth.max(1), ..self }
    }

    /// One element of this list.
    pub fn item(self) -> Sort {
        if self.is_list() { Sort { depth: self.depth - 1, ..self } } else { Sort::UNKNOWN }
    }

    /// What holds of a value that is either this or that.
    pub fn or(self, other: Sort) -> Sort {
        if self == other { self } else { Sort { depth: self.depth.min(other.depth), element: Shape::Any } }
    }

    /// Whether such a value may stand where a built-in asks for `wanted`. Texts, integers and trees convert.
    pub fn fits(self, wanted: Shape) -> bool {
        match wanted {
            Shape::Any => true,
            _ if self == Sort::UNKNOWN => true,
            Shape::List => self.is_list(),
            Shape::Boolean => self == Sort::BOOLEAN,
            Shape::Integer | Shape::String | Shape::Tree | Shape::Type => !self.is_list() && self != Sort::BOOLEAN,
        }
    }

    pub fn describe(self) -> &'static str {
        match self.element {
            _ if self.is_list() => "a list",
            Shape::Boolean => "a condition",
            Shape::Integer => "an integer",
            Shape::String => "a string",
            Shape::Tree | Shape::Type => "one tree",
            Shape::Any | Shape::List => "a value",
        }
    }
}
