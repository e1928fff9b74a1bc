//! Notes where each part of a rule was written, if a [map](crate::ide::map) is asked for.

use rwc_matcher::ir::{ListPattern, Variable};
use rwc_matcher::term::Span;

use super::context::{Lowering, Site};
use crate::ide::map::{ArmMap, ConditionMap, Part, Place, RuleMap};
use crate::syntax::ast::{self, ExprForm};

impl Lowering<'_> {
    pub fn map_rule(&mut self, site: Site, rule: &ast::Rule) {
        let source = self.source(site);
        if let Some(maps) = &mut self.maps {
            maps.push(RuleMap { name: Place { source: source.clone(), span: rule.name.span }, arms: Vec::new() });
        }
    }

    /// The arm has just been lowered.
    pub fn map_arm(&mut self, arm: &ast::Arm) {
        let Some(rule) = self.maps.as_mut().and_then(|maps| maps.last_mut()) else { return };
        let scope = &self.frame.scope;
        rule.arms.push(ArmMap {
            pattern: arm.pattern.span,
            conditions: conditions(arm.guard.as_ref()),
            result: arm.result.span,
            variables: (0..scope.len() as u32).map(|index| scope.name(Variable(index)).text.clone()).collect(),
            parts: std::mem::take(&mut self.frame.written),
        });
    }

    /// Lowers a pattern that was written at `span`.
    pub fn mapped(
        &mut self,
        site: Site,
        span: impl FnOnce() -> Span,
        lower: impl FnOnce(&mut Self) -> ListPattern,
    ) -> ListPattern {
        let first = self.frame.written.len();
        let lowered = lower(self);
        if let (Some(_), ListPattern::One(pattern)) = (&self.maps, &lowered) {
            let place = Place { source: self.source(site).clone(), span: span() };
            let inner = self.frame.written.split_off(first);
            self.frame.written.push(Part::new(pattern, place, inner));
        }
        lowered
    }
}

fn conditions(guard: Option<&ast::Expr>) -> Vec<ConditionMap> {
    let (mut found, mut pending) = (Vec::new(), Vec::from_iter(guard));
    while let Some(condition) = pending.pop() {
        let operands = match &*condition.form {
            ExprForm::And(left, right) => {
                pending.extend([right, left]);
                continue;
            }
            ExprForm::Binary(_, left, right) => vec![left.span, right.span],
            ExprForm::Is(subject, _) | ExprForm::Regex(subject, _) => vec![subject.span],
            _ => Vec::new(),
        };
        found.push(ConditionMap { span: condition.span, operands });
    }
    found
}
