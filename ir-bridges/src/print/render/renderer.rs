//! The state of rendering, and the operations that append tokens. The sibling modules add the tree traversal.

use std::borrow::Cow;

use rwc_matcher::diagnostics::UnprintableTerm;
use rwc_matcher::term::{Category, Kind, NodeId};

use super::output_token::{Content, OutputToken, RenderedTokens, SentinelSource, Spacing, Token};
use super::preserved_style::PreservedStyle;
use crate::print::apply::EditedTree;

/// The surroundings of the text that is rendered.
#[derive(Clone, Copy)]
pub struct RenderContext {
    /// The source node at which names and macros are resolved.
    pub node: NodeId,
    /// Whether each statement gets its own line.
    pub is_multiline: bool,
    pub in_directive: bool,
}

pub struct Renderer<'r, 'a> {
    pub edited: &'r EditedTree<'r, 'a>,
    pub context: RenderContext,
    pub style: PreservedStyle,
    pub tokens: Vec<OutputToken<'a>>,
    /// The spacing that has accumulated since the last token.
    pub spacing: Spacing<'a>,
    pub statement_depth: u32,
    pub error: Option<UnprintableTerm>,
    /// The indentation level of the last token's line.
    pub indent_level: u16,
    /// The value of [`OutputToken::sentinel_source`] for the statement that is being rendered.
    pub sentinel_source: Option<SentinelSource>,
}

impl<'r, 'a> Renderer<'r, 'a> {
    pub fn new(edited: &'r EditedTree<'r, 'a>, context: RenderContext) -> Renderer<'r, 'a> {
        Renderer {
            edited,
            context,
            style: PreservedStyle::default(),
            tokens: Vec::new(),
            spacing: Spacing::default(),
            statement_depth: 0,
            error: None,
            indent_level: 0,
            sentinel_source: None,
        }
    }

    pub fn finish(self) -> RenderedTokens<'a> {
        RenderedTokens { tokens: self.tokens, end_spacing: self.spacing, error: self.error }
    }

    /// Appends a token of a node of kind `owner`.
    pub fn push_token(&mut self, text: impl Into<Cow<'a, [u8]>>, owner: Kind) {
        let signature = self.edited.terms().signature();
        let is_owned = signature.is_token(owner) || signature.category(owner) == Category::Expression;
        let owner = if is_owned { owner } else { Kind::NONE };
        self.push_content(Content::Token(Token { text: text.into(), owner }));
    }

    pub fn push_punctuation(&mut self, text: &'static [u8]) {
        self.push_token(text, Kind::NONE);
    }

    pub fn push_content(&mut self, content: Content<'a>) {
        self.indent_level = self.get_next_indent_level();
        let mut spacing = std::mem::take(&mut self.spacing);
        spacing.in_directive = self.context.in_directive && !spacing.before_directive;
        spacing.indent_level = self.indent_level;
        self.tokens.push(OutputToken {
            spacing,
            content,
            depth: self.statement_depth,
            sentinel_source: self.sentinel_source,
        });
    }

    /// Requests a line break, or a blank if the surrounding code is on one line.
    pub fn push_soft_break(&mut self, indent_level: u16) {
        if self.context.is_multiline || self.spacing.has_line_break() {
            self.spacing.break_line(indent_level, b"");
        } else {
            self.spacing.blanks = b" ";
        }
    }

    /// Returns the indentation level of the line that will contain the next token.
    pub fn get_next_indent_level(&self) -> u16 {
        if self.spacing.has_line_break() { self.spacing.indent_level } else { self.indent_level }
    }

    pub fn remove_terminator(&mut self) {
        self.tokens.pop_if(|token| token.get_text() == Some(b";"));
    }
}
