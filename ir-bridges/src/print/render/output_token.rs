//! The output of rendering: tokens and reused source text, each with the spacing that precedes it.

use std::borrow::Cow;

use rwc_matcher::diagnostics::UnprintableTerm;
use rwc_matcher::edit::NodeRange;
use rwc_matcher::term::{Kind, Span, Tree, Trivia, TriviaKind};
use rwc_matcher::text::{ends_line, find_line_start, starts_line};

use crate::print::regions::ReprintRegion;

/// The tokens of one region. Boundary `i` is the position before token `i`, and the last boundary follows all tokens.
pub struct RenderedTokens<'a> {
    pub tokens: Vec<OutputToken<'a>>,
    /// The spacing at the last boundary.
    pub end_spacing: Spacing<'a>,
    /// The reason why a term could not be rendered. If it is set, `tokens` is incomplete.
    pub error: Option<UnprintableTerm>,
}

impl<'a> RenderedTokens<'a> {
    pub fn get_spacing(&self, boundary: usize) -> &Spacing<'a> {
        self.tokens.get(boundary).map_or(&self.end_spacing, |token| &token.spacing)
    }

    pub fn iter_reused(&self) -> impl Iterator<Item = &ReusedSource> {
        self.tokens.iter().filter_map(OutputToken::as_reused)
    }

    /// Returns whether there is a token at `index` whose text is one of `texts`.
    pub fn is_token_in(&self, index: usize, texts: &[&[u8]]) -> bool {
        self.tokens.get(index).and_then(OutputToken::get_text).is_some_and(|text| texts.contains(&text))
    }
}

pub struct OutputToken<'a> {
    pub spacing: Spacing<'a>,
    pub content: Content<'a>,
    /// The number of statements in the region that enclose the token.
    pub depth: u32,
    /// By default, a new line takes the sentinel of the first line of its region.
    pub sentinel_source: Option<SentinelSource>,
}

/// Determines the conditional sentinel of a new statement.
#[derive(Clone, Copy)]
pub enum SentinelSource {
    /// The source line that contains this offset.
    Line(u32),
    Unconditional,
}

impl OutputToken<'_> {
    pub fn as_reused(&self) -> Option<&ReusedSource> {
        if let Content::Reused(reused) = &self.content { Some(reused) } else { None }
    }

    pub fn get_text(&self) -> Option<&[u8]> {
        if let Content::Token(token) = &self.content { Some(&token.text) } else { None }
    }
}

pub enum Content<'a> {
    Token(Token<'a>),
    /// A parenthesis that is added for precedence. It is never aligned with an original token.
    Parenthesis(u8),
    Reused(Box<ReusedSource>),
}

pub struct Token<'a> {
    pub text: Cow<'a, [u8]>,
    /// The kind of the leaf, or of the expression that has the token as an operator or a bracket. Otherwise `NONE`.
    pub owner: Kind,
}

/// Source text that a result contains, such as the binding of a metavariable. It is treated as a single token.
pub struct ReusedSource {
    pub range: NodeRange,
    pub span: Span,
    /// The regions of nested edits.
    pub regions: Vec<ReprintRegion>,
    /// Statements and blocks are reindented for their new position.
    pub is_statement: bool,
}

/// The layout that a fragment or a template specifies at a boundary. The layout of the source takes precedence.
#[derive(Default)]
pub struct Spacing<'a> {
    /// The blanks at the boundary. After a line break, they align the continuation line beyond `indent_level`.
    pub blanks: &'a [u8],
    pub line_breaks: u8,
    /// The indentation level of the following token's line, relative to the region.
    pub indent_level: u16,
    pub between_statements: bool,
    pub in_directive: bool,
    pub before_directive: bool,
    pub after_directive: bool,
    pub comments: Vec<Comment<'a>>,
}

impl<'a> Spacing<'a> {
    /// Returns whether there are neither blanks nor line breaks.
    pub fn is_empty(&self) -> bool {
        self.blanks.is_empty() && self.line_breaks == 0
    }

    pub fn has_line_break(&self) -> bool {
        self.line_breaks > 0
    }

    /// Requests at least one line break, after which the line is indented by `indent_level` and `alignment`.
    pub fn break_line(&mut self, indent_level: u16, alignment: &'a [u8]) {
        self.line_breaks = self.line_breaks.max(1);
        self.indent_level = indent_level;
        self.blanks = alignment;
    }
}

/// A comment, or a directive line of a fragment, which is written in the same way.
#[derive(Clone, Copy)]
pub struct Comment<'a> {
    pub text: &'a [u8],
    pub kind: TriviaKind,
    pub starts_line: bool,
    pub ends_line: bool,
    pub in_first_column: bool,
    /// The text before the comment on its line, if the comment ends that line.
    pub line_prefix: &'a [u8],
}

impl<'a> Comment<'a> {
    pub fn new(tree: &'a Tree, Trivia { span, kind }: Trivia) -> Comment<'a> {
        let source = tree.source();
        let starts_line = starts_line(source, span.start);
        let ends_line = ends_line(source, span.end);
        let get_line_prefix = || &source[Span::new(find_line_start(source, span.start), span.start)];
        Comment {
            text: source[span].trim_ascii_end(),
            kind,
            starts_line,
            ends_line,
            in_first_column: starts_line && get_line_prefix().is_empty(),
            line_prefix: if ends_line { get_line_prefix() } else { &[] },
        }
    }
}
