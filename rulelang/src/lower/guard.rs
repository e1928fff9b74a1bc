//! Conditions. What one binds when it holds stays in scope for what follows it.

use bstr::ByteSlice;
use regex::bytes::Regex;
use rwc_matcher::builtin::Shape;
use rwc_matcher::ir::{Direction, Expr, Pattern};

use super::context::{Lowering, Site};
use super::expr::Want;
use super::sort::Sort;
use crate::syntax::ast::{self, ExprForm, Name, Quoted};
use crate::syntax::strings;

impl Lowering<'_> {
    pub fn condition(&mut self, site: Site, condition: &ast::Expr) -> Expr {
        self.nested(site, condition.span, |this| this.condition_form(site, condition)).unwrap_or(Expr::Boolean(false))
    }

    fn condition_form(&mut self, site: Site, condition: &ast::Expr) -> Option<Expr> {
        let start = self.frame.scope.mark();
        Some(match &*condition.form {
            ExprForm::And(left, right) => {
                Expr::And(Box::new(self.condition(site, left)), Box::new(self.condition(site, right)))
            }
            ExprForm::Or(left, right) => {
                let [(left, first), (right, second)] =
                    [left, right].map(|side| (Box::new(self.condition(site, side)), self.frame.scope.unbind(start)));
                self.frame.scope.bind_any_of(vec![first, second]);
                Expr::Or(left, right)
            }
            ExprForm::Not(operand) => {
                let operand = self.condition(site, operand);
                self.frame.scope.leave(start);
                Expr::Not(Box::new(operand))
            }
            ExprForm::Is(subject, pattern) => {
                let (subject, sort) = self.expr(site, subject, Want::VALUE);
                Expr::Is(Box::new(subject), self.guard_pattern(site, pattern, sort))
            }
            ExprForm::Regex(subject, regex) => {
                Expr::Regex(Box::new(self.expr(site, subject, Want::VALUE).0), self.regex(site, *regex)?)
            }
            ExprForm::Inside(pattern) => Expr::Inside(self.context_pattern(site, pattern)),
            ExprForm::Flow(direction, target, avoiding) => self.flow(site, *direction, target, avoiding.as_ref()),
            _ => self.operand(site, condition, Shape::Boolean).0,
        })
    }

    fn guard_pattern(&mut self, site: Site, pattern: &ast::Pattern, subject: Sort) -> Pattern {
        self.frame.among_entities = true;
        self.frame.looks_under_pragmas = self.language.bridge.pragmas().is_some();
        self.frame.is_guard = true;
        let lowered = self.test_pattern(site, pattern, subject);
        self.frame.is_guard = false;
        self.frame.looks_under_pragmas = false;
        self.frame.among_entities = false;
        lowered
    }

    /// A pattern for code around the match, which the result does not replace.
    fn context_pattern(&mut self, site: Site, pattern: &ast::Pattern) -> Pattern {
        let known = self.frame.declarations.len();
        let lowered = self.guard_pattern(site, pattern, Sort::TREE);
        self.frame.declarations.truncate(known);
        lowered
    }

    fn flow(
        &mut self,
        site: Site,
        direction: Direction,
        target: &ast::Pattern,
        avoiding: Option<&(Name, ast::Pattern)>,
    ) -> Expr {
        let target = self.context_pattern(site, target);
        let mark = self.frame.scope.mark();
        let avoiding = avoiding.map(|(word, pattern)| {
            if &*word.text != "avoiding" {
                self.error(site, word.span, format!("expected `avoiding`, found `{}`", word.text));
            }
            self.context_pattern(site, pattern)
        });
        self.frame.scope.leave(mark);
        Expr::Flow { direction, target, avoiding }
    }

    fn regex(&mut self, site: Site, quoted: Quoted) -> Option<Regex> {
        let text = self.text(site, strings::inside(quoted.0));
        // A byte that is not part of UTF-8 stands for itself.
        let chunks = ByteSlice::utf8_chunks(text).flat_map(|chunk| {
            [chunk.valid().to_owned()]
                .into_iter()
                .chain(chunk.invalid().iter().map(|byte| format!(r"(?-u:\x{byte:02X})")))
        });
        let compiled = Regex::new(&chunks.collect::<String>()).inspect_err(|error| {
            let explanation = error.to_string();
            let reason = explanation.lines().last().unwrap_or_default().trim_start_matches("error: ");
            self.error(site, quoted.0, format!("this is not a regular expression: {reason}"));
        });
        compiled.ok()
    }
}
