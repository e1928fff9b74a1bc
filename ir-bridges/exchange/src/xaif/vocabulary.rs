//! What a language must say, beyond its scopes and its control flow, to be written as XAIF and read back.

use rwc_matcher::Document;
use rwc_matcher::term::{Kind, NodeId, Term, Terms, Tree};

use super::{Constant, Description};
use rwc_bridges::analysis::cfg::Control;
use rwc_bridges::analysis::scopes::Scoping;
use rwc_bridges::kinds::*;

pub trait Vocabulary: Scoping + Control {
    /// Besides the [shared](SHARED) ones. Of those with one name, the first is written unless an annotation says which.
    const OPERATIONS: &[Operation];
    /// What a file needs before it can call one of those.
    const LIBRARY: Option<&str> = None;
    /// Whether `a(i)` may be an array's element, and a name that nothing declares is a local variable.
    const NAMES_ARE_IMPLICIT: bool;
    /// The kind of parentheses, where they are nodes.
    const PARENTHESES: Option<Kind> = None;
    /// The kind of a subscript with a first index, a last and a stride.
    const SECTION: Option<Kind> = None;

    /// If the node is a routine with code, its name and its parameters.
    fn routine(tree: &Tree, node: NodeId) -> Option<(Option<NodeId>, Option<NodeId>)>;

    /// How many of a body's first statements only specify, so that no other statement may stand among them.
    fn specification_len(_document: &Document, _statements: &[NodeId]) -> usize {
        0
    }

    /// Whether the statement only ends a routine's code.
    fn is_frame(_tree: &Tree, _statement: NodeId) -> bool {
        false
    }

    /// Whether the statement, though XAIF cannot say it, passes no value on: it declares, or prints.
    fn is_harmless(tree: &Tree, statement: NodeId) -> bool;

    /// What one of the language's own kinds assigns.
    fn update(_tree: &Tree, _node: NodeId) -> Option<Update> {
        None
    }

    /// The variable, first value, last value and step of a loop that counts.
    fn counter(_tree: &Tree, _node: NodeId) -> Option<[NodeId; 4]> {
        None
    }

    fn constant<'a>(document: &Document<'a>, node: NodeId) -> Option<Constant<'a>>;

    /// The source text of a constant.
    fn literal(constant: &Constant) -> String;

    /// What a name stands for. It is the name in the first declaration, or else its first use.
    fn describe(document: &Document, name: NodeId) -> Description;

    /// The source text of the type that a new symbol has, from its type in XAIF and its size in bytes.
    fn type_text(of: &str, size: Option<u8>) -> Option<String>;

    /// The source text that declares a new variable.
    fn declaration(of: &str, name: &str, bounds: &[(i128, i128)]) -> Option<String>;

    /// An element of an array.
    fn element(terms: &mut Terms, array: Term, subscripts: &[Term]) -> Term;

    /// Declares `twin` with the type and the shape that `name` has. The error completes "it is …".
    fn twin(document: &mut Document, name: NodeId, twin: Term) -> Result<Term, &'static str>;
}

/// `target = value`, or with an operator `target = target OPERATOR value`. Without a value, that is 1.
pub struct Update {
    pub target: NodeId,
    pub operator: Option<Kind>,
    pub value: Option<NodeId>,
}

/// An `Intrinsic` or a `BooleanOperation`, and one way in which a language writes it.
#[derive(Clone, Copy)]
pub struct Operation {
    pub name: &'static str,
    pub arity: usize,
    pub form: Form,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Operator(Kind),
    Function(&'static str),
}

/// XAIF knows only the name.
impl PartialEq for Operation {
    fn eq(&self, other: &Operation) -> bool {
        self.name == other.name
    }
}

impl Operation {
    pub const fn operator(kind: Kind, arity: usize, name: &'static str) -> Operation {
        Operation { name, arity, form: Form::Operator(kind) }
    }

    pub const fn function(function: &'static str, arity: usize, name: &'static str) -> Operation {
        Operation { name, arity, form: Form::Function(function) }
    }

    pub(super) fn all<L: Vocabulary>() -> impl Iterator<Item = &'static Operation> {
        SHARED.iter().chain(L::OPERATIONS)
    }

    pub(super) fn of_operator<L: Vocabulary>(kind: Kind) -> Option<&'static Operation> {
        Operation::all::<L>().find(|operation| operation.form == Form::Operator(kind))
    }

    pub(super) fn of_function<L: Vocabulary>(function: &str) -> Option<&'static Operation> {
        L::OPERATIONS.iter().find(|operation| operation.function_name() == Some(function))
    }

    pub fn function_name(&self) -> Option<&'static str> {
        if let Form::Function(function) = self.form { Some(function) } else { None }
    }

    pub(super) fn is_boolean(&self) -> bool {
        self.name == "xor" || SHARED[FIRST_BOOLEAN..].contains(self)
    }
}

pub(super) const SUM: &Operation = &SHARED[0];
pub(super) const DIFFERENCE: &Operation = &SHARED[1];
pub(super) const PRODUCT: &Operation = &SHARED[2];
pub(super) const OPPOSITE: &Operation = &SHARED[4];
const FIRST_BOOLEAN: usize = 5;

const SHARED: &[Operation] = &[
    Operation::operator(ADD, 2, "add_scal_scal"),
    Operation::operator(SUBTRACT, 2, "sub_scal_scal"),
    Operation::operator(MULTIPLY, 2, "mul_scal_scal"),
    Operation::operator(DIVIDE, 2, "div_scal_scal"),
    Operation::operator(NEGATE, 1, "minus_scal"),
    Operation::operator(LESS, 2, "less_than"),
    Operation::operator(LESS_EQUAL, 2, "less_or_equal"),
    Operation::operator(GREATER, 2, "greater_than"),
    Operation::operator(GREATER_EQUAL, 2, "greater_or_equal"),
    Operation::operator(EQUAL, 2, "equal"),
    Operation::operator(NOT_EQUAL, 2, "not_equal"),
    Operation::operator(LOGICAL_AND, 2, "and"),
    Operation::operator(LOGICAL_OR, 2, "or"),
    Operation::operator(LOGICAL_NOT, 1, "not"),
];
