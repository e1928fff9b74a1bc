use proptest::prelude::*;

use super::{FlowGraph, Layout, Point, Role, Walk};
use crate::ir::Direction;
use crate::syntax::term::NodeId;

const POINTS: u32 = 40;

/// Mostly a straight line, with gaps, short jumps both ways, and returns.
fn graph() -> impl Strategy<Value = FlowGraph> {
    let offsets = prop_oneof![12 => Just(vec![1]), 4 => Just(vec![1, 99]), 3 => prop::collection::vec(-3..5, 0..3)];
    prop::collection::vec(offsets, POINTS as usize - 1).prop_map(|offsets| {
        let target = |from: u32, offset: i32| Point(from.saturating_add_signed(offset).min(POINTS - 1));
        let edges =
            (0..).zip(offsets).flat_map(|(from, all)| all.into_iter().map(move |one| (Point(from), target(from, one))));
        graph_of(edges.collect())
    })
}

fn graph_of(edges: Vec<(Point, Point)>) -> FlowGraph {
    FlowGraph::new(NodeId(0), Layout { roles: vec![Role::Junction; POINTS as usize], edges, ..Layout::default() })
}

#[test]
fn a_point_that_jumps_to_itself_is_not_leapt_from() {
    let spinning = Point(8);
    let line = (1..POINTS).map(|to| (Point(to - 1), Point(to)));
    let (graph, stops) = (graph_of(line.chain([(spinning, spinning)]).collect()), [spinning]);
    for direction in [Direction::Forward, Direction::Backward] {
        let mut walk = Walk::towards(&graph, direction, [spinning], &[], &stops, u32::MAX);
        assert!(walk.any(|arrival| arrival.point == spinning));
    }
}

proptest! {
    #[test]
    fn leaps_and_the_horizon_lose_no_target_and_add_none(
        graph in graph(),
        origin in 0..POINTS - 1,
        target in 0..POINTS,
        obstacles in prop::collection::btree_set(0..POINTS, 0..3),
        direction in prop::sample::select(&[Direction::Forward, Direction::Backward][..]),
    ) {
        let (origin, target) = (Point(origin), Point(target));
        let obstacles: Vec<_> = obstacles.into_iter().map(|point| (Point(point), None)).collect();
        let mut stops: Vec<_> = obstacles.iter().map(|&(point, _)| point).chain([target]).collect();
        stops.sort_unstable();
        let mut plain = Walk::everywhere(&graph, direction, [origin], &obstacles);
        let mut quick = Walk::towards(&graph, direction, [origin], &obstacles, &stops, graph.progress(target, direction));
        prop_assert_eq!(plain.any(|arrival| arrival.point == target), quick.any(|arrival| arrival.point == target));
    }
}
