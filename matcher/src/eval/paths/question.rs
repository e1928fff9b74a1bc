//! Where the patterns of a `reaches` or a `reached_from` match in a routine, and what is known about paths to there.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::sightings::{Fingerprint, Sighting, variables};
use crate::eval::{Answer, Evaluator};
use crate::ir::{Direction, Pattern, Variable};
use crate::language::flow::{Arrival, FlowGraph, Point, Role, Walk};
use crate::syntax::term::NodeId;

/// Going from the targets is always tried for so many points, since an obstacle is often right beside them.
const SHORT_WAY: usize = 48;

pub struct Question<'a> {
    pub direction: Direction,
    /// The variables that the target binds for the pattern to avoid.
    pub shared: Vec<Variable>,
    pub groups: Vec<Group<'a>>,
    /// The points that walks have visited.
    effort: Cell<usize>,
    chart: RefCell<Chart>,
}

/// The targets that give the shared variables one value, and so have the same obstacles.
pub struct Group<'a> {
    pub bindings: Fingerprint,
    /// In the order of their points.
    targets: Vec<Sighting<'a>>,
    pub obstacles: Vec<(Point, Option<NodeId>)>,
    /// The points of both, in order.
    pub stops: Vec<Point>,
    /// The progress of the farthest target.
    pub horizon: u32,
}

/// For the first so many groups: from each point, which of them are reached, and at which target first.
#[derive(Default)]
struct Chart {
    groups: usize,
    nearest: FxHashMap<Point, SmallVec<[(usize, Arrival); 1]>>,
    is_long_way: bool,
}

impl<'a> Evaluator<'_, 'a> {
    pub(super) fn pose(
        &mut self,
        graph: &FlowGraph,
        direction: Direction,
        target: &'a Pattern,
        avoiding: Option<&'a Pattern>,
    ) -> Answer<Question<'a>> {
        let (mut shared, avoided) = (variables([target]), variables(avoiding));
        shared.retain(|variable| avoided.contains(variable) && self.binder.frames.get(*variable).is_none());
        let (mut groups, mut numbers) = (Vec::<Group>::new(), FxHashMap::default());
        let mut add = |this: &mut Self, target: Sighting<'a>, _| {
            let bindings = this.fingerprint(&shared);
            let number = *numbers.entry(bindings.clone()).or_insert(groups.len());
            if number == groups.len() {
                // What unparsed code may bind is not known, so nothing is known to be in the way.
                let avoiding = avoiding.filter(|_| bindings.iter().all(Option::is_some));
                let obstacles = avoiding.map_or(Ok(Vec::new()), |avoiding| this.obstacles(graph, avoiding))?;
                groups.push(Group { bindings, targets: Vec::new(), obstacles, stops: Vec::new(), horizon: 0 });
            }
            groups[number].horizon = groups[number].horizon.max(graph.progress(target.point, direction));
            groups[number].targets.push(target);
            Ok(())
        };
        self.for_each_sighting(graph, self.program.plan(target), &mut add)?;
        for point in graph.events(None).filter(|&point| graph.role(point) == Role::Elsewhere) {
            add(self, Sighting { point, code: None }, None)?;
        }
        for Group { targets, obstacles, stops, .. } in &mut groups {
            targets.sort_by_key(|target| target.point);
            stops.extend(targets.iter().map(|target| target.point).chain(obstacles.iter().map(|&(point, _)| point)));
            stops.sort();
        }
        Ok(Question { direction, shared, groups, effort: Cell::new(0), chart: RefCell::default() })
    }

    fn obstacles(&mut self, graph: &FlowGraph, avoiding: &'a Pattern) -> Answer<Vec<(Point, Option<NodeId>)>> {
        let mut obstacles = Vec::new();
        self.for_each_sighting(graph, self.program.plan(avoiding), &mut |_, sighting, doubt| {
            obstacles.push((sighting.point, doubt));
            Ok(())
        })?;
        obstacles.sort_unstable();
        obstacles.dedup_by_key(|(point, _)| *point);
        Ok(obstacles)
    }
}

impl Question<'_> {
    /// The first group from `first` on that may be reached from `here`, with its nearest target if that is known.
    pub fn next_group(&self, graph: &FlowGraph, here: &[Point], first: usize) -> Option<(usize, Option<Arrival>)> {
        let mut chart = self.chart.borrow_mut();
        loop {
            let known = here.iter().filter_map(|point| {
                let reached = chart.nearest.get(point)?;
                reached.get(reached.partition_point(|&(group, _)| group < first))
            });
            if let Some(&(group, nearest)) = known.min_by_key(|(group, nearest)| (*group, nearest.doubt)) {
                return Some((group, Some(nearest).filter(|nearest| nearest.doubt.is_none())));
            }
            let next = first.max(chart.groups);
            self.groups.get(next)?;
            if !self.extend(graph, &mut chart) {
                return Some((next, None));
            }
        }
    }

    pub fn note_effort(&self) {
        self.effort.set(self.effort.get() + 1);
    }

    /// Adds one more group to the chart, if that is cheap or has been paid for.
    fn extend(&self, graph: &FlowGraph, chart: &mut Chart) -> bool {
        let is_paid = self.effort.get() > graph.points().len();
        if !is_paid && (chart.is_long_way || graph.points().len() < 8 * SHORT_WAY) {
            return false;
        }
        let (group, limit) = (&self.groups[chart.groups], if is_paid { usize::MAX } else { SHORT_WAY });
        let targets = group.targets.iter().map(|target| target.point);
        let walk = Walk::everywhere(graph, self.direction.opposite(), targets, &group.obstacles);
        let arrivals: Vec<_> = walk.take(limit).collect();
        chart.is_long_way = arrivals.len() == limit;
        if !chart.is_long_way {
            for Arrival { point, origin, doubt } in arrivals {
                let nearest = Arrival { point: origin, origin: point, doubt };
                chart.nearest.entry(point).or_default().push((chart.groups, nearest));
            }
            chart.groups += 1;
        }
        !chart.is_long_way
    }
}

impl<'a> Group<'a> {
    pub fn targets_at(&self, point: Point) -> &[Sighting<'a>] {
        let from = &self.targets[self.targets.partition_point(|target| target.point < point)..];
        &from[..from.iter().take_while(|target| target.point == point).count()]
    }
}
