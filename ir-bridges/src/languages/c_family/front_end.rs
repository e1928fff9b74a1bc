//! C and C++ share their notation and their analyses. They differ in how their text is parsed.

use std::fmt::Debug;
use std::sync::LazyLock;

use rwc_matcher::bridge::SyntaxError;
use rwc_matcher::pragma::Pragmas;
use rwc_matcher::term::{Dialect, Signature, Span, Text, Tree, TreeBuilder};

use super::parser::sections;
use super::{kinds, parser, text};

/// The methods mean what those of [`Syntax`](rwc_matcher::bridge::Syntax) do.
pub trait FrontEnd: Debug + Sync {
    fn name(&self) -> &'static str;
    fn extensions(&self) -> &'static [&'static str];
    fn signature(&self) -> &'static Signature;
    fn sections(&self, text: &[u8]) -> Vec<Span>;
    fn parse_section(
        &self,
        text: &[u8],
        section: Span,
        pragmas: &Pragmas,
        out: &mut TreeBuilder,
    ) -> Result<(), SyntaxError>;
    fn readings(&self) -> &'static [&'static str];
    fn parse_fragment(&self, text: Text, reading: Option<&str>, pragmas: &Pragmas) -> Result<Tree, SyntaxError>;
    fn literal_len(&self, text: &[u8]) -> usize;
    fn takes_over(&self, text: &[u8]) -> bool;
}

/// Parses a copy of `text` as one section, without any declared pragma.
pub fn parse_standalone(front_end: &dyn FrontEnd, text: &[u8]) -> Option<Tree> {
    let mut builder = TreeBuilder::default();
    front_end.parse_section(text, Span::from(0..text.len()), &Pragmas::default(), &mut builder).ok()?;
    Some(builder.finish(Text::new(text.to_vec()), Dialect::default()))
}

#[derive(Debug)]
pub struct PlainC;

impl FrontEnd for PlainC {
    fn name(&self) -> &'static str {
        "c"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["c", "h"]
    }

    fn signature(&self) -> &'static Signature {
        static SIGNATURE: LazyLock<Signature> = LazyLock::new(kinds::signature);
        &SIGNATURE
    }

    fn sections(&self, text: &[u8]) -> Vec<Span> {
        sections::sections(text)
    }

    fn parse_section(
        &self,
        text: &[u8],
        section: Span,
        pragmas: &Pragmas,
        out: &mut TreeBuilder,
    ) -> Result<(), SyntaxError> {
        parser::parse_section(text, section, pragmas, out)
    }

    fn readings(&self) -> &'static [&'static str] {
        parser::READINGS
    }

    fn parse_fragment(&self, text: Text, reading: Option<&str>, pragmas: &Pragmas) -> Result<Tree, SyntaxError> {
        parser::parse_fragment(text, reading, pragmas)
    }

    fn literal_len(&self, text: &[u8]) -> usize {
        text::measure_literal(text)
    }

    fn takes_over(&self, _: &[u8]) -> bool {
        false
    }
}
