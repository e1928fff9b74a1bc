//! The built-in that tells which code is compiled conditionally.

use rwc_matcher::builtin::{Builtin, Builtins, Call, Reach, Shape};
use rwc_matcher::eval::{Stop, Value};
use rwc_matcher::term::{Model, NodeId, Tree};

use crate::kinds::WORD;

/// Whether a node starts on a line with a sentinel for conditional compilation.
pub type HasSentinel = fn(&Tree, NodeId) -> bool;

pub fn register(builtins: &mut Builtins, has_sentinel: HasSentinel) {
    builtins.register(Builtin {
        name: "conditionals",
        parameters: &[Shape::Tree, Shape::Tree],
        result: Shape::List,
        reach: Reach::Item,
        doc: "One word for each `#if` and `!$` that applies to the first node but not to the second, outermost first. \
            Two nodes share a word only in the branches of one `#if`.",
        implementation: Box::new(move |call, arguments| list_conditionals(call, arguments, has_sentinel)),
    });
}

fn list_conditionals(call: &mut Call, arguments: &[Value], has_sentinel: HasSentinel) -> Result<Value, Stop> {
    let tree = call.document.tree();
    let mut get_source_node = |argument| {
        let term = call.term(argument)?;
        let origin = call.document.terms.origin(term);
        origin.ok_or_else(|| Stop::Undecided("`conditionals` requires nodes of the source".to_owned()))
    };
    let node = get_source_node(&arguments[0])?;
    let scope = get_source_node(&arguments[1])?;
    let branches = tree.get_branches();
    let enclosing = branches.list_enclosing(tree.span(node).start);
    let openings = enclosing.map(|branch| branches[branches[branch].first].opening);
    let scope_start = if scope == tree.root() { 0 } else { tree.span(scope).start };
    let mut offsets: Vec<_> = openings.map(|span| span.start).take_while(|&start| start >= scope_start).collect();
    offsets.reverse();
    if has_sentinel(tree, node) && !has_sentinel(tree, scope) {
        offsets.push(tree.span(node).start);
    }
    let create_word = |offset: u32| call.document.terms.token(WORD, format!("if_{offset}").as_bytes(), Model::Plain);
    Ok(Value::list(offsets.into_iter().map(create_word).map(Value::node).collect::<Vec<_>>()))
}
