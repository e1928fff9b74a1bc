//! A source file as XAIF sees it. Each part knows the node that it comes from.

use std::borrow::Cow;

use rwc_matcher::term::{NodeId, Span};

use super::symbols::{ScopeId, SymbolId, Symbols};
use super::vocabulary::Operation;

/// What stands before a node's number in a `statement_id`. An id without it is that of a new statement.
pub const STATEMENT_PREFIX: &str = "rwc";

pub struct Program<'a> {
    pub(super) symbols: Symbols<'a>,
    /// In the order of the source.
    pub(super) routines: Vec<Routine<'a>>,
}

pub struct Routine<'a> {
    pub node: NodeId,
    pub symbol: SymbolId,
    pub scope: ScopeId,
    /// Each with its node. One without a name has no symbol.
    pub parameters: Vec<(NodeId, Option<SymbolId>)>,
    /// Each once, also those that markers call.
    pub callees: Vec<SymbolId>,
    pub flow: Flow<'a>,
}

/// A vertex's id is its index.
#[derive(Default)]
pub struct Flow<'a> {
    pub vertices: Vec<Vertex<'a>>,
    pub edges: Vec<Edge>,
    pub has_jumps: bool,
    /// The code that a tool cannot see or cannot change: markers, declarations, and parts of headers.
    pub hidden: Vec<NodeId>,
}

pub struct Vertex<'a> {
    pub sort: Sort,
    /// The text by which a reader knows it.
    pub caption: Span,
    pub content: Content<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Entry,
    Exit,
    BasicBlock,
    Branch,
    EndBranch,
    ForLoop,
    PreLoop,
    PostLoop,
    EndLoop,
    Goto,
    Label,
}

impl Sort {
    /// That of its element.
    pub fn name(self) -> &'static str {
        match self {
            Sort::Entry => "Entry",
            Sort::Exit => "Exit",
            Sort::BasicBlock => "BasicBlock",
            Sort::Branch => "Branch",
            Sort::EndBranch => "EndBranch",
            Sort::ForLoop => "ForLoop",
            Sort::PreLoop => "PreLoop",
            Sort::PostLoop => "PostLoop",
            Sort::EndLoop => "EndLoop",
            Sort::Goto => "Goto",
            Sort::Label => "Label",
        }
    }
}

pub enum Content<'a> {
    Nothing,
    Header(Box<Header<'a>>),
    Block(Block<'a>),
}

/// Of a branch or a loop. A part that XAIF cannot say is left out.
#[derive(Default, PartialEq)]
pub struct Header<'a> {
    pub initialization: Option<Assignment<'a>>,
    pub condition: Option<Expression<'a>>,
    pub update: Option<Assignment<'a>>,
}

impl<'a> Header<'a> {
    pub fn parts(&self) -> impl Iterator<Item = &Part<'a>> {
        let steps = self.initialization.iter().chain(&self.update);
        steps.flat_map(|step| step.target.iter().chain(&step.value)).chain(self.condition.iter().flatten())
    }
}

/// Siblings with no directive between them.
pub struct Block<'a> {
    pub scope: ScopeId,
    pub nodes: Vec<NodeId>,
    /// One for each node.
    pub actions: Vec<Action<'a>>,
    /// Its last node is a marker for a jump, or for a construct whose inside comes next.
    pub is_closed: bool,
    /// It lies under a pragma, which may make it run in several threads.
    pub is_annotated: bool,
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub source: u32,
    pub target: u32,
    /// It is taken when the source's condition has this value. True is 1.
    pub value: Option<i128>,
    /// The case for which it is taken.
    pub caption: Option<Span>,
}

#[derive(PartialEq)]
pub enum Action<'a> {
    Assign(Assignment<'a>),
    Call(Expression<'a>),
    Marker,
}

impl<'a> Action<'a> {
    pub fn parts(&self) -> impl Iterator<Item = &Part<'a>> {
        let (first, second): (&[Part], &[Part]) = match self {
            Action::Assign(Assignment { target, value }) => (target, value),
            Action::Call(call) => (call, &[]),
            Action::Marker => (&[], &[]),
        };
        first.iter().chain(second)
    }
}

#[derive(PartialEq)]
pub struct Assignment<'a> {
    pub target: Expression<'a>,
    pub value: Expression<'a>,
}

/// A tree in pre-order, so that to compare or to drop a deep one takes no recursion.
pub type Expression<'a> = Vec<Part<'a>>;

#[derive(Clone)]
pub struct Part<'a> {
    pub head: Head<'a>,
    pub operands: usize,
    /// It stands in parentheses that fix the order of evaluation.
    pub is_enclosed: bool,
}

impl<'a> Part<'a> {
    /// The annotation that says [`Part::is_enclosed`].
    pub const ENCLOSED: &'static str = "enclosed";

    pub fn new(head: Head<'a>, operands: usize) -> Part<'a> {
        Part { head, operands, is_enclosed: false }
    }
}

/// A tool may drop annotations, and has changed nothing by that.
impl PartialEq for Part<'_> {
    fn eq(&self, other: &Part) -> bool {
        self.head == other.head && self.operands == other.operands
    }
}

#[derive(Clone, PartialEq)]
pub enum Head<'a> {
    /// Its operands are subscripts.
    Variable(SymbolId),
    Derivative(SymbolId),
    /// A subscript with three operands: first, last and stride.
    Section,
    /// An operand of a section that is left out.
    Absent,
    Constant(Constant<'a>),
    Operation(&'static Operation),
    Call(SymbolId),
}

#[derive(Clone)]
pub struct Constant<'a> {
    /// One of XAIF's types of constants.
    pub of: &'static str,
    /// A number in decimal, or what stands between a string's quotes.
    pub value: Cow<'a, str>,
    /// Says what the value does not: a precision, a suffix or a kind.
    pub front_end_type: Cow<'a, str>,
}

impl<'a> Constant<'a> {
    pub fn plain(of: &'static str, value: impl Into<Cow<'a, str>>) -> Constant<'a> {
        Constant { of, value: value.into(), front_end_type: "".into() }
    }
}

/// A tool may write a number in its own way, and has changed nothing by that.
impl PartialEq for Constant<'_> {
    fn eq(&self, other: &Constant) -> bool {
        let is_same_number =
            || self.of == "real" && self.value.parse::<f64>().is_ok_and(|own| other.value.parse() == Ok(own));
        (self.of, &self.front_end_type) == (other.of, &other.front_end_type)
            && (self.value == other.value || is_same_number())
    }
}

impl Program<'_> {
    /// The index of the routine that each symbol names, if the file defines it.
    pub(super) fn definitions(&self) -> Vec<Option<usize>> {
        let mut definitions = vec![None; self.symbols.all.len()];
        for (index, routine) in self.routines.iter().enumerate() {
            definitions[routine.symbol.0] = Some(index);
        }
        // A routine that is declared again in its caller is still the file's.
        let parameters = self.routines.iter().flat_map(|routine| &routine.parameters).filter_map(|&(_, symbol)| symbol);
        let parameters: rustc_hash::FxHashSet<_> = parameters.collect();
        for &callee in
            self.routines.iter().flat_map(|routine| &routine.callees).filter(|callee| !parameters.contains(callee))
        {
            let namesake = self.symbols.in_scope(Symbols::FILE, &self.symbols[callee].name);
            definitions[callee.0] = definitions[callee.0].or_else(|| definitions[namesake?.0]);
        }
        definitions
    }
}
