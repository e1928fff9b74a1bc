//! The interface between the printer and a language.

use std::borrow::Cow;

use rwc_matcher::Document;
use rwc_matcher::bridge::{Semantics, Syntax};
use rwc_matcher::diagnostics::{UnsupportedEnsure, Violation};
use rwc_matcher::edit::{Edit, Patch};
use rwc_matcher::term::{Kind, MacroRole, NodeId, Term, Terms, Tree, TreeBuilder};
use rwc_matcher::text::{detect_indentation_step, get_indentation};

use super::apply::{EditedTree, find_top_level_item};
use super::emit::MappedOutput;
use super::position::Position;
use super::precedence::{Precedence, TermPrecedence};
use super::spelling::{JoinPolicy, Spelling};

/// Describes how a language is printed. Only `template` and `token_len` are required.
///
/// A `location` parameter is the nearest source node, at which names and macros are resolved.
pub trait Notation: Syntax + Semantics {
    // Tokens

    /// Returns the length of the first token of `text`, which is at least 1.
    fn token_len(&self, text: &[u8]) -> usize;

    /// Returns whether the token `last` would merge with the start of `next`.
    fn needs_blank_between(&self, last: &[u8], next: &[u8]) -> bool {
        const MAX_LOOKAHEAD: usize = 3;
        self.token_len(&[last, &next[..next.len().min(MAX_LOOKAHEAD)]].concat()) > last.len()
    }

    /// Returns whether any token that replaces the start of `node` must be separated from the preceding text.
    fn needs_blank_before(&self, _document: &Document, _node: NodeId) -> bool {
        false
    }

    /// Returns a text that is the same for all spellings of the keyword or operator `token`.
    fn canonicalize_token<'t>(&self, token: &'t [u8]) -> Cow<'t, [u8]> {
        Cow::Borrowed(token)
    }

    /// Returns the spelling that `document` uses for `token`, which a rule adds to a node of kind `owner`.
    fn adapt_token<'t>(&self, _document: &Document, _owner: Kind, token: &'t [u8]) -> Cow<'t, [u8]> {
        Cow::Borrowed(token)
    }

    // Nodes

    /// If `term` is parsed as it is only because a macro has a role, returns the name of that macro and the role.
    fn find_required_macro_role<'t>(&self, _terms: &'t Terms, _term: Term) -> Option<(&'t [u8], MacroRole)> {
        None
    }

    /// Returns the template for a node of `kind` that has no model.
    ///
    /// `$0` to `$9` are the fixed children, and `$*` is the variadic children. Text in `$(…$)` is omitted if all
    /// children in it are absent. A line break is followed by one tab for each level of indentation.
    fn template(&self, kind: Kind) -> Option<&'static str>;

    /// Returns the template for `term`, which can depend on its children or its keyword.
    fn select_template(&self, terms: &Terms, term: Term) -> Option<&'static str> {
        self.template(terms.kind(term))
    }

    /// Returns the template of the text between two variadic children of `kind`. It is not used for statements.
    fn separator(&self, _kind: Kind) -> &'static str {
        ", "
    }

    /// Whether a node of this kind is a name with qualifiers, whose last child is the unqualified name.
    fn is_qualified_name(&self, _kind: Kind) -> bool {
        false
    }

    /// Whether a node of this kind is the name of a template, followed by its arguments.
    fn is_template_id(&self, _kind: Kind) -> bool {
        false
    }

    /// Spells a non-empty prefix of the siblings `terms`, if neither a model nor a template can describe it.
    fn spell_terms(&self, _document: &Document, _terms: &[Term], _join_policy: JoinPolicy) -> Option<Spelling> {
        None
    }

    /// Returns the printable form of the new or changed `term`. Its children have already been repaired.
    fn repair_term(&self, _edited: &mut EditedTree, _location: NodeId, term: Term) -> Term {
        term
    }

    /// Returns whether the text of `new` can replace the text of `old`. Otherwise, their parent is reprinted.
    fn can_replace_in_place(&self, _document: &Document, _position: Position, _old: NodeId, _new: Term) -> bool {
        true
    }

    /// Returns whether the source `statement` lacks a `;` that it would need at another position.
    fn lacks_terminator(&self, _document: &Document, _statement: NodeId) -> bool {
        false
    }

    /// Returns whether a statement at `position` is printed without its `;`.
    fn omits_terminator(&self, _document: &Document, _position: Position) -> bool {
        false
    }

    // Precedence

    fn get_precedence(&self, _document: &Document, _location: NodeId, _term: Term) -> TermPrecedence {
        Precedence::TIGHTEST.into()
    }

    /// Returns the lowest precedence that `child` can have at `position` without parentheses.
    fn get_required_precedence(
        &self,
        _document: &Document,
        _location: NodeId,
        _position: Position,
        _child: Term,
    ) -> Precedence {
        Precedence::LOOSEST
    }

    // Directives

    /// Returns whether `term` is a directive, which shares its lines with no other code.
    fn is_directive(&self, _document: &Document, _term: Term) -> bool {
        false
    }

    fn get_pragma_style(&self, _document: &Document, _location: NodeId, _pragma: Term) -> PragmaStyle {
        PragmaStyle::Directive
    }

    /// Returns a form of `comment` that is valid inside a directive, or `None` if it is valid already.
    fn convert_comment_for_directive(&self, _comment: &[u8]) -> Option<Vec<u8>> {
        None
    }

    /// Returns whether the `margin` of a fragment's line is significant, and must be printed before the line's code.
    fn is_sentinel(&self, _margin: &[u8]) -> bool {
        false
    }

    // Lines

    /// Returns whether line endings terminate statements.
    fn is_line_oriented(&self) -> bool {
        false
    }

    /// Returns the text around a new line ending, for a next line whose code has `indentation`.
    fn get_line_break<'t>(&self, _document: &Document, _context: BreakContext, indentation: &'t [u8]) -> LineBreak<'t> {
        LineBreak { before: b"", after: Cow::Borrowed(indentation) }
    }

    /// Returns the blanks that align new code with the code of `line`.
    fn get_indentation<'t>(&self, _tree: &Tree, line: &'t [u8]) -> Cow<'t, [u8]> {
        Cow::Borrowed(get_indentation(line))
    }

    /// Returns one level of the indentation of `tree`.
    fn detect_indentation_step(&self, tree: &Tree) -> &'static [u8] {
        detect_indentation_step(tree.source())
    }

    /// Returns the patches that wrap the lines of `output` and restore their margins, for a line-oriented language.
    fn postprocess_lines(&self, _document: &Document, _output: &MappedOutput) -> Vec<Patch> {
        Vec::new()
    }

    // Files

    /// Parses `text`, the source of `old` with `patches` applied, if that is possible without parsing all of it.
    fn parse_incrementally(&self, _old: &Tree, _patches: &[Patch], _text: &[u8]) -> Option<TreeBuilder> {
        None
    }

    /// Returns the patches for `edit`, if it is an edit of the whole file that changes none of its terms.
    fn compute_whole_file_patches(&self, _document: &Document, _edit: &Edit) -> Option<Vec<Patch>> {
        None
    }

    /// Returns `node` or the ancestor next to which a new routine can be defined.
    fn find_definition_anchor(&self, tree: &Tree, node: NodeId) -> NodeId {
        find_top_level_item(tree, node)
    }

    /// Returns the insertions that `ensure FRAGMENT` requires for the rewrites at the sorted `locations`.
    fn ensure_fragment(
        &self,
        _document: &Document,
        _fragment: &Tree,
        _locations: &[NodeId],
    ) -> Result<Vec<Patch>, Violation> {
        Err(Violation::UnsupportedEnsure { cause: UnsupportedEnsure::Language { language: self.name() } })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PragmaStyle {
    /// `#pragma …`
    Directive,
    /// `_Pragma("…")`
    Operator,
    /// `!$…`, with an `end` directive after a block.
    Sentinel,
}

/// The constructs that continue after a line break.
#[derive(Clone, Copy, Debug, Default)]
pub struct BreakContext {
    pub in_statement: bool,
    pub in_directive: bool,
}

/// The text before and after a line ending.
pub struct LineBreak<'t> {
    pub before: &'static [u8],
    pub after: Cow<'t, [u8]>,
}
