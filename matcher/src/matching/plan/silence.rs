//! Where a `rec` is sure to match without binding anything, so that the binder need not descend. A collector such as
//! `rec r((p | !p) & _(@r*))` then visits only the paths that lead to a `p`.

use super::{Form, Plan, Step, Traits};
use crate::ensure_sufficient_stack;
use crate::ir::RecursionId;
use crate::matching::automaton::{AutomatonBuilder, TestId};

/// The test for the nodes at which the `rec` with this body is silent.
pub fn test(tests: &mut AutomatonBuilder, id: RecursionId, body: &Plan) -> TestId {
    let mut sites = Vec::new();
    add_binding_sites(body, id, &mut sites);
    let site = tests.or(sites);
    let some_site = tests.anywhere(site);
    let no_site = tests.not(some_site);
    tests.and([body.must, no_site])
}

/// Adds tests of which one holds at some node wherever the plan binds. Says whether the plan goes on with the `rec`.
fn add_binding_sites(plan: &Plan, id: RecursionId, sites: &mut Vec<TestId>) -> bool {
    let parts = match &plan.form {
        Form::Recur(own) if *own == id => return true,
        Form::And(parts) | Form::Or(parts) => parts.iter().collect(),
        Form::Node(_, list) => elements_if_only_they_bind(&list.step).unwrap_or_default(),
        _ => Vec::new(),
    };
    let known = sites.len();
    let recurs =
        ensure_sufficient_stack(|| parts.into_iter().filter(|part| add_binding_sites(part, id, sites)).count() > 0);
    // `p | !p` may match anywhere, but binds only where `p` does.
    if !recurs && !matches!(plan.form, Form::Or(_)) {
        sites.truncate(known);
        sites.extend(plan.traits.contains(Traits::BINDS).then_some(plan.may));
    }
    recurs
}

fn elements_if_only_they_bind(step: &Step) -> Option<Vec<&Plan>> {
    let (mut elements, mut pending) = (Vec::new(), vec![step]);
    while let Some(step) = pending.pop() {
        match step {
            Step::One { plan, .. } => elements.push(plan),
            Step::Skip { .. } => {}
            Step::Sequence(steps) | Step::Or(steps) => pending.extend(steps),
            Step::Repeat(repeat) if repeat.collected.is_empty() => {
                pending.extend(repeat.first.iter().chain(&repeat.more))
            }
            Step::Repeat(_) | Step::Bind(..) | Step::Also(..) => return None,
        }
    }
    Some(elements)
}
