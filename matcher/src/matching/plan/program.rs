//! All rule files of one language, planned.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::patterns::Planner;
use super::variables::mentions;
use super::{ListPlan, Plan};
use crate::ensure_sufficient_stack;
use crate::ir::{Arm, Expr, Pattern, Rule, RuleArm, RuleFile, Variable};
use crate::language::builtin::Builtins;
use crate::matching::automaton::{Automaton, AutomatonBuilder, HeadTest};
use crate::syntax::term::Signature;

/// The number of a rule arm. Arms are numbered through all files and rules, in order.
pub type ArmId = u32;

pub struct Program {
    pub files: Vec<Arc<RuleFile>>,
    pub builtins: Builtins,
    /// The first is that of the rules' own patterns.
    pub automata: Vec<Automaton>,
    pub arms: Vec<PlannedArm>,
    pub has_runs: bool,
    /// By the address of the pattern, which the files keep in place.
    plans: FxHashMap<usize, Plan>,
}

pub struct PlannedArm {
    pub file: usize,
    /// The index of the rule in its file.
    pub rule: usize,
    arm: usize,
    /// The plan, if the arm matches a run of siblings and not a node.
    pub run: Option<ListPlan>,
    pub may_report: bool,
    pub may_rewrite: bool,
}

impl Program {
    pub fn new(signature: &Signature, builtins: Builtins, files: Vec<Arc<RuleFile>>) -> Program {
        let (mut tests, mut plans) = (AutomatonBuilder::new(0), FxHashMap::default());
        let (mut arms, mut roots, mut automata) = (Vec::new(), Vec::new(), Vec::new());
        let holders = signature.kinds().filter(|info| signature.free() || info.holds_statements());
        let holders = HeadTest::Kinds(holders.map(|info| info.kind).collect());
        for (file_index, file) in files.iter().enumerate() {
            let mut own_tests = AutomatonBuilder::new(automata.len() as u32 + 1);
            for function in &file.functions {
                let mut walk = Walk { planner: Planner::new(signature, &mut own_tests), plans: &mut plans };
                walk.planner.bound.extend((0..function.parameters as u32).map(Variable));
                walk.value(&function.body);
            }
            for (rule_index, rule) in file.rules.iter().enumerate() {
                for (arm_index, RuleArm { arm, .. }) in rule.arms.iter().enumerate() {
                    let mut walk = Walk { planner: Planner::new(signature, &mut tests), plans: &mut plans };
                    let run = walk.pattern(arm, arm.pattern.is_run());
                    walk.planner.tests = &mut own_tests;
                    walk.guard_and_result(arm);
                    roots.push(match &run {
                        Some(run) => tests.node(holders.clone(), run.nfa.clone().among_others()),
                        None => plans[&address(&arm.pattern)].may,
                    });
                    let (may_report, may_rewrite) = effects(&arm.result);
                    let (file, rule) = (file_index, rule_index);
                    arms.push(PlannedArm { file, rule, arm: arm_index, run, may_report, may_rewrite });
                }
            }
            automata.extend((!own_tests.is_empty()).then(|| own_tests.finish(signature, Vec::new())));
        }
        automata.insert(0, tests.finish(signature, roots));
        let has_runs = arms.iter().any(|arm| arm.run.is_some());
        Program { files, builtins, automata, arms, has_runs, plans }
    }

    /// The plan of any pattern in the files, except of one that matches a run.
    pub fn plan(&self, pattern: &Pattern) -> &Plan {
        &self.plans[&address(pattern)]
    }

    pub fn planned(&self, arm: ArmId) -> &PlannedArm {
        &self.arms[arm as usize]
    }

    pub fn rule(&self, arm: ArmId) -> &Rule {
        let planned = self.planned(arm);
        &self.files[planned.file].rules[planned.rule]
    }

    pub fn arm(&self, arm: ArmId) -> &RuleArm {
        &self.rule(arm).arms[self.planned(arm).arm]
    }

    pub fn arms_of(&self, file: usize, rule: usize) -> Range<ArmId> {
        let first = self.arms.partition_point(|arm| (arm.file, arm.rule) < (file, rule));
        first as ArmId..(first + self.files[file].rules[rule].arms.len()) as ArmId
    }

    /// Groups arms that are in order.
    pub fn by_rule<'s>(&self, arms: &'s [ArmId]) -> impl Iterator<Item = &'s [ArmId]> {
        let rule = |arm| (self.planned(arm).file, self.planned(arm).rule);
        arms.chunk_by(move |&left, &right| rule(left) == rule(right))
    }

    /// Whether a match of the arm may cover several top-level items.
    pub fn spans_items(&self, arm: ArmId) -> bool {
        self.planned(arm).run.is_some() || self.plan(&self.arm(arm).arm.pattern).may_match_file()
    }
}

fn address(pattern: &Pattern) -> usize {
    std::ptr::from_ref(pattern).addr()
}

/// Whether a result may be a report, and whether it may be a rewrite.
fn effects(result: &Expr) -> (bool, bool) {
    let either = |left: (bool, bool), right: (bool, bool)| (left.0 || right.0, left.1 || right.1);
    match result {
        Expr::Report(..) => (true, false),
        Expr::Let { body, .. } => effects(body),
        Expr::If { then, otherwise, .. } => either(effects(then), effects(otherwise)),
        Expr::Match(_, arms) => arms.iter().map(|arm| effects(&arm.result)).fold((false, false), either),
        _ => (false, true),
    }
}

/// Meets the patterns of a rule arm or a function in the order in which they are matched.
struct Walk<'w> {
    planner: Planner<'w>,
    plans: &'w mut FxHashMap<usize, Plan>,
}

impl Walk<'_> {
    fn pattern(&mut self, arm: &Arm, as_run: bool) -> Option<ListPlan> {
        self.planner.mattering = arm.guard.iter().flat_map(mentions).collect();
        self.planner.note_equalities(&arm.pattern);
        let run = as_run.then(|| self.planner.run(&arm.pattern));
        if !as_run {
            self.plans.insert(address(&arm.pattern), self.planner.tree(&arm.pattern));
        }
        run
    }

    fn guard_and_result(&mut self, arm: &Arm) {
        arm.guard.iter().chain([&arm.result]).for_each(|expression| self.value(expression));
    }

    fn value(&mut self, expression: &Expr) {
        ensure_sufficient_stack(|| match expression {
            Expr::And(..) | Expr::Or(..) | Expr::Is(..) | Expr::Inside(_) | Expr::Flow { .. } => {
                let mut seen = FxHashSet::default();
                let repeated = mentions(expression).into_iter().filter(|variable| !seen.insert(*variable)).collect();
                self.condition(expression, &repeated);
            }
            Expr::Match(subject, arms) => {
                self.value(subject);
                let bound = self.planner.bound.clone();
                for arm in arms {
                    self.pattern(arm, false);
                    self.guard_and_result(arm);
                    self.planner.bound.clone_from(&bound);
                }
            }
            _ => {
                if let Expr::Let { variable, .. } | Expr::For { variable, .. } = expression {
                    self.planner.bound.insert(*variable);
                }
                expression.operands().into_iter().for_each(|operand| self.value(operand));
            }
        });
    }

    /// Walks a part of a condition, within which matching backtracks over the `mattering` variables.
    fn condition(&mut self, expression: &Expr, mattering: &FxHashSet<Variable>) {
        match expression {
            Expr::And(left, right) | Expr::Or(left, right) => {
                ensure_sufficient_stack(|| [left, right].into_iter().for_each(|side| self.condition(side, mattering)));
            }
            Expr::Is(..) | Expr::Inside(_) | Expr::Flow { .. } => {
                expression.operands().into_iter().for_each(|operand| self.value(operand));
                for pattern in expression.patterns() {
                    self.planner.mattering.clone_from(mattering);
                    self.planner.note_equalities(pattern);
                    self.plans.insert(address(pattern), self.planner.tree(pattern));
                }
            }
            _ => self.value(expression),
        }
    }
}
