//! The vertices of XAIF's structured flow graph, in which each branch and loop has one at its start and one at its end.
//!
//! The edges between them come from the shared [`CfgBuilder`].

use rustc_hash::FxHashMap;
use rwc_bridges::analysis::cfg::{
    BuilderState, CfgBuilder, Construct, JoinKind, JumpDestination, Loop, PendingEdges, Test, enclosure,
};
use rwc_bridges::kinds::{BRANCH, BREAK, CONTINUE, GOTO};
use rwc_matcher::Document;
use rwc_matcher::term::{Category, Kind, KindInfo, NodeId, Span, Trivia};
use smallvec::smallvec;

use super::Lowering;
use crate::xaif::program::{Action, Content, Edge, Flow, Header, Sort, Vertex};
use crate::xaif::vocabulary::Vocabulary;

pub(super) struct FlowLowering<'b, 'l, 'a, L> {
    pub lowering: &'b mut Lowering<'l, 'a, L>,
    pub flow: Flow<'a>,
    pub state: BuilderState<'a, u32, Edge>,
    /// Whether the last vertex is a basic block to which the next statement may be appended.
    pub is_block_open: bool,
    /// The latest statement with a pragma that is inside no other such statement.
    pub annotated_statement: Option<NodeId>,
}

pub(super) fn build_flow<'a, L: Vocabulary>(lowering: &mut Lowering<'_, 'a, L>, body: NodeId) -> Flow<'a> {
    let mut builder = FlowLowering {
        lowering,
        flow: Flow::default(),
        state: BuilderState::default(),
        is_block_open: false,
        annotated_statement: None,
    };
    builder.add_plain_vertex(Sort::Entry, Span::default());
    builder.add_body(body);
    builder.finish_flow()
}

/// An unconditional edge from `source`, whose target is set later.
impl From<u32> for Edge {
    fn from(source: u32) -> Edge {
        Edge { source, target: 0, value: None, caption: None }
    }
}

impl<'a, L: Vocabulary> CfgBuilder<'a> for FlowLowering<'_, '_, 'a, L> {
    type Language = L;
    type Vertex = u32;
    type Edge = Edge;

    const ENTRY: u32 = 0;
    const IS_CONDITIONAL_DEFAULT_OPTIONAL: bool = false;

    fn get_document(&self) -> &Document<'a> {
        self.lowering.document
    }

    fn get_state(&mut self) -> &mut BuilderState<'a, u32, Edge> {
        &mut self.state
    }

    fn connect_pending_edges(&mut self, target: u32) {
        self.flow.edges.extend(self.state.pending_edges.drain(..).map(|edge| Edge { target, ..edge }));
    }

    fn enter_statement(&mut self, node: NodeId) -> bool {
        let tree = self.lowering.tree;
        let is_skipped =
            tree.kind(node) == Kind::NONE || enclosure::<L>(tree.kind(node)).is_some() || L::is_frame(tree, node);
        self.is_block_open &= !is_skipped;
        !is_skipped
    }

    /// A simple statement under a pragma is a part of the pragma's marker, since nothing can be inserted beside it.
    fn is_body_expanded(&self, node: NodeId, construct: &Construct) -> bool {
        let body_kind = self.lowering.tree.kind(NodeId(node.0 - 1));
        let has_body = |info: &KindInfo| info.slots.iter().any(|slot| slot.category == Category::Body);
        let is_compound = matches!(body_kind, Kind::BLOCK | Kind::BODY)
            || self.lowering.document.terms.signature().info(body_kind).is_some_and(has_body);
        is_compound && matches!(construct, Construct::Wrapper)
    }

    /// XAIF's constructs must nest, so an `#if` group ends with the body in which it starts.
    fn add_body(&mut self, body: NodeId) {
        let tree = self.lowering.tree;
        let is_list = matches!(tree.kind(body), Kind::BLOCK | Kind::BODY);
        let children = if is_list { tree.children(body) } else { [body].into_iter().collect() };
        let (specification, statements) = children.split_at(L::specification_len(self.lowering.document, &children));
        self.flow.hidden.extend(specification);
        self.is_block_open = false;
        let outer_group_count = self.state.count_conditional_groups();
        let mut offset = specification.last().map_or(tree.span(body).start, |&last| tree.span(last).end);
        for &statement in statements {
            self.follow_directives(offset, tree.span(statement).start, outer_group_count);
            offset = offset.max(tree.span(statement).end);
            self.build_statement(statement);
        }
        self.follow_directives(offset, tree.span(body).end, outer_group_count);
        while self.state.count_conditional_groups() > outer_group_count {
            self.close_conditional_group();
        }
        self.is_block_open = false;
    }

    fn add_simple_statement(&mut self, node: NodeId) {
        match self.lowering.tree.kind(node) {
            GOTO | BREAK | CONTINUE => self.add_goto(node),
            _ => self.append_statement(node),
        }
    }

    fn add_entry_statement(&mut self, node: NodeId) {
        self.is_block_open = false;
        self.flow.has_jumps = true;
        self.append_statement(node);
    }

    fn add_label(&mut self, node: NodeId) -> u32 {
        self.add_plain_vertex(Sort::Label, self.lowering.tree.span(node))
    }

    fn add_branch_heading(&mut self, node: NodeId, condition: NodeId) -> PendingEdges<Edge> {
        let then_body = self.lowering.tree.children(node)[BRANCH::YES];
        let header = self.lower_condition(condition);
        let vertex = self.add_header_vertex(Sort::Branch, self.get_heading_span(node, then_body), header);
        smallvec![vertex.into()]
    }

    fn add_loop_heading(&mut self, node: NodeId, parts: &Loop) -> (u32, PendingEdges<Edge>) {
        let (sort, header) = self.lower_loop_header(node, parts);
        let caption = match parts.test {
            Test::After(condition) => self.lowering.tree.span(condition),
            _ => self.get_heading_span(node, parts.body),
        };
        let vertex = self.add_header_vertex(sort, caption, header);
        (vertex, smallvec![vertex.into()])
    }

    fn add_loop_end(&mut self, _: &Loop) -> PendingEdges<Edge> {
        self.add_plain_vertex(Sort::EndLoop, Span::default());
        PendingEdges::new()
    }

    fn add_heading(&mut self, node: NodeId, construct: &Construct) -> u32 {
        let tree = self.lowering.tree;
        let body = NodeId(node.0 - 1);
        if matches!(construct, Construct::Switch) {
            let header = self.lower_condition(NodeId(body.0 - tree.size(body)));
            return self.add_header_vertex(Sort::Branch, self.get_heading_span(node, body), header);
        }
        self.flow.hidden.extend(tree.children_reversed(node).skip(1));
        let vertex = self.append_action(node, Action::Marker);
        self.close_block();
        if tree.kind(node) == Kind::ANNOTATED && !self.is_annotated(node) {
            self.annotated_statement = Some(node);
        }
        vertex
    }

    /// A case has no vertex: it is an edge for each of its values.
    fn add_case(&mut self, node: NodeId, switch_vertex: Option<u32>) {
        self.is_block_open = false;
        let Some(source) = switch_vertex else { return };
        self.flow.has_jumps |= self.state.pending_edges.iter().any(|edge| edge.source != source);
        let edge = Edge { caption: Some(self.lowering.tree.span(node)), ..source.into() };
        match self.get_case_values(node) {
            Some(values) => {
                self.state.pending_edges.extend(values.into_iter().map(|value| Edge { value: Some(value), ..edge }))
            }
            None => self.state.pending_edges.push(edge),
        }
    }

    /// An `#if` among statements is a branch without a condition.
    fn add_conditional_group(&mut self, directive: &Trivia) -> u32 {
        self.add_header_vertex(Sort::Branch, directive.span, Header::default())
    }

    fn make_else_edge(group_vertex: u32, directive: &Trivia) -> Edge {
        Edge { caption: Some(directive.span), ..group_vertex.into() }
    }

    fn add_join(&mut self, _: JoinKind) {
        self.add_plain_vertex(Sort::EndBranch, Span::default());
    }
}

impl<'a, L: Vocabulary> FlowLowering<'_, '_, 'a, L> {
    /// Follows the directives between the offsets `start` and `end`. Each of them ends the current basic block.
    fn follow_directives(&mut self, start: u32, end: u32, outer_group_count: usize) {
        let trivia = self.lowering.tree.trivia_in(Span::new(start, end.max(start)));
        for directive in trivia.iter().filter(|trivia| trivia.kind.is_directive()) {
            self.is_block_open = false;
            self.build_directive(directive, outer_group_count);
        }
    }

    /// Returns the values of a case, if it has any and all are integer literals.
    fn get_case_values(&self, case: NodeId) -> Option<Vec<i128>> {
        let tree = self.lowering.tree;
        let get_value = |value: NodeId| match tree.kind(value) {
            Kind::INTEGER => self.lowering.document.syntax.integer_value(tree.text(value)),
            _ => None,
        };
        let values: Vec<_> = tree.children(case).into_iter().map(get_value).collect::<Option<_>>()?;
        (!values.is_empty()).then_some(values)
    }

    fn lower_loop_header(&mut self, node: NodeId, parts: &Loop) -> (Sort, Header<'a>) {
        let tree = self.lowering.tree;
        if let Some(header) = L::counter(tree, node).and_then(|counter| self.lowering.counting(counter)) {
            return (Sort::ForLoop, header);
        }
        match parts.test {
            Test::Counter(_) => {
                self.flow.hidden.extend(tree.children_reversed(node).filter(|&part| part != parts.body));
                (Sort::PreLoop, Header::default())
            }
            Test::After(condition) => (Sort::PostLoop, self.lower_condition(condition)),
            Test::Before(condition) => {
                let condition = condition.filter(|&condition| tree.kind(condition) != Kind::NONE);
                let mut header = condition.map(|condition| self.lower_condition(condition)).unwrap_or_default();
                header.initialization = parts.start.first().and_then(|&start| self.lowering.assignment(start));
                header.update = parts.advance.and_then(|advance| self.lowering.assignment(advance));
                self.flow.hidden.extend(parts.start.iter().copied().chain(parts.advance));
                (if parts.advance.is_some() { Sort::ForLoop } else { Sort::PreLoop }, header)
            }
        }
    }

    fn lower_condition(&mut self, condition: NodeId) -> Header<'a> {
        let header = Header { condition: self.lowering.expression(condition), ..Header::default() };
        if header.condition.is_none() {
            self.flow.hidden.push(condition);
        }
        header
    }

    fn get_heading_span(&self, construct: NodeId, body: NodeId) -> Span {
        let tree = self.lowering.tree;
        Span::new(tree.span(construct).start, tree.span(body).start.max(tree.span(construct).start))
    }

    /// Adds the exit and the edges of the jumps. An unresolved jump leads to the exit.
    fn finish_flow(mut self) -> Flow<'a> {
        let mut to_any_label = PendingEdges::new();
        for (source, destination) in self.state.resolve_jumps() {
            match destination {
                // XAIF's `Goto` has one successor, so the last label of a name is taken.
                JumpDestination::Labels(labels) => {
                    self.flow.edges.extend(labels.last().map(|&target| Edge { target, ..source.into() }))
                }
                JumpDestination::AnyLabel => to_any_label.push(source.into()),
                JumpDestination::Exit | JumpDestination::Unresolved => self.state.pending_edges.push(source.into()),
            }
        }
        self.flow.has_jumps |= self.state.pending_edges.len() > 1;
        self.add_plain_vertex(Sort::Exit, Span::default());
        // One vertex between all such jumps and all labels keeps the number of edges linear.
        if !to_any_label.is_empty() {
            self.state.pending_edges = to_any_label;
            let dispatch = self.add_plain_vertex(Sort::Goto, Span::default());
            let last_label_by_name: FxHashMap<_, _> = self.state.get_labels().iter().copied().collect();
            let mut labels: Vec<_> = last_label_by_name.into_values().collect();
            labels.sort_unstable();
            self.flow.edges.extend(labels.into_iter().map(|target| Edge { target, ..dispatch.into() }));
        }
        self.flow
    }

    /// Adds a branch or a loop, and leaves the edge for a true condition pending.
    fn add_header_vertex(&mut self, sort: Sort, caption: Span, header: Header<'a>) -> u32 {
        let vertex = self.add_vertex(Vertex { sort, caption, content: Content::Header(Box::new(header)) });
        self.state.pending_edges = smallvec![Edge { value: Some(1), ..vertex.into() }];
        vertex
    }

    pub fn add_plain_vertex(&mut self, sort: Sort, caption: Span) -> u32 {
        self.add_vertex(Vertex { sort, caption, content: Content::Nothing })
    }

    /// Adds `vertex` as the target of the pending edges, and as the source of the only new one. Returns its index.
    pub fn add_vertex(&mut self, vertex: Vertex<'a>) -> u32 {
        let index = self.flow.vertices.len() as u32;
        self.flow.vertices.push(vertex);
        self.connect_pending_edges(index);
        self.state.pending_edges.push(index.into());
        self.is_block_open = false;
        index
    }
}
