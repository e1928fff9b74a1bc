//! Plans the patterns of argument lists in which an argument is identified by its position or its keyword.

use smallvec::smallvec;

use super::patterns::Planner;
use super::{Form, Plan};
use crate::ir::{Head, ListPattern, Pattern};
use crate::matching::automaton::{END, HeadTest, Nfa, Point, TestId};
use crate::syntax::symbols::Name;
use crate::syntax::term::Kind;

pub struct ArgumentsPlan {
    pub kind: Kind,
    /// The kind of a keyword argument.
    pub keyword: Kind,
    /// The plans of the children before the arguments, such as the callee.
    pub fixed: Vec<Plan>,
    /// In the order of the pattern. The positional roles come first.
    pub arguments: Vec<(ArgumentRole, Plan)>,
}

impl ArgumentsPlan {
    pub fn list_parts(&self) -> impl DoubleEndedIterator<Item = &Plan> {
        self.fixed.iter().chain(self.arguments.iter().map(|(_, part)| part))
    }
}

/// Which arguments a part of the pattern is matched against.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ArgumentRole {
    /// The value of the argument for the parameter at this position.
    Positional(usize),
    /// The value of the argument for the parameter with this name.
    Keyword(Name),
    /// A list of the arguments that no other role selects.
    Sequence(SequenceUsage),
}

/// How much a part of the pattern depends on the spelling of a sequence of arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SequenceUsage {
    /// `...`
    Ignored,
    /// `$arguments...`, which a result can copy with their keywords.
    Captured,
    /// `..., p, ...`, which needs the values in any order.
    Searched,
    /// Any other pattern, which needs the values in the order of the parameters.
    Ordered,
}

impl Planner<'_> {
    /// Returns `None`, and plans nothing, if `written` is to be matched as it is written.
    pub(super) fn plan_arguments(&mut self, keyword: Kind, written: &Pattern) -> Option<Plan> {
        let Pattern::Node(Head::Kind(kind), children) = written else { return None };
        let elements = children.elements();
        let (fixed, arguments) = elements.split_at_checked(self.signature.info(*kind)?.slots.len())?;
        let fixed: Vec<_> = fixed.iter().map(|element| get_single(element)).collect::<Option<_>>()?;
        let arguments = assign_roles(keyword, arguments)?;
        if let [] | [(ArgumentRole::Sequence(SequenceUsage::Ignored | SequenceUsage::Captured), _)] = arguments[..] {
            return None;
        }
        let fixed = fixed.into_iter().map(|child| self.tree(child)).collect();
        let arguments = arguments.into_iter().map(|(role, pattern)| (role, self.tree(&pattern))).collect();
        let plan = ArgumentsPlan { kind: *kind, keyword, fixed, arguments };
        let traits = plan.list_parts().map(|part| part.traits).collect();
        let may = self.build_candidate_test(&plan);
        Some(Plan { form: Form::Arguments(plan.into()), may, must: TestId::NEVER, traits })
    }

    /// A candidate has matching positional arguments, or else a keyword argument, for which the binder must decide.
    fn build_candidate_test(&mut self, plan: &ArgumentsPlan) -> TestId {
        let fixed: Vec<_> = plan.fixed.iter().map(|part| Some(part.may)).collect();
        let positional = plan.arguments.iter().map(|(role, part)| match role {
            ArgumentRole::Positional(_) => Some(part.may),
            _ => None,
        });
        let keyword_argument = self.tests.node(HeadTest::Kinds([plan.keyword].into()), build_nfa(&[None]));
        let alternatives = [positional.collect(), vec![None, Some(keyword_argument), None]].map(|arguments| {
            self.tests.node(HeadTest::Kinds([plan.kind].into()), build_nfa(&[&fixed[..], &arguments[..]].concat()))
        });
        self.tests.or(alternatives)
    }
}

/// The automaton for one element per test, and any number of elements for each `None`.
pub(super) fn build_nfa(tests: &[Option<TestId>]) -> Nfa {
    let mut nfa = Nfa { start: smallvec![END], items: vec![(TestId::NEVER, Point::new())] };
    for test in tests.iter().rev() {
        let item = nfa.items.len() as u32;
        if test.is_none() {
            nfa.start.push(item);
        }
        nfa.items.push((test.unwrap_or(TestId::ALWAYS), nfa.start.clone()));
        if test.is_some() {
            nfa.start = smallvec![item];
        }
    }
    nfa
}

fn get_single(element: &ListPattern) -> Option<&Pattern> {
    if let ListPattern::One(pattern) = element { Some(pattern) } else { None }
}

/// Returns `None` if an element asks for the syntax of a keyword argument, as `$name=$value` does.
fn assign_roles(keyword: Kind, elements: &[&ListPattern]) -> Option<Vec<(ArgumentRole, Pattern)>> {
    let is_keyword_argument =
        |element: &ListPattern| get_single(element).is_some_and(|it| it.split_keyword_argument(keyword).is_some());
    let positional = elements.iter().take_while(|element| !is_keyword_argument(element));
    let positional: Vec<_> = positional.map_while(|element| get_single(element)).collect();
    let mut other_elements = elements.iter().filter(|element| !is_keyword_argument(element));
    if other_elements.any(|element| element.patterns().into_iter().any(|part| has_head(part, keyword))) {
        return None;
    }
    let mut roles: Vec<_> =
        positional.iter().enumerate().map(|(index, &part)| (ArgumentRole::Positional(index), part.clone())).collect();
    let groups =
        elements[positional.len()..].chunk_by(|left, right| !is_keyword_argument(left) && !is_keyword_argument(right));
    for group in groups {
        roles.push(match get_single(group[0]).and_then(|first| first.split_keyword_argument(keyword)) {
            Some((name, value)) => (ArgumentRole::Keyword(name.into()), value.clone()),
            None => {
                let sequence = ListPattern::Sequence(group.iter().copied().cloned().collect());
                (ArgumentRole::Sequence(classify_sequence(group)), Pattern::List(sequence.into()))
            }
        });
    }
    Some(roles)
}

fn has_head(pattern: &Pattern, kind: Kind) -> bool {
    match pattern {
        Pattern::Node(head, _) => *head == Head::Kind(kind),
        _ => pattern.parts().into_iter().any(|part| has_head(part, kind)),
    }
}

fn classify_sequence(elements: &[&ListPattern]) -> SequenceUsage {
    let anything = ListPattern::anything();
    match elements {
        [only] if **only == anything => SequenceUsage::Ignored,
        [ListPattern::Bind(_, inner)] if **inner == anything => SequenceUsage::Captured,
        [first, ListPattern::One(_), last] if **first == anything && **last == anything => SequenceUsage::Searched,
        _ => SequenceUsage::Ordered,
    }
}
