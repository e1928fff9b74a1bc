//! Works out what a lowered pattern binds: how deep each variable's lists are, and whether it is certain to be bound.

use rwc_matcher::ensure_sufficient_stack;
use rwc_matcher::ir::{ListPattern, Pattern, Variable};

use super::scope::{Binding, Mark, Scope};
use super::sort::Sort;

/// A variable that is met again, and cannot equal what stands there.
pub struct Mismatch {
    pub variable: Variable,
    pub bound: Sort,
    pub met: Sort,
}

/// Adds to the scope what `pattern` binds when it matches a value of this sort.
pub fn record(scope: &mut Scope, pattern: &Pattern, subject: Sort) -> Vec<Mismatch> {
    let mut walk = Walk { scope, repetitions: Vec::new(), mismatches: Vec::new() };
    walk.tree(pattern, subject);
    walk.mismatches
}

struct Walk<'a> {
    scope: &'a mut Scope,
    /// Where each of the repetitions around this point began.
    repetitions: Vec<Mark>,
    mismatches: Vec<Mismatch>,
}

impl Walk<'_> {
    fn tree(&mut self, pattern: &Pattern, subject: Sort) {
        ensure_sufficient_stack(|| match pattern {
            Pattern::Wildcard | Pattern::Recur(_) => {}
            Pattern::Node(_, children) => self.list(children, Sort::TREE),
            Pattern::List(items) => self.list(items, subject.item()),
            Pattern::Bind(variable, inner) => {
                let sort = match **inner {
                    Pattern::List(_) => subject.item().listed(),
                    Pattern::Node(..) | Pattern::Resolved(..) if subject == Sort::UNKNOWN => Sort::TREE,
                    _ => subject,
                };
                self.meet(*variable, sort);
                self.tree(inner, subject);
            }
            Pattern::Not(inner) => {
                let mark = self.scope.mark();
                self.tree(inner, subject);
                self.scope.unbind(mark);
            }
            Pattern::And(parts) => parts.iter().for_each(|part| self.tree(part, subject)),
            Pattern::Or(options) => self.any_of(options, |walk, option| walk.tree(option, subject)),
            Pattern::Anywhere(inner) | Pattern::UnderPragmas(inner) | Pattern::Resolved(_, inner) => {
                self.tree(inner, Sort::TREE)
            }
            Pattern::Recursive(_, inner) => self.collect(|walk| walk.tree(inner, Sort::TREE)),
        });
    }

    fn list(&mut self, pattern: &ListPattern, item: Sort) {
        ensure_sufficient_stack(|| match pattern {
            ListPattern::One(inner) => self.tree(inner, item),
            ListPattern::Sequence(parts) => parts.iter().for_each(|part| self.list(part, item)),
            ListPattern::Or(options) => self.any_of(options, |walk, option| walk.list(option, item)),
            ListPattern::Repeat(_, inner) => self.collect(|walk| walk.list(inner, item)),
            ListPattern::Bind(variable, inner) => {
                self.meet(*variable, item.listed());
                self.list(inner, item);
            }
        });
    }

    fn meet(&mut self, variable: Variable, met: Sort) {
        if self.scope.aliases.iter().any(|&(_, alias)| alias == variable) {
            return;
        }
        let Some(Binding { sort: bound, certain, .. }) = self.scope.binding(variable) else {
            return self.scope.bind(variable, Binding::certain(met));
        };
        // Each repetition that began after the variable was bound can go through one level of its lists.
        let later = self.repetitions.iter().filter(|&&start| self.scope.was_bound_at(start, variable)).count() as u32;
        if (bound.is_exact() && bound.depth < met.depth) || (met.is_exact() && bound.depth > met.depth + later) {
            self.mismatches.push(Mismatch { variable, bound, met });
        }
        if !certain {
            self.scope.bind(variable, Binding::certain(bound));
        }
    }

    fn any_of<T>(&mut self, options: &[T], walk: impl Fn(&mut Self, &T)) {
        let mark = self.scope.mark();
        let each = options.iter().map(|option| {
            walk(self, option);
            self.scope.unbind(mark)
        });
        let alternatives = each.collect();
        self.scope.bind_any_of(alternatives);
    }

    /// What is first bound under a repetition becomes a list, which is there even if no round adds to it.
    fn collect(&mut self, walk: impl FnOnce(&mut Self)) {
        let start = self.scope.mark();
        self.repetitions.push(start);
        walk(self);
        self.repetitions.pop();
        for (variable, binding) in self.scope.unbind(start) {
            if !self.scope.was_bound_at(start, variable) {
                self.scope.bind(variable, Binding { sort: binding.sort.listed(), certain: true, collects: true });
            }
        }
    }
}
