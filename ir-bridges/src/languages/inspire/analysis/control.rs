//! What the IR's own kinds mean for control flow.

use rwc_matcher::term::{Kind, NodeId, Tree};
use smallvec::smallvec;

use crate::analysis::cfg::{Construct, Control, Enclosure, Loop, Test};
use crate::languages::inspire::Ir;
use crate::languages::inspire::kinds::*;

impl Control for Ir {
    const SHORT_CIRCUITS: bool = true;
    const FALLS_THROUGH: bool = false;
    const BREAKS_SWITCH: bool = true;

    fn enclosure(kind: Kind) -> Option<Enclosure> {
        matches!(kind, LAMBDA | FUNCTION | CLOSURE | BLOCK_CLOSURE | JOB_BLOCK | JOB | JOB_FROM | JOB_BETWEEN)
            .then_some(Enclosure::Routine)
    }

    fn construct(tree: &Tree, node: NodeId) -> Option<Construct> {
        let (RANGE_LOOP, &[of, variable, from, to, step, body]) = (tree.kind(node), &tree.children(node)[..]) else {
            return None;
        };
        Some(Construct::Loop(Loop {
            start: smallvec![of, from, to, step],
            test: Test::Counter(variable),
            body,
            advance: None,
        }))
    }

    fn truth(tree: &Tree, token: NodeId) -> Option<bool> {
        (tree.kind(token) == BOOLEAN).then(|| tree.text(token) == b"true")
    }
}
