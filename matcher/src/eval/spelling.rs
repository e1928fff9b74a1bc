//! Gives the argument lists of a result the keywords and the order that they have in the source, unless the pattern and
//! the result spell them differently.

use super::{Evaluator, List};
use crate::ensure_sufficient_stack;
use crate::language::bridge::Parameters;
use crate::matching::bind::{ArgumentKey, ArgumentList, Respelling};
use crate::matching::plan::ArgumentRole;
use crate::syntax::term::{Children, Cursor, Model, Term};

/// An argument of a result.
struct NewArgument {
    /// Its index in the result.
    index: usize,
    key: ArgumentKey,
    /// The index of the source argument with the same key.
    source_index: Option<usize>,
    prefers_keyword: bool,
}

impl Evaluator<'_, '_> {
    pub(super) fn restore_argument_spelling(&mut self, result: &mut Children) {
        if self.binder.respellings.is_empty() {
            return;
        }
        let respellings = std::mem::take(&mut self.binder.respellings);
        for term in result {
            *term = self.respell_term(&Cursor::from(*term), &respellings);
        }
    }

    fn respell_term(&mut self, cursor: &Cursor, respellings: &[Respelling]) -> Term {
        let term = cursor.term();
        if term.source().is_some() {
            return term;
        }
        let children = cursor.children(self.binder.terms());
        let respell_child = |child| ensure_sufficient_stack(|| self.respell_term(&child, respellings));
        let children: Children = children.map(respell_child).collect();
        let terms = &mut self.binder.call.document.terms;
        let term = if children == terms.children(term) { term } else { terms.with_children(term, &children) };
        let cursor = cursor.holding(term, terms);
        if !matches!(terms.model(term), Model::Fragment(_)) {
            return term;
        }
        respellings.iter().find_map(|source| self.respell_list(&cursor, source)).unwrap_or(term)
    }

    /// Returns `None` unless `owner` is an argument list with the same parameters as `source`.
    fn respell_list(&mut self, owner: &Cursor, source: &Respelling) -> Option<Term> {
        let terms = self.binder.terms();
        let fixed_count = source.plan.fixed.len();
        if terms.kind(owner.term()) != source.plan.kind {
            return None;
        }
        let children = List::children_of(owner, terms);
        let list = ArgumentList::new(terms, owner, children.part(fixed_count..children.len()), source.plan.keyword);
        let mut new_children = Children::from_slice(&terms.children(owner.term())[..fixed_count]);
        let old_children = terms.children(source.list.owner.term());
        let has_same_callee = new_children.iter().zip(&old_children).all(|(&new, &old)| terms.equal(new, old));
        match [&list, &source.list].map(|it| it.get_parameters(&self.binder.call)) {
            [Ok(new @ Parameters::Named(_)), Ok(old)] if new == old => {}
            [Err(_), Err(_)] if has_same_callee && fixed_count > 0 => {}
            _ => return None,
        }
        let (arguments, positional_count) = order_arguments(self.pair_arguments(&list, source), source);
        for (output_index, argument) in arguments.iter().enumerate() {
            new_children.push(match output_index < positional_count {
                true => list.arguments[argument.index].value.term(),
                false => self.spell_with_keyword(&list, argument, source)?,
            });
        }
        Some(self.binder.call.document.terms.with_children(owner.term(), &new_children))
    }

    fn pair_arguments(&self, list: &ArgumentList, source: &Respelling) -> Vec<NewArgument> {
        // Without known parameters, a keyword is all that identifies its argument.
        let get_key = |list: &ArgumentList, index: usize| {
            let get_keyword = |_| ArgumentKey::Specifier(list.arguments[index].keyword.clone().unwrap_or_default());
            list.get_key(&self.binder.call, index).unwrap_or_else(get_keyword)
        };
        let source_keys: Vec<_> = (0..source.selection.len()).map(|index| get_key(&source.list, index)).collect();
        let pair = |index: usize| {
            let key = get_key(list, index);
            let source_index = source_keys.iter().position(|other| *other == key);
            let has_keyword = list.arguments[index].keyword.is_some();
            let is_spelled_as_in_pattern = |&old: &usize| match source.plan.arguments[source.selection[old]].0 {
                ArgumentRole::Positional(_) => !has_keyword,
                ArgumentRole::Keyword(_) => has_keyword,
                ArgumentRole::Sequence(_) => true,
            };
            let model = source_index.filter(is_spelled_as_in_pattern);
            let prefers_keyword = model.map_or(has_keyword, |old| source.list.arguments[old].keyword.is_some());
            NewArgument { index, key, source_index, prefers_keyword }
        };
        (0..list.arguments.len()).map(pair).collect()
    }

    fn spell_with_keyword(&mut self, list: &ArgumentList, argument: &NewArgument, source: &Respelling) -> Option<Term> {
        if list.arguments[argument.index].keyword.is_some() {
            return list.written[argument.index].to_term().ok();
        }
        let value = list.arguments[argument.index].value.term();
        if let Some(old) = argument.source_index.filter(|&old| source.list.arguments[old].keyword.is_some()) {
            let model = source.list.written[old].to_term().ok()?;
            let terms = &mut self.binder.call.document.terms;
            let children = [terms.children(model)[0], value];
            return Some(if terms.children(model)[..] == children {
                model
            } else {
                terms.with_children(model, &children)
            });
        }
        let name = list.find_parameter_name(&self.binder.call, argument.index).ok()??;
        Some(self.binder.create_keyword_argument(source.plan, name, value))
    }
}

/// Returns the arguments in the order in which they are written, and how many of them are positional.
fn order_arguments(mut arguments: Vec<NewArgument>, source: &Respelling) -> (Vec<NewArgument>, usize) {
    let role_indices = arguments.iter().filter_map(|it| Some(source.selection[it.source_index?]));
    if role_indices.is_sorted() {
        // An added argument follows all those that precede it in the result.
        let mut ranks = Vec::new();
        for argument in &arguments {
            ranks.push(argument.source_index.or(ranks.iter().copied().max()).unwrap_or(0));
        }
        arguments.sort_by_key(|argument| ranks[argument.index]);
    }
    let mut count = 0;
    while let Some(next) = arguments.iter().position(|it| !it.prefers_keyword && it.key == ArgumentKey::Position(count))
    {
        arguments[count..=next].rotate_right(1);
        count += 1;
    }
    (arguments, count)
}
