//! Binds variables, compares those that are bound already, and collects those under a repetition or a `rec`.

use super::frames::Collection;
use super::{Binder, Collections};
use crate::language::value::{Stop, Value};
use crate::matching::plan::{Collected, Target};

impl Binder<'_, '_> {
    pub(super) fn bind(&mut self, target: Target, value: Value, depth: u8) -> Result<bool, Stop> {
        if let Some(earlier) = self.frames.get(target.variable) {
            return self.are_equal(&earlier.clone(), &value);
        }
        self.frames.bind(target.variable, depth, value);
        self.note_change(target);
        Ok(true)
    }

    /// Equality of values. A number or a string equals the token that it would be as a child.
    pub fn are_equal(&mut self, left: &Value, right: &Value) -> Result<bool, Stop> {
        self.spend(1)?;
        Ok(match (left, right) {
            (Value::Node(left), Value::Node(right)) => self.terms().equal(left.term(), right.term()),
            (Value::List(left), Value::List(right)) if left.len() == right.len() => {
                for (left, right) in left.iter().zip(right.iter()) {
                    if !self.are_equal(left, right)? {
                        return Ok(false);
                    }
                }
                true
            }
            (Value::List(_), _) | (_, Value::List(_)) => false,
            (Value::Integer(left), Value::Integer(right)) => left == right,
            (Value::String(left), Value::String(right)) => left == right,
            (Value::Boolean(left), Value::Boolean(right)) => left == right,
            (Value::Boolean(_), _) | (_, Value::Boolean(_)) if !self.terms().signature().free() => false,
            (Value::Views(views), other) | (other, Value::Views(views)) => {
                for form in views.forms() {
                    if self.are_equal(&Value::node(form), other)? {
                        return Ok(true);
                    }
                }
                return views.incomplete.clone().map_or(Ok(false), |reason| Err(Stop::Undecided(reason)));
            }
            (Value::String(text), Value::Node(node)) | (Value::Node(node), Value::String(text)) => {
                let (terms, name) = (self.terms(), self.call.bridge.canonical_name(text));
                let wanted = if terms.signature().is_name(terms.kind(node.term())) { &*name } else { text };
                terms.text(node.term()) == Some(wanted) && terms.children(node.term()).is_empty()
            }
            _ => {
                let (left, right) = (self.call.term(left)?, self.call.term(right)?);
                self.terms().equal(left, right)
            }
        })
    }

    /// Starts a list for each variable that is unbound, or that holds a list for the iterations to give again. Any
    /// other variable is the same in every iteration.
    pub(super) fn open(&mut self, collected: &[Collected]) -> Collections {
        let first = self.frames.collection_count();
        for &Collected { target, depth } in collected {
            if self.frames.bound(target.variable).is_none_or(|bound| bound.depth > depth) {
                let expected = self.frames.take(target.variable);
                self.frames.open(Collection { target, depth, expected, values: Vec::new() });
            }
        }
        first..self.frames.collection_count()
    }

    /// Ends an iteration: what it bound goes into the lists.
    pub(super) fn gather(&mut self, collections: Collections) -> bool {
        for index in collections {
            let target = self.frames.collection(index).target;
            if let Some(bound) = self.frames.take(target.variable) {
                self.frames.collect(index, bound);
                self.note_change(target);
            }
        }
        true
    }

    /// Whether the last iteration gave what was expected of it. Checking at once saves trying all combinations.
    pub(super) fn is_as_expected(&mut self, collections: Collections) -> Result<bool, Stop> {
        for index in collections {
            let Collection { expected: Some(expected), values, .. } = self.frames.collection(index) else { continue };
            let Some(last) = values.last() else { continue };
            let Some(wanted) = expected.value.as_list()?.get(values.len() - 1) else { return Ok(false) };
            if !self.are_equal(&wanted.clone(), &last.value.clone())? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Ends a repetition or a `rec`: each variable gets its list, in the order in which the values were bound.
    pub(super) fn close(&mut self, collections: Collections) -> Result<bool, Stop> {
        for index in collections {
            let Collection { target, depth, expected, values } = self.frames.collection(index);
            let (target, depth, expected) = (*target, depth.saturating_add(1), expected.clone());
            let mut values: Vec<_> = values.iter().collect();
            values.sort_by_key(|bound| bound.stamp);
            let (count, list) = (values.len(), Value::list(values.into_iter().map(|bound| bound.value.clone())));
            self.spend(count as u64)?;
            self.frames.replace(target.variable, expected);
            self.note_change(target);
            if !self.bind(target, list, depth)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(super) fn note_change(&mut self, target: Target) {
        if target.matters {
            self.begin_epoch();
        }
    }
}
