//! Rules, their arms, and functions. Each is lowered once, when it is first mentioned.

use rwc_matcher::ir::{Arm, Expr, Function, FunctionId, Pattern, Rule, RuleArm};

use super::context::{Lowering, Site};
use super::expr::Want;
use super::scope::Special;
use super::shapes::bind;
use super::sort::Sort;
use crate::resolve::imports::ModuleId;
use crate::syntax::ast;

impl Lowering<'_> {
    /// Returns the rule's index.
    pub fn rule(&mut self, module: ModuleId, rule: &ast::Rule) -> usize {
        let (index, is_new) = self.rules.reserve((module, rule.name.span));
        if is_new {
            let site = Site::top(module);
            if rule.arms.is_empty() && self.diagnostics.count() == 0 {
                self.error(site, rule.name.span, "this rule has no arms").help("an arm is `PATTERN => RESULT`");
            }
            self.map_rule(site, rule);
            let arms = rule.arms.iter().map(|arm| self.in_new_frame(|this| this.rule_arm(site, arm))).collect();
            let lowered = Rule {
                name: (*rule.name.text).into(),
                message: rule.message.as_deref().map(Into::into),
                imported: module != self.modules.root_id(),
                atomic: rule.atomic,
                is_unsafe: rule.is_unsafe,
                arms,
            };
            self.rules.set(index, lowered);
        }
        index
    }

    /// Returns what is known about the function's result, too. While it is being lowered, that is nothing.
    pub fn function(&mut self, module: ModuleId, definition: &ast::Definition<ast::Expr>) -> (FunctionId, Sort) {
        let (index, is_new) = self.functions.reserve((module, definition.name.span));
        if is_new {
            let lowered = self.in_new_frame(|this| this.function_body(Site::top(module), definition));
            self.functions.set(index, lowered);
        }
        (FunctionId(index as u32), self.functions.get(index).map_or(Sort::UNKNOWN, |&(_, sort)| sort))
    }

    /// Reports parameters that are repeated or reserved.
    pub fn check_parameters(&mut self, site: Site, parameters: &[ast::Name]) {
        for (index, name) in parameters.iter().enumerate().take(crate::limits::VARIABLES) {
            self.check_not_special(site, name);
            if let Some(first) = parameters[..index].iter().find(|other| other.text == name.text) {
                self.error(site, name.span, format!("`${}` is a parameter twice", name.text))
                    .label(first.span, "first here");
            }
        }
    }

    pub fn check_not_special(&mut self, site: Site, name: &ast::Name) {
        let meaning = match Special::named(name) {
            Some(Special::Root) => "the matched node",
            Some(Special::File) => "the whole file",
            None => return,
        };
        self.error(site, name.span, format!("`${}` is {meaning}, and cannot be bound", name.text))
            .help("choose another name");
    }

    /// The guard and the result of an arm whose pattern has been lowered.
    pub fn finish_arm(&mut self, site: Site, arm: &ast::Arm, pattern: Pattern, want: Want) -> (Arm, Sort) {
        let guard = arm.guard.as_ref().map(|guard| self.condition(site, guard));
        let (result, sort) = self.keeping_declarations(|this| this.expr(site, &arm.result, want));
        (Arm { pattern, guard, result }, sort)
    }

    fn rule_arm(&mut self, site: Site, written: &ast::Arm) -> RuleArm {
        let fragments = alternative_fragments(&written.pattern);
        (self.frame.among_entities, self.frame.is_only_fragments) = (true, fragments.is_some());
        self.frame.looks_under_pragmas = self.language.bridge.pragmas().is_some();
        let pattern = self.root_pattern(site, &written.pattern);
        (self.frame.among_entities, self.frame.looks_under_pragmas) = (false, false);
        let takes_one_entity = self.frame.single_entities > 0;
        if takes_one_entity && fragments != Some(self.frame.single_entities) {
            self.error(site, written.pattern.span, "only some of these alternatives declare one entity")
                .help("give those an arm of their own, since each entity of a declaration is tried alone");
        }
        self.frame.root = Some(if matches!(pattern, Pattern::List(_)) { Sort::TREE.listed() } else { Sort::TREE });
        let pattern_fragments = std::mem::take(&mut self.frame.pattern_fragments);
        let (mut arm, _) = self.finish_arm(site, written, pattern, Want::OUTCOME);
        for &(special, variable) in &self.frame.scope.aliases {
            let binds = Expr::Is(Box::new(special.into()), bind(variable, Pattern::Wildcard));
            arm.guard = Some(match arm.guard {
                Some(guard) => Expr::And(Box::new(binds), Box::new(guard)),
                None => binds,
            });
        }
        let ensures = written.ensures.iter().filter_map(|fragment| self.ensured(site, fragment)).collect();
        self.map_arm(written);
        let (variables, other_entities) = (self.frame.scope.len(), std::mem::take(&mut self.frame.other_entities));
        RuleArm { arm, variables, ensures, pattern_fragments, takes_one_entity, other_entities }
    }

    fn function_body(&mut self, site: Site, definition: &ast::Definition<ast::Expr>) -> (Function, Sort) {
        self.frame.root = Some(Sort::UNKNOWN);
        self.check_parameters(site, &definition.parameters);
        for parameter in &definition.parameters {
            self.frame.scope.declare(parameter, Sort::UNKNOWN);
        }
        let (mut body, sort) = self.keeping_declarations(|this| this.expr(site, &definition.body, Want::VALUE));
        for &(special, variable) in &self.frame.scope.aliases {
            body = Expr::Let { variable, value: Box::new(special.into()), body: Box::new(body) };
        }
        let (name, parameters) = ((*definition.name.text).into(), definition.parameters.len());
        (Function { name, parameters, variables: self.frame.scope.len(), body }, sort)
    }
}

/// How many fragments the pattern chooses from, if it does nothing else.
fn alternative_fragments(pattern: &ast::Pattern) -> Option<usize> {
    match &*pattern.form {
        ast::PatternForm::Fragment(_) => Some(1),
        ast::PatternForm::Bind(_, Some(inner)) => alternative_fragments(inner),
        ast::PatternForm::Or(options) => options.iter().map(alternative_fragments).sum(),
        _ => None,
    }
}

impl From<Special> for Expr {
    fn from(special: Special) -> Expr {
        match special {
            Special::Root => Expr::Root,
            Special::File => Expr::File,
        }
    }
}
