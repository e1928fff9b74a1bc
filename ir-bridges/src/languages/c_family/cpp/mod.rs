//! C++, parsed by tree-sitter-cpp onto the kinds of C, whose notation and analyses it shares.
//!
//! `scan` hides comments and directives, `disguise` changes what tree-sitter would misread, `concrete` holds what it
//! makes of the rest, and `convert` turns that into terms. Directives, pragmas included, go through C's own parser.

mod ambiguity;
mod concrete;
mod convert;
mod detect;
mod disguise;
mod kinds;
mod read;
mod scan;

use std::sync::LazyLock;

use rwc_matcher::bridge::SyntaxError;
use rwc_matcher::pragma::Pragmas;
use rwc_matcher::term::{Signature, Span, Text, Tree, TreeBuilder};

use super::{C, FrontEnd};

/// The bridge without any declared pragma.
pub const CPP: C = C::with_front_end(&Cpp);

#[derive(Debug)]
struct Cpp;

impl FrontEnd for Cpp {
    fn name(&self) -> &'static str {
        "cpp"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["cpp", "cc", "cxx", "cp", "c++", "C", "CPP", "hpp", "hh", "hxx", "hp", "h++", "H", "HPP", "tcc", "h"]
    }

    fn signature(&self) -> &'static Signature {
        static SIGNATURE: LazyLock<Signature> = LazyLock::new(kinds::signature);
        &SIGNATURE
    }

    fn sections(&self, text: &[u8]) -> Vec<Span> {
        /// A call of tree-sitter costs as much as this many bytes do.
        const SMALLEST: u32 = 256;
        let mut sections = Vec::new();
        let (mut start, end) = (0, text.len() as u32);
        for cut in scan::scan(text, Span::new(0, end)).cuts {
            if cut >= start + SMALLEST && cut < end {
                sections.push(Span::new(std::mem::replace(&mut start, cut), cut));
            }
        }
        sections.push(Span::new(start, end));
        sections
    }

    fn parse_section(
        &self,
        text: &[u8],
        section: Span,
        pragmas: &Pragmas,
        out: &mut TreeBuilder,
    ) -> Result<(), SyntaxError> {
        read::section(pragmas, text, section, out)
    }

    fn readings(&self) -> &'static [&'static str] {
        read::READING_NAMES
    }

    fn parse_fragment(&self, text: Text, reading: Option<&str>, pragmas: &Pragmas) -> Result<Tree, SyntaxError> {
        read::fragment(pragmas, text, reading)
    }

    fn literal_len(&self, text: &[u8]) -> usize {
        if text.starts_with(b"R\"") {
            1 + scan::literal_len_at(text, 1)
        } else {
            crate::languages::c_family::text::measure_literal(text)
        }
    }

    fn takes_over(&self, text: &[u8]) -> bool {
        detect::is_cpp(text)
    }
}
