//! The state of a control-flow graph under construction: pending edges, jump targets and open `#if` groups.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Control, Jump};

/// Edges whose target is the next vertex to be added. The list is empty after an unconditional jump.
pub type PendingEdges<E> = SmallVec<[E; 2]>;

/// `V` identifies a vertex, and `E` is an edge that has a source and no target yet.
pub struct BuilderState<'a, V, E> {
    pub pending_edges: PendingEdges<E>,
    /// The enclosing constructs that a `break` or a `continue` can refer to, innermost last.
    pub(super) jump_scopes: Vec<JumpScope<V, E>>,
    /// The enclosing `#if` groups, innermost last.
    pub(super) conditional_groups: Vec<ConditionalGroup<V, E>>,
    pub(super) labels: Vec<(&'a [u8], V)>,
    /// The jumps that refer to no enclosing construct, with their source vertices.
    deferred_jumps: Vec<(V, Jump)>,
}

/// A loop, a `switch` or a named construct.
pub(super) struct JumpScope<V, E> {
    pub name: Option<Vec<u8>>,
    pub kind: ScopeKind<V>,
    pub has_default_case: bool,
    pub break_edges: PendingEdges<E>,
    pub continue_edges: PendingEdges<E>,
}

#[derive(Clone, Copy)]
pub(super) enum ScopeKind<V> {
    Loop,
    /// With the vertex that selects a case.
    Switch(V),
    Other,
}

/// An `#if` whose `#endif` has not been reached.
pub(super) struct ConditionalGroup<V, E> {
    pub vertex: V,
    pub has_else: bool,
    /// The edges that leave its finished branches.
    pub branch_exits: PendingEdges<E>,
}

pub enum JumpDestination<V> {
    /// The labels of the given name, in source order. Different `#if` branches may define the same one.
    Labels(SmallVec<[V; 2]>),
    AnyLabel,
    Exit,
    /// The label or the construct is not in the routine.
    Unresolved,
}

impl<V, E> Default for BuilderState<'_, V, E> {
    fn default() -> Self {
        BuilderState {
            pending_edges: PendingEdges::new(),
            jump_scopes: Vec::new(),
            conditional_groups: Vec::new(),
            labels: Vec::new(),
            deferred_jumps: Vec::new(),
        }
    }
}

impl<'a, V: Copy, E: From<V>> BuilderState<'a, V, E> {
    /// Returns the name and the vertex of each label so far, in source order.
    pub fn get_labels(&self) -> &[(&'a [u8], V)] {
        &self.labels
    }

    pub fn count_conditional_groups(&self) -> usize {
        self.conditional_groups.len()
    }

    /// Records a jump from `source`. One that refers to no enclosing construct is deferred to `resolve_jumps`.
    pub fn add_jump<L: Control>(&mut self, source: V, jump: Jump) {
        match self.jump_scopes.iter_mut().rfind(|scope| scope.is_target_of::<L>(&jump)) {
            Some(scope) if matches!(jump, Jump::Break(_)) => scope.break_edges.push(source.into()),
            Some(scope) => scope.continue_edges.push(source.into()),
            None => self.deferred_jumps.push((source, jump)),
        }
    }

    /// Redirects the pending edges to the end of the innermost jump scope. Returns false if there is no such scope.
    pub fn exit_innermost_scope(&mut self) -> bool {
        let Some(scope) = self.jump_scopes.last_mut() else { return false };
        scope.break_edges.append(&mut self.pending_edges);
        true
    }

    /// Returns the source and the destination of each deferred jump, in source order. All labels must be known.
    pub fn resolve_jumps(&mut self) -> Vec<(V, JumpDestination<V>)> {
        let mut labels_by_name = FxHashMap::<_, SmallVec<_>>::default();
        for &(name, vertex) in &self.labels {
            labels_by_name.entry(name).or_default().push(vertex);
        }
        let resolve_jump = |jump| match jump {
            Jump::Return => JumpDestination::Exit,
            Jump::ToAnyLabel => JumpDestination::AnyLabel,
            Jump::To(name) if let Some(labels) = labels_by_name.get(&name[..]) => {
                JumpDestination::Labels(labels.clone())
            }
            _ => JumpDestination::Unresolved,
        };
        self.deferred_jumps.drain(..).map(|(source, jump)| (source, resolve_jump(jump))).collect()
    }
}

impl<V: Copy, E> JumpScope<V, E> {
    pub fn get_switch_vertex(&self) -> Option<V> {
        if let ScopeKind::Switch(vertex) = self.kind { Some(vertex) } else { None }
    }

    fn is_target_of<L: Control>(&self, jump: &Jump) -> bool {
        match (jump, self.kind) {
            (Jump::Break(Some(name)) | Jump::Continue(Some(name)), _) => self.name.as_ref() == Some(name),
            (Jump::Break(None) | Jump::Continue(None), ScopeKind::Loop) => true,
            (Jump::Break(None), ScopeKind::Switch(_)) => L::BREAKS_SWITCH,
            _ => false,
        }
    }
}
