//! Whether a path reads the value of a variable before it overwrites it.

use std::marker::PhantomData;
use std::ops::RangeInclusive;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::flow::{FlowGraph, Point, Role};
use rwc_matcher::ir::Direction;
use rwc_matcher::term::{Kind, NodeId};

use super::DataFlow;
use super::occurrences::{get_access, is_used_by_proxy, report_unknown_access};
use super::storage::{has_untracked_accesses, is_static};
use crate::analysis::cfg;
use crate::analysis::expansion::{Region, View};
use crate::analysis::scopes::{Access, Symbol};
use crate::analysis::types::{Known, unknown};

/// Whether code that runs after `region` may read the value that `region` leaves in `symbol`.
pub fn is_live_after<L: DataFlow>(view: &View, symbol: &Symbol, region: &Region) -> Known<bool> {
    let is_declared_inside = symbol.get_entity().is_some_and(|entity| region.contains(entity));
    if is_declared_inside && region.contains(symbol.scope) {
        return is_static::<L>(view, symbol);
    }
    if has_untracked_accesses::<L>(view, symbol)? {
        return Ok(true);
    }
    let search = ReadSearch::<L>::new(view, symbol, region)?;
    let whole_graph = Point::FIRST..=search.graph.exit();
    if search.finds_read(search.list_exits(region), &whole_graph)? {
        return Ok(true);
    }
    view.require_visible::<L>(&Region::new(view.get_tree(), [search.graph.routine()]), Some(&symbol.text))?;
    Ok(false)
}

/// Whether `region` may read the value that `symbol` has at its start.
pub fn is_upward_exposed<L: DataFlow>(view: &View, symbol: &Symbol, region: &Region) -> Known<bool> {
    if is_used_by_proxy::<L>(view.document, symbol, region) {
        return Ok(true);
    }
    let search = ReadSearch::<L>::new(view, symbol, region)?;
    let points = search.get_point_range(region);
    if search.finds_read(vec![*points.start()], &points)? {
        return Ok(true);
    }
    view.require_visible::<L>(region, Some(&symbol.text))?;
    Ok(false)
}

struct ReadSearch<'s, 'a, L> {
    view: &'s View<'s, 'a>,
    symbol: &'s Symbol,
    graph: Rc<FlowGraph>,
    /// The first node of the code that the question is about.
    origin: NodeId,
    names_by_step: FxHashMap<Point, Vec<NodeId>>,
    language: PhantomData<L>,
}

impl<'s, 'a, L: DataFlow> ReadSearch<'s, 'a, L> {
    fn new(view: &'s View<'s, 'a>, symbol: &'s Symbol, region: &Region) -> Known<Self> {
        let origin = region.find_first_root(view.get_tree()).unwrap_or(symbol.site);
        let Some(graph) = cfg::graph::<L>(view.document, origin) else { return unknown("the code is in no routine") };
        let mut names_by_step = FxHashMap::<_, Vec<_>>::default();
        for name in symbol.list_names_in::<L>(view.document, &Region::new(view.get_tree(), [graph.routine()])) {
            if let Some(step) = graph.step_of(name) {
                names_by_step.entry(step).or_default().push(name);
            }
        }
        Ok(ReadSearch { view, symbol, graph, origin, names_by_step, language: PhantomData })
    }

    /// Whether a path from one of `pending` within `points` reads the variable before it overwrites it.
    fn finds_read(&self, mut pending: Vec<Point>, points: &RangeInclusive<Point>) -> Known<bool> {
        let mut visited = FxHashSet::default();
        let mut answer = Ok(false);
        while let Some(point) = pending.pop() {
            if !points.contains(&point) || !visited.insert(point) {
                continue;
            }
            if self.graph.role(point) == Role::Elsewhere {
                answer = unknown("the code is in a macro, which may be used anywhere");
            }
            let mut overwriting_name = None;
            for &name in self.names_by_step.get(&point).into_iter().flatten() {
                match get_access::<L>(self.view.document, name) {
                    Access::Read | Access::Update | Access::Address | Access::Select => return Ok(true),
                    Access::Unknown => answer = report_unknown_access(self.symbol),
                    Access::Write if self.is_overwrite(name) => overwriting_name = Some(name),
                    Access::Write | Access::Mention => {}
                }
            }
            match overwriting_name {
                Some(name) => pending.extend(self.list_pragma_exits(name)),
                None => pending.extend(self.graph.neighbours(point, Direction::Forward)),
            }
        }
        answer
    }

    fn is_overwrite(&self, name: NodeId) -> bool {
        L::overwrites(self.view.document, name) && !self.view.depends_on_configuration(name)
    }

    /// A write under a pragma may go to a private copy, so the original value continues after the pragma's code.
    fn list_pragma_exits(&self, name: NodeId) -> Vec<Point> {
        let tree = self.view.get_tree();
        let ancestors = tree.ancestors(name).take_while(|&node| !tree.contains(node, self.origin));
        let pragma = ancestors.filter(|&node| tree.kind(node) == Kind::ANNOTATED).last();
        pragma.map_or(Vec::new(), |pragma| self.list_exits(&Region::new(tree, [pragma])))
    }

    /// The points outside `region` that directly follow one inside it.
    fn list_exits(&self, region: &Region) -> Vec<Point> {
        let points = self.get_point_range(region);
        let mut pending: Vec<_> = self.list_steps(region).chain([*points.start()]).collect();
        let mut visited = FxHashSet::default();
        let mut exits = Vec::new();
        while let Some(point) = pending.pop() {
            if !points.contains(&point) {
                exits.push(point);
            } else if visited.insert(point) {
                pending.extend(self.graph.neighbours(point, Direction::Forward));
            }
        }
        exits
    }

    fn list_steps(&self, region: &Region) -> impl Iterator<Item = Point> {
        region.list_nodes().filter_map(|node| self.graph.step_of(node))
    }

    /// The points of a region are consecutive. The junctions after its last step may belong to one of its loops.
    fn get_point_range(&self, region: &Region) -> RangeInclusive<Point> {
        let tree = self.view.get_tree();
        let root = region.find_first_root(tree).unwrap_or(self.origin);
        let heading = self.graph.here(tree, root, Direction::Backward);
        let list_points = || self.list_steps(region).chain(heading.iter().copied());
        let first = list_points().min().unwrap_or(Point::FIRST);
        let last_step = list_points().max().unwrap_or(first);
        let is_junction =
            |&point: &Point| !matches!(self.graph.role(point), Role::Step(_) | Role::Exit | Role::Elsewhere);
        let last = (last_step.0 + 1..self.graph.exit().0).map(Point).take_while(is_junction).last();
        first..=last.unwrap_or(last_step)
    }
}
