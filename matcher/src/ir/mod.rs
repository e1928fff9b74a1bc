//! Compiled rules: what the rule compiler hands to the matcher. All names are resolved and all checks have passed.

mod expr;
mod overlay;
mod pattern;
pub mod pragma;
mod strategy;

use std::path::PathBuf;
use std::sync::Arc;

pub use expr::{BuiltinId, Direction, Expr, FunctionId, Level, Operator, Replacement};
pub use overlay::{Among, looked_under, taken_alone};
pub use pattern::{
    ChildGroup, Head, ListPattern, NodeCondition, Pattern, RecursionId, Repetition, Resolution, Variable,
};
use rustc_hash::{FxHashMap, FxHashSet};
pub use strategy::{Strategy, StrategyId};

use crate::ensure_sufficient_stack;
use crate::syntax::term::Tree;
use pragma::Grammar;

/// One `.rw` file, compiled for one language, with all that it imports.
#[derive(Debug, Default)]
pub struct RuleFile {
    pub path: PathBuf,
    /// Its own rules, and the imported ones that its strategies may name.
    pub rules: Vec<Rule>,
    pub functions: Vec<Function>,
    pub strategies: Vec<Strategy>,
    /// Without it, the file's own rules take part in the default pass.
    pub main: Option<StrategyId>,
    /// The pragmas that it and its imports declare, but for the standard ones.
    pub grammars: Vec<Arc<Grammar>>,
}

impl RuleFile {
    /// A strategy and all that it may come to run, from left to right. A named one is entered once.
    pub fn parts_of<'f>(&'f self, strategy: &'f Strategy) -> Vec<&'f Strategy> {
        let (mut parts, mut pending, mut entered) = (Vec::new(), vec![strategy], FxHashSet::default());
        while let Some(part) = pending.pop() {
            parts.push(part);
            match part {
                Strategy::Named(id) if entered.insert(*id) => pending.push(&self.strategies[id.0 as usize]),
                _ => pending.extend(part.operands().iter().rev()),
            }
        }
        parts
    }

    /// Whether a strategy succeeds on a term in which none of its rules matches. `None` if that depends on the term's
    /// shape, or if the strategy may not end there. Otherwise such code need be neither parsed nor visited.
    pub fn idle_success(&self, strategy: &Strategy) -> Option<bool> {
        self.idle_success_with(strategy, &mut FxHashMap::default())
    }

    fn idle_success_with(&self, strategy: &Strategy, named: &mut FxHashMap<StrategyId, Option<bool>>) -> Option<bool> {
        use Strategy::*;
        let operands =
            strategy.operands().iter().map(|part| ensure_sufficient_stack(|| self.idle_success_with(part, named)));
        let operands: Vec<bool> = operands.collect::<Option<_>>()?;
        match strategy {
            Rule(_) => Some(false),
            Named(id) => named.get(id).copied().unwrap_or_else(|| {
                // While it is under way, a recursion finds `None`.
                named.insert(*id, None);
                let success = self.idle_success_with(&self.strategies[id.0 as usize], named);
                named.insert(*id, success);
                success
            }),
            Choice(_) => Some(operands.contains(&true)),
            Sequence(_) | TopDown(_) | BottomUp(_) => Some(!operands.contains(&false)),
            Pass(_) | Try(_) | Repeat(_) => Some(true),
            All(_) => operands[0].then_some(true),
            One(_) => (!operands[0]).then_some(false),
            Innermost(_) | Outermost(_) => (!operands[0]).then_some(true),
        }
    }
}

#[derive(Debug, Default)]
pub struct Rule {
    pub name: Arc<str>,
    /// The `///` comment.
    pub message: Option<Arc<str>>,
    pub imported: bool,
    pub atomic: bool,
    /// An `unsafe rule` may repeat side effects and change what names refer to.
    pub is_unsafe: bool,
    pub arms: Vec<RuleArm>,
}

#[derive(Debug)]
pub struct RuleArm {
    /// A [`Pattern::List`] here matches a run of siblings anywhere among statements.
    pub arm: Arm,
    /// The number of variables, nested ones included.
    pub variables: usize,
    /// What `ensure` asks for.
    pub ensures: Vec<Arc<Tree>>,
    /// The fragments of the pattern. The printer compares their spelling with the result's.
    pub pattern_fragments: Vec<Arc<Tree>>,
    /// The pattern is a declaration of one entity. It is tried on each entity of one that lists several.
    pub takes_one_entity: bool,
    /// Hidden variables for the entities beside the one that a part of the pattern declares. A result must keep them.
    pub other_entities: Vec<Variable>,
}

impl RuleArm {
    /// An arm that was not written in any language's fragments.
    pub fn plain(arm: Arm, variables: usize) -> RuleArm {
        let (ensures, pattern_fragments, takes_one_entity, other_entities) = Default::default();
        RuleArm { arm, variables, ensures, pattern_fragments, takes_one_entity, other_entities }
    }
}

/// `PATTERN where GUARD => RESULT`, in a rule or in a `match`.
#[derive(Debug)]
pub struct Arm {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
    pub result: Expr,
}

#[derive(Debug)]
pub struct Function {
    pub name: Arc<str>,
    /// The first variables are the parameters.
    pub parameters: usize,
    pub variables: usize,
    pub body: Expr,
}
