//! Random trees, and random patterns of every form, over so few names that many of them match.

use proptest::collection::vec;
use proptest::prelude::*;

use crate::ir::{Head, ListPattern, Pattern, RecursionId, Repetition, Variable};
use crate::syntax::term::Kind;

pub const VARIABLES: u32 = 3;

pub fn file() -> impl Strategy<Value = String> {
    let term = "[aabc]".prop_recursive(3, 12, 4, |term| {
        ("[aab]", vec(term, 1..5)).prop_map(|(head, children)| format!("{head}({})", children.concat()))
    });
    vec(term, 1..4).prop_map(|terms| terms.join("\n") + "\n")
}

pub fn pattern() -> impl Strategy<Value = Pattern> {
    let leaf = prop_oneof![
        2 => Just(Pattern::Wildcard),
        2 => head().prop_map(|head| Pattern::Node(head, ListPattern::Sequence(vec![]).into())),
        3 => variable().prop_map(|variable| Pattern::Bind(variable, Pattern::Wildcard.into())),
        2 => recursion().prop_map(Pattern::Recur),
    ];
    let tree = leaf.prop_recursive(4, 64, 2, |tree| {
        prop_oneof![
            5 => (head(), list(tree.clone())).prop_map(|(head, list)| Pattern::Node(head, list.into())),
            1 => (variable(), tree.clone()).prop_map(|(variable, inner)| Pattern::Bind(variable, inner.into())),
            1 => tree.clone().prop_map(|inner| Pattern::Not(inner.into())),
            1 => vec(tree.clone(), 2).prop_map(Pattern::And),
            1 => vec(tree.clone(), 2).prop_map(Pattern::Or),
            2 => tree.clone().prop_map(|inner| Pattern::Anywhere(inner.into())),
            1 => (recursion(), tree.clone()).prop_map(|(id, found)| {
                let below = ListPattern::Repeat(Repetition::Any, ListPattern::One(Pattern::Recur(id)).into());
                let here = Pattern::Or(vec![found.clone(), Pattern::Not(found.into())]);
                Pattern::Recursive(id, Pattern::And(vec![here, Pattern::Node(Head::Any, below.into())]).into())
            }),
            2 => (recursion(), list(tree.clone()), tree).prop_map(|(id, list, base)| {
                Pattern::Recursive(id, Pattern::Or(vec![Pattern::Node(Head::Any, list.into()), base]).into())
            }),
        ]
    });
    let run = list(tree.clone().boxed()).prop_map(|list| Pattern::List(list.into()));
    prop_oneof![3 => tree, 1 => run].prop_map(|mut pattern| {
        keep_descending(&mut pattern, &[], &[]);
        pattern
    })
}

fn list(tree: BoxedStrategy<Pattern>) -> impl Strategy<Value = ListPattern> {
    let skip = ListPattern::Repeat(Repetition::Any, ListPattern::One(Pattern::Wildcard).into());
    let repetition = prop::sample::select(&[Repetition::Any, Repetition::Some, Repetition::Optional]);
    prop_oneof![3 => tree.prop_map(ListPattern::One), 1 => Just(skip)].prop_recursive(3, 32, 2, move |list| {
        prop_oneof![
            4 => vec(list.clone(), 0..4).prop_map(ListPattern::Sequence),
            1 => vec(list.clone(), 2).prop_map(ListPattern::Or),
            4 => (repetition.clone(), list.clone()).prop_map(|(how, body)| ListPattern::Repeat(how, body.into())),
            1 => (variable(), list).prop_map(|(variable, inner)| ListPattern::Bind(variable, inner.into())),
        ]
    })
}

fn head() -> impl Strategy<Value = Head> {
    let name = "[aabc]".prop_map(|name| Head::Token(Kind::ATOM, name.into_bytes().into()));
    prop_oneof![2 => Just(Head::Any), 1 => Just(Head::Kind(Kind::ATOM)), 3 => name]
}

fn variable() -> impl Strategy<Value = Variable> {
    (0..VARIABLES).prop_map(Variable)
}

fn recursion() -> impl Strategy<Value = RecursionId> {
    (0..2u32).prop_map(RecursionId)
}

/// Makes `_` of each `@r` that the rule compiler would reject: it must lie below a child of its `rec`.
fn keep_descending(pattern: &mut Pattern, above: &[RecursionId], here: &[RecursionId]) {
    match pattern {
        Pattern::Recur(id) if here.contains(id) || !above.contains(id) => *pattern = Pattern::Wildcard,
        Pattern::Wildcard | Pattern::Recur(_) => {}
        Pattern::Bind(_, inner)
        | Pattern::Not(inner)
        | Pattern::Anywhere(inner)
        | Pattern::UnderPragmas(inner)
        | Pattern::Resolved(_, inner) => keep_descending(inner, above, here),
        Pattern::And(parts) | Pattern::Or(parts) => {
            parts.iter_mut().for_each(|part| keep_descending(part, above, here))
        }
        Pattern::Recursive(id, body) => keep_descending(body, above, &[here, &[*id]].concat()),
        Pattern::Node(_, list) | Pattern::List(list) => {
            let mut lists = vec![&mut **list];
            while let Some(list) = lists.pop() {
                match list {
                    ListPattern::One(element) => keep_descending(element, &[above, here].concat(), &[]),
                    ListPattern::Sequence(parts) | ListPattern::Or(parts) => lists.extend(parts),
                    ListPattern::Repeat(_, inner) | ListPattern::Bind(_, inner) => lists.push(inner),
                }
            }
        }
    }
}
