//! What the preprocessor must know about the language whose text contains the directives.

use std::hash::{Hash, Hasher};

use rwc_matcher::term::{Kind, Model, NodeId, Span, Term, Terms, Tree};

use super::evaluation_count::EvaluationCount;
use crate::print::{Position, Precedence};

/// The methods describe code as it is written. The preprocessor adds the effects of macros.
pub trait HostLanguage: Sync {
    /// Languages with different names share no cached header.
    fn get_name(&self) -> &'static str;

    /// Whether the C compiler's include directories and predefined macros apply. If not, `#include <name>` is searched
    /// as `#include "name"` is.
    fn has_system_headers(&self) -> bool;

    /// Whether the canonical text of a name may differ from its spelling. Macro names are always case-sensitive.
    fn has_case_insensitive_names(&self) -> bool;

    /// The spans of all directives in `text`, each from its `#` to the end of its last line.
    fn find_directives(&self, text: &[u8]) -> Vec<Span>;

    /// The include lines in `text` that are no directives: the span of each, and that of its file name.
    fn find_include_statements(&self, _text: &[u8]) -> Vec<(Span, Span)> {
        Vec::new()
    }

    /// Whether the standard defines `name`, so that a system macro of that name need not be expanded.
    fn is_standard_name(&self, _name: &[u8]) -> bool {
        false
    }

    /// Parses one `#define` directive into a tree whose first item is a `macro_definition`.
    fn parse_definition(&self, directive: &[u8]) -> Option<Tree>;

    /// The precedence of a node of this kind, on the scale of [`ARGUMENT_PRECEDENCE`](super::macros::ARGUMENT_PRECEDENCE).
    fn get_precedence(&self, kind: Kind) -> Precedence;

    fn get_operand_usage(&self, terms: &Terms, position: Position) -> OperandUsage;

    /// Whether a node of this kind can be assigned to.
    fn is_lvalue(&self, kind: Kind) -> bool;

    /// Whether the text of a statement of this kind ends with its last child, as that of a C `while` loop does.
    fn ends_in_last_child(&self, kind: Kind) -> bool;

    /// Whether a macro with this `body` cannot be used where the grammar allows only one statement.
    fn is_multiple_statements(&self, terms: &Terms, body: Term) -> bool;

    /// The role of the identifier `parameter` in the body of a parsed definition.
    fn get_parameter_role(&self, definition: &Tree, parameter: NodeId) -> ParameterRole;

    /// Whether a literal in `definition` contains `parameter`, and the preprocessor substitutes it there.
    fn substitutes_in_literal(&self, _definition: &Tree, _parameter: &[u8]) -> bool {
        false
    }

    /// If `statement` consists of a macro and the body that follows it, returns the use of that macro.
    fn find_heading_macro(&self, _terms: &Terms, _statement: Term) -> Option<Term> {
        None
    }

    /// If `callee` is built in and takes the name of a member, as `offsetof` does, the index of that argument.
    fn find_member_argument(&self, _callee: &[u8]) -> Option<usize> {
        None
    }
}

/// What a node does with one of its children, or a macro with one of its arguments.
#[derive(Clone, Copy)]
pub struct OperandUsage {
    /// An operand with a lower precedence needs parentheses.
    pub required_precedence: Precedence,
    /// Whether the operand is outside all brackets of its user, so that the operators around the user can split it.
    pub is_exposed: bool,
    /// Whether the operand is assigned to, or has its address taken.
    pub requires_lvalue: bool,
    pub evaluation_count: EvaluationCount,
    pub statement_context: StatementContext,
}

/// What directly encloses an operand that consists of statements. The later variants are the more restrictive ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum StatementContext {
    /// A block, which accepts any number of statements.
    Block,
    /// Whatever encloses the operand's user.
    Inherited,
    /// A control statement, which accepts exactly one statement.
    SingleStatement,
}

/// What one occurrence of a parameter in a macro's body does with the argument.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ParameterRole {
    Code,
    /// The argument is joined with another token.
    Pasted,
    Stringified,
    MemberName,
}

impl dyn HostLanguage {
    /// The text that the preprocessor sees for the identifier `name`.
    pub fn get_spelling<'t>(&self, tree: &'t Tree, name: NodeId) -> &'t [u8] {
        if self.has_case_insensitive_names() { &tree.source()[tree.span(name)] } else { tree.text(name) }
    }

    /// The text that the preprocessor will see once `term` is printed. Returns `None` unless `term` is an identifier.
    pub fn get_term_spelling<'t>(&self, terms: &'t Terms, term: Term) -> Option<&'t [u8]> {
        if terms.kind(term) != Kind::ATOM {
            return None;
        }
        if !self.has_case_insensitive_names() {
            return terms.text(term);
        }
        match terms.model(term) {
            Model::Source(node) => Some(self.get_spelling(terms.tree(), node)),
            Model::Fragment(model) => Some(self.get_spelling(&model.tree, model.node)),
            Model::Plain => terms.spelling(term).or(terms.text(term)),
        }
    }
}

impl PartialEq for dyn HostLanguage {
    fn eq(&self, other: &Self) -> bool {
        self.get_name() == other.get_name()
    }
}

impl Eq for dyn HostLanguage {}

impl Hash for dyn HostLanguage {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.get_name().hash(state);
    }
}
