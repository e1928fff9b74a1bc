//! What guards and results compute with.

use std::ops::{Deref, Range};
use std::rc::Rc;

use super::edit::NodeRange;
use crate::syntax::term::{Children, Cursor, NodeId, Term, Terms};

#[derive(Clone, Debug)]
pub enum Value {
    Node(Cursor),
    List(List),
    Boolean(bool),
    Integer(i64),
    String(Rc<[u8]>),
    Views(Rc<Views>),
}

/// One thing in several forms, such as a type and all that its aliases stand for. `is` and `match` try each form.
#[derive(Debug)]
pub struct Views {
    /// What the value is anywhere else.
    pub first: Term,
    pub others: Vec<Term>,
    /// Why there may be still more. A pattern that matches no form is then undecided.
    pub incomplete: Option<String>,
    /// If it is not empty, the missing forms are among these, and only a pattern that matches one is undecided.
    pub candidates: Vec<Term>,
}

impl Views {
    pub fn forms(&self) -> impl Iterator<Item = Term> {
        [self.first].into_iter().chain(self.others.iter().copied())
    }
}

/// Why there is no value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The answer is not known, for this reason.
    Undecided(String),
    Error(String),
}

impl Value {
    pub fn node(term: impl Into<Cursor>) -> Value {
        Value::Node(term.into())
    }

    pub fn string(text: impl AsRef<[u8]>) -> Value {
        Value::String(text.as_ref().into())
    }

    pub fn list(items: impl IntoIterator<Item = Value>) -> Value {
        Value::List(items.into_iter().collect())
    }

    /// One term is a node, and any other number a list.
    pub fn nodes(terms: Children) -> Value {
        match terms[..] {
            [term] => Value::node(term),
            _ => Value::list(terms.into_iter().map(Value::node)),
        }
    }

    /// The terms into which this value was changed. A list stays a list.
    pub(crate) fn reshaped(&self, terms: Children) -> Value {
        match self {
            Value::List(_) => Value::list(terms.into_iter().map(Value::node)),
            _ => Value::nodes(terms),
        }
    }

    /// Its levels of lists.
    #[inline]
    pub(crate) fn depth(&self) -> u8 {
        let Value::List(list) = self else { return 0 };
        list.first().map_or(0, Value::depth).saturating_add(1)
    }

    pub fn to_cursor(&self) -> Result<Cursor, Stop> {
        match self {
            Value::Node(cursor) => Ok(cursor.clone()),
            Value::Views(views) => Ok(views.first.into()),
            Value::List(list) if list.len() == 1 => list[0].to_cursor(),
            _ => Err(self.unexpected("one node")),
        }
    }

    /// The source node, if this is one that stands where the user wrote it.
    pub(crate) fn in_source(&self) -> Option<NodeId> {
        if let Value::Node(cursor) = self { cursor.in_source() } else { None }
    }

    /// The source code that this is, if it is a node or a run of siblings.
    pub(crate) fn range(&self) -> Option<NodeRange> {
        if let Value::List(list) = self { list.range() } else { self.in_source().map(NodeRange::node) }
    }

    pub fn to_term(&self) -> Result<Term, Stop> {
        self.to_cursor().map(|cursor| cursor.term())
    }

    pub fn to_integer(&self) -> Result<i64, Stop> {
        match self {
            Value::Integer(integer) => Ok(*integer),
            Value::Node(_) => Err(self.unexpected("an integer, such as `int($x)`,")),
            _ => Err(self.unexpected("an integer")),
        }
    }

    pub fn to_boolean(&self) -> Result<bool, Stop> {
        match self {
            Value::Boolean(boolean) => Ok(*boolean),
            _ => Err(self.unexpected("true or false")),
        }
    }

    pub fn as_list(&self) -> Result<&List, Stop> {
        match self {
            Value::List(list) => Ok(list),
            _ => Err(self.unexpected("a list")),
        }
    }

    /// The value itself, or the values in it at any depth if it is a list.
    pub fn flattened(&self) -> impl Iterator<Item = &Value> {
        let mut pending = smallvec::SmallVec::<[_; 2]>::from_elem(std::slice::from_ref(self).iter(), 1);
        std::iter::from_fn(move || {
            loop {
                match pending.last_mut()?.next() {
                    Some(Value::List(list)) => pending.push(list.iter()),
                    Some(value) => return Some(value),
                    None => drop(pending.pop()),
                }
            }
        })
    }

    /// The error for a value of the wrong sort.
    pub fn unexpected(&self, expected: &str) -> Stop {
        let found = match self {
            Value::Node(_) | Value::Views(_) => "a node".to_owned(),
            Value::List(list) => format!("a list of {}", list.len()),
            Value::Boolean(boolean) => format!("`{boolean}`"),
            Value::Integer(integer) => format!("the integer {integer}"),
            Value::String(text) => format!("the string {:?}", bstr::BStr::new(text)),
        };
        Stop::Error(format!("expected {expected} but found {found}"))
    }
}

/// A list of values. Taking a part of it copies nothing, and a run of siblings knows where it stands, even if empty.
#[derive(Clone, Debug)]
pub struct List {
    whole: Rc<Whole>,
    start: u32,
    end: u32,
}

#[derive(Debug)]
struct Whole {
    items: Vec<Value>,
    parent: Option<Cursor>,
}

impl List {
    pub fn children_of(parent: &Cursor, terms: &Terms) -> List {
        List::new(parent.children(terms).map(Value::Node).collect(), Some(parent.clone()))
    }

    fn new(items: Vec<Value>, parent: Option<Cursor>) -> List {
        List { start: 0, end: items.len() as u32, whole: Rc::new(Whole { items, parent }) }
    }

    pub fn part(&self, range: Range<usize>) -> List {
        List { whole: self.whole.clone(), start: self.start + range.start as u32, end: self.start + range.end as u32 }
    }

    /// The elements before and after this part of a longer list.
    pub(crate) fn neighbours(&self) -> [Option<&Value>; 2] {
        [self.start.wrapping_sub(1), self.end].map(|index| self.whole.items.get(index as usize))
    }

    pub(crate) fn range(&self) -> Option<NodeRange> {
        self.run().and(Some(NodeRange { first: self.first()?.in_source()?, last: self.last()?.in_source()? }))
    }

    /// If this is a run of siblings, their parent and their indices.
    pub fn run(&self) -> Option<(&Cursor, Range<usize>)> {
        Some((self.whole.parent.as_ref()?, self.start as usize..self.end as usize))
    }
}

impl Deref for List {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        &self.whole.items[self.start as usize..self.end as usize]
    }
}

impl FromIterator<Value> for List {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> List {
        List::new(items.into_iter().collect(), None)
    }
}
