//! The vertices of statements and headings in the graph for path queries.

use rwc_matcher::Document;
use rwc_matcher::flow::{Point, Role};
use rwc_matcher::term::{Kind, NodeId, Trivia};
use smallvec::{SmallVec, smallvec};

use super::{PathGraphBuilder, Sources};
use crate::analysis::cfg::{BuilderState, CfgBuilder, Construct, Control, JoinKind, Loop, Test, enclosure};

impl<'a, L: Control> CfgBuilder<'a> for PathGraphBuilder<'_, 'a, L> {
    type Language = L;
    type Vertex = Point;
    type Edge = Point;

    const ENTRY: Point = Point::FIRST;
    const IS_CONDITIONAL_DEFAULT_OPTIONAL: bool = true;

    fn get_document(&self) -> &Document<'a> {
        self.document
    }

    fn get_state(&mut self) -> &mut BuilderState<'a, Point, Point> {
        &mut self.state
    }

    fn connect_pending_edges(&mut self, target: Point) {
        self.layout.edges.extend(self.state.pending_edges.drain(..).map(|source| (source, target)));
    }

    fn enter_statement(&mut self, node: NodeId) -> bool {
        let kind = self.tree.kind(node);
        if kind == Kind::NONE || enclosure::<L>(kind).is_some() {
            return false;
        }
        self.follow_directives(self.tree.span(node).start);
        true
    }

    fn is_body_expanded(&self, _: NodeId, _: &Construct) -> bool {
        true
    }

    fn add_body(&mut self, body: NodeId) {
        let tree = self.tree;
        if !matches!(tree.kind(body), Kind::BLOCK | Kind::BODY) {
            return self.build_statement(body);
        }
        self.follow_directives(tree.span(body).start);
        let first = self.add_vertex(Role::Junction);
        self.record_heading(body, first);
        let is_optional = |&statement: &NodeId| L::is_optional(tree, statement);
        for sequence in tree.children(body).chunk_by(|left, right| is_optional(left) == is_optional(right)) {
            let bypass = is_optional(&sequence[0]).then(|| {
                self.follow_directives(tree.span(sequence[0]).start);
                self.add_vertex(Role::Junction)
            });
            sequence.iter().for_each(|&statement| self.build_statement(statement));
            self.state.pending_edges.extend(bypass);
        }
        self.follow_directives(tree.span(body).end);
    }

    fn add_simple_statement(&mut self, node: NodeId) {
        self.add_step(&[node]);
    }

    fn add_entry_statement(&mut self, node: NodeId) {
        self.add_step(&[node]);
    }

    fn add_label(&mut self, node: NodeId) -> Point {
        self.add_step(&[node])
    }

    fn add_branch_heading(&mut self, node: NodeId, condition: NodeId) -> Sources {
        let first = self.add_vertex(Role::Junction);
        let false_edges = self.add_condition(condition);
        self.record_heading(node, first);
        false_edges
    }

    fn add_loop_heading(&mut self, node: NodeId, parts: &Loop) -> (Point, Sources) {
        let tree = self.tree;
        let is_present = |part: &NodeId| tree.kind(*part) != Kind::NONE;
        let first = self.add_vertex(Role::Junction);
        let initialization: SmallVec<[NodeId; 4]> = parts.start.iter().copied().filter(is_present).collect();
        if !initialization.is_empty() {
            self.add_step(&initialization);
        }
        let iteration_start = self.add_vertex(Role::Junction);
        let exits = match parts.test {
            Test::Before(Some(condition)) if is_present(&condition) => self.add_condition(condition),
            Test::Counter(counter) => smallvec![self.add_step(&[counter])],
            Test::Before(_) | Test::After(_) => smallvec![],
        };
        self.record_heading(node, first);
        (iteration_start, exits)
    }

    fn add_loop_end(&mut self, parts: &Loop) -> Sources {
        if let Some(advance) = parts.advance.filter(|&advance| self.tree.kind(advance) != Kind::NONE) {
            self.add_step(&[advance]);
        }
        if let Test::After(condition) = parts.test { self.add_condition(condition) } else { smallvec![] }
    }

    fn add_heading(&mut self, node: NodeId, _: &Construct) -> Point {
        let children = self.tree.children(node);
        let first = self.add_vertex(Role::Junction);
        let step = self.add_step(&children[..children.len() - 1]);
        self.record_heading(node, first);
        step
    }

    fn add_case(&mut self, node: NodeId, switch_vertex: Option<Point>) {
        self.state.pending_edges.extend(switch_vertex);
        self.add_step(&[node]);
    }

    fn add_conditional_group(&mut self, _: &Trivia) -> Point {
        self.add_vertex(Role::Junction)
    }

    fn make_else_edge(group_vertex: Point, _: &Trivia) -> Point {
        group_vertex
    }

    /// A vertex after each `if` keeps the list of pending edges short in a chain of `else if`.
    fn add_join(&mut self, kind: JoinKind) {
        if kind == JoinKind::Branch {
            self.add_vertex(Role::Junction);
        }
    }
}
