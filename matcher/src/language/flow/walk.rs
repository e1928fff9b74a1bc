//! Visits what can be reached from some points: first along certain paths, nearest first, then along doubtful ones.

use std::collections::VecDeque;

use super::shortcuts::{Leap, Shortcuts};
use super::{FlowGraph, Point, Role};
use crate::ir::Direction;
use crate::syntax::term::NodeId;

/// In a routine of so many points, shortcuts pay.
const LONG: usize = if cfg!(test) { 4 } else { 1024 };

/// The points that a path may end at but not pass, in order. With a node, only that unparsed code could make it one.
pub type Obstacles = [(Point, Option<NodeId>)];

/// The end of a path of at least one edge.
#[derive(Clone, Copy)]
pub struct Arrival {
    pub point: Point,
    pub origin: Point,
    /// Unparsed code on whose meaning the path depends.
    pub doubt: Option<NodeId>,
}

pub struct Walk<'w> {
    graph: &'w FlowGraph,
    direction: Direction,
    obstacles: &'w Obstacles,
    stops: &'w [Point],
    /// No point with more [progress](FlowGraph::progress) is of interest.
    horizon: u32,
    seen: Vec<u64>,
    arrivals: VecDeque<Arrival>,
    /// Where to go on from when no certain path is left.
    doubtful: Vec<Arrival>,
}

impl<'w> Walk<'w> {
    /// Arrives at every point that can be reached.
    pub fn everywhere(
        graph: &'w FlowGraph,
        direction: Direction,
        origins: impl IntoIterator<Item = Point>,
        obstacles: &'w Obstacles,
    ) -> Walk<'w> {
        Walk::towards(graph, direction, origins, obstacles, &[], u32::MAX)
    }

    /// May leave out the points that are no `stops`, if there are any. They are in order, and include the obstacles.
    pub fn towards(
        graph: &'w FlowGraph,
        direction: Direction,
        origins: impl IntoIterator<Item = Point>,
        obstacles: &'w Obstacles,
        stops: &'w [Point],
        horizon: u32,
    ) -> Walk<'w> {
        let (seen, arrivals) = (vec![0; graph.points().len().div_ceil(64)], VecDeque::new());
        let mut walk = Walk { graph, direction, obstacles, stops, horizon, seen, arrivals, doubtful: Vec::new() };
        origins.into_iter().for_each(|origin| walk.leave(Arrival { point: origin, origin, doubt: None }));
        walk
    }

    fn leave(&mut self, from: Arrival) {
        let Walk { graph, direction, stops, .. } = *self;
        let may_leap = graph.points().len() >= LONG && !stops.is_empty();
        let shortcuts = may_leap.then(|| graph.shortcuts.get_or_init(|| Shortcuts::new(graph)));
        match shortcuts.and_then(|shortcuts| shortcuts.leap(from.point, direction, stops)) {
            Some(Leap { to, passes_exit }) => {
                passes_exit.then(|| graph.exit()).into_iter().chain([to]).for_each(|point| self.arrive(point, from));
            }
            None => graph.neighbours(from.point, direction).iter().for_each(|&point| self.arrive(point, from)),
        }
    }

    fn arrive(&mut self, point: Point, from: Arrival) {
        let (word, bit) = (&mut self.seen[point.index() / 64], 1 << (point.index() % 64));
        if *word & bit == 0 && self.graph.progress(point, self.direction) <= self.horizon {
            *word |= bit;
            self.arrivals.push_back(Arrival { point, ..from });
        }
    }
}

impl Iterator for Walk<'_> {
    type Item = Arrival;

    fn next(&mut self) -> Option<Arrival> {
        while self.arrivals.is_empty() {
            let from = self.doubtful.pop()?;
            self.leave(from);
        }
        let arrival = self.arrivals.pop_front()?;
        let obstacle = self.obstacles.binary_search_by_key(&arrival.point, |&(point, _)| point).ok();
        match (obstacle.map(|index| self.obstacles[index].1), self.graph.role(arrival.point)) {
            (Some(None), _) => {}
            (Some(Some(opaque)), _) | (None, Role::UnknownJump(opaque)) => {
                self.doubtful.push(Arrival { doubt: arrival.doubt.or(Some(opaque)), ..arrival });
            }
            (None, _) => self.leave(arrival),
        }
        Some(arrival)
    }
}
