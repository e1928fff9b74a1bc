//! The graph for path queries, with a vertex for each simple statement and for each operand that may be skipped.

mod expressions;
mod statements;

use std::marker::PhantomData;

use bstr::ByteSlice;
use rwc_matcher::Document;
use rwc_matcher::flow::{Layout, Point, Role};
use rwc_matcher::term::{NodeId, Tree, Trivia};
use smallvec::smallvec;

use super::{BuilderState, CfgBuilder, Control, Enclosure, Jump, JumpDestination, PendingEdges};

/// An edge of this graph has no attributes, so a pending edge is just its source.
type Sources = PendingEdges<Point>;

struct PathGraphBuilder<'b, 'a, L> {
    document: &'b Document<'a>,
    tree: &'a Tree,
    layout: Layout,
    state: BuilderState<'a, Point, Point>,
    /// The steps that contain unparsed code, which may hide a label or a jump.
    unparsed_steps: Vec<(Point, NodeId)>,
    /// The trivia of the routine after the current position.
    remaining_trivia: &'a [Trivia],
    language: PhantomData<L>,
}

pub fn build_layout<L: Control>(document: &Document, routine: NodeId, enclosure: Enclosure) -> Layout {
    let tree = document.tree();
    let first_node = *tree.extent(routine).start();
    let mut builder = PathGraphBuilder::<L> {
        document,
        tree,
        layout: Layout { first_node, owners: vec![None; tree.size(routine) as usize], ..Layout::default() },
        state: BuilderState::default(),
        unparsed_steps: Vec::new(),
        remaining_trivia: tree.trivia_in(tree.span(routine)),
        language: PhantomData,
    };
    let children = tree.children(routine);
    let is_macro = enclosure != Enclosure::Routine;
    let body_index = if let Enclosure::Macro(index) = enclosure { index } else { children.len() - 1 };
    builder.add_vertex(if is_macro { Role::Elsewhere } else { Role::Entry });
    builder.layout.heads.insert(routine, 0..1);
    children[body_index..].iter().for_each(|&part| builder.build_statement(part));
    // The `#endif` of these groups comes after the routine, so each of their branches ends it.
    for group in builder.state.conditional_groups.drain(..) {
        builder.state.pending_edges.extend(group.branch_exits);
    }
    let macro_context = is_macro.then(|| builder.add_vertex(Role::Elsewhere));
    builder.finish_layout(macro_context)
}

impl<L: Control> PathGraphBuilder<'_, '_, L> {
    /// Adds a vertex as the target of the pending edges, and as the source of the only new one.
    fn add_vertex(&mut self, role: Role) -> Point {
        let vertex = self.get_next_vertex();
        self.layout.roles.push(role);
        self.connect_pending_edges(vertex);
        self.state.pending_edges.push(vertex);
        vertex
    }

    fn get_next_vertex(&self) -> Point {
        Point(self.layout.roles.len() as u32)
    }

    /// Records that the heading of `node` consists of the vertices from `first` to the latest.
    fn record_heading(&mut self, node: NodeId, first: Point) {
        self.layout.heads.insert(node, first.0..self.get_next_vertex().0);
    }

    /// Follows the conditional directives before `offset`. A branch may start in one construct and end in another.
    fn follow_directives(&mut self, offset: u32) {
        while let Some(trivia) = self.remaining_trivia.first().filter(|trivia| trivia.span.start < offset) {
            self.remaining_trivia = &self.remaining_trivia[1..];
            self.build_directive(trivia, 0);
        }
    }

    /// Adds a possible jump from `step` for each jump keyword in the unparsed code `opaque`.
    fn add_unparsed_jumps(&mut self, opaque: NodeId, step: Point) {
        self.unparsed_steps.push((step, opaque));
        let text = self.tree.source()[self.tree.span(opaque)].to_ascii_lowercase();
        let jumps_by_keyword = [
            (&["goto", "go to", "err", "end="][..], Jump::ToAnyLabel),
            (&["return"], Jump::Return),
            (&["break", "exit"], Jump::Break(None)),
            (&["continue", "cycle"], Jump::Continue(None)),
        ];
        for (keywords, jump) in jumps_by_keyword {
            if keywords.iter().any(|keyword| text.contains_str(keyword)) {
                let source = self.add_vertex(Role::UnknownJump(opaque));
                self.state.add_jump::<L>(source, jump);
                self.state.pending_edges = smallvec![step];
            }
        }
    }

    /// Adds the exit and the edges of the jumps. An unresolved jump leads to `macro_context` in a macro, else into
    /// the unparsed code, else to the exit.
    fn finish_layout(mut self, macro_context: Option<Point>) -> Layout {
        let mut to_exit = std::mem::take(&mut self.state.pending_edges);
        if macro_context.is_some() {
            to_exit.clear();
        }
        let mut to_any_label = Sources::new();
        let mut unresolved = Sources::new();
        for (source, destination) in self.state.resolve_jumps() {
            match destination {
                JumpDestination::Labels(labels) => {
                    self.layout.edges.extend(labels.iter().map(|&label| (source, label)))
                }
                JumpDestination::AnyLabel => to_any_label.push(source),
                JumpDestination::Exit => to_exit.push(source),
                JumpDestination::Unresolved => unresolved.push(source),
            }
        }
        let labels = self.state.labels.iter().map(|&(_, label)| label).collect();
        self.connect_all(to_any_label, Role::Junction, labels);
        match (macro_context, self.unparsed_steps.first()) {
            (Some(context), _) => self.connect_all(unresolved, Role::Junction, vec![context]),
            (None, Some(&(_, opaque))) => {
                let steps = self.unparsed_steps.iter().map(|&(step, _)| step).collect();
                self.connect_all(unresolved, Role::UnknownJump(opaque), steps);
            }
            (None, None) => to_exit.extend(unresolved),
        }
        self.state.pending_edges = to_exit;
        self.add_vertex(Role::Exit);
        self.layout
    }

    /// Connects each of `sources` to each of `targets` through one vertex, which keeps the number of edges linear.
    fn connect_all(&mut self, sources: Sources, role: Role, targets: Vec<Point>) {
        if !sources.is_empty() {
            self.state.pending_edges = sources;
            let dispatch = self.add_vertex(role);
            self.layout.edges.extend(targets.into_iter().map(|target| (dispatch, target)));
        }
    }
}
