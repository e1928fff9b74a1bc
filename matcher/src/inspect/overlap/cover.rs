//! Proves that one pattern matches all that another does. Where it finds no proof, the answer is no.

use std::cell::Cell;

use crate::ensure_sufficient_stack;
use crate::ir::{Head, ListPattern, Pattern, Repetition, Variable};
use crate::matching::plan::variables::{occurrences, occurrences_in_list};

const STEPS: u32 = 20_000;

pub fn covers(general: &Pattern, special: &Pattern) -> bool {
    let proof = Proof { steps_left: Cell::new(STEPS) };
    general == special || (general.is_run() == special.is_run() && proof.tree(general, special, Vec::new()).is_some())
}

/// The variables that the general pattern has bound, each with a part of the special one that names its value.
type Bound<'p> = Vec<(Variable, Option<Identity<'p>>)>;

#[derive(Clone, Copy, PartialEq)]
enum Identity<'p> {
    Variable(Variable),
    Token(&'p Pattern),
}

struct Proof {
    steps_left: Cell<u32>,
}

impl Proof {
    fn tree<'p>(&self, general: &Pattern, special: &'p Pattern, mut bound: Bound<'p>) -> Option<Bound<'p>> {
        self.steps_left.set(self.steps_left.get().checked_sub(1)?);
        ensure_sufficient_stack(|| match (general, special) {
            (Pattern::Wildcard, _) => Some(bound),
            (Pattern::Bind(variable, inner), _) => {
                match bound.iter().find(|(known, _)| known == variable) {
                    Some((_, known)) if known.is_none() || *known != identity(special) => return None,
                    Some(_) => {}
                    None => bound.push((*variable, identity(special))),
                }
                self.tree(inner, special, bound)
            }
            (Pattern::UnderPragmas(wide), Pattern::UnderPragmas(narrow)) => self.tree(wide, narrow, bound),
            (Pattern::UnderPragmas(wide), _) => self.tree(wide, special, bound),
            (Pattern::Resolved(resolution, wide), Pattern::Resolved(other, narrow)) if resolution == other => {
                self.tree(wide, narrow, bound)
            }
            (Pattern::And(parts), _) => parts.iter().try_fold(bound, |bound, part| self.tree(part, special, bound)),
            (_, Pattern::Or(options)) => options
                .iter()
                .all(|option| self.tree(general, option, bound.clone()).is_some())
                .then(|| unnamed(bound, general)),
            (Pattern::Or(options), _) => (options.iter().find_map(|option| self.tree(option, special, bound.clone())))
                .or_else(|| self.by_cases(options, special, &bound).then(|| unnamed(bound.clone(), general)))
                .or_else(|| self.in_parts(general, special, &bound)),
            (Pattern::Node(wide, children), Pattern::Node(narrow, others)) if includes(wide, narrow) => {
                self.list(&children.elements(), &others.elements(), false, bound)
            }
            (Pattern::List(run), Pattern::List(other)) => self.list(&run.elements(), &other.elements(), true, bound),
            (Pattern::Not(refused), Pattern::Not(other))
                if occurrences(refused).is_empty() && occurrences(other).is_empty() =>
            {
                self.tree(other, refused, Vec::new()).map(|_| bound)
            }
            (Pattern::Not(refused), Pattern::Node(head, _)) => {
                let refused = if let Pattern::Resolved(_, written) = &**refused { written } else { refused };
                matches!(&**refused, Pattern::Node(other, _) if !includes(head, other) && !includes(other, head))
                    .then_some(bound)
            }
            (Pattern::Anywhere(wanted), _) => self
                .tree(wanted, special, bound.clone())
                .or_else(|| self.in_parts(general, special, &bound))
                .or_else(|| {
                    let mut below = certainly_below(special).into_iter();
                    below.find_map(|part| self.tree(general, part, bound.clone()))
                }),
            _ => self.in_parts(general, special, &bound),
        })
    }

    /// It is enough to cover one of the things that the special pattern asks for.
    fn in_parts<'p>(&self, general: &Pattern, special: &'p Pattern, bound: &Bound<'p>) -> Option<Bound<'p>> {
        let is_conjunction = matches!(special, Pattern::Bind(..) | Pattern::And(_) | Pattern::Resolved(..));
        special.parts().into_iter().filter(|_| is_conjunction).find_map(|part| self.tree(general, part, bound.clone()))
    }

    /// `p | (q & !p)` covers what `q` does. A hole for the body of a control statement has this form.
    fn by_cases<'p>(&self, options: &[Pattern], special: &'p Pattern, bound: &Bound<'p>) -> bool {
        let [first, Pattern::And(second)] = options else { return false };
        let [wanted, Pattern::Not(refused)] = &second[..] else { return false };
        occurrences(refused).is_empty()
            && self.tree(first, refused, bound.clone()).is_some()
            && self.tree(wanted, special, bound.clone()).is_some()
    }

    /// Of a run, only the start needs to be covered.
    fn list<'p>(
        &self,
        general: &[&ListPattern],
        special: &[&'p ListPattern],
        is_run: bool,
        mut bound: Bound<'p>,
    ) -> Option<Bound<'p>> {
        self.steps_left.set(self.steps_left.get().checked_sub(1)?);
        let Some((&first, later)) = general.split_first() else {
            return (is_run || special.is_empty()).then_some(bound);
        };
        let (body, most) = match first {
            ListPattern::One(wide) => {
                let (ListPattern::One(narrow), rest) = special.split_first()? else { return None };
                return ensure_sufficient_stack(|| self.list(later, rest, is_run, self.tree(wide, narrow, bound)?));
            }
            ListPattern::Bind(_, run) if **run == ListPattern::anything() => (&Pattern::Wildcard, usize::MAX),
            ListPattern::Repeat(Repetition::Any, body) if let ListPattern::One(body) = &**body => (body, usize::MAX),
            ListPattern::Repeat(Repetition::Optional, body) if let ListPattern::One(body) = &**body => (body, 1),
            _ => return None,
        };
        let variables: Vec<_> =
            occurrences_in_list(first).iter().map(|occurrence| (occurrence.variable, None)).collect();
        if variables.iter().any(|(variable, _)| bound.iter().any(|(known, _)| known == variable)) {
            return None;
        }
        bound.extend(variables);
        let is_taken = |element: &&&ListPattern| {
            (most > 1 || matches!(element, ListPattern::One(_)))
                && element.patterns().into_iter().all(|narrow| self.tree(body, narrow, Vec::new()).is_some())
        };
        let most = special.iter().take(most).take_while(is_taken).count();
        (0..=most)
            .find_map(|taken| ensure_sufficient_stack(|| self.list(later, &special[taken..], is_run, bound.clone())))
    }
}

/// After a proof by cases, nothing is known about the values of the pattern's variables.
fn unnamed<'p>(mut bound: Bound<'p>, general: &Pattern) -> Bound<'p> {
    bound.extend(occurrences(general).iter().map(|occurrence| (occurrence.variable, None)));
    bound
}

fn identity(pattern: &Pattern) -> Option<Identity<'_>> {
    match pattern {
        Pattern::Bind(variable, _) => Some(Identity::Variable(*variable)),
        Pattern::Node(Head::Token(..), children) if children.elements().is_empty() => Some(Identity::Token(pattern)),
        Pattern::And(parts) => parts.iter().find_map(identity),
        _ => None,
    }
}

/// The patterns that match something in every match of this one.
fn certainly_below(pattern: &Pattern) -> Vec<&Pattern> {
    match pattern {
        Pattern::Anywhere(inner) | Pattern::UnderPragmas(inner) | Pattern::Resolved(_, inner) => vec![inner],
        Pattern::Node(_, children) => {
            let single = children.elements().into_iter().filter(|element| matches!(element, ListPattern::One(_)));
            single.flat_map(ListPattern::patterns).collect()
        }
        _ => Vec::new(),
    }
}

pub fn includes(wide: &Head, narrow: &Head) -> bool {
    match (wide, narrow) {
        (Head::Any, _) => true,
        (Head::Kind(kind), Head::Token(other, _)) => kind == other,
        _ => wide == narrow,
    }
}
