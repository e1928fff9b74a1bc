//! Matches argument lists in which an argument is identified by its position or its keyword.
//!
//! Each positional or keyword role of the pattern selects one argument, and the sequences share the other arguments.
//! An `Err` in this module is the reason why the selection is not known.

use smallvec::{SmallVec, smallvec};

use super::argument_list::{Argument, ArgumentKey, ArgumentList};
use super::{Binder, Goal};
use crate::language::value::Value;
use crate::matching::plan::{ArgumentRole, ArgumentsPlan, SequenceUsage};
use crate::syntax::term::{Category, Cursor, Kind, Model, Term};

/// A search may try any number of lists. A result keeps the spelling of only so many of them.
const MAX_RESPELLINGS: usize = 32;

/// For each argument of the source, the index of the role that it is matched against.
type Selection = SmallVec<[usize; 4]>;

/// An argument list that has matched a pattern with another spelling.
pub struct Respelling<'a> {
    pub plan: &'a ArgumentsPlan,
    pub list: ArgumentList,
    pub selection: Selection,
}

impl<'a> Binder<'_, 'a> {
    pub(super) fn match_arguments(&mut self, plan: &'a ArgumentsPlan, owner: &Cursor) -> bool {
        let children = self.children(owner);
        if self.terms().kind(owner.term()) != plan.kind || children.len() < plan.fixed.len() {
            return false;
        }
        let list =
            ArgumentList::new(self.terms(), owner, children.part(plan.fixed.len()..children.len()), plan.keyword);
        match self.arrange_arguments(plan, list) {
            Ok(None) => return false,
            Ok(Some(subjects)) => {
                let pairs = plan.arguments.iter().zip(subjects).rev();
                pairs.for_each(|((_, part), subject)| self.then(Goal::Match(part, subject)));
            }
            Err(reason) => self.mark_undecided(owner.term(), reason),
        }
        let pairs = plan.fixed.iter().zip(children.iter()).rev();
        pairs.for_each(|(part, child)| self.then(Goal::Match(part, child.clone())));
        true
    }

    /// Returns the subject for each role, or `None` if the arguments cannot match.
    fn arrange_arguments(&mut self, plan: &'a ArgumentsPlan, list: ArgumentList) -> Result<Option<Vec<Value>>, String> {
        if !self.has_candidate_arguments(plan, &list) {
            return Ok(None);
        }
        let Some(selection) = self.select_arguments(plan, &list)? else { return Ok(None) };
        let mut subjects = Vec::with_capacity(plan.arguments.len());
        for (role_index, (role, _)) in plan.arguments.iter().enumerate() {
            let indices: SmallVec<[usize; 4]> =
                (0..selection.len()).filter(|&it| selection[it] == role_index).collect();
            subjects.push(match role {
                ArgumentRole::Positional(_) => list.get_value(indices[0]),
                ArgumentRole::Keyword(_) => Value::Node(list.arguments[indices[0]].value.clone()),
                ArgumentRole::Sequence(usage) => self.build_sequence(plan, &list, (role_index, *usage), &indices)?,
            });
        }
        let is_spelled_alike = |(argument, &role_index): (&Argument, &usize)| {
            argument.keyword.is_some() == matches!(plan.arguments[role_index].0, ArgumentRole::Keyword(_))
        };
        let is_respelled = !selection.is_sorted() || !list.arguments.iter().zip(&selection).all(is_spelled_alike);
        if is_respelled && self.respellings.len() < MAX_RESPELLINGS {
            self.respellings.push(Respelling { plan, list, selection });
        }
        Ok(Some(subjects))
    }

    /// Tests what holds whatever the parameters are, so that an evident mismatch is never undecided.
    fn has_candidate_arguments(&mut self, plan: &ArgumentsPlan, list: &ArgumentList) -> bool {
        let singles = || plan.arguments.iter().filter(|(role, _)| !matches!(role, ArgumentRole::Sequence(_)));
        let single_count = singles().count();
        let has_sequence = single_count < plan.arguments.len();
        if list.arguments.len() < single_count || (list.arguments.len() > single_count && !has_sequence) {
            return false;
        }
        singles().all(|(_, part)| (0..list.arguments.len()).any(|it| self.may_match(part.may, &list.get_value(it))))
    }

    fn select_arguments(&self, plan: &ArgumentsPlan, list: &ArgumentList) -> Result<Option<Selection>, String> {
        const UNSELECTED: usize = usize::MAX;
        let mut selection: Selection = smallvec![UNSELECTED; list.arguments.len()];
        for (role_index, (role, _)) in plan.arguments.iter().enumerate() {
            let index = match role {
                ArgumentRole::Positional(position) => self.find_by_position(list, *position)?,
                ArgumentRole::Keyword(name) => self.find_by_name(list, name, |it| selection[it] == UNSELECTED)?,
                ArgumentRole::Sequence(_) => continue,
            };
            let Some(index) = index.filter(|&index| selection[index] == UNSELECTED) else { return Ok(None) };
            selection[index] = role_index;
        }
        let is_sequence = |&role_index: &usize| matches!(plan.arguments[role_index].0, ArgumentRole::Sequence(_));
        let sequences = || (0..plan.arguments.len()).filter(is_sequence);
        // An argument belongs to the first sequence after the keywords that precede it, or else to the last sequence.
        let mut last_role_index = 0;
        for role_index in &mut selection {
            if *role_index == UNSELECTED {
                let sequence = sequences().find(|&it| it >= last_role_index).or(sequences().next_back());
                let Some(sequence) = sequence else { return Ok(None) };
                *role_index = sequence;
            }
            last_role_index = last_role_index.max(*role_index);
        }
        Ok(Some(selection))
    }

    fn find_by_position(&self, list: &ArgumentList, position: usize) -> Result<Option<usize>, String> {
        if list.arguments[position].keyword.is_none() {
            return Ok(Some(position));
        }
        for index in 0..list.arguments.len() {
            if list.get_key(&self.call, index)? == ArgumentKey::Position(position) {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    fn find_by_name(
        &self,
        list: &ArgumentList,
        name: &[u8],
        is_available: impl Fn(usize) -> bool,
    ) -> Result<Option<usize>, String> {
        if let Some(index) = list.find_keyword(name) {
            return Ok(Some(index));
        }
        for index in (0..list.arguments.len()).filter(|&it| list.arguments[it].keyword.is_none() && is_available(it)) {
            if list.find_parameter_name(&self.call, index)?.is_some_and(|parameter| **parameter == *name) {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    /// The list of the arguments at `indices`, as the sequence with this index and usage needs it.
    fn build_sequence(
        &mut self,
        plan: &ArgumentsPlan,
        list: &ArgumentList,
        (role_index, usage): (usize, SequenceUsage),
        indices: &[usize],
    ) -> Result<Value, String> {
        let follows_positional =
            role_index == 0 || matches!(plan.arguments[role_index - 1].0, ArgumentRole::Positional(_));
        let has_keyword = indices.iter().any(|&index| list.arguments[index].keyword.is_some());
        let keeps_position = |offset: usize| follows_positional && indices[offset] == role_index + offset;
        let elements: Vec<_> = match usage {
            SequenceUsage::Searched if has_keyword => {
                let get_element = |&index: &usize| match list.get_key(&self.call, index) {
                    Ok(ArgumentKey::Specifier(_)) => list.written[index].clone(),
                    _ => list.get_value(index),
                };
                indices.iter().map(get_element).collect()
            }
            SequenceUsage::Ordered if has_keyword => self.sort_by_position(list, indices, role_index)?,
            SequenceUsage::Captured => (0..indices.len())
                .map(|offset| match list.arguments[indices[offset]].keyword.is_some() || keeps_position(offset) {
                    true => Ok(list.written[indices[offset]].clone()),
                    false => self.add_keyword(plan, list, indices[offset]),
                })
                .collect::<Result<_, _>>()?,
            _ => indices.iter().map(|&index| list.written[index].clone()).collect(),
        };
        // Siblings remain a part of the source list, so that a result can replace them, even if there is none.
        let start = indices.first().copied().unwrap_or(role_index.min(list.written.len()));
        let siblings = list.written.get(start..start + elements.len()).unwrap_or_default();
        let get_terms = |values: &[Value]| values.iter().map(|it| it.to_term().ok()).collect::<SmallVec<[_; 4]>>();
        Ok(match get_terms(siblings) == get_terms(&elements) {
            true => Value::List(list.written.part(start..start + elements.len())),
            false => Value::list(elements),
        })
    }

    /// The values of the arguments at `indices`, whose positions must be consecutive from `first_position`, and then
    /// the specifiers among them.
    fn sort_by_position(
        &self,
        list: &ArgumentList,
        indices: &[usize],
        first_position: usize,
    ) -> Result<Vec<Value>, String> {
        let mut positions = Vec::new();
        let mut specifiers = Vec::new();
        for &index in indices {
            match list.get_key(&self.call, index)? {
                ArgumentKey::Position(position) => positions.push((position, index)),
                ArgumentKey::Specifier(_) => specifiers.push(list.written[index].clone()),
            }
        }
        positions.sort_unstable();
        if let Some((omitted, _)) = (first_position..).zip(&positions).find(|(expected, (found, _))| expected != found)
        {
            return Err(format!(
                "the pattern identifies arguments by position, but argument {} is omitted",
                omitted + 1
            ));
        }
        Ok(positions.into_iter().map(|(_, index)| list.get_value(index)).chain(specifiers).collect())
    }

    /// The positional argument at `index` with its keyword, so that it keeps its meaning at another position.
    fn add_keyword(&mut self, plan: &ArgumentsPlan, list: &ArgumentList, index: usize) -> Result<Value, String> {
        let Some(name) = list.find_parameter_name(&self.call, index)? else { return Ok(list.written[index].clone()) };
        let argument = self.create_keyword_argument(plan, name, list.arguments[index].value.term());
        Ok(Value::node(argument))
    }

    pub fn create_keyword_argument(&mut self, plan: &ArgumentsPlan, name: &[u8], value: Term) -> Term {
        let terms = &mut self.call.document.terms;
        let name_slot = terms.signature().info(plan.keyword).and_then(|info| info.slots.first());
        let name_kind =
            if let Some(Category::Name(kind)) = name_slot.map(|it| it.category) { kind } else { Kind::ATOM };
        let name = terms.token(name_kind, name, Model::Plain);
        terms.node(plan.keyword, None, &[name, value], Model::Plain)
    }
}
