//! What the conditionals around an offset of the main file imply about the builds that compile it. For example, inside
//! `#ifdef A`, a declaration under `#ifndef A` is not visible, whichever file contains it.

use rwc_matcher::branches::BranchId;

use super::expression::{BinaryOperator, Expression, Name, Node};
use crate::preprocessor::header_index::Condition;
use crate::preprocessor::{FileId, Location, MAIN_FILE, TranslationUnit};

pub struct Assumptions {
    /// Branches of the main file, each with the value of its condition.
    condition_values: Vec<(BranchId, bool)>,
    facts: Vec<DefinednessFact>,
}

/// States whether the macro `name` is defined at `location`.
struct DefinednessFact {
    name: Name,
    is_defined: bool,
    location: Location,
}

impl TranslationUnit {
    /// Removes the candidates that no build compiles together with `offset` of the main file, unless none would remain.
    pub fn retain_compatible<T>(
        &self,
        offset: u32,
        candidates: &mut Vec<T>,
        get_location: impl Fn(&T) -> Option<Location>,
    ) {
        if candidates.len() <= 1 {
            return;
        }
        let Some(assumptions) = self.collect_assumptions(offset) else { return };
        let is_compatible =
            |candidate: &T| get_location(candidate).is_none_or(|location| !self.contradicts(location, &assumptions));
        if candidates.iter().any(is_compatible) {
            candidates.retain(is_compatible);
        }
    }

    /// Returns `None` if `offset` is outside all conditionals of the main file.
    pub(in crate::preprocessor) fn collect_assumptions(&self, offset: u32) -> Option<Assumptions> {
        let index = &self.main_file.header.index;
        let enclosing = index.branches.list_enclosing(offset);
        let condition_values: Vec<_> = enclosing.flat_map(|branch| index.list_requirements(branch)).collect();
        let mut facts = Vec::new();
        for &(branch, value) in &condition_values {
            let location = Location::in_main_file(index.branches[branch].opening.start);
            let mut add_fact =
                |name: &[u8], is_defined| facts.push(DefinednessFact { name: name.into(), is_defined, location });
            match index.get_condition(branch) {
                Condition::Defined(name) => add_fact(name, value),
                Condition::Undefined(name) => add_fact(name, !value),
                Condition::Expression(condition) => deduce_facts(condition, value, add_fact),
                Condition::Else | Condition::Unparsed => {}
            }
        }
        (!condition_values.is_empty()).then_some(Assumptions { condition_values, facts })
    }

    fn contradicts(&self, location: Location, assumptions: &Assumptions) -> bool {
        // Only the first inclusion of a header is known, so the chain ends at a header that is included again.
        let mut chain = std::iter::successors(Some(location), |inner| {
            self.includes.find_directive(inner.file).filter(|_| !self.includes.is_repeated(inner.file))
        });
        chain.any(|step| self.is_compiled_in_file(step, Some(assumptions)) == Some(false))
    }
}

impl Assumptions {
    pub(super) fn find_condition_value(&self, file: FileId, branch: BranchId) -> Option<bool> {
        let assumed = self.condition_values.iter().find(|&&(assumed, _)| file == MAIN_FILE && assumed == branch);
        assumed.map(|&(_, value)| value)
    }

    /// A fact applies at `location` if no `#define` or `#undef` of its macro is between the two.
    pub(super) fn is_defined(&self, unit: &TranslationUnit, name: &[u8], location: Location) -> Option<bool> {
        let get_order = |location| unit.includes.get_reading_order(location);
        let applies = |fact: &&DefinednessFact| {
            let fact_order = get_order(fact.location);
            let use_order = get_order(location);
            let between = fact_order.min(use_order)..fact_order.max(use_order);
            !unit.list_macro_directives(name).iter().any(|directive| between.contains(&get_order(directive.location)))
        };
        self.facts.iter().filter(|fact| *fact.name == *name).find(applies).map(|fact| fact.is_defined)
    }

    /// Whether the macro `name` is known to be undefined somewhere between `start` and `end`.
    pub(in crate::preprocessor) fn is_undefined_between(
        &self,
        unit: &TranslationUnit,
        name: &[u8],
        start: Location,
        end: Location,
    ) -> bool {
        let get_order = |location| unit.includes.get_reading_order(location);
        let mut negative_facts = self.facts.iter().filter(|fact| !fact.is_defined && *fact.name == *name);
        negative_facts.any(|fact| (get_order(start)..get_order(end)).contains(&get_order(fact.location)))
    }
}

/// Reports each `defined` operator whose value follows from the `value` of the whole `condition`.
fn deduce_facts(condition: &Expression, value: bool, mut add_fact: impl FnMut(&[u8], bool)) {
    let mut pending = vec![(condition.get_root(), value)];
    while let Some((node, value)) = pending.pop() {
        match (&condition[node], value) {
            (&Node::Not(operand), _) => pending.push((operand, !value)),
            (&Node::Binary(BinaryOperator::LogicalAnd, left, right), true)
            | (&Node::Binary(BinaryOperator::LogicalOr, left, right), false) => {
                pending.extend([(left, value), (right, value)]);
            }
            (Node::Defined(name), _) => add_fact(name, value),
            _ => {}
        }
    }
}
