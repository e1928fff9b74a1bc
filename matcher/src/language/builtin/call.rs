//! What a built-in can see and do, and the conversions between values, terms and text.

use std::rc::Rc;

use bstr::ByteSlice;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Document;
use crate::language::bridge::Bridge;
use crate::language::value::{Stop, Value};
use crate::syntax::term::{BYTES_PER_NODE, Category, Children, Flags, Kind, Model, NodeId, Span, Term};

/// What a built-in sees of the rule that calls it.
pub struct Call<'c, 'a> {
    pub document: &'c mut Document<'a>,
    pub bridge: &'a dyn Bridge,
    /// The source node at which the rule is tried, or the nearest one if it is tried on a generated term.
    pub site: NodeId,
    pub(crate) fresh_names: &'c mut FreshNames,
}

/// The names that `fresh` has given out in one file.
#[derive(Clone, Debug, Default)]
pub(crate) struct FreshNames {
    pub given: FxHashSet<Vec<u8>>,
    /// For each stem, the first number that may still be free.
    pub next_number: FxHashMap<Rc<[u8]>, usize>,
}

impl Call<'_, '_> {
    /// The terms that a value stands for as a child: lists are spliced in, and integers and strings are atoms.
    pub fn terms(&mut self, value: &Value) -> Result<Children, Stop> {
        let mut terms = Children::new();
        self.push_terms(value, &mut terms)?;
        Ok(terms)
    }

    #[inline]
    pub(crate) fn push_terms(&mut self, value: &Value, terms: &mut Children) -> Result<(), Stop> {
        match value {
            Value::Node(cursor) => terms.push(cursor.term()),
            _ => value.flattened().try_for_each(|value| self.term(value).map(|term| terms.push(term)))?,
        }
        Ok(())
    }

    /// An integer, or the value of an integer literal. That of other code is undecided.
    pub fn integer(&mut self, value: &Value) -> Result<i64, Stop> {
        if !matches!(value, Value::Node(_) | Value::String(_)) {
            return value.to_integer();
        }
        let (text, bridge) = (self.checked_text(value)?, self.bridge);
        let integer = match text.trim_ascii().split_first() {
            Some((b'-', digits)) => bridge.integer_value(digits.trim_ascii()).map(|value| -value),
            Some((b'+', digits)) => bridge.integer_value(digits.trim_ascii()),
            _ => bridge.integer_value(text.trim_ascii()),
        };
        let integer = integer.and_then(|integer| i64::try_from(integer).ok());
        integer.ok_or_else(|| {
            Stop::Undecided(format!("`{}` is not an integer literal of at most 64 bits", text.as_bstr()))
        })
    }

    /// The span of the source nodes in a value, or of those that its nodes are copies of.
    pub fn span(&self, value: &Value) -> Option<Span> {
        let terms = &self.document.terms;
        let span = |item: &Value| Some(terms.tree().span(terms.origin(item.to_term().ok()?)?));
        let run = if let Value::List(list) = value { list.run().map(|_| list) } else { None };
        let ends = run.and_then(|run| Some(span(run.first()?)?.cover(span(run.last()?)?)));
        ends.or_else(|| value.flattened().filter_map(span).reduce(Span::cover))
    }

    /// The [span](Call::span) of a value, or else of the site.
    pub fn span_near(&self, value: &Value) -> Span {
        self.span(value).unwrap_or(self.document.tree().span(self.site))
    }

    /// The one term that a value stands for.
    pub fn term(&mut self, value: &Value) -> Result<Term, Stop> {
        match value {
            Value::Integer(integer) => Ok(self.token(Kind::INTEGER, integer.to_string().as_bytes())),
            Value::String(text) => Ok(self.token(Kind::ATOM, text)),
            Value::Boolean(boolean) if self.document.terms.signature().free() => {
                Ok(self.token(Kind::ATOM, boolean.to_string().as_bytes()))
            }
            Value::List(list) if list.len() == 1 => self.term(&list[0]),
            _ => value.to_term(),
        }
    }

    /// A new token that is written as `spelling`.
    pub fn token(&mut self, kind: Kind, spelling: &[u8]) -> Term {
        let is_name = self.document.terms.signature().is_name(kind);
        let text = if is_name { self.bridge.canonical_name(spelling) } else { spelling.into() };
        self.document.terms.spelled_token(kind, &text, spelling)
    }

    /// Its [text](Call::text), unless that would be too large.
    pub fn checked_text(&mut self, value: &Value) -> Result<Rc<[u8]>, Stop> {
        self.check_size(value, 0)?;
        Ok(self.text(value))
    }

    /// Fails if the value, written out with so many more bytes, is past the limit. A few steps can make one that
    /// nothing could walk, since values share their parts.
    pub(crate) fn check_size(&self, value: &Value, more_bytes: usize) -> Result<(), Stop> {
        let (terms, of_bytes) = (&self.document.terms, |bytes: usize| bytes as u64 / u64::from(BYTES_PER_NODE));
        let bulk = |item: &Value| match item {
            Value::String(text) => of_bytes(text.len()),
            Value::Node(cursor) => terms.bulk(cursor.term()).into(),
            _ => 1,
        };
        if value.flattened().map(bulk).sum::<u64>() + of_bytes(more_bytes) > terms.most_bulk() {
            return Err(Stop::Error("it makes a value that is too large: it has millions of nodes".to_owned()));
        }
        Ok(())
    }

    /// A value as it is written into a string. A source node keeps its spelling.
    pub fn text(&mut self, value: &Value) -> Rc<[u8]> {
        match value {
            Value::String(text) => text.clone(),
            Value::Integer(integer) => integer.to_string().as_bytes().into(),
            Value::Boolean(boolean) => boolean.to_string().as_bytes().into(),
            Value::Node(cursor) => self.text_of_term(cursor.term()),
            Value::Views(views) => self.text_of_term(views.first),
            Value::List(_) => {
                let terms = &self.document.terms;
                let is_statement = |term| terms.signature().category(terms.kind(term)) == Category::Statement;
                let are_statements = value.flattened().any(|item| item.to_term().is_ok_and(is_statement));
                self.joined(value, if are_statements { b"\n" } else { b", " })
            }
        }
    }

    pub(crate) fn joined(&mut self, list: &Value, separator: &[u8]) -> Rc<[u8]> {
        bstr::join(separator, list.flattened().map(|item| self.text(item))).into()
    }

    fn text_of_term(&mut self, term: Term) -> Rc<[u8]> {
        let (terms, tree) = (&self.document.terms, self.document.tree());
        let token_text = terms.text(term).filter(|_| terms.children(term).is_empty());
        match (term.source(), token_text) {
            (_, Some(text)) if terms.signature().free() => text.into(),
            (None, Some(text)) if matches!(terms.model(term), Model::Plain) => {
                terms.spelling(term).unwrap_or(text).into()
            }
            (Some(node), _) if !tree.flags(node).contains(Flags::SCATTERED) => {
                let written = &tree.source()[tree.span(node)];
                match token_text {
                    // A token that is continued on another line is still one word.
                    Some(text) if written.contains(&b'\n') => text.into(),
                    _ => written.replace("\r\n", "\n").into(),
                }
            }
            _ => self.bridge.text(self.document, term).into(),
        }
    }
}
