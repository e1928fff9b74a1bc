//! The trait of a language's parser. The rule compiler knows a language only through it.

use std::borrow::Cow;
use std::path::Path;

use crate::diagnostics::{Problem, ProblemKind};
use crate::ir::Resolution;
use crate::ir::pragma::Pragmas;
use crate::syntax::term::{Dialect, Kind, NodeId, Signature, Span, Text, Tree, TreeBuilder};

/// In the text of a fragment, this byte and a decimal number stand for one node. The parser makes them a `HOLE`.
pub const HOLE_MARK: u8 = 1;
/// Like [`HOLE_MARK`], for a run of nodes. The parser makes it a `LIST_HOLE`.
pub const LIST_HOLE_MARK: u8 = 2;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct SyntaxError {
    pub span: Span,
    pub message: String,
}

impl From<SyntaxError> for Problem {
    fn from(error: SyntaxError) -> Problem {
        Problem::new(error.span, ProblemKind::Failed, error.message)
    }
}

/// From text to terms.
pub trait Syntax: Send + Sync {
    /// The name after `language` in a rule file.
    fn name(&self) -> &'static str;

    /// Languages of one family can refer to each other's symbols, as C and C++ do.
    fn get_family(&self) -> &'static str {
        self.name()
    }

    /// The file extensions of the language, without the dot.
    fn extensions(&self) -> &'static [&'static str];

    /// Whether a file with an extension that this language shares with another can only be in this one.
    fn takes_over(&self, _text: &[u8]) -> bool {
        false
    }

    fn signature(&self) -> &Signature;

    /// The pragmas that it reads by their grammars. `None` if the language has no pragmas.
    fn pragmas(&self) -> Option<&Pragmas> {
        None
    }

    fn dialect(&self, _path: &Path, _text: &[u8]) -> Result<Dialect, SyntaxError> {
        Ok(Dialect::default())
    }

    /// Cuts the text, without gaps, into sections of whole top-level items. Each parses the same without the others.
    fn sections(&self, text: &[u8], _dialect: Dialect) -> Vec<Span> {
        vec![Span::from(0..text.len())]
    }

    /// Adds the items and the trivia of one section. Languages that can keep unreadable code as `opaque` nodes fail
    /// only past a limit.
    fn parse_section(
        &self,
        text: &[u8],
        section: Span,
        dialect: Dialect,
        out: &mut TreeBuilder,
    ) -> Result<(), SyntaxError>;

    /// The prefixes that say how to read a fragment, such as `expr`.
    fn readings(&self) -> &'static [&'static str];

    /// Parses a fragment, in which holes are marked. The root's children are what it holds. It has no `opaque` node.
    fn parse_fragment(&self, text: Text, reading: Option<&str>) -> Result<Tree, SyntaxError>;

    /// The length of the string, comment or sentinel with which this part of a fragment starts, or 0.
    /// No hole is looked for in it.
    fn literal_len(&self, text: &[u8]) -> usize;

    /// A text that contains the canonical text of each name in `text`, for the literal filter to search.
    fn searchable<'t>(&self, text: &'t [u8], _dialect: Dialect) -> Cow<'t, [u8]> {
        Cow::Borrowed(text)
    }

    /// Whether, in the [searchable](Syntax::searchable) text, no name touches an ASCII letter, digit or underscore.
    /// The literal filter then looks for whole words, which is faster and rules out more.
    fn names_stand_apart(&self) -> bool {
        false
    }

    /// Operators or keywords of which the [searchable](Syntax::searchable) text holds one wherever the source has a node
    /// of this kind. None, if there is no such list.
    fn signs(&self, _kind: Kind) -> &'static [&'static str] {
        &[]
    }

    /// The dialect in which the line of an `#if` or an `#elif` is a section, with its condition as code.
    fn dialect_of_conditions(&self) -> Option<Dialect> {
        None
    }

    /// Whether this node of a fragment says something of one entity, where the source may list several.
    fn names_one_entity(&self, _fragment: &Tree, _node: NodeId) -> bool {
        false
    }

    /// Further readings of a pattern's `fragment`, any of which the definition of a macro in it can make the right one.
    fn list_alternative_readings(&self, _fragment: &Tree) -> &'static [&'static str] {
        &[]
    }

    /// What must be known about a source node, besides its tree, to match it against this node of a fragment.
    fn get_resolution(&self, _fragment: &Tree, _node: NodeId) -> Option<Resolution> {
        None
    }

    /// If a loop of this kind may end at a label instead of its own last line: the kinds of a label and of the
    /// statement that does nothing.
    fn labelled_end(&self, _kind: Kind) -> Option<(Kind, Kind)> {
        None
    }

    /// The text by which a name with this spelling is compared.
    fn canonical_name<'t>(&self, spelling: &'t [u8]) -> Cow<'t, [u8]> {
        Cow::Borrowed(spelling)
    }

    /// The value of an integer literal that is written so, without a sign.
    fn integer_value(&self, literal: &[u8]) -> Option<i128> {
        str::from_utf8(literal).ok()?.parse::<u64>().ok().map(i128::from)
    }

    /// A line that is a comment with this text.
    fn comment(&self, text: &str) -> String {
        format!("/* {text} */")
    }

    /// The source text of a string literal that holds `text`.
    fn string_literal(&self, text: &[u8]) -> Vec<u8> {
        let escaped = text.iter().flat_map(|&byte| match byte {
            b'"' | b'\\' | b'\n' | b'\r' | b'\t' => byte.escape_ascii().collect(),
            _ if byte.is_ascii_control() => format!("\\{byte:03o}").into_bytes(),
            _ => vec![byte],
        });
        [b'"'].into_iter().chain(escaped).chain([b'"']).collect()
    }
}

/// Parses all of a file.
pub fn parse(syntax: &(impl Syntax + ?Sized), path: &Path, text: Text) -> Result<Tree, SyntaxError> {
    let text = crate::syntax::lines::with_line_feeds(&text);
    let dialect = syntax.dialect(path, &text)?;
    parse_in_dialect(syntax, text, dialect)
}

/// Parses all of a text whose lines end in line feeds.
pub fn parse_in_dialect(syntax: &(impl Syntax + ?Sized), text: Text, dialect: Dialect) -> Result<Tree, SyntaxError> {
    let mut builder = TreeBuilder::default();
    builder.reserve(text.len());
    let sections = syntax.sections(&text, dialect);
    for &section in &sections {
        syntax.parse_section(&text, section, dialect, &mut builder)?;
    }
    Ok(builder.finish(text, dialect).with_sections(sections))
}
