//! What C's own kinds, its macros and its calls that do not return mean for control flow.

use bstr::ByteSlice;
use rustc_hash::FxHashSet;
use rwc_matcher::builtin::{Builtin, Builtins, Call, Reach, Shape};
use rwc_matcher::eval::{Stop, Value};
use rwc_matcher::term::{Kind, Model, NodeId, Tree};
use rwc_matcher::{Document, ensure_sufficient_stack};
use smallvec::smallvec;

use super::types;
use crate::analysis::cfg::{Construct, Control, Enclosure, Jump, Loop, Test};
use crate::analysis::data_flow::list_hidden_jumps;
use crate::languages::c_family::C;
use crate::languages::c_family::cpp_kinds::{CONSTANT_BRANCH, LAMBDA, RANGE_FOR, THROW};
use crate::languages::c_family::kinds::*;
use crate::languages::c_family::preprocessing::find_macros;
use crate::preprocessor::macros::Expansion;

impl Control for C {
    const SHORT_CIRCUITS: bool = true;
    const FALLS_THROUGH: bool = true;
    const BREAKS_SWITCH: bool = true;

    fn get_addressed_label(tree: &Tree, node: NodeId) -> Option<&[u8]> {
        let target = (tree.kind(node) == LABEL_ADDRESS).then(|| LABEL_ADDRESS::get_target(tree, node))??;
        Some(tree.text(target))
    }

    fn enclosure(kind: Kind) -> Option<Enclosure> {
        match kind {
            MACRO_ROUTINE | LAMBDA => Some(Enclosure::Routine),
            MACRO_DEFINITION => Some(Enclosure::Macro(2)),
            _ => None,
        }
    }

    fn construct(tree: &Tree, node: NodeId) -> Option<Construct> {
        let plain = |test, body| Loop { start: smallvec![], test, body, advance: None };
        Some(Construct::Loop(match (tree.kind(node), &tree.children(node)[..]) {
            (FOR_LOOP, &[start, condition, advance, body]) => {
                Loop { start: smallvec![start], test: Test::Before(Some(condition)), body, advance: Some(advance) }
            }
            (DO_LOOP, &[body, condition]) => plain(Test::After(condition), body),
            (MACRO_LOOP, _) if tree.flags(node).contains(CONDITIONAL_HEADING) => return Some(Construct::Masked),
            (ATTRIBUTED, _) => return Some(Construct::Wrapper),
            (MACRO_LOOP, &[call, body]) | (RANGE_FOR, &[_, call, body]) => plain(Test::Before(Some(call)), body),
            (CONSTANT_BRANCH | MACRO_BRANCH, _) => return Some(Construct::Branch),
            _ => return None,
        }))
    }

    fn jumps(document: &Document, node: NodeId, jumps: &mut Vec<Jump>) -> bool {
        let tree = document.tree();
        match tree.kind(node) {
            COMPUTED_GOTO => jumps.push(Jump::ToAnyLabel),
            INCLUDE => jumps.extend(list_hidden_jumps::<C>(document, node)),
            THROW => jumps.push(Jump::Return),
            PREFIXED if tree.flags(node).contains(RETURNS_OPERAND) => {
                jumps.push(Jump::Return);
                return false;
            }
            ASSEMBLY => jumps.extend(tree.subtree(node).filter_map(|part| jump_to(tree, part))),
            CALL | Kind::STATEMENT => {
                let Some(name) = invoked_name(tree, node) else { return true };
                add_hidden_jumps(document, node, name, jumps);
                let is_call = tree.kind(node) == CALL;
                return (is_call && is_used(tree, node)) || runs_on(document, node, name, is_call, &mut Vec::new());
            }
            _ => {}
        }
        !matches!(tree.kind(node), COMPUTED_GOTO | THROW)
    }

    fn truth(tree: &Tree, token: NodeId) -> Option<bool> {
        (tree.kind(token) == Kind::ATOM).then(|| tree.text(token).to_str().ok()?.parse().ok())?
    }
}

pub fn register(builtins: &mut Builtins) {
    builtins.register(Builtin {
        name: "macro_jumps",
        parameters: &[Shape::Tree],
        result: Shape::List,
        reach: Reach::Item,
        doc: "The jumps by which a macro leaves its own body, for a call or statement that uses it.",
        implementation: Box::new(macro_jumps),
    });
}

fn macro_jumps(call: &mut Call, arguments: &[Value]) -> Result<Value, Stop> {
    let (tree, mut jumps) = (call.document.tree(), Vec::new());
    let node = arguments[0].to_term()?.source().filter(|&node| matches!(tree.kind(node), CALL | Kind::STATEMENT));
    if let Some((node, name)) = node.and_then(|node| Some((node, invoked_name(tree, node)?))) {
        add_hidden_jumps(call.document, node, name, &mut jumps);
    }
    let terms = &mut call.document.terms;
    let none = terms.exact(Kind::NONE, None, &[], Model::Plain);
    let statement = |jump| {
        let (kind, child) = match jump {
            Jump::To(label) => (GOTO, terms.token(TARGET, &label, Model::Plain)),
            Jump::ToAnyLabel => (COMPUTED_GOTO, none),
            Jump::Break(_) => (BREAK, none),
            Jump::Continue(_) => (CONTINUE, none),
            Jump::Return => (RETURN, none),
        };
        Value::node(terms.exact(kind, None, &[child], Model::Plain))
    };
    Ok(Value::list(jumps.into_iter().map(statement)))
}

fn jump_to(tree: &Tree, target: NodeId) -> Option<Jump> {
    (tree.kind(target) == TARGET).then(|| Jump::To(tree.text(target).to_vec()))
}

/// The name that a call starts with, or that is a whole statement.
fn invoked_name(tree: &Tree, node: NodeId) -> Option<&[u8]> {
    let first = tree.children_reversed(node).last()?;
    (tree.kind(first) == Kind::ATOM).then(|| tree.text(first))
}

/// Adds the jumps in the macro of this name, and in the macros that it uses.
fn add_hidden_jumps(document: &Document, at: NodeId, name: &[u8], jumps: &mut Vec<Jump>) {
    let (mut pending, mut seen) = (find_macros(document, at, name), FxHashSet::default());
    while let Some(expansion) = pending.pop() {
        let Expansion { tree, body, .. } = &*expansion;
        let is_inside = |node, kinds: &[Kind]| tree.ancestors(node).any(|outer| kinds.contains(&tree.kind(outer)));
        const BREAKABLE: [Kind; 5] = [SWITCH, FOR_LOOP, DO_LOOP, WHILE_LOOP, MACRO_LOOP];
        for node in body.iter().flat_map(|&part| tree.subtree(part)) {
            match tree.kind(node) {
                RETURN => jumps.push(Jump::Return),
                GOTO => jumps.extend(hidden_goto(document.tree(), at, &expansion, NodeId(node.0 - 1), seen.is_empty())),
                BREAK if !is_inside(node, &BREAKABLE) => jumps.push(Jump::Break(None)),
                CONTINUE if !is_inside(node, &BREAKABLE[1..]) => jumps.push(Jump::Continue(None)),
                _ => {}
            }
        }
        let names = body.iter().flat_map(|&part| tree.subtree(part)).filter(|&node| tree.kind(node) == Kind::ATOM);
        let new_names = names.map(|name| tree.text(name)).filter(|name| seen.insert(name.to_vec()));
        pending.extend(new_names.flat_map(|name| find_macros(document, at, name)));
    }
}

/// Where a `goto` in a macro leads. `is_direct` says that `call` passes its own arguments to that macro.
fn hidden_goto(source: &Tree, call: NodeId, expansion: &Expansion, target: NodeId, is_direct: bool) -> Option<Jump> {
    let Expansion { tree, parameters, .. } = expansion;
    let is_own_label = |node| tree.kind(node) == LABEL && tree.text(NodeId(node.0 - 1)) == tree.text(target);
    if tree.subtree(tree.root()).any(is_own_label) {
        return None;
    }
    let position = parameters.iter().flatten().position(|parameter| parameter == tree.text(target));
    let argument = position.filter(|_| is_direct).and_then(|position| source.child(call, position + 1));
    let passed = argument.map(|label| Jump::To(source.text(label).to_vec()));
    Some(jump_to(tree, target).or(passed).unwrap_or(Jump::ToAnyLabel))
}

/// Whether control may go on after a use of the macro or a call of the function with this name.
fn runs_on(document: &Document, at: NodeId, name: &[u8], is_called: bool, open: &mut Vec<Vec<u8>>) -> bool {
    const DEEPEST_MACRO: usize = 8;
    #[rustfmt::skip]
    const STANDARD: [&[u8]; 13] = [
        b"exit", b"_exit", b"_Exit", b"quick_exit", b"abort", b"longjmp", b"_longjmp", b"siglongjmp", b"thrd_exit",
        b"pthread_exit", b"unreachable", b"__builtin_unreachable", b"__builtin_trap",
    ];
    let mut expansions =
        if open.iter().any(|outer| outer == name) { Vec::new() } else { find_macros(document, at, name) };
    expansions.retain(|expansion| is_called || expansion.parameters.is_none());
    if is_called && STANDARD.contains(&name) {
        return false;
    } else if expansions.is_empty() {
        return !is_called || !types::never_returns(document, at, name);
    } else if open.len() == DEEPEST_MACRO {
        return true;
    }
    open.push(name.to_vec());
    let answer = expansions.iter().any(|expansion| {
        let Expansion { tree, parameters, body } = &**expansion;
        let mut invoked = |name: &[u8], has_arguments: bool| {
            let is_parameter = parameters.iter().flatten().any(|parameter| parameter == name);
            is_parameter || runs_on(document, at, name, has_arguments || (is_called && parameters.is_none()), open)
        };
        body.last().is_none_or(|&last| may_complete(tree, last, &mut invoked))
    });
    open.pop();
    answer
}

/// Whether control may come out at the end of a part of a macro's body.
fn may_complete(tree: &Tree, node: NodeId, invoked: &mut dyn FnMut(&[u8], bool) -> bool) -> bool {
    let has = |kinds: &[Kind]| tree.subtree(node).any(|part| kinds.contains(&tree.kind(part)));
    let mut completes = |part| ensure_sufficient_stack(|| may_complete(tree, part, invoked));
    match (tree.kind(node), &tree.children(node)[..]) {
        (RETURN | BREAK | CONTINUE | COMPUTED_GOTO | GOTO, _) => false,
        (Kind::BLOCK | Kind::BODY, _) if has(&[LABEL]) => true,
        (Kind::BLOCK | Kind::BODY | Kind::STATEMENT | STATEMENT_EXPRESSION | COMMA | CAST, &[.., last]) => {
            completes(last)
        }
        (DO_LOOP, &[body, _]) => has(&[BREAK, CONTINUE]) || completes(body),
        (BRANCH, &[_, yes, no]) => completes(no) || completes(yes),
        (CALL, &[callee, ..]) if tree.kind(callee) == Kind::ATOM => invoked(tree.text(callee), true),
        (Kind::ATOM, _) => invoked(tree.text(node), false),
        _ => true,
    }
}

/// A call whose value is used is meant to return, and one in a macro's argument may not be evaluated.
fn is_used(tree: &Tree, call: NodeId) -> bool {
    const FARTHEST: usize = 8;
    let user = tree
        .ancestors(call)
        .take(FARTHEST)
        .find(|&outer| !matches!(tree.kind(outer), CAST | COMMA | CONDITIONAL | LOGICAL_AND | LOGICAL_OR));
    user.is_none_or(|user| tree.kind(user) != Kind::STATEMENT)
}
