//! C, as it is written: before the preprocessor has run.
//!
//! `sections` cuts a file after its items, `lexer` makes one section's tokens and pairs its brackets, and `parser`
//! builds the trees that [`kinds`] describes.

pub(crate) mod analysis;
pub(crate) mod checks;
pub mod cpp;
pub mod cpp_kinds;
mod front_end;
pub mod kinds;
mod parser;
mod precedence;
mod preprocessing;
mod print;
mod signs;
#[cfg(test)]
mod tests;
pub(crate) mod text;

use std::borrow::Cow;

pub(crate) use analysis::semantics::register_builtins;
pub use analysis::types::Types;
pub(crate) use front_end::FrontEnd;
pub(crate) use parser::{
    NESTING_LIMIT, bind_pragmas, canonical_primitive, nested_too_deeply, number_kind, parse_directive,
};
use rwc_matcher::bridge::{Syntax, SyntaxError};
use rwc_matcher::ir::{ChildGroup, Resolution};
use rwc_matcher::pragma::Pragmas;
use rwc_matcher::term::{Dialect, Kind, NodeId, Signature, Span, Text, Tree, TreeBuilder};

#[derive(Clone, Debug)]
pub struct C {
    front_end: &'static dyn FrontEnd,
    pragmas: Pragmas,
}

/// See [`Syntax::dialect_of_conditions`].
const CONDITIONS: Dialect = Dialect(1);

/// The bridge without any declared pragma.
pub static C: C = C::with_front_end(&front_end::PlainC);

impl C {
    pub(crate) const fn with_front_end(front_end: &'static dyn FrontEnd) -> C {
        C { front_end, pragmas: Pragmas::NONE }
    }
}

impl Syntax for C {
    fn name(&self) -> &'static str {
        self.front_end.name()
    }

    fn get_family(&self) -> &'static str {
        "c"
    }

    fn extensions(&self) -> &'static [&'static str] {
        self.front_end.extensions()
    }

    fn takes_over(&self, text: &[u8]) -> bool {
        self.front_end.takes_over(text)
    }

    fn signature(&self) -> &Signature {
        self.front_end.signature()
    }

    fn pragmas(&self) -> Option<&Pragmas> {
        Some(&self.pragmas)
    }

    fn sections(&self, text: &[u8], dialect: Dialect) -> Vec<Span> {
        if dialect == CONDITIONS { vec![Span::from(0..text.len())] } else { self.front_end.sections(text) }
    }

    fn parse_section(
        &self,
        text: &[u8],
        section: Span,
        dialect: Dialect,
        out: &mut TreeBuilder,
    ) -> Result<(), SyntaxError> {
        match dialect {
            CONDITIONS => parser::parse_condition(text, section, out),
            _ => self.front_end.parse_section(text, section, &self.pragmas, out),
        }
    }

    fn readings(&self) -> &'static [&'static str] {
        self.front_end.readings()
    }

    fn parse_fragment(&self, text: Text, reading: Option<&str>) -> Result<Tree, SyntaxError> {
        self.front_end.parse_fragment(text, reading, &self.pragmas)
    }

    fn list_alternative_readings(&self, fragment: &Tree) -> &'static [&'static str] {
        if *preprocessing::CFamily::of(self) == preprocessing::CFamily::Cpp {
            &[]
        } else {
            parser::list_macro_readings(fragment)
        }
    }

    /// The only metavariable of a concatenation matches all parts that the others leave, as in `LEVEL $format`.
    fn get_resolution(&self, fragment: &Tree, node: NodeId) -> Option<Resolution> {
        if fragment.kind(node) != kinds::CONCATENATION {
            return None;
        }
        let parts = fragment.children(node);
        let mut holes = parts.iter().filter(|&&part| matches!(fragment.kind(part), Kind::HOLE | Kind::LIST_HOLE));
        let &hole = holes.next().filter(|&&hole| fragment.kind(hole) == Kind::HOLE && holes.next().is_none())?;
        let child_index = fragment.index_in_parent(hole);
        Some(Resolution::Group(ChildGroup { kind: kinds::CONCATENATION, child_index, child_count: parts.len() }))
    }

    fn literal_len(&self, text: &[u8]) -> usize {
        self.front_end.literal_len(text)
    }

    fn searchable<'t>(&self, text: &'t [u8], _: Dialect) -> Cow<'t, [u8]> {
        text::join_words(text)
    }

    fn signs(&self, kind: Kind) -> &'static [&'static str] {
        signs::of(kind)
    }

    fn dialect_of_conditions(&self) -> Option<Dialect> {
        Some(CONDITIONS)
    }

    fn names_stand_apart(&self) -> bool {
        true
    }

    fn integer_value(&self, text: &[u8]) -> Option<i128> {
        text::parse_integer(text)
    }
}
