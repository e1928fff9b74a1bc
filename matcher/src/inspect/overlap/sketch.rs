//! Makes up small terms that several patterns may all match. It passes over `!p` and over runs that must be equal, so
//! the matcher must check what comes out.

use std::collections::BTreeMap;

use super::cover::includes;
use crate::ensure_sufficient_stack;
use crate::ir::{Expr, Head, ListPattern, Pattern, Repetition, Variable};
use crate::syntax::term::{Category, Kind, Model, Signature, Slot, Term, Terms};

/// How many alternatives are kept at each choice.
const WIDTH: usize = 12;
const STEPS: u32 = 5_000;
/// How often the values of equal variables are merged.
const ROUNDS: usize = 3;

/// A pattern, with the number of the arm that it comes from.
pub type Demand<'p> = (usize, &'p Pattern);
type Name = (usize, Variable);

/// A term with blanks.
#[derive(Clone)]
pub struct Sketch {
    /// `None` for a blank.
    head: Option<Head>,
    children: Vec<Sketch>,
    names: Vec<Name>,
}

pub struct Sketcher<'p> {
    signature: &'p Signature,
    /// For each arm, the parts of its guard.
    guards: [Vec<&'p Expr>; 2],
    steps_left: u32,
}

/// What is asked of one node, once all alternatives are chosen.
#[derive(Clone, Default)]
struct Needs<'p> {
    head: Option<&'p Head>,
    lists: Vec<(usize, &'p ListPattern)>,
    names: Vec<Name>,
}

impl<'p> Sketcher<'p> {
    pub fn new(signature: &'p Signature, guards: [Option<&'p Expr>; 2]) -> Sketcher<'p> {
        Sketcher { signature, guards: guards.map(|guard| guard.map_or(Vec::new(), Expr::conjuncts)), steps_left: STEPS }
    }

    /// Lists in which each element meets its demands, and equal variables have equal values.
    pub fn lists(&mut self, elements: &[Vec<Demand<'p>>]) -> Vec<Vec<Sketch>> {
        let mut lists = self.each(elements);
        for list in &mut lists {
            for _ in 0..ROUNDS {
                let mut values = BTreeMap::new();
                list.iter().for_each(|sketch| sketch.collect(&mut values));
                list.iter_mut().for_each(|sketch| sketch.substitute(&values));
            }
        }
        lists
    }

    fn each(&mut self, elements: &[Vec<Demand<'p>>]) -> Vec<Vec<Sketch>> {
        let mut lists = vec![Vec::new()];
        for demands in elements {
            let options = self.tree(demands.clone(), Needs::default());
            lists = product(&lists, &options.into_iter().map(|option| vec![option]).collect::<Vec<_>>());
            if lists.is_empty() {
                break;
            }
        }
        lists
    }

    fn tree(&mut self, mut demands: Vec<Demand<'p>>, mut needs: Needs<'p>) -> Vec<Sketch> {
        let Some(steps_left) = self.steps_left.checked_sub(1) else { return Vec::new() };
        self.steps_left = steps_left;
        while let Some((arm, pattern)) = demands.pop() {
            match pattern {
                Pattern::Wildcard | Pattern::Not(_) => {}
                Pattern::Recur(_) | Pattern::List(_) => return Vec::new(),
                Pattern::Node(head, children) => {
                    match needs.head {
                        Some(known) if includes(head, known) => {}
                        Some(known) if !includes(known, head) => return Vec::new(),
                        _ => needs.head = Some(head),
                    }
                    needs.lists.push((arm, children));
                }
                Pattern::Or(options) => {
                    let mut with = |option| {
                        ensure_sufficient_stack(|| self.tree([&demands[..], &[(arm, option)]].concat(), needs.clone()))
                    };
                    return options.iter().flat_map(&mut with).take(WIDTH).collect();
                }
                Pattern::Bind(variable, inner) => {
                    if !needs.names.contains(&(arm, *variable)) {
                        needs.names.push((arm, *variable));
                        demands.extend(self.guards[arm].iter().filter_map(|guard| match guard {
                            Expr::Is(tested, pattern) if matches!(**tested, Expr::Variable(one) if one == *variable) => Some((arm, pattern)),
                            _ => None,
                        }));
                    }
                    demands.push((arm, inner));
                }
                Pattern::And(_)
                | Pattern::Anywhere(_)
                | Pattern::UnderPragmas(_)
                | Pattern::Resolved(..)
                | Pattern::Recursive(..) => {
                    demands.extend(pattern.parts().into_iter().map(|part| (arm, part)));
                }
            }
        }
        ensure_sufficient_stack(|| self.node(needs))
    }

    fn node(&mut self, Needs { head, lists, names }: Needs<'p>) -> Vec<Sketch> {
        let info = if let Some(Head::Kind(kind)) = head { self.signature.info(*kind) } else { None };
        let least = lists.iter().map(|(_, list)| least_length(list)).chain(info.map(|info| info.slots.len())).max();
        let (least, mut sketches) = (least.unwrap_or_default(), Vec::new());
        for arity in (least..least + 3).filter(|&arity| info.is_none_or(|info| info.allows_arity(arity))) {
            let mut ways = vec![vec![Vec::new(); arity]];
            for &(arm, list) in &lists {
                let spread = spread(list, arity);
                let combined =
                    ways.iter().flat_map(|way| spread.iter().map(|patterns| laid_over(way, arm, 0, patterns)));
                ways = combined.take(WIDTH).collect();
            }
            let children = ways.iter().flat_map(|way| self.each(way)).take(WIDTH);
            sketches.extend(children.map(|children| Sketch { head: head.cloned(), children, names: names.clone() }));
            if !sketches.is_empty() {
                break;
            }
        }
        sketches
    }
}

impl Sketch {
    /// Fills each blank with a name, or with the least that its slot allows.
    pub fn build(&self, terms: &mut Terms, slot: Option<Slot>, blanks: &mut Vec<Option<Name>>) -> Term {
        let mut invent = || {
            let name = self.names.iter().min().copied();
            let known = blanks.iter().position(|known| known.is_some() && *known == name);
            blanks.extend(known.is_none().then_some(name));
            known.unwrap_or(blanks.len() - 1)
        };
        let name = |number: usize| [&[b'a' + (number % 26) as u8][..], &b"x".repeat(number / 26)].concat();
        let (kind, text) = match (&self.head, slot) {
            (Some(Head::Token(kind, text)), _) => (*kind, Some(text.to_vec())),
            (Some(Head::Kind(kind)), _) if terms.signature().is_name(*kind) => (*kind, Some(name(invent()))),
            (Some(Head::Kind(kind)), _) => {
                (*kind, terms.signature().is_token(*kind).then(|| (invent() + 2).to_string().into()))
            }
            (_, Some(Slot { optional: true, .. })) if self.names.is_empty() => (Kind::NONE, None),
            (_, Some(Slot { category: Category::Body, .. })) => (Kind::BLOCK, None),
            (_, Some(Slot { category: Category::Name(kind), .. })) => (kind, Some(name(invent()))),
            _ => (Kind::ATOM, Some(name(invent()))),
        };
        let info = terms.signature().info(kind);
        let mut children = Vec::new();
        for (index, child) in self.children.iter().enumerate() {
            children
                .push(ensure_sufficient_stack(|| child.build(terms, info.and_then(|info| info.slot(index)), blanks)));
        }
        let term = terms.exact(kind, text.as_deref(), &children, Model::Plain);
        let needs_statement = slot.is_some_and(|slot| slot.category == Category::Statement) && self.head.is_none();
        if needs_statement { terms.exact(Kind::STATEMENT, None, &[term], Model::Plain) } else { term }
    }

    fn collect(&self, values: &mut BTreeMap<Name, Sketch>) {
        for name in &self.names {
            values.entry(*name).and_modify(|known| known.merge(self)).or_insert_with(|| self.clone());
        }
        self.children.iter().for_each(|child| ensure_sufficient_stack(|| child.collect(values)));
    }

    fn substitute(&mut self, values: &BTreeMap<Name, Sketch>) {
        self.children.iter_mut().for_each(|child| ensure_sufficient_stack(|| child.substitute(values)));
        self.names.clone().iter().filter_map(|name| values.get(name)).for_each(|value| self.merge(value));
    }

    /// Where the two disagree, this one stays as it is.
    fn merge(&mut self, other: &Sketch) {
        self.names.extend(&other.names);
        self.names.sort_unstable();
        self.names.dedup();
        if self.head.is_none() {
            self.children.clone_from(&other.children);
        } else {
            self.children
                .iter_mut()
                .zip(&other.children)
                .for_each(|(own, other)| ensure_sufficient_stack(|| own.merge(other)));
        }
        if self.head.as_ref().is_none_or(|own| other.head.as_ref().is_some_and(|other| includes(own, other))) {
            self.head.clone_from(&other.head);
        }
    }
}

/// The demands on a list, with the patterns of one more arm from the element `start` on.
pub fn laid_over<'p>(
    demands: &[Vec<Demand<'p>>],
    arm: usize,
    start: usize,
    patterns: &[&'p Pattern],
) -> Vec<Vec<Demand<'p>>> {
    let mut demands = demands.to_vec();
    demands.resize(demands.len().max(start + patterns.len()), Vec::new());
    demands[start..].iter_mut().zip(patterns).for_each(|(demands, pattern)| demands.push((arm, pattern)));
    demands
}

/// Ways to give each of `length` elements its pattern.
pub fn spread(list: &ListPattern, length: usize) -> Vec<Vec<&Pattern>> {
    match list {
        ListPattern::One(pattern) => Vec::from_iter((length == 1).then(|| vec![pattern])),
        ListPattern::Bind(_, inner) => spread(inner, length),
        ListPattern::Or(options) => options.iter().flat_map(|option| spread(option, length)).take(WIDTH).collect(),
        ListPattern::Repeat(Repetition::Any | Repetition::Optional, _) if length == 0 => vec![Vec::new()],
        ListPattern::Repeat(Repetition::Optional, body) => spread(body, length),
        ListPattern::Repeat(_, body) => {
            let step = least_length(body).max(1);
            let ways = spread(body, step).into_iter().filter(|_| length > 0 && length.is_multiple_of(step));
            ways.map(|once| once.repeat(length / step)).collect()
        }
        ListPattern::Sequence(parts) => {
            let Some(spare) = length.checked_sub(least_length(list)) else { return Vec::new() };
            // The ways for the parts so far, by how many of the spare elements they take.
            let mut ways = vec![Vec::new(); spare + 1];
            ways[0].push(Vec::new());
            for part in parts {
                let own: Vec<_> = (0..=spare).map(|more| spread(part, least_length(part) + more)).collect();
                let taking = |all: usize| {
                    (0..=all).flat_map(|more| product(&ways[all - more], &own[more])).take(WIDTH).collect()
                };
                ways = (0..=spare).map(taking).collect();
            }
            ways.swap_remove(spare)
        }
    }
}

pub fn least_length(list: &ListPattern) -> usize {
    match list {
        ListPattern::One(_) => 1,
        ListPattern::Sequence(parts) => parts.iter().map(least_length).sum(),
        ListPattern::Or(options) => options.iter().map(least_length).min().unwrap_or_default(),
        ListPattern::Repeat(Repetition::Some, inner) | ListPattern::Bind(_, inner) => least_length(inner),
        ListPattern::Repeat(..) => 0,
    }
}

fn product<T: Clone>(starts: &[Vec<T>], ends: &[Vec<T>]) -> Vec<Vec<T>> {
    starts.iter().flat_map(|start| ends.iter().map(move |end| [&start[..], end].concat())).take(WIDTH).collect()
}
