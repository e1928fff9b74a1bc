//! The control flow of one routine, as plain data: bridges build it, and `reaches` and `reached_from` walk it.
//!
//! Each node of the routine's simple statements and conditions belongs to exactly one step. Blocks and the other
//! compound statements belong to none.

mod shortcuts;
#[cfg(test)]
mod tests;
mod walk;

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::FxHashMap;
use shortcuts::Shortcuts;
pub(crate) use walk::{Arrival, Walk};

use crate::ensure_sufficient_stack;
use crate::ir::Direction;
use crate::syntax::term::{Kind, NodeId, Tree};

/// The index of a place in a [`FlowGraph`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point(pub u32);

impl Point {
    /// Where the routine starts.
    pub const FIRST: Point = Point(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What happens at a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// Nothing: paths meet or part.
    Junction,
    /// A simple statement, a condition, or an operand that may be skipped.
    Step(NodeId),
    Entry,
    Exit,
    /// The condition has turned out so.
    Outcome(NodeId, bool),
    /// This unparsed code may or may not jump here.
    UnknownJump(NodeId),
    /// The code around a macro's body, which may be anything.
    Elsewhere,
}

/// What a bridge says about a routine. Points should be numbered in source order, which keeps searches short.
#[derive(Debug, Default)]
pub struct Layout {
    pub roles: Vec<Role>,
    pub edges: Vec<(Point, Point)>,
    /// The first node of the routine.
    pub first_node: u32,
    /// For each node from that on, the step to which it belongs.
    pub owners: Vec<Option<Point>>,
    /// For a statement, or an expression of several steps: its points up to its first body. The first is before it.
    pub heads: FxHashMap<NodeId, Range<u32>>,
}

#[derive(Debug)]
pub struct FlowGraph {
    routine: NodeId,
    layout: Layout,
    successors: Adjacency,
    predecessors: Adjacency,
    /// No edge leads to a lower rank.
    ranks: Vec<u32>,
    /// The points that are neither steps nor junctions, sorted by the node that they are about.
    events: Vec<Point>,
    shortcuts: OnceCell<Shortcuts>,
}

impl FlowGraph {
    pub fn new(routine: NodeId, layout: Layout) -> FlowGraph {
        let (count, edges) = (layout.roles.len(), &layout.edges);
        let is_event = |point: &Point| !matches!(layout.roles[point.index()], Role::Junction | Role::Step(_));
        let mut events: Vec<_> = (0..count as u32).map(Point).filter(is_event).collect();
        events.sort_by_key(|point| layout.roles[point.index()].condition());
        FlowGraph {
            routine,
            successors: Adjacency::new(count, edges.iter().copied()),
            predecessors: Adjacency::new(count, edges.iter().map(|&(from, to)| (to, from))),
            ranks: ranks(count, edges),
            events,
            shortcuts: OnceCell::new(),
            layout,
        }
    }

    pub fn routine(&self) -> NodeId {
        self.routine
    }

    pub fn points(&self) -> impl ExactSizeIterator<Item = Point> + use<> {
        (0..self.layout.roles.len() as u32).map(Point)
    }

    /// Where the routine ends: its last point, which leads nowhere.
    pub fn exit(&self) -> Point {
        Point(self.layout.roles.len() as u32 - 1)
    }

    pub fn role(&self, point: Point) -> Role {
        self.layout.roles[point.index()]
    }

    pub fn neighbours(&self, point: Point, direction: Direction) -> &[Point] {
        match direction {
            Direction::Forward => self.successors.of(point),
            Direction::Backward => self.predecessors.of(point),
        }
    }

    /// The step to which a node belongs.
    pub fn step_of(&self, node: NodeId) -> Option<Point> {
        *self.layout.owners.get(node.0.checked_sub(self.layout.first_node)? as usize)?
    }

    /// The first step of a control statement, if that comes before its body.
    pub fn heading(&self, statement: NodeId) -> Option<Point> {
        self.layout.heads.get(&statement)?.clone().map(Point).find(|&point| matches!(self.role(point), Role::Step(_)))
    }

    /// The points at which paths from `node` start, or at which paths to it end. In order.
    pub fn here(&self, tree: &Tree, node: NodeId, direction: Direction) -> Vec<Point> {
        let own = |node| match self.layout.heads.get(&node) {
            Some(head) => {
                let is_step = |point: &Point| matches!(self.role(*point), Role::Step(_));
                let is_compound = self.step_of(node).is_none();
                let mut points = Vec::from_iter(is_compound.then_some(Point(head.start)));
                if !is_compound || direction == Direction::Forward {
                    points.extend(head.clone().map(Point).filter(is_step));
                }
                // A pragma counts as a part of the heading of its control statement.
                if direction == Direction::Forward
                    && tree.kind(node) == Kind::ANNOTATED
                    && let Some(code) = tree.children_reversed(node).next()
                    && self.step_of(code).is_none()
                    && self.layout.heads.contains_key(&code)
                {
                    points.extend(ensure_sufficient_stack(|| self.here(tree, code, direction)));
                }
                Some(points)
            }
            None => self.step_of(node).map(|step| vec![step]),
        };
        std::iter::once(node).chain(tree.ancestors(node)).find_map(own).unwrap_or_default()
    }

    /// The outcomes of a condition or, for `None`, the other points that are neither steps nor junctions.
    pub(crate) fn events(&self, condition: Option<NodeId>) -> impl Iterator<Item = Point> {
        let of = |point: &Point| self.role(*point).condition();
        let first = self.events.partition_point(|point| of(point) < condition);
        self.events[first..].iter().copied().take_while(move |point| of(point) == condition)
    }

    /// Never falls along a path in this direction.
    pub(crate) fn progress(&self, point: Point, direction: Direction) -> u32 {
        match direction {
            Direction::Forward => self.ranks[point.index()],
            Direction::Backward => u32::MAX - self.ranks[point.index()],
        }
    }
}

impl Role {
    fn condition(self) -> Option<NodeId> {
        if let Role::Outcome(condition, _) = self { Some(condition) } else { None }
    }
}

#[derive(Debug)]
struct Adjacency {
    starts: Vec<u32>,
    neighbours: Vec<Point>,
}

impl Adjacency {
    fn new(count: usize, edges: impl DoubleEndedIterator<Item = (Point, Point)> + Clone) -> Adjacency {
        let mut starts = vec![0; count + 1];
        edges.clone().for_each(|(from, _)| starts[from.index()] += 1);
        (1..=count).for_each(|index| starts[index] += starts[index - 1]);
        let mut neighbours = vec![Point::FIRST; starts[count] as usize];
        for (from, to) in edges.rev() {
            starts[from.index()] -= 1;
            neighbours[starts[from.index()] as usize] = to;
        }
        Adjacency { starts, neighbours }
    }

    fn of(&self, point: Point) -> &[Point] {
        &self.neighbours[self.starts[point.index()] as usize..self.starts[point.index() + 1] as usize]
    }
}

/// A point's own number, except that all points which backward edges span share the lowest.
fn ranks(count: usize, edges: &[(Point, Point)]) -> Vec<u32> {
    let mut ranks: Vec<u32> = (0..count as u32).collect();
    for &(from, to) in edges {
        ranks[from.index()] = ranks[from.index()].min(to.0);
    }
    (1..count).rev().for_each(|index| ranks[index - 1] = ranks[index - 1].min(ranks[index]));
    (0..count).for_each(|index| ranks[index] = ranks[ranks[index] as usize]);
    ranks
}
