//! The source of a file's trees and of its project.

use std::path::Path;

use crate::language::assumptions;
use crate::language::bridge::Bridge;
use crate::language::parser::SyntaxError;
use crate::language::project::{ProjectContext, SingleFile};
use crate::syntax::term::{Dialect, Span, Text, Tree, TreeBuilder};

/// Parses the sections of one file. The database implements it with a cache.
pub trait SectionParser {
    fn detect_dialect(&self, bridge: &dyn Bridge, path: &Path, text: &[u8]) -> Result<Dialect, SyntaxError> {
        bridge.dialect(path, text)
    }

    fn get_project(&self) -> &dyn ProjectContext {
        SingleFile::without_toolchain()
    }

    /// Adds the items and the trivia of one section of `text` to `out`.
    fn parse_section(
        &self,
        bridge: &dyn Bridge,
        text: &[u8],
        section: Span,
        dialect: Dialect,
        out: &mut TreeBuilder,
    ) -> Result<(), SyntaxError> {
        bridge.parse_section(text, section, dialect, out)
    }

    /// Parses all of `text`, which has no lone carriage returns.
    fn parse_file(&self, bridge: &dyn Bridge, path: &Path, text: &Text) -> Result<Tree, SyntaxError> {
        let dialect = self.detect_dialect(bridge, path, text)?;
        let sections = bridge.sections(text, dialect);
        let mut builder = TreeBuilder::default();
        for &section in &sections {
            self.parse_section(bridge, text, section, dialect, &mut builder)?;
        }
        let tree = builder.finish(text.clone(), dialect).with_sections(sections);
        Ok(assumptions::resolve_ambiguities(bridge, path, tree, self.get_project()))
    }
}

/// Parses each section again, and knows no other file.
pub struct Uncached;

impl SectionParser for Uncached {}
