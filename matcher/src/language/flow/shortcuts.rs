//! Lets a walk leap over a long stretch of a routine in which it looks for nothing.
//!
//! A gate is a point outside all loops that no edge passes by, except one to the exit. So the only way from the code
//! before a gate to the code after it leads through it.

use super::{FlowGraph, Point, Role};
use crate::ir::Direction;

#[derive(Debug)]
pub struct Shortcuts {
    gates: Vec<Gate>,
}

#[derive(Debug)]
struct Gate {
    point: Point,
    /// A certain path leads from each gate to the later ones of the same chain.
    chain: u32,
    /// How many earlier gates have a path to the exit that does not pass the next gate.
    exits: u32,
}

pub struct Leap {
    pub to: Point,
    pub passes_exit: bool,
}

impl Shortcuts {
    pub fn new(graph: &FlowGraph) -> Shortcuts {
        let points = gate_points(graph);
        let (mut gates, mut seen) = (Vec::new(), vec![false; graph.points().len()]);
        let (mut chain, mut exits) = (0, 0);
        for (index, &point) in points.iter().enumerate() {
            gates.push(Gate { point, chain, exits });
            let Some(&next) = points.get(index + 1) else { break };
            let (mut pending, mut is_linked, mut is_certain) = (vec![point], false, true);
            while let Some(from) = pending.pop() {
                is_certain &= !matches!(graph.role(from), Role::UnknownJump(_));
                for &to in graph.neighbours(from, Direction::Forward) {
                    is_linked |= to == next;
                    exits += u32::from(to == graph.exit());
                    pending.extend((to < next && !std::mem::replace(&mut seen[to.index()], true)).then_some(to));
                }
            }
            chain += u32::from(!(is_linked && is_certain));
        }
        Shortcuts { gates }
    }

    /// The farthest gate that `from` leads to without a stop between them. The stops are in order.
    pub fn leap(&self, from: Point, direction: Direction, stops: &[Point]) -> Option<Leap> {
        let start = &self.gates[self.gates.binary_search_by_key(&from, |gate| gate.point).ok()?];
        let end = match direction {
            Direction::Forward => {
                let stop = stops.get(stops.partition_point(|&stop| stop <= from));
                let is_within = |gate: &Gate| gate.chain <= start.chain && stop.is_none_or(|&stop| gate.point <= stop);
                &self.gates[self.gates.partition_point(is_within) - 1]
            }
            Direction::Backward => {
                let stop = stops[..stops.partition_point(|&stop| stop < from)].last();
                let is_beyond = |gate: &Gate| gate.chain < start.chain || stop.is_some_and(|&stop| gate.point < stop);
                &self.gates[self.gates.partition_point(is_beyond)]
            }
        };
        (end.point != from).then_some(Leap { to: end.point, passes_exit: end.exits > start.exits })
    }
}

fn gate_points(graph: &FlowGraph) -> Vec<Point> {
    let (mut gates, mut farthest) = (Vec::new(), Point::FIRST);
    for point in graph.points().take_while(|&point| point != graph.exit()) {
        let successors = graph.neighbours(point, Direction::Forward);
        // Ranks do not show a loop of one point.
        let is_outside_loops = !successors.contains(&point)
            && [point.0, point.0 + 1].iter().all(|&number| graph.ranks[number as usize] == number);
        gates.extend((farthest <= point && is_outside_loops).then_some(point));
        farthest = successors.iter().copied().filter(|&to| to != graph.exit()).fold(farthest, Point::max);
    }
    gates
}
