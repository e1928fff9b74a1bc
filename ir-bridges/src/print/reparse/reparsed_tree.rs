//! The parsed output, with the origin of each node.

use std::cell::OnceCell;

use rwc_matcher::term::{NodeId, Span, Tree};

use crate::print::apply::FileEdits;

pub struct ReparsedTree<'r> {
    pub tree: Tree,
    pub edits: &'r FileEdits<'r>,
    /// The source that `tree` replaces. The declarations outside this span are still visible in `tree`.
    pub old_span: Span,
    compared_nodes: Vec<ComparedNode>,
    /// The trace of every node. It is computed on demand, because many rewrites affect no name.
    traces: OnceCell<Vec<EditTrace>>,
}

/// The origin of a node of the output.
#[derive(Clone, Copy, Default)]
pub struct EditTrace {
    /// The source node that the node is a copy of.
    pub origin: Option<NodeId>,
    /// The source node that the node replaces, if it is the whole result of an edit.
    pub replaces: Option<NodeId>,
    /// The innermost edit whose result contains the node.
    pub edit: Option<usize>,
}

pub struct ComparedNode {
    pub node: NodeId,
    pub trace: EditTrace,
    /// Whether the whole subtree equals that of `trace.origin`. Its descendants are then not listed separately.
    pub is_exact_copy: bool,
}

impl<'r> ReparsedTree<'r> {
    pub(super) fn new(tree: Tree, edits: &'r FileEdits<'r>, old_span: Span, compared_nodes: Vec<ComparedNode>) -> Self {
        ReparsedTree { tree, edits, old_span, compared_nodes, traces: OnceCell::new() }
    }

    pub fn get_trace(&self, node: NodeId) -> EditTrace {
        self.traces.get_or_init(|| self.compute_traces())[node.index()]
    }

    fn compute_traces(&self) -> Vec<EditTrace> {
        let mut traces = vec![EditTrace::default(); self.tree.node_count()];
        for &ComparedNode { node, trace, is_exact_copy } in &self.compared_nodes {
            traces[node.index()] = trace;
            let Some(origin) = trace.origin.filter(|_| is_exact_copy) else { continue };
            // Both trees are stored in postorder, so corresponding descendants have the same distance from their root.
            for distance in 1..self.tree.size(node) {
                let origin = Some(NodeId(origin.0 - distance));
                traces[(node.0 - distance) as usize] = EditTrace { origin, replaces: None, edit: trace.edit };
            }
        }
        traces
    }
}
