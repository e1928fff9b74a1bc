//! Finds code that rules from different files rewrite differently, so that a pass applies neither.

use std::path::Path;

use bstr::BString;

use super::ArmPath;
use super::sketch::{Demand, Sketch, Sketcher, laid_over, least_length, spread};
use crate::Document;
use crate::eval::{Evaluator, RewriteCandidate, Value};
use crate::ir::Pattern;
use crate::language::builtin::{Call, FreshNames};
use crate::matching::plan::{ArmId, Program};
use crate::pipeline::RuleSet;
use crate::syntax::term::{Category, Dialect, Kind, Term, Text, TreeBuilder};

pub struct Collision {
    pub arms: [ArmPath; 2],
    /// Code that both patterns match.
    pub witness: BString,
    /// What the rules make of it. `None` if their guards do not both hold on it, and so may keep the rules apart.
    pub results: Option<[BString; 2]>,
}

/// At most one for each pair of rules in the default pass.
pub fn collisions(rules: &RuleSet) -> Vec<Collision> {
    let (program, bridge) = (rules.get_program(), &*rules.get_language().bridge);
    let arms: Vec<ArmId> = rules.get_default_pass().arms().filter(|&arm| program.planned(arm).may_rewrite).collect();
    let by_rule: Vec<_> = program.by_rule(&arms).collect();
    let tree = TreeBuilder::default().finish(Text::default(), Dialect::default());
    let (mut document, mut fresh_names) = (Document::new(Path::new(""), bridge, &tree), FreshNames::default());
    let call = Call { document: &mut document, bridge, site: tree.root(), fresh_names: &mut fresh_names };
    let (mut evaluator, mut found) = (Evaluator::new(program, call, false), Vec::new());
    for (index, earlier) in by_rule.iter().enumerate() {
        let file = program.planned(earlier[0]).file;
        for later in by_rule[index..].iter().filter(|later| program.planned(later[0]).file != file) {
            let pairs = earlier.iter().flat_map(|&one| later.iter().map(move |&other| [one, other]));
            let all = pairs.flat_map(|pair| of_arms(&mut evaluator, pair));
            found.extend(all.min_by_key(|collision| collision.results.is_none()));
        }
    }
    found
}

/// Demands on a list of siblings, and the one at which each arm starts.
struct Layout<'p> {
    elements: Vec<Vec<Demand<'p>>>,
    starts: [usize; 2],
}

fn of_arms(evaluator: &mut Evaluator, arms: [ArmId; 2]) -> Vec<Collision> {
    let (program, signature) = (evaluator.program, evaluator.binder.terms().signature());
    let mut sketcher = Sketcher::new(signature, arms.map(|arm| program.arm(arm).arm.guard.as_ref()));
    let mut found = Vec::new();
    for Layout { elements, starts } in layouts(program, arms) {
        found.extend(sketcher.lists(&elements).iter().filter_map(|list| confirm(evaluator, arms, starts, list)));
    }
    found
}

/// Two matches collide if they have the same place, or if they are runs that partly overlap.
fn layouts(program: &Program, arms: [ArmId; 2]) -> Vec<Layout<'_>> {
    let [ones, others] = arms.map(|arm| match &program.arm(arm).arm.pattern {
        Pattern::List(run) => spread(run, least_length(run)),
        pattern => vec![vec![pattern]],
    });
    let mut layouts = Vec::new();
    for (one, other) in ones.iter().flat_map(|one| others.iter().map(move |other| (one, other))) {
        let shifted = (1..one.len()).map(|start| [0, start]).chain((1..other.len()).map(|start| [start, 0]));
        for starts in [[0, 0]].into_iter().chain(shifted).filter(|&starts| collide(starts, [one.len(), other.len()])) {
            let elements = laid_over(&laid_over(&[], 0, starts[0], one), 1, starts[1], other);
            layouts.push(Layout { elements, starts });
        }
    }
    layouts
}

fn collide(starts: [usize; 2], lengths: [usize; 2]) -> bool {
    starts[0].cmp(&starts[1]) == (starts[0] + lengths[0]).cmp(&(starts[1] + lengths[1]))
}

/// Runs both rules on the witness.
fn confirm(evaluator: &mut Evaluator, arms: [ArmId; 2], starts: [usize; 2], sketches: &[Sketch]) -> Option<Collision> {
    let (program, terms, mut blanks) = (evaluator.program, &mut evaluator.binder.call.document.terms, Vec::new());
    let among_statements =
        terms.signature().info(Kind::BLOCK).and_then(|block| block.rest).filter(|_| sketches.len() > 1);
    let witness: Vec<Term> = sketches.iter().map(|sketch| sketch.build(terms, among_statements, &mut blanks)).collect();
    let is_run = |side: usize| program.planned(arms[side]).run.is_some();
    let is_statement =
        terms.signature().free() || terms.signature().category(terms.kind(witness[0])) == Category::Statement;
    let subject = |side: usize, is_run: bool| match &witness[starts[side]..] {
        rest if is_run => Value::list(rest.iter().copied().map(Value::node)),
        rest => Value::node(rest[0]),
    };
    let mut matches = |side| {
        (is_statement || !is_run(side))
            && evaluator.at_first_match(arms[side], &subject(side, is_run(side)), |_| ()).is_some()
    };
    if !matches(0) || !matches(1) {
        return None;
    }
    let claims = [0, 1].map(|side| {
        let rule = program.planned(arms[side]);
        let all: Vec<_> = program.arms_of(rule.file, rule.rule).collect();
        evaluator.try_rule(&all, &|arm| subject(side, arm.run.is_some())).ok().flatten()
    });
    let results = match claims {
        [
            Some(RewriteCandidate { length: first, result: Some(one), .. }),
            Some(RewriteCandidate { length: second, result: Some(other), .. }),
        ] => {
            let terms = evaluator.binder.terms();
            let agree = starts == [0, 0]
                && one.len() == other.len()
                && one.iter().zip(&other).all(|(&one, &other)| terms.equal(one, other));
            if agree || !collide(starts, [first, second]) {
                return None;
            }
            Some([one, other].map(|result| text(evaluator, &result)))
        }
        _ => None,
    };
    Some(Collision { arms: arms.map(|arm| ArmPath::of(program, arm)), witness: text(evaluator, &witness), results })
}

fn text(evaluator: &mut Evaluator, terms: &[Term]) -> BString {
    evaluator.binder.call.text(&Value::nodes(terms.into()))[..].into()
}
