//! Builds the flow graph of a routine, for any language that says what its own kinds do.
//!
//! Where the code leaves a choice open, the graph has every path: both outcomes of a condition that is no literal, each
//! arm of an `#if`, and each place to which unparsed code could jump.

mod builder;
mod path_graph;
mod state;

use std::cell::RefCell;
use std::rc::Rc;

pub use builder::{CfgBuilder, JoinKind};
use rwc_matcher::flow::FlowGraph;
use rwc_matcher::term::{Category, Kind, NodeId, Tree, Trivia};
use rwc_matcher::{Analysis, Document};
use smallvec::{SmallVec, smallvec};
pub use state::{BuilderState, JumpDestination, PendingEdges};

use crate::kinds::{BREAK, CASE, CONTINUE, DEFAULT, GOTO, RETURN, ROUTINE, SWITCH, WHILE_LOOP};

/// What a language's own kinds mean for control flow.
pub trait Control: 'static {
    /// Whether the right operand of a logical operator is skipped when the left one decides.
    const SHORT_CIRCUITS: bool;
    /// Whether one case of a `switch` runs on into the next.
    const FALLS_THROUGH: bool;
    /// Whether a `break` without a name leaves a `switch`, and not only a loop.
    const BREAKS_SWITCH: bool;

    /// Whether nodes of this kind have a flow of their own, as a `routine` has.
    fn enclosure(kind: Kind) -> Option<Enclosure>;

    /// `None` leaves it to the shared kinds.
    fn construct(tree: &Tree, node: NodeId) -> Option<Construct>;

    /// Adds the ways in which a node may leave its step. False if the step never runs on to the next.
    fn jumps(_document: &Document, _node: NodeId, _jumps: &mut Vec<Jump>) -> bool {
        true
    }

    /// The name of the label whose address `node` takes.
    fn get_addressed_label(_tree: &Tree, _node: NodeId) -> Option<&[u8]> {
        None
    }

    /// Whether a statement is compiled only under some option, without an `#if` around it.
    fn is_optional(_tree: &Tree, _statement: NodeId) -> bool {
        false
    }

    /// The name by which a `break` or a `continue` may call a construct.
    fn construct_name(_tree: &Tree, _node: NodeId) -> Option<Vec<u8>> {
        None
    }

    /// Whether a token, as a condition, is always true or always false.
    fn truth(_tree: &Tree, _token: NodeId) -> Option<bool> {
        None
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Enclosure {
    /// Its last child is its body.
    Routine,
    /// Its body, the children from this index on, runs as a part of code that is not known.
    Macro(usize),
}

pub enum Construct {
    Loop(Loop),
    /// Like a `branch`.
    Branch,
    /// Its children are one step, but for the last, a body that runs once.
    Wrapper,
    /// Like a wrapper, but its body may not run.
    Masked,
    /// Like a wrapper, but it runs one of the cases in its body.
    Switch,
    Case,
    Default,
    /// Another place at which the routine may start.
    Entry,
}

/// The parts of a loop besides its body, each of which may be `none`.
pub struct Loop {
    /// One step before the first round.
    pub start: SmallVec<[NodeId; 4]>,
    pub test: Test,
    pub body: NodeId,
    /// The step between two rounds.
    pub advance: Option<NodeId>,
}

pub enum Test {
    /// A condition before each round. Without one, only a jump ends the loop.
    Before(Option<NodeId>),
    After(NodeId),
    /// A step before each round, which may end the loop: that of the loop's variable.
    Counter(NodeId),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Jump {
    To(Vec<u8>),
    ToAnyLabel,
    Break(Option<Vec<u8>>),
    Continue(Option<Vec<u8>>),
    Return,
}

/// The graph of the innermost routine that holds `node`, or is `node`.
pub fn graph<L: Control>(document: &Document, node: NodeId) -> Option<Rc<FlowGraph>> {
    let (tree, graphs) = (document.tree(), document.analysis::<Graphs>());
    let mut open = graphs.0.borrow_mut();
    while open.pop_if(|graph| !tree.contains(graph.routine(), node)).is_some() {}
    for outer in std::iter::once(node).chain(tree.ancestors(node)) {
        let sort = enclosure::<L>(tree.kind(outer));
        // A node that the latest graph knows ends the climb, which would be long in a chain of `else if`.
        let is_known = |graph: &Rc<FlowGraph>| match sort {
            Some(_) => graph.routine() == outer,
            None => graph.step_of(outer).or_else(|| graph.heading(outer)).is_some(),
        };
        match sort {
            _ if open.last().is_some_and(is_known) => return open.last().cloned(),
            Some(sort) => {
                open.push(Rc::new(FlowGraph::new(outer, path_graph::build_layout::<L>(document, outer, sort))));
                return open.last().cloned();
            }
            None => {}
        }
    }
    None
}

pub fn enclosure<L: Control>(kind: Kind) -> Option<Enclosure> {
    if kind == ROUTINE { Some(Enclosure::Routine) } else { L::enclosure(kind) }
}

/// What a statement of a shared kind, or of one of the language's own, means for control flow.
pub fn construct<L: Control>(document: &Document, node: NodeId) -> Option<Construct> {
    L::construct(document.tree(), node).or_else(|| shared_construct(document, node))
}

/// Adds the ways in which `node` may leave its step. Returns false if the step never runs on to the next.
pub fn collect_jumps<L: Control>(document: &Document, node: NodeId, jumps: &mut Vec<Jump>) -> bool {
    let tree = document.tree();
    let find_name = || {
        let operand = Some(NodeId(node.0 - 1)).filter(|&operand| tree.kind(operand) != Kind::NONE)?;
        Some(tree.text(operand).to_vec())
    };
    jumps.push(match tree.kind(node) {
        GOTO => find_name().map_or(Jump::ToAnyLabel, Jump::To),
        BREAK => Jump::Break(find_name()),
        CONTINUE => Jump::Continue(find_name()),
        RETURN => Jump::Return,
        _ => return L::jumps(document, node, jumps),
    });
    false
}

fn shared_construct(document: &Document, node: NodeId) -> Option<Construct> {
    let (tree, signature) = (document.tree(), document.terms.signature());
    let is_statement = |node| signature.category(tree.kind(node)) == Category::Statement;
    let last = tree.children_reversed(node).next();
    Some(match tree.kind(node) {
        WHILE_LOOP => {
            let test = Test::Before(WHILE_LOOP::get_condition(tree, node));
            Construct::Loop(Loop { start: smallvec![], test, body: last?, advance: None })
        }
        SWITCH => Construct::Switch,
        CASE => Construct::Case,
        DEFAULT => Construct::Default,
        // Such as a pragma with the code that it is about.
        _ if is_statement(node) && is_statement(last?) => Construct::Wrapper,
        _ => return None,
    })
}

/// Whether a directive that starts another arm is an `#else`, and no `#elif`.
fn is_last_arm(tree: &Tree, directive: &Trivia) -> bool {
    tree.source()[directive.span].iter().filter(|byte| byte.is_ascii_alphabetic()).nth(2) == Some(&b's')
}

/// Those of the routines around the node that was last asked about, the innermost last.
struct Graphs(RefCell<Vec<Rc<FlowGraph>>>);

impl Analysis for Graphs {
    fn compute(_: &Document) -> Graphs {
        Graphs(RefCell::default())
    }
}
