//! Strategies.

use rwc_matcher::ir::{Strategy, StrategyId};

use super::context::{Lowering, Site};
use crate::diagnostic::{did_you_mean, one_of};
use crate::resolve::imports::ModuleId;
use crate::resolve::names::Runnable;
use crate::syntax::ast::{self, Name, StrategyForm};

type Combinator = fn(Box<Strategy>) -> Strategy;

const COMBINATORS: [(&str, Combinator); 9] = [
    ("pass", Strategy::Pass),
    ("try", Strategy::Try),
    ("repeat", Strategy::Repeat),
    ("all", Strategy::All),
    ("one", Strategy::One),
    ("topdown", Strategy::TopDown),
    ("bottomup", Strategy::BottomUp),
    ("innermost", Strategy::Innermost),
    ("outermost", Strategy::Outermost),
];

impl Lowering<'_> {
    pub fn named_strategy(&mut self, module: ModuleId, definition: &ast::Definition<ast::Strategy>) -> StrategyId {
        let (index, is_new) = self.strategies.reserve((module, definition.name.span));
        let id = StrategyId(index as u32);
        if is_new {
            let site = Site::top(module);
            let body = self.in_new_frame(|this| this.strategy(site, &definition.body));
            if self.starts_with(&body, id, crate::limits::NESTING) {
                let name = &definition.name;
                self.error(site, name.span, format!("`{}` starts by running itself, so it never ends", name.text))
                    .help("run a rule first, or descend with `all(…)` or `one(…)`");
            }
            self.strategies.set(index, body);
        }
        id
    }

    fn strategy(&mut self, site: Site, strategy: &ast::Strategy) -> Strategy {
        let each =
            |this: &mut Self, parts: &[ast::Strategy]| parts.iter().map(|part| this.strategy(site, part)).collect();
        let lowered = self.nested(site, strategy.span, |this| match &*strategy.form {
            StrategyForm::Broken => None,
            StrategyForm::Named(name) => this.runnable(site, name),
            StrategyForm::Choice(parts) => Some(Strategy::Choice(each(this, parts))),
            StrategyForm::Sequence(parts) => Some(Strategy::Sequence(each(this, parts))),
            StrategyForm::Combinator(name, inner) => {
                let inner = Box::new(this.strategy(site, inner));
                Some(this.combinator(site, name)?(inner))
            }
        });
        lowered.unwrap_or(Strategy::Choice(Vec::new()))
    }

    fn runnable(&mut self, site: Site, name: &Name) -> Option<Strategy> {
        let Some(found) = self.look_up(&self.names.runnables, site, name) else {
            let help = did_you_mean(&name.text, "", self.names.runnables.visible(site.module));
            self.error(site, name.span, format!("there is no rule or strategy `{}`", name.text)).help = help;
            return None;
        };
        Some(match found.item {
            Runnable::Rule(rule) => Strategy::Rule(self.rule(found.module, rule)),
            Runnable::Strategy(definition) => Strategy::Named(self.named_strategy(found.module, definition)),
        })
    }

    fn combinator(&mut self, site: Site, name: &Name) -> Option<Combinator> {
        let found = COMBINATORS.iter().find(|(known, _)| *known == &*name.text);
        if found.is_none() {
            let names = COMBINATORS.map(|(known, _)| known);
            let all = || format!("write {}", one_of(names.map(|known| format!("`{known}`"))));
            let help = did_you_mean(&name.text, "", names).unwrap_or_else(all);
            self.error(site, name.span, format!("`{}` is not a way to run a strategy", name.text)).help(help);
        }
        found.map(|&(_, combinator)| combinator)
    }

    /// Whether the first thing that `strategy` does, within so many steps, is to run `target` on the same node.
    fn starts_with(&self, strategy: &Strategy, target: StrategyId, steps: usize) -> bool {
        let first = match strategy {
            Strategy::Named(id) if *id == target => return true,
            Strategy::Named(id) => self.strategies.get(id.0 as usize),
            Strategy::Choice(parts) | Strategy::Sequence(parts) => parts.first(),
            Strategy::Try(inner) | Strategy::Repeat(inner) | Strategy::TopDown(inner) => Some(&**inner),
            _ => None,
        };
        steps > 0 && first.is_some_and(|first| self.starts_with(first, target, steps - 1))
    }
}
