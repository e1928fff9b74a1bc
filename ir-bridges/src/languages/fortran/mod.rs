//! Fortran, from FORTRAN 77 to Fortran 2023, in fixed and free form, before preprocessing.
//!
//! `detect` decides how a file's lines are laid out, `prescan` joins them into logical statements, and `parse` makes
//! terms of those. `notation` and `lines` write them back. `types` and `structure` answer what rules ask through
//! `builtins`. Names are compared in lower case and without blanks.

pub(crate) mod analysis;
pub(crate) mod checks;
mod flags;
mod form;
pub mod kinds;
mod operators;
mod parser;
mod preprocessing;
mod print;
mod resolution;
mod structure;
#[cfg(test)]
mod tests;
mod tokens;

/// Queries about the names and types of Fortran code, for the exporters.
pub mod symbols {
    pub use super::analysis::types::{
        Nature, Types, base, element, entity, is_array, is_statement_function, nature, rank, result_name,
    };
    pub use super::structure::{enclosing_unit, keyword_of};
}

use std::borrow::Cow;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use bstr::ByteSlice;
use rwc_matcher::bridge::{Syntax, SyntaxError};
use rwc_matcher::ir::Resolution;
use rwc_matcher::pragma::Pragmas;
use rwc_matcher::project::Toolchain;
use rwc_matcher::term::{Dialect, Kind, NodeId, Signature, Span, Text, Tree, TreeBuilder};

use crate::kinds::{EMPTY, LABEL};
pub(crate) use analysis::builtins::register_builtins;
pub use form::{Format, SourceForm};
use parser::prescan::{Prescanner, Statement, is_word_byte};
use parser::{detect, prescan};

/// The bridge. An option that is `None` follows from each file.
#[derive(Clone, Debug, Default)]
pub struct Fortran {
    pub form: Option<SourceForm>,
    pub line_length: Option<u16>,
    pub pragmas: Pragmas,
    /// It has the flags of each file, which apply where `form` or `line_length` is `None`.
    pub toolchain: Option<Arc<dyn Toolchain>>,
}

impl Syntax for Fortran {
    fn name(&self) -> &'static str {
        "fortran"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &[
            "f", "for", "ftn", "f77", "fpp", "f90", "f95", "f03", "f08", "f18", "F", "FOR", "FTN", "F77", "FPP", "F90",
            "F95", "F03", "F08", "F18",
        ]
    }

    fn signature(&self) -> &Signature {
        static SIGNATURE: LazyLock<Signature> = LazyLock::new(kinds::signature);
        &SIGNATURE
    }

    fn pragmas(&self) -> Option<&Pragmas> {
        Some(&self.pragmas)
    }

    fn dialect(&self, path: &Path, text: &[u8]) -> Result<Dialect, SyntaxError> {
        let file_flags = self.toolchain.as_ref().and_then(|toolchain| toolchain.get_flags(path)).unwrap_or_default();
        let named_form = self.form.or_else(|| flags::find_source_form(&file_flags));
        let form = named_form.unwrap_or_else(|| detect::form_of(path, text));
        let line_length = self.line_length.or_else(|| flags::find_line_length(&file_flags, form));
        detect::format(text, form, line_length).map(Dialect::from)
    }

    fn parse_section(
        &self,
        text: &[u8],
        section: Span,
        dialect: Dialect,
        out: &mut TreeBuilder,
    ) -> Result<(), SyntaxError> {
        parser::parse_section(text, section, dialect.into(), &self.pragmas, out)
    }

    fn readings(&self) -> &'static [&'static str] {
        parser::READINGS
    }

    fn parse_fragment(&self, text: Text, reading: Option<&str>) -> Result<Tree, SyntaxError> {
        parser::parse_fragment(text, reading, &self.pragmas)
    }

    fn literal_len(&self, text: &[u8]) -> usize {
        let line = &text[..memchr::memchr(b'\n', text).unwrap_or(text.len())];
        match line {
            [quote @ (b'\'' | b'"'), rest @ ..] => memchr::memchr(*quote, rest).map_or(line.len(), |length| length + 2),
            [b'!', ..] => Some(prescan::line::sentinel_length(line)).filter(|&length| length > 0).unwrap_or(line.len()),
            _ => 0,
        }
    }

    fn searchable<'t>(&self, text: &'t [u8], dialect: Dialect) -> Cow<'t, [u8]> {
        let format = Format::from(dialect);
        let may_split_a_name = |at: usize| text.get(at + 1).is_some_and(|&next| is_word_byte(next));
        if !format.is_fixed() && !memchr::memchr_iter(b'&', text).any(may_split_a_name) {
            return Cow::Owned(text.to_ascii_lowercase());
        }
        let (mut prescanner, mut statement) = (Prescanner::new(text, format, 0), Statement::default());
        let mut code = Vec::with_capacity(text.len() / 2);
        while prescanner.next(&mut statement, &mut |_, _| {}) {
            code.extend_from_slice(&statement.text);
            code.push(b'\n');
        }
        Cow::Owned(code)
    }

    fn names_one_entity(&self, fragment: &Tree, node: NodeId) -> bool {
        let entity = match (fragment.kind(node), &fragment.children(node)[..]) {
            (kinds::DECLARATION, &[of, _, entity]) if structure::keyword_of(fragment, of) != b"generic" => entity,
            (kinds::ATTRIBUTION, &[_, entity]) => entity,
            _ => return false,
        };
        fragment.kind(entity) != Kind::LIST_HOLE
    }

    fn get_resolution(&self, fragment: &Tree, node: NodeId) -> Option<Resolution> {
        resolution::get_resolution(fragment, node)
    }

    fn labelled_end(&self, kind: Kind) -> Option<(Kind, Kind)> {
        kinds::is_loop(kind).then_some((LABEL, EMPTY))
    }

    fn comment(&self, text: &str) -> String {
        format!("! {text}")
    }

    fn string_literal(&self, text: &[u8]) -> Vec<u8> {
        [b"\"", text.replace("\"", "\"\"").as_slice(), b"\""].concat()
    }

    fn canonical_name<'t>(&self, spelling: &'t [u8]) -> Cow<'t, [u8]> {
        Cow::Owned(spelling.to_ascii_lowercase())
    }
}
