//! What Fortran's own kinds mean for control flow.

use rwc_matcher::Document;
use rwc_matcher::term::{Kind, NodeId, Tree};
use smallvec::smallvec;

use super::files::get_included_name;
use crate::analysis::cfg::{Construct, Control, Enclosure, Jump, Loop, Test};
use crate::analysis::data_flow::list_hidden_jumps;
use crate::kinds::{MACRO_DEFINITION, TARGET};
use crate::languages::fortran::Fortran;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::print::lines::is_conditional;
use crate::languages::fortran::structure::construct_name;

impl Control for Fortran {
    const SHORT_CIRCUITS: bool = false;
    const FALLS_THROUGH: bool = false;
    const BREAKS_SWITCH: bool = false;

    fn enclosure(kind: Kind) -> Option<Enclosure> {
        match kind {
            UNIT => Some(Enclosure::Routine),
            MACRO_DEFINITION => Some(Enclosure::Macro(2)),
            _ => None,
        }
    }

    fn construct(tree: &Tree, node: NodeId) -> Option<Construct> {
        let repeated = |start, test, body| Construct::Loop(Loop { start, test, body, advance: None });
        Some(match (tree.kind(node), &tree.children(node)[..]) {
            (COUNTED_LOOP, &[variable, first, last, step, body]) => {
                repeated(smallvec![first, last, step], Test::Counter(variable), body)
            }
            (CONCURRENT_LOOP, &[controls, locality, body]) => {
                repeated(smallvec![locality], Test::Counter(controls), body)
            }
            (ENDLESS_LOOP, &[body]) => repeated(smallvec![], Test::Before(None), body),
            (CONSTRUCT | COMMAND, &[keyword, ..]) => match tree.text(keyword) {
                b"where" | b"forall" => Construct::Masked,
                b"select type" | b"select rank" => Construct::Switch,
                b"type is" | b"class is" | b"rank" => Construct::Case,
                b"class default" | b"rank default" => Construct::Default,
                b"entry" => Construct::Entry,
                _ => return None,
            },
            _ => return None,
        })
    }

    fn jumps(document: &Document, node: NodeId, jumps: &mut Vec<Jump>) -> bool {
        let (tree, kind) = (document.tree(), document.tree().kind(node));
        if hides_statements(document, node) {
            jumps.extend(list_hidden_jumps::<Fortran>(document, node));
        }
        let first_word = || tree.text(NodeId(*tree.extent(node).start()));
        let names_targets = match kind {
            ARITHMETIC_IF | COMPUTED_GOTO | ALTERNATE_RETURN => true,
            KEYWORD => matches!(first_word(), b"err" | b"end" | b"eor"),
            ASSIGNED_GOTO if tree.kind(NodeId(node.0 - 1)) == TARGETS => true,
            ASSIGNED_GOTO => {
                jumps.push(Jump::ToAnyLabel);
                false
            }
            COMMAND => return !matches!(first_word(), b"stop" | b"error stop" | b"fail image"),
            _ => false,
        };
        if names_targets {
            let targets = tree.subtree(node).filter(|&part| tree.kind(part) == TARGET);
            jumps.extend(targets.map(|target| Jump::To(tree.text(target).to_vec())));
        }
        !matches!(kind, ARITHMETIC_IF | ASSIGNED_GOTO)
    }

    fn is_optional(tree: &Tree, statement: NodeId) -> bool {
        is_conditional(tree, statement)
            && !tree.ancestors(statement).nth(1).is_some_and(|owner| is_conditional(tree, owner))
    }

    fn construct_name(tree: &Tree, node: NodeId) -> Option<Vec<u8>> {
        let name = tree.flags(node).contains(NAMED).then(|| construct_name(tree, node))??;
        Some(name.to_ascii_lowercase())
    }

    fn truth(tree: &Tree, token: NodeId) -> Option<bool> {
        (tree.kind(token) == LOGICAL).then(|| tree.text(token).starts_with(b".t"))
    }
}

fn hides_statements(document: &Document, node: NodeId) -> bool {
    document.tree().kind(node) == MACRO_STATEMENT || get_included_name(document.tree(), node).is_some()
}
