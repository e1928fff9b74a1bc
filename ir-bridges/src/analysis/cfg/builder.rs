//! The one traversal that derives control flow from statements.
//!
//! [`CfgBuilder`] decides which edges exist: those of branches, loops, cases, jumps and `#if` groups. An implementation
//! only decides which vertices represent a statement or a heading. Path queries need a vertex for each operand that
//! may be skipped, while XAIF needs basic blocks and a vertex at the end of each construct.

use rwc_matcher::term::{Kind, NodeId, Trivia, TriviaKind};
use rwc_matcher::{Document, ensure_sufficient_stack};

use super::state::{BuilderState, ConditionalGroup, JumpScope, PendingEdges, ScopeKind};
use super::{Construct, Control, Loop, construct, is_last_arm};
use crate::kinds::{BRANCH, LABEL};

/// The construct whose paths meet at a join.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum JoinKind {
    Branch,
    Switch,
    ConditionalGroup,
}

/// The methods named `add_*` add vertices. Each connects the pending edges to its first vertex, and leaves the edges
/// from its last vertex pending. The methods named `build_*` are the shared traversal.
pub trait CfgBuilder<'a> {
    type Language: Control;
    /// Vertices compare in the order in which they were added.
    type Vertex: Copy + Ord;
    /// An edge without a target. The conversion gives an unconditional edge from a vertex.
    type Edge: From<Self::Vertex>;

    const ENTRY: Self::Vertex;
    /// Whether a `default` inside an `#if` may be absent, so that a path still bypasses all cases.
    const IS_CONDITIONAL_DEFAULT_OPTIONAL: bool;

    fn get_document(&self) -> &Document<'a>;

    fn get_state(&mut self) -> &mut BuilderState<'a, Self::Vertex, Self::Edge>;

    /// Gives all pending edges the target `target`, and leaves none pending.
    fn connect_pending_edges(&mut self, target: Self::Vertex);

    /// Is called before each statement. Returns false if `node` is not part of this graph.
    fn enter_statement(&mut self, node: NodeId) -> bool;

    /// Returns whether `node`, a wrapper or a masked construct, is split into a heading and a body.
    fn is_body_expanded(&self, node: NodeId, construct: &Construct) -> bool;

    /// Calls `build_statement` for each statement of `body`, which is a list or a single statement, and
    /// `build_directive` for the directives among them.
    fn add_body(&mut self, body: NodeId);

    /// Adds a statement without a body, and records its jumps in the state.
    fn add_simple_statement(&mut self, node: NodeId);

    /// Adds a statement at which the routine may also start.
    fn add_entry_statement(&mut self, node: NodeId);

    fn add_label(&mut self, node: NodeId) -> Self::Vertex;

    /// Leaves the edges for a true `condition` pending, and returns those for a false one.
    fn add_branch_heading(&mut self, node: NodeId, condition: NodeId) -> PendingEdges<Self::Edge>;

    /// Returns the vertex at which each iteration starts, and the edges that leave the loop there.
    fn add_loop_heading(&mut self, node: NodeId, parts: &Loop) -> (Self::Vertex, PendingEdges<Self::Edge>);

    /// Leaves the edges to the next iteration pending, and returns those that leave the loop after its body.
    fn add_loop_end(&mut self, parts: &Loop) -> PendingEdges<Self::Edge>;

    /// Adds all children of a `switch` or a wrapper but the last, which is its body.
    fn add_heading(&mut self, node: NodeId, construct: &Construct) -> Self::Vertex;

    /// Adds a case, and the edges to it from the vertex of its `switch`, if it is inside one.
    fn add_case(&mut self, node: NodeId, switch_vertex: Option<Self::Vertex>);

    /// Adds the vertex of an `#if`, and leaves the edge to its first branch pending.
    fn add_conditional_group(&mut self, directive: &Trivia) -> Self::Vertex;

    /// Returns the edge from the vertex of an `#if` to the branch that `directive` starts.
    fn make_else_edge(group_vertex: Self::Vertex, directive: &Trivia) -> Self::Edge;

    fn add_join(&mut self, kind: JoinKind);

    fn build_statement(&mut self, node: NodeId) {
        if !self.enter_statement(node) {
            return;
        }
        let tree = self.get_document().tree();
        ensure_sufficient_stack(|| match (tree.kind(node), construct::<Self::Language>(self.get_document(), node)) {
            (Kind::BLOCK | Kind::BODY, _) => self.add_body(node),
            (BRANCH, _) | (_, Some(Construct::Branch)) => build_branch(self, node),
            (LABEL, _) => {
                let vertex = self.add_label(node);
                self.get_state().labels.push((tree.text(NodeId(node.0 - 1)), vertex));
            }
            (_, Some(Construct::Loop(parts))) => build_loop(self, node, &parts),
            (_, Some(Construct::Switch)) => build_switch(self, node),
            (_, Some(case @ (Construct::Case | Construct::Default))) => build_case(self, node, &case),
            (_, Some(Construct::Entry)) => {
                self.get_state().pending_edges.push(Self::ENTRY.into());
                self.add_entry_statement(node);
            }
            (_, Some(wrapper)) if self.is_body_expanded(node, &wrapper) => build_wrapper(self, node, &wrapper),
            _ => self.add_simple_statement(node),
        });
    }

    /// Follows a conditional directive. It cannot continue or close any of the first `outer_group_count` groups.
    fn build_directive(&mut self, directive: &Trivia, outer_group_count: usize) {
        let tree = self.get_document().tree();
        let state = self.get_state();
        match (directive.kind, state.conditional_groups[outer_group_count..].last_mut()) {
            (TriviaKind::If, _) => {
                let vertex = self.add_conditional_group(directive);
                let group = ConditionalGroup { vertex, has_else: false, branch_exits: PendingEdges::new() };
                self.get_state().conditional_groups.push(group);
            }
            (TriviaKind::Else, Some(group)) => {
                group.has_else |= is_last_arm(tree, directive);
                group.branch_exits.append(&mut state.pending_edges);
                state.pending_edges.push(Self::make_else_edge(group.vertex, directive));
            }
            (TriviaKind::EndIf, Some(_)) => self.close_conditional_group(),
            _ => {}
        }
    }

    /// Joins the branches of the innermost `#if` group.
    fn close_conditional_group(&mut self) {
        let state = self.get_state();
        let Some(group) = state.conditional_groups.pop() else { return };
        state.pending_edges.extend(group.branch_exits);
        if !group.has_else {
            state.pending_edges.push(group.vertex.into());
        }
        self.add_join(JoinKind::ConditionalGroup);
    }
}

fn build_branch<'a, B: CfgBuilder<'a> + ?Sized>(builder: &mut B, node: NodeId) {
    let [condition, then_body, else_body] = builder.get_document().tree().children(node)[..] else { return };
    let false_edges = builder.add_branch_heading(node, condition);
    build_in_jump_scope(builder, node, ScopeKind::Other, |builder| {
        builder.add_body(then_body);
        let then_exits = std::mem::replace(&mut builder.get_state().pending_edges, false_edges);
        builder.add_body(else_body);
        builder.get_state().pending_edges.extend(then_exits);
    });
    builder.add_join(JoinKind::Branch);
}

fn build_loop<'a, B: CfgBuilder<'a> + ?Sized>(builder: &mut B, node: NodeId, parts: &Loop) {
    let (iteration_start, heading_exits) = builder.add_loop_heading(node, parts);
    build_in_jump_scope(builder, node, ScopeKind::Loop, |builder| {
        builder.add_body(parts.body);
        let state = builder.get_state();
        if let Some(scope) = state.jump_scopes.last_mut() {
            state.pending_edges.append(&mut scope.continue_edges);
        }
        let mut exits = builder.add_loop_end(parts);
        builder.connect_pending_edges(iteration_start);
        exits.extend(heading_exits);
        builder.get_state().pending_edges = exits;
    });
}

fn build_switch<'a, B: CfgBuilder<'a> + ?Sized>(builder: &mut B, node: NodeId) {
    let Some(body) = builder.get_document().tree().children_reversed(node).next() else { return };
    let vertex = builder.add_heading(node, &Construct::Switch);
    builder.get_state().pending_edges.clear();
    let scope = build_in_jump_scope(builder, node, ScopeKind::Switch(vertex), |builder| builder.add_body(body));
    if !scope.is_some_and(|scope| scope.has_default_case) {
        builder.get_state().pending_edges.push(vertex.into());
    }
    builder.add_join(JoinKind::Switch);
}

fn build_case<'a, B: CfgBuilder<'a> + ?Sized>(builder: &mut B, node: NodeId, case: &Construct) {
    let state = builder.get_state();
    let switch = state.jump_scopes.iter_mut().rev().find_map(|scope| Some((scope.get_switch_vertex()?, scope)));
    let Some((switch_vertex, scope)) = switch else { return builder.add_case(node, None) };
    let is_conditional = state.conditional_groups.last().is_some_and(|group| group.vertex > switch_vertex);
    let is_optional = is_conditional && B::IS_CONDITIONAL_DEFAULT_OPTIONAL;
    scope.has_default_case |= matches!(case, Construct::Default) && !is_optional;
    if !B::Language::FALLS_THROUGH {
        scope.break_edges.append(&mut state.pending_edges);
    }
    builder.add_case(node, Some(switch_vertex));
}

fn build_wrapper<'a, B: CfgBuilder<'a> + ?Sized>(builder: &mut B, node: NodeId, wrapper: &Construct) {
    let Some(body) = builder.get_document().tree().children_reversed(node).next() else { return };
    let vertex = builder.add_heading(node, wrapper);
    build_in_jump_scope(builder, node, ScopeKind::Other, |builder| builder.add_body(body));
    if matches!(wrapper, Construct::Masked) {
        builder.get_state().pending_edges.push(vertex.into());
    }
}

/// Calls `build_content` inside the construct `node`, whose `break` edges then become pending.
/// Returns the scope, unless no jump can refer to the construct.
fn build_in_jump_scope<'a, B: CfgBuilder<'a> + ?Sized>(
    builder: &mut B,
    node: NodeId,
    kind: ScopeKind<B::Vertex>,
    build_content: impl FnOnce(&mut B),
) -> Option<JumpScope<B::Vertex, B::Edge>> {
    let name = B::Language::construct_name(builder.get_document().tree(), node);
    // Each jump searches the scopes, so a long chain of `else if` must not add any.
    if name.is_none() && matches!(kind, ScopeKind::Other) {
        build_content(builder);
        return None;
    }
    let scope = JumpScope {
        name,
        kind,
        has_default_case: false,
        break_edges: PendingEdges::new(),
        continue_edges: PendingEdges::new(),
    };
    builder.get_state().jump_scopes.push(scope);
    build_content(builder);
    let state = builder.get_state();
    let mut scope = state.jump_scopes.pop()?;
    state.pending_edges.append(&mut scope.break_edges);
    Some(scope)
}
