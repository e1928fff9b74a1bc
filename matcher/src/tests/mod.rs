//! The matcher against its specification, on random patterns and trees.

pub mod bridge;
mod naive;
mod random;

use std::path::Path;
use std::sync::Arc;

use proptest::prelude::*;

use crate::Document;
use crate::diagnostics::Level;
use crate::eval::language::Language;
use crate::ir::{Arm, Expr, Pattern, Rule, RuleArm, RuleFile, Variable};
use crate::language::builtin::{Builtins, Call, FreshNames};
use crate::language::parser::parse;
use crate::language::value::{List, Value};
use crate::matching::automaton::States;
use crate::matching::bind::Binder;
use crate::matching::plan::Program;
use crate::pipeline::{RuleSet, Uncached, run};
use crate::syntax::term::{Cursor, Tree};
use bridge::Plain;
use naive::{Bindings, Naive};
use random::VARIABLES;

proptest! {
    /// Whichever variables a guard reads, the binder offers it the same bindings in the same order.
    #[test]
    fn the_binder_finds_the_bindings_of_the_naive_matcher(
        patterns in prop::collection::vec(random::pattern(), 1..6),
        text in random::file(),
        read in prop::sample::subsequence((0..VARIABLES).map(Variable).collect::<Vec<_>>(), 0..=VARIABLES as usize),
    ) {
        let (bridge, tree) = parsed(&text);
        let program = Program::new(&bridge.signature, Builtins::default(), vec![reporting_rules(&patterns, &read)]);
        let (mut document, mut fresh_names) = (Document::new(Path::new(""), &bridge, &tree), FreshNames::default());
        // The same terms once more as generated ones, for which no index of the file helps.
        let copy = generated_copy(&mut document, tree.root().into());
        let call = Call { document: &mut document, bridge: &bridge, site: tree.root(), fresh_names: &mut fresh_names };
        let mut binder = Binder::new(call, States::scan(&program.automata, &tree));
        let mut nodes = vec![Cursor::from(tree.root()), Cursor::from(copy)];
        while let Some(node) = nodes.pop() {
            nodes.extend(node.children(binder.terms()));
            for (arm, pattern) in (0..).zip(&patterns) {
                let children = binder.children(&node);
                let subjects = match pattern.is_run() {
                    true => (0..children.len()).map(|start| Value::List(children.part(start..children.len()))).collect(),
                    false => vec![Value::Node(node.clone())],
                };
                for subject in subjects {
                    let Some(expected) = Naive::new(binder.terms()).solutions(pattern, &subject) else { continue };
                    let found = solutions(&mut binder, &program, arm, subject);
                    let place = binder.terms().display(node.term());
                    prop_assert_eq!(distinct(found, &read), distinct(expected, &read), "{:?} on {}", pattern, place);
                }
            }
        }
    }

    /// With the literal filter, sections that are skipped, and the automaton's candidates.
    #[test]
    fn a_run_reports_where_the_naive_matcher_matches(
        patterns in prop::collection::vec(random::pattern(), 1..4),
        text in random::file(),
    ) {
        let (bridge, tree) = parsed(&text);
        let document = Document::new(Path::new(""), &bridge, &tree);
        let mut expected = Vec::new();
        for node in tree.subtree(tree.root()).filter(|&node| node != tree.root()) {
            let siblings = List::children_of(&tree.parent(node).unwrap().into(), &document.terms);
            let run = Value::List(siblings.part(tree.index_in_parent(node)..siblings.len()));
            for (rule, pattern) in patterns.iter().enumerate() {
                let subject = if pattern.is_run() { run.clone() } else { Value::node(node) };
                let Some(solutions) = Naive::new(&document.terms).solutions(pattern, &subject) else { return Ok(()) };
                expected.extend(solutions.first().map(|_| (tree.span(node).start, rule.to_string())));
            }
        }
        let rules = RuleSet::new(Language::new(Plain::new()), vec![reporting_rules(&patterns, &[])]);
        let outcome = run(&rules, Path::new(""), Arc::new(text.into_bytes()), &Uncached);
        let mut found: Vec<_> = outcome.findings.iter().map(|one| (one.location.span.start, one.rule.to_string())).collect();
        [&mut found, &mut expected].into_iter().for_each(|list| list.sort());
        prop_assert_eq!(outcome.problems, []);
        prop_assert_eq!(found, expected);
    }
}

fn parsed(text: &str) -> (Plain, Tree) {
    let bridge = Plain::new();
    let tree = parse(&bridge, Path::new(""), Arc::new(text.into())).unwrap();
    (bridge, tree)
}

fn generated_copy(document: &mut Document, term: crate::syntax::term::Term) -> crate::syntax::term::Term {
    let children = document.terms.children(term).into_iter();
    let children: Vec<_> = children.map(|child| generated_copy(document, child)).collect();
    document.terms.with_children(term, &children)
}

/// A rule for each pattern, named by its number, with a guard that mentions these variables.
fn reporting_rules(patterns: &[Pattern], read: &[Variable]) -> Arc<RuleFile> {
    let rules = patterns.iter().enumerate().map(|(number, pattern)| {
        let guard = (!read.is_empty()).then(|| Expr::List(read.iter().copied().map(Expr::Variable).collect()));
        let arm = Arm { pattern: pattern.clone(), guard, result: Expr::Report(Level::Note, Expr::Root.into()) };
        let arms = vec![RuleArm::plain(arm, VARIABLES as usize)];
        Rule { name: number.to_string().into(), message: None, imported: false, atomic: false, is_unsafe: false, arms }
    });
    Arc::new(RuleFile {
        path: "".into(),
        rules: rules.collect(),
        functions: vec![],
        strategies: vec![],
        main: None,
        grammars: vec![],
    })
}

fn solutions<'a>(
    binder: &mut Binder<'_, 'a>,
    program: &'a Program,
    arm: u32,
    subject: Value,
) -> Vec<(usize, Bindings)> {
    binder.steps_left = u64::MAX;
    let caller = binder.frames.enter(VARIABLES as usize);
    let (search, is_run) = match (&program.planned(arm).run, subject) {
        (Some(plan), Value::List(siblings)) => (binder.search_run(plan, siblings), true),
        (_, node) => (binder.search(program.plan(&program.arm(arm).arm.pattern), node, false), false),
    };
    let mut found = Vec::new();
    while let Some(solution) = binder.next(&search).unwrap() {
        let bindings = (0..VARIABLES).map(|variable| binder.frames.get(Variable(variable)).cloned());
        found.push((if is_run { solution.length } else { 1 }, bindings.collect()));
    }
    binder.frames.leave(caller);
    found
}

/// The solutions, with nodes by their identity, that a guard which reads these variables can tell from earlier ones.
fn distinct(solutions: Vec<(usize, Bindings)>, read: &[Variable]) -> Vec<(usize, Vec<Option<String>>)> {
    fn identity(value: &Value) -> String {
        match value {
            Value::List(list) => format!("[{}]", list.iter().map(identity).collect::<Vec<_>>().join(" ")),
            _ => format!("{:?}", value.to_term().unwrap()),
        }
    }
    let mut seen = std::collections::HashSet::new();
    let shown = solutions.into_iter().map(|(length, bindings)| {
        (length, bindings.iter().map(|value| value.as_ref().map(identity)).collect::<Vec<_>>())
    });
    let key = |all: &[Option<String>]| read.iter().map(|variable| all[variable.0 as usize].clone()).collect::<Vec<_>>();
    shown.filter(|(length, bindings)| seen.insert((*length, key(bindings)))).collect()
}
